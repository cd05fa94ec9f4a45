//! The terrain node.
