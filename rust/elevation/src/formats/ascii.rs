//! ESRI ASCII grids: a few keys with their values, then the heights as words. Line breaks mean nothing.

use std::io::BufRead;

use glam::DVec2;

use super::Input;
use super::words::Words;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::options::Options;
use crate::pixels::{Scale, Units, require_grey};
use crate::place::Frame;
use crate::place::prj::Projection;

#[derive(Default)]
struct Header {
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
    Words::new(head).is_ok_and(|mut words| {
        words.advance().is_ok()
            && Header::default().field(words.word()).is_some()
            && words.advance().is_ok()
            && words.number().is_some()
    })
}

pub(super) fn read(input: &mut Input, length: u64, options: &Options) -> Result<Grid> {
    require_grey(options)?;
    let mut words = Words::new(input)?;
    let header = Header::read(&mut words)?;
    let (columns, rows) = (count(header.columns, "ncols")?, count(header.rows, "nrows")?);
    Grid::check_size(columns, rows)?;
    if length < columns * rows {
        return Err(Error::CutOff);
    }
    let mut grid = Grid::new(columns, rows)?;

    let projection = options.projection.as_deref().map(Projection::parse).unwrap_or_default();
    let size = DVec2::new(columns as f64, rows as f64);
    grid.placement =
        header.frame(size)?.map(|frame| frame.place(projection.map_unit.unwrap_or(frame.guess_unit(size))));
    let units = Units::Linear { scale: projection.height_unit.unwrap_or(1.0), offset: 0.0 };
    let scale = Scale::new(units, header.nodata, options);

    for row in 0..grid.rows {
        for height in grid.row_mut(row) {
            *height = scale.height(number(&words, "is not a number")?);
            words.advance()?;
        }
    }
    if words.word().is_empty() {
        Ok(grid)
    } else {
        Err(words.complain(&format!("comes after the last of the {columns} x {rows} heights that the header promises")))
    }
}

impl Header {
    /// Leaves `words` at the first height.
    fn read(words: &mut Words<impl BufRead>) -> Result<Self> {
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

    fn frame(&self, size: DVec2) -> Result<Option<Frame>> {
        let Some(width) = self.cell_width.or(self.cell_size).or(self.cell_depth) else { return Ok(None) };
        let cell = DVec2::new(width, self.cell_depth.or(self.cell_size).unwrap_or(width));
        if !cell.is_finite() || cell.min_element() <= 0.0 {
            return Err(Error::Damaged(format!(
                "its cell size must be positive and finite, not {} x {}",
                cell.x, cell.y
            )));
        }
        let edge = |corner: Option<f64>, center: Option<f64>, cell: f64| {
            corner.or(center.map(|center| center - cell / 2.0)).unwrap_or(0.0)
        };
        let corner = DVec2::new(edge(self.corner_x, self.center_x, cell.x), edge(self.corner_y, self.center_y, cell.y));
        Ok(Some(Frame::north_up(corner + cell * size / 2.0, cell)))
    }
}

fn number(words: &Words<impl BufRead>, fault: &str) -> Result<f64> {
    words.number().ok_or_else(|| if words.word().is_empty() { Error::CutOff } else { words.complain(fault) })
}

fn count(value: Option<f64>, key: &str) -> Result<u64> {
    match value {
        Some(value) if value >= 0.0 && value.fract() == 0.0 => Ok(value as u64),
        Some(value) => Err(Error::Damaged(format!("{key} must be a positive whole number, not {value}"))),
        None => Err(Error::Damaged(format!("its header has no {key}"))),
    }
}
