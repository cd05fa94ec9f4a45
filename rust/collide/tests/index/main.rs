//! The index through its public interface.

mod brute_force;
mod cases;
mod convex;
mod cost;
mod crowds;
mod cursors;
mod model;
mod oracle;
mod piles;
mod sliding;
mod snapshots;
