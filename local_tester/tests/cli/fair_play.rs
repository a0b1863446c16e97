//! A forfeit is the bot's fault, and never that of the tester or of what is done to it.

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Outcome, Sandbox, wait_until};

const RUN: &str = "run -exec 'sh bot.sh' -N 2 -novis --out games";

#[test]
fn a_game_during_which_the_tester_was_stopped_is_played_again() {
    let sandbox = Sandbox::new();
    sandbox.script(
        "if mkdir first 2>/dev/null; then read size; read clock; kill -STOP $PPID; sleep 2.1; kill -CONT $PPID; exec sleep 600; fi; play",
    );
    let outcome = sandbox.run(&format!("{RUN} -timeLimit 2000"));
    assert!(outcome.stderr.contains("played again"), "{outcome:?}");
    let records = sandbox.records("games");
    assert!(records.len() == 1 && records[0]["forfeit"].is_null());
}

#[test]
fn a_signal_to_the_whole_job_is_no_crash_though_it_reaches_the_bot_first() {
    // The second is how a wrapper or the JVM ends.
    for trap in ["", "trap 'exit 143' TERM;"] {
        let sandbox = Sandbox::new();
        sandbox.script(&format!(
            "{trap} read size; read turn; : >asked; while read more; do :; done"
        ));
        let tester = sandbox.start(&format!("{RUN} -timeLimit 600000"));
        wait_until("the bot is asked", || sandbox.path("asked").exists());
        let bot = Pid::from_raw(sandbox.read("pids").trim().parse().unwrap()).unwrap();
        kill_process(bot, Signal::TERM).unwrap();
        wait_until("the bot is gone", || !sandbox.has_survivors());
        std::thread::sleep(std::time::Duration::from_millis(300));
        kill_process(Pid::from_child(&tester), Signal::TERM).unwrap();
        let status = Outcome::of(tester).status;
        assert_eq!((status, sandbox.read("games")), (Some(130), String::new()));
    }
}

#[test]
fn a_built_in_learns_its_limit_under_plain() {
    let sandbox = Sandbox::new();
    // One move is enough: it would take 3.8 s out of the contest's limit, and takes 0.6 s out of this.
    sandbox.script("read size; read turn; [ \"$turn\" = '-1 -1' ] && echo 0 0 && read turn");
    for players in [
        "-exec builtin:mcts --opponent 'sh bot.sh'",
        "-exec 'sh bot.sh' --opponent builtin:mcts",
    ] {
        let outcome = sandbox.try_run(&format!("run {players} --plain -tl 3000 -N 4 -novis"));
        assert!(
            outcome.stdout.contains("`sh bot.sh` forfeits"),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_bot_that_stumbles_over_stone_or_clock_is_told_what_to_do() {
    let sandbox = Sandbox::new();
    sandbox
        .script("while read line; do case $line in [a-z]*) exit 1;; esac; echo $line; done | play");
    let duel = "match 'sh bot.sh' builtin:server-squares --sizes 4 --pairs 1 --ms 600000";
    for options in ["", "--plain", "--opening 0"] {
        let errors = sandbox.try_run(&format!("{duel} {options}")).stderr;
        assert!(
            errors.contains("--plain") && errors.contains("--opening 0"),
            "{errors}"
        );
    }
    let errors = sandbox.run(&format!("{duel} --plain --opening 0")).stderr;
    assert!(!errors.contains("forfeits"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_bot_does_not_inherit_ignored_signals() {
    let sandbox = Sandbox::new();
    sandbox.script("grep SigIgn /proc/self/status >ignored; play");
    sandbox.shell(&format!(
        "trap '' HUP QUIT USR1 ALRM; exec \"$TESTER\" {RUN}"
    ));
    let ignored = sandbox.read("ignored");
    let mask = u64::from_str_radix(ignored.split_whitespace().nth(1).unwrap(), 16).unwrap();
    // The C library keeps the signals from 32 up for itself.
    assert_eq!(mask % (1 << 31), 0, "{ignored}");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    let name = "\u{1b}[2J\u{9b}1m\u{202e}\r\nB: forged";
    let duel = "match yes builtin:server-squares --sizes 4 --pairs 1 --ms 600000 --out games";
    let played = sandbox.run(&format!("{duel} --names '{name}'"));
    for text in [
        played.stdout,
        played.stderr,
        sandbox.run("report games").stdout,
    ] {
        let is_plain = text
            .chars()
            .all(|letter| letter == '\n' || !letter.is_control());
        assert!(is_plain && text.contains("\\u001b[2J"), "{text:?}");
        assert!(!text.contains("\nB: forged") && !text.contains('\u{202e}'));
    }
    let report = sandbox.run("report games --json").json();
    assert_eq!(report["players"][0]["name"], name);
}

#[test]
fn a_log_that_nobody_reads_holds_up_no_game() {
    let sandbox = Sandbox::new();
    sandbox.script("seq 60000 >&2; play");
    let tester = sandbox.start(&format!("{RUN} -seed 1,4 -timeLimit 600000"));
    wait_until("all is played", || {
        sandbox.read("games").lines().count() == 4
    });
    let outcome = Outcome::of(tester);
    assert!(outcome.status == Some(0) && !outcome.stdout.contains("forfeits"));
    let numbers = outcome.stderr.lines().flat_map(str::parse::<u32>);
    assert!(numbers.eq((0..4).flat_map(|_| 1..=60_000)));
}
