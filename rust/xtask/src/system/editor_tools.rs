//! A level that is made by mouse in the real editor has the same ground when it is reopened, and in an exported game.

use std::path::Path;

use anyhow::Result;

use super::{editor, export, sample_files};
use crate::engine::{Engine, NO_SCREEN};
use crate::project::Project;
use crate::report::Outcome;
use crate::{files, workspace};

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    if !engine.can_render() {
        return Outcome::for_want_of(NO_SCREEN);
    }
    let project = Project::scratch(engine, "editor_tools")?;
    files::copy_folder(&workspace::path("tests/system/editor/addons"), &project.folder.join("addons"))?;
    project.install_addon(library)?;
    sample_files::write_geotiff(&project.folder.join("mountains.tif"))?;
    project.import()?;
    let edited = editor::test_in_a_window(&project, "res://tools_test.gd")?;
    Ok(edited + export::export_and_test(project, "res://game_test.gd")?)
}
