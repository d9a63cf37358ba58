//! Objects that are used after their last release: handles, a kernel's arguments, and pointers into
//! freed allocations.

use super::declarations;
use crate::debug::call::Call;
use crate::debug::functions::command::{self, Command};
use crate::debug::functions::{Class, Role};
use crate::debug::record::{foreign_objects, unwatched_functions, Binding, Object, RECORD};
use crate::debug::reports::{with_article, Detail, Finding, Kind};
use crate::debug::{order::Certainty, system::memory::is_unmapped};
use alloc::{format, string::String};

pub(super) const MAY_BE_REUSED: &str = "that is right only if the host's own memory lies there now";

pub(super) fn judge(call: &Call<'_>) {
    check_handles(call);
    let Some(command) = call.function.command() else { return };
    match command.kind {
        command::CommandKind::Launch(kernel) => {
            if let Some(kernel) = call.object(kernel) {
                check_arguments(call, kernel);
            }
        }
        _ => check_pointers(call, command),
    }
}

fn check_handles(call: &Call<'_>) {
    // A scope's further calls would report the same handle again.
    let has_reported_release = call.scope.is_some_and(|scope| scope.has_reported_release.get());
    for handle in call.handles.iter().filter(|handle| !handle.was_live && !has_reported_release) {
        let verb = match handle.role {
            Role::UsedList(..) | Role::FreedList(_) | Role::Descriptor => "has",
            _ => "is",
        };
        let subject = format!("`{}` {verb}", handle.parameter);
        let why = why_it_is_wrong(handle.role);
        call.report_as(Kind::Released, foreign_objects::certainty(), || {
            released(call.name(), &subject, &handle.object, why)
        });
        if let Some(scope) = call.scope {
            scope.has_reported_release.set(true);
        }
    }
}

/// A kernel does not retain its arguments, so one may have been released since it was set.
fn check_arguments(call: &Call<'_>, kernel: &Object) {
    let Some(state) = kernel.kernel().filter(|_| !unwatched_functions::may_hide(Class::Kernel))
    else {
        return;
    };
    for Binding { index, object, .. } in state.bindings(Object::is_destroyed) {
        if !is_renewed(&object) {
            call.report_as(Kind::Released, foreign_objects::certainty(), || {
                let subject = format!("{} is", declarations::of(call, kernel).position(index));
                released(call.name(), &subject, &object, None)
            });
        }
    }
}

/// A pointer is right again once another allocation has its address.
fn is_renewed(object: &Object) -> bool {
    let now = || RECORD.allocation_at(object.address);
    object.class == Class::Allocation && now().is_none_or(|now| now.is_live())
}

/// A copy takes the host's memory too, and that may lie where the allocation did.
fn check_pointers(call: &Call<'_>, command: &Command) {
    for operand in command.operands {
        let Some(pointer) = call.pointer(operand) else { continue };
        let Some(object) = RECORD.allocation_at(pointer).filter(|it| it.is_destroyed()) else {
            continue;
        };
        let is_alone =
            command.operands.len() == 1 && !matches!(command.kind, command::CommandKind::Opaque);
        let (certainty, why) = match is_unmapped(pointer)
            || is_alone && call.has_system_memory() == Some(false)
        {
            true => (foreign_objects::certainty(), None),
            false if pointer == object.address => (Certainty::Likely, Some(MAY_BE_REUSED.into())),
            false => continue,
        };
        if let Some((parameter, _)) = call.parameter(operand.memory).zip(call.region(operand)) {
            let subject = format!("`{}` points into", parameter.name);
            call.report_as(Kind::Released, certainty, || {
                released(call.name(), &subject, &object, why)
            });
        }
    }
}

/// For the mistakes that work on PoCL, where the driver still has the object.
fn why_it_is_wrong(role: Role) -> Option<String> {
    let (Role::Used(class) | Role::Retained(class)) = role else { return None };
    let cure = match class {
        Class::Event => "even in its own callback. Release it in the callback, or after it",
        Class::Program => "even if a kernel gives it. Release it after its last use",
        _ => return None,
    };
    Some(format!("PoCL may accept it, but Intel's driver refuses it, {cure}"))
}

/// `subject` starts the sentence, as in "`buffer` is".
pub(super) fn released(
    function: &str,
    subject: &str,
    object: &Object,
    why: Option<String>,
) -> Finding {
    let verb = if object.class == Class::Allocation { "freed" } else { "released" };
    let noun = with_article(object.noun());
    let release = object.last_release().map(|it| Detail::call(&format!("{verb} by"), &it.place));
    let finding = Finding::from(format!("{function}: {subject} {noun} that was already {verb}"));
    finding.with(why).with(foreign_objects::doubt()).with(object.made_by()).with(release)
}
