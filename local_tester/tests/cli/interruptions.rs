//! Signals, rebuilds and `--resume`.

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Outcome, Sandbox, wait_until};

const MATCH: &str =
    "match 'sh bot.sh' builtin:server-squares --sizes 4 --pairs 4 --ms 600000 --threads 1 --json";

/// Sends `signal` while the fourth game hangs, and then resumes.
fn interrupt_and_resume(signal: Signal, damage: impl Fn(&Sandbox)) -> Outcome {
    let sandbox = Sandbox::new();
    sandbox.script("if [ $(wc -l <pids) -eq 4 ]; then read size; read more; sleep 600 & echo $! >>pids; wait; fi; play");
    let tester = sandbox.start(&format!("{MATCH} --out games"));
    wait_until("a game hangs", || sandbox.read("pids").lines().count() == 5);
    sandbox.refuses(
        &format!("{MATCH} --out games --resume"),
        "another tester is writing",
    );
    kill_process(Pid::from_child(&tester), signal).unwrap();
    let outcome = Outcome::of(tester);
    wait_until("the players are gone", || !sandbox.has_survivors());
    let before = sandbox.read("games");
    assert_eq!(before.lines().count(), 3);
    damage(&sandbox);
    let resumed = sandbox.run(&format!("{MATCH} --out games --resume"));
    assert!(sandbox.read("games").starts_with(&before));
    assert_eq!(
        (
            sandbox.records("games").len(),
            sandbox.read("pids").lines().count()
        ),
        (8, 10)
    );
    assert_eq!(resumed.repeatable(), sandbox.run(MATCH).repeatable());
    outcome
}

#[test]
fn ctrl_c_reports_what_was_played_and_can_be_resumed() {
    let drop_last_newline =
        |sandbox: &Sandbox| sandbox.write("games", sandbox.read("games").trim_end());
    let outcome = interrupt_and_resume(Signal::INT, drop_last_newline);
    let overall = &outcome.json()["overall"];
    assert_eq!(
        (outcome.status, &overall["games"], &overall["pairs"]),
        (Some(130), &3.into(), &1.into())
    );
}

#[test]
fn a_killed_tester_leaves_no_player_and_its_torn_line_is_replayed() {
    interrupt_and_resume(Signal::KILL, |sandbox| {
        let games = sandbox.read("games");
        sandbox.write("games", games.clone() + &games[..100]);
    });
}

#[test]
fn a_rebuild_is_noticed_during_a_match_and_before_a_resume() {
    let sandbox = Sandbox::new();
    sandbox.script("if [ $(wc -l <pids) -eq 3 ]; then echo '# better' >>bot.sh; fi; play");
    sandbox.refuses(&format!("{MATCH} --out games"), "`sh bot.sh` was rebuilt");
    sandbox.refuses(
        &format!("{MATCH} --out games --resume"),
        "`sh bot.sh` has been rebuilt",
    );
    assert_eq!(sandbox.records("games").len(), 2);
}

#[test]
fn a_file_is_never_overwritten_or_mixed_unasked() {
    let sandbox = Sandbox::new();
    sandbox.script("play");
    sandbox.write("notes", "my notes");
    sandbox.refuses(&format!("{MATCH} --out notes"), "notes exists");
    sandbox.refuses(
        &format!("{MATCH} --out notes --resume"),
        "not a file of records",
    );
    sandbox.refuses(
        &format!("{MATCH} --out notes --overwrite"),
        "not a file of records",
    );
    assert_eq!(sandbox.read("notes"), "my notes");
    sandbox.write("games", include_str!("../fixtures/records-v1.jsonl"));
    sandbox.run(&format!("{MATCH} --out games --overwrite"));
    sandbox.refuses(
        &format!("{MATCH} --out games --resume --opening 2"),
        "other settings",
    );
    sandbox.refuses(
        &format!("{} --out games --resume", MATCH.replace("600000", "500000")),
        "another time limit",
    );
    assert_eq!(sandbox.records("games").len(), 8);
}
