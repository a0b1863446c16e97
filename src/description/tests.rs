use super::*;
use crate::random::SplitMix;

/// The worth of a group of 5 stones, all of whose other measures are 14.
fn worth(description: &str) -> f64 {
    let measures = Measure::ALL.map(|measure| if measure == Measure::Area { 5 } else { 14 });
    description.parse::<Server>().unwrap().worth.at(&measures)
}

#[test]
fn a_worth_is_ordinary_arithmetic() {
    for (description, expected) in [
        ("liberties", 350.0),
        ("diagonal:first", 350.0),
        ("area", 5.0),
        ("capped", 200.0),
        ("logs", 100.0),
        ("1*liberties", 14.0),
        ("area + 2*rim - 1 - 2", 30.0),
        ("rim/2/area", 1.4),
        ("-area^2", -25.0),
        ("2^3^2 + 2^-1", 512.5),
        ("(area+rim)^2", 361.0),
        ("(area-rim)^2", 81.0),
        ("MIN(Area, rim, 3) * max(area, inner)", 42.0),
        ("sqrt(area+11) + floor(rim/area) + log(1)", 6.0),
    ] {
        assert_eq!(worth(description), expected, "{description}");
    }
}

#[test]
fn a_description_prints_in_one_way_and_reads_back() {
    for (written, printed) in [
        ("liberties:last", "liberties:last"),
        (
            " Area ^ 2 * rim : plies = 2 : first\n",
            "area^2*rim:first:plies=2",
        ),
        ("squares:plies=3:other=1:full=points", "squares"),
        (
            "area:narrow:full=worth:other=.50:edge",
            "area:edge:other=0.5:full=worth:narrow",
        ),
    ] {
        let server: Server = written.parse().unwrap();
        assert_eq!(server.to_string(), printed);
        assert_eq!(printed.parse(), Ok(server));
    }
}

#[test]
fn a_bad_description_is_refused_with_the_place_and_the_cause() {
    let (long, deep) = ("area+".repeat(200), "(".repeat(40));
    for (text, place, cause) in [
        ("", 1, "found the end"),
        (
            "area^2*perimeter",
            8,
            "`perimeter` is no measure (area, liberties",
        ),
        ("2*squares", 3, "write area^2"),
        ("area² × rim", 5, "found `²`"),
        ("area**2", 6, "found `*`"),
        ("area 2", 6, "expected an operator"),
        ("(area", 6, "expected `)`"),
        ("min(area)", 9, "expected `,`"),
        ("1.2.3", 1, "`1.2.3` is no number"),
        ("area\u{1b}", 5, "found `\\u{1b}`"),
        ("area^2/liberties", 7, "infinite or undefined"),
        ("area*log(rim)", 6, "infinite or undefined"),
        ("sqrt(area-rim)", 1, "infinite or undefined"),
        ("1/(area-rim+0.5)", 2, "infinite or undefined"),
        ("(area-9)^rim", 9, "infinite or undefined"),
        ("9^9^9", 2, "infinite or undefined"),
        ("2^area", 1, "the limit is 1e15"),
        ("squares:", 9, "an option is"),
        ("squares:first:last", 15, "sets `ties` too"),
        ("squares:plies=5", 9, "from 1 to 4"),
        ("squares:other=nan", 9, "from 0 to 100"),
        (&long, 501, "500 characters"),
        (&deep, 34, "32 deep"),
    ] {
        let error = text.parse::<Server>().unwrap_err();
        assert!(
            error.place == place && error.cause.contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn any_text_is_refused_or_has_finite_worths() {
    let words =
        Vec::from_iter("area rim 0 2 .5 + - * / ^ ( ) , min( log( sqrt( : first é".split(' '));
    let (mut random, mut accepted) = (SplitMix::new(1), 0);
    for _ in 0..30_000 {
        let length = 1 + random.below(7);
        let text = String::from_iter((0..length).map(|_| words[random.below(words.len())]));
        let Ok(server) = text.parse::<Server>() else {
            continue;
        };
        accepted += 1;
        for _ in 0..20 {
            let measures = Measure::ALL.map(|at| at.range().start() + random.below(3) as u16);
            assert!(server.worth.at(&measures).is_finite(), "{text}");
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn whole_numbers_are_exact_however_great_and_small_worths_are_told_apart() {
    let point = |description: &str| description.parse::<Server>().unwrap().worth.point;
    assert!(point("area^7") >= 1.0);
    assert!(point("area/1000000000") / 1e9 > 1e4);
}
