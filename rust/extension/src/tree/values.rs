//! Values, and what goes by them: rays, paths, borders and pictures.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use quadland_tree::{OcTree, QuadTree, Region, Tree};

use super::arena::CellClass;
use super::handle::HeldTree;
use super::space::Vector;
use super::{arguments, limits};
use crate::convert::{packed, packed_from};
use crate::error::{Checked, require};
use crate::hits::Hit;

/// The value outside the root.
pub const NO_VALUE: i32 = -1;

/// The longest side of a picture, which is also that of a texture on most GPUs.
const IMAGE_SIDE_LIMIT: i32 = 16_384;

impl<C: CellClass<D>, const D: usize> HeldTree<C, D> {
    pub fn values_at(&self, points: &[C::Vector]) -> Checked<PackedInt32Array> {
        let (count, points) = (points.len(), arguments::points("points", points)?);
        Ok(self.read(|tree| packed_from(count, points.map(|point| tree.value_at(point).map_or(NO_VALUE, i32::from)))))
    }

    /// It adds and removes no cell, so a condition may call it in the middle of an edit.
    pub fn set_cell_value(&self, object: Option<&Gd<C>>, value: i64) -> Checked<()> {
        let mut cells = self.arena.write();
        let cell = cells.cell_of("cell", object)?;
        cells.tree.set_value(cell, arguments::value(value)?);
        Ok(())
    }

    pub fn find_path(&self, from: C::Vector, to: C::Vector, radius: f32) -> Checked<PackedArray<C::Vector>> {
        let (from, to) = (arguments::point("from", from)?, arguments::point("to", to)?);
        let radius = arguments::extent("radius", radius)?;
        let path = self.read(|tree| tree.find_path(self.limits, from, to, radius))?;
        Ok(packed_from(path.len(), path.into_iter().map(Vector::from_parts)))
    }
}

pub fn raycast<V: Vector<D>, const D: usize>(
    tree: &Tree<D>,
    origin: V,
    direction: V,
    reach: f64,
) -> Checked<Option<Hit<V>>> {
    let (origin, direction) = (arguments::point("origin", origin)?, arguments::direction("direction", direction)?);
    Ok(tree.raycast(origin, direction, arguments::extent("max_distance", reach)?).map(|hit| Hit {
        id: hit.value.into(),
        data: Variant::nil(),
        distance: hit.distance,
        exit_distance: hit.exit_distance,
        position: V::from_parts(hit.position),
        normal: V::from_parts(hit.normal),
    }))
}

/// The two ends of each segment of the border.
pub fn border_segments(tree: &QuadTree, bounds: Region<2>) -> Checked<PackedVector2Array> {
    let segments = tree.outline(bounds);
    limits::items::<[Vector2; 2]>("the answer", segments.len())?;
    Ok(packed_from(2 * segments.len(), segments.into_iter().flatten().map(Vector2::from_array)))
}

/// The corners of two triangles for each rectangle of the border.
pub fn border_triangles(tree: &OcTree, bounds: Region<3>) -> Checked<PackedVector3Array> {
    let faces = tree.faces(bounds);
    limits::items::<[Vector3; 6]>("the answer", faces.len())?;
    let corners = faces.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]);
    Ok(packed_from(6 * faces.len(), corners.map(Vector3::from_array)))
}

pub fn picture(tree: &QuadTree, area: Rect2, size: Vector2i, palette: &[Color]) -> Checked<Option<Gd<Image>>> {
    let area = arguments::area(area)?;
    let is_size_good = [size.x, size.y].iter().all(|side| (1..=IMAGE_SIDE_LIMIT).contains(side));
    require!(is_size_good, "size is {size}; each side must be from 1 to {IMAGE_SIDE_LIMIT}");

    let levels = |color: &Color| [color.r, color.g, color.b, color.a].map(|level| (level * 255.0).round() as u8);
    let data = packed(4 * size.x as usize * size.y as usize, |bytes: &mut [u8]| {
        let color = |value| palette.get(usize::from(value)).map_or([0; 4], levels);
        tree.rasterize(area, size.x as usize, bytes.as_chunks_mut().0, color);
    });
    Ok(Image::create_from_data(size.x, size.y, false, Format::RGBA8, &data))
}
