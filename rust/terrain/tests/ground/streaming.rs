//! What is drawn while pages come and go.

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;
use glam::{Affine3A, IVec2, UVec2, Vec3};
use quadland_cdlod::internal::marked_height;
use quadland_cdlod::{PatchMesh, SampleRect};
use quadland_terrain::draw::{Detail, Eye, Needs, Residency, TextureLimits, View, build_meshes};
use quadland_terrain::edit::Action;
use quadland_terrain::{Bounds, Change, Channel, Executor, Lattice, Map, Placement, Pyramid, Snapshot, source};

use crate::gpu::{Gpu, assert_watertight};
use crate::maps::*;

const TINY: TextureLimits = TextureLimits { bytes: 1, layers: 256 };
const USUAL: TextureLimits = TextureLimits { bytes: 128 << 20, layers: 2048 };

/// Ground whose heights the GPU holds to the bit, as their lowest is clear.
fn even_hills(at: UVec2) -> f32 {
    marked_height(hills(at), false)
}

struct Game {
    map: Map,
    limits: TextureLimits,
    residency: Residency<Vec<u8>>,
    executor: Executor,
    gpu: Gpu,
    detail: Detail,
    origin_cell: IVec2,
    eye: Vec3,
}

impl Game {
    fn new(map: Map, limits: TextureLimits) -> Self {
        let mut detail = Detail::default();
        (detail.config.patch_size, detail.config.detail_range) = (4, 0.0);
        let (residency, executor) = (Residency::new(&map.snapshot(), limits), Executor::serial());
        Self {
            map,
            limits,
            residency,
            executor,
            gpu: Gpu::default(),
            detail,
            origin_cell: IVec2::ZERO,
            eye: Vec3::Y * 60.0,
        }
    }

    /// Runs a frame in which so many pages are fetched.
    fn frame(&mut self, fetches: usize) -> (Arc<Snapshot>, Placement, View) {
        let map = self.map.snapshot();
        let placement = Placement { frame: map.frame(1.0, self.origin_cell), transform: Affine3A::IDENTITY };
        let eyes = [Eye { position: self.eye, lens: None }];
        self.residency.follow_map(&map, self.limits);
        let cdlod = self.detail.cdlod(&map, &placement, &eyes);
        let camera = self.detail.camera(&cdlod, &self.residency.bounds(&map, 4), &placement, &eyes);
        let view = View { cdlod, camera, frusta: Vec::new() };
        self.residency.follow_view(&map, Needs::new(&view, &placement, &eyes), &self.executor, true);
        (0..fetches).for_each(|_| self.executor.run_for(Duration::ZERO));
        self.gpu.take(&mut self.residency, &map, self.limits.layers);
        (map, placement, self.residency.drawn_view(view))
    }

    fn settle(&mut self) {
        for _ in 0..2000 {
            self.frame(30);
            if !self.residency.is_loading() {
                return;
            }
        }
        panic!("loading never ends");
    }

    /// The next frame's meshes as the GPU draws them, which its bounds must hold; and as they should be.
    fn meshes(&mut self, fetches: usize) -> [Vec<PatchMesh>; 2] {
        let (map, Placement { frame, .. }, View { cdlod, camera, .. }) = self.frame(fetches);
        let patches = cdlod.select(camera);
        let drawn = patches
            .iter()
            .map(|&patch| cdlod.build_mesh(patch, &camera, &self.gpu, frame.local_anchor(), frame.scale()));
        let (drawn, bounds): (Vec<_>, _) = (drawn.collect(), self.residency.drawn_bounds(&map, 4));
        for mesh in &drawn {
            let range = bounds.square_range(mesh.patch.origin, 4 << mesh.patch.level);
            assert!(
                mesh.positions.iter().all(|point| (range.min - 1e-3..range.max + 1e-3).contains(&point.y)),
                "{:?}",
                mesh.patch
            );
        }
        let is_settled = !self.residency.is_loading();
        [drawn, if is_settled { build_meshes(&map, &frame, &cdlod, &camera, &patches) } else { Vec::new() }]
    }

    fn assert_true_to_the_map(&mut self) {
        self.settle();
        let [drawn, expected] =
            self.meshes(0).map(|meshes| Vec::from_iter(meshes.into_iter().map(|mesh| mesh.positions)));
        assert!(drawn == expected);
    }
}

