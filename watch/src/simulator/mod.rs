//! Replays a sample of the program's launches in Oclgrind. `docs/simulator.md` is its manual.

// Each module imports only from those above it.
mod buffers;
mod includes;
mod log;
mod options;
mod tokens;

mod components;
mod source;

mod macros;
pub mod replay;

mod doubts;
mod oclgrind;
mod wording;

mod findings;
mod samples;

mod queue;

use crate::{options::Options, reporter::Reporter, summary::count};
use anyhow::{ensure, Result};
use oclgrind::Oclgrind;
use protocol::channel::{Answer, Message};
use queue::Queue;
use std::io::{stderr, IsTerminal, Write};
use std::time::{Duration, Instant};
use std::{path::Path, sync::Arc, thread};

const WAIT_AT_THE_END: Duration = Duration::from_secs(60);
/// Each replay may take its whole bound on memory.
const MOST_REPLAYS_AT_ONCE: usize = 4;
const NOT_INSTALLED: &str =
    "Oclgrind is not installed. Debian and Ubuntu have it: apt install oclgrind";
const PYOPENCL: &str =
    "pyopencl hides a source behind its cache of binaries, unless PYOPENCL_NO_CACHE=1";

pub enum Simulator {
    Off,
    NotInstalled,
    On(Arc<Queue>),
}

impl Simulator {
    pub fn start(options: &Options, folder: &Path, reporter: &Arc<Reporter>) -> Result<Self> {
        if options.host_only || options.no_simulate {
            return Ok(Self::Off);
        }
        let Some(oclgrind) = Oclgrind::find()? else {
            ensure!(options.simulate.is_empty(), "cannot simulate: {NOT_INSTALLED}");
            return Ok(Self::NotInstalled);
        };
        let queue = Arc::new(Queue::new(oclgrind, folder, &options.simulate, reporter.clone()));
        // The other half is the program's.
        let half = thread::available_parallelism().map_or(1, |cores| cores.get() / 2);
        for _ in 0..half.clamp(1, MOST_REPLAYS_AT_ONCE) {
            let queue = queue.clone();
            thread::spawn(move || queue.work());
        }
        Ok(Self::On(queue))
    }

    pub fn is_on(&self) -> bool {
        matches!(self, Self::On(_))
    }

    /// Answers a message about a launch.
    pub fn answer(&self, message: Message) -> Answer {
        let Self::On(queue) = self else { return Answer::Noted };
        match message {
            Message::Offer(candidate) => {
                return queue.offer(candidate).map_or(Answer::Noted, Answer::SaveIn)
            }
            Message::Saved { folder } => queue.saved(folder),
            Message::Withdrawn { folder } => queue.withdraw(&folder),
            Message::NotSaved { kernel, reason, folder } => {
                queue.not_saved(kernel, reason, folder.as_deref())
            }
            _ => {}
        }
        Answer::Noted
    }

    /// Waits for the replays that are left, and adds its part to the summary.
    pub fn finish(
        &self,
        reporter: &Reporter,
        has_launched: bool,
        is_interrupted: impl FnMut() -> bool,
    ) {
        match self {
            Self::On(queue) => {
                wait_for(queue, is_interrupted);
                let samples = queue.take_samples();
                samples.tally().iter().for_each(|tally| reporter.note(tally));
                let gaps = samples.gaps();
                gaps.iter().for_each(|gap| reporter.unchecked(gap));
                if gaps.iter().any(|gap| gap.ends_with("from a binary")) {
                    reporter.note(PYOPENCL);
                }
            }
            _ if !has_launched => {}
            Self::Off => reporter.note("no kernel was simulated, as the options say"),
            Self::NotInstalled => {
                reporter.unchecked(&format!("the inside of kernels, since {NOT_INSTALLED}"))
            }
        }
    }
}

fn wait_for(queue: &Queue, mut is_interrupted: impl FnMut() -> bool) {
    queue.close();
    let start = Instant::now();
    while let (left @ 1.., has_aim) = queue.unfinished() {
        if is_interrupted() || !has_aim && start.elapsed() > WAIT_AT_THE_END {
            queue.stop();
        }
        if stderr().is_terminal() && start.elapsed() > Duration::from_millis(500) {
            // The cursor goes back, so that a report overwrites it.
            let left = count(left as u64, "launch", "launches");
            _ = write!(stderr(), "\x1b[KSimulating: {left} left\r");
        }
        thread::sleep(Duration::from_millis(if start.elapsed().as_secs() == 0 { 5 } else { 100 }));
    }
    if stderr().is_terminal() && start.elapsed() > Duration::from_millis(500) {
        _ = write!(stderr(), "\x1b[K");
    }
}
