//! What a tree refuses, and why.

/// Why a tree could not be made, changed or loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The root's span is zero, negative, infinite or NaN.
    #[error("span is {0}; it must be positive and finite")]
    Span(f32),
    /// The root's centre is not finite, or its span reaches past the largest float from there.
    #[error("center is {center:?} and span is {span:?}; the center and every corner must be finite")]
    Center {
        /// The centre that was asked for.
        center: Vec<f32>,
        /// The span that was asked for.
        span: f32,
    },
    /// A split would have passed the limit on cells. The splits before it stand.
    #[error("stopped at {count} cells, as one more split would pass maximum_cells, which is {limit}")]
    TooManyCells {
        /// How many cells the tree has.
        count: usize,
        /// How many it may have.
        limit: usize,
    },
    /// A list of [`Links`](crate::Links) does not describe a tree.
    #[error("cell {cell} {fault}")]
    Links {
        /// The index of the first faulty entry found.
        cell: usize,
        /// What is wrong with it.
        fault: String,
    },
    /// A picture has no pixels, too few pixels, or no area.
    #[error("{0}")]
    Picture(String),
    /// A fill would have passed the limit on cells. Nothing has changed.
    #[error("the border needs more cells than maximum_cells, which is {limit}; raise that, or lower maximum_depth")]
    FillTooLarge {
        /// How many cells the tree may have.
        limit: usize,
    },
    /// A search for a path gave up.
    #[error("the search passed its limit of {limit} places; lower maximum_depth, or search in stages")]
    SearchTooLarge {
        /// How many places a search may hold.
        limit: usize,
    },
    /// Bytes do not hold a tree of this kind.
    #[error("the bytes {0}")]
    Bytes(String),
}
