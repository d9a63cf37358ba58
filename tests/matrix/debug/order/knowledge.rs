//! What the host knows, and what it tells through a user event.

use super::rig::*;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

pub unsafe fn each_way_to_learn_of_an_end_orders_what_follows(s: &Session) {
    let r = Rig::new(s);
    let (buffer, other, b) = (r.filled(), r.filled(), r.b as usize);
    let ways: [&dyn Fn(cl_event); 6] = [
        &|_| ok(clFinish(r.b)),
        &|_| std::thread::spawn(move || ok(clFinish(b as _))).join().unwrap(),
        &|_| queue::read(r.b, other, &mut [0]).unwrap(),
        &|event| ok(clWaitForEvents(1, &event)),
        &|event| eventually(|| status_of(event) == CL_COMPLETE),
        &|event| {
            r.finish_unseen();
            cl::info::<CL_PROFILING_COMMAND_END>(event).unwrap();
        },
    ];
    for learn in ways {
        let written = upload!(r.b, buffer, ALL);
        ok(clFlush(r.b));
        learn(written);
        download!(r.a, buffer, ALL);
        r.is_right();
    }
    // Neither a flush nor another queue's end tells it, though the command has ended.
    upload!(r.b, buffer, ALL);
    r.finish_unseen();
    s.finish();
    seen(download!(r.a, buffer, ALL)).is(Race, READ, &[]);
    r.is_right();
}

pub unsafe fn a_callback_tells_of_an_end(s: &Session) {
    unsafe extern "system" fn at_end(_: cl_event, _: cl_int, flag: *mut c_void) {
        (*flag.cast::<AtomicBool>()).store(true, SeqCst);
    }
    unsafe extern "system" fn at_release(_: cl_mem, flag: *mut c_void) {
        (*flag.cast::<AtomicBool>()).store(true, SeqCst);
    }
    let (r, flags) = (Rig::new(s), [false; 2].map(AtomicBool::new));
    let [first, second] = flags.each_ref().map(|it| pointer(it).cast_mut());
    let (buffer, staging) = (r.filled(), r.filled());
    let written = upload!(r.a, buffer, ALL);
    ok(clSetEventCallback(written, CL_COMPLETE, Some(at_end), first));
    r.finish_unseen();
    eventually(|| flags[0].load(SeqCst));
    download!(r.b, buffer, ALL);
    r.is_right();

    ok(clSetMemObjectDestructorCallback(staging, Some(at_release), second));
    let copied = enqueue!(clEnqueueCopyBuffer(r.a, staging, buffer, 0, 0, SIZE));
    r.finish_unseen();
    ok(clReleaseEvent(copied));
    ok(clReleaseMemObject(staging));
    eventually(|| flags[1].load(SeqCst));
    download!(r.b, buffer, ALL);
    r.is_right();
}

pub unsafe fn a_command_behind_a_user_event_is_judged_when_that_is_set(s: &Session) {
    let r = Rig::new(s);
    let (buffer, gate) = (r.filled(), s.user_event());
    let (_, read) = placed(download!(r.a, buffer, ALL, after gate));
    let (_, written) = placed(upload!(r.b, buffer, ALL));
    seen(()).is_nothing();
    let found = seen(clSetUserEventStatus(gate, CL_COMPLETE));
    found.at(&read).is(Race, READ, &["clEnqueueWriteBuffer may still be writing", &written]);
    r.is_right();

    let gate = s.user_event();
    download!(r.a, buffer, ALL, after gate);
    upload!(r.b, buffer, ALL);
    ok(clFinish(r.b));
    ok(clSetUserEventStatus(gate, CL_COMPLETE));
    r.is_right();
}

pub unsafe fn a_command_behind_a_failed_user_event_is_not_judged(s: &Session) {
    let r = Rig::new(s);
    let (buffer, mapped, gate) = (r.filled(), r.filled(), s.user_event());
    let written = upload!(r.a, buffer, ALL, after gate);
    clEnqueueMapBuffer(r.a, mapped, 0, CL_MAP_WRITE, 0, SIZE, 1, &gate, null_mut(), null_mut());
    ok(clSetUserEventStatus(gate, -1));
    download!(r.b, buffer, ALL);
    seen(download!(r.b, mapped, ALL)).is_nothing();
    ok(clFinish(r.b));
    ok(clReleaseEvent(written));
    seen(clReleaseEvent(gate)).is_nothing();
    assert!(!debug::leaks().iter().any(|it| it.function() == "clEnqueueMapBuffer"));
}

