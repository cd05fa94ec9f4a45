//! Edits as bytes: for peers, saved games, undo and files.

use fastrand::Rng;
use glam::{UVec2, Vec2};
use quadland_cdlod::SampleRect;
use quadland_terrain::edit::Action;
use quadland_terrain::source::View;
use quadland_terrain::{Channel, Ground, Map, PageKey, Snapshot};
use twox_hash::XxHash3_64;

use crate::maps::*;

const SIZE: UVec2 = UVec2::new(330, 290);
const AREA: SampleRect = SampleRect { start: UVec2::splat(200), end: UVec2::splat(310) };

fn derived(base: &Map) -> Map {
    Map::new(Snapshot::of_view(base, View::Same, no_faults()).unwrap())
}

fn edited(map: Map, seed: u64) -> Map {
    let mut random = Rng::with_seed(seed);
    (0..40).for_each(|_| random_edit(&map, &mut random, AREA));
    map
}

/// The heights as queries find them, which is in other copies of the pages than `all_of` reads.
fn queried(map: &Map) -> Vec<u32> {
    let map = map.snapshot();
    bits(&map.pyramid().rect().samples().map(|at| map.sample(at)).collect::<Vec<_>>())
}

#[test]
fn a_peer_of_any_kind_keeps_in_step() {
    let ([(_, host), (_, file), (_, generator), _], _folder) = every_kind(SIZE, holed_hills);
    let (peers, mut random) = ([derived(&whole(SIZE, holed_hills)), file, generator], Rng::with_seed(1));
    for _ in 0..12 {
        let sent = host.snapshot().revision();
        (0..random.usize(..6)).for_each(|_| random_edit(&host, &mut random, AREA));
        let rect = random_rect(&mut random, SIZE, 50);
        host.set_region(rect, &vec![[-0.0, f32::NAN, 1e30][random.usize(..3)]; rect.area()]).unwrap();
        let bytes = host.snapshot().edits_since(sent).unwrap();
        for peer in &peers {
            peer.apply_edits(&bytes).unwrap();
            assert!(state_of(peer) == state_of(&host) && queried(peer) == all_of(&host));
        }
    }
    for peer in peers {
        let latecomer = whole(SIZE, holed_hills);
        latecomer.apply_edits(&peer.snapshot().edits_since(0).unwrap()).unwrap();
        assert!(state_of(&latecomer) == state_of(&host), "applied edits count as edits");
    }
}

#[test]
fn two_peers_edits_side_by_side_both_survive() {
    let [one, other, both] = [(); 3].map(|()| whole(SIZE, hills));
    // Their squares overlap, and their circles do not.
    for (map, at) in [(&one, 100.0), (&other, 108.0)] {
        [map, &both].into_iter().for_each(|map| dab(map, [at, 0.0, at], 5.5, Action::Raise(2.0)));
    }
    let [first, second] = [&one, &other].map(|map| map.snapshot().edits_since(0).unwrap());
    assert!(first.len() < 1024);
    one.apply_edits(&second).unwrap();
    other.apply_edits(&first).unwrap();
    assert!(all_of(&one) == all_of(&both) && all_of(&other) == all_of(&both));
}

#[test]
fn undo_and_redo_are_exact() {
    let (kinds, _folder) = every_kind(SIZE, holed_hills);
    for (kind, map) in kinds.into_iter().chain([("derived", derived(&edited(whole(SIZE, hills), 9)))]) {
        let (mut random, mut steps) = (Rng::with_seed(2), Vec::new());
        for _ in 0..5 {
            let (before, old) = (map.snapshot(), state_of(&map));
            (0..8).for_each(|_| random_edit(&map, &mut random, AREA));
            steps.push((map.snapshot().undo_step(&before).unwrap(), old, state_of(&map)));
        }
        for ((undo, _), old, _) in steps.iter().rev() {
            map.apply_edits(undo).unwrap();
            assert!(state_of(&map) == *old && queried(&map) == old.0, "{kind}");
        }
        let undone = map.snapshot();
        assert!(undone.own_marks().is_empty() && undone.edits().is_none_or(|edits| edits.to_bytes().is_empty()));
        assert!(undone.undo_step(&undone).is_none());
        for ((_, redo), _, new) in &steps {
            map.apply_edits(redo).unwrap();
            assert!(state_of(&map) == *new && queried(&map) == new.0, "{kind}");
        }
    }
}

