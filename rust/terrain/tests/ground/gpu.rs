//! A stand-in for the GPU: it takes the uploads, and reads them as `cdlod.gdshaderinc` does.

use std::collections::HashMap;

use glam::{UVec2, Vec2, Vec3};
use quadland_cdlod::PatchMesh;
use quadland_cdlod::internal::Samples;
use quadland_terrain::Snapshot;
use quadland_terrain::draw::{PageTable, Residency};

#[derive(Default)]
pub struct Gpu {
    cells: UVec2,
    width: u32,
    layers: Vec<Vec<u8>>,
    marks: Vec<Vec<u8>>,
    table: PageTable,
    pub uploads: usize,
}

impl Gpu {
    pub fn take(&mut self, residency: &mut Residency<Vec<u8>>, map: &Snapshot, layer_limit: u32) {
        let (uploads, layout) = (residency.take_uploads(), *residency.layout());
        if uploads.is_fresh {
            self.layers = vec![Vec::new(); layout.capacity];
            (self.cells, self.width) = (map.size() - 1, layout.tile.height_texels().x);
        }
        self.uploads += uploads.layers.len();
        uploads.layers.into_iter().for_each(|(layer, pictures)| self.layers[layer as usize] = pictures.heights);
        let marks = residency.take_marks(map, layer_limit);
        if let Some(capacity) = marks.fresh_capacity {
            assert!(capacity <= layer_limit as usize);
            self.marks = vec![Vec::new(); capacity];
        }
        marks.layers.into_iter().for_each(|(layer, picture)| self.marks[layer as usize] = picture);
        if let Some(table) = residency.take_table(map) {
            self.table = table;
        }
    }

    /// The level of the finest page over a sample.
    pub fn level_at(&self, sample: UVec2) -> u32 {
        self.entry(sample.min(self.cells - 1)) >> 11 & 31
    }

    /// The paint and the tint of a sample that is on the finest page over it.
    pub fn marks_at(&self, sample: UVec2) -> [[u8; 4]; 2] {
        let entry = self.entry(sample);
        let layers =
            if self.table.marks > 0 { self.table.words[(self.table.marks + (entry & 2047)) as usize] } else { 0 };
        let texel = ((sample >> (entry >> 11 & 31)) % 256 + 4).dot(UVec2::new(1, 264)) as usize;
        [layers & 65535, layers >> 16]
            .map(|layer| if layer > 0 { self.marks[layer as usize].as_chunks().0[texel] } else { [0; 4] })
    }

    fn entry(&self, cell: UVec2) -> u32 {
        let (mut entry, mut shift) = (0, self.table.root_shift + 8);
        loop {
            let slot = (cell >> shift) % 16;
            entry = self.table.words[(self.table.root + (entry >> 16) * 256 + slot.y * 16 + slot.x) as usize];
            if entry >> 11 & 31 != 31 {
                return entry;
            }
            shift -= 4;
        }
    }

    fn page_height(&self, entry: u32, at: UVec2) -> f32 {
        let (level, layer) = (entry >> 11 & 31, &self.layers[(entry & 2047) as usize]);
        let first = at.min(self.cells - 1) >> (level + 8) << (level + 8);
        let corner = (at - first + UVec2::from(at.cmpeq(self.cells)) * ((1 << level) - 1)) >> level;
        let before = (first + (corner << level)).min(self.cells);
        let height = |step: UVec2| {
            f32::from_le_bytes(layer.as_chunks().0[(corner + step + 1).dot(UVec2::new(1, self.width)) as usize])
        };
        let within =
            (at - before).as_vec2() / (self.cells - before).clamp(UVec2::ONE, UVec2::splat(1 << level)).as_vec2();
        let beyond = (within.element_sum() - 1.0).max(0.0);
        let rises = Vec3::from([UVec2::X, UVec2::Y, UVec2::ONE].map(height)) - height(UVec2::ZERO);
        height(UVec2::ZERO) + rises.dot((within - Vec2::splat(beyond)).extend(beyond))
    }
}

impl Samples for Gpu {
    fn size(&self) -> UVec2 {
        self.cells + 1
    }

    fn filled_sample(&self, at: UVec2) -> f32 {
        let mut entry = self.entry(at.min(self.cells - 1));
        let mut finer = self.page_height(entry, at);
        let (mut height, mut share) = (finer, 1.0);
        while entry >> 16 & 31 != 0 {
            share *= (entry >> 16 & 31) as f32 / 16.0;
            entry = self.table.words[(entry >> 21) as usize];
            let coarser = self.page_height(entry, at);
            height += (coarser - finer) * share;
            finer = coarser;
        }
        height
    }

    fn is_hole(&self, _: UVec2) -> bool {
        false
    }
}

/// Checks that every edge has a twin, bit for bit, unless it lies on the rim of the box that the meshes fill.
pub fn assert_watertight(meshes: &[PatchMesh]) {
    let points = || meshes.iter().flat_map(|mesh| &mesh.positions).copied();
    let (least, greatest) = (points().reduce(Vec3::min).unwrap(), points().reduce(Vec3::max).unwrap());
    let mut unpaired: HashMap<_, i32> = HashMap::new();
    for mesh in meshes {
        for corners in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|vertex| (mesh.positions[vertex as usize] + 0.0).to_array().map(f32::to_bits));
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *unpaired.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
            }
        }
    }
    for ((from, to), count) in unpaired {
        let [from, to] = [from, to].map(|end| Vec3::from(end.map(f32::from_bits)));
        let on_rim = [least, greatest].iter().any(|rim| (from.cmpeq(*rim) & to.cmpeq(*rim)).bitmask() & 0b101 != 0);
        assert!(count == 0 || on_rim, "the edge from {from} to {to} is open");
    }
}
