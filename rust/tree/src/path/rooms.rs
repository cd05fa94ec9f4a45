//! Free lattice points, grouped into rooms as a search reaches them.
//!
//! A room is a block in which one place sees every free point. So rooms are joined just where their free points are,
//! however coarse they are, and their size only decides how well lengths are measured.

use std::array;

use super::brick::{Block, Brick, place_of};
use super::space::Space;
use super::{Point, distance};
use crate::Cell;
use crate::cell::{axis_bit, slot_of};
use crate::tree::Contents;

#[derive(Clone, Copy)]
pub struct Room<const D: usize> {
    pub block: Block<D>,
    /// The place that sees all of the room.
    pub hub: Point<D>,
    /// Its free points within its brick, or all for a larger room.
    free: u64,
}

#[derive(Clone, Copy)]
enum Node {
    /// Within a brick, it has the brick's free points.
    Unseen(u64),
    Blocked,
    Room(usize),
    /// The index of its first child.
    Divided(usize),
}

pub struct Rooms<'a, const D: usize> {
    pub space: &'a Space<'a, D>,
    pub list: Vec<Room<D>>,
    /// The lattice points at which the search starts and ends. Each is a room by itself.
    pub ends: [[i32; D]; 2],
    /// A tree of blocks, with the whole lattice first.
    nodes: Vec<Node>,
}

impl<'a, const D: usize> Rooms<'a, D> {
    /// A room beside a solid is at most this share of the shortest trip through it, as paths turn in such rooms. In 3D,
    /// halving it would make four times as many.
    const WALL_SHARE: f64 = if D == 2 { 1.0 / 256.0 } else { 1.0 / 64.0 };

    /// The same for any other room.
    const OPEN_SHARE: f64 = 1.0 / 16.0;

    pub fn new(space: &'a Space<'a, D>, ends: [[i32; D]; 2]) -> Self {
        Self { space, list: Vec::new(), ends, nodes: vec![Node::Unseen(0)] }
    }

    /// The room that holds a lattice point.
    pub fn at(&mut self, point: [i32; D]) -> Option<usize> {
        let (index, block) = self.descend(point, 0);
        if let Node::Room(room) = self.node(index, block) { Some(room) } else { None }
    }

    /// Replaces `found` with the rooms that can be entered from this one.
    pub fn neighbors(&mut self, room: usize, found: &mut Vec<usize>) {
        found.clear();
        let block = self.list[room].block;
        for (axis, is_up) in (0..D).flat_map(|axis| [(axis, false), (axis, true)]) {
            let mut beyond = block.min;
            beyond[axis] += if is_up { block.side() } else { -1 };
            if self.space.whole().contains(beyond) {
                let (index, other) = self.descend(beyond, block.level);
                self.add_facing(room, (axis, is_up), index, other, found);
            }
        }
    }

    /// The last point in one room and the first in its neighbour, on a way between the two.
    pub fn doorway(&self, from: usize, to: usize) -> [Point<D>; 2] {
        let [a, b] = [from, to].map(|room| &self.list[room]);
        let is_below = |a: Block<D>, b: Block<D>, axis: usize| a.min[axis] + a.side() == b.min[axis];
        let axis = (0..D).find(|&axis| is_below(a.block, b.block, axis) || is_below(b.block, a.block, axis));
        let axis = axis.unwrap_or_default();
        let is_up = is_below(a.block, b.block, axis);
        let (lower, upper) = if is_up { (a, b) } else { (b, a) };

        let smaller = if a.block.level < b.block.level { a.block } else { b.block };
        let within = Brick::<D>::coordinates(doors(lower, upper, axis).trailing_zeros());
        let mut above = array::from_fn(|other| (smaller.min[other] & -Brick::<D>::SIDE) + within[other]);
        above[axis] = upper.block.min[axis];
        let mut below = above;
        below[axis] -= 1;
        if is_up { [below, above] } else { [above, below] }.map(place_of)
    }

    /// Adds the rooms in `block` that can be entered from `room`, which lies against it in that direction.
    fn add_facing(&mut self, room: usize, side: (usize, bool), index: usize, block: Block<D>, found: &mut Vec<usize>) {
        let (axis, is_up) = side;
        match self.node(index, block) {
            Node::Room(other) => {
                let [lower, upper] = if is_up { [room, other] } else { [other, room] }.map(|room| &self.list[room]);
                if doors(lower, upper, axis) != 0 {
                    found.push(other);
                }
            }
            Node::Divided(first) => {
                for slot in (0..Cell::<D>::CHILDREN).filter(|slot| (slot & axis_bit::<D>(axis) == 0) == is_up) {
                    self.add_facing(room, side, first + slot, block.child(slot), found);
                }
            }
            Node::Blocked | Node::Unseen(_) => {}
        }
    }

    /// The node of this level that holds the point, or a larger one that is not divided.
    fn descend(&mut self, point: [i32; D], level: u8) -> (usize, Block<D>) {
        let around = |level: u8| Block { min: point.map(|along| along & -1 << level), level };
        let (mut index, mut reached) = (0, self.space.whole().level);
        while reached > level
            && let Node::Divided(first) = self.node(index, around(reached))
        {
            reached -= 1;
            index = first + slot_of::<D>(|axis| point[axis] >> reached & 1 == 1);
        }
        (index, around(reached))
    }

    #[inline(always)]
    fn node(&mut self, index: usize, block: Block<D>) -> Node {
        if let Node::Unseen(free) = self.nodes[index] {
            self.nodes[index] = self.survey(block, free);
        }
        self.nodes[index]
    }

    #[inline(never)]
    fn survey(&mut self, block: Block<D>, free_in_brick: u64) -> Node {
        let contents = self.space.contents(block);
        let free = match block.level.cmp(&Brick::<D>::LEVEL) {
            _ if contents == Contents::Solid => 0,
            std::cmp::Ordering::Greater => u64::MAX,
            std::cmp::Ordering::Equal => self.space.free_points(block),
            std::cmp::Ordering::Less => free_in_brick & block.bits(),
        };
        if free == 0 {
            return Node::Blocked;
        }
        if let Some(hub) = self.hub(block, free, contents) {
            self.list.push(Room { block, hub, free });
            return Node::Room(self.list.len() - 1);
        }
        let first = self.nodes.len();
        self.nodes.resize(first + Cell::<D>::CHILDREN, Node::Unseen(free));
        Node::Divided(first)
    }

    /// The hub of a block that can be one room.
    fn hub(&self, block: Block<D>, free: u64, contents: Contents) -> Option<Point<D>> {
        let center = block.center();
        if block.level == 0 {
            return Some(center);
        }
        let share = f64::from(block.side()) / self.ends.iter().map(|&end| distance(place_of(end), center)).sum::<f64>();
        if share > Self::OPEN_SHARE || self.ends.iter().any(|&end| block.contains(end)) {
            return None;
        }
        let is_whole = contents == Contents::Empty && free == block.bits();
        if share > Self::WALL_SHARE {
            (is_whole && self.space.is_clear(block, 1)).then_some(center)
        } else if block.level > Brick::<D>::LEVEL {
            (is_whole && self.space.is_clear(block, 0)).then_some(center)
        } else if is_whole {
            Some(center)
        } else {
            Brick::lookout(block, free).map(place_of)
        }
    }
}

/// The points of the upper room, within their brick, that have a free point of the lower one just below them.
fn doors<const D: usize>(lower: &Room<D>, upper: &Room<D>, axis: usize) -> u64 {
    Brick::<D>::step_up(lower.free, axis, upper.block.min[axis] % Brick::<D>::SIDE == 0) & upper.free
}
