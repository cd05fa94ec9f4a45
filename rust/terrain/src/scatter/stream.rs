//! The chunks round the viewers: made on the executor, nearest first, and dropped when they are left behind.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use glam::{DVec2, IVec2, Vec3Swizzles};

use super::field::{Seen, power_of_two_below};
use super::{Area, Audience, Batch, Field, Instance, Levels};
use crate::Executor;
use crate::locks::lock;

/// The most instances that one scatter draws round a viewer.
pub const MOST_DRAWN: usize = 1_000_000;

/// About the most instances in a chunk.
const CHUNK_INSTANCES: f64 = 16_384.0;

/// A longer queue would hold up the terrain's pages.
const MOST_JOBS: usize = 24;

/// A chunk that only the viewers' moves have outdated waits for a queue this short. In a fast flight the near ones are
/// always due, and would take every frame's uploads.
const MOST_JOBS_TO_SORT_AGAIN: usize = 4;

/// What one update may hand to the engine, counted in instances, and what a batch counts for besides its own.
const UPLOAD_BUDGET: usize = 6144;
const BATCH_COST: usize = 512;

/// The shares of the reach within which chunks are made, and kept.
const WANTED: f64 = 1.1;
const KEPT: f64 = 1.2;

/// The chunks of one scatter. A `T` is what the engine draws a batch with.
pub struct Stream<T> {
    chunks: HashMap<IVec2, Chunk<T>>,
    /// In metres.
    side: f64,
    seen: Option<Seen>,
    levels: Arc<Levels>,
    is_loading: bool,
}

struct Chunk<T> {
    /// `None` until they are placed, and once they are out of date.
    instances: Option<Arc<[Instance]>>,
    draws: Vec<T>,
    /// Whom the draws were made for, and how far those may move. `None` if they are out of date.
    made_for: Option<(Arc<Audience>, f32)>,
    job: Option<Job>,
}

struct Job {
    /// A job that finds it dropped does nothing.
    result: Arc<Mutex<Option<Made>>>,
    audience: Arc<Audience>,
    /// Its result is shown all the same, or ground that is edited in every frame would never be followed.
    is_outdated: bool,
}

struct Made {
    instances: Arc<[Instance]>,
    batches: Vec<Batch>,
    patience: f32,
}

impl<T> Default for Stream<T> {
    fn default() -> Self {
        Self { chunks: HashMap::default(), side: 0.0, seen: None, levels: Arc::default(), is_loading: false }
    }
}

impl<T> Stream<T> {
    /// Catches up with the field and the viewers. `upload` takes a batch, and the metres from which it counts.
    pub fn update(
        &mut self,
        field: &Field,
        levels: &Arc<Levels>,
        audience: Audience,
        executor: &Executor,
        mut upload: impl FnMut(Batch, DVec2) -> T,
    ) {
        self.follow(field, levels);
        let (audience, field) = (Arc::new(audience), Arc::new(field.clone()));
        let by_distance = self.cover(&field, &audience);
        let mut jobs = self.chunks.values().filter(|chunk| chunk.job.is_some()).count();
        let mut uploaded = 0;
        self.is_loading = false;
        for index in by_distance {
            let (metres, chunk) = (Area::square(index, self.side), self.chunks.get_mut(&index).expect("it is covered"));
            if uploaded < UPLOAD_BUDGET
                && let Some(batches) = chunk.finish_job()
            {
                uploaded += batches.iter().map(|batch| batch.instances.len() + BATCH_COST).sum::<usize>();
                chunk.draws = batches.into_iter().map(|batch| upload(batch, metres.min)).collect();
                jobs -= 1;
            }
            let is_good = chunk.made_for.as_ref().is_some_and(|(earlier, patience)| {
                audience.moved_since(earlier, &field, metres.min.midpoint(metres.max)) <= *patience
            });
            let most_jobs = if chunk.made_for.is_some() { MOST_JOBS_TO_SORT_AGAIN } else { MOST_JOBS };
            if !is_good && chunk.job.is_none() && jobs < most_jobs {
                chunk.start_job(&field, levels, metres, &audience, executor);
                jobs += 1;
            }
            self.is_loading |= !is_good || chunk.job.is_some();
        }
    }

