//! What was painted, added and removed.

mod bytes;
mod paint;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashSet;
use glam::{DVec2, Mat3};
pub use paint::Dab;
use paint::Paint;

use super::pattern::Point;
use super::{Area, Instance};
use crate::Error;
use crate::error::require;

/// The most instances that may be added, and the most that may be removed.
const MOST_INSTANCES: usize = 1_000_000;

/// The edits whose areas are remembered. One who has missed more starts over.
const RECENT_EDITS: usize = 1024;

/// The side of the squares by which added instances are filed.
const FILING_SIDE: f64 = 32.0;

/// An instance that was put there by hand. It keeps its height above the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Added {
    pub(super) place: DVec2,
    /// Metres above the ground.
    pub(super) lift: f32,
    pub(super) basis: Mat3,
}

impl Added {
    pub(super) fn point(&self, id: u64) -> Point {
        Point { id, place: self.place, rank: 0.0 }
    }
}

/// All that a scatter stores.
#[derive(Clone, Default)]
pub struct Edits {
    paint: Paint,
    removed: HashSet<u64>,
    added: BTreeMap<u32, Added>,
    /// The row and column of each added instance's square, and its id.
    filed: BTreeSet<(i32, i32, u32)>,
    /// No id is given twice.
    next_id: u32,
    /// Edits of one revision are the same, whichever scatter has them. 0 is none.
    revision: u64,
    /// The revision before each of the last edits, and where it was.
    recent: VecDeque<(u64, Area)>,
}

impl Edits {
    /// Moves the share of the density under a brush towards `amount`, by `strength`. Both are from 0 to 1.
    pub fn paint(&mut self, dab: Dab, amount: f32, strength: f32) -> Result<(), Error> {
        let area = self.paint.apply(dab, amount, strength)?;
        self.record(area);
        Ok(())
    }

    /// Adds an instance, and returns its id.
    pub fn add(&mut self, added: Added) -> Result<u64, Error> {
        let id = self.next_id;
        require!(self.added.len() < MOST_INSTANCES && id < u32::MAX, "at most {MOST_INSTANCES} instances may be added");
        self.next_id += 1;
        self.file(id, added);
        self.record(spot(added.place));
        Ok(id.into())
    }

    /// Removes an instance for good.
    pub fn remove(&mut self, instance: &Instance) -> Result<(), Error> {
        if let Ok(id) = u32::try_from(instance.id) {
            self.added.remove(&id);
            self.filed.remove(&filing(id, instance.place));
        } else {
            require!(self.removed.len() < MOST_INSTANCES, "at most {MOST_INSTANCES} instances may be removed");
            self.removed.insert(instance.id);
        }
        self.record(spot(instance.place));
        Ok(())
    }

    /// Whether nothing was ever done.
    pub fn is_empty(&self) -> bool {
        self.paint.tiles.is_empty() && self.removed.is_empty() && self.next_id == 0
    }

    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    /// The places that have been edited since a revision. `None` is everywhere.
    pub(super) fn changes_since(&self, revision: u64) -> Option<Vec<Area>> {
        if revision == self.revision {
            return Some(Vec::new());
        }
        let first = self.recent.iter().rposition(|&(before, _)| before == revision)?;
        Some(self.recent.range(first..).map(|&(_, area)| area).collect())
    }

    pub(super) fn painted(&self) -> &Paint {
        &self.paint
    }

    #[inline]
    pub(super) fn is_removed(&self, id: u64) -> bool {
        !self.removed.is_empty() && self.removed.contains(&id)
    }

    #[inline]
    pub(super) fn added(&self, id: u64) -> Option<&Added> {
        self.added.get(&u32::try_from(id).ok()?)
    }

    pub(super) fn added_in(&self, area: Area) -> impl Iterator<Item = (u64, &Added)> {
        let [first, last] = area.corner_squares(FILING_SIDE);
        let rows = self.filed.range((first.y, first.x, 0)..).take_while(move |&&(row, ..)| row <= last.y);
        rows.filter(move |(_, column, _)| (first.x..=last.x).contains(column))
            .map(|(.., id)| (u64::from(*id), &self.added[id]))
            .filter(move |(_, added)| area.contains(added.place))
    }

    fn file(&mut self, id: u32, added: Added) {
        self.added.insert(id, added);
        self.filed.insert(filing(id, added.place));
    }

    fn record(&mut self, area: Area) {
        if self.recent.len() == RECENT_EDITS {
            self.recent.pop_front();
        }
        self.recent.push_back((std::mem::replace(&mut self.revision, new_revision()), area));
    }
}

fn filing(id: u32, place: DVec2) -> (i32, i32, u32) {
    let square = (place / FILING_SIDE).floor().as_ivec2();
    (square.y, square.x, id)
}

fn spot(place: DVec2) -> Area {
    Area::around(place, DVec2::splat(1e-3))
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
