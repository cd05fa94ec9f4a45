//! The tree's invariants, checked after every kind of change.

use glam::{Vec2, Vec3};

use super::{Bvh, Extent, MAX_HEIGHT, Node, Place};
use crate::lanes::{LaneSet, WIDTH};
use crate::{Shape, SpatialIndex, Vector};

impl<V: Vector> Bvh<V> {
    fn assert_well_formed(&self) {
        let mut leaf_depths = Vec::new();
        assert_eq!(self.count_checked(self.root(), 0, &mut leaf_depths), self.ids.len());
        assert_eq!(self.ids.iter().count(), self.ids.len());
        assert!(leaf_depths.iter().all(|&depth| depth <= MAX_HEIGHT));
        assert!(leaf_depths.windows(2).all(|pair| pair[0] == pair[1]), "leaves are at one depth");
    }

    fn count_checked(&self, node: Node, depth: usize, leaf_depths: &mut Vec<usize>) -> usize {
        let (number, used) = (node.number(), self.used_lanes(node));
        let mut unused = LaneSet::first(WIDTH).without(used);
        assert!(node == self.root() || !used.is_empty());
        if node.is_leaf() {
            leaf_depths.push(depth);
            let leaf = self.leaf(number);
            assert!(unused.all(|lane| leaf.object(lane).layers == 0 && leaf.object(lane).shape.radius < 0.0));
            assert!({ used }.all(|lane| self.place(leaf.object(lane).id) == Some(Place::new(number, lane))));
            return used.count();
        }
        let branch = self.branch(number);
        assert!(unused.all(|lane| branch.get(lane) == Extent::empty()));
        let count_child = |lane: usize| {
            let child = branch.children[lane];
            assert_eq!(self.link(child).parent, Place::new(number, lane));
            assert_eq!(branch.get(lane), self.measure(child).extent, "extents are tight");
            if let Some(pile) = self.pile(Place::new(number, lane)) {
                assert_eq!(Some(*pile), self.gather_pile(child, branch.get(lane)), "piles are up to date");
            }
            self.count_checked(child, depth + 1, leaf_depths)
        };
        used.map(count_child).sum()
    }
}

/// With a small `spread`, the objects pile up.
fn churn<V: Vector>(seed: u64, spread: f32) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let point = |rng: &mut fastrand::Rng| {
        let scale = if rng.u8(..) == 0 { 3e38 } else { 100.0 };
        let components = [rng.f32(), rng.f32(), rng.f32()];
        V::from_fn(|axis| (components[axis] - 0.5) * scale)
    };
    let mut index = SpatialIndex::<V>::new();
    let mut ids = Vec::new();
    for step in 0..6000 {
        let shape = match rng.bool() {
            true => Shape::ball(point(&mut rng) * spread, point(&mut rng)[0].abs()).unwrap(),
            false => Shape::aligned_box(point(&mut rng) * spread, point(&mut rng) * 0.1).unwrap(),
        };
        let adds_in_100 = if step < 3000 { 60 } else { 5 };
        match rng.u8(..100) {
            roll if roll < adds_in_100 || ids.is_empty() => ids.push(index.add(shape, rng.u32(..4)).unwrap()),
            ..75 => assert!(index.remove(ids.swap_remove(rng.usize(..ids.len())))),
            75..90 => index.set_shape(ids[rng.usize(..ids.len())], shape).unwrap(),
            90..99 => index.set_layers(ids[rng.usize(..ids.len())], rng.u32(..4)).unwrap(),
            _ => {
                let moved = |&id| index.shape(id).unwrap().center() + V::from_fn(|_| 0.5);
                index.move_many(&ids, &ids.iter().map(moved).collect::<Vec<_>>()).unwrap();
            }
        }
        index.tree.assert_well_formed();
    }
}

#[test]
fn every_change_leaves_the_tree_well_formed() {
    for (seed, spread) in [(0, 1.0), (1, 1.0), (2, 0.02)] {
        churn::<Vec2>(seed, spread);
        churn::<Vec3>(seed, spread);
    }
}
