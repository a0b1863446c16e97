use std::collections::BTreeSet;

use super::survey::Survey;
use super::*;
use crate::description::{Measure, Server, Ties, Value};
use crate::eval::Style;
use crate::game::{Cell, Colour, Position, Side};
use crate::random::SplitMix;
use crate::simd::Instructions;

type Place = (i32, i32);

const SIDES: [Place; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];
const ALL_ROUND: [Place; 8] = [
    (-1, 0),
    (1, 0),
    (0, -1),
    (0, 1),
    (-1, -1),
    (-1, 1),
    (1, -1),
    (1, 1),
];

fn server(description: &str) -> Server {
    description.parse().unwrap()
}

/// What is at a place, as a group sees it.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Itself,
    Friend,
    Enemy,
    Empty,
    Beyond,
}

/// A group, measured cell by cell with none of the replica's code.
struct PlainGroup<'a> {
    position: &'a Position,
    colour: Colour,
    stones: Vec<Place>,
}

impl PlainGroup<'_> {
    fn content(&self, place: Place) -> Content {
        let cell = self.position.size().cell(place.0.into(), place.1.into());
        match cell.map(|cell| self.position.stone(cell)) {
            None => Content::Beyond,
            Some(None) => Content::Empty,
            Some(Some(colour)) if colour != self.colour => Content::Enemy,
            _ if self.stones.contains(&place) => Content::Itself,
            _ => Content::Friend,
        }
    }

    /// Each pair of a stone and a place one of `steps` away that has one of `contents`.
    fn pairs(&self, steps: &[Place], contents: &[Content]) -> Vec<(Place, Place)> {
        let around = |&at: &Place| steps.iter().map(move |by| (at, (at.0 + by.0, at.1 + by.1)));
        let pairs = self.stones.iter().flat_map(around);
        pairs
            .filter(|pair| contents.contains(&self.content(pair.1)))
            .collect()
    }

    fn measure(&self, measure: Measure) -> usize {
        use Content::*;
        let distinct = |steps, contents, end: fn((Place, Place)) -> Place| {
            BTreeSet::from_iter(self.pairs(steps, contents).into_iter().map(end)).len()
        };
        let cells = |steps, contents| distinct(steps, contents, |pair| pair.1);
        let stones = |steps, contents| distinct(steps, contents, |pair| pair.0);
        let pairs = |steps, contents| self.pairs(steps, contents).len();
        let span =
            |part: fn(&Place) -> i32| BTreeSet::from_iter(self.stones.iter().map(part)).len();
        match measure {
            Measure::Area => self.stones.len(),
            Measure::Liberties => cells(&SIDES, &[Empty]),
            Measure::Neighbours => cells(&SIDES, &[Empty, Enemy]),
            Measure::Enemies => cells(&SIDES, &[Enemy]),
            Measure::Diagonal => cells(&ALL_ROUND, &[Empty]),
            Measure::Surround => cells(&ALL_ROUND, &[Empty, Enemy, Friend]),
            Measure::Foes => cells(&ALL_ROUND, &[Enemy]),
            Measure::Outside => cells(&ALL_ROUND, &[Beyond]),
            Measure::Contacts => pairs(&SIDES, &[Empty]),
            Measure::Inner => pairs(&SIDES, &[Empty, Enemy]),
            Measure::Hostile => pairs(&SIDES, &[Enemy]),
            Measure::Boundary => pairs(&SIDES, &[Empty, Enemy, Beyond]),
            Measure::Edge => pairs(&SIDES, &[Beyond]),
            Measure::Touches => pairs(&ALL_ROUND, &[Empty]),
            Measure::Rim => stones(&SIDES, &[Empty]),
            Measure::Border => stones(&SIDES, &[Empty, Enemy]),
            Measure::Shell => stones(&SIDES, &[Empty, Enemy, Beyond]),
            Measure::Exposed => stones(&SIDES, &[Empty, Beyond]),
            Measure::Fringe => stones(&ALL_ROUND, &[Empty]),
            Measure::Crust => stones(&ALL_ROUND, &[Empty, Enemy, Friend, Beyond]),
            Measure::Width => span(|at| at.1),
            Measure::Height => span(|at| at.0),
        }
    }
}

