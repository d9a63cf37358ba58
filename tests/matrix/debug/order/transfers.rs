//! Commands whose bytes are known.

use super::rig::*;

pub unsafe fn two_queues_race_unless_an_event_joins_them(s: &Session) {
    let (r, mut values) = (Rig::new(s), [0_u8; SIZE]);
    let buffer = r.filled();
    let (_, first) = placed(queue::enqueue_write(r.a, buffer, 0, &[1_u8; SIZE], false, &[], None));
    let parts = [
        "reads a buffer that clEnqueueWriteBuffer may still be writing",
        "different queues, and nothing makes one wait. Put the event of clEnqueueWriteBuffer in the wait list of clEnqueueReadBuffer",
        &format!("enqueued by clEnqueueWriteBuffer at {first}\n"),
    ];
    seen(queue::read(r.b, buffer, &mut values)).is(Race, READ, &parts);
    r.is_right();

    let written = upload!(r.a, buffer, ALL);
    download!(r.b, buffer, ALL, after written);
    // Nor do two reads race, or two writes of different parts.
    download!(r.a, buffer, ALL);
    r.is_right();
    upload!(r.a, buffer, LOW);
    upload!(r.b, buffer, HIGH);
    seen(()).is_nothing();
    seen(upload!(r.b, buffer, (SIZE / 2 - 1..SIZE))).is(Race, WRITE, &["writes a buffer"]);
    r.is_right();
}

pub unsafe fn a_barrier_orders_a_queue_and_a_marker_does_not(s: &Session) {
    let r = Rig::new(s);
    let (q, buffer) = (r.out_of_order(), r.filled());
    upload!(q, buffer, ALL);
    let marker = enqueue!(clEnqueueMarkerWithWaitList(q));
    seen(download!(q, buffer, ALL, after marker)).is_nothing();
    seen(download!(q, buffer, ALL)).is(
        Race,
        READ,
        &["their queue is out of order", "or a barrier"],
    );
    enqueue!(clEnqueueBarrierWithWaitList(q));
    seen(upload!(q, buffer, ALL)).is_nothing();
    // This one waits for its list alone.
    enqueue!(clEnqueueBarrierWithWaitList(q) after marker);
    seen(download!(q, buffer, ALL)).is(Race, READ, &[]);
    ok(clFinish(q));
}

pub unsafe fn a_sub_buffer_is_a_part_of_its_parent(s: &Session) {
    let r = Rig::new(s);
    let parent = s.buffer(&[0_u8; 8192]);
    let (low, high) = (part(parent, 0..4096), part(parent, 4096..8192));
    upload!(r.a, high, ALL);
    download!(r.b, low, ALL);
    seen(download!(r.b, parent, ALL)).is_nothing();
    seen(download!(r.b, parent, (4096..4100))).is(Race, READ, &["may still be writing"]);
    r.is_right();
}

pub unsafe fn rectangles_side_by_side_do_not_overlap(s: &Session) {
    let r = Rig::new(s);
    let (buffer, zero, size) = (r.filled(), [0; 3].as_ptr(), [8, 16, 1].as_ptr());
    let [left, middle, right] = [&[0, 0, 0], &[7, 0, 0], &[8, 0, 0]].map(|it| it.as_ptr());
    enqueue!(clEnqueueWriteBufferRect(r.a, buffer, 0, left, zero, size, 16, 0, 0, 0, host()));
    enqueue!(clEnqueueReadBufferRect(r.b, buffer, 0, right, zero, size, 16, 0, 0, 0, host()));
    seen(()).is_nothing();
    let (q, to) = (r.b, host());
    seen(enqueue!(clEnqueueReadBufferRect(q, buffer, 0, middle, zero, size, 16, 0, 0, 0, to))).is(
        Race,
        "clEnqueueReadBufferRect",
        &[],
    );
    r.is_right();
}

pub unsafe fn copies_and_fills_race_too(s: &Session) {
    let r = Rig::new(s);
    let (one, two) = (r.filled(), r.filled());
    enqueue!(clEnqueueFillBuffer(r.a, one, pointer(&0), 4, 0, 64));
    seen(enqueue!(clEnqueueCopyBuffer(r.b, one, two, 64, 0, 64))).is_nothing();
    seen(enqueue!(clEnqueueCopyBuffer(r.b, one, two, 60, 0, 64))).is(
        Race,
        "clEnqueueCopyBuffer",
        &["clEnqueueFillBuffer may still"],
    );
    seen(download!(r.a, two, LOW)).is(Race, READ, &["clEnqueueCopyBuffer may still be writing"]);
    r.is_right();
}