pub unsafe fn a_user_event_must_be_set_before_its_last_release(s: &Session) {
    let r = Rig::new(s);
    let (buffer, unused, (gate, made)) = (r.filled(), s.user_event(), placed(s.user_event()));
    let (_, waiting) = placed(download!(r.a, buffer, ALL, after gate));
    let driver = behind_the_crate(s);
    driver.clRetainEvent.unwrap()(gate);
    ok(clRetainEvent(gate));
    ok(clReleaseEvent(gate));
    seen(clReleaseEvent(unused)).is_nothing();
    let parts = ["a user event that was never set, and 1 command waits for it", &made, &waiting];
    seen(clReleaseEvent(gate)).is(Leak, "clReleaseEvent", &parts);
    driver.clSetUserEventStatus.unwrap()(gate, CL_COMPLETE);
    r.is_right();
}

pub unsafe fn a_semaphore_orders_what_is_around_it(s: &Session) {
    let (r, t) = (Rig::new(s), ext::KhrSemaphore::load(s.platform).unwrap());
    let (kind, devices) =
        (CL_SEMAPHORE_TYPE_BINARY_KHR.into(), CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR);
    let list = [CL_SEMAPHORE_TYPE_KHR, kind, devices, s.device as _, 0, 0];
    let semaphore =
        create(|status| t.clCreateSemaphoreWithPropertiesKHR(s.context, list.as_ptr(), status));
    let (before, after) = (r.filled(), r.filled());
    upload!(r.a, before, ALL);
    enqueue!(t.clEnqueueSignalSemaphoresKHR(r.a, 1, &semaphore, null()));
    upload!(r.a, after, ALL);
    ok(clFlush(r.a));
    enqueue!(t.clEnqueueWaitSemaphoresKHR(r.b, 1, &semaphore, null()));
    seen(download!(r.b, before, ALL)).is_nothing();
    seen(download!(r.b, after, ALL)).is(Race, READ, &[]);
    r.is_right();

    // In a queue that is out of order, neither command is a barrier.
    let q = r.out_of_order();
    let written = upload!(q, before, ALL);
    upload!(q, after, ALL);
    enqueue!(t.clEnqueueSignalSemaphoresKHR(q, 1, &semaphore, null()) after written);
    ok(clFlush(q));
    let waited = enqueue!(t.clEnqueueWaitSemaphoresKHR(q, 1, &semaphore, null()));
    seen(download!(q, before, ALL, after waited)).is_nothing();
    seen(download!(q, after, ALL, after waited)).is(Race, READ, &[]);
    seen(download!(q, before, ALL)).is(Race, READ, &[]);
    ok(clFinish(q));
}

pub unsafe fn a_command_from_a_users_table_may_order_anything(s: &Session) {
    extension! {
        struct Copies = "cl_intel_unified_shared_memory" {
            fn clEnqueueMemcpyINTEL(queue: cl_command_queue, blocks: cl_bool, to: *mut c_void, from: *const c_void,
                size: usize, count: cl_uint, list: *const cl_event, event: *mut cl_event) -> cl_int;
        }
    }
    let (r, table) = (Rig::new(s), Copies::load(s.platform).unwrap());
    let (buffer, copy) = (r.filled(), |q, blocks, list| {
        table.clEnqueueMemcpyINTEL(q, blocks, host(), host(), SIZE, 1, list, null_mut())
    });
    ok(copy(r.b, CL_NON_BLOCKING, &upload!(r.a, buffer, ALL)));
    download!(r.b, buffer, ALL);
    r.is_right();
    ok(copy(r.a, CL_BLOCKING, &upload!(r.a, buffer, ALL)));
    download!(r.b, buffer, ALL);
    r.is_right();
}
