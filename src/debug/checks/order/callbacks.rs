//! Callbacks tell the host that commands have ended. So the driver gets a function of the mode's,
//! which takes note and then calls the program's.

use super::tracker::{self, HAS_MISSED};
use super::waits;
use crate::debug::call::{Call, Outcome};
use crate::debug::checks::Check;
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::Id;
use crate::debug::record::Object;
use crate::debug::system::thread;
use crate::headers::*;
use alloc::{boxed::Box, sync::Arc};
use core::{ffi::c_void, mem::transmute, sync::atomic::Ordering::Relaxed};

/// What the host learns from a callback.
pub(super) enum Lesson {
    /// The event has this status at least. Nothing for one that is not in the record.
    Status(Option<Arc<Object>>, cl_int),
    Command(Id),
    /// No command uses this memory object any more.
    Unused(Arc<Object>),
    /// Anything may have ended.
    Anything,
}

/// What the driver gets in place of the program's data.
struct Parcel {
    callback: usize,
    data: usize,
    lesson: Lesson,
}

/// The program's two arguments, while the call has others in their place.
pub(super) struct Relay {
    arguments: [(P, u64); 2],
    parcel: *mut Parcel,
}

pub(in crate::debug::checks) struct Relaying(Option<Relay>);

impl Check for Relaying {
    fn validate(call: &Call<'_>) -> Option<Self> {
        matches!(call.function.action, Action::CallsBackAtStatus | Action::CallsBackAtRelease)
            .then_some(Self(None))
    }

    fn record_before(&mut self, call: &Call<'_>) {
        let (substitute, lesson) = match call.function.action {
            Action::CallsBackAtStatus => {
                let status = call.word(P::command_exec_callback_type).unwrap_or(0) as cl_int;
                (
                    at_status as AtStatus as usize,
                    Lesson::Status(call.first(Class::Event).cloned(), status),
                )
            }
            _ => {
                let lesson = call
                    .first(Class::MemoryObject)
                    .cloned()
                    .map_or(Lesson::Anything, Lesson::Unused);
                (at_release as AtRelease as usize, lesson)
            }
        };
        self.0 = Relay::new(call, [P::pfn_notify, P::user_data], substitute, lesson);
    }

    fn record_after(self, call: &Call<'_>, outcome: &mut Outcome) {
        if let Some(relay) = self.0 {
            relay.restore(call, outcome);
        }
    }
}

impl Relay {
    pub(super) fn of_free(call: &Call<'_>, callback: P, data: P, lesson: Lesson) -> Option<Self> {
        Self::new(call, [callback, data], at_free as AtFree as usize, lesson)
    }

    fn new(call: &Call<'_>, parameters: [P; 2], substitute: usize, lesson: Lesson) -> Option<Self> {
        let (callback, data) =
            (call.cell(parameters[0]).filter(|it| it.get() != 0)?, call.cell(parameters[1])?);
        let arguments = [(parameters[0], callback.get()), (parameters[1], data.get())];
        let parcel =
            Parcel { callback: callback.get() as usize, data: data.get() as usize, lesson };
        let parcel = Box::into_raw(Box::new(parcel));
        callback.set(substitute as u64);
        data.set(parcel as usize as u64);
        Some(Self { arguments, parcel })
    }

    /// Reports show the program's own arguments.
    pub(super) fn restore(self, call: &Call<'_>, outcome: &Outcome) {
        for (cell, word) in
            self.arguments.iter().filter_map(|&(it, word)| Some((call.cell(it)?, word)))
        {
            cell.set(word);
        }
        if outcome.status.is_err() {
            // SAFETY: the driver has not taken it.
            drop(unsafe { Box::from_raw(self.parcel) });
        }
    }
}

impl Parcel {
    /// `status` is what an event's callback gets.
    fn deliver(&self, status: cl_int, callback: impl FnOnce(*mut c_void)) {
        let Some(_visit) = thread::enter() else {
            HAS_MISSED.store(true, Relaxed);
            return callback(self.data as _);
        };
        tracker::with(None, |tracker| match &self.lesson {
            Lesson::Status(event, least) => {
                waits::learn(tracker, event.as_deref(), status.min(*least))
            }
            Lesson::Command(id) => tracker.model.end(*id),
            Lesson::Unused(object) => match object.memory().filter(|it| it.size > 0) {
                Some(memory) if memory.parent.is_none() => tracker
                    .model
                    .users(memory.space())
                    .into_iter()
                    .for_each(|id| tracker.model.end(id)),
                _ => tracker.model.lose_sight(),
            },
            Lesson::Anything => tracker.model.lose_sight(),
        });
        thread::call_out(|| callback(self.data as _));
    }
}

type AtStatus = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);
type AtRelease = unsafe extern "system" fn(*mut c_void, *mut c_void);
type AtFree = unsafe extern "system" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void);

unsafe extern "system" fn at_status(event: cl_event, status: cl_int, parcel: *mut c_void) {
    // SAFETY: the driver calls this once, with the parcel of a callback of this type.
    unsafe {
        let parcel = Box::from_raw(parcel.cast::<Parcel>());
        parcel.deliver(status, |data| {
            transmute::<usize, AtStatus>(parcel.callback)(event, status, data)
        });
    }
}

unsafe extern "system" fn at_release(handle: *mut c_void, parcel: *mut c_void) {
    // SAFETY: as above.
    unsafe {
        let parcel = Box::from_raw(parcel.cast::<Parcel>());
        parcel.deliver(0, |data| transmute::<usize, AtRelease>(parcel.callback)(handle, data));
    }
}

unsafe extern "system" fn at_free(
    queue: cl_command_queue,
    count: cl_uint,
    list: *mut *mut c_void,
    parcel: *mut c_void,
) {
    // SAFETY: the driver calls this once, with the parcel of a callback of this type.
    unsafe {
        let parcel = Box::from_raw(parcel.cast::<Parcel>());
        parcel.deliver(0, |data| {
            transmute::<usize, AtFree>(parcel.callback)(queue, count, list, data)
        });
    }
}
