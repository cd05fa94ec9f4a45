//! An endless pattern of evenly spaced points, at every density at once.
//!
//! Each cell of each level holds one point. A level halves the cells: one child inherits its parent's point, and the other
//! three get theirs in turn, each as far as it can from the points round it. A point's *rank* is the density at which it
//! appears, so a sparser pattern is part of every denser one.

use fearless_simd::{Level, dispatch};
use glam::{DVec2, IVec2, Vec2};

use super::Area;
use crate::split_mix::mix;

/// The side of level 0's cells.
const WIDEST_CELL: f64 = 256.0;

/// Its cells are 1/64 wide.
const FINEST_LEVEL: u32 = 14;

/// The bits of a column of level 0. With one more for each level, a column and a row just fit in an id.
const COLUMN_BITS: u32 = 17;

/// Where there are points.
pub const EXTENT: Area = {
    let reach = WIDEST_CELL * (1 << (COLUMN_BITS - 1)) as f64;
    Area { min: DVec2::splat(-reach), max: DVec2::splat(reach) }
};

/// A sparser pattern takes as long to make as one of this density.
pub const LEAST_EFFORT: f64 = 1.0 / (WIDEST_CELL * WIDEST_CELL);

/// What a cell holds before its turn: a point too far away to matter.
const VACANT: Vec2 = Vec2::splat(1e9);

/// Where in a cell a point is tried, for each random byte. The roomiest tends to be near the middle, which would show as a
/// grid, so more are tried near the sides.
const OFFSETS: [f32; 256] = {
    let mut offsets = [0.0; 256];
    let mut byte: usize = 0;
    while byte < 256 {
        let eased = byte * byte * (3 * 255 - 2 * byte) / (255 * 255);
        offsets[byte] = (byte + eased).div_ceil(2) as f32 / 256.0;
        byte += 1;
    }
    offsets
};

#[derive(Clone, Copy)]
pub struct Point {
    /// Names the cell in which it appeared. It is 2^34 or more.
    pub id: u64,
    pub place: DVec2,
    pub rank: f32,
}

/// The points in `area` whose ranks are below `density`. The area must be at most some thousand cells wide.
pub fn points(seed: u64, area: Area, density: f64) -> Vec<Point> {
    let area = area.intersection(EXTENT);
    if area.is_empty() || density <= 0.0 {
        return Vec::new();
    }
    let finest = (0..FINEST_LEVEL).find(|&level| full_density(level) >= density).unwrap_or(FINEST_LEVEL);
    // Each turn looks one cell further, so a level needs the parents of three more cells on every side.
    let mut wanted = vec![area.corner_squares(cell_side(finest))];
    for _ in 0..finest {
        let [first, last] = wanted[wanted.len() - 1];
        wanted.push([(first - 3) >> 1, (last + 3) >> 1]);
    }
    wanted.reverse();

    let mut points = Vec::new();
    let mut offer = |point: Point| {
        if f64::from(point.rank) < density && area.contains(point.place) {
            points.push(point);
        }
    };
    let seed = mix(seed);
    let mut window = Window::coarsest(seed, wanted[0], &mut offer);
    for pair in wanted.windows(2) {
        window = dispatch!(Level::new(), _ => window.halved(seed, pair[0], pair[1], density, &mut offer));
    }
    points
}

/// The point with this id, if there is one.
pub fn point_of(seed: u64, id: u64) -> Option<Point> {
    let bits = id.checked_ilog2().filter(|marker| marker % 2 == 0)? / 2;
    let level = bits.checked_sub(COLUMN_BITS)?;
    let index = |field: u64| (field & ((1 << bits) - 1)) as i32 - (1 << (bits - 1));
    let cell = Area::square(IVec2::new(index(id), index(id >> bits)), cell_side(level));
    points(seed, cell, full_density(level)).pop().filter(|point| point.id == id)
}

/// One of the four numbers from 0 to 1 that a hash holds.
#[inline]
pub fn fraction(hash: u64, which: u32) -> f32 {
    f32::from((hash >> (16 * which)) as u16) / 65_536.0
}

fn cell_side(level: u32) -> f64 {
    WIDEST_CELL / f64::from(1 << level)
}

fn full_density(level: u32) -> f64 {
    1.0 / (cell_side(level) * cell_side(level))
}

#[inline]
fn id_of(level: u32, cell: IVec2) -> u64 {
    let bits = COLUMN_BITS + level;
    let field = |index: i32| index.wrapping_add(1 << (bits - 1)) as u64 & ((1 << bits) - 1);
    ((1 << bits | field(cell.y)) << bits) | field(cell.x)
}

/// A rectangle of one level's cells.
struct Window {
    level: u32,
    first: IVec2,
    columns: usize,
    /// In cells from `first`. They are whole numbers of 256ths, so no sum is rounded, and every window agrees.
    points: Vec<Vec2>,
}

impl Window {
    fn vacant(level: u32, [first, last]: [IVec2; 2]) -> Self {
        let size = (last - first + 1).as_usizevec2();
        Self { level, first, columns: size.x, points: vec![VACANT; size.element_product()] }
    }

