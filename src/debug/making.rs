//! Puts what a call has made in the record.

use super::call::{self, Call};
use super::function::{Class, Gives, Role, CONTEXT, KERNEL, MEMORY, PROGRAM, QUEUE};
use super::objects::{self, Object, Origin};
use super::{leaks, types::Rust, versions, word::read};
use crate::headers::*;
use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A link's callback gets its program before this layer does, and may even release it. So such a
/// program is not judged, whatever its address.
fn calls_back_with_its_program(call: &Call<'_>) -> bool {
    call.function.gives == Gives::Made(PROGRAM) && call.word("pfn_notify").is_some_and(|it| it != 0)
}

pub(super) fn makes(call: &Call<'_>) -> bool {
    let is_place = |(_, role, word)| matches!(role, Role::MadeOne(_)) && word != 0;
    matches!(call.function.gives, Gives::Made(_)) || call.arguments().any(is_place)
}

pub(super) fn prepare(call: &Call<'_>) {
    if calls_back_with_its_program(call) {
        objects::forget_released(PROGRAM);
    }
}

/// Notes the object that the call has returned.
pub(super) fn note_result(call: &Call<'_>, result: u64) -> Option<Arc<Object>> {
    let address = Some(result as usize).filter(|&address| address != 0)?;
    let class = match call.function.gives {
        Gives::Made(class) if !calls_back_with_its_program(call) => class,
        Gives::Made(_) | Gives::Foreign => {
            objects::forget(address);
            return None;
        }
        _ => return None,
    };
    let known = || objects::find(class, address).filter(|queue| queue.is_live());
    if let Some(queue) = (class == QUEUE && is_default_queue(call)).then(known).flatten() {
        queue.retain();
        return Some(queue);
    }
    let object = add(call, class, address);
    match (class, call.first(KERNEL)) {
        (KERNEL, Some(original)) => {
            let arguments = original.state().arguments.clone();
            object.state().arguments = arguments;
        }
        (MEMORY, _) => object.state().holds_f64 = Rust::new(call.data).is_of_f64(),
        _ => {}
    }
    Some(object)
}

/// A device has one default queue, which a second creation retains.
fn is_default_queue(call: &Call<'_>) -> bool {
    let is_list = |it: &(_, Role, _)| matches!(it.1, Role::Properties(..));
    let Some((.., list)) = call.arguments().find(is_list) else { return false };
    // SAFETY: the driver has just read this list.
    let entry = |index| unsafe { read::<u64>(list, index) };
    let mut pairs =
        (0..).map_while(|at| Some((entry(2 * at).filter(|&key| key != 0)?, entry(2 * at + 1)?)));
    pairs.any(|(key, value)| {
        key == CL_QUEUE_PROPERTIES.into() && value & CL_QUEUE_ON_DEVICE_DEFAULT != 0
    })
}

/// Notes the objects that a call that has succeeded has written to the program's places.
pub(super) fn note_places(call: &Call<'_>) {
    for (at, (name, role, word)) in call.arguments().enumerate() {
        let listed = || {
            // SAFETY: `watch` has given the driver a place for the total.
            let total = unsafe { read::<cl_uint>(call.words[at + 1], 0) }.unwrap_or(0);
            call::list(word, call.words[at - 1].min(total.into()))
        };
        let one = || call.target::<usize>(name).filter(|&address| address != 0);
        match role {
            Role::MadeOne(class) => _ = one().map(|address| add(call, class, address)),
            Role::Foreign => _ = one().map(objects::forget),
            Role::MadeList(class) => listed().for_each(|address| _ = add(call, class, address)),
            Role::FoundList(class) => {
                let is_new =
                    |&address: &_| objects::find(class, address).is_none_or(|it| !it.is_live());
                for address in listed().filter(is_new) {
                    let origin =
                        Origin { version: versions::of_platform(call), ..Origin::default() };
                    objects::add(class, address, None, origin);
                }
            }
            _ => {}
        }
    }
}

fn add(call: &Call<'_>, class: Class, address: usize) -> Arc<Object> {
    static CONTEXTS: AtomicUsize = AtomicUsize::new(0);
    let mut origin = Origin { version: versions::known(call), ..Origin::default() };
    if class == CONTEXT {
        origin.version = origin.version.or_else(|| versions::of_new_context(call));
        origin.context = Some(CONTEXTS.fetch_add(1, Relaxed));
        origin.device = call.target("devices");
    } else {
        let parents = || call.live().map(|handle| handle.object.origin);
        origin.context = parents().find_map(|parent| parent.context);
        origin.device = match class {
            QUEUE => call.size("device"),
            _ => parents().find_map(|parent| parent.device),
        };
    }
    leaks::expect();
    objects::add(class, address, Some(call.place()), origin)
}
