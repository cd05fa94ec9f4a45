//! A map's edits as bytes, for saved games and multiplayer.

use godot::prelude::*;

use super::CdlodHeightmap;
use crate::error::{attempt, require};

#[godot_api(secondary)]
impl CdlodHeightmap {
    /// Returns how many edits the map has had since it was made or loaded. Keep it, to give to [method get_edits] later.
    #[func]
    fn get_revision(&self) -> i64 {
        self.map.snapshot().revision() as i64
    }

    /// Returns the heights, holes, paint and tint that have been edited after `since_revision`, bit for bit, for
    /// [method apply_edits]. Revision 0 is the map as it was made or loaded.
    ///
    /// The size follows the number of samples, and not of edits. One call takes at most 262,144 squares of 32 x 32.
    #[func(gd_self)]
    fn get_edits(this: Gd<Self>, #[opt(default = 0)] since_revision: i64) -> PackedByteArray {
        let bytes = attempt("CdlodHeightmap.get_edits", || {
            let map = this.bind().map.snapshot();
            let latest = map.revision() as i64;
            require!(
                (0..=latest).contains(&since_revision),
                "since_revision is {since_revision}; it must be from 0 to the map's revision, {latest}"
            );
            Ok(map.edits_since(since_revision as u64)?)
        });
        bytes.unwrap_or_default().into()
    }

    /// Applies `bytes` from [method get_edits], as one edit. Only the samples that they name change.
    ///
    /// Bytes that are damaged, or come from a map that began as other ground, give an error and `false`.
    #[func(gd_self)]
    fn apply_edits(this: Gd<Self>, bytes: PackedByteArray) -> bool {
        let map = this.bind().map.clone();
        let applied = attempt("CdlodHeightmap.apply_edits", || Ok(map.apply_edits(bytes.as_slice())?));
        if applied.flatten().is_some() {
            Self::announce_edit(this);
        }
        applied.is_some()
    }
}
