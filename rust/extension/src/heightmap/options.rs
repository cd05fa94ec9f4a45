//! The options of a load, from a script's dictionary.

use glam::{UVec2, Vec2};
use godot::prelude::*;
use quadland_cdlod::SampleRect;
use quadland_elevation::{ByteOrder, Encoding, Missing, Options, SampleType, length_named};
use quadland_terrain::source::Refinement;

use crate::convert::ToGlam;
use crate::error::{Checked, require};

const NAMES: &str = "height_range, cell_size, encoding, size, sample_type, byte_order, nodata_value, nodata, height_unit, gap_height, crop, refine and roughness";

/// The words that an option takes, with their meanings.
pub type Choices<T> = &'static [(&'static str, T)];

pub const ENCODINGS: Choices<Encoding> =
    &[("grey", Encoding::Grey), ("terrarium", Encoding::Terrarium), ("terrain_rgb", Encoding::TerrainRgb)];
pub const SAMPLE_TYPES: Choices<SampleType> =
    &[("u8", SampleType::U8), ("u16", SampleType::U16), ("i16", SampleType::I16), ("f32", SampleType::F32)];
pub const BYTE_ORDERS: Choices<ByteOrder> = &[("little", ByteOrder::Little), ("big", ByteOrder::Big)];
pub const NODATA_RULES: Choices<Missing> = &[("fill", Missing::Fill), ("hole", Missing::Hole)];

/// How to read the files, and what to make of their samples.
#[derive(Clone, PartialEq)]
pub struct LoadOptions {
    pub reading: Options,
    pub crop: Option<SampleRect>,
    pub refinement: Refinement,
}

pub fn parse(given: &AnyDictionary) -> Checked<LoadOptions> {
    let refinement = Refinement { factor: 1, roughness: 1.0, seed: 0 };
    overlay(LoadOptions { reading: Options::default(), crop: None, refinement }, given)
}

/// `options`, with those in `given` replaced.
pub fn overlay(mut options: LoadOptions, given: &AnyDictionary) -> Checked<LoadOptions> {
    for (name, value) in given.iter_shared() {
        let entry = Entry { name: name.stringify().to_string(), value };
        match entry.name.as_str() {
            "height_range" => options.reading.height_range = entry.vector()?,
            "cell_size" => options.reading.cell_size = Some(entry.vector()?),
            "encoding" => options.reading.encoding = entry.choice(ENCODINGS)?,
            "size" => options.reading.size = Some(entry.size()?),
            "sample_type" => options.reading.sample_type = Some(entry.choice(SAMPLE_TYPES)?),
            "byte_order" => options.reading.byte_order = Some(entry.choice(BYTE_ORDERS)?),
            "nodata_value" => options.reading.nodata_value = Some(entry.number()?),
            "nodata" => options.reading.nodata = entry.choice(NODATA_RULES)?,
            "height_unit" => options.reading.height_unit = Some(entry.length()?),
            "gap_height" => options.reading.gap_height = entry.number()? as f32,
            "crop" => options.crop = Some(super::sample_rect(entry.expect(entry.value.try_to().ok(), "a Rect2i")?)?),
            "refine" => options.refinement.factor = entry.factor()?,
            "roughness" => options.refinement.roughness = entry.number()? as f32,
            unknown => return Err(format_args!("unknown option `{unknown}`; the options are {NAMES}").into()),
        }
    }
    options.refinement.check()?;
    Ok(options)
}

struct Entry {
    name: String,
    value: Variant,
}

impl Entry {
    fn vector(&self) -> Checked<Vec2> {
        let whole = || self.value.try_to::<Vector2i>().map(Vector2i::to_vector2);
        self.expect(self.value.try_to::<Vector2>().or_else(|_| whole()).ok().map(ToGlam::glam), "a Vector2")
    }

    fn size(&self) -> Checked<UVec2> {
        let size = self.expect(self.vector().ok().filter(|size| size.fract() == Vec2::ZERO), "a Vector2i")?;
        require!(size.min_element() >= 2.0, "the option `size` is {} x {}; a map has at least 2 x 2", size.x, size.y);
        Ok(size.as_uvec2())
    }

    fn factor(&self) -> Checked<u32> {
        let number = self.number().ok().filter(|&number| number == f64::from(number as u32));
        self.expect(number.map(|number| number as u32), "a power of two")
    }

    fn number(&self) -> Checked<f64> {
        let whole = || self.value.try_to::<i64>().map(|number| number as f64);
        self.expect(self.value.try_to::<f64>().or_else(|_| whole()).ok(), "a number")
    }

    /// Metres, as a number or as the name of a unit.
    fn length(&self) -> Checked<f64> {
        let is_text = [VariantType::STRING, VariantType::STRING_NAME].contains(&self.value.get_type());
        let metres = if is_text { length_named(&self.value.stringify().to_string()) } else { self.number().ok() };
        self.expect(metres, "a unit such as \"metres\", \"feet\" or \"cm\", or the metres in one")
    }

    fn choice<T: Copy>(&self, choices: Choices<T>) -> Checked<T> {
        let word = self.value.stringify().to_string();
        let words: Vec<_> = choices.iter().map(|(word, _)| format!("\"{word}\"")).collect();
        let meaning = choices.iter().find(|(choice, _)| *choice == word).map(|&(_, meaning)| meaning);
        self.expect(meaning, &format!("one of {}", words.join(", ")))
    }

    fn expect<T>(&self, value: Option<T>, kind: &str) -> Checked<T> {
        value.ok_or_else(|| {
            format!("the option `{}` is {}; it must be {kind}", self.name, self.value.stringify()).into()
        })
    }
}
