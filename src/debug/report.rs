//! Reports, and where they go.

use super::{place::Place, sync::lock};
use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use core::{cell::Cell, fmt};
use std::io::Write;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::Mutex;

/// What a [`Report`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A call has failed, or the crate has refused it.
    Failure,
    /// The checked `clSetKernelArg` got a value of another type than the kernel's argument.
    Argument,
    /// An object was used or released after its last release, or an allocation was freed twice.
    Released,
    /// A core function is newer than its object's platform.
    Version,
    /// Objects or allocations are still held.
    Leak,
    /// A call was made, and `OPENCL_TRACE` is 1.
    Call,
}

/// One finding. `Display` and `Debug` give its text, which starts with `OpenCL: ` and has several
/// lines. The text is for a person, and may change.
#[derive(Clone)]
pub struct Report {
    kind: Kind,
    function: &'static str,
    text: String,
}

impl Report {
    pub(super) fn new(
        kind: Kind,
        function: &'static str,
        headline: &str,
        details: &[String],
    ) -> Self {
        let lines = details.iter().flat_map(|detail| detail.lines());
        let text = format!(
            "OpenCL: {headline}{}",
            String::from_iter(lines.flat_map(|line| ["\n  ", line]))
        );
        Self { kind, function, text }
    }

    /// What it is about.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The C name of the function that was called, or for a leak of the one that made the objects.
    /// A helper counts as the function that it stands for: `queue::read` as `clEnqueueReadBuffer`.
    pub fn function(&self) -> &'static str {
        self.function
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

type Reporter = Arc<dyn Fn(&Report) + Send + Sync>;

static REPORTER: Mutex<Option<Reporter>> = Mutex::new(None);

std::thread_local!(static IS_IN_REPORTER: Cell<bool> = const { Cell::new(false) });

/// Gives every report to `reporter`, in place of standard error and of any earlier reporter.
///
/// It runs on the thread of the call, which may be a driver's. It may call OpenCL; reports about
/// those calls go to standard error. At exit it gets the leaks, and its calls then give
/// `CL_INVALID_OPERATION`, since the driver may be gone. If it panics, the report goes to standard
/// error and the program goes on.
///
/// To fail a test run, a reporter may call `std::process::exit`, but not for a [`Kind::Leak`]: the
/// process is then exiting already, and would abort. Call [`leaks`](super::leaks()) before the end instead.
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
    let _earlier = lock(&REPORTER).replace(Arc::new(reporter));
}

/// Reports on the call that is being made.
pub(super) fn report(kind: Kind, function: &'static str, headline: &str, mut details: Vec<String>) {
    let site = Place::with_depth(function, usize::MAX).site();
    details.push(format!("at {}{}", site.name, site.stack.replace("\n  ", "\n")));
    let report = Report::new(kind, function, headline, &details);
    deliver(&report, || {
        kind == Kind::Call || is_among_the_first((kind as u8, site.name, site.addresses))
    });
}

/// Gives the report to the reporter. If that does not take it, prints it unless it is stale.
pub(super) fn deliver(report: &Report, is_fresh: impl FnOnce() -> bool) {
    let reporter = lock(&REPORTER).clone();
    let is_taken =
        reporter.is_some_and(|reporter| match IS_IN_REPORTER.try_with(|it| it.replace(true)) {
            // Or a reporter that calls OpenCL would never end. Its trace is of no interest.
            Ok(true) => report.kind == Kind::Call,
            _ => {
                let outcome = catch_unwind(AssertUnwindSafe(|| reporter(report)));
                _ = IS_IN_REPORTER.try_with(|it| it.set(false));
                outcome.is_ok()
            }
        });
    if !is_taken && is_fresh() {
        // Not `eprintln!`, which panics where nobody listens, and which a test's harness would hide.
        _ = std::io::stderr().write_all(format!("{report}\n").as_bytes());
    }
}

/// A kind of report, and its site.
type Source = (u8, String, Vec<usize>);

fn is_among_the_first(source: Source) -> bool {
    static PRINTED: Mutex<BTreeMap<Source, u8>> = Mutex::new(BTreeMap::new());
    let mut printed = lock(&PRINTED);
    let count = printed.entry(source).or_default();
    *count = count.saturating_add(1);
    *count <= 3
}
