//! The map and the list of patches, on the GPU.

use std::collections::BTreeSet;

use glam::UVec2;
use godot::classes::image::Format;
use godot::classes::rendering_device::Limit;
use godot::classes::{Image, ImageTexture, RenderingServer, Texture2DArray};
use godot::prelude::*;
use quadland_cdlod::{Heightfield, Region, SampleRect, TileLayout, with_workers};
use rayon::prelude::*;

use super::plan::PatchEntry;
use crate::ffi::SendBytes;

/// The layers that every OpenGL device allows. Compatibility does not tell its real limit.
const GUARANTEED_LAYERS: u32 = 256;

/// Patches in a row of the table.
const TABLE_WIDTH: usize = 512;

/// The heights and slopes, in tiles, since the engine can upload a layer but not part of one.
pub struct MapTextures {
    pub layout: TileLayout,
    pub heights: Gd<Texture2DArray>,
    pub slopes: Gd<Texture2DArray>,
}

impl MapTextures {
    pub fn new(field: &Heightfield) -> Self {
        let device = RenderingServer::singleton().get_rendering_device();
        let limit = device.and_then(|device| device.limit_get(Limit::MAX_TEXTURE_ARRAY_LAYERS).try_into().ok());
        let layout = TileLayout::new(Region::of(field), limit.unwrap_or(GUARANTEED_LAYERS));

        let layers: Vec<_> = with_workers(|| {
            (0..layout.layer_count()).into_par_iter().map(|layer| texels(&layout, layer, field)).collect()
        });
        let (heights, slopes) = layers.into_iter().map(|texels| pictures(&layout, texels)).unzip();
        let [heights, slopes] = [heights, slopes].map(|layers: Vec<_>| {
            let mut texture = Texture2DArray::new_gd();
            texture.create_from_images(&layers.into_iter().collect());
            texture
        });
        Self { layout, heights, slopes }
    }

    /// Uploads each tile that holds an edited sample, once. Returns the bytes sent.
    pub fn refresh(&mut self, field: &Heightfield, edits: &[SampleRect]) -> usize {
        let layers: BTreeSet<_> = edits.iter().flat_map(|&edit| self.layout.layers_touching(edit)).collect();
        for &layer in &layers {
            let (heights, slopes) = pictures(&self.layout, texels(&self.layout, layer, field));
            self.heights.update_layer(&heights, layer as i32);
            self.slopes.update_layer(&slopes, layer as i32);
        }
        layers.len() * self.tile_bytes()
    }

    pub fn bytes(&self) -> usize {
        self.layout.layer_count() as usize * self.tile_bytes()
    }

    fn tile_bytes(&self) -> usize {
        self.layout.height_bytes() + self.layout.slope_bytes()
    }
}

/// Which patch each instance draws.
///
/// MultiMesh custom data could say the same, but motion vectors pair each instance with last frame's data at its index.
/// Whenever the list changed, TAA and FSR 2 would see the whole ground jump.
#[derive(Default)]
pub struct PatchTable {
    texture: Option<Gd<ImageTexture>>,
    rows: usize,
    entries: Vec<PatchEntry>,
}

impl PatchTable {
    /// Uploads the entries unless they are there already. Returns the bytes sent.
    pub fn set(&mut self, entries: &[PatchEntry]) -> usize {
        if self.entries == entries {
            return 0;
        }
        entries.clone_into(&mut self.entries);
        if entries.len() > self.capacity() {
            self.rows = entries.len().div_ceil(TABLE_WIDTH).next_power_of_two();
            self.texture = None;
        }

        let mut bytes = PackedByteArray::from(entries.as_flattened().as_flattened());
        bytes.resize(self.bytes());
        let picture = picture(UVec2::new(2 * TABLE_WIDTH as u32, self.rows as u32), Format::RGBA8, false, &bytes);
        match &mut self.texture {
            Some(texture) => texture.update(&picture),
            None => self.texture = ImageTexture::create_from_image(&picture),
        }
        self.bytes()
    }

    /// It is another texture whenever the capacity has grown.
    pub fn texture(&self) -> Option<&Gd<ImageTexture>> {
        self.texture.as_ref()
    }

    pub fn capacity(&self) -> usize {
        self.rows * TABLE_WIDTH
    }

    pub fn bytes(&self) -> usize {
        self.capacity() * size_of::<PatchEntry>()
    }
}

/// A layer's heights and slopes.
fn texels(layout: &TileLayout, layer: u32, field: &Heightfield) -> [SendBytes; 2] {
    let [mut heights, mut slopes] = [layout.height_bytes(), layout.slope_bytes()].map(SendBytes::with_len);
    layout.write(layer, field, heights.0.as_mut_slice(), slopes.0.as_mut_slice());
    [heights, slopes]
}

fn pictures(layout: &TileLayout, [heights, slopes]: [SendBytes; 2]) -> (Gd<Image>, Gd<Image>) {
    (
        picture(layout.height_texels(), Format::RGBA8, false, &heights.0),
        picture(layout.slope_texels(), Format::RGH, true, &slopes.0),
    )
}

fn picture(size: UVec2, format: Format, has_mipmaps: bool, bytes: &PackedByteArray) -> Gd<Image> {
    let mut picture = Image::new_gd();
    picture.set_data(size.x as i32, size.y as i32, has_mipmaps, format, bytes);
    picture
}
