//! Which page is in which layer on the GPU, and what to fetch and upload next.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, RwLock};

use foldhash::HashMap;
use quadland_cdlod::internal::{Bounds, Ground};
use quadland_cdlod::with_workers;
use rayon::prelude::*;

use super::bounds::ResidentBounds;
use super::marks::{self, MarkLayers, MarkUploads};
use super::page_table::Row;
use super::tile::{Resident, Tile};
use super::wishes::Wishes;
use super::{Needs, PageTable, Pictures, Texels, TextureLayout, TextureLimits, View};
use crate::locks::lock;
use crate::{Executor, PageKey, Snapshot, Version};

/// The frames over which ground that comes late moves into place. The shader has the same number.
const EASE_FRAMES: u32 = 16;

/// The most pages that are asked for and not yet uploaded. More would only delay those that a new view needs.
const MOST_PENDING: usize = 24;

/// A frame uploads one page, and one more for so many that are missing. Steady travel then never costs a frame much.
const MISSING_PER_UPLOAD: usize = 16;

/// While edits go on, the coarse pages under a finer one are mended in one frame of so many.
const MENDING_FRAMES: u32 = 8;

/// Where a worker leaves a page. Dropping it calls the work off.
type Delivery<T> = Arc<Mutex<Option<Tile<T>>>>;

/// What the GPU must be sent.
pub struct Uploads<T> {
    /// Whether the texture arrays must be made anew. Layers that are not listed may then hold anything.
    pub is_fresh: bool,
    /// Layers and their pictures, in the order in which to send them.
    pub layers: Vec<(u32, Pictures<T>)>,
}

/// The pages of one map that the GPU has. Call [`Self::follow_map`], then [`Self::follow_view`], in each frame.
pub struct Residency<T> {
    layout: TextureLayout,
    limits: TextureLimits,
    version: Version,
    pages: HashMap<PageKey, Resident>,
    pending: HashMap<PageKey, Delivery<T>>,
    /// Each worker holds this for reading while it fetches.
    fetching: Arc<RwLock<()>>,
    free_layers: Vec<u32>,
    wishes: Wishes,
    round: u64,
    /// The frames that must yet begin before the arrays get room for more than the base level.
    opening_frames: u32,
    /// The frames in a row that have had an edit.
    edited_frames: u32,
    /// Whether every wish is met, and whether every one for shape is.
    is_complete: bool,
    has_shape: bool,
    had_shape: bool,
    has_had_holes: bool,
    uploads: Uploads<T>,
    marks: MarkLayers<T>,
    /// Whether the marks once needed more layers than the device has. From then on fewer pages are held.
    is_crowded: bool,
    is_table_outdated: bool,
}

impl<T: Texels> Residency<T> {
    /// Fetches the base level, so that there is always ground to draw.
    pub fn new(map: &Snapshot, limits: TextureLimits) -> Self {
        let layout = TextureLayout::new(map, limits, 0);
        if map.is_whole() || layout.base_level == 0 {
            return Self::with_layout(map, limits, layout);
        }
        // The engine fills every layer of a new array, which the first picture should not wait for.
        let capacity = map.pyramid().pages(layout.base_level).area();
        Self { opening_frames: 2, ..Self::with_layout(map, limits, TextureLayout { capacity, ..layout }) }
    }

