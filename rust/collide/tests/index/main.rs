//! The index through its public interface.

mod brute_force;
mod cases;
mod cost;
mod cursors;
mod model;
mod piles;
