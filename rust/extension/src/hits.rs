//! What ray queries give to scripts: one hit as an object, or many as packed arrays.

use std::sync::OnceLock;

use godot::prelude::*;

use crate::convert::packed_from;
use crate::ffi::{AnyThread, Attachment, quick_getters};

macro_rules! ray_results {
    ($Hit:ident, $Batch:ident, $Vector:ident, $PackedVectors:ident) => {
        /// Where a ray, or a swept ball, meets an object.
        ///
        /// Ray queries return it. It is a read-only copy, so it may be kept after the object has moved or gone.
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $Hit {
            /// The id of the object that was hit, the value of a tree's leaf, or -1 for a terrain.
            #[var(get = get_id, no_set)]
            id: PhantomVar<i64>,
            /// The object's data at the time of the hit, or the terrain that was hit.
            #[var(get = get_data, no_set)]
            data: PhantomVar<Variant>,
            /// How far the ray went before it touched the object.
            #[var(get = get_distance, no_set)]
            distance: PhantomVar<f64>,
            /// How far along the ray it leaves the object again. It is `INF` for a terrain.
            #[var(get = get_exit_distance, no_set)]
            exit_distance: PhantomVar<f64>,
            /// The point of contact, on the object's surface. For a hit from inside, it is the ray's origin.
            #[var(get = get_position, no_set)]
            position: PhantomVar<$Vector>,
            /// The unit normal of the surface at the point of contact, or zero for a hit from inside.
            #[var(get = get_normal, no_set)]
            normal: PhantomVar<$Vector>,
            base: Base<RefCounted>,
        }

        #[godot_api]
        impl $Hit {
            pub fn create(hit: Hit<$Vector>) -> Gd<Self> {
                let object = Gd::from_init_fn(|base| Self {
                    id: PhantomVar::default(),
                    data: PhantomVar::default(),
                    distance: PhantomVar::default(),
                    exit_distance: PhantomVar::default(),
                    position: PhantomVar::default(),
                    normal: PhantomVar::default(),
                    base,
                });
                let Hit { id, data, distance, exit_distance, position, normal } = hit;
                let kept = Hit { id, data: AnyThread(data), distance, exit_distance, position, normal };
                Self::values().on(&object).get_or_init(|| kept);
                object
            }

            fn values() -> &'static Attachment<OnceLock<KeptHit<$Vector>>> {
                static VALUES: Attachment<OnceLock<KeptHit<$Vector>>> = Attachment::new();
                &VALUES
            }

            fn read<T: Default>(base: &Base<RefCounted>, field: impl FnOnce(&KeptHit<$Vector>) -> T) -> T {
                Self::values().on_base(base).get().map(field).unwrap_or_default()
            }
        }

        quick_getters! {
            $Hit,
            fn get_id(base) -> i64 { $Hit::read(base, |hit| hit.id) }
            fn get_data(base) -> Variant { $Hit::read(base, |hit| hit.data.0.clone()) }
            fn get_distance(base) -> f64 { $Hit::read(base, |hit| hit.distance) }
            fn get_exit_distance(base) -> f64 { $Hit::read(base, |hit| hit.exit_distance) }
            fn get_position(base) -> $Vector { $Hit::read(base, |hit| hit.position) }
            fn get_normal(base) -> $Vector { $Hit::read(base, |hit| hit.normal) }
        }

        /// Many hits of rays or segments, as packed arrays.
        ///
        /// The arrays are of one length, with an entry for each hit. A segment's hits are together, nearest first. Read
        /// each property into a variable once, before a loop.
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $Batch {
            /// The index of the segment that made each hit, in ascending order.
            #[var(no_set)]
            rays: PackedInt32Array,
            /// The id of each object that was hit, or -1 for a terrain.
            #[var(no_set)]
            ids: PackedInt64Array,
            /// How far each hit is from the start of its segment.
            #[var(no_set)]
            distances: PackedFloat32Array,
            /// How far from its start each segment leaves the object again. It is `INF` for a terrain.
            #[var(no_set)]
            exit_distances: PackedFloat32Array,
            /// Each point of contact.
            #[var(no_set)]
            positions: $PackedVectors,
            /// The unit normal at each point of contact, or zero for a hit from inside.
            #[var(no_set)]
            normals: $PackedVectors,
        }

        impl $Batch {
            /// Packs the hits, which come in the order of their segments, and the distance to each one's exit.
            pub fn pack_with_exits(hits: &[BatchHit<$Vector>], exits: impl Iterator<Item = f32>) -> Gd<Self> {
                Gd::from_object(Self {
                    rays: packed_from(hits.len(), hits.iter().map(|hit| hit.ray as i32)),
                    ids: packed_from(hits.len(), hits.iter().map(|hit| hit.id)),
                    distances: packed_from(hits.len(), hits.iter().map(|hit| hit.distance)),
                    exit_distances: packed_from(hits.len(), exits),
                    positions: packed_from(hits.len(), hits.iter().map(|hit| hit.position)),
                    normals: packed_from(hits.len(), hits.iter().map(|hit| hit.normal)),
                })
            }
        }
    };
}

ray_results!(RayHit2D, RayBatch2D, Vector2, PackedVector2Array);
ray_results!(RayHit3D, RayBatch3D, Vector3, PackedVector3Array);

impl RayBatch3D {
    /// Packs hits on a terrain, which has no far side.
    pub fn pack(hits: &[BatchHit<Vector3>]) -> Gd<Self> {
        Self::pack_with_exits(hits, std::iter::repeat(f32::INFINITY))
    }
}

/// The properties of a [`RayHit2D`] or a [`RayHit3D`].
pub struct Hit<Vector, Data = Variant> {
    pub id: i64,
    pub data: Data,
    pub distance: f64,
    pub exit_distance: f64,
    pub position: Vector,
    pub normal: Vector,
}

/// A [`Hit`] on its object, which any thread may read.
type KeptHit<Vector> = Hit<Vector, AnyThread<Variant>>;

/// One entry of a [`RayBatch2D`] or a [`RayBatch3D`].
pub struct BatchHit<Vector> {
    /// The index of the segment.
    pub ray: usize,
    pub id: i64,
    pub distance: f32,
    pub position: Vector,
    pub normal: Vector,
}
