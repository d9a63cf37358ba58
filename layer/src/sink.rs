//! Passes what the debug mode finds on to the command.

use crate::command::{self, Link, Repeats};
use crate::handed_over;
use libopencl_sys::debug::__private::host::{self, ReportData, Sink, Summary};
use libopencl_sys::debug::Kind;
use protocol::Report;

impl Sink for Link {
    fn report(&self, report: &ReportData) -> Repeats {
        let kind = kind(report.kind);
        if kind == protocol::Kind::Failure && crate::device::failure_follows_from_fault() {
            return Repeats::Wanted;
        }
        // A line of the trace is neither filtered nor limited, and places are dear.
        let places = if kind == protocol::Kind::Call { Vec::new() } else { report.places() };
        let report = Report {
            kind,
            is_sure: report.is_sure,
            function: Some(report.function.into()),
            kernel: report.kernel.clone(),
            text: report.to_string(),
            places: places.into_iter().map(command::frames).collect(),
            pid: None,
            is_single_leak: report.is_single_leak,
            overrun_argument: None,
            fatal_launch: None,
        };
        handed_over::answer_to(&report).unwrap_or_else(|| Link::report(self, report))
    }

    fn call(&self, is_launch: bool) {
        handed_over::start_call();
        self.counters().add(1, is_launch.into());
    }

    fn blind_spot(&self, reason: &'static str) {
        self.unchecked(reason);
    }
}

fn kind(kind: Kind) -> protocol::Kind {
    match kind {
        Kind::Failure => protocol::Kind::Failure,
        Kind::Argument => protocol::Kind::Argument,
        Kind::Released => protocol::Kind::Released,
        Kind::Version => protocol::Kind::Version,
        Kind::Leak => protocol::Kind::Leak,
        Kind::Call => protocol::Kind::Call,
        Kind::Race => protocol::Kind::Race,
        Kind::Mapped => protocol::Kind::Mapped,
        _ => protocol::Kind::Suspicion,
    }
}

/// The command's sink, if there is a command.
pub fn start() -> Option<&'static dyn Sink> {
    let link = command::link()?;
    link.counters().add_start();
    Some(link)
}

/// The command has one summary for all processes. By hand, each ends with its own line.
pub fn at_end(summary: &Summary) {
    match command::link() {
        Some(link) => link.counters().add_end(),
        None => host::write_stderr(format_args!("{summary}\n")),
    }
}
