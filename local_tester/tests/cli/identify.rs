//! `builtin:server` and `identify`.

use crate::sandbox::Sandbox;

#[test]
fn a_described_server_plays_the_games_of_its_short_form() {
    let sandbox = Sandbox::new();
    let moves = |name: &str, opponent: &str| {
        sandbox.run(&format!(
            "run -exec builtin:random -N 6 -seed 1,3 --opponent '{opponent}' --out {name}"
        ));
        let mut moves = Vec::from_iter(
            sandbox
                .records(name)
                .iter()
                .map(|game| game["moves"].to_string()),
        );
        moves.sort();
        moves
    };
    let short = moves("a.jsonl", "builtin:server-contacts --ties last");
    assert_eq!(
        moves("b.jsonl", "builtin:server contacts * area^2 :last"),
        short
    );
    assert_ne!(moves("c.jsonl", "builtin:server contacts:first"), short);
}

#[test]
fn a_bad_description_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    sandbox.refuses(
        "player server area^2/rim",
        "at character 7: this can be infinite",
    );
    sandbox.refuses("player server", "needs a description");
    sandbox.refuses("player server squares:first --ties last", "disagree");
    sandbox.refuses("player mcts squares", "mcts takes no `squares`");
    sandbox.refuses(
        "run -exec builtin:random --opponent 'builtin:server area^'",
        "at character 6",
    );
}

#[test]
fn a_program_is_identified_over_the_plain_protocol() {
    let sandbox = Sandbox::new();
    sandbox.script("tee -a heard | \"$TESTER\" player server 'area^3*inner:last:plies=2'");
    let outcome = sandbox.run("identify -exec 'sh bot.sh' --seconds 1000");
    assert_eq!(outcome.stdout, "area^3*inner:last:plies=2\n");
    assert!(
        outcome.stderr.contains("moves of fresh games") && !outcome.stderr.contains("near miss")
    );
    assert!(!sandbox.read("heard").contains(char::is_alphabetic));
    assert!(!sandbox.has_survivors());
}

#[test]
fn records_are_enough_and_several_opponents_need_a_choice() {
    let sandbox = Sandbox::new();
    let play = |opponent| {
        sandbox.run(&format!(
            "run -exec builtin:random -N 8 -seed 1,12 --opponent '{opponent}'"
        ))
    };
    play("builtin:server area^2*diagonal:first");
    assert_eq!(
        sandbox.run("identify records --seconds 1000").stdout,
        "area^2*diagonal:first\n"
    );
    play("builtin:server-squares");
    sandbox.refuses("identify records", "choose one with --player");
    sandbox.refuses(
        "identify records --player nobody",
        "`builtin:server-squares`",
    );
    let outcome = sandbox.run("identify records --player builtin:server-squares --seconds 1000");
    assert_eq!(outcome.stdout, "squares:random\n");
}

#[test]
fn neither_a_repeated_game_nor_a_first_move_counts_as_fresh() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "match builtin:random 'builtin:server liberties:first' --sizes 8 --pairs 1 --opening 0 --out once.jsonl",
    );
    sandbox.run(
        "match builtin:random 'builtin:server liberties:first' --sizes 8 --pairs 1 --opening 0 --ms 2000 --out again.jsonl",
    );
    let report = sandbox.run("identify once.jsonl again.jsonl").stderr;
    let counts = report
        .split(' ')
        .filter_map(|word| word.parse::<u32>().ok());
    assert_eq!(counts.take(2).sum::<u32>(), 31 + 32, "{report}");
}

#[test]
fn a_player_that_nothing_fits_or_that_fails_gets_no_description() {
    let sandbox = Sandbox::new();
    for player in ["mcts --nodes 20", "random"] {
        let outcome = sandbox.try_run(&format!("identify -exec 'builtin:{player}' --seconds 2"));
        assert_eq!((outcome.status, &*outcome.stdout), (Some(1), ""));
        assert!(
            outcome.stderr.contains("No description fits"),
            "{outcome:?}"
        );
    }
    sandbox.script("echo out of cheese >&2; exit 3");
    sandbox.refuses("identify -exec 'sh bot.sh'", "out of cheese");
}
