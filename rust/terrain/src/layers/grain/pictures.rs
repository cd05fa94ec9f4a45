//! How each picture is drawn. Lengths are in texels.

use glam::Vec2;

use super::canvas::{Dice, Heap, noise};
use super::{Picture, SIDE};

/// Patches of every size. Its second pattern is smooth. It places borders, so a change would move users' layers.
pub fn mottle() -> Picture {
    let dice = &mut Dice(1);
    let brightness = noise(dice, &[(4, 1.0), (9, 0.9), (17, 0.75), (35, 0.6), (67, 0.5), (121, 0.4)]);
    let second = noise(dice, &[(11, 1.0), (23, 0.5)]);
    Heap { heights: brightness.clone(), brightness, second }.picture()
}

/// Broken faces: slabs of many sizes with sloping sides, wider than they are high. Its second pattern is each one's hue.
pub fn rock() -> Picture {
    let dice = &mut Dice(2);
    let rough = noise(dice, &[(13, 3.0), (29, 2.0), (61, 1.3), (127, 0.8)]);
    let mut heap =
        Heap { heights: vec![-9.0; SIDE * SIDE], brightness: vec![-1.0; SIDE * SIDE], second: rough.clone() };
    for (count, size) in [(26, 52.0), (110, 23.0), (420, 9.0)] {
        for _ in 0..count {
            let reach = size * Vec2::new(0.8 + 0.5 * dice.share(), 0.5 + 0.4 * dice.share());
            let (top, tilt, tone) =
                (0.12 * size * dice.share() + 3.0 * dice.share(), 0.2 * dice.vector(), dice.signed());
            let sides = [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(1.0, -1.0)]
                .map(|side| (side + 0.45 * dice.vector()).normalize() * (1.15 + 0.4 * dice.share()) / reach);
            heap.lay(dice.point() * SIDE as f32, reach, dice.signed(), |way| {
                let depth = 1.0 - sides.iter().fold(0.0, |most: f32, side| most.max(side.dot(way).abs()));
                let fall = (0.45 - depth).max(0.0) * size * 0.55;
                (depth > 0.0).then(|| (top + tilt.dot(way) - fall, 0.4 * tone - (0.16 * fall).min(1.0)))
            });
        }
    }
    for (index, rough) in rough.iter().enumerate() {
        heap.heights[index] += rough;
        heap.brightness[index] += 0.3 * rough;
    }
    heap.picture()
}

/// Blades in tufts, dark at the root. Its second pattern is how dry each is.
pub fn grass() -> Picture {
    let dice = &mut Dice(3);
    let [heights, brightness, second] = [0.0, -0.3, 1.0].map(|ground| vec![ground; SIDE * SIDE]);
    let mut heap = Heap { heights, brightness, second };
    for _ in 0..1100 {
        let (tuft, vigour, dryness) = (dice.point() * SIDE as f32, 0.5 + 0.5 * dice.share(), dice.signed());
        for _ in 0..7 {
            let blade = (dice.vector() + 0.01).normalize() * (6.0 + 14.0 * dice.share()) * vigour;
            let (centre, tone) = (tuft + 3.0 * dice.vector() + blade / 2.0, 0.6 + 0.4 * dice.share());
            let (along, across) = (blade / blade.length_squared(), blade.perp().normalize());
            heap.lay(centre, blade.abs() / 2.0 + 1.0, dryness + dice.signed(), |way| {
                let grown = along.dot(way) + 0.5;
                let is_on_it = (0.0..=1.0).contains(&grown) && across.dot(way).abs() < 1.15 - 0.6 * grown;
                is_on_it.then_some(((0.2 + grown) * vigour, (0.2 + grown) * vigour * tone))
            });
        }
    }
    heap.picture()
}

/// Grit and stones on lumpy earth. Its second pattern is each stone's hue.
pub fn soil() -> Picture {
    let dice = &mut Dice(4);
    let heights = noise(dice, &[(9, 3.0), (23, 2.0), (59, 1.4), (127, 1.0)]);
    let brightness = heights.iter().map(|height| 0.25 * height).collect();
    let mut heap = Heap { heights, brightness, second: vec![0.0; SIDE * SIDE] };
    for (count, size) in [(1500, 1.6), (260, 3.2), (30, 6.5)] {
        for _ in 0..count {
            let (radius, tone) = (size * (0.6 + 0.6 * dice.share()), 0.3 + 0.8 * dice.signed());
            let squash = 0.9 * dice.vector();
            heap.lay(dice.point() * SIDE as f32, Vec2::splat(radius), dice.signed(), |way| {
                let room = radius * radius - way.length_squared() - squash.dot(way) * squash.dot(way);
                (room > 0.0).then(|| (0.7 * room.sqrt(), tone))
            });
        }
    }
    heap.picture()
}
