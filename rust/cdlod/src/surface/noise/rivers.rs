//! Land in balance with its rivers.
//!
//! Where uplift and erosion have evened out, the ground's slope falls with the area that drains through it. Given the
//! slopes, a point's height is the cheapest climb to it from an outlet, and that path is the way its water runs. Taking
//! the two in turns lets paths gather into branching valleys, with ridges where the climbs from two valleys meet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

use glam::IVec2;

use super::grid::Grid;

/// The area, as a part of the span squared, that must drain through a point for a valley to form there.
const VALLEY_AREA: f32 = 3e-3;

/// The same for a gully in a mountainside, and how much of the slope a gully can take away.
const GULLY_AREA: f32 = 3e-4;
const GULLY_DEPTH: f32 = 0.35;

/// How much of a coarser grid's wide rivers is kept beside the narrow new ones. It gives great rivers level floors.
const FLOODPLAIN: f32 = 0.45;

const NEIGHBOURS: [(i32, i32); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];

/// What rivers have to work with. Lengths and heights are in spans.
pub struct Land {
    /// The distance between points.
    pub step: f32,
    /// The slope of ground that no river has cut.
    pub steepness: Grid,
    /// The height at which water may leave the map, or infinity.
    pub outlets: Grid,
}

/// Heights, and how water runs over them.
struct Drainage {
    heights: Grid,
    /// The point to which each drains. An outlet drains to itself.
    receivers: Vec<u32>,
    /// Every point, from the lowest up.
    order: Vec<u32>,
}

impl Land {
    /// The heights after some `rounds`, starting from the area that drains through each point, which is kept up to date.
    pub fn carve(&self, catchments: &mut Grid, rounds: u32) -> Grid {
        let mut drainage = self.climb(catchments);
        let floodplains: Vec<f32> = catchments.values.iter().map(|area| area * FLOODPLAIN).collect();
        for _ in 1..rounds {
            *catchments = self.gather(&drainage);
            catchments.values.iter_mut().zip(&floodplains).for_each(|(area, &plain)| *area = area.max(plain));
            drainage = self.climb(catchments);
        }
        drainage.heights
    }

    /// Dijkstra's algorithm, from all outlets at once.
    fn climb(&self, catchments: &Grid) -> Drainage {
        let size = self.steepness.size;
        let rises = Grid::from_fn(size, |point| {
            let point = point.as_ivec2();
            let easing = |area: f32| 1.0 / (1.0 + catchments.at(point) / area);
            let gully = 1.0 - GULLY_DEPTH * (1.0 - easing(GULLY_AREA).sqrt());
            self.step * self.steepness.at(point) * gully * (0.03 + easing(VALLEY_AREA))
        });
        let mut heights = self.outlets.values.clone();
        let mut receivers: Vec<u32> = (0..heights.len() as u32).collect();
        let mut order = Vec::with_capacity(heights.len());

        // The bits of floats that are not negative sort as the floats do.
        let entry = |height: f32, index: usize| Reverse(u64::from(height.to_bits()) << 32 | index as u64);
        let outlets = heights.iter().enumerate().filter(|(_, height)| height.is_finite());
        let mut front: BinaryHeap<_> = outlets.map(|(index, &height)| entry(height, index)).collect();
        while let Some(Reverse(lowest)) = front.pop() {
            let (height, index) = (f32::from_bits((lowest >> 32) as u32), lowest as u32);
            if height > heights[index as usize] {
                continue;
            }
            order.push(index);
            let point = IVec2::new((index % size.x) as i32, (index / size.x) as i32);
            for (x, z) in NEIGHBOURS {
                let next = (point + IVec2::new(x, z)).as_uvec2();
                if next.cmplt(size).all() {
                    let next = (next.y * size.x + next.x) as usize;
                    let reached = height + rises.values[next] * if x != 0 && z != 0 { SQRT_2 } else { 1.0 };
                    if reached < heights[next] {
                        (heights[next], receivers[next]) = (reached, index);
                        front.push(entry(reached, next));
                    }
                }
            }
        }
        Drainage { heights: Grid { size, values: heights }, receivers, order }
    }

    /// The area that drains through each point.
    fn gather(&self, drainage: &Drainage) -> Grid {
        let mut areas = vec![self.step * self.step; drainage.order.len()];
        for &index in drainage.order.iter().rev() {
            let receiver = drainage.receivers[index as usize];
            if receiver != index {
                areas[receiver as usize] += areas[index as usize];
            }
        }
        Grid { size: self.steepness.size, values: areas }
    }
}
