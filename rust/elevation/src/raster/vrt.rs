//! GDAL's virtual rasters: a list of files, and where each lies.

use glam::DVec2;
use roxmltree::Node;

use crate::description::{Description, rescale};
use crate::error::{Error, Result};
use crate::files::{extension, folder};
use crate::place::Frame;
use crate::sidecars::gdal_xml::{self, child, first_band, number, text};

pub(super) struct Source {
    pub path: String,
    /// What the `.vrt` says of it, which outranks what it says itself.
    pub description: Description,
    /// The low and high edges of the part that is used, in its own columns and rows.
    pub visible: [DVec2; 2],
    /// Its place, if the `.vrt` has no coordinates.
    pub slot: Option<Frame>,
}

/// The sources of the first band of the file at `path`, which holds `xml`.
pub(super) fn sources(xml: &str, path: &str) -> Result<Vec<Source>> {
    let document = gdal_xml::parse(xml)?;
    let root = document.root_element();
    let band = first_band(root).filter(|_| root.has_tag_name("VRTDataset"));
    let band = band.ok_or_else(|| Error::Unrecognised("the file is named as a VRT, but it has no band".to_owned()))?;
    if let Some(kind) = [root, band].iter().find_map(|node| node.attribute("subClass"))
        && kind != "VRTSourcedRasterBand"
    {
        return Err(unsupported(&format!("is a {kind:.40}")));
    } else if child(root, "MaskBand").or(child(band, "MaskBand")).is_some_and(|mask| !is_masks_of_sources(mask)) {
        return Err(unsupported("has a mask from another band or file"));
    }
    let size = pair(root, ["rasterXSize", "rasterYSize"])?;
    let whole = gdal_xml::describe(root);
    let nodes = band.children().filter(|node| node.tag_name().name().ends_with("Source"));
    let sources: Vec<Source> = nodes.map(|node| source(node, path, size, &whole)).collect::<Result<_>>()?;
    if sources.is_empty() { Err(Error::damaged("it names no source")) } else { Ok(sources) }
}

/// Such a mask adds nothing, as each source's own is heeded anyway.
fn is_masks_of_sources(mask: Node) -> bool {
    let mut bands = mask.descendants().filter(|node| node.has_tag_name("SourceBand"));
    bands.all(|band| band.text().is_some_and(|band| band.starts_with("mask")))
}

fn source(node: Node, vrt_path: &str, size: DVec2, whole: &Description) -> Result<Source> {
    if let Some(step) =
        ["LUT", "Exponent", "Kernel", "ColorTableComponent"].iter().find(|name| child(node, name).is_some())
    {
        return Err(unsupported(&format!("applies a {step}")));
    } else if text(node, "SourceBand").is_some_and(|band| band != "1") {
        return Err(unsupported("takes another band than the first"));
    }
    let name = text(node, "SourceFilename").ok_or_else(|| Error::damaged("a source has no file name"))?;
    let rect = |name| -> Result<Option<(DVec2, DVec2)>> {
        child(node, name).map(|rect| Ok((pair(rect, ["xOff", "yOff"])?, pair(rect, ["xSize", "ySize"])?))).transpose()
    };
    let ((from, from_size), (to, to_size)) =
        rect("SrcRect")?.zip(rect("DstRect")?).unwrap_or(((DVec2::ZERO, size), (DVec2::ZERO, size)));
    // Rectangles count from the corner of the first cell, and frames from its centre.
    let scale = to_size / from_size;
    let place = |frame: Frame| frame.resampled(to + (0.5 - from) * scale - 0.5, scale).checked();
    let slot = place(Frame::PIXELS).filter(|_| scale.min_element() > 0.0);
    let slot = slot.ok_or_else(|| Error::damaged("a source's rectangle is empty"))?;
    let visible = [to.max(DVec2::ZERO), (to + to_size).min(size)].map(|edge| (edge - to) / scale + from - 0.5);

    let own_rescale = rescale(number(node, "ScaleRatio"), number(node, "ScaleOffset"));
    let (band_scale, band_offset) = whole.rescale.unwrap_or((1.0, 0.0));
    let frame = whole.frame.and_then(place);
    let description = Description {
        frame,
        rescale: own_rescale
            .map(|(scale, offset)| (scale * band_scale, offset * band_scale + band_offset))
            .or(whole.rescale),
        nodata: number(node, "NODATA").or(whole.nodata.filter(|_| own_rescale.is_none())),
        ..whole.clone()
    };
    Ok(Source { path: local_path(name, vrt_path)?, description, visible, slot: frame.is_none().then_some(slot) })
}

/// A relative name counts from the `.vrt`'s folder.
fn local_path(name: &str, vrt_path: &str) -> Result<String> {
    let slashed = name.replace('\\', "/");
    // The engine's own paths, such as `res://`, are local; whoever provides the files knows them.
    let scheme = |path: &str| path.split_once("://").map(|(scheme, _)| scheme.to_owned());
    let is_remote = slashed.starts_with("/vsi")
        || slashed.starts_with("//")
        || scheme(&slashed).is_some_and(|own| Some(own) != scheme(vrt_path));
    if is_remote {
        let rule =
            format!("its source \"{name}\" is not a plain local file, and no others are read; fetch or unpack it");
        return Err(Error::Unrecognised(rule));
    } else if extension(name) == "vrt" {
        return Err(unsupported("names another .vrt"));
    }
    let is_absolute = slashed.starts_with('/') || slashed.contains(":/");
    Ok(if is_absolute { slashed } else { format!("{}{slashed}", folder(vrt_path)) })
}

fn pair(node: Node, names: [&str; 2]) -> Result<DVec2> {
    let read = |name| {
        let value =
            node.attribute(name).and_then(|value| value.trim().parse::<f64>().ok()).filter(|value| value.is_finite());
        value.ok_or_else(|| Error::Damaged(format!("its {} has no {name}", node.tag_name().name())))
    };
    Ok(DVec2::new(read(names[0])?, read(names[1])?))
}

fn unsupported(what: &str) -> Error {
    Error::Unrecognised(format!("a .vrt that {what} is not supported; `gdal_translate` turns it into a GeoTIFF"))
}
