//! The `.qland` file: what goes in comes out, and every fault gets its own error.

mod cost;
mod faults;
mod fixture;
mod forging;
mod maps;
mod mutation;
mod round_trips;
mod saving;
