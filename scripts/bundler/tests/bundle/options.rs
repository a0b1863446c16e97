//! The script's flags.

use std::io::{self, Cursor};

use crate::fixture::{EMPTY_PROBE, Fixture};

const FLAGS: [&str; 6] = ["--time-ms", "1500", "--hash-mb", "8", "--set", "killers=0"];
const BAKED: &str = "Options { time: 1.5s, hash_mb: 8, seed: 0, settings: [\"killers=0\"] }\n";

const LOGGING_PROBE: &str = r#"
    use log::{debug, warn, Level};
    fn costly(what: &str) -> u8 { print!("{what} "); 1 }
    pub fn report() -> bool {
        let only_logged = 7;
        log::info!("depth {only_logged} nodes {}", costly("info"));
        warn!(target: "search", "late");
        debug!("{}", costly("debug"));
        ::log::log_enabled!(Level::Info)
    }"#;

#[test]
fn options_are_baked_into_the_game_but_not_the_bench() {
    let fixture = Fixture::new(EMPTY_PROBE);
    fixture.bundle(&FLAGS);
    assert_eq!(fixture.run("out.rs", &[], &[]).1, BAKED);
    assert_eq!(fixture.run("out.rs", &[], &["bench"]).0, "0");
}

#[test]
fn a_random_seed_is_reported_as_it_was_baked() {
    let fixture = Fixture::new(EMPTY_PROBE);
    let output = fixture.bundler(&["out.rs", "--seed", "random"]);
    let report = String::from_utf8(output.stdout).unwrap();
    let baked = report
        .lines()
        .find_map(|line| line.strip_prefix("baked in: "));
    let baked = baked.expect(&report);
    assert!(baked.starts_with("options.seed = "), "{report}");
    assert!(
        fixture.read("out.rs").contains(&baked.replace(' ', "")),
        "{report}"
    );
}

#[test]
fn other_weights_take_the_place_of_the_embedded_ones() {
    let weights = include_bytes!("../../../../tests/data/network-1.weights");
    let probe = r#"pub fn report() -> usize { include_bytes!("eval/network.weights").len() }"#;
    let fixture = Fixture::new(probe)
        .with("src/eval/network.weights", vec![0; 450_000])
        .with("new.weights", weights)
        .with("cut.weights", &weights[..999]);
    fixture.refused(
        &["out.rs", "--weights", "cut.weights"],
        &["cut.weights", "cut short"],
    );
    fixture.bundle(&["--weights", "new.weights"]);
    assert_eq!(
        fixture.run("out.rs", &[], &["bench"]).0,
        weights.len().to_string()
    );

    let without = Fixture::new(EMPTY_PROBE).with("new.weights", weights);
    without.refused(&["out.rs", "--weights", "new.weights"], &["embeds no"]);
}

#[test]
fn a_harness_brings_its_own_main_and_its_own_names() {
    let harness = r#"
        include!("out.rs");
        mod game { pub const N: i32 = 6; }
        fn main() {
            let (mut bot, first) = Bot::init(game::N, -1, -1).unwrap();
            print!("{first:?} {:?}", bot.reply(5, 4).unwrap());
        }"#;
    let fixture = Fixture::new(EMPTY_PROBE).with("harness.rs", harness);
    let bundle = fixture.bundle(&[&FLAGS[..], &["--no-main"]].concat());
    assert!(!bundle.contains("mod protocol") && !bundle.contains("mod bench"));
    let (moves, options) = fixture.run("harness.rs", &["-Dwarnings"], &[]);
    assert_eq!((&*moves, &*options), ("(5, 5) (5, 3)", BAKED));
}

#[test]
fn a_log_line_is_not_even_evaluated() {
    let fixture = Fixture::new(LOGGING_PROBE);
    fixture.bundle(&[]);
    let (output, log) = fixture.run("out.rs", &[], &["bench"]);
    assert_eq!((&*output, &*log), ("false", ""));
}

#[test]
fn keep_log_keeps_info_and_above() {
    let fixture = Fixture::new(LOGGING_PROBE);
    fixture.bundle(&["--keep-log"]);
    let (output, log) = fixture.run("out.rs", &[], &["bench"]);
    assert_eq!(
        (&*output, &*log),
        ("info true", "info depth 7 nodes 1\nwarn late\n")
    );
}

#[test]
fn bad_flags_are_refused() {
    let fixture = Fixture::new(EMPTY_PROBE);
    fixture.refused(
        &["out.rs", "--set", "nope=1"],
        &["no tunable is called \"nope\""],
    );
    fixture.refused(&["out.rs", "--hash-mb", "0"], &["--hash-mb"]);
    fixture.refused(&["src"], &["cannot write src"]);
    fixture.refused(
        &["src/probe.rs"],
        &["src/probe.rs exists and is not a bundle"],
    );
    assert_eq!(fixture.read("src/probe.rs"), EMPTY_PROBE);
}

#[test]
fn a_zip_holds_the_file_under_its_own_name_and_replaces_only_a_bundle() {
    let fixture = Fixture::new(EMPTY_PROBE).with("photos.zip", b"PK\x03\x04\xff\0");
    fixture.refused(&["photos.zip"], &["is not a bundle"]);
    let [first, again] = [(); 2].map(|()| {
        assert!(fixture.bundler(&["new/bot v1.2.ZIP"]).status.success());
        std::fs::read(fixture.path("new/bot v1.2.ZIP")).unwrap()
    });
    assert_eq!(first, again);
    let mut zip = zip::ZipArchive::new(Cursor::new(first)).unwrap();
    assert_eq!(zip.len(), 1);
    let member = io::read_to_string(zip.by_name("bot v1.2.rs").unwrap()).unwrap();
    assert_eq!(member, fixture.bundle(&[]));
}
