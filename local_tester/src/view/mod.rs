//! `view`: one self-contained page that shows a match and replays its games.

mod adviser;
mod against_server;
mod choice;
mod collection;
mod overview;
mod page;
pub mod privacy;
mod replay;
mod review;
#[cfg(test)]
mod samples;
mod selection;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use files::{Kind, Output};
use pseudotonga::Assumption;

use crate::board::Size;
use crate::console::{counted, note, say};
use crate::progress::Progress;
use crate::record::Record;
use crate::runner::cores;
use choice::Choice;
use collection::{Collection, MAX_GAMES};
pub use page::{Page, WORKER, data_block};
use review::Review;
use selection::Entry;

/// Where `play` listens if it can, and so where a page looks for the analysis board.
pub const BOARD_PORT: u16 = 8606;
/// A slip such as `-o games.jsonl` must not cost the records, nor a default name somebody's HTML.
const PAGE: Kind = Kind {
    name: "a page of the tester's",
    recognises: |start| start.contains(r#"<meta name="generator" content="pseudotonga-tester""#),
};

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Record files, as `run`, `match` and `play` write them, or folders of them
    #[arg(required = true, value_name = "RECORDS")]
    files: Vec<PathBuf>,
    /// The page to write [default: the first file, with the extension .html, or index.html in the first folder]
    #[arg(short, long, visible_alias = "out", value_name = "PAGE")]
    output: Option<PathBuf>,
    /// Show only games on these sizes
    #[arg(long, value_delimiter = ',', value_name = "N,...")]
    sizes: Vec<Size>,
    /// Show only games with these seeds
    #[arg(long, value_delimiter = ',', value_name = "SEED,...")]
    seeds: Vec<u64>,
    /// Have the engine go over games: `worst` (five), `all`, or numbers from the page, as in --review=3,17
    #[arg(long, value_name = "GAMES", num_args = 0..=1, require_equals = true, default_missing_value = "worst")]
    review: Option<Choice>,
    /// How many nodes the engine spends on each position of a review
    #[arg(long, value_name = "NODES", default_value_t = 300, requires = "review", value_parser = clap::value_parser!(u64).range(1..))]
    review_nodes: u64,
    /// Review the worst games, or all, of the player with this name [default: the first player]
    #[arg(long, value_name = "NAME", requires = "review")]
    review_player: Option<String>,
    /// The opponent that a review judges against: a server's description, `strong` for the best replies, or
    /// `auto` for a built-in server or one that the bot's log is sure of, and else the best replies
    #[arg(long, value_name = "OPPONENT", default_value = "auto", requires = "review", value_parser = against_server::parse_assumption)]
    assume: Assumption,
    /// Where "Analyse from here" leads: the page of `play`, or a site that `scripts/site` wrote
    #[arg(long, value_name = "ADDRESS", default_value_t = local_board(), value_parser = parse_board)]
    board: String,
}

/// An address that a link may safely lead to.
fn parse_board(address: &str) -> Result<String, &'static str> {
    let address = address.trim().split('#').next().unwrap_or_default();
    let is_web = address.starts_with("http://") || address.starts_with("https://");
    if is_web || !(address.is_empty() || address.contains(':')) {
        Ok(address.into())
    } else {
        Err("give an address that starts with http:// or https://, or a path from the page")
    }
}

fn local_board() -> String {
    format!("http://127.0.0.1:{BOARD_PORT}/")
}

pub fn run(args: &ViewArgs) -> Result<ExitCode> {
    let collection = Collection::read(&args.files, |record| args.wants(record))?;
    let page = args.page()?;
    report_omissions(&collection);
    ensure!(
        collection.total > 0,
        "there is no game to show{}",
        args.filter_note()
    );
    let reviews = match &args.review {
        Some(choice) => {
            let games = choice.pick(&collection.entries, args.review_player.as_deref())?;
            review(&games, args)?
        }
        None => HashMap::new(),
    };
    write(
        &page,
        &args.files,
        &collection,
        &reviews,
        &args.board,
        Vec::new(),
    )?;
    say(page.path().display())?;
    Ok(ExitCode::SUCCESS)
}

