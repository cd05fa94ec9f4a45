//! Long work, off the main thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};

use godot::global::Error;
use godot::prelude::*;
use quadland_terrain::{Executor, Progress};

use crate::ffi::SendReference;
use crate::locks::lock;

/// The jobs that have not emitted `finished`. A script that only awaits the signal holds no reference of its own.
static UNANNOUNCED: Mutex<Vec<SendReference>> = Mutex::new(Vec::new());

#[derive(Default)]
struct State {
    progress: Progress,
    outcome: OnceLock<Error>,
}

/// Work that runs off the main thread, such as [method CdlodHeightmap.save_paged].
///
/// It works on the map as it was at the call, runs on if you drop it, and is waited for when the game quits. One that
/// fails or is cancelled leaves what was at its path untouched. Every method may be called from any thread.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct CdlodJob {
    state: Arc<State>,
    base: Base<RefCounted>,
}

#[godot_api]
impl CdlodJob {
    /// Emitted once, on the main thread, with [method get_error]. It never comes in the call that started the job.
    #[signal]
    fn finished(error: i64);

    /// Returns the part that is done, from 0 to 1.
    #[func]
    fn get_progress(&self) -> f32 {
        self.state.progress.done()
    }

    /// Returns whether the job has ended, well or not.
    #[func]
    fn is_finished(&self) -> bool {
        self.state.outcome.get().is_some()
    }

    /// Returns `OK` after success, `ERR_BUSY` while the job runs, `ERR_SKIP` if it was cancelled, or what went wrong.
    #[func]
    fn get_error(&self) -> Error {
        self.state.outcome.get().copied().unwrap_or(Error::ERR_BUSY)
    }

    /// Asks the job to stop. It does so soon after, unless it has already finished.
    #[func]
    fn cancel(&self) {
        self.state.progress.cancel();
    }

    /// Waits for the job to end, and returns [method get_error].
    #[func]
    fn wait(&self) -> Error {
        *self.state.outcome.wait()
    }

    /// Emits `finished`, for the addon's use.
    #[func(gd_self)]
    fn _announce(this: Gd<Self>) {
        let Some(outcome) = this.bind().state.outcome.get().copied() else { return };
        let held = lock(&UNANNOUNCED).extract_if(.., |job| job.id() == this.instance_id()).next();
        if held.is_some() {
            this.upcast::<Object>().emit_signal("finished", vslice![outcome]);
        }
    }
}

impl CdlodJob {
    /// `work` prints its own error.
    pub fn start(executor: &Executor, work: impl FnOnce(&Progress) -> Error + Send + 'static) -> Gd<Self> {
        let state = Arc::new(State::default());
        let job = Gd::from_init_fn(|base| Self { state: Arc::clone(&state), base });
        let id = job.instance_id();
        lock(&UNANNOUNCED).push(SendReference::new(&job));
        crate::executor::stop_before_scripts();
        executor.start_job(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&state.progress))).unwrap_or(Error::ERR_BUG);
            if outcome == Error::OK {
                state.progress.reach(1.0);
            }
            let this = Gd::<Object>::try_from_instance_id(id);
            state.outcome.get_or_init(|| outcome);
            if let Ok(mut this) = this {
                this.call_deferred("_announce", &[]);
            }
        });
        job
    }
}

/// Lets go of the jobs whose signal can no longer come, as the engine closes.
pub fn release_all() {
    let _jobs = std::mem::take(&mut *lock(&UNANNOUNCED));
}
