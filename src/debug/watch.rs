//! What happens around each call.

use super::call::{current, scope, Call, Outcome, Pass};
use super::checks::Checks;
use super::driver::{Driver, BELOW};
use super::functions::{Function, Returns, Role};
use super::system::{thread, word::read};
use super::{
    process,
    record::blind_spots,
    reports::{self, StackMarker},
};
use crate::calls::{error_name, Error};
use crate::headers::*;
use alloc::{string::String, vec::Vec};
use core::cell::{Cell, OnceCell};

/// Makes a call of `function` with `words` through `pass`, and gives its result.
///
/// # Safety
/// The words are what the function asks for.
#[inline(never)]
pub(crate) unsafe fn watch(
    function: &Function<'_>,
    is_provided: bool,
    words: &mut [u64],
    pass: Pass<'_>,
) -> u64 {
    let words = Cell::from_mut(words).as_slice_of_cells();
    let Some(guard) = thread::enter() else { return pass(words).unwrap_or(0) };
    process::count_call(function.is_launch());
    let spare = Cell::new(CL_SUCCESS);
    supply_outputs(function, words, spare.as_ptr() as usize as u64);
    // A callback that runs during the call, and the mode's questions, are no part of a scope.
    let entered = scope::enter(None);
    let scope = entered.outer();
    let mut call = Call {
        function,
        words,
        is_provided,
        pass,
        driver: Driver(&BELOW),
        scope,
        is_nested: guard.is_nested(),
        handles: Vec::new(),
        unknown_handles: Vec::new(),
        mark: scope.map_or(StackMarker::at(&spare), |scope| scope.mark),
        place: OnceCell::new(),
    };
    if call.is_nested && process::is_exiting() {
        return decline(&call);
    }
    call.find_handles();

    let mut checks = Checks::select(&call);
    checks.judge_arguments(&call);
    checks.record_before(&call);
    checks.judge_record(&call);
    checks.intercept_arguments(&call);
    let result = current::pass_on(&call);
    let mut outcome =
        Outcome { result, status: status(&call, result), made: None, has_made_any: false };
    reports::connect_to_opencl_watch(outcome.status.is_ok());
    checks.intercept_outcome(&call, &mut outcome);
    checks.record_after(&call, &mut outcome);
    checks.judge_outcome(&call, &outcome);
    if outcome.has_made_any {
        process::note_new_object();
    }
    blind_spots::tell_host();
    outcome.result
}

/// The program need not ask for a status or a total, but the mode needs them.
fn supply_outputs(function: &Function<'_>, words: &[Cell<u64>], spare: u64) {
    if let Some(at) = function.status {
        if words[at].get() == 0 && function.returns != Returns::Foreign {
            words[at].set(spare);
        }
    }
    if let Some(at) = function.made {
        let is_list = !matches!(function.parameters[at].role, Role::MadeOne(_));
        // With neither a list nor a total, the driver must refuse.
        if is_list && words[at].get() != 0 && words[at + 1].get() == 0 {
            words[at + 1].set(spare);
        }
    }
}

fn status(call: &Call<'_>, result: u64) -> Result<(), Option<Error>> {
    let returns = call.function.returns;
    let status = match returns {
        Returns::Status => Some(result as cl_int),
        Returns::Foreign if result != 0 => None,
        // SAFETY: the driver has written to that place.
        _ => call.function.status.and_then(|at| unsafe { read(call.words[at].get(), 0) }),
    };
    match status {
        // A user's own function may return a number that is no status.
        Some(status) if status < 0 || status > 0 && error_name(status).is_some() => {
            Err(Some(Error(status)))
        }
        None if result == 0 && matches!(returns, Returns::Made(_)) => Err(None),
        _ => Ok(()),
    }
}

/// Answers as a missing function does.
fn decline(call: &Call<'_>) -> u64 {
    if let Some(scope) = call.scope {
        scope.last_failure.set(String::from("no driver is called at exit").into());
    }
    if let Some(place @ 1..) = call.function.status.map(|at| call.words[at].get()) {
        // SAFETY: the program passes a place for the status.
        unsafe { (place as usize as *mut cl_int).write(CL_INVALID_OPERATION) };
    }
    match call.function.returns {
        Returns::Status => (CL_INVALID_OPERATION as u32).into(),
        _ => 0,
    }
}
