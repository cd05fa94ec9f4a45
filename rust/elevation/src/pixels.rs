//! From stored pixels to heights: colour encodings, units and missing samples, the same for every format.

use std::io::Read;

use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::{Encoding, Options};
use crate::sample::{ByteOrder, SampleType};

/// SRTM's marker for a void, which outlives conversions that drop the file's nodata tag.
const VOID: f32 = -32768.0;

/// No ground is this far from sea level, but many tools' markers are.
const FAR: f64 = 1e30;

/// How far apart a grey pixel's channels may be, as a part of white. Dithering and lossy codecs both part them a little.
const GREY_TOLERANCE: f64 = 8.0 / 255.0;

/// How a row of pixels is stored.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub sample_type: SampleType,
    pub order: ByteOrder,
    pub bands: usize,
    /// Whether the first three bands are red, green and blue. If not, the first is the height.
    pub is_color: bool,
    /// The band that is zero where a pixel is clear.
    pub alpha: Option<usize>,
}

impl Layout {
    /// Grey or RGB, with or without alpha.
    pub fn picture(sample_type: SampleType, order: ByteOrder, bands: usize) -> Self {
        Self { sample_type, order, bands, is_color: bands >= 3, alpha: bands.is_multiple_of(2).then(|| bands - 1) }
    }

    pub fn pixel_bytes(self) -> usize {
        self.bands * self.sample_type.bytes()
    }

    /// Refuses a colour encoding if these pixels cannot hold it.
    pub fn check(self, encoding: Encoding) -> Result<()> {
        let has_bytes_of_color = self.is_color && matches!(self.sample_type, SampleType::U8 | SampleType::U16);
        if has_bytes_of_color { Ok(()) } else { require_grey(encoding) }
    }
}

/// What stored values measure.
#[derive(Clone, Copy)]
pub(crate) enum Units {
    /// Shades, which span the height range.
    Shades { black: f64, white: f64 },
    /// Metres, after `value * scale + offset`.
    Linear { scale: f64, offset: f64 },
}

impl Units {
    pub const METRES: Self = Self::Linear { scale: 1.0, offset: 0.0 };

    /// The units of a file that states none.
    pub fn usual_for(sample_type: SampleType) -> Self {
        sample_type.white().map_or(Self::METRES, |white| Self::Shades { black: 0.0, white })
    }
}

/// How one file's stored values become heights.
#[derive(Clone, Copy)]
pub(crate) struct Conversion {
    /// Whether a pixel with no alpha is a missing sample.
    pub clear_is_missing: bool,
    /// Whether the file has a marker of its own for missing samples.
    pub has_marker: bool,
    encoding: Encoding,
    factor: f64,
    offset: f64,
    /// Compared as `f32`, as files often state a 32-bit marker with too few or too many digits.
    markers: [f32; 3],
}

impl Conversion {
    pub fn new(units: Units, file_marker: Option<f64>, options: &Options) -> Self {
        let encoding = options.encoding;
        let (units, file_marker) =
            if encoding == Encoding::Grey { (units, file_marker) } else { (Units::METRES, None) };
        let (factor, offset) = match units {
            Units::Linear { scale, offset } => (scale, offset),
            Units::Shades { black, white } => {
                let [low, high] = options.height_range.as_dvec2().to_array();
                let factor = (high - low) / (white - black);
                (factor, low - black * factor)
            }
        };
        let marker = |value: Option<f64>| value.map_or(VOID, |value| value as f32);
        let markers = [VOID, marker(file_marker), marker(options.nodata_value)];
        Self { clear_is_missing: false, has_marker: file_marker.is_some(), encoding, factor, offset, markers }
    }

    /// Metres, or NaN for a missing sample.
    #[inline]
    pub fn height(&self, stored: f64) -> f32 {
        let height = stored * self.factor + self.offset;
        let is_valid = stored.abs() <= FAR && height.abs() <= FAR && !self.markers.contains(&(stored as f32));
        if is_valid { height as f32 } else { f32::NAN }
    }
}

