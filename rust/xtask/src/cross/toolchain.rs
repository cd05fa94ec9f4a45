//! Cargo with Zig as its C compiler and linker. Zig carries what it takes to link for each system, so no SDK is needed.

use std::iter;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{MACOS, Platform, WINDOWS};
use crate::stand_in::ENTRY;
use crate::{cache, files, process, workspace};

const ZIG: &str = "0.16.0";
const CARGO_ZIGBUILD: &str = "0.24.1";

/// The first macOS for Apple's own processors.
const OLDEST_MACOS: &str = "11.0";

/// Apart from the host's own builds, so that neither waits for the other.
const PRODUCTS: &str = "platforms";

pub struct Toolchain {
    /// A Python environment: both tools' makers publish them as wheels.
    tools: PathBuf,
}

impl Toolchain {
    pub fn fetch() -> Result<Self> {
        ensure!(cfg!(target_os = "linux"), "the other platforms are built on Linux");
        let tools = cache::folder(&format!("zig-{ZIG}-zigbuild-{CARGO_ZIGBUILD}"), |folder| {
            process::run(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
            let wheels = [format!("ziglang=={ZIG}"), format!("cargo-zigbuild=={CARGO_ZIGBUILD}")];
            process::run(Command::new(folder.join("bin/pip")).args(["install", "--quiet"]).args(wheels))
        })?;
        Ok(Self { tools })
    }

    /// Builds a platform's release library, and gives its path.
    pub fn build_library(&self, platform: &Platform) -> Result<PathBuf> {
        eprintln!("Building the library for {}", platform.name);
        let mut command = match *platform {
            WINDOWS => self.build_for_windows()?,
            MACOS => self.build_for_macos()?,
            _ => self.cargo(&["zigbuild", "--package", "quadland"], platform)?,
        };
        process::run(&mut command)?;
        Ok(workspace::target(PRODUCTS).join(platform.target).join("release").join(platform.library))
    }

    /// cargo-zigbuild drops rustc's list of exports. Without one, every symbol is exported, and a DLL has room for 65,535.
    fn build_for_windows(&self) -> Result<Command> {
        let exports = workspace::target(PRODUCTS).join("exports.def");
        files::write(&exports, format!("EXPORTS\n{ENTRY}\n"))?;
        let mut command = self.cargo(&["rustc", "--package", "quadland"], &WINDOWS)?;
        command.arg("--").arg(format!("-Clink-arg={}", exports.display()));
        Ok(command)
    }

    /// Zig's own linker for macOS exports every symbol, so Rust's does the linking, against Zig's list of the system's.
    fn build_for_macos(&self) -> Result<Command> {
        let mut find_zig = Command::new(self.python());
        let zig = process::output(find_zig.args(["-c", "import ziglang; print(ziglang.__path__[0])"]))?;
        let system = Path::new(zig.trim()).join("lib/libc/darwin/libSystem.tbd");
        let stubs = workspace::target(PRODUCTS).join("macos-stubs");
        // Rust asks for all of these. The C and maths libraries are part of libSystem, and nothing calls iconv.
        for name in ["System", "c", "m", "iconv"] {
            files::copy(&system, &stubs.join(format!("lib{name}.tbd")))?;
        }
        let flags = [
            "-Clinker=rust-lld",
            &format!("-Clink-arg=-L{}", stubs.display()),
            &format!("-Clink-args=-install_name @rpath/{}", MACOS.library),
        ];
        let mut command = self.cargo(&["zigbuild", "--package", "quadland"], &MACOS)?;
        command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS);
        Ok(command)
    }

    /// One of cargo-zigbuild's commands, in the release profile, for a platform.
    pub(super) fn cargo(&self, arguments: &[&str], platform: &Platform) -> Result<Command> {
        process::output(workspace::in_checkout("rustup").args(["target", "add"]).args(platform.rust_targets()))?;
        let target = Vec::from_iter(iter::once(platform.target).chain(platform.glibc)).join(".");
        let mut command = workspace::in_checkout(self.tools.join("bin/cargo-zigbuild"));
        command.args(arguments).args(["--locked", "--release", "--target", &target]);
        command.env("CARGO_TARGET_DIR", workspace::target(PRODUCTS));
        command.env("CARGO_ZIGBUILD_PYTHON_PATH", self.python());
        Ok(command)
    }

    pub(super) fn zig(&self) -> Command {
        Command::new(self.tools.join("bin/python-zig"))
    }

    fn python(&self) -> PathBuf {
        self.tools.join("bin/python3")
    }
}
