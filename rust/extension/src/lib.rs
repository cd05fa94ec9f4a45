//! The engine classes of the Quadland addon. They convert, validate and forward; the algorithms are in the other crates.

mod callback;
mod convert;
mod display;
mod edited;
mod editor;
mod error;
mod executor;
mod ffi;
mod heightmap;
mod hits;
mod index;
mod job;
mod scatter;
mod terrain;
mod tree;

use godot::init::InitStage;
use quadland_terrain::locks;

/// Runs as the engine reaches each stage of its start, once that stage's classes are registered.
fn start(stage: InitStage) {
    if stage == InitStage::Scene {
        ffi::check_methods_called_by_name();
        heightmap::add_loader();
    }
    #[cfg(debug_assertions)]
    if stage == InitStage::Editor {
        ffi::write_help_if_asked();
    }
}

/// Runs as the engine leaves each stage, while that stage's classes are still registered.
fn stop(stage: InitStage) {
    if stage == InitStage::Scene {
        executor::stop();
        quadland_cdlod::stop_workers();
        job::release_all();
        heightmap::remove_loader();
        terrain::navigation::remove_parser();
        terrain::release_meshes();
    }
}
