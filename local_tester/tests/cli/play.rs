//! The server behind `play`.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, wait_until};

/// A bot for the contest alone: it knows no `stone`, and fills the board from the far corner.
const PLAIN_BOT: &str = r#"
read size; last=$((size * size - 1))
while read row col; do
  [ "$row" = stone ] && exit 1
  echo $((last / size)) $((last % size)); last=$((last - 1))
done"#;

struct Server {
    process: Child,
    host: String,
    /// The last answer, as a page keeps it.
    table: RefCell<Value>,
}

impl Server {
    fn start(sandbox: &Sandbox, options: &str) -> Self {
        let mut process = sandbox.start(&format!("play --seed 1 --port 0 {options}"));
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let host = line.split('/').nth(2).unwrap_or_default().to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{line}");
        let server = Self {
            process,
            host,
            table: RefCell::default(),
        };
        server.act(json!("open"));
        server
    }

    /// The status and the body of the answer to a request with these header lines.
    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request = format!("{start} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(std::net::Shutdown::Write).ok();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), body.into())
    }

    fn try_post(&self, route: &str, body: &str) -> (u16, String) {
        let headers = format!("Host: {}\r\nContent-Length: {}", self.host, body.len());
        self.send(&format!("POST /api/{route}"), &headers, body)
    }

    /// The body of a request for `action` in the page's game.
    fn step(&self, action: Value) -> Value {
        json!({ "game": self.table.borrow()["game"].as_str().unwrap_or(""), "action": action })
    }

    /// The table after `action`.
    fn act(&self, action: Value) -> Value {
        let (status, answer) = self.try_post("play", &self.step(action.clone()).to_string());
        assert_eq!(status, 200, "{action}: {answer}");
        self.table.replace(serde_json::from_str(&answer).unwrap());
        self.table.borrow().clone()
    }

    /// Plays a move, and returns the table after the bot's answer.
    fn exchange(&self, cell: u64) -> Value {
        self.act(play(cell));
        self.act(json!("reply"))
    }

    /// What a new tab is shown.
    fn latest(&self) -> String {
        self.try_post("play", r#"{"action":"open"}"#).1
    }

    fn record(&self) -> String {
        self.table.borrow()["record"].as_str().unwrap().into()
    }
}

fn play(cell: u64) -> Value {
    json!({ "move": { "cell": cell, "us": 1 } })
}

fn new_game(size: u8, side: u8, opponent: &str) -> Value {
    json!({ "new": { "size": size, "side": side, "opponent": opponent, "strength": "Fixed" } })
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[test]
fn a_refused_request_says_why_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    server.exchange(0);
    let before = server.latest();
    let step = |action| server.step(action);
    let mut off_the_board = new_game(2, 0, "random");
    off_the_board["new"]["opening"] = json!([4]);
    let command = json!({ "new": { "exec": "touch marker" } });
    let damaged = json!({ "game": "{", "action": "undo" });
    for (route, body, status, reason) in [
        ("play", step(play(0)), 422, "cell 0,0 is taken"),
        ("play", step(play(64)), 422, "no cell number 64"),
        ("play", step(json!({ "move": {} })), 400, "missing field"),
        ("play", step(json!("reply")), 409, "your turn"),
        ("play", step(new_game(6, 0, "ls")), 422, "has no `ls`"),
        ("play", step(new_game(6, 2, "random")), 422, "a side is"),
        ("play", step(new_game(17, 0, "random")), 422, "2 to 16"),
        ("play", step(off_the_board), 422, "no cell number 4"),
        ("play", step(command), 400, "unknown field `exec`"),
        ("play", damaged, 422, "the game cannot be read"),
        ("read", json!({ "text": "BB/.." }), 422, "cannot arise"),
        ("analyse", json!({ "ms": 600_001 }), 400, "1 to 600000 ms"),
        ("save", json!({}), 404, "no POST /api/save"),
        ("read", json!(" ".repeat(1 << 21)), 413, "bytes at most"),
    ] {
        let answer = server.try_post(route, &body.to_string());
        assert!(
            answer.0 == status && answer.1.contains(reason),
            "{reason}: {answer:?}"
        );
    }
    assert_eq!(server.latest(), before);
}

#[test]
fn foreign_and_oversized_requests_are_refused() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    server.exchange(0);
    let before = server.latest();
    let host = &server.host;
    let post = |headers: &str, body: &str| server.send("POST /api/play", headers, body).0;
    let undo = server.step(json!("undo")).to_string();
    let length = format!("Content-Length: {}", undo.len());
    for headers in [
        "Host: example.invalid".into(),
        format!(
            "Host: {}",
            host.replace("127.0.0.1", "127.0.0.1.example.invalid")
        ),
        format!("Host: {host}\r\nOrigin: http://example.invalid"),
        format!("Host: {host}\r\nOrigin: http://127.0.0.1"),
        format!("Host: {host}\r\nOrigin: null"),
    ] {
        assert_eq!(
            post(&format!("{headers}\r\n{length}"), &undo),
            403,
            "{headers}"
        );
        assert_eq!(server.send("GET /", &headers, "").0, 403, "{headers}");
    }
    assert_eq!(
        post(
            &format!("Host: {host}\r\nContent-Length: {}", 1u64 << 60),
            ""
        ),
        413
    );
    let chunks = format!("200000\r\n{{{}}}\r\n0\r\n\r\n", " ".repeat(0x200000 - 2));
    assert_eq!(
        post(
            &format!("Host: {host}\r\nTransfer-Encoding: chunked"),
            &chunks
        ),
        413
    );
    assert_eq!(
        post(&format!("Host: {host}\r\nCookie: {}", "x".repeat(9000)), ""),
        400
    );
    assert_eq!(server.latest(), before);

