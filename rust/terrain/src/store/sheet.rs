//! A word for some of a map's samples, kept in blocks, so that memory follows the area that has any.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::Arc;

use glam::UVec2;
use quadland_cdlod::SampleRect;
use zerocopy::little_endian::U32;
use zerocopy::{FromZeros, IntoBytes};

use crate::{Lattice, PAGE_SIDE};

pub(crate) const BLOCK_SIDE: u32 = 32;
const SIDE: usize = BLOCK_SIDE as usize;

/// A bit for each sample of a block, a row to a word.
type Mask = [u32; SIDE];
type Rows = [[u32; SIDE]; SIDE];

#[derive(Clone)]
struct Block {
    /// Never blank.
    mask: Mask,
    words: Words,
}

#[derive(Clone)]
enum Words {
    Same(u32),
    Each(Box<Rows>),
}

impl Block {
    fn of(mask: Mask, rows: &Rows) -> Option<Self> {
        let mut words = places(&mask).map(|(x, y)| rows[y][x]);
        let first = words.next()?;
        let words = if words.all(|word| word == first) { Words::Same(first) } else { Words::Each(Box::new(*rows)) };
        Some(Self { mask, words })
    }

    #[inline]
    fn word(&self, x: usize, y: usize) -> u32 {
        match &self.words {
            Words::Same(word) => *word,
            Words::Each(rows) => rows[y][x],
        }
    }

    fn words(&self) -> impl Iterator<Item = u32> {
        places(&self.mask).map(|(x, y)| self.word(x, y))
    }

    fn rows(&self) -> Rows {
        match &self.words {
            Words::Same(word) => [[*word; SIDE]; SIDE],
            Words::Each(rows) => **rows,
        }
    }

    fn is_hidden_by(&self, top: &Self) -> bool {
        self.mask.iter().zip(top.mask).all(|(bits, top)| bits & !top == 0)
    }

    fn overlay(&mut self, top: &Self) {
        if let Words::Same(_) = self.words {
            self.words = Words::Each(Box::new(self.rows()));
        }
        let Words::Each(rows) = &mut self.words else { return };
        places(&top.mask).for_each(|(x, y)| rows[y][x] = top.word(x, y));
        self.mask.iter_mut().zip(top.mask).for_each(|(bits, top)| *bits |= top);
    }

    fn bounds(&self) -> SampleRect {
        let columns = self.mask.iter().fold(0, |all, bits| all | bits);
        let rows = self.mask.iter().rev().fold(0, |all, &bits| all << 1 | u32::from(bits != 0));
        let both = UVec2::new(columns, rows);
        SampleRect { start: both.map(u32::trailing_zeros), end: BLOCK_SIDE - both.map(u32::leading_zeros) }
    }
}

#[derive(Clone, Default)]
pub struct Sheet {
    /// By row, and then column.
    blocks: BTreeMap<[u32; 2], Arc<Block>>,
}

impl Sheet {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Gives the samples of `rect` the words that `word_at` has for them, and leaves the others.
    pub fn write(&mut self, rect: SampleRect, mut word_at: impl FnMut(UVec2) -> Option<u32>) {
        let mut rows = [[0; SIDE]; SIDE];
        for index in blocks_under(rect).samples() {
            let (mut mask, share) = ([0; SIDE], rect.intersection(samples_of(index)));
            for z in share.start.y..share.end.y {
                let (bits, row) = (&mut mask[z as usize % SIDE], &mut rows[z as usize % SIDE]);
                for x in share.start.x..share.end.x {
                    let word = word_at(UVec2::new(x, z));
                    row[x as usize % SIDE] = word.unwrap_or(0);
                    *bits |= u32::from(word.is_some()) << (x % BLOCK_SIDE);
                }
            }
            if let Some(block) = Block::of(mask, &rows) {
                self.lay(index, Arc::new(block));
            }
        }
    }

    pub fn fill(&mut self, rect: SampleRect, word: u32) {
        for index in blocks_under(rect).samples() {
            let SampleRect { start, end } = rect.intersection(samples_of(index)).relative_to(index * BLOCK_SIDE);
            let mut mask = [0; SIDE];
            mask[start.y as usize..end.y as usize].fill(u32::MAX >> (BLOCK_SIDE - (end.x - start.x)) << start.x);
            self.lay(index, Arc::new(Block { mask, words: Words::Same(word) }));
        }
    }

