//! `.qland` files: opening one, and saving one.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use godot::classes::{Marshalls, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;
use quadland_elevation::Files;
use quadland_terrain::qland::{self, ReadSeek};
use quadland_terrain::source::{self, FileSource};
use quadland_terrain::{Map, Snapshot};

use super::files::{EngineFiles, check_writable, without_uid};
use super::recipe::fault_log;
use crate::error::{Checked, Refusal, require};
use crate::executor;
use crate::job::CdlodJob;

pub const EXTENSION: &str = "qland";

pub fn is_paged(path: &GString) -> bool {
    path.get_extension().to_lower() == EXTENSION
}

/// The ground of a file, and the options of the import that wrote it, if one did.
pub fn open(path: &GString) -> Checked<(Snapshot, Option<VarDictionary>)> {
    let name = path.to_string();
    let faults = fault_log(format!("cannot read \"{name}\": "));
    let open = move || -> io::Result<Box<dyn ReadSeek>> { Ok(Box::new(EngineFiles.open(&name)?)) };
    let source = FileSource::open(Arc::new(open), Some(on_disk(path)), faults)?;
    let notes = Some(source.notes()).filter(|notes| !notes.is_empty());
    let options = notes.and_then(|notes| Marshalls::singleton().base64_to_variant(&notes).try_to().ok());
    Ok((source.into_contents()?, options))
}

/// What an import leaves in its file, for [`open`].
pub fn import_notes(options: &VarDictionary) -> String {
    Marshalls::singleton().variant_to_base64(&options.to_variant()).to_string()
}

/// Checks the arguments, and starts the job.
pub fn save(map: &Map, path: &GString, precision: f32) -> Checked<Gd<CdlodJob>> {
    let (path, contents) = (without_uid(path), map.snapshot());
    let (size, most) = (contents.size(), qland::MAX_SAMPLES);
    require!(is_paged(&path), "path is \"{path}\"; it must end in .{EXTENSION}");
    check_writable(&path)?;
    require!(precision >= 0.0 && precision.is_finite(), "precision is {precision}; it must be finite, and 0 or more");
    require!(
        size.as_u64vec2().element_product() <= most,
        "the map has {} x {} samples, and a file holds at most {most}; save a cropped() part of it",
        size.x,
        size.y
    );
    let (map, target, name) = (map.clone(), on_disk(&path), path.to_string());
    Ok(CdlodJob::start(executor::for_map(&contents), move |progress| {
        let saved = source::save(&map, &contents, &target, precision, progress);
        outcome(saved, format_args!("CdlodHeightmap.save_paged: cannot write \"{name}\""))
    }))
}

/// The engine's code for how writing went. A failure is printed, unless it was asked for.
pub fn outcome(written: Result<(), qland::Error>, context: impl std::fmt::Display) -> Error {
    let code = match &written {
        Ok(()) => return Error::OK,
        Err(qland::Error::Cancelled) => return Error::ERR_SKIP,
        Err(qland::Error::Io(_)) => Error::ERR_FILE_CANT_WRITE,
        Err(qland::Error::Source(_)) => Error::ERR_FILE_CANT_READ,
        Err(_) => Error::ERR_INVALID_PARAMETER,
    };
    written.err().map(Refusal::from).inspect(|refusal| refusal.report(context));
    code
}

/// The system's name for a path. In a pack it names nothing.
pub fn on_disk(path: &GString) -> PathBuf {
    let path = if path.is_relative_path() { GString::from("res://").path_join(path) } else { path.clone() };
    ProjectSettings::singleton().globalize_path(&path).to_string().into()
}
