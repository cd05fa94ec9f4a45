//! One map pressed into another.

use glam::{Affine3A, DAffine2, DAffine3, DVec2, IVec2, UVec2, Vec3Swizzles};
use quadland_cdlod::SampleRect;

use super::canvas::Canvas;
use super::{mix, tiles};
use crate::easing::ease;
use crate::error::require;
use crate::lattice::index_in;
use crate::{Channel, Error, Lattice, PAGE_SIDE, Patch, Placement, Snapshot};

/// The part of a stamp's side over which it fades at each rim.
const RIM: f64 = 0.1;

/// The most samples of the shape that are fetched for one tile. A finer shape is read at a coarser level.
const MOST_READ: u64 = 1 << 20;

/// How a stamp meets the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StampMode {
    /// Its heights are added, wherever it stands.
    Add,
    /// The higher of the two stays.
    Max,
    /// The lower of the two stays.
    Min,
    /// It takes the ground's place.
    Replace,
}

/// A shape, standing where a terrain with this transform would put it.
#[derive(Clone, Copy)]
pub struct Stamp<'a> {
    /// Its holes leave the ground alone.
    pub shape: &'a Snapshot,
    /// Finite.
    pub transform: Affine3A,
    /// How it meets the ground.
    pub mode: StampMode,
}

impl Stamp<'_> {
    /// The edit that presses it into the ground as it is.
    pub fn patch(self, map: &Snapshot, placement: &Placement) -> Result<Patch, Error> {
        let Some(mut canvas) = Canvas::new(map, placement) else { return Ok(Patch::default()) };
        canvas.require_height_scale()?;
        let mut shape_to_world = self.shape.frame(1.0, IVec2::ZERO).grid_to_world(self.transform);
        if self.mode == StampMode::Add {
            shape_to_world.translation.y = -shape_to_world.transform_vector3(self.centre().extend(0.0).xzy()).y;
        }
        let to_map = from_above(canvas.to_world.inverse() * shape_to_world);
        require!(to_map.matrix2.determinant().is_normal(), "the transform leaves the shape no area, seen from above");
        let (to_shape, last) = (to_map.inverse(), self.centre() * 2.0);
        let (min, max) = bounds(to_map, DVec2::ZERO, last);
        let rect = canvas.samples_between(min, max);
        map.check_area(rect)?;

        for tile in tiles(rect) {
            let (min, max) = bounds(to_shape, tile.start.as_dvec2(), (tile.end - 1).as_dvec2());
            if min.cmpgt(last).any() || max.cmplt(DVec2::ZERO).any() {
                continue;
            }
            let relief = Relief::of(self.shape, min, max);
            let goal = |sample: UVec2| {
                let point = to_shape.transform_point2(sample.as_dvec2());
                let weight = (point.min(last - point) / (last * RIM)).map(ease).element_product();
                let height = (weight > 0.0).then(|| relief.at(point)).filter(|height| !height.is_nan())?;
                let top = shape_to_world.transform_point3(point.extend(height).xzy());
                Some((if self.mode == StampMode::Add { canvas.lift(top.y) } else { canvas.locate(top).1 }, weight))
            };
            let goals: Vec<_> = tile.samples().map(goal).collect();
            let is_upright = canvas.lift(1.0) > 0.0;
            canvas.move_ground(&canvas.read(Channel::Height, tile), tile, |sample, old| {
                match (goals[index_in(tile, sample)], self.mode) {
                    (Some((lift, weight)), StampMode::Add) => old + lift * weight,
                    (Some((top, _)), StampMode::Max) if (top > old) != is_upright => old,
                    (Some((top, _)), StampMode::Min) if (top < old) != is_upright => old,
                    (Some((top, weight)), _) => mix(old, top, weight),
                    (None, _) => old,
                }
            });
        }
        canvas.finish()
    }

    fn centre(self) -> DVec2 {
        (self.shape.size() - 1).as_dvec2() / 2.0
    }
}

/// The heights of a part of the shape.
struct Relief {
    lattice: Lattice,
    heights: Vec<f32>,
}

impl Relief {
    fn of(shape: &Snapshot, min: DVec2, max: DVec2) -> Self {
        let last = shape.size() - 1;
        let rect = SampleRect { start: min.as_uvec2().min(last), end: max.ceil().as_uvec2().min(last) + 1 };
        let coarse = |step: u32| {
            let first = rect.start / step * step;
            Lattice { first, step, count: ((rect.end + step - 2).min(last) - first) / step + 1 }
        };
        // A thin strip fetches whole pages all the same.
        let fetched = |lattice: &Lattice| lattice.count.max(UVec2::splat(PAGE_SIDE)).as_u64vec2().element_product();
        let lattice = (0..).map(|level| coarse(1 << level)).find(|lattice| fetched(lattice) <= MOST_READ);
        let lattice = lattice.expect("a coarse enough lattice is one sample");
        Self { lattice, heights: shape.read(lattice).values }
    }

    /// NaN beside a hole.
    fn at(&self, point: DVec2) -> f64 {
        let Lattice { first, step, count } = self.lattice;
        let place = ((point - first.as_dvec2()) / f64::from(step)).max(DVec2::ZERO);
        let (near, part) = (place.as_uvec2().min(count - 1), place.fract());
        let far = place.ceil().as_uvec2().min(count - 1);
        let height = |x: u32, y: u32| f64::from(self.heights[y as usize * count.x as usize + x as usize]);
        let row = |y: u32| mix(height(near.x, y), height(far.x, y), part.x);
        mix(row(near.y), row(far.y), part.y)
    }
}

/// What a transform does to x and z at height 0.
fn from_above(transform: DAffine3) -> DAffine2 {
    let DAffine3 { matrix3, translation } = transform;
    DAffine2::from_cols(matrix3.x_axis.xz(), matrix3.z_axis.xz(), translation.xz())
}

/// The box round a transformed box.
fn bounds(transform: DAffine2, min: DVec2, max: DVec2) -> (DVec2, DVec2) {
    let (centre, reach) = (transform.transform_point2((min + max) / 2.0), transform.matrix2.abs() * (max - min) / 2.0);
    (centre - reach, centre + reach)
}
