//! The crate's own refusals, tables, and the causes that any function can have.

use super::*;
use crate::vendors::Transfers;
use libopencl_sys::{debug::Kind::Released, ext::KhrCommandBuffer};
use std::ptr::{null, null_mut};

pub unsafe fn a_refusal_has_its_rule_with_what_was_given_and_needed(s: &Session) {
    listen();
    let (buffer, q, kernel) = (s.buffer(&[0_u8; 64]), s.queue, null_mut());
    let (zero, size, host) = ([0; 3], [4, 3, 1], &mut [0_u8; 11][..]);
    let parts = ["CL_INVALID_VALUE (-30)", "has 11 bytes, but needs 12", "region = [4, 3, 1]"];
    seen(cl::clEnqueueReadBufferRect(
        q,
        buffer,
        true,
        zero,
        zero,
        size,
        0,
        0,
        0,
        0,
        host,
        &[],
        None,
    ))
    .is_failure("clEnqueueReadBufferRect", &parts);
    seen(cl::clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, &[1]))
        .is_failure("clCreateBuffer", &["needs mutable memory", "flags = CL_MEM_USE_HOST_PTR"]);
    seen(queue::enqueue_kernel(q, kernel, &[4], Some(&[1, 1]), &[], None)).is_failure(
        "clEnqueueNDRangeKernel",
        &["has 2 entries, but needs 1", "local = Some([1, 1])"],
    );
    seen(cl::clGetDeviceInfo::<u64>(s.device, CL_DEVICE_VENDOR_ID))
        .is_failure("clGetDeviceInfo", &["has 4 bytes, but its type has 8", "CL_DEVICE_VENDOR_ID"]);
}

pub unsafe fn a_null_handle_is_named(s: &Session) {
    listen();
    seen(clFinish(null_mut())).is_failure("clFinish", &["`command_queue` is null"]);
    seen(queue::write(s.queue, null_mut(), &[1]))
        .is_failure("clEnqueueWriteBuffer", &["`buffer` is null"]);
    seen(cl::clWaitForEvents(&[null_mut()]))
        .is_failure("clWaitForEvents", &["`event_list[0]` is null", "event_list = [null]"]);
}

pub unsafe fn objects_of_two_contexts_are_named(s: &Session) {
    listen();
    let other = cl::clCreateContext(&[], &[s.device], None).unwrap();
    let (buffer, made) = placed(cl::clCreateBuffer(other, 0, 4).unwrap());
    let parts = ["`command_queue` and `buffer` are of different contexts", &made];
    seen(queue::write(s.queue, buffer, &[1])).is_failure("clEnqueueWriteBuffer", &parts);
}

pub unsafe fn a_query_says_whether_the_key_or_the_room_is_wrong(s: &Session) {
    listen();
    let (key, mut answer) = (CL_DEVICE_GLOBAL_MEM_SIZE, 0_u32);
    seen(clGetDeviceInfo(s.device, key, 4, (&raw mut answer).cast(), null_mut()))
        .is_failure("clGetDeviceInfo", &["has 8 bytes, but there is room for 4"]);
    seen(cl::clGetDeviceInfo::<u32>(s.device, CL_MEM_SIZE))
        .is_failure("clGetDeviceInfo", &["no answer for this key", "param_name = 0x1102"]);
}

pub unsafe fn missing_times_have_their_reason(s: &Session) {
    listen();
    let (plain, made) = placed(queue::create(s.context, s.device, false).unwrap());
    let mut event = null_mut();
    queue::enqueue_write(plain, s.buffer(&[0]), 0, &[1], true, &[], Some(&mut event)).unwrap();
    let (function, start) = ("clGetEventProfilingInfo", cl::info::<CL_PROFILING_COMMAND_START>);
    seen(start(event)).is_failure(function, &["lacks CL_QUEUE_PROFILING_ENABLE", &made]);
    seen(start(s.user_event())).is_failure(function, &["a user event has no times"]);

    let (timed, wait) = (queue::create(s.context, s.device, true).unwrap(), [s.user_event()]);
    cl::clEnqueueMarkerWithWaitList(timed, &wait, Some(&mut event)).unwrap();
    match s.driver.name {
        // It answers 0.
        "nvidia" => seen(start(event)).is_nothing(),
        _ => seen(start(event)).is_failure(function, &["the command is not complete"]),
    }
    cl::clSetUserEventStatus(wait[0], CL_COMPLETE).unwrap();
    queue::finish(&[timed]).unwrap();
}

