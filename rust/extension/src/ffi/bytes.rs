//! Bytes that a worker thread fills in for the engine.

use godot::prelude::*;

/// A packed array that may change threads.
pub struct SendBytes(pub PackedByteArray);

// SAFETY: the engine counts references to a packed array's memory atomically, and copies it before a write if it is shared.
unsafe impl Send for SendBytes {}

impl SendBytes {
    pub fn with_len(len: usize) -> Self {
        let mut bytes = PackedByteArray::new();
        bytes.resize(len);
        Self(bytes)
    }
}
