//! The tiles whose instances are solid.

use foldhash::HashMap;
use glam::{Affine3A, DVec2, IVec2, Vec3, Vec3Swizzles};

use super::field::{Seen, power_of_two_below};
use super::{Area, Field, Instance};

/// The most instances that are solid round one target.
pub const MOST_SOLID: usize = 10_000;

/// About the most instances in a tile, which is made anew when one of them changes.
const TILE_INSTANCES: f64 = 256.0;

/// The tiles of one scatter. A `T` is a tile's body.
pub struct Solids<T> {
    /// `None` where nothing grows.
    tiles: HashMap<IVec2, Option<T>>,
    /// In metres.
    side: f64,
    seen: Option<Seen>,
}

impl<T> Default for Solids<T> {
    fn default() -> Self {
        Self { tiles: HashMap::default(), side: 0.0, seen: None }
    }
}

/// Where a shape lies that is `offset` in an instance. Physics takes only shapes that are scaled evenly.
pub fn shape_transform(instance: Affine3A, offset: Vec3) -> Affine3A {
    let (scale, rotation, _) = instance.to_scale_rotation_translation();
    let size = Vec3::splat(libm::cbrtf(scale.element_product().abs()));
    Affine3A::from_scale_rotation_translation(size, rotation.normalize(), instance.transform_point3(offset))
}

impl<T> Solids<T> {
    /// Makes all within `radius` of some global positions solid, now. `build` takes a tile's instances, and its least
    /// corner in metres.
    pub fn update(
        &mut self,
        field: &Field,
        targets: &[Vec3],
        radius: f32,
        mut build: impl FnMut(&[Instance], DVec2) -> T,
    ) {
        let radius = f64::from(radius.min(field.radius_for(MOST_SOLID)));
        let side = field.side_for(TILE_INSTANCES).min(power_of_two_below(radius.max(1.0)));
        let changes = field.changes(&mut self.seen).filter(|_| side == self.side);
        self.side = side;
        let spots: Vec<_> = targets.iter().filter(|at| at.is_finite()).map(|&at| field.site.metres(at).xz()).collect();
        self.tiles.retain(|&index, _| {
            let metres = Area::square(index, side);
            // The margin spares a target that paces to and fro.
            spots.iter().any(|&spot| metres.distance_to(spot) <= radius + side / 2.0)
                && changes.as_ref().is_some_and(|areas| areas.iter().all(|area| area.intersection(metres).is_empty()))
        });
        for index in spots.iter().flat_map(|&spot| field.site.squares_near(spot, radius, side)) {
            self.tiles.entry(index).or_insert_with(|| {
                let metres = Area::square(index, side);
                let instances = field.grow(field.site.places(metres));
                (!instances.is_empty()).then(|| build(&instances, metres.min))
            });
        }
    }

    /// What `build` gave for each tile.
    pub fn bodies(&self) -> impl Iterator<Item = &T> {
        self.tiles.values().flatten()
    }
}
