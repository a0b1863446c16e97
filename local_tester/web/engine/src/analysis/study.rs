//! One query under way. The engine shares out a budget that it knows beforehand, and would report
//! a proof or a plan only near its end, so it is given ever larger ones.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use pseudotonga::{Analyser, Analysis, Cell, Limits, Position, Server};

use super::{Line, Query, Report};
use crate::{cell_number, numbered_cell};

/// The nodes of the first round, besides one for each line.
const FIRST_ROUND: u64 = 50;
/// Each round has this many times the nodes of the last, so little of the work is repeated.
const GROWTH: u64 = 4;
/// With more empty cells no round can prove a best move.
const MAX_PROVABLE: usize = 34;
/// With less time the engine may not plan, and would take a server for a strong opponent.
const LEAST_TIME: Duration = Duration::from_millis(100);

pub struct Study<'a> {
    query: &'a Query,
    /// What the engine searches: the query's position, or that after `server_move`.
    position: Position,
    server_move: Option<Cell>,
    may_plan: bool,
    /// A best move, which is proved much sooner than the margins of all the others.
    proved: Option<Line>,
    report: Report,
    stop: &'a Arc<AtomicBool>,
    elapsed: &'a dyn Fn() -> Duration,
    publish: &'a mut dyn FnMut(&Report),
}

impl<'a> Study<'a> {
    /// Goes on from `report`.
    pub fn new(
        query: &'a Query,
        report: Report,
        stop: &'a Arc<AtomicBool>,
        elapsed: &'a dyn Fn() -> Duration,
        publish: &'a mut dyn FnMut(&Report),
    ) -> Self {
        Self {
            query,
            position: query.position,
            server_move: None,
            may_plan: false,
            proved: report.lines.first().filter(|line| line.exact).cloned(),
            report,
            stop,
            elapsed,
            publish,
        }
    }

    /// Takes the opponent for `server`. If that is to move, its move is made for it.
    pub fn face(&mut self, server: &Server) {
        if self.query.opponent_moves && !self.is_over() {
            let moves = server.moves(&self.position);
            self.report.drawn = moves.len() > 1;
            self.start_with(moves[0]);
        }
        self.may_plan = server.has_fixed_ties() && !self.report.drawn;
    }

    fn is_over(&self) -> bool {
        self.position.empty_count() == 0
    }

    fn start_with(&mut self, cell: Cell) {
        self.position.play(cell).expect("a server's move is legal");
        self.server_move = Some(cell);
        if self.is_over() {
            let mover = self.query.position.to_move();
            self.report.lines = vec![Line {
                moves: vec![cell_number(self.position.size(), cell)],
                margin: self.position.points(mover) - self.position.points(!mover),
                exact: true,
            }];
        }
    }

    pub fn run(&mut self, analyser: &mut Analyser, may_prove: bool) {
        let wanted = if self.server_move.is_some() {
            1
        } else {
            self.query.lines
        };
        let lines = wanted.min(self.position.empty_count());
        let may_prove = may_prove && lines > 1 && self.position.empty_count() <= MAX_PROVABLE;
        let mut round = Some(FIRST_ROUND + lines as u64);
        while let Some(nodes) = round.filter(|_| self.should_go_on()) {
            if may_prove && self.proved.is_none() {
                self.proved = self.prove(analyser, self.position, nodes);
            }
            // A plan with a round to itself reaches the last cell sooner, and gains more.
            if self.may_plan && lines > 1 {
                self.search(analyser, nodes, 1);
            }
            if self.should_go_on() && !self.is_proved() {
                self.search(analyser, nodes, lines);
            }
            self.finish_proved_lines(analyser, nodes);
            round = nodes.checked_mul(GROWTH);
        }
        self.report.done = !self.stop.load(Ordering::Relaxed);
        self.send();
    }

    fn search(&mut self, analyser: &mut Analyser, nodes: u64, lines: usize) {
        let (position, before) = (self.position, self.report.nodes);
        let limits = self.limits(nodes).lines(lines);
        let result = analyser.analyse(&position, limits, |so_far| self.hear(so_far, before));
        self.hear(&result, before);
    }

    /// The start of a line of best play from `position`, if `nodes` are enough to prove one.
    fn prove(&mut self, analyser: &mut Analyser, position: Position, nodes: u64) -> Option<Line> {
        let analysis = analyser.analyse(&position, self.limits(nodes), |_| {});
        self.report.nodes += analysis.nodes;
        let best = analysis.lines.first().filter(|line| line.exact);
        best.map(|line| Line::of(line, position.size()))
    }

