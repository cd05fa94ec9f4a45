//! Prints what an elevation file holds: `cargo run -p quadland-elevation --example describe -- FILE`.

use std::path::PathBuf;
use std::process::ExitCode;

use glam::DVec2;
use quadland_elevation::{Missing, Options, read_file};

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: describe FILE");
        return ExitCode::FAILURE;
    };
    let mut options = Options::default();
    options.nodata = Missing::Hole;
    let map = match read_file(&path, &options) {
        Ok(map) => map,
        Err(error) => {
            eprintln!("{}: {error}", path.display());
            return ExitCode::FAILURE;
        }
    };
    let known = || map.heights.iter().copied().filter(|height| !height.is_nan());
    println!("size: {} x {}", map.size.x, map.size.y);
    println!(
        "cell size: {}",
        map.cell_size.map_or("not given".to_owned(), |cell| format!("{} x {} m", cell.x, cell.y))
    );
    println!("heights: {} to {} m", known().fold(f32::NAN, f32::min), known().fold(f32::NAN, f32::max));
    println!("mean: {} m", known().map(f64::from).sum::<f64>() / known().count() as f64);
    println!("north-west corner: {} m", map.heights[0]);
    if let Some(place) = map.location.as_ref().and_then(|location| location.to_geo(DVec2::ZERO)) {
        println!("its latitude and longitude: {}, {}", place.x, place.y);
    }
    println!("missing samples: {}", map.heights.len() - known().count());
    map.warnings.iter().for_each(|warning| println!("warning: {warning}"));
    ExitCode::SUCCESS
}
