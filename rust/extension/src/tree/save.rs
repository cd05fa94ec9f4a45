//! Writes a tree as flat cells, and as dictionaries.

use godot::prelude::*;
use quadland_tree::{Bounds, Cell, Links, Tree};

use super::arena::{CellClass, Cells};
use super::handle::HeldTree;
use super::limits;
use super::space::{FlatClass, FlatFields, Vector};
use crate::convert::packed_from;
use crate::error::Checked;
use crate::ffi::Virtual;

/// The newest version of the saved form. A tree that needs nothing of it is written as version 1.
pub const FORMAT: i64 = 2;

/// The engine reads only 17 decimals of JSON text, which tell `f32`s apart down to this size.
const LEAST_EXACT_IN_TEXT: f32 = 1e-7;

/// The index that stands for no parent, or no child.
pub const NO_CELL: i64 = -1;

/// The keys of a save.
pub mod key {
    pub const FORMAT: &str = "format";
    pub const MAXIMUM_DEPTH: &str = "maximum_depth";
    /// The root's centre as an array of numbers, which JSON text does not round as it does a vector.
    pub const ROOT_CENTER: &str = "root_center";
    /// From version 2: each leaf's value in pre-order, unless all are 0.
    pub const VALUES: &str = "quadland_values";
    /// From version 2: the root's centre and span in a string, if JSON text would round one of them.
    pub const ROOT: &str = "quadland_root";
    pub const CENTER: &str = "center";
    pub const SPAN: &str = "span";
    pub const PARENT: &str = "parent";
    pub const CHILDREN: &str = "children";
}

pub fn flat_fields<V: Vector<D>, const D: usize>(bounds: Bounds<D>, links: &Links) -> FlatFields<V> {
    let index = |position: Option<usize>| position.map_or(NO_CELL, |position| position as i64);
    FlatFields {
        center: V::from_parts(bounds.center),
        span: bounds.span,
        parent: index(links.parent()),
        children: (0..Cell::<D>::CHILDREN).map(|slot| index(links.children().get(slot).copied())).collect(),
    }
}

/// One cell as it was when a save began, so that the scripts that the save calls cannot tear it.
struct Snapshot<C: CellClass<D>, const D: usize> {
    fields: FlatFields<C::Vector>,
    object_with_flatten: Option<Gd<C>>,
}

impl<C: CellClass<D>, const D: usize> Snapshot<C, D> {
    /// The flat cell that the cell's script makes, if it makes one.
    fn custom_flat(&self, flatten: &Virtual) -> Checked<Option<Gd<C::Flat>>> {
        let Some(object) = &self.object_with_flatten else { return Ok(None) };
        flatten.get(object, C::Flat::class_id())
    }
}

impl<C: CellClass<D>, const D: usize> HeldTree<C, D> {
    pub fn flatten(&self) -> Checked<Array<Gd<C::Flat>>> {
        let flatten = Virtual::new("_flatten");
        let to_flat = |cell: Snapshot<C, D>| {
            let flat = cell.custom_flat(&flatten)?.unwrap_or_else(C::Flat::new_gd);
            flat.bind().fill(cell.fields);
            Ok(flat)
        };
        let cells = snapshot(&self.arena.read(), &flatten)?;
        cells.into_iter().map(to_flat).collect()
    }

    pub fn bytes(&self) -> Checked<PackedByteArray> {
        self.read(|tree| {
            limits::items::<u16>("the answer", tree.cell_count())?;
            Ok(tree.to_bytes(self.limits.maximum_depth).as_slice().into())
        })
    }

    /// `owner` is the tree's own object, whose script may add to the first entry.
    pub fn serialize(
        &self,
        owner: &Gd<impl GodotClass<Base = RefCounted>>,
        maximum_depth: i64,
    ) -> Checked<Array<VarDictionary>> {
        let (flatten, to_dict) = (Virtual::new("_flatten"), Virtual::new("_to_dict"));
        let (cells, reserved) = {
            let cells = self.arena.read();
            (snapshot(&cells, &flatten)?, reserved_keys(&cells.tree))
        };
        let mut entries = Array::new();
        entries.push(&meta_entry(owner, maximum_depth, reserved)?);

        let keys = [key::CENTER, key::SPAN, key::PARENT, key::CHILDREN].map(|key| key.to_variant());
        for cell in cells {
            let FlatFields { center, span, parent, children } = &cell.fields;
            let values = [center.to_variant(), span.to_variant(), parent.to_variant(), children.to_variant()];
            let mut entry = VarDictionary::new();
            keys.iter().zip(&values).for_each(|(key, value)| entry.set(key, value));

            if let Some(flat) = cell.custom_flat(&flatten)? {
                flat.bind().fill(cell.fields);
                merge_over(&mut entry, to_dict.get(&flat, "Dictionary")?);
            }
            entries.push(&entry);
        }
        Ok(entries)
    }
}

fn snapshot<C: CellClass<D>, const D: usize>(cells: &Cells<C, D>, flatten: &Virtual) -> Checked<Vec<Snapshot<C, D>>> {
    limits::objects(cells.tree.cell_count())?;
    let record = |(cell, links)| Snapshot {
        fields: flat_fields(cells.tree.bounds(cell), &links),
        object_with_flatten: cells.object_with(cell, flatten),
    };
    Ok(cells.tree.links().map(record).collect())
}

/// What the first entry holds whatever scripts give.
fn reserved_keys<const D: usize>(tree: &Tree<D>) -> Vec<(&'static str, Variant)> {
    let Bounds { center, span, .. } = tree.bounds(Cell::ROOT);
    let mut newer = Vec::new();
    let values = packed_from(tree.leaf_count(), tree.leaves().map(|leaf| i32::from(tree.value(leaf))));
    if values.as_slice().iter().any(|&value| value != 0) {
        newer.push((key::VALUES, values.to_variant()));
    }
    let place = || center.into_iter().chain([span]);
    if place().any(|number| number != 0.0 && number.abs() < LEAST_EXACT_IN_TEXT) {
        newer.push((key::ROOT, place().map(|number| format!("{number:e}")).collect::<Vec<_>>().join(" ").to_variant()));
    }
    let format = if newer.is_empty() { 1 } else { FORMAT };
    let center: VarArray = center.iter().map(f32::to_variant).collect();
    [(key::FORMAT, format.to_variant()), (key::ROOT_CENTER, center.to_variant())].into_iter().chain(newer).collect()
}

fn meta_entry(
    owner: &Gd<impl GodotClass<Base = RefCounted>>,
    maximum_depth: i64,
    reserved: Vec<(&str, Variant)>,
) -> Checked<VarDictionary> {
    let mut meta = VarDictionary::new();
    meta.set(key::MAXIMUM_DEPTH, maximum_depth);
    merge_over(&mut meta, Virtual::new("_generate_meta_dictionary").get(owner, "Dictionary")?);
    for (key, value) in reserved {
        if meta.insert(key, &value).is_some() {
            godot_warn!("_generate_meta_dictionary() gave the key \"{key}\", which a save needs for itself; rename it");
        }
    }
    Ok(meta)
}

fn merge_over(entry: &mut VarDictionary, extra: Option<AnyDictionary>) {
    for (key, value) in extra.iter().flat_map(AnyDictionary::iter_shared) {
        entry.set(&key, &value);
    }
}
