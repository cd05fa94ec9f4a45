//! Which pages a camera wants.
//!
//! Triangles are about ten pixels wide, so their *shape* needs a level's pages only as far as that level reaches. *Light*
//! is worked out for each pixel, and wants them eight times as far. Both are wanted all round, so turning fetches nothing.

use std::f32::consts::SQRT_2;

use foldhash::HashSet;
use quadland_cdlod::{Camera, Cdlod, Viewer};

use super::{Eye, Lens, Projection, TextureLayout, View};
use crate::{PageKey, Placement, Pyramid};

/// How far a level lights the ground, in its own cells. There, one of them is a pixel wide in a 75° view at 1080p.
const LIGHT_REACH: f32 = 768.0;

/// How many cells a viewer moves before the wishes are made again.
const STRIDE: f32 = 8.0;

/// How many of its own cells early a page is wanted for shape, so that it has come by the time that it is drawn.
const LEAD: f32 = 32.0;

/// All that decides which pages are wanted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Needs {
    /// The tree of squares.
    pub cdlod: Cdlod,
    /// The viewers.
    pub camera: Camera,
    /// How many cells away ground can still be seen.
    pub far: f32,
}

impl Needs {
    /// Those of a view through these eyes.
    pub fn new(view: &View, placement: &Placement, eyes: &[Eye]) -> Self {
        let far_of = |eye: &Eye| match eye.lens {
            // The corners of the far plane lie beyond its middle.
            Some(Lens { projection: Projection::Perspective(_), far, .. }) => 1.5 * far / placement.cell_width(),
            _ => f32::INFINITY,
        };
        let far = eyes.iter().map(far_of).reduce(f32::max).unwrap_or(f32::INFINITY);
        Self { cdlod: view.cdlod, camera: view.camera, far }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub key: PageKey,
    pub is_for_shape: bool,
    /// How far away it is, in its own cells. The farther, the less its absence shows.
    distance: f32,
}

/// The wanted pages, the most needed first. With each comes every coarser one under it.
#[derive(Default)]
pub(super) struct Wishes {
    pub list: Vec<Wish>,
    /// How many are for shape, even if the list has had to leave some out.
    pub shape_count: usize,
    keys: HashSet<PageKey>,
    needs: Option<Needs>,
}

impl Wishes {
    pub fn new(pyramid: Pyramid, layout: &TextureLayout, needs: Needs) -> Self {
        let config = needs.cdlod.config();
        // A patch is drawn as far as the far corner of a parent that its range just touches.
        let shape_reach = config.detail_range + 2.0 * SQRT_2 * config.patch_size as f32 + LEAD;
        let wish_for = |key: PageKey| {
            let corners = pyramid.corners(key);
            let [low, high] = [corners.start, corners.end - 1].map(|at| pyramid.sample_of(key.level, at).as_vec2());
            let cells = needs.camera.distance_squared_to_rect(low, high).sqrt();
            let distance = cells / (1u32 << key.level) as f32;
            let is_for_shape = distance <= shape_reach || key.level == layout.base_level;
            (is_for_shape || distance <= LIGHT_REACH && cells <= needs.far).then_some(Wish {
                key,
                is_for_shape,
                distance,
            })
        };

        let mut list: Vec<_> = pyramid.keys(layout.base_level).filter_map(wish_for).collect();
        let mut next = 0;
        while let Some(wish) = list.get(next) {
            list.extend(pyramid.children(wish.key).filter_map(wish_for));
            next += 1;
        }
        // The list runs from coarse to fine, which is the order for shape, and the sort keeps it.
        let rank = |wish: &Wish| if wish.is_for_shape { 0.0 } else { wish.distance };
        list.sort_by(|one, other| rank(one).total_cmp(&rank(other)));
        let shape_count = list.partition_point(|wish| wish.is_for_shape);
        // The spare layers keep what was wanted a moment ago, so that a viewer pacing to and fro fetches nothing.
        list.truncate((layout.capacity - layout.capacity / 16).max(shape_count.min(layout.capacity)));
        Self { keys: list.iter().map(|wish| wish.key).collect(), list, shape_count, needs: Some(needs) }
    }

    pub fn contains(&self, key: PageKey) -> bool {
        self.keys.contains(&key)
    }

    /// Whether they were made for nearly these needs.
    pub fn suit(&self, needs: &Needs) -> bool {
        self.needs.is_some_and(|old| {
            let (before, now) = (old.camera.viewers(), needs.camera.viewers());
            let is_near = |(before, now): (&Viewer, &Viewer)| {
                let stride = STRIDE.max(now.clearance() / 64.0);
                let moved = (before.cell() - now.cell()).extend(before.clearance() - now.clearance());
                moved.length() < stride && before.lens().distance(now.lens()) < 0.01
            };
            (old.cdlod, old.camera.anchor(), before.len()) == (needs.cdlod, needs.camera.anchor(), now.len())
                && (old.far * 0.99..=old.far * 1.01).contains(&needs.far)
                && before.iter().zip(now).all(is_near)
        })
    }
}
