//! What a map is made from. A map that is not all in memory is saved as this and its edits.

use godot::prelude::*;
use quadland_terrain::Snapshot;
use quadland_terrain::source::{FaultLog, View};

use super::CdlodHeightmap;
use crate::error::Checked;
use crate::locks::lock;

const READS_OF_A_SAVE: u32 = 2;

#[derive(Clone)]
pub enum Recipe {
    /// Nothing that can be read again, so the heights themselves are saved.
    Heights,
    /// The path of a `.qland`.
    Paged(GString),
    /// Elevation files that are read as they are needed, and the options for that.
    Files(PackedStringArray, VarDictionary),
    Noise(i64),
    /// The stated range, and the map that holds the Callable: see [`Self::SaveGuard`].
    Generator {
        range: Vector2,
        guard: Gd<CdlodHeightmap>,
    },
    View {
        base: Gd<CdlodHeightmap>,
        view: View,
    },
    /// Not a map, but a keeper of a Callable, and a way to notice that a generator's map is being saved.
    ///
    /// Saving and duplicating ask a resource for the same data. Only a saver then reads a resource inside that data twice,
    /// once to find what it holds and once to write it. `reads` counts them since its owner was last asked.
    SaveGuard {
        callable: Callable,
        reads: u32,
    },
}

impl Recipe {
    /// Notes that the engine has asked for the map's data.
    pub fn count_read(&mut self) {
        if let Self::SaveGuard { reads, .. } = self {
            *reads += 1;
            if *reads == READS_OF_A_SAVE {
                godot_error!(
                    "CdlodHeightmap: a map from a Callable cannot be saved; only its edits are. Call from_generator \
                     again when the scene starts, or write the ground with save_paged."
                );
            }
        }
    }
}

/// The id by which a duplicate finds a guard's Callable. A saved map gets none.
pub fn guard_id(guard: &Gd<CdlodHeightmap>) -> Option<InstanceId> {
    let bound = guard.bind();
    let Recipe::SaveGuard { reads, .. } = &mut *lock(&bound.recipe) else { return None };
    (std::mem::take(reads) < READS_OF_A_SAVE).then(|| guard.instance_id())
}

/// The Callable of the guard with this id, if there is one.
pub fn guarded_callable(id: InstanceId) -> Option<Callable> {
    let recipe = lock(&Gd::<CdlodHeightmap>::try_from_instance_id(id).ok()?.bind().recipe).clone();
    let Recipe::SaveGuard { callable, .. } = recipe else { return None };
    Some(callable)
}

/// The contents of a new map, and how to save them.
pub struct Made {
    pub contents: Snapshot,
    pub recipe: Recipe,
}

impl From<Snapshot> for Made {
    fn from(contents: Snapshot) -> Self {
        Self { contents, recipe: Recipe::Heights }
    }
}

impl Made {
    pub fn noise(seed: i64) -> Self {
        Self { contents: Snapshot::of_endless_noise(seed as u64), recipe: Recipe::Noise(seed) }
    }

    pub fn view(base: Gd<CdlodHeightmap>, view: View) -> Checked<Self> {
        let map = base.bind().map().clone();
        let faults = match view {
            View::Same => FaultLog::new(|fault| godot_warn!("CdlodHeightmap: {fault}. Its edits are kept.")),
            _ => fault_log(String::new()),
        };
        Ok(Self { contents: Snapshot::of_view(&map, view, faults)?, recipe: Recipe::View { base, view } })
    }
}

/// Prints a source's first fault after `context`, which may name its file.
pub fn fault_log(context: String) -> FaultLog {
    FaultLog::new(move |fault| godot_error!("CdlodHeightmap: {context}{fault}. The ground that is lost is a hole."))
}
