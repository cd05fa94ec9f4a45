//! A heightfield placed in the world, and the ground under a point.

use std::hint::black_box;

use glam::{Affine3A, DAffine3, DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};

use super::triangle::{Plane, rim_plane};
use super::{Frame, Ground, Heightfield, SampleRect};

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
#[derive(Debug)]
pub struct Surface<'a, G = Heightfield> {
    pub(super) ground: &'a G,
    pub(super) height_scale: f64,
    /// From grid space: a column, a height times `height_scale`, and a row. The height scale stays out of the matrices
    /// so that it may be zero.
    pub(super) to_world: DAffine3,
    pub(super) to_grid: DAffine3,
    pub(super) last_sample: DVec2,
    /// How far off the map, in cells, rounding to `f32` may have put a point of its border.
    slack: DVec2,
    is_upright: bool,
}

impl<G> Clone for Surface<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for Surface<'_, G> {}

impl<'a> Surface<'a> {
    /// Centres `field` on the origin, multiplies its heights by `height_scale`, and applies `transform`.
    /// `None` if either is not finite, or the transform flattens space.
    pub fn new(field: &'a Heightfield, height_scale: f32, transform: Affine3A) -> Option<Self> {
        Self::framed(field, &Frame::of(field, height_scale), transform)
    }
}

impl<'a, G: Ground> Surface<'a, G> {
    #[doc(hidden)]
    #[inline]
    pub fn framed(ground: &'a G, frame: &Frame, transform: Affine3A) -> Option<Self> {
        let (to_world, centre) = (frame.grid_to_world(transform), transform.translation.as_dvec3());
        if !(to_world.matrix3.determinant().is_normal() && centre.is_finite() && frame.height_scale.is_finite()) {
            return None;
        }
        let to_grid = to_world.inverse();
        let reach = centre.abs() + (to_world.translation - centre).length();
        let slack = (to_grid.matrix3.abs() * reach).xz() * f64::from(f32::EPSILON);
        let axes = to_world.matrix3;
        let is_upright = axes.y_axis.xz() == DVec2::ZERO && axes.x_axis.y == 0.0 && axes.z_axis.y == 0.0;
        let (height_scale, last_sample) = (frame.height_scale.into(), frame.cells.as_dvec2());
        Some(Self { ground, height_scale, to_world, to_grid, last_sample, slack, is_upright })
    }

    /// The world height of the ground over or under `position`, or `None` off the map or over a hole.
    #[inline]
    pub fn height_at(&self, position: Vec3) -> Option<f32> {
        if !self.is_upright {
            return self.drop_onto(position).map(|hit| hit.position.y);
        }
        self.height_over(self.point_under(position)?)
    }

    /// [`Self::height_at`] for each position, with NaN for none. Scattered points are several times quicker this way.
    pub fn heights_at(&self, positions: impl IntoIterator<Item = Vec3>, heights: &mut [f32]) {
        const RUN: usize = 128;
        let mut positions = positions.into_iter();
        if !self.is_upright {
            let slots = heights.iter_mut().zip(positions);
            return slots.for_each(|(height, position)| *height = self.height_at(position).unwrap_or(f32::NAN));
        }
        let mut put_off = Vec::new();
        let mut spots = Vec::with_capacity(RUN.min(heights.len()));
        for (run, heights) in heights.chunks_mut(RUN).enumerate() {
            heights.fill(f32::NAN);
            for (place, position) in (0..heights.len()).zip(&mut positions) {
                let Some(point) = self.point_under(position) else { continue };
                let index = self.ground.cell_at(point) >> G::PAGE_SHIFT;
                let Some(page) = self.ground.loaded_page(index) else {
                    put_off.push((index, run * RUN + place, point));
                    continue;
                };
                let within = point - (index << G::PAGE_SHIFT).as_dvec2();
                spots.push((place, page.triangle_under(within), within, point, page));
            }
            // This loop only fills the cache. It is short, so many of its loads are under way at once.
            black_box(spots.iter().fold(0, |bits, (_, triangle, .., page)| {
                let first = page.index_of(triangle.cell);
                bits ^ page.heights[first].to_bits() ^ page.heights[first + page.size().x as usize + 1].to_bits()
            }));
            for &(place, triangle, within, point, ref page) in &spots {
                heights[place] = match page.is_solid(triangle) {
                    true => self.height_on(page.plane(triangle), within),
                    false => self.height_over(point).unwrap_or(f32::NAN),
                };
            }
            spots.clear();
        }

        // Taken page by page, each is fetched once, however few fit in memory.
        put_off.sort_unstable_by_key(|(index, ..)| (index.y, index.x));
        for (_, place, point) in put_off {
            heights[place] = self.height_over(point).unwrap_or(f32::NAN);
        }
    }

