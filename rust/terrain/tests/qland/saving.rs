//! How the writer treats its source, and the file that was there before.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use glam::Vec2;
use quadland_cdlod::SampleRect;
use quadland_terrain::qland::{Description, Error, MAX_TEXT_BYTES};
use quadland_terrain::{PAGE_SIDE, PageKey, Progress};
use tempfile::TempDir;

use crate::maps::{Map, describe, keys, open, write_heights};

/// A folder that holds one file already.
struct Target {
    folder: TempDir,
    path: PathBuf,
    old: Map,
}

impl Target {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, old) = (folder.path().join("map.qland"), Map::hills([600, 20], 1));
        old.write(&path, 0.0).unwrap();
        Self { folder, path, old }
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.folder).unwrap().count()
    }

    /// The error of a write that must fail, and leave no trace.
    fn refusal(&self, written: Result<(), Error>) -> Error {
        self.old.assert_is_in(&open(&self.path).unwrap());
        assert_eq!(self.file_count(), 1);
        written.unwrap_err()
    }
}

fn level_ground(rect: SampleRect) -> Result<Vec<f32>, String> {
    Ok(vec![0.0; rect.area()])
}

#[test]
fn each_window_is_asked_for_once_and_row_by_row() {
    let (target, description, progress) = (Target::new(), describe([256 * 130, 600]), Progress::default());
    let asked = Mutex::new(Vec::new());
    let read = |rect| {
        asked.lock().unwrap().push((rect, progress.done()));
        level_ground(rect)
    };
    write_heights(&target.path, &description, 0.0, &read, &progress).unwrap();

    let (asked, pyramid) = (asked.into_inner().unwrap(), description.pyramid);
    let windows: Vec<_> = keys(pyramid).filter(|key| key.level == 0).map(|key| pyramid.window(key)).collect();
    assert_eq!(asked.len(), windows.len());
    for (turn, window) in windows.iter().enumerate() {
        assert!(asked.iter().position(|(rect, _)| rect == window).unwrap().abs_diff(turn) < 128);
    }
    assert!((0.2..1.0).contains(&asked.last().unwrap().1));
    assert_eq!(progress.done(), 1.0);
}

#[test]
fn the_source_may_be_the_target() {
    let target = Target::new();
    let file = open(&target.path).unwrap();
    let raised = |rect: SampleRect| {
        let page = file.read_page(PageKey { level: 0, index: (rect.start + 1) / PAGE_SIDE });
        Ok(page.map_err(|error| error.to_string())?.iter().map(|height| height + 1.0).collect())
    };
    write_heights(&target.path, file.description(), 0.0, &raised, &Progress::default()).unwrap();
    Map::new([600, 20], |at| target.old.at(at) + 1.0).assert_is_in(&open(&target.path).unwrap());
    assert_eq!(target.file_count(), 1);
}

#[test]
fn a_source_that_fails_or_lies_is_named() {
    let target = Target::new();
    let message = |read: &(dyn Fn(SampleRect) -> Result<Vec<f32>, String> + Sync)| match target.refusal(write_heights(
        &target.path,
        &describe([20_000, 2]),
        0.5,
        read,
        &Progress::default(),
    )) {
        Error::Source(message) => message,
        other => panic!("{other:?}"),
    };
    let at_the_end = |answer: Result<Vec<f32>, String>| {
        message(&|rect| if rect.end.x == 20_000 { answer.clone() } else { level_ground(rect) })
    };
    assert_eq!(at_the_end(Err("tile 7 is gone".into())), "tile 7 is gone");
    assert_eq!(at_the_end(Ok(vec![0.0])), "the source gave 1 heights for 66 samples");
    for (height, text) in [(f32::INFINITY, "inf"), (-2e30, "-2e30")] {
        let map = Map::new([20_000, 2], |at| if at == [300, 1].into() { height } else { 0.0 });
        assert_eq!(
            message(&|rect| map.read(rect)),
            format!("the height at [300, 1] must be within 1e30 or NaN, not {text}")
        );
    }
}

