//! The heightmap resource.

mod dependencies;
mod editor;
mod files;
mod importer;
mod loading;
mod options;
mod picture;
mod shared;
mod storage;
mod writing;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::UVec2;
use godot::classes::Image;
use godot::prelude::*;
use quadland_cdlod::{Heightfield, SampleRect, with_workers};
use rayon::prelude::*;
use shared::lock;
pub use shared::{Change, FieldWatcher, SharedField, WatchedField};

use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt, require};

/// The heights of a new map.
const BLANK: [f32; 4] = [0.0; 4];

/// A grid of heights in metres, for a [CdlodTerrain].
///
/// Columns run along +x and rows along +z, so north is -z. A height of `NAN` is a hole.
///
/// An elevation file in the project is imported as a heightmap; for a picture, choose Heightmap under Import As. A
/// script can also read one with [method load_file]. Every method may be called from any thread.
#[derive(GodotClass)]
#[class(tool, base = Resource)]
pub struct CdlodHeightmap {
    /// The distance between samples along x and along z.
    #[var(get, set = cell_size_setter, usage_flags = [EDITOR], hint = NONE, hint_string = "suffix:m")]
    cell_size: PhantomVar<Vector2>,
    /// The saved form of the map, for the engine's use.
    #[var(rename = _data, get = _get_data, set = data_setter, usage_flags = [STORAGE, INTERNAL])]
    data: PhantomVar<VarDictionary>,

    field: SharedField,
    /// Saved data that could not be read. While the map is blank it is saved again as it came, so nothing is lost.
    unread: Mutex<Option<VarDictionary>>,
    /// Whether a worker's edit waits for the main thread to tell of it. A message for each would overflow the engine's queue.
    has_unannounced_edits: AtomicBool,
    /// The warnings that a held brush would otherwise give on every frame.
    given_warnings: Mutex<Vec<&'static str>>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for CdlodHeightmap {
    fn init(base: Base<Resource>) -> Self {
        let flat = Heightfield::new(UVec2::splat(2), BLANK.to_vec()).expect("2 x 2 zeros are a valid map");
        Self::with_field(base, flat)
    }
}

#[godot_api]
impl CdlodHeightmap {
    /// Reads an elevation file, or gives an error and `null`. `path` is `res://`, `user://` or absolute.
    ///
    /// The formats are PNG, JPEG, WebP, BMP, TGA, PGM, TIFF and GeoTIFF, EXR, SRTM `.hgt`, DTED, ESRI ASCII, XYZ text,
    /// grids with an ESRI or ENVI `.hdr`, and RAW, each also in a zip or gzip; and `.vrt`. Files beside it, such as a `.prj`
    /// or a world file, count too. A warning says what was assumed where a file is ambiguous.
    ///
    /// An exported game holds a project's files only as they were imported, so there it gives a copy of the imported map.
    #[func]
    fn load_file(path: GString) -> Option<Gd<Self>> {
        Self::load("load_file", &path, &VarDictionary::new())
    }

    /// Reads an elevation file as [method load_file] does, with these `options`:
    ///
    /// - `height_range`, a [Vector2]: the heights of black and white in files without units. The default is (0, 100).
    /// - `cell_size`, a [Vector2]: metres between samples. The default is the file's, or else 1.
    /// - `encoding`: `"grey"` (the default), `"terrarium"` or `"terrain_rgb"`.
    /// - `size`, a [Vector2i]: the columns and rows of a RAW file. The default is square.
    /// - `sample_type`: `"u8"`, `"u16"`, `"i16"` or `"f32"`, for RAW. The default follows the extension.
    /// - `byte_order`: `"little"` or `"big"`, for RAW. The default is the one that gives the smoother ground.
    /// - `nodata_value`, a [float]: one more stored value that marks a missing sample.
    /// - `nodata`: `"fill"` (the default) blends missing samples from their surroundings; `"hole"` keeps them.
    /// - `height_unit`: `"metres"`, `"feet"`, `"us_feet"`, `"cm"`, or the metres in one unit. The default is the file's.
    /// - `gap_height`, a [float]: the height between joined tiles, such as the sea's. The default, `NAN`, is a hole.
    #[func]
    fn load_file_with(path: GString, options: AnyDictionary) -> Option<Gd<Self>> {
        Self::load("load_file_with", &path, &options)
    }

