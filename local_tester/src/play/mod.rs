//! `play`: a person plays a bot, on a page served to this machine alone.

mod game;
mod http;
mod menu;
mod table;

use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result};
use oxhttp::Server;
use oxhttp::model::{Body, Request, StatusCode};

use crate::board::Size;
use crate::commands::parse_limit;
use crate::console::say;
use crate::player::CONTEST_MS;
use crate::view::{Page, data_block};
use http::{Content, HTML, JSON, Refusal};
use menu::Menu;
use table::Table;

#[derive(clap::Args)]
pub struct PlayArgs {
    /// A bot to offer as an opponent, besides the built-in ones
    #[arg(long, value_name = "COMMAND")]
    exec: Option<String>,
    /// That bot's time for a game
    #[arg(long = "timeLimit", alias = "time-limit", value_name = "MS", default_value_t = CONTEST_MS, requires = "exec", value_parser = parse_limit)]
    time_limit: u64,
    /// The seed of the first game's opponent; each new game takes the next [default: from the time]
    #[arg(long)]
    seed: Option<u64>,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long)]
    port: Option<u16>,
}

/// Serves until the process is ended.
pub fn run(args: &PlayArgs) -> Result<ExitCode> {
    let menu = Menu::new(args.exec.as_deref(), args.time_limit);
    let page = Page::PLAY.render(&[data_block("data", &menu.choices())?]);
    let now = || {
        SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs()
    };
    let table = Mutex::new(Table::new(
        menu,
        Size::CONTEST[1],
        args.seed.unwrap_or_else(now),
    )?);

    let port = args.port.unwrap_or(0);
    let cannot_listen = || format!("cannot listen on 127.0.0.1:{port}");
    // The server does not tell which port it was given, so a free one is found first.
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .and_then(|listener| listener.local_addr())
        .with_context(cannot_listen)?;
    let server = Server::new(move |request| {
        http::respond(request, address.port(), |request, body| {
            route(request, body, &page, &table)
        })
    });
    let server = server.bind(address).spawn().with_context(cannot_listen)?;
    say(format_args!(
        "Play at http://{address}/ (Ctrl-C stops the server)"
    ))?;
    server.join()?;
    Ok(ExitCode::SUCCESS)
}

fn route(
    request: &Request<Body>,
    body: &[u8],
    page: &str,
    table: &Mutex<Table>,
) -> Result<Content, Refusal> {
    let table = || table.lock().unwrap_or_else(PoisonError::into_inner);
    let answer = match (request.method().as_str(), request.uri().path()) {
        ("GET", "/") => return Ok((HTML, page.into())),
        ("GET", "/api/record") => {
            let line =
                serde_json::to_string(&table().record()).context("cannot write the record")?;
            return Ok((JSON, line + "\n"));
        }
        ("GET", "/api/game") => table().state(),
        ("POST", "/api/new") => table().start(body)?,
        ("POST", "/api/move") => table().play(body)?,
        ("POST", "/api/reply") => table().reply(body)?,
        ("POST", "/api/undo") => table().undo(body)?,
        ("POST", "/api/hint") => table().hint(body)?,
        (method, path) => {
            return Err(Refusal::new(
                StatusCode::NOT_FOUND,
                format!("there is no {method} {path}"),
            ));
        }
    };
    Ok((JSON, answer.to_string()))
}
