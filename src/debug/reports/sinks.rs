//! Where reports go: to the program's reporter, to a host, or else to standard error.

use super::finding::{Detail, Finding};
use super::opencl_watch::{self, Interface};
use super::report::{Kind, Report, ReportData};
use crate::debug::system::{environment::IS_STRICT, lock, stderr, thread};
use alloc::{string::String, sync::Arc};
use core::cell::Cell;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Mutex, OnceLock};

/// What a host gives the mode in place of standard error. Suspicions are then always collected, and
/// the host decides what is shown. No lock of the mode's is held in these calls.
pub trait Sink: Sync {
    /// Takes a report.
    fn report(&self, report: &ReportData) -> Repeats;

    /// Counts a call of the program's.
    fn call(&self, is_launch: bool);

    /// Takes what the mode could not check, the first time for each reason.
    fn blind_spot(&self, reason: &'static str);
}

/// Whether a [`Sink`] wants further reports of the same kind, certainty and kernel from the same stack.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeats {
    /// It gets them.
    Wanted,
    /// The mode may leave them out.
    Enough,
}

type Reporter = Arc<dyn Fn(&Report) + Send + Sync>;

pub(crate) static HOST: OnceLock<&'static dyn Sink> = OnceLock::new();
static REPORTER: Mutex<Option<Reporter>> = Mutex::new(None);
/// How many reports were printed, less those of a trace.
static PRINTED: AtomicU64 = AtomicU64::new(0);
/// The last failure among those, after how many others it came.
static LAST_FAILURE: Mutex<Option<(u64, ReportData)>> = Mutex::new(None);

std::thread_local!(static IS_IN_REPORTER: Cell<bool> = const { Cell::new(false) });

/// Gives every report to `reporter`, in place of standard error and of any earlier reporter.
///
/// It runs on the thread of the call, which may be a driver's. It may call OpenCL; reports about
/// those calls go to standard error. At exit it gets the leaks, and its calls then give
/// `CL_INVALID_OPERATION`, since the driver may be gone. If it panics, the report goes to standard
/// error and the program goes on, unless that is built with `panic = "abort"`.
///
/// To fail a test run, a reporter may call `std::process::exit`, but not for a [`Kind::Leak`]: the
/// process may be exiting already, and would abort. Call [`leaks`](crate::debug::leaks()) before the end instead.
///
/// ```
/// use libopencl_sys::debug::{self, Kind};
///
/// debug::set_reporter(|report| match report.kind() {
///     Kind::Leak | Kind::Call => {}
///     _ => println!("{report}"),
/// });
/// ```
pub fn set_reporter(reporter: impl Fn(&Report) + Send + Sync + 'static) {
    // Dropping the earlier one runs the user's code, so it comes after the lock.
    let _earlier = thread::enter().map(|_guard| lock(&REPORTER).replace(Arc::new(reporter)));
}

pub(super) enum Destination {
    Reporter(Reporter),
    Host(&'static dyn Sink),
    OpenclWatch(&'static Interface),
    StandardError,
}

impl Destination {
    /// Where such a report goes now. That is one of them, but the command needs its reports even
    /// from a program that has a reporter.
    pub(super) fn all(kind: Kind, needs_rust: bool) -> impl Iterator<Item = Self> {
        // Or a reporter that calls OpenCL would never end.
        let is_busy = kind != Kind::Call && is_in_reporter();
        let reporter = lock(&REPORTER).clone().filter(|_| !is_busy);
        let watcher = opencl_watch::link().filter(|_| needs_rust).map(Self::OpenclWatch);
        watcher.into_iter().chain(reporter.map(Self::Reporter).or_else(Self::fallback))
    }

    /// For what no reporter takes. The command prints its own reports.
    pub(super) fn fallback() -> Option<Self> {
        opencl_watch::link()
            .is_none()
            .then(|| HOST.get().map_or(Self::StandardError, |&sink| Self::Host(sink)))
    }

    pub(super) fn shows_suspicions(&self) -> bool {
        *IS_STRICT || matches!(self, Self::Host(_) | Self::OpenclWatch(_))
    }

    /// The filter.
    pub(super) fn shows(&self, report: &ReportData) -> bool {
        let is_trace = report.kind == Kind::Call;
        let is_wanted = match self {
            // The trace of a reporter's own calls is of no interest.
            Self::Reporter(_) => !(report.is_remark || is_trace && is_in_reporter()),
            Self::Host(_) => !report.is_remark || is_trace,
            Self::OpenclWatch(_) | Self::StandardError => true,
        };
        is_wanted && (report.is_sure || self.shows_suspicions())
    }
}

fn is_in_reporter() -> bool {
    IS_IN_REPORTER.try_with(Cell::get) == Ok(true)
}

/// Says whether it has returned, and not panicked.
pub(super) fn call_reporter(reporter: Reporter, report: &Report) -> bool {
    _ = IS_IN_REPORTER.try_with(|it| it.set(true));
    let outcome = thread::call_out(|| catch_unwind(AssertUnwindSafe(move || reporter(report))));
    _ = IS_IN_REPORTER.try_with(|it| it.set(false));
    outcome.is_ok()
}

pub(super) fn print(report: ReportData) {
    stderr::write(format_args!("{report}\n"));
    if !report.is_remark && report.kind != Kind::Call {
        let earlier = PRINTED.fetch_add(1, Relaxed);
        if report.shown_kind() == Kind::Failure {
            *lock(&LAST_FAILURE) = Some((earlier, report));
        }
    }
}

pub(crate) fn printed() -> u64 {
    PRINTED.load(Relaxed)
}

/// Adds the headline and the place of the last failure that was printed, unless that is among the
/// first `skipped` reports.
pub(crate) fn with_last_failure(finding: Finding, skipped: u64) -> Option<Finding> {
    let (_, failure) = lock(&LAST_FAILURE).take().filter(|&(earlier, _)| earlier >= skipped)?;
    let mut headline = String::new();
    failure.write_headline(&mut headline).ok()?;
    Some(finding.with([Detail::from(headline)]).with(failure.at))
}

pub(super) fn clear() {
    *lock(&LAST_FAILURE) = None;
}
