//! Boards that have a row on each line.
//!
//! A blank field is an empty cell if the fields make a square, and a spreadsheet's padding if the
//! board has `.` for its empty cells. What allows both readings, or neither, is refused.

use super::{fault, Numbered, ReadError, NO_POSITION};
use crate::game::{BoardSize, NotationError};

/// What is meant as a row of a board, though it may have a fault.
pub struct Row {
    /// The row's number, if that stands before it.
    label: Option<usize>,
    /// A blank field has no mark.
    cells: Vec<Option<char>>,
    /// How many cells it would have if its spaces were cells.
    width: usize,
}

impl Row {
    pub fn new(label: Option<usize>, fields: &[String], width: usize) -> Self {
        let cells = fields.iter().flat_map(|field| {
            let blank = field.is_empty().then_some(None);
            field.chars().map(Some).chain(blank)
        });
        Self {
            label,
            cells: cells.collect(),
            width,
        }
    }

    pub fn has_marks(&self) -> bool {
        self.cells.iter().any(Option::is_some)
    }

    /// Whether it has nothing but delimiters.
    pub fn is_blank(&self) -> bool {
        self.label.is_none() && !self.has_marks()
    }
}

/// Rows that no empty line has ended yet: one board, or several with blank rows between them.
#[derive(Default)]
pub struct Block {
    /// How many columns are numbered above the rows, if any are.
    pub columns: Option<usize>,
    /// Each row, after the number of its line.
    rows: Vec<(usize, Row)>,
    /// The size of the board if spaces were its empty cells.
    height: usize,
    width: usize,
}

impl Block {
    pub fn push(&mut self, line: usize, row: Row) -> Result<(), ReadError> {
        // A spreadsheet may save a million blank rows.
        let is_padding = row.is_blank() && self.rows().next_back().is_some_and(Row::is_blank);
        if is_padding && self.rows.len() > BoardSize::MAX {
            return Ok(());
        }
        self.push_gap(row.width);
        self.rows.push((line, row));
        let unbroken = self.rows().rev().take_while(|row| !row.is_blank());
        if unbroken.count() > BoardSize::MAX {
            return Err(fault(line, "a board has at most 16 rows"));
        }
        Ok(())
    }

    /// Notes a line that may be a row whose cells are spaces.
    pub fn push_gap(&mut self, width: usize) {
        (self.height, self.width) = (self.height + 1, self.width.max(width));
    }

    fn rows(&self) -> impl DoubleEndedIterator<Item = &Row> {
        self.rows.iter().map(|(_, row)| row)
    }

    pub fn is_blank(&self) -> bool {
        self.columns.is_none() && self.rows().all(Row::is_blank)
    }

    /// Whether the rows so far are the start of a board.
    pub fn lacks_rows(&self) -> bool {
        self.rows().next().map_or(self.columns.is_some(), |first| {
            let is_whole = self.boards().is_ok_and(|boards| !boards.is_empty());
            self.rows.len() < first.cells.len() && !is_whole
        })
    }

    pub fn boards(&self) -> Result<Vec<Numbered>, ReadError> {
        let Some(&(line, _)) = self.rows.first() else {
            return Ok(Vec::new());
        };
        let unclear = |cause| {
            Err(fault(
                line,
                format!("{cause}; write `.` in every empty cell"),
            ))
        };
        let side = self.rows.len();
        let has_dots = self.rows().any(|row| row.cells.contains(&Some('.')));
        let has_blanks = |row: &Row| row.cells.contains(&None);
        let is_square = self.rows().all(|row| row.cells.len() == side);
        if is_square && self.rows().any(has_blanks) {
            if self.columns.is_none() && !self.rows().any(Row::has_marks) {
                unclear("blank rows may be an empty board or nothing")
            } else if has_dots && self.padded_boards().is_ok() {
                unclear("blank fields may be cells or padding")
            } else {
                let marks = |row: &Row| row.cells.iter().map(|cell| cell.unwrap_or('.')).collect();
                Ok(vec![self.board(&self.rows, marks)?])
            }
        } else if has_dots || self.is_blank() {
            self.padded_boards()
        } else if self.rows().any(|row| !row.is_blank() && has_blanks(row)) {
            unclear("with its blank fields the board is not square")
        } else if self.columns.is_none() && self.height.min(self.width) > side {
            unclear("spaces may be cells or padding")
        } else {
            self.padded_boards()
        }
    }

    /// The boards if blank rows and blank columns are padding.
    fn padded_boards(&self) -> Result<Vec<Numbered>, ReadError> {
        let read = |rows: &[(usize, Row)]| {
            let has_mark = |row: &Row, column| matches!(row.cells.get(column), Some(Some(_)));
            let is_used = |column| rows.iter().any(|(_, row)| has_mark(row, column));
            for (line, Row { cells, .. }) in rows {
                let first = cells.iter().position(Option::is_some).unwrap_or(0);
                let last = cells.iter().rposition(Option::is_some).unwrap_or(0);
                if (first..last).any(|column| cells[column].is_none() && is_used(column)) {
                    return Err(fault(
                        *line,
                        "a field is blank; write `.` in every empty cell",
                    ));
                }
            }
            self.board(rows, |row| row.cells.iter().flatten().collect())
        };
        let boards = self.rows.split(|(_, row)| row.is_blank());
        boards.filter(|rows| !rows.is_empty()).map(read).collect()
    }

    /// Joins rows into a position, and blames a fault on the line that has it.
    fn board(
        &self,
        rows: &[(usize, Row)],
        marks: impl Fn(&Row) -> String,
    ) -> Result<Numbered, ReadError> {
        let (first, first_label, count) = (rows[0].0, rows[0].1.label, rows.len());
        for (index, (line, row)) in rows.iter().enumerate() {
            if row.label != first_label.map(|label| label.min(1) + index) {
                let cause = "the numbers of the rows must count up from 0 or 1";
                return Err(fault(*line, cause));
            }
        }
        if let Some(columns) = self.columns.filter(|&columns| columns != count) {
            let cause = format!("the board has {count} rows, but {columns} columns are numbered");
            return Err(fault(first, cause));
        }
        let texts: Vec<_> = rows.iter().map(|(_, row)| marks(row)).collect();
        let position = texts.join("/").parse().map_err(|error| match error {
            NotationError::Size(1) => fault(first, NO_POSITION),
            NotationError::Character { row, .. } | NotationError::Ragged { row, .. } => {
                fault(rows.get(row).map_or(first, |&(line, _)| line), error)
            }
            _ => fault(first, error),
        })?;
        Ok((first, position))
    }
}
