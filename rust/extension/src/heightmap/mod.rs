//! The heightmap resource.

mod edits;
mod export;
pub mod files;
mod generator;
mod loader;
pub mod loading;
mod making;
pub mod options;
pub mod paged;
mod picture;
mod recipe;
mod storage;
pub mod writing;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::UVec2;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
pub use loader::{add_loader, remove_loader};
pub use picture::format_of;
use quadland_cdlod::SampleRect;
use quadland_terrain::source::View;
use quadland_terrain::{Map, Snapshot, Version};
use recipe::{Made, Recipe};
use storage::Decoded;

use crate::callback;
use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt, require};
use crate::ffi::{accessor_names, by_name};
use crate::job::CdlodJob;
use crate::locks::lock;

/// The greatest budget, in MiB: a tebibyte.
const MOST_BUDGET: i64 = 1 << 20;

/// A grid of heights in metres, for a [CdlodTerrain].
///
/// Columns run along +x and rows along +z, so north is -z. A height of `NAN` is a hole.
///
/// An elevation file in the project is imported as a heightmap; for a picture, choose Heightmap under Import As. A
/// script can also read one with [method load_file], or join many with [method from_files].
///
/// A map has up to 16,777,217 samples a side. A paged, generated, refined or cropped one keeps only its pages in use in
/// memory, and is saved as its recipe and its edits. Every method works on every kind, and may be called from any thread.
#[derive(GodotClass)]
#[class(tool, base = Resource)]
pub struct CdlodHeightmap {
    /// The distance between samples along x and along z.
    #[var(get, set = cell_size_setter, usage_flags = [EDITOR], hint = NONE, hint_string = "suffix:m")]
    cell_size: PhantomVar<Vector2>,
    /// The most MiB that are kept of pages that can be fetched again. Edits, and a map that is all in memory, do not count.
    #[var(get, set = budget_setter, usage_flags = [DEFAULT], hint = RANGE, hint_string = "1,4096,1,or_greater,suffix:MiB")]
    memory_budget: PhantomVar<i64>,
    /// The saved form of the map, for the engine's use.
    #[var(rename = _data, get = _get_data, set = data_setter, usage_flags = [STORAGE, INTERNAL])]
    data: PhantomVar<VarDictionary>,

    map: Map,
    recipe: Mutex<Recipe>,
    /// Saved data that could not be read. Until the map changes it is saved again as it came, so nothing is lost.
    unread: Mutex<Option<(VarDictionary, Version)>>,
    /// Whether a worker's edit waits for the main thread to tell of it. A message for each would overflow the engine's queue.
    has_unannounced_edits: AtomicBool,
    /// The map as the signals last told of it.
    announced: Mutex<Version>,
    /// The warnings that a held brush would otherwise give on every frame.
    given_warnings: Mutex<Vec<&'static str>>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for CdlodHeightmap {
    fn init(base: Base<Resource>) -> Self {
        Self::with(base, Snapshot::of_heights(UVec2::splat(2), &[0.0; 4]).expect("2 x 2 zeros are a valid map").into())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_ours = property.property_name == "cell_size" || property.property_name == "memory_budget";
        if is_ours && paged::is_paged(&self.base().get_path()) {
            property.usage |= PropertyUsageFlags::READ_ONLY;
        }
    }
}

#[godot_api]
impl CdlodHeightmap {
    /// Emitted on the main thread, before `changed`, after an edit of heights, holes, paint or tint. `rect` holds every
    /// sample that may differ. Edits that other threads make within a frame share one signal.
    #[signal]
    fn region_changed(rect: Rect2i);

    /// Returns the number of columns and rows.
    #[func]
    fn get_size(&self) -> Vector2i {
        self.map.snapshot().size().as_ivec2().engine()
    }

    /// Returns [member cell_size].
    #[func]
    fn get_cell_size(&self) -> Vector2 {
        self.map.snapshot().cell_size().engine()
    }

    /// Sets [member cell_size].
    #[func(gd_self)]
    fn set_cell_size(this: Gd<Self>, cell_size: Vector2) {
        if cell_size != this.bind().get_cell_size() {
            Self::edit(this, "CdlodHeightmap.set_cell_size", |map| Ok(map.set_cell_size(cell_size.glam())?));
        }
    }

    /// Returns [member memory_budget].
    #[func]
    fn get_memory_budget(&self) -> i64 {
        (self.map.budget() >> 20) as i64
    }

    /// Sets [member memory_budget].
    #[func]
    fn set_memory_budget(&self, mebibytes: i64) {
        if let Some(bytes) = attempt("CdlodHeightmap.set_memory_budget", || budget_bytes("memory_budget", mebibytes)) {
            self.map.set_budget(bytes);
        }
    }

    /// Returns the lowest and the highest sample, or `NAN` twice if every sample is a hole. For a generated map it is the
    /// stated range, and for a refined one a range that holds every sample.
    #[func]
    fn get_height_range(&self) -> Vector2 {
        self.map.snapshot().height_range().map_or(Vector2::splat(f32::NAN), |range| Vector2::new(range.min, range.max))
    }

