//! What one line is, judged by itself.

use std::collections::BTreeSet;

use super::board::Row;
use crate::game::Position;

pub const OPEN_QUOTE: &str = "a quote is not closed";
const DELIMITERS: [char; 3] = ['\t', ';', ','];

pub enum Line {
    /// Nothing but spaces, or a comment.
    Empty {
        spaces: usize,
    },
    Position(Position),
    /// The numbers of this many columns.
    Columns(usize),
    Row(Row),
    /// The first line that `analyse` prints below a board.
    Points,
    /// It names a column `position`.
    Header,
    /// No position, and no title either: a numbered row, a failed formula, or cells as digits.
    Data,
    Words,
    /// A quoted field goes on in the next line.
    OpenQuote,
    Fault(String),
}

impl Line {
    pub fn of(text: &str) -> Self {
        let before = |at| match Self::without_comment(&text[..at]) {
            line @ Self::Position(_) => Some(line),
            _ if !is_remark(&text[at..]) => None,
            Self::Empty { .. } => Some(Self::Empty { spaces: 0 }),
            Self::Row(row) if row.has_marks() => Some(Self::Row(row)),
            line @ Self::Columns(_) => Some(line),
            _ => None,
        };
        let mut signs = text.find('#').into_iter().chain(text.rfind(" #"));
        let line = signs.find_map(before);
        line.unwrap_or_else(|| Self::without_comment(text))
    }

    fn without_comment(text: &str) -> Self {
        if text.split_whitespace().take(2).eq(["Points:", "Black"]) {
            return Self::Points;
        }
        let Some(fields) = fields(text) else {
            return Self::OpenQuote;
        };
        if let Some(found) = notation(text, &fields) {
            return found.map_or_else(Self::Fault, Self::Position);
        }
        let is_spaced = fields.len() == 1;
        let words = fields[0].split_whitespace().map(bare);
        let fields: Vec<_> = match is_spaced {
            true => words.filter(|word| !word.is_empty()).collect(),
            false => fields.iter().map(|field| bare(field)).collect(),
        };
        let spaces = if is_spaced { text.chars().count() } else { 0 };
        let label = fields.get(1).and_then(|_| fields[0].parse().ok());
        let rest = &fields[usize::from(label.is_some())..];
        let marks = rest.concat();
        let is_header = |name: &String| name.eq_ignore_ascii_case("position");
        if fields.is_empty() {
            Self::Empty { spaces }
        } else if let Some(count) = columns(&fields) {
            Self::Columns(count)
        } else if marks.is_empty() || looks_like_cells(&marks) {
            Self::Row(Row::new(label, rest, spaces))
        } else if (label.is_some() && !is_spaced) || is_error(&marks) || is_digit_row(text) {
            Self::Data
        } else if is_header(&marks) || (!is_spaced && rest.iter().any(is_header)) {
            Self::Header
        } else {
            Self::Words
        }
    }
}

/// Whether a `#` and the rest of its line are a comment, and not a value in a table.
fn is_remark(comment: &str) -> bool {
    let words = comment.trim_start().trim_start_matches('#');
    let first_field = words.split(DELIMITERS).next().unwrap_or_default();
    let is_alone = first_field == words && !holds_position(words);
    words.starts_with(' ')
        || is_position(first_field.split(' ').next().unwrap_or_default())
        || (is_alone && !is_error(comment.trim()))
}

/// What a spreadsheet shows for a formula that fails, such as `#N/A` or `#DIV/0!`.
fn is_error(field: &str) -> bool {
    let is_shouted = field.ends_with(['!', '?']) && !field.contains(char::is_lowercase);
    field == "#N/A" || (field.starts_with('#') && is_shouted)
}

/// Cells as other programs number them: 0, 1 and 2 or -1.
fn is_digit_row(text: &str) -> bool {
    let mut signs = text.matches(char::is_alphanumeric);
    signs.clone().count() > 1 && signs.all(|sign| "012".contains(sign))
}

/// Splits at every delimiter outside quotes, unless the text ends within them.
fn fields(text: &str) -> Option<Vec<String>> {
    let (mut fields, mut field) = (Vec::new(), String::new());
    let (mut is_quoted, mut is_open) = (false, false);
    for letter in text.chars() {
        if letter == '"' && (is_quoted || field.trim().is_empty()) {
            (is_quoted, is_open) = (true, !is_open);
        } else if DELIMITERS.contains(&letter) && !is_open {
            fields.push(std::mem::take(&mut field));
            is_quoted = false;
        } else {
            field.push(letter);
        }
    }
    fields.push(field);
    (!is_open).then_some(fields)
}

/// A field without spaces or quotes. Line breaks become `/`, and an editor's `…` three dots again.
fn bare(field: &str) -> String {
    let joined = field
        .trim_matches('\n')
        .replace('\n', "/")
        .replace('…', "...");
    let packed: String = joined.split_whitespace().collect();
    packed.trim_matches(['\'', '“', '”', '`']).to_owned()
}

/// The position that a line is meant to hold, or what is wrong with it.
fn notation(text: &str, fields: &[String]) -> Option<Result<Position, String>> {
    // A stray quote must not swallow the positions below it.
    let swallows = |field: &String| field.contains('\n') && holds_position(field);
    if fields.iter().any(swallows) {
        return Some(Err(OPEN_QUOTE.into()));
    }
    let all = fields.iter().map(|field| bare(field)).enumerate();
    let mut found = all.filter(|(_, field)| looks_like_notation(field));
    let Some((column, first)) = found.next() else {
        let cause = "only a tab, a comma or a semicolon sets a position off from other text";
        return holds_position(text).then(|| Err(cause.into()));
    };
    // Whatever follows a position and a tab is the user's own business.
    let leads = column == 0 && text.matches(DELIMITERS).next() == Some("\t");
    Some(match found.next() {
        Some(_) if !leads => Err("more than one field looks like a position".into()),
        _ => first.parse().map_err(|error| format!("{error}")),
    })
}

fn is_position(text: &str) -> bool {
    text.parse::<Position>().is_ok()
}

fn holds_position(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && !"./".contains(letter));
    words.any(is_position)
}

/// Whether a field is a position or a slip for one, which must not pass for a title.
fn looks_like_notation(field: &str) -> bool {
    let rows: Vec<_> = field.split('/').collect();
    let is_square = rows.len() > 2 && rows.iter().all(|row| row.chars().count() == rows.len());
    // Whatever its signs, a board has three kinds of cell. A date may too.
    let marks = rows.concat();
    let has_few_signs = BTreeSet::from_iter(marks.chars()).len() <= 3
        && marks.len() >= 2 * rows.len()
        && !marks.contains(char::is_numeric);
    let is_board = is_square || has_few_signs || looks_like_cells(&marks);
    rows.len() > 1 && field.len() > "B/W".len() && is_board
}

/// Half of it is our marks, or all of it is signs that people use for cells.
fn looks_like_cells(text: &str) -> bool {
    let count = |signs: &str| text.matches(|sign| signs.contains(sign)).count();
    let (stones, all) = (count("BWXObwxo●○"), text.chars().count());
    2 * count("BWbw.") >= all.max(1) || (stones > 0 && stones + count(".-_+*·0|") == all)
}

/// The number of fields that are not blank, if they count up from 0 or 1.
fn columns(fields: &[String]) -> Option<usize> {
    let filled = || fields.iter().filter(|field| !field.is_empty());
    let counts_from = |first| {
        filled()
            .zip(first..)
            .all(|(field, n)| field.parse() == Ok(n))
    };
    Some(filled().count()).filter(|&count| count > 1 && (counts_from(0u32) || counts_from(1)))
}
