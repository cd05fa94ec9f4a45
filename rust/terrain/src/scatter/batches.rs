//! From a chunk's instances to what the GPU draws, for viewers that are about where they are now.

use foldhash::HashMap;
use glam::{Affine3A, DVec2, DVec3, Vec3, Vec3A, Vec3Swizzles};
use quadland_cdlod::{Camera, Cdlod};

use super::footing::DrawnGround;
use super::pattern::fraction;
use super::{Area, Field, Instance, Site};
use crate::draw::{Eye, Lens, Projection, View};
use crate::split_mix::mix;

/// The share of the reach at which instances start to fade.
const FADE_START: f32 = 0.75;

/// By what share of its distance an instance may change level early or late, so that no line shows.
const BORDER_JITTER: f32 = 0.1;

/// By what share of a border's distance a viewer may move before the instances along it are sorted again.
const BORDER_SLACK: f32 = 0.06;

/// The angle by which the drawn ground may part from an instance's foot: about a pixel, at 1080p.
const FOOT_SLACK: f32 = 1.0 / 700.0;

/// The least and the greatest share of its distance that a viewer moves before an instance is stood on the ground again.
const FOOT_STRIDES: [f32; 2] = [0.03, 0.3];

/// How much larger than its mesh an instance's box is, for wind.
const SWAY: f32 = 1.15;

/// What is drawn at each distance.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Levels {
    /// How far each level reaches, in rising order.
    pub distances: Vec<f32>,
    /// The meshes of all levels.
    pub parts: Vec<Part>,
    /// How far instances cast shadows.
    pub shadow_distance: f32,
    /// Whether the last level's materials fade out. If not, its instances thin out.
    pub can_fade: bool,
}

/// One mesh of a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// Its index in [`Levels::distances`].
    pub level: usize,
    /// Where it lies in an instance.
    pub transform: Affine3A,
    /// The least and the greatest corner of its own box.
    pub bounds: [Vec3; 2],
}

/// Whom instances are drawn for.
#[derive(Clone, Debug, PartialEq)]
pub struct Audience {
    /// In metres.
    pub(super) eyes: Vec<DVec3>,
    /// No ground is nearer to any of them than so many metres.
    pub(super) clearance: f32,
    /// What the terrain draws its ground by.
    detail: Option<(Cdlod, Camera)>,
}

/// Instances that are drawn in one call. They count from the least corner of their chunk.
pub struct Batch {
    /// Its index in [`Levels::parts`].
    pub part: usize,
    /// Whether they are within the shadow distance.
    pub casts_shadow: bool,
    /// The least and the greatest corner of the box round them.
    pub bounds: [Vec3; 2],
    /// Each as a MultiMesh takes it: three rows of a transform, a colour, and what `scatter.gdshaderinc` reads.
    pub instances: Vec<[f32; 20]>,
}

impl Levels {
    /// The distances at which instances start to fade, and are gone.
    pub fn fade_range(&self) -> [f32; 2] {
        let mut ends = self.distances.iter().rev().copied();
        let reach = ends.next().unwrap_or(0.0);
        [ends.next().unwrap_or(0.0).max(FADE_START * reach), reach]
    }

    /// The batches of a chunk that covers a square of `metres`, and how far a viewer may move while they are good.
    pub(super) fn batches(
        &self,
        field: &Field,
        metres: Area,
        instances: &[Instance],
        audience: &Audience,
    ) -> (Vec<Batch>, f32) {
        let eyes: Vec<_> = audience.eyes.iter().map(|eye| (eye - metres.min.extend(0.0).xzy()).as_vec3a()).collect();
        let [fade_start, reach] = self.fade_range();
        let borders = &self.distances[..self.distances.len().saturating_sub(1)];
        let mut feet = Feet::new(field, audience);
        let (mut batches, mut slots) = (Vec::new(), HashMap::default());
        let (mut nearest, mut farthest) = (f32::INFINITY, 0.0_f32);

        for instance in instances {
            let transform = field.transform(&feet.on_drawn_ground(instance), metres.min);
            let distance = eyes.iter().map(|eye| eye.distance(transform.translation)).fold(f32::INFINITY, f32::min);
            (nearest, farthest) = (nearest.min(distance), farthest.max(distance));
            let hash = mix(field.rules.hash(instance.id));
            if !self.can_fade && distance > fade_start + (reach - fade_start) * fraction(hash, 0) {
                continue;
            }
            let jittered = distance * (1.0 + BORDER_JITTER * (fraction(hash, 1) - 0.5));
            let level = borders.partition_point(|&border| border <= jittered);
            let casts_shadow = jittered < self.shadow_distance;
            // The engine culls whole batches, so those of a near level are cut small.
            let side = 0.6 * self.distances[level].min(if casts_shadow { self.shadow_distance } else { reach });
            let cuts = ((metres.max.x - metres.min.x) as f32 / side).ceil() / (metres.max.x - metres.min.x) as f32;
            let square = (transform.translation.xz() * cuts).as_uvec2();
            let color = field.rules.color(instance.id).extend(1.0).to_array();
            for (index, part) in self.parts.iter().enumerate().filter(|(_, part)| part.level == level) {
                let slot = *slots.entry((index, casts_shadow, square)).or_insert_with(|| {
                    let bounds = [Vec3::INFINITY, Vec3::NEG_INFINITY];
                    batches.push(Batch { part: index, casts_shadow, bounds, instances: Vec::new() });
                    batches.len() - 1
                });
                batches[slot].push(part, transform, [color, [fraction(hash, 2), fade_start, reach, 0.0]]);
            }
        }

        let thinning = (!self.can_fade).then_some([fade_start, reach]);
        let shadows = Some(self.shadow_distance).filter(|&distance| distance > 0.0 && distance < reach);
        let bands = borders.iter().copied().chain(shadows).map(|border| [border; 2]).chain(thinning);
        let patience = bands.map(|[start, end]| (start - farthest).max(nearest - end).max(0.0) + BORDER_SLACK * end);
        (batches, patience.fold(feet.patience, f32::min))
    }
}

