//! Debian's Godot, with its export template and Mesa, in the user's cache.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{cache, debian};

/// The suite of Debian that has Godot 4.
pub const SUITE: &str = "forky";

pub const EDITOR: &str = "usr/bin/godot";
const TEMPLATE: &str = "usr/bin/godot-template-release";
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

pub struct Prefix(PathBuf);

impl Prefix {
    /// Gives the cached prefix, after filling it if this is the first time.
    pub fn unpack() -> Result<Self> {
        let folder = cache::folder(&format!("godot-{SUITE}"), |prefix| {
            debian::unpack(prefix, SUITE, None, &PACKAGES)?;
            debian::relocate(prefix, &[EDITOR, TEMPLATE])
        });
        folder.map(Self)
    }

    pub fn editor(&self) -> PathBuf {
        self.0.join(EDITOR)
    }

    pub fn template(&self) -> PathBuf {
        self.0.join(TEMPLATE)
    }

    /// Points the graphics loaders at this prefix's Mesa, which matches its C library.
    pub fn lend_drivers(&self, command: &mut Command) {
        command
            .env("VK_DRIVER_FILES", self.0.join("usr/share/vulkan/icd.d"))
            .env("LIBGL_DRIVERS_PATH", debian::libraries(&self.0).join("dri"))
            .env("__EGL_VENDOR_LIBRARY_DIRS", self.0.join("usr/share/glvnd/egl_vendor.d"));
    }
}
