//! Roads, river beds and ramps.

use std::collections::BTreeMap;

use glam::{DMat2, DVec2, UVec2, Vec3};

use super::canvas::Canvas;
use super::mix;
use crate::easing::ease;
use crate::error::require;
use crate::lattice::index_in;
use crate::store::{BLOCK_SIDE, blocks_under, samples_of};
use crate::{Channel, Error, Patch, Placement, Snapshot};

/// The most blocks that one road covers: 67 million samples.
const MOST_BLOCKS: usize = 1 << 16;
/// The most that the blocks near each leg sum to: a few seconds of work.
const MOST_WORK: usize = 1 << 19;

/// A strip of ground that is level across.
#[derive(Clone, Copy, Debug)]
pub struct Road<'a> {
    /// Finite global positions along its middle.
    pub points: &'a [Vec3],
    /// Of its bed: positive and finite.
    pub width: f32,
    /// How far each bank takes to meet the old ground: finite, and 0 or more.
    pub falloff: f32,
    /// What its bed is painted with.
    pub layer: Option<u8>,
}

/// The part between two points. Places are columns and rows.
struct Leg {
    from: DVec2,
    to: DVec2,
    heights: [f64; 2],
}

/// What a road asks of one sample.
#[derive(Clone, Copy)]
struct Pull {
    distance: f64,
    height: f64,
}

impl Road<'_> {
    /// The edit that carves it into the ground as it is.
    pub fn patch(self, map: &Snapshot, placement: &Placement) -> Result<Patch, Error> {
        let Some(mut canvas) = Canvas::new(map, placement) else { return Ok(Patch::default()) };
        canvas.require_height_scale()?;
        let places: Vec<_> = self.points.iter().map(|&point| canvas.place_of(point)).collect();
        let leg_of = |&[(from, low), (to, high)]: &[(DVec2, f64); 2]| Leg { from, to, heights: [low, high] };
        let mut legs: Vec<_> = places.array_windows().map(leg_of).filter(|leg| leg.from != leg.to).collect();
        if legs.is_empty() {
            legs.extend(places.first().map(|&place| leg_of(&[place; 2])));
        }

        let (half, falloff, to_plane) = (f64::from(self.width) / 2.0, f64::from(self.falloff), canvas.to_plane);
        // Paint fades over a narrow verge, which is wide enough to hide the grid.
        let verge = (half / 2.0).max(to_plane.determinant().sqrt()).min(falloff);
        for ([row, column], near) in legs_by_block(&legs, &canvas, canvas.reach(half + falloff))? {
            let tile = samples_of(UVec2::new(column, row)).intersection(map.pyramid().rect());
            let pull_at =
                |sample: UVec2| pull(&legs, &near, sample.as_dvec2(), to_plane, |at| share(at, half, falloff));
            let pulls: Vec<_> = tile.samples().map(pull_at).collect();
            let ground = canvas.read(Channel::Height, tile);
            canvas.move_ground(&ground, tile, |sample, old| {
                let Pull { distance, height } = pulls[index_in(tile, sample)];
                mix(old, height, share(distance, half, falloff))
            });
            if self.layer.is_some() {
                canvas.paint(&ground, self.layer, |sample| share(pulls[index_in(tile, sample)].distance, half, verge));
            }
        }
        canvas.finish()
    }
}

/// 1 on the bed, and 0 beyond the bank.
fn share(distance: f64, half_width: f64, bank: f64) -> f64 {
    if distance <= half_width { 1.0 } else { ease(1.0 - (distance - half_width) / bank) }
}

/// On the bed, the nearest point of the road counts. A bank between two passes of the road, as in a hairpin, is a mean of
/// both, so that it has no step.
fn pull(legs: &[Leg], near: &[u32], point: DVec2, to_plane: DMat2, share: impl Fn(f64) -> f64) -> Pull {
    let mut nearest = Pull { distance: f64::INFINITY, height: 0.0 };
    let (mut sum, mut total) = (0.0, 0.0);
    // The leg at whose end the road was still getting nearer.
    let mut approaching = None;
    for (place, &number) in near.iter().enumerate() {
        let leg = &legs[number as usize];
        let (offset, course) = (to_plane * (point - leg.from), to_plane * (leg.to - leg.from));
        let along = (offset.dot(course) / course.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let here =
            Pull { distance: (offset - course * along).length(), height: mix(leg.heights[0], leg.heights[1], along) };
        let starts_a_run = place == 0 || near[place - 1] + 1 != number;
        let ends_a_run = near.get(place + 1) != Some(&(number + 1));
        let is_a_pass =
            (along > 0.0 || starts_a_run || approaching == number.checked_sub(1)) && (along < 1.0 || ends_a_run);
        approaching = (along == 1.0).then_some(number);
        if is_a_pass {
            let weight = share(here.distance) / (1.0 + f64::EPSILON - share(here.distance));
            (sum, total) = (sum + weight * here.height, total + weight);
        }
        if here.distance < nearest.distance {
            nearest = here;
        }
    }
    if total > 0.0 && share(nearest.distance) < 1.0 { Pull { height: sum / total, ..nearest } } else { nearest }
}

/// For each block by its row and column, the numbers of the legs that come within `reach`, in order.
fn legs_by_block(legs: &[Leg], canvas: &Canvas, reach: DVec2) -> Result<BTreeMap<[u32; 2], Vec<u32>>, Error> {
    let (mut blocks, mut work) = (BTreeMap::<_, Vec<_>>::new(), 0);
    let side = f64::from(BLOCK_SIDE);
    for (number, &Leg { from, to, .. }) in (0..).zip(legs) {
        let rect = canvas.samples_between(from.min(to) - reach, from.max(to) + reach);
        let rows = blocks_under(rect);
        for row in rows.start.y..rows.end.y {
            let band = [f64::from(row) * side - reach.y, f64::from(row + 1) * side + reach.y];
            let [first, last] = match to.y - from.y {
                0.0 => [from.x, to.x],
                rise => band.map(|z| mix(from.x, to.x, ((z - from.y) / rise).clamp(0.0, 1.0))),
            };
            let (left, right) = (first.min(last) - reach.x, first.max(last) + reach.x);
            let columns = blocks_under(canvas.samples_between(DVec2::new(left, 0.0), DVec2::new(right, 0.0)));
            work += (columns.size().x as usize).max(1);
            require!(
                work <= MOST_WORK && blocks.len().max(columns.size().x as usize) <= MOST_BLOCKS,
                "the path is too long, too wide or has too many points for one call; carve it in parts"
            );
            (columns.start.x..columns.end.x).for_each(|column| blocks.entry([row, column]).or_default().push(number));
        }
    }
    Ok(blocks)
}
