//! Files dropped in a project become heightmaps with no plugin enabled, and pictures stay textures until told otherwise.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::run_script;
use super::sample_files::{import_as_heightmap, write_geotiff, write_png16};
use crate::engine::Engine;
use crate::project::{PATIENCE, Project};
use crate::report::Outcome;
use crate::{files, process, workspace};

const GRID: &str = "ncols 2\nnrows 2\ncellsize 10\n1 2\n3 4\n";
const HEADER: &str = "ncols 2\nnrows 2\nbyteorder M\ncellsize 5\n";

pub fn check(engine: &Engine, library: &Path) -> Result<Outcome> {
    let project = Project::scratch(engine, "import")?;
    project.install_addon(library)?;
    drop_files_in(&project.folder)?;
    project.import()?;
    change_files_beside(&project.folder)?;
    project.import()?;
    make_import_an_earlier_one(&project.folder, "earlier.asc")?;
    let mut outcome = run_script(&project, "import_test.gd")?;

    files::write(&project.folder.join("cut.tif"), b"II*\0\x08\0\0\0\x09")?;
    let mut import = engine.headless(&project.folder);
    import.arg("--import");
    let log = process::capture(import, PATIENCE)?.text;
    let complaints = log.matches("cannot import \"res://cut.tif\": the file is cut off").count();
    ensure!(complaints == 1 && !log.contains("panic"), "a cut-off file should give one error:\n{log}");
    outcome.passed += 1;
    Ok(outcome)
}

fn drop_files_in(folder: &Path) -> Result<()> {
    write_geotiff(&folder.join("hills.tif"))?;
    write_geotiff(&folder.join("Shouting.TIFF"))?;
    write_geotiff(&folder.join("part.tif"))?;
    import_as_heightmap(&folder.join("part.tif"), "crop=Rect2i(8, 16, 9, 5)\nrefine=4\nroughness=3.0")?;
    files::write(&folder.join("earlier.asc"), GRID)?;
    write_png16(&folder.join("texture.png"))?;
    write_png16(&folder.join("chosen.png"))?;
    import_as_heightmap(&folder.join("chosen.png"), "height_range=Vector2(200, 600)\ncell_size=Vector2(4, 5)")?;

    let samples = [1i16, 2, 3, 4, 5, -7].map(i16::to_be_bytes).concat();
    files::write(&folder.join("oblong.raw"), &samples)?;
    let options = "size=Vector2i(3, 2)\nsample_type=\"i16\"\nbyte_order=\"big\"\nnodata=\"hole\"\nnodata_value=-7.0";
    import_as_heightmap(&folder.join("oblong.raw"), options)?;
    files::write(&folder.join("grid.asc"), GRID)?;
    files::write(&folder.join("feet.asc"), GRID)?;
    files::write(&folder.join("feet.prj"), "Units FEET")?;
    import_as_heightmap(&folder.join("feet.asc"), "height_unit=\"feet\"")?;
    files::write(&folder.join("bands.bil"), &samples[..8])?;
    files::write(&folder.join("bands.hdr"), HEADER)?;
    files::write(&folder.join("points.xyz"), "0 2 1\n2 2 2\n0 0 3\n2 0 4\n")?;
    files::write(&folder.join("shades.pgm"), "P2 2 2 100 1 2 3 4\n")?;
    files::write(&folder.join("tile.txt"), GRID)?;
    files::write(&folder.join("joined.vrt"), two_tiles_apart("tile.txt"))?;
    import_as_heightmap(&folder.join("joined.vrt"), "gap_height=-1.0")?;
    files::write(&folder.join("N00E010.hgt"), &samples[..8])?;
    files::write(&folder.join("N00E011.zip.hgt"), zipped("N00E011.hgt", &samples[..8])?)?;
    files::write(&folder.join("notes.zip"), zipped("notes.txt", b"not heights")?)
}

/// None of these is an imported file.
fn change_files_beside(folder: &Path) -> Result<()> {
    files::write(&folder.join("bands.hdr"), HEADER.replace('5', "7"))?;
    files::write(&folder.join("tile.txt"), GRID.replace('4', "9"))?;
    files::write(&folder.join("grid.prj"), "Units KILOMETERS")?;
    Ok(std::fs::remove_file(folder.join("feet.prj"))?)
}

/// Leaves what the first release did: a `.res`, here with other heights than the source's, which shows that it is used.
fn make_import_an_earlier_one(folder: &Path, source: &str) -> Result<()> {
    let (imported, settings) = (folder.join(".godot/imported"), folder.join(source).with_added_extension("import"));
    let result = files::list(&imported)?.into_iter().find(|name| name.starts_with(source) && name.ends_with(".qland"));
    let result = imported.join(result.context("the source was not imported")?);
    files::copy(&workspace::path("tests/fixtures/heightmaps/version_1.res"), &result.with_extension("res"))?;
    files::remove(&result)?;
    let text = files::read(&settings)?.replace(".qland", ".res");
    let (released_settings, _) = text.split_once("height_unit=").context("the settings lack the newer options")?;
    files::write(&settings, released_settings)
}

fn two_tiles_apart(name: &str) -> String {
    let source = |x| {
        format!(
            r#"<SimpleSource><SourceFilename relativeToVRT="1">{name}</SourceFilename>
            <SrcRect xOff="0" yOff="0" xSize="2" ySize="2"/><DstRect xOff="{x}" yOff="0" xSize="2" ySize="2"/></SimpleSource>"#
        )
    };
    let band = format!(r#"<VRTRasterBand band="1">{}{}</VRTRasterBand>"#, source(0), source(3));
    format!(r#"<VRTDataset rasterXSize="5" rasterYSize="2">{band}</VRTDataset>"#)
}

fn zipped(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default())?;
    archive.write_all(bytes)?;
    Ok(archive.finish()?.into_inner())
}
