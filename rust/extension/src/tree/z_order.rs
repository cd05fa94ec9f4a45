//! The state and the work of a `ZQuadTree` or `ZOcTree`, which store no cells.

use godot::prelude::*;
use quadland_tree::{Bounds, ZCell};

use super::space::Vector;
use super::{arguments, limits};
use crate::convert::packed_from;
use crate::error::{Checked, require};

/// A complete tree.
#[derive(Clone, Copy, Default)]
pub struct ZTree<const D: usize> {
    pub root: Bounds<D>,
    pub depth: u8,
}

impl<const D: usize> ZTree<D> {
    pub fn checked_depth(total_depth: i64) -> Checked<u8> {
        let most = ZCell::<D>::DEPTH_LIMIT;
        let depth = u8::try_from(total_depth).ok().filter(|&depth| depth <= most);
        Ok(depth.ok_or_else(|| format!("total_depth is {total_depth}; it must be from 0 to {most}"))?)
    }

    pub fn checked_root(center: impl Vector<D>, span: f32) -> Checked<Bounds<D>> {
        Ok(Bounds::new(arguments::point("center", center)?, span)?)
    }

    /// A depth that the tree has, which came in the argument `name`.
    pub fn level(&self, name: impl std::fmt::Display, depth: i64) -> Checked<u8> {
        let level = u8::try_from(depth).ok().filter(|&depth| depth <= self.depth);
        Ok(level.ok_or_else(|| format!("{name} is {depth}; it must be from 0 to the tree's depth, {}", self.depth))?)
    }

    /// The cell with the code and depth that came in the argument `name`.
    pub fn cell(&self, name: &str, code_and_depth: Option<[i64; 2]>) -> Checked<ZCell<D>> {
        let [code, depth] = code_and_depth.ok_or_else(|| format!("{name} is null; it must be a ZLocationalCode"))?;
        let depth = self.level(format_args!("{name}.depth"), depth)?;
        let last = ZCell::<D>::count_at(depth) - 1;
        let cell = u64::try_from(code).ok().and_then(|code| ZCell::new(code, depth));
        Ok(cell.ok_or_else(|| format!("{name}.morton_code is {code}; at depth {depth} it must be from 0 to {last}"))?)
    }

    pub fn cells_at(&self, at_depth: i64) -> Checked<impl Iterator<Item = ZCell<D>> + use<D>> {
        let depth = self.level("at_depth", at_depth)?;
        limits::objects(to_count(ZCell::<D>::count_at(depth)))?;
        Ok(ZCell::level(depth))
    }

    pub fn span_at(&self, depth: i64) -> Checked<f64> {
        require!(depth >= 0, "depth is {depth}; it must be 0 or more");
        Ok(f64::from(self.root.span) * 0.5f64.powi(depth.try_into().unwrap_or(i32::MAX)))
    }

    /// The two ends of each whole line of a level's grid. Each group is the axes for [`ZCell::lines`].
    pub fn grid_lines<V: Vector<D>>(&self, at_depth: i64, groups: [[usize; D]; D]) -> Checked<PackedArray<V>> {
        let depth = self.level("at_depth", at_depth)?;
        let count = to_count(2 * D as u64 * ZCell::<D>::line_count_at(depth));
        limits::items::<V>("the answer", count)?;
        let lines = groups.into_iter().flat_map(|axes| ZCell::lines(self.root, depth, axes));
        Ok(packed_from(count, lines.flatten().map(V::from_parts)))
    }

    /// The centre of each cell of a level, by code.
    pub fn curve<V: Vector<D>>(&self, at_depth: i64) -> Checked<PackedArray<V>> {
        let depth = self.level("at_depth", at_depth)?;
        let count = to_count(ZCell::<D>::count_at(depth));
        limits::items::<V>("the answer", count)?;
        Ok(packed_from(count, self.centers(depth)))
    }

    /// The same centres, as the two ends of each step.
    pub fn curve_steps<V: Vector<D>>(&self, at_depth: i64) -> Checked<PackedArray<V>> {
        let depth = self.level("at_depth", at_depth)?;
        let steps = to_count(ZCell::<D>::count_at(depth) - 1);
        limits::items::<[V; 2]>("the answer", steps)?;
        Ok(step_ends(steps, self.centers(depth)))
    }

    fn centers<V: Vector<D>>(&self, depth: u8) -> impl Iterator<Item = V> {
        ZCell::level(depth).map(|cell| V::from_parts(cell.center(&self.root)))
    }
}

/// The first and second item, the second and third, and so on.
pub fn step_ends<T: Copy + godot::meta::PackedElement>(steps: usize, items: impl Iterator<Item = T>) -> PackedArray<T> {
    packed_from(2 * steps, items.flat_map(|item| [item; 2]).skip(1))
}

fn to_count(count: u64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}
