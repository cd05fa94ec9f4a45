//! Saving a resource so that a full disk is noticed. The engine would crash on the cut-off file.

use godot::classes::file_access::ModeFlags;
use godot::classes::resource_saver::SaverFlags;
use godot::classes::{FileAccess, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use crate::error::{Checked, require};

/// What a compressed resource file begins and ends with.
const COMPRESSED_MARK: &[u8] = b"RSCC";

/// Saves a resource, and checks that all of a `.res` file was written.
pub fn save_compressed(resource: &Gd<Resource>, path: &str) -> Checked<()> {
    let error = ResourceSaver::singleton().save_ex(resource).path(path).flags(SaverFlags::COMPRESS).done();
    let is_saved = error == Error::OK && (!path.ends_with(".res") || is_whole(path));
    require!(is_saved, "\"{path}\" could not be written in full; is the disk full?");
    Ok(())
}

/// The engine writes a compressed file as it closes it, and reports no failure.
fn is_whole(path: &str) -> bool {
    let mark = COMPRESSED_MARK.len() as i64;
    FileAccess::open(path, ModeFlags::READ).filter(|file| file.get_length() as i64 > mark).is_some_and(|mut file| {
        file.seek_end_ex().position(-mark).done();
        file.get_buffer(mark).as_slice() == COMPRESSED_MARK
    })
}
