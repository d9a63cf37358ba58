//! What one process's log of launches tells.

use crate::reporter::Reporter;
use protocol::device::{log, reports, Check, Hit, Text};
use protocol::Report;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A program whose launches follow each other faster than this is at work, and does not hang.
const STUCK: Duration = Duration::from_millis(250);

const CRASHES: [i32; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];

#[derive(Default)]
pub struct Process {
    /// By queue.
    fronts: BTreeMap<u32, Front>,
    has_new_interrupt: bool,
    /// The order of the last launch that was unfinished at an interrupt. A program may handle that
    /// and go on, and its later launches may take as long as they like.
    last_interrupted: Option<u64>,
    has_named_hang: bool,
}

/// A queue's oldest unfinished launch.
struct Front {
    order: u64,
    since: Instant,
    seen_for: Duration,
}

/// The checks in a log.
#[derive(Default)]
struct Checks {
    unfinished: Vec<Check>,
    finished: Vec<(Check, Vec<Hit>)>,
}

impl Process {
    pub fn interrupt(&mut self) {
        self.has_new_interrupt = true;
    }

    pub fn sample(&mut self, log: &log::Reader, reporter: &Reporter) {
        let (mut oldest, mut newest) = (BTreeMap::new(), None);
        for (entry, outcome) in log.slots() {
            if let Some((queue, order)) = entry.owner().filter(|_| !outcome.is_of(entry)) {
                oldest.entry(queue).and_modify(|it| *it = order.min(*it)).or_insert(order);
                newest = newest.max(Some(order));
            }
        }
        self.fronts.retain(|queue, front| oldest.get(queue) == Some(&front.order));
        for (queue, order) in oldest {
            let new = Front { order, since: Instant::now(), seen_for: Duration::ZERO };
            let front = self.fronts.entry(queue).or_insert(new);
            front.seen_for = front.since.elapsed();
        }
        if std::mem::take(&mut self.has_new_interrupt) {
            self.last_interrupted = newest;
        }
        self.name_interrupted(log, reporter);
    }

    fn name_interrupted(&mut self, log: &log::Reader, reporter: &Reporter) {
        if let Some(last) = self.last_interrupted {
            self.name_hang(log, last, "the program was interrupted", reporter);
        }
    }

    /// It names no launch whose order is after `last`.
    fn name_hang(&mut self, log: &log::Reader, last: u64, when: &str, reporter: &Reporter) {
        if self.has_named_hang {
            return;
        }
        let front = |queue| self.fronts.get(&queue).filter(|it| it.order <= last);
        let stuck = |queue| front(queue).map(|it| it.seen_for).filter(|&it| it >= STUCK);
        let Some(longest) = self.fronts.keys().filter_map(|&queue| stuck(queue)).max() else {
            return;
        };
        let checks = Checks::of(log);
        let mut running = reports::running(&checks.unfinished);
        running.retain(|check| stuck(check.position.queue).is_some());
        let mut notes =
            vec![format!("its queue had not moved on for {:.1} s", longest.as_secs_f64())];
        let predicate = match log.header().open_user_events.load(Relaxed) {
            0 => format!("was still running when {when}"),
            _ => {
                notes.push("a user event was still open, so it may never have started".into());
                format!("had not finished when {when}")
            }
        };
        if let Some(report) = reports::death(&running, &predicate, &notes, &log.texts()) {
            send(report, log, reporter);
            self.has_named_hang = true;
        }
    }

    /// `signal` has ended the process, as far as the command knows.
    pub fn end(mut self, log: &log::Reader, signal: Option<i32>, reporter: &Reporter) {
        let (header, checks, texts) = (log.header(), Checks::of(log), log.texts());
        if !log.is_alive {
            checks.report_overruns(log, reporter);
        }
        if header.has_faulted.load(Relaxed) != 0 {
            return;
        }
        let running = reports::running(&checks.unfinished);
        let kernel_crash = header.kernel_crash.load(Relaxed);
        if kernel_crash != 0 {
            let predicate = format!("crashed the process with {}", name(kernel_crash));
            if let Some(report) = reports::crash(&running, &predicate, &[], &texts) {
                return send(report, log, reporter);
            }
        }
        match signal {
            _ if self.has_named_hang => {}
            // The program may have jumped out of its handler, and lived to be interrupted.
            _ if header.host_crash.load(Relaxed) != 0 => self.name_interrupted(log, reporter),
            // The layer's handler did not run. It cannot when a kernel overflows its thread's stack.
            Some(signal) if CRASHES.contains(&signal) => {
                let predicate = format!("was running when the process died of {}", name(signal));
                let note = "it is not known whether the kernel crashed or the host's code".into();
                if let Some(report) = reports::death(&running, &predicate, &[note], &texts) {
                    send(Report { is_sure: false, ..report }, log, reporter);
                }
            }
            Some(libc::SIGABRT) | None => self.name_interrupted(log, reporter),
            Some(signal) => {
                self.name_interrupted(log, reporter);
                let when = format!("{} ended the process", name(signal));
                self.name_hang(log, u64::MAX, &when, reporter)
            }
        }
        if let Some(reason) = reports::left_unfinished(&running, &texts) {
            reporter.unchecked(&reason);
        }
    }
}

impl Checks {
    fn of(log: &log::Reader) -> Self {
        let mut checks = Self::default();
        for (entry, outcome) in log.slots() {
            let Some(check) = entry.read() else { continue };
            if outcome.is_of(entry) {
                let hits = outcome.hits(&check).collect();
                checks.finished.push((check, reports::distinct(hits)));
            } else {
                checks.unfinished.push(check);
            }
        }
        checks.finished.sort_by_key(|(check, _)| check.position.order);
        checks
    }

    fn report_overruns(&self, log: &log::Reader, reporter: &Reporter) {
        let mut texts = log.texts();
        let all = Vec::from_iter(self.finished.iter().map(|(it, _)| it).chain(&self.unfinished));
        for (check, hits) in &self.finished {
            for hit in hits {
                if check.launch().is_some() && texts.has_reported(&reports::key(hit, &[check])) {
                    continue;
                }
                let suspects = reports::suspects(check, hit, &all);
                let key = reports::key(hit, &suspects);
                if !texts.has_reported(&key) {
                    if let Some(report) = reports::overrun(check, hit, &suspects, &texts) {
                        send(report, log, reporter);
                    }
                    texts.0.push(Text::Reported(key));
                }
            }
        }
    }
}

fn send(report: Report, log: &log::Reader, reporter: &Reporter) {
    reporter.report(Report { pid: Some(log.pid()), ..report });
}

fn name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), String::from)
}
