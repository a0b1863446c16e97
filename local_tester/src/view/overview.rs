//! The results and the list of games, as `Match` in `web/js/types.d.ts` describes them.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::collection::{Collection, Contest, Spread};
use super::privacy;
use super::selection::Entry;
use crate::board::{Colour, Size};
use crate::record::Damaged;
use crate::stats::{Estimate, Figures, Headline, Standing, Summary};
use crate::tables::{notes, terms};

pub fn overview(
    files: &[PathBuf],
    collection: &Collection,
    board: &str,
    is_reviewed: impl Fn(&Entry) -> bool,
) -> Value {
    let Collection {
        summaries,
        contests,
        entries,
        sources,
        ..
    } = collection;
    let shown = |summary: &Summary| Summary {
        run: summary.run.as_ref().map(privacy::run),
        players: privacy::players(&summary.players),
        ..summary.clone()
    };
    let summaries = Vec::from_iter(summaries.iter().map(shown));
    let names = files.iter().map(|file| privacy::file_name(file));
    let damaged = sources.damaged.iter().map(|damage| Damaged {
        path: privacy::file_name(&damage.path).into(),
        line: damage.line,
        reason: privacy::text(&damage.reason),
    });
    let contests = contests
        .iter()
        .map(|pair| contest(pair, &summaries[pair.event]));
    let games = entries
        .iter()
        .map(|entry| listing(entry, is_reviewed(entry)));
    json!({
        "board": board,
        "files": Value::from_iter(names),
        "total": collection.total,
        "damaged": Value::from_iter(damaged.map(|damage| damage.to_string())),
        "damagedTotal": sources.damaged_total,
        "comparisons": Value::from_iter(summaries.iter().filter_map(comparison)),
        "contests": Value::from_iter(contests),
        "games": Value::from_iter(games),
    })
}

fn listing(entry: &Entry, reviewed: bool) -> Value {
    let record = &entry.record;
    let forfeit = record.forfeit.as_ref().map(|forfeit| {
        let whose = if forfeit.colour == entry.subject {
            ""
        } else {
            "opponent: "
        };
        format!("{whose}{}", forfeit.cause)
    });
    json!({
        "number": entry.number,
        "contest": entry.contest,
        "size": record.size.side(),
        // A script's numbers cannot hold every seed.
        "seed": record.seed.to_string(),
        "side": entry.subject.index(),
        "points": Colour::BOTH.map(|colour| record.side(colour).points),
        "margin": entry.margin(),
        "forfeit": forfeit,
        "reviewed": reviewed,
    })
}

fn contest(contest: &Contest, summary: &Summary) -> Value {
    let mut pairings = summary.pairings.iter();
    let results = &pairings
        .find(|pairing| [pairing.first, pairing.second] == contest.players)
        .expect("players that have met have a pairing")
        .results;
    let sizes = results
        .sizes
        .iter()
        .map(|of| row(Some(of.size), &of.figures, &contest.spreads[&of.size]));
    let spread =
        std::array::from_fn(|bin| contest.spreads.values().map(|spread| spread[bin]).sum());
    json!({
        "run": summary.run,
        "players": contest.players.map(|player| &summary.players[player].name),
        "settings": settings(contest, summary),
        "notes": notes(&results.overall),
        "sizes": Value::from_iter(sizes),
        "overall": row(None, &results.overall, &spread),
    })
}

fn row(size: Option<Size>, figures: &Figures, spread: &Spread) -> Value {
    json!({
        "size": size.map(Size::side),
        "games": figures.games,
        "margin": figures.estimate.margin,
        "error95": figures.estimate.error95,
        "score": figures.contest.and_then(|it| it.score),
        "scoreError95": figures.contest.and_then(|it| it.score_error95),
        "elo": figures.elo.elo,
        "eloError95": figures.elo.elo_error95,
        "wins": figures.wins,
        "draws": figures.draws,
        "losses": figures.losses,
        "forfeits": figures.forfeits.each_ref().map(|causes| causes.values().sum::<usize>()),
        "mostMs": figures.most_ms,
        "mostCpuMs": figures.most_cpu_ms,
        "mostMb": figures.most_mb,
        "spread": spread.as_slice(),
    })
}

/// What tells this contest from another between players of the same names.
fn settings(contest: &Contest, summary: &Summary) -> String {
    let terms = contest
        .players
        .map(|player| terms(summary, &summary.players[player]));
    format!("{} · {}", summary.settings, terms.join(" against "))
}

/// The answer of an event that has more than two players.
fn comparison(summary: &Summary) -> Option<Value> {
    let name = |player: usize| &summary.players[player].name;
    let row = |label: String, estimate: &Estimate| json!({ "label": label, "margin": estimate.margin, "error95": estimate.error95 });
    let standing = |prefix: &str, standing: &Standing| {
        row(
            format!("{prefix}{}", name(standing.player)),
            &standing.estimate,
        )
    };
    let (title, rows): (String, Vec<Value>) = match &summary.headline {
        Headline::Duel(_) => return None,
        Headline::RoundRobin { standings } => (
            "Standings".into(),
            standings
                .iter()
                .map(|player| standing("", player))
                .collect(),
        ),
        Headline::Versus {
            difference,
            opponents,
        } => {
            let sizes = difference
                .sizes
                .iter()
                .map(|of| row(format!("{0}×{0}", of.size), &of.figures));
            let opponents = opponents
                .iter()
                .map(|opponent| standing("Against ", opponent));
            (
                format!("The margin of {} less that of {}", name(0), name(1)),
                sizes
                    .chain(opponents)
                    .chain([row("All".into(), &difference.overall)])
                    .collect(),
            )
        }
    };
    Some(json!({ "title": title, "rows": rows }))
}
