//! Bare samples with a `.hdr` file that describes them, in ESRI's words or in ENVI's. The first band is the height.

use std::collections::HashMap;

use glam::DVec2;

use super::flat::Flat;
use super::{Context, Header, Input, USUAL_NODATA, Values, raw};
use crate::description::{Description, parse_number, rescale};
use crate::error::{Error, Result};
use crate::files::extension;
use crate::pixels::require_grey;
use crate::place::{Frame, System, WGS84_DATUM, epsg, length_named};
use crate::prj;
use crate::sample::{ByteOrder, SampleType};
use crate::sidecars;

/// Those of the files that are nothing without a header.
pub(super) const EXTENSIONS: [&str; 4] = ["flt", "bil", "bip", "bsq"];

/// Far more than any instrument has. It keeps the strides from overflowing.
const MOST_BANDS: u64 = 1 << 16;

/// A header's values, by their keys in lower case.
struct Keys(HashMap<String, String>);

/// What either kind of header says.
struct Label {
    columns: u64,
    rows: u64,
    bands: u64,
    interleaving: String,
    sample_type: SampleType,
    order: Option<ByteOrder>,
    offset: u64,
    /// The bytes of a row of all bands, where rows are padded.
    row_bytes: Option<u64>,
    description: Description,
}

/// None if there is no such header, or if the options describe the file in its place.
pub(super) fn open(input: &mut Input, length: u64, context: &mut Context) -> Result<Option<Header>> {
    let (options, extension) = (context.options, extension(context.name));
    // Text and pictures may share a name with a grid, and so with its header.
    let is_other = ["hgt", "asc", "xyz", "csv", "txt", "tga", "pgm", "prj", "hdr"].contains(&extension.as_str());
    if is_other || options.size.is_some() || options.sample_type.is_some() {
        return Ok(None);
    }
    let header = if let Some(header) = context.appendix("hdr")? { Some(header) } else { context.sibling("hdr")? };
    let Some(text) = header.as_deref().map(sidecars::text) else { return Ok(None) };
    let label = match (text.trim_start().strip_prefix("ENVI"), Keys::esri(&text)) {
        (Some(text), _) => Label::envi(&Keys::envi(text))?,
        (None, keys) if keys.has("ncols") || keys.has("nrows") => Label::esri(&keys, length, &extension)?,
        // Radiance pictures have the same extension.
        _ => return Ok(None),
    };
    require_grey(options.encoding)?;
    let size = context.check_size(label.columns, label.rows)?;
    let mut flat = label.first_band(length)?;
    flat.order = match options.byte_order.or(label.order) {
        Some(order) => order,
        None => raw::smoother_order(input, &flat, size)?,
    };
    let values = match flat.sample_type.white() {
        // `gdal_translate -of ENVI -scale` is the usual way to make a game's RAW file.
        Some(white) if options.gives_height_range() || ["raw", "r16"].contains(&extension.as_str()) => {
            Values::Picture { white }
        }
        _ => Values::Heights,
    };
    Ok(Some(Header::new(size, values, label.description, flat)))
}

impl Keys {
    /// A key and its value on each line.
    fn esri(text: &str) -> Self {
        let is_separator = |letter: char| letter.is_whitespace() || "=:".contains(letter);
        let entry = |line: &str| {
            let mut words = line.split(is_separator).filter(|word| !word.is_empty());
            Some((words.next()?.to_ascii_lowercase(), words.next()?.to_owned()))
        };
        Self(text.split(['\r', '\n']).filter_map(entry).collect())
    }

    /// `key = value` on a line, or `key = {values}` over several.
    fn envi(mut text: &str) -> Self {
        let mut keys = HashMap::new();
        while let Some((before, after)) = text.split_once('=') {
            let after = after.trim_start_matches([' ', '\t']);
            let split =
                after.strip_prefix('{').map_or_else(|| after.split_once(['\r', '\n']), |list| list.split_once('}'));
            let (value, rest) = split.unwrap_or((after, ""));
            let key = before.rsplit(['\r', '\n']).next().unwrap_or(before).split_whitespace().collect::<Vec<_>>();
            keys.insert(key.join(" ").to_ascii_lowercase(), value.trim().to_owned());
            text = rest;
        }
        Self(keys)
    }

    fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// In lower case, and empty if it is absent.
    fn word(&self, key: &str) -> String {
        self.0.get(key).map(|word| word.to_ascii_lowercase()).unwrap_or_default()
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        self.0.get(key).map(|value| parse_number(value).ok_or_else(|| self.complain(key, "a number"))).transpose()
    }

