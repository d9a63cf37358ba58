//! Retains and releases, and handles that are used after their last release.

use super::Check;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{Class, Role, P};
use crate::debug::record::{Object, Release, RECORD};
use crate::debug::reports::{with_article, Detail, Finding, Kind};
use alloc::{format, string::String, sync::Arc, vec::Vec};

/// The objects whose release was counted.
pub(super) struct Lifetimes(Vec<Arc<Object>>);

impl Check for Lifetimes {
    fn validate(call: &Call<'_>) -> Option<Self> {
        // A scope's further calls would report the same handle again.
        let has_told = call.scope.is_some_and(|scope| scope.has_told.get());
        let mut counts = false;
        for handle in &call.handles {
            counts |=
                matches!(handle.role, Role::Retained(_) | Role::Released(_) | Role::FreedList(_));
            if !handle.was_live && !has_told {
                let verb = match handle.role {
                    Role::UsedList(..) | Role::FreedList(_) | Role::Descriptor => "has",
                    _ => "is",
                };
                let subject = format!("`{}` {verb}", handle.parameter);
                let why = why_it_is_wrong(handle.role);
                call.report(Kind::Released, || {
                    released(call.name(), &subject, &handle.object, why)
                });
                if let Some(scope) = call.scope {
                    scope.has_told.set(true);
                }
            }
        }
        counts.then(|| Self(Vec::new()))
    }

    /// After the driver's call, another thread may have a new object at the same address.
    fn record_before(&mut self, call: &Call<'_>) {
        for handle in call.live() {
            let is_enqueued = match handle.role {
                Role::Released(_) => false,
                // Otherwise the callback frees them.
                Role::FreedList(_) if !call.is_set(P::pfn_free_func) => true,
                _ => continue,
            };
            if handle.object.release(|| Release { place: call.place().clone(), is_enqueued }) {
                self.0.push(handle.object.clone());
            }
        }
    }

    fn record_after(self, call: &Call<'_>, outcome: &mut Outcome) {
        if outcome.status.is_err() {
            return self.0.iter().for_each(|object| object.retain());
        }
        self.0.into_iter().filter(|object| !object.is_live()).for_each(|it| RECORD.bury(it));
        // A released object stays released.
        for handle in call.live().filter(|handle| matches!(handle.role, Role::Retained(_))) {
            handle.object.retain();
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
    finding.with(why).with(object.birth()).with(release)
}