pub unsafe fn two_reads_into_one_place_race(s: &Session) {
    let (r, to) = (Rig::new(s), host());
    let (one, two) = (r.filled(), r.filled());
    enqueue!(clEnqueueReadBuffer(r.a, one, 0, 0, 64, to));
    seen(enqueue!(clEnqueueReadBuffer(r.b, two, 0, 0, 64, to.add(64)))).is_nothing();
    seen(enqueue!(clEnqueueReadBuffer(r.b, two, 0, 0, 64, to))).is(
        Race,
        READ,
        &["writes host memory"],
    );
    r.is_right();
}

pub unsafe fn a_refused_command_leaves_nothing_behind(s: &Session) {
    let r = Rig::new(s);
    let buffer = cl::clCreateBuffer(s.context, CL_MEM_HOST_READ_ONLY, SIZE).unwrap();
    let write = |q, list| clEnqueueWriteBuffer(q, buffer, 0, 0, SIZE, host(), 1, list, null_mut());
    let marker = enqueue!(clEnqueueMarkerWithWaitList(r.a));
    assert_eq!(seen(write(r.a, &marker)).reports[0].kind(), Failure);
    seen(download!(r.b, buffer, ALL)).is_nothing();
    r.is_right();

    // Nor does its wait list order what follows it.
    let filled = enqueue!(clEnqueueFillBuffer(r.a, buffer, pointer(&0), 4, 0, SIZE));
    assert_eq!(seen(write(r.b, &filled)).reports[0].kind(), Failure);
    seen(download!(r.b, buffer, ALL)).is(Race, READ, &["clEnqueueFillBuffer may still"]);
    r.is_right();
}

pub unsafe fn another_librarys_event_or_queue_may_order_anything(s: &Session) {
    let (r, other, mut event) = (Rig::new(s), behind_the_crate(s), null_mut());
    let buffer = r.filled();
    upload!(r.a, buffer, ALL);
    ok(other.clEnqueueMarkerWithWaitList.unwrap()(r.a, 0, null(), &mut event));
    download!(r.b, buffer, ALL, after event);
    download!(r.b, buffer, ALL);
    r.is_right();

    upload!(r.a, buffer, ALL);
    ok(other.clEnqueueMarkerWithWaitList.unwrap()(r.a, 0, null(), &mut event));
    ok(clWaitForEvents(1, &event));
    download!(r.b, buffer, ALL);
    r.is_right();

    let theirs = other.clCreateCommandQueue.unwrap()(s.context, s.device, 0, null_mut());
    let written = upload!(r.a, buffer, ALL);
    ok(clFlush(r.a));
    upload!(theirs, buffer, ALL, after written);
    ok(clFinish(theirs));
    download!(r.b, buffer, ALL);
    seen(()).is_nothing();
    r.is_right();
}

pub unsafe fn a_lone_queues_later_commands_have_no_line(s: &Session) {
    listen();
    let buffer = s.buffer(&[0_u8; SIZE]);
    let fill =
        || clEnqueueFillBuffer(s.queue, buffer, pointer(&0), 4, 0, SIZE, 0, null(), null_mut());
    (0..300).for_each(|_| ok(fill()));
    let r = Rig::new(s);
    seen(download!(r.b, buffer, ALL)).is(
        Race,
        READ,
        &["clEnqueueFillBuffer before there was a second queue"],
    );
    r.is_right();
    ok(fill());
    seen(download!(r.b, buffer, ALL)).is(Race, READ, &["enqueued by clEnqueueFillBuffer at"]);
    r.is_right();
}

pub unsafe fn a_migration_writes_only_if_it_drops_the_contents(s: &Session) {
    const MIGRATE: &str = "clEnqueueMigrateMemObjects";
    let r = Rig::new(s);
    let buffer = r.filled();
    download!(r.a, buffer, ALL);
    seen(enqueue!(clEnqueueMigrateMemObjects(r.b, 1, &buffer, 0))).is_nothing();
    let flags = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    seen(enqueue!(clEnqueueMigrateMemObjects(r.b, 1, &buffer, flags))).is(
        Race,
        MIGRATE,
        &["writes a buffer"],
    );
    r.is_right();
}

pub unsafe fn one_overlap_shows_among_many_small_writes(s: &Session) {
    let r = Rig::new(s);
    let buffer = r.filled();
    for at in (0..SIZE).step_by(4) {
        upload!(r.a, buffer, (at..at + 2));
        upload!(r.b, buffer, (at + 2..at + 4));
    }
    seen(()).is_nothing();
    seen(upload!(r.b, buffer, (101..102))).is(Race, WRITE, &[]);
    r.is_right();
}
