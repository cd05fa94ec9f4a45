//! A grid's latitudes and longitudes.

use std::sync::Arc;

use glam::{DAffine2, DVec2, Vec2Swizzles};

use super::projection::{Projection, degrees_apart, wrapped};
use super::{Frame, System};
use crate::error::{Error, Result};

const FORMAT_VERSION: &str = "1";

/// Where a grid lies on the Earth, or on another body.
///
/// A sample is a column and a row, which need not be whole. A place is a latitude and a longitude in degrees, in that
/// order: on WGS 84 where the shift from the file's datum is known, and otherwise on that datum.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// In the projection's own units.
    frame: Frame,
    /// The x of the grid's middle. Where x is a longitude, it tells which of the equal ones the grid uses.
    middle: f64,
    projection: Arc<Projection>,
}

impl Location {
    pub(super) fn new(frame: Frame, center: DVec2, system: &System) -> Option<Self> {
        let (projection, scale) = system.scaled_projection().filter(|_| frame.is_anchored)?;
        let numbers = frame.to_map.to_cols_array().map(|number| number * scale);
        Self::from_parts(numbers, center.x * scale, projection.clone())
    }

    fn from_parts(numbers: [f64; 6], middle: f64, projection: Arc<Projection>) -> Option<Self> {
        let frame = Frame { to_map: DAffine2::from_cols_array(&numbers), ..Frame::PIXELS }.checked()?;
        middle.is_finite().then_some(Self { frame, middle, projection })
    }

    pub(crate) fn parts(&self) -> (Frame, &Projection) {
        (self.frame, &self.projection)
    }

    /// The place of a sample, or none if it is off the globe.
    pub fn to_geo(&self, sample: DVec2) -> Option<DVec2> {
        self.projection.to_degrees(self.frame.to_map.transform_point2(sample)).map(DVec2::yx)
    }

    /// The sample at a place, which may lie outside the grid. None where the projection does not reach.
    pub fn to_sample(&self, geo: DVec2) -> Option<DVec2> {
        let mut point = self.projection.to_map(geo.yx())?;
        if self.projection.is_geographic() {
            point.x = self.middle + wrapped(point.x - self.middle);
        }
        // Far from its centre a projection can fold, and would put the other side of the globe on the map.
        let is_sound = degrees_apart(self.projection.to_degrees(point)?, geo.yx()) < 0.01;
        let to_map = self.frame.to_map;
        is_sound.then(|| to_map.matrix2.inverse() * (point - to_map.translation))
    }

    /// The location of a crop or a refinement, whose sample `s` is this grid's `first + step * s`.
    #[must_use]
    pub fn resampled(&self, first: DVec2, step: f64) -> Self {
        Self { frame: self.frame.resampled(first, DVec2::splat(step)), ..self.clone() }
    }

    /// One line that [`Self::from_text`] turns back into exactly this location, in every later version too.
    ///
    /// It has three parts, between semicolons: the format's version; the x and y of the step to the next column, of the
    /// step to the next row and of the first sample, then the x of the grid's middle; and a PROJ string.
    pub fn to_text(&self) -> String {
        let numbers = self.frame.to_map.to_cols_array().into_iter().chain([self.middle]);
        let numbers: Vec<String> = numbers.map(|number| number.to_string()).collect();
        format!("{FORMAT_VERSION};{};{}", numbers.join(" "), self.projection.definition())
    }

    /// Reads what [`Self::to_text`] wrote.
    pub fn from_text(text: &str) -> Result<Self> {
        let parse = |body: &str| {
            let (numbers, definition) = body.split_once(';')?;
            let numbers: Vec<f64> = numbers.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
            let [to_map @ .., middle] = <[f64; 7]>::try_from(numbers).ok()?;
            Self::from_parts(to_map, middle, Arc::new(Projection::new(definition)?))
        };
        let unreadable = || Error::damaged("its location cannot be read");
        match text.split_once(';').ok_or_else(unreadable)? {
            (FORMAT_VERSION, body) => parse(body).ok_or_else(unreadable),
            (version, _) if version.parse::<u32>().is_ok() => {
                Err(Error::Unsupported(format!("a location of format {version}")))
            }
            _ => Err(unreadable()),
        }
    }
}
