//! Command buffers.

use super::rig::*;
use libopencl_sys::ext::KhrCommandBuffer;

pub unsafe fn a_replay_touches_what_its_commands_do(s: &Session) {
    let (r, t) = (Rig::new(s), KhrCommandBuffer::load(s.platform).unwrap());
    let (input, output) = (r.filled(), r.empty(CL_MEM_WRITE_ONLY));
    let (kernel, commands) = (
        r.kernel(input, output),
        create(|status| t.clCreateCommandBufferKHR(1, &r.a, null(), status)),
    );
    let (own, none, handle) = (null_mut(), null(), null_mut());
    let (_, recorded) = placed(t.clCommandNDRangeKernelKHR(
        commands,
        own,
        none,
        kernel,
        1,
        null(),
        &1,
        null(),
        0,
        null(),
        null_mut(),
        handle,
    ));
    ok(t.clFinalizeCommandBufferKHR(commands));
    // It keeps the arguments that it was recorded with, and recording touches nothing.
    set_argument(kernel, 1, &r.filled());
    download!(r.b, output, ALL);
    r.is_right();

    let (replay, replayed) = placed(enqueue!(t.clEnqueueCommandBufferKHR(0, null_mut(), commands)));
    let parts = [
        "kernel `k` may still be writing",
        "Put the event of the replay in the wait list",
        &format!("recorded by clCommandNDRangeKernelKHR at {recorded}\n"),
        &format!("replayed by clEnqueueCommandBufferKHR at {replayed}\n"),
    ];
    seen(download!(r.b, input, ALL)).is_nothing();
    seen(download!(r.b, output, ALL)).is(Race, READ, &parts);
    download!(r.b, output, ALL, after replay);
    r.is_right();

    upload!(r.b, input, ALL);
    let (_, replayed) = placed(enqueue!(t.clEnqueueCommandBufferKHR(0, null_mut(), commands)));
    seen(()).at(&recorded).is(
        Race,
        "clCommandNDRangeKernelKHR",
        &["clEnqueueWriteBuffer may still", &replayed],
    );
    r.is_right();
}

pub unsafe fn a_sync_point_or_a_barrier_orders_recorded_commands(s: &Session) {
    let (r, t) = (Rig::new(s), KhrCommandBuffer::load(s.platform).unwrap());
    let (q, one, two) = (r.out_of_order(), r.filled(), r.filled());
    let (own, none, handle) = (null_mut(), null(), null_mut());
    for (waits, has_barrier) in [(0, false), (1, false), (0, true)] {
        let (commands, mut point) =
            (create(|status| t.clCreateCommandBufferKHR(1, &q, null(), status)), 0);
        ok(t.clCommandCopyBufferKHR(
            commands,
            own,
            none,
            one,
            two,
            0,
            0,
            8,
            0,
            null(),
            &mut point,
            handle,
        ));
        if has_barrier {
            ok(t.clCommandBarrierWithWaitListKHR(
                commands,
                own,
                none,
                0,
                null(),
                null_mut(),
                handle,
            ));
        }
        let list = if waits == 0 { null() } else { &raw const point };
        let (_, second) = placed(t.clCommandCopyBufferKHR(
            commands,
            own,
            none,
            two,
            one,
            0,
            8,
            8,
            waits,
            list,
            null_mut(),
            handle,
        ));
        ok(t.clFinalizeCommandBufferKHR(commands));
        let found = seen(enqueue!(t.clEnqueueCommandBufferKHR(0, null_mut(), commands)));
        match waits == 0 && !has_barrier {
            true => {
                found.at(&second).is(Race, "clCommandCopyBufferKHR", &["no sync point joins them"])
            }
            false => found.is_nothing(),
        }
        ok(clFinish(q));
    }
}

/// A command buffer of so many fills of all of `buffer`, and their line.
unsafe fn fills(
    t: &KhrCommandBuffer,
    q: cl_command_queue,
    buffer: cl_mem,
    count: usize,
) -> (cl_command_buffer_khr, String) {
    let commands = create(|status| t.clCreateCommandBufferKHR(1, &q, null(), status));
    let t = t.checked();
    let fill = |_| {
        placed(t.clCommandFillBufferKHR(
            commands,
            null_mut(),
            &[],
            buffer,
            &7,
            0,
            SIZE,
            &[],
            None,
            None,
        ))
    };
    let (recorded, place) = Vec::from_iter((0..count).map(fill)).pop().unwrap();
    recorded.and(t.clFinalizeCommandBufferKHR(commands)).unwrap();
    (commands, place)
}

pub unsafe fn only_a_state_that_is_not_pending_ends_a_replay(s: &Session) {
    let (r, t) = (Rig::new(s), KhrCommandBuffer::load(s.platform).unwrap());
    let (buffer, start) = (r.filled(), s.user_event());
    let (commands, _) = fills(&t, r.a, buffer, 1);
    let state = || -> cl_command_buffer_state_khr {
        answer(|size, value, written| {
            t.clGetCommandBufferInfoKHR(commands, CL_COMMAND_BUFFER_STATE_KHR, size, value, written)
        })
    };
    enqueue!(t.clEnqueueCommandBufferKHR(0, null_mut(), commands) after start);
    state();
    ok(clSetUserEventStatus(start, CL_COMPLETE));
    seen(download!(r.b, buffer, ALL)).is(Race, READ, &["replayed by"]);
    r.finish_unseen();
    eventually(|| state() == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    let found = seen(download!(r.b, buffer, ALL));
    // Later revisions have no state "pending", so theirs tells nothing.
    match s.driver.command_buffer < Some((0, 9, 8)) {
        true => found.is_nothing(),
        false => found.is(Race, READ, &["replayed by"]),
    }
    r.is_right();
}

pub unsafe fn only_the_recording_queue_orders_recorded_commands(s: &Session) {
    let (r, t) = (Rig::new(s), KhrCommandBuffer::load(s.platform).unwrap());
    let (commands, place) = fills(&t, r.out_of_order(), r.filled(), 2);
    let mut queues = [r.a];
    // Some drivers then refuse the other queue.
    let found =
        seen(t.clEnqueueCommandBufferKHR(1, queues.as_mut_ptr(), commands, 0, null(), null_mut()));
    found.at(&place).is(Race, "clCommandFillBufferKHR", &["no sync point joins them"]);
    r.is_right();
    let (commands, _) = fills(&t, r.a, r.filled(), 2);
    enqueue!(t.clEnqueueCommandBufferKHR(1, queues.as_mut_ptr(), commands));
    r.is_right();
}
