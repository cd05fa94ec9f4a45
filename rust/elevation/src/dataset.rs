//! A file whose header has been read, and whose samples can now be decoded.

use std::io::{BufReader, Seek};

use glam::UVec2;

use crate::Source;
use crate::description::Description;
use crate::error::{Error, Result};
use crate::formats::{self, Access, Context, Decoder, Header, Mask, Values};
use crate::grid::Grid;
use crate::options::{Encoding, Options};
use crate::pixels::{Conversion, Units};
use crate::place::{Frame, System};
use crate::scratch::{BAND_SAMPLES, Scratch};
use crate::window::Window;

const SWEEP_BUFFER: usize = 32 << 10;
/// For reads that take a little from each row.
const PICK_BUFFER: usize = 2 << 10;

pub(crate) struct Dataset {
    pub size: UVec2,
    /// In the file's own order of rows and columns.
    pub frame: Option<Frame>,
    pub system: Option<System>,
    pub warnings: Vec<String>,
    conversion: Conversion,
    decoder: Box<dyn Decoder>,
    mask: Option<Mask>,
}

impl Dataset {
    /// `overrides` outranks what the file and those beside it say.
    pub fn open(source: &mut dyn Source, context: &mut Context, overrides: Description) -> Result<Self> {
        let options = context.options;
        let Header { size, description, values, decoder, mask, mut warnings } =
            formats::open(&mut BufReader::with_capacity(PICK_BUFFER, source), context)?;
        let description = overrides.or(description);
        let units = units(values, &description, options, &mut warnings)?;
        let mut conversion = Conversion::new(units, description.nodata, options);
        // Painters leave an alpha channel in a picture without meaning anything by it.
        conversion.clear_is_missing = description.frame.is_some() || !matches!(values, Values::Picture { .. });
        Ok(Self { size, frame: description.frame, system: description.system, warnings, conversion, decoder, mask })
    }

    pub fn access(&self) -> Access {
        self.decoder.access()
    }

    /// Metres, with NaN for missing samples. The window must be one that [`Self::access`] allows, or everything.
    pub fn decode(&self, source: &mut dyn Source, window: &Window) -> Result<Vec<f32>> {
        let is_sweep = self.access() != Access::Anywhere || window.columns.len() == self.size.x as usize;
        let mut input = BufReader::with_capacity(if is_sweep { SWEEP_BUFFER } else { PICK_BUFFER }, source);
        let mut grid = self.decoder.decode(&mut input, &self.conversion, window)?;
        if [grid.columns, grid.rows] != [window.columns.len(), window.rows.len()] {
            return Err(Error::Changed);
        }
        self.mask.iter().try_for_each(|mask| mask.apply(window, &mut grid))?;
        Ok(grid.into_heights())
    }

    pub fn decode_all(&self, source: &mut dyn Source) -> Result<Vec<f32>> {
        self.decode(source, &Window::rect(UVec2::ZERO, self.size))
    }

    pub fn is_worth_unpacking(&self) -> bool {
        self.decoder.stream().is_some() && self.size.as_u64vec2().element_product() > BAND_SAMPLES as u64
    }

    /// Decodes all of a file that [is worth it](Self::is_worth_unpacking).
    pub fn unpack(&self, source: &mut dyn Source, scratch: &Scratch) -> Result<()> {
        let stream = self.decoder.stream().expect("only a format that streams is worth unpacking");
        let mut input = BufReader::with_capacity(SWEEP_BUFFER, source);
        input.rewind()?;
        Grid::fill_scratch(scratch, |grid| {
            stream(&mut input, &self.conversion, grid)?;
            self.mask.iter().try_for_each(|mask| mask.apply(&Window::rect(UVec2::ZERO, self.size), grid))
        })
    }
}

/// Decides what the stored values measure, and says so where that is a guess.
fn units(values: Values, described: &Description, options: &Options, warnings: &mut Vec<String>) -> Result<Units> {
    let is_described = described.frame.is_some() || described.rescale.is_some();
    let is_measured = is_described && !options.gives_height_range();
    match values {
        _ if options.encoding != Encoding::Grey => return Ok(Units::METRES),
        Values::Picture { white } if !is_measured => return Ok(Units::Shades { black: 0.0, white }),
        Values::Shades { black, white } if !is_measured => return Ok(Units::Shades { black, white }),
        Values::Palette if !is_described => {
            return Err(Error::Unsupported("a TIFF picture with a palette (save it as greyscale)".to_owned()));
        }
        Values::Picture { .. } if described.rescale.is_none() && described.height_unit.is_none() => warnings.push(
            "a file beside it gives its place, so its values are taken as heights; if they are shades, set \
             the option `height_range`"
                .to_owned(),
        ),
        _ => {}
    }
    let unit = options.height_unit.or(described.height_unit);
    if unit.is_none() && described.system.as_ref().is_some_and(System::is_in_feet) {
        warnings.push(
            "its cells are in feet, but it states no unit for its heights, which are taken as metres; set the option \
             `height_unit` to \"feet\" or \"metres\""
                .to_owned(),
        );
    }
    let metres =
        unit.map_or(1.0, f64::abs) * if described.is_depth || unit.is_some_and(|unit| unit < 0.0) { -1.0 } else { 1.0 };
    let (scale, offset) = described.rescale.unwrap_or((1.0, 0.0));
    Ok(Units::Linear { scale: scale * metres, offset: offset * metres })
}
