//! Where instances stand.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{Affine3A, DVec2, IVec2, Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use quadland_cdlod::SampleRect;
use quadland_terrain::Placement;
use quadland_terrain::scatter::{Area, Field, Instance, Rules, Site};
use twox_hash::XxHash3_64;

use super::{dense, endless, field_on, plain, sorted, square};
use crate::maps::{centred, every_kind, hills, holed_hills, whole};

const SIZE: UVec2 = UVec2::new(401, 300);

fn random_field(random: &mut Rng) -> (Field, f64) {
    let density = 0.001 * 2.0_f32.powf(random.f32() * 17.0);
    (plain(Rules { seed: random.u64(..), ..dense(density) }), f64::from(density).sqrt().recip())
}

fn without(all: &[Instance], is_gone: impl Fn(&Instance) -> bool) -> Vec<Instance> {
    all.iter().copied().filter(|instance| !is_gone(instance)).collect()
}

#[test]
fn any_cut_of_an_area_gives_the_same_instances() {
    let mut random = Rng::with_seed(1);
    for _ in 0..60 {
        let (field, spacing) = random_field(&mut random);
        let centre = DVec2::new(random.f64() - 0.5, random.f64() - 0.5) * [0.0, 1e5][random.usize(..2)];
        let area = Area::around(centre, DVec2::splat(20.0 * spacing));
        let cut = area.min + (area.max - area.min) * DVec2::new(random.f64(), random.f64());
        let spans = |axis: usize| [(area.min[axis], cut[axis]), (cut[axis], area.max[axis])];
        let quarters = spans(0)
            .into_iter()
            .flat_map(|x| spans(1).map(|z| Area { min: (x.0, z.0).into(), max: (x.1, z.1).into() }));
        let mut joined: Vec<_> = quarters.flat_map(|quarter| field.grow(quarter)).collect();
        joined.sort_by_key(|instance| instance.id);
        assert_eq!(joined, sorted(&field, area));
        for instance in joined.iter().step_by(97) {
            assert_eq!([field.find(instance.id, &[]), field.find(instance.id, &joined)], [Some(*instance); 2]);
        }
    }
}

#[test]
fn the_density_is_met_and_lowering_it_only_removes() {
    let mut random = Rng::with_seed(2);
    for _ in 0..40 {
        let (mut field, spacing) = random_field(&mut random);
        field.rules.clumping = [0.0, random.f32()][random.usize(..2)];
        let all = sorted(&field, square(25.0 * spacing));
        if field.rules.clumping == 0.0 {
            assert!(all.len().abs_diff(2500) < 100, "{} at {}", all.len(), field.rules.density);
        }
        field.rules.density *= random.f32();
        let fewer = sorted(&field, square(25.0 * spacing));
        assert_eq!(fewer, without(&all, |one| fewer.binary_search_by_key(&one.id, |other| other.id).is_err()));
        assert!(
            without(&all, |one| fewer.contains(one))
                .iter()
                .take(5)
                .all(|gone| field.find(gone.id, &[]).or(field.find(gone.id, &all)).is_none())
        );
    }
}

#[test]
fn instances_keep_apart_at_every_density() {
    let mut random = Rng::with_seed(3);
    for _ in 0..20 {
        let (field, spacing) = random_field(&mut random);
        let places: Vec<_> = field.grow(square(15.0 * spacing)).iter().map(|one| one.place / spacing).collect();
        let room = |place: &DVec2| {
            places.iter().filter(|other| *other != place).map(|other| other.distance(*place)).fold(9.0, f64::min)
        };
        let rooms: Vec<_> = places.iter().map(room).collect();
        // Of random points the mean is 0.5, and a third have less than 0.35.
        let mean = rooms.iter().sum::<f64>() / rooms.len() as f64;
        let cramped = rooms.iter().filter(|&&room| room < 0.35).count();
        assert!(mean > 0.72 && cramped < rooms.len() / 100, "{mean}, {cramped} at {}", field.rules.density);
    }
}

