//! Nodes whose objects lie on top of each other.
//!
//! Their boxes cannot tell an ordered query which to open first, so it would open them all. A tighter cover can, and
//! where distances tie, the least id can.

use glam::DVec3;

use super::{Bvh, Extent, Measure, Node, Object, Place};
use crate::lanes::SLACK;
use crate::memory::entry;
use crate::{Id, Shape, Vector};

/// How many times as large as its mean entry a pile may be.
const MAX_SPREAD: f32 = 1.5;

/// A leaf with fewer objects is as quick to search as its pile would be.
const MIN_OBJECTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pile<V> {
    /// It holds every object.
    pub cover: Shape<V>,
    /// With this radius in place of its own, the cover is inside every object. It may be negative.
    pub common_radius: f32,
    pub least_id: Id,
    /// Whether the objects differ from the cover only in radius, so that rounding cannot put one nearer than it.
    is_exact: bool,
}

impl<V: Vector> Pile<V> {
    fn of_object(Object { id, shape, is_bound, .. }: Object<V>) -> Self {
        let common_radius = if is_bound { f32::NEG_INFINITY } else { shape.radius };
        Self { cover: shape, common_radius, least_id: id, is_exact: !is_bound }
    }

    fn merge(parts: impl Iterator<Item = Self> + Clone, extent: Extent<V>) -> Option<Self> {
        let (first, least_id) = (parts.clone().next()?.cover, parts.clone().map(|part| part.least_id).min()?);
        let is_exact = parts.clone().all(|part| part.is_exact && Shape { radius: first.radius, ..part.cover } == first);
        let (mut outer, mut inner) = (0.0, f32::INFINITY);
        let middle = Shape { corner: extent.min * 0.5 + extent.max * 0.5, size: V::ORIGIN, radius: 0.0 };
        for part in parts {
            let radii = if is_exact {
                (part.cover.radius, part.common_radius)
            } else {
                part.radii_round(middle.corner.widen())
            };
            (outer, inner) = (radii.0.max(outer), radii.1.min(inner));
        }
        let cover = Shape { radius: outer, ..if is_exact { first } else { middle } };
        Some(Self { cover, common_radius: inner, least_id, is_exact })
    }

    /// The radii of a ball that holds every object, and of one that every object holds.
    fn radii_round(&self, center: DVec3) -> (f32, f32) {
        let (min, max) = self.cover.core();
        let outer = (center - min).max(max - center).length() + f64::from(self.cover.radius);
        let inner = f64::from(self.common_radius) - center.distance(center.clamp(min, max));
        let margin = outer as f32 * SLACK + f32::MIN_POSITIVE;
        (outer as f32 + margin, inner as f32 - margin)
    }

    /// At most the distance to any object, given that to the cover.
    #[inline]
    pub fn bound(&self, cover_distance: f64) -> f64 {
        if self.is_exact { cover_distance } else { cover_distance * f64::from(1.0 - SLACK) }
    }
}

impl<V: Vector> Bvh<V> {
    /// The pile in a lane of a branch, if that child is one.
    #[inline(always)]
    pub fn pile(&self, place: Place) -> Option<&Pile<V>> {
        // Most trees have none, and are spared a read of the link.
        let is_pile = !self.piles[1].is_empty() && self.branches.links[place.node()].piles.contains(place.lane());
        is_pile.then(|| {
            let child = self.branch(place.node()).children[place.lane()];
            &self.piles[usize::from(child.is_leaf())][child.number()]
        })
    }

    /// Notes whether a node that has a parent is a pile, and tells whether that changed anything.
    #[inline]
    pub(super) fn update_pile(&mut self, node: Node, measure: Measure<V>) -> bool {
        let link = *self.link(node);
        // An extent is rounded outward, so even that of one point has a size.
        let Extent { min, max, .. } = measure.extent;
        let rounding = (0..V::AXES).map(|axis| min[axis].abs() + max[axis].abs()).sum::<f32>() * 2.0 * f32::EPSILON;
        let spread = (measure.extent.side_sum() - rounding) * link.used.len() as f32;
        let is_dense = spread <= MAX_SPREAD * measure.entry_side_sum && spread.is_finite();
        let pile = if is_dense { self.gather_pile(node, measure.extent) } else { None };
        if self.pile(link.parent) == pile.as_ref() {
            return false;
        }
        let piles = &mut self.branches.links[link.parent.node()].piles;
        piles.remove(link.parent.lane());
        if let Some(pile) = pile {
            piles.insert(link.parent.lane());
            *entry(&mut self.piles[usize::from(node.is_leaf())], node.number(), || pile) = pile;
        }
        true
    }

    #[cold]
    pub(super) fn gather_pile(&self, node: Node, extent: Extent<V>) -> Option<Pile<V>> {
        let (number, link) = (node.number(), self.link(node));
        if node.is_leaf() && link.used.len() >= MIN_OBJECTS {
            Pile::merge(link.used.map(|lane| Pile::of_object(self.leaf(number).object(lane))), extent)
        } else if !node.is_leaf() && link.piles == link.used {
            Pile::merge(link.used.filter_map(|lane| self.pile(Place::new(number, lane)).copied()), extent)
        } else {
            None
        }
    }
}
