//! The shapes that the stamp tool lays, and where it lays them.

use glam::{Affine3A, Quat, Vec3};
use godot::prelude::*;
use quadland_terrain::Version;
use quadland_terrain::tools::{Landform, shape_of};

use crate::heightmap::CdlodHeightmap;

pub const SHAPES: [(&str, Landform); 4] = [
    ("Mountain", Landform::Mountain),
    ("Hill", Landform::Hill),
    ("Mesa", Landform::Mesa),
    ("Crater", Landform::Crater),
];

/// In the order of the terrain's `STAMP_` constants.
pub const MODES: [&str; 4] = ["Add", "Max", "Min", "Replace"];

pub struct Stamp {
    /// The user's own shape, which takes the place of a built-in one.
    pub map: Option<Gd<CdlodHeightmap>>,
    pub shape: usize,
    pub mode: usize,
    /// In radians, about y.
    pub turn: f32,
}

/// The shape that was last used, as a map that rises from 0 to about 1.
#[derive(Default)]
pub struct ShapeCache(Option<(Origin, Gd<CdlodHeightmap>)>);

#[derive(PartialEq)]
enum Origin {
    BuiltIn(usize),
    Map(Version),
}

impl Stamp {
    pub fn adds(&self) -> bool {
        self.mode == 0
    }

    /// The shape, and the transform that has it reach `radius` each way and `height` up, with its foot at `place`.
    pub fn placed(
        &self,
        cache: &mut ShapeCache,
        place: Vec3,
        radius: f32,
        height: f32,
    ) -> Option<(Gd<CdlodHeightmap>, Affine3A)> {
        let own = self.map.as_ref().map(|map| map.bind().map().snapshot());
        let origin = own.as_ref().map_or(Origin::BuiltIn(self.shape), |own| Origin::Map(own.version()));
        if cache.0.as_ref().is_none_or(|(made_of, _)| *made_of != origin) {
            let shape = own.map_or_else(|| SHAPES[self.shape].1.shape(), |own| shape_of(&own));
            cache.0 = Some((origin, CdlodHeightmap::of_ground(shape)));
        }
        let map = cache.0.as_ref()?.1.clone();
        let across = 2.0 * radius / (map.bind().map().snapshot().size() - 1).max_element() as f32;
        let (scale, turn) = (Vec3::new(across, height, across), Quat::from_rotation_y(self.turn));
        Some((map, Affine3A::from_scale_rotation_translation(scale, turn, place)))
    }
}
