//! The command lines of TopCoder's marathon tester.

use std::collections::BTreeSet;

use crate::sandbox::{Outcome, Sandbox};

const MANUAL: &str = include_str!("../../../docs/topcoder.md");
/// Every name in that tester's `Parameters.java`, after its short form.
const FLAGS: &str = "bs:bests db:debug dl:delay ex:exec is:infoScale lo:loadSolOutput \
    na:noAntialiasing no:noOutput nr:noReplay ns:noSummary nv:novis pi:paintInfo pr:printRuntime \
    ps:pause sa:saveAll sc:screen sd:seed se:saveSolError si:saveSolInput so:saveSolOutput \
    ss:saveScores sv:saveVis sz:size th:threads tl:timeLimit wp:windowPos";
/// A draw, in two moves each.
const RUN: &str = "run -N 2 --opponent builtin:mirror --out games";
const BOT: &str = "-exec 'sh bot.sh'";

struct Trial {
    sandbox: Sandbox,
    outcome: Outcome,
}

impl Trial {
    fn of(flags: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.script("echo hello >&2; play");
        sandbox.write("4.out", "1 1\n0 1\n");
        let outcome = sandbox.run(&format!("{RUN} {flags}"));
        Self { sandbox, outcome }
    }

    fn saved(&self, file: &str) -> bool {
        !self.sandbox.read(file).is_empty()
    }

    fn prints(&self, text: &str) -> bool {
        self.outcome.stdout.contains(text) || self.outcome.stderr.contains(text)
    }

    fn page_has(&self, text: &str) -> bool {
        self.sandbox.read("games.html").contains(text)
    }
}

type Effect = fn(&Trial) -> bool;

