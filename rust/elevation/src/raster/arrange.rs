//! Finds the grid that tiles share, and where each lies in it. Nothing but who wins an overlap depends on their order.

use std::cmp::Reverse;

use glam::{DVec2, UVec2};

use super::mosaic::{Mosaic, Patch, Span};
use super::names;
use super::tiles::{Tile, Tiles};
use crate::error::{Error, Result};
use crate::formats::check_raster_size;
use crate::options::Options;
use crate::place::{Frame, MapUnit, Site, System, guess_system};

/// A tile that is this near to the grid, in cells, is on it. Text formats round their coordinates.
const SNAP: f64 = 0.05;

/// Room for rounding errors, in cells.
const SLACK: f64 = 1e-6;

/// A tile along one axis of a grid: its sample `i` is at `origin + scale * i`.
#[derive(Clone, Copy)]
struct Line {
    origin: f64,
    scale: f64,
}

pub(super) fn arrange(tiles: &Tiles, options: &Options) -> Result<(Mosaic, Site)> {
    let all = &tiles.all;
    let first = all.first().ok_or_else(|| Error::Unjoinable("there are no files to join".to_owned()))?;
    let coordinates = |tile: &Tile| tile.dataset.frame.filter(|frame| frame.is_anchored || all.len() == 1);
    let frames: Option<Vec<Frame>> = all.iter().map(coordinates).collect();
    // Some exporters give every tile the same corner.
    let is_stacked = |frames: &Vec<Frame>| frames.len() > 1 && frames.iter().all(|frame| *frame == frames[0]);
    let slots = match all.iter().map(|tile| tile.slot).collect() {
        None if frames.as_ref().is_none_or(is_stacked) => names::slots(tiles)?,
        given => given,
    };
    match (slots.or_else(|| (frames.is_none() && all.len() == 1).then(|| vec![Frame::PIXELS])), frames) {
        (Some(slots), _) => {
            let (own, size) = (first.dataset.frame, first.dataset.size);
            let frame = own.map(|frame| frame.turned_north_up(size).anchored(false));
            Ok((lay_out(all, &slots)?.0, Site::new(frame, size, first.dataset.system.as_ref(), options)))
        }
        (None, Some(mut frames)) => {
            let system = common_system(all, &frames)?;
            if let Some(MapUnit::Angle(degrees)) = system.map(|system| system.unit) {
                close_the_date_line(&mut frames, 360.0 / degrees);
            }
            let (mosaic, frame) = lay_out(all, &frames)?;
            let site = Site::new(Some(frame), mosaic.size, system, options);
            Ok((mosaic, site))
        }
        (None, None) => {
            let unplaced = || all.iter().filter(|tile| coordinates(tile).is_none());
            let path = &unplaced()
                .find(|tile| names::position(&tile.path).is_none())
                .or(unplaced().next())
                .unwrap_or(first)
                .path;
            Err(Error::Unjoinable(format!(
                "\"{path}\" has no coordinates; to join such files, give every one its column and row in its name, as \
                 in \"tile_x0_y0.png\""
            )))
        }
    }
}

/// The system of those tiles that state one. The rest are taken to share it, unless they plainly cannot.
fn common_system<'a>(tiles: &'a [Tile], frames: &[Frame]) -> Result<Option<&'a System>> {
    let stated = tiles.iter().find_map(|tile| Some((tile, tile.dataset.system.as_ref()?)));
    let is_angle = |system: &System| matches!(system.unit, MapUnit::Angle(_));
    let guess = |tile: &Tile, frame: Frame| is_angle(&guess_system(frame, tile.dataset.size).0);
    let (model, in_degrees) =
        stated.map_or_else(|| (&tiles[0], guess(&tiles[0], frames[0])), |(tile, system)| (tile, is_angle(system)));
    for (tile, &frame) in tiles.iter().zip(frames) {
        let agrees = match (stated, &tile.dataset.system) {
            (Some((_, system)), Some(own)) => own.agrees_with(system, frame.center(tile.dataset.size)),
            // Near zero, tiles of one survey can be guessed either way.
            _ => frame.cell_area() == frames[0].cell_area() && stated.is_none() || guess(tile, frame) == in_degrees,
        };
        if !agrees {
            return Err(Error::Unjoinable(format!(
                "\"{}\" and \"{}\" are in different coordinate systems; reproject one, as `gdalwarp` does",
                model.path, tile.path
            )));
        }
    }
    Ok(stated.map(|(_, system)| system))
}

/// Moves the western tiles a turn to the east, if that brings them nearer to the others.
fn close_the_date_line(frames: &mut [Frame], turn: f64) {
    let moved = |x: f64| if x < -turn / 360.0 { x + turn } else { x };
    let spread = |place: &dyn Fn(f64) -> f64| {
        let places = || frames.iter().map(|frame| place(frame.to_map.translation.x));
        places().fold(f64::MIN, f64::max) - places().fold(f64::MAX, f64::min)
    };
    if spread(&moved) < spread(&|x| x) - turn / 4.0 {
        frames.iter_mut().for_each(|frame| frame.to_map.translation.x = moved(frame.to_map.translation.x));
    }
}

