//! DTED: after three headers, a record for each column, from south to north, in metres as a sign and a magnitude.

use std::io::Read;

use glam::{DVec2, UVec2};

use super::{Context, Header, Input, Start, Values, Whole};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::pixels::{Conversion, require_grey};
use crate::place::{Frame, System};

const LABEL_BYTES: usize = 80;
/// The user header label, the data set identification and the accuracy record.
const HEADER_BYTES: usize = LABEL_BYTES + 648 + 2700;
const RECORD_START: u8 = 0xaa;
const BYTES_BEFORE_HEIGHTS: usize = 8;
const CHECKSUM_BYTES: usize = 4;
const VOID: f64 = -32767.0;

pub(super) fn has_signature(head: &[u8]) -> bool {
    user_header(head).is_some()
}

/// The user header label and its offset. Tiles from tape have up to two labels before it.
fn user_header(head: &[u8]) -> Option<(usize, &[u8])> {
    let labels = head.chunks_exact(LABEL_BYTES).take(3).enumerate();
    let (index, label) = { labels }.find(|(_, label)| !label.starts_with(b"VOL") && !label.starts_with(b"HDR"))?;
    (label.starts_with(b"UHL1") && label[4..11].iter().all(u8::is_ascii_digit)).then_some((index * LABEL_BYTES, label))
}

pub(super) fn open(start: &Start, context: &Context) -> Result<Header> {
    require_grey(context.options.encoding)?;
    let unreadable = || Error::damaged("its user header label cannot be read");
    let (offset, label) = user_header(&start.head).ok_or_else(unreadable)?;
    let (south_west, cell, size) = read_label(label).ok_or_else(unreadable)?;
    let size = Grid::check_size(size.x.into(), size.y.into())?;
    let first_record = offset + HEADER_BYTES;
    if start.length < (first_record + size.x as usize * record_bytes(size)) as u64 {
        return Err(Error::CutOff);
    }
    let frame = Frame::north_up(south_west + DVec2::Y * cell.y * f64::from(size.y - 1), cell).of_points();
    let description =
        Description { frame: Some(frame), system: Some(System::wgs84()), nodata: Some(VOID), ..Description::default() };
    let decoder = Whole(move |input: &mut Input, conversion: &Conversion| {
        input.seek_relative(first_record as i64)?;
        decode(input, size, conversion)
    });
    Ok(Header::new(size, Values::Heights, description, decoder))
}

/// The south-west sample and the cell, in degrees, and the size.
fn read_label(label: &[u8]) -> Option<(DVec2, DVec2, UVec2)> {
    let number = |at: usize, digits: usize| str::from_utf8(&label[at..at + digits]).ok()?.trim().parse::<u32>().ok();
    let angle = |at: usize| {
        let seconds = number(at, 3)? * 3600 + number(at + 3, 2)? * 60 + number(at + 5, 2)?;
        Some(f64::from(seconds) / if b"SW".contains(&label[at + 7]) { -3600.0 } else { 3600.0 })
    };
    let tenths_of_seconds = UVec2::new(number(20, 4)?, number(24, 4)?);
    let size = UVec2::new(number(47, 4)?, number(51, 4)?);
    Some((DVec2::new(angle(4)?, angle(12)?), tenths_of_seconds.as_dvec2() / 36_000.0, size))
}

fn record_bytes(size: UVec2) -> usize {
    BYTES_BEFORE_HEIGHTS + 2 * size.y as usize + CHECKSUM_BYTES
}

fn decode(input: &mut Input, size: UVec2, conversion: &Conversion) -> Result<Grid> {
    let mut grid = Grid::new(size.x.into(), size.y.into())?;
    let mut record = vec![0; record_bytes(size)];
    for column in 0..grid.columns {
        input.read_exact(&mut record)?;
        if record[0] != RECORD_START {
            return Err(Error::Damaged(format!("the record of column {column} does not start as one")));
        }
        for (row, &stored) in (0..grid.rows).rev().zip(record[BYTES_BEFORE_HEIGHTS..].as_chunks().0) {
            grid.row_mut(row)[column] = conversion.height(value(stored));
        }
    }
    Ok(grid)
}

fn value(stored: [u8; 2]) -> f64 {
    let plain = i16::from_be_bytes(stored);
    let value = if plain < 0 { -f64::from(plain & i16::MAX) } else { f64::from(plain) };
    // Some producers write two's complement, which would read as ground deeper than any sea.
    if value < -16_000.0 && value != VOID { plain.into() } else { value }
}
