//! The runs as a table.

use std::collections::BTreeSet;

use super::row::{Row, opposition};
use crate::console::escaped;
use crate::tables::{plus_minus, table_with_text};

/// A longer table has its header at its foot too, where a terminal shows it.
const ROWS_ON_A_SCREEN: usize = 20;

/// The title of a column of words, and its cell in a row.
type Remark = (&'static str, fn(&Row) -> String);

/// Each has a column only if it tells runs apart.
const TERMS: [Remark; 3] = [
    ("bot", |row| row.bot.label()),
    ("limits", |row| row.bot.limits()),
    ("opponent", |row| opposition(&row.opponent)),
];
const COMMENT: Remark = ("comment", |row| {
    escaped(row.run.comment.as_deref().unwrap_or_default(), &[])
});

pub fn table(rows: &[Row]) -> String {
    let sizes = BTreeSet::from_iter(rows.iter().flat_map(|row| &row.sizes).map(|of| of.size));
    let varies = |(_, cell): &Remark| rows.iter().any(|row| cell(row) != cell(&rows[0]));
    let mut remarks = Vec::from_iter(TERMS.into_iter().filter(varies));
    remarks.extend((rows.iter().any(|row| row.run.comment.is_some())).then_some(COMMENT));

    let titles = ["began", "name", "seeds", "score (95%)", "relative"];
    let mut header = Vec::from(titles.map(String::from));
    header.extend(sizes.iter().map(|size| format!("N={size}")));
    header.extend(["forfeits".into(), "most ms".into()]);
    let figures = 2..header.len();
    header.extend(remarks.iter().map(|(title, _)| title.to_string()));

    let percent =
        |part: Option<f64>, decimals| part.map_or("-".into(), |part| format!("{part:.decimals$}"));
    let line = |row: &Row| {
        let mut cells = vec![
            row.run.time().unwrap_or("-".into()),
            escaped(&row.run.name, &[]),
            row.overall.seeds.to_string(),
            plus_minus(row.overall.score, row.overall.error95, 1),
            percent(row.overall.relative, 2),
        ];
        cells.extend(sizes.iter().map(|&size| {
            let of_size = row.sizes.iter().find(|of| of.size == size);
            percent(of_size.and_then(|of| of.scores.relative), 1)
        }));
        cells.extend([row.forfeits.to_string(), format!("{:.0}", row.most_ms)]);
        cells.extend(remarks.iter().map(|(_, cell)| cell(row)));
        cells
    };
    let mut lines = Vec::from_iter(rows.iter().map(line));
    lines.extend((rows.len() > ROWS_ON_A_SCREEN).then(|| header.clone()));
    table_with_text(header, lines, |column| !figures.contains(&column))
}
