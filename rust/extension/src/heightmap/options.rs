//! The options of a load, from a script's dictionary.

use glam::{UVec2, Vec2};
use godot::prelude::*;
use quadland_elevation::{ByteOrder, Encoding, Missing, Options, SampleType, length_named};

use crate::convert::ToGlam;
use crate::error::{Checked, require};

const NAMES: &str = "height_range, cell_size, encoding, size, sample_type, byte_order, nodata_value, nodata, height_unit and gap_height";

/// The words that an option takes, with their meanings.
pub type Choices<T> = &'static [(&'static str, T)];

pub const ENCODINGS: Choices<Encoding> =
    &[("grey", Encoding::Grey), ("terrarium", Encoding::Terrarium), ("terrain_rgb", Encoding::TerrainRgb)];
pub const SAMPLE_TYPES: Choices<SampleType> =
    &[("u8", SampleType::U8), ("u16", SampleType::U16), ("i16", SampleType::I16), ("f32", SampleType::F32)];
pub const BYTE_ORDERS: Choices<ByteOrder> = &[("little", ByteOrder::Little), ("big", ByteOrder::Big)];
pub const NODATA_RULES: Choices<Missing> = &[("fill", Missing::Fill), ("hole", Missing::Hole)];

pub fn parse(given: &AnyDictionary) -> Checked<Options> {
    overlay(Options::default(), given)
}

/// `options`, with those in `given` replaced.
pub fn overlay(mut options: Options, given: &AnyDictionary) -> Checked<Options> {
    for (name, value) in given.iter_shared() {
        let entry = Entry { name: name.stringify().to_string(), value };
        match entry.name.as_str() {
            "height_range" => options.height_range = entry.vector()?,
            "cell_size" => options.cell_size = Some(entry.vector()?),
            "encoding" => options.encoding = entry.choice(ENCODINGS)?,
            "size" => options.size = Some(entry.size()?),
            "sample_type" => options.sample_type = Some(entry.choice(SAMPLE_TYPES)?),
            "byte_order" => options.byte_order = Some(entry.choice(BYTE_ORDERS)?),
            "nodata_value" => options.nodata_value = Some(entry.number()?),
            "nodata" => options.nodata = entry.choice(NODATA_RULES)?,
            "height_unit" => options.height_unit = Some(entry.length()?),
            "gap_height" => options.gap_height = entry.number()? as f32,
            unknown => return Err(format_args!("unknown option `{unknown}`; the options are {NAMES}").into()),
        }
    }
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
