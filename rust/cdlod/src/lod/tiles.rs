//! The map as the layers of two texture arrays, in the form that `cdlod.gdshaderinc` reads.

use glam::UVec2;

use super::Region;
use crate::{Heightfield, SampleRect};

/// Samples that a height tile holds before its first cell and after its last, so that a shader finds the 3 x 3 samples
/// round any point in one layer.
const APRON: u32 = 1;

/// The smallest side worth a layer of its own, in cells.
const LEAST_SIDE: u32 = 256;

/// Maps up to this side get tiles of one size, so that an edit costs the same on all of them.
const USUAL_MAP_SIDE: u32 = 8192;

/// How a region is cut into equal tiles, which can be uploaded one at a time.
///
/// Each tile has two pictures, of four bytes a texel:
/// - **Heights:** the bits of an `f32` for each sample, little-endian. The lowest bit is set in holes.
/// - **Slopes:** two half floats for each 2 x 2 cells, the rise a cell along x and along z, with mipmaps. Distant ground is
///   lit by these, as filtered normals do not shimmer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileLayout {
    tile_cells: UVec2,
    tiles: UVec2,
}

impl TileLayout {
    /// The layout for a device that allows `max_layers` in a texture array.
    pub fn new(region: Region, max_layers: u32) -> Self {
        let max_layers = max_layers.max(1);
        let with_side = |side: u32| {
            let tile_cells = region.cells().map(|cells| cells.next_power_of_two().clamp(2, side));
            Self { tile_cells, tiles: (region.cells() + tile_cells - 1) / tile_cells }
        };
        let mut side = (USUAL_MAP_SIDE / max_layers.isqrt()).next_power_of_two().max(LEAST_SIDE);
        while with_side(side).layer_count() > max_layers {
            side *= 2;
        }
        with_side(side)
    }

    /// Columns and rows of cells in a tile. Both are powers of two.
    pub fn tile_cells(&self) -> UVec2 {
        self.tile_cells
    }

    /// Columns and rows of tiles. Layers number them row by row.
    pub fn tiles(&self) -> UVec2 {
        self.tiles
    }

    /// The number of tiles.
    pub fn layer_count(&self) -> u32 {
        self.tiles.element_product()
    }

    /// The layers that hold any of the `changed` samples.
    pub fn layers_touching(&self, changed: SampleRect) -> impl Iterator<Item = u32> + use<> {
        let held = changed.grown(APRON);
        let start = held.start.saturating_sub(UVec2::ONE) / self.tile_cells;
        let end = if changed.is_empty() { start } else { ((held.end - 1) / self.tile_cells + 1).min(self.tiles) };
        let width = self.tiles.x;
        SampleRect { start, end }.samples().map(move |tile| tile.y * width + tile.x)
    }

    /// The width and height of a picture of heights.
    pub fn height_texels(&self) -> UVec2 {
        self.tile_cells + 1 + 2 * APRON
    }

    /// The width and height of a picture of slopes, at its finest.
    pub fn slope_texels(&self) -> UVec2 {
        self.tile_cells / 2
    }

    /// The bytes in a picture of heights.
    pub fn height_bytes(&self) -> usize {
        4 * self.height_texels().element_product() as usize
    }

    /// The bytes in a picture of slopes, with its mipmaps.
    pub fn slope_bytes(&self) -> usize {
        4 * self.mipmap_sizes().map(|size| size.element_product() as usize).sum::<usize>()
    }

    /// Fills in the two pictures of a layer.
    ///
    /// # Panics
    /// If the buffers are not of [`Self::height_bytes`] and [`Self::slope_bytes`], or the layer is off the map.
    pub fn write(&self, layer: u32, elevation: &Heightfield, heights: &mut [u8], slopes: &mut [u8]) {
        let first = UVec2::new(layer % self.tiles.x, layer / self.tiles.x) * self.tile_cells;
        let held = SampleRect::new(first, self.tile_cells + 1).grown(APRON).intersection(elevation.rect());
        let marked = held.samples().map(|at| marked_height(elevation.filled_sample(at), elevation.is_hole(at)));
        heights.as_chunks_mut().0.iter_mut().zip(marked).for_each(|(texel, height)| *texel = height.to_le_bytes());
        self.complete(held, first, heights, slopes);
    }

    /// Fills in the pictures of the tile that starts at `first`. `heights` must begin with the [`marked_height`] of each
    /// sample that it holds: a copy of those would cost as much as all the rest.
    #[doc(hidden)]
    pub fn complete(&self, held: SampleRect, first: UVec2, heights: &mut [u8], slopes: &mut [u8]) {
        assert_eq!((heights.len(), slopes.len()), (self.height_bytes(), self.slope_bytes()));
        let heights = heights.as_chunks_mut().0;
        self.spread_heights(SampleRect::new(held.start + APRON - first, held.size()), heights);
        self.write_slopes(heights, slopes.as_chunks_mut().0);
    }

    fn mipmap_sizes(&self) -> impl Iterator<Item = UVec2> + use<> {
        let halve = |&size: &UVec2| (size != UVec2::ONE).then(|| (size / 2).max(UVec2::ONE));
        std::iter::successors(Some(self.slope_texels()), halve)
    }

