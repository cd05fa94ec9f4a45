//! The writing of a `.qland` on another thread, for the editor to watch.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use quadland_terrain::{Progress, qland};

use crate::executor;

/// How the writing ended.
pub type Written = Result<(), qland::Error>;

pub struct Task {
    pub progress: Arc<Progress>,
    outcome: Receiver<Written>,
}

impl Task {
    pub fn start(write: impl FnOnce(&Progress) -> Written + Send + 'static) -> Self {
        let (sender, outcome) = mpsc::channel();
        let task = Self { progress: Arc::default(), outcome };
        let progress = Arc::clone(&task.progress);
        executor::threaded().start_job(move || drop(sender.send(write(&progress))));
        task
    }

    /// Gives the outcome as soon as there is one, or `None` after `patience`.
    pub fn wait(&self, patience: Duration) -> Option<Written> {
        match self.outcome.recv_timeout(patience) {
            Ok(written) => Some(written),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(qland::Error::Source("the addon met a bug".into()))),
        }
    }
}
