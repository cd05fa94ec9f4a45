//! What the editor's tools work out: dabs at different frame rates, stamps' shapes, and roads' heights.

use std::time::Duration;

use glam::{Affine3A, IVec2, UVec2, Vec3};
use quadland_terrain::tools::{Aim, Landform, Stroke, evened, shape_of};
use quadland_terrain::{Lattice, Placement, Snapshot};

use crate::maps::{generated, heights_of, holed_hills};

const RADIUS: f32 = 8.0;

/// The dabs of a pointer that goes through `corners`, and takes `frames` of `time` each for every leg.
fn dabs_through(corners: &[Vec3], frames: u16, time: Duration) -> Vec<Vec3> {
    let mut stroke = Stroke::new(corners[0], RADIUS);
    let mut dabs = vec![corners[0]];
    for leg in corners.windows(2) {
        for frame in 1..=frames {
            dabs.extend(stroke.move_to(leg[0].lerp(leg[1], f32::from(frame) / f32::from(frames))));
            dabs.extend(stroke.wait(time));
        }
    }
    dabs
}

#[test]
fn a_way_has_the_same_even_dabs_at_any_frame_rate() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut corners = vec![Vec3::ZERO];
        for _ in 0..6 {
            let leg = glam::Vec2::from_angle(random.f32() * 6.3) * (6.0 + 24.0 * random.f32());
            corners.push(corners[corners.len() - 1] + Vec3::new(leg.x, random.f32(), leg.y));
        }
        let slow = dabs_through(&corners, 1, Duration::from_secs(1));
        assert!(slow.windows(2).all(|pair| ((pair[1] - pair[0]).with_y(0.0).length() - 2.0).abs() < 1e-3));
        for frames in [7, 60, 240] {
            let quick = dabs_through(&corners, frames, Duration::from_secs(1) / frames.into());
            assert_eq!(quick.len(), slow.len());
            assert!(quick.iter().zip(&slow).all(|(quick, slow)| quick.distance(*slow) < 0.01));
        }
    }
}

#[test]
fn a_resting_brush_dabs_by_the_clock_even_in_a_shaking_hand() {
    for rate in [5, 25, 200] {
        let mut stroke = Stroke::new(Vec3::ZERO, RADIUS);
        let mut dabs = 0;
        for frame in 0..=2 * rate {
            dabs += stroke.move_to(Vec3::X * 0.3 * (frame % 2) as f32).len();
            dabs += stroke.wait(Duration::from_secs(1) / rate).len();
        }
        assert_eq!(dabs, 35, "at {rate} frames a second");
    }
}

#[test]
fn a_stall_or_a_leap_lays_few_dabs() {
    let mut stroke = Stroke::new(Vec3::ZERO, RADIUS);
    assert_eq!([0; 3].map(|_| stroke.wait(Duration::from_secs(60)).len()), [0, 5, 10]);
    assert_eq!(stroke.move_to(Vec3::X * 1e6), [Vec3::X * 1e6]);
}

#[test]
fn the_brush_carries_on_over_a_hole_and_a_little_past_the_rim() {
    let slope = (0..33 * 33).map(|index| if (12..21).contains(&(index % 33)) { f32::NAN } else { (index % 33) as f32 });
    let map = Snapshot::of_heights(UVec2::splat(33), Vec::from_iter(slope)).unwrap();
    let placement = Placement { frame: map.frame(1.0, IVec2::ZERO), transform: Affine3A::IDENTITY };
    let (mut aim, eye) = (Aim::default(), Vec3::new(-30.0, 60.0, 5.0));
    let mut aim_at = |x: f32| {
        let target = Vec3::new(x, x + 16.0, 0.0);
        let place = aim.along(&map, &placement, [eye, (target - eye).normalize()], 1000.0, 3.0);
        place.map(|place| place.distance(target) < 1e-3)
    };
    assert_eq!([0.0, -10.0, 0.0, 18.0, 20.0].map(&mut aim_at), [None, Some(true), Some(true), Some(true), None]);
}

fn heights(map: &Snapshot) -> Vec<f32> {
    map.read(Lattice { first: UVec2::ZERO, step: 1, count: map.size() }).values
}

#[test]
fn landforms_meet_the_ground_all_round() {
    let middles = [
        (Landform::Mountain, 0.5..1.4),
        (Landform::Hill, 0.59..0.61),
        (Landform::Mesa, 0.49..0.51),
        (Landform::Crater, -0.51..-0.49),
    ];
    for (landform, middle) in middles {
        let shape = landform.shape();
        let (heights, side) = (heights(&shape), shape.size().x as usize);
        let mut rim =
            (0..side).flat_map(|along| [along, along * side, along * side + side - 1, side * (side - 1) + along]);
        assert!(rim.all(|index| heights[index] == 0.0), "{landform:?}");
        assert!(middle.contains(&heights[heights.len() / 2]), "{landform:?}");
    }
}

#[test]
fn any_map_becomes_a_shape_from_0_to_1() {
    let shape =
        |size: UVec2, heights_given: Vec<f32>| heights(&shape_of(&Snapshot::of_heights(size, heights_given).unwrap()));
    assert_eq!(shape(UVec2::splat(2), vec![-10.0, 0.0, 10.0, 30.0]), [0.0, 0.25, 0.5, 1.0]);
    assert_eq!(shape(UVec2::splat(2), vec![7.0; 4]), [0.0; 4]);
    assert!(shape(UVec2::splat(2), vec![f32::NAN; 4]).iter().all(|height| height.is_nan()));

    let size = UVec2::new(300, 70);
    let ground = heights_of(size, holed_hills);
    assert!(shape(size, ground.clone()).iter().zip(ground).all(|(shape, ground)| shape.is_nan() == ground.is_nan()));
}

#[test]
fn a_huge_or_thin_map_is_thinned_to_a_shape() {
    for (size, thinned) in [([65_537, 4097], [1025, 65]), ([3000, 3000], [750, 750]), ([100_000, 2], [1025, 2])] {
        let (map, _) = generated(size.into(), holed_hills);
        assert_eq!(shape_of(&map.snapshot()).size().to_array(), thinned);
    }
}

#[test]
fn a_road_evens_out_bumps_keeps_slopes_and_meets_the_ground_at_its_ends() {
    let points = Vec::from_iter((0..100).map(|x| Vec3::new(x as f32, 500.0, 2.0)));
    let mut ground = Vec::from_iter((0..100).map(|x| Some(0.5 * x as f32 + if x % 2 == 0 { 1.0 } else { -1.0 })));
    let road = evened(&points, &ground);
    assert_eq!([road[0], road[99]], [Vec3::new(0.0, 1.0, 2.0), Vec3::new(99.0, 48.5, 2.0)]);
    assert!(road[12..88].iter().all(|point| (point.y - 0.5 * point.x).abs() < 0.05));

    ground[40..60].fill(None);
    assert!(evened(&points, &ground).iter().map(|point| point.x as i32).eq((0..40).chain(60..100)));
}
