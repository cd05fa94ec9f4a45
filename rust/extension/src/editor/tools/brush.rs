//! A tool with its settings: what it does to the ground, through the terrain's own methods, and how it shows there.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use godot::prelude::*;
use quadland_terrain::Placement;
use quadland_terrain::edit::{Action, Dab, Profile};

use super::cursor::Footprint;
use super::stamps::{ShapeCache, Stamp};
use super::tool::Tool;
use crate::convert::ToEngine;
use crate::editor::scene;
use crate::scatter::CdlodScatter;
use crate::terrain::CdlodTerrain;

/// How far a dab raises the ground at full strength, in radii. So a large brush and a small one make the same slopes.
const RISE: f32 = 0.04;

pub struct Brush {
    pub tool: Tool,
    pub is_inverted: bool,
    pub radius: f32,
    /// From 0 to 1.
    pub strength: f32,
    pub profile: Profile,
    /// The height that flattening levels to, if it is not the height at the stroke's start.
    pub level: Option<f32>,
    pub layer: i64,
    pub color: Color,
    pub stamp: Stamp,
}

impl Brush {
    /// One dab of a stroke that began at `start`.
    pub fn dab(&self, terrain: &Gd<CdlodTerrain>, start: Vec3, place: Vec3) {
        // Only flattening minds the height.
        let dab =
            Dab { centre: place.with_y(self.level.unwrap_or(start.y)), radius: self.radius, profile: self.profile };
        if let Some(action) = self.action() {
            CdlodTerrain::dab(terrain.clone(), "CdlodTerrain's brush", dab, action);
        }
    }

    pub fn dab_scatter(&self, scatter: &Gd<CdlodScatter>, place: Vec3) {
        let share = if self.is_inverted { 0.0 } else { 1.0 };
        CdlodScatter::paint(scatter.clone(), place.engine(), self.radius, share, self.strength);
    }

    /// What a ramp and a stamp do as the button is let go at `end`.
    pub fn release(&self, terrain: &Gd<CdlodTerrain>, cache: &mut ShapeCache, start: Vec3, end: Vec3) {
        if self.tool == Tool::Ramp && self.is_ramp_long_enough(start, end) {
            let ends = PackedVector3Array::from([start.engine(), end.engine()]);
            CdlodTerrain::carve_path(terrain.clone(), ends, self.radius, self.radius / 2.0, self.layer);
        } else if self.tool == Tool::Stamp
            && let Some((shape, transform)) = self.stamp.placed(cache, end, self.radius, self.stamp_height())
        {
            CdlodTerrain::stamp(terrain.clone(), Some(shape), transform.engine(), self.stamp.mode as i64);
        }
    }

    /// How it shows at `place`, in a stroke that began at `start`.
    pub fn footprint(
        &self,
        terrain: &Gd<CdlodTerrain>,
        cache: &mut ShapeCache,
        start: Vec3,
        place: Vec3,
    ) -> Option<Footprint> {
        let (color, (map, placement)) = (self.cursor_color(), scene::ground_of(terrain)?);
        let surface = placement.surface(&map)?;
        let on_ground = |point: Vec3| point.with_y(surface.height_at(point).unwrap_or(place.y));
        if self.tool == Tool::Ramp && self.is_ramp_long_enough(start, place) {
            let across = (place - start).cross(Vec3::Y).normalize() * self.radius / 2.0;
            return Some(Footprint::new(color, false, |at| {
                (start.lerp(place, (at.y + 1.0) / 2.0) + across * at.x, 1.0)
            }));
        }
        if self.tool == Tool::Stamp {
            let (shape, transform) = self.stamp.placed(cache, place, self.radius, self.stamp_height())?;
            let shape = shape.bind().map().snapshot();
            let placement = Placement { frame: shape.frame(1.0, IVec2::ZERO), transform };
            return Some(Footprint::new(color, false, |at| {
                let sample = ((at + Vec2::ONE).as_dvec2() / 2.0 * placement.frame.cells.as_dvec2()).round();
                let rise = Some(shape.sample(sample.as_uvec2())).filter(|rise| !rise.is_nan()).unwrap_or(0.0);
                let foot = placement.position_of(sample, 0.0);
                let foot = if self.stamp.adds() { on_ground(foot) } else { foot };
                (foot + Vec3::Y * rise * self.stamp_height(), (0.2 + 2.0 * rise.abs()).min(1.0))
            }));
        }
        let radii_a_cell = (map.cell_size() * placement.node_scale().xz() / self.radius).as_dvec2();
        let in_radii = |point: Vec3| placement.point_under(point) * radii_a_cell;
        let (action, centre) = (self.action().unwrap_or(Action::Smooth(1.0)), in_radii(place));
        Some(Footprint::new(color, true, |at| {
            let point = place + Vec3::new(at.x, 0.0, at.y) * self.radius;
            (on_ground(point), self.profile.weight(action, centre, in_radii(point) - centre) as f32)
        }))
    }

    /// `None` for a tool that lays no dabs on the map.
    fn action(&self) -> Option<Action> {
        let Self { strength, is_inverted, .. } = *self;
        Some(match self.tool {
            Tool::Raise | Tool::Lower => Action::Raise(self.sign() * RISE * self.radius * strength),
            Tool::Flatten => Action::Flatten { strength },
            Tool::Smooth => Action::Smooth(strength),
            Tool::Hole => Action::Hole(!is_inverted),
            Tool::Paint => Action::Paint { layer: self.layer.try_into().ok().filter(|_| !is_inverted), strength },
            Tool::Tint if is_inverted => Action::Tint { color: [u8::MAX; 3], strength },
            Tool::Tint => Action::Tint { color: [self.color.r8(), self.color.g8(), self.color.b8()], strength },
            Tool::Select | Tool::Ramp | Tool::Stamp | Tool::Scatter => return None,
        })
    }

    fn sign(&self) -> f32 {
        if self.is_inverted == (self.tool == Tool::Lower) { 1.0 } else { -1.0 }
    }

    fn stamp_height(&self) -> f32 {
        self.sign() * 2.0 * self.strength * self.radius
    }

    fn is_ramp_long_enough(&self, start: Vec3, end: Vec3) -> bool {
        start.xz().distance(end.xz()) > self.radius / 4.0
    }

    fn cursor_color(&self) -> Color {
        match self.tool {
            Tool::Smooth => Color::from_rgb(0.6, 1.0, 0.7),
            Tool::Flatten | Tool::Ramp => Color::from_rgb(1.0, 0.9, 0.4),
            _ if self.sign() < 0.0 => Color::from_rgb(1.0, 0.5, 0.4),
            Tool::Tint => self.color,
            _ => Color::from_rgb(0.6, 0.85, 1.0),
        }
    }
}
