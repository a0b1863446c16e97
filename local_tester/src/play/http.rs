//! The HTTP side of `play`: who may ask, how much, and how answers are dressed.

use std::io::{self, Cursor, Read};
use std::mem;

use oxhttp::model::header::{self, HeaderName};
use oxhttp::model::{Body, HeaderValue, Request, Response, StatusCode};
use page_engine::play;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Room for a pasted file of positions, or for a whole line from every cell of the largest board.
const MAX_BODY_BYTES: u64 = 1 << 20;
/// How much of a refused body is thrown away before the connection is cut.
const MAX_DISCARDED_BYTES: u64 = 64 << 20;

pub const JSON: &str = "application/json";
pub const HTML: &str = "text/html; charset=utf-8";

/// A media type and a text.
pub type Content = (&'static str, String);

pub type Answer = Result<Value, Refusal>;

/// Why a request is not met.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self {
            status,
            message: message.to_string(),
        }
    }

    pub fn invalid(message: String) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }
}

impl From<play::Refusal> for Refusal {
    fn from(refusal: play::Refusal) -> Self {
        let status = match refusal {
            play::Refusal::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            play::Refusal::OutOfTurn(_) => StatusCode::CONFLICT,
            play::Refusal::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, refusal)
    }
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    let unreadable = |error| format!("cannot read the request: {error}");
    serde_json::from_slice(body)
        .map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, unreadable(error)))
}

/// Answers a request to `port`. `route` gets the body of one that passes the checks.
pub fn respond(
    request: &mut Request<Body>,
    port: u16,
    route: impl FnOnce(&Request<Body>, &[u8]) -> Result<Content, Refusal>,
) -> Response<Body> {
    let admitted = check_sender(request, port).and_then(|()| read_body(request));
    let (status, (media_type, text)) = match admitted.and_then(|body| route(request, &body)) {
        Ok(content) => (StatusCode::OK, content),
        Err(Refusal { status, message }) => {
            (status, (JSON, json!({ "error": message }).to_string()))
        }
    };
    let mut response = Response::new(Body::empty());
    *response.status_mut() = status;
    set(response.headers_mut(), header::CONTENT_TYPE, media_type);
    set(response.headers_mut(), header::CACHE_CONTROL, "no-store");
    set(
        response.headers_mut(),
        header::X_CONTENT_TYPE_OPTIONS,
        "nosniff",
    );
    set(response.headers_mut(), header::X_FRAME_OPTIONS, "DENY");
    *response.body_mut() = if status == StatusCode::PAYLOAD_TOO_LARGE {
        // The server goes by the request's header, and must not take the rest for a new request.
        set(request.headers_mut(), header::CONNECTION, "close");
        set(response.headers_mut(), header::CONNECTION, "close");
        Body::from_read(Lingering {
            answer: Cursor::new(text),
            unread: mem::take(request.body_mut()),
        })
    } else {
        text.into()
    };
    response
}

fn set(headers: &mut header::HeaderMap, name: HeaderName, value: &'static str) {
    headers.insert(name, HeaderValue::from_static(value));
}

/// `Host` gives away a foreign name that resolves to this machine, and `Origin` a foreign page.
fn check_sender(request: &Request<Body>, port: u16) -> Result<(), Refusal> {
    let is_ours = |value: &HeaderValue, scheme: &str| {
        ["127.0.0.1", "localhost"].iter().any(|host| {
            // Browsers leave out the default port.
            *value == format!("{scheme}{host}:{port}")
                || port == 80 && *value == format!("{scheme}{host}")
        })
    };
    let headers = request.headers();
    let all_ours = |name, scheme| {
        headers
            .get_all(name)
            .iter()
            .all(|value| is_ours(value, scheme))
    };
    let foreign = if !headers.contains_key(header::HOST) || !all_ours(header::HOST, "") {
        "Host"
    } else if !all_ours(header::ORIGIN, "http://") {
        "Origin"
    } else {
        return Ok(());
    };
    let message = format!("the request has a foreign {foreign}; open http://127.0.0.1:{port}/");
    Err(Refusal::new(StatusCode::FORBIDDEN, message))
}

fn read_body(request: &mut Request<Body>) -> Result<Vec<u8>, Refusal> {
    let declared = request.body().len().unwrap_or(0);
    let mut bytes = Vec::new();
    if declared <= MAX_BODY_BYTES {
        let mut body = request.body_mut().take(MAX_BODY_BYTES + 1);
        body.read_to_end(&mut bytes)
            .map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error))?;
    }
    if declared.max(bytes.len() as u64) > MAX_BODY_BYTES {
        let message = format!("a request may hold {MAX_BODY_BYTES} bytes at most");
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(bytes)
}

/// An answer that goes out at once, after which the rest of the request is thrown away. Closing
/// with that unread would reset the connection, and the sender would never learn why.
struct Lingering {
    answer: Cursor<String>,
    unread: Body,
}

impl Read for Lingering {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.answer.read(buffer)
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        io::copy(
            &mut (&mut self.unread).take(MAX_DISCARDED_BYTES),
            &mut io::sink(),
        )
        .ok();
    }
}
