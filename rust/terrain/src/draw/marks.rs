//! Paint and tint on the GPU. They have a texture array of their own, so that it can grow without the heights going up again.
//!
//! Its first layers are the pictures of [`grain`]. After them, each page that has paint has a layer for it, and likewise
//! for tint. A texel is a sample's word, and the page's first sample is the fifth texel each way. The side is 33 times
//! eight, so three mipmaps keep in step with the page.

use super::Texels;
use crate::layers::grain::{self, SIDE};
use crate::layers::{Texel, merged_paint};
use crate::{Channel, PAGE_SIDE, PageKey, Snapshot};

const CHANNELS: [Channel; 2] = [Channel::Paint, Channel::Tint];

const GRAIN_LAYERS: u32 = 4;

/// The texels before a page's first sample.
const APRON: i32 = 4;

/// The fewest layers that are kept in hand once there are marks.
const LEAST_SPARE: u32 = 8;

/// What the array must be sent.
pub struct MarkUploads<T> {
    /// Its number of layers, if it must be made anew. Those that are not listed may then hold anything.
    pub fresh_capacity: Option<usize>,
    /// Layers and their pictures, with mipmaps, in the order in which to send them.
    pub layers: Vec<(u32, T)>,
}

/// Which layers hold the marks of the pages on the GPU.
pub(super) struct MarkLayers<T> {
    /// For each page's layer, those of its paint and its tint. 0 is none.
    of_pages: Vec<[u32; 2]>,
    free: Vec<u32>,
    /// The first layer that has never been used.
    end: u32,
    capacity: u32,
    uploads: Vec<(u32, T)>,
}

impl<T: Texels> MarkLayers<T> {
    pub fn new(page_layers: usize) -> Self {
        let of_pages = vec![[0; 2]; page_layers];
        Self { of_pages, free: Vec::new(), end: GRAIN_LAYERS, capacity: 0, uploads: Vec::new() }
    }

    /// Whether it wants more layers than a device that allows `limit` has.
    pub fn overflows(&self, limit: u32) -> bool {
        self.end > limit.max(GRAIN_LAYERS)
    }

    /// Takes what the page in a layer has now. Returns whether [`Self::words`] have changed.
    pub fn set(&mut self, page_layer: u32, pictures: [Option<T>; 2]) -> bool {
        let before = self.of_pages[page_layer as usize];
        for (layer, picture) in self.of_pages[page_layer as usize].iter_mut().zip(pictures) {
            let Some(picture) = picture else {
                self.free.extend(Some(std::mem::take(layer)).filter(|&layer| layer > 0));
                continue;
            };
            if *layer == 0 {
                *layer = self.free.pop().unwrap_or(self.end);
                self.end = self.end.max(*layer + 1);
            }
            self.uploads.push((*layer, picture));
        }
        self.of_pages[page_layer as usize] != before
    }

    /// A word for each page's layer, with that of its paint in the lower half and that of its tint in the upper. There are
    /// none while no page has marks.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        let has_marks = self.free.len() < (self.end - GRAIN_LAYERS) as usize;
        self.of_pages.iter().filter(move |_| has_marks).map(|[paint, tint]| paint | tint << 16)
    }

    /// Drops the pictures that have come. The first [`Self::take`] reads them again.
    pub fn skip(&mut self) {
        self.uploads.clear();
    }

    /// `pages` are the layers and keys of those on the GPU, whose marks are read again if the array has to grow.
    pub fn take(&mut self, map: &Snapshot, pages: impl Iterator<Item = (u32, PageKey)>, limit: u32) -> MarkUploads<T> {
        let (mut layers, limit) = (std::mem::take(&mut self.uploads), limit.max(GRAIN_LAYERS));
        let must_grow = self.capacity < self.end.min(limit);
        if must_grow {
            let marked = self.end - GRAIN_LAYERS;
            self.capacity = limit.min(self.end + if marked > 0 { LEAST_SPARE.max(marked / 2) } else { 0 });
            for (page_layer, key) in pages {
                for (layer, channel) in self.of_pages[page_layer as usize].into_iter().zip(CHANNELS) {
                    if layer > 0 && layers.iter().all(|&(listed, _)| listed != layer) {
                        let blank = || with_mipmaps(vec![[0; 4]; SIDE * SIDE], mean);
                        layers.push((layer, picture(map, channel, key).unwrap_or_else(blank)));
                    }
                }
            }
            layers.extend((0..).zip(grain::pictures().map(|picture| with_mipmaps(picture.clone(), mean))));
        }
        layers.retain(|&(layer, _)| layer < self.capacity);
        MarkUploads { fresh_capacity: must_grow.then_some(self.capacity as usize), layers }
    }
}

/// The most pages whose marks are sure to fit in `limit` layers.
pub(super) fn pages_that_fit(limit: u32) -> u32 {
    limit.saturating_sub(GRAIN_LAYERS) / 2
}

/// A page's pictures of paint and of tint, where it has any.
pub(super) fn pictures<T: Texels>(map: &Snapshot, key: PageKey) -> [Option<T>; 2] {
    CHANNELS.map(|channel| picture(map, channel, key))
}

fn picture<T: Texels>(map: &Snapshot, channel: Channel, key: PageKey) -> Option<T> {
    let words = map.has_marks(channel).then(|| map.marks_window(channel, key))??;
    let window = map.pyramid().window(key);
    let (size, first) = (window.size().as_ivec2(), (key.index * PAGE_SIDE - window.start).as_ivec2() - APRON);
    // Beyond the window, its rim is repeated. There is room for the mipmaps too.
    let (before, mut texels) = (-first.x as usize, Vec::with_capacity(SIDE * SIDE * 4 / 3));
    for z in 0..SIDE as i32 {
        let row = &words[((first.y + z).clamp(0, size.y - 1) * size.x) as usize..][..size.x as usize];
        texels.extend(std::iter::repeat_n(row[0], before));
        texels.extend_from_slice(row);
        texels.resize((z as usize + 1) * SIDE, row[row.len() - 1]);
    }
    Some(if channel == Channel::Paint { with_mipmaps(texels, merged_paint) } else { with_mipmaps(texels, mean) })
}

fn with_mipmaps<T: Texels>(mut texels: Vec<Texel>, merge: impl Fn([Texel; 4]) -> Texel) -> T {
    let (mut start, mut side) = (0, SIDE);
    while side > 1 {
        let half = side / 2;
        texels.resize(start + side * side + half * half, [0; 4]);
        let (finer, coarser) = texels[start..].split_at_mut(side * side);
        for (rows, merged) in finer.chunks_exact(2 * side).zip(coarser.chunks_exact_mut(half)) {
            let (upper, lower) = (rows[..side].as_chunks().0, rows[side..].as_chunks().0);
            for ((&[a, b], &[c, d]), merged) in upper.iter().zip(lower).zip(merged) {
                *merged = if (a == b) & (a == c) & (a == d) { a } else { merge([a, b, c, d]) };
            }
        }
        (start, side) = (start + side * side, half);
    }
    let mut picture = T::with_len(size_of_val(texels.as_slice()));
    picture.bytes_mut().copy_from_slice(texels.as_flattened());
    picture
}

/// Halves round to even, so that a picture does not brighten from one mipmap to the next.
fn mean(four: [Texel; 4]) -> Texel {
    std::array::from_fn(|channel| {
        let sum: u32 = four.iter().map(|texel| u32::from(texel[channel])).sum();
        ((sum + 1 + (sum >> 2 & 1)) >> 2) as u8
    })
}
