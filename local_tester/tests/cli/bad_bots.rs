//! Players that misbehave, and players that only seem to.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

/// Four games on 4×4 of `bot.sh` against `mirror`, with both colours among them.
const RUN: &str = "run -exec 'sh bot.sh' --opponent builtin:mirror -N 4 -seed {1,2,3,4} -threads 2 -no --out games";
/// Reads the size and the first turn.
const LISTEN: &str = "read size; read turn;";

/// It is an error, besides, if the bot dies in every game before it has moved.
fn play(script: &str, options: &str) -> (Outcome, Vec<Value>) {
    let sandbox = Sandbox::new();
    sandbox.script(script);
    let outcome = sandbox.try_run(&format!("{RUN} {options}"));
    assert!(!sandbox.read("pids").is_empty() && !sandbox.has_survivors());
    let records = sandbox.records("games");
    assert_eq!(records.len(), 4);
    let has_died_at_once = |record: &Value| {
        let cause = record["forfeit"]["cause"].as_str();
        matches!(cause, Some("crash" | "closed-pipe")) && record["moves"][1].is_null()
    };
    let status = if records.iter().all(has_died_at_once) {
        2
    } else {
        0
    };
    assert_eq!(outcome.status, Some(status), "{outcome:?}");
    (outcome, records)
}

fn bot(record: &Value) -> &Value {
    &record[if record["black"]["player"] == 0 {
        "black"
    } else {
        "white"
    }]
}

#[track_caller]
fn forfeits_with(options: &str, script: &str, cause: &str, detail: &str) -> Vec<Value> {
    let (outcome, records) = play(script, options);
    let lines: Vec<&str> = outcome.stdout.lines().collect();
    assert_eq!(lines.len(), 8, "{outcome:?}");
    for (lines, record) in lines.chunks(2).zip(&records) {
        assert!(
            ["`sh bot.sh`", cause, detail]
                .iter()
                .all(|part| lines[0].contains(part)),
            "{outcome:?}"
        );
        assert!(lines[1].ends_with(", Score = -1.0"));
        assert_eq!(record["forfeit"]["cause"], cause);
        assert_eq!(
            &record[record["forfeit"]["colour"].as_str().unwrap()],
            bot(record)
        );
    }
    records
}

#[track_caller]
fn forfeits(script: &str, cause: &str, detail: &str) -> Vec<Value> {
    forfeits_with("", script, cause, detail)
}

/// The opponent has no clock, so that only the bot can run out of time.
#[track_caller]
fn times_out(script: &str, detail: &str) -> Vec<Value> {
    forfeits_with(
        "-timeLimit 300 --opponent builtin:server-squares",
        script,
        "timeout",
        detail,
    )
}

#[track_caller]
fn plays_on(script: &str) -> Vec<Value> {
    let (outcome, records) = play(script, "");
    assert_eq!(
        outcome.stdout.matches("Score = 10000.0").count(),
        4,
        "{outcome:?}"
    );
    records
}

#[test]
fn a_crash_is_recorded_with_its_status_and_last_words() {
    let records = forfeits("echo 'it broke' >&2; exit 3", "crash", "exit status: 3");
    assert_eq!(bot(&records[0])["stderr"], "it broke\n");
    forfeits(&format!("{LISTEN} kill -9 $$"), "crash", "SIGKILL");
}

#[test]
fn a_deep_stack_trace_keeps_its_name_and_its_end() {
    let script = "seq 900 >&2; echo java.lang.StackOverflowError >&2; seq -f '  at Bot.search(Bot.java:%g)' 1024 >&2; exit 1";
    let records = forfeits(script, "crash", "exit status: 1");
    let kept = bot(&records[0])["stderr"].as_str().unwrap();
    assert!(kept.contains("StackOverflowError") && kept.ends_with("java:1024)\n"));
    assert!(kept.len() < 17_000);
}

#[test]
fn a_crash_is_seen_though_a_child_holds_the_pipes() {
    forfeits(
        "sleep 600 & echo $! >>pids; exit 1",
        "crash",
        "exit status: 1",
    );
}

