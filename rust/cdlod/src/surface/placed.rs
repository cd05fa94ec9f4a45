//! A heightfield placed in the world, and the ground under a point.

use std::hint::black_box;

use glam::{Affine3A, DAffine3, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::triangle::Triangle;
use super::{Heightfield, SampleRect};

/// The full-detail triangles of a [`Heightfield`], placed in the world. It is cheap to make, and works in `f64`.
///
/// ```
/// use glam::{Affine3A, UVec2, Vec3};
/// use quadland_cdlod::{Heightfield, Surface};
///
/// let ramp = Heightfield::new(UVec2::new(2, 2), vec![0.0, 4.0, 0.0, 4.0])?;
/// let surface = Surface::new(&ramp, 1.0, Affine3A::IDENTITY).unwrap();
/// assert_eq!(surface.height_at(Vec3::ZERO), Some(2.0));
/// assert_eq!(surface.raycast(Vec3::new(0.0, 9.0, 0.0), Vec3::NEG_Y, f32::INFINITY).unwrap().distance, 7.0);
/// # Ok::<(), quadland_cdlod::HeightfieldError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Surface<'a> {
    pub(super) field: &'a Heightfield,
    pub(super) height_scale: f64,
    /// From grid space: a column, a height times `height_scale`, and a row. The height scale stays out of the matrices
    /// so that it may be zero.
    pub(super) to_world: DAffine3,
    pub(super) to_grid: DAffine3,
    /// How far off the map, in cells, rounding to `f32` may have put a point of its border.
    slack: DVec2,
    is_upright: bool,
}

impl<'a> Surface<'a> {
    /// Centres `field` on the origin, multiplies its heights by `height_scale`, and applies `transform`.
    /// `None` if either is not finite, or the transform flattens space.
    pub fn new(field: &'a Heightfield, height_scale: f32, transform: Affine3A) -> Option<Self> {
        let cell = field.cell_size().as_dvec2();
        let half = (field.size() - 1).as_dvec2() * cell / 2.0;
        let mut to_world = transform.as_daffine3();
        let centre = to_world.translation;
        to_world.translation = to_world.transform_point3(DVec3::new(-half.x, 0.0, -half.y));
        to_world.matrix3.x_axis *= cell.x;
        to_world.matrix3.z_axis *= cell.y;
        if !(to_world.matrix3.determinant().is_normal() && centre.is_finite() && height_scale.is_finite()) {
            return None;
        }
        let to_grid = to_world.inverse();
        let reach = centre.abs() + (to_world.translation - centre).length();
        let slack = (to_grid.matrix3.abs() * reach).xz() * f64::from(f32::EPSILON);
        let axes = to_world.matrix3;
        let is_upright = axes.y_axis.xz() == DVec2::ZERO && axes.x_axis.y == 0.0 && axes.z_axis.y == 0.0;
        Some(Self { field, height_scale: height_scale.into(), to_world, to_grid, slack, is_upright })
    }

    /// The world height of the ground over or under `position`, or `None` off the map or over a hole.
    #[inline]
    pub fn height_at(&self, position: Vec3) -> Option<f32> {
        if !self.is_upright {
            return self.drop_onto(position).map(|hit| hit.position.y);
        }
        self.triangle_under(position).map(|spot| self.height_on(spot))
    }

