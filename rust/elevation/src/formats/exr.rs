//! OpenEXR, a block at a time. Its values are metres.

use exr::block::UncompressedBlock;
use exr::block::reader::ChunksReader;
use exr::math::Vec2;
use exr::meta::BlockDescription;
use exr::meta::attribute::{self, ChannelList};
use exr::meta::header::Header as Part;
use glam::UVec2;

use super::{Context, Header, Input, Streamed, Values};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::pixels::{Conversion, grey, require_grey};
use crate::sample::{ByteOrder, SampleType};

pub(super) fn open(input: &mut Input, context: &Context) -> Result<Header> {
    require_grey(context.options.encoding)?;
    let reader = exr::block::read(input, false).map_err(explain)?;
    let Vec2(columns, rows) = reader.headers()[find_heights(reader.headers())?.0].layer_size;
    let size = Grid::check_size(columns as u64, rows as u64)?;
    Ok(Header::new(size, Values::Heights, Description::default(), Streamed(decode)))
}

/// The index of the part that holds the heights, and of its channels that do.
fn find_heights(parts: &[Part]) -> Result<(usize, Vec<usize>)> {
    parts.iter().try_for_each(check_header)?;
    let found = parts.iter().enumerate().find_map(|(index, part)| Some((index, height_channels(&part.channels)?)));
    found.ok_or_else(|| Error::Unsupported("an EXR with several channels, none of them named Y or R,".to_owned()))
}

fn decode(input: &mut Input, conversion: &Conversion, grid: &mut Grid) -> Result<()> {
    let reader = exr::block::read(input, false).map_err(explain)?;
    let (part, wanted) = find_heights(reader.headers())?;
    let (size, channels) = (reader.headers()[part].layer_size, reader.headers()[part].channels.clone());

    grid.expect_size(UVec2::new(size.x() as u32, size.y() as u32))?;
    let full_detail = reader.filter_chunks(false, |_, _, block| block.layer == part && block.level == Vec2(0, 0));
    let mut samples_read = 0;
    for block in full_detail.map_err(explain)?.sequential_decompressor(true) {
        let block = block.map_err(explain)?;
        let end = block.index.pixel_position + block.index.pixel_size;
        if block.index.layer != part || end.x() > size.x() || end.y() > size.y() {
            return Err(Error::damaged("a block lies outside the picture"));
        }
        copy_block(&block, &channels, &wanted, conversion, grid)?;
        samples_read += block.index.pixel_size.area();
    }
    if samples_read == size.area() { Ok(()) } else { Err(Error::damaged("its blocks do not cover the picture")) }
}

fn check_header(header: &Part) -> Result<()> {
    let size = header.layer_size;
    Grid::check_size(size.x() as u64, size.y() as u64)?;
    if header.deep || header.channels.list.iter().any(|channel| channel.sampling != Vec2(1, 1)) {
        return Err(Error::Unsupported("an EXR with deep or subsampled channels".to_owned()));
    }
    match header.blocks {
        BlockDescription::Tiles(tiles) if tiles.tile_size.x().min(tiles.tile_size.y()) == 0 => {
            Err(Error::damaged("its tiles are empty"))
        }
        _ => Ok(()),
    }
}

/// The indices of the channel that holds heights, or of red, green and blue.
fn height_channels(channels: &ChannelList) -> Option<Vec<usize>> {
    let names: Vec<String> = channels.list.iter().map(|channel| channel.name.to_string().to_uppercase()).collect();
    let named = |name: &str| {
        let in_a_layer = || names.iter().position(|full| full.rsplit('.').next() == Some(name));
        names.iter().position(|full| full == name).or_else(in_a_layer)
    };
    let only_one = || {
        let mut others = (0..names.len()).filter(|&index| Some(index) != named("A"));
        others.next().filter(|_| others.next().is_none())
    };
    match (named("Y"), named("R"), named("G"), named("B")) {
        (None, Some(red), Some(green), Some(blue)) => Some(vec![red, green, blue]),
        (luminance, red, ..) => luminance.or(red).or_else(only_one).map(|index| vec![index]),
    }
}

fn copy_block(
    block: &UncompressedBlock,
    channels: &ChannelList,
    wanted: &[usize],
    conversion: &Conversion,
    grid: &mut Grid,
) -> Result<()> {
    let mut lines = vec![Vec::new(); wanted.len()];
    for line in block.lines(channels) {
        let channel = line.location.channel;
        if let Some(slot) = wanted.iter().position(|&index| index == channel) {
            let sample_type = match channels.list[channel].sample_type {
                attribute::SampleType::F16 => SampleType::F16,
                attribute::SampleType::F32 => SampleType::F32,
                attribute::SampleType::U32 => SampleType::U32,
            };
            sample_type.decode(line.value, ByteOrder::NATIVE, &mut lines[slot]);
        }
        // A row's channels follow each other, so after the last one the row is whole.
        if channel + 1 == channels.list.len() {
            let Vec2(first_column, row) = line.location.position;
            for (x, height) in grid.row_mut(row)[first_column..][..line.location.sample_count].iter_mut().enumerate() {
                *height = conversion.height(match lines.as_slice() {
                    [red, green, blue] => grey([red[x], green[x], blue[x]], None).ok_or(Error::Color)?,
                    single => single[0][x],
                });
            }
        }
    }
    Ok(())
}

fn explain(error: exr::error::Error) -> Error {
    match error {
        exr::error::Error::Io(error) => error.into(),
        exr::error::Error::NotSupported(feature) => Error::Unsupported(format!("this EXR's form ({feature})")),
        // The library's words for an early end.
        exr::error::Error::Invalid(cause) if cause.contains("missing bytes") => Error::CutOff,
        other => Error::damaged(other),
    }
}