    /// Reads the `bytes` of an elevation file, such as a download, with the `options` of [method load_file_with].
    #[func]
    fn load_buffer(bytes: PackedByteArray, options: AnyDictionary) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.load_buffer", || loading::load_buffer(bytes.as_slice(), &options)).map(Self::from_field)
    }

    /// Makes a map of a grey `image`. Black and white span `height_range`; a float image is metres as it is.
    ///
    /// The engine cuts a 16-bit PNG to 8 bits when it loads one as an image, and [method load_file] does not.
    #[func]
    fn from_image(
        image: Option<Gd<Image>>,
        #[opt(default = Vector2::new(0.0, 100.0))] height_range: Vector2,
    ) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_image", || picture::to_heightfield(image, height_range)).map(Self::from_field)
    }

    /// Makes a map of `size` samples from `heights`, which are given row by row.
    #[func]
    fn from_heights(size: Vector2i, heights: PackedFloat32Array) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_heights", || {
            // Most of a large copy's time goes to fresh pages of memory, which threads can take side by side.
            let (size, heights) = (map_size(size)?, heights.as_slice().par_iter().with_min_len(1 << 18).copied());
            Ok(Self::from_field(Heightfield::new(size, with_workers(|| heights.collect()))?))
        })
    }

    /// Makes a map of mountains. The same `size` and `seed` always give the same heights.
    #[func]
    fn from_noise(size: Vector2i, #[opt(default = 0)] seed: i64) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_noise", || {
            Ok(Self::from_field(Heightfield::from_noise(map_size(size)?, seed as u64)?))
        })
    }

    /// Returns the number of columns and rows.
    #[func]
    fn get_size(&self) -> Vector2i {
        self.field.read().size().as_ivec2().engine()
    }

    /// Returns [member cell_size].
    #[func]
    fn get_cell_size(&self) -> Vector2 {
        self.field.read().cell_size().engine()
    }

    /// Sets [member cell_size].
    #[func(gd_self)]
    fn set_cell_size(this: Gd<Self>, cell_size: Vector2) {
        if cell_size != this.bind().get_cell_size() {
            Self::edit(this, "CdlodHeightmap.set_cell_size", |field| Ok(field.set_cell_size(cell_size.glam())?));
        }
    }

    /// Returns the lowest and the highest sample, or `NAN` twice if every sample is a hole.
    #[func]
    fn get_height_range(&self) -> Vector2 {
        self.field.read().height_range().map_or(Vector2::splat(f32::NAN), |range| Vector2::new(range.min, range.max))
    }

    /// Returns the height in column `x` and row `z`, or `NAN` for a hole or a sample that is off the map.
    #[func]
    fn get_sample(&self, x: i64, z: i64) -> f32 {
        let [x, z] = [x, z].map(|index| u32::try_from(index).unwrap_or(u32::MAX));
        self.field.read().sample(UVec2::new(x, z))
    }

    /// Returns the heights in `rect`, row by row. It must lie inside the map.
    #[func]
    fn get_region(&self, rect: Rect2i) -> PackedFloat32Array {
        let heights = attempt("CdlodHeightmap.get_region", || Ok(self.field.read().region(sample_rect(rect)?)?));
        heights.unwrap_or_default().as_slice().into()
    }

    /// Overwrites the heights in `rect`, row by row. The edit reaches every terrain that uses the map.
    #[func(gd_self)]
    fn set_region(this: Gd<Self>, rect: Rect2i, heights: PackedFloat32Array) {
        Self::edit(this, "CdlodHeightmap.set_region", |field| {
            Ok(field.set_region(sample_rect(rect)?, heights.as_slice())?)
        });
    }

    /// Returns the saved form of the map, for the engine's use.
    #[func]
    fn _get_data(&self) -> VarDictionary {
        let field = self.field.read();
        let unread = lock(&self.unread).clone();
        unread.filter(|_| field.filled_heights() == BLANK).unwrap_or_else(|| storage::encode(&field))
    }

    /// Takes the saved form of a map, for the engine's use.
    #[func(gd_self)]
    fn _set_data(this: Gd<Self>, data: VarDictionary) {
        let path = this.get_path();
        let name = if path.is_empty() { "a saved map".to_owned() } else { format!("\"{path}\"") };
        let decoded = attempt(format_args!("CdlodHeightmap: cannot open {name}"), || storage::decode(&data));
        // It may hold objects with scripts, so it is dropped after the binding.
        let _replaced = std::mem::replace(&mut *lock(&this.bind().unread), decoded.is_none().then_some(data));
        if let Some((field, original_range)) = decoded {
            this.bind().field.write().replace(field, original_range);
        }
    }

    /// Emits `changed` for the edits that other threads have made, for the addon's use.
    #[func(gd_self)]
    fn _announce_edits(this: Gd<Self>) {
        if this.bind().has_unannounced_edits.swap(false, Ordering::AcqRel) {
            Self::announce_edit(this);
        }
    }
}

