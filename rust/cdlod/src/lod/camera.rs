//! Where detail is wanted, and how far any cell is from there.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Cdlod;
use crate::Heightfield;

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
}

impl Viewer {
    /// A viewer over the column and row `cell`, and `clearance` cells from the ground. What is not finite is far away.
    pub fn new(cell: Vec2, clearance: f32) -> Self {
        let bounded = |value: f32| if value.abs() < FAR_AWAY { value } else { FAR_AWAY };
        Self { cell: cell.map(bounded), clearance: bounded(clearance.abs()) }
    }

    /// The column and row under the viewer.
    pub fn cell(self) -> Vec2 {
        self.cell
    }

    /// The distance to the ground, in cells.
    pub fn clearance(self) -> f32 {
        self.clearance
    }
}

/// From one to four viewers. Detail follows the nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Spare places repeat the first viewer.
    viewers: [Viewer; Self::MAX_VIEWERS],
    count: usize,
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

    #[inline]
    pub(super) fn distance_squared_to_rect(&self, low: Vec2, high: Vec2) -> f32 {
        let from = |viewer: &Viewer| {
            let across = viewer.cell - viewer.cell.max(low).min(high);
            across.length_squared() + viewer.clearance * viewer.clearance
        };
        self.viewers().iter().map(from).fold(f32::INFINITY, f32::min)
    }
}

impl From<Viewer> for Camera {
    fn from(viewer: Viewer) -> Self {
        Self { viewers: [viewer; Self::MAX_VIEWERS], count: 1 }
    }
}

impl Cdlod {
    /// The viewer at `position`, in the space where [`Self::build_meshes`] puts the ground for the same last arguments.
    ///
    /// Its clearance is its distance to the nearest box round a finest patch. Takes about logarithmic time.
    pub fn viewer_at(&self, position: Vec3, elevation: &Heightfield, origin: Vec3, vertical_scale: f32) -> Viewer {
        let offset = position - origin;
        let cell = offset.xz() / elevation.cell_size();
        let cells_per_unit = elevation.cell_size().map(f32::sqrt).element_product().recip();
        let height = offset.y / vertical_scale;
        let clearance = if height.is_finite() {
            let scale = Vec3::new(1.0, vertical_scale * cells_per_unit, 1.0);
            elevation.distance_to_bounds(cell.extend(height).xzy(), scale, self.config.patch_size)
        } else {
            // A vertical scale of zero has pressed the map flat.
            let across = cell - cell.clamp(Vec2::ZERO, self.region.cells().as_vec2());
            across.extend(offset.y * cells_per_unit).length()
        };
        Viewer::new(cell, clearance)
    }

    /// The camera of one viewer: see [`Self::viewer_at`].
    pub fn camera_at(&self, position: Vec3, elevation: &Heightfield, origin: Vec3, vertical_scale: f32) -> Camera {
        self.viewer_at(position, elevation, origin, vertical_scale).into()
    }
}
