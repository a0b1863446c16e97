//! A scratch folder to run the tester in.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

const TESTER: &str = env!("CARGO_BIN_EXE_pseudotonga-tester");

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(tester: Child) -> Self {
        let output = tester.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// The JSON report without its times and memory, which no seed fixes.
    pub fn repeatable(&self) -> Value {
        fn strip(value: &mut Value) {
            match value {
                Value::Object(fields) => {
                    fields.retain(|name, _| !name.starts_with("most_"));
                    fields.values_mut().for_each(strip);
                }
                Value::Array(items) => items.iter_mut().for_each(strip),
                _ => {}
            }
        }
        let mut report = self.json();
        strip(&mut report);
        report
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn records(&self, name: &str) -> Vec<Value> {
        self.read(name)
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The data block `id` of a page.
    pub fn block(&self, page: &str, id: &str) -> Value {
        let page = self.read(page);
        let (_, rest) = page.split_once(&format!("json\" id=\"{id}\">")).unwrap();
        serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
    }

    /// Writes `bot.sh`, in which `play` is a sound player. Its processes are noted in `pids`.
    pub fn script(&self, body: &str) {
        self.write(
            "bot.sh",
            format!("echo $$ >>pids\nplay() {{ \"$TESTER\" player random; }}\n{body}\n"),
        );
    }

    pub fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(TESTER);
        self.spawn(command.args(shell_words::split(arguments).unwrap()))
    }

    /// Runs a line of shell, in which `$TESTER` is the tester.
    pub fn shell(&self, line: &str) -> Outcome {
        Outcome::of(self.spawn(Command::new("sh").args(["-c", line])))
    }

    fn spawn(&self, command: &mut Command) -> Child {
        command
            .current_dir(self.0.path())
            .env("TESTER", TESTER)
            .env_remove("RUST_LOG");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn try_run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.start(arguments))
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let outcome = self.try_run(arguments);
        assert_eq!(outcome.status, Some(0), "{arguments}: {outcome:?}");
        outcome
    }

    /// Asserts that the tester stops with one error, which has `message` in it.
    pub fn refuses(&self, arguments: &str, message: &str) {
        let outcome = self.try_run(arguments);
        let errors = outcome
            .stderr
            .lines()
            .filter(|line| line.starts_with("error:"))
            .count();
        let is_refused = outcome.status == Some(2) && outcome.stdout.is_empty() && errors == 1;
        assert!(
            is_refused && outcome.stderr.contains(message),
            "{arguments}: {outcome:?}"
        );
    }

    /// Whether any process noted in `pids` still runs. The dead that nobody has reaped do not.
    pub fn has_survivors(&self) -> bool {
        self.read("pids").split_whitespace().any(|pid| {
            match fs::read_to_string(format!("/proc/{pid}/stat")) {
                Ok(stat) => !stat.contains(") Z "),
                Err(_) => rustix::process::test_kill_process(
                    rustix::process::Pid::from_raw(pid.parse().unwrap()).unwrap(),
                )
                .is_ok(),
            }
        })
    }
}

pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "waited in vain until {what}"
        );
        thread::sleep(Duration::from_millis(10));
    }
}

/// Asserts that a document has all that is `expected`, and perhaps more fields.
pub fn assert_covers(found: &Value, expected: &Value) {
    match expected {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, field)| assert_covers(&found[name], field)),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(index, item): (usize, _)| assert_covers(&found[index], item)),
        Value::Number(_) => {
            assert!((found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-6)
        }
        _ => assert_eq!(found, expected),
    }
}
