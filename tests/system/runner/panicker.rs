//! An extension of its own with a method that panics, to show that the test runner notices.

#![allow(unsafe_code, missing_docs, reason = "gdext generates the library's C entry point")]

use godot::prelude::*;

#[derive(GodotClass)]
#[class(init)]
struct Panicker;

#[godot_api]
impl Panicker {
    #[func]
    fn panic() {
        panic!("on purpose");
    }
}

// SAFETY: this is the library's only entry point.
#[gdextension]
unsafe impl ExtensionLibrary for Panicker {}
