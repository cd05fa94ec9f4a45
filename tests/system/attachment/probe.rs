//! An extension of its own that records the order in which an object's parts are dropped.

#![allow(unsafe_code, missing_docs, reason = "gdext generates the library's C entry point")]

#[allow(dead_code, reason = "only a part of it is under test")]
#[path = "../../../rust/extension/src/ffi/attachment.rs"]
mod attachment;

use std::sync::Mutex;

use godot::prelude::*;

use attachment::Attachment;

static DROPPED: Mutex<Vec<&str>> = Mutex::new(Vec::new());

static ATTACHED: Attachment<Attached> = Attachment::new();

#[derive(Default)]
struct Attached;

impl Drop for Attached {
    fn drop(&mut self) {
        DROPPED.lock().unwrap().push("attachment");
    }
}

#[derive(GodotClass)]
#[class(init)]
struct Probe {
    base: Base<RefCounted>,
}

#[godot_api]
impl Probe {
    #[func]
    fn attach(&self) {
        ATTACHED.on_base(&self.base);
    }

    #[func]
    fn take_dropped() -> PackedStringArray {
        DROPPED.lock().unwrap().drain(..).map(GString::from).collect()
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        DROPPED.lock().unwrap().push("Rust part");
    }
}

// SAFETY: this is the library's only entry point.
#[gdextension]
unsafe impl ExtensionLibrary for Probe {}
