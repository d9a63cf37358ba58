//! The saved launches on their way: accepted, waiting, and replayed beside the program.

use super::findings::{self, Reported};
use super::oclgrind::Oclgrind;
use super::samples::{Sample, Samples};
use crate::reporter::Reporter;
use protocol::launch::{Candidate, Launch};
use protocol::Aim;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::{fs, mem};

pub struct Queue {
    oclgrind: Oclgrind,
    folder: PathBuf,
    reporter: Arc<Reporter>,
    state: Mutex<State>,
    has_work: Condvar,
    is_stopped: AtomicBool,
}

#[derive(Default)]
struct State {
    samples: Samples,
    reported: Reported,
    accepted: u64,
    /// Each by its folder.
    being_saved: BTreeMap<PathBuf, Sample>,
    waiting: VecDeque<(PathBuf, Sample)>,
    /// Those that wait or are being replayed, and how many of them are aimed at.
    unfinished: usize,
    unfinished_aims: usize,
    is_closed: bool,
}

impl Queue {
    pub fn new(oclgrind: Oclgrind, folder: &Path, aims: &[Aim], reporter: Arc<Reporter>) -> Self {
        // The guard zones may find an overrun long before the launch that is aimed at.
        aims.iter().for_each(|aim| reporter.hold_overruns(&aim.kernel));
        let state = Mutex::new(State { samples: Samples::new(aims), ..State::default() });
        let (has_work, is_stopped) = Default::default();
        Self { oclgrind, folder: folder.into(), reporter, state, has_work, is_stopped }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Gives the folder to save it in.
    pub fn offer(&self, candidate: Candidate) -> Option<PathBuf> {
        let mut state = Some(self.state()).filter(|state| !state.is_closed)?;
        let sample = state.samples.accept(candidate)?;
        state.accepted += 1;
        let folder = self.folder.join(format!("launch-{}", state.accepted));
        if let Err(error) = fs::create_dir(&folder) {
            state.samples.end(&sample, Some(format!("it could not be saved: {error}")));
            return None;
        }
        self.reporter.hold_overruns(&sample.candidate.kernel);
        state.being_saved.insert(folder.clone(), sample);
        Some(folder)
    }

    pub fn saved(&self, folder: PathBuf) {
        let mut state = self.state();
        if let Some(sample) = state.being_saved.remove(&folder) {
            state.unfinished += 1;
            state.unfinished_aims += usize::from(sample.is_aimed);
            state.waiting.push_back((folder, sample));
            self.has_work.notify_one();
        }
    }

    pub fn withdraw(&self, folder: &Path) {
        let mut state = self.state();
        if let Some(sample) = state.being_saved.remove(folder) {
            state.samples.withdraw(&sample);
            self.let_go(folder, &sample);
        }
    }

    pub fn not_saved(&self, kernel: String, reason: String, folder: Option<&Path>) {
        let mut state = self.state();
        match folder.and_then(|folder| state.being_saved.remove_entry(folder)) {
            Some((folder, sample)) => {
                state.samples.end(&sample, Some(reason));
                self.let_go(&folder, &sample);
            }
            None => state.samples.add_unsaved(kernel, reason),
        }
    }

    fn let_go(&self, folder: &Path, sample: &Sample) {
        _ = fs::remove_dir_all(folder);
        self.reporter.release_overruns(&sample.candidate.kernel);
    }

    /// Takes no more launches. A kernel may have killed its process before that could say "saved".
    pub fn close(&self) {
        let being_saved = {
            let mut state = self.state();
            state.is_closed = true;
            Vec::from_iter(state.being_saved.keys().cloned())
        };
        being_saved.into_iter().for_each(|folder| self.saved(folder));
    }

    /// How many launches are left, and whether one of them is aimed at.
    pub fn unfinished(&self) -> (usize, bool) {
        let state = self.state();
        (state.unfinished, state.unfinished_aims > 0)
    }

    /// What is left then ends at once, as not simulated.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn take_samples(&self) -> Samples {
        mem::take(&mut self.state().samples)
    }

    pub fn work(&self) -> ! {
        loop {
            let idle = self.has_work.wait_while(self.state(), |state| state.waiting.is_empty());
            let (folder, sample) = idle.unwrap().waiting.pop_front().expect("one that waits");
            let failure = self.simulate(&folder, &sample).err();
            self.let_go(&folder, &sample);
            if sample.is_aimed {
                self.reporter.release_overruns(&sample.candidate.kernel);
            }
            let mut state = self.state();
            state.samples.end(&sample, failure);
            state.unfinished -= 1;
            state.unfinished_aims -= usize::from(sample.is_aimed);
        }
    }

    /// What a replay finds before it fails is still reported.
    fn simulate(&self, folder: &Path, sample: &Sample) -> Result<(), String> {
        let launch = Launch::read(folder).map_err(|_| "its process ended before it was saved")?;
        if launch.device.address_bits != usize::BITS {
            return Err(format!("the device has addresses of {} bits", launch.device.address_bits));
        }
        let replay = self.oclgrind.replay(folder, &launch, sample.is_aimed, &self.is_stopped);
        let replay = replay.map_err(|error| format!("{error:#}"))?;
        for finding in findings::of(&launch, &replay)? {
            if finding.may_be_fatal() {
                self.reporter.explain_death(launch.pid, &launch.kernel, sample.candidate.number);
            }
            if self.state().reported.is_new(&finding) {
                self.reporter.report_simulated(finding.report, &finding.overruns);
            }
        }
        let kernel = &launch.kernel;
        if replay.log.is_cut_short {
            self.reporter
                .unchecked(&format!("further mistakes in kernel `{kernel}`, which has so many"));
        }
        if replay.has_skipped_races && replay.failure.is_none() {
            let reason =
                format!("races in kernel `{kernel}`, since its memory is too large for that");
            self.reporter.unchecked(&reason);
        }
        replay.failure.map_or(Ok(()), Err)
    }
}
