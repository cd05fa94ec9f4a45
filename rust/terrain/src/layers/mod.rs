//! Which layer lies where. The shaders in `layers/` are its twin: change both or neither.
//!
//! Nothing here takes a sine or a power from the system, so the answers are the same on every platform.

mod built_in;
pub mod grain;
mod listed;
pub mod packing;
mod paint;
mod site;
mod splat;

use std::sync::Arc;

pub use built_in::{BuiltIn, octave_shifts};
use glam::{DVec2, IVec2, Vec3};
pub use listed::{Rule, RuleTable};
pub(crate) use paint::merged_paint;
use site::Site;
pub use splat::Splat;

use crate::{MOST_LAYERS, PAGE_SIDE, Snapshot};

/// A pixel of RGBA8.
pub type Texel = [u8; 4];

/// The cosine and sine by which patterns are turned, so that they do not line up.
const TURN: DVec2 = DVec2::new(0.8, 0.6);

/// How much of each layer there is at a place. They sum to 1.
type Weights = [f64; MOST_LAYERS];

/// What places a terrain's layers, apart from its map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    /// One for each of the terrain's own layers: `None` if that is only painted. With none, there are the built-in four.
    pub listed: Vec<Option<Rule>>,
    /// The settings of those four.
    pub built_in: BuiltIn,
    /// A picture that weighs the first four layers, in place of either kind of rule.
    pub splat: Option<Arc<Splat>>,
}

impl Rules {
    /// The layer of greatest weight at each column and row, or `None` off the map or over a hole.
    pub fn strongest(&self, map: &Snapshot, height_scale: f32, node_scale: Vec3, points: &[DVec2]) -> Vec<Option<u8>> {
        let range = original_range(map, height_scale);
        let (table, count) = (RuleTable::new(&self.listed, range), layer_count(self.listed.len()));
        let strongest_at = |point: DVec2| {
            let site = Site::at(map, height_scale, node_scale, point)?;
            let mut weights = match &self.splat {
                Some(splat) => splat.weights(point / (map.size() - 1).as_dvec2(), count),
                None if self.listed.is_empty() => self.built_in.weights(&site, range),
                None => table.weights(&site),
            };
            paint::lay_over(&mut weights, count, map, point);
            (0..count).rev().max_by(|&one, &other| weights[one].total_cmp(&weights[other])).map(|at| at as u8)
        };

        // Taken page by page, each is fetched once, however few fit in memory.
        let mut order = Vec::from_iter(0..points.len());
        if !map.is_whole() {
            order.sort_by_key(|&index| (points[index].as_uvec2() / PAGE_SIDE).to_array());
        }
        let mut layers = vec![None; points.len()];
        order.into_iter().for_each(|index| layers[index] = strongest_at(points[index]));
        layers
    }
}

/// The number of layers of a terrain that lists so many. Paint of any other is passed over.
pub fn layer_count(listed: usize) -> usize {
    if listed == 0 { built_in::COUNT } else { listed.min(MOST_LAYERS) }
}

/// The lowest and highest ground in local space, before any edit. A new hill must move no border elsewhere.
pub fn original_range(map: &Snapshot, height_scale: f32) -> [f32; 2] {
    let ends = [map.original_range().min, map.original_range().max].map(|end| end * height_scale);
    [ends[0].min(ends[1]), ends[0].max(ends[1])]
}

/// The same place in a pattern that repeats every `period`, as near to zero as can be, where a shader's floats are finest.
fn wrapped(point: DVec2, period: f64) -> DVec2 {
    point - period * (point / period).round()
}

/// The weights that begin with these four.
fn first_four(four: [f64; 4]) -> Weights {
    std::array::from_fn(|layer| four.get(layer).copied().unwrap_or_default())
}

/// The four corners round a point, counted from the first, each with its share of a linear blend.
fn corners(within: DVec2) -> [(IVec2, f64); 4] {
    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| {
        let corner = IVec2::new(x, z);
        (corner, (1.0 - (corner.as_dvec2() - within).abs()).element_product())
    })
}