    /// Gives `word` to every sample that has one in `stencil`.
    pub fn fill_through(&mut self, stencil: &Self, word: u32) {
        for (index, block) in stencil.blocks() {
            self.lay(index, Arc::new(Block { mask: block.mask, words: Words::Same(word) }));
        }
    }

    pub fn overlay(&mut self, top: &Self) {
        top.blocks().for_each(|(index, block)| self.lay(index, Arc::clone(block)));
    }

    /// Takes away the word of every sample that has one in `stencil`.
    pub fn erase_through(&mut self, stencil: &Self) {
        for (key, erased) in &stencil.blocks {
            let Some(mut block) = self.blocks.remove(key) else { continue };
            Arc::make_mut(&mut block).mask.iter_mut().zip(erased.mask).for_each(|(bits, erased)| *bits &= !erased);
            self.blocks.extend((block.mask != [0; SIDE]).then_some((*key, block)));
        }
    }

    /// The samples whose words pass a test.
    pub fn filtered(&self, keeps: impl Fn(u32) -> bool) -> Self {
        let kept = |block: &Arc<Block>| match &block.words {
            Words::Same(word) => keeps(*word).then(|| Arc::clone(block)),
            Words::Each(rows) => {
                let passing = |y: usize| rows[y].iter().rev().fold(0, |bits, &word| bits << 1 | u32::from(keeps(word)));
                Block::of(std::array::from_fn(|y| block.mask[y] & passing(y)), rows).map(Arc::new)
            }
        };
        Self { blocks: self.blocks.iter().filter_map(|(&key, block)| Some((key, kept(block)?))).collect() }
    }

    /// The same samples with other words. `read` gives those of a rectangle, row by row.
    pub fn with_words(&self, read: impl Fn(SampleRect) -> Vec<u32>) -> Self {
        let mut sheet = Self::default();
        for (index, block) in self.blocks() {
            let (bounds, mut rows) = (block.bounds(), [[0; SIDE]; SIDE]);
            let words = read(SampleRect::new(index * BLOCK_SIDE + bounds.start, bounds.size()));
            bounds.samples().zip(words).for_each(|(at, word)| rows[at.y as usize][at.x as usize] = word);
            sheet.blocks.extend(Block::of(block.mask, &rows).map(|block| ([index.y, index.x], Arc::new(block))));
        }
        sheet
    }

    pub fn words(&self) -> impl Iterator<Item = u32> {
        self.blocks.values().flat_map(|block| block.words())
    }

    /// Whether any word may lie in `rect`.
    pub fn touches(&self, rect: SampleRect) -> bool {
        self.blocks_in(rect).next().is_some()
    }

    /// Hands over each word that lies on a lattice, with its index there.
    pub fn visit(&self, lattice: Lattice, take: impl FnMut(usize, u32)) {
        self.visit_in_rows(lattice, lattice.count.x, take);
    }

    /// [`Self::visit`], for a lattice whose rows start `width` apart.
    pub fn visit_in_rows(&self, lattice: Lattice, width: u32, mut take: impl FnMut(usize, u32)) {
        for (index, block) in self.blocks_in(lattice.bounds()) {
            let places = lattice.places_in(samples_of(index));
            for (row, j) in places.rows(width).zip(places.start.y..) {
                let first = lattice.at(places.start.with_y(j)) % BLOCK_SIDE;
                let (bits, mut x) = (block.mask[first.y as usize], first.x);
                for at in row {
                    if bits >> x & 1 == 1 {
                        take(at, block.word(x as usize, first.y as usize));
                    }
                    x += lattice.step;
                }
            }
        }
    }

    /// Tight rectangles round its samples, one for each page that has any.
    pub fn areas(&self) -> Vec<SampleRect> {
        let mut areas = BTreeMap::<[u32; 2], SampleRect>::new();
        for (index, block) in self.blocks() {
            let (first, bounds) = (index * BLOCK_SIDE, block.bounds());
            let rect = SampleRect::new(first + bounds.start, bounds.size());
            areas.entry((first / PAGE_SIDE).to_array()).and_modify(|area| *area = area.union(rect)).or_insert(rect);
        }
        areas.into_values().collect()
    }