    /// Returns the height in column `x` and row `z`, or `NAN` for a hole or a sample that is off the map.
    // Whatever may run a generator holds a reference to the map, since the generator may drop the last other one.
    #[func(gd_self)]
    fn get_sample(this: Gd<Self>, x: i64, z: i64) -> f32 {
        let [x, z] = [x, z].map(|index| u32::try_from(index).unwrap_or(u32::MAX));
        this.bind().map.snapshot().sample(UVec2::new(x, z))
    }

    /// Returns the heights in `rect`, row by row. It must lie inside the map. On a refined or generated
    /// map, or one too large for an array, a call takes at most 67,108,864 samples, and 262,144 along a side.
    #[func(gd_self)]
    fn get_region(this: Gd<Self>, rect: Rect2i) -> PackedFloat32Array {
        let heights =
            attempt("CdlodHeightmap.get_region", || Ok(this.bind().map.snapshot().region(sample_rect(rect)?)?.values));
        heights.unwrap_or_default().as_slice().into()
    }

    /// Overwrites the heights in `rect`, row by row. The edit reaches every terrain that uses the map.
    #[func(gd_self)]
    fn set_region(this: Gd<Self>, rect: Rect2i, heights: PackedFloat32Array) {
        Self::edit(
            this,
            "CdlodHeightmap.set_region",
            |map| Ok(map.set_region(sample_rect(rect)?, heights.as_slice())?),
        );
    }

    /// Starts to write the map as a `.qland` file, with its edits, holes and location. It may have up to 2⁴⁰ samples.
    ///
    /// A `precision` of 0 is bit for bit. Otherwise the file is smaller, and no height moves by more than so many metres.
    #[func]
    fn save_paged(&self, path: GString, #[opt(default = 0.0)] precision: f32) -> Option<Gd<CdlodJob>> {
        attempt("CdlodHeightmap.save_paged", || paged::save(&self.map, &path, precision))
    }

    /// Returns the saved form of the map, for the engine's use.
    // Not `gd_self`: the engine reads it on an object that nothing holds yet, and letting go would then free that.
    #[func]
    fn _get_data(&self) -> VarDictionary {
        lock(&self.recipe).count_read();
        let Made { contents, recipe } = self.made();
        let encoded = || attempt("CdlodHeightmap: cannot save the map", || storage::encode(&contents, &recipe));
        self.unread_data(contents.version()).or_else(encoded).unwrap_or_default()
    }

    /// Takes the saved form of a map, for the engine's use.
    #[func(gd_self)]
    fn _set_data(this: Gd<Self>, data: VarDictionary) {
        let (path, map) = (this.get_path(), this.bind().map.clone());
        let name = if path.is_empty() { "a saved map".to_owned() } else { format!("\"{path}\"") };
        // What is replaced may hold objects with scripts, so it is dropped after the last binding.
        let replaced = attempt(format_args!("CdlodHeightmap: cannot open {name}"), || {
            let Made { contents, recipe } = match storage::decode(&data)? {
                Decoded::Map(made) => *made,
                Decoded::Orphan(cause) => {
                    godot_warn!(
                        "CdlodHeightmap: {name} is blank, as {cause}. Its edits are kept, and saved as they are."
                    );
                    return Ok(None);
                }
            };
            let old_contents = map.replace(contents)?;
            follow_base(&this, &recipe);
            *lock(&this.bind().announced) = map.snapshot().version();
            Ok(Some((old_contents, std::mem::replace(&mut *lock(&this.bind().recipe), recipe))))
        });
        let replaced = replaced.flatten();
        // A map that has ground keeps it, and is saved with it.
        let latest = map.snapshot();
        // Data that holds this very map would keep it alive for ever.
        let base = data.get("base").and_then(|base| base.try_to::<Gd<Self>>().ok());
        let is_circular = base.is_some_and(|base| base.bind().map.stands_on(&map));
        let unread = (replaced.is_none() && is_blank(&latest) && !is_circular).then(|| (data, latest.version()));
        let _replaced_data = std::mem::replace(&mut *lock(&this.bind().unread), unread);
    }

    /// Emits `changed` for the edits that other threads have made, for the addon's use.
    #[func(gd_self)]
    fn _announce_edits(this: Gd<Self>) {
        if this.bind().has_unannounced_edits.swap(false, Ordering::AcqRel) {
            Self::announce_edit(this);
        }
    }

    /// Emits the signals for a change of the map that this one is made from, for the addon's use.
    #[func(gd_self)]
    fn _announce_base(this: Gd<Self>) {
        Self::emit_signals(this);
    }
}