#[test]
fn a_hang_is_a_timeout_and_grandchildren_go_too() {
    times_out(
        &format!("{LISTEN} sh -c 'sleep 600 & echo $$ $! >>pids; wait'"),
        "300 ms",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_descendant_in_a_session_of_its_own_goes_too() {
    plays_on(
        "setsid sh -c 'sleep 600 & echo $$ $! >>pids; : >ready$0; wait' $$ &\nuntil [ -e ready$$ ]; do sleep 0.01; done; play",
    );
}

#[test]
fn a_bot_that_outstays_its_game_is_killed_unpunished() {
    plays_on("trap '' TERM; play; exec sleep 600");
}

#[test]
fn a_closed_pipe_is_named() {
    forfeits("exec sleep 600 >&-", "closed-pipe", "standard output");
    // A player that another thread is just starting would hold the pipe open for a moment.
    forfeits_with(
        "-threads 1",
        &format!("{LISTEN} exec <&-; echo 0 0; exec sleep 600"),
        "closed-pipe",
        "standard input",
    );
}

#[test]
fn a_bot_that_never_reads_runs_out_of_time() {
    times_out("exec sleep 600", "300 ms");
}

#[test]
fn a_late_answer_is_no_move() {
    for record in times_out(
        &format!("{LISTEN} sleep 0.4; echo 0 0; sleep 600"),
        "300 ms",
    ) {
        assert!(!record["moves"].as_array().unwrap().contains(&json!([0, 0])));
    }
}

#[test]
fn a_second_answer_is_not_the_next_move() {
    forfeits(
        &format!("{LISTEN} printf '0 0\\n0 1\\n'; exec sleep 600"),
        "extra-output",
        "\"0 1\"",
    );
}

#[test]
fn a_taken_or_missing_cell_is_illegal() {
    forfeits(
        "read size; while read turn; do echo 0 0; done",
        "illegal-move",
        "0,0 is taken",
    );
    forfeits(
        &format!("{LISTEN} echo 4 0; read more"),
        "illegal-move",
        "4,0 is off the board",
    );
}

#[test]
fn floods_endless_lines_and_invalid_text_are_no_moves() {
    forfeits(&format!("{LISTEN} exec yes"), "bad-output", "\"y");
    forfeits(
        &format!("{LISTEN} exec yes ''"),
        "bad-output",
        "white space",
    );
    forfeits(
        &format!("{LISTEN} tr '\\0' 7 </dev/zero"),
        "bad-output",
        "777...",
    );
    forfeits(
        &format!("{LISTEN} printf '\\377\\376\\n'; read more"),
        "bad-output",
        "\\xff\\xfe",
    );
}

#[test]
fn a_flood_of_errors_does_not_stop_the_clock() {
    times_out("yes >&2; play", "300 ms");
}

#[test]
fn a_talkative_bot_plays_on_and_only_its_tail_is_kept() {
    let records = plays_on(
        "play | while read move; do head -c 300000 /dev/zero >&2; printf '\\377end' >&2; echo $move; done",
    );
    let tail = bot(&records[0])["stderr"].as_str().unwrap();
    assert!(tail.len() < 3000 && tail.ends_with("\0\u{fffd}end"));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_bounded_under_an_endless_line_of_errors() {
    let sandbox = Sandbox::new();
    sandbox.script("head -c 200000000 /dev/zero >&2; grep VmHWM /proc/$PPID/status >peak; play");
    let outcome = sandbox.run("run -exec 'sh bot.sh' -N 4 -novis -timeLimit 600000");
    assert!(outcome.stderr.len() < 2 << 20);
    let kilobytes: u64 = sandbox
        .read("peak")
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    assert!(kilobytes < 50_000, "{kilobytes} kB");
}

#[test]
fn split_replies_crlf_and_spaces_are_fine() {
    for reply in [
        r#"printf $r; sleep 0.01; printf ' '; echo $c"#,
        r#"echo $r; sleep 0.01; echo $c"#,
        r#"printf '  %s \t %s \r\n\r\n' $r $c"#,
    ] {
        plays_on(&format!("play | while read r c; do {reply}; done"));
    }
}

#[test]
fn a_path_may_have_spaces() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("my bots")).unwrap();
    std::os::unix::fs::symlink(
        env!("CARGO_BIN_EXE_pseudotonga-tester"),
        sandbox.path("my bots/the bot"),
    )
    .unwrap();
    let outcome = sandbox.run(r#"run -exec "'my bots/the bot' player mirror" -novis"#);
    assert_eq!(outcome.stdout, "Score = 10000.0\n");
    sandbox.refuses("run -exec 'my bots/the bot'", "needs quotes");
}

#[test]
fn a_command_that_cannot_start_stops_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "");
    sandbox.script("exec ./gone");
    for (command, message) in [
        ("./missing", "there is no program ./missing"),
        ("./notes", "not an executable file"),
        ("sh missing.sh", "there is no file missing.sh"),
        ("sh bot.sh", "./gone"),
        ("builtin:nobody", "the built-in players are bot, "),
        ("builtin:bot --bogus", "--bogus"),
        ("builtin:mcts --nodes many", "many"),
        ("\"open", "quote"),
        ("", "empty"),
    ] {
        sandbox.refuses(
            &format!("run -exec '{command}' -seed 1,100 -no --out games"),
            message,
        );
        sandbox.refuses(
            &format!("match builtin:random '{command}' --pairs 100 --ms 600000 --out games"),
            message,
        );
        assert_eq!(sandbox.read("games"), "");
    }
}

#[test]
fn a_script_that_the_system_cannot_run_is_explained_and_leaves_no_record_file() {
    let sandbox = Sandbox::new();
    // Written here, the script could still be open in a child that another test is starting.
    let mut writer = Command::new("sh");
    writer.args(["-c", "echo '#!/no/such/interpreter' >bot && chmod +x bot"]);
    writer.current_dir(sandbox.path("")).status().unwrap();
    sandbox.refuses("run -exec ./bot -seed 1,100", "check its #! line");
    assert_eq!(fs::read_dir(sandbox.path("records")).unwrap().count(), 0);
}
