//! The released items of `quadland-cdlod`.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use glam::{Affine3A, DAffine3, DVec4, UVec2, Vec2, Vec3};
use quadland_cdlod::*;

const _: usize = Camera::MAX_VIEWERS;
const _: u32 = CdlodConfig::MAX_PATCH_SIZE;
const _: u32 = Heightfield::MAX_SIDE;
const _: usize = Heightfield::MAX_SAMPLES;
const _: f32 = Heightfield::MAX_HEIGHT;

functions! {
    Camera::from_viewers(viewers: &[Viewer]) -> Option<Camera>;
    Camera::viewers(this: &Camera) -> &[Viewer];
    Camera::distance_to(this: &Camera, cell: Vec2) -> f32;
    Cdlod::viewer_at(this: &Cdlod, position: Vec3, elevation: &Heightfield, origin: Vec3, vertical_scale: f32)
        -> Viewer;
    Cdlod::camera_at(this: &Cdlod, position: Vec3, elevation: &Heightfield, origin: Vec3, vertical_scale: f32)
        -> Camera;
    Cdlod::build_meshes(this: &Cdlod, camera: Camera, elevation: &Heightfield, origin: Vec3, vertical_scale: f32)
        -> Vec<PatchMesh>;
    Cdlod::select(this: &Cdlod, camera: Camera) -> Vec<Patch>;
    Cdlod::select_into(this: &Cdlod, camera: Camera, patches: &mut Vec<Patch>);
    Cdlod::new(region: Region, config: CdlodConfig) -> Cdlod;
    Cdlod::region(this: &Cdlod) -> Region;
    Cdlod::config(this: &Cdlod) -> CdlodConfig;
    Cdlod::top_level(this: &Cdlod) -> u32;
    Cdlod::morph_range(this: &Cdlod, level: u32) -> Vec2;
    Frustum::new(planes: impl IntoIterator<Item = DVec4>, map_to_world: DAffine3) -> Frustum;
    Frustum::may_see(this: &Frustum, patch: &Patch, elevation: &Heightfield) -> bool;
    Heightfield::quads_at(this: &Heightfield, level: u32) -> UVec2;
    Heightfield::bake(this: &Heightfield, level: u32, height_scale: f32) -> BakedMesh;
    Heightfield::new(size: UVec2, heights: Vec<f32>) -> Result<Heightfield, HeightfieldError>;
    Heightfield::check_size(size: UVec2) -> Result<(), HeightfieldError>;
    Heightfield::size(this: &Heightfield) -> UVec2;
    Heightfield::rect(this: &Heightfield) -> SampleRect;
    Heightfield::cell_size(this: &Heightfield) -> Vec2;
    Heightfield::set_cell_size(this: &mut Heightfield, cell_size: Vec2) -> Result<(), HeightfieldError>;
    Heightfield::sample(this: &Heightfield, sample: UVec2) -> f32;
    Heightfield::filled_sample(this: &Heightfield, sample: UVec2) -> f32;
    Heightfield::filled_heights(this: &Heightfield) -> &[f32];
    Heightfield::has_holes(this: &Heightfield) -> bool;
    Heightfield::is_hole(this: &Heightfield, sample: UVec2) -> bool;
    Heightfield::holes_in(this: &Heightfield, rect: SampleRect) -> impl Iterator<Item = UVec2>;
    Heightfield::region(this: &Heightfield, rect: SampleRect) -> Result<Vec<f32>, HeightfieldError>;
    Heightfield::set_region(this: &mut Heightfield, rect: SampleRect, heights: &[f32]) -> Result<SampleRect,
        HeightfieldError>;
    Heightfield::bounds(this: &Heightfield, origin: UVec2, side: u32) -> Option<HeightRange>;
    Heightfield::filled_range(this: &Heightfield) -> HeightRange;
    Heightfield::height_range(this: &Heightfield) -> Option<HeightRange>;
    Heightfield::square(this: &Heightfield, origin: UVec2, side: u32) -> SampleRect;
    Heightfield::distance_to_bounds(this: &Heightfield, point: Vec3, scale: Vec3, side: u32) -> f32;
    Heightfield::from_noise(size: UVec2, seed: u64) -> Result<Heightfield, HeightfieldError>;
    Heightfield::triangles(this: &Heightfield, cells: SampleRect) -> impl Iterator<Item = [UVec2; 3]>;
    Region::new(cells: UVec2) -> Region;
    Region::of(elevation: &Heightfield) -> Region;
    Region::cells(this: Region) -> UVec2;
    SampleRect::new(start: UVec2, size: UVec2) -> SampleRect;
    SampleRect::size(this: SampleRect) -> UVec2;
    SampleRect::area(this: SampleRect) -> usize;
    SampleRect::is_empty(this: SampleRect) -> bool;
    SampleRect::intersection(this: SampleRect, other: SampleRect) -> SampleRect;
    SampleRect::union(this: SampleRect, other: SampleRect) -> SampleRect;
    SampleRect::grown(this: SampleRect, margin: u32) -> SampleRect;
    SampleRect::samples(this: SampleRect) -> impl Iterator<Item = UVec2>;
    SampleRect::touched_squares(this: SampleRect, side: u32) -> SampleRect;
    Surface::sculpted(this: &Surface<'_>, centre: Vec3, radius: f32, amount: f32) -> Option<(SampleRect, Vec<f32>)>;
    Surface::faces(this: &Surface<'_>, min: Vec3, max: Vec3) -> impl Iterator<Item = [Vec3; 3]>;
    Surface::cells_under(this: &Surface<'_>, min: Vec3, max: Vec3) -> SampleRect;
    ['a] Surface::new(field: &'a Heightfield, height_scale: f32, transform: Affine3A) -> Option<Surface<'a>>;
    ['a] Surface::height_at(this: &Surface<'a>, position: Vec3) -> Option<f32>;
    ['a] Surface::heights_at(this: &Surface<'a>, positions: impl IntoIterator<Item = Vec3>, heights: &mut [f32]);
    ['a] Surface::normal_at(this: &Surface<'a>, position: Vec3) -> Option<Vec3>;
    Surface::raycast(this: &Surface<'_>, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<SurfaceHit>;
    Surface::segment_cast(this: &Surface<'_>, from: Vec3, to: Vec3) -> Option<SurfaceHit>;
    Surface::segment_casts(this: &Surface<'_>, count: usize, ends: impl Fn(usize) -> [Vec3; 2] + Sync)
        -> Vec<Option<SurfaceHit>>;
    TileLayout::new(region: Region, max_layers: u32) -> TileLayout;
    TileLayout::tile_cells(this: &TileLayout) -> UVec2;
    TileLayout::tiles(this: &TileLayout) -> UVec2;
    TileLayout::layer_count(this: &TileLayout) -> u32;
    TileLayout::layers_touching(this: &TileLayout, changed: SampleRect) -> impl Iterator<Item = u32> + use<>;
    TileLayout::height_texels(this: &TileLayout) -> UVec2;
    TileLayout::slope_texels(this: &TileLayout) -> UVec2;
    TileLayout::height_bytes(this: &TileLayout) -> usize;
    TileLayout::slope_bytes(this: &TileLayout) -> usize;
    TileLayout::write(this: &TileLayout, layer: u32, elevation: &Heightfield, heights: &mut [u8], slopes: &mut [u8]);
    Viewer::new(cell: Vec2, clearance: f32) -> Viewer;
    Viewer::cell(this: Viewer) -> Vec2;
    Viewer::clearance(this: Viewer) -> f32;
    grid_indices(quads: UVec2) -> impl Iterator<Item = [u32; 3]>;
    stop_workers();
    [T: Send] with_workers(job: impl FnOnce() -> T + Send) -> T;
}

traits! {
    [] BakedMesh => [Clone + Debug + PartialEq + Send + Sync];
    [] Camera => [Clone + Copy + Debug + From<Viewer> + PartialEq + Send + Sync];
    [] Cdlod => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] CdlodConfig => [Clone + Copy + Debug + Default + PartialEq + Send + Sync];
    [] Frustum => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] HeightRange => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] Heightfield => [Clone + Debug + Send + Sync];
    [] HeightfieldError => [Clone + Debug + Display + PartialEq + Send + Sync + std::error::Error];
    [] Patch => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] PatchMesh => [Clone + Debug + PartialEq + Send + Sync];
    [] Region => [Clone + Copy + Debug + Eq + PartialEq + Send + Sync];
    [] SampleRect => [Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync];
    ['a] Surface<'a> => [Clone + Copy + Debug + Send + Sync];
    [] SurfaceHit => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [] TileLayout => [Clone + Copy + Debug + Eq + PartialEq + Send + Sync];
    [] Viewer => [Clone + Copy + Debug + PartialEq + Send + Sync];
}

fields! {
    [] BakedMesh => BakedMesh { positions, normals, uvs, indices, .. } => (positions: Vec<Vec3>, normals: Vec<Vec3>,
        uvs: Vec<Vec2>, indices: Vec<u32>);
    [] CdlodConfig => CdlodConfig { patch_size, detail_range, morph_ratio, .. } => (patch_size: u32, detail_range: f32,
        morph_ratio: f32);
    [] HeightRange => HeightRange { min, max } => (min: f32, max: f32);
    [] HeightfieldError => HeightfieldError::Size(value) => (value: UVec2);
    [] HeightfieldError => HeightfieldError::Count { size, found } => (size: UVec2, found: usize);
    [] HeightfieldError => HeightfieldError::Height { index, value } => (index: usize, value: f32);
    [] HeightfieldError => HeightfieldError::CellSize(value) => (value: Vec2);
    [] HeightfieldError => HeightfieldError::Region { rect, size } => (rect: SampleRect, size: UVec2);
    [] Patch => Patch { origin, size, level, morph, morph_range, .. } => (origin: UVec2, size: UVec2, level: u32,
        morph: f32, morph_range: Vec2);
    [] PatchMesh => PatchMesh { patch, quads, positions, normals, uvs, indices, .. } => (patch: Patch, quads: UVec2,
        positions: Vec<Vec3>, normals: Vec<Vec3>, uvs: Vec<Vec2>, indices: Vec<u32>);
    [] SampleRect => SampleRect { start, end } => (start: UVec2, end: UVec2);
    [] SurfaceHit => SurfaceHit { distance, position, normal, .. } => (distance: f64, position: Vec3, normal: Vec3);
}