    fn coarsest(seed: u64, [first, last]: [IVec2; 2], offer: &mut impl FnMut(Point)) -> Self {
        let mut window = Self::vacant(0, [first, last]);
        for cell in cells([first, last]) {
            let hash = mix(seed ^ id_of(0, cell));
            let point =
                (cell - first).as_vec2() + (Vec2::new(byte(hash, 0), byte(hash, 1)) * 0.75 + 32.0).floor() / 256.0;
            window.set(cell, point);
            offer(window.point(cell, point, fraction(hash, 1)));
        }
        window
    }

    /// The next level over `parents`. It is right within `wanted`, as far as `density` needs.
    #[inline(always)]
    fn halved(
        &self,
        seed: u64,
        parents: [IVec2; 2],
        wanted: [IVec2; 2],
        density: f64,
        offer: &mut impl FnMut(Point),
    ) -> Self {
        let mut finer = Self::vacant(self.level + 1, [parents[0] * 2, parents[1] * 2 + 1]);
        let shift = (self.first * 2 - finer.first).as_vec2();
        let mut heirs = Vec::with_capacity(finer.points.len() / 4);
        for parent in cells(parents) {
            let point = self.points[self.slot(parent)] * 2.0 + shift;
            let heir = finer.first + point.as_ivec2();
            finer.set(heir, point);
            heirs.push((heir, mix(!seed ^ id_of(self.level, parent))));
        }

        let mut chosen = Vec::with_capacity(heirs.len());
        for turn in (1..4).take_while(|&turn| f64::from(turn) * full_density(self.level) < density) {
            // The far corner goes first, and then the other two in either order.
            let child_of = |(heir, hash): (IVec2, u64)| {
                let along_x = (hash as i32 ^ turn) & 1;
                heir ^ if turn == 1 { IVec2::ONE } else { IVec2::new(along_x, 1 - along_x) }
            };
            // Cells of one turn cannot wait for each other, so each takes the others' points to be in their middles.
            for cell in heirs.iter().copied().map(child_of) {
                finer.set(cell, (cell - finer.first).as_vec2() + 0.5);
            }
            let [first, last] = [wanted[0] - (3 - turn), wanted[1] + (3 - turn)];
            for &(heir, hash) in &heirs {
                let cell = child_of((heir, hash));
                if (cell.cmpge(first) & cell.cmple(last)).all() {
                    let point = finer.roomiest_point(cell, hash.wrapping_add(2 * turn as u64));
                    offer(finer.point(cell, point, (turn as f32 + fraction(hash, turn as u32)) / 4.0));
                    chosen.push((cell, point));
                }
            }
            chosen.drain(..).for_each(|(cell, point)| finer.set(cell, point));
        }
        finer
    }

    /// Of eight random points in a cell, the farthest from those of the cells round it.
    #[inline(always)]
    fn roomiest_point(&self, cell: IVec2, hash: u64) -> Vec2 {
        let (corner, slot) = ((cell - self.first).as_vec2(), self.slot(cell));
        let tries = |hash: u64, start: f32| mix(hash).to_le_bytes().map(|byte| start + OFFSETS[usize::from(byte)]);
        let (xs, zs) = (tries(hash, corner.x), tries(hash.wrapping_add(1), corner.y));
        let (above, below) = (slot - self.columns, slot + self.columns);
        let mut rooms = [f32::MAX; 8];
        for neighbour in [above - 1, above, above + 1, slot - 1, slot + 1, below - 1, below, below + 1] {
            let other = self.points[neighbour];
            for lane in 0..8 {
                let (x, z) = (xs[lane] - other.x, zs[lane] - other.y);
                // Unlike `min`, this is one instruction for many lanes.
                rooms[lane] = if x * x + z * z < rooms[lane] { x * x + z * z } else { rooms[lane] };
            }
        }
        let best = (0..8).fold(0, |best, lane| best.max(u64::from(rooms[lane].to_bits()) << 3 | lane as u64));
        Vec2::new(xs[best as usize & 7], zs[best as usize & 7])
    }

    /// `share` is how much of the level's density its rank is.
    #[inline]
    fn point(&self, cell: IVec2, point: Vec2, share: f32) -> Point {
        let place = (self.first.as_dvec2() + point.as_dvec2()) * cell_side(self.level);
        Point { id: id_of(self.level, cell), place, rank: share * full_density(self.level) as f32 }
    }

    #[inline]
    fn slot(&self, cell: IVec2) -> usize {
        (cell.y - self.first.y) as usize * self.columns + (cell.x - self.first.x) as usize
    }

    #[inline]
    fn set(&mut self, cell: IVec2, point: Vec2) {
        let slot = self.slot(cell);
        self.points[slot] = point;
    }
}

fn cells([first, last]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (first.y..last.y + 1).flat_map(move |z| (first.x..last.x + 1).map(move |x| IVec2::new(x, z)))
}

fn byte(hash: u64, which: usize) -> f32 {
    f32::from(hash.to_le_bytes()[which])
}
