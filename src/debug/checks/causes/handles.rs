//! Causes that any function can have.

use super::FailedCall;
use crate::calls::error_name;
use crate::debug::functions::{Parameter, Role};
use crate::debug::{call, reports::Detail};
use alloc::{format, string::String, vec::Vec};

pub(super) fn missing_function(failed: &FailedCall<'_>) -> Option<String> {
    #[cfg(feature = "dynamic")]
    if failed.call.function.version.is_some()
        && !crate::dynamic::provides(failed.call.function.name)
    {
        return Some(
            "no OpenCL library with this function is loaded. `dynamic::load()` says why".into(),
        );
    }
    (!failed.call.is_provided)
        .then(|| "the driver lists the extension, but lacks this function".into())
}

/// Null is right for some parameters, so the code must be that of the handle's kind.
pub(super) fn null(FailedCall { call, error, .. }: &FailedCall<'_>) -> Option<String> {
    let code = error_name(error.as_ref()?.0)?.strip_prefix("CL_INVALID_")?;
    let kind = ["_KHR", "_INTEL", "_WAIT_LIST"].into_iter().fold(code, str::trim_end_matches);
    let kind = kind.to_lowercase().replace("mem_", "memory_").replace('_', " ");
    call.arguments().find_map(|(&Parameter { name, role, .. }, word)| match role {
        Role::Used(class) | Role::Retained(class) | Role::Released(class)
            if class.noun() == kind =>
        {
            (word == 0).then(|| format!("`{name}` is null"))
        }
        Role::UsedList(class, count) if class.noun() == kind && word != 0 => {
            let index = call::list(word, call.words[count].get()).count();
            (index < call.words[count].get() as usize).then(|| format!("`{name}[{index}]` is null"))
        }
        _ => None,
    })
}

pub(super) fn two_contexts(FailedCall { call, .. }: &FailedCall<'_>) -> Vec<Detail> {
    let mut handles = call.live().filter(|handle| handle.object.inherited.context.is_some());
    let first = handles.next();
    let context = first.and_then(|it| it.object.inherited.context);
    let other = handles.find(|it| it.object.inherited.context != context);
    let Some((first, other)) = first.zip(other) else { return Vec::new() };
    let made = |it: &call::Handle| {
        Some(Detail::call(&format!("`{}` was made by", it.parameter), it.object.made.as_ref()?))
    };
    let cause =
        format!("`{}` and `{}` are of different contexts", first.parameter, other.parameter);
    [Some(cause.into()), made(first), made(other)].into_iter().flatten().collect()
}
