//! What `ffi::Attachment` assumes of gdext and the engine still holds.

use std::path::Path;

use anyhow::Result;

use super::{install_example, run_script};
use crate::engine::Engine;
use crate::project::Project;
use crate::report::Outcome;

pub fn check(engine: &Engine, _library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "attachment")?;
    install_example(&project, "probe")?;
    run_script(&project, "order_test.gd")
}
