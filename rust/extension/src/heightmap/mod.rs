//! The heightmap resource.

mod shared;

use glam::UVec2;
use godot::prelude::*;
use quadland_cdlod::{Heightfield, SampleRect};
pub use shared::{Change, FieldWatcher, SharedField, WatchedField};

use crate::convert::{ToEngine, ToGlam};
use crate::error::{Checked, attempt, require};

/// A grid of heights in metres, for a [CdlodTerrain].
///
/// Columns run along +x and rows along +z, so north is -z. A height of `NAN` is a hole.
#[derive(GodotClass)]
#[class(tool, base = Resource)]
pub struct CdlodHeightmap {
    /// The distance between samples along x and along z.
    #[export]
    #[var(get, set)]
    cell_size: PhantomVar<Vector2>,

    field: SharedField,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for CdlodHeightmap {
    fn init(base: Base<Resource>) -> Self {
        let flat = Heightfield::new(UVec2::splat(2), vec![0.0; 4]).expect("2 x 2 zeros are a valid map");
        Self::with_field(base, flat)
    }
}

#[godot_api]
impl CdlodHeightmap {
    /// Makes a map of `size` samples from `heights`, which are given row by row.
    #[func]
    fn from_heights(size: Vector2i, heights: PackedFloat32Array) -> Option<Gd<Self>> {
        attempt("CdlodHeightmap.from_heights", || {
            Ok(Self::from_field(Heightfield::new(map_size(size)?, heights.to_vec())?))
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
    #[func]
    fn set_cell_size(&mut self, cell_size: Vector2) {
        attempt("CdlodHeightmap.set_cell_size", || Ok(self.field.write().set_cell_size(cell_size.glam())?));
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
    #[func]
    fn set_region(&self, rect: Rect2i, heights: PackedFloat32Array) {
        attempt("CdlodHeightmap.set_region", || {
            Ok(self.field.write().set_region(sample_rect(rect)?, heights.as_slice())?)
        });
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

    fn with_field(base: Base<Resource>, field: Heightfield) -> Self {
        Self { cell_size: PhantomVar::default(), field: SharedField::new(field), base }
    }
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
