//! What the rules know of one place on the ground, worked out as the shader does it near the eye.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3, Vec3Swizzles};
use quadland_cdlod::SampleRect;

use super::corners;
use crate::{Lattice, PAGE_SIDE, Snapshot};

/// How many cells away the ground is felt for hollows, and what turns its bend into a share.
const HOLLOW_RADIUS: f64 = 2.5;
const HOLLOW_GAIN: f64 = 3.5;

/// How many samples from a place's cell all this reads.
const REACH: u32 = 6;

pub(super) struct Site {
    /// From the map's centre, at the node's scale.
    pub position: DVec3,
    /// The width of a cell at that scale.
    pub cell_width: f64,
    /// In local space.
    pub height: f64,
    /// In degrees.
    pub slope: f64,
    /// From -1 on a ridge to 1 in a gully.
    pub hollow: f64,
}

impl Site {
    /// `None` off the map or over a hole.
    pub fn at(map: &Snapshot, height_scale: f32, node_scale: Vec3, point: DVec2) -> Option<Self> {
        let cells = (map.size() - 1).as_dvec2();
        let is_on_map = point.cmpge(DVec2::ZERO).all() && point.cmple(cells).all();
        let mut window = is_on_map.then(|| Window::round(map, point))?;
        let height = window.triangle_height(point)?;
        window.heights.iter_mut().filter(|sample| sample.is_nan()).for_each(|hole| *hole = height as f32);

        let (cell, node_scale) = (map.cell_size().as_dvec2(), node_scale.as_dvec3());
        let steepness = f64::from(height_scale) / cell;
        let rise = window.smooth_slope(point) * steepness * node_scale.y / node_scale.xz();
        let bend = |axis: DVec2| {
            let [after, before] = [HOLLOW_RADIUS, -HOLLOW_RADIUS].map(|way| window.mean_slope(point + axis * way));
            ((after - before) * steepness).dot(axis)
        };
        let height = height * f64::from(height_scale);
        Some(Self {
            position: ((point - cells / 2.0) * cell).extend(height).xzy() * node_scale,
            cell_width: cell.x * node_scale.x,
            height,
            slope: libm::atan(rise.length()).to_degrees(),
            hollow: (HOLLOW_GAIN * (bend(DVec2::X) + bend(DVec2::Y)) / 4.0).clamp(-1.0, 1.0),
        })
    }
}

/// The samples round a place.
struct Window {
    cells: IVec2,
    first: IVec2,
    size: IVec2,
    heights: Vec<f32>,
}

impl Window {
    fn round(map: &Snapshot, point: DVec2) -> Self {
        let rect = SampleRect::new(point.as_uvec2(), UVec2::ONE).grown(REACH).intersection(map.pyramid().rect());
        let (cells, heights) = ((map.size() - 1).as_ivec2(), map.read(Lattice::over(rect)).values);
        Self { cells, first: rect.start.as_ivec2(), size: rect.size().as_ivec2(), heights }
    }

    /// Beyond the map's edge the slope goes on for one sample.
    #[inline]
    fn height(&self, at: IVec2) -> f64 {
        let held = |at: IVec2| f64::from(self.heights[(at.y * self.size.x + at.x) as usize]);
        let edge = (at - self.first).clamp(IVec2::ZERO, self.size - 1);
        let outwards = (at - self.first - edge).signum();
        if outwards == IVec2::ZERO { held(edge) } else { 2.0 * held(edge) - held(edge - outwards) }
    }

    /// `None` if the triangle has a missing corner.
    fn triangle_height(&self, point: DVec2) -> Option<f64> {
        let cell = point.as_ivec2().min(self.cells - 1);
        let within = point - cell.as_dvec2();
        let (east, south) = (self.height(cell + IVec2::X), self.height(cell + IVec2::Y));
        let (corner, shares) = match within.element_sum() > 1.0 {
            true => (self.height(cell + 1), 1.0 - DVec2::new(within.y, within.x)),
            false => (self.height(cell), within),
        };
        Some(corner + (DVec2::new(east, south) - corner).dot(shares)).filter(|height| !height.is_nan())
    }

    /// The rise a cell of a quadratic B-spline through the heights: `_cdlod_near_slope`.
    fn smooth_slope(&self, point: DVec2) -> DVec2 {
        let nearest = (point + 0.5).as_ivec2();
        let along = point - nearest.as_dvec2() + 0.5;
        let (before, after) = (0.5 * (1.0 - along) * (1.0 - along), 0.5 * along * along);
        let (shares, rates) = ([before, 1.0 - before - after, after], [along - 1.0, 1.0 - 2.0 * along, along]);
        let middle = self.height(nearest);
        let part = |(x, z): (usize, usize)| {
            let height = self.height(nearest + IVec2::new(x as i32, z as i32) - 1) - middle;
            height * DVec2::new(rates[x].x * shares[z].y, shares[x].x * rates[z].y)
        };
        (0..9).map(|index| part((index % 3, index / 3))).sum()
    }

    /// The rise a cell as a page's picture of slopes has it, a texel to four cells: `_cdlod_far_slope`.
    fn mean_slope(&self, point: DVec2) -> DVec2 {
        let point = point.clamp(DVec2::ZERO, self.cells.as_dvec2());
        let page = point.as_ivec2().min(self.cells - 1) / PAGE_SIDE as i32 * PAGE_SIDE as i32;
        let texel =
            ((point - page.as_dvec2()) / 2.0 - 0.5).clamp(DVec2::ZERO, DVec2::splat(f64::from(PAGE_SIDE / 2 - 1)));
        let slope_at = |texel: IVec2| {
            let middle = page + 2 * texel + 1;
            DVec2::from(IVec2::AXES.map(|axis| self.height(middle + axis) - self.height(middle - axis))) / 2.0
        };
        let first = texel.as_ivec2();
        corners(texel - first.as_dvec2()).into_iter().map(|(corner, share)| slope_at(first + corner) * share).sum()
    }
}
