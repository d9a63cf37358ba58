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