/// The words that follow a flag, and what shows that it works, unless it is only accepted.
fn example(flag: &str) -> (&'static str, Option<Effect>) {
    let works = |words, effect: Effect| (words, Some(effect));
    match flag {
        "bests" => works("a/b", |run| run.sandbox.read("a/b") == "1=10000.0\n"),
        "debug" => works("", |run| run.prints(" plays ")),
        "delay" => works("70", |run| run.page_has(r#""delay":70"#)),
        "exec" => works("builtin:mirror", |run| !run.prints("hello")),
        "loadSolOutput" => works("-sd 4 -db", |run| {
            run.prints("(bot) plays 0,1") && !run.prints("forfeits")
        }),
        "noOutput" => works("", |run| !run.prints("hello")),
        "noSummary" => works("-sd 1,2", |run| run.outcome.stderr == "hello\nhello\n"),
        "novis" => works("", |run| !run.saved("games.html")),
        "pause" => works("", |run| run.page_has(r#""pause":true"#)),
        "printRuntime" => works("", |run| run.prints(", RunTime = ")),
        "saveAll" => works("", |run| {
            ["1.in", "1.out", "1.err"]
                .iter()
                .all(|file| run.saved(file))
        }),
        "saveScores" => works("a/b", |run| run.sandbox.read("a/b") == "1=10000.0\n"),
        "saveSolError" => works("", |run| run.sandbox.read("1.err") == "hello\n"),
        "saveSolInput" => works("", |run| run.sandbox.read("1.in").starts_with("2\n-1 -1\n")),
        "saveSolOutput" => works("a", |run| run.sandbox.read("a/1.out").lines().count() == 2),
        "seed" => works("4,5", |run| run.prints("Seed = 5, ")),
        "size" => works("25", |run| run.page_has(r#""size":25"#)),
        "threads" => works("1000", |run| run.prints("1000 games at once")),
        "timeLimit" => works("0", |run| {
            run.sandbox.records("games")[0]["players"][0]["limit_ms"].is_null()
        }),
        "infoScale" | "screen" => ("1", None),
        "windowPos" => ("10,20", None),
        _ => ("", None),
    }
}

/// The long and the short name of each flag in the manual, and whether it has a row of the table.
fn table() -> Vec<(&'static str, &'static str, bool)> {
    let row = |line: &'static str| {
        let mut cells = line.strip_prefix("| `-")?.split(" | ");
        let long = cells.next()?.split([' ', '`']).next()?;
        let short = cells.next()?.strip_prefix("`-")?.strip_suffix('`')?;
        Some((long, short, true))
    };
    let idle = |text: &'static str| {
        let (before, short) = text.rsplit_once("` (`-")?;
        Some((before.rsplit_once("`-")?.1, short, false))
    };
    let rows = MANUAL.lines().filter_map(row);
    rows.chain(MANUAL.split("`)").filter_map(idle)).collect()
}

#[test]
fn the_manual_lists_every_flag() {
    let listed = table()
        .into_iter()
        .map(|(long, short, _)| format!("{short}:{long}"));
    let all = FLAGS.split_whitespace().map(String::from);
    assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(all));
}

#[test]
fn every_flag_does_what_the_manual_says_under_each_of_its_names() {
    let plain = Trial::of(BOT);
    for (long, short, has_effect) in table() {
        let (words, effect) = example(long);
        assert_eq!(has_effect, effect.is_some(), "{long}");
        assert!(effect.is_none_or(|effect| !effect(&plain)), "{long}");
        let bot = if long == "loadSolOutput" { "" } else { BOT };
        for name in [long, short, &long.to_uppercase()] {
            let run = Trial::of(&format!("{bot} -{name} {words}"));
            let is_right = effect.map_or(run.outcome.stdout == plain.outcome.stdout, |effect| {
                effect(&run)
            });
            assert!(is_right, "-{name}: {:?}", run.outcome);
        }
    }
}

#[test]
fn a_repeated_seed_is_played_and_resumed_as_often_as_it_is_named() {
    let sandbox = Sandbox::new();
    let run = "-ex builtin:mirror -N 4 -th 2 -so --out games --resume -sd";
    let line = "Seed = 7, Score = 10000.0\n";
    assert_eq!(sandbox.run(&format!("{run} 7*3")).stdout, line.repeat(3));
    assert_eq!(sandbox.run(&format!("{run} 7*5")).stdout, line.repeat(2));
    assert_eq!(sandbox.read("7.out").lines().count(), 8);
}

#[test]
fn a_range_of_sizes_is_drawn_from_by_the_seed() {
    let sandbox = Sandbox::new();
    sandbox.run("-ex builtin:mirror --opponent builtin:random -N 6,10 -sd 1,12 --out games");
    let games = sandbox.records("games");
    let sizes = BTreeSet::from_iter(games.iter().filter_map(|game| game["size"].as_u64()));
    assert_eq!(sizes, [6, 8, 10].into());
}

#[test]
fn the_lines_and_the_summary_tell_how_the_scores_stand_to_the_bests() {
    let sandbox = Sandbox::new();
    sandbox.write("bests", "1=5000\n2=10000\n3=20000\n");
    let outcome =
        sandbox.run("-ex builtin:mirror -N 4 -sd 1,4 -bs bests --opponent builtin:random");
    assert_eq!(
        outcome.stdout,
        "Seed = 1, Score = 10000.0, PreviousBest = 5000.0\n\
         Seed = 2, Score = 10000.0, PreviousBest = 10000.0\n\
         Seed = 3, Score = 10000.0, PreviousBest = 20000.0\n\
         Seed = 4, Score = 10000.0\n"
    );
    for line in [
        "   Improved Bests: 1\n       Tied Cases: 1\n        New Cases: 1\n",
        "Prev. Bests Score: 83.33333\n    Current Score: 87.50000\n",
    ] {
        assert!(outcome.stderr.contains(line), "{outcome:?}");
    }
}

#[test]
fn saved_moves_score_as_they_did_and_a_missing_file_is_named() {
    let sandbox = Sandbox::new();
    let played = sandbox.run("-ex builtin:random -N 6 -sd 1,3 -tl 90000 -so 'my moves'");
    let loaded = sandbox.run("-lo 'my moves' -N 6 -sd 1,3 -tl 90000");
    assert_eq!(loaded.stdout, played.stdout);
    sandbox.refuses("-lo 'my moves' -sd 1,4", "no file my moves/4.out");
}

#[test]
fn a_switch_may_have_a_value_and_a_list_needs_its_braces() {
    assert!(Trial::of(&format!("-debug true {BOT}")).prints(" plays "));
    assert!(!Trial::of(&format!("-debug false {BOT}")).prints(" plays "));
    Sandbox::new().refuses("-ex builtin:random -seed 1,5,9", "write a list as {1,5,9}");
}
