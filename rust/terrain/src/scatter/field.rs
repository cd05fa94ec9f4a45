//! The instances that follow from a seed, the rules, the edits and the ground.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, BVec3, DAffine3, DVec2, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles};
use quadland_cdlod::with_workers;
use rayon::prelude::*;

use super::edits::{Added, Dab};
use super::footing::TrueGround;
use super::pattern::{self, Point};
use super::{Area, Edits, Rules, Site};
use crate::error::require;
use crate::{Change, Error, Ground, Snapshot, Version, layers};

/// The most instances that the density may give an area that is asked about.
const MOST_ASKED: f64 = 4_000_000.0;

/// About how many instances are placed in one go.
const HANDFUL: f64 = 4096.0;

/// How many cells from an edit of the ground its layers may change.
const LAYER_REACH: f64 = 8.0;

/// One thing that stands on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Below 2^32 if it was added.
    pub id: u64,
    /// Where it stands.
    pub place: DVec2,
    pub(super) rank: f32,
    /// The ground's unscaled height there.
    pub(super) height: f32,
    /// The ground's unit normal, in metres.
    pub(super) normal: Vec3,
}

/// A scatter as it is at one moment. Any thread may read it.
#[derive(Clone)]
pub struct Field {
    /// The ground.
    pub map: Arc<Snapshot>,
    /// Where that lies.
    pub site: Site,
    /// The scatter's properties.
    pub rules: Rules,
    /// What places the terrain's layers.
    pub layers: Arc<layers::Rules>,
    /// What was painted, added and removed.
    pub edits: Arc<Edits>,
}

/// What one who keeps instances last saw of a field.
pub(super) struct Seen {
    map: Version,
    edits: u64,
    conditions: Conditions,
}

/// What cannot change without touching instances everywhere.
#[derive(PartialEq)]
struct Conditions {
    rules: Rules,
    scales: [Vec3; 2],
    /// Their rules, and the heights that those go by. `None` if layers play no part.
    layers: Option<(Arc<layers::Rules>, [f32; 2])>,
}

impl Field {
    /// The instances in an area of places that is some thousands of them large at most, in no fixed order.
    pub fn grow(&self, area: Area) -> Vec<Instance> {
        let area = area.intersection(self.site.extent());
        let is_painted = self.edits.painted().touches(area);
        let most_share = if is_painted { 1.0 } else { self.rules.coverage };
        let density = self.local_density() * f64::from(most_share) * (1.0 + f64::from(self.rules.clumping));
        let mut instances = self.admit(pattern::points(self.rules.seed, area, density), is_painted);
        let mut ground = TrueGround::new(&self.map);
        instances.extend(self.edits.added_in(area).filter_map(|(id, added)| self.stand(added.point(id), &mut ground)));
        instances
    }

    /// The instances whose origins are in a global box, by id.
    pub fn instances_in(&self, [least, greatest]: [Vec3; 2]) -> Result<Vec<Instance>, Error> {
        let corners = (0..8).map(|corner| {
            let is_greatest = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            self.site.metres(Vec3::select(is_greatest, greatest, least)).xz()
        });
        let (min, max) = corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        // The margin holds what rounding puts just inside the box.
        let margin = DVec2::splat(1e-6) * f64::from(least.xz().abs().max(greatest.xz().abs()).max_element() + 1.0);
        let metres = Area { min, max }.grown(margin).intersection(self.site.extent().scaled(self.site.stretch()));
        let side = self.side_for(HANDFUL);
        let count = ((metres.max - metres.min).max(DVec2::ZERO) + side / 8.0).element_product() * self.effort();
        require!(count <= MOST_ASKED, "the area may hold {count:.0} instances; one call takes at most {MOST_ASKED}");

        let to_world = self.site.space_at(DVec2::ZERO);
        let is_inside = |instance: &Instance| {
            let origin = to_world.transform_point3(self.origin(instance)).as_vec3();
            (origin.cmpge(least) & origin.cmple(greatest)).all()
        };
        let squares: Vec<_> =
            metres.squares(side).map(|index| Area::square(index, side).intersection(metres)).collect();
        let grow = |&area: &Area| self.grow(self.site.places(area)).into_iter().filter(is_inside);
        let mut found: Vec<_> = match count > 4.0 * HANDFUL && self.map.suits_workers() {
            true => with_workers(|| squares.par_iter().flat_map_iter(grow).collect()),
            false => squares.iter().flat_map(grow).collect(),
        };
        found.sort_unstable_by_key(|instance| instance.id);
        Ok(found)
    }

