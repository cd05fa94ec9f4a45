//! Writers of test files.

mod tiff;

use std::io::{Cursor, Write};

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage, f16};
use flate2::write::{GzEncoder, ZlibEncoder};
use image::codecs::bmp::BmpEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::tga::TgaEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder};
use png::{BitDepth, ColorType, Info};
use quadland_elevation::{ByteOrder, SampleType};
use zip::write::SimpleFileOptions;

pub use self::tiff::{Chunking, Field, Tiff};

/// Columns and rows.
pub type Size = (usize, usize);

pub fn raw(values: &[f64], sample_type: SampleType, order: ByteOrder) -> Vec<u8> {
    let mut file = Vec::new();
    for &value in values {
        let start = file.len();
        match sample_type {
            SampleType::U8 => file.push(value as u8),
            SampleType::I8 => file.extend((value as i8).to_le_bytes()),
            SampleType::U16 => file.extend((value as u16).to_le_bytes()),
            SampleType::I16 => file.extend((value as i16).to_le_bytes()),
            SampleType::U32 => file.extend((value as u32).to_le_bytes()),
            SampleType::I32 => file.extend((value as i32).to_le_bytes()),
            SampleType::I64 => file.extend((value as i64).to_le_bytes()),
            SampleType::F16 => file.extend(f16::from_f64(value).to_le_bytes()),
            SampleType::F32 => file.extend((value as f32).to_le_bytes()),
            _ => file.extend(value.to_le_bytes()),
        }
        if order == ByteOrder::Big {
            file[start..].reverse();
        }
    }
    file
}

pub fn hgt(heights: &[f64]) -> Vec<u8> {
    raw(heights, SampleType::I16, ByteOrder::Big)
}

pub fn ascii((columns, rows): Size, heights: &[f64]) -> String {
    let header = format!(
        "ncols {columns}\nnrows {rows}\nxllcorner 500000\nyllcorner 4000000\ncellsize 2.5\nNODATA_value -9999\n"
    );
    heights
        .chunks(columns)
        .fold(header, |text, row| text + &row.iter().map(f64::to_string).collect::<Vec<_>>().join(" ") + "\n")
}

pub fn png(size: Size, color: ColorType, depth: BitDepth, values: &[f64]) -> Vec<u8> {
    png_with(size, color, depth, values, |_| ())
}

/// `values` are bytes at the depths under 8.
pub fn png_with(
    size: Size,
    color: ColorType,
    depth: BitDepth,
    values: &[f64],
    change: impl FnOnce(&mut Info),
) -> Vec<u8> {
    let mut info = Info::with_size(size.0 as u32, size.1 as u32);
    (info.color_type, info.bit_depth) = (color, depth);
    change(&mut info);
    let bytes = raw(values, if depth == BitDepth::Sixteen { SampleType::U16 } else { SampleType::U8 }, ByteOrder::Big);
    let (is_interlaced, mut file) = (info.interlaced, Vec::new());
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    if is_interlaced {
        writer.write_chunk(png::chunk::IDAT, &zlib(&interlace(size, &bytes))).unwrap();
    } else {
        writer.write_image_data(&bytes).unwrap();
    }
    drop(writer);
    file
}

/// Unfiltered lines, in the seven passes that the PNG standard draws as this pattern.
fn interlace((columns, rows): Size, bytes: &[u8]) -> Vec<u8> {
    const PASS: [&[u8; 8]; 8] =
        [b"16462646", b"77777777", b"56565656", b"77777777", b"36463646", b"77777777", b"56565656", b"77777777"];
    let pixels: Vec<&[u8]> = bytes.chunks(bytes.len() / (columns * rows)).collect();
    let line = |pass: u8, z: usize| -> Vec<u8> {
        (0..columns).filter(|x| PASS[z % 8][x % 8] == pass).flat_map(|x| pixels[z * columns + x]).copied().collect()
    };
    let lines = (b'1'..=b'7').flat_map(|pass| (0..rows).map(move |z| line(pass, z))).filter(|line| !line.is_empty());
    lines.flat_map(|line| [vec![0], line].concat()).collect()
}

pub fn jpeg(size: Size, values: &[f64]) -> Vec<u8> {
    let mut file = Vec::new();
    encode(JpegEncoder::new_with_quality(&mut file, 95), size, values);
    file
}

pub fn webp(size: Size, values: &[f64]) -> Vec<u8> {
    let mut file = Vec::new();
    encode(WebPEncoder::new_lossless(&mut file), size, values);
    file
}

pub fn bmp(size: Size, values: &[f64]) -> Vec<u8> {
    let mut file = Vec::new();
    encode(BmpEncoder::new(&mut file), size, values);
    file
}

pub fn tga(size: Size, values: &[f64]) -> Vec<u8> {
    let mut file = Vec::new();
    encode(TgaEncoder::new(&mut file), size, values);
    file
}

pub fn pgm((columns, rows): Size, white: u16, values: &[f64]) -> Vec<u8> {
    let samples = raw(values, if white > 255 { SampleType::U16 } else { SampleType::U8 }, ByteOrder::Big);
    [format!("P5\n{columns} {rows}\n{white}\n").into_bytes(), samples].concat()
}

