//! The tester's opponents: those of the static site, its other built-in players, and the user's own.

use clap::ValueEnum;
use page_engine::play::{Level, Menu, Opponent};

use crate::player::{Builtin, CONTEST_MS};

/// The built-in players, after the user's own `command` if there is one.
pub fn menu(command: Option<&str>, limit_ms: u64) -> Menu {
    let mut opponents = Menu::default().opponents;
    let has = |opponents: &[Opponent], name: &str| opponents.iter().any(|other| other.name == name);
    for &player in Builtin::value_variants() {
        // The novice appears as the bot's lowest levels.
        if player != Builtin::Novice && !has(&opponents, &player.to_string()) {
            opponents.push(built_in(player));
        }
    }
    if let Some(command) = command {
        let is_taken = has(&opponents, command.trim());
        let name = format!("{command}{}", if is_taken { " (-exec)" } else { "" });
        let levels = vec![Level::on_the_clock(command.into(), limit_ms)];
        let mut own = Opponent::new(&name, "Your own bot", levels);
        own.is_own = true;
        opponents.insert(0, own);
    }
    Menu { opponents }
}

fn built_in(player: Builtin) -> Opponent {
    let (name, command) = (player.to_string(), format!("builtin:{player}"));
    let value = player.to_possible_value().unwrap_or_default();
    let help = value.get_help().map(ToString::to_string);
    // The command line's help lists the servers one below the other, and here each stands alone.
    let about = (help.unwrap_or_default()).replace("The same, but", "A three-ply server, to which");
    let levels = match player {
        Builtin::Classic => searches(&command, [300, 5000, 100_000], "nodes"),
        Builtin::Mcts => searches(&command, [30, 500, 5000], "playouts"),
        _ => match name.strip_prefix("server-") {
            Some(server) => Level::of_server(server),
            None => vec![Level::only(command)],
        },
    };
    Opponent::new(&name, &about, levels)
}

fn searches(command: &str, nodes: [u64; 3], unit: &str) -> Vec<Level> {
    let labelled = ["Gentle", "Steady", "Strong"].into_iter().zip(nodes);
    let weakened = labelled.map(|(label, nodes)| {
        let about = format!("Here it has {nodes} {unit} a move.");
        Level::new(label, &about, format!("{command} --nodes {nodes}"))
    });
    let full = Level::on_the_clock(command.into(), CONTEST_MS);
    weakened.chain([full]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_is_spelt_like_a_built_in_has_a_name_of_its_own() {
        let opponents = menu(Some("bot"), CONTEST_MS).opponents;
        assert_eq!(
            [&opponents[0].name, &opponents[1].name],
            ["bot (-exec)", "bot"]
        );
    }
}