#[test]
fn cancelling_stops_even_the_longest_map() {
    let (target, progress) = (Target::new(), Progress::default());
    let read = |rect: SampleRect| {
        assert!(rect.start.x < 400 * PAGE_SIDE, "it should have stopped");
        if rect.start.x > 200 * PAGE_SIDE {
            progress.cancel();
        }
        level_ground(rect)
    };
    let written = write_heights(&target.path, &describe([1 << 24, 2]), 0.0, &read, &progress);
    assert!(matches!(target.refusal(written), Error::Cancelled));
}

#[test]
fn cancelling_during_the_last_page_still_counts() {
    let (target, progress) = (Target::new(), Progress::default());
    let read = |rect| {
        progress.cancel();
        level_ground(rect)
    };
    let written = write_heights(&target.path, &describe([2, 2]), 0.0, &read, &progress);
    assert!(matches!(target.refusal(written), Error::Cancelled));
}

#[test]
fn bad_arguments_are_refused_before_any_reading() {
    let (target, small) = (Target::new(), describe([2, 2]));
    let refusal = |path: &_, description: &_, precision| {
        target.refusal(write_heights(path, description, precision, &|_| unreachable!(), &Progress::default()))
    };
    let long = "a".repeat(MAX_TEXT_BYTES + 1);
    for description in [
        describe([1 << 20, (1 << 20) + 1]),
        Description { location: Some(long.clone()), ..small.clone() },
        Description { notes: long, ..small.clone() },
    ] {
        assert!(matches!(refusal(&target.path, &description, 0.0), Error::TooLarge { .. }));
    }
    for (cell_side, precision) in [(0.0, 0.0), (f32::NAN, 0.0), (1.0, -1.0), (1.0, f32::NAN), (1.0, f32::INFINITY)] {
        let description = Description { cell_size: Vec2::new(1.0, cell_side), ..small.clone() };
        assert!(matches!(refusal(&target.path, &description, precision), Error::Invalid(_)));
    }
    for path in [target.folder.path(), &target.folder.path().join("missing/map.qland")] {
        assert!(matches!(refusal(path, &small, 0.0), Error::Io(_)));
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, ExitStatus};
    use std::{env, io};

    use super::*;

    const TARGET_VARIABLE: &str = "QUADLAND_TEST_TARGET";
    /// The words that go in front of this program if it is for another processor, one a line.
    const EMULATOR_VARIABLE: &str = "QUADLAND_TEST_EMULATOR";

    /// Runs a test again in a process whose files cannot grow past a few kilobytes, and has that one write the target.
    /// Writing more raises a signal, which kills it unless the shell's `setup` says otherwise.
    fn write_with_little_room(test: &str, setup: &str) -> (Target, ExitStatus) {
        if let Some(path) = env::var_os(TARGET_VARIABLE) {
            let written = Map::hills([600, 600], 2).write(path.as_ref(), 0.0);
            let is_full = matches!(written, Err(Error::Io(error)) if error.kind() == io::ErrorKind::FileTooLarge);
            std::process::exit(if is_full { 28 } else { 1 });
        }
        let target = Target::new();
        let script = format!("ulimit -c 0; ulimit -f 16; {setup}; exec \"$0\" \"$@\"");
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(script).args(env::var(EMULATOR_VARIABLE).unwrap_or_default().lines());
        shell.arg(env::current_exe().unwrap()).arg(test).env(TARGET_VARIABLE, &target.path);
        let status = shell.output().unwrap().status;
        target.old.assert_is_in(&open(&target.path).unwrap());
        (target, status)
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_and_nothing_else() {
        let (target, status) = write_with_little_room("a_full_disk_leaves", "trap '' XFSZ");
        assert_eq!((status.code(), target.file_count()), (Some(28), 1));
    }

    #[test]
    fn a_kill_leaves_the_old_file_and_a_draft_that_does_not_open() {
        let (target, status) = write_with_little_room("a_kill_leaves", "true");
        assert!(status.signal().is_some(), "{status}");
        let mut paths = fs::read_dir(&target.folder).unwrap().map(|file| file.unwrap().path());
        assert!(matches!(open(&paths.find(|path| *path != target.path).unwrap()), Err(Error::CutOff)));
    }

    #[test]
    fn the_file_has_the_permissions_of_any_other() {
        let target = Target::new();
        let other = fs::File::create(target.folder.path().join("other")).unwrap();
        assert_eq!(fs::metadata(&target.path).unwrap().permissions(), other.metadata().unwrap().permissions());
    }
}
