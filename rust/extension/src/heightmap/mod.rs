//! The heightmap resource.