    /// The instance with this id, if it stands now. It is quicker if it is among those `known`, which are in order of id,
    /// and may be from any field of the same seed.
    pub fn find(&self, id: u64, known: &[Instance]) -> Option<Instance> {
        let is_on_map = |point: &Point| self.site.extent().contains(point.place);
        if id <= u32::MAX.into() {
            let point = Some(self.edits.added(id)?.point(id)).filter(is_on_map)?;
            return self.stand(point, &mut TrueGround::new(&self.map));
        }
        let point = match known.binary_search_by_key(&id, |instance| instance.id) {
            Ok(at) => Some(Point { id, place: known[at].place, rank: known[at].rank }),
            Err(_) => pattern::point_of(self.rules.seed, id),
        };
        self.admit(vec![point.filter(is_on_map)?], true).pop()
    }

    /// An instance's transform in the space that [`Site::space_at`] gives for `corner`.
    #[inline]
    pub fn transform(&self, instance: &Instance, corner: DVec2) -> Affine3A {
        let origin = self.origin(instance) - corner.extend(0.0).xzy();
        Affine3A::from_mat3_translation(self.basis(instance), origin.as_vec3())
    }

    /// An instance's global transform.
    pub fn global_transform(&self, instance: &Instance) -> Affine3A {
        let in_metres = DAffine3::from_mat3_translation(self.basis(instance).as_dmat3(), self.origin(instance));
        (self.site.space_at(DVec2::ZERO) * in_metres).as_affine3a()
    }

    /// What [`Edits::add`] takes for an instance at a global transform. `None` if no ground is over or under it.
    pub fn addition(&self, transform: Affine3A) -> Option<Added> {
        let in_metres = self.site.space_at(DVec2::ZERO).inverse() * transform.as_daffine3();
        let place = Some(in_metres.translation.xz() / self.site.stretch());
        let place = place.filter(|&place| self.site.extent().contains(place))?;
        let foot = self.stand(Point { id: 0, place, rank: 0.0 }, &mut TrueGround::new(&self.map))?;
        let lift = in_metres.translation.y - f64::from(foot.height * self.metres_a_height());
        Some(Added { place, lift: lift as f32, basis: in_metres.matrix3.as_mat3() })
    }

    /// What [`Edits::paint`] takes for a brush at a global position, with a radius in metres.
    pub fn dab(&self, position: Vec3, radius: f32) -> Dab {
        let stretch = self.site.stretch();
        let centre = self.site.metres(position).xz() / stretch;
        Dab { centre, radii: f64::from(radius) / stretch, within: self.site.extent() }
    }

    /// The longest radius, in metres, within which the density gives no more than `count` instances.
    pub fn radius_for(&self, count: usize) -> f32 {
        let count = count as f64;
        let density = f64::from(self.rules.density).max(self.least_effort());
        (count / (PI * density)).sqrt() as f32
    }

    /// The side in metres, a power of two, of squares that hold at most about `count` instances.
    pub(super) fn side_for(&self, count: f64) -> f64 {
        power_of_two_below((count / self.effort()).sqrt())
    }

    pub(super) fn metres_a_height(&self) -> f32 {
        self.site.frame.height_scale * self.site.scale.y
    }

