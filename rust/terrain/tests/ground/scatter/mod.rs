//! What grows on the ground.

mod drawing;
mod edits;
mod placing;

use std::sync::Arc;

use glam::{DVec2, UVec2};
use quadland_terrain::scatter::{Area, Field, Instance, Rules, Site};
use quadland_terrain::{Map, Snapshot};

use crate::maps::{centred, whole};

fn field_on(map: &Map, rules: Rules) -> Field {
    let map = map.snapshot();
    Field { site: Site::new(&centred(&map)).unwrap(), map, rules, layers: Arc::default(), edits: Arc::default() }
}

/// Level ground of two cells, that reaches 100 km from its centre.
fn plain(rules: Rules) -> Field {
    let map = whole(UVec2::splat(3), |_| 0.0);
    map.set_cell_size(glam::Vec2::splat(1e5)).unwrap();
    field_on(&map, rules)
}

fn endless(rules: Rules) -> Field {
    field_on(&Map::new(Snapshot::of_endless_noise(3)), rules)
}

fn dense(density: f32) -> Rules {
    Rules { density, ..Rules::default() }
}

fn square(reach: f64) -> Area {
    Area::around(DVec2::ZERO, DVec2::splat(reach))
}

fn sorted(field: &Field, area: Area) -> Vec<Instance> {
    let mut instances = field.grow(area);
    instances.sort_by_key(|instance| instance.id);
    instances
}
