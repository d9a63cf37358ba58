//! Retains and releases, and handles that are used after their last release.

use super::function::{Role, ALLOCATION};
use super::objects::Object;
use super::report::{report, Kind};
use super::{call::Call, text::with_article};
use alloc::{format, sync::Arc, vec::Vec};

/// Reports each released handle that the call passes, and says whether there was one.
pub(super) fn check(call: &Call<'_>) -> bool {
    let dead = Vec::from_iter(call.handles.iter().filter(|handle| !handle.was_live));
    for handle in &dead {
        let verb = match handle.role {
            Role::UsedList(..) | Role::FreedList(_) | Role::Descriptor => "has",
            _ => "is",
        };
        report_released(call, &format!("`{}` {verb}", handle.parameter), &handle.object);
    }
    !dead.is_empty()
}

/// `subject` starts the sentence, as in "`buffer` is".
pub(super) fn report_released(call: &Call<'_>, subject: &str, object: &Object) {
    let verb = if object.class == ALLOCATION { "freed" } else { "released" };
    let headline =
        format!("{}: {subject} {} that was already {verb}", call.name, with_article(object.noun()));
    let made = object.made.iter().map(|place| format!("made by {}", place.describe()));
    let released = object.last_release().map(|place| format!("{verb} by {}", place.describe()));
    report(Kind::Released, call.name, &headline, made.chain(released).collect());
}

/// Whether the call is about to make a last release. Another thread may still change that.
pub(super) fn ends_a_life(call: &Call<'_>) -> bool {
    call.live().any(|it| matches!(it.role, Role::Released(_)) && it.object.state().references == 1)
}

/// Counts the call's releases, and gives their objects. This comes before the driver's call: after
/// it, another thread may have a new object at the same address.
pub(super) fn release(call: &Call<'_>) -> Vec<Arc<Object>> {
    let is_released = |role| match role {
        Role::Released(_) => true,
        // Otherwise the callback frees them.
        Role::FreedList(_) => call.word("pfn_free_func").is_none_or(|callback| callback == 0),
        _ => false,
    };
    let objects = call.live().filter(|handle| is_released(handle.role)).map(|it| it.object.clone());
    objects.filter(|object| object.release(|| call.place())).collect()
}

/// Counts the retains of a call that has succeeded. A released object stays released.
pub(super) fn retain(call: &Call<'_>) {
    let retained = call.live().filter(|handle| matches!(handle.role, Role::Retained(_)));
    retained.for_each(|handle| handle.object.retain());
}
