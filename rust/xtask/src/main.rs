//! Builds, tests, measures and packages Quadland. Run `cargo xtask --help`.

mod addon;
mod api;
mod bench;
mod cache;
mod cross;
mod debian;
mod demo;
mod engine;
mod files;
mod lint;
mod package;
mod process;
mod project;
mod report;
mod scenes;
mod stand_in;
mod system;
mod test;
mod verdict;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Builds, tests, measures and packages Quadland.
///
/// The engine is REDOT_BIN, else GODOT_BIN, else `redot` or `godot` on the PATH. Failing those, Debian's is unpacked
/// into the user's cache.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Leaves a ready addon, with a release library, in addons/quadland
    Build,
    /// Opens the demo
    Demo(demo::Options),
    /// Runs the Rust tests, the headless and rendered scenes, and the whole-product checks
    Test(test::Options),
    /// Tests the Linux and Windows libraries of the zip, under qemu and Wine where it must
    TestPlatforms(test::Selection),
    /// Checks the formatting, lints and types of all Rust and GDScript
    Lint,
    /// Measures Quadland and its rivals side by side
    Bench(bench::Options),
    /// Makes the zip that users unpack into their projects
    Package(package::Options),
    /// Writes docs/reference from the editor's help, lists the engine functions that we call, and adds to the snapshots
    Reference,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Build => addon::build(),
        Task::Demo(options) => demo::run(&options),
        Task::Test(options) => test::run(&options),
        Task::TestPlatforms(selection) => cross::test::run(&selection),
        Task::Lint => lint::run(),
        Task::Bench(options) => bench::run(&options),
        Task::Package(options) => package::run(&options),
        Task::Reference => api::update(),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
