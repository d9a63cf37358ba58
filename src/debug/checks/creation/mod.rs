//! Puts the objects that a call has created in the record.

mod memory;
mod program;
mod synchronization;

use super::versions;
use crate::debug::call::{self, Call, Outcome};
use crate::debug::functions::{Action, Class, Returns, Role, P};
use crate::debug::record::{foreign_objects, Context, Inherited, Kernel, Object, State, RECORD};
use crate::debug::system::word::read;
use crate::headers::*;
use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(super) struct Creation;

impl Creation {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        match (call.function.returns, call.function.made, call.function.action) {
            (Returns::Made(_) | Returns::Foreign, ..) | (.., Action::FromExtensionMacro) => {
                Some(Self)
            }
            (_, Some(at), _) if call.words[at].get() != 0 => Some(Self),
            _ => None,
        }
    }

    pub(super) fn record_before(&mut self, call: &Call<'_>) {
        if calls_back_with_its_program(call) {
            RECORD.forget_released(Class::Program);
            foreign_objects::expect_programs();
        }
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &mut Outcome) {
        // A link that fails may still give a program.
        if outcome.status.is_ok() || matches!(call.function.action, Action::Links) {
            outcome.made = note_result(call, outcome.result as usize);
        } else if matches!(call.function.returns, Returns::Made(_)) && outcome.result != 0 {
            // PoCL gives a context with CL_DEVICE_NOT_FOUND, which clinfo releases.
            RECORD.forget(outcome.result as usize);
        }
        if outcome.status.is_ok() {
            note_places(call, outcome);
        }
        outcome.has_made_any |= outcome.made.is_some();
    }
}

/// A link's callback gets its program before the mode does, and may even release it. So such a
/// program is not judged, whatever its address.
fn calls_back_with_its_program(call: &Call<'_>) -> bool {
    matches!(call.function.action, Action::Links) && call.is_set(P::pfn_notify)
}

fn note_result(call: &Call<'_>, address: usize) -> Option<Arc<Object>> {
    match call.function.returns {
        _ if address == 0 => None,
        Returns::Made(Class::CommandQueue) if is_default_queue(call) => {
            Some(retain_or_add(call, Class::CommandQueue, address))
        }
        Returns::Made(class) if !calls_back_with_its_program(call) => {
            Some(add(call, class, address))
        }
        Returns::Made(_) | Returns::Foreign => {
            RECORD.forget(address);
            None
        }
        _ => None,
    }
}

/// A device has one default queue, which a second creation retains.
fn is_default_queue(call: &Call<'_>) -> bool {
    call.properties().into_iter().flatten().any(|(key, value)| {
        key == CL_QUEUE_PROPERTIES.into() && value & CL_QUEUE_ON_DEVICE_DEFAULT != 0
    })
}

/// Notes the objects that a call that has succeeded has written to the program's places.
fn note_places(call: &Call<'_>, outcome: &mut Outcome) {
    for (at, parameter) in call.function.parameters.iter().enumerate() {
        let place = call.words[at].get();
        let one = || call::list(place, 1).next();
        let listed = || {
            // SAFETY: `watch` has given the driver a place for the total.
            let total = unsafe { read::<cl_uint>(call.words[at + 1].get(), 0) }.unwrap_or(0);
            call::list(place, call.words[at - 1].get().min(total.into()))
        };
        outcome.has_made_any |= place != 0 && matches!(parameter.role, Role::MadeList(_));
        match parameter.role {
            Role::MadeOne(class) => outcome.made = one().map(|address| add(call, class, address)),
            Role::Foreign => _ = one().map(|address| RECORD.forget(address)),
            // Intel's GPU driver gives the same sub-devices each time, retained.
            Role::MadeList(class @ Class::Device) => {
                listed().for_each(|address| _ = retain_or_add(call, class, address))
            }
            Role::MadeList(class) => listed().for_each(|address| _ = add(call, class, address)),
            Role::FoundList(class) => {
                for address in listed().filter(|&address| live(class, address).is_none()) {
                    let origin =
                        Inherited { version: versions::of_platform(call), ..Inherited::default() };
                    RECORD.add(Object::new(class, address, None, origin, State::Plain));
                }
            }
            _ => {}
        }
    }
}

fn live(class: Class, address: usize) -> Option<Arc<Object>> {
    RECORD.find(class, address).filter(|object| object.is_live())
}

fn retain_or_add(call: &Call<'_>, class: Class, address: usize) -> Arc<Object> {
    let Some(known) = live(class, address) else { return add(call, class, address) };
    known.retain();
    known
}

fn add(call: &Call<'_>, class: Class, address: usize) -> Arc<Object> {
    let (origin, state) = (origin(call, class, address), state(call, class, address));
    RECORD.add(Object::new(class, address, Some(call.place().clone()), origin, state))
}

fn origin(call: &Call<'_>, class: Class, address: usize) -> Inherited {
    static CONTEXTS: AtomicUsize = AtomicUsize::new(0);
    let version = versions::known(call);
    if class == Class::Context {
        return Inherited {
            version: version.or_else(|| versions::of_new_context(call, address)),
            context: Some(CONTEXTS.fetch_add(1, Relaxed)),
            device: call.target(P::devices),
        };
    }
    let parents = || call.live().map(|handle| handle.object.inherited);
    let device = match class {
        Class::CommandQueue => call.size(P::device),
        _ => parents().find_map(|parent| parent.device),
    };
    Inherited { version, context: parents().find_map(|parent| parent.context), device }
}

fn state(call: &Call<'_>, class: Class, address: usize) -> State {
    match (class, call.function.action) {
        (Class::MemoryObject | Class::Allocation, _) => State::Memory(memory::new(call, address)),
        (Class::Kernel, _) => {
            let original = call.first(Class::Kernel).and_then(|it| it.kernel());
            let build = || call.first(Class::Program)?.program()?.build();
            State::Kernel(original.map_or_else(|| Kernel::new(build()), Kernel::cloned))
        }
        (_, Action::MakesContext) => {
            State::Context(Context { has_callback: call.is_set(P::pfn_notify) })
        }
        (_, Action::TakesSource | Action::Links) => State::Program(program::new(call)),
        (_, Action::MakesCommandBuffer) => {
            State::CommandBuffer(synchronization::command_buffer(call))
        }
        (_, Action::MakesQueue) => State::Queue(synchronization::queue(call)),
        (_, Action::MakesSemaphore) => State::Semaphore(synchronization::semaphore(call)),
        (Class::Event, _) => State::Event(synchronization::event(call)),
        _ => State::Plain,
    }
}