/// The mosaic, and its frame.
fn lay_out(tiles: &[Tile], frames: &[Frame]) -> Result<(Mosaic, Frame)> {
    let grid = finest_grid(tiles, frames)?;
    let mut placed = Vec::new();
    for (index, (tile, &frame)) in tiles.iter().zip(frames).enumerate() {
        let lines = lines_in(grid, frame, tile.dataset.size).ok_or_else(|| turned(&tiles[0], tile))?;
        let lines = [0, 1].map(|axis| lines[axis].snapped(tile.dataset.size[axis]));
        let bounds = [0, 1].map(|axis| lines[axis].bounds(tile, axis, frame.is_point));
        let (low, high) = (DVec2::new(bounds[0].0, bounds[1].0), DVec2::new(bounds[0].1, bounds[1].1));
        if tile.visible[0].cmplt(tile.visible[1]).all() && low.cmple(high).all() {
            placed.push((index, lines, low, high));
        }
    }
    let first = placed.iter().fold(DVec2::MAX, |first, &(.., low, _)| first.min(low));
    let last = placed.iter().fold(DVec2::MIN, |last, &(.., high)| last.max(high));
    let [columns, rows] = (last - first + 1.0).as_u64vec2().to_array();
    if columns.min(rows) < 2 {
        return Err(Error::TooSmall(columns, rows));
    }
    let size = check_raster_size(columns, rows)?;

    let coarseness = |lines: &[Line; 2]| ((lines[0].scale * lines[1].scale).abs().ln() * 20.0).round() as i64;
    placed.sort_by_key(|(index, lines, ..)| (coarseness(lines), Reverse(*index)));
    let patch = |tile: usize, lines: [Line; 2], low: DVec2, high: DVec2| {
        let (low, high) = ((low - first).as_uvec2(), (high.min(last) - first).as_uvec2());
        let span = |axis: usize| Span {
            covered: low[axis]..=high[axis],
            origin: lines[axis].origin - first[axis],
            scale: lines[axis].scale,
        };
        Patch { tile, spans: [span(0), span(1)] }
    };
    let mut patches: Vec<Patch> =
        placed.iter().map(|&(index, lines, low, high)| patch(index, lines, low, high)).collect();
    // Coarse points that share no row with the next tile stop short of it. Their edge bridges the gap, under all else.
    for &(index, lines, low, high) in placed.iter().filter(|(index, ..)| frames[*index].is_point) {
        let reach = (DVec2::new(lines[0].scale, lines[1].scale).abs() - SNAP).ceil() - 1.0;
        if reach.max_element() > 0.0 {
            patches.push(patch(index, lines, low - reach, high + reach));
        }
    }
    Ok((Mosaic { size, patches }, grid.resampled(first, DVec2::ONE)))
}

/// A north-up frame that has the narrowest columns and rows of any tile, and runs through the samples of that tile.
fn finest_grid(tiles: &[Tile], frames: &[Frame]) -> Result<Frame> {
    let upright = |index: usize| frames[index].turned_north_up(tiles[index].dataset.size);
    let rank = |frame: Frame| [frame.cell_area(), frame.to_map.translation.x, -frame.to_map.translation.y];
    let by_rank = |a: &usize, b: &usize| rank(upright(*a)).partial_cmp(&rank(upright(*b))).unwrap_or(a.cmp(b));
    let model = (0..tiles.len()).min_by(by_rank).unwrap_or(0);
    let mut finest = [Line { origin: 0.0, scale: 1.0 }; 2];
    for (index, tile) in tiles.iter().enumerate() {
        let lines =
            lines_in(upright(model), upright(index), tile.dataset.size).ok_or_else(|| turned(&tiles[model], tile))?;
        for (finest, line) in finest.iter_mut().zip(lines) {
            if line.scale.abs() < 0.999 && (line.scale.abs(), line.origin) < (finest.scale, finest.origin) {
                *finest = Line { scale: line.scale.abs(), ..line };
            }
        }
    }
    let [across, down] = finest;
    Ok(upright(model).resampled(DVec2::new(across.origin, down.origin), DVec2::new(across.scale, down.scale)))
}

/// None if the tile is turned against the grid.
fn lines_in(grid: Frame, frame: Frame, size: UVec2) -> Option<[Line; 2]> {
    let to_grid = grid.to_map.matrix2.inverse();
    let origin = to_grid * (frame.to_map.translation - grid.to_map.translation);
    let [across, down] = frame.steps().map(|step| to_grid * step);
    let drift = (DVec2::new(across.y, down.x) * size.as_dvec2()).abs();
    (drift.cmple(DVec2::splat(SNAP)).all() && origin.is_finite() && across.x.is_normal() && down.y.is_normal())
        .then_some([Line { origin: origin.x, scale: across.x }, Line { origin: origin.y, scale: down.y }])
}

fn turned(a: &Tile, b: &Tile) -> Error {
    Error::Unjoinable(format!("the rows of \"{}\" and of \"{}\" do not run the same way", a.path, b.path))
}

impl Line {
    /// On the grid's own samples, if it nearly is, so that the tile's heights pass through unchanged.
    fn snapped(self, count: u32) -> Self {
        let ends = DVec2::new(self.origin, self.origin + self.scale * f64::from(count - 1));
        let whole = ends.round();
        let is_on_grid = ends.abs_diff_eq(whole, SNAP) && whole.x != whole.y;
        if is_on_grid { Self { origin: whole.x, scale: (whole.y - whole.x) / f64::from(count - 1) } } else { self }
    }

    /// The first and the last of the grid's samples that the tile covers.
    fn bounds(self, tile: &Tile, axis: usize, is_point: bool) -> (f64, f64) {
        let inset = if is_point { 0.5 } else { 0.0 };
        let [a, b] =
            [tile.visible[0][axis] + inset, tile.visible[1][axis] - inset].map(|at| self.origin + self.scale * at);
        // A sample on the edge between two tiles' cells belongs to one of them.
        let end_slack = if is_point { SLACK } else { -2.0 * SLACK };
        ((a.min(b) - 4.0 * SLACK).ceil(), (a.max(b) + end_slack).floor())
    }
}