    /// Little-endian words: for each block its column and row, the bits of its 32 rows, and the words that they name.
    pub fn write_to(&self, sink: &mut impl Write) -> io::Result<()> {
        self.blocks().try_for_each(|(index, block)| {
            let words = index.to_array().into_iter().chain(block.mask).chain(block.words());
            sink.write_all(words.map(U32::new).collect::<Vec<_>>().as_bytes())
        })
    }

    /// Adds the next block of [`Self::write_to`]. `None` if it is malformed, out of order, or outside a map of `size`.
    pub fn read_block(&mut self, source: &mut impl Read, size: UVec2) -> Option<()> {
        let (mut head, mut words) = (<[U32; 2 + SIDE]>::new_zeroed(), <[U32; SIDE * SIDE]>::new_zeroed());
        source.read_exact(head.as_mut_bytes()).ok()?;
        let [column, row, mask @ ..] = head.map(U32::get);
        let words = &mut words[..places(&mask).count()];
        source.read_exact(words.as_mut_bytes()).ok()?;
        let mut rows = [[0; SIDE]; SIDE];
        places(&mask).zip(words).for_each(|((x, y), word)| rows[y][x] = word.get());

        let block = Block::of(mask, &rows)?;
        let end = UVec2::new(column, row).saturating_mul(UVec2::splat(BLOCK_SIDE)).saturating_add(block.bounds().end);
        let is_next = self.blocks.last_key_value().is_none_or(|(&last, _)| last < [row, column]);
        (is_next && end.cmple(size).all()).then(|| drop(self.blocks.insert([row, column], Arc::new(block))))
    }

    fn lay(&mut self, index: UVec2, top: Arc<Block>) {
        match self.blocks.get_mut(&[index.y, index.x]) {
            Some(block) if block.is_hidden_by(&top) => *block = top,
            Some(block) => Arc::make_mut(block).overlay(&top),
            None => drop(self.blocks.insert([index.y, index.x], top)),
        }
    }

    fn blocks(&self) -> impl Iterator<Item = (UVec2, &Arc<Block>)> {
        self.blocks.iter().map(|(&[row, column], block)| (UVec2::new(column, row), block))
    }

    /// It jumps over the blocks beside `rect`, so a small one is quick on a wide sheet.
    fn blocks_in(&self, rect: SampleRect) -> impl Iterator<Item = (UVec2, &Block)> {
        let SampleRect { start, end } = blocks_under(rect);
        let mut from = [start.y, start.x];
        std::iter::from_fn(move || {
            loop {
                let (&[row, column], block) = self.blocks.range(from..).next().filter(|(key, _)| key[0] < end.y)?;
                if (start.x..end.x).contains(&column) {
                    from = [row, column + 1];
                    return Some((UVec2::new(column, row), &**block));
                }
                from = [row + u32::from(column >= end.x), start.x];
            }
        })
    }
}

/// The column and row of each bit that is set, row by row.
fn places(mask: &Mask) -> impl Iterator<Item = (usize, usize)> {
    mask.iter().enumerate().flat_map(|(y, &bits)| {
        let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| (rest.trailing_zeros() as usize, y))
    })
}

pub(crate) fn blocks_under(rect: SampleRect) -> SampleRect {
    let start = rect.start / BLOCK_SIDE;
    SampleRect { start, end: if rect.is_empty() { start } else { (rect.end - 1) / BLOCK_SIDE + 1 } }
}

pub(crate) fn samples_of(block: UVec2) -> SampleRect {
    SampleRect::new(block * BLOCK_SIDE, UVec2::splat(BLOCK_SIDE))
}

/// Cuts a rectangle into pieces that stay in the processor's cache, along the borders of blocks.
pub(crate) fn tiles(rect: SampleRect) -> impl Iterator<Item = SampleRect> {
    let (first, side) = (rect.start / BLOCK_SIDE * BLOCK_SIDE, UVec2::splat(PAGE_SIDE));
    let count = if rect.is_empty() { UVec2::ZERO } else { (rect.end - first + side - 1) / side };
    let indices = SampleRect::new(UVec2::ZERO, count).samples();
    indices.map(move |index| SampleRect::new(first + index * side, side).intersection(rect))
}
