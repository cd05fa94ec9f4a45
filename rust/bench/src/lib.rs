//! What the side-by-side benchmarks in `benches/` share: a clock, a filter and a table.

use std::hint::black_box;
use std::time::Instant;

/// The shortest of several runs, in seconds. Dropping the result is not timed.
pub fn best_of<T>(runs: usize, mut job: impl FnMut() -> T) -> f64 {
    let mut timed = |_| {
        let start = Instant::now();
        let _result = black_box(job());
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(&mut timed).fold(f64::INFINITY, f64::min)
}

/// Whether `cargo xtask bench --case` lets a job or a table of this name run.
pub fn is_wanted(name: &str) -> bool {
    name.contains(&std::env::var("QUADLAND_CASE").unwrap_or_default())
}

/// Prints results as they come, and keeps their ratios.
pub struct Table {
    ratios: Vec<f64>,
}

impl Table {
    /// Starts a table under a heading.
    pub fn new(heading: &str) -> Self {
        println!("\n{heading}");
        Self { ratios: Vec::new() }
    }

    /// Prints our time, each rival's, and how many times faster than the fastest rival we are.
    pub fn compare(&mut self, job: &str, ours: f64, rivals: &[(&str, f64)]) {
        let ratio = rivals.iter().map(|&(_, seconds)| seconds).fold(f64::INFINITY, f64::min) / ours;
        let rivals: Vec<_> = rivals.iter().map(|&(name, seconds)| format!("{name} {}", duration(seconds))).collect();
        println!("  {job:<34} {:>10} {ratio:>6.2}x   {}", duration(ours), rivals.join(", "));
        self.ratios.push(ratio);
    }

    /// Prints a time that has no rival.
    pub fn time(&self, job: &str, seconds: f64) {
        println!("  {job:<34} {:>10}", duration(seconds));
    }

    /// Prints any other figure.
    pub fn figure(&self, name: &str, value: f64, unit: &str) {
        println!("  {name:<34} {value:>10.2} {unit}");
    }

    /// Prints the geometric mean of the ratios so far.
    pub fn print_mean(&self) {
        let mean = (self.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / self.ratios.len() as f64).exp();
        println!("  {:<45} {mean:>6.2}x", "Geometric mean");
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        _ => format!("{:.2} ms", seconds * 1e3),
    }
}
