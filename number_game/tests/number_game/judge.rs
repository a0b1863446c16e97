//! The judge's format, well and badly written.

use std::io::{self, Read};

use number_game::answer_cases;

const FIRST_ANSWER: &str = "Test Case #1\nThe winning moves are: 2\n\n";

/// The answers, and the error's full message if there is one.
fn run(input: impl Read) -> (String, Option<String>) {
    let mut output = Vec::new();
    let error = answer_cases(input, &mut output)
        .err()
        .map(anyhow::Error::from);
    (
        String::from_utf8(output).unwrap(),
        error.map(|error| format!("{error:#}")),
    )
}

#[test]
fn layout_and_encoding_do_not_matter() {
    let expected = format!("{FIRST_ANSWER}Test Case #2\nThere's no winning move.\n\n");
    let utf16 = "\u{feff}1 2\r\n2 2 3\r\n0\r\n".encode_utf16();
    let utf16: Vec<_> = utf16.flat_map(u16::to_le_bytes).collect();
    for input in [
        "1 2\n2 2 3\n0\n".as_bytes(),
        "\u{feff}1 2\r\n2 3 2\r\n0\r\n".as_bytes(),
        "\n\n 1\t2\u{a0}2\x0b2\r3".as_bytes(),
        "1 2 2 2 3 0 whatever follows".as_bytes(),
        &utf16,
    ] {
        assert_eq!(run(input), (expected.clone(), None), "{input:?}");
    }
}

#[test]
fn no_cases_give_no_answers() {
    assert_eq!(run(io::empty()), (String::new(), None));
}

#[test]
fn a_bad_case_is_named_after_the_answers_before_it() {
    for (case, cause) in [
        ("2 2 21", "21 is out of range"),
        ("1 1", "1 is out of range"),
        ("1 -2", "-2 is out of range"),
        (
            "1 99999999999999999999",
            "99999999999999999999 is out of range",
        ),
        ("20 2", "the count 20 is out of range"),
        ("2 3 3", "3 is repeated"),
        ("2 2 three", "\"three\" is not a whole number"),
        ("3 2 3", "cut short after 2 of 3 numbers"),
        ("3 2 3\n0", "cut short after 2 of 3 numbers"),
        ("2 3 4", "no game can reach this position: 4 is allowed"),
    ] {
        let (answers, error) = run(format!("1 2\n{case}").as_bytes());
        let error = error.unwrap();
        assert_eq!(answers, FIRST_ANSWER);
        assert!(
            error.starts_with("case 2: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn a_full_output_is_reported() {
    let error = answer_cases("1 2 0".as_bytes(), &mut [0; 8][..]).unwrap_err();
    assert_eq!(error.to_string(), "cannot write the answers");
}

#[test]
fn an_endless_word_is_refused() {
    for byte in [0, b'0', b'7', 0xff] {
        let error = run(io::repeat(byte)).1.unwrap();
        assert!(error.contains('…'), "{error}");
    }
}
