//! Running other programs.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// What a program printed, both streams in order, and how it ended.
pub struct Log {
    pub text: String,
    /// `None` when it was stopped for taking too long.
    pub status: Option<ExitStatus>,
}

/// Runs a command on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| could_not_start(command))?;
    ensure!(status.success(), "{} failed: {status}", command.get_program().display());
    Ok(())
}

/// Runs a command for its standard output, and fails if it does.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| could_not_start(command))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{} failed: {}\n{complaint}", command.get_program().display(), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a command for at most `limit`, and keeps what it prints.
pub fn capture(mut command: Command, limit: Duration) -> Result<Log> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| could_not_start(&command))?;
    // The command holds the pipe's writing end, which would keep it open for ever.
    drop(command);

    let (sender, lines) = mpsc::channel();
    thread::spawn(move || BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|l| sender.send(l)));

    let deadline = Instant::now() + limit;
    let mut text = String::new();
    while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
        match lines.recv_timeout(time_left) {
            Ok(line) => text.extend([without_colours(&String::from_utf8_lossy(&line)).trim_end(), "\n"]),
            Err(RecvTimeoutError::Disconnected) => return Ok(Log { text, status: Some(child.wait()?) }),
            Err(RecvTimeoutError::Timeout) => break,
        }
    }
    child.kill()?;
    child.wait()?;
    Ok(Log { text, status: None })
}

/// A command that is started by another, whose program and first arguments are `words`. With none, it is unchanged.
pub fn behind(words: &[impl AsRef<OsStr>], command: Command) -> Command {
    let Some((program, arguments)) = words.split_first() else { return command };
    let mut outer = Command::new(program);
    outer.args(arguments).arg(command.get_program()).args(command.get_args());
    outer.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    outer
}

fn could_not_start(command: &Command) -> String {
    format!("could not start {}", command.get_program().display())
}

fn without_colours(line: &str) -> String {
    let mut pieces = line.split("\x1b[");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + piece.split_once('m').map_or(piece, |(_, rest)| rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_codes_do_not_hide_an_error() {
        assert_eq!(without_colours("\x1b[1;31mERROR:\x1b[0;91m no map\x1b[0m"), "ERROR: no map");
    }
}
