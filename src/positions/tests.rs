//! Every accepted form reads back, and what is ambiguous is refused.

use super::*;
use crate::random::SplitMix;

const ANALYSED: &str = "    0  1  2
 0  B  W  .
 1  W  B  .
 2  .  .  .

Points: Black 2, White 2. Black is to move.

depth  margin             nodes       ms  line
    1      +4                 4        0  1,2
           -5                             2,2

Best:
    5      +5 exact           9        1  1,2 2,2 0,2
";

fn read(text: &str) -> Result<Vec<Position>, String> {
    read_positions(text).map_err(|error| error.to_string())
}

fn pick<T: Copy>(random: &mut SplitMix, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// A board with a row on each line, in a random style.
fn as_board(position: &Position, random: &mut SplitMix) -> String {
    let gap = pick(random, &["", " ", "\t", ",", ";", ", "]);
    let is_delimited = !matches!(gap, "" | " ");
    let has_stones = position.empty_count() < position.size().side().pow(2);
    let has_blanks = is_delimited && has_stones && random.below(2) == 0;
    let quote = pick(random, &["", if is_delimited { "\"" } else { "" }]);
    let first_label = pick(random, &[None, Some(0), Some(1)]).filter(|_| !gap.is_empty());
    let mut text = String::new();
    if let Some(first) = first_label {
        text.extend((0..position.size().side()).map(|col| format!("{gap}{}", first + col)));
        text += "\n";
    }
    for (index, row) in position.to_string().split('/').enumerate() {
        let cells = row.chars().map(|mark| match mark {
            '.' if has_blanks => format!("{quote}{quote}"),
            _ => format!("{quote}{mark}{quote}"),
        });
        let label = first_label.map(|first| (first + index).to_string());
        text += &label.into_iter().chain(cells).collect::<Vec<_>>().join(gap);
        text += "\n";
    }
    text
}

/// A table with a column of positions, in a random style.
fn as_table(positions: &[Position], random: &mut SplitMix) -> String {
    let gap = pick(random, &["\t", ",", ";"]);
    let (before, after) = (random.below(3), random.below(3));
    let quote = pick(random, &["", "\""]);
    let row_break = pick(random, &["/", if quote.is_empty() { "/" } else { "\n" }]);
    let row = |middle: &str, other: &str| {
        let fields = [vec![other; before], vec![middle], vec![other; after]];
        fields.concat().join(gap) + "\n"
    };
    let mut text = pick(random, &["", "Openings of 12/26/2026\n\n", "# mine\n"]).to_owned();
    if random.below(2) == 0 {
        text += &row("position", "value");
    }
    for position in positions {
        let notation = position.to_string().replace('/', row_break);
        let other = pick(
            random,
            &[
                "7",
                "#2",
                "#N/A",
                "-1.5",
                "",
                "\"0,3; 0,4\"",
                "\"two\nlines\"",
                "n/a",
            ],
        );
        text += &row(&format!("{quote}{notation}{quote}"), other);
        text += &row("", "").repeat(random.below(4));
    }
    text
}

fn saved(text: &str, random: &mut SplitMix) -> String {
    let text = text.replace('\n', pick(random, &["\n", "\r\n", "\r"]));
    match random.below(3) {
        0 => format!("\u{feff}{text}"),
        1 => text.to_lowercase(),
        _ => text,
    }
}

#[test]
fn any_position_in_any_accepted_form_reads_back_equal() {
    let random = &mut SplitMix::new(15);
    for _ in 0..3000 {
        let positions: Vec<_> = (0..=random.below(3))
            .map(|_| {
                let side = 2 + random.below(15);
                let empty = random.below(side * side + 1);
                let empty = pick(random, &[empty, empty, 0, side * side - 1, side * side]);
                random.position(side, empty)
            })
            .collect();
        let text = if random.below(3) == 0 {
            as_table(&positions, random)
        } else {
            let written = positions.iter().map(|position| match random.below(5) {
                0 => format!("{position} # a 5\" board\n"),
                _ => as_board(position, random),
            });
            written.collect::<Vec<_>>().join("\n")
        };
        assert_eq!(read(&saved(&text, random)), Ok(positions), "{text}");
    }
}

#[test]
fn spreadsheets_and_editors_do_not_change_a_board() {
    let expected: Position = "BW./WB./...".parse().unwrap();
    for (text, count) in [
        ("B\tW\t\nW\tB\t\n\t\t\n", 1),
        ("B,W,.\nW,B,\n,,\n", 1),
        (",,,\n,B,W,.\n,W,B,.\n,.,.,.\n,,,\n", 1),
        ("B;W;.\nW;B;.\n.;.;.\n;;\nB;W;.\nW;B;.\n.;.;.", 2),
        ("BW. \n WB.\n...  \n   \n", 1),
        (
            "# one\nBW.\nWB. # two\n...\n#three\nBW.\nWB.\n...\nBW./WB./...",
            3,
        ),
        (
            "id,position\n#2,BW./WB./...\n#N/A,BW./WB./...\ngame # 4,BW./WB./...",
            3,
        ),
        ("#2\tBW./WB./...\n7\t#REF!\tBW./WB./... # a, b", 2),
        (
            "BW./WB./... #one\n#B./..\n#B./..\t4\n# 2,B./..\n## a, b\n#",
            1,
        ),
        (
            "Black/White books of 12/26/2026\n-----\nB/W;win/loss;Position\nB;n/a;BW./WB./...",
            1,
        ),
        ("position\nBW./WB./...\nposition\nBW./WB./...", 2),
        (&ANALYSED.repeat(2), 2),
        ("2026-12-31\n100 openings\n,0\n0,BW./WB./...\n#why not?", 1),
        ("B,W,./W,B,./.,.,.", 1),
        ("```csv\nB,W,\nW,B,\n,,\n```", 1),
        ("A/B/C;12/12/2020;BW./WB./...", 1),
        ("“BW./WB./…”", 1),
        (
            "name,position\ngame #1,BW./WB./...\n\"game #2\",BW./WB./...",
            2,
        ),
        ("BW./WB./...\tB./..", 1),
        (&ANALYSED.replace('\n', "\n    "), 1),
        (&ANALYSED.replace(' ', "\u{a0}"), 1),
    ] {
        assert_eq!(read(text).unwrap(), vec![expected; count], "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_cause() {
    for (text, cause) in [
        (
            "\nB\tW\t\nW\tB\t\n",
            "line 2: with its blank fields the board is not square",
        ),
        (
            ",,\nB,W,\nW,B,\n,,",
            "line 1: with its blank fields the board is not square",
        ),
        (
            "B,.,\n.,W,\n,,",
            "line 1: blank fields may be cells or padding",
        ),
        ("B,,.\n.,W,", "line 1: a field is blank"),
        (",,\n,,\n,,", "line 1: blank rows may be an empty board"),
        (
            "0,1,2\nB,W\nW,B",
            "line 2: the board has 2 rows, but 3 columns",
        ),
        (
            "1 B .\n0 . .",
            "line 2: the numbers of the rows must count up",
        ),
        ("from,to\n../..,B./..", "line 2: more than one field"),
        ("../..\t\"a\nB./..\t\"b", "line 1: a quote is not closed"),
        (
            "1,X../.O./...\n2,B./..",
            "line 1: row 0 has the character 'X'",
        ),
        ("XOX/OXO/XOX\nB./..", "line 1: row 0 has the character 'X'"),
        ("XOX/OX/OOX\nBW/..", "line 1: row 0 has the character 'X'"),
        ("RYR/R-/YYR\nBW/..", "line 1: row 0 has the character 'R'"),
        ("010/201/000\nBW/..", "line 1: row 0 has the character '0'"),
        (
            "X-O\n-X-\nO--\n\nBW/..",
            "line 1: row 0 has the character 'X'",
        ),
        ("first-opening B./..\nBW/..", "line 1: only a tab"),
        ("BW/..\n#2 B./..", "line 2: row 0 has the character '#'"),
        ("BW/..\n#N/A\nB./..", "line 2: no position"),
        ("1,BW/..\n#2,lost", "line 2: no position"),
        ("1,lost\n2,B./..", "line 1: no position"),
        ("1,,\n2,,\n3,B./..,", "line 1: blank rows may be"),
        ("name,position\nfirst,\nsecond,B./..", "line 2: no position"),
        ("BW \nWB \n   \n", "line 1: spaces may be cells"),
        ("   \n BW\n WB", "line 2: spaces may be cells"),
        ("B W\n\nW B", "line 1: spaces may be cells"),
        ("\"BW \nWB \n   \"", "line 1: row 0 has 2 cells"),
        ("1 2 0\n2 1 0\n0 0 0\n\nB./..", "line 1: no position"),
        ("120/21/000\nB./..", "line 1: no position"),
        ("[[1,-1],[0,0]]\nB./..", "line 1: no position"),
        ("XO_|OX_|___\nB./..", "line 1: no position"),
        ("B./..\n#DIV/0!\nB./..", "line 2: no position"),
        ("#NUM!\nB./..", "line 1: no position"),
        ("1,B./..\n2,lost", "line 2: no position"),
        ("\nposition\n", "line 2: no position"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(cause), "{text}: {error}");
    }
}
