//! `play`: a person plays a bot and analyses, on a page served to this machine alone.

mod bot;
mod desk;
mod http;
mod menu;
mod site;
mod venue;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use oxhttp::model::{Body, Request, StatusCode};
use oxhttp::{ListeningServer, Server};
use page_engine::Reading;

use crate::commands::parse_limit;
use crate::console::say;
use crate::player::CONTEST_MS;
use crate::view::{BOARD_PORT, Page, data_block};
use desk::Desk;
use http::{Content, HTML, JSON, Refusal, parse};
use menu::menu;
pub use site::{SiteArgs, write_site};
use venue::Venue;

#[derive(clap::Args)]
pub struct PlayArgs {
    /// A bot to offer as an opponent, besides the built-in ones
    #[arg(long, value_name = "COMMAND")]
    exec: Option<String>,
    /// That bot's time for a game
    #[arg(long = "timeLimit", value_name = "MS", default_value_t = CONTEST_MS, requires = "exec", value_parser = parse_limit)]
    time_limit: u64,
    /// The seed of the first game's opponent; each new game takes the next [default: from the time]
    #[arg(long)]
    seed: Option<u64>,
    /// The port on 127.0.0.1 [default: 8606, where the pages of `view` expect it, or else a free one]
    #[arg(long)]
    port: Option<u16>,
}

/// Serves until the process is ended.
pub fn run(args: &PlayArgs) -> Result<ExitCode> {
    let menu = menu(args.exec.as_deref(), args.time_limit);
    let service = Arc::new(Service {
        page: Page::PLAY.render(&[data_block("data", &menu)?]),
        venue: Venue::new(menu, args.seed.unwrap_or(now().as_secs()))?,
        desk: Arc::default(),
    });
    let (port, server) = match args.port {
        Some(port) => listen(port, &service),
        None => listen(BOARD_PORT, &service).or_else(|_| listen(0, &service)),
    }
    .with_context(|| format!("cannot listen on 127.0.0.1:{}", args.port.unwrap_or(0)))?;
    say(format_args!(
        "Play at http://127.0.0.1:{port}/ (Ctrl-C stops the server)"
    ))?;
    server.join()?;
    Ok(ExitCode::SUCCESS)
}

/// Port 0 stands for a free one.
fn listen(mut port: u16, service: &Arc<Service>) -> io::Result<(u16, ListeningServer)> {
    if port == 0 {
        // The server does not tell which port it was given, so a free one is found first.
        port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?
            .local_addr()?
            .port();
    }
    let service = Arc::clone(service);
    let server = Server::new(move |request| {
        http::respond(request, port, |request, body| service.route(request, body))
    });
    Ok((port, server.bind((Ipv4Addr::LOCALHOST, port)).spawn()?))
}

struct Service {
    page: String,
    venue: Venue,
    desk: Arc<Desk>,
}

impl Service {
    fn route(&self, request: &Request<Body>, body: &[u8]) -> Result<Content, Refusal> {
        let Self { page, venue, desk } = self;
        let answer = match (request.method().as_str(), request.uri().path()) {
            ("GET", "/") => return Ok((HTML, page.clone())),
            ("POST", "/api/play") => venue.take(parse(body)?).map_err(Refusal::from),
            ("POST", "/api/read") => parse::<Reading>(body)?.answer().map_err(Refusal::invalid),
            ("POST", "/api/analyse") => desk.start(body),
            ("POST", "/api/analysis") => desk.poll(body),
            ("POST", "/api/stop") => desk.stop(body),
            (method, path) => Err(Refusal::new(
                StatusCode::NOT_FOUND,
                format!("there is no {method} {path}"),
            )),
        };
        Ok((JSON, answer?.to_string()))
    }
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// A request that has panicked must not take all later ones with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
