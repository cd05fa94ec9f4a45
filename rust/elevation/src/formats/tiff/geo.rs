//! What GeoTIFF's and GDAL's tags say about units, position and missing samples.

use glam::DVec2;
use tiff::tags::Tag;

use super::Tags;
use super::keys::{GDAL_METADATA, GeoKeys};
use crate::description::{Description, parse_number, rescale};
use crate::error::Result;
use crate::place::{Frame, length_named};

pub(super) struct GeoTags {
    nodata: Option<f64>,
    pixel_scale: Vec<f64>,
    tie_point: Vec<f64>,
    transformation: Vec<f64>,
    keys: GeoKeys,
    metadata: String,
}

impl GeoTags {
    pub fn read(tags: &mut Tags) -> Result<Self> {
        Ok(Self {
            nodata: parse_number(&tags.text(Tag::GdalNodata)?),
            pixel_scale: tags.floats(Tag::ModelPixelScaleTag)?,
            tie_point: tags.floats(Tag::ModelTiepointTag)?,
            transformation: tags.floats(Tag::ModelTransformationTag)?,
            keys: GeoKeys::read(tags)?,
            metadata: tags.text(Tag::from_u16_exhaustive(GDAL_METADATA))?,
        })
    }

    /// Whether the samples are measurements, and the file no plain picture.
    pub fn is_survey(&self) -> bool {
        let is_placed = !self.keys.is_empty() || !self.pixel_scale.is_empty() || !self.transformation.is_empty();
        is_placed || self.stated_rescale().is_some()
    }

    pub fn description(&self) -> Description {
        let own = Description {
            frame: self.frame(),
            rescale: self.stated_rescale().or_else(|| self.vertical_transform()),
            height_unit: self.first_band_item("unittype").and_then(length_named),
            nodata: self.nodata,
            ..Description::default()
        };
        own.or(self.keys.description())
    }

    fn frame(&self) -> Option<Frame> {
        // As in GDAL, a negative depth is a writer's slip, and does not mean that south is up.
        let upright = |width: f64, depth: f64| (DVec2::X * width, DVec2::NEG_Y * depth.abs());
        let ((column_step, row_step), tie) = match (&*self.pixel_scale, &*self.tie_point, &*self.transformation) {
            (&[width, depth, ..], &[column, row, _, x, y, ..], _) => (upright(width, depth), Some([column, row, x, y])),
            (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => {
                ((DVec2::new(xx, yx), DVec2::new(xy, yy)), Some([0.0, 0.0, x, y]))
            }
            (&[width, depth, ..], ..) => (upright(width, depth), None),
            _ => return None,
        };
        let [column, row, x, y] = tie.unwrap_or_default();
        let origin = DVec2::new(x, y) - column_step * column - row_step * row;
        let frame = if self.keys.has_points() {
            Frame::new(origin, column_step, row_step).of_points()
        } else {
            Frame::from_corner(origin, column_step, row_step)
        };
        Some(frame.anchored(tie.is_some()))
    }

    fn stated_rescale(&self) -> Option<(f64, f64)> {
        let stated = |role| self.first_band_item(role).and_then(parse_number);
        rescale(stated("scale"), stated("offset"))
    }

    /// Where GDAL puts the scale and offset of a file that has a vertical system. Elsewhere, writers leave junk there.
    fn vertical_transform(&self) -> Option<(f64, f64)> {
        let scale = *self.pixel_scale.get(2).filter(|&&scale| scale != 0.0 && self.keys.has_vertical_system())?;
        Some((scale, self.tie_point.get(5)? - self.tie_point.get(2)? * scale))
    }

    /// The text of `<Item sample="0" role="...">`. GDAL writes nothing but a flat list of such items.
    fn first_band_item(&self, role: &str) -> Option<&str> {
        self.metadata.split("<Item").find_map(|item| {
            let (attributes, rest) = item.split_once('>')?;
            let attributes = attributes.replace('\'', "\"");
            let is_first_band = attributes.contains("sample=\"0\"") || !attributes.contains("sample=");
            (is_first_band && attributes.contains(&format!("role=\"{role}\""))).then(|| rest.split('<').next())?
        })
    }
}
