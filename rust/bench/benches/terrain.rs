//! The terrain's surface in plain Rust, on 4,096² samples of 1 m with 400 m of relief, and on ten times as many.

use fastrand::Rng;
use glam::{Affine3A, IVec2, UVec2, Vec2, Vec3};
use quadland_bench::{Table, best_of, is_wanted};
use quadland_cdlod::{Heightfield, SampleRect, Surface};
use quadland_terrain::{Placement, Snapshot};

const RELIEF: f32 = 400.0;
const COUNT: usize = 100_000;

fn main() {
    for side in [4096, 12_953] {
        let heading = format!("Surface, {side} x {side}");
        if is_wanted(&heading) {
            let mut table = Table::new(&heading);
            let mut field = time_making(&mut table, UVec2::splat(side));
            time_queries(&mut table, &field);
            time_edit(&table, &mut field);
        }
    }
}

fn time_making(table: &mut Table, size: UVec2) -> Heightfield {
    let mut made = None;
    table.time("from_noise", best_of(1, || made = Heightfield::from_noise(size, 0).ok()));
    let field = made.expect("the size is allowed");
    let heights = field.filled_heights();
    let copy = best_of(5, || heights.to_vec());
    let build = best_of(5, || Heightfield::new(size, heights.to_vec()));
    table.compare("Copy heights and build bounds", build, &[("the copy alone", copy)]);
    field
}

fn time_queries(table: &mut Table, field: &Heightfield) {
    let height_scale = RELIEF / field.filled_range().max;
    let surface = Surface::new(field, height_scale, Affine3A::IDENTITY).expect("the transform is regular");
    let pages = Snapshot::of_heights(field.size(), field.filled_heights()).expect("they made a field");
    let placement = Placement { frame: pages.frame(height_scale, IVec2::ZERO), transform: Affine3A::IDENTITY };
    let paged = placement.surface(&pages).expect("the transform is regular");
    let mut rng = Rng::with_seed(1);
    let extent = (field.size() - 1).as_vec2();
    let mut eye = || {
        let point = (Vec2::new(rng.f32(), rng.f32()) - 0.5) * extent;
        let point = Vec3::new(point.x, 0.0, point.y);
        (point.with_y(surface.height_at(point).expect("it is on the map") + 2.0), Vec2::from_angle(rng.f32() * 6.3))
    };
    let eyes: Vec<_> = (0..COUNT).map(|_| eye()).collect();
    let each = |seconds: f64| seconds / COUNT as f64;

    let heights = || eyes.iter().map(|&(eye, _)| surface.height_at(eye)).collect::<Vec<_>>();
    table.time("Height", each(best_of(9, heights)));
    let mut batch = vec![0.0; COUNT];
    table.time("Height, in a batch", each(best_of(9, || surface.heights_at(eyes.iter().map(|eye| eye.0), &mut batch))));
    for (job, start, reach, end) in [
        ("Ray straight down", 500.0, 0.0, -500.0),
        ("Ray of 15 m", 0.0, 15.0, -1.0),
        ("Ray of 500 m from 100 m up", 100.0, 400.0, -200.0),
        ("Level ray of 1,000 m", 0.0, 1000.0, 0.0),
        ("Ray of 2,000 m from 450 m up", 450.0, 2000.0, -20.0),
    ] {
        let ends = |ray: usize| {
            let (eye, heading) = eyes[ray];
            [eye + Vec3::Y * start, eye + Vec3::new(heading.x * reach, end, heading.y * reach)]
        };
        let one_by_one = || (0..COUNT).map(ends).filter_map(|[from, to]| surface.segment_cast(from, to)).count();
        table.time(job, each(best_of(7, one_by_one)));
        let in_one_array = each(best_of(7, || surface.segment_casts(COUNT, ends)));
        let on_pages = each(best_of(7, || paged.segment_casts(COUNT, ends)));
        table.compare("  in a batch, on pages", on_pages, &[("one array", in_one_array)]);
    }
}

fn time_edit(table: &Table, field: &mut Heightfield) {
    let rect = SampleRect::new(field.size() / 2 + 3, UVec2::splat(32));
    table.time("A 32 x 32 edit", best_of(200, || field.set_region(rect, &[7.0; 1024])));
}