    /// Moves the samples into place, and carries the slope on beyond the map's edges, so that normals stay true up to them.
    fn spread_heights(&self, held: SampleRect, texels: &mut [Texel]) {
        if held.size() == self.height_texels() {
            return;
        }
        let ([left, top], [right, bottom]) = (held.start.as_usizevec2().into(), held.end.as_usizevec2().into());
        let width = self.height_texels().x as usize;

        for z in (top..bottom).rev() {
            let from = (z - top) * (right - left);
            texels.copy_within(from..from + right - left, z * width + left);
            let row = &mut texels[z * width..][..width];
            let (before, after) = (beyond(row[left], row[left + 1]), beyond(row[right - 1], row[right - 2]));
            row[..left].fill(before);
            row[right..].fill(after);
        }
        let outside = (0..top).map(|row| (row, top, top + 1));
        for (row, edge, inner) in outside.chain((bottom..texels.len() / width).map(|row| (row, bottom - 1, bottom - 2)))
        {
            for x in 0..width {
                texels[row * width + x] = beyond(texels[edge * width + x], texels[inner * width + x]);
            }
        }
    }

    fn write_slopes(&self, heights: &[Texel], mut texels: &mut [Texel]) {
        let width = self.height_texels().x as usize;
        let pairs_from =
            |x: usize, z: usize| heights[(z + APRON as usize) * width + APRON as usize + x..].as_chunks().0;
        let rise =
            |(from, to): (&[Texel; 2], &[Texel; 2])| (f32::from_le_bytes(to[0]) - f32::from_le_bytes(from[0])) / 2.0;

        // Each texel holds the central differences at the sample in the middle of its four cells.
        let size = self.slope_texels();
        let central_differences = |z: usize, [along_x, along_z]: &mut [Vec<f32>; 2]| {
            along_x.extend(pairs_from(0, z + 1)[..size.x as usize].iter().zip(pairs_from(2, z + 1)).map(rise));
            along_z.extend(pairs_from(1, z)[..size.x as usize].iter().zip(pairs_from(1, z + 2)).map(rise));
        };
        let mut encode = |[along_x, along_z]: &[Vec<f32>; 2]| {
            let written = texels.split_off_mut(..along_x.len()).expect("the picture has room for its mipmaps");
            for (texel, (&x, &z)) in written.iter_mut().zip(along_x.iter().zip(along_z)) {
                *texel = (half_bits(x) | half_bits(z) << 16).to_le_bytes();
            }
        };

        // The finest mipmap is made two rows at a time, which stay in the processor's cache.
        let strip_size = size.min(UVec2::new(size.x, 2));
        let [mut strip, mut mipmap] = [strip_size.element_product(), size.element_product() / 4]
            .map(|count| [(); 2].map(|()| Vec::with_capacity(count as usize)));
        for z in (0..2 * size.y as usize).step_by(4) {
            strip.iter_mut().for_each(Vec::clear);
            (0..strip_size.y as usize).for_each(|row| central_differences(z + 2 * row, &mut strip));
            encode(&strip);
            mipmap.iter_mut().zip(&strip).for_each(|(means, values)| halve(values, strip_size, means));
        }
        for size in self.mipmap_sizes().skip(1) {
            encode(&mipmap);
            std::mem::swap(&mut strip, &mut mipmap);
            mipmap.iter_mut().for_each(Vec::clear);
            mipmap.iter_mut().zip(&strip).for_each(|(means, values)| halve(values, size, means));
        }
    }
}

type Texel = [u8; 4];

/// A finite height as the shader reads it: its lowest bit says whether it only stands in for a hole.
#[inline]
pub fn marked_height(height: f32, is_hole: bool) -> f32 {
    f32::from_bits(height.to_bits() & !1 | u32::from(is_hole))
}

/// The height one step past `edge`, coming from `inner`.
fn beyond(edge: Texel, inner: Texel) -> Texel {
    marked_height(2.0 * f32::from_le_bytes(edge) - f32::from_le_bytes(inner), false).to_le_bytes()
}

/// Appends the next mipmap of a picture whose sides are powers of two.
fn halve(values: &[f32], size: UVec2, means: &mut Vec<f32>) {
    if size.min_element() == 1 {
        return means.extend(values.as_chunks().0.iter().map(|[a, b]| (a + b) / 2.0));
    }
    for rows in values.chunks_exact(2 * size.x as usize) {
        let (upper, lower) = rows.as_chunks().0.split_at(size.x as usize / 2);
        means.extend(upper.iter().zip(lower).map(|([a, b], [c, d])| (a + b + c + d) / 4.0));
    }
}

/// The nearest normal half float. Leaving out zero, subnormals and infinities leaves no branch, so this vectorises with
/// SSE2, which has no instruction for it.
#[inline]
fn half_bits(value: f32) -> u32 {
    const LEAST: f32 = 1.0 / 16_384.0;
    const GREATEST: f32 = 65_504.0;
    const REBIAS_AND_ROUND: u32 = ((127 - 15) << 23) - (1 << 12);
    (value.to_bits() >> 16 & 0x8000) | (value.abs().clamp(LEAST, GREATEST).to_bits() - REBIAS_AND_ROUND) >> 13
}
