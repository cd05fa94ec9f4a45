//! Where a grid lies on the Earth, as far as a terrain cares: the size of its cells in metres, and which way is north.

pub(crate) mod epsg;
pub(crate) mod prj;

use glam::{DVec2, Vec2};

use crate::options::is_cell_size;

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// A degree of longitude at the equator, and the mean degree of latitude.
const METRES_PER_DEGREE: DVec2 = DVec2::new(111_320.0, 111_132.0);
const WEB_MERCATOR_RADIUS: f64 = 6_378_137.0;

/// What a file's map coordinates measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MapUnit {
    /// This many metres.
    Length(f64),
    /// This many degrees.
    Angle(f64),
    /// Metres at the equator, and less towards the poles.
    WebMercator,
}

/// A grid's cells in map coordinates, where x is east and y is north.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub center: DVec2,
    pub column_step: DVec2,
    pub row_step: DVec2,
}

#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// None if the file's figures make no sense.
    pub cell_size: Option<Vec2>,
    pub south_up: bool,
    /// Whether the columns run from east to west.
    pub mirrored: bool,
}

impl Frame {
    pub fn north_up(center: DVec2, cell: DVec2) -> Self {
        Self { center, column_step: DVec2::X * cell.x, row_step: DVec2::NEG_Y * cell.y }
    }

    pub fn place(self, unit: MapUnit) -> Placement {
        let metres = match unit {
            MapUnit::Length(metres) => DVec2::splat(metres),
            MapUnit::Angle(degrees) => {
                METRES_PER_DEGREE * degrees * DVec2::new((self.center.y * degrees).to_radians().cos(), 1.0)
            }
            MapUnit::WebMercator => DVec2::splat((self.center.y / WEB_MERCATOR_RADIUS).cosh().recip()),
        };
        let cell_size = DVec2::new((self.column_step * metres).length(), (self.row_step * metres).length()).as_vec2();
        // A rotated grid stays rotated, but must not come out as its own mirror image.
        let mirrored = self.column_step.x < 0.0;
        let is_left_handed = self.column_step.perp_dot(self.row_step) > 0.0;
        Placement {
            cell_size: is_cell_size(cell_size).then_some(cell_size),
            south_up: is_left_handed != mirrored,
            mirrored,
        }
    }

    /// The unit of a file that states none: degrees if the grid fits on the globe and metres would be odd.
    pub fn guess_unit(self, size: DVec2) -> MapUnit {
        let cell = DVec2::new(self.column_step.length(), self.row_step.length());
        let extent = cell * size;
        let (low, high) = (self.center - extent / 2.0, self.center + extent / 2.0);
        let fits =
            (low + cell).cmpge(DVec2::new(-180.0, -90.0)).all() && (high - cell).cmple(DVec2::new(360.0, 90.0)).all();
        // Surveys of a small site start at zero, and may well have cells of a few centimetres.
        let is_local = low.abs().cmple(cell).all() || (DVec2::new(low.x, high.y)).abs().cmple(cell).all();
        let finest_in_metres = if is_local { 0.009 } else { 0.2 };
        let circles_the_globe = (extent.x - 360.0).abs() <= cell.x * 1.5 && cell.x <= 5.0 && low.y < -cell.y;
        if fits && (cell.max_element() < finest_in_metres || circles_the_globe) {
            MapUnit::Angle(1.0)
        } else {
            MapUnit::Length(1.0)
        }
    }
}

/// The metres in a unit of length that a file names in words, such as `Foot_US` or `cm`.
pub(crate) fn length_named(name: &str) -> Option<f64> {
    let name = name.trim().to_ascii_lowercase();
    if ["foot", "feet", "ft"].iter().any(|word| name.contains(word)) {
        return Some(if name.contains("us") { US_SURVEY_FOOT } else { FOOT });
    }
    match name.trim_end_matches('s').replace("meter", "metre").as_str() {
        "m" | "metre" => Some(1.0),
        "km" | "kilometre" => Some(1000.0),
        "dm" | "decimetre" => Some(0.1),
        "cm" | "centimetre" => Some(0.01),
        "mm" | "millimetre" => Some(0.001),
        _ => None,
    }
}
