//! The texture tiles.

use glam::{UVec2, Vec2};
use quadland_cdlod::{Heightfield, Region, SampleRect, TileLayout};

use crate::scenes::rough_map;

fn pictures(layout: &TileLayout, layer: u32, field: &Heightfield) -> (Vec<u8>, Vec<u8>) {
    let (mut heights, mut slopes) = (vec![0; layout.height_bytes()], vec![0; layout.slope_bytes()]);
    layout.write(layer, field, &mut heights, &mut slopes);
    (heights, slopes)
}

fn from_half(bytes: [u8; 2]) -> f32 {
    let bits = u16::from_le_bytes(bytes);
    let magnitude = (1.0 + f32::from(bits & 1023) / 1024.0) * 2f32.powi(i32::from(bits >> 10 & 31) - 15);
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

#[test]
fn every_map_fits_the_layer_and_size_limits_of_the_weakest_device() {
    for cells in [[1, 1], [99, 36], [8192, 8192], [16_384, 16_384], [16_384, 2], [131_072, 4095], [23_000, 23_000]] {
        let layout = TileLayout::new(Region::new(cells.into()), 256);
        assert!(layout.layer_count() <= 256 && layout.height_texels().max_element() <= 4096, "{layout:?}");
        assert!((layout.tiles() * layout.tile_cells()).cmpge(cells.into()).all(), "{layout:?}");
    }
}

#[test]
fn usual_maps_share_one_tile_size_and_take_under_five_and_a_half_bytes_a_sample() {
    for max_layers in [256, 2048] {
        let layout_of = |side: u32| TileLayout::new(Region::new(UVec2::splat(side - 1)), max_layers);
        for side in [1024, 1025, 4096, 4097, 8192] {
            let layout = layout_of(side);
            assert_eq!(layout.tile_cells(), layout_of(1024).tile_cells());
            let bytes = layout.layer_count() as usize * (layout.height_bytes() + layout.slope_bytes());
            assert!(bytes as f64 <= 5.5 * f64::from(side * side));
        }
    }
}

#[test]
fn tiles_hold_every_sample_and_mark_the_holes() {
    let mut field = rough_map(UVec2::new(600, 258), 3);
    for hole in [[0, 0], [255, 256], [257, 10], [599, 257]] {
        field.set_region(SampleRect::new(hole.into(), UVec2::ONE), &[f32::NAN]).unwrap();
    }
    let layout = TileLayout::new(Region::of(&field), 2048);
    assert_eq!(layout.tiles(), UVec2::new(3, 2));

    for (layer, tile) in SampleRect::new(UVec2::ZERO, layout.tiles()).samples().enumerate() {
        let (heights, _) = pictures(&layout, layer as u32, &field);
        let texels = SampleRect::new(UVec2::ZERO, layout.height_texels()).samples().zip(heights.as_chunks().0);
        for (texel, &bytes) in texels {
            assert!(f32::from_le_bytes(bytes).is_finite());
            let sample = (tile * layout.tile_cells() + texel).wrapping_sub(UVec2::ONE);
            if sample.cmplt(field.size()).all() {
                let expected = field.filled_sample(sample).to_bits() & !1 | u32::from(field.is_hole(sample));
                assert_eq!(u32::from_le_bytes(bytes), expected, "at {sample}");
            }
        }
    }
}

#[test]
fn a_ramp_has_its_slope_in_every_mipmap() {
    for size in [UVec2::new(2, 2), UVec2::new(65, 5), UVec2::new(257, 257)] {
        let heights = SampleRect::new(UVec2::ZERO, size).samples().map(|at| 0.3 * at.x as f32 - 700.0 * at.y as f32);
        let field = Heightfield::new(size, heights.collect()).unwrap();
        let (_, slopes) = pictures(&TileLayout::new(Region::of(&field), 256), 0, &field);
        for &[a, b, c, d] in slopes.as_chunks().0 {
            let slope = Vec2::new(from_half([a, b]), from_half([c, d]));
            assert!(slope.abs_diff_eq(Vec2::new(0.3, -700.0), 0.02), "{slope} on a map of {size}");
        }
    }
}

#[test]
fn an_edit_names_exactly_the_layers_that_it_changes() {
    let mut field = rough_map(UVec2::new(515, 300), 4);
    let layout = TileLayout::new(Region::of(&field), 2048);
    let all_pictures =
        |field: &_| (0..layout.layer_count()).map(|layer| pictures(&layout, layer, field)).collect::<Vec<_>>();
    for x in [0, 254, 255, 256, 257, 258, 510, 511, 513, 514] {
        for z in [0, 254, 255, 257, 258, 299] {
            let before = all_pictures(&field);
            let edited = field.set_region(SampleRect::new(UVec2::new(x, z), UVec2::ONE), &[-50.0]).unwrap();
            let after = all_pictures(&field);
            let changed = (0..layout.layer_count()).filter(|&layer| before[layer as usize] != after[layer as usize]);
            assert_eq!(changed.collect::<Vec<_>>(), layout.layers_touching(edited).collect::<Vec<_>>(), "at {x}, {z}");
        }
    }
}
