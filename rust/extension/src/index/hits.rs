//! What ray queries give to scripts: one hit as an object, or many as packed arrays.

use godot::meta::PackedElement;
use godot::prelude::*;

macro_rules! ray_results {
    ($Hit:ident, $Batch:ident, $Vector:ident, $PackedVectors:ident) => {
        /// Where a ray, or a swept ball, meets an object.
        ///
        /// Ray queries return it. It is a read-only copy, so it may be kept after the object has moved or gone.
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $Hit {
            /// The id of the object that was hit, or -1 for a terrain.
            #[var(no_set)]
            pub id: i64,
            /// The object's data at the time of the hit, or the terrain that was hit.
            #[var(no_set)]
            pub data: Variant,
            /// How far the ray went before it touched the object.
            #[var(no_set)]
            pub distance: f64,
            /// How far along the ray it leaves the object again. It is `INF` for a terrain.
            #[var(no_set)]
            pub exit_distance: f64,
            /// The point of contact, on the object's surface. For a hit from inside, it is the ray's origin.
            #[var(no_set)]
            pub position: $Vector,
            /// The unit normal of the surface at the point of contact, or zero for a hit from inside.
            #[var(no_set)]
            pub normal: $Vector,
        }

        /// The first hits of many segments, as packed arrays.
        ///
        /// The arrays are of one length, with an entry for each segment that hit something. Read each property into a
        /// variable once, before a loop.
        #[derive(GodotClass)]
        #[class(no_init, base = RefCounted)]
        pub struct $Batch {
            /// The index of each segment that hit, in ascending order.
            #[var(no_set)]
            rays: PackedInt32Array,
            /// The id of the object that each segment hit, or -1 for a terrain.
            #[var(no_set)]
            ids: PackedInt64Array,
            /// How far each hit is from the start of its segment.
            #[var(no_set)]
            distances: PackedFloat32Array,
            /// Each point of contact.
            #[var(no_set)]
            positions: $PackedVectors,
            /// The unit normal at each point of contact, or zero for a hit from inside.
            #[var(no_set)]
            normals: $PackedVectors,
        }

        impl $Batch {
            /// Packs the hits, which come in the order of their segments.
            pub fn pack(hits: &[BatchHit<$Vector>]) -> Gd<Self> {
                Gd::from_object(Self {
                    rays: column(hits, |hit| hit.ray as i32),
                    ids: column(hits, |hit| hit.id),
                    distances: column(hits, |hit| hit.distance),
                    positions: column(hits, |hit| hit.position),
                    normals: column(hits, |hit| hit.normal),
                })
            }
        }
    };
}

ray_results!(RayHit2D, RayBatch2D, Vector2, PackedVector2Array);
ray_results!(RayHit3D, RayBatch3D, Vector3, PackedVector3Array);

/// Collecting into a packed array would call the engine for every few items.
fn column<Hit, T: PackedElement>(hits: &[Hit], field: impl Fn(&Hit) -> T) -> PackedArray<T> {
    let mut column = PackedArray::new();
    column.resize(hits.len());
    column.as_mut_slice().iter_mut().zip(hits).for_each(|(slot, hit)| *slot = field(hit));
    column
}

/// One entry of a [`RayBatch2D`] or a [`RayBatch3D`].
pub struct BatchHit<Vector> {
    /// The index of the segment.
    pub ray: usize,
    pub id: i64,
    pub distance: f32,
    pub position: Vector,
    pub normal: Vector,
}