    /// Takes in the map's edits. Those on pages that are at hand show in this frame.
    pub fn follow_map(&mut self, map: &Snapshot, mut limits: TextureLimits) {
        self.is_crowded |= self.marks.overflows(limits.layers);
        if self.is_crowded {
            limits.layers = marks::pages_that_fit(limits.layers);
        }
        let has_other_limits = limits != self.limits && TextureLayout::new(map, limits, 0) != self.layout;
        if !map.continues(self.version) || has_other_limits {
            self.start_over(Self::new(map, limits));
        }
        self.limits = limits;
        let seen = std::mem::replace(&mut self.version, map.version());
        if seen == map.version() {
            self.edited_frames = 0;
            return;
        }
        self.edited_frames += 1;
        let is_stale = |key: &PageKey| self.pages.get(key).is_some_and(|page| page.summary.stamp != map.stamp(*key));
        let is_needed = |key: &PageKey| key.level == self.layout.base_level || self.wishes.contains(*key);
        let (needed, unneeded): (Vec<_>, Vec<_>) = self.pages.keys().copied().filter(is_stale).partition(is_needed);
        // Where a finer page shows the edit, a worker can see to the coarser ones.
        let shows = |key: &&PageKey| !map.pyramid().children(**key).any(|child| is_stale(&child) && is_needed(&child));
        // It can also see to those that hold the edit only in their aprons, which grow wider with each level.
        let edited = map.bounds_of_change(seen).unwrap_or(map.pyramid().rect());
        let is_reached = |key: &&PageKey| {
            let part = map.pyramid().part_of_level(key.level, edited);
            key.level == 0 || !part.intersection(map.pyramid().corners(**key)).is_empty()
        };
        let is_quick = |key: &PageKey| self.layout.base_level == 0 || map.is_at_hand(*key);
        let urgent: Vec<_> = needed.iter().filter(shows).filter(is_reached).copied().filter(is_quick).collect();

        unneeded.into_iter().for_each(|key| self.evict(key));
        self.is_complete &= urgent.len() == needed.len();
        self.fetch_now(map, &urgent);
    }

    /// Asks for the pages that a view lacks, and takes in some that have come. Pages ease in only with new frames.
    pub fn follow_view(&mut self, map: &Arc<Snapshot>, needs: Needs, executor: &Executor, is_new_frame: bool) {
        if self.layout.base_level == 0 {
            return;
        }
        if self.opening_frames > 0 {
            self.opening_frames -= u32::from(is_new_frame);
            if self.opening_frames > 0 {
                return;
            }
            self.grow(map, 0);
        }
        if !self.wishes.suit(&needs) {
            self.wish(map, needs);
        }
        if self.is_complete {
            return;
        }
        for page in self.pages.values_mut().filter(|page| is_new_frame && page.easing > 0) {
            page.easing -= 1;
            self.is_table_outdated = true;
        }

        let is_missing = |key| self.pages.get(&key).is_none_or(|page| page.summary.stamp != map.stamp(key));
        let missing: Vec<_> = self.wishes.list.iter().copied().filter(|wish| is_missing(wish.key)).collect();
        let mut allowance = 1 + missing.len() / MISSING_PER_UPLOAD;
        (self.is_complete, self.has_shape) = (true, true);
        for wish in missing {
            let is_covered = || map.pyramid().children(wish.key).any(|child| self.pages.contains_key(&child));
            if !self.edited_frames.is_multiple_of(MENDING_FRAMES) && self.pages.contains_key(&wish.key) && is_covered()
            {
                (self.is_complete, self.has_shape) = (false, false);
                continue;
            }
            let delivered = self.pending.get(&wish.key).filter(|_| allowance > 0).and_then(|tile| lock(tile).take());
            let is_met = delivered.is_some_and(|tile| {
                allowance -= 1;
                let is_current = tile.summary.stamp == map.stamp(wish.key);
                self.admit(wish.key, tile, if wish.is_for_shape { EASE_FRAMES - 1 } else { 0 });
                is_current
            });
            if !is_met {
                self.is_complete = false;
                self.has_shape &= !wish.is_for_shape;
                self.request(map, wish.key, executor);
            }
        }
        if self.pages.values().any(|page| page.easing > 0) {
            (self.is_complete, self.has_shape) = (false, false);
        }
    }

    /// Calls off what has been asked for, and waits for the pages under way. Their generator may be about to be freed.
    pub fn call_off(&mut self) {
        self.pending.clear();
        drop(self.fetching.write());
    }

    /// The textures that the uploads are for.
    pub fn layout(&self) -> &TextureLayout {
        &self.layout
    }

    /// Whether any wanted page has yet to come, or to ease in.
    pub fn is_loading(&self) -> bool {
        !self.is_complete
    }

    /// Whether the drawn ground may have moved since the last call.
    pub fn take_news(&mut self) -> bool {
        std::mem::replace(&mut self.had_shape, self.has_shape) != self.has_shape || !self.has_shape
    }

