//! A page is passed around. Its maker's folders and variables are no business of its readers.

use std::env;
use std::path::Path;

use pseudotonga::Server;

use crate::record::{Player, Run, number_namesakes};

/// Stands for the value of a variable.
const HIDDEN: &str = "…";
/// What may stand before or after a path within one word.
const SEPARATORS: [char; 9] = ['=', ':', ',', ';', '@', '<', '>', '&', '|'];
/// Where systems keep their users' homes, for records that were made under another account.
const HOME_ROOTS: [&str; 2] = ["/home/", "/Users/"];

pub fn player(player: &Player) -> Player {
    let command = command(&player.command);
    let file = |(path, hash): (&String, &String)| (file_name(path.as_ref()), hash.clone());
    Player {
        name: match player.name.strip_prefix(&player.command) {
            Some(number) => command.clone() + number,
            None => text(&player.name),
        },
        command,
        files: player.files.iter().map(file).collect(),
        ..player.clone()
    }
}

/// The players of an event. Those that would look alike are numbered.
pub fn players(players: &[Player]) -> Vec<Player> {
    let mut shown = Vec::from_iter(players.iter().map(player));
    number_namesakes(&mut shown);
    shown
}

pub fn run(run: &Run) -> Run {
    Run {
        name: text(&run.name),
        began: run.began,
        comment: run.comment.as_deref().map(text),
    }
}

pub fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into()
}

/// A log or a message, with `~` for a home folder.
pub fn text(text: &str) -> String {
    let home = env::home_dir().unwrap_or_default();
    without_homes(text, home.to_string_lossy().trim_end_matches('/'))
}

fn without_homes(text: &str, home: &str) -> String {
    let is_of_name = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let after_home = |path: &'_ str| -> Option<usize> {
        let own = path.strip_prefix(home).filter(|_| !home.is_empty());
        let own = own.filter(|rest| !rest.trim_start_matches('.').starts_with(is_of_name));
        let any = || {
            let user = HOME_ROOTS.iter().find_map(|root| path.strip_prefix(root))?;
            Some(user.trim_start_matches(is_of_name))
        };
        own.or_else(any).map(|rest| path.len() - rest.len())
    };
    let (mut shown, mut rest) = (String::new(), text);
    while let Some(slash) = rest.find('/') {
        shown += &rest[..slash];
        let length = after_home(&rest[slash..]).filter(|_| !shown.ends_with(is_of_name));
        shown.push(if length.is_some() { '~' } else { '/' });
        rest = &rest[slash + length.unwrap_or(1)..];
    }
    shown + rest
}

/// A command line without its folders, and without the values of its variables.
fn command(line: &str) -> String {
    words(line, false)
}

/// In a shell's line, and after `env`, any `name=value` may set a variable. Elsewhere it is an
/// option, unless its name is in capitals.
fn words(line: &str, is_of_shell: bool) -> String {
    let Ok(words) = shell_words::split(line) else {
        return HIDDEN.into();
    };
    let (mut may_set, mut follows_c) = (is_of_shell, false);
    let mut shown = Vec::new();
    for word in &words {
        let has_space = word.contains(char::is_whitespace);
        let mut names = word.match_indices('=').map(|(at, _)| &word[..at]);
        let variable = names.find(|name| {
            let name = name
                .rsplit([';', '&', '|', '(', '='])
                .next()
                .unwrap_or(name);
            let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            is_name && (may_set || !name.contains(char::is_lowercase))
        });
        let plain = match variable {
            _ if has_space && follows_c => self::words(word, true),
            Some(name) => format!("{}={HIDDEN}", without_folders(name)),
            None if is_description(word) => word.clone(),
            None if has_space && word.contains('=') => self::words(word, true),
            None => without_folders(word),
        };
        may_set |= plain == "env";
        follows_c = word.starts_with('-') && word.ends_with(['c', 'S']);
        shown.push(if plain.is_empty() || plain.contains(char::is_whitespace) {
            shell_words::quote(&plain).into()
        } else {
            plain
        });
    }
    shown.join(" ")
}

/// In a server's description, alone or as an option's value, `/` divides.
fn is_description(word: &str) -> bool {
    let value = word.strip_prefix("--").and_then(|it| it.split_once('='));
    value.map_or(word, |(_, it)| it).parse::<Server>().is_ok()
}

fn without_folders(word: &str) -> String {
    let word = text(word);
    let bare = |piece| {
        let path = str::trim_end_matches(piece, '/');
        match path.rsplit_once('/') {
            // Neither `./bot` nor `1/2` names a folder.
            Some((folder, name)) if folder != "." && path.contains(char::is_alphabetic) => name,
            _ => piece,
        }
    };
    word.split_inclusive(SEPARATORS).map(bare).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_its_program_and_options_alone() {
        for (typed, shown) in [
            (
                "env API_TOKEN=abc /home/al/client/bot",
                "env API_TOKEN=… bot",
            ),
            (
                "/usr/bin/env -u X token='a b' ./bot",
                "env -u X token=… ./bot",
            ),
            (
                "./bot width=3 --ratio 1/2 {seed}",
                "./bot width=3 --ratio 1/2 {seed}",
            ),
            (
                "'/srv/my client/bot' --net=../acme/a.bin",
                "bot --net=a.bin",
            ),
            ("java -cp /a/x.jar:/b/c/ Main", "java -cp x.jar:c Main"),
            (
                "sh -c 'cd /home/al;key=abc x/bot 2>/a/log'",
                "sh -c 'cd ~;key=… bot 2>log'",
            ),
            ("bash -lc 'key=abc /a/bot'", "bash -lc 'key=… bot'"),
            (
                "ssh host 'cd /a/b && KEY=abc ./bot'",
                "ssh host 'cd b && KEY=… ./bot'",
            ),
            (
                "docker run -e KEY=abc --env=PIN=12 bot",
                "docker run -e KEY=… --env=PIN=… bot",
            ),
            (
                "builtin:bot --weights /acme/net",
                "builtin:bot --weights net",
            ),
        ] {
            assert_eq!(command(typed), shown);
        }
    }

    #[test]
    fn a_description_is_no_path() {
        for typed in [
            "builtin:server area^2/(1+rim)",
            "builtin:server 'area * area / min(1+rim, 4):plies=2' --ties last",
            "builtin:bot --assume area^2/(1+rim):other=0.5",
            "./bot --assume=area^2/(1+rim)",
            "pseudotonga-tester player server area*area/(1+rim)",
        ] {
            assert_eq!(command(typed), typed);
        }
    }

    #[test]
    fn a_home_folder_is_a_tilde_and_other_paths_stay() {
        for (logged, shown) in [
            (
                "File \"/var/me/bot.py\", line 3",
                "File \"~/bot.py\", line 3",
            ),
            (
                "in /var/me. /var/menu /x/var/me",
                "in ~. /var/menu /x/var/me",
            ),
            (
                "/home/al/a file:///Users/bo/b 1/2 ö/",
                "~/a file://~/b 1/2 ö/",
            ),
        ] {
            assert_eq!(without_homes(logged, "/var/me"), shown);
        }
        assert_eq!(without_homes("/a/b", ""), "/a/b");
    }
}