/// The worth of all groups of `colour`, each times `weight`.
fn total(server: &Server, position: &Position, colour: Colour, weight: f64) -> Value {
    let cells = position
        .size()
        .cells()
        .filter(|&cell| position.stone(cell) == Some(colour));
    let mut left = Vec::from_iter(cells.map(|cell| (cell.row() as i32, cell.col() as i32)));
    let mut total = 0;
    while let Some(start) = left.pop() {
        let (mut stones, mut done) = (vec![start], 0);
        while let Some(&(row, col)) = stones.get(done) {
            stones.extend(left.extract_if(.., |at| (at.0 - row).abs() + (at.1 - col).abs() == 1));
            done += 1;
        }
        let group = PlainGroup {
            position,
            colour,
            stones,
        };
        let mut measures = [0; Measure::COUNT];
        for &measure in server.worth.perimeters.iter().chain(&[Measure::Area]) {
            measures[measure as usize] = group.measure(measure) as u16;
            assert!(measure.range().contains(&measures[measure as usize]));
        }
        total += (server.worth.at(&measures) * (server.worth.point * weight)) as Value;
    }
    total
}

/// The value of a position to the server, which plays `colour`.
fn minimax(server: &Server, colour: Colour, position: Position, plies: usize) -> Value {
    if position.empty_count() == 0 && server.counts_points {
        return (position.points(colour) - position.points(!colour)).into();
    } else if position.empty_count() == 0 || plies == 0 {
        return total(server, &position, colour, 1.0)
            - total(server, &position, !colour, server.other);
    }
    let values = (position.empty_cells())
        .map(|cell| minimax(server, colour, position.after(cell), plies - 1));
    let best = if position.to_move() == colour {
        values.max()
    } else {
        values.min()
    };
    best.unwrap()
}

fn assert_minimax(server: &Server, position: Position) {
    let value = |cell| {
        minimax(
            server,
            position.to_move(),
            position.after(cell),
            server.plies - 1,
        )
    };
    let values = Vec::from_iter(position.empty_cells().map(|cell| (value(cell), cell)));
    let top = values.iter().max().unwrap().0;
    let best = Vec::from_iter(values.iter().filter(|at| at.0 == top).map(|at| at.1));
    for instructions in [Instructions::Native, Instructions::Portable] {
        let found = Vec::from_iter(server.best_moves(&position, instructions));
        assert_eq!(found, best, "{server} in {position}");
    }
    let last = server.clone().with_ties(Ties::Last);
    assert_eq!(last.choose(&position, |_| 0), best.last().copied());
}

/// A position that a plain minimax of so many plies is quick in.
fn position(random: &mut SplitMix, side: usize, plies: usize) -> Position {
    let most = [0, 60, 24, 11, 7][plies].min(side * side - 1);
    let empty = 1 + random.below(most);
    random.position(side, empty)
}

fn random_worth(random: &mut SplitMix, depth: usize) -> String {
    if depth == 0 || random.below(4) == 0 {
        return match random.below(4) {
            0 => "area".into(),
            1 => (random.below(12) as f64 / 2.0).to_string(),
            _ => Measure::ALL[random.below(Measure::COUNT)].name().into(),
        };
    }
    let forms = "(A+B) (A-B) A*B A*B area^2*A A/(1+B) (A)^1.5 min(A,B) max(A,B) log(1+A) sqrt(A) floor(A/3)";
    let form = forms.split(' ').nth(random.below(12)).unwrap();
    let [a, b] = [(); 2].map(|()| random_worth(random, depth - 1));
    form.replace('A', &a).replace('B', &b)
}

#[test]
fn random_descriptions_play_plain_minimax() {
    let (mut random, mut played) = (SplitMix::new(1), 0);
    while played < 400 {
        let (worth, plies) = (
            random_worth(&mut random, 3),
            [1, 2, 3, 3, 4][random.below(5)],
        );
        let other = ["1", "1", "0.5", "1.3", "0"][random.below(5)];
        let full = ["points", "worth"][random.below(2)];
        if let Ok(server) = format!("{worth}:plies={plies}:other={other}:full={full}").parse() {
            let side = 2 + random.below(6);
            assert_minimax(&server, position(&mut random, side, plies));
            played += 1;
        }
    }
}

