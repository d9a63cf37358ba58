//! What happens around each call.

use super::arguments::{self, Setting};
use super::causes::{self, Case};
use super::function::{Action, Function, Gives, Role, PROGRAM};
use super::report::{report, Kind};
use super::scope::{self, Failure, Scope};
use super::{
    call::Call, leaks, lifetimes, look_ups, making, place::Place, text, versions, word::read,
};
use crate::calls::{error_name, Error};
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};
use std::sync::LazyLock;

static TRACES: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("OPENCL_TRACE").is_some_and(|value| value == "1"));

/// Makes a call of `function` with `words` through `driver`, and gives its result. `driver` gives
/// `None` if it can be called only once, and was.
///
/// # Safety
/// The words are what the function asks for.
pub(crate) unsafe fn watch(
    function: &Function<'_>,
    is_there: bool,
    words: &mut [u64],
    driver: &dyn Fn(&[u64]) -> Option<u64>,
) -> u64 {
    // The program need not ask for a status or a total, but this layer needs them.
    let mut spare: cl_int = CL_SUCCESS;
    for (word, (_, role)) in words.iter_mut().zip(function.parameters) {
        if *word == 0 && matches!(role, Role::ErrorCode) && function.gives != Gives::Foreign {
            *word = &raw mut spare as usize as u64;
        }
    }
    if let Some(at) = function.parameters.iter().position(|it| matches!(it.1, Role::Total)) {
        // With neither a list nor a total, the driver must refuse.
        if words[at] == 0 && words[at - 1] != 0 {
            words[at] = &raw mut spare as usize as u64;
        }
    }
    // A callback that runs during the call, and this layer's questions, are no part of a scope.
    let entered = scope::enter(None);
    let scope = entered.outer();
    let (name, data) = scope.map_or((function.name, ""), |scope| (scope.function, scope.data));
    // SAFETY: the caller's promise.
    let mut call = unsafe { Call::new(function, words, name, data) };
    if leaks::is_exiting() {
        scope.inspect(|it| it.last_failure.set(String::from("no driver is called at exit").into()));
        return decline(&call);
    }
    if making::makes(&call) || lifetimes::ends_a_life(&call) {
        call.place = Some(Place::here(name));
    }
    run(&call, is_there, scope, driver)
}

fn run(
    call: &Call<'_>,
    is_there: bool,
    scope: Option<&Scope>,
    driver: &dyn Fn(&[u64]) -> Option<u64>,
) -> u64 {
    let action = call.function.action;
    let setting = (action == Action::SetsArgument).then(|| Setting::of(call)).flatten();
    if !scope.is_some_and(|scope| scope.has_told.get()) && lifetimes::check(call) {
        scope.inspect(|scope| scope.has_told.set(true));
    }
    versions::check(call);
    setting.iter().for_each(Setting::check);
    if action == Action::Launches {
        arguments::check_launch(call);
    }
    making::prepare(call);
    let released = lifetimes::release(call);

    let result = driver(call.words).unwrap_or(0);

    let outcome = outcome(call, result);
    // A link that fails may still give a program.
    let has_result = outcome.is_ok()
        || call.function.gives == Gives::Made(PROGRAM) && call.word("input_programs").is_some();
    let made = has_result.then(|| making::note_result(call, result)).flatten();
    let is_own_question = scope.is_some_and(|it| {
        it.is_silent || action == Action::Asks && it.function != call.function.name
    });
    if *TRACES && !is_own_question {
        trace(call, result, outcome);
    }
    match outcome {
        Ok(()) => {
            lifetimes::retain(call);
            making::note_places(call);
            setting.into_iter().for_each(Setting::note);
            if action == Action::Writes {
                arguments::note_write(call);
            }
            if action == Action::LooksUp && result != 0 && !is_own_question {
                call.word("func_name").and_then(text::string).inspect(|name| look_ups::note(name));
            }
        }
        Err(error) => {
            released.iter().for_each(|object| object.retain());
            if !scope::is_none_found(error) && !scope.is_some_and(|scope| scope.is_silent) {
                let made = made.as_deref();
                let causes = causes::find(&Case { call, error, is_there, made, again: driver });
                let arguments = (!is_own_question).then(|| text::arguments(call, false));
                match (Failure { causes, arguments }, scope) {
                    (failure, Some(scope)) => scope.last_failure.set(failure),
                    (failure, None) => failure.report(call.name, error),
                }
            }
        }
    }
    result
}

/// The place that the driver writes the status to, if the function has one.
fn place_of_status(call: &Call<'_>) -> Option<u64> {
    call.arguments().find(|it| matches!(it.1, Role::ErrorCode)).map(|it| it.2)
}

/// A function that only returns null fails without an error.
fn outcome(call: &Call<'_>, result: u64) -> Result<(), Option<Error>> {
    let gives = call.function.gives;
    let status = match gives {
        Gives::Status => Some(result as cl_int),
        Gives::Foreign if result != 0 => None,
        // SAFETY: the driver has written to that place.
        _ => place_of_status(call).and_then(|place| unsafe { read(place, 0) }),
    };
    match status {
        // A user's own function may return a number that is no status.
        Some(status) if status < 0 || status > 0 && error_name(status).is_some() => {
            Err(Some(Error(status)))
        }
        None if result == 0 && matches!(gives, Gives::Made(_)) => Err(None),
        _ => Ok(()),
    }
}

fn trace(call: &Call<'_>, result: u64, outcome: Result<(), Option<Error>>) {
    let result = match (outcome, call.function.gives) {
        (Err(Some(error)), _) => format!(" gave {error}"),
        (_, Gives::Nothing) => "".into(),
        (_, Gives::Status) if result == 0 => " gave CL_SUCCESS".into(),
        (_, Gives::Status) => format!(" gave {}", result as cl_int),
        _ => format!(" gave {}", text::address(result)),
    };
    let (name, arguments) = (call.function.name, text::arguments(call, outcome.is_ok()).join(", "));
    report(Kind::Call, name, &format!("{name}({arguments}){result}"), Vec::new());
}

/// Answers as a missing function does.
fn decline(call: &Call<'_>) -> u64 {
    if let Some(place) = place_of_status(call).filter(|&place| place != 0) {
        // SAFETY: the program passes a place for the status.
        unsafe { (place as usize as *mut cl_int).write(CL_INVALID_OPERATION) };
    }
    match call.function.gives {
        Gives::Status => (CL_INVALID_OPERATION as u32).into(),
        _ => 0,
    }
}
