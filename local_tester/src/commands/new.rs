//! `new`: a small bot to start from, in one of four languages.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use files::{Kind, Output};
use shell_words::quote;

use crate::console::{note, say};

const TESTER: &str = "pseudotonga-tester";
/// It is the user's to change, so none is ever replaced.
const SOURCE: Kind = Kind {
    name: "empty",
    recognises: |_| false,
};

#[derive(Args)]
pub struct NewArgs {
    #[arg(ignore_case = true)]
    language: Language,
    /// Where the source files go; it is created if need be
    folder: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Cpp,
    Python,
    Java,
    Rust,
}

struct Starter {
    /// The name and the text of the contest's class, and then of the protocol.
    sources: &'static [(&'static str, &'static str)],
    build: &'static [&'static str],
    /// What the build writes.
    products: &'static [&'static str],
    /// It names all the bot's code, so that the tester's hash tells one version from another.
    exec: &'static str,
}

macro_rules! sources {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../starters/", $folder, "/", $name)))),+]
    };
}

impl Language {
    fn starter(self) -> Starter {
        match self {
            Self::Cpp => Starter {
                sources: sources!("cpp": "PseudoTonga.cpp", "main.cpp"),
                build: &["c++ -std=c++20 -O2 -o bot main.cpp"],
                products: &["bot"],
                exec: "./bot",
            },
            Self::Python => Starter {
                sources: sources!("python": "PseudoTonga.py", "main.py"),
                build: &[],
                products: &[],
                exec: "python3 main.py PseudoTonga.py",
            },
            Self::Java => Starter {
                sources: sources!("java": "PseudoTonga.java", "Main.java", "main.sh"),
                build: &[
                    "javac -encoding UTF-8 -d classes Main.java PseudoTonga.java",
                    "jar cfe bot.jar Main -C classes .",
                ],
                products: &["classes", "bot.jar"],
                exec: "sh main.sh bot.jar",
            },
            Self::Rust => Starter {
                sources: sources!("rust": "pseudo_tonga.rs", "main.rs"),
                build: &["rustc --edition 2021 -O -o bot main.rs"],
                products: &["bot"],
                exec: "./bot",
            },
        }
    }
}

pub fn run(NewArgs { language, folder }: &NewArgs) -> Result<ExitCode> {
    let starter = language.starter();
    let command = starter.command(folder)?;
    starter.write(folder)?;
    let [class, protocol] = [0, 1].map(|index| folder.join(starter.sources[index].0));
    note(format_args!(
        "The bot is {}, and {} speaks the protocol for it.\nTo build it and score it on ten seeds:\n",
        class.display(),
        protocol.display()
    ));
    say(command)?;
    Ok(ExitCode::SUCCESS)
}

impl Starter {
    fn write(&self, folder: &Path) -> Result<()> {
        let names = self.sources.iter().map(|(name, _)| name);
        for path in names.chain(self.products).map(|name| folder.join(name)) {
            ensure!(
                path.symlink_metadata().is_err(),
                "{} exists, and the starter or its build would replace it; name another folder",
                path.display()
            );
        }
        for (name, text) in self.sources {
            Output::new(&folder.join(name), SOURCE)?.write(text)?;
        }
        Ok(())
    }

    /// One line for a shell. Its parentheses keep the user's folder, so that it can be run again.
    fn command(&self, folder: &Path) -> Result<String> {
        // With ./ in front, `cd` takes no name for an option, nor looks for it elsewhere.
        let folder = Path::new(".").join(folder.strip_prefix(".").unwrap_or(folder));
        let enter = format!("cd {}", quoted(&folder)?);
        let score = format!("{} run -exec {} -seed 1,10", tester()?, quote(self.exec));
        let steps = [&[enter.as_str()], self.build, &[score.as_str()]].concat();
        Ok(format!("({})", steps.join(" && ")))
    }
}

/// How a shell in any folder finds this program.
fn tester() -> Result<String> {
    let own = env::current_exe()?.canonicalize()?;
    let on_path = which::which(TESTER)
        .ok()
        .and_then(|path| path.canonicalize().ok());
    if on_path.as_ref() == Some(&own) {
        Ok(TESTER.into())
    } else {
        quoted(&own)
    }
}

fn quoted(path: &Path) -> Result<String> {
    let text = path
        .to_str()
        .with_context(|| format!("{} is not UTF-8", path.display()))?;
    // A shell would expand the braces, which `quote` leaves bare.
    Ok(match quote(text) {
        word if word == text && text.contains(['{', '!']) => format!("'{text}'"),
        word => word.into(),
    })
}
