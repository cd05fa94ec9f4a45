//! Picks the processor's SIMD instructions at run time, so that one portable binary is quick everywhere.

use fearless_simd::Level;

/// Runs an expression with a SIMD token of a level. Whatever takes the token must be `#[inline(always)]`, or it is
/// compiled for the baseline and calls a function for each instruction.
macro_rules! with_simd {
    ($level:ident, $simd:ident => $body:expr) => {
        fearless_simd::dispatch!($crate::simd::$level(), $simd => $body)
    };
}
pub(crate) use with_simd;

/// The level for work whose steps can overlap.
#[inline]
pub fn widest() -> Level {
    #[cfg(test)]
    if let Some(level) = tests::FORCED.get() {
        return level;
    }
    Level::new()
}

/// The level for work in which each step waits for the last. AVX-512 takes longer to reduce a register to one number.
#[inline]
pub fn low_latency() -> Level {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = widest().as_avx2() {
        return Level::Avx2(avx2);
    }
    widest()
}

#[cfg(test)]
pub mod tests {
    use std::cell::Cell;

    use fearless_simd::Level;
    use glam::{Vec2, Vec3};

    use crate::{Ray, Shape, SpatialIndex, Vector, Vicinity};

    thread_local! {
        pub static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// Each level that this processor has.
    pub fn levels() -> Vec<Level> {
        let widest = Level::new();
        let mut levels = vec![Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(widest.as_sse4_2().map(Level::Sse4_2).into_iter().chain(widest.as_avx2().map(Level::Avx2)));
        levels.push(widest);
        levels.dedup_by_key(|level| std::mem::discriminant(level));
        levels
    }

    /// The answers to a seeded run of queries, some of them along axes and on borders.
    fn answers<V: Vector>(level: Level) -> Vec<String> {
        FORCED.set(Some(level));
        let mut rng = fastrand::Rng::with_seed(1);
        let mut point = |reach: i32| {
            let components = [(); 3].map(|()| rng.i32(-reach..=reach) as f32);
            V::from_fn(|axis| components[axis])
        };
        let mut index = SpatialIndex::<V>::new();
        for number in 0..1500 {
            index.add(Shape::ball(point(40), (number % 3) as f32).unwrap(), number % 4).unwrap();
            index.add(Shape::aligned_box(point(40), point(3)).unwrap(), number % 4).unwrap();
        }
        let mut answers = vec![format!("{:?}", Vec::from_iter(index.pairs(1, 2)))];
        for _ in 0..300 {
            let (origin, direction) = (point(50), point(1) + V::from_fn(|axis| if axis == 0 { 2.0 } else { 0.0 }));
            let touching = Vec::from_iter(index.overlapping(Shape::ball(origin, 9.0).unwrap(), 3));
            let nearest = Vec::from_iter(index.nearest(Vicinity::new(origin, 9.0).unwrap(), 2));
            let hits = Vec::from_iter(index.ray_hits(Ray::new(origin, direction).unwrap(), 1));
            answers.push(format!("{touching:?} {nearest:?} {hits:?}"));
        }
        answers
    }

    /// The other tests compare the widest level with brute force.
    #[test]
    fn every_level_gives_the_same_answers() {
        let widest = Level::new();
        for level in levels() {
            assert!(answers::<Vec2>(level) == answers::<Vec2>(widest), "{level:?}");
            assert!(answers::<Vec3>(level) == answers::<Vec3>(widest), "{level:?}");
        }
    }
}
