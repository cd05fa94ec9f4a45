//! Continuous distance-dependent level of detail for heightfields.
