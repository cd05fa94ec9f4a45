//! A TIFF writer for the forms that the `tiff` crate cannot write: tiles, planes, zstd, big-endian and more.

use quadland_elevation::{ByteOrder, SampleType};

use super::{Size, raw, zlib};

#[derive(Clone, Copy, Debug)]
pub enum Chunking {
    /// Of this many rows.
    Strips(usize),
    /// Of this side.
    Tiles(usize),
}

#[derive(Clone, Debug)]
pub enum Field {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Floats(Vec<f64>),
    Doubles(Vec<f64>),
    Text(Vec<u8>),
}

#[derive(Clone)]
pub struct Tiff {
    pub size: Size,
    pub sample_type: SampleType,
    /// Pixel by pixel, with as many bands as there is room for.
    pub values: Vec<f64>,
    pub order: ByteOrder,
    pub is_big: bool,
    pub is_planar: bool,
    pub chunking: Chunking,
    pub compression: u16,
    pub predictor: u16,
    pub photometric: u16,
    /// The index of a chunk to leave out.
    pub absent_chunk: Option<usize>,
    /// More tags, which replace any of the same number.
    pub tags: Vec<(u16, Field)>,
    pub next_image: Option<Box<Tiff>>,
}

impl Tiff {
    pub fn new(size: Size, sample_type: SampleType, values: &[f64]) -> Self {
        Self {
            size,
            sample_type,
            values: values.to_vec(),
            order: ByteOrder::Little,
            is_big: false,
            is_planar: false,
            chunking: Chunking::Strips(size.1),
            compression: 1,
            predictor: 1,
            photometric: 1,
            absent_chunk: None,
            tags: Vec::new(),
            next_image: None,
        }
    }

    pub fn with(mut self, tag: u16, field: Field) -> Self {
        self.tags.push((tag, field));
        self
    }

    /// Gives the size of a cell and the top-left corner, in the system that the geo keys describe.
    pub fn placed(self, cell: [f64; 2], corner: [f64; 2], keys: &[(u16, u16)]) -> Self {
        self.with(33550, Field::Doubles(vec![cell[0], cell[1], 0.0]))
            .with(33922, Field::Doubles(vec![0.0, 0.0, 0.0, corner[0], corner[1], 0.0]))
            .with_keys(keys)
    }

