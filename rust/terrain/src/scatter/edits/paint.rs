//! The painted share of the density, in sparse tiles.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, IVec2};

use crate::Error;
use crate::easing::ease;
use crate::error::require;
use crate::scatter::Area;

/// The distance between texels.
const SPACING: f64 = 0.5;

const TILE_SIDE: i32 = 64;
pub const TILE_TEXELS: usize = (TILE_SIDE * TILE_SIDE) as usize;
const TILE_WIDTH: f64 = TILE_SIDE as f64 * SPACING;

/// A brush fades over the outer half of its radius, or over this much. So a large one costs only as its rim does.
const WIDEST_RIM: f64 = 8.0;

const MOST_RADIUS: f64 = 4096.0;
const MOST_TILES: usize = 1 << 18;
const MOST_TEXELS: usize = 1 << 26;

/// The painted share times its weight, and that weight, in 255ths. The rest of the weight is the scatter's coverage's.
pub type Texel = [u8; 2];

/// Where a round brush lies.
#[derive(Clone, Copy)]
pub struct Dab {
    pub(in crate::scatter) centre: DVec2,
    pub(in crate::scatter) radii: DVec2,
    /// Nothing is painted far outside it.
    pub(in crate::scatter) within: Area,
}

impl Dab {
    /// From 1 at the middle to 0 at the rim.
    fn weight(&self, place: DVec2) -> f64 {
        let rim = (WIDEST_RIM / self.radii.min_element()).min(0.5);
        ease((1.0 - ((place - self.centre) / self.radii).length()) / rim)
    }
}

#[derive(Clone, Default)]
pub struct Paint {
    /// Each has its texels row by row, or one if they are all the same.
    pub(super) tiles: HashMap<IVec2, Arc<[Texel]>>,
    texel_count: usize,
}

impl Paint {
    /// Returns the places whose share may have changed.
    pub(super) fn apply(&mut self, dab: Dab, amount: f32, strength: f32) -> Result<Area, Error> {
        let radius = dab.radii.max_element();
        require!(radius <= MOST_RADIUS, "radius is {radius} in the terrain's own units; the most is {MOST_RADIUS}");
        let area = Area::around(dab.centre, dab.radii).intersection(dab.within.grown(DVec2::ONE));
        let blend = |texel: Texel, weight: f64| {
            let towards = |from: u8, to: f32| {
                let step = (255.0 * f64::from(to) - f64::from(from)) * weight * f64::from(strength);
                // A weak brush must get there in the end.
                let least = if step.abs() > 0.02 && (255.0 * to).round() != f32::from(from) { 1.0 } else { 0.0 };
                (f64::from(from) + step.abs().max(least).copysign(step)).round() as u8
            };
            [towards(texel[0], amount), towards(texel[1], 1.0)]
        };
        let painted = |index: IVec2| {
            let (square, old) = (Area::square(index, TILE_WIDTH), self.tile(index));
            let farthest = DVec2::select(dab.centre.cmplt(square.min.midpoint(square.max)), square.max, square.min);
            let texels: Vec<_> = if old.len() == 1 && dab.weight(farthest) == 1.0 {
                vec![blend(old[0], 1.0)]
            } else if dab.weight(dab.centre.clamp(square.min, square.max)) > 0.0 {
                let place = |at: usize| {
                    square.min + IVec2::new(at as i32 % TILE_SIDE, at as i32 / TILE_SIDE).as_dvec2() * SPACING
                };
                (0..TILE_TEXELS).map(|at| blend(old[at % old.len()], dab.weight(place(at)))).collect()
            } else {
                return None;
            };
            let is_even = texels.iter().all(|texel| *texel == texels[0]);
            let texels = if is_even { &texels[..1] } else { &texels[..] };
            (texels != old).then(|| (index, Arc::from(texels)))
        };
        let tiles: Vec<_> = area.squares(TILE_WIDTH).filter_map(painted).collect();
        self.put(tiles)?;
        Ok(area.grown(DVec2::splat(SPACING)))
    }

    /// Takes other tiles, each named once, or none of them if they would be too much.
    pub(super) fn put(&mut self, tiles: Vec<(IVec2, Arc<[Texel]>)>) -> Result<(), Error> {
        let replaced: Vec<_> = tiles.iter().filter_map(|(index, _)| Some(self.tiles.get(index)?.len())).collect();
        let gained: usize = tiles.iter().map(|(_, texels)| texels.len()).sum();
        let texel_count = self.texel_count + gained - replaced.iter().sum::<usize>();
        require!(
            self.tiles.len() + tiles.len() - replaced.len() <= MOST_TILES && texel_count <= MOST_TEXELS,
            "there would be too much paint; a scatter holds 268 km² of it, of which 16 km² may be uneven"
        );
        self.texel_count = texel_count;
        self.tiles.extend(tiles);
        Ok(())
    }

    /// Whether the share may be other than the coverage somewhere in an area.
    pub(in crate::scatter) fn touches(&self, area: Area) -> bool {
        let area = area.grown(DVec2::splat(SPACING));
        if (area.max - area.min).element_product() > TILE_WIDTH * TILE_WIDTH * self.tiles.len() as f64 {
            self.tiles.keys().any(|&index| !Area::square(index, TILE_WIDTH).intersection(area).is_empty())
        } else {
            area.squares(TILE_WIDTH).any(|index| self.tiles.contains_key(&index))
        }
    }

    /// The share at a place. Where nothing is painted it is `coverage` exactly.
    pub(in crate::scatter) fn share(&self, place: DVec2, coverage: f32) -> f32 {
        let corner = (place / SPACING).floor();
        let within = (place / SPACING - corner).as_vec2();
        let share_at = |x: i32, z: i32| {
            let at = corner.as_ivec2() + IVec2::new(x, z);
            let (texels, at) = (self.tile(at >> TILE_SIDE.ilog2()), at & (TILE_SIDE - 1));
            let [painted, weight] = texels[(at.y * TILE_SIDE + at.x) as usize & (texels.len() - 1)].map(f32::from);
            (painted / 255.0 + coverage * (1.0 - weight / 255.0)).min(1.0)
        };
        let between = |from: f32, to: f32, along: f32| from + (to - from) * along;
        let row = |z: i32| between(share_at(0, z), share_at(1, z), within.x);
        between(row(0), row(1), within.y)
    }

    fn tile(&self, index: IVec2) -> &[Texel] {
        self.tiles.get(&index).map_or(&[[0, 0]], |texels| texels)
    }
}
