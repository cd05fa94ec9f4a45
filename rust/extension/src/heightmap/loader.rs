//! Has the engine's `load` open `.qland` files.

use std::sync::OnceLock;

use godot::classes::{IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use super::paged::{EXTENSION, is_paged, open};
use super::recipe::{Made, Recipe};
use super::{CdlodHeightmap, loading, options};
use crate::error::{Checked, attempt};

/// An imported map of up to so many pages, 4,097 x 4,097 samples, is read whole: it then draws in full in its first frame.
const MOST_WHOLE_PAGES: usize = 256;

static LOADER: OnceLock<InstanceId> = OnceLock::new();

/// Lets `load` open a `.qland`, which also has the editor export it.
pub fn add_loader() {
    let loader = CdlodPagedLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    LOADER.get_or_init(|| loader.instance_id());
}

pub fn remove_loader() {
    if let Some(loader) = LOADER.get().and_then(|&id| Gd::<ResourceFormatLoader>::try_from_instance_id(id).ok()) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct CdlodPagedLoader {}

#[godot_api]
impl IResourceFormatLoader for CdlodPagedLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from(EXTENSION)].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "Resource" || class == CdlodHeightmap::class_id().to_string_name()
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_paged(&path) { CdlodHeightmap::class_id().to_gstring() } else { GString::new() }
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        let map = attempt(format_args!("CdlodHeightmap: cannot open \"{path}\""), || load(&path));
        map.map_or(Error::ERR_FILE_CORRUPT.to_variant(), |map| map.to_variant())
    }
}

fn load(path: &GString) -> Checked<Gd<CdlodHeightmap>> {
    let (contents, imported_with) = open(path)?;
    let Some(imported_with) = imported_with else {
        return Ok(CdlodHeightmap::create(Made { contents, recipe: Recipe::Paged(path.clone()) }));
    };
    // A saved copy must not change, or break, with the next import. So it holds the heights, if any file can.
    let made = match contents.fits_an_array() {
        true if contents.pyramid().pages(0).area() <= MOST_WHOLE_PAGES => contents.into_whole()?.into(),
        true => contents.into(),
        false => Made { contents, recipe: Recipe::Paged(path.clone()) },
    };
    let mut map = CdlodHeightmap::create(loading::refined(made, &options::parse(&imported_with)?)?);
    map.set_meta(loading::IMPORT_OPTIONS, &imported_with.to_variant());
    Ok(map)
}
