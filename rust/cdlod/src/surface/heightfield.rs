//! The grid of heights, and its edits.

use std::fmt;
use std::ops::RangeInclusive;

use glam::{UVec2, Vec2};

use super::bounds::{BoundsTree, LEAF_SIDE};
use super::holes::{HoleMask, fill_stand_ins};
use super::{HeightRange, HeightfieldError, SampleRect};

/// How far beyond an edit the stand-in heights of holes follow it, in samples.
const STAND_IN_REACH: u32 = 2;

/// Beyond these, the volume of a cell or the width of a map leaves the range of `f32`, in which physics works.
const CELL_SIDES: RangeInclusive<f32> = 1e-6..=1e9;

/// A grid of heights with a min/max tree over it. Columns run along +x and rows along +z.
///
/// A height of NaN, going in or coming out, is a hole. Drawing needs finite heights everywhere, so each hole also has a
/// *stand-in* height, blended from its surroundings. The methods with `filled` in their names give those.
///
/// ```
/// use glam::UVec2;
/// use quadland_cdlod::Heightfield;
///
/// let field = Heightfield::new(UVec2::new(2, 2), vec![1.0, 2.0, 3.0, f32::NAN])?;
/// assert!(field.sample(UVec2::ONE).is_nan());
/// assert_eq!(field.filled_sample(UVec2::ONE), 2.0);
/// # Ok::<(), quadland_cdlod::HeightfieldError>(())
/// ```
#[derive(Clone)]
pub struct Heightfield {
    size: UVec2,
    cell_size: Vec2,
    /// Always finite: holes hold their stand-ins.
    pub(super) heights: Vec<f32>,
    pub(super) holes: HoleMask,
    pub(super) tree: BoundsTree,
}

impl Heightfield {
    /// The most samples along a side.
    pub const MAX_SIDE: u32 = 131_073;
    /// The most samples in a map.
    pub const MAX_SAMPLES: usize = 1 << 29;
    /// The greatest magnitude of a height.
    pub const MAX_HEIGHT: f32 = 1e30;

    /// Takes `size.x * size.y` heights, row by row, without copying them. Cells are 1 x 1. Takes linear time.
    pub fn new(size: UVec2, mut heights: Vec<f32>) -> Result<Self, HeightfieldError> {
        Self::check_size(size)?;
        let mut holes = HoleMask::default();
        if check_for_holes(size, &heights)? {
            holes.record(&heights, 0..heights.len());
            fill_stand_ins(size, &mut heights, SampleRect::new(UVec2::ZERO, size));
        }
        heights.shrink_to_fit();
        let tree = BoundsTree::new(size, &heights);
        Ok(Self { size, cell_size: Vec2::ONE, heights, holes, tree })
    }

    /// Whether a map may have this size. Ask before allocating its heights.
    pub fn check_size(size: UVec2) -> Result<(), HeightfieldError> {
        let fits = size.min_element() >= 2
            && size.max_element() <= Self::MAX_SIDE
            && size.as_u64vec2().element_product() <= Self::MAX_SAMPLES as u64;
        if fits { Ok(()) } else { Err(HeightfieldError::Size(size)) }
    }

    /// Columns and rows of samples. There is one cell fewer on each axis.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Every sample of the map.
    #[inline]
    pub fn rect(&self) -> SampleRect {
        SampleRect { start: UVec2::ZERO, end: self.size }
    }

    /// The distance between samples along x and along z.
    #[inline]
    pub fn cell_size(&self) -> Vec2 {
        self.cell_size
    }

    /// Sets the distance between samples, which must be from 1e-6 to 1e9.
    pub fn set_cell_size(&mut self, cell_size: Vec2) -> Result<(), HeightfieldError> {
        Self::check_cell_size(cell_size)?;
        self.cell_size = cell_size;
        Ok(())
    }

    #[doc(hidden)]
    pub fn check_cell_size(cell_size: Vec2) -> Result<(), HeightfieldError> {
        let fits = CELL_SIDES.contains(&cell_size.x) && CELL_SIDES.contains(&cell_size.y);
        if fits { Ok(()) } else { Err(HeightfieldError::CellSize(cell_size)) }
    }

