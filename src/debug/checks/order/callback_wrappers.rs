//! Callbacks tell the host that commands have ended. So the driver gets a function of the mode's,
//! which takes note and then calls the program's.

use super::tracker::{self, HAS_MISSED};
use super::waits;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, CommandKind};
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::Id;
use crate::debug::record::{blind_spots, BlindSpot, Object};
use crate::debug::system::{lock, thread};
use crate::headers::*;
use alloc::{collections::BTreeMap, sync::Arc};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use core::{ffi::c_void, mem::transmute};
use std::sync::Mutex;

/// What a callback tells the host has ended.
enum Completion {
    /// The event has this status at least. Nothing for one that is not in the record.
    Status(Option<Arc<Object>>, cl_int),
    Command(Id),
    /// No command uses this memory object any more.
    Unused(Arc<Object>),
    /// Anything may have ended.
    Anything,
}

/// The program's callback, until the driver calls.
struct UserCallback {
    callback: usize,
    data: usize,
    completion: Completion,
}

/// In place of the program's data, the driver gets a key of this table. So it does no harm if a driver
/// calls back twice, or in a call that then fails.
static CALLBACKS: Mutex<BTreeMap<usize, UserCallback>> = Mutex::new(BTreeMap::new());
static KEYS: AtomicUsize = AtomicUsize::new(1);

/// A call that takes a callback.
pub(in crate::debug::checks) struct CallbackWrapper {
    /// The parameters for the function and for its data.
    parameters: [P; 2],
    /// The program's arguments for them, while the call has others in their place.
    arguments: [u64; 2],
    key: usize,
}

impl CallbackWrapper {
    pub(in crate::debug::checks) fn select(call: &Call<'_>) -> Option<Self> {
        let parameters = match call.function.action {
            Action::CallsBackAtStatus | Action::CallsBackAtRelease => [P::pfn_notify, P::user_data],
            Action::Command(&Command { kind: CommandKind::Free(_, callback, data), .. }) => {
                [callback, data]
            }
            _ => return None,
        };
        let arguments =
            [call.word(parameters[0]).filter(|&it| it != 0)?, call.word(parameters[1])?];
        Some(Self { parameters, arguments, key: KEYS.fetch_add(1, Relaxed) })
    }

    /// `command` is the one that the call enqueues.
    pub(in crate::debug::checks) fn intercept_arguments(
        &self,
        call: &Call<'_>,
        command: Option<Id>,
    ) {
        let (wrapper, completion) = match (command, call.word(P::command_exec_callback_type)) {
            (Some(command), _) => (at_free as AtFree as usize, Completion::Command(command)),
            (None, Some(status)) => {
                let event = call.first(Class::Event).cloned();
                (at_status as AtStatus as usize, Completion::Status(event, status as cl_int))
            }
            (None, None) => {
                let memory = call.first(Class::MemoryObject).cloned();
                (
                    at_release as AtRelease as usize,
                    memory.map_or(Completion::Anything, Completion::Unused),
                )
            }
        };
        let [callback, data] = self.arguments.map(|word| word as usize);
        lock(&CALLBACKS).insert(self.key, UserCallback { callback, data, completion });
        call.replace(self.parameters, [wrapper as u64, self.key as u64]);
    }

    /// Reports show the program's own arguments.
    pub(in crate::debug::checks) fn intercept_outcome(&self, call: &Call<'_>, outcome: &Outcome) {
        call.replace(self.parameters, self.arguments);
        if outcome.status.is_err() {
            lock(&CALLBACKS).remove(&self.key);
        }
    }
}

/// `status` is what an event's callback gets. `call` gets the program's function and its data.
fn deliver(key: *mut c_void, status: cl_int, call: impl FnOnce(usize, *mut c_void)) {
    let guard = thread::enter();
    let Some(UserCallback { callback, data, completion }) =
        lock(&CALLBACKS).remove(&(key as usize))
    else {
        return;
    };
    if guard.is_none() {
        HAS_MISSED.store(true, Relaxed);
        return call(callback, data as _);
    }
    tracker::outside_a_call(|tracker| match completion {
        Completion::Status(event, least) => {
            waits::learn(tracker, event.as_deref(), status.min(least))
        }
        Completion::Command(id) => tracker.model.end(id),
        Completion::Unused(object) => match object.memory().filter(|it| it.size > 0) {
            Some(memory) if memory.parent.is_none() => {
                tracker.model.users(memory.space()).into_iter().for_each(|id| tracker.model.end(id))
            }
            _ => tracker.lose_sight(BlindSpot::Destructor),
        },
        Completion::Anything => tracker.lose_sight(BlindSpot::Destructor),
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
