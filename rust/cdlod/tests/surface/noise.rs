use glam::UVec2;
use quadland_cdlod::{Heightfield, SampleRect};

#[test]
fn the_seed_decides_the_mountains() {
    let heights = |seed| Heightfield::from_noise(UVec2::new(200, 130), seed).unwrap().filled_heights().to_vec();
    assert_eq!(heights(3), heights(3));
    assert!([0, 4, 3 + (1 << 32), u64::MAX].into_iter().all(|seed| heights(seed) != heights(3)));
}

/// Games keep a seed in place of a map, so the heights may not change from one version or platform to the next.
#[test]
fn the_mountains_never_change() {
    let field = Heightfield::from_noise(UVec2::new(257, 200), 0).unwrap();
    let digest =
        field.filled_heights().iter().fold(0u32, |digest, at| digest.wrapping_mul(31).wrapping_add(at.to_bits()));
    assert_eq!(digest, 3_708_513_351);
}

#[test]
fn any_size_has_relief_and_no_holes() {
    for size in [[2, 2], [3, 3], [2, 50], [9, 9], [100, 37], [16385, 3]].map(UVec2::from) {
        let field = Heightfield::from_noise(size, 1).unwrap();
        let range = field.height_range().unwrap();
        assert!(field.size() == size && !field.has_holes() && range.min == 0.0 && range.max > 0.0, "{size}");
    }
    assert!(Heightfield::from_noise(UVec2::splat(1_000_000), 0).is_err());
}

#[test]
fn water_runs_off_and_slopes_are_those_of_mountains() {
    let field = Heightfield::from_noise(UVec2::splat(513), 2).unwrap();
    let inner = SampleRect::new(UVec2::splat(4), UVec2::splat(505));
    let is_pit = |&at: &UVec2| {
        SampleRect::new(at - 4, UVec2::splat(9)).samples().all(|near| field.sample(near) >= field.sample(at))
    };
    assert!(inner.samples().filter(is_pit).count() < 100);
    let mean = inner.samples().map(|at| (field.sample(at + UVec2::X) - field.sample(at)).abs()).sum::<f32>()
        / inner.area() as f32;
    assert!((0.2..0.6).contains(&mean), "{mean}");
}