    /// Whether `heights` would do for a map or a region of `size`.
    #[doc(hidden)]
    pub fn check_heights(size: UVec2, heights: &[f32]) -> Result<(), HeightfieldError> {
        check_for_holes(size, heights).map(drop)
    }

    /// A copy of at least 2 x 2 samples inside the map, with their stand-ins.
    #[doc(hidden)]
    pub fn part(&self, rect: SampleRect) -> Self {
        let mut heights = self.region(rect).expect("the part lies inside the map");
        let mut holes = HoleMask::default();
        holes.record(&heights, 0..heights.len());
        for (row, filled) in heights.chunks_exact_mut(rect.size().x as usize).zip(rect.rows(self.size.x)) {
            row.copy_from_slice(&self.heights[filled]);
        }
        let tree = BoundsTree::new(rect.size(), &heights);
        Self { size: rect.size(), cell_size: self.cell_size, heights, holes, tree }
    }

    /// The height of a sample, or NaN for a hole or a sample that is off the map.
    #[inline]
    pub fn sample(&self, sample: UVec2) -> f32 {
        if sample.cmplt(self.size).all() && !self.is_hole(sample) { self.filled_sample(sample) } else { f32::NAN }
    }

    /// The height or stand-in of the nearest sample that is on the map. Always finite.
    #[inline]
    pub fn filled_sample(&self, sample: UVec2) -> f32 {
        self.heights[self.index_of(sample.min(self.size - 1))]
    }

    /// All heights row by row, with stand-ins for holes. Always finite.
    #[inline]
    pub fn filled_heights(&self) -> &[f32] {
        &self.heights
    }

    /// Whether any sample is a hole. Takes constant time.
    #[inline]
    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    /// Whether the nearest sample that is on the map is a hole.
    #[inline]
    pub fn is_hole(&self, sample: UVec2) -> bool {
        self.holes.contains(self.index_of(sample.min(self.size - 1)))
    }

    /// The holes in `rect`, row by row. Solid ground is passed over 64 samples at a time.
    pub fn holes_in(&self, rect: SampleRect) -> impl Iterator<Item = UVec2> {
        let width = self.size.x as usize;
        let rows = rect.intersection(self.rect()).rows(self.size.x);
        rows.flat_map(|row| self.holes.among(row)).map(move |at| UVec2::new((at % width) as u32, (at / width) as u32))
    }

    /// A copy of the heights in `rect`, row by row, with NaN for holes.
    pub fn region(&self, rect: SampleRect) -> Result<Vec<f32>, HeightfieldError> {
        self.check_region(rect)?;
        let mut heights = Vec::with_capacity(rect.area());
        for row in rect.rows(self.size.x) {
            let copied = heights.len();
            heights.extend_from_slice(&self.heights[row.clone()]);
            self.holes.among(row.clone()).for_each(|hole| heights[copied + hole - row.start] = f32::NAN);
        }
        Ok(heights)
    }

    /// Overwrites `rect` with `heights`, row by row, in time that follows its area. An error changes nothing.
    ///
    /// Returns the samples that may have changed, which near holes are a few more than `rect`, as stand-ins follow.
    pub fn set_region(&mut self, rect: SampleRect, heights: &[f32]) -> Result<SampleRect, HeightfieldError> {
        self.check_region(rect)?;
        let adds_holes = check_for_holes(rect.size(), heights)?;
        if rect.is_empty() {
            return Ok(rect);
        }
        for (row, new) in rect.rows(self.size.x).zip(heights.chunks_exact(rect.size().x as usize)) {
            self.heights[row.clone()].copy_from_slice(new);
            if adds_holes || self.has_holes() {
                self.holes.record(&self.heights, row);
            }
        }
        let changed = self.renew_stand_ins(rect);
        self.tree.refresh(self.size, self.size.x, &self.heights, changed);
        Ok(changed)
    }

