//! A map's place, in the words of each format.

use std::io;

use glam::{DVec2, Vec2};

use crate::Location;
use crate::place::{Frame, Projection, epsg};

/// The system of a map that has cells in metres, and no place on the globe.
const LOCAL_METRES: &str = r#"LOCAL_CS["unknown",UNIT["metre",1]]"#;

pub(super) struct Place<'a> {
    pub frame: Frame,
    pub projection: Option<&'a Projection>,
    /// Its EPSG code, where that is beyond doubt.
    pub code: Option<u16>,
}

impl<'a> Place<'a> {
    pub fn new(location: Option<&'a Location>, cell_size: Vec2) -> io::Result<Self> {
        let Some((frame, projection)) = location.map(Location::parts) else {
            let cell = cell_size.as_dvec2();
            let frame = Frame::from_corner(DVec2::ZERO, DVec2::X * cell, DVec2::NEG_Y * cell);
            return Ok(Self { frame, projection: None, code: None });
        };
        // It came from a user's file, and goes between quotes, brackets, braces and tags.
        let definition = projection.definition();
        if definition.contains(['"', '[', ']', '{', '}', '<', '&', '|']) {
            return Err(io::Error::other(format!("its coordinate system is no plain PROJ string: {definition}")));
        }
        Ok(Self { frame, projection: Some(projection), code: epsg::code_of(definition) })
    }

    /// The outer corner of the first cell.
    pub fn corner(&self) -> DVec2 {
        self.frame.to_map.transform_point2(DVec2::splat(-0.5))
    }

    /// It carries the PROJ string as GDAL does for a system that it has no other words for.
    pub fn well_known_text(&self) -> String {
        let Some(projection) = self.projection else { return LOCAL_METRES.to_owned() };
        let (equatorial, polar) = projection.radii();
        let flattening = if polar < equatorial { equatorial / (equatorial - polar) } else { 0.0 };
        let globe = format!(
            r#"GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",{equatorial},{flattening}]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]"#
        );
        let extension = format!(r#"EXTENSION["PROJ4","{}"]"#, projection.definition());
        if projection.is_geographic() {
            return format!("{globe},{extension}]");
        }
        let unit = projection.unit();
        format!(r#"PROJCS["unknown",{globe}],PROJECTION["custom_proj4"],UNIT["unknown",{unit}],{extension}]"#)
    }

    /// The text of an `.aux.xml` file. `band` is the elements that say more of the heights.
    pub fn gdal_xml(&self, band: &str) -> String {
        let system = match (self.code, self.projection) {
            (Some(code), _) => format!("EPSG:{code}"),
            (None, projection) => projection.map_or(LOCAL_METRES, Projection::definition).to_owned(),
        };
        let (corner, [across, down]) = (self.corner(), self.frame.steps());
        let transform = [corner.x, across.x, down.x, corner.y, across.y, down.y].map(|number| number.to_string());
        format!(
            "<PAMDataset>\n  <SRS>{system}</SRS>\n  <GeoTransform>{}</GeoTransform>\n  \
             <PAMRasterBand band=\"1\"><UnitType>m</UnitType>{band}</PAMRasterBand>\n</PAMDataset>\n",
            transform.join(", ")
        )
    }

    /// The lines of an ENVI header, which is the only place where GDAL looks for that of a bare file.
    pub fn envi_header(&self) -> String {
        let (DVec2 { x, y }, [across, down]) = (self.corner(), self.frame.steps());
        let (width, depth, rotation) = (across.length(), down.length(), across.to_angle().to_degrees());
        format!(
            "map info = {{Arbitrary, 1, 1, {x}, {y}, {width}, {depth}, rotation={rotation}}}\n\
             coordinate system string = {{{}}}\n",
            self.well_known_text()
        )
    }
}
