//! Building for every desktop platform on one Linux machine, and running there what can be run.

mod emulators;
pub mod test;
mod toolchain;

pub use toolchain::Toolchain;

#[derive(PartialEq)]
pub struct Platform {
    /// Its key in `quadland.gdextension`, and its folder in the addon's `bin`.
    pub name: &'static str,
    library: &'static str,
    /// The Rust target, or `universal2-apple-darwin` for both of Apple's in one file.
    target: &'static str,
    /// The oldest C library that it runs on.
    glibc: Option<&'static str>,
}

const GLIBC: Option<&str> = Some("2.28");

const LINUX_X86_64: Platform =
    Platform { name: "linux.x86_64", library: "libquadland.so", target: "x86_64-unknown-linux-gnu", glibc: GLIBC };
const LINUX_ARM64: Platform =
    Platform { name: "linux.arm64", library: "libquadland.so", target: "aarch64-unknown-linux-gnu", glibc: GLIBC };
const WINDOWS: Platform =
    Platform { name: "windows.x86_64", library: "quadland.dll", target: "x86_64-pc-windows-gnullvm", glibc: None };
const MACOS: Platform =
    Platform { name: "macos", library: "libquadland.dylib", target: "universal2-apple-darwin", glibc: None };

pub const PLATFORMS: [Platform; 4] = [WINDOWS, LINUX_X86_64, LINUX_ARM64, MACOS];

impl Platform {
    /// Where its library lies in the addon.
    pub fn place(&self) -> String {
        format!("bin/{}/{}", self.name, self.library)
    }

    fn rust_targets(&self) -> Vec<&'static str> {
        if *self == MACOS { vec!["x86_64-apple-darwin", "aarch64-apple-darwin"] } else { vec![self.target] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{addon, files, workspace};

    #[test]
    fn the_engine_looks_for_each_library_where_the_zip_has_it() {
        let list = files::read(&workspace::path(addon::FOLDER).join("quadland.gdextension")).unwrap();
        for platform in PLATFORMS {
            let entry = format!("{} = \"{}\"", platform.name, platform.place());
            assert!(list.lines().any(|line| line == entry), "{entry}");
        }
    }
}
