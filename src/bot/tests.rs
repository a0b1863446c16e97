use super::*;
use crate::description::Server;
use crate::game::Colour;
use crate::random::SplitMix;
use crate::simd::Instructions;

fn bot(options: &Options, side: i32) -> Bot {
    Bot::new(options, board_size(side).unwrap()).unwrap()
}

/// A stopwatch that gains `tick` whenever it is read.
fn fake_stopwatch(tick: Duration) -> impl Fn() -> Duration {
    let readings = std::cell::Cell::new(0);
    move || tick * readings.replace(readings.get() + 1)
}

#[test]
fn a_game_by_a_fake_clock_takes_most_of_its_time_and_no_more() {
    const TICK: Duration = Duration::from_millis(5);
    let mut bot = bot(&Options::default(), 10);
    let mut used = Duration::ZERO;
    while bot.position.empty_count() > 0 {
        let stopwatch = fake_stopwatch(TICK);
        bot.answer_by(&stopwatch);
        used += stopwatch() - TICK;
        bot.place(bot.position.empty().first());
    }
    assert!((18_500..=19_400).contains(&used.as_millis()), "{used:?}");
}

#[test]
fn a_planned_game_takes_most_of_its_time_and_no_more() {
    const TICK: Duration = Duration::from_millis(2);
    let server: Server = "liberties".parse().unwrap();
    for (assume, draws_ties) in [("auto", false), ("liberties:first", false), ("auto", true)] {
        let options = Options {
            assume: assume.parse().unwrap(),
            ..Options::default()
        };
        let (mut bot, mut used, mut random) = (bot(&options, 10), Duration::ZERO, SplitMix::new(1));
        while bot.position.empty_count() > 0 {
            let stopwatch = fake_stopwatch(TICK);
            bot.answer_by(&stopwatch);
            used += stopwatch() - TICK;
            let best = Vec::from_iter(server.best_moves(&bot.position, Instructions::Native));
            bot.hear(
                best[if draws_ties {
                    random.below(best.len())
                } else {
                    0
                }],
            );
        }
        assert!(
            (18_000..=19_400).contains(&used.as_millis()),
            "{assume} {used:?}"
        );
    }
}

#[test]
fn weighing_the_opponents_move_keeps_to_the_clock_however_slow_the_machine() {
    let mut bot = bot(&Options::default(), 16);
    bot.position = SplitMix::new(1).position(16, 200);
    bot.hear(bot.position.empty().first());
    let stopwatch = fake_stopwatch(Duration::from_secs(1));
    let analysis = (bot.engine).choose(bot.position, &mut bot.belief, &bot.limit, &stopwatch);
    // One node is weighed before the first second is gone, and the plan needs its first step.
    assert!(analysis.nodes <= 10, "{}", analysis.nodes);
    assert!(stopwatch() <= Duration::from_secs(6));
}

#[test]
fn echoes_do_not_move_the_first_stone() {
    let opening = |side, echo_stones| {
        let mut options = Options {
            nodes: Some(30),
            ..Options::default()
        };
        options.tunables.echo_stones = echo_stones;
        bot(&options, side).answer_by(&fake_stopwatch(Duration::ZERO))
    };
    for side in [12, 14, 16] {
        let usual = Options::default().tunables.echo_stones;
        assert_eq!(opening(side, usual), opening(side, 256));
    }
}

#[test]
fn with_the_time_gone_it_answers_at_its_first_look_at_the_clock() {
    let mut bot = bot(&Options::default(), 16);
    bot.set_clock(Duration::from_secs(1), Duration::from_secs(2));
    while bot.position.empty_count() > 0 {
        let stopwatch = fake_stopwatch(Duration::from_millis(1));
        bot.answer_by(&stopwatch);
        // The search, the solver, the log and the account may each read it.
        assert!(stopwatch() <= Duration::from_millis(5));
    }
}

#[test]
fn a_short_solve_is_not_skipped_after_a_stall() {
    let position: Position =
        ".WBWBWWW.WWWW./BWBWBBWBBWB.WB/BWWWBBWBBWBBBB/BWBW.BWBBWWWWW/BWBBBWWWWWBWWB/\
        BWWWWBWBWWBBBB/BWBBWBWBBBBBB./BW.BWBWBBBBBBB/BW.BWBWWBWWBWB/BWBBWWBWWWWWWW/\
        BWWWWBBBWBBBWB/BWBBWBWBBW.BWB/BWBBWWWBWWWWWB/.WWWBB.WWB.BW."
            .parse()
            .unwrap();
    for used in [19_100, 19_199, 19_200, 19_329, 19_700, 19_900] {
        let mut bot = bot(&Options::default(), 14);
        bot.belief.doubt_the_contest();
        bot.position = position;
        bot.set_clock(Duration::from_secs(20), Duration::from_millis(used));
        let cell = bot.answer_by(&fake_stopwatch(Duration::from_micros(100)));
        assert_eq!(Some(cell), Cell::new(13, 6), "{used}");
    }
}

#[test]
fn a_wrong_assumption_is_refuted_however_few_the_nodes() {
    let mut options = Options::default();
    (options.nodes, options.assume) = (Some(1), "liberties:last".parse().unwrap());
    let mut bot = bot(&options, 8);
    for _ in 0..12 {
        bot.answer();
        bot.hear(bot.position.empty().first());
    }
    let belief = bot.belief.to_string();
    assert!(!belief.starts_with("liberties"), "{belief}");
}

