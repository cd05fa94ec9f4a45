//! The threads that share out large jobs.
//!
//! Rayon's global pool never ends. If the engine unloaded the addon while one of its threads still ran, it would crash.

use std::sync::{PoisonError, RwLock};
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A worker may run a game's script, which expects as much stack as the main thread has.
pub const STACK_BYTES: usize = 8 << 20;

static WORKERS: RwLock<Option<(ThreadPool, Vec<JoinHandle<()>>)>> = RwLock::new(None);

/// Runs a job whose parallel iterators use this crate's threads, or the pool that the caller is already in.
///
/// # Panics
/// If the system refuses to start a thread.
pub fn with_workers<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_some() {
        return job();
    }
    loop {
        if let Some((pool, _)) = &*WORKERS.read().unwrap_or_else(PoisonError::into_inner) {
            return pool.install(job);
        }
        WORKERS.write().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(start);
    }
}

/// Waits for the jobs under way, and ends the threads. A dynamic library must call it before it is unloaded.
pub fn stop_workers() {
    if let Some((pool, threads)) = WORKERS.write().unwrap_or_else(PoisonError::into_inner).take() {
        drop(pool);
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

fn start() -> (ThreadPool, Vec<JoinHandle<()>>) {
    let mut threads = Vec::new();
    let builder = ThreadPoolBuilder::new().spawn_handler(|worker| {
        threads.push(thread::Builder::new().name("quadland".into()).stack_size(STACK_BYTES).spawn(|| worker.run())?);
        Ok(())
    });
    (builder.build().expect("the system allows a thread for each core"), threads)
}
