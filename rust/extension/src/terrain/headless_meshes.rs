//! Lets workers make meshes on a headless server, whose renderer does not lock its list of meshes.
//!
//! Two things corrupt that list. One is adding to it while another thread adds or frees: so ours are added under a lock,
//! and kept until the main thread can free them under it too. The other is a worker making the list grow, which moves it,
//! while the main thread reads it to finish that worker's earlier meshes: so the main thread grows it ahead of them.

use std::collections::VecDeque;
use std::sync::{Mutex, Once};

use godot::classes::{ArrayMesh, Engine, RenderingServer};
use godot::init::is_main_thread;
use godot::prelude::*;

use crate::display::is_headless;
use crate::ffi::{SendReference, by_name};
use crate::locks::lock;

/// How many meshes the list has room for at the start of a frame, at least. Twice as many take 6 MB.
const SPARE_ROOM: usize = 1 << 15;

/// How many kept meshes are looked at in a frame, unless some are found unused.
const SWEPT_AT_ONCE: usize = 256;

static LIST: Mutex<List> = Mutex::new(List { kept: VecDeque::new(), room: 0 });

struct List {
    /// The meshes that workers have made.
    kept: VecDeque<SendReference>,
    /// How many of those fit before the renderer's list grows.
    room: usize,
}

/// Makes room for workers' meshes, if this is the main thread of a headless server.
pub fn make_room() {
    if !is_main_thread() || !is_headless() {
        return;
    }
    let mut list = lock(&LIST);
    if list.room < list.kept.len() + SPARE_ROOM {
        // The renderer's list never shrinks.
        let mut server = RenderingServer::singleton();
        let fillers: Vec<_> = (0..2 * SPARE_ROOM).map(|_| server.mesh_create()).collect();
        fillers.into_iter().for_each(|filler| server.free_rid(filler));
        list.room = list.kept.len() + 2 * SPARE_ROOM;
    }
}

/// Adds a new mesh to the renderer's list, if the server is headless.
pub fn add(mesh: &Gd<ArrayMesh>) {
    static SWEEPING: Once = Once::new();
    if !is_headless() {
        return;
    }
    let mut list = lock(&LIST);
    // A mesh joins the renderer's list when it is first asked for its id.
    mesh.get_rid();
    if !is_main_thread() {
        list.kept.push_back(SendReference::new(mesh));
        SWEEPING.call_once(|| {
            let sweep = Callable::from_sync_fn("free_unused_meshes", |_| {
                while free_some() {}
                make_room();
            });
            if let Some(mut tree) = Engine::singleton().get_main_loop() {
                tree.call_deferred(by_name("Object.connect"), vslice!["process_frame", sweep]);
            }
        });
    }
}

/// Lets go of the workers' meshes, as the engine closes.
pub fn release_meshes() {
    lock(&LIST).kept.clear();
}

/// Returns whether it freed any. It looks outside the lock, or quick frames would keep a worker from ever getting that.
fn free_some() -> bool {
    let batch: Vec<_> = {
        let kept = &mut lock(&LIST).kept;
        kept.drain(..kept.len().min(SWEPT_AT_ONCE)).collect()
    };
    let (used, mut unused): (Vec<_>, Vec<_>) = batch.into_iter().partition(SendReference::is_shared);
    let mut list = lock(&LIST);
    list.kept.extend(used);
    unused.drain(..).count() > 0
}