#[test]
fn a_heavy_other_side_plays_plain_minimax_in_four_plies() {
    let position = "...B/..../..../...W".parse().unwrap();
    assert_minimax(&server("liberties:plies=4:other=20"), position);
}

#[test]
fn every_measure_plays_plain_minimax_up_to_the_edges_of_the_largest_board() {
    let mut random = SplitMix::new(2);
    for measure in Measure::ALL {
        for (side, plies) in [(5, 3), (6, 3), (5, 4), (7, 2), (16, 1)] {
            let server = server(&format!("area^2*{}:plies={plies}", measure.name()));
            assert_minimax(&server, position(&mut random, side, plies));
        }
        // Only where most cells are empty are some pairs of moves bounded and never tried.
        let bent = server(&format!("area*sqrt(1+{})", measure.name()));
        for server in [server(&format!("area^2*{}", measure.name())), bent] {
            assert_minimax(&server, random.position(4, 12));
        }
    }
    for name in [
        "liberties",
        "contacts",
        "boundary",
        "squares",
        "area^2*diagonal",
    ] {
        assert_minimax(&server(name), random.position(16, 5));
        assert_minimax(&server(name), random.position(6, 18));
    }
}

/// The best moves in three plies by the survey's gains, with no bound and nothing shared.
fn best_by_gains(server: &Server, position: &Position) -> Vec<Cell> {
    fn value(survey: &mut Survey, cell: Cell, side: Side, plies: usize) -> Value {
        let answer = |survey: &mut Survey| {
            let values = (survey.empty().into_iter())
                .map(|next| value(survey, next, side.other(), plies - 1));
            values.max().unwrap()
        };
        survey.gain(cell, side)
            - if plies > 1 {
                survey.with_stone(cell, side, answer)
            } else {
                0
            }
    }
    let mut survey = Survey::new(server, position, Instructions::Native);
    let values = position
        .empty_cells()
        .map(|cell| (value(&mut survey, cell, Side::Mover, 3), cell));
    let values = Vec::from_iter(values);
    let top = values.iter().max().unwrap().0;
    Vec::from_iter(values.iter().filter(|at| at.0 == top).map(|at| at.1))
}

#[test]
fn the_shortcuts_for_open_ground_change_no_move() {
    let mut random = SplitMix::new(3);
    for measure in Measure::ALL {
        // The second likes its stones apart, so that its best moves lie in the open.
        for form in ["area^2*M", "M/area"] {
            let server = server(&form.replace('M', measure.name()));
            let stones = 1 + random.below(4);
            let position = random.position(9, 81 - stones);
            let found = Vec::from_iter(server.best_moves(&position, Instructions::Native));
            assert_eq!(
                found,
                best_by_gains(&server, &position),
                "{server} in {position}"
            );
        }
    }
}

#[test]
fn a_board_of_single_stones_has_labels_enough() {
    for empty in 1..=5 {
        let letter = |at: usize| {
            if at < empty {
                '.'
            } else {
                ['B', 'W'][(at / 16 + at + 1) % 2]
            }
        };
        let rows = (0..16).map(|row| String::from_iter((0..16).map(|col| letter(16 * row + col))));
        let position = Vec::from_iter(rows).join("/").parse().unwrap();
        for plies in 2..=4 {
            assert_minimax(&server(&format!("liberties:plies={plies}")), position);
        }
    }
}

fn member(seed: u64) -> Server {
    let mut random = SplitMix::new(seed);
    family_member(|| random.draw() as u32)
}

#[test]
fn narrow_plies_seldom_change_the_move() {
    let (mut moves, mut changed) = (0, 0);
    for seed in (0..60).filter(|&seed| member(seed).plies == 3) {
        let (narrow, mut full, opponent) = (member(seed), member(seed), member(!seed));
        full.is_narrow = false;
        let mut position = SplitMix::new(0).position(16, 256);
        for turn in 0..256 {
            let choice = |server: &Server| {
                let mut random = SplitMix::new(turn);
                server
                    .choose(&position, |bound| random.below(bound))
                    .unwrap()
            };
            let cell = choice([&narrow, &opponent][turn as usize % 2]);
            if turn % 2 == 0 {
                moves += 1;
                changed += usize::from(cell != choice(&full));
            }
            position = position.after(cell);
        }
    }
    println!("{changed} of {moves} moves changed");
    assert!((1..moves / 20).contains(&changed));
}

