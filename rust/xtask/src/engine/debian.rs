//! Debian's Godot, unpacked into the user's cache without root.
//!
//! It comes from a newer suite than the host's and needs that suite's C library, so it gets a prefix of its own with
//! everything that it loads, Mesa included.

use std::env::{self, consts::ARCH};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{files, process};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: [&str; 8] = [
    "godot",
    "godot-template-release",
    "libegl1",
    "libgl1",
    "libgl1-mesa-dri",
    "libvulkan1",
    "mesa-vulkan-drivers",
    "patchelf",
];

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

pub struct Prefix(PathBuf);

impl Prefix {
    /// Gives the cached prefix, after filling it if this is the first time.
    pub fn unpack() -> Result<Self> {
        let cache = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
            .or_else(|| Some(env::home_dir()?.join(".cache")))
            .context("there is no home folder to keep an engine in")?
            .join("quadland");
        fs::create_dir_all(&cache)?;
        let only_unpacker = File::create(cache.join("lock"))?;
        only_unpacker.lock()?;

        let prefix = Self(cache.join(format!("godot-{SUITE}")));
        let complete = prefix.0.join("complete");
        if !complete.exists() {
            eprintln!("No engine found. Unpacking Debian's Godot into {}", prefix.0.display());
            files::remove(&prefix.0)?;
            prefix.download()?;
            prefix.relocate()?;
            files::write(&complete, "")?;
        }
        Ok(prefix)
    }

    pub fn editor(&self) -> PathBuf {
        self.0.join("usr/bin/godot")
    }

    pub fn template(&self) -> PathBuf {
        self.0.join("usr/bin/godot-template-release")
    }

    /// Points the graphics loaders at this prefix's Mesa, which matches its C library.
    pub fn lend_drivers(&self, command: &mut Command) {
        command
            .env("VK_DRIVER_FILES", self.0.join("usr/share/vulkan/icd.d"))
            .env("LIBGL_DRIVERS_PATH", self.libraries().join("dri"))
            .env("__EGL_VENDOR_LIBRARY_DIRS", self.0.join("usr/share/glvnd/egl_vendor.d"));
    }

    fn libraries(&self) -> PathBuf {
        self.0.join(format!("usr/lib/{ARCH}-linux-gnu"))
    }

    /// Runs apt on a state of its own, in which nothing is installed, so that it fetches every dependency.
    fn download(&self) -> Result<()> {
        let state = self.0.join("apt");
        files::write(&state.join("status"), "")?;
        files::write(&state.join("sources.list"), format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?))?;
        for folder in ["lists/partial", "cache/archives/partial", "no-parts"] {
            fs::create_dir_all(state.join(folder))?;
        }
        let apt = || {
            let mut command = Command::new("apt-get");
            for (option, name) in [
                ("Etc::SourceList", "sources.list"),
                ("Etc::SourceParts", "no-parts"),
                ("State::Lists", "lists"),
                ("State::status", "status"),
                ("Cache", "cache"),
            ] {
                command.arg("-o").arg(format!("Dir::{option}={}", state.join(name).display()));
            }
            command
        };
        process::output(apt().arg("update"))?;
        process::output(apt().args(["install", "--yes", "--download-only", "--no-install-recommends"]).args(PACKAGES))?;

        let archives = state.join("cache/archives");
        for package in files::list(&archives)?.iter().filter(|name| name.ends_with(".deb")) {
            process::run(Command::new("dpkg").arg("--extract").arg(archives.join(package)).arg(&self.0))?;
        }
        files::remove(&state)
    }

    /// Writes the prefix into the programs. `LD_LIBRARY_PATH` would also reach, and break, the programs that they start.
    fn relocate(&self) -> Result<()> {
        let libraries = self.libraries();
        let in_libraries = |prefixes: &[&str]| -> Result<Vec<PathBuf>> {
            let wanted = |path: &Path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                !path.is_symlink() && path.is_file() && prefixes.iter().any(|prefix| name.starts_with(prefix))
            };
            Ok(fs::read_dir(&libraries)?.flatten().map(|entry| entry.path()).filter(|path| wanted(path)).collect())
        };
        let loader = in_libraries(&["ld-linux"])?.pop().context("Debian's C library came without a loader")?;
        let patchelf = || {
            let mut command = Command::new(&loader);
            command.arg("--library-path").arg(&libraries).arg(self.0.join("usr/bin/patchelf"));
            command
        };

        let search_path = env::join_paths([&libraries, &libraries.join("pulseaudio")])?;
        for program in [self.editor(), self.template()] {
            let mut command = patchelf();
            command.arg("--set-interpreter").arg(&loader).args(["--force-rpath", "--set-rpath"]).arg(&search_path);
            process::run(command.arg(program))?;
        }
        // These carry search paths of their own, which would hide the program's.
        in_libraries(&["libpulse", "libLLVM"])?
            .iter()
            .try_for_each(|library| process::run(patchelf().arg("--remove-rpath").arg(library)))
    }
}

/// The mirror that the host's own packages come from.
fn mirror() -> Result<String> {
    let arguments = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let sources = process::output(Command::new("apt-get").args(arguments))?;
    let mirror = sources.lines().find(|source| source.trim_end_matches('/').ends_with("/debian"));
    mirror
        .map(str::to_owned)
        .context("apt has no Debian mirror; install Redot or Godot, and set REDOT_BIN or GODOT_BIN")
}
