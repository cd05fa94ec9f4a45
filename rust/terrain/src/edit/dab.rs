//! One touch of a round brush.

use fearless_simd::{Level, dispatch};
use glam::{DVec2, IVec2, UVec2, Vec3};

use super::canvas::{Canvas, Grid};
use super::{colors, mix, tiles};
use crate::easing::ease;
use crate::lattice::index_in;
use crate::{Channel, Error, Patch, Placement, Snapshot};

/// Smoothing looks this part of the brush's radius to each side, up to [`MOST_SMOOTHING`] samples.
const SMOOTHING: f64 = 1.0 / 12.0;
const MOST_SMOOTHING: f64 = 8.0;

/// How many blotches of a rough brush fit in its radius.
const BLOTCHES: f64 = 4.0;

/// How a brush fades towards its rim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Full over the inner half of the radius. It raises a rounded hill.
    #[default]
    Soft,
    /// Full almost to the rim.
    Hard,
    /// Soft, in blotches. They are fixed to the map, so a stroke deepens them and does not even them out.
    Rough,
}

/// What a brush does. A strength is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Lifts the ground by a global amount.
    Raise(f32),
    /// Moves the ground towards the height of the brush's centre.
    Flatten {
        /// At 1 it gets there.
        strength: f32,
    },
    /// Moves the ground towards the mean of its surroundings, with this strength.
    Smooth(f32),
    /// Opens a hole, or closes one.
    Hole(bool),
    /// Paints over the automatic layers.
    Paint {
        /// Below [`MOST_LAYERS`](crate::MOST_LAYERS). `None` brings the automatic ones back.
        layer: Option<u8>,
        /// At 1 it covers all else.
        strength: f32,
    },
    /// Moves the tint towards a colour.
    Tint {
        /// Red, green and blue in sRGB.
        color: [u8; 3],
        /// At 1 it gets there.
        strength: f32,
    },
}

/// Where a brush touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dab {
    /// A finite global position.
    pub centre: Vec3,
    /// Positive and finite, measured level, in global units.
    pub radius: f32,
    /// How it fades.
    pub profile: Profile,
}

impl Dab {
    /// The edit that `action` makes of the ground as it is.
    pub fn patch(self, action: Action, map: &Snapshot, placement: &Placement) -> Result<Patch, Error> {
        let Some(mut canvas) = Canvas::new(map, placement) else { return Ok(Patch::default()) };
        if matches!(action, Action::Raise(_) | Action::Flatten { .. }) {
            canvas.require_height_scale()?;
        }
        let ((middle, level), radius) = (canvas.place_of(self.centre), f64::from(self.radius));
        let (reach, to_plane) = (canvas.reach(radius), canvas.to_plane * radius.recip());
        let rect = canvas.samples_between(middle - reach, middle + reach);
        map.check_area(rect)?;

        let (offset, origin) = (|sample: UVec2| to_plane * (sample.as_dvec2() - middle), to_plane * middle);
        let weight = |sample| self.profile.weight(action, origin, offset(sample));
        for tile in tiles(rect) {
            let margin = match action {
                Action::Smooth(_) => (reach * SMOOTHING).clamp(DVec2::ONE, DVec2::splat(MOST_SMOOTHING)).as_uvec2(),
                _ => UVec2::ZERO,
            };
            let ground =
                canvas.read(Channel::Height, tile.grown(margin.max_element()).intersection(map.pyramid().rect()));
            let weight_of = |strength: f32| move |sample| weight(sample) * f64::from(strength);
            match action {
                Action::Raise(amount) => {
                    let lift = canvas.lift(amount.into());
                    canvas.move_ground(&ground, tile, |sample, height| height + lift * weight(sample));
                }
                Action::Flatten { strength } => {
                    canvas.move_ground(&ground, tile, |sample, height| mix(height, level, weight_of(strength)(sample)));
                }
                Action::Smooth(strength) => {
                    let means = blurred(&ground, margin);
                    canvas.move_ground(&ground, tile, |sample, height| {
                        mix(height, means[index_in(ground.rect, sample)], weight_of(strength)(sample))
                    });
                }
                Action::Hole(is_open) => {
                    set_hole(&mut canvas, &ground, is_open, |sample| offset(sample).length_squared() <= 1.0)
                }
                Action::Paint { layer, strength } => canvas.paint(&ground, layer, weight_of(strength)),
                Action::Tint { color, strength } => {
                    canvas.mark(Channel::Tint, &ground, weight_of(strength), |word, part| {
                        colors::tinted(word, color, part)
                    });
                }
            }
        }
        canvas.finish()
    }
}

