//! The heightfield and its surface, compared with brute force over seeded random maps.

mod field;
mod geometry;
mod maps;
mod noise;
mod rays;