/// Turns rows of stored pixels into heights.
pub(crate) struct Converter {
    layout: Layout,
    conversion: Conversion,
    values: Vec<f64>,
}

impl Converter {
    pub fn new(layout: Layout, conversion: &Conversion) -> Result<Self> {
        layout.check(conversion.encoding)?;
        Ok(Self { layout, conversion: *conversion, values: Vec::new() })
    }

    /// Fills `grid` from rows that follow each other with no padding.
    pub fn read_rows(&mut self, pixels: &mut dyn Read, grid: &mut Grid) -> Result<()> {
        let mut bytes = vec![0; grid.columns * self.layout.pixel_bytes()];
        (0..grid.rows).try_for_each(|row| {
            pixels.read_exact(&mut bytes)?;
            self.convert(&bytes, grid.row_mut(row))
        })
    }

    /// Converts as many pixels as there are `heights`.
    pub fn convert(&mut self, pixels: &[u8], heights: &mut [f32]) -> Result<()> {
        // Short runs keep the decoded values small and in the cache, however wide the row is.
        let run = (1024 / self.layout.bands).max(1);
        for (pixels, heights) in pixels.chunks(run * self.layout.pixel_bytes()).zip(heights.chunks_mut(run)) {
            self.layout.sample_type.decode(pixels, self.layout.order, &mut self.values);
            self.convert_values(heights)?;
            if let Some(alpha) = self.layout.alpha.filter(|_| self.conversion.clear_is_missing) {
                let pixels = self.values.chunks_exact(self.layout.bands).zip(heights);
                pixels.filter(|(pixel, _)| pixel[alpha] == 0.0).for_each(|(_, height)| *height = f32::NAN);
            }
        }
        Ok(())
    }

    fn convert_values(&self, heights: &mut [f32]) -> Result<()> {
        let white = self.layout.sample_type.white();
        let pixels = self.values.chunks_exact(self.layout.bands).zip(heights);
        if !self.layout.is_color {
            pixels.for_each(|(pixel, height)| *height = self.conversion.height(pixel[0]));
            return Ok(());
        }
        let step = white.unwrap_or(255.0) / 255.0;
        for (pixel, height) in pixels {
            let rgb = [pixel[0], pixel[1], pixel[2]];
            let bytes = || rgb.map(|channel| (channel / step).round());
            *height = self.conversion.height(match self.conversion.encoding {
                Encoding::Grey => grey(rgb, white).ok_or(Error::Color)?,
                // Tile servers leave what they have no data for clear.
                _ if pixel == [0.0; 4] => f64::NAN,
                Encoding::Terrarium => packed(bytes()) / 256.0 - 32768.0,
                Encoding::TerrainRgb => packed(bytes()) / 10.0 - 10000.0,
            });
        }
        Ok(())
    }
}

fn packed([red, green, blue]: [f64; 3]) -> f64 {
    red * 65536.0 + green * 256.0 + blue
}

/// The value of a pixel that is grey. Float pictures may also leave green and blue empty.
pub(crate) fn grey([red, green, blue]: [f64; 3], white: Option<f64>) -> Option<f64> {
    let spread = red.max(green).max(blue) - red.min(green).min(blue);
    let is_grey = match white {
        Some(white) => spread <= white * GREY_TOLERANCE,
        None => !red.is_finite() || spread <= red.abs().max(1.0) * GREY_TOLERANCE || [green, blue] == [0.0; 2],
    };
    is_grey.then_some(red)
}

/// Refuses a colour encoding on behalf of a format that has no colours.
pub(crate) fn require_grey(encoding: Encoding) -> Result<()> {
    if encoding == Encoding::Grey {
        return Ok(());
    }
    let rule = "must be \"grey\" for this file: the other encodings need an 8 or 16-bit RGB picture".to_owned();
    Err(Error::InvalidOption { name: "encoding", rule })
}
