//! Many files as one map.

use fastrand::Rng;
use glam::{DVec2, UVec2};
use quadland_elevation::SampleType::{F32, U16};
use quadland_elevation::{ByteOrder, Options, Raster};

use crate::folder::{Folder, assert_fails, bits, bits_of};
use crate::write::{self, Field, Tiff};
use crate::{assert_cell_size, assert_heights, hills, options, read, whole_hills, with_holes};

const NAN: f64 = f64::NAN;
const UTM: &[(u16, u16)] = &[(1024, 1), (3072, 32611)];

/// The part of `ground`, which has rows of `columns`, from `first` up to `end`.
fn cut(ground: &[f64], columns: usize, first: [usize; 2], end: [usize; 2]) -> Vec<f64> {
    (first[1]..end[1]).flat_map(|z| &ground[z * columns..][first[0]..end[0]]).copied().collect()
}

/// A GeoTIFF whose corner is so many metres east and south of one place.
fn tile(columns: usize, heights: &[f64], cell: f64, [east, south]: [f64; 2]) -> Vec<u8> {
    let tiff = Tiff::new((columns, heights.len() / columns), F32, heights);
    tiff.placed([cell, cell], [5e5 + east, 4e6 - south], UTM).write()
}

#[track_caller]
fn assert_joined(raster: Result<Raster, quadland_elevation::Error>, expected: &[f64]) {
    assert_heights(&raster.unwrap().into_elevation().unwrap(), expected, 1e-4);
}

#[test]
fn any_cutting_in_any_order_gives_the_uncut_map() {
    let mut ground = hills(90, 70, 0.0, 900.0);
    ground[2000..2600].fill(NAN);
    let whole = read(tile(90, &ground, 30.0, [0.0; 2]), "", &Options::default());
    let mut random = Rng::with_seed(1);
    for overlap in [0, 0, 1, 1, 5, 5] {
        let (xs, zs) = ([0, random.usize(2..40), random.usize(45..80), 90], [0, random.usize(2..60), 70]);
        let (mut folder, mut paths) = (Folder::default(), Vec::new());
        for (x, z) in xs.windows(2).flat_map(|x| zs.windows(2).map(move |z| (x, z))) {
            let (first, end) = ([x[0], z[0]], [(x[1] + overlap).min(90), (z[1] + overlap).min(70)]);
            let file = tile(end[0] - x[0], &cut(&ground, 90, first, end), 30.0, first.map(|at| at as f64 * 30.0));
            let (name, file) = match random.u8(..3) {
                0 => (format!("{first:?}.zip"), write::zip(&[("preview.png", b"x"), ("dem/a.tif", &file)])),
                1 => (format!("{first:?}.tif.gz"), write::gzip(&file)),
                _ => (format!("{first:?}.tif"), file),
            };
            folder = folder.with(&name, file);
            paths.push(name);
        }
        random.shuffle(&mut paths);
        let joined = folder.join(&paths, &Options::default()).unwrap();
        assert_eq!(joined.sources(), paths);
        assert_eq!(bits_of(&joined), bits(&whole.heights));
        assert_eq!(joined.into_elevation().unwrap(), whole);
    }
}

#[test]
fn the_later_tile_wins_where_it_has_a_height() {
    let folder = Folder::default()
        .with("a.tif", tile(3, &[1.0; 6], 10.0, [0.0, 0.0]))
        .with("b.tif", tile(3, &[2.0, 2.0, 2.0, NAN, 2.0, 2.0], 10.0, [10.0, 0.0]));
    assert_joined(folder.join(&["a.tif", "b.tif"], &with_holes()), &[1.0, 2.0, 2.0, 2.0, 1.0, 1.0, 2.0, 2.0]);
    assert_joined(folder.join(&["b.tif", "a.tif"], &with_holes()), &[1.0, 1.0, 1.0, 2.0, 1.0, 1.0, 1.0, 2.0]);
}

