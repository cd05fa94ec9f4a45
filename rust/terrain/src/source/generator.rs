//! Ground that a function makes.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::UVec2;
use quadland_cdlod::{HeightRange, Heightfield};

use super::noise::EndlessNoise;
use super::{FaultLog, Formula, Heights, Nature, Source, assemble};
use crate::error::require;
use crate::{Error, Lattice, PageKey, Pyramid, Snapshot};

/// How many generators may run inside each other on one thread. A deeper one is taken to be reading its own map.
const MOST_NESTED: u32 = 16;

thread_local! {
    static NESTED: Cell<u32> = const { Cell::new(0) };
}

/// Gives the heights of a lattice, or says why it cannot.
type Function = dyn Fn(Lattice) -> Result<Vec<f32>, String> + Send + Sync;

/// A pure function, and what is stated of it.
pub struct Generator {
    /// Columns and rows of samples.
    pub size: UVec2,
    /// Heights are clamped to this.
    pub range: HeightRange,
    /// It may run more than once for a page.
    pub function: Box<Function>,
    /// Whether our own threads may call it.
    pub suits_workers: bool,
    /// Hears of a wrong answer.
    pub faults: FaultLog,
}

struct Generated {
    pyramid: Pyramid,
    generator: Generator,
    /// It stays set, or each sample of each call under way would lead as deep again.
    is_circular: AtomicBool,
}

impl Snapshot {
    /// Ground that is asked of a generator as it is needed.
    pub fn of_generator(generator: Generator) -> Result<Self, Error> {
        let pyramid = Pyramid::new(generator.size).ok_or(Error::Size(generator.size))?;
        let (HeightRange { min, max }, most) = (generator.range, Heightfield::MAX_HEIGHT);
        require!(
            -most <= min && min <= max && max <= most,
            "height_range is ({min}, {max}); it must be the lowest and then the highest height, within ±{most:e}"
        );
        Ok(Self::of_source(Arc::new(Generated { pyramid, generator, is_circular: AtomicBool::new(false) })))
    }

    /// Mountains, valleys and plains of the greatest size.
    pub fn of_endless_noise(seed: u64) -> Self {
        let noise = EndlessNoise::new(seed);
        let generator = Generator {
            size: UVec2::splat(Pyramid::MAX_SIDE),
            range: EndlessNoise::RANGE,
            function: Box::new(move |lattice| Ok(noise.read(lattice))),
            suits_workers: true,
            faults: FaultLog::new(|_| {}),
        };
        Self::of_generator(generator).expect("the size and the range are valid")
    }
}

impl Generated {
    fn ask(&self, lattice: Lattice) -> Result<Vec<f32>, String> {
        let nested = NESTED.get();
        if nested == MOST_NESTED {
            self.is_circular.store(true, Ordering::Relaxed);
        }
        self.check_for_a_circle()?;
        NESTED.set(nested + 1);
        let answer = (self.generator.function)(lattice);
        NESTED.set(nested);
        self.check_for_a_circle().and(answer)
    }

    fn check_for_a_circle(&self) -> Result<(), String> {
        match self.is_circular.load(Ordering::Relaxed) {
            true => Err(format!("the generator reads its own map, or lies over {MOST_NESTED} generators deep")),
            false => Ok(()),
        }
    }
}

impl Formula for Generated {
    fn read(&self, lattice: Lattice) -> Heights {
        let Generator { range, faults, .. } = &self.generator;
        let checked = self.ask(lattice).and_then(|mut heights| {
            heights.iter_mut().for_each(|height| *height = height.clamp(range.min, range.max));
            let (found, count, area) = (heights.len(), lattice.count, lattice.area());
            let complaint =
                || format!("the generator gave {found} heights; {} x {} samples need {area}", count.x, count.y);
            if found == area { Ok(heights) } else { Err(complaint()) }
        });
        faults.heights_or_holes(checked, lattice.area())
    }
}

impl Source for Generated {
    fn pyramid(&self) -> Pyramid {
        self.pyramid
    }

    fn nature(&self) -> Nature {
        Nature { suits_workers: self.generator.suits_workers, ..Nature::GENERATED }
    }

    fn range(&self) -> Option<HeightRange> {
        Some(self.generator.range)
    }

    fn read_page(&self, key: PageKey) -> Heights {
        assemble(self.pyramid, key, |lattice| self.read(lattice))
    }

    fn as_formula(&self) -> Option<&dyn Formula> {
        Some(self)
    }
}
