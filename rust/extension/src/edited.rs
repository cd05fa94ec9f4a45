//! The maps and scatters that have been edited in the editor, for it to see that they are saved.

use std::collections::BTreeSet;
use std::sync::Mutex;

use godot::prelude::*;

use crate::locks::lock;

static EDITED: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

/// Any thread may call it. In a game it does nothing.
pub fn note(map_or_scatter: InstanceId) {
    if godot::init::is_editor_hint() {
        lock(&EDITED).insert(map_or_scatter);
    }
}

/// Those that were noted since the last call.
pub fn take() -> BTreeSet<InstanceId> {
    std::mem::take(&mut *lock(&EDITED))
}
