//! PNG, JPEG, WebP and EXR.

use exr::image::Encoding as ExrEncoding;
use glam::UVec2;
use png::BitDepth::{Eight, Sixteen, Two};
use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
use quadland_elevation::{ByteOrder, Encoding, Missing, Options, SampleType, from_pixels};

use crate::{assert_heights, assert_refused, options, read, scaled, whole_hills, with_bands, with_holes, write};

const SIZE: (usize, usize) = (37, 21);

fn shades(white: f64) -> Vec<f64> {
    whole_hills(SIZE.0, SIZE.1, 0.0, white)
}

#[test]
fn sixteen_bits_survive_with_and_without_gamma() {
    let values: Vec<f64> = (0..512).map(|index| f64::from(30_000 + index % 256)).collect();
    let [plain, with_gamma] = [None, Some(png::ScaledFloat::new(0.45455))].map(|gamma| {
        let file = write::png_with((256, 2), Grayscale, Sixteen, &values, |info| info.source_gamma = gamma);
        assert_eq!(file.windows(4).any(|name| name == b"gAMA"), gamma.is_some());
        read(file, "ramp.png", &Options::default())
    });
    assert_eq!(plain, with_gamma);
    assert!(plain.heights[..256].is_sorted_by(|a, b| a < b));
    assert_heights(&plain, &scaled(&values, 100.0 / 65_535.0), 1e-5);
}

#[test]
fn grey_is_the_same_in_every_colour_type() {
    for (depth, white) in [(Eight, 255.0), (Sixteen, 65_535.0)] {
        let shades = shades(white);
        let forms = [
            (Grayscale, shades.clone()),
            (GrayscaleAlpha, with_bands(&shades, |shade| [shade, white - shade])),
            (Rgb, with_bands(&shades, |shade| [shade; 3])),
            (Rgba, with_bands(&shades, |shade| [shade, shade, shade, 0.0])),
        ];
        for ((color, values), interlaced) in forms.iter().flat_map(|form| [(form, false), (form, true)]) {
            let file = write::png_with(SIZE, *color, depth, values, |info| info.interlaced = interlaced);
            assert_heights(&read(file, "grey.png", &Options::default()), &scaled(&shades, 100.0 / white), 1e-5);
        }
    }
}

#[test]
fn interlaced_pictures_too_small_for_some_passes() {
    for size in [(2, 2), (3, 5), (5, 2), (9, 4)] {
        let shades = whole_hills(size.0, size.1, 0.0, 65_535.0);
        let file = write::png_with(size, Grayscale, Sixteen, &shades, |info| info.interlaced = true);
        assert_heights(&read(file, "small.png", &Options::default()), &scaled(&shades, 100.0 / 65_535.0), 1e-5);
    }
}

#[test]
fn a_palette_gives_its_shades_and_few_bits_span_the_range() {
    let palette = vec![255, 255, 255, 0, 0, 0, 51, 51, 51];
    let file =
        write::png_with((2, 2), Indexed, Eight, &[0.0, 1.0, 2.0, 0.0], |info| info.palette = Some(palette.into()));
    assert_heights(&read(file, "palette.png", &Options::default()), &[100.0, 0.0, 20.0, 100.0], 1e-5);
    let file = write::png((4, 2), Grayscale, Two, &[f64::from(0b00_01_10_11); 2]);
    let range = options(|options| options.height_range = [-3.0, 0.0].into());
    assert_heights(&read(file, "coarse.png", &range), &[-3.0, -2.0, -1.0, 0.0].repeat(2), 1e-5);
}

#[test]
fn a_transparent_shade_is_nodata() {
    for (depth, white) in [(Eight, 255.0), (Sixteen, 65_535.0)] {
        let file = write::png_with((2, 2), Grayscale, depth, &[7.0, 0.0, white, 0.0], |info| {
            info.trns = Some(vec![0, 7].into())
        });
        assert_heights(&read(file, "voids.png", &with_holes()), &[f64::NAN, 0.0, 100.0, 0.0], 0.0);
    }
}

#[test]
fn tile_encodings_give_metres() {
    let pixels = [[128, 0, 0, 255], [127, 255, 128, 255], [1, 134, 160, 255], [0, 0, 0, 0]].concat();
    let pixels: Vec<f64> = pixels.into_iter().map(f64::from).collect();
    let expected = [
        (Encoding::Terrarium, [0.0, -0.5, -32_377.375, f64::NAN]),
        (Encoding::TerrainRgb, [828_860.8, 828_848.0, 0.0, f64::NAN]),
    ];
    let wide = write::png((2, 2), Rgba, Sixteen, &scaled(&pixels, 257.0));
    for file in [write::png((2, 2), Rgba, Eight, &pixels), wide, write::webp((2, 2), &pixels)] {
        assert_refused(&file, "tile", &Options::default(), &["colour", "`encoding`", "terrarium", "terrain_rgb"]);
        for (encoding, heights) in expected {
            let options = options(|options| (options.encoding, options.nodata) = (encoding, Missing::Hole));
            assert_heights(&read(&file, "tile", &options), &heights, 0.0);
        }
    }
}

#[test]
fn an_encoding_needs_colours() {
    let terrarium = options(|options| options.encoding = Encoding::Terrarium);
    assert_refused(write::png((2, 2), Grayscale, Eight, &[0.0; 4]), "grey.png", &terrarium, &["`encoding`", "RGB"]);
    assert_refused(write::ascii((2, 2), &[0.0; 4]), "grid.asc", &terrarium, &["`encoding`", "RGB"]);
}

