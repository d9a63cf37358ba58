//! Collects the reports of feature `debug`, and holds each to the line of its mistake.

use libopencl_sys::debug::{self, Kind, Report};
use std::panic::Location;
use std::sync::Mutex;

static REPORTS: Mutex<Vec<Report>> = Mutex::new(Vec::new());

pub fn listen() {
    debug::set_reporter(|report| REPORTS.lock().unwrap().push(report.clone()));
}

/// The caller's file and line, as a report ends with them.
#[track_caller]
pub fn here() -> String {
    format!("{}:{}", Location::caller().file(), Location::caller().line())
}

/// What a call gives, and the place of that call, which starts on the same line.
#[track_caller]
pub fn placed<T>(value: T) -> (T, String) {
    (value, here())
}

/// The reports since the last time. The call that is its argument starts on the same line.
#[track_caller]
pub fn seen<T>(_outcome: T) -> Seen {
    Seen { reports: std::mem::take(&mut REPORTS.lock().unwrap()), place: here() }
}

#[must_use]
pub struct Seen {
    pub reports: Vec<Report>,
    place: String,
}

impl Seen {
    /// For a report whose place is an earlier call's.
    pub fn at(self, place: &str) -> Self {
        Self { place: place.into(), ..self }
    }

    #[track_caller]
    pub fn is_nothing(&self) {
        assert!(self.reports.is_empty(), "{:#?}", self.reports);
    }

    #[track_caller]
    pub fn is_failure(&self, function: &str, parts: &[&str]) {
        assert_eq!(self.reports.len(), 1, "{:#?}", self.reports);
        self.is(Kind::Failure, function, parts);
    }

    /// One report of this kind, with each of `parts`. The driver may then have refused the call.
    #[track_caller]
    pub fn is(&self, kind: Kind, function: &str, parts: &[&str]) {
        let [report, rest @ ..] = &self.reports[..] else { panic!("no report") };
        assert_eq!((report.kind(), report.function()), (kind, function), "{report}");
        assert!(rest.len() < 2 && rest.iter().all(|it| it.kind() == Kind::Failure), "{rest:#?}");
        let text = report.to_string();
        assert!(text.starts_with(&format!("OpenCL: {function}")), "{text}");
        kit::assert_contains(&text, parts);
        let mut places = text.lines().filter_map(|line| line.strip_prefix("  at "));
        assert!(places.any(|it| it.ends_with(&self.place)), "not at {}:\n{text}", self.place);
    }
}
