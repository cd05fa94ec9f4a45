//! Bytes that a worker thread fills in for the engine.

use godot::prelude::*;

/// A packed array that may change threads.
pub struct SendBytes(pub PackedByteArray);

// SAFETY: the engine counts references to a packed array's memory atomically, and copies it before a write if it is shared.
unsafe impl Send for SendBytes {}

impl quadland_terrain::draw::Texels for SendBytes {
    fn with_len(len: usize) -> Self {
        let mut bytes = PackedByteArray::new();
        bytes.resize(len);
        Self(bytes)
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        self.0.as_mut_slice()
    }
}