    /// The areas, in metres, whose instances may differ from those last `seen`, which is brought up to date. `None` is
    /// everywhere.
    pub(super) fn changes(&self, seen: &mut Option<Seen>) -> Option<Vec<Area>> {
        let layers = || (Arc::clone(&self.layers), layers::original_range(&self.map, self.site.frame.height_scale));
        let scales = [self.site.frame.scale(), self.site.scale];
        let conditions = Conditions { rules: self.rules, scales, layers: self.goes_by_layers().then(layers) };
        let old = seen.take().filter(|old| old.conditions == conditions);
        *seen = Some(Seen { map: self.map.version(), edits: self.edits.revision(), conditions });
        let old = old?;
        let mut places = self.edits.changes_since(old.edits)?;
        match self.map.change_since(Some(old.map)) {
            Change::Nothing => {}
            Change::Everything => return None,
            Change::Regions(regions) => places.extend(regions.iter().map(|rect| Area {
                min: self.site.place(rect.start.as_dvec2() - LAYER_REACH),
                max: self.site.place(rect.end.as_dvec2() + LAYER_REACH),
            })),
        }
        Some(places.iter().map(|area| area.scaled(self.site.stretch())).collect())
    }

    /// The points a square metre that placing has to work out.
    fn effort(&self) -> f64 {
        f64::from(self.rules.density * (1.0 + self.rules.clumping)).max(self.least_effort())
    }

    fn least_effort(&self) -> f64 {
        pattern::LEAST_EFFORT / self.site.stretch().element_product()
    }

    /// The density in a square unit of places.
    fn local_density(&self) -> f64 {
        f64::from(self.rules.density) * self.site.stretch().element_product()
    }

    /// The instances at those of the points that the rules and the edits allow.
    fn admit(&self, mut points: Vec<Point>, may_be_painted: bool) -> Vec<Instance> {
        let (Self { rules, site, edits, .. }, density) = (self, self.local_density());
        let [steepest, gentlest] =
            [rules.slope_range.y, rules.slope_range.x].map(|degrees| libm::cos(f64::from(degrees).to_radians()) as f32);
        let suits = |instance: &Instance| {
            (steepest..=gentlest).contains(&instance.normal.y)
                && (rules.height_range.x..=rules.height_range.y).contains(&(instance.height * site.frame.height_scale))
        };

        let is_due = |point: &Point| {
            let share =
                if may_be_painted { edits.painted().share(point.place, rules.coverage) } else { rules.coverage };
            f64::from(point.rank) < density * f64::from(share) * rules.clump_factor(point.place * site.stretch())
                && !edits.is_removed(point.id)
        };
        points.retain(is_due);
        // Layers go first, as the heights' pages can be cut from those that they fetch, and not the other way round.
        if self.goes_by_layers() {
            let spots: Vec<_> = points.iter().map(|point| site.point(point.place)).collect();
            let mut layers = self.layers.strongest(&self.map, site.frame.height_scale, site.scale, &spots).into_iter();
            points.retain(|_| layers.next().flatten().is_some_and(|layer| rules.on_layers >> layer & 1 != 0));
        }
        let mut ground = TrueGround::new(&self.map);
        points.into_iter().filter_map(|point| self.stand(point, &mut ground)).filter(suits).collect()
    }

    fn goes_by_layers(&self) -> bool {
        self.rules.on_layers != u32::MAX
    }

    #[inline(always)]
    fn stand(&self, Point { id, place, rank }: Point, ground: &mut TrueGround) -> Option<Instance> {
        let (height, rise) = ground.under(self.site.point(place))?;
        let slope: Vec2 = rise * self.metres_a_height() / self.site.cell_metres();
        Some(Instance { id, place, rank, height, normal: Vec3::new(-slope.x, 1.0, -slope.y).normalize_or(Vec3::Y) })
    }

    /// In metres.
    #[inline]
    fn origin(&self, instance: &Instance) -> DVec3 {
        let lift = self.edits.added(instance.id).map_or(-self.rules.sink, |added| added.lift);
        let height = f64::from(instance.height * self.metres_a_height()) + f64::from(lift);
        (instance.place * self.site.stretch()).extend(height).xzy()
    }

    #[inline]
    fn basis(&self, instance: &Instance) -> Mat3 {
        let grown = || self.rules.basis(instance.id, instance.normal);
        self.edits.added(instance.id).map_or_else(grown, |added| added.basis)
    }
}

/// The greatest power of two that is no more than a positive number.
pub(super) fn power_of_two_below(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & f64::INFINITY.to_bits())
}