    /// A proof can use up its round before its line has been followed to the last cell.
    fn finish_proved_lines(&mut self, analyser: &mut Analyser, nodes: u64) {
        for index in 0..self.report.lines.len() {
            while let Some(end) = self.loose_end(index).filter(|_| self.should_go_on()) {
                let Some(rest) = self.prove(analyser, end, nodes) else {
                    return;
                };
                self.report.lines[index].moves.extend(rest.moves);
                if index == 0 {
                    self.proved = Some(self.report.lines[0].clone());
                }
            }
        }
    }

    /// Where a proved line stops, if that is before the end of the game.
    fn loose_end(&self, index: usize) -> Option<Position> {
        let line = Some(&self.report.lines[index]).filter(|line| line.exact)?;
        let mut end = self.query.position;
        for &number in &line.moves {
            end.play(numbered_cell(end.size(), number).ok()?).ok()?;
        }
        (end.empty_count() > 0).then_some(end)
    }

    fn is_proved(&self) -> bool {
        let lines = &self.report.lines;
        !lines.is_empty() && lines.iter().all(|line| line.exact)
    }

    fn should_go_on(&self) -> bool {
        let lines = &self.report.lines;
        let are_whole = || (0..lines.len()).all(|index| self.loose_end(index).is_none());
        let is_solved = self.is_over() || self.is_proved() && are_whole();
        let has_time = lines.is_empty() || (self.elapsed)() < self.query.time;
        !is_solved && has_time && !self.stop.load(Ordering::Relaxed)
    }

    fn limits(&self, nodes: u64) -> Limits {
        let left = self.query.time.saturating_sub((self.elapsed)());
        let limits = Limits::default().time(left.max(LEAST_TIME));
        limits.nodes(nodes).stop_on(Arc::clone(self.stop))
    }

    /// Takes in the engine's word, unless an earlier round got further.
    fn hear(&mut self, analysis: &Analysis, nodes_before: u64) {
        let lines = self.lines_of(analysis);
        let moves_left = self.query.position.empty_count();
        let is_plan = |line: &Line| self.may_plan && line.moves.len() == moves_left;
        let report = &mut self.report;
        report.nodes = nodes_before + analysis.nodes;
        if report.planned || lines.iter().any(is_plan) {
            let kept = report.lines.drain(..).filter(|_| report.planned);
            let plans = lines.into_iter().filter(is_plan).chain(kept).collect();
            self.keep_best_plans(plans);
        } else if (analysis.depth, lines.len()) >= (report.depth, report.lines.len()) {
            (report.depth, report.lines) = (analysis.depth, lines);
        }
        if let Some(proved) = &self.proved {
            put_first(proved, &mut self.report.lines);
        }
        self.send();
    }

    /// A whole game's margin is certain, so it holds until a plan with the same first move beats it.
    fn keep_best_plans(&mut self, mut plans: Vec<Line>) {
        plans.sort_by_key(|plan| Reverse(self.sign() * plan.margin));
        let mut first_moves = BTreeSet::new();
        plans.retain(|plan| first_moves.insert(plan.moves[0]));
        plans.truncate(self.query.lines.max(1));
        let report = &mut self.report;
        (report.depth, report.lines, report.planned) = (plans[0].moves.len(), plans, true);
    }

    /// Turns a margin of the engine's side into one of the side to move in the query, and back.
    fn sign(&self) -> i32 {
        if self.server_move.is_some() { -1 } else { 1 }
    }

    /// The engine's lines, as seen from the query's position.
    fn lines_of(&self, analysis: &Analysis) -> Vec<Line> {
        let size = self.position.size();
        let line = |line| {
            let mut line = Line::of(line, size);
            let server_move = self.server_move.map(|cell| cell_number(size, cell));
            line.moves.splice(..0, server_move);
            line.margin *= self.sign();
            line
        };
        analysis.lines.iter().map(line).collect()
    }

    fn send(&mut self) {
        let ms = (self.elapsed)().as_millis() as u64;
        self.report.ms = self.query.known.ms.saturating_add(ms);
        (self.publish)(&self.report);
    }
}

/// Heads `lines` with a proved best move, above which no estimate can stand.
fn put_first(best: &Line, lines: &mut Vec<Line>) {
    if lines[0].exact {
        return;
    }
    let count = lines.len();
    lines.retain(|line| line.moves[0] != best.moves[0]);
    for line in lines.iter_mut() {
        line.margin = line.margin.min(best.margin);
    }
    lines.insert(0, best.clone());
    lines.truncate(count);
}
