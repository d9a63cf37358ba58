//! The limit on repeats of one mistake, across all processes.

use crate::filter::Verdict;
use protocol::Report;
use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};

/// From one line with the same callers.
const OF_A_STACK: u32 = 3;
/// From one line, whatever its callers.
const OF_A_LINE: u32 = 30;
/// Beyond this many counts, all start again. That may show a repeat, but never hides a first report.
const REMEMBERED: usize = 100_000;

#[derive(PartialEq)]
pub enum Turn {
    Early,
    Last,
    TooLate,
}

#[derive(Default)]
pub struct Repeats {
    hasher: RandomState,
    counts: HashMap<u64, u32>,
}

impl Repeats {
    /// Each verdict has its own counts, so a hidden report never takes a shown one's turn.
    pub fn take_turn(&mut self, report: &Report, verdict: Verdict) -> Turn {
        if self.counts.len() >= REMEMBERED {
            self.counts.clear();
        }
        let headline = report.text.lines().next().unwrap_or_default();
        let words = headline.split(' ').filter(|word| !word.starts_with(|c: char| c.is_numeric()));
        let mistake =
            (verdict, report.kind, &report.function, &report.kernel, Vec::from_iter(words));
        let stack = report.places.first().map_or(&[][..], Vec::as_slice);
        let line = stack.iter().find(|frame| frame.is_users).or(stack.first());

        let (line, stack) = (self.key((&mistake, line)), self.key((&mistake, line, stack)));
        let [of_line, of_stack] =
            [line, stack].map(|key| self.counts.get(&key).map_or(1, |n| n + 1));
        if of_line > OF_A_LINE || of_stack > OF_A_STACK {
            return Turn::TooLate;
        }
        self.counts.extend([(line, of_line), (stack, of_stack)]);
        if of_line == OF_A_LINE || of_stack == OF_A_STACK {
            Turn::Last
        } else {
            Turn::Early
        }
    }

    fn key(&self, value: impl Hash) -> u64 {
        self.hasher.hash_one(value)
    }
}