#[test]
fn jpeg_and_webp() {
    let shades = shades(255.0);
    for values in [shades.clone(), with_bands(&shades, |shade| [shade; 3])] {
        let heights = scaled(&shades, 100.0 / 255.0);
        assert_heights(&read(write::jpeg(SIZE, &values), "a.jpg", &Options::default()), &heights, 1.5);
        assert_heights(&read(write::webp(SIZE, &values), "a.webp", &Options::default()), &heights, 1e-5);
    }
    let coloured = write::jpeg(SIZE, &with_bands(&shades, |shade| [shade, 200.0, 10.0]));
    assert_refused(coloured, "a.jpg", &Options::default(), &["`encoding`"]);
}

#[test]
fn a_thumbnail_does_not_hide_that_a_jpeg_is_cut_off() {
    let (photo, thumbnail) = (write::jpeg(SIZE, &shades(255.0)), write::jpeg((2, 2), &[0.0; 4]));
    let segment = [&[0xff, 0xe1][..], &(thumbnail.len() as u16 + 2).to_be_bytes(), &thumbnail].concat();
    let file = [&photo[..2], &segment, &photo[2..]].concat();
    assert_eq!(read(&file, "a.jpg", &Options::default()), read(&photo, "a.jpg", &Options::default()));
    assert_refused(&file[..file.len() - 20], "a.jpg", &Options::default(), &["cut off"]);
}

#[test]
fn exr_channels_are_metres_unclamped() {
    let (heights, ones, zeros) = (&shades(2000.0)[..], &[1.0; 37 * 21][..], &[0.0; 37 * 21][..]);
    let layouts: [&[(&str, &[f64])]; 7] = [
        &[("Y", heights)],
        &[("R", heights)],
        &[("Y", heights), ("A", ones)],
        &[("R", heights), ("G", heights), ("B", heights)],
        &[("R", heights), ("G", zeros), ("B", zeros), ("A", ones)],
        &[("terrain.R", heights), ("terrain.G", zeros)],
        &[("height", heights), ("A", ones)],
    ];
    let small_tiles =
        ExrEncoding { blocks: exr::image::Blocks::Tiles((16, 8).into()), ..ExrEncoding::SMALL_FAST_LOSSLESS };
    for (channels, sample_type) in
        layouts.iter().flat_map(|layout| [(layout, SampleType::F16), (layout, SampleType::F32)])
    {
        for encoding in
            [ExrEncoding::UNCOMPRESSED, ExrEncoding::FAST_LOSSLESS, ExrEncoding::SMALL_LOSSLESS, small_tiles]
        {
            assert_heights(
                &read(write::exr(SIZE, sample_type, encoding, channels), "a.exr", &Options::default()),
                heights,
                0.0,
            );
        }
    }
    let file = |channels: &[_]| write::exr(SIZE, SampleType::F32, ExrEncoding::UNCOMPRESSED, channels);
    assert_refused(file(&[("R", heights), ("G", ones), ("B", zeros)]), "sky.exr", &Options::default(), &["colour"]);
    assert_refused(file(&[("U", heights), ("V", ones)]), "flow.exr", &Options::default(), &["Y or R"]);
}

#[test]
fn decoded_pixels_follow_the_same_rules() {
    let convert = |values: &[f64], sample_type, channels| {
        from_pixels(
            &write::raw(values, sample_type, ByteOrder::Little),
            UVec2::splat(2),
            sample_type,
            channels,
            &with_holes(),
        )
    };
    assert_heights(&convert(&[0.0, 51.0, 255.0, 0.0], SampleType::U8, 1).unwrap(), &[0.0, 20.0, 100.0, 0.0], 1e-5);
    let floats = [-5.0, 2000.0, f64::NAN, 0.5];
    assert_heights(&convert(&with_bands(&floats, |height| [height; 3]), SampleType::F16, 3).unwrap(), &floats, 0.0);
    assert!(convert(&[0.0; 3], SampleType::U8, 1).is_err());
    assert!(convert(&[], SampleType::U8, 0).is_err());
}

#[test]
fn bmp_tga_and_pgm_by_name_or_by_content() {
    let shades = whole_hills(21, 10, 0.0, 255.0);
    let grey_as_rgb = with_bands(&shades, |shade| [shade; 3]);
    let files = [
        ("a.bmp", write::bmp((21, 10), &shades)),
        ("a.BMP", write::bmp((21, 10), &grey_as_rgb)),
        ("a.tga", write::tga((21, 10), &shades)),
        ("a.tga", write::tga((21, 10), &with_bands(&shades, |shade| [shade, shade, shade, 0.0]))),
        ("a.pgm", write::pgm((21, 10), 255, &shades)),
    ];
    for (name, file) in files {
        for name in [name, ""] {
            assert_heights(&read(&file, name, &Options::default()), &scaled(&shades, 100.0 / 255.0), 1e-4);
        }
    }
}

#[test]
fn a_pgm_chooses_its_own_white() {
    for white in [100, 1000, 65_535] {
        let shades = whole_hills(21, 10, 0.0, white.into());
        let words: String = shades.iter().map(|shade| format!("{shade} ")).collect();
        for file in [write::pgm((21, 10), white, &shades), format!("P2\n# made\n21 10\n{white}\n{words}").into()] {
            assert_heights(&read(file, "a.pgm", &Options::default()), &scaled(&shades, 100.0 / f64::from(white)), 1e-5);
        }
    }
}
