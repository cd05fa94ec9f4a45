//! Splits text into words, however it was saved, without holding more than one of them.

use std::io::{BufReader, Bytes, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::{Error, Result};

/// Longer than any number that a tool prints, even the largest `f64` in full.
const LONGEST_WORD: usize = 512;

type Decoded<R> = DecodeReaderBytes<R, Vec<u8>>;

/// The text as UTF-8, with no byte-order mark.
pub(super) fn decoded<R: Read>(bytes: R) -> Decoded<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub(super) struct Words<R> {
    bytes: Bytes<BufReader<Decoded<R>>>,
    word: Vec<u8>,
    word_line: u64,
    line: u64,
    previous: u8,
    in_comment: bool,
}

impl<R: Read> Words<R> {
    pub fn new(text: R) -> Self {
        let bytes = BufReader::new(decoded(text)).bytes();
        Self { bytes, word: Vec::new(), word_line: 1, line: 1, previous: 0, in_comment: false }
    }

    /// The current word, which is empty at the end of the text.
    pub fn word(&self) -> &[u8] {
        &self.word
    }

    pub fn advance(&mut self) -> Result<()> {
        self.word.clear();
        while let Some(byte) = self.bytes.next().transpose()? {
            match byte {
                b'\r' | b'\n' => {
                    self.line += u64::from([self.previous, byte] != *b"\r\n");
                    self.in_comment = false;
                }
                b'#' if self.word.is_empty() => self.in_comment = true,
                _ => {}
            }
            self.previous = byte;
            // 0x1a is the end-of-file mark of DOS.
            if !self.in_comment && !matches!(byte, b' ' | b'\t'..=b'\r' | b';' | b'=' | b'"' | 0x1a) {
                self.word_line = self.line;
                self.word.push(byte);
                if self.word.len() > LONGEST_WORD {
                    return Err(self.complain("is too long to be a number"));
                }
            } else if !self.word.is_empty() {
                break;
            }
        }
        Ok(())
    }

    pub fn number(&self) -> Option<f64> {
        number(&self.word)
    }

    pub fn complain(&self, fault: &str) -> Error {
        complain(self.word_line, &self.word, fault)
    }
}

/// A number with a decimal point or comma. Tools' words for "no value" are NaN.
pub(super) fn number(word: &[u8]) -> Option<f64> {
    let word = str::from_utf8(word).ok()?;
    word.parse().ok().or_else(|| {
        let word = word.trim_end_matches(',').to_ascii_lowercase();
        match word.trim_start_matches('-') {
            "null" | "na" | "n/a" | "#n/a" | "*" | "nan(ind)" | "1.#qnan" | "1.#ind" | "1.#inf" => Some(f64::NAN),
            _ => word.replace(',', ".").replace('d', "e").parse().ok(),
        }
    })
}

/// An error that quotes a word and its line.
pub(super) fn complain(line: u64, word: &[u8], fault: &str) -> Error {
    let start = &word[..word.len().min(24)];
    let more = if start.len() < word.len() { "..." } else { "" };
    Error::Damaged(format!("line {line}: \"{}{more}\" {fault}", start.escape_ascii()))
}
