//! The index's methods for what can be seen: cones, and a camera's planes.

use godot::prelude::*;
use quadland_collide::{Cone, Groups, Planes};

use super::batch_queries::NeighborBatch;
use super::class::{SpatialIndex2D, SpatialIndex3D};
use super::space::{ALL_LAYERS, Space, at_item, check_lengths, unpack_vectors};
use super::state::State;
use crate::convert::ToGlam;
use crate::error::Checked;

fn cones<V: Space>(
    state: &State<V>,
    [apexes, directions]: [Vec<V>; 2],
    half_angle: f64,
    reach: f64,
    mask: i64,
) -> Checked<Groups> {
    check_lengths(("apexes", apexes.len()), ("directions", directions.len()))?;
    Cone::new(V::ORIGIN, V::from_fn(|_| 1.0), half_angle, reach)?;
    let cone =
        |number: usize| Cone::new(apexes[number], directions[number], half_angle, reach).map_err(at_item(number));
    Ok(state.within_many(&(0..apexes.len()).map(cone).collect::<Checked<Vec<_>>>()?, mask)?)
}

fn unpack_planes(planes: &AnyArray) -> Checked<Planes> {
    let unpack = |(number, item): (usize, Variant)| match item.try_to::<Plane>() {
        Ok(plane) => Ok((plane.normal.glam(), plane.d)),
        Err(_) => Err(format!("planes[{number}] is {item}; it must be a Plane")),
    };
    Ok(Planes::new(&planes.iter_shared().enumerate().map(unpack).collect::<Result<Vec<_>, _>>()?)?)
}

macro_rules! views {
    ($Index:ident, $Vector:ident, $PackedVectors:ident) => {
        #[godot_api(secondary)]
        impl $Index {
            /// The objects whose centres are within `reach` of the apex, and within `half_angle` radians of `direction`,
            /// in no particular order. It is for sight, and for the arc of a blow. A centre at the apex counts.
            #[func(gd_self)]
            fn query_cone(
                this: Gd<Self>,
                apex: $Vector,
                direction: $Vector,
                half_angle: f64,
                reach: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> PackedInt64Array {
                let cone = Cone::new(apex.glam(), direction.glam(), half_angle, reach);
                Self::read(&this, "query_cone", |state| Ok(state.within(cone?, mask))).unwrap_or_default()
            }

            /// `query_cone` from each apex, in the direction at the same position. It is `null` for bad input.
            #[func(gd_self)]
            fn query_cone_many(
                this: Gd<Self>,
                apexes: $PackedVectors,
                directions: $PackedVectors,
                half_angle: f64,
                reach: f64,
                #[opt(default = ALL_LAYERS)] mask: i64,
            ) -> Option<Gd<NeighborBatch>> {
                let axes = [&apexes, &directions].map(unpack_vectors);
                Self::read(&this, "query_cone_many", |state| cones(state, axes, half_angle, reach, mask))
                    .map(NeighborBatch::pack)
            }
        }
    };
}

views!(SpatialIndex2D, Vector2, PackedVector2Array);
views!(SpatialIndex3D, Vector3, PackedVector3Array);

#[godot_api(secondary)]
impl SpatialIndex3D {
    /// The objects that are not wholly outside any one plane, in no particular order. Normals point out, as those of
    /// `Camera3D.get_frustum` do. Near a corner it may find an object that is outside the volume.
    #[func(gd_self)]
    fn query_planes(this: Gd<Self>, planes: AnyArray, #[opt(default = ALL_LAYERS)] mask: i64) -> PackedInt64Array {
        let planes = unpack_planes(&planes);
        Self::read(&this, "query_planes", |state| Ok(state.within(planes?, mask))).unwrap_or_default()
    }
}
