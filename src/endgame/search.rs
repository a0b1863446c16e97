//! The null-window search.

use super::graph::{Graph, Layout};
use super::last;
use super::order::Moves;
use super::survey::{Choice, Survey};
use super::table::{Entry, Table};

/// The caller is asked whether to go on once in this many nodes.
const POLL_NODES: u64 = 512;

/// The caller asked the search to stop.
pub struct Stopped;

/// One search's view of the solver's memory.
pub struct Search<'a> {
    pub layout: &'a Layout,
    pub table: &'a mut Table,
    pub survey: &'a mut Survey,
    pub nodes: &'a mut u64,
    pub keep_going: &'a mut dyn FnMut(u64) -> bool,
}

impl Search<'_> {
    /// Tests whether the value of `graph` is at least `target`. A result of `target` or more is a
    /// lower bound on the value, and any other is an upper bound. `stack` is room for the graphs
    /// below this one.
    pub fn test(
        &mut self,
        graph: &Graph,
        stack: &mut [Graph],
        target: i32,
    ) -> Result<i32, Stopped> {
        *self.nodes += 1;
        if *self.nodes % POLL_NODES == 0 && !(self.keep_going)(*self.nodes) {
            return Err(Stopped);
        }
        let cells = graph.empty.count_ones() as usize;
        if cells <= last::CELLS {
            return Ok(last::value(graph, self.layout));
        }
        let key = graph.key(self.layout);
        let mut entry = self.table.get(key);
        if entry.lower >= target {
            return Ok(entry.lower);
        }
        if entry.upper < target {
            return Ok(entry.upper);
        }
        let bound = self.expand(graph, stack, target, &mut entry)?;
        if bound >= target {
            entry.lower = bound;
        } else {
            entry.upper = bound;
        }
        self.table.put(key, cells, entry);
        Ok(bound)
    }

    #[inline(always)]
    fn expand(
        &mut self,
        graph: &Graph,
        stack: &mut [Graph],
        target: i32,
        entry: &mut Entry,
    ) -> Result<i32, Stopped> {
        let (child, stack) = stack.split_first_mut().expect("a graph for each cell");
        self.survey.take(graph, self.layout);
        let candidates = match self.survey.choice(graph, self.layout) {
            Choice::Twins(twins) => {
                let gain = child.share(graph, twins, self.layout);
                return Ok(gain + self.test(child, stack, target - gain)?);
            }
            Choice::Among(candidates) => candidates,
        };
        let mut best = i32::MIN;
        for cell in Moves::new(candidates, entry.best, self.survey, graph, self.layout) {
            let gain = child.play(graph, cell, self.layout);
            best = best.max(gain - self.test(child, stack, gain - target + 1)?);
            if best >= target {
                entry.best = Some(cell);
                break;
            }
        }
        Ok(best)
    }
}
