//! What has changed in a map, for those who draw it, collide with it or are made from it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;
use quadland_cdlod::SampleRect;

use crate::{PageKey, Pyramid};

/// The edits that are remembered one by one. Of older ones only the pages are known.
const RECENT_EDITS: usize = 4096;

/// A change to more pages than this counts as one to all.
const MOST_STAMPED_PAGES: usize = 1 << 14;

/// One state of one map's heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// Differs between maps, and whenever a map takes new contents.
    pub lineage: u64,
    /// Rises with each change.
    pub revision: u64,
}

/// What has happened to a map since some version.
#[derive(Debug, PartialEq)]
pub enum Change {
    /// It is the same version.
    Nothing,
    /// The heights, holes, paint or tint of these samples. The rectangles lie inside the map, and may overlap.
    Regions(Vec<SampleRect>),
    /// Any sample, or even the size.
    Everything,
}

/// What an edit has changed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Effect {
    /// Only paint or tint.
    Look,
    Shape,
}

/// The revision at which each page last changed. A copy of a page is good while its stamp is the same.
#[derive(Clone, Default)]
pub(super) struct Stamps {
    changed: HashMap<PageKey, u64>,
    others: u64,
}

impl Stamps {
    #[inline]
    pub fn of(&self, key: PageKey) -> u64 {
        if self.changed.is_empty() { self.others } else { self.changed.get(&key).copied().unwrap_or(self.others) }
    }

    pub fn renew(&mut self, pyramid: Pyramid, rect: SampleRect, revision: u64) {
        if pyramid.pages_holding(0, rect).area() > MOST_STAMPED_PAGES {
            *self = Self { changed: HashMap::default(), others: revision };
            return;
        }
        for level in 0..=pyramid.top_level() {
            let pages = pyramid.pages_holding(level, rect).samples();
            self.changed.extend(pages.map(|index| (PageKey { level, index }, revision)));
        }
    }
}

#[derive(Clone)]
pub(super) struct Journal {
    pub version: Version,
    pub stamps: Stamps,
    /// The rectangle of each of the last revisions.
    recent: VecDeque<(SampleRect, Effect)>,
    /// Another map's version that was the same ground as this one's first.
    pub twin: Option<Version>,
}

impl Journal {
    pub fn new() -> Self {
        let version = Version { lineage: new_lineage(), revision: 0 };
        Self { version, stamps: Stamps::default(), recent: VecDeque::new(), twin: None }
    }

    /// Makes this the history of another map.
    pub fn fork(&mut self) {
        self.version.lineage = new_lineage();
    }

    pub fn record(&mut self, pyramid: Pyramid, rect: SampleRect, effect: Effect) {
        self.version.revision += 1;
        self.stamps.renew(pyramid, rect, self.version.revision);
        if self.recent.len() == RECENT_EDITS {
            self.recent.pop_front();
        }
        self.recent.push_back((rect, effect));
    }

    /// `seen` as one of this map's own versions, if it is one or is the twin of one.
    pub fn own(&self, seen: Version) -> Option<Version> {
        let seen = if self.twin == Some(seen) { Version { revision: 0, ..self.version } } else { seen };
        (seen.lineage == self.version.lineage).then_some(seen)
    }

    /// It may leave out the edits that have less than the `least` effect.
    pub fn since(&self, seen: Version, pyramid: Pyramid, least: Effect) -> Change {
        let Some(seen) = self.own(seen) else { return Change::Everything };
        if seen == self.version {
            return Change::Nothing;
        }
        if !(self.stamps.others..self.version.revision).contains(&seen.revision) {
            return Change::Everything;
        }
        Change::Regions(match self.recent.len().checked_sub((self.version.revision - seen.revision) as usize) {
            Some(first) => self.recent.range(first..).filter(|edit| edit.1 >= least).map(|edit| edit.0).collect(),
            None => {
                let changed = self.stamps.changed.iter().filter(|&(key, &at)| key.level == 0 && at > seen.revision);
                changed.map(|(&key, _)| pyramid.corners(key)).collect()
            }
        })
    }
}

fn new_lineage() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
