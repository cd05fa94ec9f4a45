//! Paint, added and removed instances, and their bytes.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, DVec2, Quat, UVec2, Vec3};
use quadland_cdlod::SampleRect;
use quadland_terrain::scatter::{Area, Edits, Field, Rules};

use super::{dense, field_on, plain, sorted, square};
use crate::maps::{hills, whole};

fn paint(field: &mut Field, position: Vec3, radius: f32, amount: f32, strength: f32) {
    let dab = field.dab(position, radius);
    Arc::make_mut(&mut field.edits).paint(dab, amount, strength).unwrap();
}

fn add(field: &mut Field, transform: Affine3A) -> u64 {
    let added = field.addition(transform).unwrap();
    Arc::make_mut(&mut field.edits).add(added).unwrap()
}

fn remove(field: &mut Field, id: u64) {
    let instance = field.find(id, &[]).unwrap();
    Arc::make_mut(&mut field.edits).remove(&instance).unwrap();
}

fn edited(random: &mut Rng) -> Field {
    let mut field = plain(Rules { coverage: 0.5, ..dense(0.2) });
    for _ in 0..10 {
        let mut spot = || Vec3::new(random.f32() - 0.5, 0.01, random.f32() - 0.5) * 150.0;
        let (brush, added) = (spot(), spot());
        paint(&mut field, brush, 1.0 + 40.0 * random.f32(), random.f32(), random.f32());
        add(&mut field, Affine3A::from_translation(added));
        let standing = sorted(&field, square(80.0));
        let among = [standing.len(), 4][random.usize(..2)];
        remove(&mut field, standing[random.usize(..among)].id);
    }
    field
}

#[test]
fn paint_sets_the_share_within_its_brush_and_nowhere_else() {
    for (coverage, amount, radius) in [(1.0, 0.0, 12.0), (0.0, 1.0, 70.0), (0.3, 0.6, 40.0)] {
        let with = |coverage| plain(Rules { coverage, ..dense(0.5) });
        let mut field = with(coverage);
        paint(&mut field, Vec3::ZERO, radius, amount, 1.0);
        let ring = |field: &Field, from: f32, to: f32| {
            let instances = sorted(field, square(90.0)).into_iter();
            Vec::from_iter(instances.filter(|one| (from..to).contains(&(one.place.length() as f32))))
        };
        assert_eq!(ring(&field, 0.0, radius / 2.0 - 0.75), ring(&with(amount), 0.0, radius / 2.0 - 0.75));
        assert_eq!(ring(&field, radius + 0.75, 90.0), ring(&with(coverage), radius + 0.75, 90.0));
        let rim = [with(coverage), field, with(amount)].map(|field| ring(&field, radius - 5.0, radius).len());
        assert!(rim[0].min(rim[2]) < rim[1] && rim[1] < rim[0].max(rim[2]), "{rim:?}");
    }
}

#[test]
fn a_weak_brush_clears_the_ground_in_the_end() {
    let mut field = plain(dense(16.0));
    for _ in 0..150 {
        paint(&mut field, Vec3::ZERO, 8.0, 0.0, 0.05);
    }
    assert_eq!(field.grow(square(3.0)), []);
}

#[test]
fn a_wide_brush_costs_as_its_rim_does_and_too_much_paint_is_refused() {
    let mut field = plain(dense(0.01));
    let memory = allocation_counter::measure(|| paint(&mut field, Vec3::ZERO, 1000.0, 0.0, 1.0));
    assert!(memory.bytes_current < 4 << 20, "{memory:?}");
    let (before, dab) = (field.edits.to_bytes(), field.dab(Vec3::ZERO, 5000.0));
    assert!(Arc::make_mut(&mut field.edits).paint(dab, 1.0, 1.0).is_err());
    assert_eq!(field.edits.to_bytes(), before);
}

#[test]
fn an_added_instance_keeps_its_height_above_the_ground_and_its_id_is_never_given_again() {
    let map = whole(UVec2::splat(65), hills);
    let mut field = field_on(&map, dense(0.0));
    let transform =
        Affine3A::from_scale_rotation_translation(Vec3::new(1.0, 2.0, 3.0), Quat::from_rotation_x(1.0), Vec3::Y * 50.0);
    let id = add(&mut field, transform);
    assert!(field.global_transform(&field.grow(square(1.0))[0]).abs_diff_eq(transform, 1e-5));
    map.set_region(SampleRect::new(UVec2::splat(32), UVec2::ONE), &[hills(UVec2::splat(32)) - 4.0]).unwrap();
    field.map = map.snapshot();
    assert!((field.global_transform(&field.find(id, &[]).unwrap()).translation.y - 46.0).abs() < 1e-4);

    remove(&mut field, id);
    assert_eq!((field.find(id, &[]), field.grow(square(40.0))), (None, vec![]));
    field.edits = Arc::new(Edits::from_bytes(&field.edits.to_bytes()).unwrap());
    assert_ne!(add(&mut field, transform), id);
    assert_eq!(field.addition(Affine3A::from_translation(Vec3::X * 33.0)), None);
}

#[test]
fn added_instances_are_found_by_area_as_by_brute_force() {
    let (mut field, mut random) = (plain(dense(0.0)), Rng::with_seed(5));
    let mut spot = || DVec2::new(random.f64() - 0.5, random.f64() - 0.5).as_vec2().as_dvec2() * 512.0;
    let places: Vec<_> = (0..500).map(|_| spot()).collect();
    for place in &places {
        add(&mut field, Affine3A::from_translation(Vec3::new(place.x as f32, 0.0, place.y as f32)));
    }
    for area in (0..50).map(|_| Area::around(spot(), spot().abs())) {
        let ids = Vec::from_iter(sorted(&field, area).iter().map(|one| one.id));
        assert_eq!(ids, Vec::from_iter((0..500).filter(|&id| area.contains(places[id as usize]))));
    }
}

#[test]
fn bytes_bring_back_every_edit_and_damaged_ones_are_refused() {
    let mut random = Rng::with_seed(6);
    let field = edited(&mut random);
    let bytes = field.edits.to_bytes();
    let loaded = Field { edits: Arc::new(Edits::from_bytes(&bytes).unwrap()), ..field.clone() };
    assert_eq!(sorted(&loaded, square(120.0)), sorted(&field, square(120.0)));
    assert_eq!(loaded.edits.to_bytes(), bytes);
    assert!(Edits::default().to_bytes().is_empty() && Edits::from_bytes(&[]).unwrap().is_empty());

    for _ in 0..200 {
        let mut damaged = bytes.clone();
        let [head, tail] = [9, 10].map(|most| bytes.len() >> random.u32(..most));
        damaged[random.usize(..head)] ^= 1 << random.u32(..8);
        // A flip in the stream's padding changes nothing.
        assert!(Edits::from_bytes(&damaged).ok().is_none_or(|edits| edits.to_bytes() == bytes));
        assert!(Edits::from_bytes(&bytes[..bytes.len() - random.usize(1..tail)]).is_err());
    }
}
