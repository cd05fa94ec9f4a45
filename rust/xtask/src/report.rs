//! The running account of a test or benchmark run.

use std::ops::Add;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::workspace;

/// What a suite that did not fail has to say.
#[derive(Default)]
pub struct Outcome {
    pub passed: usize,
    /// Why each skipped test was skipped.
    pub skipped: Vec<String>,
    /// Lines to show, such as a benchmark's figures.
    pub remarks: Vec<String>,
}

impl Outcome {
    pub fn passed(passed: usize) -> Self {
        Self { passed, ..Self::default() }
    }

    pub fn skipped(reason: &str) -> Self {
        Self { skipped: vec![reason.to_owned()], ..Self::default() }
    }

    /// A skip for want of something that CI must have, and so a failure there.
    pub fn for_want_of(reason: &str) -> Result<Self> {
        ensure!(!workspace::in_ci(), "{reason}, and CI never skips");
        Ok(Self::skipped(reason))
    }
}

impl Add for Outcome {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.passed += other.passed;
        self.skipped.extend(other.skipped);
        self.remarks.extend(other.remarks);
        self
    }
}

#[derive(Default)]
pub struct Report {
    passed: usize,
    skipped: usize,
    failed: Vec<String>,
}

impl Report {
    /// Runs one suite, and prints how it went.
    pub fn record(&mut self, name: &str, suite: impl FnOnce() -> Result<Outcome>) {
        let start = Instant::now();
        let result = suite();
        let seconds = start.elapsed().as_secs_f32();
        match result {
            Ok(Outcome { passed, skipped, remarks }) => {
                println!("{} {name}: {passed} in {seconds:.1} s", if passed > 0 { "ok  " } else { "skip" });
                skipped.iter().for_each(|reason| println!("     skipped: {reason}"));
                remarks.iter().for_each(|remark| println!("     {remark}"));
                self.passed += passed;
                self.skipped += skipped.len();
            }
            Err(error) => {
                println!("FAIL {name}");
                format!("{error:#}").lines().for_each(|line| println!("     {line}"));
                self.failed.push(name.to_owned());
            }
        }
    }

    /// Prints the totals. Fails if a suite did, or if nothing ran.
    pub fn finish(self) -> Result<()> {
        println!("\n{} passed, {} failed, {} skipped", self.passed, self.failed.len(), self.skipped);
        ensure!(self.failed.is_empty(), "failed: {}", self.failed.join(", "));
        ensure!(self.passed + self.skipped > 0, "nothing matches the filter");
        Ok(())
    }
}