#[test]
fn while_a_map_opens_its_patches_are_as_fine_as_its_pages_and_no_finer() {
    let (size, mut levels) = (UVec2::splat(4097), Vec::new());
    let mut game = Game::new(generated(size, even_hills).0, USUAL);
    game.eye.y = hills(size / 2) + 1.0;
    while levels.last() != Some(&0) {
        let (.., View { cdlod, camera, .. }) = game.frame(1);
        let finest = cdlod.select(camera).iter().map(|patch| patch.level).min().unwrap();
        assert!(finest <= game.gpu.level_at(size / 2));
        levels.push(finest);
    }
    levels.dedup();
    assert_eq!(levels, [4, 3, 2, 1, 0]);
}

#[test]
fn a_map_that_is_derived_from_the_drawn_one_keeps_its_pages() {
    let size = UVec2::splat(4097);
    let derived = |base: &Map| Map::new(Snapshot::of_view(base, source::View::Same, no_faults()).unwrap());
    let (base, crater) = (generated(size, even_hills).0, SampleRect::new(size / 2, UVec2::splat(2)));
    let mut game = Game::new(base.clone(), USUAL);
    game.settle();

    game.map = derived(&base);
    let seen = Some(base.snapshot().version());
    assert_eq!(game.map.snapshot().change_since(seen), Change::Nothing);
    game.map.set_region(crater, &[-8.0; 4]).unwrap();
    assert_eq!(game.map.snapshot().change_since(seen), Change::Regions(vec![crater]));
    game.frame(0);
    assert_eq!(game.gpu.level_at(size / 2), 0);
    game.assert_true_to_the_map();

    // Neither the base nor a second derived map has that edit.
    for map in [derived(&base), base] {
        game.map = map;
        game.assert_true_to_the_map();
    }
}

#[test]
fn meshes_are_watertight_whichever_pages_have_come_and_exact_once_all_have() {
    let maps = [
        generated(UVec2::new(5001, 2999), even_hills).0,
        generated(UVec2::new(70_000, 300), even_hills).0,
        whole(UVec2::new(1500, 1100), even_hills),
    ];
    for (seed, map) in (0..).zip(maps) {
        let (size, mut random) = (map.snapshot().size(), Rng::with_seed(seed));
        let (mut game, mut coarse_frames) = (Game::new(map, TINY), 0);
        for trip in 0..5 {
            let under = if trip == 0 { size - 1 } else { random_rect(&mut random, size, 2).start };
            let offset = under.as_vec2() - size.as_vec2() / 2.0;
            game.eye = Vec3::new(offset.x, hills(under) + 2.0, offset.y);
            for _ in 0..8 {
                if random.u8(..4) == 0 {
                    let rect = SampleRect::new(under, UVec2::ONE)
                        .grown(random.u32(..70))
                        .intersection(game.map.snapshot().pyramid().rect());
                    game.map.set_region(rect, &vec![f32::from(random.u8(..)) * 2.0; rect.area()]).unwrap();
                }
                (0..random.u8(..3)).for_each(|_| drop(game.frame(random.usize(..4))));
                assert_watertight(&game.meshes(random.usize(..3))[0]);
                coarse_frames += usize::from(game.gpu.level_at(under) > 0);
            }
            game.assert_true_to_the_map();
        }
        assert!(coarse_frames > 0 || game.map.snapshot().is_whole(), "a whole map has its shape at once");
    }
}

#[test]
fn the_greatest_map_is_exact_at_its_far_corner() {
    let mut game = Game::new(generated(UVec2::splat(Pyramid::MAX_SIDE), even_hills).0, TINY);
    game.origin_cell = IVec2::splat((1 << 23) - 100);
    assert_watertight(&game.meshes(0)[0]);
    game.assert_true_to_the_map();
    assert_watertight(&game.meshes(0)[0]);
}

