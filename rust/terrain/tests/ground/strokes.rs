//! A pointer's dabs, at different frame rates.

use std::time::Duration;

use glam::{Affine3A, IVec2, UVec2, Vec3};
use quadland_terrain::stroke::{Aim, Stroke};
use quadland_terrain::{Placement, Snapshot};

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
