//! The simulator may find the overrun that the guard zones find, or that crashes the launch. Its
//! report has the kernel's line, so the others are held while a launch of their kernel is simulated.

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
    /// The process, kernel and number of each launch that has left its memory in the simulator.
    wrong_launches: HashSet<(u32, String, u64)>,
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

    pub fn add_wrong_launch(&mut self, pid: u32, kernel: &str, number: u64) {
        self.wrong_launches.insert((pid, kernel.into(), number));
    }

    /// Whether the report is of a crash or a fault whose cause the simulator has found.
    pub fn is_explained(&self, report: &Report) -> bool {
        let launch = || Some((report.pid?, report.kernel.clone()?, report.fatal_launch?));
        launch().is_some_and(|it| self.wrong_launches.contains(&it))
    }

    /// Gives the report back if it is to go out now.
    pub fn pass(&mut self, report: Report) -> Option<Report> {
        let is_pending = |kernel| self.pending.get(kernel).is_some_and(|&count| count > 0);
        let is_pending = report.kernel.as_ref().is_some_and(is_pending);
        if is_pending && report.fatal_launch.is_some() {
            self.held.push(report);
            return None;
        }
        let Some(key) = overrun(&report) else { return Some(report) };
        if self.by_simulator.contains(&key) {
            return None;
        }
        if is_pending {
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