pub unsafe fn a_table_reports_as_the_core_does(s: &Session) {
    let ((kernel, buffer), none) = (scale(s), null_mut());
    let raw = KhrCommandBuffer::load(s.platform).unwrap();
    let t = raw.checked();
    let (commands, made) = placed(t.clCreateCommandBufferKHR(&[s.queue], &[]).unwrap());
    seen(t.clCommandFillBufferKHR(commands, none, &[], buffer, &0, 256, 4, &[], None, None))
        .is_failure("clCommandFillBufferKHR", &["bytes 256..260, but `buffer` has 256 bytes"]);
    let (c, local) = (commands, Some(&[0][..]));
    seen(t.clCommandNDRangeKernelKHR(c, none, &[], kernel, None, &[4], local, &[], None, None))
        .is_failure("clCommandNDRangeKernelKHR", &["a local size is 0"]);
    seen(raw.clFinalizeCommandBufferKHR(null_mut()))
        .is_failure("clFinalizeCommandBufferKHR", &["`command_buffer` is null"]);

    // So that the driver's object is still there.
    let name = c"clRetainCommandBufferKHR".as_ptr();
    let retain: clRetainCommandBufferKHR_fn =
        std::mem::transmute(clGetExtensionFunctionAddressForPlatform(s.platform, name));
    check(retain.unwrap()(commands)).unwrap();
    let (_, released) = placed(raw.clReleaseCommandBufferKHR(commands));
    let parts = ["is a command buffer that was already released", &made, &released];
    seen(t.clFinalizeCommandBufferKHR(commands)).is(Released, "clFinalizeCommandBufferKHR", &parts);
}

pub unsafe fn a_users_table_reports_too(s: &Session) {
    listen();
    let t = KhrCommandBuffer::load(s.platform).unwrap().checked();
    let own = Transfers::load(s.platform).unwrap();
    let (c, b) = (t.clCreateCommandBufferKHR(&[s.queue], &[]).unwrap(), s.buffer(&[0; 4]));
    let (q, host, point, handle) =
        (null_mut(), crate::session::pointer(&[0; 8]), null_mut(), null_mut());
    seen(own.clCommandWriteBufferPOCL(c, q, b, 0, 32, host, 0, null(), point, handle))
        .is_failure("clCommandWriteBufferPOCL", &["bytes 0..32, but `buffer` has 16", "size = 32"]);

    behind_the_crate(s).clRetainMemObject.unwrap()(b);
    let (_, released) = placed(clReleaseMemObject(b));
    seen(own.clCommandWriteBufferPOCL(c, q, b, 0, 4, host, 0, null(), point, handle)).is(
        Released,
        "clCommandWriteBufferPOCL",
        &["`buffer` is a buffer that was", &released],
    );
}

/// A key of an extension that the device lacks, one from outside the headers, and a type of device.
unsafe fn ask_in_vain(s: &Session) -> Vec<debug_mode::Report> {
    listen();
    for key in [CL_DEVICE_JOB_SLOTS_ARM, 0x4FFF] {
        assert_eq!(clGetDeviceInfo(s.device, key, 0, null_mut(), &mut 0), CL_INVALID_VALUE);
    }
    assert!(cl::info::<CL_DEVICE_JOB_SLOTS_ARM>(s.device).is_err());
    assert_ne!(
        clGetDeviceIDs(s.platform, CL_DEVICE_TYPE_CUSTOM, 0, null_mut(), &mut 0),
        CL_SUCCESS
    );
    seen(()).reports
}

pub unsafe fn a_question_may_be_answered_with_no(s: &Session) {
    let reports = ask_in_vain(s);
    assert!(reports.is_empty(), "{reports:#?}");
}

pub mod strict {
    use super::*;

    pub unsafe fn an_answer_of_no_is_a_suspicion(s: &Session) {
        let reports = ask_in_vain(s);
        let found = Vec::from_iter(reports.iter().map(|it| (it.kind(), it.function())));
        let functions = ["clGetDeviceInfo", "clGetDeviceInfo", "clGetDeviceInfo", "clGetDeviceIDs"];
        assert_eq!(found, functions.map(|it| (debug_mode::Kind::Suspicion, it)), "{reports:#?}");
    }
}
