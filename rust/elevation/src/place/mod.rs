//! Where a grid lies: which way is north, the size of its cells in metres, and its latitudes and longitudes.

pub(crate) mod epsg;
mod frame;
mod length;
mod location;
mod projection;
mod system;

use glam::{DVec2, UVec2, Vec2};

pub(crate) use self::frame::Frame;
pub use self::length::length_named;
pub use self::location::Location;
pub(crate) use self::projection::Projection;
pub(crate) use self::system::{MapUnit, System, WGS84_DATUM};
use crate::options::{Options, is_cell_size};

/// Below this, no survey's cells are metres.
const FINEST_IN_METRES: f64 = 0.009;

/// What a terrain needs to know of a grid's place.
pub(crate) struct Site {
    pub cell_size: Option<Vec2>,
    pub location: Option<Location>,
    /// What had to be guessed.
    pub warning: Option<String>,
}

impl Site {
    /// `frame` must be north-up.
    pub fn new(frame: Option<Frame>, size: UVec2, system: Option<&System>, options: &Options) -> Self {
        let Some(frame) = frame else { return Self { cell_size: options.cell_size, location: None, warning: None } };
        let (system, warning) = system.map_or_else(|| guess_system(frame, size), |system| (system.clone(), None));
        let center = frame.center(size);
        let metres = system.metres_per_unit(center);
        let [across, down] = frame.steps().map(|step| (step * metres).length() as f32);
        Self {
            cell_size: options.cell_size.or(Some(Vec2::new(across, down)).filter(|&size| is_cell_size(size))),
            location: Location::new(frame, center, &system),
            warning: warning.filter(|_| options.cell_size.is_none()),
        }
    }
}

/// The system of a file that states none: degrees if the grid fits on the globe and metres would be odd. Where either
/// could be right, there is a warning too.
pub(crate) fn guess_system(frame: Frame, size: UVec2) -> (System, Option<String>) {
    let cell = DVec2::from(frame.steps().map(DVec2::length));
    let (center, extent, widest) = (frame.center(size), cell * size.as_dvec2(), cell.max_element());
    let (low, high) = (center - extent / 2.0, center + extent / 2.0);
    let fits =
        (low + cell).cmpge(DVec2::new(-180.0, -90.0)).all() && (high - cell).cmple(DVec2::new(360.0, 90.0)).all();
    // Surveys of a small site start at zero, and may well have cells of a few centimetres.
    let is_local = low.abs().cmple(cell).all() || (DVec2::new(low.x, high.y)).abs().cmple(cell).all();
    let circles_the_globe = (extent.x - 360.0).abs() <= cell.x * 1.5 && cell.x <= 5.0 && low.y < -cell.y;
    let assumed = |unit| {
        Some(format!(
            "the file states no coordinate system, so its cells of {widest} are taken as {unit}; if they are not, set \
             the option `cell_size`"
        ))
    };
    match widest {
        _ if fits && (widest < FINEST_IN_METRES || circles_the_globe) => (System::wgs84(), None),
        ..0.2 if fits && !is_local => (System::wgs84(), assumed("degrees")),
        ..1.0 if fits && !is_local => (System::local(1.0), assumed("metres")),
        _ => (System::local(1.0), None),
    }
}
