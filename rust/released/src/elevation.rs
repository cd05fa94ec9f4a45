//! The released items of `quadland-elevation`.

use std::fmt::{Debug, Display};
use std::io::{Read, Seek};
use std::path::Path;

use glam::{UVec2, Vec2};
use quadland_elevation::*;

const _: u64 = MAX_SAMPLES;
const _: u32 = MAX_SIDE;

functions! {
    from_pixels(pixels: &[u8], size: UVec2, sample_type: SampleType, channels: usize, options: &Options)
        -> Result<Elevation, Error>;
    read(source: &mut dyn Source, name: &str, options: &Options) -> Result<Elevation, Error>;
    read_file(path: &Path, options: &Options) -> Result<Elevation, Error>;
    wants_projection(name: &str) -> bool;
}

traits! {
    [] ByteOrder => [Clone + Copy + Debug + Eq + PartialEq + Send + Sync];
    [] Elevation => [Clone + Debug + PartialEq + Send + Sync];
    [] Encoding => [Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync];
    [] Error => [Debug + Display + From<std::io::Error> + Send + Sync + std::error::Error];
    [] Missing => [Clone + Copy + Debug + Default + Eq + PartialEq + Send + Sync];
    [] Options => [Clone + Debug + Default + PartialEq + Send + Sync];
    [] SampleType => [Clone + Copy + Debug + Eq + PartialEq + Send + Sync];
    [T: Read + Seek] T => [Source];
}

fields! {
    [] ByteOrder => ByteOrder::Little => ();
    [] ByteOrder => ByteOrder::Big => ();
    [] Elevation => Elevation { size, heights, cell_size, .. } => (size: UVec2, heights: Vec<f32>,
        cell_size: Option<Vec2>);
    [] Encoding => Encoding::Grey => ();
    [] Encoding => Encoding::Terrarium => ();
    [] Encoding => Encoding::TerrainRgb => ();
    [] Error => Error::Io(value) => (value: std::io::Error);
    [] Error => Error::Empty => ();
    [] Error => Error::CutOff => ();
    [] Error => Error::Unrecognised(value) => (value: String);
    [] Error => Error::Damaged(value) => (value: String);
    [] Error => Error::Unsupported(value) => (value: String);
    [] Error => Error::TooLarge(value, second) => (value: u64, second: u64);
    [] Error => Error::TooSmall(value, second) => (value: u64, second: u64);
    [] Error => Error::OutOfMemory(value, second) => (value: u64, second: u64);
    [] Error => Error::Color => ();
    [] Error => Error::WrongLength(value) => (value: String);
    [] Error => Error::InvalidOption { name, rule } => (name: &'static str, rule: String);
    [] Error => Error::AllMissing => ();
    [] Missing => Missing::Fill => ();
    [] Missing => Missing::Hole => ();
    [] Options => Options { height_range, cell_size, encoding, size, sample_type, byte_order, nodata_value, nodata,
        projection, .. } => (height_range: Vec2, cell_size: Option<Vec2>, encoding: Encoding, size: Option<UVec2>,
        sample_type: Option<SampleType>, byte_order: Option<ByteOrder>, nodata_value: Option<f64>, nodata: Missing,
        projection: Option<String>);
    [] SampleType => SampleType::U8 => ();
    [] SampleType => SampleType::I8 => ();
    [] SampleType => SampleType::U16 => ();
    [] SampleType => SampleType::I16 => ();
    [] SampleType => SampleType::U32 => ();
    [] SampleType => SampleType::I32 => ();
    [] SampleType => SampleType::I64 => ();
    [] SampleType => SampleType::F16 => ();
    [] SampleType => SampleType::F32 => ();
    [] SampleType => SampleType::F64 => ();
}

variants! {
    ByteOrder => (ByteOrder::Little | ByteOrder::Big);
}
