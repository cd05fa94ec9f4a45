//! Splits text into words, however it was saved, without holding more than one of them.

use std::io::{BufRead, Bytes};

use crate::error::{Error, Result};

/// Longer than any number that a tool prints, even the largest `f64` in full.
const LONGEST_WORD: usize = 512;

const UTF8_MARK: &[u8] = &[0xef, 0xbb, 0xbf];
const UTF16_MARKS: [&[u8]; 2] = [&[0xff, 0xfe], &[0xfe, 0xff]];

pub(super) struct Words<R> {
    bytes: Bytes<R>,
    /// UTF-16 spells the characters that matter as ASCII does, with zeros between them.
    is_utf16: bool,
    word: Vec<u8>,
    word_line: u64,
    line: u64,
    previous: u8,
    in_comment: bool,
}

impl<R: BufRead> Words<R> {
    pub fn new(mut text: R) -> Result<Self> {
        let start = text.fill_buf()?;
        let is_utf16 = UTF16_MARKS.iter().any(|mark| start.starts_with(mark));
        let mark_length = if is_utf16 { 2 } else { usize::from(start.starts_with(UTF8_MARK)) * UTF8_MARK.len() };
        text.consume(mark_length);
        Ok(Self {
            bytes: text.bytes(),
            is_utf16,
            word: Vec::new(),
            word_line: 1,
            line: 1,
            previous: 0,
            in_comment: false,
        })
    }

    /// The current word, which is empty at the end of the text.
    pub fn word(&self) -> &[u8] {
        &self.word
    }

    pub fn advance(&mut self) -> Result<()> {
        self.word.clear();
        while let Some(byte) = self.bytes.next().transpose()? {
            match byte {
                0 if self.is_utf16 => continue,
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

    /// The current word as a number, with a decimal point or comma. Tools' words for "no value" are NaN.
    pub fn number(&self) -> Option<f64> {
        let word = str::from_utf8(&self.word).ok()?;
        word.parse().ok().or_else(|| {
            let word = word.trim_end_matches(',').to_ascii_lowercase();
            match word.trim_start_matches('-') {
                "null" | "na" | "*" | "nan(ind)" | "1.#qnan" | "1.#ind" | "1.#inf" => Some(f64::NAN),
                _ => word.replace(',', ".").replace('d', "e").parse().ok(),
            }
        })
    }

    /// An error that quotes the current word and its line.
    pub fn complain(&self, fault: &str) -> Error {
        let start = &self.word[..self.word.len().min(24)];
        let more = if start.len() < self.word.len() { "..." } else { "" };
        Error::Damaged(format!("line {}: \"{}{more}\" {fault}", self.word_line, start.escape_ascii()))
    }
}
