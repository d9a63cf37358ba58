//! A checked function or a helper, which may refuse a call or make several. It gets one report,
//! and only if it fails in the end.

use crate::debug::order::Certainty;
use crate::debug::reports::{self, Detail, Finding, Header, Kind, Place, ReportData, StackMarker};
use crate::debug::rust_types::Type;
use crate::debug::system::{memory::has_room, thread};
use crate::{calls::Error, headers::*};
use alloc::{format, string::String, vec::Vec};
use core::{cell::Cell, marker::PhantomData, ptr::null};

/// With less memory than this, a report is one line.
const ROOM: usize = 64 << 20;

pub(in crate::debug) struct Scope {
    /// The OpenCL function that it stands for.
    pub function: &'static str,
    /// The Rust type of the program's own values in it.
    pub data: Option<Type>,
    pub mark: StackMarker,
    /// Whether it is the crate's own questions.
    pub is_silent: bool,
    /// Whether a released handle was reported, which its further calls would report again.
    pub has_reported_release: Cell<bool>,
    pub last_failure: Cell<Failure>,
}

#[derive(Default)]
pub(in crate::debug) struct Failure {
    pub causes: Vec<Detail>,
    /// Those of the raw call, if that is what failed.
    pub arguments: Option<Vec<String>>,
    /// Nothing if the crate has refused.
    pub call: Option<FailedPart>,
}

/// The raw call that has failed, with what its own report's [`Header`] would have.
pub(in crate::debug) struct FailedPart {
    pub place: Place,
    pub kernel: Option<String>,
    pub certainty: Certainty,
    pub needs_rust: bool,
}

std::thread_local!(static CURRENT: Cell<*const Scope> = const { Cell::new(null()) });

/// While this lasts, another scope or none is this thread's.
pub(in crate::debug) struct Entered<'a>(*const Scope, PhantomData<&'a Scope>);

pub(in crate::debug) fn enter(scope: Option<&Scope>) -> Entered<'_> {
    let scope = scope.map_or(null(), core::ptr::from_ref);
    Entered(CURRENT.try_with(|current| current.replace(scope)).unwrap_or(null()), PhantomData)
}

impl Entered<'_> {
    pub(in crate::debug) fn outer(&self) -> Option<&Scope> {
        // SAFETY: each `Entered` is a local variable, so that scope is still on this thread's stack.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        _ = CURRENT.try_with(|current| current.set(self.0));
    }
}

impl Scope {
    fn new(function: &'static str, data: Option<Type>, mark: StackMarker, is_silent: bool) -> Self {
        Self {
            function,
            data,
            mark,
            is_silent,
            has_reported_release: Cell::new(false),
            last_failure: Cell::default(),
        }
    }

    fn fail(&self, error: Error, arguments: &dyn Fn() -> Vec<String>) {
        let Some(_guard) = thread::enter() else { return };
        let (function, mut failure) = (self.function, self.last_failure.take());
        // A machine without a platform or a device is no mistake of the program's.
        if failure.call.is_none()
            && matches!(error, Error(CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR))
        {
            return;
        }
        if error == Error(CL_OUT_OF_HOST_MEMORY) && failure.causes.is_empty() && !has_room(ROOM) {
            reports::send(ReportData::new(Kind::Failure, function, Finding::failure(Some(error))));
            return;
        }
        let FailedPart { place, kernel, certainty, needs_rust } =
            failure.call.take().unwrap_or_else(|| {
                let place = Place::here(function, self.mark);
                FailedPart { place, kernel: None, certainty: Certainty::Sure, needs_rust: true }
            });
        reports::report(
            Header { kind: Kind::Failure, certainty, place: &place, kernel, needs_rust },
            || {
                failure.arguments.get_or_insert_with(arguments);
                failure.finding(Some(error))
            },
        );
    }
}

pub(crate) fn run<T>(
    function: &'static str,
    arguments: &dyn Fn() -> Vec<String>,
    data: Option<Type>,
    body: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    if enter(None).outer().is_some() {
        return body();
    }
    let scope = Scope::new(function, data, StackMarker::at(&function), false);
    let entered = enter(Some(&scope));
    let outcome = body();
    drop(entered);
    if let Err(error) = outcome {
        scope.fail(error, arguments);
    }
    outcome
}

pub(crate) fn silently<T>(body: impl FnOnce() -> T) -> T {
    let scope = Scope::new("clGetDeviceInfo", None, StackMarker::at(&body), true);
    let _entered = enter(Some(&scope));
    body()
}

/// Notes why the current scope is about to fail.
pub(crate) fn refuse(rule: &dyn Fn() -> String) {
    if let Some(scope) = enter(None).outer().filter(|scope| !scope.is_silent) {
        scope.last_failure.set(Failure::from(rule()));
    }
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self { causes: [cause.into()].into(), ..Self::default() }
    }
}

impl Failure {
    /// A function that only returns null has no `error`.
    pub(in crate::debug) fn finding(self, error: Option<Error>) -> Finding {
        let arguments = self.arguments.filter(|it| !it.is_empty());
        Finding::failure(error)
            .with(self.causes)
            .with(arguments.map(|it| format!("with {}", it.join(", "))))
    }
}
