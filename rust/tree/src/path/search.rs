//! Lazy Theta* over the rooms: A* in which a room's way may come straight from any room that it sees.

use std::array;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::rooms::Rooms;
use super::{Point, distance, nearest_on};
use crate::Error;

/// The most rooms that a search may hold.
const ROOM_LIMIT: usize = 2_000_000;

/// Leaning this much towards the goal spares the search the many ways that are almost equally long.
const GREED: f64 = 1.03;

/// The flood from the goal takes a step for this many of the search's.
const STEPS_A_FLOOD: usize = 8;

/// What is known of the way to a room.
#[derive(Clone, Copy)]
struct Way {
    length: f64,
    /// The room at which it last turned. Until the way is final, it is only assumed that the two see each other.
    turn: usize,
    is_final: bool,
    is_flooded: bool,
}

impl Way {
    const UNKNOWN: Self = Self { length: f64::INFINITY, turn: 0, is_final: false, is_flooded: false };
}

/// A path between the two ends of the rooms, both included.
pub fn shortest<const D: usize>(mut rooms: Rooms<D>) -> Result<Option<Vec<Point<D>>>, Error> {
    let [Some(start), Some(goal)] = rooms.ends.map(|end| rooms.at(end)) else { return Ok(None) };
    let ways = vec![Way::UNKNOWN; rooms.list.len()];
    let mut search = Search { rooms, goal, ways, queue: BinaryHeap::new(), flood: Some([goal].into()), near: vec![] };
    search.ways[goal].is_flooded = true;
    search.ways[start] = Way { length: 0.0, turn: start, ..Way::UNKNOWN };
    search.queue.push(Reverse((0, start as u32)));

    let mut steps = 0;
    while let Some(Reverse((_, room))) = search.queue.pop() {
        let room = room as usize;
        if search.ways[room].is_final {
            continue;
        }
        search.finish(room);
        if room == goal {
            return Ok(Some(search.path_to_goal()));
        }
        if search.rooms.list.len() > ROOM_LIMIT {
            return Err(Error::SearchTooLarge { limit: ROOM_LIMIT });
        }
        steps += 1;
        if steps % STEPS_A_FLOOD == 0 && search.is_goal_shut_in() {
            break;
        }
    }
    Ok(None)
}

struct Search<'a, const D: usize> {
    rooms: Rooms<'a, D>,
    goal: usize,
    ways: Vec<Way>,
    /// Rooms by the bits of their estimates, which are in the same order as the positive floats are.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
    /// The rim of a flood from the goal, until it meets the search. It soon runs dry if the goal is in a small pocket.
    flood: Option<VecDeque<usize>>,
    /// The neighbours of the room in hand.
    near: Vec<usize>,
}

impl<const D: usize> Search<'_, D> {
    /// Settles the way to a room, and offers it to the neighbours.
    fn finish(&mut self, room: usize) {
        self.look_around(room);
        // Sight is the dearest test, and does not matter where no way goes on.
        let is_dead_end = room != self.goal && self.near.iter().all(|&next| self.ways[next].is_final);
        if !is_dead_end && !self.rooms.space.sees(self.hub(self.ways[room].turn), self.hub(room)) {
            let finished = self.near.iter().filter(|&&other| self.ways[other].is_final);
            let ways = finished.map(|&other| (self.length_via(other, room), other));
            if let Some(best) = ways.min_by(|a, b| a.0.total_cmp(&b.0)) {
                (self.ways[room].length, self.ways[room].turn) = best;
            }
        }
        self.ways[room].is_final = true;

        let turn = self.ways[room].turn;
        for &next in &self.near {
            if self.ways[next].is_final {
                continue;
            }
            let length = self.length_via(turn, next);
            if length < self.ways[next].length {
                (self.ways[next].length, self.ways[next].turn) = (length, turn);
                self.queue.push(Reverse(((self.estimate(turn, next) as f32).to_bits(), next as u32)));
            }
        }
    }

    /// About the least length of a whole path that goes from `turn` through any part of `room`.
    fn estimate(&self, turn: usize, room: usize) -> f64 {
        let (from, goal) = (self.hub(turn), self.hub(self.goal));
        let ([low, high], aim) = (self.rooms.list[room].block.corners(), nearest_on(from, goal, self.hub(room)));
        let through = array::from_fn(|axis| aim[axis].clamp(low[axis], high[axis]));
        self.ways[turn].length + distance(from, through) + GREED * distance(through, goal)
    }

    /// Spreads the flood by one room, and says whether it has run dry without meeting the search.
    fn is_goal_shut_in(&mut self) -> bool {
        let Some(mut rim) = self.flood.take() else { return false };
        let Some(room) = rim.pop_front() else { return true };
        if self.ways[room].length == f64::INFINITY {
            self.look_around(room);
            rim.extend(self.near.iter().filter(|&&next| !std::mem::replace(&mut self.ways[next].is_flooded, true)));
            self.flood = Some(rim);
        }
        false
    }

    fn path_to_goal(&self) -> Vec<Point<D>> {
        let (mut path, mut room) = (vec![self.hub(self.goal)], self.goal);
        while self.ways[room].turn != room {
            let turn = self.ways[room].turn;
            if !self.rooms.space.sees(self.hub(turn), self.hub(room)) {
                path.extend(self.rooms.doorway(room, turn));
            }
            path.push(self.hub(turn));
            room = turn;
        }
        path.reverse();
        path
    }

    fn look_around(&mut self, room: usize) {
        self.rooms.neighbors(room, &mut self.near);
        self.ways.resize(self.rooms.list.len(), Way::UNKNOWN);
    }

    fn length_via(&self, turn: usize, room: usize) -> f64 {
        self.ways[turn].length + distance(self.hub(turn), self.hub(room))
    }

    fn hub(&self, room: usize) -> Point<D> {
        self.rooms.list[room].hub
    }
}
