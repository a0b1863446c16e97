//! `identify`: the description of a server, from games against it.

mod games;
mod recorded;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use pseudotonga::Server;
use pseudotonga::internal::{Identification, Move};

use crate::console::{note, say};
use crate::player::PlayerSpec;
use games::Games;

/// A description that predicts fewer of the fresh moves than this does not fit.
const LEAST_SHARE: f64 = 0.97;
/// One that allows more of the empty cells than this, on average, fits anybody.
const MOST_ALLOWED: f64 = 0.75;
/// A description that has predicted this many fresh moves in a row needs no more.
const CONVINCING_MOVES: usize = 3000;
/// Fewer moves than this say too little.
const LEAST_MOVES: usize = 20;
/// The parts of the time for one round's games, and for one round's search.
const GAMES_SHARE: f64 = 0.1;
const SEARCH_SHARE: f64 = 0.2;
/// The exit status if nothing fits.
const NO_FIT_STATUS: u8 = 1;

#[derive(clap::Args)]
pub struct IdentifyArgs {
    /// The server's command line, or builtin:NAME
    #[arg(long, value_name = "COMMAND", required_unless_present = "records")]
    exec: Option<String>,
    /// Record files, or folders of them, to learn from in place of playing
    #[arg(conflicts_with = "exec")]
    records: Vec<PathBuf>,
    /// The server's name in the records [default: the opponent, who was named second]
    #[arg(long, value_name = "NAME", conflicts_with = "exec")]
    player: Option<String>,
    /// About how long to go on at most
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    seconds: u64,
}

/// A description, and how it has done on moves that it was not fitted to.
struct Finding {
    server: Server,
    predicted: usize,
    fresh: usize,
    /// The part of the empty cells that it allowed, summed over those moves.
    allowed: f64,
    /// Whether it had to be fitted to those moves after all.
    has_seen_them: bool,
}

impl Finding {
    fn new(server: Server) -> Self {
        Self {
            server,
            predicted: 0,
            fresh: 0,
            allowed: 0.0,
            has_seen_them: false,
        }
    }

    fn test(&mut self, moves: &[Move]) {
        for (position, cell) in moves {
            let allowed = self.server.moves(position);
            self.predicted += usize::from(allowed.contains(cell));
            self.allowed += allowed.len() as f64 / position.empty_count() as f64;
        }
        self.fresh += moves.len();
    }

    fn fits(&self) -> bool {
        self.predicted as f64 >= LEAST_SHARE * self.fresh as f64 && !self.is_vacuous()
    }

    fn is_vacuous(&self) -> bool {
        self.allowed > MOST_ALLOWED * self.fresh as f64
    }

    fn verdict(&self) -> String {
        let Self {
            server,
            predicted,
            fresh,
            has_seen_them,
            ..
        } = self;
        if self.is_vacuous() {
            format!("{server} allows nearly any move, and so predicts nothing")
        } else if *has_seen_them {
            format!("{server} fits {predicted} of those {fresh}, and no fresh game has tested it")
        } else {
            format!("{server} predicts {predicted} of {fresh} moves of fresh games")
        }
    }
}

pub fn run(args: &IdentifyArgs) -> Result<ExitCode> {
    let (mut identification, time) = (Identification::default(), Duration::from_secs(args.seconds));
    let finding = match &args.exec {
        Some(command) => by_playing(&PlayerSpec::new(command)?, &mut identification, time)?,
        None => {
            let games = recorded::games(&args.records, args.player.as_deref())?;
            from_records(&games, &mut identification, time)?
        }
    };
    if !finding.fits() {
        note(format_args!(
            "No description fits this player. The nearest that was found: {}.",
            finding.verdict()
        ));
        return Ok(ExitCode::from(NO_FIT_STATUS));
    }
    note(format_args!("{}.", finding.verdict()));
    if finding.predicted < finding.fresh {
        note("It is a near miss. More --seconds or more games may find a better one.");
    }
    match &Vec::from_iter(identification.rivals().iter().map(Server::to_string))[..] {
        [] if finding.predicted < finding.fresh => {}
        [] => note("No other description that was tried fits every move."),
        rivals => note(format_args!(
            "These fit too, but are less likely: {}",
            rivals.join("  ")
        )),
    }
    say(finding.server)?;
    Ok(ExitCode::SUCCESS)
}

/// Plays and fits in turns. The last games are always fresh ones.
fn by_playing(
    spec: &PlayerSpec,
    identification: &mut Identification,
    time: Duration,
) -> Result<Finding> {
    let (end, mut games) = (Instant::now() + time, Games::new(spec));
    let mut finding = Finding::new(identification.leaders().swap_remove(0));
    loop {
        let spinner = spinner(format!("playing `{}`", spec.text()));
        let moves = games.play_round(&identification.leaders(), time.mul_f64(GAMES_SHARE))?;
        spinner.finish_and_clear();
        finding.test(&moves);
        identification.add(&moves);
        let is_flawless = finding.predicted == finding.fresh;
        let is_late = Instant::now() + time.mul_f64(GAMES_SHARE) >= end;
        if is_late && finding.fresh >= LEAST_MOVES
            || is_flawless && finding.fresh >= CONVINCING_MOVES
        {
            return Ok(finding);
        }
        note(format_args!(
            "After {} games, {}.",
            games.played(),
            finding.verdict()
        ));
        if !is_flawless && !is_late {
            let server = fit(identification, time.mul_f64(SEARCH_SHARE));
            if server != finding.server {
                finding = Finding::new(server);
            }
        }
    }
}

/// Holds every fourth game back, or every fourth move of a single one, to test the fit on.
fn from_records(
    games: &[Vec<Move>],
    identification: &mut Identification,
    time: Duration,
) -> Result<Finding> {
    let [mut held, mut shown] = [Vec::new(), Vec::new()];
    for (game, moves) in games.iter().enumerate() {
        for (number, &made) in moves.iter().enumerate() {
            let place = if games.len() > 1 { game } else { number };
            if place % 4 == 1 {
                &mut held
            } else {
                &mut shown
            }
            .push(made);
        }
    }
    let count = held.len() + shown.len();
    ensure!(
        count >= LEAST_MOVES && !held.is_empty(),
        "the records have {count} of the server's moves, and {LEAST_MOVES} are the least that say anything"
    );
    note(format_args!(
        "Fitting {} moves, and keeping {} to test on.",
        shown.len(),
        held.len()
    ));
    identification.add(&shown);
    let mut finding = Finding::new(fit(identification, time.mul_f64(1.0 - SEARCH_SHARE)));
    finding.test(&held);
    identification.add(&held);
    if finding.predicted < finding.fresh {
        let mut better = Finding::new(fit(identification, time.mul_f64(SEARCH_SHARE)));
        better.test(&held);
        better.has_seen_them = true;
        if better.predicted > finding.predicted {
            note(format_args!(
                "{}, so those were fitted too.",
                finding.verdict()
            ));
            return Ok(better);
        }
    }
    Ok(finding)
}

fn fit(identification: &mut Identification, time: Duration) -> Server {
    let (end, spinner) = (Instant::now() + time, spinner("searching".into()));
    let server = identification.fit(&mut || Instant::now() < end);
    spinner.finish_and_clear();
    server
}

fn spinner(doing: String) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(crate::console::escaped(&doing, &[]));
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}
