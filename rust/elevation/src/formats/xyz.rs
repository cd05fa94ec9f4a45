//! XYZ text: a line for each point of a grid, in any order. It is read twice, to find the grid and to fill it.

use std::collections::HashSet;
use std::io::Read;

use csv::{ByteRecord, ReaderBuilder};
use glam::{DVec2, DVec3};

use super::words::{complain, decoded, number};
use super::{Context, Header, Input, Streamed, USUAL_NODATA, Values, Whole};
use crate::MAX_SIDE;
use crate::description::Description;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::pixels::{Conversion, require_grey};
use crate::place::Frame;

/// A comma comes last, as between other separators it is a decimal comma.
const SEPARATORS: [u8; 5] = *b";\t| ,";

const COLUMN_NAMES: [&[&str]; 3] = [
    &["x", "lon", "long", "lng", "longitude", "e", "east", "easting"],
    &["y", "lat", "latitude", "n", "north", "northing"],
    &["z", "h", "height", "elev", "elevation", "alt", "altitude", "value"],
];

/// How far a point may lie from its place in the grid, in cells. Coordinates are often rounded.
const TOLERANCE: f64 = 0.2;

/// How one file is written.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    separator: u8,
    /// The records before the first point.
    titles: usize,
    /// The fields that hold x, y and the height.
    fields: [usize; 3],
}

impl Dialect {
    /// None unless `head` is text in which a line has three numbers, and no ESRI grid with a fault in its header.
    pub fn of(head: &[u8]) -> Option<Self> {
        let mut text = Vec::new();
        decoded(head).read_to_end(&mut text).ok()?;
        let is_binary = text.iter().any(|&byte| byte < b'\t') || !text.iter().any(|byte| b"\r\n".contains(byte));
        if is_binary || text.windows(5).any(|word| word.eq_ignore_ascii_case(b"ncols")) {
            return None;
        }
        let dialects = SEPARATORS.into_iter().filter_map(|separator| Self::with_separator(&text, separator));
        dialects.min_by_key(|dialect| dialect.titles)
    }

    fn with_separator(text: &[u8], separator: u8) -> Option<Self> {
        // A line of two numbers is a point with a fault or with no height, and must not pass for a title.
        let (mut named, mut titles) = ([None; 3], 0);
        for (index, record) in records(text, separator).byte_records().map_while(Result::ok).enumerate() {
            let is_number = |&(_, field): &(usize, &[u8])| number(field).is_some();
            let numbers: Vec<usize> =
                fields(&record, separator).enumerate().filter(is_number).map(|(at, _)| at).collect();
            let [first, second, third, ..] = numbers[..] else {
                let found =
                    COLUMN_NAMES.map(|names| fields(&record, separator).position(|field| is_named(field, names)));
                named = if found[0].and(found[1]).is_some() { found } else { named };
                if numbers.len() < 2 || fields(&record, separator).count() != 3 {
                    titles = index + 1;
                }
                continue;
            };
            let fields = match named {
                // Where spaces part the fields, a name of two words shifts those after it.
                [Some(x), Some(y), z] if numbers.contains(&x) && numbers.contains(&y) => {
                    let others = numbers.iter().copied().filter(|&at| at != x && at != y);
                    let next = others.min_by_key(|&at| at < x.max(y))?;
                    [x, y, z.filter(|z| numbers.contains(z)).unwrap_or(next)]
                }
                _ if third - first == 2 => [first, second, third],
                _ => {
                    titles = index + 1;
                    continue;
                }
            };
            return Some(Self { separator, titles, fields });
        }
        None
    }

    /// Calls `visit(point, line)` for each point.
    fn read(self, input: &mut Input, mut visit: impl FnMut(DVec3, u64) -> Result<()>) -> Result<()> {
        let (mut reader, mut record) = (records(decoded(input), self.separator), ByteRecord::new());
        let mut next = |record: &mut ByteRecord| reader.read_byte_record(record).map_err(explain);
        (0..self.titles).try_for_each(|_| next(&mut record).map(drop))?;
        while next(&mut record)? {
            if fields(&record, self.separator).all(|field| field.is_empty() || field == b"\x1a") {
                continue;
            }
            let line = record.position().map_or(0, csv::Position::line);
            visit(self.point(&record, line)?, line)?;
        }
        Ok(())
    }

    fn point(self, record: &ByteRecord, line: u64) -> Result<DVec3> {
        let [Some(x), Some(y), Some(height)] = self.fields.map(|at| fields(record, self.separator).nth(at)) else {
            return Err(Error::Damaged(format!("line {line} lacks one of x, y and the height")));
        };
        let with = |mark| [x, y, height].into_iter().find(|field| field.iter().rev().skip(1).any(|&byte| byte == mark));
        if let Some(field) = with(b',').filter(|_| with(b'.').is_some()) {
            return Err(complain(line, field, "has a comma, beside a number with a decimal point"));
        }
        let fault = |field| complain(line, field, "is not a number");
        let coordinate = |field| number(field).filter(|value| value.abs() < 1e15).ok_or_else(|| fault(field));
        let height = number(height).or(height.is_empty().then_some(f64::NAN)).ok_or_else(|| fault(height))?;
        Ok(DVec3::new(coordinate(x)?, coordinate(y)?, height))
    }
}

