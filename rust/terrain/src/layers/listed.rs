//! The rules of a terrain's own layers, as `listed.gdshaderinc` applies them.

use glam::Vec3Swizzles;

use super::{Site, Weights, grain};
use crate::MOST_LAYERS;

/// How far a border may wander: in degrees, and as a share of the map's relief.
const SLOPE_REACH: f32 = 6.0;
const HEIGHT_REACH: f32 = 0.04;

/// It never wanders by more than this share of its range, so a narrow band survives, and so does level ground.
const MOST_OF_A_RANGE: f32 = 0.3;

/// The half width of a border's blend, as a share of its reach, and the least.
const SOFTNESS: f64 = 0.6;
const LEAST_SOFTNESS: f64 = 0.01;

/// The slope from which a border of height wanders in full. On gentler ground a metre of height is a long way.
const FULL_LEAN: f64 = 30.0;

/// Stands for an end of a range that nothing passes.
const OPEN: f32 = 1e12;

/// Slopes and heights are each cut into so many bands.
const BANDS: usize = 64;

/// Where a layer lies unpainted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    /// The least and the greatest slope, in degrees.
    pub slopes: [f32; 2],
    /// The least and the greatest height, in local space.
    pub heights: [f32; 2],
    /// Multiplies how far its borders wander and blend.
    pub border_width: f32,
}

/// A range, and how far its ends wander.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Span {
    ends: [f32; 2],
    reach: f32,
}

/// Rules made ready for one map.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleTable {
    /// Of slope and of height, for each layer that has a rule.
    spans: Vec<Option<[Span; 2]>>,
    range: [f32; 2],
}

impl RuleTable {
    /// `range` is the map's [`super::original_range`].
    pub fn new(rules: &[Option<Rule>], range: [f32; 2]) -> Self {
        let spans_of = |rule: Rule| {
            let ([gentlest, steepest], [lowest, highest]) = (rule.slopes, rule.heights);
            let room = if gentlest > 0.0 { gentlest.min(steepest - gentlest) } else { steepest };
            let slopes = [if gentlest > 0.0 { gentlest } else { -OPEN }, if steepest < 90.0 { steepest } else { OPEN }];
            let span = |ends: [f32; 2], reach: f32, room: f32| Span {
                ends: ends.map(|end| end.clamp(-OPEN, OPEN)),
                reach: (reach * rule.border_width).min(MOST_OF_A_RANGE * room).max(0.0),
            };
            [
                span(slopes, SLOPE_REACH, room),
                span(rule.heights, HEIGHT_REACH * (range[1] - range[0]), highest - lowest),
            ]
        };
        // The first layer lies wherever no other does, so its own rule says nothing.
        let rules = rules.iter().take(MOST_LAYERS).enumerate().map(|(layer, rule)| rule.filter(|_| layer > 0));
        Self { spans: rules.map(|rule| rule.map(spans_of)).collect(), range }
    }

    /// For the shader: a layer's ends of slope and of height, and then the reach of each.
    pub fn numbers(&self, layer: usize) -> ([f32; 4], [f32; 2]) {
        let [slope, height] = self.spans.get(layer).copied().flatten().unwrap_or_default();
        ([slope.ends[0], slope.ends[1], height.ends[0], height.ends[1]], [slope.reach, height.reach])
    }

    /// The layers that may lie in each band of slope, and in each of height, the last layer in the lowest bit. A pixel tries
    /// only those in both of its bands, so its cost does not grow with the number of layers.
    pub fn candidates(&self) -> [[u32; 2]; BANDS] {
        let mut masks = [[0; 2]; BANDS];
        for (layer, spans) in self.spans.iter().enumerate() {
            for (axis, span) in spans.iter().flatten().enumerate() {
                let [start, end] = [[0.0, 90.0], [self.range[0], self.range[1].max(self.range[0] + 1.0)]][axis];
                let band_of = |value: f32| (((value - start) / (end - start) * BANDS as f32) as usize).min(BANDS - 1);
                let margin = span.reach * (1.0 + SOFTNESS as f32) + 2.0 * LEAST_SOFTNESS as f32;
                let bands = band_of(span.ends[0] - margin)..=band_of(span.ends[1] + margin);
                bands.for_each(|band| masks[band][axis] |= 1 << (MOST_LAYERS - 1 - layer));
            }
        }
        masks
    }

    pub(super) fn weights(&self, site: &Site) -> Weights {
        let at = site.position.xz();
        let noise = 0.9 * grain::mottle_at(at, 1130.0) + 0.8 * grain::mottle_at(at, 83.0);
        // Rock stands out on ridges, and snow lies lower in gullies.
        let drifts = [noise - 0.8 * site.hollow, noise + 0.8 * site.hollow].map(|drift| drift.clamp(-1.0, 1.0));
        let lean = (site.slope / FULL_LEAN).min(1.0);

        let (mut weights, mut left) = ([0.0; MOST_LAYERS], 1.0);
        for (layer, spans) in self.spans.iter().enumerate().rev() {
            let Some([slope, height]) = spans else { continue };
            weights[layer] =
                left * slope.cover(site.slope, drifts[0], 1.0) * height.cover(site.height, drifts[1], lean);
            left -= weights[layer];
        }
        weights[0] = left;
        weights
    }
}

impl Span {
    /// How much of the ground it takes, from 0 to 1. With no reach, it takes all up to and at its ends.
    fn cover(&self, value: f64, drift: f64, lean: f64) -> f64 {
        let reach = f64::from(self.reach) * lean;
        let value = value + reach * drift;
        let depth = (value - f64::from(self.ends[0])).min(f64::from(self.ends[1]) - value);
        (0.5 + 0.5 * (depth + LEAST_SOFTNESS) / (SOFTNESS * reach + LEAST_SOFTNESS)).clamp(0.0, 1.0)
    }
}
