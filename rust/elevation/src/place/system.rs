//! What a file's map coordinates mean.

use std::sync::Arc;

use glam::DVec2;

use super::projection::{Projection, degrees_apart, wrapped};

/// As PROJ terms. It is also taken for a datum that is not known.
pub(crate) const WGS84_DATUM: &str = "+datum=WGS84";

/// A degree of longitude at the Earth's equator, and its mean degree of latitude.
const METRES_PER_DEGREE: DVec2 = DVec2::new(111_320.0, 111_132.0);
const EARTH_RADIUS: f64 = 6_378_137.0;

/// What a map coordinate measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MapUnit {
    /// This many metres.
    Length(f64),
    /// This many degrees.
    Angle(f64),
}

/// A coordinate system.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct System {
    pub unit: MapUnit,
    /// None where no more than the unit is understood.
    pub(super) projection: Option<Arc<Projection>>,
    /// Tells apart the systems that have no projection.
    name: String,
}

impl System {
    pub fn from_proj(definition: &str) -> Option<Self> {
        let projection = Projection::new(definition)?;
        let unit = if projection.is_geographic() { MapUnit::Angle(1.0) } else { MapUnit::Length(projection.unit()) };
        Some(Self { unit, projection: Some(Arc::new(projection)), name: String::new() })
    }

    /// Longitudes and latitudes. `datum` is PROJ terms.
    pub fn geographic(datum: &str) -> Option<Self> {
        Self::from_proj(&format!("+proj=longlat {datum}"))
    }

    pub fn utm(zone: u32, is_south: bool, datum: &str) -> Option<Self> {
        Self::from_proj(&format!("+proj=utm +zone={zone} {} {datum}", if is_south { "+south" } else { "" }))
    }

    pub fn wgs84() -> Self {
        Self::geographic(WGS84_DATUM).expect("the library knows WGS 84")
    }

    /// A system whose place on the globe is not known.
    pub fn unknown(name: impl Into<String>, metres: f64) -> Self {
        Self { unit: MapUnit::Length(metres), projection: None, name: name.into() }
    }

    pub fn local(metres: f64) -> Self {
        Self::unknown("", metres)
    }

    /// With the unit that a file states beside the system, if it is of the right kind and makes sense.
    pub fn in_unit(self, metres: Option<f64>, degrees: Option<f64>) -> Self {
        let stated = |size: Option<f64>| size.filter(|size| size.is_normal() && *size > 0.0);
        let unit = match self.unit {
            MapUnit::Length(usual) => MapUnit::Length(stated(metres).unwrap_or(usual)),
            MapUnit::Angle(usual) => MapUnit::Angle(stated(degrees).unwrap_or(usual)),
        };
        Self { unit, ..self }
    }

    pub fn is_in_feet(&self) -> bool {
        matches!(self.unit, MapUnit::Length(0.30..0.31))
    }

    /// The projection, and what a map coordinate is in its units.
    pub(super) fn scaled_projection(&self) -> Option<(&Arc<Projection>, f64)> {
        self.projection.as_ref().map(|projection| match self.unit {
            MapUnit::Length(metres) => (projection, metres / projection.unit()),
            MapUnit::Angle(degrees) => (projection, degrees),
        })
    }

    /// The metres on the ground in one unit east and in one unit north, at `point`.
    pub fn metres_per_unit(&self, point: DVec2) -> DVec2 {
        match self.unit {
            MapUnit::Angle(degrees) => {
                let radius = self.projection.as_ref().map_or(EARTH_RADIUS, |projection| projection.radii().0);
                let is_earth = (radius / EARTH_RADIUS - 1.0).abs() < 0.01;
                let at_equator = if is_earth { METRES_PER_DEGREE } else { DVec2::splat(radius.to_radians()) };
                at_equator * degrees * DVec2::new((point.y * degrees).to_radians().cos(), 1.0)
            }
            MapUnit::Length(metres) => self.true_scale(point, metres).unwrap_or(DVec2::splat(metres)),
        }
    }

    /// Measured only on the projections that stretch the ground. The others are made to keep its scale where they are
    /// used, and their users expect round cells.
    fn true_scale(&self, point: DVec2, metres: f64) -> Option<DVec2> {
        let (projection, scale) = self.scaled_projection().filter(|(projection, _)| projection.is_cylindrical())?;
        let reach = 500.0 / metres;
        let (low, high) =
            (projection.to_degrees((point - reach) * scale)?, projection.to_degrees((point + reach) * scale)?);
        let (sine, cosine) = ((low.y + high.y) / 2.0).to_radians().sin_cos();
        let (equatorial, polar) = projection.radii();
        let squashing = (polar / equatorial).powi(2);
        let bulge = (cosine * cosine + squashing * sine * sine).sqrt();
        let radii = equatorial * DVec2::new(cosine / bulge, squashing / bulge.powi(3));
        Some(DVec2::new(wrapped(high.x - low.x), high.y - low.y).map(f64::to_radians) * radii / (2.0 * reach))
    }

    /// Whether `point` is the same place in both systems. Formats spell one system in many ways, so the words cannot tell.
    pub fn agrees_with(&self, other: &Self, point: DVec2) -> bool {
        /// About 20 m: more than the published shifts of one datum differ by.
        const TOLERANCE: f64 = 2e-4;
        let same_unit = match (self.unit, other.unit) {
            (MapUnit::Length(a), MapUnit::Length(b)) | (MapUnit::Angle(a), MapUnit::Angle(b)) => {
                (a / b - 1.0).abs() < 1e-7
            }
            _ => false,
        };
        let same_place = match (self.scaled_projection(), other.scaled_projection()) {
            (Some((a, _)), Some((b, _))) if a == b => true,
            (Some((a, a_scale)), Some((b, b_scale))) => {
                let places = a.to_degrees(point * a_scale).zip(b.to_degrees(point * b_scale));
                (a.radii().0 - b.radii().0).abs() < 1.0 && places.is_some_and(|(a, b)| degrees_apart(a, b) < TOLERANCE)
            }
            (None, None) => self.name == other.name,
            _ => false,
        };
        same_unit && same_place
    }
}
