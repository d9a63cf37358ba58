//! The guard zones and the simulator may find the same overrun. The simulator's report has the
//! kernel's line, so a zone's report is held while a launch of its kernel is being simulated.

use protocol::Report;
use std::collections::{HashMap, HashSet};

/// How many reports are held for one argument. More would be repeats.
const HELD: usize = 8;

/// A kernel's name, and its argument.
type Overrun = (String, u32);

#[derive(Default)]
pub struct Overruns {
    /// How many launches of each kernel are still to be simulated.
    pending: HashMap<String, usize>,
    held: Vec<Report>,
    by_zones: HashSet<Overrun>,
    by_simulator: HashSet<Overrun>,
}

fn overrun(report: &Report) -> Option<Overrun> {
    report.kernel.clone().zip(report.overrun_argument)
}

impl Overruns {
    pub fn hold(&mut self, kernel: &str) {
        *self.pending.entry(kernel.into()).or_default() += 1;
    }

    /// Gives the reports to try again.
    pub fn release(&mut self, kernel: &str) -> Vec<Report> {
        self.pending.entry(kernel.into()).and_modify(|count| *count = count.saturating_sub(1));
        std::mem::take(&mut self.held)
    }

    pub fn release_all(&mut self) -> Vec<Report> {
        self.pending.clear();
        std::mem::take(&mut self.held)
    }

    /// Gives the report back if it is to go out now.
    pub fn pass(&mut self, report: Report) -> Option<Report> {
        let Some(key) = overrun(&report) else { return Some(report) };
        if self.by_simulator.contains(&key) {
            return None;
        }
        if self.pending.get(&key.0).is_some_and(|&count| count > 0) {
            if self.held.iter().filter(|it| overrun(it).as_ref() == Some(&key)).count() < HELD {
                self.held.push(report);
            }
            return None;
        }
        self.by_zones.insert(key);
        Some(report)
    }

    /// Whether the simulator's report is news. A suspicion leaves the word to the zones.
    pub fn pass_simulated(&mut self, report: &Report, arguments: &[u32]) -> bool {
        let kernel = report.kernel.clone().unwrap_or_default();
        let keys = Vec::from_iter(arguments.iter().map(|&argument| (kernel.clone(), argument)));
        let is_held = |key: &Overrun| self.held.iter().any(|it| overrun(it).as_ref() == Some(key));
        let is_known = |key| self.by_zones.contains(key) || !report.is_sure && is_held(key);
        let is_news = keys.is_empty() || !keys.iter().all(is_known);
        if report.is_sure {
            self.by_simulator.extend(keys);
        }
        is_news
    }
}