impl Audience {
    /// That of a terrain's viewers, and of the view that it draws for them.
    pub fn new(site: &Site, eyes: &[Eye], view: Option<&View>) -> Self {
        // The clearance of an orthographic camera stands for its size.
        let is_orthogonal = |eye: &Eye| matches!(eye.lens, Some(Lens { projection: Projection::Orthogonal(_), .. }));
        let viewers = view.filter(|_| !eyes.iter().any(is_orthogonal)).map_or(&[][..], |view| view.camera.viewers());
        let cells = viewers.iter().map(|viewer| viewer.clearance()).reduce(f32::min).unwrap_or(0.0);
        Self {
            eyes: eyes.iter().map(|eye| site.metres(eye.position)).filter(|eye| eye.is_finite()).collect(),
            clearance: cells * site.cell_metres().min_element(),
            detail: view.map(|view| (view.cdlod, view.camera)),
        }
    }

    /// How far the viewers have moved since `earlier`, for ground so many metres from the map's centre.
    pub(super) fn moved_since(&self, earlier: &Self, field: &Field, metres: DVec2) -> f32 {
        let point = field.site.point(metres / field.site.stretch()).as_vec2();
        let for_the_ground = match (&earlier.detail, &self.detail) {
            _ if earlier.eyes.len() != self.eyes.len() => f32::INFINITY,
            (Some((old, before)), Some((new, now))) if old == new => {
                (now.distance_to(point) - before.distance_to(point)).abs() * field.site.cell_metres().min_element()
            }
            (None, None) => 0.0,
            _ => f32::INFINITY,
        };
        let steps = self.eyes.iter().zip(&earlier.eyes).map(|(now, before)| now.distance(*before) as f32);
        steps.fold(for_the_ground, f32::max)
    }
}

impl Batch {
    #[inline]
    fn push(&mut self, part: &Part, instance: Affine3A, [color, custom]: [[f32; 4]; 2]) {
        let placed = instance * part.transform;
        let [least, greatest] = part.bounds.map(Vec3A::from);
        let middle = placed.transform_point3a(least.midpoint(greatest));
        let half_size = placed.matrix3.abs() * (greatest - least) * (0.5 * SWAY);
        self.bounds =
            [self.bounds[0].min((middle - half_size).into()), self.bounds[1].max((middle + half_size).into())];

        let [x, y, z, origin] = placed.to_cols_array_2d();
        let row = |axis: usize| [x[axis], y[axis], z[axis], origin[axis]];
        let rows = [row(0), row(1), row(2), color, custom];
        self.instances.push(std::array::from_fn(|at| rows[at / 4][at % 4]));
    }
}

/// Stands instances on the ground as it is drawn, which is coarser far away.
struct Feet<'a> {
    field: &'a Field,
    ground: Option<DrawnGround<'a>>,
    /// How many metres a viewer may move before one of them is off the ground.
    patience: f32,
}

impl<'a> Feet<'a> {
    fn new(field: &'a Field, audience: &Audience) -> Self {
        let ground = audience.detail.as_ref().map(|(cdlod, camera)| DrawnGround::new(&field.map, cdlod, *camera));
        Self { field, ground, patience: f32::MAX }
    }

    #[inline]
    fn on_drawn_ground(&mut self, instance: &Instance) -> Instance {
        let Some(ground) = &mut self.ground else { return *instance };
        let (point, cell) = (self.field.site.point(instance.place), self.field.site.cell_metres().min_element());
        let (distance, true_range) = (ground.distance_to(point), ground.true_range());
        if distance <= true_range {
            self.patience = self.patience.min((true_range * (1.0 + FOOT_STRIDES[0]) - distance) * cell);
            return *instance;
        }
        let Some((height, morph_length)) = ground.under(point, distance) else { return *instance };
        // Over the length of one morph, the ground moves about as far as it now is from the true ground.
        let error = ((height - instance.height) * self.field.metres_a_height()).abs();
        let stride = (FOOT_SLACK * cell * morph_length / error).clamp(FOOT_STRIDES[0], FOOT_STRIDES[1]);
        self.patience = self.patience.min(stride * distance * cell);
        Instance { height, ..*instance }
    }
}