impl CdlodHeightmap {
    /// The heights. Terrains keep this handle, so new contents go in through `replace`, never as a new handle.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Emits the signals, always on the main thread, where listeners expect them.
    ///
    /// A listener may do anything to the map, such as reload it or drop it. So this takes a reference of its own, and the
    /// caller must hold neither a lock nor a binding.
    pub fn announce_edit(mut this: Gd<Self>) {
        if godot::init::is_main_thread() {
            crate::edited::note(this.instance_id());
            Self::emit_signals(this);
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

    /// The map that a `derived` one reads.
    pub fn derived_from(&self) -> Option<Gd<Self>> {
        let Recipe::View { base, view: View::Same } = &*lock(&self.recipe) else { return None };
        Some(base.clone())
    }

    /// Whether it has no ground of its own, as its data did not open or its base has another size.
    pub fn is_stand_in(&self) -> bool {
        let map = self.map.snapshot();
        self.unread_data(map.version()).is_some() || self.derived_from().is_some() && map.mirrored().is_none()
    }

    /// The data that did not open, while that is what saving this version of the map writes.
    fn unread_data(&self, now: Version) -> Option<VarDictionary> {
        let (data, blank) = lock(&self.unread).clone()?;
        // A stroke on the blank that stands in for a derived map must not cost the user all their earlier ones.
        (blank == now || storage::is_derived(&data) && blank.lineage == now.lineage).then_some(data)
    }

    fn emit_signals(this: Gd<Self>) {
        callback::announce("CdlodHeightmap", || {
            let map = this.bind().map.snapshot();
            let seen = std::mem::replace(&mut *lock(&this.bind().announced), map.version());
            let changed = map.bounds_of_change(seen);
            drop(map);
            let mut this = this.upcast::<Resource>();
            if let Some(rect) = changed {
                let rect = Rect2i::new(rect.start.as_ivec2().engine(), rect.size().as_ivec2().engine());
                this.emit_signal("region_changed", vslice![rect]);
            }
            this.emit_changed();
        });
    }

    pub fn of_ground(ground: Snapshot) -> Gd<Self> {
        Self::create(ground.into())
    }

    fn create(made: Made) -> Gd<Self> {
        let recipe = made.recipe.clone();
        let this = Gd::from_init_fn(|base| Self::with(base, made));
        follow_base(&this, &recipe);
        this
    }

    fn with(base: Base<Resource>, Made { contents, recipe }: Made) -> Self {
        let (map, recipe) = (Map::new(contents), Mutex::new(recipe));
        let announced = Mutex::new(map.snapshot().version());
        let (cell_size, memory_budget, data, unread, has_unannounced_edits, given_warnings) = Default::default();
        Self {
            cell_size,
            memory_budget,
            data,
            map,
            recipe,
            unread,
            has_unannounced_edits,
            announced,
            given_warnings,
            base,
        }
    }

    /// What a copy of the map would be made of.
    fn made(&self) -> Made {
        Made { contents: Snapshot::clone(&self.map.snapshot()), recipe: lock(&self.recipe).clone() }
    }

    fn edit(this: Gd<Self>, method: &str, change: impl FnOnce(&Map) -> Checked<()>) {
        if attempt(method, || change(&this.bind().map)).is_some() {
            Self::announce_edit(this);
        }
    }

    fn budget_setter(&mut self, _: i64) {}

    fn cell_size_setter(&mut self, _: Vector2) {}

    fn data_setter(&mut self, _: VarDictionary) {}
}

// A setter that took `&mut self` would lose the calls that other threads make meanwhile.
accessor_names!(CdlodHeightmap, cell_size_setter => set_cell_size, budget_setter => set_memory_budget, data_setter => _set_data);

/// The bytes of the budget `name`.
pub fn budget_bytes(name: &str, mebibytes: i64) -> Checked<u64> {
    require!((1..=MOST_BUDGET).contains(&mebibytes), "{name} is {mebibytes}; it must be from 1 to {MOST_BUDGET} MiB");
    Ok((mebibytes as u64) << 20)
}

/// Has a map that is made from another emit its signals when that one does.
fn follow_base(map: &Gd<CdlodHeightmap>, recipe: &Recipe) {
    let Recipe::View { base, .. } = recipe else { return };
    let relay = Callable::from_object_method(map, "_announce_base");
    // Counted, since a reload connects again.
    base.clone()
        .call(by_name("Object.connect"), vslice!["changed", relay, ConnectFlags::REFERENCE_COUNTED.ord() as i64]);
}

fn is_blank(map: &Snapshot) -> bool {
    map.size() == UVec2::splat(2)
        && map.is_whole()
        && map.region(map.pyramid().rect()).is_ok_and(|all| all.values == [0.0; 4])
}

fn sample_rect(rect: Rect2i) -> Checked<SampleRect> {
    let (start, size) = (rect.position.glam(), rect.size.glam());
    require!(start.min(size).min_element() >= 0, "rect is {rect}; it must lie inside the map");
    Ok(SampleRect::new(start.as_uvec2(), size.as_uvec2()))
}
