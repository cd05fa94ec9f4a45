//! A map as a brush sees it, and the patch that the brush is making.

use glam::{DAffine3, DMat2, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};
use quadland_cdlod::{Heightfield, SampleRect};

use super::colors;
use crate::error::require;
use crate::lattice::index_in;
use crate::{Channel, Error, Patch, Placement, Snapshot};

/// One channel's words over a rectangle.
pub(super) struct Grid {
    pub rect: SampleRect,
    pub words: Vec<u32>,
}

impl Grid {
    #[inline]
    pub fn at(&self, sample: UVec2) -> u32 {
        self.words[index_in(self.rect, sample)]
    }
}

pub(super) struct Canvas<'a> {
    pub map: &'a Snapshot,
    /// From a column, a local height and a row.
    pub to_world: DAffine3,
    to_grid: DAffine3,
    /// From columns and rows to a plane in which lengths are the world's.
    pub to_plane: DMat2,
    height_scale: f64,
    patch: Patch,
    /// A height that no map can hold, if the brush has made one.
    excess: Option<f64>,
}

impl<'a> Canvas<'a> {
    /// `None` if the node is scaled to nothing.
    pub fn new(map: &'a Snapshot, placement: &Placement) -> Option<Self> {
        placement.surface(map)?;
        let to_world = placement.frame.grid_to_world(placement.transform);
        let (column, row) = (to_world.matrix3.x_axis, to_world.matrix3.z_axis);
        let across = DVec2::new(column.dot(row), column.cross(row).length()) / column.length();
        let to_plane = DMat2::from_cols(DVec2::new(column.length(), 0.0), across);
        let (to_grid, height_scale) = (to_world.inverse(), placement.frame.height_scale.into());
        Some(Self { map, to_world, to_grid, to_plane, height_scale, patch: Patch::default(), excess: None })
    }

    /// The column, the unscaled height and the row of a global position.
    pub fn locate(&self, position: DVec3) -> (DVec2, f64) {
        let in_grid = self.to_grid.transform_point3(position);
        (in_grid.xz(), in_grid.y / self.height_scale)
    }

    pub fn place_of(&self, position: Vec3) -> (DVec2, f64) {
        self.locate(position.as_dvec3())
    }

    /// The change of unscaled height that lifts the ground by a global amount.
    pub fn lift(&self, amount: f64) -> f64 {
        let up = self.to_world.matrix3.y_axis;
        amount / (self.height_scale * up.length().copysign(up.y))
    }

    /// How many columns and rows a distance in the world may span.
    pub fn reach(&self, distance: f64) -> DVec2 {
        let from_plane = self.to_plane.inverse();
        DVec2::new(from_plane.row(0).length(), from_plane.row(1).length()) * distance
    }

    /// The map's samples between two columns and rows.
    pub fn samples_between(&self, min: DVec2, max: DVec2) -> SampleRect {
        SampleRect { start: min.ceil().as_uvec2(), end: (max.floor() + 1.0).as_uvec2() }
            .intersection(self.map.pyramid().rect())
    }

    pub fn require_height_scale(&self) -> Result<(), Error> {
        require!(self.height_scale != 0.0, "height_scale is 0; no edit can move the ground until it is not");
        Ok(())
    }

    pub fn read(&self, channel: Channel, rect: SampleRect) -> Grid {
        Grid { rect, words: self.map.words(channel, rect) }
    }

    /// Gives each sample of `tile` that is no hole the height that `new` makes of its old one.
    pub fn move_ground(&mut self, ground: &Grid, tile: SampleRect, new: impl Fn(UVec2, f64) -> f64) {
        self.patch[Channel::Height].write(tile, |sample| {
            let old = Some(ground.at(sample)).filter(|&word| word != Channel::HOLE)?;
            let height = new(sample, f32::from_bits(old).into());
            if height.is_nan() || (height as f32).abs() > Heightfield::MAX_HEIGHT {
                self.excess = Some(height);
            }
            // Zeros of either sign are the same ground.
            Some(height as f32).filter(|&height| height != f32::from_bits(old)).map(f32::to_bits)
        });
    }

    /// Gives each sample of `old` the word that `new` makes of it.
    pub fn rewrite(&mut self, channel: Channel, old: &Grid, new: impl Fn(UVec2, u32) -> u32) {
        self.patch[channel]
            .write(old.rect, |sample| Some(new(sample, old.at(sample))).filter(|&new| new != old.at(sample)));
    }

    /// Marks the samples of `ground` that are no holes and have some weight.
    pub fn mark(
        &mut self,
        channel: Channel,
        ground: &Grid,
        weight: impl Fn(UVec2) -> f64,
        new: impl Fn(u32, f64) -> u32,
    ) {
        self.rewrite(channel, &self.read(channel, ground.rect), |sample, word| match weight(sample) {
            weight if weight > 0.0 && ground.at(sample) != Channel::HOLE => new(word, weight),
            _ => word,
        });
    }

    pub fn paint(&mut self, ground: &Grid, layer: Option<u8>, weight: impl Fn(UVec2) -> f64) {
        self.mark(Channel::Paint, ground, weight, |word, weight| colors::painted(word, layer, weight));
    }

    pub fn finish(self) -> Result<Patch, Error> {
        self.excess.map_or(Ok(self.patch), |height| Err(Error::Height(height)))
    }
}
