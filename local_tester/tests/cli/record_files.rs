//! No record, and no page, is lost or misread.

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox, wait_until};

const RUN: &str = "run -exec builtin:random -N 4";
/// No file may grow beyond a few kilobytes, as on a full disk.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 4; \"$TESTER\"";

#[test]
fn records_that_powershell_has_saved_are_read_and_resumed() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{RUN} -seed 1,2 --name schön --out games"));
    let clean = sandbox.run("report games --json").json();
    let text = format!("\u{feff}{}", sandbox.read("games").replace('\n', "\r\n"));
    sandbox.write(
        "games",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    let outcome = sandbox.run("report games --json");
    assert_eq!((outcome.json(), outcome.stderr.as_str()), (clean, ""));
    sandbox.run(&format!("{RUN} -seed 1,3 --out games --resume"));
    assert_eq!(sandbox.records("games").len(), 3);
}

#[test]
fn old_records_stay_until_a_new_one_takes_their_place() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{RUN} -seed 1,20 --out games"));
    let before = sandbox.read("games");
    sandbox.script("echo SyntaxError >&2; exit 1");
    sandbox.refuses(
        "run -exec 'sh bot.sh' -no -seed 1,20 --out games --overwrite",
        "SyntaxError",
    );
    sandbox.refuses(
        "match false false --ms 600000 --out games --overwrite",
        "made no move",
    );
    sandbox.try_run("run -exec 'sh bot.sh' -seed 1,2 --out games --overwrite");
    let full = sandbox.shell(&format!(
        "{FULL_DISK} {RUN} -seed 1,21 --out games --resume"
    ));
    assert!(full.stderr.contains("cannot write games"), "{full:?}");
    assert_eq!(sandbox.read("games"), before);
    sandbox.run(&format!("{RUN} -seed 1,2 --out games --overwrite"));
    assert_eq!(sandbox.records("games").len(), 2);
    assert_eq!(sandbox.shell("ls -A").stdout, "bot.sh\ngames\npids\n");
}

#[test]
fn a_match_that_ends_without_an_error_replaces_the_records_whatever_its_games() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{RUN} -seed 1,3 --out games"));
    sandbox.script("echo oops; cat >/dev/null");
    let duel = "match 'sh bot.sh' builtin:random --sizes 4 --pairs 1 --ms 600000";
    sandbox.run(&format!("{duel} --out games --overwrite"));
    assert_eq!(sandbox.records("games").len(), 2);
}

#[test]
fn a_page_that_cannot_be_written_whole_leaves_the_old_one() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{RUN} -seed 1,2 --out games"));
    for command in ["view games -o page", "compare games games -o page"] {
        sandbox.run(command);
        let before = sandbox.read("page");
        let outcome = sandbox.shell(&format!("{FULL_DISK} {command}"));
        assert!(outcome.status == Some(2) && outcome.stderr.contains("cannot write page"));
        assert_eq!(sandbox.read("page"), before);
        assert_eq!(sandbox.shell("ls -A").stdout, "games\npage\n");
    }
}

#[test]
fn the_hint_to_resume_can_be_pasted_into_a_shell() {
    let sandbox = Sandbox::new();
    sandbox.script("[ $(wc -l <pids) -eq 2 ] && exec sleep 600; play");
    let run = "run -exec 'sh bot.sh' -N 4 -tl 0 -seed 1,3 --out \"Al's games\"";
    let tester = sandbox.start(run);
    wait_until("a game hangs", || sandbox.read("pids").lines().count() == 2);
    kill_process(Pid::from_child(&tester), Signal::INT).unwrap();
    let stderr = Outcome::of(tester).stderr;
    let (_, hint) = stderr.split_once("repeat the command with ").unwrap();
    let resumed = sandbox.shell(&format!("\"$TESTER\" {run} {hint}"));
    assert_eq!(sandbox.records("Al's games").len(), 3, "{resumed:?}");
}

/// A save of a game on 4×4 in which Black takes the cells of `black` and White the bottom row's.
fn save(black: &[usize]) -> String {
    let turns = black.iter().enumerate();
    let moves = Vec::from_iter(turns.flat_map(|(turn, &col)| [[0, col], [3, turn]]));
    let groups = black.chunk_by(|one, next| one + 1 == *next);
    let points = [
        groups.map(|group| group.len().pow(2)).sum(),
        black.len().pow(2),
    ];
    let player = |name| json!({ "name": name, "command": name, "hash": "", "limit_ms": null });
    let side =
        |it: usize| json!({ "player": it, "points": points[it], "used_us": 0, "stderr": "" });
    let record = json!({
        "version": 1,
        "settings": { "mode": "play", "openings": { "random": 0 }, "plain": false },
        "players": [player("You"), player("builtin:random")],
        "size": 4,
        "seed": 1,
        "opening": [],
        "moves": moves,
        "times_us": vec![5; moves.len()],
        "black": side(0),
        "white": side(1),
        "forfeit": { "colour": "black", "cause": "resigned", "detail": "" },
    });
    format!("{record}\n")
}

#[test]
fn a_save_is_left_out_only_if_another_continues_it() {
    let sandbox = Sandbox::new();
    // The third follows an undo of four moves, and two others.
    let saves = [&[0][..], &[0, 1, 2], &[0, 3], &[]].map(save);
    sandbox.write("saves.jsonl", saves.concat());
    sandbox.run("view saves.jsonl");
    let page = sandbox.block("saves.html", "data");
    let games = page["games"].as_array().unwrap().iter();
    assert_eq!(
        Value::from_iter(games.map(|game| game["number"].clone())),
        json!([2, 3])
    );
    assert_eq!(sandbox.run("report . --json").json()["overall"]["games"], 2);
}
