//! Summaries and boards as text.

use std::collections::BTreeMap;

use comfy_table::{CellAlignment, Table, presets};

use crate::board::{Board, cell};
use crate::console::counted;
use crate::record::{Cause, Player};
use crate::stats::{
    Breakdown, Elo, Estimate, Figures, Headline, SprtResult, Standing, Summary, Verdict,
};

pub fn summary(summary: &Summary) -> String {
    let mut parts = vec![heading(summary)];
    let results = summary
        .pairings
        .iter()
        .map(|pairing| duel([pairing.first, pairing.second], &pairing.results));
    parts.extend(results);
    match &summary.headline {
        Headline::Duel(_) if summary.pairings.is_empty() => {
            parts.push("No game was played.".into())
        }
        Headline::Duel(_) => {}
        Headline::Versus {
            difference,
            opponents,
        } => parts.push(versus(difference, opponents)),
        Headline::RoundRobin { standings } => parts.push(cross_table(summary, standings)),
    }
    parts.extend(summary.sprt.as_ref().map(sprt));
    parts.join("\n\n")
}

pub fn board(board: &Board) -> String {
    let side = board.size().side();
    let mark = |cell| {
        board
            .stone(cell)
            .map_or(" .", |colour| [" X", " o"][colour.index()])
    };
    let rows: Vec<String> = (0..side)
        .map(|row| (0..side).map(|col| mark(cell(row, col))).collect())
        .collect();
    rows.join("\n")
}

/// A, B, ..., Z, A2, B2, ...
fn label(player: usize) -> String {
    let letter = char::from(b'A' + (player % 26) as u8);
    if player < 26 {
        letter.into()
    } else {
        format!("{letter}{}", player / 26 + 1)
    }
}

fn heading(summary: &Summary) -> String {
    let mut lines = Vec::from_iter(summary.run.iter().map(|run| format!("Run: {run}")));
    lines.push(format!("Settings: {}", summary.settings));
    for (index, player) in summary.players.iter().enumerate() {
        let (name, terms) = (player.label(), terms(summary, player));
        lines.push(format!("{}: {name} ({terms})", label(index)));
    }
    lines.join("\n")
}

/// A run is told from others by its name and time, and a match by its players' builds.
pub fn terms(summary: &Summary, player: &Player) -> String {
    match summary.run {
        Some(_) => player.limits(),
        None => player.terms(),
    }
}

fn duel(players: [usize; 2], results: &Breakdown<Figures>) -> String {
    let [first, second] = players.map(label);
    let is_paired = results.overall.contest.is_none();
    let [count, rating] = if is_paired {
        ["pairs", "Elo"]
    } else {
        ["games", "mean score (95%)"]
    };
    let has_usage = results.overall.most_cpu_ms != [None; 2];
    let row = |figures: &Figures| {
        let (count, rating) = match figures.contest {
            Some(it) => (figures.games, plus_minus(it.score, it.score_error95, 1)),
            None => (figures.estimate.pairs, elo(figures.elo)),
        };
        let forfeits = figures
            .forfeits
            .each_ref()
            .map(|causes| causes.values().sum::<usize>());
        let mut cells = vec![
            count.to_string(),
            margin(&figures.estimate),
            format!("{}-{}-{}", figures.wins, figures.draws, figures.losses),
            rating,
            format!("{}/{}", forfeits[0], forfeits[1]),
            format!("{:.0}/{:.0}", figures.most_ms[0], figures.most_ms[1]),
        ];
        if has_usage {
            cells.extend([figures.most_cpu_ms, figures.most_mb].map(of_both));
        }
        cells
    };
    let mut header = vec![
        "size",
        count,
        "margin (95%)",
        "W-D-L",
        rating,
        "forfeits",
        "most ms",
    ];
    if has_usage {
        header.extend(["CPU ms", "peak MB"]);
    }
    let mut lines = vec![
        format!("{first} against {second}"),
        table(header, by_size(results, row)),
    ];
    let overall = &results.overall;
    for (player, causes) in players
        .iter()
        .zip(&overall.forfeits)
        .filter(|(_, causes)| !causes.is_empty())
    {
        lines.push(format!(
            "Forfeits of {}: {}",
            label(*player),
            forfeits(causes)
        ));
    }
    lines.extend(notes(overall));
    lines.join("\n")
}

