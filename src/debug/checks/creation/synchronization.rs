//! The state of a new queue, event, semaphore or command buffer.

use crate::debug::functions::{Action, Class, P};
use crate::debug::record::{
    CommandBuffer, Event, EventState, Queue, Semaphore, SemaphoreState, RECORD,
};
use crate::debug::system::{thread, word::read};
use crate::debug::{call::Call, checks::versions};
use crate::headers::*;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::Relaxed;
use std::sync::Mutex;

pub(super) fn queue(call: &Call<'_>) -> Queue {
    let bits = match call.properties() {
        Some(mut pairs) => pairs.find(|it| it.0 == CL_QUEUE_PROPERTIES.into()).map(|it| it.1),
        None => call.word(P::properties),
    };
    let is_in_order = bits.unwrap_or(0) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
    let has_system_memory = |device| call.driver.has_system_memory(device, versions::known(call));
    let queue = Queue::new(is_in_order, call.size(P::device).is_some_and(has_system_memory));
    let context = call.first(Class::Context).and_then(|it| it.inherited.context);
    for other in
        RECORD.live(Class::CommandQueue).iter().filter(|it| it.inherited.context == context)
    {
        for queue in other.queue().into_iter().chain([&queue]) {
            queue.has_sibling.store(true, Relaxed);
        }
    }
    queue
}

/// The checks of order say which command it is of.
pub(super) fn event(call: &Call<'_>) -> Event {
    let recorded_in = || call.first(Class::CommandBuffer)?.command_buffer()?.queue.as_ref();
    let state = Mutex::new(match call.function.action {
        Action::MakesUserEvent => EventState::Open { thread: thread::number(), user_event: None },
        _ => EventState::Unknown,
    });
    Event { state, queue: call.first(Class::CommandQueue).or_else(recorded_in).cloned() }
}

pub(super) fn semaphore(call: &Call<'_>) -> Semaphore {
    Mutex::new(if is_private(call) == Some(true) {
        SemaphoreState::Unsignaled
    } else {
        SemaphoreState::Unknown
    })
}

/// Whether a new semaphore has no property that shares it with another API.
fn is_private(call: &Call<'_>) -> Option<bool> {
    let list = call.word(P::sema_props)?;
    // SAFETY: the driver has just read this list, which ends in a zero.
    let mut entries =
        (0..).map_while(|at| unsafe { read::<cl_semaphore_properties_khr>(list, at) });
    loop {
        match entries.next()? {
            CL_SEMAPHORE_TYPE_KHR => entries.next()?,
            CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR => entries.find(|&device| device == 0)?,
            key => return Some(key == 0),
        };
    }
}

pub(super) fn command_buffer(call: &Call<'_>) -> CommandBuffer {
    let queue = call.first(Class::CommandQueue).filter(|_| call.word(P::num_queues) == Some(1));
    let commands = Mutex::new(queue.map(|_| Vec::new()));
    let buffer_uses = Mutex::new(Some(Vec::new()));
    CommandBuffer { queue: queue.cloned(), commands, buffer_uses, ..CommandBuffer::default() }
}
