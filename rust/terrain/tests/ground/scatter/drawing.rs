//! The chunks that are drawn, and the tiles that are solid.

use std::sync::Arc;
use std::time::Duration;

use glam::{Affine3A, DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use quadland_cdlod::{Cdlod, CdlodConfig, Heightfield, PatchMesh, Region, SampleRect};
use quadland_terrain::Executor;
use quadland_terrain::draw::{Eye, View};
use quadland_terrain::scatter::{Area, Audience, Batch, Field, Levels, Part, Solids, Stream};

use super::{dense, field_on, plain, sorted, square};
use crate::maps::{generated, heights_of, hills, whole};

/// A stream whose draws are the batches themselves.
struct Stage {
    stream: Stream<(Batch, DVec2)>,
    levels: Arc<Levels>,
    uploads: usize,
}

impl Stage {
    fn new(distances: &[f32], can_fade: bool) -> Self {
        let part = |level| Part { level, transform: Affine3A::IDENTITY, bounds: [Vec3::NEG_ONE, Vec3::ONE] };
        let parts = (0..distances.len()).map(part).collect();
        let levels = Arc::new(Levels { distances: distances.to_vec(), parts, shadow_distance: 50.0, can_fade });
        Self { stream: Stream::default(), levels, uploads: 0 }
    }

    /// Returns how many instances it has uploaded.
    fn settle(&mut self, field: &Field, eyes: &[Vec3], view: Option<&View>) -> usize {
        let eyes: Vec<_> = eyes.iter().map(|&position| Eye { position, lens: None }).collect();
        let (executor, before) = (Executor::serial(), self.uploads);
        loop {
            self.stream.update(
                field,
                &self.levels,
                Audience::new(&field.site, &eyes, view),
                &executor,
                |batch, corner| {
                    self.uploads += batch.instances.len();
                    (batch, corner)
                },
            );
            if !self.stream.is_loading() {
                return self.uploads - before;
            }
            executor.run_for(Duration::MAX);
        }
    }

    /// Each instance's origin, and its batch.
    fn drawn(&self) -> Vec<(Vec3, &Batch)> {
        let mut drawn = Vec::new();
        for (batch, corner) in self.stream.draws() {
            for origin in batch.instances.iter().map(|numbers| Vec3::new(numbers[3], numbers[7], numbers[11])) {
                assert!(origin.cmpgt(batch.bounds[0] + 0.7).all() && origin.cmplt(batch.bounds[1] - 0.7).all());
                drawn.push((origin + corner.as_vec2().extend(0.0).xzy(), batch));
            }
        }
        drawn
    }

    fn check_all_are_drawn_once(&self, field: &Field, eye: Vec3, reach: f32) {
        let key = |origin: Vec3| (origin.distance(eye) < reach).then(|| (origin * 256.0).round().as_ivec3().to_array());
        let mut drawn: Vec<_> = self.drawn().iter().filter_map(|&(origin, _)| key(origin)).collect();
        let grown = field.grow(Area::around(eye.xz().as_dvec2(), DVec2::splat(reach.into())));
        let mut standing: Vec<_> =
            grown.iter().filter_map(|one| key(field.global_transform(one).translation.into())).collect();
        drawn.sort_unstable();
        standing.sort_unstable();
        assert_eq!(drawn, standing);
    }
}

#[test]
fn a_moving_viewer_sees_each_instance_once_at_its_level_and_leaves_none_behind() {
    let (field, mut stage) = (plain(dense(0.1)), Stage::new(&[30.0, 90.0, 200.0], true));
    for step in 0..40 {
        let eye = Vec3::new(0.3 * (step * step) as f32, 2.0, -1.5 * step as f32);
        stage.settle(&field, &[eye], None);
        stage.check_all_are_drawn_once(&field, eye, 200.0);
        for (origin, batch) in stage.drawn() {
            let (distance, band) = (origin.distance(eye), [[0.0, 30.0], [30.0, 90.0], [90.0, 300.0]][batch.part]);
            assert!((band[0] * 0.88..band[1] * 1.12).contains(&distance), "{distance} at level {}", batch.part);
            assert!(if batch.casts_shadow { distance < 56.0 } else { distance > 44.0 });
        }
        assert_eq!(stage.settle(&field, &[eye], None), 0);
    }
    let eyes = [Vec3::ZERO, Vec3::Z * 5000.0];
    stage.settle(&field, &eyes, None);
    eyes.iter().for_each(|&eye| stage.check_all_are_drawn_once(&field, eye, 200.0));
    stage.settle(&field, &[], None);
    assert!(stage.drawn().is_empty());
}

#[test]
fn what_cannot_fade_thins_out() {
    let (field, mut stage) = (plain(dense(0.5)), Stage::new(&[100.0], false));
    stage.settle(&field, &[Vec3::ZERO], None);
    stage.check_all_are_drawn_once(&field, Vec3::ZERO, 75.0);
    let between =
        |near: f32, far: f32| stage.drawn().iter().filter(|(at, _)| (near..far).contains(&at.length())).count();
    assert!(between(75.0, 80.0) > 1000 && (50..250).contains(&between(95.0, 100.0)) && between(100.0, 999.0) == 0);
}

#[test]
fn an_edit_is_followed_and_costs_only_its_chunks() {
    let map = whole(UVec2::splat(513), |_| 0.0);
    let (mut field, mut stage) = (field_on(&map, dense(0.2)), Stage::new(&[200.0], true));
    let all = stage.settle(&field, &[Vec3::ZERO], None);
    map.set_region(SampleRect::new(UVec2::splat(300), UVec2::splat(10)), &[-8.0; 100]).unwrap();
    field.map = map.snapshot();
    let (felled, dab) = (sorted(&field, square(3.0))[0], field.dab(Vec3::X * -90.0, 9.0));
    Arc::make_mut(&mut field.edits).remove(&felled).unwrap();
    Arc::make_mut(&mut field.edits).paint(dab, 0.0, 1.0).unwrap();
    assert!(stage.settle(&field, &[Vec3::ZERO], None) < all / 4);
    stage.check_all_are_drawn_once(&field, Vec3::ZERO, 200.0);

    (field.edits, field.rules.seed) = (Arc::default(), 1);
    stage.settle(&field, &[Vec3::ZERO], None);
    stage.check_all_are_drawn_once(&field, Vec3::ZERO, 200.0);
}

/// The height of the triangle of a patch that lies over or under a point.
fn height_on(meshes: &[PatchMesh], point: Vec2) -> Option<f32> {
    let holds = |mesh: &&PatchMesh| point == point.clamp(mesh.positions[0].xz(), mesh.positions.last().unwrap().xz());
    let mesh = meshes.iter().find(holds)?;
    mesh.indices.chunks(3).find_map(|corners| {
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[corners[corner] as usize]);
        let side = |from: Vec3, to: Vec3| (to.xz() - from.xz()).perp_dot(point - from.xz());
        let weights = Vec3::new(side(b, c), side(c, a), side(a, b));
        let total = weights.element_sum();
        (total > 1e-3 && weights.min_element() >= 0.0).then(|| weights.dot(Vec3::new(a.y, b.y, c.y)) / total)
    })
}

