//! What a map is made from. A map that is not all in memory is saved as this and its edits.

use godot::prelude::*;
use quadland_terrain::source::{FaultLog, View};
use quadland_terrain::{Snapshot, lock};

use super::CdlodHeightmap;
use crate::error::Checked;

#[derive(Clone)]
pub enum Recipe {
    /// Nothing that can be read again, so the heights themselves are saved.
    Heights,
    /// The path of a `.qland`.
    Paged(GString),
    /// Elevation files that are read as they are needed, and the options for that.
    Files(PackedStringArray, VarDictionary),
    Noise(i64),
    /// A Callable cannot be saved, and `guard` says so: see [`Self::SaveGuard`].
    Generator {
        callable: Callable,
        range: Vector2,
        guard: Gd<CdlodHeightmap>,
    },
    View {
        base: Gd<CdlodHeightmap>,
        view: View,
    },
    /// Not a map, but a way to notice that a generator's map is being saved.
    ///
    /// Saving and duplicating ask a resource for the same data. Only a saver then reads a resource inside that data twice,
    /// once to find what it holds and once to write it. This counts the reads since its owner was last asked.
    SaveGuard(u32),
}

impl Recipe {
    /// Notes that the engine has asked for the map's data.
    pub fn count_read(&mut self) {
        match self {
            Self::Generator { guard, .. } => *lock(&guard.bind().recipe) = Self::SaveGuard(0),
            Self::SaveGuard(reads) => {
                *reads += 1;
                if *reads == 2 {
                    godot_error!(
                        "CdlodHeightmap: a map from a Callable cannot be saved; only its edits are. Call \
                         from_generator again when the scene starts, or write the ground with save_paged."
                    );
                }
            }
            _ => {}
        }
    }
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
        Ok(Self {
            contents: Snapshot::of_view(&map, view, fault_log(String::new()))?,
            recipe: Recipe::View { base, view },
        })
    }
}

/// Prints a source's first fault after `context`, which may name its file.
pub fn fault_log(context: String) -> FaultLog {
    FaultLog::new(move |fault| godot_error!("CdlodHeightmap: {context}{fault}. The ground that is lost is a hole."))
}
