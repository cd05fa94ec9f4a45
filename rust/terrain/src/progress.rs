//! How far a long job has come, and the wish to stop it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

/// Shared between a job and those who watch it.
#[derive(Debug, Default)]
pub struct Progress {
    /// The bits of an `f32` that is not negative, which sort as it does.
    done: AtomicU32,
    /// The same for the part that earlier stages have done.
    before: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// The part that is done, from 0 to 1.
    pub fn done(&self) -> f32 {
        f32::from_bits(self.done.load(Ordering::Relaxed))
    }

    /// Says that at least this part of the stage is done.
    pub fn reach(&self, done: f32) {
        let before = f32::from_bits(self.before.load(Ordering::Relaxed));
        self.done.fetch_max((before + (1.0 - before) * done.clamp(0.0, 1.0)).to_bits(), Ordering::Relaxed);
    }

    /// Starts a stage that does all the rest.
    pub(crate) fn start_stage(&self) {
        self.before.store(self.done.load(Ordering::Relaxed), Ordering::Relaxed);
    }

    /// Asks the job to stop.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the job has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
