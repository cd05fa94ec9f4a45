//! Where detail is wanted, and how far any cell is from there.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::Cdlod;
use crate::Heightfield;
use crate::surface::{Bounds, distance_to_bounds};

/// Farther than any level reaches, and near enough that squared distances stay finite.
const FAR_AWAY: f32 = 1e15;

/// One place that wants detail.
///
/// Its distance to a cell is `sqrt(across² + clearance²)`, where `across` is measured on the flat. The cell's own height
/// plays no part, so a cliff cannot put the two ends of one patch many levels apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    cell: Vec2,
    clearance: f32,
    /// An offset `o` across the ground counts as `o - lens * max(dot(o, lens), 0)`.
    lens: Vec2,
}

impl Viewer {
    /// A viewer over the column and row `cell`, and `clearance` cells from the ground. What is not finite is far away.
    pub fn new(cell: Vec2, clearance: f32) -> Self {
        let bounded = |value: f32| if value.abs() < FAR_AWAY { value } else { FAR_AWAY };
        Self { cell: cell.map(bounded), clearance: bounded(clearance.abs()), lens: Vec2::ZERO }
    }

    /// The viewer with a lens that makes the ground under it, and ahead along `heading`, seem `zoom` times nearer.
    ///
    /// Distance still changes no faster than place does, which is all that freedom from cracks asks of it.
    #[doc(hidden)]
    pub fn zoomed(self, heading: Vec2, zoom: f32) -> Self {
        Self { clearance: self.clearance / zoom, lens: heading.normalize_or_zero() * (1.0 - 1.0 / zoom).sqrt(), ..self }
    }

    #[doc(hidden)]
    pub fn lens(self) -> Vec2 {
        self.lens
    }

    /// The column and row under the viewer.
    pub fn cell(self) -> Vec2 {
        self.cell
    }

    /// The distance to the ground, in cells.
    pub fn clearance(self) -> f32 {
        self.clearance
    }

    /// The least distance to a rectangle, squared. Through a lens it may be up to half the diagonal too little.
    #[inline]
    fn distance_squared_to_rect(&self, low: Vec2, high: Vec2) -> f32 {
        let clearance_squared = self.clearance * self.clearance;
        if self.lens == Vec2::ZERO {
            return (self.cell - self.cell.max(low).min(high)).length_squared() + clearance_squared;
        }
        let offset = low.midpoint(high) - self.cell;
        let across = offset - self.lens * offset.dot(self.lens).max(0.0);
        (across.length() - low.distance(high) / 2.0).max(0.0).powi(2) + clearance_squared
    }
}

/// From one to four viewers. Detail follows the nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Spare places repeat the first viewer.
    viewers: [Viewer; Self::MAX_VIEWERS],
    count: usize,
    /// The whole column and row from which the viewers' own count, so that they are precise far from the first sample.
    pub(super) anchor: Vec2,
}

impl Camera {
    /// The most viewers in one camera.
    pub const MAX_VIEWERS: usize = 4;

    /// A camera of the given viewers, or `None` if there are none or too many.
    pub fn from_viewers(viewers: &[Viewer]) -> Option<Self> {
        let mut camera = Self { count: viewers.len(), ..Self::from(*viewers.first()?) };
        camera.viewers.get_mut(..viewers.len())?.copy_from_slice(viewers);
        Some(camera)
    }

    /// The viewers. There is always at least one.
    pub fn viewers(&self) -> &[Viewer] {
        &self.viewers[..self.count]
    }

    /// The distance in cells from the nearest viewer to the column and row `cell`.
    pub fn distance_to(&self, cell: Vec2) -> f32 {
        self.distance_squared_to_rect(cell, cell).sqrt()
    }

    /// The camera whose viewers' columns and rows count from `anchor`.
    #[doc(hidden)]
    pub fn anchored(self, anchor: IVec2) -> Self {
        Self { anchor: anchor.as_vec2(), ..self }
    }

    /// The camera whose viewers are all at least so many cells from the ground.
    #[doc(hidden)]
    pub fn lifted_to(self, least: f32) -> Self {
        Self { viewers: self.viewers.map(|viewer| Viewer { clearance: viewer.clearance.max(least), ..viewer }), ..self }
    }

    #[doc(hidden)]
    pub fn anchor(&self) -> Vec2 {
        self.anchor
    }

    #[doc(hidden)]
    #[inline]
    pub fn distance_squared_to_rect(&self, low: Vec2, high: Vec2) -> f32 {
        self.least_squared(low - self.anchor, high - self.anchor)
    }

    #[inline]
    pub(super) fn distance_to_middle(&self, low: Vec2, high: Vec2) -> f32 {
        let middle = (low - self.anchor).midpoint(high - self.anchor);
        self.least_squared(middle, middle).sqrt()
    }

    #[inline]
    fn least_squared(&self, low: Vec2, high: Vec2) -> f32 {
        self.viewers().iter().map(|viewer| viewer.distance_squared_to_rect(low, high)).fold(f32::INFINITY, f32::min)
    }
}

impl From<Viewer> for Camera {
    fn from(viewer: Viewer) -> Self {
        Self { viewers: [viewer; Self::MAX_VIEWERS], count: 1, anchor: Vec2::ZERO }
    }
}

impl Cdlod {
    /// The viewer at `position`, in the space where [`Self::build_meshes`] puts the ground for the same last arguments.
    ///
    /// Its clearance is its distance to the nearest box round a finest patch. Takes about logarithmic time.
    pub fn viewer_at(&self, position: Vec3, elevation: &Heightfield, origin: Vec3, vertical_scale: f32) -> Viewer {
        let scale = elevation.cell_size().extend(vertical_scale).xzy();
        self.viewer_over(elevation, IVec2::ZERO, position - origin, scale)
    }

    /// The viewer at `offset` from the sample `anchor` of any map. `scale` is that of a column, a height and a row.
    #[doc(hidden)]
    pub fn viewer_over(&self, bounds: &dyn Bounds, anchor: IVec2, offset: Vec3, scale: Vec3) -> Viewer {
        let cell = offset.xz() / scale.xz();
        let point = cell.as_dvec2() + anchor.as_dvec2();
        let cells_per_unit = scale.xz().map(f32::sqrt).element_product().recip();
        let height = offset.y / scale.y;
        let clearance = if height.is_finite() {
            let stretch = Vec3::new(1.0, scale.y * cells_per_unit, 1.0);
            distance_to_bounds(bounds, point.extend(height.into()).xzy(), stretch, self.config.patch_size)
        } else {
            // A vertical scale of zero has pressed the map flat.
            let across = point - point.clamp(DVec2::ZERO, self.region.cells().as_dvec2());
            across.as_vec2().extend(offset.y * cells_per_unit).length()
        };
        Viewer::new(cell, clearance)
    }

    /// The camera of one viewer: see [`Self::viewer_at`].
    pub fn camera_at(&self, position: Vec3, elevation: &Heightfield, origin: Vec3, vertical_scale: f32) -> Camera {
        self.viewer_at(position, elevation, origin, vertical_scale).into()
    }
}