/// Writes the page of a record file beside it, and returns a line that says where. Records that
/// went to a pipe or a device cannot be read back, and get none. `blocks` are further data.
pub fn offer_page(records: &Path, blocks: Vec<String>) -> Result<Option<String>> {
    if !records.is_file() {
        return Ok(None);
    }
    let (page, files) = (records.with_extension("html"), [records.to_owned()]);
    let page = match page_at(&page) {
        Err(files::Error::OtherKind(..)) => {
            return Ok(Some(format!("No page: {} is in the way", page.display())));
        }
        page => page?,
    };
    write(
        &page,
        &files,
        &Collection::read(&files, |_| true)?,
        &HashMap::new(),
        &local_board(),
        blocks,
    )?;
    Ok(Some(format!("Page: {}", page.path().display())))
}

impl ViewArgs {
    fn page(&self) -> Result<Output> {
        let first = &self.files[0];
        let path = match &self.output {
            Some(path) => path.clone(),
            None if first.is_dir() => first.join("index.html"),
            None if first.is_file() => first.with_extension("html"),
            None => bail!(
                "{} is a pipe or a device; name the page with -o",
                first.display()
            ),
        };
        Ok(page_at(&path)?)
    }

    fn review(&self, record: &Record) -> Result<Review> {
        match against_server::server_in(record, &self.assume, self.review_player.as_deref()) {
            Some(server) => against_server::review(record, server, self.review_nodes),
            None => Review::new(record, self.review_nodes),
        }
    }

    fn wants(&self, record: &Record) -> bool {
        (self.sizes.is_empty() || self.sizes.contains(&record.size))
            && (self.seeds.is_empty() || self.seeds.contains(&record.seed))
    }

    fn filter_note(&self) -> &'static str {
        if self.sizes.is_empty() && self.seeds.is_empty() {
            ""
        } else {
            " with those sizes and seeds"
        }
    }
}

/// Makes sure that a page can be written to `path`.
pub fn page_at(path: &Path) -> Result<Output, files::Error> {
    Output::new(path, PAGE)
}

fn report_omissions(collection: &Collection) {
    collection.sources.warn_of_damage();
    let mut warnings = Vec::new();
    if collection.copies > 0 {
        let games = counted(collection.copies, "game");
        warnings.push(format!("left out {games} that had been read before"));
    }
    if let saves @ 1.. = collection.sources.continued_saves {
        let saves = counted(saves, "unfinished save");
        warnings.push(format!(
            "left out {saves} for a fuller one of the same game"
        ));
    }
    if collection.total > MAX_GAMES {
        warnings.push(format!(
            "the page has the statistics of all {} games, and replays the {MAX_GAMES} most telling; \
             --sizes and --seeds choose others",
            collection.total
        ));
    }
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

/// The reviews of `entries`, by their numbers.
fn review(entries: &[&Entry], args: &ViewArgs) -> Result<HashMap<usize, Review>> {
    let mut progress = Progress::new(entries.len(), Duration::from_secs(10));
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        for (core, sender) in vec![sender; cores()].into_iter().enumerate() {
            let review =
                move |entry: &&Entry| sender.send((entry.number, args.review(&entry.record))).ok();
            scope.spawn(move || {
                entries
                    .iter()
                    .skip(core)
                    .step_by(cores())
                    .try_for_each(review)
            });
        }
        let reviews = finished
            .into_iter()
            .inspect(|_| progress.advance(" to review"));
        reviews
            .map(|(number, review)| Ok((number, review?)))
            .collect()
    })
}

fn write(
    page: &Output,
    files: &[PathBuf],
    collection: &Collection,
    reviews: &HashMap<usize, Review>,
    board: &str,
    mut blocks: Vec<String>,
) -> Result<()> {
    let overview = overview::overview(files, collection, board, |entry| {
        reviews.contains_key(&entry.number)
    });
    blocks.push(data_block("data", &overview)?);
    for Entry { number, record, .. } in &collection.entries {
        let game = replay::replay(record, reviews.get(number));
        blocks.push(data_block(&format!("game-{number}"), &game)?);
    }
    Ok(page.write(Page::VIEW.render(&blocks))?)
}
