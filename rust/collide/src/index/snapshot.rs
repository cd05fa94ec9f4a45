//! The whole index as bytes. Equal objects and ids give equal bytes.
//!
//! Version 1 is made of little-endian words of 32 bits. A vector has a float for each axis.
//!
//! | Part | Words |
//! | --- | --- |
//! | Header | `QLIX`, the version, the number of axes, of slots, and of free slots |
//! | Each slot | Its generation, with the top bit set if it is vacant; layers; radius; a ball's centre or a box's corner |
//! | Each free slot | Its number. The next to be given out is last. |
//! | Any number of notes | A kind, a slot, and what that kind holds |
//! | Checksum | The CRC-32 of all that comes before |
//!
//! | Note | Holds |
//! | --- | --- |
//! | 1, an axis-aligned box | Its size |
//! | 2, a mass | A float |
//! | 3, a turned box; 4, a hull | The unscaled radius, the basis by columns, the origin, the centre before and after the transform, the number of points, and the points in doubles. A box's one point is half of its size. |

use glam::{DVec3, Mat3};

use super::SpatialIndex;
use crate::bvh::Object;
use crate::id::IdTable;
use crate::memory::entry;
use crate::narrow::{Form, MAX_POINTS, Placement};
use crate::{Convex, Error, Shape, Vector};

type Word = [u8; 4];

const MAGIC: Word = *b"QLIX";
const VERSION: u32 = 1;
const HEADER_WORDS: usize = 5;

const SIZE_NOTE: u32 = 1;
const MASS_NOTE: u32 = 2;
const BOX_NOTE: u32 = 3;
const HULL_NOTE: u32 = 4;

const DAMAGED: Error = Error::BadSnapshot("they are damaged or cut short");

const fn slot_words<V: Vector>() -> usize {
    3 + V::AXES
}

impl<V: Vector> SpatialIndex<V> {
    /// Every object with its id, layers and mass, and the ids still to come, in linear time.
    pub fn snapshot(&self) -> Vec<u8> {
        let ids = &self.tree.ids;
        let mut words = Vec::with_capacity(HEADER_WORDS + ids.slot_count() * slot_words::<V>() + ids.free().len() + 1);
        words.push(MAGIC);
        words.extend([VERSION, V::AXES as u32, ids.slot_count() as u32, ids.free().len() as u32].map(u32::to_le_bytes));
        words.resize(HEADER_WORDS + ids.slot_count() * slot_words::<V>(), Word::default());
        for (slot, record) in words[HEADER_WORDS..].chunks_exact_mut(slot_words::<V>()).enumerate() {
            record[0] = ids.word(slot).to_le_bytes();
        }
        let mut boxes = Vec::new();
        self.tree.objects().for_each(|Object { id, shape, is_bound, layers }| {
            let record = &mut words[HEADER_WORDS + id.slot() * slot_words::<V>()..][..slot_words::<V>()];
            (record[1], record[2]) = (layers.to_le_bytes(), shape.radius.to_le_bytes());
            (0..V::AXES).for_each(|axis| record[3 + axis] = shape.corner[axis].to_le_bytes());
            if shape.is_box() && !is_bound {
                boxes.push((id.slot(), shape.size));
            }
        });
        boxes.sort_unstable_by_key(|&(slot, _)| slot);

        let mut writer = Writer(words);
        ids.free().iter().for_each(|&slot| writer.number(slot));
        for (slot, size) in boxes {
            writer.note(SIZE_NOTE, slot).vector(size);
        }
        for (slot, mass) in self.masses.iter().enumerate().filter(|&(_, &mass)| mass > 0.0) {
            writer.note(MASS_NOTE, slot).number(mass.to_bits());
        }
        for (slot, convex) in self.convexes.iter() {
            writer.note(if matches!(convex.form, Form::Box(_)) { BOX_NOTE } else { HULL_NOTE }, slot).convex(convex);
        }
        writer.number(crc32fast::hash(writer.0.as_flattened()));
        writer.0.into_flattened()
    }

    /// Goes back to a [`snapshot`](Self::snapshot), in linear time. The same calls then give the same ids and the same
    /// numbers as they did after it. Every [`Cursor`](crate::Cursor) under way ends.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let contents = Contents::read(open::<V>(bytes)?).ok_or(DAMAGED)?;
        let Contents { ids, mut objects, masses, convexes } = contents;
        (self.tree.ids, self.masses, self.convexes) = (ids, masses, Default::default());
        for (slot, convex) in convexes {
            objects[slot] = self.keep_convex(objects[slot].id, convex, objects[slot].layers);
        }
        objects.retain(|object| i64::from(object.id) >= 0);
        self.tree.build_from(&objects);
        self.epoch += 1;
        Ok(())
    }
}

/// Checks the envelope, and reads on from after the number of axes.
fn open<V: Vector>(bytes: &[u8]) -> Result<Reader<'_>, Error> {
    if !bytes.starts_with(&MAGIC) {
        return Err(Error::BadSnapshot("they do not start as one does"));
    }
    let (words @ [_, version, axes, rest @ .., checksum], []) = bytes.as_chunks() else { return Err(DAMAGED) };
    if crc32fast::hash(words[..words.len() - 1].as_flattened()) != u32::from_le_bytes(*checksum) {
        return Err(DAMAGED);
    }
    if u32::from_le_bytes(*version) != VERSION {
        return Err(Error::BadSnapshot("a later version of Quadland made them"));
    }
    if u32::from_le_bytes(*axes) as usize != V::AXES {
        return Err(Error::BadSnapshot("they are of an index with another number of dimensions"));
    }
    Ok(Reader(rest))
}

