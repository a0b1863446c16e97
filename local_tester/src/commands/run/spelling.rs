//! Turns flags as TopCoder writes them, with one dash and in any letter case, into clap's.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use clap::{Arg, Args, Command};

use super::RunArgs;

/// Respells the flags of `run`, `play`, `tune` and `identify`. A line of such flags may leave out `run`.
pub fn accept_topcoder_flags(mut args: Vec<OsString>) -> Vec<OsString> {
    let Some(first) = args.get(1) else {
        return args;
    };
    let has_subcommand = ["run", "play", "tune", "identify"]
        .iter()
        .any(|name| first == name);
    if !has_subcommand && !first.as_bytes().starts_with(b"-") {
        return args;
    }
    let flags = RunArgs::augment_args(Command::new("run"));
    let is_flag_of_run =
        |arg: &OsString| split_flag(arg).is_some_and(|(name, _)| find(name, &flags).is_some());
    if !has_subcommand {
        if !args.iter().any(is_flag_of_run) {
            return args;
        }
        args.insert(1, "run".into());
    }
    let mut typed = args.split_off(2).into_iter().peekable();
    while let Some(arg) = typed.next() {
        let switch = split_flag(&arg).and_then(|(name, value)| {
            let flag = find(name, &flags).filter(|flag| !flag.get_action().takes_values())?;
            let is_on = match value {
                [b'=', value @ ..] => truth(value)?,
                _ => truth(
                    typed
                        .next_if(|next| truth(next.as_bytes()).is_some())?
                        .as_bytes(),
                )?,
            };
            Some(flag.get_long().filter(|_| is_on))
        });
        match switch {
            Some(long) => args.extend(long.map(|long| format!("--{long}").into())),
            None => args.push(respell(&arg, &flags)),
        }
    }
    args
}

/// What a value after a switch says, as in `-debug true`.
fn truth(value: &[u8]) -> Option<bool> {
    match &value.to_ascii_lowercase()[..] {
        b"true" | b"yes" | b"on" | b"1" => Some(true),
        b"false" | b"no" | b"off" | b"0" => Some(false),
        _ => None,
    }
}

/// A flag's name, and any `=VALUE`.
fn split_flag(arg: &OsStr) -> Option<(&[u8], &[u8])> {
    let bytes = arg.as_bytes();
    let flag = bytes.strip_prefix(b"--").or(bytes.strip_prefix(b"-"))?;
    Some(flag.split_at(flag.iter().take_while(|&&byte| byte != b'=').count()))
}

fn respell(arg: &OsStr, flags: &Command) -> OsString {
    let Some((name, value)) = split_flag(arg) else {
        return arg.into();
    };
    let name = match (find(name, flags).and_then(Arg::get_long), name) {
        (Some(long), _) => long.as_bytes(),
        // So that an error names the whole word, and not its first letter.
        (None, [first, second, ..])
            if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() =>
        {
            name
        }
        (None, _) => return arg.into(),
    };
    OsStr::from_bytes(&[b"--", name, value].concat()).into()
}

fn find<'a>(name: &[u8], flags: &'a Command) -> Option<&'a Arg> {
    flags.get_arguments().find(|flag| {
        let mut names = flag
            .get_all_aliases()
            .into_iter()
            .flatten()
            .chain(flag.get_long());
        names.any(|known| known.as_bytes().eq_ignore_ascii_case(name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_respelled_and_all_else_stays() {
        for (typed, meant) in [
            ("-EX ./Bot -Sd -1", "run --exec ./Bot --seed -1"),
            ("-NV --Exec=A=b", "run --novis --exec=A=b"),
            (
                "-debug true -NV 1 -pr=True -no false -sd 1",
                "run --debug --novis --printRuntime --seed 1",
            ),
            (
                "-ex true -db maybe -nv=x",
                "run --exec true --debug maybe --novis=x",
            ),
            ("-lo", "run --loadSolOutput"),
            (
                "run -n 6 -N8 -N=8 -h -bogus",
                "run --N 6 -N8 --N=8 -h --bogus",
            ),
            ("play -tl 5 -port 1", "play --timeLimit 5 --port 1"),
            ("match -ex a", "match -ex a"),
            ("-V", "-V"),
        ] {
            let words = |line: &'static str| ["tester"].into_iter().chain(line.split(' '));
            let respelled = accept_topcoder_flags(words(typed).map(OsString::from).collect());
            assert_eq!(respelled, words(meant).collect::<Vec<_>>());
        }
    }
}
