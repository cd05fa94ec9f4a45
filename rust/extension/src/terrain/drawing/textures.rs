//! The pages, their table and the list of patches, on the GPU.

use glam::UVec2;
use godot::classes::image::Format;
use godot::classes::rendering_device::Limit;
use godot::classes::{Image, ImageTexture, RenderingServer, Texture2DArray};
use godot::prelude::*;
use quadland_terrain::draw::{Pictures, TextureLayout};

use crate::convert::packed;
use crate::ffi::SendBytes;

/// The layers that every OpenGL device allows. Compatibility does not tell its real limit.
const GUARANTEED_LAYERS: u32 = 256;

/// Words in a row of their texture, as `_cdlod_word` in the shader expects.
const ROW_WORDS: usize = 1024;

/// The layers that a texture array may have here.
pub fn layer_limit() -> u32 {
    let device = RenderingServer::singleton().get_rendering_device();
    let limit = device.and_then(|device| device.limit_get(Limit::MAX_TEXTURE_ARRAY_LAYERS).try_into().ok());
    limit.unwrap_or(GUARANTEED_LAYERS)
}

/// The heights and slopes, a page to a layer, since the engine can upload a layer but not part of one.
pub struct PageTextures {
    layout: TextureLayout,
    pub heights: Gd<Texture2DArray>,
    pub slopes: Gd<Texture2DArray>,
}

impl PageTextures {
    /// There is at least one page.
    pub fn new(layout: TextureLayout, pages: Vec<(u32, Pictures<SendBytes>)>) -> Self {
        let pages: Vec<_> = pages.iter().map(|(layer, pictures)| (*layer, images(&layout, pictures))).collect();
        let [heights, slopes] = [0, 1].map(|kind| {
            array_of(
                layout.capacity,
                &Vec::from_iter(pages.iter().map(|(layer, images)| (*layer, images[kind].clone()))),
            )
        });
        Self { layout, heights, slopes }
    }

    /// Returns the bytes sent.
    pub fn update(&mut self, pages: Vec<(u32, Pictures<SendBytes>)>) -> usize {
        for (layer, pictures) in &pages {
            let [heights, slopes] = images(&self.layout, pictures);
            self.heights.update_layer(&heights, *layer as i32);
            self.slopes.update_layer(&slopes, *layer as i32);
        }
        pages.len() * self.layout.layer_bytes()
    }

    pub fn bytes(&self) -> usize {
        self.layout.capacity * self.layout.layer_bytes()
    }
}

/// The page table, and then which patch each instance draws. They share a texture, as Compatibility has few to spare.
///
/// MultiMesh custom data could list the patches, but motion vectors pair each instance with last frame's data at its
/// index. Whenever the list changed, TAA and FSR 2 would see the whole ground jump.
#[derive(Default)]
pub struct WordTexture {
    texture: Option<Gd<ImageTexture>>,
    rows: usize,
    table: Vec<u32>,
    patches: Vec<u32>,
    is_outdated: bool,
}

impl WordTexture {
    pub fn set_table(&mut self, words: Vec<u32>) {
        self.is_outdated |= self.table != words;
        self.table = words;
    }

    /// Uploads the words unless they are there already. Returns the bytes sent.
    pub fn upload(&mut self, patches: Option<&[u32]>) -> usize {
        if let Some(patches) = patches.filter(|&patches| self.patches != patches) {
            patches.clone_into(&mut self.patches);
            self.is_outdated = true;
        }
        if !std::mem::take(&mut self.is_outdated) {
            return 0;
        }
        let rows = (self.table.len() + self.patches.len()).div_ceil(ROW_WORDS);
        if rows > self.rows {
            self.rows = rows + rows / 4;
            self.texture = None;
        }

        let bytes = packed(self.bytes(), |bytes| {
            let words = self.table.iter().chain(&self.patches);
            bytes.as_chunks_mut().0.iter_mut().zip(words).for_each(|(texel, word)| *texel = word.to_le_bytes());
        });
        let image = image(UVec2::new(ROW_WORDS as u32, self.rows as u32), Format::RGBA8, false, &bytes);
        match &mut self.texture {
            Some(texture) => texture.update(&image),
            None => self.texture = ImageTexture::create_from_image(&image),
        }
        self.bytes()
    }

    /// It is another texture whenever it has grown.
    pub fn texture(&self) -> Option<&Gd<ImageTexture>> {
        self.texture.as_ref()
    }

    pub fn bytes(&self) -> usize {
        self.rows * ROW_WORDS * size_of::<u32>()
    }
}

/// An array with at least one of its layers given. The engine makes no empty layer, so the last stands in for the others.
pub fn array_of(capacity: usize, images: &[(u32, Gd<Image>)]) -> Gd<Texture2DArray> {
    let mut layers = vec![&images[images.len() - 1].1; capacity];
    images.iter().for_each(|(layer, image)| layers[*layer as usize] = image);
    let mut texture = Texture2DArray::new_gd();
    texture.create_from_images(&layers.into_iter().cloned().collect());
    texture
}

fn images(layout: &TextureLayout, pictures: &Pictures<SendBytes>) -> [Gd<Image>; 2] {
    [
        image(layout.tile.height_texels(), Format::RGBA8, false, &pictures.heights.0),
        image(layout.tile.slope_texels(), Format::RGH, true, &pictures.slopes.0),
    ]
}

pub fn image(size: UVec2, format: Format, has_mipmaps: bool, bytes: &PackedByteArray) -> Gd<Image> {
    let mut image = Image::new_gd();
    image.set_data(size.x as i32, size.y as i32, has_mipmaps, format, bytes);
    image
}