    pub fn with_keys(self, keys: &[(u16, u16)]) -> Self {
        let entries = keys.iter().flat_map(|&(key, value)| [key, 0, 1, value]);
        self.with(34735, Field::Shorts([1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect()))
    }

    pub fn in_utm(self) -> Self {
        self.placed([30.0, 20.0], [500_000.0, 4_000_000.0], &[(1024, 1), (3072, 32611)])
    }

    pub fn write(&self) -> Vec<u8> {
        let mut file = if self.order == ByteOrder::Big { b"MM" } else { b"II" }.to_vec();
        file.extend(if self.is_big {
            [43, 8, 0].map(|word| self.number(word, 2)).concat()
        } else {
            self.number(42, 2)
        });
        let mut link = file.len();
        file.extend(self.word(0));
        for image in std::iter::successors(Some(self), |image| image.next_image.as_deref()) {
            let start = self.word(image.append_to(&mut file));
            file[link..link + start.len()].copy_from_slice(&start);
            link = file.len();
            file.extend(self.word(0));
        }
        file
    }

    fn bands(&self) -> usize {
        self.values.len() / (self.size.0 * self.size.1)
    }

    fn sample_bytes(&self) -> usize {
        raw(&[0.0], self.sample_type, self.order).len()
    }

    fn number(&self, value: usize, bytes: usize) -> Vec<u8> {
        match self.order {
            ByteOrder::Little => (value as u64).to_le_bytes()[..bytes].to_vec(),
            ByteOrder::Big => (value as u64).to_be_bytes()[8 - bytes..].to_vec(),
        }
    }

    /// An offset or a count.
    fn word(&self, value: usize) -> Vec<u8> {
        self.number(value, if self.is_big { 8 } else { 4 })
    }

    /// Appends the chunks, the long tag values and the directory, and gives the directory's offset.
    fn append_to(&self, file: &mut Vec<u8>) -> usize {
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        for (index, chunk) in self.chunks().into_iter().enumerate() {
            let chunk = if self.absent_chunk == Some(index) { Vec::new() } else { self.compress(&chunk) };
            offsets.push(if chunk.is_empty() { 0 } else { file.len() as u32 });
            lengths.push(chunk.len() as u32);
            file.extend(chunk);
        }
        let tags = self.all_tags(offsets, lengths);
        let mut directory = self.number(tags.len(), if self.is_big { 8 } else { 2 });
        for (tag, field) in tags {
            let (kind, count, mut bytes) = match field {
                Field::Text(text) => (2, text.len() + 1, [text, vec![0]].concat()),
                Field::Shorts(all) => (3, all.len(), all.iter().flat_map(|&one| self.number(one.into(), 2)).collect()),
                Field::Longs(all) => (4, all.len(), all.iter().flat_map(|&one| self.number(one as usize, 4)).collect()),
                Field::Floats(all) => (11, all.len(), raw(&all, SampleType::F32, self.order)),
                Field::Doubles(all) => (12, all.len(), raw(&all, SampleType::F64, self.order)),
            };
            if bytes.len() > self.word(0).len() {
                let offset = self.word(file.len());
                file.extend(std::mem::replace(&mut bytes, offset));
            }
            bytes.resize(self.word(0).len(), 0);
            directory.extend([self.number(tag.into(), 2), self.number(kind, 2), self.word(count), bytes].concat());
        }
        file.extend(&directory);
        file.len() - directory.len()
    }

    fn all_tags(&self, offsets: Vec<u32>, lengths: Vec<u32>) -> std::collections::BTreeMap<u16, Field> {
        let (short, long) = (|value| Field::Shorts(vec![value]), |value| Field::Longs(vec![value as u32]));
        let format = match self.sample_type {
            SampleType::U8 | SampleType::U16 | SampleType::U32 => 1,
            SampleType::I8 | SampleType::I16 | SampleType::I32 | SampleType::I64 => 2,
            _ => 3,
        };
        let mut tags = vec![
            (256, long(self.size.0)),
            (257, long(self.size.1)),
            (258, Field::Shorts(vec![8 * self.sample_bytes() as u16; self.bands()])),
            (259, short(self.compression)),
            (262, short(self.photometric)),
            (277, short(self.bands() as u16)),
            (284, short(1 + u16::from(self.is_planar))),
            (317, short(self.predictor)),
            (339, Field::Shorts(vec![format; self.bands()])),
        ];
        let (offsets, lengths) = (Field::Longs(offsets), Field::Longs(lengths));
        match self.chunking {
            Chunking::Strips(rows) => tags.extend([(273, offsets), (278, long(rows)), (279, lengths)]),
            Chunking::Tiles(side) => {
                tags.extend([(322, long(side)), (323, long(side)), (324, offsets), (325, lengths)])
            }
        }
        tags.into_iter().chain(self.tags.clone()).collect()
    }

    /// Each strip or tile, predicted but not compressed.
    fn chunks(&self) -> Vec<Vec<u8>> {
        let ((columns, rows), bands) = (self.size, self.bands());
        let planes: Vec<Vec<usize>> =
            if self.is_planar { (0..bands).map(|band| vec![band]).collect() } else { vec![(0..bands).collect()] };
        let (width, height, padded_rows) = match self.chunking {
            Chunking::Strips(height) => (columns, height, rows),
            Chunking::Tiles(side) => (side, side, rows.next_multiple_of(side)),
        };
        let value = |x: usize, z: usize, band: usize| {
            if x < columns && z < rows { self.values[(z * columns + x) * bands + band] } else { 99.0 }
        };
        let mut chunks = Vec::new();
        for plane in &planes {
            for top in (0..rows).step_by(height) {
                for left in (0..columns).step_by(width) {
                    let row =
                        |z| (left..left + width).flat_map(move |x| plane.iter().map(move |&band| value(x, z, band)));
                    let predicted = |z| self.predict(&row(z).collect::<Vec<_>>(), plane.len());
                    chunks.push((top..padded_rows.min(top + height)).flat_map(predicted).collect());
                }
            }
        }
        chunks
    }

    fn predict(&self, row: &[f64], bands: usize) -> Vec<u8> {
        let (big_endian, bytes) = (raw(row, self.sample_type, ByteOrder::Big), self.sample_bytes());
        // Without compression, or with PackBits, the tag is written but means nothing.
        let predictor = if matches!(self.compression, 1 | 32773) { 1 } else { self.predictor };
        let (numbers, width): (Vec<usize>, _) = match predictor {
            1 => return raw(row, self.sample_type, self.order),
            2 => (
                big_endian
                    .chunks(bytes)
                    .map(|sample| sample.iter().fold(0, |sum, &b| sum << 8 | usize::from(b)))
                    .collect(),
                bytes,
            ),
            _ => {
                ((0..bytes).flat_map(|place| big_endian[place..].iter().step_by(bytes)).map(|&b| b.into()).collect(), 1)
            }
        };
        let left_of = |index: usize| index.checked_sub(bands).map_or(0, |left| numbers[left]);
        (0..numbers.len()).flat_map(|index| self.number(numbers[index].wrapping_sub(left_of(index)), width)).collect()
    }

    fn compress(&self, bytes: &[u8]) -> Vec<u8> {
        match self.compression {
            5 => weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(bytes).unwrap(),
            8 | 32946 => zlib(bytes),
            32773 => bytes.chunks(3).flat_map(pack_bits).collect(),
            50000 => zstd::encode_all(bytes, 1).unwrap(),
            _ => bytes.to_vec(),
        }
    }
}

/// A repeat where there is one, else a literal run and the code that does nothing.
fn pack_bits(run: &[u8]) -> Vec<u8> {
    match *run {
        [a, b, c] if a == b && b == c => vec![254, a],
        _ => [&[run.len() as u8 - 1], run, &[128]].concat(),
    }
}
