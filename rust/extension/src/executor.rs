//! The addon's executors, and their end.

use std::sync::{LazyLock, Once};

use godot::classes::Engine;
use godot::prelude::*;
use quadland_terrain::{Executor, Snapshot};

use crate::ffi::by_name;

static THREADED: LazyLock<Executor> = LazyLock::new(Executor::threaded);
static SERIAL: LazyLock<Executor> = LazyLock::new(Executor::serial);

/// The one that may read `map`.
pub fn for_map(map: &Snapshot) -> &'static Executor {
    if map.nature().suits_workers { &THREADED } else { &SERIAL }
}

/// The one for work that calls no script.
pub fn threaded() -> &'static Executor {
    &THREADED
}

/// Waits for every job and every call of a generator that is under way.
pub fn stop() {
    THREADED.stop();
    SERIAL.stop();
}

/// Has [`stop`] run as the root leaves the tree. Scripts are torn down before the addon is, and a worker may be in one.
pub fn stop_before_scripts() {
    static ARRANGED: Once = Once::new();
    ARRANGED.call_once(|| {
        let arrange = Callable::from_sync_fn("arrange_to_stop_workers", |_| {
            let tree = Engine::singleton().get_main_loop().and_then(|main| main.try_cast::<SceneTree>().ok());
            if let Some(mut root) = tree.and_then(|tree| tree.get_root()) {
                let stop = Callable::from_sync_fn("stop_workers", |_| stop());
                root.call(by_name("Object.connect"), vslice!["tree_exiting", stop]);
            }
        });
        arrange.call_deferred(&[]);
    });
}
