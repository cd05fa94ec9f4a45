//! OpenEXR with one channel of floats, in scan lines, which every reader knows.

use std::io;

use exr::block::writer::ChunksWriter;
use exr::block::{BlockIndex, UncompressedBlock};
use exr::compression::Compression;
use exr::math::Vec2;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::{Header, LayerAttributes};
use zerocopy::IntoBytes;

use super::{Ground, Sink};

/// Its blocks divide a band.
const COMPRESSION: Compression = Compression::ZIP16;

pub(super) fn write(ground: &Ground, file: &mut dyn Sink) -> io::Result<()> {
    let ([columns, rows], block_rows) = (ground.size.as_usizevec2().to_array(), COMPRESSION.scan_lines_per_block());
    let channels = [ChannelDescription::named("Y", SampleType::F32)].into_iter().collect();
    let header = Header::new("heights".into(), (columns, rows), channels)
        .with_attributes(LayerAttributes::default())
        .with_encoding(COMPRESSION, BlockDescription::ScanLines, LineOrder::Increasing);
    let written = exr::block::write(file, [header].into_iter().collect(), true, |meta, writer| {
        let mut number = 0;
        for band in ground.blocks(ground.size.x) {
            for heights in band?.heights.chunks(columns * block_rows) {
                let (pixel_position, pixel_size) =
                    (Vec2(0, number * block_rows), Vec2(columns, heights.len() / columns));
                let index = BlockIndex { layer: 0, level: Vec2(0, 0), pixel_position, pixel_size };
                let block = UncompressedBlock { index, data: heights.as_bytes().to_vec() };
                writer.write_chunk(number, block.compress_to_chunk(&meta.headers)?)?;
                number += 1;
            }
        }
        Ok(())
    });
    written.map_err(|error| match error {
        exr::error::Error::Io(error) => error,
        other => io::Error::other(other),
    })
}
