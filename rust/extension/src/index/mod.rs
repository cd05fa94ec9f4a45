//! Spatial indexes.
