//! What GDAL's `.aux.xml` and `.vrt` files say about a map, which they say in the same words.

use glam::DVec2;
use roxmltree::{Document, Node};

use crate::description::{Description, rescale};
use crate::error::{Error, Result};
use crate::place::{Frame, length_named};
use crate::prj;

/// Far deeper than GDAL goes. The parser goes one call deeper for each level, and must not run out of stack.
const DEEPEST: usize = 64;

pub(crate) fn parse(text: &str) -> Result<Document<'_>> {
    let mut depth = 0usize;
    for tag in text.split('<').skip(1).map(|rest| rest.split('>').next().unwrap_or(rest)) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.ends_with('/') {
            depth += 1;
        }
        if depth > DEEPEST {
            return Err(Error::damaged("its XML is nested too deeply"));
        }
    }
    Document::parse(text.trim_start()).map_err(Error::damaged)
}

pub(crate) fn describe(root: Node) -> Description {
    let band = first_band(root);
    let stated = |name| band.and_then(|band| number(band, name));
    let own = Description {
        frame: text(root, "GeoTransform").and_then(frame),
        rescale: rescale(stated("Scale"), stated("Offset")),
        height_unit: band.and_then(|band| text(band, "UnitType")).and_then(length_named),
        nodata: stated("NoDataValue"),
        ..Description::default()
    };
    own.or(text(root, "SRS").map(prj::parse).unwrap_or_default())
}

pub(crate) fn first_band<'a, 'text>(root: Node<'a, 'text>) -> Option<Node<'a, 'text>> {
    let mut bands = root.children().filter(|node| node.tag_name().name().ends_with("RasterBand"));
    bands.find(|band| band.attribute("band").is_none_or(|number| number == "1"))
}

pub(crate) fn child<'a, 'text>(parent: Node<'a, 'text>, name: &str) -> Option<Node<'a, 'text>> {
    parent.children().find(|node| node.tag_name().name().eq_ignore_ascii_case(name))
}

pub(crate) fn text<'a>(parent: Node<'a, '_>, name: &str) -> Option<&'a str> {
    child(parent, name)?.text().map(str::trim)
}

pub(crate) fn number(parent: Node, name: &str) -> Option<f64> {
    text(parent, name)?.parse().ok()
}

fn frame(transform: &str) -> Option<Frame> {
    let numbers: Vec<f64> = transform.split(',').map(|word| word.trim().parse().ok()).collect::<Option<_>>()?;
    let [x, xx, xy, y, yx, yy] = numbers.try_into().ok()?;
    Some(Frame::from_corner(DVec2::new(x, y), DVec2::new(xx, yx), DVec2::new(xy, yy)))
}
