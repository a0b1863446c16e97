//! Splits text into words in constant memory, however long its lines are.

use std::io::{self, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use utf8_chars::BufReadCharsExt;

/// Bytes of a word that are kept; far more than any number needs.
const LONGEST_WORD: usize = 32;

/// Stands for the rest of a word that is too long.
pub const CUT_OFF: char = '…';

pub struct Words<R> {
    text: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    word: String,
}

impl<R: Read> Words<R> {
    /// Reads UTF-8, or whatever a byte-order mark says.
    pub fn new(input: R) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(input);
        Self {
            text: BufReader::new(text),
            word: String::new(),
        }
    }

    /// The next word, if any. One that is too long ends in [`CUT_OFF`].
    pub fn read(&mut self) -> io::Result<Option<&str>> {
        self.word.clear();
        while let Some(character) = self.text.read_char()? {
            if character.is_whitespace() {
                if !self.word.is_empty() {
                    break;
                }
            } else if self.word.len() < LONGEST_WORD {
                self.word.push(character);
            } else {
                self.word.push(CUT_OFF);
                break;
            }
        }
        Ok((!self.word.is_empty()).then_some(&self.word))
    }

    /// Whether the next word has yet to arrive, so that reading it may block.
    pub fn is_drained(&self) -> bool {
        self.text.buffer().trim_ascii_start().is_empty()
    }
}