#[test]
fn no_grid_shows_and_nothing_repeats() {
    for density in [0.3, 0.5, 0.75, 1.0] {
        let instances = plain(dense(density)).grow(square(64.0));
        // A grid, however it is jittered, gathers the points at some phase of its own period.
        for period in [0.5, 1.0, 2.0, 4.0, 8.0] {
            for direction in [DVec2::X, DVec2::Y, DVec2::ONE, DVec2::new(1.0, -1.0)] {
                let phase = |one: &Instance| DVec2::from_angle(TAU * one.place.dot(direction) / period);
                let gathering = instances.iter().map(phase).sum::<DVec2>().length() / instances.len() as f64;
                assert!(gathering < 0.1, "{gathering} at {density}, every {period} along {direction}");
            }
        }
    }
    let field = plain(dense(1.0));
    let here = field.grow(square(8.0));
    for shift in (4..16).map(|power| DVec2::X * f64::from(1 << power)) {
        let there = field.grow(Area::around(shift, DVec2::splat(8.0)));
        assert!(here.iter().filter(|one| there.iter().any(|other| other.place - shift == one.place)).count() < 2);
    }
}

#[test]
fn clumps_keep_the_mean_and_leave_clearings() {
    let field = plain(Rules { clumping: 1.0, clump_size: 40.0, ..dense(0.05) });
    let plot = |at: UVec2| field.grow(Area::square(at.as_ivec2() * 5, 16.0)).len();
    let counts: Vec<_> = SampleRect::new(UVec2::ZERO, UVec2::splat(30)).samples().map(plot).collect();
    assert!((counts.iter().sum::<usize>() as f64 / 900.0 / 12.8 - 1.0).abs() < 0.08);
    assert!(counts.iter().filter(|&&count| count == 0).count() > 90);
    assert!(counts.iter().filter(|&&count| count > 21).count() > 90);
}

#[test]
fn instances_stand_on_the_surface_where_the_rules_allow_on_every_kind_of_map() {
    let rules = Rules { slope_range: Vec2::new(20.0, 60.0), height_range: Vec2::new(-10.0, 50.0), ..dense(0.2) };
    let turn =
        Affine3A::from_scale_rotation_translation(Vec3::new(1.5, 0.75, 2.0), Quat::from_rotation_y(0.8), Vec3::ONE);
    let (kinds, _folder) = every_kind(SIZE, holed_hills);
    let everything = sorted(&plain(dense(0.6)), Area::around(DVec2::ZERO, (SIZE - 1).as_dvec2() / 2.0));
    for (kind, map) in kinds {
        let mut field = field_on(&map, Rules { align_to_ground: 1.0, sink: 0.25, ..rules });
        let placement = Placement { frame: field.map.frame(0.5, IVec2::new(7, -9)), transform: turn };
        field.site = Site::new(&placement).unwrap();
        let surface = placement.surface(&field.map).unwrap();
        let grown = sorted(&field, square(500.0));
        let mut disputed = 0;
        for candidate in &everything {
            let position = placement.position_of(candidate.place + (SIZE - 1).as_dvec2() / 2.0, 0.0);
            let ground = surface.height_at(position).zip(surface.normal_at(position));
            let suits = ground.is_some_and(|(height, normal)| {
                (20.0..=60.0).contains(&normal.y.acos().to_degrees())
                    && (-10.0..=50.0).contains(&((height - 1.0) / 0.75))
            });
            let found = grown.binary_search_by_key(&candidate.id, |one| one.id);
            let transform = found.ok().map(|at| field.global_transform(&grown[at]));
            let agrees = transform.zip(ground).is_none_or(|(transform, (height, normal))| {
                transform.translation.abs_diff_eq(position.with_y(height - 0.25).into(), 0.02)
                    && transform.y_axis.normalize().abs_diff_eq(normal.into(), 1e-3)
            });
            disputed += usize::from(found.is_ok() != suits || !agrees);
        }
        // A point on a triangle's edge may be rounded to either side.
        assert!(grown.len() > 5000 && disputed < everything.len() / 100, "{kind}: {disputed} of {}", grown.len());
    }
}

