//! Region trees.
