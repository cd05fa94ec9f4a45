//! One ball of a crowd, during a step.

use glam::DVec3;

use super::solids::Ball;
use crate::Id;

/// How far a member expects to be pushed, in radii. It knows of the solids that near, and must look for any beyond.
pub const SIGHT: f64 = 1.0;

pub struct Member {
    pub id: Id,
    pub radius: f64,
    pub mass: f64,
    /// Whether it is on a layer that pushes the others.
    pub pushes: bool,
    pub start: Ball,
    /// Where its own motion takes it.
    pub goal: DVec3,
}
