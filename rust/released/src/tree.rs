//! The released items of `quadland-tree`.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use quadland_tree::*;

const _: Cell<2> = Cell::<2>::ROOT;
const _: usize = Cell::<2>::CHILDREN;
const _: u8 = DEPTH_LIMIT;
const _: fn(OcTree) -> Tree<3> = |same| same;
const _: fn(QuadTree) -> Tree<2> = |same| same;
const _: Region<2> = Region::<2>::EVERYWHERE;

functions! {
    [const D: usize] Bounds::new(center: impl Into<[f32; D]>, span: f32) -> Result<Bounds<D>, Error>;
    [const D: usize] Bounds::contains(this: &Bounds<D>, point: impl Into<[f32; D]>) -> bool;
    [const D: usize] Cell::index(this: Cell<D>) -> usize;
    [const D: usize] Cell::depth(this: Cell<D>) -> u8;
    [const D: usize] Cell::coordinates(this: Cell<D>) -> [u32; D];
    [const D: usize] Cursor::new(start: Cell<D>) -> Cursor<D>;
    [const D: usize] Cursor::advance(this: &mut Cursor<D>, tree: &Tree<D>, admit: impl FnMut(Cell<D>) -> bool)
        -> Option<Cell<D>>;
    Limits::depth(maximum_depth: u8) -> Limits;
    Limits::cells(this: Limits, maximum_cells: usize) -> Limits;
    Links::new(parent: Option<usize>, children: impl IntoIterator<Item = usize>) -> Links;
    Links::parent(this: &Links) -> Option<usize>;
    Links::children(this: &Links) -> &[usize];
    ['a] Picture::new(pixels: Pixels<'a>, size: [usize; 2], area: Region<2>) -> Result<Picture<'a>, Error>;
    ['a] Picture::mean_color(this: &Picture<'a>, cell: &Bounds<2>) -> Option<[f32; 4]>;
    [const D: usize] Region::between(corner: impl Into<[f32; D]>, opposite: impl Into<[f32; D]>) -> Region<D>;
    [const D: usize] Region::around(center: impl Into<[f32; D]>, span: f32) -> Region<D>;
    [const D: usize] Region::contains(this: &Region<D>, point: impl Into<[f32; D]>) -> bool;
    [const D: usize] Region::overlaps(this: &Region<D>, other: &Region<D>) -> bool;
    [const D: usize] Tree::leaf_adjacency(this: &Tree<D>) -> Vec<[u32; 2]>;
    [const D: usize] Tree::balance(this: &mut Tree<D>, maximum_cells: usize) -> Result<(), Error>;
    [const D: usize] Tree::links(this: &Tree<D>) -> impl Iterator<Item = (Cell<D>, Links)>;
    [const D: usize] Tree::from_links(root: Bounds<D>, list: &[Links]) -> Result<(Tree<D>, Vec<Cell<D>>), Error>;
    [const D: usize] Tree::neighbor(this: &Tree<D>, cell: Cell<D>, direction: [i8; D]) -> Option<Cell<D>>;
    [const D: usize] Tree::neighbor_of_equal_depth(this: &Tree<D>, cell: Cell<D>, direction: [i8; D])
        -> Option<Cell<D>>;
    [const D: usize] Tree::leaf_neighbors(this: &Tree<D>, cell: Cell<D>, direction: [i8; D])
        -> impl Iterator<Item = Cell<D>>;
    Tree::split_on_color(this: &mut Tree<2>, limits: Limits, picture: &Picture<'_>, color: [f32; 3], tolerance: f64)
        -> Result<(), Error>;
    Tree::split_on_detail(this: &mut Tree<2>, limits: Limits, picture: &Picture<'_>, tolerance: f64) -> Result<(),
        Error>;
    [const D: usize] Tree::split_on_points(this: &mut Tree<D>, limits: Limits,
        points: impl IntoIterator<Item = impl Into<[f32; D]>>, capacity: usize) -> Result<(), Error>;
    [const D: usize] Tree::leaf_at(this: &Tree<D>, point: impl Into<[f32; D]>) -> Option<Cell<D>>;
    [const D: usize] Tree::cell_at(this: &Tree<D>, point: impl Into<[f32; D]>, depth: u8) -> Option<Cell<D>>;
    [const D: usize] Tree::leaf_index_at(this: &Tree<D>, point: impl Into<[f32; D]>) -> Option<usize>;
    [const D: usize] Tree::layer(this: &Tree<D>, layer: Layer) -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::centers_in_ball(this: &Tree<D>, layer: Layer, center: impl Into<[f32; D]>, radius: f32)
        -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::overlapping_ball(this: &Tree<D>, layer: Layer, center: impl Into<[f32; D]>, radius: f32)
        -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::overlapping_box(this: &Tree<D>, layer: Layer, region: Region<D>)
        -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::inside_box(this: &Tree<D>, layer: Layer, region: Region<D>) -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::leaves_on_ray(this: &Tree<D>, origin: impl Into<[f32; D]>, direction: impl Into<[f32; D]>)
        -> Vec<Cell<D>>;
    [const D: usize] Tree::can_split(this: &Tree<D>, cell: Cell<D>, limits: Limits) -> bool;
    [const D: usize] Tree::check_room(this: &Tree<D>, limits: Limits) -> Result<(), Error>;
    [const D: usize] Tree::split(this: &mut Tree<D>, cell: Cell<D>, limits: Limits) -> Result<bool, Error>;
    [const D: usize] Tree::split_where(this: &mut Tree<D>, limits: Limits, condition: impl FnMut(&Bounds<D>) -> bool)
        -> Result<(), Error>;
    [const D: usize] Tree::new(center: impl Into<[f32; D]>, span: f32) -> Result<Tree<D>, Error>;
    [const D: usize] Tree::set_bounds(this: &mut Tree<D>, root: Bounds<D>);
    [const D: usize] Tree::bounds(this: &Tree<D>, cell: Cell<D>) -> Bounds<D>;
    [const D: usize] Tree::cell_count(this: &Tree<D>) -> usize;
    [const D: usize] Tree::leaf_count(this: &Tree<D>) -> usize;
    [const D: usize] Tree::depth(this: &Tree<D>) -> u8;
    [const D: usize] Tree::memory_usage(this: &Tree<D>) -> usize;
    [const D: usize] Tree::is_leaf(this: &Tree<D>, cell: Cell<D>) -> bool;
    [const D: usize] Tree::children(this: &Tree<D>, cell: Cell<D>)
        -> impl DoubleEndedIterator<Item = Cell<D>> + ExactSizeIterator + use<D>;
    [const D: usize] Tree::parent(this: &Tree<D>, cell: Cell<D>) -> Option<Cell<D>>;
    [const D: usize] Tree::counterpart(this: &Tree<D>, cell: Cell<D>) -> Option<Cell<D>>;
    [const D: usize] Tree::merge(this: &mut Tree<D>, cell: Cell<D>) -> bool;
    [const D: usize] Tree::walk(this: &Tree<D>, start: Cell<D>, admit: impl FnMut(Cell<D>) -> bool)
        -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::cells(this: &Tree<D>) -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::leaves(this: &Tree<D>) -> impl Iterator<Item = Cell<D>>;
    [const D: usize] Tree::inner_cells_bottom_up(this: &Tree<D>, region: Region<D>) -> Vec<Cell<D>>;
}

traits! {
    [const D: usize] Bounds<D> => [Clone + Copy + Debug + Default + PartialEq + Send + Sync];
    [const D: usize] Cell<D> => [Clone + Copy + Debug + Eq + Hash + PartialEq + Send + Sync];
    [const D: usize] Cursor<D> => [Clone + Debug + Send + Sync];
    [] Error => [Clone + Debug + Display + PartialEq + Send + Sync + std::error::Error];
    [] Layer => [Clone + Copy + Debug + Eq + PartialEq + Send + Sync];
    [] Limits => [Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync];
    [] Links => [Clone + Debug + Eq + PartialEq + Send + Sync];
    ['a] Picture<'a> => [Clone + Copy + Debug + Send + Sync];
    ['a] Pixels<'a> => [Clone + Copy + Debug + Send + Sync];
    [const D: usize] Region<D> => [Clone + Copy + Debug + PartialEq + Send + Sync];
    [const D: usize] Tree<D> => [Clone + Debug + From<Bounds<D>> + Send + Sync];
}

fields! {
    [const D: usize] Bounds<D> => Bounds { center, span, region, .. } => (center: [f32; D], span: f32,
        region: Region<D>);
    [] Error => Error::Span(value) => (value: f32);
    [] Error => Error::Center { center, span } => (center: Vec<f32>, span: f32);
    [] Error => Error::TooManyCells { count, limit } => (count: usize, limit: usize);
    [] Error => Error::Links { cell, fault } => (cell: usize, fault: String);
    [] Error => Error::Picture(value) => (value: String);
    [] Layer => Layer::Leaves => ();
    [] Layer => Layer::Depth(value) => (value: u8);
    [] Limits => Limits { maximum_depth, maximum_cells, .. } => (maximum_depth: u8, maximum_cells: usize);
    ['a] Pixels<'a> => Pixels::Rgb8(value) => (value: &'a [[u8; 3]]);
    ['a] Pixels<'a> => Pixels::Rgba8(value) => (value: &'a [[u8; 4]]);
    ['a] Pixels<'a> => Pixels::RgbaF32(value) => (value: &'a [[f32; 4]]);
    [const D: usize] Region<D> => Region { min, max } => (min: [f32; D], max: [f32; D]);
}

variants! {
    Layer => (Layer::Leaves | Layer::Depth { .. });
}
