//! The command's side of the checks on the device. It follows each process's log of launches, and
//! reports what the process no longer can: the launch that hangs or crashed, and the last overruns.

mod process;

use crate::reporter::Reporter;
use process::Process;
use protocol::device::{log, Gap};
use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::{fs, thread, time::Duration};

const INTERVAL: Duration = Duration::from_millis(50);

pub struct Monitor {
    folder: PathBuf,
    /// The command's own, of which alone it learns how it has ended.
    child: u32,
    reporter: Arc<Reporter>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By the path of its log.
    processes: BTreeMap<PathBuf, Process>,
    /// Of the processes that have ended.
    gaps: [u64; Gap::ALL.len()],
}

impl Monitor {
    pub fn start(folder: &Path, child: u32, reporter: Arc<Reporter>) -> Arc<Self> {
        let monitor =
            Arc::new(Self { folder: folder.into(), child, reporter, state: Mutex::default() });
        let polled = monitor.clone();
        thread::spawn(move || loop {
            thread::sleep(INTERVAL);
            polled.poll();
        });
        monitor
    }

    /// Notes how far each process has come, and reports on those that have ended.
    fn poll(&self) {
        let mut state = self.state.lock().unwrap();
        for (path, log) in self.logs() {
            if log.is_alive {
                state.processes.entry(path).or_default().sample(&log, &self.reporter);
            } else if log.pid() != self.child {
                state.close(&path, log, None, &self.reporter);
            }
        }
    }

    /// A signal asks the program to end. A launch that is stuck now, or stays so, is reported.
    pub fn interrupt(&self) {
        self.state.lock().unwrap().processes.values_mut().for_each(Process::interrupt);
        self.poll();
    }

    /// `status` is the child's.
    pub fn finish(&self, status: ExitStatus) {
        let mut state = self.state.lock().unwrap();
        for (path, log) in self.logs() {
            let signal = status.signal().filter(|_| log.pid() == self.child);
            state.close(&path, log, signal, &self.reporter);
        }
        for gap in Gap::ALL {
            if let count @ 1.. = state.gaps[gap as usize] {
                self.reporter.unchecked(&gap.describe(count));
            }
        }
    }

    fn logs(&self) -> impl Iterator<Item = (PathBuf, log::Reader)> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|it| it.path());
        paths
            .filter(|path| path.extension().is_some_and(|it| it == log::EXTENSION))
            .filter_map(|path| log::Reader::open(&path).map(|log| (path, log)))
    }
}

impl State {
    fn close(&mut self, path: &Path, log: log::Reader, signal: Option<i32>, reporter: &Reporter) {
        self.processes.remove(path).unwrap_or_default().end(&log, signal, reporter);
        for (sum, count) in self.gaps.iter_mut().zip(&log.header().gaps) {
            *sum = sum.saturating_add(count.load(Relaxed));
        }
        log.remove();
    }
}
