//! Between map coordinates and longitude and latitude, by a PROJ string.

use std::fmt::{self, Debug};

use glam::DVec2;
use proj4rs::Proj;
use proj4rs::adaptors::transform_vertex_2d;

/// Several times the longest real definition.
const LONGEST_DEFINITION: usize = 2048;

/// NAD27's mean shift, in place of the grids that we do not carry.
const NAD27: &str = "+ellps=clrk66 +towgs84=-8,160,176";

pub(crate) struct Projection {
    definition: String,
    proj: Proj,
    wgs84: Proj,
}

impl Projection {
    /// None if the library does not know the definition.
    pub fn new(definition: &str) -> Option<Self> {
        if definition.len() > LONGEST_DEFINITION || !definition.is_ascii() {
            return None;
        }
        let terms = definition.split_whitespace().filter_map(|term| match term {
            "+datum=NAD27" => Some(NAD27),
            _ if term.contains("grids=") && term != "+nadgrids=@null" => None,
            _ => Some(term),
        });
        let definition = terms.collect::<Vec<_>>().join(" ");
        let proj = Proj::from_proj_string(&definition).ok().filter(|proj| !proj.is_geocent())?;
        Some(Self { definition, proj, wgs84: Proj::from_proj_string("+proj=longlat +datum=WGS84").ok()? })
    }

    pub fn definition(&self) -> &str {
        &self.definition
    }

    /// Whether map coordinates are degrees.
    pub fn is_geographic(&self) -> bool {
        self.proj.is_latlong()
    }

    /// Whether the map is stretched ever more towards the poles.
    pub fn is_cylindrical(&self) -> bool {
        matches!(self.proj.projname(), "merc" | "webmerc" | "eqc" | "cea" | "mill")
    }

    /// The metres in a map coordinate that is a length.
    pub fn unit(&self) -> f64 {
        self.proj.to_meter()
    }

    /// The equatorial and the polar radius.
    pub fn radii(&self) -> (f64, f64) {
        self.proj.ellipse_parameters()
    }

    /// Longitude and latitude in degrees: on WGS 84 where the shift to it is known, else on the map's own datum.
    pub fn to_degrees(&self, point: DVec2) -> Option<DVec2> {
        let point = if self.is_geographic() { point.map(f64::to_radians) } else { point };
        let degrees = convert(&self.proj, &self.wgs84, point)?.map(f64::to_degrees);
        (degrees.y.abs() <= 90.0 + 1e-9).then(|| degrees.with_x(wrapped(degrees.x)))
    }

    pub fn to_map(&self, degrees: DVec2) -> Option<DVec2> {
        let point = convert(&self.wgs84, &self.proj, degrees.with_x(wrapped(degrees.x)).map(f64::to_radians))?;
        Some(if self.is_geographic() { point.map(f64::to_degrees) } else { point })
    }
}

impl PartialEq for Projection {
    fn eq(&self, other: &Self) -> bool {
        self.definition == other.definition
    }
}

impl Debug for Projection {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.definition.fmt(formatter)
    }
}

fn convert(from: &Proj, to: &Proj, point: DVec2) -> Option<DVec2> {
    let point = point.is_finite().then(|| transform_vertex_2d(from, to, point.into()).ok())??;
    Some(DVec2::from(point)).filter(|point| point.is_finite())
}

/// The same longitude, or difference of longitudes, within half a turn of zero.
pub(crate) fn wrapped(degrees: f64) -> f64 {
    degrees - 360.0 * (degrees / 360.0).round_ties_even()
}

/// Roughly the angle between two nearby places, in degrees.
pub(crate) fn degrees_apart(a: DVec2, b: DVec2) -> f64 {
    (wrapped(a.x - b.x) * a.y.to_radians().cos()).hypot(a.y - b.y)
}
