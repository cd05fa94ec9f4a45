//! A coordinate system as text: well-known text, a PROJ string, an EPSG code, or ArcInfo's older list of keys.

use crate::description::Description;
use crate::place::{System, WGS84_DATUM, epsg, length_named};

/// Several times what real systems have. The parser goes one call deeper for each, and must not run out of stack.
const MOST_BRACKETS: usize = 256;

/// What the text says of the map's coordinates and of its heights.
pub(crate) fn parse(text: &str) -> Description {
    let text = text.trim();
    let upper = text.to_ascii_uppercase();
    if text.contains('[') {
        from_well_known_text(text)
    } else if text.starts_with('+') {
        Description { system: System::from_proj(text), ..Description::default() }
    } else if let Some(codes) = upper.strip_prefix("EPSG:") {
        let mut codes = codes.split('+').map(|code| code.parse().ok());
        let system = codes.next().flatten().and_then(epsg::system);
        let (height_unit, is_depth) = codes.next().flatten().and_then(epsg::vertical_system).unzip();
        Description { system, height_unit, is_depth: is_depth == Some(true), ..Description::default() }
    } else {
        from_keys(&upper)
    }
}

fn from_well_known_text(text: &str) -> Description {
    let system = match node(text, &["PROJCS", "PROJCRS", "LOCAL_CS", "ENGCRS"]) {
        Some(map) => {
            let known = epsg::web_mercator_if_named(map).or_else(|| translate(map));
            Some(known.unwrap_or_else(|| System::unknown(name_of(map), 1.0)).in_unit(last_unit(map), None))
        }
        None => node(text, &["GEOGCS", "GEOGCRS", "GEODCRS"]).map(|map| {
            // Units in the text are radians, but for the metres of a third axis.
            let degrees = last_unit(map).filter(|&unit| unit < 0.0174).map(f64::to_degrees);
            translate(map).unwrap_or_else(System::wgs84).in_unit(None, degrees)
        }),
    };
    let vertical = node(text, &["VERTCS", "VERT_CS", "VERTCRS"]).unwrap_or_default();
    let terse = vertical.to_ascii_uppercase().replace(' ', "");
    let is_depth = terse.contains(",DOWN") || terse.contains("\"DIRECTION\",-1");
    Description { system, height_unit: last_unit(vertical), is_depth, ..Description::default() }
}

fn translate(map: &str) -> Option<System> {
    // GDAL's way to carry a system that the text has no words for.
    if let Some(carried) = map.split_once("PROJ4\",").and_then(|(_, rest)| System::from_proj(name_of(rest))) {
        return Some(carried);
    }
    let is_sane = map.matches('[').count() <= MOST_BRACKETS;
    let mut definition = is_sane.then(|| proj4wkt::wkt_to_projstring(map).ok())??;
    // ESRI's text names its datum, and leaves out where that lies.
    if !definition.contains("+towgs84") {
        let shift = node(map, &["DATUM"]).map(name_of).and_then(epsg::shift_of_datum_named);
        definition = format!("{definition} {}", shift.unwrap_or_default());
    }
    System::from_proj(&definition)
}

/// The first `KEYWORD[...]` of any of these kinds, or as much of it as there is.
fn node<'a>(text: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let upper = text.to_ascii_uppercase();
    let rest = &text[keywords.iter().find_map(|keyword| upper.find(&format!("{keyword}[")))?..];
    let mut depth = 0;
    let end = rest.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        byte == b']' && depth == 0
    });
    Some(end.map_or(rest, |end| &rest[..=end]))
}

fn name_of(node: &str) -> &str {
    node.split('"').nth(1).unwrap_or_default()
}

/// The factor in the last `UNIT["name", factor]`. Earlier ones belong to the system that this one is built on.
fn last_unit(node: &str) -> Option<f64> {
    let upper = node.to_ascii_uppercase();
    positive(upper.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?)
}

fn from_keys(text: &str) -> Description {
    let value = |key| text.split(['\r', '\n']).find_map(|line| line.trim().strip_prefix(key)).map(str::trim);
    // A number says how many units make a metre.
    let metres = |key| value(key).and_then(|unit| length_named(unit).or(positive(unit).map(f64::recip)));
    let datum = || value("DATUM").and_then(epsg::datum_named).unwrap_or_else(|| WGS84_DATUM.to_owned());
    let zone = value("ZONE").and_then(|zone| zone.parse::<i16>().ok());
    let system = match (value("PROJECTION"), value("UNITS"), zone) {
        (Some("GEOGRAPHIC"), ..) | (_, Some("DD" | "DS"), _) => System::geographic(&datum()),
        (Some("UTM"), _, Some(zone)) => {
            let is_south = zone < 0 || value("YSHIFT").and_then(positive) == Some(1e7);
            System::utm(zone.unsigned_abs().into(), is_south, &datum())
        }
        (name, ..) => metres("UNITS").map(|metres| System::unknown(format!("{name:?} {zone:?}"), metres)),
    };
    let degrees = (value("UNITS") == Some("DS")).then_some(1.0 / 3600.0);
    let system = system.map(|system| system.in_unit(metres("UNITS"), degrees));
    Description { system, height_unit: metres("ZUNITS"), ..Description::default() }
}

fn positive(word: &str) -> Option<f64> {
    word.trim().parse().ok().filter(|number: &f64| number.is_normal() && *number > 0.0)
}