    /// [`Self::height_at`] for each position, with NaN for none. Scattered points are several times quicker this way.
    pub fn heights_at(&self, positions: impl IntoIterator<Item = Vec3>, heights: &mut [f32]) {
        const RUN: usize = 128;
        let mut positions = positions.into_iter();
        if !self.is_upright {
            let slots = heights.iter_mut().zip(positions);
            return slots.for_each(|(height, position)| *height = self.height_at(position).unwrap_or(f32::NAN));
        }
        let (samples, width) = (&self.field.heights, self.field.size().x as usize);
        let mut spots = [None; RUN];
        for heights in heights.chunks_mut(RUN) {
            spots.iter_mut().for_each(|spot| *spot = positions.next().and_then(|at| self.triangle_under(at)));
            // This loop only fills the cache. It is short, so many of its loads are under way at once.
            black_box(spots.iter().flatten().fold(0, |bits, (triangle, _)| {
                let first = self.field.index_of(triangle.cell);
                bits ^ samples[first].to_bits() ^ samples[first + width + 1].to_bits()
            }));
            for (height, spot) in heights.iter_mut().zip(&spots) {
                *height = spot.map_or(f32::NAN, |spot| self.height_on(spot));
            }
        }
    }

    #[inline(always)]
    fn height_on(&self, (triangle, point): (Triangle, DVec2)) -> f32 {
        let height = self.field.plane(triangle).height_at(point) * self.height_scale;
        (height * self.to_world.matrix3.y_axis.y + self.to_world.translation.y) as f32
    }

    /// The unit normal of the triangle over or under `position`, or `None` off the map or over a hole.
    pub fn normal_at(&self, position: Vec3) -> Option<Vec3> {
        if !self.is_upright {
            return self.drop_onto(position).map(|hit| hit.normal);
        }
        self.triangle_under(position).map(|(triangle, _)| self.normal_of(triangle))
    }

    #[inline]
    fn triangle_under(&self, position: Vec3) -> Option<(Triangle, DVec2)> {
        let axes = &self.to_grid.matrix3;
        let point = axes.x_axis.xz() * f64::from(position.x)
            + axes.z_axis.xz() * f64::from(position.z)
            + self.to_grid.translation.xz();
        let is_on_map = |point: &DVec2| (point.cmpge(DVec2::ZERO) & point.cmple(self.last_sample())).all();
        let point = Some(point).filter(is_on_map).or_else(|| Some(self.snap_to_map(point)).filter(is_on_map))?;
        Some((self.field.triangle_under(point)?, point))
    }

    /// Moves each coordinate that only rounding has put off the map onto its border.
    #[inline]
    pub(super) fn snap_to_map(&self, point: DVec2) -> DVec2 {
        let snapped = point.max(DVec2::ZERO).min(self.last_sample());
        DVec2::select((snapped - point).abs().cmple(self.slack), snapped, point)
    }

    #[inline]
    pub(super) fn last_sample(&self) -> DVec2 {
        (self.field.size() - 1).as_dvec2()
    }

    #[inline]
    pub(super) fn normal_of(&self, triangle: Triangle) -> Vec3 {
        let slope = self.field.plane(triangle).slope * self.height_scale;
        self.to_grid.matrix3.transpose_mul_vec3(DVec3::new(-slope.x, 1.0, -slope.y)).normalize().as_vec3()
    }

    pub(super) fn world_position(&self, sample: UVec2) -> DVec3 {
        let height = f64::from(self.field.filled_sample(sample)) * self.height_scale;
        self.to_world.transform_point3(sample.as_dvec2().extend(height).xzy())
    }

    /// The samples of every cell that the world box with this centre and half size may reach.
    pub(super) fn samples_near(&self, centre: DVec3, half_size: DVec3) -> SampleRect {
        let middle = self.to_grid.transform_point3(centre).xz();
        let reach = (self.to_grid.matrix3.abs() * half_size).xz();
        let end = (middle + reach + 2.0).as_uvec2();
        SampleRect { start: (middle - reach - 1.0).ceil().as_uvec2(), end }.intersection(self.field.rect())
    }

    /// A tilted map has no one column under a point, so a ray finds the topmost ground.
    #[cold]
    fn drop_onto(&self, position: Vec3) -> Option<super::SurfaceHit> {
        let origin = position.with_y(0.0).as_dvec3();
        self.first_hit(origin, DVec3::NEG_Y, f64::NEG_INFINITY, f64::INFINITY)
    }
}
