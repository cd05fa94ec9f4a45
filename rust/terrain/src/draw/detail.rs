//! From cameras and settings to the viewers and ranges that choose the patches.

use glam::{Vec3, Vec3Swizzles};
use quadland_cdlod::internal::Bounds;
use quadland_cdlod::{Camera, Cdlod, CdlodConfig, Region, Viewer};

use crate::{Placement, Snapshot};

/// The tangent of half the engine's usual view of 75°, for which `detail_range` is meant.
const USUAL_SPREAD: f32 = 0.767;

/// The triangles in view grow about as the zoom does, and may be four times as many.
const MOST_ZOOM: f32 = 3.5;

/// The longest range that `pixel_error` may ask for, in cells. On a large map it is some ten million triangles in view.
const MOST_RANGE: f32 = 1024.0;

/// A camera's ray has reached the ground when it is within this many cells.
const NEAR_ENOUGH: f32 = 0.5;
const MOST_STEPS: u32 = 64;

/// How much detail a terrain draws.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detail {
    /// The settings as the user gave them.
    pub config: CdlodConfig,
    /// Whether a narrow view gets finer patches where it looks.
    pub follow_zoom: bool,
    /// Above 0, how many pixels the drawn ground may be from the true one. It then sets the range.
    pub pixel_error: f32,
}

/// A place that wants detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eye {
    /// Where it is, in the world.
    pub position: Vec3,
    /// `None` for a node that is no camera.
    pub lens: Option<Lens>,
}

/// How a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The unit direction in which it looks, in the world.
    pub forward: Vec3,
    /// How wide it looks.
    pub projection: Projection,
    /// The pixels of its picture, along the side that the projection measures.
    pub pixels: f32,
    /// How far it sees.
    pub far: f32,
}

/// How much a camera takes in along one side of its picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The tangent of half its angle.
    Perspective(f32),
    /// A length in the world.
    Orthogonal(f32),
}

impl Detail {
    /// The tree of squares for a map. With a `pixel_error`, the first call for a map fetches a few pages of each level.
    pub fn cdlod(&self, map: &Snapshot, placement: &Placement, eyes: &[Eye]) -> Cdlod {
        let mut config = self.config;
        let focal_length = eyes.iter().filter_map(|eye| Some(self.focal_length(&eye.lens?))).reduce(f32::max);
        if let Some(focal_length) = focal_length.filter(|_| self.pixel_error > 0.0) {
            let cells_a_height =
                (placement.frame.height_scale * placement.node_scale().y / placement.cell_width()).abs();
            let range = map.roughness() * cells_a_height * focal_length / self.pixel_error;
            config.detail_range = range.min(MOST_RANGE);
        }
        Cdlod::new(Region::vast(placement.frame.cells), config)
    }

    /// The camera of up to four eyes. With none, detail gathers round the terrain's own origin.
    pub fn camera(&self, cdlod: &Cdlod, bounds: &dyn Bounds, placement: &Placement, eyes: &[Eye]) -> Camera {
        let (frame, stretch) = (placement.frame, Vec3::ONE.with_y(placement.stretch()));
        let viewer_at = |position| {
            let offset = placement.local(position) - frame.local_anchor();
            cdlod.viewer_over(bounds, frame.anchor(), offset * stretch, frame.scale() * stretch)
        };
        let viewer_of = |eye: &Eye| match eye.lens {
            Some(Lens { forward, projection: Projection::Orthogonal(size), .. }) => {
                let focus = focus(|along| viewer_at(eye.position + forward * along * placement.cell_width()));
                Viewer::new(focus.cell(), size / placement.cell_width() / (2.0 * USUAL_SPREAD))
            }
            Some(lens) if self.zoom(&lens) > 1.0 => {
                let heading = placement.transform.matrix3.inverse() * lens.forward;
                viewer_at(eye.position).zoomed(heading.xz() / frame.cell_size, self.zoom(&lens))
            }
            _ => viewer_at(eye.position),
        };
        let viewers: Vec<_> = eyes.iter().map(viewer_of).collect();
        let camera =
            Camera::from_viewers(&viewers).unwrap_or_else(|| viewer_at(placement.transform.translation.into()).into());
        camera.anchored(frame.anchor())
    }

    fn zoom(&self, lens: &Lens) -> f32 {
        match lens.projection {
            Projection::Perspective(spread) if self.follow_zoom => (USUAL_SPREAD / spread).clamp(1.0, MOST_ZOOM),
            _ => 1.0,
        }
    }

    /// The pixels that one cell covers at a viewer's distance of one cell.
    fn focal_length(&self, lens: &Lens) -> f32 {
        match lens.projection {
            Projection::Perspective(spread) => lens.pixels / (2.0 * spread * self.zoom(lens)),
            // The corners of its picture count as twice as far as the middle, and are no smaller for that.
            Projection::Orthogonal(_) => lens.pixels / USUAL_SPREAD,
        }
    }
}

/// Where a ray comes nearest to the ground. Each step is as long as the clearance, so it passes through none.
fn focus(viewer_along: impl Fn(f32) -> Viewer) -> Viewer {
    let (mut along, mut nearest) = (0.0, viewer_along(0.0));
    let mut clearance = nearest.clearance();
    for _ in 0..MOST_STEPS {
        if clearance <= NEAR_ENOUGH {
            break;
        }
        along += clearance;
        let viewer = viewer_along(along);
        clearance = viewer.clearance();
        if clearance < nearest.clearance() {
            nearest = viewer;
        }
    }
    nearest
}
