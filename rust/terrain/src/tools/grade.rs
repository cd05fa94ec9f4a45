//! The heights of a road that follows the ground.

use glam::Vec3;

/// The ground is evened over so many points each way.
const EVENING: usize = 12;

/// Each point that has ground under it, at the mean height of the ground near it. The road's ends meet the ground.
pub fn evened(points: &[Vec3], ground: &[Option<f32>]) -> Vec<Vec3> {
    let even = |(index, point): (usize, &Vec3)| {
        let reach = EVENING.min(index).min(points.len() - 1 - index);
        let near = Vec::from_iter(ground[index - reach..=index + reach].iter().flatten().copied());
        ground[index].map(|_| point.with_y(near.iter().sum::<f32>() / near.len() as f32))
    };
    points.iter().enumerate().filter_map(even).collect()
}
