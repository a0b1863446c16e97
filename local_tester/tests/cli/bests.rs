//! `run -bests`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::sandbox::{Outcome, Sandbox};

/// Scores 10,000 on every seed.
const DRAW: &str = "run -exec builtin:mirror -N 4 -novis -bests bests";
const LABEL_1: &str = include_str!("../fixtures/bests-v1.opponent");
const LABEL_2: &str = include_str!("../fixtures/bests-v2.opponent");
const HISTORY: &str = include_str!("../fixtures/bests-v1.txt");

fn with_bests(scores: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bests", scores);
    sandbox.write("bests.opponent", LABEL_1);
    sandbox
}

fn draws(seeds: impl Iterator<Item = u64>) -> String {
    seeds.map(|seed| format!("{seed}=10000.0\n")).collect()
}

#[test]
fn bests_only_rise() {
    let sandbox = with_bests("\u{feff}1=15000\r\n\r\n2 = 9000.0\r9=1.0\r\n");
    sandbox.run(&format!("{DRAW} -seed 1,3"));
    sandbox.script("echo 9 9; cat >/dev/null");
    sandbox.run(&format!("{DRAW} -seed 3,4 -exec 'sh bot.sh'"));
    assert_eq!(
        sandbox.read("bests"),
        "1=15000.0\n2=10000.0\n3=10000.0\n9=1.0\n"
    );
    sandbox.write("bests", "1=2\nmy notes");
    sandbox.refuses(DRAW, "line 2");
    assert_eq!(sandbox.read("bests"), "1=2\nmy notes");
}

#[test]
fn of_a_seed_that_stands_twice_the_better_score_is_kept() {
    let sandbox = with_bests("1=15000\n2=1\n1=2\n2=16000\n");
    sandbox.run(&format!("{DRAW} -seed 1,3"));
    assert_eq!(sandbox.read("bests"), "1=15000.0\n2=16000.0\n3=10000.0\n");
}

#[test]
fn a_write_that_fails_leaves_the_file_as_it_was() {
    let history = draws(2..1000);
    let sandbox = with_bests(&history);
    let outcome = sandbox.shell(&format!(
        "trap '' XFSZ; ulimit -f 4; \"$TESTER\" {DRAW} --out /dev/null"
    ));
    assert_eq!(sandbox.read("bests"), history);
    assert!(
        outcome.status == Some(2) && outcome.stderr.contains("cannot write bests"),
        "{outcome:?}"
    );
    assert_eq!(sandbox.shell("ls -A").stdout, "bests\nbests.opponent\n");
}

#[test]
fn games_that_a_resumed_run_skips_reach_the_file() {
    let sandbox = Sandbox::new();
    sandbox.run("run -exec builtin:mirror -N 4 -seed 1,2 --out games");
    sandbox.run(&format!("{DRAW} -seed 1,3 --out games --resume"));
    assert_eq!(sandbox.read("bests"), draws(1..4));
    assert_eq!(sandbox.records("games").len(), 3);
}

#[test]
fn testers_that_share_a_file_lose_none_of_each_others_scores() {
    let sandbox = Sandbox::new();
    let testers =
        [1, 2, 3, 4].map(|shard| sandbox.start(&format!("{DRAW} -seed 1,60 --shard {shard}/4")));
    for outcome in testers.map(Outcome::of) {
        assert_eq!(outcome.status, Some(0), "{outcome:?}");
    }
    assert_eq!(sandbox.read("bests"), draws(1..61));
}

#[test]
fn a_link_and_the_files_permissions_are_kept() {
    let sandbox = Sandbox::new();
    let real = sandbox.path("real");
    sandbox.write("real", "");
    fs::set_permissions(&real, Permissions::from_mode(0o664)).unwrap();
    symlink("real", sandbox.path("bests")).unwrap();
    sandbox.run(DRAW);
    assert_eq!(sandbox.read("real"), draws(1..2));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_file_without_its_label_is_taken_up_once_the_opponent_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("bests", HISTORY);
    let squares = "--opponent builtin:server-squares";
    sandbox.run(&format!("{DRAW} -bests other -seed 3 {squares} --out game"));
    for unnamed in [DRAW, "report game --bests bests"] {
        sandbox.refuses(unnamed, "bests.opponent to say against whom");
    }
    sandbox.refuses(
        "report game --bests bests --opponent ./mine",
        "does not name",
    );
    sandbox.run(&format!("report game --bests bests {squares}"));
    fs::remove_file(sandbox.path("bests.opponent")).unwrap();
    sandbox.run(&format!("{DRAW} -seed 4 {squares}"));
    let unnamed = sandbox.run(&format!("{DRAW} -seed 5"));
    assert!(
        unnamed
            .stderr
            .contains("bests goes on against builtin:server-squares")
    );
    assert_eq!(sandbox.read("bests"), HISTORY.to_owned() + &draws(3..6));
}

#[test]
fn labels_of_every_version_open_in_any_encoding_and_become_the_present_one() {
    let utf16 = |text: &str| {
        let marked = format!("\u{feff}{text}");
        Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes))
    };
    for label in [LABEL_1.into(), utf16(LABEL_1), LABEL_2.into()] {
        let sandbox = with_bests(utf16(HISTORY));
        sandbox.write("bests.opponent", label);
        sandbox.script("exec \"$TESTER\" player mirror");
        let outcome = sandbox.run(&format!("{DRAW} -exec 'sh bot.sh' -seed 1,2"));
        assert!(outcome.stdout.contains("PreviousBest = 7188.0"));
        assert!(outcome.stdout.contains("PreviousBest = 2813.0"));
        assert_eq!(sandbox.read("bests.opponent"), LABEL_2);
    }
}

