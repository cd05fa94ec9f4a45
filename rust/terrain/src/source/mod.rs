//! Where pages come from.

mod derived;
mod file;
mod generator;
mod noise;
mod raster;
mod refinement;

use std::sync::atomic::{AtomicBool, Ordering};

pub use derived::View;
pub use file::{FileSource, save};
pub use generator::Generator;
pub use raster::import;
pub use refinement::Refinement;

pub(crate) use crate::store::{Formula, Source, assemble};
pub use crate::store::{Heights, Nature};

/// Tells the user of a source's first fault. A damaged file or a wrong script would otherwise fill the log.
pub struct FaultLog {
    report: Box<dyn Fn(&str) + Send + Sync>,
    has_reported: AtomicBool,
}

impl FaultLog {
    /// `report` may be called on any thread.
    pub fn new(report: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { report: Box::new(report), has_reported: AtomicBool::new(false) }
    }

    /// What was read, or else `count` holes.
    fn heights_or_holes(&self, read: Result<Vec<f32>, impl ToString>, count: usize) -> Heights {
        read.map_or_else(
            |fault| {
                let fault = fault.to_string();
                if !self.has_reported.swap(true, Ordering::Relaxed) {
                    (self.report)(&fault);
                }
                Heights { values: vec![f32::NAN; count], fault: Some(fault.into()) }
            },
            Heights::from,
        )
    }
}