#[test]
fn ties_are_broken_evenly() {
    let (position, mut random) = (SplitMix::new(1).position(5, 24), SplitMix::new(2));
    for server in ["squares:plies=2", "squares"].map(server) {
        let best = server.moves(&position);
        assert!(best.len() > 1);
        let choose = |_| {
            server
                .choose(&position, |bound| random.below(bound))
                .unwrap()
        };
        let chosen = Vec::from_iter((0..400 * best.len()).map(choose));
        for cell in best {
            let count = chosen.iter().filter(|&&other| other == cell).count();
            assert!((320..480).contains(&count), "{cell} {count}");
        }
    }
}

#[test]
fn a_server_opens_on_each_of_the_middle_cells_and_has_no_move_on_a_full_board() {
    let (server, mut random) = (server("logs:first"), SplitMix::new(1));
    for (side, middle) in [(8, "3,3 3,4 4,3 4,4"), (7, "3,3")] {
        let board = random.position(side, side * side);
        let openings = (0..40).map(|_| server.choose(&board, |bound| random.below(bound)).unwrap());
        let openings = Vec::from_iter(BTreeSet::from_iter(openings));
        assert_eq!(
            Vec::from_iter(openings.iter().map(Cell::to_string)).join(" "),
            middle
        );
        assert_eq!(server.moves(&board), openings);
        assert_eq!(server.choose(&random.position(side, 0), |_| 0), None);
    }
}

#[test]
fn a_server_is_the_same_in_other_words_and_differs_from_its_neighbours() {
    let print = |description| server(description).fingerprint();
    for [one, other] in [
        ["liberties", "3*liberties*area*area:last"],
        ["boundary", "area^2*(contacts+hostile+edge)"],
        ["area^2*rim", "area^2*min(rim,area)"],
    ] {
        assert_eq!(print(one), print(other), "{other}");
    }
    let (forms, mut prints) = (
        ["M", "(1+M)", "(2+M)", "sqrt(M)", "M:plies=2", "M:other=2"],
        BTreeSet::new(),
    );
    for (form, measure) in forms
        .iter()
        .flat_map(|form| Measure::ALL.map(|at| (form, at)))
    {
        let description = format!("area^2*{}", form.replace('M', measure.name()));
        assert!(
            prints.insert(server(&description).fingerprint()),
            "{description}"
        );
    }
    for cap in 1..=20 {
        let capped = server(&format!("area^2*min(liberties,{cap})"));
        assert_ne!(capped.fingerprint(), print("liberties"));
    }
    assert_ne!(print("area^2*max(liberties,1)"), print("liberties"));
}

#[test]
fn style_tells_how_much_the_room_around_a_group_matters() {
    for (description, style) in [
        ("squares", Style::Shallow(0)),
        ("cubes", Style::Shallow(0)),
        ("logs", Style::Shallow(1)),
        ("capped", Style::Shallow(1)),
        ("area*liberties:narrow", Style::Shallow(2)),
        ("area*diagonal", Style::Server(0)),
        ("contacts", Style::Server(1)),
        ("liberties*area^2", Style::Server(0)),
        ("boundary:last", Style::Server(2)),
        ("area*inner", Style::Server(2)),
    ] {
        assert_eq!(server(description).network_style(), style, "{description}");
    }
}

#[test]
fn the_family_has_its_stated_shares() {
    let family: Vec<_> = (0..4000).map(member).collect();
    let assert_share = |percent: usize, has: fn(&Server) -> bool| {
        let count = family.iter().filter(|player| has(player)).count();
        assert!(
            count.abs_diff(40 * percent) < 100,
            "{count} is not {percent}%"
        );
    };
    assert_share(16, |player| player.plies == 2);
    assert_share(76, |player| player.plies == 3);
    assert_share(8, |player| player.plies == 4);
    assert_share(25, |player| player.family_style() == Style::Shallow(0));
    assert_share(35, |player| player.other != 1.0);
}