    fn count(&self, key: &str) -> Result<Option<u64>> {
        match self.number(key)? {
            Some(count) if !(0.0..1e11).contains(&count) || count.fract() != 0.0 => {
                Err(self.complain(key, "a whole number"))
            }
            count => Ok(count.map(|count| count as u64)),
        }
    }

    fn required(&self, key: &str) -> Result<u64> {
        self.count(key)?.ok_or_else(|| Error::Damaged(format!("its .hdr file has no `{key}`")))
    }

    /// The first band's entry in a list.
    fn first_number(&self, key: &str) -> Option<f64> {
        parse_number(self.0.get(key)?.split(',').next()?)
    }

    fn complain(&self, key: &str, kind: &str) -> Error {
        Error::Damaged(format!("`{key}` in its .hdr file is \"{:.24}\", not {kind}", self.word(key)))
    }
}

impl Label {
    fn esri(keys: &Keys, length: u64, extension: &str) -> Result<Self> {
        let (columns, rows) = (keys.required("ncols")?, keys.required("nrows")?);
        let (bands, offset) = (keys.count("nbands")?.unwrap_or(1), keys.count("skipbytes")?.unwrap_or(0));
        let stated_nodata = keys.number("nodata")?.or(keys.number("nodata_value")?);
        let samples = columns.saturating_mul(rows).saturating_mul(bands).max(1);
        let usual_bits = if extension == "flt" { 32 } else { (length.saturating_sub(offset) / samples * 8).max(8) };
        let bits = keys.count("nbits")?.unwrap_or(usual_bits);
        let kind = match keys.word("pixeltype").chars().next() {
            Some(kind) => kind,
            None if bits >= 32 && (extension == "flt" || !keys.has("nbits")) => 'f',
            // Signed and unsigned agree on every mountain, and only signed has ground below the sea.
            None if bits == 8 || stated_nodata.is_some_and(|marker| marker > 32767.0) => 'u',
            None => 's',
        };
        let sample_type = match (kind, bits) {
            ('u', 8) => SampleType::U8,
            ('u', 16) => SampleType::U16,
            ('u', 32) => SampleType::U32,
            ('s', 8) => SampleType::I8,
            ('s', 16) => SampleType::I16,
            ('s', 32) => SampleType::I32,
            ('f', 32) => SampleType::F32,
            ('f', 64) => SampleType::F64,
            _ => {
                return Err(Error::Unsupported(format!("a grid of {bits}-bit \"{}\" samples", keys.word("pixeltype"))));
            }
        };
        let order = match keys.word("byteorder").chars().next() {
            Some('i' | 'l') => Some(ByteOrder::Little),
            Some('m') => Some(ByteOrder::Big),
            _ => None,
        };
        let description = Description {
            frame: esri_frame(keys, rows)?,
            nodata: stated_nodata.or((extension == "flt").then_some(USUAL_NODATA)),
            ..Description::default()
        };
        let interleaving = if keys.has("layout") { keys.word("layout") } else { extension.to_owned() };
        let row_bytes = keys.count("totalrowbytes")?;
        Ok(Self { columns, rows, bands, interleaving, sample_type, order, offset, row_bytes, description })
    }

    fn envi(keys: &Keys) -> Result<Self> {
        use SampleType::{F32, F64, I16, I32, I64, U8, U16, U32, U64};
        let code = keys.required("data type")?;
        let types = [(1, U8), (2, I16), (3, I32), (4, F32), (5, F64), (12, U16), (13, U32), (14, I64), (15, U64)];
        let Some((_, sample_type)) = types.into_iter().find(|(known, _)| *known == code) else {
            return Err(Error::Unsupported(format!("an ENVI file of data type {code}")));
        };
        let stated = keys.0.get("coordinate system string").map(|text| prj::parse(text)).unwrap_or_default();
        let own = Description {
            nodata: keys.first_number("data ignore value"),
            rescale: rescale(keys.first_number("data gain values"), keys.first_number("data offset values")),
            ..envi_map_info(&keys.word("map info")).unwrap_or_default()
        };
        Ok(Self {
            columns: keys.required("samples")?,
            rows: keys.required("lines")?,
            bands: keys.count("bands")?.unwrap_or(1),
            interleaving: if keys.has("interleave") { keys.word("interleave") } else { "bsq".to_owned() },
            sample_type,
            order: keys.count("byte order")?.map(|order| if order == 0 { ByteOrder::Little } else { ByteOrder::Big }),
            offset: keys.count("header offset")?.unwrap_or(0),
            row_bytes: None,
            description: stated.or(own),
        })
    }

