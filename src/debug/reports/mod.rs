//! Reports, and their one way out: the filter, the limit on repeats, and a sink.

mod frames;

mod place;

mod finding;

mod report;

mod limit;
mod opencl_watch;

mod sinks;

pub(crate) use finding::{with_article, Detail, Finding};
pub(crate) use opencl_watch::{connect_to_opencl_watch, never_connect_to_opencl_watch};
pub(crate) use place::{ResolvedPlace, StackMarker, SCRIPT_FRAMES};
pub(crate) use sinks::{printed, with_last_failure, HOST};
pub use sinks::{set_reporter, Repeats, Sink};
pub(crate) use {frames::hide_own_library, limit::OF_A_LINE};
pub use {frames::Frame, place::Place, place::ScriptFrames, report::*};

use super::order::Certainty;
use super::system::environment::IS_STRICT;
use alloc::string::String;
use limit::{Admission, Key};
use sinks::Destination;

/// What is known of a report before its text is made, which is dear.
pub(crate) struct Header<'a> {
    pub kind: Kind,
    pub certainty: Certainty,
    pub place: &'a Place,
    pub kernel: Option<String>,
    /// Whether a layer below could not find it.
    pub needs_rust: bool,
}

/// Whether the checks look for what is only likely, and keep what they need for that. Whether it
/// is then shown is the filter's decision.
#[inline]
pub(crate) fn collects_suspicions() -> bool {
    *IS_STRICT || HOST.get().is_some()
}

/// As [`collects_suspicions`], for those that need a Rust type.
pub(crate) fn judges_likely_types() -> bool {
    collects_suspicions() || opencl_watch::link().is_some()
}

/// Whether `debug::leaks()` gives this report.
pub(crate) fn is_for_the_program(report: &ReportData) -> bool {
    report.is_sure || *IS_STRICT
}

/// Whether anyone would see such a report.
pub(crate) fn is_wanted(header: &Header<'_>) -> bool {
    Destination::all(header.kind, header.needs_rust).any(|destination| {
        let is_limited = !matches!(destination, Destination::Reporter(_));
        (header.certainty == Certainty::Sure || destination.shows_suspicions())
            && !(is_limited && limit::is_spent(&header.key()))
    })
}

/// Reports on a call. The caller holds no lock.
pub(crate) fn report(header: Header<'_>, finding: impl FnOnce() -> Finding) {
    if is_wanted(&header) {
        let Header { kind, certainty, place, kernel, needs_rust } = header;
        let (is_sure, at) = (certainty == Certainty::Sure, Some(Detail::at("", place)));
        send(ReportData {
            is_sure,
            kernel,
            needs_rust,
            at,
            ..ReportData::new(kind, place.function(), finding())
        });
    }
}

/// Says something to a person at the terminal that is not counted as a report.
pub(crate) fn remark(kind: Kind, function: &'static str, finding: Finding) {
    send(ReportData { is_remark: true, ..ReportData::new(kind, function, finding) });
}

/// What has become of a report.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Delivery {
    Printed,
    /// The reporter, the host or the command has it.
    Taken,
    /// It is a single leak, and the caller is to print one line for all such.
    Folded,
    Hidden,
}

/// The caller holds no lock.
pub(crate) fn send(report: ReportData) -> Delivery {
    let destinations = Destination::all(report.kind, report.needs_rust);
    destinations.fold(Delivery::Hidden, |_, it| send_to(it, report.clone()))
}

fn send_to(destination: Destination, mut report: ReportData) -> Delivery {
    if !destination.shows(&report) {
        return Delivery::Hidden;
    }
    match destination {
        Destination::Reporter(reporter) => {
            let report = Report(report);
            if !sinks::call_reporter(reporter, &report) {
                return Destination::fallback()
                    .map_or(Delivery::Hidden, |it| send_to(it, report.0));
            }
            Delivery::Taken
        }
        Destination::Host(sink) => {
            if sink.report(&report) == Repeats::Enough {
                limit::spend(&report);
            }
            Delivery::Taken
        }
        Destination::OpenclWatch(interface) => {
            if interface.hand_over(&report) {
                limit::spend(&report);
            }
            Delivery::Taken
        }
        Destination::StandardError if report.is_single_leak && !*IS_STRICT => Delivery::Folded,
        Destination::StandardError => {
            match limit::admit(&report) {
                Admission::Admitted => {}
                Admission::Last => report.is_last = true,
                Admission::Refused => return Delivery::Hidden,
            }
            sinks::print(report);
            Delivery::Printed
        }
    }
}

impl Header<'_> {
    fn key(&self) -> Key {
        Key::new(self.kind, self.certainty == Certainty::Sure, self.place, self.kernel.clone())
    }
}

/// Frees what the reports have kept.
pub(crate) fn clear() {
    frames::clear();
    limit::clear();
    sinks::clear();
}
