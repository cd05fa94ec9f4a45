//! A tree's shape and values as bytes. `docs/trees-saving.md` describes the format.

use crate::split::CELL_LIMIT;
use crate::{Bounds, Cell, DEPTH_LIMIT, Error, Tree};

const MAGIC: [u8; 4] = *b"QLTR";

/// The version that is written, and the newest that is read.
const VERSION: u8 = 1;

impl<const D: usize> Tree<D> {
    /// The tree's place, shape and values, with a version and a checksum. `maximum_depth` is kept for the caller.
    ///
    /// It takes a bit a cell, and for each leaf the bits that tell the tree's different values apart.
    pub fn to_bytes(&self, maximum_depth: u8) -> Vec<u8> {
        let mut values = Vec::with_capacity(self.cell_count());
        self.list_values(Cell::ROOT, &mut values);
        let mut ranks = vec![None; values.iter().flatten().max().map_or(0, |&most| usize::from(most) + 1)];
        let mut palette = Vec::new();
        for &value in values.iter().flatten() {
            ranks[usize::from(value)].get_or_insert_with(|| {
                palette.push(value);
                (palette.len() - 1) as u16
            });
        }

        let Bounds { center, span, .. } = self.root_bounds();
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, D as u8, maximum_depth]);
        bytes.extend(center.iter().chain([span]).flat_map(|number| number.to_le_bytes()));
        bytes.extend([self.cell_count(), palette.len()].iter().flat_map(|&count| (count as u32).to_le_bytes()));
        bytes.extend(palette.iter().flat_map(|value| value.to_le_bytes()));

        let rank_bits = bits_to_tell_apart(palette.len());
        let (mut pending, mut pending_bits) = (0u64, 0);
        for value in values {
            let (code, bits) = match value.and_then(|value| ranks[usize::from(value)]) {
                Some(rank) => (u64::from(rank) << 1, 1 + rank_bits),
                None => (1, 1),
            };
            (pending, pending_bits) = (pending | code << pending_bits, pending_bits + bits);
            if pending_bits >= 32 {
                bytes.extend((pending as u32).to_le_bytes());
                (pending, pending_bits) = (pending >> 32, pending_bits - 32);
            }
        }
        bytes.extend(&pending.to_le_bytes()[..pending_bits.div_ceil(8)]);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The tree, and the maximum depth, that [`to_bytes`](Self::to_bytes) wrote. The tree takes at most 48 times the
    /// memory of the bytes.
    ///
    /// # Errors
    /// [`Error::Bytes`] if they are damaged, of another dimension or of a newer version. Nothing is allocated for a
    /// tree until its checksum and its counts have been checked.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Self, u8), Error> {
        let mut rest = bytes.strip_prefix(&MAGIC).ok_or_else(|| fault("are not a saved tree"))?;
        let [version, dimensions, maximum_depth] = take(&mut rest)?;
        let (content, checksum) = bytes.split_last_chunk().ok_or_else(cut_short)?;
        if crc32fast::hash(content) != u32::from_le_bytes(*checksum) {
            return Err(fault("are damaged or cut short: their checksum is wrong"));
        }
        if version != VERSION {
            return Err(fault(format!("have format {version}, and only {VERSION} is known; update Quadland")));
        }
        if usize::from(dimensions) != D {
            return Err(fault(format!("hold a tree of {dimensions} dimensions, not {D}")));
        }
        rest = &rest[..rest.len().saturating_sub(checksum.len())];

        let mut center = [0.0; D];
        for part in &mut center {
            *part = f32::from_le_bytes(take(&mut rest)?);
        }
        let root = Bounds::new(center, f32::from_le_bytes(take(&mut rest)?))?;
        let cells = u32::from_le_bytes(take(&mut rest)?) as usize;
        let value_count = u32::from_le_bytes(take(&mut rest)?) as usize;
        let (inner_cells, rank_bits) = (cells >> D, bits_to_tell_apart(value_count));
        let bits = cells as u64 + (cells - inner_cells) as u64 * rank_bits as u64;
        let is_whole = cells % Cell::<D>::CHILDREN == 1 && cells <= CELL_LIMIT && (1..=1 << 16).contains(&value_count);
        if !is_whole || 2 * value_count as u64 + bits.div_ceil(8) != rest.len() as u64 {
            return Err(fault(format!("claim {cells} cells with {value_count} values, which is not what they hold")));
        }

        let (palette, stream) = rest.split_at(2 * value_count);
        let mut reader = Reader { palette: palette.as_chunks().0, rank_bits, stream, position: 0, inner_cells };
        let mut tree = Self::with_capacity(root, cells);
        match reader.read(&mut tree, Cell::ROOT) {
            Some(()) if reader.inner_cells == 0 => Ok((tree, maximum_depth)),
            _ => Err(fault(format!("do not describe a tree of {cells} cells, at most {DEPTH_LIMIT} deep"))),
        }
    }

    /// Each leaf's value, and `None` for each other cell, in pre-order.
    fn list_values(&self, cell: Cell<D>, values: &mut Vec<Option<u16>>) {
        values.push(self.is_leaf(cell).then(|| self.leaf_value(cell)));
        self.children(cell).for_each(|child| self.list_values(child, values));
    }
}

struct Reader<'a> {
    palette: &'a [[u8; 2]],
    rank_bits: usize,
    stream: &'a [u8],
    /// In bits.
    position: usize,
    /// How many are still to come.
    inner_cells: usize,
}

impl Reader<'_> {
    fn read<const D: usize>(&mut self, tree: &mut Tree<D>, cell: Cell<D>) -> Option<()> {
        // A cell has at most 17 bits, which lie within three bytes.
        let byte = |offset: usize| self.stream.get(self.position / 8 + offset).map_or(0, |&byte| usize::from(byte));
        let bits = (byte(0) | byte(1) << 8 | byte(2) << 16) >> (self.position % 8);
        if bits & 1 == 0 {
            self.position += 1 + self.rank_bits;
            let value = self.palette.get(bits >> 1 & ((1 << self.rank_bits) - 1))?;
            tree.make_leaf(cell, u16::from_le_bytes(*value));
            return Some(());
        }
        self.position += 1;
        self.inner_cells = self.inner_cells.checked_sub(1).filter(|_| cell.depth < DEPTH_LIMIT)?;
        tree.sprout(cell);
        tree.children(cell).try_for_each(|child| self.read(tree, child))?;
        tree.summarize(cell);
        Some(())
    }
}

fn bits_to_tell_apart(count: usize) -> usize {
    (usize::BITS - count.saturating_sub(1).leading_zeros()) as usize
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Error> {
    let (first, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
    *bytes = rest;
    Ok(*first)
}

fn cut_short() -> Error {
    fault("are cut short")
}

fn fault(fault: impl Into<String>) -> Error {
    Error::Bytes(fault.into())
}
