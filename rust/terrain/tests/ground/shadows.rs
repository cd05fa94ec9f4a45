//! Shadow batches, against the patches and the heights that they stand for.

use fastrand::Rng;
use glam::{DAffine3, DVec4, UVec2, Vec3};
use quadland_cdlod::internal::Bounds;
use quadland_cdlod::{Camera, Cdlod, CdlodConfig, Frustum, HeightRange, Region, SampleRect, Viewer};
use quadland_terrain::draw::{FetchedBounds, Plan, View};

use crate::maps::*;

struct Plain(UVec2);

impl Bounds for Plain {
    fn size(&self) -> UVec2 {
        self.0
    }

    fn square_range(&self, _: UVec2, _: u32) -> HeightRange {
        HeightRange { min: 0.0, max: 1.0 }
    }
}

fn view(cdlod: Cdlod, eyes: &[Vec3]) -> View {
    let viewers: Vec<_> = eyes.iter().map(|eye| Viewer::new([eye.x, eye.z].into(), eye.y)).collect();
    View { cdlod, camera: Camera::from_viewers(&viewers).unwrap(), frusta: Vec::new() }
}

fn batching_plan() -> Plan {
    let mut plan = Plan::default();
    plan.batch_shadows(true);
    plan
}

/// The first cell and the level of an instance of a batch, found as the shader finds them.
fn patch_of(plan: &Plan, batch: usize, instance: usize) -> ([u32; 2], u32) {
    let entry = &plan.words()[2 * (plan.words()[plan.first_batch_word() + batch] as usize + instance)..];
    ([entry[0] & 0xff_ffff, entry[1]], entry[0] >> 24)
}

#[test]
fn each_patch_is_in_one_batch_whose_box_holds_its_ground() {
    let mut random = Rng::with_seed(1);
    for _ in 0..12 {
        let size = UVec2::new(random.u32(2..900), random.u32(2..300));
        let (map, heights) = (whole(size, hills).snapshot(), heights_of(size, hills));
        let mut plan = batching_plan();
        for _ in 0..6 {
            let mut config = CdlodConfig::default();
            (config.patch_size, config.detail_range) = (2 << random.u32(0..4), 60.0 * random.f32().powi(3));
            let count = random.usize(1..=4);
            let eye = |_| Vec3::new(900.0 * random.f32(), 50.0 * random.f32(), 300.0 * random.f32());
            let view = view(Cdlod::new(Region::new(size - 1), config), &Vec::from_iter((0..count).map(eye)));
            plan.follow(&view, None, &FetchedBounds { map: &map, patch_size: config.patch_size });

            let mut found = Vec::new();
            for (number, batch) in plan.shadow_batches().iter().enumerate() {
                for (origin, level) in (0..batch.count).map(|instance| patch_of(&plan, number, instance)) {
                    found.push((origin, level));
                    let square = SampleRect::new(origin.into(), UVec2::splat((config.patch_size << level) + 1));
                    for at in square.intersection(SampleRect::new(UVec2::ZERO, size)).samples() {
                        let height = heights[(at.y * size.x + at.x) as usize];
                        assert_eq!(at.clamp(batch.start, batch.end), at);
                        assert!((batch.heights.min..=batch.heights.max).contains(&height));
                    }
                }
            }
            let selected = view.cdlod.select(view.camera);
            let mut expected = Vec::from_iter(selected.iter().map(|patch| (patch.origin.to_array(), patch.level)));
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn over_endless_ground_batches_are_few_and_a_step_changes_fewer() {
    let cells = UVec2::splat(1 << 24);
    let (cdlod, mut plan) = (Cdlod::new(Region::vast(cells), CdlodConfig::default()), batching_plan());
    let mut changes = 0;
    for step in 0..600 {
        let jump = (step / 200) as f32 * 70_001.0;
        let eye = Vec3::new(5e6 + jump + 2.0 * step as f32, 2.0, 7e6 - step as f32);
        let before = plan.shadow_batches().to_vec();
        plan.follow(&view(cdlod, &[eye]), None, &Plain(cells + 1));
        let batches = plan.shadow_batches();
        assert!(plan.count() > 1500 && batches.len() < 300, "{} in {}", plan.count(), batches.len());
        changes += before.iter().zip(batches).filter(|(before, after)| before != after).count();

        let place = UVec2::new(eye.x as u32, eye.z as u32);
        let is_near = |start: UVec2, end: UVec2| start.cmple(place + 20).all() && end.cmpge(place - 20).all();
        let near: usize = batches.iter().filter(|batch| is_near(batch.start, batch.end)).map(|batch| batch.count).sum();
        assert!(near <= 36, "a lamp beside the viewer draws {near} patches");
    }
    assert!(changes < 600 * 10, "{changes}");
}

#[test]
fn a_plan_that_follows_edits_sees_what_a_new_one_does_and_holds_its_ground() {
    let (mut random, size) = (Rng::with_seed(2), UVec2::splat(513));
    let map = whole(size, hills);
    let mut view = view(Cdlod::new(Region::new(size - 1), CdlodConfig::default()), &[Vec3::new(20.0, 90.0, 30.0)]);
    view.frusta.push(Frustum::new([DVec4::new(0.6, -1.0, 0.0, -50.0)], DAffine3::IDENTITY));
    let (mut plan, mut kept) = (batching_plan(), 0);
    for _ in 0..200 {
        let rect = SampleRect::new(UVec2::new(random.u32(..500), random.u32(..500)), UVec2::splat(random.u32(1..=13)));
        map.set_region(rect, &vec![800.0 * random.f32() - 400.0; rect.area()]).unwrap();
        let bounds = FetchedBounds { map: &map.snapshot(), patch_size: view.cdlod.config().patch_size };
        kept += usize::from(!plan.follow(&view, Some(rect), &bounds));

        let mut fresh = batching_plan();
        fresh.follow(&view, None, &bounds);
        assert_eq!(plan.words()[..2 * plan.seen_count()], fresh.words()[..2 * fresh.seen_count()]);
        for (batch, tight) in plan.shadow_batches().iter().zip(fresh.shadow_batches()) {
            assert_eq!((batch.start, batch.heights), (tight.start, batch.heights.union(tight.heights)));
        }
    }
    assert!((50..195).contains(&kept), "{kept} edits left the patches as they were");
}
