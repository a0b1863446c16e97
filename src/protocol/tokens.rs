//! Splits the referee's input into words.

use std::io::{BufRead, Bytes};

use super::Fault;

/// No number or keyword is longer, so a longer token is refused without waiting for its end.
pub const LONGEST_TOKEN: usize = 32;

/// Reads no further than the byte after a token, so it never waits for the next turn.
pub struct Tokens<R>(Bytes<R>);

impl<R: BufRead> Tokens<R> {
    pub fn new(input: R) -> Self {
        Self(input.bytes())
    }

    /// The next token, or `None` at the end of input.
    pub fn next(&mut self) -> Result<Option<String>, Fault> {
        let mut token = Vec::new();
        for byte in &mut self.0 {
            let byte = byte.map_err(Fault::Input)?;
            if !(byte.is_ascii() && char::from(byte).is_whitespace()) {
                token.push(byte);
            } else if !token.is_empty() {
                break;
            }
            if token == "\u{feff}".as_bytes() {
                token.clear();
            } else if token.len() > LONGEST_TOKEN {
                return Err(Fault::EndlessToken);
            }
        }
        Ok((!token.is_empty()).then(|| String::from_utf8_lossy(&token).into_owned()))
    }

    /// The next token as a number. `what` names it in an error.
    pub fn number<T: std::str::FromStr>(&mut self, what: &'static str) -> Result<T, Fault> {
        parse(self.next()?.ok_or(Fault::CutShort(what))?, what)
    }
}

/// `token` as a number. `what` names it in an error.
pub fn parse<T: std::str::FromStr>(token: String, what: &'static str) -> Result<T, Fault> {
    token.parse().map_err(|_| Fault::Unexpected {
        token,
        expected: what,
    })
}