    /// Whether the shader must look for holes. While pages come and go it stays true, since a change compiles a shader.
    pub fn has_holes(&self) -> bool {
        self.has_had_holes && (self.layout.base_level > 0 || self.pages.values().any(|page| page.summary.has_holes))
    }

    /// The heights that patches span, as far as is known without fetching anything.
    pub fn bounds<'a>(&'a self, map: &'a Snapshot, patch_size: u32) -> impl Bounds {
        self.resident_bounds(map, patch_size)
    }

    /// Bounds that hold what is drawn. While ground is missing or easing in, only the whole map's range is sure to.
    pub fn drawn_bounds<'a>(&'a self, map: &'a Snapshot, patch_size: u32) -> impl Bounds {
        ResidentBounds { everywhere: (!self.has_shape).then(|| map.range()), ..self.resident_bounds(map, patch_size) }
    }

    /// The view to draw. Patches finer than every page would only cut its flat triangles into smaller ones, so while a map
    /// opens its viewers are lifted out of their range.
    pub fn drawn_view(&self, view: View) -> View {
        /// Squares are cut a little beyond their range.
        const MARGIN: f32 = 1.001;
        let finest = (!self.has_shape).then(|| self.pages.keys().map(|key| key.level).min()).flatten();
        let Some(missing) = finest.and_then(|level| level.checked_sub(1)) else { return view };
        View { camera: view.camera.lifted_to(view.cdlod.morph_range(missing).y * MARGIN), ..view }
    }

    /// What has come since the last call.
    pub fn take_uploads(&mut self) -> Uploads<T> {
        std::mem::replace(&mut self.uploads, Uploads { is_fresh: false, layers: Vec::new() })
    }

    /// The paint and tint that have come since the last call, for a device that allows `limit` layers.
    pub fn take_marks(&mut self, map: &Snapshot, limit: u32) -> MarkUploads<T> {
        self.marks.take(map, self.pages.iter().map(|(&key, page)| (page.layer, key)), limit)
    }

    /// Call this instead until the GPU is to have any marks.
    pub fn skip_marks(&mut self) {
        self.marks.skip();
    }

    /// The page table, if it has changed since the last call.
    pub fn take_table(&mut self, map: &Snapshot) -> Option<PageTable> {
        std::mem::take(&mut self.is_table_outdated).then(|| {
            let row = |(&key, page): (&PageKey, &Resident)| {
                let mut coarser = (key.level + 1..=self.layout.base_level).map(|level| key.ancestor(level));
                let under = coarser.find_map(|key| self.pages.get(&key)).unwrap_or(page).layer;
                Row { key, layer: page.layer, easing: page.easing, under }
            };
            let mut rows: Vec<_> = self.pages.iter().map(row).collect();
            rows.sort_unstable_by_key(|row| (Reverse(row.key.level), row.layer));
            PageTable::new(map.pyramid(), self.layout.capacity, &rows, self.marks.words())
        })
    }

    fn with_layout(map: &Snapshot, limits: TextureLimits, layout: TextureLayout) -> Self {
        let (level, is_complete) = (layout.base_level, layout.base_level == 0);
        let mut residency = Self {
            layout,
            limits,
            version: map.version(),
            pages: HashMap::default(),
            pending: HashMap::default(),
            fetching: Arc::default(),
            free_layers: (0..layout.capacity as u32).rev().collect(),
            wishes: Wishes::default(),
            round: 0,
            opening_frames: 0,
            edited_frames: 0,
            is_complete,
            has_shape: is_complete,
            had_shape: false,
            has_had_holes: false,
            uploads: Uploads { is_fresh: true, layers: Vec::new() },
            marks: MarkLayers::new(layout.capacity),
            is_crowded: false,
            is_table_outdated: true,
        };
        residency.fetch_now(map, &Vec::from_iter(map.pyramid().keys(level)));
        residency
    }

    fn resident_bounds<'a>(&'a self, map: &'a Snapshot, patch_size: u32) -> ResidentBounds<'a> {
        ResidentBounds { map, pages: &self.pages, base_level: self.layout.base_level, patch_size, everywhere: None }
    }

    fn start_over(&mut self, fresh: Self) {
        *self = Self { fetching: Arc::clone(&self.fetching), is_crowded: self.is_crowded, ..fresh };
    }

    /// Makes new arrays, of the budget's size or else of `least` layers. That loses every page but the base level's.
    fn grow(&mut self, map: &Snapshot, least: usize) {
        self.start_over(Self::with_layout(map, self.limits, TextureLayout::new(map, self.limits, least)));
    }

    fn wish(&mut self, map: &Snapshot, needs: Needs) {
        let mut wishes = Wishes::new(map.pyramid(), &self.layout, needs);
        if wishes.shape_count > self.layout.capacity && self.layout.capacity < self.layout.most {
            // With room for the view to move, so that this is rare.
            self.grow(map, wishes.shape_count * 3 / 2);
            wishes = Wishes::new(map.pyramid(), &self.layout, needs);
        }
        self.round += 1;
        self.pages.iter_mut().filter(|(key, _)| wishes.contains(**key)).for_each(|(_, page)| page.wished = self.round);
        self.pending.retain(|&key, _| wishes.contains(key));
        self.wishes = wishes;
        self.is_complete = false;

        // A page that was stale, and is no longer wanted, would never be mended.
        let stale =
            self.pages.iter().filter(|&(&key, page)| page.wished < self.round && page.summary.stamp != map.stamp(key));
        Vec::from_iter(stale.map(|(&key, _)| key)).into_iter().for_each(|key| self.evict(key));
        if map.is_whole() {
            let for_shape = self.wishes.list.iter().filter(|wish| wish.is_for_shape).map(|wish| wish.key);
            self.fetch_now(map, &Vec::from_iter(for_shape.filter(|key| !self.pages.contains_key(key))));
        }
    }

    fn request(&mut self, map: &Arc<Snapshot>, key: PageKey, executor: &Executor) {
        if self.pending.len() < MOST_PENDING && !self.pending.contains_key(&key) {
            let delivery = Delivery::default();
            let (wanted, map, layout) = (Arc::downgrade(&delivery), Arc::clone(map), self.layout.tile);
            self.pending.insert(key, delivery);
            let fetching = Arc::clone(&self.fetching);
            executor.spawn(move || {
                let _fetching = fetching.read();
                if let Some(delivery) = wanted.upgrade() {
                    let tile = Tile::new(&map, layout, key);
                    *lock(&delivery) = Some(tile);
                }
            });
        }
    }

    fn fetch_now(&mut self, map: &Snapshot, keys: &[PageKey]) {
        let layout = self.layout.tile;
        let tile_of = |&key: &PageKey| Tile::new(map, layout, key);
        // The workers may be busy with a long job, which a stroke of a brush should not wait for.
        let tiles: Vec<_> = match keys.len() > 4 && map.suits_workers() {
            true => with_workers(|| keys.par_iter().map(tile_of).collect()),
            false => keys.iter().map(tile_of).collect(),
        };
        keys.iter().zip(tiles).for_each(|(&key, tile)| self.admit(key, tile, 0));
    }

    fn admit(&mut self, key: PageKey, Tile { pictures, marks, summary }: Tile<T>, easing: u32) {
        self.pending.remove(&key);
        self.has_had_holes |= summary.has_holes;
        let layer = if let Some(page) = self.pages.get_mut(&key) {
            page.summary = summary;
            page.layer
        } else {
            let layer = self.free_layer();
            self.pages.insert(key, Resident { layer, easing, wished: self.round, summary });
            self.is_table_outdated = true;
            layer
        };
        self.is_table_outdated |= self.marks.set(layer, marks);
        self.uploads.layers.push((layer, pictures));
    }

    /// There are never more wishes than layers, so the page that was wished for longest ago is not wanted now.
    fn free_layer(&mut self) -> u32 {
        if self.free_layers.is_empty() {
            let oldest = self.pages.iter().min_by_key(|(key, page)| (page.wished, key.level, page.layer));
            self.evict(*oldest.expect("a layer that is not free holds a page").0);
        }
        self.free_layers.pop().expect("a layer has been freed")
    }

    fn evict(&mut self, key: PageKey) {
        if let Some(page) = self.pages.remove(&key) {
            self.free_layers.push(page.layer);
            self.marks.set(page.layer, [None, None]);
        }
        self.is_table_outdated = true;
    }
}
