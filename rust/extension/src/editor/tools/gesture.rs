//! A tool at work, from the press of the button until it is let go.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec3;
use godot::classes::Input;
use godot::prelude::*;
use quadland_terrain::tools::{Aim, Stroke};
use quadland_terrain::{Placement, Snapshot};

use super::brush::Brush;
use super::cursor::Footprint;
use super::stamps::ShapeCache;
use super::step::Step;
use crate::editor::history::{self, Change};
use crate::editor::pointer::Pointer;
use crate::editor::scene;
use crate::terrain::CdlodTerrain;

/// A quick move is followed in steps of so many pixels, as a slow one would have been.
const STRIDE: f32 = 2.0;

pub struct Gesture {
    pub terrain: Gd<CdlodTerrain>,
    brush: Brush,
    step: Step,
    /// The ground as it was at the press. On rising ground, the brush would creep towards the camera.
    ground: (Arc<Snapshot>, Placement),
    stroke: Stroke,
    pixel: Vector2,
    start: Vec3,
    /// `None` while the pointer is off the ground.
    place: Option<Vec3>,
    last_frame: Instant,
    was_input_accumulated: bool,
}

impl Gesture {
    pub fn begin(terrain: Gd<CdlodTerrain>, brush: Brush, step: Step, pixel: Vector2, start: Vec3) -> Option<Self> {
        let (ground, stroke) = (scene::ground_of(&terrain)?, Stroke::new(start, brush.radius));
        // The engine would merge a frame's movements, and so cut the corners of a stroke.
        let mut input = Input::singleton();
        let was_input_accumulated = input.is_using_accumulated_input();
        input.set_use_accumulated_input(false);
        let (place, last_frame) = (Some(start), Instant::now());
        let gesture =
            Self { terrain, brush, step, ground, stroke, pixel, start, place, last_frame, was_input_accumulated };
        gesture.lay(vec![start]);
        Some(gesture)
    }

    pub fn follow(&mut self, pointer: &Pointer, aim: &mut Aim) {
        let from = std::mem::replace(&mut self.pixel, pointer.pixel);
        let strides = (from.distance_to(pointer.pixel) / STRIDE).ceil();
        for stride in 1..=strides as u32 {
            let between = Pointer { pixel: from.lerp(pointer.pixel, stride as f32 / strides), ..pointer.clone() };
            let (map, placement) = &self.ground;
            self.place = aim.along(map, placement, between.ray(), between.reach(), self.brush.radius);
            let dabs = self.place.map(|place| self.stroke.move_to(place));
            self.lay(dabs.unwrap_or_default());
        }
    }

    /// Lays the dabs that come of holding still. Call it once a frame.
    pub fn hold(&mut self) {
        let time = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let dabs = self.place.map(|_| self.stroke.wait(time));
        self.lay(dabs.unwrap_or_default());
    }

    pub fn footprint(&self, cache: &mut ShapeCache) -> Option<Footprint> {
        let place = self.place.filter(|_| self.terrain.is_instance_valid())?;
        self.brush.footprint(&self.terrain, cache, self.start, place)
    }

    /// Makes the stroke a step in the scene's history.
    pub fn finish(self, cache: &mut ShapeCache) {
        Input::singleton().set_use_accumulated_input(self.was_input_accumulated);
        if self.terrain.is_instance_valid() {
            if let Some(end) = self.place {
                self.brush.release(&self.terrain, cache, self.start, end);
            }
            history::record(&format!("Terrain: {}", self.brush.tool.name()), &self.terrain, self.step.end());
        }
    }

    /// Puts the ground back as it was.
    pub fn cancel(self) {
        Input::singleton().set_use_accumulated_input(self.was_input_accumulated);
        self.step.end().into_iter().for_each(Change::take_back);
    }

    fn lay(&self, dabs: Vec<Vec3>) {
        // A script that hears of one dab may free the node.
        for place in dabs {
            match &self.step {
                Step::Scatter { scatter, .. } if scatter.is_instance_valid() => self.brush.dab_scatter(scatter, place),
                Step::Map { .. } if self.terrain.is_instance_valid() => {
                    self.brush.dab(&self.terrain, self.start, place)
                }
                _ => {}
            }
        }
    }
}
