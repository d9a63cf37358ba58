//! Reports: their text, their places, and where they go.

mod frames;
mod limit;
mod place;
mod report;

pub(crate) use report::{with_article, Finding};
pub use report::{Kind, Report};
pub(crate) use {frames::hide_own_library, limit::OF_A_LINE, place::*};

use super::system::{lock, stderr, thread};
use alloc::{format, string::String, sync::Arc};
use core::cell::Cell;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use limit::Turn;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::Mutex;

type Reporter = Arc<dyn Fn(&Report) + Send + Sync>;

static REPORTER: Mutex<Option<Reporter>> = Mutex::new(None);
/// How many reports were printed, less those of a trace.
pub(crate) static PRINTED: AtomicUsize = AtomicUsize::new(0);
/// The headline and the place of the last failure that was printed.
pub(crate) static LAST_FAILURE: Mutex<Option<[String; 2]>> = Mutex::new(None);

std::thread_local!(static IS_IN_REPORTER: Cell<bool> = const { Cell::new(false) });

/// Gives every report to `reporter`, in place of standard error and of any earlier reporter.
///
/// It runs on the thread of the call, which may be a driver's. It may call OpenCL; reports about
/// those calls go to standard error. At exit it gets the leaks, and its calls then give
/// `CL_INVALID_OPERATION`, since the driver may be gone. If it panics, the report goes to standard
/// error and the program goes on, unless that is built with `panic = "abort"`.
///
/// To fail a test run, a reporter may call `std::process::exit`, but not for a [`Kind::Leak`]: the
/// process may be exiting already, and would abort. Call [`leaks`](super::leaks()) before the end instead.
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
    let _earlier = thread::enter().map(|_visit| lock(&REPORTER).replace(Arc::new(reporter)));
}

pub(crate) fn has_reporter() -> bool {
    lock(&REPORTER).is_some()
}

/// Whether anyone would see a report of this kind from this place.
pub(crate) fn is_wanted(kind: Kind, place: &Place) -> bool {
    has_reporter() || !limit::is_spent(kind, place)
}

/// Reports on the call at `place`. The caller holds no lock.
pub(crate) fn report(kind: Kind, place: &Place, finding: impl FnOnce() -> Finding) {
    if !is_wanted(kind, place) {
        return;
    }
    let site = place.site();
    let mut finding = finding().with([site.describe()]);
    if offer(&Report::new(kind, place.function, &finding)) {
        return;
    }
    if kind == Kind::Failure {
        *lock(&LAST_FAILURE) = Some([finding.headline.clone(), site.describe()]);
    }
    match if kind == Kind::Call { Turn::Early } else { limit::take_turn(kind, place, site) } {
        Turn::Early => {}
        Turn::Last => finding.details.push("further reports like this one are left out".into()),
        Turn::TooLate => return,
    }
    print(&Report::new(kind, place.function, &finding));
}

/// Gives the report to the reporter, and says whether that took it.
pub(crate) fn offer(report: &Report) -> bool {
    let Some(reporter) = lock(&REPORTER).clone() else { return false };
    if IS_IN_REPORTER.try_with(|it| it.replace(true)) == Ok(true) {
        // Or a reporter that calls OpenCL would never end. Its trace is of no interest.
        return report.kind() == Kind::Call;
    }
    let outcome = thread::call_out(|| catch_unwind(AssertUnwindSafe(move || reporter(report))));
    _ = IS_IN_REPORTER.try_with(|it| it.set(false));
    outcome.is_ok()
}

pub(crate) fn print(report: &Report) {
    PRINTED.fetch_add((report.kind() != Kind::Call).into(), Relaxed);
    say(report);
}

/// Prints what is not counted as a report.
pub(crate) fn say(text: &Report) {
    let whole = format!("{text}\n");
    stderr::write(format_args!("{whole}"));
}

/// Frees what the reports have kept.
pub(crate) fn clear() {
    frames::clear();
    limit::clear();
    *lock(&LAST_FAILURE) = None;
}
