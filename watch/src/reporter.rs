//! The one way out for all reports: filter, limit, output and count.

use crate::filter::{Filter, Verdict};
use crate::output::{self, JsonFile, ReportLine};
use crate::overruns::Overruns;
use crate::repeats::{Repeats, Turn};
use crate::summary::{count, Summary, NOTHING_WATCHED};
use anyhow::Result;
use protocol::channel::{self, Answer, Message};
use protocol::{printable, Counters, Kind, Report};
use std::{path::PathBuf, sync::Mutex};

pub struct Reporter {
    filter: Filter,
    /// The folder of the command that this one runs within. That learns all that this one does.
    outer: Option<PathBuf>,
    overruns: Mutex<Overruns>,
    /// `None` once the summary is printed.
    state: Mutex<Option<State>>,
}

struct State {
    json: Option<JsonFile>,
    repeats: Repeats,
    summary: Summary,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Program,
    /// It has printed the report, and limited its repeats.
    InnerCommand,
    /// It reports each mistake once.
    Simulator,
}

impl Reporter {
    pub fn new(filter: Filter, json: Option<JsonFile>, outer: Option<PathBuf>) -> Self {
        let state = State { json, repeats: Repeats::default(), summary: Summary::default() };
        Self { filter, outer, overruns: Mutex::default(), state: Mutex::new(Some(state)) }
    }

    pub fn report(&self, report: Report) -> Answer {
        let Some(report) = self.overruns.lock().unwrap().pass(report) else { return Answer::Noted };
        if self.overruns.lock().unwrap().is_explained(&report) {
            let headline = report.text.lines().next().unwrap_or_default();
            self.note(&format!("{}: see its report", headline.trim_start_matches("OpenCL: ")));
            return Answer::Noted;
        }
        self.take(report, Origin::Program)
    }

    /// If that launch crashes or faults, the summary says so in place of a second report.
    pub fn explain_death(&self, pid: u32, kernel: &str, number: u64) {
        self.overruns.lock().unwrap().add_wrong_launch(pid, kernel, number);
    }

    /// `overruns` are the arguments outside which the kernel has written.
    pub fn report_simulated(&self, report: Report, overruns: &[u32]) {
        if self.overruns.lock().unwrap().pass_simulated(&report, overruns) {
            self.take(report, Origin::Simulator);
        }
    }

    /// Holds the reports of a kernel's overruns and crashes back, until each hold is released.
    pub fn hold_overruns(&self, kernel: &str) {
        self.overruns.lock().unwrap().hold(kernel);
    }

    pub fn release_overruns(&self, kernel: &str) {
        let held = self.overruns.lock().unwrap().release(kernel);
        held.into_iter().for_each(|report| _ = self.report(report));
    }

    /// Counts a report that a command within this one has printed.
    pub fn report_printed(&self, report: Report) -> Answer {
        self.take(report, Origin::InnerCommand)
    }

    fn take(&self, report: Report, origin: Origin) -> Answer {
        let was_printed = origin == Origin::InnerCommand;
        let mut state = self.state.lock().unwrap();
        let Some(State { json, repeats, summary }) = &mut *state else { return Answer::Enough };
        if report.kind == Kind::Call {
            output::print(&report.text, output::PLAIN);
            return Answer::Noted;
        }
        let verdict = self.filter.judge(&report);
        let turn = match origin {
            Origin::Program => repeats.take_turn(&report, verdict),
            Origin::InnerCommand | Origin::Simulator => Turn::Early,
        };
        match (&turn, verdict) {
            (Turn::TooLate, Verdict::AllowedThisTime) => return Answer::Noted,
            (Turn::TooLate, _) => return Answer::Enough,
            (_, Verdict::Error) => summary.errors += 1,
            (_, Verdict::Warning) => summary.warnings += 1,
            (_, Verdict::HiddenSuspicion) => summary.hidden_suspicions += 1,
            (_, Verdict::FoldedLeak) => summary.folded_leaks += 1,
            (_, Verdict::Allowed | Verdict::AllowedThisTime) => summary.allowed += 1,
        }
        let (is_error, is_shown) =
            (verdict == Verdict::Error, matches!(verdict, Verdict::Error | Verdict::Warning));
        if is_shown {
            if let Some(json) = json {
                json.write(&ReportLine::new(&report, is_error));
            }
            if !was_printed {
                let last =
                    if turn == Turn::Last { "\n  further repeats are not shown" } else { "" };
                let style = if is_error { output::ERROR } else { output::WARNING };
                output::print(&format!("{}{last}", report.text), style);
            }
        }
        self.tell_outer(match is_shown || was_printed {
            true => Message::Printed(report),
            false => Message::Report(report),
        });
        Answer::Noted
    }

    /// Adds to the summary's list of what was not checked.
    pub fn unchecked(&self, reason: &str) {
        self.tell_outer(Message::Unchecked(reason.into()));
        if !self.filter.allows_unchecked(reason) {
            self.with_summary(|summary| summary.add_unchecked(&printable(reason)));
        }
    }

    /// Adds a line to the summary.
    pub fn note(&self, note: &str) {
        self.with_summary(|summary| summary.notes.push(note.into()));
    }

    fn with_summary(&self, change: impl FnOnce(&mut Summary)) {
        if let Some(state) = &mut *self.state.lock().unwrap() {
            change(&mut state.summary);
        }
    }

    fn tell_outer(&self, message: Message) {
        if let Some(folder) = &self.outer {
            _ = channel::ask(folder, &message);
        }
    }

    /// Prints the summary, after which nothing is printed. Gives whether the run has failed.
    pub fn finish(&self, counters: &Counters) -> Result<bool> {
        let held = self.overruns.lock().unwrap().release_all();
        held.into_iter().for_each(|report| _ = self.report(report));
        let (calls, launches) = (counters.calls(), counters.launches());
        if let Some(outer) = self.outer.as_deref().and_then(|it| Counters::open(it).ok()) {
            outer.add(calls, launches);
        }
        if let lost @ 1.. = counters.lost_messages() {
            let reports = count(lost, "report", "reports");
            self.unchecked(&format!("{reports} that a process could not send"));
        }
        if let running @ 1.. = counters.unfinished_processes() {
            let processes = count(running, "process", "processes");
            self.unchecked(&format!("the leaks of {processes} that did not reach a normal exit"));
        }

        let State { json, mut summary, .. } = self.state.lock().unwrap().take().expect("one end");
        (summary.calls, summary.launches) = (calls, launches);
        if calls == 0 {
            summary.unchecked = vec![NOTHING_WATCHED.into()];
        }
        if self.filter.denies_unchecked() && !summary.unchecked.is_empty() {
            summary.errors += 1;
        }
        output::print(&summary.to_string(), output::SUMMARY);
        if let Some(mut json) = json {
            json.write(&summary.to_json());
            json.close()?;
        }
        Ok(summary.errors > 0 || calls == 0)
    }
}
