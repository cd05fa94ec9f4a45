//! Readers for elevation files.