/// What was done about the games that are no samples of their own.
pub fn notes(figures: &Figures) -> Vec<String> {
    let estimate = &figures.estimate;
    if let Some(contest) = figures.contest {
        let (games, seeds) = (figures.games, contest.seeds);
        let pooled = (games > seeds).then(|| {
            let seeds = counted(seeds, "seed");
            format!("The {games} games share {seeds}, and each seed is one sample.")
        });
        return Vec::from_iter(pooled.into_iter().chain(repeated_seeds(estimate.repeats)));
    }
    let unpaired = figures.games - 2 * (estimate.pairs + estimate.repeats);
    let unfinished = (unpaired > 0).then(|| {
        let games = counted(unpaired, "game");
        format!("Margin and Elo leave out {games} of unfinished pairs.")
    });
    unfinished.into_iter().chain(repeats(estimate)).collect()
}

pub fn repeated_seeds(repeats: usize) -> Option<String> {
    let seeds = counted(repeats, "seed");
    (repeats > 0)
        .then(|| format!("Repeats, which are no new evidence and narrow no interval: {seeds}."))
}

/// What was done about pairs that were played again.
fn repeats(estimate: &Estimate) -> impl Iterator<Item = String> {
    let left_out = (estimate.repeats > 0).then(|| {
        let repeats = counted(estimate.repeats, "pair");
        format!("Repeats, which are no new evidence and are left out: {repeats}.")
    });
    let pooled = estimate.openings.map(|openings| {
        format!(
            "The {} pairs share {openings} openings, and each opening is one sample.",
            estimate.pairs
        )
    });
    left_out.into_iter().chain(pooled)
}

fn of_both(figures: [Option<f64>; 2]) -> String {
    figures
        .map(|figure| figure.map_or("-".into(), whole))
        .join("/")
}

/// To the nearest, with a half going up as it does on the pages.
pub fn whole(figure: f64) -> String {
    figure.round().to_string()
}

fn versus(difference: &Breakdown<Estimate>, opponents: &[Standing]) -> String {
    let row = |estimate: &Estimate| vec![estimate.pairs.to_string(), margin(estimate)];
    let mut rows = by_size(difference, row);
    if opponents.len() > 1 {
        let against = |opponent: &Standing| {
            [
                vec![format!("against {}", label(opponent.player))],
                row(&opponent.estimate),
            ]
            .concat()
        };
        rows.extend(opponents.iter().map(against));
    }
    let mut lines = vec![
        "A's margin less B's, on the same seeds".into(),
        table(["size", "pairs", "difference (95%)"], rows),
    ];
    lines.extend(repeats(&difference.overall));
    lines.join("\n")
}

fn cross_table(summary: &Summary, standings: &[Standing]) -> String {
    let entry = |player: usize, other: usize| {
        let players = [player.min(other), player.max(other)];
        let pairing = summary
            .pairings
            .iter()
            .find(|pairing| [pairing.first, pairing.second] == players);
        let margin = pairing.and_then(|pairing| pairing.results.overall.estimate.margin);
        // Subtracting from zero avoids printing a draw as -0.
        margin.map_or("-".into(), |margin| {
            format!("{:+.3}", if player < other { margin } else { 0.0 - margin })
        })
    };
    let row = |standing: &Standing| {
        let entries = standings
            .iter()
            .map(|other| entry(standing.player, other.player));
        [label(standing.player), margin(&standing.estimate)]
            .into_iter()
            .chain(entries)
            .collect()
    };
    let columns = standings.iter().map(|standing| label(standing.player));
    let header = ["player".into(), "margin (95%)".into()]
        .into_iter()
        .chain(columns);
    format!(
        "Cross table: each row's margin over each column\n{}",
        table(header, standings.iter().map(row).collect())
    )
}