    /// Whether the last update left a chunk missing or out of date.
    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    /// What `upload` gave for each batch that is drawn.
    pub fn draws(&self) -> impl Iterator<Item = &T> {
        self.chunks.values().flat_map(|chunk| &chunk.draws)
    }

    /// Marks what has gone out of date. It is drawn until it is replaced.
    fn follow(&mut self, field: &Field, levels: &Arc<Levels>) {
        let reach = f64::from(levels.fade_range()[1]);
        let side = field.side_for(CHUNK_INSTANCES).min(power_of_two_below(reach / 2.5)).max(1.0);
        if std::mem::replace(&mut self.side, side) != side {
            self.chunks.clear();
        }
        let has_other_levels = !Arc::ptr_eq(&std::mem::replace(&mut self.levels, Arc::clone(levels)), levels);
        let changes = field.changes(&mut self.seen);
        // Far ground is drawn from samples that are about this far apart.
        let margin = DVec2::splat(reach / 32.0);
        for (&index, chunk) in &mut self.chunks {
            let metres = Area::square(index, side).grown(margin);
            if changes.as_ref().is_none_or(|areas| areas.iter().any(|area| !area.intersection(metres).is_empty())) {
                (chunk.instances, chunk.made_for) = (None, None);
                chunk.job.iter_mut().for_each(|job| job.is_outdated = true);
            }
            if has_other_levels {
                (chunk.made_for, chunk.job) = (None, None);
            }
        }
    }

    /// Adds and drops chunks. Returns them all, the missing and the edited first, and then by distance.
    fn cover(&mut self, field: &Field, audience: &Audience) -> Vec<IVec2> {
        let (reach, side) = (f64::from(self.levels.fade_range()[1]), self.side);
        let level_radius = |share: f64| ((share * reach).powi(2) - f64::from(audience.clearance).powi(2)).sqrt();
        let distance_to = |index: IVec2| {
            audience
                .eyes
                .iter()
                .map(|eye| Area::square(index, side).distance_to(eye.xz()))
                .fold(f64::INFINITY, f64::min)
        };
        // From too high up both radii are NaN, and no chunk is near.
        let (wanted, kept) = (level_radius(WANTED), level_radius(KEPT));
        self.chunks.retain(|&index, _| distance_to(index) <= kept);
        for eye in audience.eyes.iter().filter(|_| wanted > 0.0) {
            for index in field.site.squares_near(eye.xz(), wanted, side) {
                let vacant = || Chunk { instances: None, draws: Vec::new(), made_for: None, job: None };
                self.chunks.entry(index).or_insert_with(vacant);
            }
        }
        let mut indices: Vec<_> = self.chunks.keys().copied().collect();
        indices.sort_by_cached_key(|&index| (self.chunks[&index].made_for.is_some(), distance_to(index).to_bits()));
        indices
    }
}

impl<T> Chunk<T> {
    fn start_job(
        &mut self,
        field: &Arc<Field>,
        levels: &Arc<Levels>,
        metres: Area,
        audience: &Arc<Audience>,
        executor: &Executor,
    ) {
        let job = self.job.insert(Job { result: Arc::default(), audience: Arc::clone(audience), is_outdated: false });
        let (result, known) = (Arc::downgrade(&job.result), self.instances.clone());
        let (field, levels, audience) = (Arc::clone(field), Arc::clone(levels), Arc::clone(audience));
        executor.spawn(move || {
            let Some(result) = result.upgrade() else { return };
            let instances = known.unwrap_or_else(|| field.grow(field.site.places(metres)).into());
            let (batches, patience) = levels.batches(&field, metres, &instances, &audience);
            *lock(&result) = Some(Made { instances, batches, patience });
        });
    }

    /// The new batches, if its job has made them.
    fn finish_job(&mut self) -> Option<Vec<Batch>> {
        let made = lock(&self.job.as_ref()?.result).take()?;
        if let Some(job) = self.job.take().filter(|job| !job.is_outdated) {
            (self.instances, self.made_for) = (Some(made.instances), Some((job.audience, made.patience)));
        }
        Some(made.batches)
    }
}
