//! A comparison as tables.

use super::Document;
use super::comparison::{Change, Comparison, Figures};
use super::runs::Run;
use crate::commands::run::Opponent;
use crate::tables::{repeated_seeds, table, whole, with_error};

const SEEDS_LISTED: usize = 20;

pub fn document(document: &Document) -> String {
    let mut parts = vec![names(document.runs), usage(document.runs)];
    parts.extend(document.comparisons.iter().map(comparison));
    parts.join("\n\n")
}

fn names(runs: &[Run]) -> String {
    let line = |run: &Run| {
        let (bot, opponent) = (&run.bot, Opponent::of(&run.opponent));
        format!(
            "{}: {}: {} ({}) against {opponent}",
            run.label,
            run.title,
            bot.label(),
            bot.limits()
        )
    };
    Vec::from_iter(runs.iter().map(line)).join("\n")
}

fn usage(runs: &[Run]) -> String {
    let known = |figure: Option<f64>| figure.map(whole).unwrap_or_default();
    let row = |run: &Run| {
        let mut row = vec![
            run.label.into(),
            run.games.to_string(),
            run.forfeits.to_string(),
        ];
        row.extend([Some(run.most_ms), run.most_cpu_ms, run.most_mb].map(known));
        row
    };
    let header = [
        "run",
        "games",
        "forfeits",
        "most ms",
        "most CPU ms",
        "most MB",
    ];
    table(header, runs.iter().map(row).collect())
}

fn comparison(comparison: &Comparison) -> String {
    let (before, after) = (comparison.baseline.to_string(), comparison.run.to_string());
    let rows = comparison.rows().map(|(name, figures)| row(name, figures));
    let header = [
        "",
        "seeds",
        &before,
        &after,
        "difference (95%)",
        "won-tied-lost",
    ];
    let mut figures = vec![
        format!("{after}'s score less {before}'s"),
        table(header, rows.collect()),
    ];
    figures.extend(repeated_seeds(comparison.overall.repeats));
    let mut parts = vec![
        figures.join("\n"),
        format!(
            "{}\nSeeds won: {}\nSeeds lost: {}",
            comparison.sentence(),
            list(&comparison.seeds_won),
            list(&comparison.seeds_lost)
        ),
    ];
    if !comparison.regressions.is_empty() {
        let header = [
            "seed",
            "size",
            "starter",
            &before,
            &after,
            "difference",
            "parts at move",
            "forfeit",
        ];
        let rows = comparison.regressions.iter().map(regression).collect();
        parts.push(format!("The worst regressions\n{}", table(header, rows)));
    }
    parts.join("\n\n")
}

fn row(name: String, figures: &Figures) -> Vec<String> {
    vec![
        name,
        figures.seeds.to_string(),
        format!("{:.1}", figures.before),
        format!("{:.1}", figures.after),
        with_error(Some(figures.difference), figures.error95, 1),
        format!("{}-{}-{}", figures.won, figures.tied, figures.lost),
    ]
}

fn regression(change: &Change) -> Vec<String> {
    vec![
        change.case.seed.to_string(),
        change.case.size.to_string(),
        change.case.starter.to_string(),
        format!("{:.1}", change.before),
        format!("{:.1}", change.after),
        format!("{:+.1}", change.difference),
        change
            .parting_move
            .map_or("-".into(), |number| number.to_string()),
        change
            .forfeit
            .map_or(String::new(), |cause| cause.to_string()),
    ]
}

/// As `-seed` takes it.
fn list(seeds: &[u64]) -> String {
    let listed = Vec::from_iter(seeds.iter().take(SEEDS_LISTED).map(u64::to_string)).join(",");
    match seeds.len().saturating_sub(SEEDS_LISTED) {
        _ if seeds.is_empty() => "none".into(),
        0 => format!("{{{listed}}}"),
        more => format!("{{{listed}}} and {more} more, which --json lists"),
    }
}