    /// The range of the square of `side` cells whose first sample is `origin`, clipped to the map, stand-ins included.
    /// `None` if it holds no cell. Takes constant time when `side` is a power of two that divides `origin`.
    #[inline]
    pub fn bounds(&self, origin: UVec2, side: u32) -> Option<HeightRange> {
        if origin.cmpge(self.size - 1).any() || side == 0 {
            return None;
        }
        if side >= LEAF_SIDE && side.is_power_of_two() && (origin.x | origin.y) & (side - 1) == 0 {
            return Some(self.tree.range_over(origin / LEAF_SIDE, (side / LEAF_SIDE).ilog2()));
        }
        let heights = self.square(origin, side).rows(self.size.x).flat_map(|row| &self.heights[row]);
        heights.copied().map(HeightRange::at).reduce(HeightRange::union)
    }

    /// The range of the whole map, stand-ins included. Takes constant time.
    #[inline]
    pub fn filled_range(&self) -> HeightRange {
        self.tree.range()
    }

    /// The lowest and highest samples that are not holes, or `None` if all are.
    pub fn height_range(&self) -> Option<HeightRange> {
        if !self.has_holes() {
            return Some(self.filled_range());
        }
        let mut range = HeightRange::EMPTY;
        self.widen_by_ground(&mut range, self.tree.top(), UVec2::ZERO);
        (range.min <= range.max).then_some(range)
    }

    /// The samples of a square of `side` cells, clipped to the map.
    pub fn square(&self, origin: UVec2, side: u32) -> SampleRect {
        SampleRect::new(origin, UVec2::splat(side.saturating_add(1))).intersection(self.rect())
    }

    #[inline]
    pub(super) fn index_of(&self, sample: UVec2) -> usize {
        sample.y as usize * self.size.x as usize + sample.x as usize
    }

    fn check_region(&self, rect: SampleRect) -> Result<(), HeightfieldError> {
        let inside = rect.start.cmple(rect.end).all() && rect.end.cmple(self.size).all();
        if inside { Ok(()) } else { Err(HeightfieldError::Region { rect, size: self.size }) }
    }

    /// Blends anew the holes in and around `edited`, and returns the samples that the edit and this have touched.
    fn renew_stand_ins(&mut self, edited: SampleRect) -> SampleRect {
        let near = edited.grown(STAND_IN_REACH).intersection(self.rect());
        if self.holes_in(near).next().is_none() {
            return edited;
        }
        for hole in near.rows(self.size.x).flat_map(|row| self.holes.among(row)) {
            self.heights[hole] = f32::NAN;
        }
        fill_stand_ins(self.size, &mut self.heights, near);
        near
    }

    /// The tree's ranges include stand-ins, so they only tell which squares cannot widen `range`.
    fn widen_by_ground(&self, range: &mut HeightRange, level: usize, square: UVec2) {
        if range.union(self.tree.levels[level].range(square)) == *range {
            return;
        }
        if level == 0 {
            let ground = self.square(square * LEAF_SIDE, LEAF_SIDE).samples().filter(|&at| !self.is_hole(at));
            *range = ground.map(|at| HeightRange::at(self.filled_sample(at))).fold(*range, HeightRange::union);
        } else {
            let children = self.tree.levels[level - 1].children_of(square);
            children.for_each(|child| self.widen_by_ground(range, level - 1, child));
        }
    }
}

impl fmt::Debug for Heightfield {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Heightfield");
        fields.field("size", &self.size).field("cell_size", &self.cell_size).finish_non_exhaustive()
    }
}

/// Checks the number and the magnitude of the heights, and tells whether any is a hole.
fn check_for_holes(size: UVec2, heights: &[f32]) -> Result<bool, HeightfieldError> {
    if heights.len() as u64 != size.as_u64vec2().element_product() {
        return Err(HeightfieldError::Count { size, found: heights.len() });
    }
    // A loop that cannot stop early vectorises.
    if heights.iter().fold(true, |solid, height| solid & (height.abs() <= Heightfield::MAX_HEIGHT)) {
        return Ok(false);
    }
    match heights.iter().position(|height| height.abs() > Heightfield::MAX_HEIGHT) {
        Some(index) => Err(HeightfieldError::Height { index, value: heights[index] }),
        None => Ok(true),
    }
}