#[test]
fn a_derived_map_follows_a_new_base_except_where_it_was_edited() {
    let base = whole(SIZE, |_| 1.0);
    let map = derived(&base);
    dab(&map, [50.0, 7.0, 50.0], 4.0, Action::Flatten { strength: 1.0 });
    let before = map.snapshot();
    dab(&map, [90.0, 7.0, 90.0], 4.0, Action::Flatten { strength: 1.0 });
    let (undo, _) = map.snapshot().undo_step(&before).unwrap();

    let reimported = Snapshot::clone(&whole(SIZE, |_| 2.0).snapshot()).with_cell_size(Vec2::splat(3.0)).unwrap();
    base.replace(reimported).unwrap();
    map.apply_edits(&undo).unwrap();
    let now = map.snapshot();
    assert_eq!([50, 53, 90].map(|at| now.sample(UVec2::splat(at))), [7.0, 2.0, 2.0]);
    assert_eq!((now.cell_size().x, base.snapshot().range().max), (3.0, 2.0));
}

#[test]
fn a_file_holds_the_marks_of_a_map_and_of_its_base() {
    let folder = tempfile::tempdir().unwrap();
    let (map, path) = (edited(derived(&edited(whole(SIZE, hills), 3)), 4), folder.path().join("painted.qland"));
    write(&map, &path);
    let file = open(&path, no_faults());
    assert!(state_of(&file) == state_of(&map));

    let (all, top) = (marks_of(&map, Channel::Paint), PageKey { level: 1, index: UVec2::ZERO });
    let coarse = map.snapshot().pyramid().window(top).samples().map(|at| (at * 2).min(SIZE - 1));
    let expected: Vec<_> = coarse.map(|at| all[(at.y * SIZE.x + at.x) as usize]).collect();
    assert!(file.snapshot().marks_window(Channel::Paint, top) == Some(expected));
}

#[test]
fn bytes_that_are_damaged_or_another_maps_change_nothing() {
    let bytes = edited(whole(SIZE, hills), 5).snapshot().edits_since(0).unwrap();
    let (map, mut random) = (whole(SIZE, hills), Rng::with_seed(6));
    for other in [whole(SIZE, |at| hills(at) + 1.0), whole(SIZE + 1, hills)] {
        assert!(other.apply_edits(&bytes).unwrap_err().to_string().contains("another map"));
    }
    for _ in 0..200 {
        let (mut damaged, at) = (bytes.clone(), random.usize(..bytes.len()));
        damaged[at] ^= random.u8(1..);
        assert!(map.apply_edits(&damaged).is_err() && map.apply_edits(&bytes[..at]).is_err());
    }
    assert_eq!(map.snapshot().revision(), 0);
}

#[test]
fn forged_bytes_never_panic_or_make_bad_ground() {
    const HEADER: usize = 40;
    let (map, mut random) = (whole(UVec2::splat(40), hills), Rng::with_seed(7));
    (0..12).for_each(|_| random_edit(&map, &mut random, SampleRect::new(UVec2::ZERO, UVec2::splat(40))));
    let bytes = map.snapshot().edits_since(0).unwrap();
    let plain = [&bytes[..HEADER], &zstd::decode_all(&bytes[HEADER..bytes.len() - 8]).unwrap()].concat();
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut forged = plain.clone();
        let reach = [HEADER, 200, plain.len()][random.usize(..3)];
        forged[random.usize(..reach)] = [0, 0xFF, random.u8(..)][random.usize(..3)];
        let mut forged = [&forged[..HEADER], &zstd::encode_all(&forged[HEADER..], 1).unwrap()].concat();
        forged.extend(XxHash3_64::oneshot(&forged).to_le_bytes());
        if map.apply_edits(&forged).is_ok() {
            random_edit(&map, &mut random, SampleRect::new(UVec2::ZERO, UVec2::splat(40)));
            assert!(map.snapshot().range().max <= 1e30);
            accepted += 1;
        }
    }
    assert!((100..1900).contains(&accepted));
}
