//! Triangles as an engine mesh.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use glam::{Vec2, Vec3};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, DisplayServer, Engine};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::convert::ToEngine;
use crate::ffi::{SendReference, by_name};

/// The most quads that one call turns into triangles: those of a 4,097 x 4,097 map, which take over a gigabyte.
pub const MAX_QUADS: usize = 4096 * 4096;

/// The meshes that workers have made on a headless server.
///
/// Its renderer corrupts its list of meshes if one thread adds to it while another adds or frees. So ours are added under
/// this lock, and kept here until the main thread can free them under it too.
static WORKERS_MESHES: Mutex<VecDeque<SendReference>> = Mutex::new(VecDeque::new());

/// How many of those are looked at in a frame, unless some are found unused.
const SWEPT_AT_ONCE: usize = 256;

/// A mesh of one surface, or of none if there are no indices, since the engine refuses an empty one.
pub fn array_mesh(positions: &[Vec3], normals: &[Vec3], uvs: &[Vec2], indices: &[u32]) -> Gd<ArrayMesh> {
    let mut mesh = ArrayMesh::new_gd();
    if indices.is_empty() {
        return mesh;
    }
    let vectors = |vectors: &[Vec3]| PackedVector3Array::from_iter(vectors.iter().map(|vector| vector.engine()));
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    for (slot, array) in [
        (ArrayType::VERTEX, vectors(positions).to_variant()),
        (ArrayType::NORMAL, vectors(normals).to_variant()),
        (ArrayType::TEX_UV, PackedVector2Array::from_iter(uvs.iter().map(|uv| uv.engine())).to_variant()),
        (ArrayType::INDEX, PackedInt32Array::from(bytemuck::cast_slice(indices)).to_variant()),
    ] {
        arrays.set(slot.to_index(), &array);
    }
    if DisplayServer::singleton().get_name() == "headless" {
        add_to_headless_renderer(&mesh);
    }
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}

/// Lets go of the workers' meshes, as the engine closes.
pub fn release_meshes() {
    workers_meshes().clear();
}

fn add_to_headless_renderer(mesh: &Gd<ArrayMesh>) {
    static SWEEPING: Once = Once::new();
    let mut kept = workers_meshes();
    // A mesh joins the renderer's list when it is first asked for its id.
    mesh.get_rid();
    if !godot::init::is_main_thread() {
        kept.push_back(SendReference::new(mesh));
        SWEEPING.call_once(|| {
            let sweep = Callable::from_sync_fn("free_unused_meshes", |_| while free_some_meshes() {});
            if let Some(mut tree) = Engine::singleton().get_main_loop() {
                tree.call_deferred(by_name("Object.connect"), vslice!["process_frame", sweep]);
            }
        });
    }
}

/// Returns whether it freed any. It looks outside the lock, or quick frames would keep a worker from ever getting that.
fn free_some_meshes() -> bool {
    let batch: Vec<_> = {
        let mut kept = workers_meshes();
        let count = kept.len().min(SWEPT_AT_ONCE);
        kept.drain(..count).collect()
    };
    let (used, mut unused): (Vec<_>, Vec<_>) = batch.into_iter().partition(SendReference::is_shared);
    let mut kept = workers_meshes();
    kept.extend(used);
    unused.drain(..).count() > 0
}

fn workers_meshes() -> MutexGuard<'static, VecDeque<SendReference>> {
    WORKERS_MESHES.lock().unwrap_or_else(PoisonError::into_inner)
}
