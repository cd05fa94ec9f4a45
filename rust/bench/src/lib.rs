//! Side-by-side benchmarks of the Rust crates.