fn sprt(result: &SprtResult) -> String {
    let (m0, m1) = (result.test.m0, result.test.m1);
    let verdict = match result.verdict {
        Some(Verdict::M1) if result.lopsided => {
            format!("M1 accepted early: the margin is clearly above {m1}")
        }
        Some(Verdict::M0) if result.lopsided => {
            format!("M0 accepted early: the margin is clearly below {m0}")
        }
        Some(Verdict::M1) => format!("M1 accepted: the margin is nearer {m1} than {m0}"),
        Some(Verdict::M0) => format!("M0 accepted: the margin is nearer {m0} than {m1}"),
        None if result.is_in_doubt => {
            format!("undecided between {m0} and {m1}, as the leader has forfeited and may again")
        }
        None => format!("undecided between {m0} and {m1}"),
    };
    format!(
        "SPRT after {}: LLR {:+.2} (bounds ±{:.2}), {verdict}",
        counted(result.pairs, "pair"),
        result.llr,
        result.bound
    )
}

fn by_size<T>(breakdown: &Breakdown<T>, row: impl Fn(&T) -> Vec<String>) -> Vec<Vec<String>> {
    let sizes = breakdown
        .sizes
        .iter()
        .map(|of_size| (of_size.size.to_string(), &of_size.figures));
    let rows = sizes.chain([("all".into(), &breakdown.overall)]);
    rows.map(|(name, figures)| [vec![name], row(figures)].concat())
        .collect()
}

pub fn table(header: impl IntoIterator<Item = impl ToString>, rows: Vec<Vec<String>>) -> String {
    table_with_text(header, rows, |_| false)
}

/// Columns of figures are aligned right, and those for which `is_text` holds left.
pub fn table_with_text(
    header: impl IntoIterator<Item = impl ToString>,
    rows: Vec<Vec<String>>,
    is_text: impl Fn(usize) -> bool,
) -> String {
    let mut table = Table::new();
    let header: Vec<String> = header.into_iter().map(|title| title.to_string()).collect();
    table
        .load_style(presets::NOTHING)
        .set_header(header)
        .add_rows(rows);
    for column in table.column_iter_mut().filter(|it| !is_text(it.index)) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

fn margin(estimate: &Estimate) -> String {
    with_error(estimate.margin, estimate.error95, 4)
}

fn elo(elo: Elo) -> String {
    with_error(elo.elo, elo.elo_error95, 1)
}

/// A difference and its error, with the sign of the first.
pub fn with_error(value: Option<f64>, error: Option<f64>, decimals: usize) -> String {
    let sign = if value.is_some_and(f64::is_sign_positive) {
        "+"
    } else {
        ""
    };
    sign.to_owned() + &plus_minus(value, error, decimals)
}

/// An error gets the decimals that it needs to show, unless it is none at all.
pub fn plus_minus(value: Option<f64>, error: Option<f64>, decimals: usize) -> String {
    /// Below this an error comes of rounding alone.
    const MOST_DECIMALS: usize = 9;
    let (Some(value), Some(error)) = (value, error) else {
        return value.map_or("-".into(), |value| format!("{value:.decimals$} ± ?"));
    };
    let shows = |&decimals: &usize| error * 10f64.powi(decimals as i32) > 0.5;
    match (decimals..=MOST_DECIMALS).find(shows) {
        Some(decimals) => format!("{value:.decimals$} ± {error:.decimals$}"),
        None => format!("{value:.decimals$} ± 0"),
    }
}

fn forfeits(causes: &BTreeMap<Cause, usize>) -> String {
    let counts: Vec<String> = causes
        .iter()
        .map(|(cause, count)| format!("{count} {cause}"))
        .collect();
    counts.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_error_is_printed_as_a_row_of_zeros() {
        for (error, printed) in [
            (Some(0.0123), "+0.250 ± 0.012"),
            (Some(0.000_04), "+0.25000 ± 0.00004"),
            (Some(1e-17), "+0.250 ± 0"),
            (None, "+0.250 ± ?"),
        ] {
            assert_eq!(with_error(Some(0.25), error, 3), printed);
        }
    }
}
