//! OpenCL 1.1's user events and event callbacks.

use crate::session::*;
use libopencl_sys::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;

pub unsafe fn a_user_event_knows_its_type_context_and_status(s: &Session) {
    let event = s.user_event();
    assert_eq!(
        info::<_, cl_command_type>(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
        CL_COMMAND_USER
    );
    assert_eq!(info::<_, cl_context>(clGetEventInfo, event, CL_EVENT_CONTEXT), s.context);
    assert_eq!(status_of(event), CL_SUBMITTED);
    ok(clSetUserEventStatus(event, CL_COMPLETE));
    assert_eq!(status_of(event), CL_COMPLETE);
}

pub unsafe fn a_user_event_holds_back_a_command(s: &Session) {
    let (gate, source, target) = (s.user_event(), s.buffer(&[7u8; 4]), s.buffer(&[0u8; 4]));
    let mut copied = null_mut();
    ok(clEnqueueCopyBuffer(s.queue, source, target, 0, 0, 4, 1, &gate, &mut copied));
    ok(clFlush(s.queue));
    pause();
    assert!(status_of(copied) > CL_RUNNING);
    ok(clSetUserEventStatus(gate, CL_COMPLETE));
    ok(clWaitForEvents(1, &copied));
    assert_eq!(s.content::<u8>(target), [7; 4]);
}

pub unsafe fn finish_waits_for_a_flushed_command(s: &Session) {
    let (gate, mut marker) = (Sendable::new(s.user_event()), null_mut());
    ok(clEnqueueMarkerWithWaitList(s.queue, 1, &gate.get(), &mut marker));
    ok(clFlush(s.queue));
    let setter = std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        ok(clSetUserEventStatus(gate.get(), CL_COMPLETE));
    });
    ok(clFinish(s.queue));
    let status = status_of(marker);
    setter.join().unwrap();
    ok(clWaitForEvents(1, &marker));
    assert_eq!(status, CL_COMPLETE, "the status after clFinish");
}

pub unsafe fn a_failed_user_event_fails_the_wait(s: &Session) {
    let event = s.user_event();
    ok(clSetUserEventStatus(event, -77));
    assert_eq!(status_of(event), -77);
    assert_eq!(
        Error(clWaitForEvents(1, &event)),
        Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    );
}

/// The event, status and user data that the callback got.
static CALL: OnceLock<(usize, cl_int, usize)> = OnceLock::new();

unsafe fn watch(event: cl_event) {
    unsafe extern "system" fn note(event: cl_event, status: cl_int, data: *mut c_void) {
        CALL.set((event as usize, status, data as usize)).expect("one call");
    }
    ok(clSetEventCallback(event, CL_COMPLETE, Some(note), 42 as *mut c_void));
}

fn expect_call(event: cl_event, status: cl_int) {
    eventually(|| CALL.get().is_some());
    assert_eq!(CALL.get(), Some(&(event as usize, status, 42)));
}

pub unsafe fn a_callback_comes_on_completion(s: &Session) {
    let (gate, mut event) = (s.user_event(), null_mut());
    ok(clEnqueueCopyBuffer(
        s.queue,
        s.buffer(&[0u8]),
        s.buffer(&[0u8]),
        0,
        0,
        1,
        1,
        &gate,
        &mut event,
    ));
    watch(event);
    assert_eq!(CALL.get(), None);
    ok(clSetUserEventStatus(gate, CL_COMPLETE));
    s.finish();
    expect_call(event, CL_COMPLETE);
}

pub unsafe fn a_callback_comes_for_a_completed_event(s: &Session) {
    let mut event = null_mut();
    ok(clEnqueueCopyBuffer(
        s.queue,
        s.buffer(&[0u8]),
        s.buffer(&[0u8]),
        0,
        0,
        1,
        0,
        null(),
        &mut event,
    ));
    s.finish();
    watch(event);
    expect_call(event, CL_COMPLETE);
}

pub unsafe fn a_callback_comes_for_a_failed_event(s: &Session) {
    let event = s.user_event();
    watch(event);
    ok(clSetUserEventStatus(event, -77));
    expect_call(event, -77);
}
