//! The engine classes of the Quadland addon. They convert, validate and forward; the algorithms are in the other crates.

mod convert;
mod error;
mod ffi;
mod heightmap;
#[cfg(debug_assertions)]
mod help;
mod index;
mod terrain;
mod tree;

#[allow(unsafe_code, missing_docs, reason = "gdext generates the library's C entry point")]
mod entry {
    use godot::prelude::*;

    struct Quadland;

    // SAFETY: this is the library's only entry point, and the engine calls it through the `.gdextension` file.
    #[gdextension(entry_symbol = quadland_init)]
    unsafe impl ExtensionLibrary for Quadland {
        #[cfg(debug_assertions)]
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Editor {
                crate::help::write_if_asked();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                quadland_cdlod::stop_workers();
            }
        }
    }
}