impl Profile {
    /// How much of `action` is done at an `offset` from a brush's `centre`, from 0 to 1. Both are in radii, along the map.
    #[inline]
    pub fn weight(self, action: Action, centre: DVec2, offset: DVec2) -> f64 {
        let inside = 1.0 - offset.length_squared();
        let soft = || if let Action::Raise(_) = action { inside * inside } else { ease((1.0 - offset.length()) * 2.0) };
        match self {
            _ if inside <= 0.0 => 0.0,
            Self::Soft => soft(),
            Self::Hard => ease((1.0 - offset.length()) * 10.0),
            Self::Rough => soft() * blotch((centre + offset) * BLOTCHES),
        }
    }
}

/// Smooth noise from 0 to 1, with features about 1 apart.
fn blotch(point: DVec2) -> f64 {
    let octave = |point: DVec2| {
        let (corner, part) = (point.floor(), (point - point.floor()).map(ease));
        let value = |offset: IVec2| {
            let bytes = (corner + offset.as_dvec2()).to_array().map(f64::to_le_bytes);
            f64::from(twox_hash::XxHash3_64::oneshot(bytes.as_flattened()) as u16) / f64::from(u16::MAX)
        };
        let row = |y: i32| mix(value(IVec2::new(0, y)), value(IVec2::new(1, y)), part.x);
        mix(row(0), row(1), part.y)
    };
    // The second octave is turned, which hides the first one's grid.
    ease((0.65 * octave(point) + 0.35 * octave(point.rotate(DVec2::new(1.7, 1.3)))) * 1.8 - 0.4)
}

/// Means along the rows, and then along the columns. Samples count in opposite pairs, so that a slope stays a slope
/// beside a hole or the map's rim.
fn blurred(ground: &Grid, reach: UVec2) -> Vec<f64> {
    let width = ground.rect.size().x as usize;
    let heights: Vec<f64> = ground.words.iter().map(|&word| f32::from_bits(word).into()).collect();
    dispatch!(Level::new(), _ => {
        let mut along_rows = Vec::with_capacity(heights.len());
        for row in heights.chunks(width) {
            along_rows.append(&mut means(row, 1, reach.x as usize));
        }
        means(&along_rows, width, reach.y as usize)
    })
}

#[inline(always)]
fn means(heights: &[f64], stride: usize, reach: usize) -> Vec<f64> {
    let (mut sums, mut weights) = (vec![0.0; heights.len()], vec![(reach + 1) as f64; heights.len()]);
    for step in (1..=reach).filter(|step| 2 * step * stride < heights.len()) {
        let (offset, weight) = (step * stride, (reach + 1 - step) as f64);
        let trios = heights.iter().zip(&heights[offset..]).zip(&heights[2 * offset..]);
        for (((before, own), after), (sum, total)) in trios.zip(sums[offset..].iter_mut().zip(&mut weights[offset..])) {
            let bend = (before - own) + (after - own);
            let (bend, weight) = if bend.is_nan() { (0.0, 0.0) } else { (bend, weight) };
            *sum += bend * weight;
            *total += 2.0 * weight;
        }
    }
    heights.iter().zip(sums).zip(weights).map(|((height, sum), total)| height + sum / total).collect()
}

fn set_hole(canvas: &mut Canvas, ground: &Grid, is_open: bool, is_inside: impl Fn(UVec2) -> bool) {
    let buried = canvas.read(Channel::Buried, ground.rect);
    let is_changed = |sample| is_inside(sample) && is_open != (ground.at(sample) == Channel::HOLE);
    if is_open {
        canvas.rewrite(
            Channel::Buried,
            &buried,
            |at, old| if is_changed(at) { ground.at(at) ^ Channel::HOLE } else { old },
        );
    }
    canvas.rewrite(Channel::Height, ground, |sample, old| match is_changed(sample) {
        true if is_open => Channel::HOLE,
        true => buried.at(sample) ^ Channel::HOLE,
        false => old,
    });
}
