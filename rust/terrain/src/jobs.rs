//! The one executor, which fetches pages for drawing and runs long jobs.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use quadland_cdlod::internal::STACK_BYTES;

use crate::locks::lock;

type Task = Box<dyn FnOnce() + Send>;

/// Runs tasks in the order in which they come: on its own threads, or, if it is serial, only in [`Self::run_for`].
pub struct Executor {
    worker_count: usize,
    shared: Arc<Shared>,
    threads: Mutex<Threads>,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    wake: Condvar,
}

#[derive(Default)]
struct Queue {
    tasks: VecDeque<Task>,
    is_stopping: bool,
}

#[derive(Default)]
struct Threads {
    workers: Vec<JoinHandle<()>>,
    jobs: Vec<JoinHandle<()>>,
}

impl Executor {
    /// One that leaves a core to the main thread. Its threads start with its first task.
    pub fn threaded() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self::with_workers(cores.saturating_sub(1).clamp(1, 8))
    }

    /// One with no threads: for scripts that only the main thread may call, and for tests that must repeat.
    pub fn serial() -> Self {
        Self::with_workers(0)
    }

    /// Queues a short task.
    pub fn spawn(&self, task: impl FnOnce() + Send + 'static) {
        let workers = &mut lock(&self.threads).workers;
        while workers.len() < self.worker_count {
            let shared = Arc::clone(&self.shared);
            workers.push(start_thread(move || shared.work()));
        }
        lock(&self.shared.queue).tasks.push_back(Box::new(task));
        self.shared.wake.notify_one();
    }

    /// Starts a long job on a thread of its own, so that pages do not queue behind it. A serial executor runs it now.
    pub fn start_job(&self, job: impl FnOnce() + Send + 'static) {
        if self.worker_count == 0 {
            return job();
        }
        let jobs = &mut lock(&self.threads).jobs;
        jobs.extract_if(.., |job| job.is_finished()).for_each(|job| drop(job.join()));
        jobs.push(start_thread(job));
    }

    /// On a serial executor, runs tasks until none is left or the time is up, and at least one.
    pub fn run_for(&self, time: Duration) {
        let start = Instant::now();
        let next_task = || lock(&self.shared.queue).tasks.pop_front();
        while let Some(task) = (self.worker_count == 0).then(next_task).flatten() {
            task();
            if start.elapsed() >= time {
                break;
            }
        }
    }

    /// Waits for the jobs and for the tasks under way, drops the other tasks, and ends the threads. A dynamic library
    /// must call it before it is unloaded.
    pub fn stop(&self) {
        let Threads { workers, jobs } = std::mem::take(&mut *lock(&self.threads));
        let _dropped =
            std::mem::replace(&mut *lock(&self.shared.queue), Queue { tasks: VecDeque::new(), is_stopping: true });
        self.shared.wake.notify_all();
        workers.into_iter().chain(jobs).for_each(|thread| drop(thread.join()));
        lock(&self.shared.queue).is_stopping = false;
    }

    fn with_workers(worker_count: usize) -> Self {
        Self { worker_count, shared: Arc::default(), threads: Mutex::default() }
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Shared {
    fn work(&self) {
        loop {
            let waiting = self.wake.wait_while(lock(&self.queue), |queue| queue.tasks.is_empty() && !queue.is_stopping);
            let Some(task) = waiting.unwrap_or_else(PoisonError::into_inner).tasks.pop_front() else { return };
            // The panic has been printed, and the other tasks are none the worse.
            drop(catch_unwind(AssertUnwindSafe(task)));
        }
    }
}

fn start_thread(body: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    let builder = thread::Builder::new().name("quadland".into()).stack_size(STACK_BYTES);
    builder.spawn(body).expect("the system allows one more thread")
}
