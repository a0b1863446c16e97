use std::time::Duration;

use super::*;
use crate::opponent::{Parlour, Seat, Turn};
use crate::position_after;

fn parlour() -> Parlour {
    Parlour::new(|| Duration::ZERO)
}

/// The table after `action`, as a page would ask for it.
fn step(host: &Parlour, before: &Value, action: Value) -> Result<Value, Refusal> {
    let step = json!({ "game": before["game"].as_str().unwrap_or(""), "action": action });
    let step: Step = serde_json::from_value(step).unwrap();
    Ok(table(&step.take(host)?, host.menu()))
}

fn steps<const N: usize>(before: &Value, actions: [Value; N]) -> Value {
    let host = parlour();
    let take = |table, action| step(&host, &table, action).unwrap();
    actions.into_iter().fold(before.clone(), take)
}

fn play(cell: usize) -> Value {
    json!({ "move": { "cell": cell, "us": 5 } })
}

fn against(description: &str) -> Value {
    json!({ "new": {
        "size": 4, "side": 0, "opponent": "server", "strength": "Fixed", "description": description,
    } })
}

#[test]
fn undo_takes_back_a_resignation_or_else_a_move_with_its_answer() {
    let empty = steps(&Value::Null, [json!("open")]);
    let answered = steps(&empty, [play(0), json!("reply")]);
    let resigned = steps(&answered, [json!("resign")]);
    assert_eq!(resigned["turn"], "over");
    assert_eq!(steps(&resigned, [json!("undo")]), answered);
    assert_eq!(steps(&answered, [json!("undo")]), empty);
    assert_eq!(steps(&empty, [json!("resign"), json!("undo")]), empty);
    assert!(step(&parlour(), &empty, json!("undo")).is_err());
}

#[test]
fn a_described_server_is_played_and_recorded_as_it_was_understood() {
    let table = steps(&Value::Null, [against(" squares:last "), play(0)]);
    assert_eq!(table["server"], "squares:last");
    let record: Value = serde_json::from_str(table["record"].as_str().unwrap()).unwrap();
    assert_eq!(record["players"][1]["name"], "builtin:server squares:last");
    assert_eq!(steps(&table, [json!("reply")])["turn"], "person");
    let refused = step(&parlour(), &table, against("squares; touch marker"));
    assert!(matches!(refused, Err(Refusal::Invalid(_))));
}

#[test]
fn a_game_stored_by_the_first_release_goes_on_and_a_damaged_one_gives_way() {
    const STORED: &str = r#"{"setup":{"size":4,"opening":[0,5],"side":0,"opponent":"bot","strength":"Gentle"},"seed":7,"turns":[{"cell":1,"us":900},{"cell":15,"us":80}],"resigned":false}"#;
    let opened = |text: &str| steps(&json!({ "game": text }), [json!("open")]);
    assert_eq!(opened(STORED)["moves"], json!([0, 5, 1, 15]));
    let record = opened(STORED)["record"].take();
    assert!(record.as_str().unwrap().contains("novice --slips 80"));
    for damaged in [&STORED.replace("15", "16"), &STORED[..50]] {
        assert_eq!(opened(damaged)["moves"], json!([]));
    }
}

/// White's lead after a whole game on 8×8, in which each side has a seat of its own.
fn lead_of_white(minds: [&Mind; 2], seed: u64) -> i32 {
    let (mut seats, mut moves) = ([Seat::default(), Seat::default()], Vec::new());
    for side in (0..FIRST_SIZE.pow(2)).map(|stones| stones % 2) {
        let turn = Turn {
            mind: minds[side].clone(),
            seed: 2 * seed + side as u64,
            size: FIRST_SIZE,
            moves: moves.clone(),
        };
        moves.push(seats[side].answer(turn).unwrap());
    }
    let end = position_after(FIRST_SIZE, &moves).unwrap();
    end.points(Colour::White) - end.points(Colour::Black)
}

#[test]
fn each_novice_on_the_menu_loses_to_the_next_level() {
    let menu = Menu::default();
    let levels = menu.opponents[0].levels.iter();
    let minds: Vec<_> = levels.flat_map(|level| &level.mind).collect();
    let pairs = minds.windows(2);
    let pairs: Vec<_> = (pairs.filter(|pair| matches!(pair[0], Mind::Novice(_)))).collect();
    assert_eq!(pairs.len(), 3);
    for pair in pairs {
        let leads = (0..12).map(|seed| lead_of_white([pair[0], pair[1]], seed));
        assert!(leads.sum::<i32>() > 0, "{pair:?}");
    }
}
