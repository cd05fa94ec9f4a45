//! The editor's importer, which makes a [`CdlodHeightmap`] of a file in the project.

mod dependencies;
mod progress;

pub use dependencies::reimport_changed;
use godot::classes::{DirAccess, FileAccess, IEditorImportPlugin};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use quadland_cdlod::SampleRect;
use quadland_elevation::Raster;
use quadland_terrain::source::{View, import};

use crate::error::{Checked, attempt};
use crate::heightmap::options::{self, BYTE_ORDERS, Choices, ENCODINGS, NODATA_RULES, SAMPLE_TYPES};
use crate::heightmap::{CdlodHeightmap, files, loading, paged};

const IMPORTER_NAME: &str = "quadland.heightmap";

const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "bmp", "tga", "pgm", "tif", "tiff"];
const HEADERLESS: &[&str] = &["raw", "r16", "r32"];
/// The editor looks only at the last extension, so taking `.hgt.zip` would mean taking every zip in the project.
const IN_METRES: &[&str] = &["exr", "asc", "hgt", "flt", "bil", "bip", "bsq", "dt0", "dt1", "dt2", "xyz", "vrt"];
const EXTENSIONS: [&[&str]; 3] = [PICTURES, HEADERLESS, IN_METRES];

const AUTO: &str = "auto";

/// Imports elevation files.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorImportPlugin)]
pub struct CdlodHeightmapImporter {}

#[godot_api]
impl IEditorImportPlugin for CdlodHeightmapImporter {
    fn get_importer_name(&self) -> GString {
        IMPORTER_NAME.into()
    }

    fn get_visible_name(&self) -> GString {
        "Heightmap".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        EXTENSIONS.concat().into_iter().map(GString::from).collect()
    }

    /// Below the texture importer's 1, so that a picture stays a texture until its owner chooses otherwise.
    fn get_priority(&self) -> f32 {
        0.5
    }

    fn get_resource_type(&self) -> GString {
        CdlodHeightmap::class_id().to_gstring()
    }