    let own = format!("Host: {host}\r\nOrigin: http://{host}\r\n{length}");
    assert_eq!(post(&own.replace("127.0.0.1", "localhost"), &undo), 200);
}

#[test]
fn every_opponent_on_the_menu_answers_before_and_after_an_undo() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let menu = server.act(json!("open"))["menu"].take();
    let opponents = menu["opponents"].as_array().unwrap();
    assert_eq!(opponents.len(), 14);
    for opponent in opponents {
        // The last of several strengths thinks for seconds.
        for level in opponent["levels"].as_array().unwrap().iter().take(3) {
            server.act(json!({ "new": {
                "size": 3, "side": 1, "opponent": opponent["name"], "strength": level["label"],
                "description": "area^2*(1+min(liberties,5)):last",
            } }));
            let opened = server.act(json!("reply"));
            let free = u64::from(opened["moves"][0] == 0);
            server.exchange(free);
            assert_eq!(server.act(json!("undo"))["moves"], opened["moves"]);
            let table = server.exchange(free);
            assert_eq!(table["turn"], "person", "{table}");
        }
    }
}

#[test]
fn a_turn_that_is_asked_for_twice_is_taken_once() {
    let sandbox = Sandbox::new();
    sandbox.script(PLAIN_BOT);
    let server = Server::start(&sandbox, "-exec 'sh bot.sh'");
    server.act(play(0));
    let reply = server.step(json!("reply")).to_string();
    let first = server.try_post("play", &reply);
    assert_eq!(server.act(json!("reply"))["moves"], json!([0, 63]));
    assert_eq!(server.try_post("play", &reply), first);
    assert_eq!(server.exchange(1)["moves"], json!([0, 63, 1, 62]));
    assert_eq!(sandbox.read("pids").lines().count(), 1);
}

#[test]
fn a_bot_that_knows_only_integers_survives_an_undo_and_dies_with_the_server() {
    let sandbox = Sandbox::new();
    sandbox.script(&format!("{PLAIN_BOT}\nexec sleep 600"));
    let server = Server::start(&sandbox, "-exec 'sh bot.sh'");
    server.exchange(0);
    server.exchange(1);
    server.act(json!("undo"));
    assert_eq!(server.exchange(8)["moves"], json!([0, 63, 8, 62]));
    drop(server);
    wait_until("the bot has gone", || !sandbox.has_survivors());
}

#[test]
fn a_bot_that_does_not_repeat_itself_gets_the_game_as_an_opening() {
    let sandbox = Sandbox::new();
    // Each process takes another seed.
    sandbox.script("tee input | \"$TESTER\" player random --seed $(wc -l <pids)");
    let server = Server::start(&sandbox, "-exec 'sh bot.sh'");
    let answer = server.exchange(0)["moves"][1].as_u64().unwrap();
    let free = if answer == 1 { 2 } else { 1 };
    server.exchange(free);
    server.act(json!("undo"));
    assert_eq!(server.exchange(free)["turn"], "person");
    let expected = format!(
        "8\nstone 0 0\nstone {} {}\n0 {free}\n",
        answer / 8,
        answer % 8
    );
    wait_until("the input is saved", || sandbox.read("input") == expected);
}

#[test]
fn an_unfinished_or_forfeited_game_is_saved_as_a_sound_record() {
    let sandbox = Sandbox::new();
    sandbox.script(PLAIN_BOT);
    let server = Server::start(&sandbox, "-exec 'sh bot.sh'");
    let forfeits = || {
        sandbox.write("saved", server.record());
        sandbox.run("report --json saved").json()["overall"]["forfeits"].take()
    };
    server.exchange(0);
    assert_eq!(forfeits(), json!([{ "resigned": 1 }, {}]));
    assert_eq!(server.exchange(62)["forfeit"], "played 7,6, which is taken");
    assert_eq!(forfeits(), json!([{}, { "illegal-move": 1 }]));
    assert_eq!(server.act(json!("undo"))["turn"], "person");
}

#[test]
fn the_first_game_that_is_played_has_the_seed_that_was_given() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let seed_of_a_new_game = || {
        server.act(new_game(6, 0, "random"));
        server.exchange(0);
        serde_json::from_str::<Value>(&server.record()).unwrap()["seed"].take()
    };
    assert_eq!([seed_of_a_new_game(), seed_of_a_new_game()], [1, 2]);
}

#[test]
fn a_missing_bot_or_a_busy_port_stops_it_at_once() {
    let sandbox = Sandbox::new();
    sandbox.refuses("play -exec ./missing", "cannot start `./missing`");
    let server = Server::start(&sandbox, "");
    let (_, port) = server.host.split_once(':').unwrap();
    sandbox.refuses(&format!("play --port {port}"), "cannot listen on");
}
