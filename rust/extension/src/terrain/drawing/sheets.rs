//! Users' textures, packed into one texture array. Export templates cannot compress, so it is RGBA8.

use glam::{U8Vec4, UVec2, Vec4};
use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, Texture2D, Texture2DArray, TextureLayered};
use godot::prelude::*;
use quadland_terrain::layers::packing::{encode_srgb, pack_color, pack_shape};

use super::textures::{array_of, image};
use crate::convert::packed;
use crate::terrain::layers::{is_linear, plain_image};
use crate::terrain::listener::Watch;

/// In the editor the array has room for this many more sheets, so that a new layer does not have all packed again.
const EDITOR_SPARE: usize = 4;

/// Where a picture comes from.
#[derive(Clone, PartialEq)]
pub enum Source {
    Whole(Gd<Texture2D>),
    Slice(Gd<TextureLayered>, i32),
}

/// What one sheet is made of.
#[derive(PartialEq)]
pub enum Ingredients {
    Color { albedo: Option<Source>, height: Option<Source> },
    Shape { normal: Option<Source>, roughness: Option<Source>, ao: Option<Source> },
}

/// Tells ingredients apart without keeping the user's textures alive.
type Label = Vec<Option<(InstanceId, i32)>>;

pub struct Sheet {
    label: Label,
    watches: Vec<Watch>,
    /// What it looks like from afar.
    pub mean: Vec4,
}

impl Sheet {
    fn has_changed_textures(&self) -> bool {
        self.watches.iter().any(Watch::has_fired)
    }
}

#[derive(Default)]
pub struct Sheets {
    pub list: Vec<Sheet>,
    pub texture: Option<Gd<Texture2DArray>>,
    side: u32,
    capacity: usize,
}

impl Sheets {
    /// Packs those sheets that are new, or whose textures have changed. Returns the bytes sent.
    pub fn follow(&mut self, wanted: &[Ingredients], side: u32) -> usize {
        let spare = if godot::init::is_editor_hint() { EDITOR_SPARE } else { 0 };
        if side != self.side || wanted.is_empty() || !(wanted.len()..=wanted.len() + spare).contains(&self.capacity) {
            *self = Self { side, ..Self::default() };
        }
        self.list.truncate(wanted.len());
        let mut images = Vec::new();
        for (index, ingredients) in wanted.iter().enumerate() {
            let is_current = |sheet: &Sheet| sheet.label == ingredients.label() && !sheet.has_changed_textures();
            if !self.list.get(index).is_some_and(is_current) {
                let (sheet, image) = ingredients.pack(side);
                self.list.splice(index..self.list.len().min(index + 1), [sheet]);
                images.push((index as u32, image));
            }
        }
        if let Some(texture) = &mut self.texture {
            images.iter().for_each(|(index, image)| texture.update_layer(image, *index as i32));
        } else if !images.is_empty() {
            self.capacity = wanted.len() + spare;
            self.texture = Some(array_of(self.capacity, &images));
        }
        images.len() * self.sheet_bytes()
    }

    pub fn has_changed_textures(&self) -> bool {
        self.list.iter().any(Sheet::has_changed_textures)
    }

    pub fn bytes(&self) -> usize {
        self.capacity * self.sheet_bytes()
    }

    fn sheet_bytes(&self) -> usize {
        4 * self.side.pow(2) as usize * 4 / 3
    }
}

impl Ingredients {
    pub fn is_empty(&self) -> bool {
        self.sources().iter().all(|(_, source)| source.is_none())
    }

    fn sources(&self) -> Vec<(&'static str, &Option<Source>)> {
        match self {
            Self::Color { albedo, height } => vec![("albedo", albedo), ("height", height)],
            Self::Shape { normal, roughness, ao } => vec![("normal", normal), ("roughness", roughness), ("ao", ao)],
        }
    }

    fn label(&self) -> Label {
        let label_of = |source: &Source| match source {
            Source::Whole(texture) => (texture.instance_id(), 0),
            Source::Slice(texture, layer) => (texture.instance_id(), *layer),
        };
        self.sources().into_iter().map(|(_, source)| source.as_ref().map(label_of)).collect()
    }

    fn pack(&self, side: u32) -> (Sheet, Gd<Image>) {
        // A texture that is still being made, as noise is, has no image yet. It says when it has.
        let watches = self.sources().into_iter().filter_map(|(_, source)| source.as_ref().map(Source::watch)).collect();
        let read = |(name, source): (&str, &Option<Source>)| {
            let image = source.as_ref()?.image()?;
            Some((fitted(plain_image(&image, &format!("a layer's {name} texture"))?, side as i32), is_linear(&image)))
        };
        let pictures: Vec<_> = self.sources().into_iter().map(read).collect();
        let texels = |index: usize| pictures[index].as_ref().map(|(bytes, _)| bytes.as_slice().as_chunks().0);
        let bytes = packed(4 * side.pow(2) as usize, |bytes| {
            let sheet = bytes.as_chunks_mut().0;
            match self {
                Self::Shape { .. } => pack_shape(sheet, texels(0), texels(1), texels(2)),
                Self::Color { .. } => {
                    pack_color(sheet, texels(0), texels(1));
                    if matches!(pictures[0], Some((_, true))) {
                        encode_srgb(sheet);
                    }
                }
            }
        });

        let mut image = image(UVec2::splat(side), Format::RGBA8, false, &bytes);
        image.generate_mipmaps();
        let last_mipmap = image.get_data().as_slice().last_chunk().copied().unwrap_or_default();
        (Sheet { label: self.label(), watches, mean: U8Vec4::from(last_mipmap).as_vec4() / 255.0 }, image)
    }
}

impl Source {
    fn image(&self) -> Option<Gd<Image>> {
        match self {
            Self::Whole(texture) => texture.get_image(),
            Self::Slice(texture, layer) => texture.get_layer_data(*layer),
        }
    }

    fn watch(&self) -> Watch {
        match self {
            Self::Whole(texture) => Watch::new(texture),
            Self::Slice(texture, _) => Watch::new(texture),
        }
    }
}

/// The bytes of an image at another size. Halving first counts every texel, for a small part of the time of a wide filter.
fn fitted(mut image: Gd<Image>, side: i32) -> PackedByteArray {
    while image.get_width().min(image.get_height()) >= 2 * side {
        image.shrink_x2();
    }
    image.resize_ex(side, side).interpolation(Interpolation::BILINEAR).done();
    image.get_data()
}
