//! Reads a save: ours or the original addon's, as it was made or after a trip through JSON text.

use godot::prelude::*;
use quadland_tree::{Bounds, Cell, Links, Tree};

use super::arena::CellClass;
use super::cell_object::{require_fresh, root_arena};
use super::edit::PROTOTYPE;
use super::handle::{Handle, HeldTree};
use super::save::{FORMAT, NO_CELL, flat_fields, key};
use super::space::{FlatClass, Vector};
use crate::error::{Checked, require};
use crate::ffi::Virtual;

/// A save that has passed every check.
pub struct Save<const D: usize> {
    /// The first entry, and then one for each cell.
    entries: Vec<Variant>,
    maximum_depth: i64,
    tree: Tree<D>,
    links: Vec<Links>,
    cells: Vec<Cell<D>>,
}

impl<const D: usize> Save<D> {
    pub fn read<V: Vector<D>>(array: &AnyArray) -> Checked<Self> {
        let entries: Vec<_> = array.iter_shared().collect();
        let count = entries.len();
        require!(count >= 2, "dictionary_array has {count} entries; a save has its settings and then at least a root");

        let meta = Entry::new(&entries, 0)?;
        let format = meta.format()?;
        let maximum_depth = meta.read(key::MAXIMUM_DEPTH, "a whole number, 0 or more", |value| {
            integer(value).filter(|&depth| depth >= 0)
        })?;

        let (mut center, mut span) = Entry::new(&entries, 1)?.place::<V, D>()?;
        if meta.has(key::ROOT_CENTER) {
            center = meta.center::<V, D>(key::ROOT_CENTER)?;
        }
        if format >= 2 && meta.has(key::ROOT) {
            (center, span) = meta.read(key::ROOT, format_args!("{} numbers in a string", D + 1), exact_place)?;
        }
        let read_cell = |index| {
            let entry = Entry::new(&entries, index)?;
            // Only the root's place is used, but one that cannot be read is a sign of damage.
            entry.place::<V, D>()?;
            entry.links(Cell::<D>::CHILDREN)
        };
        let links = (1..count).map(read_cell).collect::<Checked<Vec<_>>>()?;
        let (mut tree, cells) = Tree::from_links(Bounds::new(center, span)?, &links)?;
        if format >= 2 && meta.has(key::VALUES) {
            let leaves = tree.leaf_count();
            let values = meta.read(key::VALUES, format_args!("{leaves} whole numbers from 0 to 65535"), |values| {
                list(values, |value| integer(value)?.try_into().ok()).filter(|values| values.len() == leaves)
            })?;
            tree.set_leaf_values(values);
        }
        Ok(Self { entries, maximum_depth, tree, links, cells })
    }

    pub fn meta(&self) -> Variant {
        self.entries[0].clone()
    }

    /// Makes this the tree of `handle`. `objects` has fresh custom objects for some or none of the cells.
    pub fn install<C: CellClass<D>>(self, handle: &Handle<C, D>, objects: Vec<Option<Gd<C>>>) -> Checked<()> {
        let mut objects = objects.into_iter();
        let root = objects.next().flatten().unwrap_or_else(C::new_gd);
        let arena = root_arena(&root, |_| self.tree)?;
        for (&cell, object) in self.cells[1..].iter().zip(objects) {
            if let Some(object) = object {
                arena.write().adopt(cell, object);
            }
        }
        handle.set_maximum_depth(self.maximum_depth)?;
        handle.replace_root(Some(root)).map(drop)
    }

    /// The object for each cell, by way of the flat cells that the scripts of `current`'s root make.
    pub fn custom_objects<C: CellClass<D>>(&self, current: &HeldTree<C, D>) -> Checked<Vec<Option<Gd<C>>>> {
        let [flatten, copy_from_dict, unflatten] = ["_flatten", "_copy_from_dict", "_unflatten"].map(Virtual::new);
        let make = |index: usize| {
            let Some(flat) = flatten.get::<Gd<C::Flat>>(&current.root, C::Flat::class_id())? else {
                return Ok(None);
            };
            flat.bind().fill(flat_fields(self.tree.bounds(self.cells[index]), &self.links[index]));
            copy_from_dict.call(&flat, Some(&self.entries[index + 1]))?;
            unflatten.get(&flat, C::class_id())
        };
        let objects = (0..self.cells.len()).map(make).collect::<Checked<Vec<_>>>()?;
        require_fresh("_unflatten", &objects)?;
        if objects[0].is_none() && Virtual::new(PROTOTYPE).is_defined_on(&current.root) {
            godot_warn!(
                "{}.restore: the root has _prototype(), but the restored cells are of the base class; to keep the class, define _flatten() on it and _unflatten() on its flat cell",
                C::TREE_NAME
            );
        }
        Ok(objects)
    }
}

/// Makes what `to_bytes` wrote the tree of `handle`.
pub fn install_bytes<C: CellClass<D>, const D: usize>(handle: &Handle<C, D>, bytes: &[u8]) -> Checked<()> {
    let (tree, maximum_depth) = Tree::from_bytes(bytes)?;
    let root = C::new_gd();
    root_arena(&root, |_| tree)?;
    handle.set_maximum_depth(maximum_depth.into())?;
    handle.replace_root(Some(root)).map(drop)
}

