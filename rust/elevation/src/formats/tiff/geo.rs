//! What GeoTIFF's and GDAL's tags say about units, position and missing samples.

use glam::DVec2;
use tiff::tags::Tag;

use super::Tags;
use crate::error::Result;
use crate::pixels::Units;
use crate::place::{Frame, MapUnit, Placement, epsg, length_named};

const GDAL_METADATA: u16 = 42112;
const DOUBLE_PARAMS: u64 = 34736;

const MODEL_TYPE: u64 = 1024;
const GEOGRAPHIC_SYSTEM: u64 = 2048;
const ANGULAR_UNIT: u64 = 2054;
const PROJECTED_SYSTEM: u64 = 3072;
const LINEAR_UNIT: u64 = 3076;
const LINEAR_UNIT_SIZE: u64 = 3077;
const VERTICAL_SYSTEM: u64 = 4096;
const VERTICAL_UNIT: u64 = 4099;

const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;

pub(super) struct GeoTags {
    pub nodata: Option<f64>,
    pixel_scale: Vec<f64>,
    tie_point: Vec<f64>,
    transformation: Vec<f64>,
    keys: Vec<u64>,
    key_doubles: Vec<f64>,
    metadata: String,
}

impl GeoTags {
    pub fn read(tags: &mut Tags) -> Result<Self> {
        Ok(Self {
            nodata: parse_number(&tags.text(Tag::GdalNodata)?),
            pixel_scale: tags.floats(Tag::ModelPixelScaleTag)?,
            tie_point: tags.floats(Tag::ModelTiepointTag)?,
            transformation: tags.floats(Tag::ModelTransformationTag)?,
            keys: tags.numbers(Tag::GeoKeyDirectoryTag)?,
            key_doubles: tags.floats(Tag::GeoDoubleParamsTag)?,
            metadata: tags.text(Tag::from_u16_exhaustive(GDAL_METADATA))?,
        })
    }

    /// What the samples measure, or none for a plain picture.
    pub fn units(&self) -> Option<Units> {
        let stated = |role| self.first_band_item(role).and_then(parse_number);
        let (scale, offset) = match (stated("scale"), stated("offset")) {
            (None, None) if self.keys.is_empty() && self.pixel_scale.is_empty() && self.transformation.is_empty() => {
                return None;
            }
            (None, None) => self.vertical_transform().unwrap_or((1.0, 0.0)),
            (scale, offset) => (scale.unwrap_or(1.0), offset.unwrap_or(0.0)),
        };
        let metres = (self.first_band_item("unittype").and_then(length_named))
            .or(self.key(VERTICAL_UNIT).and_then(epsg::length))
            .or(self.key(VERTICAL_SYSTEM).map(epsg::unit_of_heights))
            .unwrap_or(1.0);
        Some(Units::Linear { scale: scale * metres, offset: offset * metres })
    }

    pub fn placement(&self, columns: u32, rows: u32) -> Option<Placement> {
        let size = DVec2::new(columns.into(), rows.into());
        let (column_step, row_step, pixel, point) = match (&*self.pixel_scale, &*self.tie_point, &*self.transformation)
        {
            (&[width, depth, ..], &[column, row, _, x, y, ..], _) => {
                (DVec2::X * width, DVec2::NEG_Y * depth, DVec2::new(column, row), DVec2::new(x, y))
            }
            (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => {
                (DVec2::new(xx, yx), DVec2::new(xy, yy), DVec2::ZERO, DVec2::new(x, y))
            }
            (&[width, depth, ..], ..) => (DVec2::X * width, DVec2::NEG_Y * depth, DVec2::ZERO, DVec2::ZERO),
            _ => return None,
        };
        let to_center = size / 2.0 - pixel;
        let frame = Frame { center: point + column_step * to_center.x + row_step * to_center.y, column_step, row_step };
        Some(frame.place(self.map_unit().unwrap_or(frame.guess_unit(size))))
    }

    fn map_unit(&self) -> Option<MapUnit> {
        let model = self.key(MODEL_TYPE);
        let implied = self.key(PROJECTED_SYSTEM).map(epsg::unit_of_projection);
        let stated =
            self.key(LINEAR_UNIT).and_then(epsg::length).or(self.double_key(LINEAR_UNIT_SIZE)).map(MapUnit::Length);
        let degrees = MapUnit::Angle(self.key(ANGULAR_UNIT).map_or(1.0, epsg::angle));
        match (model, implied) {
            (Some(MODEL_GEOGRAPHIC), _) => Some(degrees),
            (_, Some(MapUnit::WebMercator)) => implied,
            (Some(MODEL_PROJECTED), _) => stated.or(implied).or(Some(MapUnit::Length(1.0))),
            _ => stated.or(implied).or(self.key(GEOGRAPHIC_SYSTEM).map(|_| degrees)),
        }
    }

    /// Where GDAL puts the scale and offset of a file that has a vertical system. Elsewhere, writers leave junk there.
    fn vertical_transform(&self) -> Option<(f64, f64)> {
        self.key(VERTICAL_SYSTEM)?;
        let scale = *self.pixel_scale.get(2).filter(|&&scale| scale != 0.0)?;
        Some((scale, self.tie_point.get(5)? - self.tie_point.get(2)? * scale))
    }

    /// A key's value, if it is kept in the tag `location`. Zero means in the directory itself.
    fn entry(&self, key: u64, location: u64) -> Option<u64> {
        let entries = self.keys.as_chunks::<4>().0.iter().skip(1);
        entries.copied().find(|entry| entry[..2] == [key, location]).map(|[.., value]| value)
    }

    fn key(&self, key: u64) -> Option<u16> {
        self.entry(key, 0)?.try_into().ok()
    }

    fn double_key(&self, key: u64) -> Option<f64> {
        self.key_doubles.get(usize::try_from(self.entry(key, DOUBLE_PARAMS)?).ok()?).copied()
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

fn parse_number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}
