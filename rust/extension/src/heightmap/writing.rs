//! Writing files so that a full disk or a crash leaves no cut-off one, which the engine would crash on.

use godot::classes::file_access::ModeFlags;
use godot::classes::resource_saver::SaverFlags;
use godot::classes::{DirAccess, FileAccess, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use crate::error::{Checked, require};

/// What a compressed resource file begins and ends with.
const COMPRESSED_MARK: &[u8] = b"RSCC";

/// Has `write` fill a file beside `target`, with the same extension, and then renames it. A failure leaves `target` as it was.
pub fn write_beside(target: &str, write: impl FnOnce(&str) -> Checked<()>) -> Checked<()> {
    let name = GString::from(target);
    let partial = format!("{}.partial.{}", name.get_basename(), name.get_extension());
    let outcome = write(&partial).and_then(|()| {
        require!(DirAccess::rename_absolute(&partial, target) == Error::OK, "\"{target}\" cannot be replaced");
        Ok(())
    });
    if outcome.is_err() && FileAccess::file_exists(&partial) {
        DirAccess::remove_absolute(&partial);
    }
    outcome
}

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
