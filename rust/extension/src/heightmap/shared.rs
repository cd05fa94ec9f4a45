//! One heightfield, shared by a resource, its terrains and worker threads, with word of each edit for those who draw it
//! or collide with it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak};

use glam::Vec2;
use quadland_cdlod::{HeightRange, Heightfield, HeightfieldError, SampleRect};

/// Edits that start in the same square of this many samples are reported as one, which bounds the backlog of a watcher
/// that never looks.
const MERGE_SIDE: u32 = 32;

/// A handle to a heightfield. Clones share it.
#[derive(Clone)]
pub struct SharedField(Arc<RwLock<WatchedField>>);

impl SharedField {
    pub fn new(field: Heightfield) -> Self {
        let original_range = unless_flat(field.filled_range(), &field);
        Self(Arc::new(RwLock::new(WatchedField { field, original_range, watchers: Mutex::default() })))
    }

    /// Locks the field for reading. Run no script, and lock it no second time, while the guard lives.
    #[inline]
    pub fn read(&self) -> RwLockReadGuard<'_, WatchedField> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the field for editing, under the same rules as [`Self::read`].
    pub fn write(&self) -> RwLockWriteGuard<'_, WatchedField> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A heightfield that can only be changed in ways that its watchers hear of.
pub struct WatchedField {
    field: Heightfield,
    /// `None` for a map that was made flat and has not been sculpted: a script may still be filling it in.
    original_range: Option<HeightRange>,
    watchers: Mutex<Vec<Weak<Mutex<Backlog>>>>,
}

impl Deref for WatchedField {
    type Target = Heightfield;

    #[inline]
    fn deref(&self) -> &Heightfield {
        &self.field
    }
}

impl WatchedField {
    /// The range of the heights before they were edited. Snow lies by this, so that an edit changes the look only where it is.
    pub fn original_range(&self) -> HeightRange {
        self.original_range.unwrap_or_else(|| self.field.filled_range())
    }

    /// Keeps [`Self::original_range`] as it is now, even on a map that was made flat.
    pub fn fix_original_range(&mut self) {
        self.original_range = Some(self.original_range());
    }

    pub fn set_region(&mut self, rect: SampleRect, heights: &[f32]) -> Result<(), HeightfieldError> {
        let changed = self.field.set_region(rect, heights)?;
        if !changed.is_empty() {
            self.tell_watchers(|backlog| backlog.add(changed));
        }
        Ok(())
    }

    pub fn set_cell_size(&mut self, cell_size: Vec2) -> Result<(), HeightfieldError> {
        if cell_size != self.field.cell_size() {
            self.field.set_cell_size(cell_size)?;
            self.tell_watchers(|backlog| backlog.everything = true);
        }
        Ok(())
    }

    /// Swaps in another field, of any size.
    pub fn replace(&mut self, field: Heightfield, original_range: HeightRange) {
        self.original_range = unless_flat(original_range, &field);
        self.field = field;
        self.tell_watchers(|backlog| backlog.everything = true);
    }

    fn tell_watchers(&self, tell: impl Fn(&mut Backlog)) {
        lock(&self.watchers).iter().filter_map(Weak::upgrade).for_each(|backlog| tell(&mut lock(&backlog)));
    }
}

/// What has happened to a field since a watcher last looked.
pub enum Change {
    Nothing,
    /// The heights or holes of these samples. The rectangles lie inside the map, and may overlap.
    Regions(Vec<SampleRect>),
    /// It is another field, or its size or cell size may differ.
    Everything,
}

/// One consumer's place in the history of a field. A new one has seen nothing.
#[derive(Default)]
pub struct FieldWatcher {
    backlog: Arc<Mutex<Backlog>>,
}

impl FieldWatcher {
    /// The change since the last call, which is [`Change::Everything`] if that call was about another field.
    pub fn take_change(&mut self, field: &WatchedField) -> Change {
        let mut watchers = lock(&field.watchers);
        if !watchers.iter().any(|watcher| watcher.as_ptr() == Arc::as_ptr(&self.backlog)) {
            // Dropping the old backlog is what leaves the old field.
            self.backlog = Arc::default();
            watchers.retain(|watcher| watcher.strong_count() > 0);
            watchers.push(Arc::downgrade(&self.backlog));
            return Change::Everything;
        }
        match std::mem::take(&mut *lock(&self.backlog)) {
            Backlog { everything: true, .. } => Change::Everything,
            Backlog { regions, .. } if regions.is_empty() => Change::Nothing,
            Backlog { regions, .. } => Change::Regions(regions.into_values().collect()),
        }
    }
}

#[derive(Default)]
struct Backlog {
    everything: bool,
    regions: BTreeMap<[u32; 2], SampleRect>,
}

impl Backlog {
    fn add(&mut self, rect: SampleRect) {
        let merged = self.regions.entry((rect.start / MERGE_SIDE).to_array()).or_insert(rect);
        *merged = merged.union(rect);
    }
}

fn unless_flat(range: HeightRange, field: &Heightfield) -> Option<HeightRange> {
    let now = field.filled_range();
    (now.min < now.max || now != range).then_some(range)
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
