//! Names the files that are not read, as any bytes would pass for RAW.

use crate::error::{Error, Result};

const GRID: &str = "; `gdal_translate` turns it into a GeoTIFF";
const POINTS: &str = "; make a grid of it first, with PDAL or QGIS";
const PICTURE: &str = "; save it as a PNG";
const ARCHIVE: &str = "; unpack it first";

/// A format's name, what to do about it, the bytes that it may start with, and its extensions.
type Format = (&'static str, &'static str, &'static [&'static [u8]], &'static [&'static str]);

const FORMATS: &[Format] = &[
    ("NetCDF", GRID, &[b"CDF\x01", b"CDF\x02", b"CDF\x05"], &["nc"]),
    ("HDF or NetCDF 4", GRID, &[b"\x89HDF", b"\x0e\x03\x13\x01"], &["h5", "hdf", "bag"]),
    ("JPEG 2000", GRID, &[b"\0\0\0\x0cjP  ", b"\xff\x4f\xff\x51"], &["jp2", "j2k"]),
    ("ERDAS Imagine", GRID, &[b"EHFA_HEADER_TAG"], &[]),
    ("GeoPackage or MBTiles", GRID, &[b"SQLite format 3"], &["gpkg", "mbtiles"]),
    ("GRIB", GRID, &[b"GRIB"], &["grb", "grb2", "grib"]),
    ("Surfer", GRID, &[b"DSAA", b"DSBB", b"DSRB"], &[]),
    ("GRASS ASCII", GRID, &[b"north:"], &[]),
    ("Terragen", GRID, &[b"TERRAGEN"], &["ter"]),
    ("Binary Terrain", GRID, &[b"binterr"], &["bt"]),
    ("L3DT heightfield", GRID, &[b"HF2\0"], &["hf2", "hfz"]),
    ("PDS or ISIS", GRID, &[b"PDS_VERSION_ID", b"Object = IsisCube"], &["cub", "lbl"]),
    ("FITS", GRID, &[b"SIMPLE  ="], &["fits"]),
    ("NITF", GRID, &[b"NITF0"], &["ntf"]),
    ("PCIDSK", GRID, &[b"PCIDSK"], &["pix"]),
    ("USGS DEM", GRID, &[], &["dem"]),
    ("ArcInfo binary grid", GRID, &[], &["adf", "e00"]),
    ("SAGA", GRID, &[], &["sdat", "sgrd"]),
    ("Idrisi", GRID, &[], &["rst"]),
    ("ER Mapper", GRID, &[], &["ers", "ecw"]),
    ("MrSID", GRID, &[], &["sid"]),
    ("LAS or LAZ point cloud", POINTS, &[b"LASF"], &["las", "laz"]),
    ("shapefile", POINTS, &[], &["shp"]),
    ("GIF", PICTURE, &[b"GIF87a", b"GIF89a"], &["gif"]),
    ("Photoshop", PICTURE, &[b"8BPS"], &["psd"]),
    ("Radiance HDR", "; save it as an EXR", &[b"#?RADIANCE", b"#?RGBE"], &[]),
    ("DDS or KTX texture", PICTURE, &[b"DDS |", b"\xabKTX"], &["dds", "ktx", "ktx2"]),
    ("AVIF, HEIF or JPEG XL", PICTURE, &[], &["avif", "heic", "jxl"]),
    ("7z", ARCHIVE, &[b"7z\xbc\xaf"], &["7z"]),
    ("RAR", ARCHIVE, &[b"Rar!\x1a"], &["rar"]),
    ("tar", ARCHIVE, &[], &["tar", "tgz"]),
    ("xz, bzip2 or zstd", ARCHIVE, &[b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd"], &["xz", "bz2", "zst"]),
];

/// Refuses what failed downloads and checkouts leave in a file's place.
pub(super) fn refuse_stand_in(head: &[u8]) -> Result<()> {
    let text = head.trim_ascii_start().to_ascii_lowercase();
    let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start.as_bytes()));
    let cause = if starts_with(&["<vrtdataset"]) {
        "the file is a VRT, which names other files; load it by a path that ends in .vrt"
    } else if starts_with(&["<!doctype", "<html", "<?xml"]) {
        "the file holds a web page, not heights; download it again"
    } else if starts_with(&["version https://git-lfs"]) {
        "the file is a Git LFS pointer, not heights; run `git lfs pull`"
    } else {
        return Ok(());
    };
    Err(Error::Unrecognised(cause.to_owned()))
}

pub(super) fn refuse_by_signature(head: &[u8]) -> Result<()> {
    refuse(|(_, _, starts, _)| starts.iter().any(|start| head.starts_with(start)))
}

pub(super) fn refuse_by_extension(extension: &str) -> Result<()> {
    if ["hdr", "prj", "tfw"].contains(&extension) {
        return Err(Error::Unrecognised(format!(
            "a .{extension} file only describes a map; load the file of the same name that holds the heights"
        )));
    }
    refuse(|(.., extensions)| extensions.contains(&extension))
}

fn refuse(is_it: impl Fn(&&Format) -> bool) -> Result<()> {
    let error =
        |(name, advice, ..): &Format| Error::Unrecognised(format!("the {name} format is not supported{advice}"));
    FORMATS.iter().find(is_it).map(error).map_or(Ok(()), Err)
}
