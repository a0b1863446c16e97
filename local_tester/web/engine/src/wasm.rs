//! The boundary of the WebAssembly module. Requests and answers cross it as JSON, and its other
//! side is `../js/backend/worker.js`.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::opponent::{Parlour, Seat, Turn};
use crate::play::{Host, Step, table};
use crate::{Analyst, Query, Reading, Report};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The time since the epoch, which never goes back.
    safe fn now_ms() -> f64;
    /// Fills as many bytes from `start` as `serve` was told of.
    fn read_request(start: *mut u8);
    /// Reads `length` bytes from `start`.
    fn answer(start: *const u8, length: usize);
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Analyse(Query),
    Play(Step),
    Read(Reading),
    /// A move at any strength, by which the site is held to the native bot.
    Turn(Turn),
}

thread_local! {
    static ANALYST: RefCell<Analyst> = RefCell::default();
    static PARLOUR: Parlour = Parlour::new(now);
    static SEAT: RefCell<Seat> = RefCell::default();
}

/// Answers the request of `length` bytes that the host holds.
#[unsafe(no_mangle)]
extern "C" fn serve(length: usize) {
    pseudotonga::internal::set_time_source(now);
    let mut request = vec![0; length];
    // SAFETY: the host writes exactly `length` bytes.
    unsafe { read_request(request.as_mut_ptr()) };
    match serde_json::from_slice(&request) {
        Ok(Request::Analyse(query)) => ANALYST.with_borrow_mut(|analyst| {
            // The host stops a search by ending its Worker, and has no use for the flag.
            let (start, never) = (now(), Arc::default());
            let publish = &mut |report: &Report| send(report);
            if let Err(error) = analyst.study(&query, &never, &|| now() - start, publish) {
                conclude(Err(error));
            }
        }),
        Ok(Request::Play(step)) => PARLOUR.with(|parlour| {
            conclude(step.take(parlour).map(|game| table(&game, parlour.menu())));
        }),
        Ok(Request::Read(reading)) => conclude(reading.answer()),
        Ok(Request::Turn(turn)) => {
            let cell = SEAT.with_borrow_mut(|seat| seat.answer(turn));
            conclude(cell.map(|cell| json!({ "cell": cell })));
        }
        Err(error) => conclude(Err(error)),
    }
}

fn conclude(result: Result<Value, impl ToString>) {
    send(&result.unwrap_or_else(|error| json!({ "error": error.to_string() })));
}

fn now() -> Duration {
    Duration::from_secs_f64(now_ms() / 1000.0)
}

fn send(message: &impl Serialize) {
    let json = serde_json::to_vec(message).expect("answers are plain data");
    // SAFETY: the host copies the bytes before it returns.
    unsafe { answer(json.as_ptr(), json.len()) };
}