    fn get_save_extension(&self) -> GString {
        paged::EXTENSION.into()
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    /// Before textures, so that a grid's `.hdr` file is hidden from their importer in time.
    fn get_import_order(&self) -> i32 {
        -1
    }

    /// One import uses every core, and only the main thread can show its progress.
    fn can_import_threaded(&self) -> bool {
        false
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        dock_options().iter().map(DockOption::describe).collect()
    }

    fn get_option_visibility(&self, path: GString, name: StringName, _options: VarDictionary) -> bool {
        let extension = path.get_extension().to_lower().to_string();
        let is_among = |extensions: &[&str]| extensions.contains(&extension.as_str());
        // The project settings ask with no path, for the defaults.
        path.is_empty()
            || match name.to_string().as_str() {
                "height_range" => is_among(PICTURES) || is_among(HEADERLESS),
                "encoding" => is_among(PICTURES),
                "size" | "sample_type" | "byte_order" => is_among(HEADERLESS),
                "gap_height" => extension == "vrt",
                _ => true,
            }
    }

    /// It takes no `self`, as the editor handles events during a long import and may call the importer.
    #[func(gd_self)]
    fn import(
        _this: Gd<Self>,
        source: GString,
        save_path: GString,
        dock: VarDictionary,
        _: Array<GString>,
        _: Array<GString>,
    ) -> Error {
        let mut options = VarDictionary::new();
        for option in dock_options() {
            if let Some(value) = dock.get(option.name).filter(|value| *value != option.default) {
                options.set(option.name, &value);
            }
        }
        dependencies::record(&source, &options::parse(&options).map(|options| options.reading).unwrap_or_default());
        let method = format_args!("CdlodHeightmap: cannot import \"{source}\"");
        let Some((raster, rect)) = attempt(method, || open(&source, &options)) else { return Error::ERR_PARSE_ERROR };
        let target = GString::from(&format!("{save_path}.{}", paged::EXTENSION));
        let (path, notes) = (paged::on_disk(&target), paged::import_notes(&options));
        let written = progress::show_during(&source, move |progress| import(raster, rect, &path, 0.0, notes, progress));
        match paged::outcome(written, method) {
            Error::OK => return Error::OK,
            Error::ERR_SKIP => return progress::after_cancel(&source, &target),
            Error::ERR_FILE_CANT_READ => return Error::ERR_PARSE_ERROR,
            _ => {}
        }
        if FileAccess::file_exists(&target) {
            DirAccess::remove_absolute(&target);
        }
        // The editor never retries an import that returned an error. It does retry one whose result is missing.
        Error::OK
    }
}

/// A file dialog's filter for every file that a map can be read from, and those with `other_endings`.
pub fn elevation_filter(other_endings: &[&str]) -> String {
    let endings = [&EXTENSIONS.concat(), &["zip", "gz"][..], other_endings].concat();
    format!("*.{};Elevation files", endings.join(",*."))
}

/// The samples to write. Refining them is left to the loader, as it would multiply the file's size.
fn open(source: &GString, given: &VarDictionary) -> Checked<(Raster, SampleRect)> {
    let options = options::parse(given)?;
    let raster = files::open_raster(source, &options.reading)?;
    let rect = loading::wanted_part(&raster, &options);
    View::Refined(options.refinement).pyramid(View::Crop(rect).pyramid(raster.size())?.size())?;
    Ok((raster, rect))
}

/// A row of the Import dock. At its default it is left out of the load's options, which lets zero stand for "the file's".
struct DockOption {
    name: &'static str,
    default: Variant,
    hint: PropertyHint,
    hint_text: String,
}

fn dock_options() -> [DockOption; 13] {
    [
        DockOption::plain("height_range", Vector2::new(0.0, 100.0), "suffix:m"),
        DockOption::plain("cell_size", Vector2::ZERO, "suffix:m"),
        DockOption::choice("encoding", None, ENCODINGS),
        DockOption::plain("size", Vector2i::ZERO, ""),
        DockOption::choice("sample_type", Some(AUTO), SAMPLE_TYPES),
        DockOption::choice("byte_order", Some(AUTO), BYTE_ORDERS),
        DockOption::choice("nodata", None, NODATA_RULES),
        // This value is always missing, so as a default it changes nothing.
        DockOption::plain("nodata_value", -32768.0, ""),
        DockOption::choice("height_unit", Some(AUTO), &[("metres", ()), ("feet", ()), ("us_feet", ()), ("cm", ())]),
        // The dock cannot show NAN, so the same value stands for a hole.
        DockOption::plain("gap_height", -32768.0, "suffix:m"),
        DockOption::plain("crop", Rect2i::default(), ""),
        DockOption {
            hint: PropertyHint::ENUM,
            ..DockOption::plain("refine", 1, "None:1,2:2,4:4,8:8,16:16,32:32,64:64")
        },
        DockOption { hint: PropertyHint::RANGE, ..DockOption::plain("roughness", 1.0, "0,16,0.01") },
    ]
}

impl DockOption {
    fn plain(name: &'static str, default: impl ToGodot, hint_text: &str) -> Self {
        Self { name, default: default.to_variant(), hint: PropertyHint::NONE, hint_text: hint_text.to_owned() }
    }

    /// The first word is the default.
    fn choice<T>(name: &'static str, extra_word: Option<&str>, choices: Choices<T>) -> Self {
        let words: Vec<_> = extra_word.into_iter().chain(choices.iter().map(|(word, _)| *word)).collect();
        Self { name, default: words[0].to_variant(), hint: PropertyHint::ENUM, hint_text: words.join(",") }
    }

    fn describe(&self) -> AnyDictionary {
        let description = vdict! {
            "name" => self.name,
            "default_value" => &self.default,
            "property_hint" => self.hint.ord(),
            "hint_string" => self.hint_text.as_str(),
        };
        description.upcast_any_dictionary()
    }
}
