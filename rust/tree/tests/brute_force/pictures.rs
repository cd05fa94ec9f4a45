use fastrand::Rng;
use quadland_tree::{Bounds, Limits, Picture, Pixels, QuadTree, Region};

use crate::{assert_well_formed, shape};

const TARGET: [u8; 4] = [200, 60, 20, 255];

/// A picture of any size, mostly of one colour, over an area that the root covers only in part.
struct Scene {
    size: [usize; 2],
    area: Region<2>,
    pixels: Vec<[u8; 4]>,
}

impl Scene {
    fn random(rng: &mut Rng) -> Self {
        let size = [rng.usize(1..90), rng.usize(1..90)];
        let area = Region::around([(); 2].map(|()| rng.f32() * 40.0 - 20.0), 30.0 + rng.f32() * 50.0);
        let mut pixels = vec![[10, 10, 90, 255]; size[0] * size[1]];
        for _ in 0..rng.usize(..40) {
            let near_target = TARGET.map(|level| level.saturating_add_signed(rng.i8(-35..35)));
            pixels[rng.usize(..size[0] * size[1])] = near_target;
        }
        Self { size, area, pixels }
    }

    /// The colours of the pixels that the cell overlaps, found by trying each pixel.
    fn colors_in(&self, cell: &Bounds<2>) -> impl Iterator<Item = [f64; 4]> {
        let [columns, rows] = [0, 1].map(|axis| {
            let (start, end) = (f64::from(self.area.min[axis]), f64::from(self.area.max[axis]));
            let border = |index: usize| (start + (end - start) * index as f64 / self.size[axis] as f64) as f32;
            let overlaps =
                |&index: &usize| border(index) < cell.region.max[axis] && cell.region.min[axis] < border(index + 1);
            (0..self.size[axis]).filter(overlaps).collect::<Vec<_>>()
        });
        let indices: Vec<_> = rows.iter().flat_map(|y| columns.iter().map(move |x| y * self.size[0] + x)).collect();
        indices.into_iter().map(|index| to_floats(self.pixels[index]).map(f64::from))
    }
}

fn to_floats(pixel: [u8; 4]) -> [f32; 4] {
    pixel.map(|level| f32::from(level) / 255.0)
}

/// Runs a check on random scenes in each pixel format, with an unsplit tree.
fn on_random_scenes(check: impl Fn(&Scene, &Picture, QuadTree)) {
    for seed in 0..40 {
        println!("seed {seed}");
        let mut scene = Scene::random(&mut Rng::with_seed(seed));
        let (size, area, tree) = (scene.size, scene.area, QuadTree::new([0.0; 2], 64.0).unwrap());
        let floats: Vec<_> = scene.pixels.iter().copied().map(to_floats).collect();
        for pixels in [Pixels::Rgba8(&scene.pixels), Pixels::RgbaF32(&floats)] {
            check(&scene, &Picture::new(pixels, size, area).unwrap(), tree.clone());
        }
        scene.pixels.iter_mut().for_each(|pixel| pixel[3] = 255);
        let opaque: Vec<_> = scene.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        check(&scene, &Picture::new(Pixels::Rgb8(&opaque), size, area).unwrap(), tree);
    }
}

#[test]
fn color_splits_where_a_pixel_matches() {
    let [red, green, blue, _] = to_floats(TARGET);
    let target = [red, green, blue];
    let matches = |color: [f64; 4]| (0..3).map(|at| (color[at] - f64::from(target[at])).abs()).sum::<f64>() <= 0.2;
    on_random_scenes(|scene, picture, mut tree| {
        let mut expected = tree.clone();
        // The second round starts from a tree that is already split.
        for limits in [Limits::depth(3), Limits::depth(7)] {
            expected.split_where(limits, |cell| scene.colors_in(cell).any(matches)).unwrap();
            tree.split_on_color(limits, picture, target, 0.2).unwrap();
            assert_eq!(shape(&tree), shape(&expected));
        }
        assert_well_formed(&tree);
    });
}

#[test]
fn detail_splits_where_two_pixels_differ() {
    on_random_scenes(|scene, picture, mut tree| {
        let varies = |cell: &Bounds<2>| {
            (0..4).any(|channel| {
                let levels = || scene.colors_in(cell).map(|color| color[channel]);
                levels().fold(0.0, f64::max) - levels().fold(1.0, f64::min) > 0.1
            })
        };
        let pixel_side = (scene.area.max[0] - scene.area.min[0]) / scene.size[0].max(scene.size[1]) as f32;
        let mut expected = tree.clone();
        expected.split_where(Limits::depth(6), |cell| 2.0 * cell.span >= pixel_side && varies(cell)).unwrap();
        tree.split_on_detail(Limits::depth(6), picture, 0.1).unwrap();
        assert_eq!(shape(&tree), shape(&expected));
    });
}

#[test]
fn leaf_colors_are_means() {
    on_random_scenes(|scene, picture, mut tree| {
        tree.split_on_detail(Limits::depth(4), picture, 0.1).unwrap();
        for leaf in tree.leaves() {
            let mean = picture.mean_color(&tree.bounds(leaf)).unwrap_or_default();
            let colors: Vec<_> = scene.colors_in(&tree.bounds(leaf)).collect();
            for channel in 0..4 {
                let expected = colors.iter().map(|color| color[channel] / colors.len() as f64).sum::<f64>();
                assert!((f64::from(mean[channel]) - expected).abs() < 1e-6);
            }
        }
    });
}

#[test]
fn rounding_does_not_leak_pixels_into_the_next_cell() {
    let checkerboard: Vec<_> = (0..256).map(|index| [(index / 16 + index) as u8 % 2 * 255; 3]).collect();
    let (center, span) = ([0.1, 1.0 / 3.0], 100.1);
    let picture = Picture::new(Pixels::Rgb8(&checkerboard), [16, 16], Region::around(center, span)).unwrap();
    let mut tree = QuadTree::new(center, span).unwrap();
    tree.split_on_detail(Limits::default(), &picture, 0.05).unwrap();
    assert_eq!((tree.depth(), tree.leaf_count()), (4, 256));
}

#[test]
fn a_picture_needs_pixels_and_an_area() {
    let (pixels, area) = (Pixels::Rgb8(&[[0; 3]; 4]), Region::around([0.0; 2], 1.0));
    for size in [[0, 2], [2, 3], [usize::MAX, 2]] {
        assert!(Picture::new(pixels, size, area).is_err());
    }
    for span in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Picture::new(pixels, [2, 2], Region::around([0.0; 2], span)).is_err());
    }
}
