//! Keeps what matters of a player's standard error, in bounded memory.

use crate::record::Thought;

const TAIL_BYTES: usize = 2048;
/// A line that grows past this is passed on in pieces.
const LINE_BYTES: usize = 4096;

#[derive(Default)]
pub struct ErrorLog {
    tail: Vec<u8>,
    line: Vec<u8>,
    thought: Option<Thought>,
}

impl ErrorLog {
    /// Takes in `bytes`, and hands `remark` each line that they complete, unless it is a thought.
    pub fn push(&mut self, bytes: &[u8], mut remark: impl FnMut(&[u8])) {
        self.tail.extend_from_slice(bytes);
        self.tail
            .drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.line.len() > LINE_BYTES {
                match parse_thought(&self.line) {
                    Some(thought) => self.thought = Some(thought),
                    None => remark(&self.line),
                }
                self.line.clear();
            }
        }
    }

    /// The last thought since the previous call.
    pub fn take_thought(&mut self) -> Option<Thought> {
        self.thought.take()
    }

    pub fn unfinished_line(&self) -> &[u8] {
        &self.line
    }

    pub fn tail(&self) -> String {
        String::from_utf8_lossy(&self.tail).into_owned()
    }
}

/// Reads `info depth 7 margin -12 nodes 48211 ...`, with its keys in any order.
fn parse_thought(line: &[u8]) -> Option<Thought> {
    let text = str::from_utf8(line.strip_prefix(b"info ")?).ok()?;
    let words = || {
        text.split_ascii_whitespace()
            .take_while(|&word| word != "pv")
    };
    let value = |key| words().skip_while(|&word| word != key).nth(1).unwrap_or("");
    let thought = Thought {
        depth: value("depth").parse().ok(),
        nodes: value("nodes").parse().ok(),
        margin: value("margin").parse().ok(),
    };
    (thought != Thought::default()).then_some(thought)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_thought_is_kept_and_other_lines_are_passed_on() {
        let (mut log, mut remarks) = (ErrorLog::default(), Vec::new());
        for write in [
            "info depth 1\ninfo about me\ninfo nodes 9 exact mar",
            "gin -12 pv 3,4 depth 2\r\n",
        ] {
            log.push(write.as_bytes(), |line| remarks.extend_from_slice(line));
        }
        let expected = Thought {
            depth: None,
            nodes: Some(9),
            margin: Some(-12),
        };
        assert_eq!(log.take_thought(), Some(expected));
        assert_eq!(log.take_thought(), None);
        assert_eq!(remarks, b"info about me\n");
    }

    #[test]
    fn an_endless_line_takes_bounded_memory() {
        let mut log = ErrorLog::default();
        (0..1000).for_each(|_| log.push(&[b'x'; 1000], |_| {}));
        log.push(b"end", |_| {});
        assert!(log.unfinished_line().len() <= LINE_BYTES);
        assert_eq!(log.tail(), "x".repeat(TAIL_BYTES - 3) + "end");
    }
}
