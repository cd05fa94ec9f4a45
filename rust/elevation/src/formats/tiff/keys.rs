//! GeoTIFF's keys, which give a coordinate system by its EPSG code or spell it out.

use tiff::tags::Tag;

use super::Tags;
use crate::description::Description;
use crate::error::Result;
use crate::place::{System, WGS84_DATUM, epsg};
use crate::prj;

const DOUBLE_PARAMS: u64 = 34736;
pub const GDAL_METADATA: u16 = 42112;

pub const MODEL_TYPE: u64 = 1024;
pub const RASTER_TYPE: u64 = 1025;
pub const GEOGRAPHIC_SYSTEM: u64 = 2048;
const DATUM: u64 = 2050;
const ANGULAR_UNIT: u64 = 2054;
const SEMI_MAJOR_AXIS: u64 = 2057;
const SEMI_MINOR_AXIS: u64 = 2058;
const INVERSE_FLATTENING: u64 = 2059;
const PRIME_MERIDIAN: u64 = 2061;
const SHIFT_TO_WGS84: u64 = 2062;
pub const PROJECTED_SYSTEM: u64 = 3072;
pub const CITATION: u64 = 3073;
const PROJECTION: u64 = 3074;
const METHOD: u64 = 3075;
pub const LINEAR_UNIT: u64 = 3076;
const LINEAR_UNIT_SIZE: u64 = 3077;
const VERTICAL_SYSTEM: u64 = 4096;
const VERTICAL_UNIT: u64 = 4099;

/// A projection's parameters. Several keys stand for most, as each method has its own name for its origin.
const FIRST_PARALLEL: &[u64] = &[3078];
const SECOND_PARALLEL: &[u64] = &[3079];
const ORIGIN_LONGITUDE: &[u64] = &[3080, 3084, 3088, 3095];
const ORIGIN_LATITUDE: &[u64] = &[3081, 3085, 3089];
const FALSE_EASTING: &[u64] = &[3082, 3086, 3090];
const FALSE_NORTHING: &[u64] = &[3083, 3087, 3091];
const SCALE: &[u64] = &[3092, 3093];
const AZIMUTH: &[u64] = &[3094];
const GRID_ANGLE: &[u64] = &[3096, 3094];

pub const MODEL_PROJECTED: u16 = 1;
pub const MODEL_GEOGRAPHIC: u16 = 2;
pub const USER_DEFINED: u16 = 32767;
pub const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
pub const METRE: u16 = 9001;

/// What comes before the well-known text in a citation, where ESRI found no keys for a system.
pub const ESRI_TEXT: &str = "ESRI PE String = ";

pub(super) struct GeoKeys {
    directory: Vec<u64>,
    doubles: Vec<f64>,
    citations: String,
}