#[test]
fn digging_and_other_rules_move_nothing_else() {
    let map = whole(SIZE, hills);
    let before = sorted(&field_on(&map, dense(0.1)), square(150.0));
    let pit = SampleRect::new(UVec2::new(190, 140), UVec2::splat(20));
    map.set_region(pit, &[f32::NAN; 400]).unwrap();
    let rules = Rules { sink: 1.0, scale_range: Vec2::ONE, color_variation: 1.0, ..dense(0.1) };
    let after = sorted(&field_on(&map, rules), square(150.0));
    let is_near = |one: &Instance| square(12.0).contains(one.place);
    assert_eq!(without(&before, is_near), without(&after, is_near));
    assert!(before.len() - after.len() > 30 && !after.iter().any(|one| square(9.0).contains(one.place)));
}

#[test]
fn a_box_gives_exactly_the_instances_in_it_or_is_refused() {
    let mut field = field_on(&whole(SIZE, hills), dense(0.3));
    field.site = Site::new(&Placement { transform: Affine3A::from_rotation_y(0.5), ..centred(&field.map) }).unwrap();
    let all = sorted(&field, square(500.0));
    let origin = |one: &Instance| Vec3::from(field.global_transform(one).translation);
    let mut random = Rng::with_seed(4);
    for _ in 0..10 {
        let [one, other] = [(); 2].map(|()| origin(&all[random.usize(..all.len())]));
        let (least, greatest) = (one.min(other), one.max(other));
        let inside = without(&all, |one| origin(one).clamp(least, greatest) != origin(one));
        assert_eq!(field.instances_in([least, greatest]).unwrap(), inside);
    }
    assert_eq!(field.instances_in([Vec3::MIN, Vec3::MAX]).unwrap(), all);
    for density in [0.0, 0.01] {
        assert!(endless(dense(density)).instances_in([Vec3::MIN, Vec3::MAX]).is_err());
    }
    assert!((0..64).all(|bit| field.find(u64::MAX >> bit, &[]).is_none()));
}

#[test]
fn headings_and_sizes_are_spread_evenly() {
    let field = plain(Rules { scale_range: Vec2::new(1.0, 3.0), ..dense(1.0) });
    let (mut headings, mut sizes) = ([0_usize; 8], [0_usize; 8]);
    for transform in field.grow(square(64.0)).iter().map(|one| field.global_transform(one)) {
        assert!((transform.matrix3.determinant() - transform.y_axis.y.powi(3)).abs() < 1e-3);
        headings[((transform.x_axis.xz().to_angle() / TAU as f32 + 1.0) * 8.0) as usize % 8] += 1;
        sizes[((transform.y_axis.y - 1.0) * 4.0) as usize % 8] += 1;
    }
    assert!(headings.iter().chain(&sizes).all(|count| count.abs_diff(2048) < 250), "{headings:?} {sizes:?}");
}

/// Saved games name instances by their ids. If this fails, mend the code: the number must never change.
#[test]
fn every_platform_places_the_same_bits() {
    let mut bytes = Vec::new();
    for (density, centre) in [(0.002, DVec2::ZERO), (0.07, DVec2::new(5e6, -3e6)), (30.0, DVec2::splat(-900.0))] {
        let rules = Rules {
            seed: 77,
            clumping: 0.6,
            clump_size: 5.0,
            slope_range: Vec2::new(1.0, 55.0),
            align_to_ground: 0.4,
            ..dense(density)
        };
        let field = endless(rules);
        let instances = sorted(&field, Area::around(centre, DVec2::splat(12.0 / f64::from(density).sqrt())));
        assert!(instances.len() > 20, "{}", instances.len());
        for instance in instances {
            bytes.extend(instance.id.to_le_bytes());
            bytes.extend(
                field.transform(&instance, centre).to_cols_array().iter().flat_map(|number| number.to_le_bytes()),
            );
        }
    }
    assert_eq!(XxHash3_64::oneshot(&bytes), 8_110_064_733_873_662_969);
}
