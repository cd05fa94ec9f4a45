//! Parts of space, which an unordered query finds the objects in.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};
use glam::DVec3;

use crate::bvh::{Leaf, LeafView};
use crate::lanes::{Entries, LaneSet, SLACK};
use crate::narrow::Body;
use crate::{Convex, Shape, SpatialIndex, Vector};

/// Squares below the normal range have lost their relative precision.
const UNDERFLOW: f32 = f32::MIN_POSITIVE;

/// The entries that may be in a region, and some of them whose shapes surely are.
pub struct Verdict {
    pub maybe: LaneSet,
    pub sure: LaneSet,
}

/// What [`SpatialIndex::within`] can search: a [`Shape`], a [`Convex`], a [`Cone`](crate::Cone) or
/// [`Planes`](crate::Planes). Its methods are not for other crates, and may change.
pub trait Region<V: Vector> {
    #[doc(hidden)]
    fn judge<S: Simd>(&self, entries: &Entries<V, S>) -> Verdict;

    #[doc(hidden)]
    fn finds(&self, body: &Body<'_, V>) -> bool;

    /// At least the lanes of a branch that [`Self::judge`] would pass. For large entries a quicker test loses little.
    #[doc(hidden)]
    #[inline(always)]
    fn may_reach<S: Simd>(&self, entries: &Entries<V, S>) -> LaneSet {
        self.judge(entries).maybe
    }

    /// Some of the lanes of a leaf in which it finds the object, whatever that is like within its bounds.
    #[doc(hidden)]
    #[inline(always)]
    fn surely_finds_within<S: Simd>(&self, _bounds: &Entries<V, S>) -> LaneSet {
        LaneSet::default()
    }

    /// Its centre and radius, if it is a ball.
    #[doc(hidden)]
    #[inline(always)]
    fn as_ball(&self) -> Option<(V, f32)> {
        None
    }
}

/// The objects of a leaf that are on a layer of the mask and that a region finds, apart from some lanes.
#[inline(always)]
pub fn found_in<V: Vector, S: Simd>(
    simd: S,
    index: &SpatialIndex<V>,
    leaf: LeafView<'_, V>,
    region: &impl Region<V>,
    mask: u32,
    skipped: LaneSet,
) -> LaneSet {
    if leaf.sizes.is_none()
        && let Some((center, radius)) = region.as_ball()
        && let Some(found) = touching_balls(simd, leaf.leaf, center, radius, mask)
    {
        return found.without(skipped);
    }
    let entries = leaf.entries(simd);
    let Verdict { maybe, sure } = region.judge(&entries);
    let mut found = maybe.without(skipped) & LaneSet::of(entries.on_layers(mask));
    let bound = found & leaf.bound_lanes(simd);
    let mut doubtful = found.without(sure.without(bound));
    if !bound.is_empty() {
        doubtful = doubtful.without(bound & region.surely_finds_within(&entries));
        index.prefetch_bodies(leaf.leaf, doubtful & bound);
    }
    if !doubtful.is_empty() {
        found = found.without(missed(index, leaf, region, doubtful));
    }
    found
}

/// The exact tests. They are kept out of line, so that the loops round them stay in registers.
#[inline(never)]
fn missed<V: Vector>(
    index: &SpatialIndex<V>,
    leaf: LeafView<'_, V>,
    region: &impl Region<V>,
    lanes: LaneSet,
) -> LaneSet {
    LaneSet(lanes.map(|lane| u16::from(!region.finds(&index.body(&leaf.object(lane)))) << lane).sum())
}

/// The quick way for the commonest case: the balls of a leaf that touch a ball, unless there is doubt of any.
#[inline(always)]
pub fn touching_balls<V: Vector, S: Simd>(
    simd: S,
    leaf: &Leaf<V>,
    center: V,
    radius: f32,
    mask: u32,
) -> Option<LaneSet> {
    let (centers, reach) = (leaf.corners.load(simd), leaf.radii.load::<S, f32x16<S>>(simd) + radius);
    let reach = reach * reach;
    let mut excess = -reach;
    for axis in 0..V::AXES {
        let offset = centers[axis] - center[axis];
        excess += offset * offset;
    }
    let is_off = (leaf.layers.load::<S, u32x16<S>>(simd) & mask).simd_eq(0);
    let is_sure = excess.abs().simd_gt(reach * SLACK + UNDERFLOW);
    (is_sure | is_off).all_true().then_some(LaneSet::of(excess.simd_lt(0.0) & !is_off))
}

/// Which entries touch a box that is grown by a radius.
#[inline(always)]
pub fn judge_touching<V: Vector, S: Simd>(entries: &Entries<V, S>, min: V, max: V, radius: f32) -> Verdict {
    let (gap, reach) = (entries.gap_squared(min, max), entries.radius + radius);
    let reach = reach * reach;
    Verdict {
        maybe: LaneSet::of(gap.simd_le(reach * (1.0 + SLACK) + UNDERFLOW)),
        sure: LaneSet::of(gap.simd_lt(reach * (1.0 - SLACK) - UNDERFLOW)),
    }
}

impl<V: Vector> Region<V> for Body<'_, V> {
    #[inline(always)]
    fn judge<S: Simd>(&self, entries: &Entries<V, S>) -> Verdict {
        let verdict = judge_touching(entries, self.bounds.corner, self.bounds.far_corner(), self.bounds.radius);
        if self.convex.is_some() { Verdict { sure: LaneSet::default(), ..verdict } } else { verdict }
    }

