//! From a pointer's movements to the places of a brush's dabs, whatever the frame rate.

use std::time::Duration;

use glam::{DVec3, Vec3, Vec3Swizzles};

// Level distances, in radii of the brush.
/// From one dab to the next. Soft dabs as close as this leave no ripple.
const SPACING: f64 = 0.25;
/// A hand that stays within this is at rest.
const TREMOR: f64 = 0.0625;
/// A longer move is a leap from a ridge to the ground behind it, and leaves the valley between them alone.
const LEAP: f64 = 4.0;

/// A brush at rest waits so long, which makes a click one dab, and then dabs at a steady rate.
const PAUSE: Duration = Duration::from_millis(250);
const INTERVAL: Duration = Duration::from_millis(50);
/// No more of one frame counts. Otherwise slow dabs would make each frame longer than the last.
const LONGEST_FRAME: Duration = Duration::from_millis(500);

/// A brush that is held down.
pub struct Stroke {
    radius: f64,
    pointer: DVec3,
    last_dab: DVec3,
    resting_place: DVec3,
    /// `None` in the frame in which the pointer came to its resting place.
    rested: Option<Duration>,
}

impl Stroke {
    /// The caller lays the first dab, at `start`.
    pub fn new(start: Vec3, radius: f32) -> Self {
        let start = start.as_dvec3();
        Self { radius: radius.into(), pointer: start, last_dab: start, resting_place: start, rested: None }
    }

    /// The dabs on the straight way from where the pointer was.
    pub fn move_to(&mut self, position: Vec3) -> Vec<Vec3> {
        let to = position.as_dvec3();
        let mut from = std::mem::replace(&mut self.pointer, to);
        if self.radii_between(self.resting_place, to) > TREMOR {
            (self.resting_place, self.rested) = (to, None);
        }
        if self.radii_between(from, to) > LEAP {
            self.last_dab = to;
            return vec![position];
        }
        // Measured from the last dab and not along the way, so that a shaking hand adds none.
        let mut dabs = Vec::new();
        while from.xz() != to.xz() && self.radii_between(self.last_dab, to) >= SPACING {
            let (offset, way) = ((from - self.last_dab).xz(), (to - from).xz());
            let inside = ((SPACING * self.radius).powi(2) - offset.length_squared()).max(0.0);
            let ahead = offset.dot(way);
            let share = ((ahead * ahead + way.length_squared() * inside).sqrt() - ahead) / way.length_squared();
            from = from.lerp(to, share.min(1.0));
            self.last_dab = from;
            dabs.push(from.as_vec3());
        }
        dabs
    }

    /// The dabs of a frame that took `time`. There are none while the pointer keeps moving.
    pub fn wait(&mut self, time: Duration) -> Vec<Vec3> {
        let dabs_by = |rested: Duration| (rested.saturating_sub(PAUSE).as_nanos() / INTERVAL.as_nanos()) as usize;
        let laid = self.rested.map_or(0, dabs_by);
        let rested = self.rested.map_or(Duration::ZERO, |rested| rested + time.min(LONGEST_FRAME));
        self.rested = Some(rested);
        vec![self.pointer.as_vec3(); dabs_by(rested) - laid]
    }

    fn radii_between(&self, one: DVec3, other: DVec3) -> f64 {
        one.xz().distance(other.xz()) / self.radius
    }
}
