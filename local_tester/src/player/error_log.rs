//! Keeps what matters of a player's standard error, in bounded memory.

use std::mem;

use crate::record::{Note, Thought};

const TAIL_BYTES: usize = 2048;
/// How much of the start, and of the end, of a forfeited turn is kept. A stack trace names its
/// cause at one or the other, and a log may stand before it.
const TURN_BYTES: usize = 8192;
/// A line that grows past this is passed on in pieces.
const LINE_BYTES: usize = 4096;
/// The longest name in a belief, which may be a server's description.
const NAME_BYTES: usize = 600;

#[derive(Default)]
pub struct ErrorLog {
    tail: Vec<u8>,
    /// The start and the length of what was written since the last note was taken.
    turn_start: Vec<u8>,
    turn_length: usize,
    line: Vec<u8>,
    thought: Option<Thought>,
    belief: Option<(String, u8)>,
    /// The end of the remarks since the last note was taken.
    remarks: Vec<u8>,
}

impl ErrorLog {
    /// Takes in `bytes`, and hands `remark` each line that they complete, unless it is a thought.
    pub fn push(&mut self, bytes: &[u8], mut remark: impl FnMut(&[u8])) {
        keep_end(&mut self.tail, bytes, TURN_BYTES);
        self.turn_start
            .extend(bytes.iter().take(TURN_BYTES - self.turn_start.len()));
        self.turn_length += bytes.len();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.line.len() > LINE_BYTES {
                if let Some(thought) = parse_thought(&self.line) {
                    self.thought = Some(thought);
                } else if let Some(belief) = parse_belief(&self.line) {
                    self.belief = Some(belief);
                } else {
                    keep_end(&mut self.remarks, &self.line, TAIL_BYTES);
                    remark(&self.line);
                }
                self.line.clear();
            }
        }
    }

    /// The last thought since the previous call.
    pub fn take_thought(&mut self) -> Option<Thought> {
        self.thought.take()
    }

    /// All else since the previous call, with the last `bytes` of the remarks.
    pub fn take_note(&mut self, bytes: usize) -> Note {
        self.turn_start.clear();
        self.turn_length = 0;
        let remarks = mem::take(&mut self.remarks);
        let (cut, kept) = remarks.split_at(remarks.len().saturating_sub(bytes));
        let mark = if cut.is_empty() { "" } else { "…" };
        Note {
            belief: self.belief.take(),
            stderr: format!("{mark}{}", String::from_utf8_lossy(kept)),
        }
    }

    pub fn unfinished_line(&self) -> &[u8] {
        &self.line
    }

    pub fn tail(&self) -> String {
        String::from_utf8_lossy(end(&self.tail, TAIL_BYTES)).into_owned()
    }

    /// The tail, and with it both ends of the turn that has not been finished.
    pub fn last_turn(&self) -> String {
        if self.turn_length <= TAIL_BYTES {
            return self.tail();
        }
        let rest = self.turn_length - self.turn_start.len();
        let gap = if rest > TURN_BYTES { "\n…\n" } else { "" };
        let parts = [&self.turn_start, gap.as_bytes(), end(&self.tail, rest)];
        String::from_utf8_lossy(&parts.concat()).into_owned()
    }
}

fn end(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(length)..]
}

fn keep_end(kept: &mut Vec<u8>, bytes: &[u8], limit: usize) {
    kept.extend_from_slice(bytes);
    kept.drain(..kept.len().saturating_sub(limit));
}

/// Reads `info belief liberties:first 97`.
fn parse_belief(line: &[u8]) -> Option<(String, u8)> {
    let text = str::from_utf8(line.strip_prefix(b"info belief ")?).ok()?;
    let (name, percent) = text.trim().split_once(' ')?;
    let percent = percent.trim().parse().ok()?;
    (name.len() <= NAME_BYTES && percent <= 100).then(|| (name.into(), percent))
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
    fn a_note_has_the_belief_and_the_end_of_one_turns_remarks() {
        let mut log = ErrorLog::default();
        log.push(
            b"one\ninfo belief squares:last 97\r\ninfo depth 1\ntwo\n",
            |_| {},
        );
        let note = log.take_note(6);
        assert_eq!(note.belief, Some(("squares:last".into(), 97)));
        assert_eq!(note.stderr, "…e\ntwo\n");
        assert_eq!(log.take_note(6), Note::default());
    }

    #[test]
    fn the_last_turn_keeps_both_its_ends_and_repeats_nothing() {
        for lines in [500, 2000, 9000] {
            let mut log = ErrorLog::default();
            log.push(b"an earlier turn\n", |_| {});
            log.take_note(0);
            let turn: String = (0..lines).map(|line| format!("{line:04}\n")).collect();
            turn.as_bytes()
                .chunks(777)
                .for_each(|bytes| log.push(bytes, |_| {}));
            let expected = match turn.len().checked_sub(2 * TURN_BYTES) {
                Some(cut) => format!("{}\n…\n{}", &turn[..TURN_BYTES], &turn[TURN_BYTES + cut..]),
                None => turn,
            };
            assert_eq!(log.last_turn(), expected);
        }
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
