//! Between the world, places, metres and a map's columns and rows.

use glam::{DAffine3, DVec2, DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Area, pattern};
use crate::{Frame, Placement};

/// The most that a node may be enlarged or shrunk along an axis, and still bear instances.
const MOST_SCALE: f32 = 1024.0;

/// Where a terrain lies, for what grows on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub(super) frame: Frame,
    /// The node's scale, rounded so that turning the node does not change it.
    pub(super) scale: Vec3,
    /// From metres to the world.
    to_world: DAffine3,
}

impl Site {
    /// `None` if the node's transform is of no use.
    pub fn new(placement: &Placement) -> Option<Self> {
        let Placement { frame, transform } = *placement;
        let scale = placement.node_scale().map(|scale| f32::from_bits(scale.to_bits().wrapping_add(0x400) & !0x7FF));
        let origin = frame.origin_cell.as_dvec2() * frame.cell_size.as_dvec2();
        let to_world = transform.as_daffine3()
            * DAffine3::from_translation(-origin.extend(0.0).xzy())
            * DAffine3::from_scale(scale.as_dvec3().recip());
        let is_modest = scale.to_array().iter().all(|scale| (1.0 / MOST_SCALE..=MOST_SCALE).contains(scale));
        let is_sound = to_world.is_finite() && to_world.matrix3.determinant().is_normal();
        (is_modest && is_sound).then_some(Self { frame, scale, to_world })
    }

    /// From the map to the terrain's local space.
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// From the space whose origin is so many metres from the map's centre, to the world.
    pub fn space_at(&self, metres: DVec2) -> DAffine3 {
        self.to_world * DAffine3::from_translation(metres.extend(0.0).xzy())
    }

    /// A global position in metres.
    pub(crate) fn metres(&self, position: Vec3) -> DVec3 {
        self.to_world.inverse().transform_point3(position.as_dvec3())
    }

    /// The metres in a unit of a place.
    #[inline]
    pub(super) fn stretch(&self) -> DVec2 {
        self.scale.xz().as_dvec2()
    }

    /// The size of a cell in metres.
    #[inline]
    pub(super) fn cell_metres(&self) -> Vec2 {
        self.frame.cell_size * self.scale.xz()
    }

    /// The column and row of a place.
    #[inline]
    pub(super) fn point(&self, place: DVec2) -> DVec2 {
        place / self.frame.cell_size.as_dvec2() + self.frame.cells.as_dvec2() / 2.0
    }

    /// The place of a column and a row.
    pub(super) fn place(&self, point: DVec2) -> DVec2 {
        (point - self.frame.cells.as_dvec2() / 2.0) * self.frame.cell_size.as_dvec2()
    }

    /// The places that may bear instances.
    pub(super) fn extent(&self) -> Area {
        Area::around(DVec2::ZERO, -self.place(DVec2::ZERO)).intersection(pattern::EXTENT)
    }

    /// The places in an area of metres.
    pub(super) fn places(&self, metres: Area) -> Area {
        metres.scaled(self.stretch().recip())
    }

    /// The squares of `side` metres that are on the map, and within `radius` metres of a spot.
    pub(super) fn squares_near(&self, spot: DVec2, radius: f64, side: f64) -> impl Iterator<Item = IVec2> {
        let near = Area::around(spot, DVec2::splat(radius)).intersection(self.extent().scaled(self.stretch()));
        near.squares(side).filter(move |&index| Area::square(index, side).distance_to(spot) <= radius)
    }
}
