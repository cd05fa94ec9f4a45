//! Judging an engine run by its log. The exit code alone says little: the engine goes on after a script error or a
//! panic, and reports leaks only as it closes.
//!
//! `tests/harness` prints `@test` lines to the stream that carries the engine's errors, so the two stay in order.

use anyhow::{Result, ensure};

use crate::process::Log;

/// What the engine says about a machine with no real display. It is not about the project.
const MACHINE_NOISE: [&str; 2] = ["Could not set V-Sync mode", "Started the engine as `root`/superuser"];

const LINES_SHOWN: usize = 120;

#[derive(Default)]
pub struct Verdict {
    pub passed: usize,
    /// Each skipped test, with its reason.
    pub skipped: Vec<String>,
    pub faults: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Complaint {
    Error,
    Warning,
    /// A script error, a shader error or a panic, which no test may expect.
    Defect,
}

/// The test that the log is in the middle of.
#[derive(Default)]
struct Running<'a> {
    name: &'a str,
    awaited: Vec<(Complaint, &'a str)>,
    skipped: bool,
    earlier_faults: usize,
}

impl Verdict {
    /// Judges a run of the test harness.
    pub fn of_tests(log: &Log) -> Self {
        let mut verdict = Self::of_any_run(log);
        if log.status.is_some() && !log.text.lines().any(|line| line == "@test finished") {
            verdict.faults.push("the engine quit before the tests had finished".into());
        }
        verdict
    }

    fn of_any_run(log: &Log) -> Self {
        let mut verdict = Self::default();
        let mut test = Running::default();
        for line in log.text.lines() {
            if let Some(marker) = line.strip_prefix("@test ") {
                verdict.follow(marker, &mut test);
            } else if let Some(kind) = complaint(line) {
                match test.awaited.iter().position(|&(awaited, text)| awaited == kind && line.contains(text)) {
                    Some(index) => _ = test.awaited.remove(index),
                    None => verdict.blame(&test, line),
                }
            }
        }
        match log.status {
            None => verdict.blame(&test, "timed out"),
            Some(status) if !status.success() => verdict.blame(&test, &format!("the engine ended with {status}")),
            Some(_) => {}
        }
        verdict
    }

    fn follow<'a>(&mut self, marker: &'a str, test: &mut Running<'a>) {
        match marker.split_once(' ').unwrap_or((marker, "")) {
            ("begin", name) => *test = Running { name, earlier_faults: self.faults.len(), ..Running::default() },
            ("error", text) => test.awaited.push((Complaint::Error, text)),
            ("warning", text) => test.awaited.push((Complaint::Warning, text)),
            ("fail", message) => self.blame(test, message),
            ("skip", reason) => {
                test.skipped = true;
                self.skipped.push(format!("{}: {reason}", test.name));
            }
            ("end", assertions) => self.conclude(&std::mem::take(test), assertions != "0"),
            _ => {}
        }
    }

    fn conclude(&mut self, test: &Running, has_asserted: bool) {
        for (kind, text) in &test.awaited {
            self.blame(test, &format!("the expected {kind:?} never came: {text}"));
        }
        if test.skipped {
            return;
        }
        if !has_asserted {
            self.blame(test, "made no assertion");
        }
        self.passed += usize::from(self.faults.len() == test.earlier_faults);
    }

    fn blame(&mut self, test: &Running, fault: &str) {
        self.faults.push(if test.name.is_empty() { fault.to_owned() } else { format!("{}: {fault}", test.name) });
    }

    /// Fails if there is any fault, showing the faults and the log around them.
    pub fn require_no_fault(&self, log: &Log) -> Result<()> {
        let printed = log.text.lines().filter(|line| !line.is_empty() && !line.starts_with("@test "));
        let printed: Vec<_> = printed.take(LINES_SHOWN).collect();
        let faults = &self.faults[..self.faults.len().min(LINES_SHOWN / 3)];
        ensure!(faults.is_empty(), "{}\n--- the engine's log begins:\n{}", faults.join("\n"), printed.join("\n"));
        Ok(())
    }
}

/// Fails unless the run ended well, with no error, warning or leak.
pub fn require_clean(log: &Log) -> Result<()> {
    Verdict::of_any_run(log).require_no_fault(log)
}

/// Whether a line of the log is a script error, a shader error or a panic.
pub fn is_defect(line: &str) -> bool {
    complaint(line) == Some(Complaint::Defect)
}

fn complaint(line: &str) -> Option<Complaint> {
    // Up to 4.3, what scripts and extensions print is marked as the user's.
    let line = line.strip_prefix("USER ").unwrap_or(line);
    let is_panic = line.contains("[panic") || line.contains("panicked");
    if is_panic || line.starts_with("SCRIPT ERROR:") || line.starts_with("SHADER ERROR:") {
        Some(Complaint::Defect)
    } else if line.starts_with("ERROR:") {
        Some(Complaint::Error)
    } else if line.starts_with("WARNING:") && !MACHINE_NOISE.iter().any(|noise| line.contains(noise)) {
        Some(Complaint::Warning)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::process::ExitStatus;

    use super::*;

    fn faults_in(body: &str) -> Vec<String> {
        let text = format!("@test begin test_it\n{body}\n@test end 1\n@test finished\n");
        Verdict::of_tests(&Log { text, status: Some(ExitStatus::default()) }).faults
    }

    #[test]
    fn an_expected_error_is_no_fault_on_old_and_new_engines() {
        assert!(faults_in("@test error root is null\nERROR: QuadTree.balance: root is null").is_empty());
        assert!(faults_in("@test error root is null\nUSER ERROR: QuadTree.balance: root is null").is_empty());
    }

    #[test]
    fn an_expectation_covers_one_later_error_of_its_kind() {
        assert_eq!(faults_in("@test error null\nERROR: null\nERROR: null").len(), 1);
        assert_eq!(faults_in("ERROR: null\n@test error null").len(), 2);
        assert_eq!(faults_in("@test error null\nWARNING: null").len(), 2);
    }

    #[test]
    fn a_panic_or_script_error_cannot_be_expected() {
        assert_eq!(faults_in("@test error index\nERROR: [panic src/lib.rs:1] index out of bounds").len(), 2);
        assert_eq!(faults_in("@test error index\nSCRIPT ERROR: Invalid index").len(), 2);
    }
}