    #[inline(always)]
    fn may_reach<S: Simd>(&self, entries: &Entries<V, S>) -> LaneSet {
        let reach = self.bounds.radius * (1.0 + SLACK) + UNDERFLOW.sqrt();
        let (min, max) = (self.bounds.corner, self.bounds.far_corner());
        let mut near = mask32x16::splat(entries.radius.simd, true);
        for axis in 0..V::AXES {
            near &= entries.max[axis].simd_ge(min[axis] - reach) & entries.min[axis].simd_le(max[axis] + reach);
        }
        LaneSet::of(near)
    }

    #[inline]
    fn finds(&self, body: &Body<'_, V>) -> bool {
        body.touches(self)
    }

    /// An object's points reach each face of its box, give or take rounding. So it is enough to touch all of one face.
    #[inline(always)]
    fn surely_finds_within<S: Simd>(&self, bounds: &Entries<V, S>) -> LaneSet {
        if self.convex.is_some() {
            return LaneSet::default();
        }
        let (min, max, zero) = (self.bounds.corner, self.bounds.far_corner(), f32x16::splat(bounds.radius.simd, 0.0));
        // The squared distances, over the axes so far, to the farthest corner and to the farthest point of the best face.
        let (mut corner, mut face) = (zero, zero + f32::INFINITY);
        for axis in 0..V::AXES {
            let rounding = (bounds.min[axis].abs() + bounds.max[axis].abs()) * SLACK + UNDERFLOW;
            let low = (bounds.min[axis] - max[axis]).max(min[axis] - bounds.min[axis]).max(zero) + rounding;
            let high = (bounds.max[axis] - max[axis]).max(min[axis] - bounds.max[axis]).max(zero) + rounding;
            let (near, far) = (low.min(high), low.max(high));
            face = (face + far * far).min(corner + near * near);
            corner += far * far;
        }
        let reach = bounds.radius + self.bounds.radius;
        LaneSet::of(face.simd_lt(reach * reach * (1.0 - SLACK) - UNDERFLOW))
    }

    #[inline(always)]
    fn as_ball(&self) -> Option<(V, f32)> {
        (!self.bounds.is_box()).then_some((self.bounds.corner, self.bounds.radius))
    }
}

macro_rules! region_by_body {
    ($Shape:ty) => {
        impl<V: Vector> Region<V> for $Shape {
            #[inline(always)]
            fn judge<S: Simd>(&self, entries: &Entries<V, S>) -> Verdict {
                self.body().judge(entries)
            }

            #[inline(always)]
            fn may_reach<S: Simd>(&self, entries: &Entries<V, S>) -> LaneSet {
                self.body().may_reach(entries)
            }

            #[inline]
            fn finds(&self, body: &Body<'_, V>) -> bool {
                self.body().finds(body)
            }

            #[inline(always)]
            fn surely_finds_within<S: Simd>(&self, bounds: &Entries<V, S>) -> LaneSet {
                self.body().surely_finds_within(bounds)
            }

            #[inline(always)]
            fn as_ball(&self) -> Option<(V, f32)> {
                self.body().as_ball()
            }
        }
    };
}

region_by_body!(Shape<V>);
region_by_body!(Convex<V>);

/// Everything within a distance of a point, and whatever else is too much trouble to rule out.
#[derive(Clone, Copy, Debug)]
pub struct Reach<V> {
    center: V,
    radius: f32,
}

impl<V: Vector> Reach<V> {
    #[inline]
    pub fn new(center: DVec3, distance: f64) -> Self {
        let radius = distance + (center.abs().max_element() + distance) * f64::from(SLACK);
        Self { center: V::narrow(center), radius: (radius as f32).min(f32::MAX) }
    }
}

impl<V: Vector> Region<V> for Reach<V> {
    #[inline(always)]
    fn judge<S: Simd>(&self, entries: &Entries<V, S>) -> Verdict {
        let Verdict { maybe, .. } = judge_touching(entries, self.center, self.center, self.radius);
        Verdict { maybe, sure: maybe }
    }

    #[inline]
    fn finds(&self, _: &Body<'_, V>) -> bool {
        true
    }
}
