//! What a file cannot say about itself.

use glam::{UVec2, Vec2};

use crate::error::{Error, Result};
use crate::sample::{ByteOrder, SampleType};

const USUAL_HEIGHT_RANGE: Vec2 = Vec2::new(0.0, 100.0);

/// How to read a file. An option that has no meaning for a file's format is ignored.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The heights of black and white in files without units: pictures, unsigned RAW, unsigned TIFF with no geo tags.
    pub height_range: Vec2,
    /// Metres between columns and between rows, in place of the file's own.
    pub cell_size: Option<Vec2>,
    /// How a picture's colours stand for heights.
    pub encoding: Encoding,
    /// A RAW file's columns and rows. By default it is square.
    pub size: Option<UVec2>,
    /// A RAW file's samples. By default they are `F32` in a `.r32` file and `U16` in others.
    pub sample_type: Option<SampleType>,
    /// A RAW file's byte order. By default it is the one that gives the smoother ground.
    pub byte_order: Option<ByteOrder>,
    /// A value that marks a missing sample, as the file stores it: before any range, scale or unit is applied.
    ///
    /// The file's own marker, NaN, infinities, magnitudes over 1e30 and -32768 always do.
    pub nodata_value: Option<f64>,
    /// What becomes of missing samples.
    pub nodata: Missing,
    /// The text of a `.prj` file, for a file that does not state its own coordinate system.
    pub projection: Option<String>,
    /// The metres in a unit of height, in place of the file's own: 0.3048 for feet. If negative, the values are depths.
    pub height_unit: Option<f64>,
    /// The height of a joined map where there is no tile. By default it is NaN, a hole.
    pub gap_height: f32,
}

/// How a picture's colours stand for heights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Brightness is height.
    #[default]
    Grey,
    /// Mapzen's tiles: `red * 256 + green + blue / 256 - 32768` metres.
    Terrarium,
    /// Mapbox's tiles: `(red * 65536 + green * 256 + blue) / 10 - 10000` metres.
    TerrainRgb,
}

/// What becomes of missing samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// They are blended from their surroundings.
    #[default]
    Fill,
    /// They stay, as NaN.
    Hole,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            height_range: USUAL_HEIGHT_RANGE,
            cell_size: None,
            encoding: Encoding::default(),
            size: None,
            sample_type: None,
            byte_order: None,
            nodata_value: None,
            nodata: Missing::default(),
            projection: None,
            height_unit: None,
            gap_height: f32::NAN,
        }
    }
}

/// Not derived, as the default `gap_height` must equal itself.
impl PartialEq for Options {
    fn eq(&self, other: &Self) -> bool {
        let layout = |of: &Self| (of.encoding, of.size, of.sample_type, of.byte_order);
        let units = |of: &Self| (of.height_range, of.cell_size, of.height_unit);
        let missing = |of: &Self| (of.nodata_value, of.nodata, Some(of.gap_height).filter(|height| !height.is_nan()));
        layout(self) == layout(other)
            && units(self) == units(other)
            && missing(self) == missing(other)
            && self.projection == other.projection
    }
}

impl Options {
    pub(crate) fn validate(&self) -> Result<()> {
        let invalid = |name, rule| Err(Error::InvalidOption { name, rule });
        if !self.height_range.abs().cmple(Vec2::splat(1e30)).all() {
            return invalid("height_range", format!("must be finite and within 1e30, not {}", self.height_range));
        }
        if self.gap_height.abs() > 1e30 {
            return invalid("gap_height", format!("must be NAN or within 1e30, not {}", self.gap_height));
        }
        if let Some(unit) = self.height_unit.filter(|unit| !unit.is_normal()) {
            return invalid("height_unit", format!("must be finite and not zero, not {unit}"));
        }
        match self.cell_size {
            Some(size) if !is_cell_size(size) => {
                invalid("cell_size", format!("must be positive and finite, not {size}"))
            }
            _ => Ok(()),
        }
    }

    /// Whether the caller has said that unsigned values are shades.
    pub(crate) fn gives_height_range(&self) -> bool {
        self.height_range != USUAL_HEIGHT_RANGE
    }

    /// Whether the caller has said that the data is headerless.
    pub(crate) fn describes_raw(&self) -> bool {
        self.size.is_some() || self.sample_type.is_some() || self.byte_order.is_some()
    }
}

pub(crate) fn is_cell_size(size: Vec2) -> bool {
    size.is_finite() && size.min_element() > 0.0
}
