//! Pulls a path tight, like a string.

use super::space::Space;
use super::{Point, distance, lerp, nearest_on};

/// A turn is moved only if that shortens its two legs by this share, and doubled only for twice as much.
const LEAST_GAIN: f64 = 0.002;

const MOST_ROUNDS: usize = 8;

/// Every leg that it makes keeps its distance. The ends stay.
pub fn tighten<const D: usize>(space: &Space<D>, mut path: Vec<Point<D>>) -> Vec<Point<D>> {
    // The legs at whose turn nothing could be gained, so that later rounds look only at what has moved.
    let mut settled: Vec<Option<[Point<D>; 2]>> = vec![None; path.len()];
    for round in 0..MOST_ROUNDS {
        let (mut tighter, mut now_settled) = (vec![path[0]], vec![None]);
        for index in 1..path.len() - 1 {
            let (before, turn, after) = (tighter[tighter.len() - 1], path[index], path[index + 1]);
            let is_settled = settled[index] == Some([before, after]);
            if !is_settled && space.sees(before, after) {
                continue;
            }
            // The first round only drops turns, and the last leaves none that could be dropped.
            let may_move = (1..MOST_ROUNDS - 1).contains(&round) && !is_settled;
            let corner = Corner { space, before, after };
            if may_move && let Some(moved) = corner.pull(turn) {
                tighter.push(moved);
            } else if may_move && let Some(pair) = corner.cut(turn) {
                tighter.extend(pair);
            } else {
                tighter.push(turn);
                now_settled.push((may_move || is_settled).then_some([before, after]));
            }
            now_settled.resize(tighter.len(), None);
        }
        tighter.push(path[path.len() - 1]);
        (path, settled) = (tighter, now_settled);
    }
    path
}

/// The neighbours of a turn.
struct Corner<'a, const D: usize> {
    space: &'a Space<'a, D>,
    before: Point<D>,
    after: Point<D>,
}

impl<const D: usize> Corner<'_, D> {
    /// A better place for the turn: towards the straight line, along an edge of a cube, or along a leg.
    fn pull(&self, turn: Point<D>) -> Option<Point<D>> {
        let on_line = nearest_on(self.before, self.after, turn);
        let mut best = self.slide(turn, on_line);
        for axis in (0..D).filter(|_| D == 3) {
            best = self.slide(best, self.best_along(best, axis));
        }
        for end in [self.before, self.after] {
            let share = (distance(best, on_line) / distance(best, end)).min(1.0);
            best = self.slide(best, lerp(best, end, share));
        }
        (best != turn).then_some(best)
    }

    /// Two turns that cut the corner off.
    fn cut(&self, turn: Point<D>) -> Option<[Point<D>; 2]> {
        let legs = [self.before, self.after].map(|end| (end, distance(turn, end)));
        let shorter = legs[0].1.min(legs[1].1);
        let cuts = halvings().map(|share| (share, legs.map(|(end, leg)| lerp(turn, end, share * shorter / leg))));
        let least_gain = 2.0 * LEAST_GAIN * self.length(turn);
        let mut worthwhile = cuts.take_while(|&(share, [a, b])| 2.0 * share * shorter - distance(a, b) > least_gain);
        worthwhile.find(|&(_, [a, b])| self.space.sees(a, b)).map(|(_, pair)| pair)
    }

    /// Moves the turn as far towards `target` as it can go, to within a gain that matters.
    fn slide(&self, turn: Point<D>, target: Point<D>) -> Point<D> {
        let (mut best, mut reached) = (turn, 0.0);
        for stride in halvings() {
            let next = lerp(turn, target, reached + stride);
            let is_worthwhile = self.length(next) < self.length(best) * (1.0 - LEAST_GAIN);
            if !is_worthwhile {
                break;
            }
            if self.space.sees(next, next) && self.space.sees(self.before, next) && self.space.sees(next, self.after) {
                (best, reached) = (next, reached + stride);
            }
        }
        best
    }

    /// The place on the axis through the turn at which the legs are shortest.
    fn best_along(&self, mut turn: Point<D>, axis: usize) -> Point<D> {
        let [a, b] = [self.before, self.after].map(|mut end| {
            end[axis] = turn[axis];
            distance(end, turn)
        });
        turn[axis] = lerp(self.before, self.after, a / (a + b))[axis];
        turn
    }

    fn length(&self, turn: Point<D>) -> f64 {
        distance(self.before, turn) + distance(turn, self.after)
    }
}

/// A half, a quarter, and so on.
fn halvings() -> impl Iterator<Item = f64> {
    std::iter::successors(Some(0.5), |share| Some(share / 2.0))
}
