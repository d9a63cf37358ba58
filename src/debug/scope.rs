//! A checked function or a helper, which may refuse a call or make several. It gets one report,
//! and only if it fails in the end.

use super::report::{report, Kind};
use crate::{calls::Error, headers::*};
use alloc::{format, string::String, vec::Vec};
use core::{cell::Cell, hint::black_box, marker::PhantomData, ptr::null};
use std::io::{stderr, Write};

pub(super) struct Scope {
    /// The OpenCL function that it stands for.
    pub function: &'static str,
    /// The Rust type of the program's own values in it, or nothing.
    pub data: &'static str,
    /// Whether it is the crate's own questions.
    pub is_silent: bool,
    /// Whether a released handle was reported, which its further calls would report again.
    pub has_told: Cell<bool>,
    pub last_failure: Cell<Failure>,
}

#[derive(Default)]
pub(super) struct Failure {
    pub causes: Vec<String>,
    /// Those of the raw call, if that is what failed.
    pub arguments: Option<Vec<String>>,
}

// A pointer, since a value with a destructor would be gone in an exit handler, and would keep a
// library from being unloaded.
std::thread_local!(static CURRENT: Cell<*const Scope> = const { Cell::new(null()) });

/// While this lasts, another scope or none is this thread's.
pub(super) struct Entered<'a>(*const Scope, PhantomData<&'a Scope>);

pub(super) fn enter(scope: Option<&Scope>) -> Entered<'_> {
    let scope = scope.map_or(null(), core::ptr::from_ref);
    Entered(CURRENT.try_with(|current| current.replace(scope)).unwrap_or(null()), PhantomData)
}

impl Entered<'_> {
    pub(super) fn outer(&self) -> Option<&Scope> {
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
    fn new(function: &'static str, data: &'static str, is_silent: bool) -> Self {
        Self {
            function,
            data,
            is_silent,
            has_told: Cell::new(false),
            last_failure: Cell::default(),
        }
    }
}

pub(crate) fn run<T>(
    function: &'static str,
    arguments: &dyn Fn() -> Vec<String>,
    data: &'static str,
    body: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    if enter(None).outer().is_some() {
        return body();
    }
    let scope = Scope::new(function, data, false);
    let entered = enter(Some(&scope));
    let outcome = body();
    drop(entered);
    if let Err(error) = outcome {
        let mut failure = scope.last_failure.take();
        if error == Error(CL_OUT_OF_HOST_MEMORY) && failure.causes.is_empty() && !has_room() {
            _ = writeln!(stderr(), "OpenCL: {function} failed with {error}");
            return outcome;
        }
        failure.arguments.get_or_insert_with(arguments);
        failure.report(function, Some(error));
    }
    outcome
}

/// Whether there is memory to read the program's symbols. An allocation that fails there aborts.
fn has_room() -> bool {
    black_box(Vec::<u8>::new()).try_reserve_exact(64 << 20).is_ok()
}

pub(crate) fn silently<T>(body: impl FnOnce() -> T) -> T {
    let scope = Scope::new("clGetDeviceInfo", "", true);
    let _entered = enter(Some(&scope));
    body()
}

/// Notes why the current scope is about to fail.
pub(crate) fn refuse(rule: &dyn Fn() -> String) {
    if let Some(scope) = enter(None).outer().filter(|scope| !scope.is_silent) {
        scope.last_failure.set(Failure::from(rule()));
    }
}

/// A machine without a platform or a device is no mistake of the program's.
pub(super) fn is_none_found(error: Option<Error>) -> bool {
    matches!(error, Some(Error(CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR)))
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self { causes: [cause].into(), arguments: None }
    }
}

impl Failure {
    /// A function that only returns null has no `error`.
    pub(super) fn report(self, function: &'static str, error: Option<Error>) {
        if is_none_found(error) {
            return;
        }
        let headline = match error {
            Some(error) => format!("{function} failed with {error}"),
            None => format!("{function} failed: it gave null"),
        };
        let (mut details, arguments) = (self.causes, self.arguments.unwrap_or_default());
        details.extend((!arguments.is_empty()).then(|| format!("with {}", arguments.join(", "))));
        report(Kind::Failure, function, &headline, details);
    }
}