/// From 60 degrees south and 10.5 east, with cells of 6 by 3 seconds.
pub fn dted((columns, rows): Size, heights: &[f64]) -> Vec<u8> {
    let label = format!("UHL10103000E0600000S00600030{:19}{columns:04}{rows:04}", "");
    let mut file = format!("{label:3428}").into_bytes();
    for column in 0..columns {
        file.extend([0xaa, 0, 0, 0, 0, 0, 0, 0]);
        for height in (0..rows).rev().map(|row| heights[row * columns + column]) {
            file.extend((height.abs() as u16 | u16::from(height < 0.0) << 15).to_be_bytes());
        }
        file.extend([0; 4]);
    }
    file
}

pub fn xyz(columns: usize, heights: &[f64]) -> String {
    let line =
        |(index, height)| format!("{} {} {height}\n", 500_000 + index % columns * 2, 4_000_000 - index / columns * 2);
    heights.iter().enumerate().map(line).collect()
}

fn encode(encoder: impl ImageEncoder, (columns, rows): Size, values: &[f64]) {
    use ExtendedColorType::{L8, La8, Rgb8, Rgba8};
    let color = [L8, La8, Rgb8, Rgba8][values.len() / (columns * rows) - 1];
    encoder.write_image(&raw(values, SampleType::U8, ByteOrder::Big), columns as u32, rows as u32, color).unwrap();
}

pub fn exr(
    size: Size,
    sample_type: SampleType,
    encoding: exr::image::Encoding,
    channels: &[(&str, &[f64])],
) -> Vec<u8> {
    let channel = |&(name, values): &(&str, &[f64])| {
        let samples = match sample_type {
            SampleType::F16 => FlatSamples::F16(values.iter().copied().map(f16::from_f64).collect()),
            _ => FlatSamples::F32(values.iter().map(|&value| value as f32).collect()),
        };
        AnyChannel::new(name, samples)
    };
    let image = Image::from_encoded_channels(size, encoding, AnyChannels::sort(channels.iter().map(channel).collect()));
    let mut file = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    file.into_inner()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// One file of each kind of reader, with its name. The heights are whole, and from 0 to 255.
pub fn one_of_each(side: usize, heights: &[f64]) -> Vec<(&'static str, Vec<u8>)> {
    let size = (side, side);
    let rgba = crate::with_bands(heights, |height| [height, height, height, 255.0]);
    let rgb = crate::with_bands(heights, |height| [height; 3]);
    let tiff = |sample_type, values, change: fn(&mut Tiff)| {
        let mut tiff = Tiff::new(size, sample_type, values).in_utm();
        change(&mut tiff);
        tiff.write()
    };
    vec![
        ("grey.png", png(size, ColorType::Grayscale, BitDepth::Sixteen, heights)),
        ("interlaced.png", png_with(size, ColorType::Rgba, BitDepth::Sixteen, &rgba, |info| info.interlaced = true)),
        ("photo.jpg", jpeg(size, &rgb)),
        ("lossless.webp", webp(size, &rgba)),
        ("palette.bmp", bmp(size, heights)),
        ("runs.tga", tga(size, &rgb)),
        ("words.pgm", pgm(size, 1000, heights)),
        ("tile.dt1", dted(size, heights)),
        ("points.xyz", xyz(side, heights).into_bytes()),
        ("one_strip.tif", tiff(SampleType::F64, &rgba, |_| ())),
        ("lzw.tif", tiff(SampleType::I16, heights, |tiff| (tiff.compression, tiff.predictor) = (5, 2))),
        ("zstd.tif", tiff(SampleType::F32, heights, |tiff| (tiff.compression, tiff.predictor) = (50000, 3))),
        (
            "tiles.tif",
            tiff(SampleType::I32, heights, |tiff| (tiff.compression, tiff.chunking) = (8, Chunking::Tiles(16))),
        ),
        ("big.tif", tiff(SampleType::U8, heights, |tiff| (tiff.compression, tiff.is_big) = (32773, true))),
        ("planes.tif", tiff(SampleType::U16, &rgb, |tiff| (tiff.photometric, tiff.is_planar) = (2, true))),
        (
            "lines.exr",
            exr(size, SampleType::F32, exr::image::Encoding::SMALL_LOSSLESS, &[("Y", heights), ("A", heights)]),
        ),
        ("tiles.exr", exr(size, SampleType::F16, exr::image::Encoding::FAST_LOSSLESS, &[("R", heights)])),
        ("N10E010.hgt", hgt(heights)),
        ("N10E010.hgt.zip", zip(&[("N10E010.hgt", &hgt(heights))])),
        ("N10E010.hgt.gz", gzip(&hgt(heights))),
        ("grid.asc", ascii(size, heights).into_bytes()),
        ("words.r16", raw(heights, SampleType::U16, ByteOrder::Big)),
        ("floats.r32", raw(heights, SampleType::F32, ByteOrder::Little)),
    ]
}
