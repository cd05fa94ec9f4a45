//! Writing a map as a file for other tools.

use godot::prelude::*;
use quadland_elevation::export::Format;

use super::files::{check_writable, without_uid};
use super::{CdlodHeightmap, paged};
use crate::error::{attempt, require};
use crate::executor;
use crate::job::CdlodJob;

#[godot_api(secondary)]
impl CdlodHeightmap {
    /// Starts to write the heights, with their edits, holes and place, for other tools. The extension gives the format:
    ///
    /// - `.tif` or `.tiff`: a GeoTIFF, bit for bit.
    /// - `.exr`: bit for bit.
    /// - `.png` or `.r16`: 16 bits, from black at the lowest ground to white at the highest.
    ///
    /// What a format cannot hold, such as its place and its range of heights, goes into an `.aux.xml` file beside it. An
    /// `.r16` also gets an `.hdr`. A `.tif` or `.r16` holds up to 2³⁶ samples, and the others 2²⁹. To get the holes back, load
    /// the file with the option `nodata` set to `"hole"`.
    #[func]
    fn export_file(&self, path: GString) -> Option<Gd<CdlodJob>> {
        attempt("CdlodHeightmap.export_file", || {
            let (path, contents) = (without_uid(&path), self.map.snapshot());
            let name = path.to_string();
            let format = Format::of(&name)
                .ok_or_else(|| format!("path is \"{name}\"; it must end in .tif, .exr, .png or .r16"))?;
            check_writable(&path)?;
            let (size, (widest, most)) = (contents.size(), format.limits());
            require!(
                size.max_element() <= widest && size.as_u64vec2().element_product() <= most,
                "the map has {} x {} samples, and a .{} file takes at most {widest} a side and {most} in all; export a \
                 cropped() part of it",
                size.x,
                size.y,
                path.get_extension()
            );
            let target = paged::on_disk(&path);
            Ok(CdlodJob::start(executor::for_map(&contents), move |progress| {
                let written = contents.export(&target, format, progress);
                paged::outcome(written, format_args!("CdlodHeightmap.export_file: cannot write \"{name}\""))
            }))
        })
    }
}