    fn first_band(&self, length: u64) -> Result<Flat> {
        let Self { columns, rows, bands, sample_type, offset, .. } = *self;
        if !(1..=MOST_BANDS).contains(&bands) {
            return Err(Error::Damaged(format!("its .hdr file gives it {bands} bands")));
        }
        let bytes = sample_type.bytes() as u64;
        let all_bands = self.row_bytes.unwrap_or(0).max(columns * bands * bytes);
        let (column_stride, row_stride) = match self.interleaving.as_str() {
            "bsq" => (bytes, columns * bytes),
            "bip" => (bytes * bands, all_bands),
            _ => (bytes, all_bands),
        };
        let needed =
            (rows - 1).saturating_mul(row_stride).saturating_add(offset + (columns - 1) * column_stride + bytes);
        if length < needed {
            return Err(Error::WrongLength(format!(
                "the file is cut off, or its .hdr file is another's: it has {length} bytes, and that needs {needed}"
            )));
        }
        Ok(Flat { sample_type, order: ByteOrder::Little, offset, column_stride: column_stride as usize, row_stride })
    }
}

fn esri_frame(keys: &Keys, rows: u64) -> Result<Option<Frame>> {
    let cell_size = keys.number("cellsize")?;
    let (width, depth) = (keys.number("xdim")?.or(cell_size), keys.number("ydim")?.or(cell_size));
    let Some(either) = width.or(depth) else { return Ok(None) };
    let cell = DVec2::new(width.unwrap_or(either), depth.unwrap_or(either));
    let lowest = |axis: &str, cell: f64| -> Result<Option<f64>> {
        let from_corner = keys.number(&format!("{axis}llcorner"))?.map(|corner| corner + cell / 2.0);
        Ok(from_corner.or(keys.number(&format!("{axis}llcenter"))?))
    };
    let x = keys.number("ulxmap")?.or(lowest("x", cell.x)?);
    let y = keys.number("ulymap")?.or(lowest("y", cell.y)?.map(|y| y + (rows as f64 - 1.0) * cell.y));
    let first = DVec2::new(x.unwrap_or(0.0), y.unwrap_or(0.0));
    Ok(Some(Frame::north_up(first, cell).anchored(x.is_some() && y.is_some())))
}

/// `name, column, row, x, y, width, depth`, then a zone and a hemisphere for UTM, a datum, and `key=value` pairs. The
/// first cell's corner is at column 1 and row 1.
fn envi_map_info(info: &str) -> Option<Description> {
    let fields: Vec<&str> = info.split(',').map(str::trim).collect();
    let pair = |at: usize| Some(DVec2::new(fields.get(at)?.parse().ok()?, fields.get(at + 1)?.parse().ok()?));
    let named = |key: &str| fields.iter().find_map(|field| field.strip_prefix(key)?.trim_start().strip_prefix('='));
    let (pixel, point, cell) = (pair(1)? - 1.0, pair(3)?, pair(5)?);
    let corner = point - pixel * cell * DVec2::new(1.0, -1.0);
    let frame = match named("rotation").and_then(parse_number).unwrap_or(0.0) {
        // GDAL's way of saying that the rows run from south to north.
        180.0 | -180.0 => Frame::from_corner(corner, DVec2::X * cell, DVec2::Y * cell),
        degrees => {
            let across = DVec2::from_angle(degrees.to_radians());
            Frame::from_corner(corner, across * cell, -across.perp() * cell)
        }
    };
    let datum = |at: usize| fields.get(at).and_then(|name| epsg::datum_named(name)).unwrap_or(WGS84_DATUM.to_owned());
    let metres = named("units").and_then(length_named);
    let system = match fields[0] {
        "utm" => System::utm(fields.get(7)?.parse().ok()?, fields.get(8) == Some(&"south"), &datum(9)),
        name if name.starts_with("geographic") => System::geographic(&datum(7)),
        name => metres.map(|metres| System::unknown(name, metres)),
    };
    let system = system.map(|system| system.in_unit(metres, None));
    Some(Description { frame: Some(frame), system, ..Description::default() })
}