impl CdlodHeightmap {
    pub fn from_field(field: Heightfield) -> Gd<Self> {
        Gd::from_init_fn(|base| Self::with_field(base, field))
    }

    /// The heights. Terrains keep this handle, so new contents go in through `replace`, never as a new handle.
    pub fn field(&self) -> &SharedField {
        &self.field
    }

    /// Emits `changed`, always on the main thread, where listeners expect it.
    ///
    /// A listener may do anything to the map, such as reload it or drop it. So this takes a reference of its own, and the
    /// caller must hold neither a lock nor a binding.
    pub fn announce_edit(mut this: Gd<Self>) {
        if godot::init::is_main_thread() {
            editor::note_edit(&this);
            this.upcast::<Resource>().emit_changed();
        } else if !this.bind().has_unannounced_edits.swap(true, Ordering::AcqRel) {
            this.call_deferred("_announce_edits", &[]);
        }
    }

    /// Whether this is the first time that the map has cause for the warning on `topic`.
    pub fn is_first_warning(&self, topic: &'static str) -> bool {
        let mut given = lock(&self.given_warnings);
        let is_first = !given.contains(&topic);
        given.extend(is_first.then_some(topic));
        is_first
    }

    fn with_field(base: Base<Resource>, field: Heightfield) -> Self {
        let (cell_size, data, unread, has_unannounced_edits, given_warnings) = Default::default();
        Self { cell_size, data, field: SharedField::new(field), unread, has_unannounced_edits, given_warnings, base }
    }

    fn load(method: &str, path: &GString, options: &AnyDictionary) -> Option<Gd<Self>> {
        let context = format_args!("CdlodHeightmap.{method}: cannot load \"{path}\"");
        attempt(context, || loading::load_file(path, options)).map(Self::from_field)
    }

    fn edit(this: Gd<Self>, method: &str, change: impl FnOnce(&mut WatchedField) -> Checked<()>) {
        if attempt(method, || change(&mut this.bind().field.write())).is_some() {
            Self::announce_edit(this);
        }
    }

    fn cell_size_setter(&mut self, _: Vector2) {}

    fn data_setter(&mut self, _: VarDictionary) {}
}

// gdext wants a setter to take `&mut self`, which loses the calls that other threads make meanwhile. So it checks the
// type of each `_setter`, and these entries in its table of names have the engine call the real ones instead.
#[allow(non_upper_case_globals, reason = "gdext looks it up by the accessor's name")]
impl __godot_CdlodHeightmap_Funcs {
    const cell_size_setter: &str = "set_cell_size";
    const data_setter: &str = "_set_data";
}

fn map_size(size: Vector2i) -> Checked<UVec2> {
    require!(size.x >= 2 && size.y >= 2, "size is {} x {}; a map has at least 2 samples a side", size.x, size.y);
    Ok(size.glam().as_uvec2())
}

fn sample_rect(rect: Rect2i) -> Checked<SampleRect> {
    let (start, size) = (rect.position.glam(), rect.size.glam());
    require!(start.min(size).min_element() >= 0, "rect is {rect}; it must lie inside the map");
    Ok(SampleRect::new(start.as_uvec2(), size.as_uvec2()))
}
