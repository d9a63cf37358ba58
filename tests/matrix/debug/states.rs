//! A command buffer that is not in the state that a call needs.

use super::*;
use std::ptr::null_mut;

const REPLAY: &str = "clEnqueueCommandBufferKHR";

pub unsafe fn a_command_buffer_says_whether_it_is_finalized(s: &Session) {
    listen();
    let (t, q) = (ext::KhrCommandBuffer::load(s.platform).unwrap().checked(), null_mut());
    let (c, buffer) = (t.clCreateCommandBufferKHR(&[s.queue], &[]).unwrap(), s.buffer(&[0]));
    t.clCommandFillBufferKHR(c, q, &[], buffer, &1, 0, 4, &[], None, None).unwrap();
    seen(t.clEnqueueCommandBufferKHR(&[], c, &[], None))
        .is_failure(REPLAY, &["is not finalized. Call clFinalizeCommandBufferKHR first"]);

    let (_, finalized) = placed(t.clFinalizeCommandBufferKHR(c).unwrap());
    let parts = ["is finalized already, by clFinalizeCommandBufferKHR at", &finalized];
    seen(t.clCommandFillBufferKHR(c, q, &[], buffer, &1, 0, 4, &[], None, None))
        .is_failure("clCommandFillBufferKHR", &parts);
    // PoCL 3.1 takes a second one.
    if s.driver.command_buffer > Some((0, 9, 0)) {
        seen(t.clFinalizeCommandBufferKHR(c)).is_failure("clFinalizeCommandBufferKHR", &parts);
    }
}

pub unsafe fn a_command_buffer_that_is_still_running_has_its_replay(s: &Session) {
    listen();
    let (t, q) = (ext::KhrCommandBuffer::load(s.platform).unwrap().checked(), null_mut());
    let (c, buffer) = (t.clCreateCommandBufferKHR(&[s.queue], &[]).unwrap(), s.buffer(&[0]));
    t.clCommandFillBufferKHR(c, q, &[], buffer, &1, 0, 4, &[], None, None).unwrap();
    t.clFinalizeCommandBufferKHR(c).unwrap();
    let gate = s.user_event();
    let (_, first) = placed(t.clEnqueueCommandBufferKHR(&[], c, &[gate], None).unwrap());
    seen(t.clEnqueueCommandBufferKHR(&[], c, &[], None))
        .is_failure(REPLAY, &["is still running. Wait for the replay by", &first]);
    cl::clSetUserEventStatus(gate, CL_COMPLETE).unwrap();
    s.finish();
}