    /// The unit normal of the triangle over or under `position`, or `None` off the map or over a hole.
    pub fn normal_at(&self, position: Vec3) -> Option<Vec3> {
        if !self.is_upright {
            return self.drop_onto(position).map(|hit| hit.normal);
        }
        self.plane_under(self.point_under(position)?).map(|plane| self.normal_of(plane.slope))
    }

    #[inline]
    fn height_over(&self, point: DVec2) -> Option<f32> {
        self.plane_under(point).map(|plane| self.height_on(plane, point))
    }

    #[inline(always)]
    fn height_on(&self, plane: Plane, point: DVec2) -> f32 {
        let height = plane.height_at(point) * self.height_scale;
        (height * self.to_world.matrix3.y_axis.y + self.to_world.translation.y) as f32
    }

    #[inline]
    fn plane_under(&self, point: DVec2) -> Option<Plane> {
        let (page, first) = self.ground.ground_at(self.ground.cell_at(point));
        let triangle = page.triangle_under(point - first.as_dvec2());
        if page.is_solid(triangle) {
            Some(page.plane(triangle).moved(first.as_dvec2()))
        } else {
            rim_plane(self.ground, point)
        }
    }

    /// The column and row of an upright map under `position`.
    #[inline]
    fn point_under(&self, position: Vec3) -> Option<DVec2> {
        let axes = &self.to_grid.matrix3;
        let point = axes.x_axis.xz() * f64::from(position.x)
            + axes.z_axis.xz() * f64::from(position.z)
            + self.to_grid.translation.xz();
        let is_on_map = |point: &DVec2| (point.cmpge(DVec2::ZERO) & point.cmple(self.last_sample)).all();
        Some(point).filter(is_on_map).or_else(|| Some(self.snap_to_map(point)).filter(is_on_map))
    }

    /// Moves each coordinate that only rounding has put off the map onto its border.
    #[inline]
    pub(super) fn snap_to_map(&self, point: DVec2) -> DVec2 {
        let snapped = point.max(DVec2::ZERO).min(self.last_sample);
        DVec2::select((snapped - point).abs().cmple(self.slack), snapped, point)
    }

    /// The normal of ground that rises by `slope` a column and a row, in unscaled heights.
    #[inline]
    pub(super) fn normal_of(&self, slope: DVec2) -> Vec3 {
        let slope = slope * self.height_scale;
        self.to_grid.matrix3.transpose_mul_vec3(DVec3::new(-slope.x, 1.0, -slope.y)).normalize().as_vec3()
    }

    /// The samples of every cell that the world box with this centre and half size may reach.
    pub(super) fn samples_near(&self, centre: DVec3, half_size: DVec3) -> SampleRect {
        let middle = self.to_grid.transform_point3(centre).xz();
        let reach = (self.to_grid.matrix3.abs() * half_size).xz();
        let near =
            SampleRect { start: (middle - reach - 1.0).ceil().as_uvec2(), end: (middle + reach + 2.0).as_uvec2() };
        near.intersection(SampleRect::new(UVec2::ZERO, self.ground.size()))
    }

    /// A tilted map has no one column under a point, so a ray finds the topmost ground.
    #[cold]
    fn drop_onto(&self, position: Vec3) -> Option<super::SurfaceHit> {
        let origin = position.with_y(0.0).as_dvec3();
        self.first_hit(origin, DVec3::NEG_Y, f64::NEG_INFINITY, f64::INFINITY)
    }
}