#[test]
fn far_instances_stand_within_two_pixels_of_the_ground_that_is_drawn() {
    fn ridges(at: UVec2) -> f32 {
        hills(at % 400) / 8.0 + 6.0 * (at.x as f32 * 0.31).sin() * (at.y as f32 * 0.23).sin()
    }
    let size = UVec2::new(1001, 777);
    let ground = Heightfield::new(size, heights_of(size, ridges)).unwrap();
    let (cdlod, origin) = (Cdlod::new(Region::of(&ground), CdlodConfig::default()), Vec3::new(-500.0, 0.0, -388.0));
    for map in [whole(size, ridges), generated(size, ridges).0] {
        let (field, mut stage) = (field_on(&map, dense(0.002)), Stage::new(&[2000.0], true));
        for step in 0..8 {
            let eye = Vec3::new(-400.0 + 1.7 * (step * step) as f32, 30.0, -200.0);
            let camera = cdlod.camera_at(eye, &ground, origin, 1.0);
            stage.settle(&field, &[eye], Some(&View { cdlod, camera, frusta: Vec::new() }));
            let meshes = cdlod.build_meshes(camera, &ground, origin, 1.0);
            // At 1080p, a view of 75° has 704 pixels to the radian.
            let pixels_off = |at: Vec3| Some((height_on(&meshes, at.xz())? - at.y).abs() / at.distance(eye) * 704.0);
            let count_off = |origins: Vec<Vec3>| origins.into_iter().filter(|&at| pixels_off(at) > Some(2.0)).count();
            let truly =
                field.grow(square(600.0)).iter().map(|one| field.global_transform(one).translation.into()).collect();
            let (drawn, truly) = (count_off(stage.drawn().iter().map(|&(at, _)| at).collect()), count_off(truly));
            assert!(drawn <= 8 && truly > 300, "{drawn} are off the ground, and {truly} would be");
        }
    }
}

#[test]
fn all_near_a_target_is_solid_once_and_only_what_changes_is_built_again() {
    let (mut field, mut solids) = (plain(dense(0.1)), Solids::default());
    for step in 0..20 {
        let target = Vec3::X * 17.0 * step as f32;
        let near = Area::around(target.xz().as_dvec2(), DVec2::splat(45.0));
        solids.update(&field, &[target, Vec3::NAN], 64.0, |instances, _| instances.to_vec());
        let (felled, mut built) = (field.grow(near)[0], 0);
        Arc::make_mut(&mut field.edits).remove(&felled).unwrap();
        solids.update(&field, &[target], 64.0, |instances, _| {
            built += 1;
            instances.to_vec()
        });
        let mut solid: Vec<_> = solids.bodies().flatten().copied().filter(|one| near.contains(one.place)).collect();
        solid.sort_by_key(|one| one.id);
        assert_eq!(solid, sorted(&field, near));
        assert!(built <= 4 && solids.bodies().count() < 45);
    }
}