impl GeoKeys {
    pub fn read(tags: &mut Tags) -> Result<Self> {
        Ok(Self {
            directory: tags.numbers(Tag::GeoKeyDirectoryTag)?,
            doubles: tags.floats(Tag::GeoDoubleParamsTag)?,
            citations: tags.text(Tag::GeoAsciiParamsTag).unwrap_or_default(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.directory.is_empty()
    }

    pub fn has_points(&self) -> bool {
        self.code(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub fn has_vertical_system(&self) -> bool {
        self.code(VERTICAL_SYSTEM).is_some()
    }

    pub fn description(&self) -> Description {
        let cited = self.citations.split_once(ESRI_TEXT).map(|(_, text)| prj::parse(text)).unwrap_or_default();
        let vertical = self.code(VERTICAL_SYSTEM).and_then(|code| epsg::vertical_system(code.into()));
        Description {
            system: self.system(cited.system),
            height_unit: (self.code(VERTICAL_UNIT).and_then(epsg::length))
                .or(vertical.map(|(metres, _)| metres))
                .or(cited.height_unit),
            is_depth: vertical.map_or(cited.is_depth, |(_, is_depth)| is_depth),
            ..Description::default()
        }
    }

    fn system(&self, cited: Option<System>) -> Option<System> {
        let metres = self.code(LINEAR_UNIT).and_then(epsg::length).or(self.double(LINEAR_UNIT_SIZE));
        let degrees = self.code(ANGULAR_UNIT).map(epsg::angle);
        let projected_code = self.code(PROJECTED_SYSTEM);
        let is_projected = match self.code(MODEL_TYPE) {
            Some(MODEL_GEOGRAPHIC) => false,
            Some(MODEL_PROJECTED) => true,
            _ if projected_code.is_some() || metres.is_some() => true,
            _ if self.code(GEOGRAPHIC_SYSTEM).is_some() => false,
            _ => return cited,
        };
        let system = if is_projected {
            (projected_code.and_then(|code| epsg::system(code.into())))
                .or_else(|| epsg::web_mercator_if_named(&self.citations))
                .or(cited)
                .or_else(|| self.spelled_out(metres.unwrap_or(1.0)))
                .unwrap_or_else(|| System::unknown(format!("{projected_code:?} {:?}", self.doubles), 1.0))
        } else {
            (self.code(GEOGRAPHIC_SYSTEM).and_then(|code| epsg::system(code.into())))
                .or_else(|| System::geographic(&self.datum()))
                .unwrap_or_else(System::wgs84)
        };
        Some(system.in_unit(metres, degrees))
    }

    /// As PROJ terms.
    fn datum(&self) -> String {
        let coded = (self.code(GEOGRAPHIC_SYSTEM).and_then(|code| epsg::datum_of_geographic_system(code.into())))
            .or_else(|| epsg::datum(self.code(DATUM)?.into()));
        let flattening = self.double(INVERSE_FLATTENING).filter(|&inverse| inverse != 0.0);
        let shape = (self.double(SEMI_MINOR_AXIS).map(|radius| format!("+b={radius}")))
            .or(flattening.map(|inverse| format!("+rf={inverse}")));
        let stated = self.double(SEMI_MAJOR_AXIS).map(|radius| match shape {
            Some(shape) => format!("+a={radius} {shape}"),
            None => format!("+R={radius}"),
        });
        let mut terms = coded.or(stated).unwrap_or(WGS84_DATUM.to_owned());
        if let Some(shift) = self.doubles(SHIFT_TO_WGS84).filter(|shift| matches!(shift.len(), 3 | 7)) {
            terms = format!("+towgs84={} {terms}", shift.iter().map(f64::to_string).collect::<Vec<_>>().join(","));
        }
        match self.double(PRIME_MERIDIAN).filter(|&longitude| longitude != 0.0) {
            Some(longitude) => format!("{terms} +pm={longitude}"),
            None => terms,
        }
    }

    /// A projected system that has no code.
    fn spelled_out(&self, metres: f64) -> Option<System> {
        if let Some(code @ (16001..=16060 | 16101..=16160)) = self.code(PROJECTION) {
            return System::utm((code % 100).into(), code > 16100, &self.datum());
        }
        let value = |keys: &[u64]| keys.iter().find_map(|&key| self.double(key));
        let or_zero = |keys| value(keys).unwrap_or(0.0);
        let (longitude, mut latitude) = (or_zero(ORIGIN_LONGITUDE), or_zero(ORIGIN_LATITUDE));
        let parallel = value(FIRST_PARALLEL).unwrap_or(latitude);
        let parallels = format!("+lat_1={parallel} +lat_2={}", value(SECOND_PARALLEL).unwrap_or(parallel));
        let oblique = format!("omerc +lonc={longitude} +alpha={} +gamma={}", or_zero(AZIMUTH), or_zero(GRID_ANGLE));
        let method = match self.code(METHOD)? {
            1 => "tmerc".to_owned(),
            3 => format!("{oblique} +no_uoff"),
            9815 => oblique,
            7 if parallel == 0.0 => "merc".to_owned(),
            7 => {
                latitude = 0.0;
                format!("merc +lat_ts={parallel}")
            }
            8 | 9 => format!("lcc {parallels}"),
            10 => "laea".to_owned(),
            11 => format!("aea {parallels}"),
            12 => "aeqd".to_owned(),
            13 => format!("eqdc {parallels}"),
            14 => "stere".to_owned(),
            15 => format!("stere +lat_ts={}", std::mem::replace(&mut latitude, 90f64.copysign(parallel))),
            16 => "sterea".to_owned(),
            17 => format!("eqc +lat_ts={}", or_zero(FIRST_PARALLEL)),
            18 => "cass".to_owned(),
            19 => "gnom".to_owned(),
            20 => "mill".to_owned(),
            21 => "ortho".to_owned(),
            22 => "poly".to_owned(),
            23 => "robin".to_owned(),
            24 => "sinu".to_owned(),
            27 => "tmerc +axis=wsu".to_owned(),
            28 => format!("cea +lat_ts={parallel}"),
            _ => return None,
        };
        let (x, y) = (or_zero(FALSE_EASTING) * metres, or_zero(FALSE_NORTHING) * metres);
        let (scale, datum) = (value(SCALE).unwrap_or(1.0), self.datum());
        System::from_proj(&format!(
            "+proj={method} +lon_0={longitude} +lat_0={latitude} +x_0={x} +y_0={y} +k={scale} {datum}"
        ))
    }

    /// A key's count and value, if it is kept in the tag `location`. Zero means in the directory itself.
    fn entry(&self, key: u64, location: u64) -> Option<(u64, u64)> {
        let entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.copied().find(|entry| entry[..2] == [key, location]).map(|[.., count, value]| (count, value))
    }

    fn code(&self, key: u64) -> Option<u16> {
        self.entry(key, 0)?.1.try_into().ok()
    }

    fn doubles(&self, key: u64) -> Option<&[f64]> {
        let (count, start) = self.entry(key, DOUBLE_PARAMS)?;
        self.doubles.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(count).ok()?)
    }

    fn double(&self, key: u64) -> Option<f64> {
        self.doubles(key)?.first().copied()
    }
}
