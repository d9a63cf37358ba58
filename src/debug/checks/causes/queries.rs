//! Why a query has no answer.

use super::FailedCall;
use crate::debug::functions::{Class, P};
use crate::debug::{driver::about, record::RECORD, reports::Detail};
use crate::headers::*;
use alloc::{format, string::String};

/// Drivers have one code for a key that they do not know, and for too little room.
pub(super) fn key_or_size(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let room = call.size(P::param_value_size).filter(|_| call.word(P::input_value).is_none())?;
    match call.ask_for_size()? {
        Err(CL_INVALID_VALUE) => Some("the driver has no answer for this key".into()),
        Ok(needed) if needed > room => {
            Some(format!("the answer has {needed} bytes, but there is room for {room}"))
        }
        _ => None,
    }
}

pub(super) fn profiling(FailedCall { call, .. }: &FailedCall<'_>) -> Option<Detail> {
    let event = call.first(Class::Event)?.address;
    let query = about!(call.driver, clGetEventInfo(event));
    if query.number(CL_EVENT_COMMAND_TYPE) == Some(CL_COMMAND_USER) {
        return Some("a user event has no times".into());
    }
    let queue = RECORD.find(Class::CommandQueue, query.number(CL_EVENT_COMMAND_QUEUE)?);
    let queue = queue.filter(|queue| queue.is_live())?;
    let address = queue.address;
    let properties: cl_command_queue_properties =
        about!(call.driver, clGetCommandQueueInfo(address)).number(CL_QUEUE_PROPERTIES)?;
    if properties & CL_QUEUE_PROFILING_ENABLE == 0 {
        let cause = "the queue lacks CL_QUEUE_PROFILING_ENABLE. It was made by";
        return Some(Detail::call(cause, queue.made.as_ref()?));
    }
    let status: cl_int = query.number(CL_EVENT_COMMAND_EXECUTION_STATUS)?;
    (status > CL_COMPLETE).then(|| "the command is not complete. Wait for its event first".into())
}