#[test]
fn travel_keeps_to_the_budgets_and_a_still_view_uploads_nothing() {
    let map = generated(UVec2::splat(16_385), |_| 0.0).0;
    map.set_budget(8 << 20);
    let limits = TextureLimits { bytes: 24 << 20, ..USUAL };
    let mut game = Game::new(map, limits);
    game.settle();
    for _ in 0..400 {
        game.eye.x += 5.0;
        let before = game.gpu.uploads;
        let (map, placement, _) = game.frame(4);
        assert!(game.gpu.uploads - before <= 1 && map.cached_bytes() <= 8 << 20);
        assert_eq!(game.gpu.level_at(placement.point_under(game.eye).as_uvec2()), 0);
    }
    let layout = game.residency.layout();
    assert!((layout.capacity * layout.layer_bytes()) as u64 <= limits.bytes);
    game.settle();
    let before = game.gpu.uploads;
    (0..20).for_each(|_| drop(game.frame(4)));
    assert_eq!(game.gpu.uploads, before);
}

#[test]
fn a_late_page_moves_the_ground_gradually() {
    let spike = |at: UVec2| if at == UVec2::splat(513) { 128.0 } else { 0.0 };
    let mut game = Game::new(generated(UVec2::splat(1025), spike).0, USUAL);
    game.eye = Vec3::Y;
    let mut heights = vec![0.0];
    while heights.len() < 3 || game.residency.is_loading() {
        game.frame(30);
        heights.push(quadland_cdlod::internal::Samples::filled_sample(&game.gpu, UVec2::splat(513)));
    }
    assert!(heights.windows(2).all(|pair| (0.0..=8.0).contains(&(pair[1] - pair[0]))), "{heights:?}");
    assert_eq!(heights.last(), Some(&128.0));
}

#[test]
fn an_edit_to_loaded_ground_shows_in_the_same_frame_for_one_upload() {
    let (kinds, _folder) = every_kind(UVec2::splat(1300), even_hills);
    for (kind, map) in kinds {
        let mut game = Game::new(map, USUAL);
        game.settle();
        let (before, at) = (game.gpu.uploads, UVec2::splat(640));
        game.map.set_region(SampleRect::new(at, UVec2::splat(32)), &[1000.0; 1024]).unwrap();
        game.frame(0);
        assert_eq!(quadland_cdlod::internal::Samples::filled_sample(&game.gpu, at), 1000.0, "{kind}");
        assert_eq!(game.gpu.uploads, before + 1, "{kind}");
        game.eye.y = 30_000.0;
        game.assert_true_to_the_map();
    }
}

#[test]
fn coarse_pages_that_only_border_an_edit_are_left_to_the_workers() {
    let mut game = Game::new(generated(UVec2::splat(65_537), even_hills).0, USUAL);
    game.settle();
    // Pages of every level meet at the middle of the map.
    let (before, at) = (game.gpu.uploads, game.map.snapshot().size() / 2 + 64);
    game.map.set_region(SampleRect::new(at, UVec2::splat(128)), &[1000.0; 128 * 128]).unwrap();
    game.frame(0);
    assert_eq!(game.gpu.uploads, before + 1);
    game.assert_true_to_the_map();
}

#[test]
fn paint_and_tint_follow_their_pages_even_where_layers_are_few() {
    for layers in [2048, 40] {
        let mut game = Game::new(whole(UVec2::new(1400, 1300), |_| 0.0), TextureLimits { layers, ..USUAL });
        let (mut random, mut marked) = (Rng::with_seed(1), 0);
        for round in 0..12 {
            let actions = [
                Action::Paint { layer: Some(round), strength: 1.0 },
                Action::Tint { color: [round, 0, 0], strength: 0.5 },
                Action::Paint { layer: None, strength: 1.0 },
            ];
            let action = actions[usize::from(round % 3)];
            dab(&game.map, [random.f32() * 1400.0, 0.0, random.f32() * 1300.0], 600.0, action);
            game.eye = Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 1300.0;
            game.settle();
            game.settle();
            for _ in 0..300 {
                let first = UVec2::new(random.u32(0..175), random.u32(0..162)) * 8;
                let expected = [Channel::Paint, Channel::Tint].map(|channel| {
                    let marks = game.map.snapshot().marks(channel, Lattice { first, step: 1, count: UVec2::ONE });
                    marks.map_or([0; 4], |marks| marks[0])
                });
                assert_eq!(game.gpu.marks_at(first), expected, "{first} in round {round}, with {layers} layers");
                marked += usize::from(!expected.contains(&[0; 4]));
            }
        }
        assert!(marked > 300);
        assert_eq!(game.residency.layout().base_level > 0, layers == 40);
    }
}