fn records<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).comment(Some(b'#')).from_reader(text)
}

/// Any run of blanks counts as one space.
fn fields(record: &ByteRecord, separator: u8) -> impl Iterator<Item = &[u8]> {
    let is_blank = move |byte: &u8| separator == b' ' && byte.is_ascii_whitespace();
    let fields = record.iter().flat_map(move |field| field.split(is_blank));
    fields.map(<[u8]>::trim_ascii).filter(move |field| separator != b' ' || !field.is_empty())
}

/// Whether the first word of a title such as `//X` or `Height (m)` is among `names`.
fn is_named(title: &[u8], names: &[&str]) -> bool {
    let word = title.split(|byte| !byte.is_ascii_alphabetic()).find(|word| !word.is_empty()).unwrap_or_default();
    names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}

/// The evenly spaced values of one coordinate.
#[derive(Clone, Copy)]
struct Axis {
    low: f64,
    step: f64,
    count: u64,
}

impl Axis {
    fn through(bits: HashSet<u64>) -> Option<Self> {
        let mut values: Vec<f64> = bits.into_iter().map(f64::from_bits).collect();
        values.sort_by(f64::total_cmp);
        // Sums of one step can differ in their last digits from row to row.
        values.dedup_by(|a, b| (*a - *b).abs() <= 1e-11 * b.abs().max(1.0));
        let (low, high) = (*values.first()?, *values.last()?);
        let mut gaps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_by(f64::total_cmp);
        let Some(&least) = gaps.first() else { return Some(Self { low, step: 1.0, count: 1 }) };
        let single = &gaps[..gaps.partition_point(|&gap| gap < 1.6 * least)];
        let usual = single.iter().sum::<f64>() / single.len() as f64;
        let steps: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
        let axis = Self { low, step: (high - low) / steps, count: (steps as u64).saturating_add(1) };
        values.iter().all(|&value| axis.index(value).is_some()).then_some(axis)
    }

    fn index(self, value: f64) -> Option<usize> {
        let place = (value - self.low) / self.step;
        let is_on_axis =
            (place - place.round()).abs() <= TOLERANCE && (0.0..self.count as f64).contains(&place.round());
        is_on_axis.then_some(place.round() as usize)
    }
}

pub(super) fn open(input: &mut Input, dialect: Dialect, context: &Context) -> Result<Header> {
    require_grey(context.options.encoding)?;
    let ([across, up], is_by_rows) = find_grid(input, dialect)?;
    let size = Grid::check_size(across.count, up.count)?;
    let first = DVec2::new(across.low, up.low + up.step * f64::from(size.y - 1));
    let frame = Frame::north_up(first, DVec2::new(across.step, up.step));
    let description = Description { frame: Some(frame), nodata: Some(USUAL_NODATA), ..Description::default() };
    let fill = move |input: &mut Input, conversion: &Conversion, grid: &mut Grid| {
        dialect.read(input, |point, line| {
            let (column, row) = across.index(point.x).zip(up.index(point.y)).ok_or(Error::Changed)?;
            let (place, height) = (&mut grid.row_mut(size.y as usize - 1 - row)[column], conversion.height(point.z));
            if (*place - height).abs() > 0.0 {
                return Err(Error::Damaged(format!("line {line} gives a second height at {}, {}", point.x, point.y)));
            }
            *place = place.max(height);
            Ok(())
        })
    };
    if is_by_rows {
        return Ok(Header::new(size, Values::Heights, description, Streamed(fill)));
    }
    let decoder = Whole(move |input: &mut Input, conversion: &Conversion| {
        let mut grid = Grid::new(across.count, up.count)?;
        fill(input, conversion, &mut grid).map(|()| grid)
    });
    Ok(Header::new(size, Values::Heights, description, decoder))
}

/// Also tells whether the points come row by row.
fn find_grid(input: &mut Input, dialect: Dialect) -> Result<([Axis; 2], bool)> {
    let scattered = || {
        let cause = "the points are scattered, not on a regular grid; make a grid of them first, as `gdal_grid` does";
        Error::Unrecognised(cause.to_owned())
    };
    let (mut xs, mut ys) = (HashSet::new(), HashSet::new());
    let (mut points, mut in_line, mut previous) = (0.0, 0.0, DVec3::NAN);
    let mut rows_begun = 0;
    dialect.read(input, |point, _| {
        rows_begun += u64::from(point.y != previous.y);
        xs.insert(point.x.to_bits());
        ys.insert(point.y.to_bits());
        points += 1.0;
        in_line += f64::from(point.x == previous.x || point.y == previous.y);
        previous = point;
        if xs.len().max(ys.len()) > 4 * MAX_SIDE as usize { Err(scattered()) } else { Ok(()) }
    })?;
    let (across, up) = Axis::through(xs).zip(Axis::through(ys)).ok_or_else(scattered)?;
    // Any rounded coordinates lie on some fine grid, but they neither fill it nor follow its rows.
    let least_share = if in_line >= points / 2.0 { 0.002 } else { 0.25 };
    let is_filled = points >= least_share * across.count as f64 * up.count as f64;
    is_filled.then_some(([across, up], rows_begun <= up.count)).ok_or_else(scattered)
}

fn explain(error: csv::Error) -> Error {
    std::io::Error::from(error).into()
}