/// One dictionary of a save, which names itself in errors.
struct Entry {
    index: usize,
    values: AnyDictionary,
}

impl Entry {
    fn new(entries: &[Variant], index: usize) -> Checked<Self> {
        let entry = &entries[index];
        let values =
            entry.try_to().map_err(|_| format!("entry {index} is {}; it must be a Dictionary", brief(entry)))?;
        Ok(Self { index, values })
    }

    fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    fn read<T>(
        &self,
        key: &str,
        rule: impl std::fmt::Display,
        parse: impl FnOnce(&Variant) -> Option<T>,
    ) -> Checked<T> {
        let index = self.index;
        let value = self.values.get(key).ok_or_else(|| format!("entry {index} has no \"{key}\""))?;
        Ok(parse(&value)
            .ok_or_else(|| format!("\"{key}\" of entry {index} is {}; it must be {rule}", brief(&value)))?)
    }

    /// 0 for a save of the original addon.
    fn format(&self) -> Checked<i64> {
        // The original addon wrote no format, so its users were free to keep something else under that key.
        let is_ours = self.has(key::ROOT_CENTER) || self.values.get(key::FORMAT).as_ref().and_then(number).is_some();
        if is_ours && self.has(key::FORMAT) {
            let format = self.read(key::FORMAT, "1 or more", |value| integer(value).filter(|&format| format >= 1))?;
            require!(
                format <= FORMAT,
                "the save has format {format}, and {FORMAT} is the newest known; update Quadland"
            );
            return Ok(format);
        }
        Ok(0)
    }

    fn center<V: Vector<D>, const D: usize>(&self, key: &str) -> Checked<[f32; D]> {
        self.read(key, format_args!("a finite Vector{D}"), |value| {
            vector::<V, D>(value).filter(|parts| parts.iter().all(|part| part.is_finite()))
        })
    }

    /// JSON text may have rounded a tiny span to 0.
    fn place<V: Vector<D>, const D: usize>(&self) -> Checked<([f32; D], f32)> {
        let span = |value: &_| number(value).map(|span| span as f32).filter(|span| *span >= 0.0 && span.is_finite());
        Ok((self.center::<V, D>(key::CENTER)?, self.read(key::SPAN, "positive and finite", span)?))
    }

    fn links(&self, child_count: usize) -> Checked<Links> {
        let parent = self.read(key::PARENT, "an index or -1", |value| match integer(value)? {
            NO_CELL => Some(None),
            index => index.try_into().ok().map(Some),
        })?;
        let rule = format_args!("{child_count} indices, or -1 {child_count} times");
        let children = self.read(key::CHILDREN, rule, |value| {
            let indices = list(value, integer).filter(|indices| indices.len() == child_count)?;
            if indices.iter().all(|&index| index == NO_CELL) {
                return Some(Vec::new());
            }
            indices.into_iter().map(|index| index.try_into().ok()).collect()
        })?;
        Ok(Links::new(parent, children))
    }
}

fn number(value: &Variant) -> Option<f64> {
    match value.get_type() {
        VariantType::FLOAT => Some(value.to()),
        VariantType::INT => Some(value.to::<i64>() as f64),
        _ => None,
    }
}

/// JSON has only floats.
fn integer(value: &Variant) -> Option<i64> {
    number(value).filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

/// The items of an array of any kind.
fn list<T>(value: &Variant, item: impl Fn(&Variant) -> Option<T>) -> Option<Vec<T>> {
    let items = match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>(),
        _ => value.try_to_relaxed::<VarArray>().ok()?.upcast_any_array(),
    };
    items.iter_shared().map(|value| item(&value)).collect()
}

/// A vector, its text such as `(-250, 0.5)`, or an array of numbers.
fn vector<V: Vector<D>, const D: usize>(value: &Variant) -> Option<[f32; D]> {
    let parts: Vec<f32> = match value.get_type() {
        VariantType::VECTOR2 | VariantType::VECTOR3 => return value.try_to().ok().map(V::parts),
        VariantType::STRING => {
            let text = value.to::<String>();
            let inside = text.trim().trim_start_matches(&format!("Vector{D}")).strip_prefix('(')?.strip_suffix(')')?;
            inside.split(',').map(|part| part.trim().parse().ok()).collect::<Option<_>>()?
        }
        _ => list(value, |part| Some(number(part)? as f32))?,
    };
    parts.try_into().ok()
}

/// A centre and a span, from a string such as `0e0 5e-1 1e-20`.
fn exact_place<const D: usize>(value: &Variant) -> Option<([f32; D], f32)> {
    let text = value.try_to::<String>().ok()?;
    let mut numbers = text.split(' ').map(|number| number.parse().ok()).collect::<Option<Vec<f32>>>()?;
    let span = numbers.pop()?;
    Some((numbers.try_into().ok()?, span))
}

/// The start of a value's text, as a damaged one may be huge.
fn brief(value: &Variant) -> String {
    value.to_string().chars().take(60).collect()
}
