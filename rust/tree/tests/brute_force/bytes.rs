use fastrand::Rng;
use quadland_tree::{Cell, Error, Limits, OcTree, QuadTree, Tree};

use crate::grid::{World, on_random_worlds};
use crate::{assert_well_formed, shape};

on_random_worlds!(a_tree_comes_back, any_damage_is_refused, forged_bytes_give_an_error_or_a_sound_tree);

fn a_tree_comes_back<const D: usize>(World { mut tree, .. }: World<D>, rng: &mut Rng) {
    for _ in 0..2 {
        let (loaded, depth) = Tree::<D>::from_bytes(&tree.to_bytes(9)).unwrap();
        assert_eq!((shape(&loaded), loaded.bounds(Cell::ROOT), depth), (shape(&tree), tree.bounds(Cell::ROOT), 9));
        assert!(loaded.leaves().map(|leaf| loaded.value(leaf)).eq(tree.leaves().map(|leaf| tree.value(leaf))));
        assert_well_formed(&loaded);
        tree.set_leaf_values(std::iter::repeat_with(|| rng.u16(..)));
    }
}

fn any_damage_is_refused<const D: usize>(world: World<D>, rng: &mut Rng) {
    let good = world.tree.to_bytes(8);
    assert!(good.len() < 50 + world.tree.cell_count() / 2);
    for index in 0..good.len() {
        let mut flipped = good.clone();
        flipped[index] ^= 1 << rng.u8(..8);
        assert!(Tree::<D>::from_bytes(&flipped).is_err() && Tree::<D>::from_bytes(&good[..index]).is_err());
    }
    assert!(Tree::<D>::from_bytes(&[good, vec![0]].concat()).is_err());
}

/// Changes bytes, and makes their checksum fit.
fn forge(good: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = good[..good.len() - 4].to_vec();
    change(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn forged_bytes_give_an_error_or_a_sound_tree<const D: usize>(world: World<D>, rng: &mut Rng) {
    let good = world.tree.to_bytes(8);
    for _ in 0..200 {
        let forged = forge(&good, |bytes| {
            let index = rng.usize(..bytes.len());
            if rng.u8(..8) == 0 { bytes.truncate(index) } else { bytes[index] = rng.u8(..) }
        });
        if let Ok((tree, _)) = Tree::<D>::from_bytes(&forged) {
            assert_eq!((tree.cells().count(), tree.leaves().count()), (tree.cell_count(), tree.leaf_count()));
        }
    }
}

#[test]
fn false_claims_are_refused_before_anything_is_allocated() {
    let good = QuadTree::new([0.0; 2], 1.0).unwrap().to_bytes(8);
    for (offset, claim) in [(19, 2_000_000_001u32), (19, u32::MAX), (19, 0), (23, u32::MAX), (23, 0), (23, 60_000)] {
        let forged = forge(&good, |bytes| bytes[offset..offset + 4].copy_from_slice(&claim.to_le_bytes()));
        let taken = allocation_counter::measure(|| assert!(QuadTree::from_bytes(&forged).is_err()));
        assert!(taken.bytes_max < 500);
    }
    let message = |outcome: Result<_, Error>| outcome.map(|()| String::new()).unwrap_or_else(|error| error.to_string());
    assert!(message(OcTree::from_bytes(&good).map(drop)).contains("2 dimensions"));
    assert!(message(QuadTree::from_bytes(&forge(&good, |bytes| bytes[4] = 2)).map(drop)).contains("update"));
}

#[test]
fn the_deepest_tree_comes_back_and_a_deeper_one_is_refused() {
    let mut tree = QuadTree::new([0.0; 2], 1e-9).unwrap();
    tree.split_on_points(Limits::depth(31), [[0.0; 2]], 0).unwrap();
    let good = tree.to_bytes(31);
    assert_eq!(QuadTree::from_bytes(&good).unwrap().0.depth(), 31);

    let chain = forge(&good, |bytes| {
        bytes[19..23].copy_from_slice(&129u32.to_le_bytes());
        bytes.truncate(29);
        bytes.extend([[255; 4].as_slice(), &[0; 13]].concat());
    });
    assert!(matches!(QuadTree::from_bytes(&chain), Err(Error::Bytes(fault)) if fault.contains("31 deep")));
}
