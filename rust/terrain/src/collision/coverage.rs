//! The part of a map that is solid.

use glam::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use quadland_cdlod::SampleRect;

use super::Recipe;
use crate::{Placement, Snapshot};

/// The radius that stands for the whole of a map that cannot all be solid: so many metres, within so many cells.
const USUAL_RADIUS: f32 = 64.0;
const USUAL_CELLS: [f32; 2] = [64.0, 256.0];

/// The longest radius on such a map, in cells.
const MOST_CELLS: f32 = 1024.0;

/// The radius that is used where `asked` is set, in the world. `None` is the whole map.
pub fn radius_for(map: &Snapshot, placement: &Placement, asked: f32) -> Option<f32> {
    let cell = (placement.node_scale().xz() * map.cell_size()).min_element();
    match (map.fits_an_array(), asked == 0.0) {
        (true, true) => None,
        (true, false) => Some(asked),
        (false, true) => Some(USUAL_RADIUS.max(USUAL_CELLS[0] * cell).min(USUAL_CELLS[1] * cell)),
        (false, false) => Some(asked.min(MOST_CELLS * cell)),
    }
}

/// Which cells need collision.
#[derive(Debug, PartialEq)]
pub enum Coverage {
    /// All.
    WholeMap,
    /// Those in an ellipse round any target.
    Near {
        /// The column and row of each.
        targets: Vec<DVec2>,
        /// In columns and in rows.
        radii: Vec2,
    },
}

impl Coverage {
    /// The ground within `radius` of global positions, measured level.
    pub fn near(placement: &Placement, targets: impl Iterator<Item = Vec3>, radius: f32) -> Self {
        let targets = targets.map(|target| placement.point_under(target)).filter(|point| point.is_finite());
        Self::Near {
            targets: targets.collect(),
            radii: radius / (placement.node_scale().xz() * placement.frame.cell_size),
        }
    }

    /// The tiles that reach into it, if it is grown by `margin` tiles. Some may come more than once.
    pub(super) fn tiles(&self, recipe: &Recipe, margin: f64) -> Vec<UVec2> {
        let Self::Near { targets, radii } = self else { return recipe.all_tiles().samples().collect() };
        let side = f64::from(recipe.tile_side());
        let reach = radii.as_dvec2() / side + margin;
        let near = |centre: DVec2| {
            let square = SampleRect { start: (centre - reach).as_uvec2(), end: (centre + reach + 1.0).as_uvec2() };
            square.intersection(recipe.all_tiles()).samples().filter(move |tile| {
                let nearest = centre.clamp(tile.as_dvec2(), tile.as_dvec2() + 1.0);
                nearest == centre || ((nearest - centre) / reach).length_squared() <= 1.0
            })
        };
        targets.iter().flat_map(|&target| near(target / side)).collect()
    }
}
