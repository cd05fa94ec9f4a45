//! ESRI ASCII grids: a few keys with their values, then the heights as words. Line breaks mean nothing.

use std::io::Read;

use glam::{DVec2, UVec2};

use super::words::Words;
use super::{Context, Header, Input, Streamed, USUAL_NODATA, Values};
use crate::description::Description;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::pixels::{Conversion, require_grey};
use crate::place::Frame;

#[derive(Default)]
struct Keys {
    columns: Option<f64>,
    rows: Option<f64>,
    corner_x: Option<f64>,
    corner_y: Option<f64>,
    center_x: Option<f64>,
    center_y: Option<f64>,
    cell_size: Option<f64>,
    cell_width: Option<f64>,
    cell_depth: Option<f64>,
    nodata: Option<f64>,
}

/// Whether the text starts with one of the header's keys.
pub(super) fn has_signature(head: &[u8]) -> bool {
    let mut words = Words::new(head);
    words.advance().is_ok()
        && Keys::default().field(words.word()).is_some()
        && words.advance().is_ok()
        && words.number().is_some()
}

pub(super) fn open(input: &mut Input, length: u64, context: &Context) -> Result<Header> {
    require_grey(context.options.encoding)?;
    let keys = Keys::read(&mut Words::new(input))?;
    let size = context.check_size(count(keys.columns, "ncols")?, count(keys.rows, "nrows")?)?;
    if length < size.as_u64vec2().element_product() {
        // An absurd size says more than the heights that are missing.
        return Grid::check_size(size.x.into(), size.y.into()).and(Err(Error::CutOff));
    }
    let nodata = keys.nodata.or(Some(USUAL_NODATA));
    let description = Description { frame: keys.frame(size)?, nodata, ..Description::default() };
    Ok(Header::new(size, Values::Heights, description, Streamed(decode)))
}

fn decode(input: &mut Input, conversion: &Conversion, grid: &mut Grid) -> Result<()> {
    let mut words = Words::new(input);
    let keys = Keys::read(&mut words)?;
    let [columns, rows] = [keys.columns, keys.rows].map(|count| count.unwrap_or(0.0) as u32);
    grid.expect_size(UVec2::new(columns, rows))?;
    for row in 0..grid.rows {
        for height in grid.row_mut(row) {
            *height = conversion.height(number(&words, "is not a number")?);
            words.advance()?;
        }
    }
    if words.word().is_empty() {
        Ok(())
    } else {
        Err(words.complain(&format!("comes after the last of the {columns} x {rows} heights that the header promises")))
    }
}

impl Keys {
    /// Leaves `words` at the first height.
    fn read(words: &mut Words<impl Read>) -> Result<Self> {
        let mut header = Self::default();
        words.advance()?;
        while let Some(field) = header.field(words.word()) {
            if field.is_some() {
                return Err(words.complain("is in the header twice"));
            }
            words.advance()?;
            *field = Some(number(words, "is not a number")?);
            words.advance()?;
        }
        number(words, "is neither a number nor a key of an ESRI ASCII grid, such as ncols")?;
        Ok(header)
    }

    fn field(&mut self, key: &[u8]) -> Option<&mut Option<f64>> {
        let key = key.strip_suffix(b":").unwrap_or(key).to_ascii_lowercase();
        Some(match key.as_slice() {
            b"ncols" => &mut self.columns,
            b"nrows" => &mut self.rows,
            b"xllcorner" => &mut self.corner_x,
            b"yllcorner" => &mut self.corner_y,
            b"xllcenter" | b"xllcentre" => &mut self.center_x,
            b"yllcenter" | b"yllcentre" => &mut self.center_y,
            b"cellsize" => &mut self.cell_size,
            b"dx" => &mut self.cell_width,
            b"dy" => &mut self.cell_depth,
            b"nodata_value" | b"nodata" => &mut self.nodata,
            _ => return None,
        })
    }

    fn frame(&self, size: UVec2) -> Result<Option<Frame>> {
        let Some(width) = self.cell_width.or(self.cell_size).or(self.cell_depth) else { return Ok(None) };
        let cell = DVec2::new(width, self.cell_depth.or(self.cell_size).unwrap_or(width));
        if !cell.is_finite() || cell.min_element() <= 0.0 {
            return Err(Error::Damaged(format!(
                "its cell size must be positive and finite, not {} x {}",
                cell.x, cell.y
            )));
        }
        let lowest = |corner: Option<f64>, center, cell: f64| corner.map(|corner| corner + cell / 2.0).or(center);
        let (x, y) = (lowest(self.corner_x, self.center_x, cell.x), lowest(self.corner_y, self.center_y, cell.y));
        let first = DVec2::new(x.unwrap_or(cell.x / 2.0), y.unwrap_or(cell.y / 2.0) + f64::from(size.y - 1) * cell.y);
        Ok(Some(Frame::north_up(first, cell).anchored(x.is_some() && y.is_some())))
    }
}

fn number(words: &Words<impl Read>, fault: &str) -> Result<f64> {
    words.number().ok_or_else(|| if words.word().is_empty() { Error::CutOff } else { words.complain(fault) })
}

fn count(value: Option<f64>, key: &str) -> Result<u64> {
    match value {
        Some(value) if value >= 0.0 && value.fract() == 0.0 => Ok(value as u64),
        Some(value) => Err(Error::Damaged(format!("{key} must be a positive whole number, not {value}"))),
        None => Err(Error::Damaged(format!("its header has no {key}"))),
    }
}
