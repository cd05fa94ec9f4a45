//! The numbers that files store.

use exr::prelude::f16;

/// The type of one stored number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are Rust's own number types")]
pub enum SampleType {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    I64,
    F16,
    F32,
    F64,
    U64,
}

/// The order of the bytes in a stored number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Least significant first.
    Little,
    /// Most significant first.
    Big,
}

impl ByteOrder {
    pub(crate) const NATIVE: Self = if cfg!(target_endian = "big") { Self::Big } else { Self::Little };
}

impl SampleType {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The value of white, for the types that can be shades of grey.
    pub(crate) fn white(self) -> Option<f64> {
        match self {
            Self::U8 => Some(u8::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            _ => None,
        }
    }

    /// Replaces `values` with the samples in `bytes`.
    pub(crate) fn decode(self, bytes: &[u8], order: ByteOrder, values: &mut Vec<f64>) {
        macro_rules! decode_as {
            ($number:ty) => {
                decode_as!($number, f64::from)
            };
            ($number:ty, $widen:expr) => {{
                let samples = bytes.as_chunks().0.iter().copied();
                match order {
                    ByteOrder::Little => values.extend(samples.map(<$number>::from_le_bytes).map($widen)),
                    ByteOrder::Big => values.extend(samples.map(<$number>::from_be_bytes).map($widen)),
                }
            }};
        }
        values.clear();
        match self {
            Self::U8 => decode_as!(u8),
            Self::I8 => decode_as!(i8),
            Self::U16 => decode_as!(u16),
            Self::I16 => decode_as!(i16),
            Self::U32 => decode_as!(u32),
            Self::I32 => decode_as!(i32),
            Self::U64 => decode_as!(u64, |number| number as f64),
            Self::I64 => decode_as!(i64, |number| number as f64),
            Self::F16 => decode_as!(f16),
            Self::F32 => decode_as!(f32),
            Self::F64 => decode_as!(f64),
        }
    }
}
