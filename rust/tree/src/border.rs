//! The border between empty leaves and solid ones, merged into long segments or large rectangles.
//!
//! Each face between two leaves gives its corners, and those that two faces share cancel. What is left depends only on
//! the shape of the solid, and not on how the tree divides it.

use std::cmp::Ordering;

use crate::cell::axis_bit;
use crate::tree::Contents;
use crate::{Cell, OcTree, QuadTree, Region, Tree};

impl QuadTree {
    /// The border between leaves of value 0 and the rest, within `bounds`, as segments that each make a whole straight
    /// run. Outside the root counts as 0. With y up, the solid is on a segment's left.
    ///
    /// A segment that lies on a side of `bounds` is given only if its solid is inside, so that boxes which tile the
    /// plane give each part of the border once.
    pub fn outline(&self, bounds: Region<2>) -> Vec<[[f32; 2]; 2]> {
        let corners = self.border_corners(bounds);
        let segment = |[low, high]: &[Corner; 2]| {
            let ends = [low, high].map(|end| end.plane.point(end.u, 0.0));
            if low.plane.faces_up == (low.plane.axis == 0) { ends } else { [ends[1], ends[0]] }
        };
        corners.as_chunks().0.iter().map(segment).collect()
    }
}

impl OcTree {
    /// The border between leaves of value 0 and the rest, within `bounds`, as rectangles whose corners go clockwise
    /// when seen from the empty side. Outside the root counts as 0.
    ///
    /// A rectangle that lies on a side of `bounds` is given only if its solid is inside, so that boxes which tile space
    /// give each part of the border once.
    pub fn faces(&self, bounds: Region<3>) -> Vec<[[f32; 3]; 4]> {
        let mut faces = Vec::new();
        for corners in self.border_corners(bounds).chunk_by(|a, b| a.plane == b.plane) {
            let plane = corners[0].plane;
            sweep(corners, |[u0, u1], [v0, v1]| {
                let mut face = [(u0, v0), (u1, v0), (u1, v1), (u0, v1)].map(|(u, v)| plane.point(u, v));
                if plane.faces_up {
                    face.reverse();
                }
                faces.push(face);
            });
        }
        faces
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Plane {
    axis: u8,
    /// Whether the empty side is the upper one.
    faces_up: bool,
    position: f32,
}

impl Plane {
    /// `u` and `v` are along the axes that follow the plane's own. A line has no `v`.
    fn point<const D: usize>(self, u: f32, v: f32) -> [f32; D] {
        std::array::from_fn(|axis| [self.position, u, v][(axis + D - usize::from(self.axis)) % D])
    }
}

/// The order of the fields is that of the sweep.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Corner {
    plane: Plane,
    v: f32,
    u: f32,
}

/// Cuts the shape with these corners into the widest strips, each as long as it stays the same.
fn sweep(corners: &[Corner], mut emit: impl FnMut([f32; 2], [f32; 2])) {
    // Each strip's sides, and where it began.
    let mut open: Vec<([f32; 2], f32)> = Vec::new();
    for row in corners.chunk_by(|a, b| a.v == b.v) {
        let v = row[0].v;
        let sides = unpaired(open.iter().flat_map(|strip| strip.0).chain(row.iter().map(|corner| corner.u)).collect());
        let mut next: Vec<_> = sides.as_chunks().0.iter().map(|&sides| (sides, v)).collect();
        for (sides, start) in open {
            let place = next.partition_point(|strip| strip.0 < sides);
            match next.get_mut(place) {
                Some(strip) if strip.0 == sides => strip.1 = start,
                _ => emit(sides, [start, v]),
            }
        }
        open = next;
    }
}

/// The items that occur an odd number of times, once each and in order. None may hold a NaN.
fn unpaired<T: Copy + PartialOrd>(mut items: Vec<T>) -> Vec<T> {
    items.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    items.chunk_by(T::eq).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
}

impl<const D: usize> Tree<D> {
    fn border_corners(&self, bounds: Region<D>) -> Vec<Corner> {
        let mut border = Border { tree: self, bounds, corners: Vec::new() };
        border.within(Cell::ROOT);
        for axis in 0..D {
            border.across([None, Some(Cell::ROOT)], axis);
            border.across([Some(Cell::ROOT), None], axis);
        }
        unpaired(border.corners)
    }
}

struct Border<'a, const D: usize> {
    tree: &'a Tree<D>,
    bounds: Region<D>,
    corners: Vec<Corner>,
}

impl<const D: usize> Border<'_, D> {
    fn within(&mut self, cell: Cell<D>) {
        if self.tree.contents(cell) != Contents::Mixed || !self.tree.bounds(cell).region.overlaps(&self.bounds) {
            return;
        }
        for (slot, child) in self.tree.children(cell).enumerate() {
            self.within(child);
            for axis in (0..D).filter(|&axis| slot & axis_bit::<D>(axis) == 0) {
                self.across([Some(child), self.tree.child(cell, slot | axis_bit::<D>(axis))], axis);
            }
        }
    }

    /// The border between a lower and an upper cell along `axis`, where `None` is outside the root.
    fn across(&mut self, pair: [Option<Cell<D>>; 2], axis: usize) {
        let contents = pair.map(|cell| cell.map_or(Contents::Empty, |cell| self.tree.contents(cell)));
        if contents[0] == contents[1] && contents[0] != Contents::Mixed {
            return;
        }
        let smaller = usize::from(pair[1].map(Cell::depth) > pair[0].map(Cell::depth));
        let Some(Region { mut min, mut max }) = pair[smaller].map(|cell| self.tree.bounds(cell).region) else { return };
        if smaller == 0 {
            min[axis] = max[axis]
        } else {
            max[axis] = min[axis]
        };
        let face = Region { min, max };
        if !face.overlaps(&self.bounds) {
            return;
        }
        if !contents.contains(&Contents::Mixed) {
            return self.add(face, axis, contents[0] == Contents::Solid);
        }
        let bit = axis_bit::<D>(axis);
        let tree = self.tree;
        let part = |side: usize, slot| match contents[side] {
            Contents::Mixed => tree.child(pair[side]?, slot),
            _ => pair[side],
        };
        for slot in (0..Cell::<D>::CHILDREN).filter(|slot| slot & bit == 0) {
            self.across([part(0, slot | bit), part(1, slot)], axis);
        }
    }

    fn add(&mut self, face: Region<D>, axis: usize, faces_up: bool) {
        let plane = Plane { axis: axis as u8, faces_up, position: face.min[axis] };
        if plane.position == if faces_up { self.bounds.min[axis] } else { self.bounds.max[axis] } {
            return;
        }
        // A face that only touches the bounds is clipped to nothing, and its corners cancel each other.
        let clipped = [face.min, face.max].map(|corner| self.bounds.nearest_to(corner));
        for corner in 0..1 << (D - 1) {
            let v = if D == 3 { clipped[corner >> 1][(axis + 2) % D] } else { 0.0 };
            self.corners.push(Corner { plane, v, u: clipped[corner & 1][(axis + 1) % D] });
        }
    }
}