#[test]
fn scores_on_other_sizes_or_clocks_never_mix() {
    let sandbox = Sandbox::new();
    sandbox.script("play");
    let run = "run -exec 'sh bot.sh' --opponent 'sh bot.sh' -seed 3 -novis";
    sandbox.run(&format!("{run} -bests bests"));
    let before = sandbox.read("bests");
    for (terms, cause) in [
        ("-N 8", "seed 3 was made on 6×6, not 8×8"),
        ("-tl 90000", "-timeLimit 20000, not 90000"),
        ("-tl 0", "-timeLimit 20000, not 0"),
        ("-opponentTimeLimit 0", "-opponentTimeLimit 20000, not 0"),
    ] {
        sandbox.refuses(&format!("{run} {terms} -bests bests"), cause);
        sandbox.run(&format!("{run} {terms} --out game --overwrite"));
        sandbox.refuses("report game --bests bests", cause);
    }
    sandbox.run(&format!("{run} -N 6 -bests bests"));
    assert_eq!(sandbox.read("bests"), before);
}

#[test]
fn a_forfeit_of_the_opponent_is_no_best() {
    let sandbox = Sandbox::new();
    sandbox.script("read size; read turn; echo 9 9; cat >/dev/null");
    let run = format!("{DRAW} --opponent 'sh bot.sh' --out game --resume");
    assert!(sandbox.run(&run).stdout.contains("Score = 20000.0"));
    sandbox.run(&run);
    sandbox.run("report game --bests bests");
    assert_eq!(sandbox.read("bests"), "");
}

#[test]
fn a_server_of_ones_own_can_have_no_clock() {
    let sandbox = Sandbox::new();
    sandbox.script("tee -a input | play");
    sandbox.run(&format!(
        "{DRAW} --opponent 'sh bot.sh' -tl 90000 -opponentTimeLimit 0 --out run"
    ));
    sandbox.run("match builtin:mirror 'sh bot.sh' --sizes 4 --pairs 1 --ms 90000,0 --out match");
    for file in ["run", "match"] {
        let players = &sandbox.records(file)[0]["players"];
        assert!(players[0]["limit_ms"] == 90_000 && players[1]["limit_ms"].is_null());
    }
    assert!(!sandbox.read("input").contains("clock"));
}

#[test]
fn scores_and_traffic_replace_no_file_of_another_kind() {
    let sandbox = Sandbox::new();
    sandbox.run(DRAW);
    for (file, flags) in [
        ("notes", "-saveScores notes"),
        ("1.in", "-saveAll"),
        ("new.opponent", "-bests new"),
    ] {
        sandbox.write(file, "my notes");
        sandbox.refuses(&format!("{DRAW} {flags}"), "exists and is not");
        assert_eq!(sandbox.read(file), "my notes");
    }
    sandbox.refuses(
        &format!("{DRAW} -bests other -saveScores bests"),
        "is a bests file",
    );
    sandbox.refuses(
        &format!("{DRAW} -bests b --out b.opponent"),
        "a file of their own",
    );
}

#[test]
fn a_bot_that_cannot_start_leaves_saved_scores_and_traffic_as_they_were() {
    let sandbox = Sandbox::new();
    let run = "run -exec 'sh bot.sh' -N 4 -novis -saveAll -saveScores scores";
    sandbox.script("play");
    sandbox.run(run);
    let saved = || ["scores", "1.in", "1.out"].map(|file| sandbox.read(file));
    let before = saved();
    sandbox.script("exec ./gone");
    assert_eq!(sandbox.try_run(run).status, Some(2));
    assert_eq!(saved(), before);
    sandbox.script("exit 1");
    assert_eq!(sandbox.try_run(run).status, Some(2));
    assert_eq!(sandbox.read("scores"), before[0]);
}

#[test]
fn a_repeated_seed_is_saved_with_its_mean() {
    let sandbox = Sandbox::new();
    sandbox.script("mkdir first && exec \"$TESTER\" player mirror; echo 9 9; cat >/dev/null");
    sandbox.run("run -exec 'sh bot.sh' -N 4 -seed {1,1,2} -saveScores scores");
    assert_eq!(sandbox.read("scores"), "1=5000.0\n2=-1.0\n");
}

#[test]
fn scores_against_two_opponents_never_mix() {
    let sandbox = Sandbox::new();
    sandbox.run(DRAW);
    for other in [
        "builtin:server-squares",
        "builtin:server-liberties --ties first",
    ] {
        sandbox.refuses(
            &format!("{DRAW} -seed 2 --opponent '{other}'"),
            "are against `builtin:server-liberties`",
        );
    }
    sandbox.run(&format!("{DRAW} -seed 3"));
    assert_eq!(sandbox.read("bests"), draws([1, 3].into_iter()));

    fs::remove_file(sandbox.path("bests")).unwrap();
    sandbox.run(&format!("{DRAW} --opponent builtin:random"));
    sandbox.refuses(DRAW, "are against `builtin:random`");
}

#[test]
fn an_opponent_whose_file_has_changed_is_another() {
    let sandbox = Sandbox::new();
    sandbox.script("play");
    let run = format!("{DRAW} --opponent 'sh bot.sh weights'");
    sandbox.write("weights", "1");
    sandbox.run(&run);
    sandbox.write("weights", "2");
    sandbox.refuses(&run, "(weights ");
}
