//! Which layer is underfoot.

use glam::DVec2;
use godot::prelude::*;

use super::queries::{check_points, check_position};
use crate::convert::{ToGlam, packed_from};
use crate::error::attempt;
use crate::terrain::registry::PlacedMap;
use crate::terrain::{CdlodTerrain, layer_rules};

#[godot_api(secondary)]
impl CdlodTerrain {
    /// Returns the layer of greatest weight over or under `position`, by the rules and the paint, whatever the textures:
    /// an index into [member ground_layers], or while that is empty 0 for grass, 1 for rock, 2 for snow and 3 for soil.
    /// It is -1 off the map, over a hole, or with no map.
    ///
    /// It works headless, and gives the same on every platform. Any thread may call it; other threads than the main one
    /// learn of a change to a layer or the material by the next physics frame.
    #[func(gd_self)]
    fn get_layer_at(this: Gd<Self>, position: Vector3) -> i32 {
        attempt("CdlodTerrain.get_layer_at", || check_position(position))
            .map_or(-1, |()| layers_at(&this, &[position])[0])
    }

    /// Returns [method get_layer_at] for each of `positions`, at a part of the cost of a call for each.
    #[func(gd_self)]
    fn get_layers_at(this: Gd<Self>, positions: PackedVector3Array) -> PackedInt32Array {
        let positions = positions.as_slice();
        attempt("CdlodTerrain.get_layers_at", || check_points("positions", positions))
            .map(|()| packed_from(positions.len(), layers_at(&this, positions).into_iter()))
            .unwrap_or_default()
    }
}

fn layers_at(terrain: &Gd<CdlodTerrain>, positions: &[Vector3]) -> Vec<i32> {
    let rules = layer_rules(terrain);
    let Some(ground) = PlacedMap::of(terrain) else { return vec![-1; positions.len()] };
    let map = ground.map.snapshot();
    let placement = ground.placement(&map);
    let Some(surface) = placement.surface(&map) else { return vec![-1; positions.len()] };

    // By way of the height, so that both agree on where the ground ends, and on what lies under a tilted node.
    let mut heights = vec![0.0; positions.len()];
    surface.heights_at(positions.iter().map(|position| position.glam()), &mut heights);
    let point_of = |(position, height): (&Vector3, f32)| {
        let point = placement.point_under(position.glam().with_y(height));
        if height.is_nan() { point } else { point.max(DVec2::ZERO).min(placement.frame.cells.as_dvec2()) }
    };
    let points: Vec<_> = positions.iter().zip(heights).map(point_of).collect();
    let layers = rules.strongest(&map, ground.height_scale, placement.node_scale(), &points);
    layers.into_iter().map(|layer| layer.map_or(-1, i32::from)).collect()
}
