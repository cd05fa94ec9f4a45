//! Edits: who hears of them, who sees them, and that none is lost.

use std::collections::HashSet;
use std::thread;

use fastrand::Rng;
use glam::{DVec2, IVec2, UVec2, Vec2};
use quadland_cdlod::SampleRect;
use quadland_terrain::collision::{Coverage, Physics, Recipe, Tiling};
use quadland_terrain::edit::{Action, Dab, Profile};
use quadland_terrain::source::{Refinement, View};
use quadland_terrain::{Change, Edits, Ground, Map, Snapshot};

use crate::maps::*;

const SIZE: UVec2 = UVec2::new(600, 300);

fn fill(map: &Map, rect: SampleRect, height: f32) {
    map.set_region(rect, &vec![height; rect.area()]).unwrap();
}

#[test]
fn a_snapshot_and_a_copy_keep_the_ground_as_it_was() {
    let (kinds, _folder) = every_kind(SIZE, hills);
    for (kind, map) in kinds {
        let (before, expected) = (map.snapshot(), all_of(&map));
        let copy = Map::new(Snapshot::clone(&before));
        // A loaded page is edited in place, which must not reach the others.
        map.snapshot().page(UVec2::ZERO);
        fill(&map, SampleRect::new(UVec2::splat(250), UVec2::splat(20)), 7.0);
        assert_eq!(map.snapshot().page(UVec2::ZERO).sample(UVec2::splat(255)), 7.0, "{kind}");
        assert_eq!(before.page(UVec2::ZERO).sample(UVec2::splat(255)), hills(UVec2::splat(255)), "{kind}");
        assert_eq!(all_of(&copy), expected, "{kind}");
    }
}

#[test]
fn a_watcher_hears_of_every_edited_sample_however_long_it_looks_away() {
    let (map, mut random) = (whole(SIZE, hills), Rng::with_seed(3));
    for count in [0, 1, 50, 5000] {
        let seen = map.snapshot().version();
        let rects: Vec<_> = (0..count).map(|_| random_rect(&mut random, UVec2::new(500, 200), 4)).collect();
        rects.iter().for_each(|&rect| fill(&map, rect, 1.0));
        match map.snapshot().change_since(Some(seen)) {
            Change::Nothing => assert_eq!(count, 0),
            Change::Regions(heard) => {
                let is_heard =
                    |at| heard.iter().any(|rect| !rect.intersection(SampleRect::new(at, UVec2::ONE)).is_empty());
                assert!(rects.iter().flat_map(|rect| rect.samples()).all(is_heard));
                assert!(!is_heard(SIZE - 1));
            }
            Change::Everything => panic!("after {count} edits"),
        }
    }
    assert_eq!(whole(SIZE, hills).snapshot().change_since(Some(map.snapshot().version())), Change::Everything);
}

#[test]
fn collision_does_not_hear_of_paint() {
    let (kinds, _folder) = every_kind(SIZE, hills);
    for (kind, map) in kinds {
        let seen = Some(map.snapshot().version());
        dab(&map, [9.0, 0.0, 9.0], 3.0, Action::Paint { layer: Some(1), strength: 1.0 });
        let painted = vec![SampleRect::new(UVec2::splat(7), UVec2::splat(5))];
        assert_eq!(map.snapshot().change_since(seen), Change::Regions(painted), "{kind}");
        assert_eq!(map.snapshot().reshaping_since(seen), Change::Regions(Vec::new()), "{kind}");
    }
}

#[test]
fn brushes_on_several_threads_lose_no_stroke() {
    let (kinds, _folder) = every_kind(SIZE, |_| 0.0);
    let rect = SampleRect::new(UVec2::splat(250), UVec2::splat(12));
    for (kind, map) in kinds {
        let placement = centred(&map.snapshot());
        let dab = Dab { centre: placement.position_of(DVec2::splat(256.0), 0.0), radius: 12.0, profile: Profile::Hard };
        let raise = |map: &Snapshot| dab.patch(Action::Raise(1.0), map, &placement);
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..200).for_each(|_| assert!(map.edit(raise).unwrap().is_some())));
            }
        });
        assert_eq!(map.snapshot().region(rect).unwrap().values, [800.0; 144], "{kind}");
    }
}

