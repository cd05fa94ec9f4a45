//! The buffers that pictures are made in.

/// Bytes that a worker can fill in and the engine can take without a copy.
pub trait Texels: Send + 'static {
    /// So many bytes, of any values, aligned as an allocator aligns them.
    fn with_len(len: usize) -> Self;

    /// The bytes.
    fn bytes_mut(&mut self) -> &mut [u8];
}

impl Texels for Vec<u8> {
    fn with_len(len: usize) -> Self {
        vec![0; len]
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        self
    }
}
