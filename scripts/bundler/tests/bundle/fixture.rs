//! A crate in a temporary folder, and the ways to build it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

pub const ENGINE: &str = include_str!("../fixtures/engine.rs");
pub const EMPTY_PROBE: &str = "pub fn report() -> u8 { 0 }";
const EARLIER: &str =
    "// fixture 1.0.0, written by scripts/bundle. Edit the sources, not this file.";

const MANIFEST: &str = r#"
[package]
name = "fixture"
version = "1.2.3"
edition = "2021"

[workspace]

[features]
default = ["cli", "fast"]
cli = ["dep:rand"]
fast = ["wide"]
wide = []
slow = []

[dependencies]
log = "0.4"
rand = { version = "0.9", optional = true }
small-vec = "1"
"#;

pub struct Fixture(TempDir);

impl Fixture {
    /// A crate with `probe` as `src/probe.rs`, and an earlier `out.rs`.
    pub fn new(probe: &str) -> Self {
        Self(TempDir::new().unwrap())
            .with("Cargo.toml", MANIFEST)
            .with("src/lib.rs", ENGINE)
            .with("src/probe.rs", probe)
            .with("out.rs", EARLIER)
    }

    pub fn with(self, file: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
        self
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn bundler(&self, args: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bundler"));
        command.args(args).current_dir(&self.0).output().unwrap()
    }

    /// The text of the bundle.
    pub fn bundle(&self, flags: &[&str]) -> String {
        let (report, _) = streams(self.bundler(&[&["out.rs"], flags].concat()));
        let text = self.read("out.rs");
        assert!(text.is_ascii());
        assert!(
            report.contains(&format!("{} of 500000 bytes", text.len())),
            "{report}"
        );
        text
    }

    /// Expects a failure that says each of `phrases`, and leaves the earlier file.
    #[track_caller]
    pub fn refused(&self, args: &[&str], phrases: &[&str]) {
        let output = self.bundler(args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{message}");
        for phrase in phrases {
            assert!(message.contains(phrase), "no {phrase:?} in: {message}");
        }
        assert_eq!(output.stdout, b"");
        assert_eq!(self.read("out.rs"), EARLIER);
    }

    /// Compiles a file and runs it. Gives its standard output and error.
    pub fn run(&self, file: &str, rustc_flags: &[&str], args: &[&str]) -> (String, String) {
        let mut rustc = Command::new("rustc");
        rustc
            .args([file, "--edition=2021", "-o", "program"])
            .args(rustc_flags);
        rustc.env("CARGO_MANIFEST_DIR", self.0.path());
        rustc.env("CARGO_PKG_VERSION", "1.2.3");
        streams(rustc.current_dir(&self.0).output().unwrap());
        streams(
            Command::new(self.path("program"))
                .args(args)
                .output()
                .unwrap(),
        )
    }

    /// The probe's report, which must be the same from the bundle as from the crate itself.
    pub fn report(&self) -> String {
        let features = [r#"--cfg=feature="fast""#, r#"--cfg=feature="wide""#];
        let (expected, _) = self.run("src/lib.rs", &features, &[]);
        self.bundle(&[]);
        fs::remove_dir_all(self.path("src")).unwrap();
        assert_eq!(self.run("out.rs", &[], &["bench"]).0, expected);
        expected
    }
}

fn streams(output: Output) -> (String, String) {
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{error}");
    (out, error)
}