struct Contents<V> {
    ids: IdTable,
    /// One for each slot. That of a vacant slot has a negative id.
    objects: Vec<Object<V>>,
    masses: Vec<f32>,
    convexes: Vec<(usize, Convex<V>)>,
}

impl<V: Vector> Contents<V> {
    /// A right checksum does not make the bytes ours, so each value is checked as if a caller had given it.
    fn read(mut reader: Reader<'_>) -> Option<Self> {
        let (slot_count, free_count) = (reader.number()? as usize, reader.number()? as usize);
        let records = reader.take(slot_count.checked_mul(slot_words::<V>())?)?.chunks_exact(slot_words::<V>());
        let free = reader.take(free_count)?.iter().copied().map(u32::from_le_bytes).collect();
        let ids = IdTable::from_parts(records.clone().map(|record| u32::from_le_bytes(record[0])), free)?;
        let mut is_valid = true;
        let object = |(slot, record): (usize, &[Word])| {
            let (corner, radius) =
                (V::from_fn(|axis| f32::from_le_bytes(record[3 + axis])), f32::from_le_bytes(record[2]));
            is_valid &= corner.all_finite() & (0.0..=f32::MAX).contains(&radius);
            let shape = Shape { corner, size: V::ORIGIN, radius };
            Object { id: ids.id_in(slot), shape, is_bound: false, layers: u32::from_le_bytes(record[1]) }
        };
        let objects = records.enumerate().map(object).collect();
        let mut contents = Self { ids, objects, masses: Vec::new(), convexes: Vec::new() };
        while let Some(kind) = reader.number() {
            contents.read_note(kind, &mut reader)?;
        }
        is_valid.then_some(contents)
    }

    fn read_note(&mut self, kind: u32, reader: &mut Reader<'_>) -> Option<()> {
        let slot = reader.number()? as usize;
        let object = self.objects.get_mut(slot).filter(|object| i64::from(object.id) >= 0)?;
        match kind {
            SIZE_NOTE => object.shape = Shape::aligned_box(object.shape.corner, reader.vector()?).ok()?,
            MASS_NOTE => *entry(&mut self.masses, slot, || 0.0) = reader.float().filter(|&mass| mass > 0.0)?,
            BOX_NOTE | HULL_NOTE => self.convexes.push((slot, reader.convex(kind == BOX_NOTE)?)),
            _ => return None,
        }
        Some(())
    }
}

struct Writer(Vec<Word>);

impl Writer {
    fn number(&mut self, number: u32) {
        self.0.push(number.to_le_bytes());
    }

    fn vector<V: Vector>(&mut self, vector: V) {
        (0..V::AXES).for_each(|axis| self.number(vector[axis].to_bits()));
    }

    fn note(&mut self, kind: u32, slot: usize) -> &mut Self {
        self.number(kind);
        self.number(slot as u32);
        self
    }

    fn convex<V: Vector>(&mut self, convex: &Convex<V>) {
        let Placement { radius, basis, origin, middle, center } = convex.placement;
        self.number(radius.to_bits());
        let columns = (0..V::AXES).map(|column| V::from_fn(|axis| basis.col(column)[axis]));
        columns.chain([origin, middle, center]).for_each(|vector| self.vector(vector));
        self.number(convex.form.points().len() as u32);
        for point in convex.form.points() {
            (0..V::AXES).for_each(|axis| self.0.extend(point[axis].to_le_bytes().as_chunks::<4>().0));
        }
    }
}

struct Reader<'a>(&'a [Word]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [Word]> {
        self.0.split_off(..count)
    }

    fn number(&mut self) -> Option<u32> {
        self.0.split_off_first().copied().map(u32::from_le_bytes)
    }

    fn float(&mut self) -> Option<f32> {
        self.number().map(f32::from_bits)
    }

    fn vector<V: Vector>(&mut self) -> Option<V> {
        let words = self.take(V::AXES)?;
        Some(V::from_fn(|axis| f32::from_le_bytes(words[axis]))).filter(|vector| vector.all_finite())
    }

    /// A difference of two vectors.
    fn point<V: Vector>(&mut self) -> Option<DVec3> {
        let mut point = DVec3::ZERO;
        for axis in 0..V::AXES {
            point[axis] = f64::from_le_bytes(self.take(2)?.as_flattened().try_into().ok()?);
        }
        V::narrow(point * 0.5).all_finite().then_some(point)
    }

    fn convex<V: Vector>(&mut self, is_box: bool) -> Option<Convex<V>> {
        let (radius, mut basis) = (self.float()?, Mat3::IDENTITY);
        for column in 0..V::AXES {
            *basis.col_mut(column) = self.vector::<V>()?.widen().as_vec3();
        }
        let placement =
            Placement { radius, basis, origin: self.vector()?, middle: self.vector()?, center: self.vector()? };
        let count = Some(self.number()? as usize).filter(|count| (1..=MAX_POINTS).contains(count))?;
        let points: Vec<DVec3> = (0..count).map(|_| self.point::<V>()).collect::<Option<_>>()?;
        Convex::new(if is_box { Form::Box(points[0]) } else { Form::of_points(&points) }, placement).ok()
    }
}
