//! Changes to one object at a time, and what they do to queries and memory. There is no rival here.

use glam::Vec2;
use quadland_bench::{Table, best_of, is_wanted};
use quadland_collide::{Shape, SpatialIndex};

use crate::contender::Contender;
use crate::ours::vectors;
use crate::scene::{RADIUS, Scene, Spread};

pub fn show(count: usize) {
    let title = format!("Index: upkeep of {count} circles, one at a time");
    if !is_wanted(&title) {
        return;
    }
    let (table, scene) = (Table::new(&title), Scene::<2>::new(count, Spread::Even));
    let mut index = SpatialIndex::<Vec2>::new();
    let mut ids = Vec::new();
    let ball = |center: Vec2| Shape::ball(center, RADIUS).unwrap();
    let mut step = |name: &str, centers: &[[f32; 2]], change: &mut dyn FnMut(&mut SpatialIndex<Vec2>, usize, Vec2)| {
        let centers: Vec<Vec2> = vectors(centers);
        let seconds = best_of(1, || centers.iter().enumerate().for_each(|(i, &at)| change(&mut index, i, at)));
        table.time(name, seconds / count as f64);
        let seconds = best_of(5, || scene.rays.iter().map(|ray| index.overlap(&[], ray.origin)).sum::<usize>());
        table.time("  then an overlap query", seconds / scene.rays.len() as f64);
        table.figure("  and memory", index.heap_bytes() as f64 / count as f64, "bytes a ball");
    };
    step("Add", &scene.centers, &mut |index, _, at| ids.push(index.add(ball(at), 1).unwrap()));
    step("Move a little", &scene.drift[0], &mut |index, i, at| index.move_to(ids[i], at).unwrap());
    step("Remove, and add elsewhere", &scene.jumps[0], &mut |index, i, at| {
        index.remove(ids[i]);
        ids[i] = index.add(ball(at), 1).unwrap();
    });
}
