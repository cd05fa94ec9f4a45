//! How large an answer may be. Each is checked before its memory is taken.

use crate::error::{Checked, require};

/// A quarter of the objects that the engine can hold, which aborts past those.
const OBJECTS: usize = 1 << 22;

/// The bytes of one packed array or image.
const BYTES: u128 = 1 << 30;

/// Checks an answer of `count` objects or dictionaries.
pub fn objects(count: usize) -> Checked<()> {
    require!(count <= OBJECTS, "the answer would have more than {OBJECTS} objects, which is the limit");
    Ok(())
}

/// Lists what will each get an object, and gives up as soon as there are too many.
pub fn collect<T>(found: impl IntoIterator<Item = T>) -> Checked<Vec<T>> {
    let found: Vec<_> = found.into_iter().take(OBJECTS + 1).collect();
    objects(found.len())?;
    Ok(found)
}

/// Checks an array of `count` items, where `what` names it.
pub fn items<T>(what: &str, count: usize) -> Checked<()> {
    let bytes = count as u128 * size_of::<T>() as u128;
    require!(bytes <= BYTES, "{what} would take {bytes} bytes; the limit is 1 GiB");
    Ok(())
}
