//! A person's game as a record of version 1, which `docs/formats.md` specifies.

use pseudotonga::Colour;
use serde_json::{Value, json};

use super::game::{Game, Move};

/// The game so far, as a line. If it is not over, the person is recorded as having resigned.
pub fn record(game: &Game) -> String {
    let (size, opening) = (game.setup.size, &game.setup.opening);
    let pair = |cell: usize| json!([cell / size, cell % size]);
    let each = |field: &dyn Fn(&Move) -> Value| Value::from_iter(game.moves.iter().map(field));
    let person = json!({
        "name": "You", "command": "pseudotonga-tester play", "hash": "", "limit_ms": null,
    });
    let openings = match opening[..] {
        [] => json!({ "random": 0 }),
        _ => json!("chosen"),
    };
    let mut record = json!({
        "version": 1,
        "settings": { "mode": "play", "openings": openings, "plain": false },
        "players": [person, game.player],
        "size": size,
        "seed": game.seed,
        "opening": Value::from_iter(opening.iter().copied().map(pair)),
        "moves": each(&|played| pair(played.cell)),
        "times_us": each(&|played| played.us.into()),
        "black": side(game, Colour::Black),
        "white": side(game, Colour::White),
        "forfeit": forfeit(game),
    });
    if game.moves.iter().any(|played| played.thought.is_some()) {
        record["thoughts"] = each(&|played| played.thought.clone().into());
    }
    if game.moves.iter().any(|played| played.note.is_some()) {
        record["notes"] = each(&|played| played.note.clone().unwrap_or(json!({})));
    }
    format!("{record}\n")
}

fn side(game: &Game, colour: Colour) -> Value {
    let is_bot = colour != game.person();
    let own = (0..game.moves.len()).filter(|&index| game.mover(index) == colour);
    let forfeited = game.forfeit.iter().filter(|_| is_bot);
    let times = (own.map(|index| game.moves[index].us)).chain(forfeited.map(|turn| turn.us));
    json!({
        "player": u8::from(is_bot),
        "points": game.position().points(colour),
        "used_us": times.fold(0, u64::saturating_add),
        "stderr": if is_bot { &game.stderr[..] } else { "" },
    })
}

fn forfeit(game: &Game) -> Value {
    let person = game.person();
    let (colour, cause, detail) = match &game.forfeit {
        Some(forfeit) => (!person, &forfeit.cause[..], &forfeit.detail[..]),
        None if game.resigned => (person, "resigned", "gave up the game"),
        None if game.is_over() => return Value::Null,
        None => (person, "resigned", "saved the game before its end"),
    };
    let colour = ["black", "white"][colour.index()];
    json!({ "colour": colour, "cause": cause, "detail": detail })
}