#[test]
fn maps_made_from_another_follow_its_edits_and_keep_their_own() {
    let base = whole(UVec2::new(300, 90), holed_hills);
    let views = [
        View::Refined(Refinement { factor: 4, roughness: 1.0, seed: 5 }),
        View::Crop(SampleRect::new(UVec2::new(201, 33), UVec2::new(700, 300))),
    ];
    let chain = || {
        let refined = Map::new(Snapshot::of_view(&base, views[0], no_faults()).unwrap());
        Map::new(Snapshot::of_view(&refined, views[1], no_faults()).unwrap())
    };
    let (followed, own, mut random) =
        (chain(), SampleRect::new(UVec2::new(250, 100), UVec2::splat(9)), Rng::with_seed(4));
    fill(&followed, own, -3.0);
    for _ in 0..6 {
        let (before, seen) = (all_of(&followed), followed.snapshot().version());
        fill(&base, random_rect(&mut random, UVec2::new(230, 90), 40), random.f32() * 400.0);
        let fresh = chain();
        fill(&fresh, own, -3.0);
        let after = all_of(&followed);
        assert!(after == all_of(&fresh));

        let map = followed.snapshot();
        let heard = if let Change::Regions(heard) = map.change_since(Some(seen)) { heard } else { Vec::new() };
        for ((at, before), after) in map.pyramid().rect().samples().zip(before).zip(after) {
            assert!(before == after || heard.iter().any(|rect| at.cmpge(rect.start).all() && at.cmplt(rect.end).all()));
        }
        for index in map.pyramid().pages(0).samples() {
            let (bound, ground) = (map.page_range(index).unwrap(), map.page(index).height_range().unwrap());
            assert!(bound.union(ground) == bound && map.range().union(ground) == map.range());
        }
    }
}

#[test]
fn a_base_that_changes_its_size_leaves_holes_and_one_fault() {
    let (base, (faults, heard)) = (whole(SIZE, hills), heard_faults());
    let crop = Map::new(Snapshot::of_view(&base, View::Crop(base.snapshot().pyramid().rect()), faults).unwrap());
    assert!(base.replace(Snapshot::clone(&crop.snapshot())).is_err(), "a map cannot be made from itself");
    base.replace(Snapshot::of_heights(UVec2::splat(2), &[0.0; 4]).unwrap()).unwrap();
    assert!(all_of(&crop).iter().all(|&bits| bits == u32::MAX));
    assert_eq!(heard.lock().unwrap().len(), 1);
}

#[test]
fn edits_survive_as_bytes_and_damaged_bytes_never_panic() {
    let (map, mut random) = (generated(SIZE, hills).0, Rng::with_seed(6));
    for height in [f32::NAN, -0.0, 9e29, 1.5] {
        fill(&map, random_rect(&mut random, SIZE, 40), height);
    }
    let bytes = map.snapshot().edits().unwrap().to_bytes();
    let fresh = || Snapshot::clone(&generated(SIZE, hills).0.snapshot());
    assert!(all_of(&Map::new(fresh().with_edits(Edits::from_bytes(&bytes, SIZE).unwrap()))) == all_of(&map));
    assert!(Edits::from_bytes(&bytes, UVec2::splat(2)).is_none() && Edits::from_bytes(&bytes[4..], SIZE).is_none());
    for _ in 0..300 {
        let mut damaged = bytes.clone();
        damaged[random.usize(..200)] = random.u8(..);
        if let Some(edits) = Edits::from_bytes(&damaged, SIZE) {
            assert!(fresh().with_edits(edits).sample(UVec2::ZERO).abs() <= 1e30);
        }
    }
}

#[test]
fn collision_tiles_follow_the_targets_and_the_edits() {
    let (map, mut random) = (whole(SIZE, hills), Rng::with_seed(7));
    let recipe_at = |origin_cell| Recipe::new(Physics::Godot, map.snapshot().frame(1.0, origin_cell), 1.0);
    let (mut tiling, mut solid) = (Tiling::new(recipe_at(IVec2::ZERO)), HashSet::new());
    for round in 0..60 {
        let target = DVec2::new(random.f64() * 120.0, random.f64() * 80.0);
        let edit = random_rect(&mut random, UVec2::splat(130), 30);
        fill(&map, edit, 3.0);
        let coverage = Coverage::Near { targets: vec![target], radii: Vec2::splat(40.0) };
        let steps = tiling.update(&map.snapshot(), recipe_at(IVec2::splat(round)), coverage);
        assert_eq!(steps.starts_over, round == 0, "sliding the map builds nothing");
        assert!(steps.dropped.iter().all(|tile| solid.remove(tile)));

        let is_edited = |tile: &&UVec2| !SampleRect::new(**tile * 16, UVec2::splat(17)).intersection(edit).is_empty();
        assert_eq!(HashSet::<_>::from_iter(&steps.edited), solid.iter().filter(is_edited).collect());
        assert!(steps.added.iter().all(|&tile| solid.insert(tile)));
        for cell in SampleRect::new(UVec2::ZERO, UVec2::splat(260)).samples() {
            let distance = cell.as_dvec2().distance(target);
            assert!(if solid.contains(&(cell / 16)) { distance < 70.0 } else { distance > 40.0 }, "{cell}");
        }
    }
}
