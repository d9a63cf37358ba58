//! Callbacks tell the host that commands have ended. So the driver gets a function of the mode's,
//! which takes note and then calls the program's.

use super::tracker::{self, HAS_MISSED};
use super::waits;
use crate::debug::call::{Call, Outcome};
use crate::debug::checks::Check;
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::Id;
use crate::debug::record::{blind_spots, BlindSpot, Object};
use crate::debug::system::{lock, thread};
use crate::headers::*;
use alloc::{collections::BTreeMap, sync::Arc};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::{ffi::c_void, mem::transmute};
use std::sync::Mutex;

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

/// The program's callback, until the driver calls.
struct Parcel {
    callback: usize,
    data: usize,
    lesson: Lesson,
}

/// In place of the program's data, the driver gets a key of this table. So it does no harm if a driver
/// calls back twice, or in a call that then fails.
static PARCELS: Mutex<BTreeMap<usize, Parcel>> = Mutex::new(BTreeMap::new());
static KEYS: AtomicUsize = AtomicUsize::new(1);

/// The program's two arguments, while the call has others in their place.
pub(super) struct Relay {
    arguments: [(P, u64); 2],
    key: usize,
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
        let key = KEYS.fetch_add(1, Relaxed);
        lock(&PARCELS).insert(key, parcel);
        callback.set(substitute as u64);
        data.set(key as u64);
        Some(Self { arguments, key })
    }

    /// Reports show the program's own arguments.
    pub(super) fn restore(self, call: &Call<'_>, outcome: &Outcome) {
        for (cell, word) in
            self.arguments.iter().filter_map(|&(it, word)| Some((call.cell(it)?, word)))
        {
            cell.set(word);
        }
        if outcome.status.is_err() {
            lock(&PARCELS).remove(&self.key);
        }
    }
}

/// `status` is what an event's callback gets. `call` gets the program's function and its data.
fn deliver(key: *mut c_void, status: cl_int, call: impl FnOnce(usize, *mut c_void)) {
    let visit = thread::enter();
    let Some(Parcel { callback, data, lesson }) = lock(&PARCELS).remove(&(key as usize)) else {
        return;
    };
    if visit.is_none() {
        HAS_MISSED.store(true, Relaxed);
        return call(callback, data as _);
    }
    tracker::with(None, |tracker| match lesson {
        Lesson::Status(event, least) => waits::learn(tracker, event.as_deref(), status.min(least)),
        Lesson::Command(id) => tracker.model.end(id),
        Lesson::Unused(object) => match object.memory().filter(|it| it.size > 0) {
            Some(memory) if memory.parent.is_none() => {
                tracker.model.users(memory.space()).into_iter().for_each(|id| tracker.model.end(id))
            }
            _ => tracker.lose_sight(BlindSpot::Destructor),
        },
        Lesson::Anything => tracker.lose_sight(BlindSpot::Destructor),
    });
    blind_spots::tell_host();
    thread::call_out(|| call(callback, data as _));
}

type AtStatus = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);
type AtRelease = unsafe extern "system" fn(*mut c_void, *mut c_void);
type AtFree = unsafe extern "system" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void);

unsafe extern "system" fn at_status(event: cl_event, status: cl_int, key: *mut c_void) {
    // SAFETY: the program has given a function of this type.
    deliver(key, status, |it, data| unsafe {
        transmute::<usize, AtStatus>(it)(event, status, data)
    });
}

unsafe extern "system" fn at_release(handle: *mut c_void, key: *mut c_void) {
    // SAFETY: as above.
    deliver(key, 0, |it, data| unsafe { transmute::<usize, AtRelease>(it)(handle, data) });
}

unsafe extern "system" fn at_free(
    queue: cl_command_queue,
    count: cl_uint,
    list: *mut *mut c_void,
    key: *mut c_void,
) {
    // SAFETY: as above.
    deliver(key, 0, |it, data| unsafe { transmute::<usize, AtFree>(it)(queue, count, list, data) });
}
