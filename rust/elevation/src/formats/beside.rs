//! What the files beside a map add to its header. Their order of rank is GDAL's: an `.aux.xml`, the map itself, and then a
//! world file and a `.prj`.

use glam::DVec2;

use super::{Context, Header, Mask};
use crate::description::parse_number;
use crate::error::{Error, Result};
use crate::place::Frame;
use crate::prj;
use crate::sidecars::{gdal_xml, text, world_file_extensions};

/// Adds to `header` what the files beside it say. One that makes no sense is passed over, with a warning.
pub(super) fn consult(header: &mut Header, context: &mut Context) -> Result<()> {
    let mut ignore = |kind: &str, fault: Error| {
        header.warnings.push(format!("the .{kind} file beside it is ignored, as {fault}"));
    };
    let mut known = std::mem::take(&mut header.description);
    if let Some(file) = context.appendix("aux.xml")? {
        let stated = gdal_xml::parse(&text(&file)).map(|document| gdal_xml::describe(document.root_element()));
        known = stated.map_err(|fault| ignore("aux.xml", fault)).unwrap_or_default().or(known);
    }
    for kind in world_file_extensions(context.name) {
        if known.frame.is_none_or(|frame| !frame.is_anchored)
            && let Some(file) = context.sibling(&kind)?
        {
            known.frame = world_frame(&text(&file)).map_err(|fault| ignore(&kind, fault)).ok().or(known.frame);
        }
    }
    if let Some(projection) = &context.options.projection {
        known = known.or(prj::parse(projection));
    } else if known.system.is_none()
        && let Some(file) = context.sibling("prj")?
    {
        known = known.or(prj::parse(&text(&file)));
        if known.system.is_none() {
            ignore("prj", Error::Unrecognised("it holds no coordinate system that is understood".to_owned()));
        }
    }
    if let Some(file) = context.appendix("msk")? {
        header.mask = Mask::new(file, header.size).map_err(|fault| ignore("msk", fault)).ok();
    }
    header.description = known;
    Ok(())
}

/// A world file has the step to the next column, the step to the next row, and the place of the first sample.
fn world_frame(text: &str) -> Result<Frame> {
    let numbers: Vec<f64> = text.split_whitespace().take(6).map_while(parse_number).collect();
    let frame = match *numbers.as_chunks().0 {
        [column_step, row_step, first] => Frame::new(DVec2::from(first), column_step.into(), row_step.into()).checked(),
        _ => None,
    };
    frame.ok_or_else(|| Error::Unrecognised("it does not hold the six numbers of a world file".to_owned()))
}