#[test]
fn a_gap_is_a_hole_or_has_its_height_and_is_never_filled() {
    let folder = Folder::default()
        .with("a.tif", tile(2, &[NAN, 1.0, 1.0, 1.0], 10.0, [0.0, 0.0]))
        .with("b.tif", tile(2, &[1.0; 4], 10.0, [30.0, 0.0]));
    let paths = ["a.tif", "b.tif"];
    assert_joined(folder.join(&paths, &Options::default()), &[1.0, 1.0, NAN, 1.0, 1.0].repeat(2));
    let mut sea = with_holes();
    sea.gap_height = -5.0;
    assert_joined(folder.join(&paths, &sea), &[NAN, 1.0, -5.0, 1.0, 1.0, 1.0, 1.0, -5.0, 1.0, 1.0]);
    sea.gap_height = f32::INFINITY;
    assert_fails(folder.join(&paths, &sea), &["`gap_height`"]);
}

#[test]
fn the_finest_cells_count() {
    let slope = |columns: usize, rows: usize, cell: f64, east: f64| -> Vec<f64> {
        let centre = |index: usize| (index as f64 + 0.5) * cell;
        (0..columns * rows).map(|index| east + centre(index % columns) + 2.0 * centre(index / columns)).collect()
    };
    let folder = Folder::default()
        .with("fine.tif", tile(12, &slope(12, 12, 10.0, 0.0), 10.0, [0.0, 0.0]))
        .with("coarse.tif", tile(4, &slope(4, 4, 30.0, 120.0), 30.0, [120.0, 0.0]))
        .with("under.tif", tile(3, &[0.0; 9], 40.0, [0.0, 0.0]));
    for paths in [["fine.tif", "coarse.tif", "under.tif"], ["under.tif", "coarse.tif", "fine.tif"]] {
        let map = folder.join(&paths, &with_holes()).unwrap().into_elevation().unwrap();
        assert_eq!(map.size, UVec2::new(24, 12));
        assert_cell_size(&map, 10.0, 10.0);
        for (index, (&height, expected)) in map.heights.iter().zip(slope(24, 12, 10.0, 0.0)).enumerate() {
            // Beyond its outermost samples, the coarse tile is level.
            let is_rim = index % 24 >= 12 && ([12, 23].contains(&(index % 24)) || [0, 11].contains(&(index / 24)));
            assert!((f64::from(height) - expected).abs() <= if is_rim { 30.0 } else { 1e-3 }, "{index}: {height}");
        }
    }
}

#[test]
fn srtm_tiles_make_one_grid_whatever_their_resolution_and_across_the_date_line() {
    let ground = whole_hills(11, 21, 0.0, 900.0);
    let (north, south) = (write::hgt(&ground[..121]), write::hgt(&ground[110..]));
    let folder = Folder::default().with("N45W072.hgt", &north).with("N44W072.hgt.gz", write::gzip(&south));
    let map = folder.join(&["N44W072.hgt.gz", "N45W072.hgt"], &with_holes()).unwrap().into_elevation().unwrap();
    assert_heights(&map, &ground, 0.0);
    assert_cell_size(&map, 7871.5, 11_113.2);
    assert!(map.location.unwrap().to_geo(DVec2::new(10.0, 20.0)).unwrap().abs_diff_eq(DVec2::new(44.0, -71.0), 1e-9));

    let folder = Folder::default()
        .with("S17E179.hgt", write::hgt(&[0.0, 1.0, 2.0].repeat(3)))
        .with("S17W180.hgt", write::hgt(&[2.0, 4.0].repeat(2)));
    assert_joined(folder.join(&["S17W180.hgt", "S17E179.hgt"], &with_holes()), &[0.0, 1.0, 2.0, 3.0, 4.0].repeat(3));
}

#[test]
fn coarse_points_reach_the_next_tile() {
    let points = |columns, height: f64, width, west| {
        let tiff = Tiff::new((columns, 2), F32, &vec![height; columns * 2]);
        tiff.placed([width, 0.25], [west, 50.0], &[(1024, 2), (1025, 2), (2048, 4326)]).write()
    };
    let folder = Folder::default().with("a.tif", points(2, 1.0, 0.5, 10.0)).with("b.tif", points(2, 2.0, 0.25, 11.0));
    assert_joined(folder.join(&["a.tif", "b.tif"], &with_holes()), &[1.0, 1.0, 1.0, 1.0, 2.0, 2.0].repeat(2));
}