#[test]
fn a_given_position_is_no_contest_game_unless_it_is_the_first_move() {
    for (position, plans) in [
        ("B.../..../..../....", true),
        ("B.../.W../..../....", false),
    ] {
        let start = Bot::init_from(&Options::default(), &position.parse().unwrap());
        assert_eq!(start.unwrap().0.belief.forecast().is_some(), plans);
    }
}

#[test]
fn only_a_move_that_the_opponent_chose_is_evidence() {
    let mut bot = bot(&Options::default(), 6);
    bot.place(Cell::from_index(0));
    bot.place(Cell::from_index(1));
    assert_eq!(bot.belief.weigh_last_move(&|_| true), 0);
    bot.hear(Cell::new(1, 2).unwrap());
    assert!(bot.belief.weigh_last_move(&|_| true) > 0);
}

#[test]
fn a_bad_move_is_refused_and_the_game_goes_on() {
    assert_eq!(Bot::init(1, -1, -1).err(), Some(Error::Size(1)));
    assert_eq!(Bot::init(-6, -1, -1).err(), Some(Error::Size(-6)));
    assert_eq!(Bot::init(6, -1, 0).err(), Some(Error::OffBoard(-1, 0)));

    let (mut bot, _) = Bot::init(2, 0, 0).unwrap();
    assert_eq!(bot.reply(0, 0), Err(Error::Taken(0, 0)));
    for (row, col) in [(2, 0), (0, 16), (-1, -1), (i32::MIN, i32::MAX)] {
        assert_eq!(bot.reply(row, col), Err(Error::OffBoard(row, col)));
    }
    let free = bot.position.empty_cells().next().unwrap();
    bot.reply(free.row() as i32, free.col() as i32).unwrap();
    assert_eq!(bot.position.empty_count(), 0);
}

#[test]
fn a_bot_starts_from_a_position_and_plays_on() {
    let start = |text: &str| Bot::init_from(&Options::default(), &text.parse().unwrap());
    let (mut bot, first) = start("BW./BW./BW.").unwrap();
    assert_eq!(first, (1, 2));
    assert_eq!(bot.reply(0, 2), Ok((2, 2)));
    assert_eq!(start("BW/WB").err(), Some(Error::GameOver));
}

#[test]
fn a_move_that_fills_the_board_has_no_reply() {
    let (mut bot, _) = Bot::init(2, -1, -1).unwrap();
    let mut reply = || {
        let free = bot.position.empty_cells().next().unwrap();
        bot.reply(free.row() as i32, free.col() as i32)
    };
    assert!(reply().is_ok());
    assert_eq!(reply(), Err(Error::GameOver));
}

/// The margin of a game of 20 s against `liberties`, in which the bot is stopped for half a second
/// once it has used `stall`. Each look at the clock takes 4 ms, or 1 ms on a large board,
/// whose moves would otherwise be over in a few looks.
fn margin_with_stall(side: i32, seed: u64, stall: Duration) -> f64 {
    let (server, mut random): (Server, _) = ("liberties".parse().unwrap(), SplitMix::new(seed));
    let (mut bot, colour) = (bot(&Options::default(), side), Colour::after(seed as usize));
    let used = std::cell::Cell::new(Duration::ZERO);
    while bot.position.empty_count() > 0 {
        if bot.position.to_move() != colour {
            bot.hear(
                server
                    .choose(&bot.position, |bound| random.below(bound))
                    .unwrap(),
            );
            continue;
        }
        let start = used.get();
        bot.answer_by(&|| {
            let next = used.get() + Duration::from_millis(if side > 8 { 1 } else { 4 });
            let is_stopped = (used.get()..next).contains(&stall);
            used.set(next + Duration::from_millis(500) * u32::from(is_stopped));
            used.get() - start
        });
    }
    assert!(
        used.get() < Duration::from_secs(20),
        "{side} {seed} {stall:?}"
    );
    let margin = bot.position.points(colour) - bot.position.points(!colour);
    f64::from(margin) / f64::from(bot.position.size().most_points())
}

#[test]
fn a_stall_late_in_a_game_forfeits_nothing() {
    for (seed, millis) in (0..).zip([18_600, 18_900, 19_000, 19_100]) {
        assert!(margin_with_stall(8, seed, Duration::from_millis(millis)) > 0.5);
    }
}

fn assert_stalls_cost_little(side: i32, games: u64) {
    let mut random = SplitMix::new(1);
    let gain = |seed| {
        let stall = Duration::from_millis(random.below(19_200) as u64);
        margin_with_stall(side, seed, stall) - margin_with_stall(side, seed, Duration::MAX)
    };
    let gains = Vec::from_iter((0..games).map(gain));
    let mean = gains.iter().sum::<f64>() / games as f64;
    let squares: f64 = gains.iter().map(|gain| (gain - mean).powi(2)).sum();
    let error = 1.96 * squares.sqrt() / games as f64;
    println!("{side}: {mean:+.4} ± {error:.4}");
    assert!(mean.abs() < 0.01);
}

#[test]
#[ignore = "it takes minutes"]
fn a_stall_at_a_random_moment_costs_little_on_6() {
    assert_stalls_cost_little(6, 700);
}

#[test]
#[ignore = "it takes minutes"]
fn a_stall_at_a_random_moment_costs_little_on_8_and_14() {
    assert_stalls_cost_little(8, 200);
    assert_stalls_cost_little(14, 30);
}
