//! The edits of one stroke, as one step to undo.

use std::sync::Arc;

use godot::prelude::*;
use quadland_terrain::Snapshot;

use crate::editor::history::Change;
use crate::editor::{scene, unsaved};
use crate::heightmap::CdlodHeightmap;
use crate::scatter::CdlodScatter;
use crate::terrain::CdlodTerrain;
use crate::terrain::registry::resource_of;

pub enum Step {
    Map {
        map: Gd<CdlodHeightmap>,
        /// It costs only the pages that the stroke then touches.
        before: Arc<Snapshot>,
        /// The terrains that took `map` in place of one that cannot be saved.
        swaps: Vec<Change>,
    },
    Scatter {
        scatter: Gd<CdlodScatter>,
        before: PackedByteArray,
    },
}

impl Step {
    /// Sees to it that the terrain has a map that the scene can save. `None` if it cannot be given one.
    pub fn begin(terrain: &Gd<CdlodTerrain>) -> Option<Self> {
        unsaved::settle();
        let old = resource_of(terrain)?;
        let (map, swaps) = match unsaved::own_version(&old) {
            Some(_) if !scene::saves(terrain) => return None,
            Some(own) => (own.clone(), unsaved::swap(&scene::users_of(&old), &own)),
            None => (old, Vec::new()),
        };
        let before = map.bind().map().snapshot();
        Some(Self::Map { map, before, swaps })
    }

    pub fn begin_scatter(scatter: Gd<CdlodScatter>) -> Self {
        let before = scatter.bind().get_edits();
        Self::Scatter { scatter, before }
    }

    /// What has changed. If no ground has, the terrains get their old map back.
    pub fn end(self) -> Vec<Change> {
        match self {
            Self::Map { map, before, mut swaps } => {
                let after = map.bind().map().snapshot();
                match after.undo_step(&before) {
                    Some((undo, redo)) => swaps.push(Change::edits(&map, &undo, &redo)),
                    None => swaps.drain(..).for_each(Change::take_back),
                }
                swaps
            }
            Self::Scatter { scatter, before } => {
                let after = scatter.is_instance_valid().then(|| scatter.bind().get_edits());
                let change = |after: PackedByteArray| Change::edits(&scatter, before.as_slice(), after.as_slice());
                after.filter(|after| *after != before).map(change).into_iter().collect()
            }
        }
    }
}