#[test]
fn names_place_tiles_that_share_a_row_or_abut_with_y_either_way() {
    let metres = options(|options| options.height_range.y = 65_535.0);
    for (side, shared, is_rising) in [(17, 1, false), (17, 0, false), (16, 0, true), (16, 1, true), (16, 0, false)] {
        let pitch = side - shared;
        let (columns, rows) = (3 * pitch + shared, 2 * pitch + shared);
        let ground = whole_hills(columns, rows, 0.0, 60_000.0);
        let (mut folder, mut paths) = (Folder::default(), Vec::new());
        for (x, z) in [(2, 1), (0, 0), (1, 1), (2, 0), (0, 1), (1, 0)] {
            let heights = cut(&ground, columns, [x * pitch, z * pitch], [x * pitch + side, z * pitch + side]);
            paths.push(format!("x9_y9/Box_X{:02}_y{}.r16", x + 9, if is_rising { 1 - z } else { z }));
            folder = folder.with(&paths[paths.len() - 1], write::raw(&heights, U16, ByteOrder::Little));
        }
        let map = folder.join(&paths, &metres).unwrap().into_elevation().unwrap();
        assert_heights(&map, &ground, 0.0);
        assert_eq!((map.cell_size, map.location), (None, None));
    }
}

#[test]
fn one_system_in_two_spellings_joins_and_two_systems_do_not() {
    let grid = "ncols 2 nrows 2 xllcorner 500020 yllcorner 3999980 cellsize 10 2 2 2 2";
    let other = |keys| Tiff::new((2, 2), F32, &[0.0; 4]).placed([10.0, 10.0], [5e5, 4e6], keys);
    let turned = vec![8.0, 6.0, 0.0, 5e5, 6.0, -8.0, 0.0, 4e6, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
    let folder = Folder::default()
        .with("a.tif", tile(2, &[1.0; 4], 10.0, [0.0; 2]))
        .with("bare.asc", grid)
        .with("b.asc", grid)
        .with("b.prj", "Projection UTM\nZone 11\nDatum WGS84\nUnits METERS")
        .with("zone12.tif", other(&[(1024, 1), (3072, 32612)]).write())
        .with("nad27.tif", other(&[(1024, 1), (3072, 26711)]).write())
        .with(
            "turned.tif",
            Tiff::new((2, 2), F32, &[0.0; 4]).with(34264, Field::Doubles(turned)).with_keys(UTM).write(),
        )
        .with("N36W117.hgt", write::hgt(&[0.0; 4]))
        .with("plain.r32", [0; 16]);
    for second in ["b.asc", "bare.asc"] {
        assert_joined(folder.join(&["a.tif", second], &with_holes()), &[1.0, 1.0, 2.0, 2.0].repeat(2));
    }
    assert_eq!(folder.join(&["a.tif", "b.asc"], &with_holes()).unwrap().sources(), ["a.tif", "b.asc", "b.prj"]);
    for second in ["zone12.tif", "nad27.tif", "N36W117.hgt"] {
        assert_fails(folder.join(&["a.tif", second], &with_holes()), &["a.tif", second, "coordinate systems"]);
    }
    assert_fails(folder.join(&["bare.asc", "N36W117.hgt"], &with_holes()), &["bare.asc", "coordinate systems"]);
    assert_fails(folder.join(&["a.tif", "turned.tif"], &with_holes()), &["a.tif", "turned.tif", "same way"]);
    assert_fails(folder.join(&["a.tif", "plain.r32"], &with_holes()), &["plain.r32", "_x0_y0"]);
    assert_fails(folder.join(&["a.tif", "absent.tif"], &with_holes()), &["\"absent.tif\": "]);
    assert_fails(folder.join(&[""; 0], &with_holes()), &["no files"]);
}

#[test]
fn a_thousand_tiles_open_by_their_headers() {
    let (heights, mut folder) = (hills(128, 128, 0.0, 900.0), Folder::default());
    let paths: Vec<String> = (0..1000).map(|index| format!("N{:02}E{:03}.hgt", index / 40, index % 40)).collect();
    let file = write::hgt(&heights);
    folder = paths.iter().fold(folder, |folder, path| folder.with(path, &file));
    let raster = folder.join(&paths, &Options::default()).unwrap();
    assert_eq!(raster.size(), UVec2::new(40, 25) * 127 + 1);
    assert!(folder.bytes_read() <= 1000 * 4096);
    assert_eq!(raster.read(UVec2::ONE, 127, UVec2::new(40, 25)).unwrap(), [heights[129].trunc() as f32; 1000]);
}

fn vrt(size: [u32; 2], body: &str, sources: &[(&str, [u32; 4], [u32; 4])]) -> String {
    let rect = |[x, y, width, depth]: [u32; 4]| format!(r#"xOff="{x}" yOff="{y}" xSize="{width}" ySize="{depth}""#);
    let source = |&(name, from, to): &(&str, _, _)| {
        format!(
            r#"<ComplexSource><SourceFilename relativeToVRT="1">{name}</SourceFilename><SourceBand>1</SourceBand>
            <SrcRect {}/><DstRect {}/></ComplexSource>"#,
            rect(from),
            rect(to)
        )
    };
    format!(
        r#"<VRTDataset rasterXSize="{}" rasterYSize="{}"><SRS>EPSG:32611</SRS>
        <GeoTransform>5e5, 4, 0, 4e6, 0, -4</GeoTransform><VRTRasterBand band="1">{body}{}</VRTRasterBand></VRTDataset>"#,
        size[0],
        size[1],
        sources.iter().map(source).collect::<String>()
    )
}

#[test]
fn a_vrt_places_crops_and_rescales_its_sources() {
    let sources = [("a &amp; b.tif", [1, 0, 2, 2], [0, 0, 2, 2]), ("sub\\c.asc", [0, 0, 2, 2], [2, 0, 2, 2])];
    let folder = Folder::default()
        .with("maps/a & b.tif", tile(3, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 10.0, [0.0; 2]))
        .with("maps/sub/c.asc", write::ascii((2, 2), &[7.0, 8.0, 0.0, 9.0]))
        .with("maps/all.vrt", vrt([3, 2], "<NoDataValue>0</NoDataValue><Scale>2</Scale>", &sources));
    let map = folder.load("maps/all.vrt", &with_holes());
    assert_heights(&map, &[4.0, 6.0, 14.0, 10.0, 12.0, NAN], 0.0);
    assert_cell_size(&map, 4.0, 4.0);
    let raster = folder.raster("maps/all.vrt", &with_holes()).unwrap();
    assert_eq!(raster.sources(), ["maps/all.vrt", "maps/a & b.tif", "maps/sub/c.asc"]);
}

#[test]
fn a_vrt_reads_plain_local_files_only() {
    let naming = |name| {
        let file = vrt([2, 2], "", &[(name, [0, 0, 2, 2], [0, 0, 2, 2])]);
        Folder::default().with("a.vrt", file).raster("a.vrt", &Options::default())
    };
    for remote in ["/vsicurl/https://maps.invalid/a.tif", "https://maps.invalid/a.tif", r"\\maps.invalid\share\a.tif"] {
        assert_fails(naming(remote), &[remote, "local"]);
    }
    assert_fails(naming("absent.tif"), &["\"absent.tif\": there is no such file"]);
    assert_fails(naming("a.vrt"), &["another .vrt"]);
    let warped = r#"<VRTDataset subClass="VRTWarpedDataset"><VRTRasterBand/></VRTDataset>"#;
    assert_fails(Folder::default().with("a.vrt", warped).raster("a.vrt", &with_holes()), &["VRTWarpedDataset"]);
    assert_fails(Folder::default().with("a.vrt", "<a>".repeat(99_999)).raster("a.vrt", &with_holes()), &["too deeply"]);
}
