//! Carving a `Path3D` into the ground.

use glam::Vec3;
use godot::classes::Path3D;
use godot::prelude::*;
use quadland_terrain::tools::evened;

use super::step::Step;
use crate::convert::{ToEngine, ToGlam};
use crate::editor::{history, scene};
use crate::terrain::CdlodTerrain;
use crate::terrain::registry::ask;

/// Points of the path for each width of the road. With so many, its bends show no corners.
const POINTS_A_WIDTH: f32 = 4.0;
const MOST_POINTS: f32 = 20_000.0;

pub struct Road {
    pub width: f32,
    pub banks: f32,
    pub layer: i64,
    pub follows_ground: bool,
}

impl Road {
    /// Carves every terrain under the path, as one step. Returns what to tell the user.
    pub fn carve(&self, path: &Gd<Path3D>) -> String {
        let mut changes = Vec::new();
        let points = self.points_of(path);
        for terrain in scene::terrains().into_iter().filter(|terrain| terrain.is_visible_in_tree()) {
            let heights = ask(&terrain, |surface| Vec::from_iter(points.iter().map(|&point| surface.height_at(point))));
            let Some(heights) = heights.filter(|heights| heights.iter().any(Option::is_some)) else { continue };
            let Some(step) = Step::begin(&terrain) else { continue };
            let points = if self.follows_ground { evened(&points, &heights) } else { points.clone() };
            let points = PackedVector3Array::from_iter(points.into_iter().map(Vec3::engine));
            CdlodTerrain::carve_path(terrain.clone(), points, self.width, self.banks, self.layer);
            changes.extend(step.end());
        }
        let news = match (points.is_empty(), changes.is_empty()) {
            (true, _) => "Give the path two points or more first.",
            (_, true) => "Nothing changed: the road is there already, or no terrain of this scene's own is under it.",
            _ => "The road is carved. To change it, undo first.",
        };
        history::record("Carve a Road", path, changes);
        news.to_owned()
    }

    /// Global, and evenly spaced.
    fn points_of(&self, path: &Gd<Path3D>) -> Vec<Vec3> {
        let Some(curve) = path.get_curve().filter(|curve| curve.get_baked_length() > 0.0) else { return Vec::new() };
        let (length, place) = (curve.get_baked_length(), path.get_global_transform());
        let legs = (length / self.width * POINTS_A_WIDTH).ceil().min(MOST_POINTS);
        let point = |leg| (place * curve.sample_baked_ex().offset(length * leg as f32 / legs).done()).glam();
        (0..=legs as u32).map(point).collect()
    }
}

/// The terrain whose layers a road is offered.
pub fn terrain_for(path: &Gd<Path3D>) -> Option<Gd<CdlodTerrain>> {
    let start = path.get_curve().filter(|curve| curve.get_point_count() > 0).map(|curve| curve.get_point_position(0));
    let start = (path.get_global_transform() * start.unwrap_or_default()).glam();
    let is_off = |terrain: &Gd<CdlodTerrain>| ask(terrain, |surface| surface.height_at(start)).flatten().is_none();
    scene::terrains().into_iter().min_by_key(is_off)
}
