//! The units in a `.prj` file: well-known text, or ArcInfo's older list of keys.

use super::{MapUnit, length_named};

/// What a `.prj` file says about units.
#[derive(Default)]
pub(crate) struct Projection {
    pub map_unit: Option<MapUnit>,
    /// Metres in a unit of height.
    pub height_unit: Option<f64>,
}

impl Projection {
    pub fn parse(text: &str) -> Self {
        let text = text.to_ascii_uppercase();
        if text.contains('[') { Self::from_well_known_text(&text) } else { Self::from_keys(&text) }
    }

    fn from_well_known_text(text: &str) -> Self {
        let (map, vertical) = ["VERTCS[", "VERT_CS[", "VERTCRS["]
            .iter()
            .find_map(|keyword| text.split_once(keyword))
            .unwrap_or((text, ""));
        let mentions = |words: &[&str]| words.iter().any(|word| map.contains(word));
        let map_unit = if mentions(&["PSEUDO-MERCATOR", "PSEUDO_MERCATOR", "WEB_MERCATOR"]) {
            Some(MapUnit::WebMercator)
        } else if mentions(&["PROJCS[", "PROJCRS[", "LOCAL_CS["]) {
            last_unit(map).map(MapUnit::Length)
        } else {
            mentions(&["GEOGCS[", "GEOGCRS["]).then_some(MapUnit::Angle(1.0))
        };
        Self { map_unit, height_unit: last_unit(vertical) }
    }

    fn from_keys(text: &str) -> Self {
        let value = |key| text.lines().find_map(|line| line.trim().strip_prefix(key)).map(str::trim);
        let map_unit = match value("UNITS") {
            Some("DD") => Some(MapUnit::Angle(1.0)),
            Some("DS") => Some(MapUnit::Angle(1.0 / 3600.0)),
            unit => unit.and_then(length_named).map(MapUnit::Length),
        };
        Self { map_unit, height_unit: value("ZUNITS").and_then(length_named) }
    }
}

/// The factor in the last `UNIT["name", factor]`. Earlier ones belong to the system that this one is built on.
fn last_unit(text: &str) -> Option<f64> {
    let factor = text.rsplit_once("UNIT[")?.1.split([',', ']']).nth(1)?;
    factor.trim().parse().ok().filter(|factor: &f64| factor.is_normal() && *factor > 0.0)
}
