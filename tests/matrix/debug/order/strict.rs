//! Mistakes that are only likely. These scenarios run with `OPENCL_STRICT=1`.

use super::rig::*;

pub unsafe fn what_a_kernel_may_do_counts_as_a_write_of_the_whole(s: &Session) {
    let r = Rig::new(s);
    let buffer = r.filled();
    let (reader, user) = (r.reader(buffer), r.user(buffer));
    launch!(r.a, user);
    let parts = ["kernel `k` may still be using", "declare it `const` if the kernel only reads it"];
    seen(download!(r.b, buffer, ALL)).is(Suspicion, READ, &parts);
    r.is_right();
    launch!(r.a, reader);
    seen(download!(r.b, buffer, ALL)).is_nothing();
    seen(upload!(r.b, buffer, LOW)).is(Suspicion, WRITE, &["give each a sub-buffer"]);
    seen(upload!(r.b, buffer, ALL)).is(Race, WRITE, &[]);
    r.is_right();

    map!(r.a, buffer, CL_MAP_READ, ALL);
    seen(launch!(r.a, reader)).is_nothing();
    seen(launch!(r.a, user)).is(Suspicion, LAUNCH, &["that is mapped for reading", parts[1]]);
    r.is_right();
}

pub unsafe fn what_nothing_has_filled_should_not_be_read(s: &Session) {
    let r = Rig::new(s);
    let (buffer, made) = placed(r.empty(0));
    let (reader, parts) = (r.reader(buffer), ["reads a buffer that nothing has filled", &made]);
    seen(launch!(r.a, reader)).is(Suspicion, LAUNCH, &parts);
    upload!(r.a, buffer, LOW);
    launch!(r.a, reader);
    seen(download!(r.a, buffer, ALL)).is_nothing();
    seen(download!(r.a, buffer, HIGH)).is(Suspicion, READ, &parts);
    launch!(r.a, r.user(buffer));
    download!(r.a, buffer, HIGH);
    r.is_right();
}

pub unsafe fn a_read_only_buffer_should_go_to_const(s: &Session) {
    let r = Rig::new(s);
    let (kernel, buffer) = (r.user(r.filled()), r.empty(CL_MEM_READ_ONLY));
    seen(cl::clSetKernelArg(kernel, 0, &buffer)).is_nothing();
    let parts =
        ["argument 1 of kernel `k` is `global int* out`, but the value is a buffer with CL_MEM_READ_ONLY"];
    seen(cl::clSetKernelArg(kernel, 1, &buffer)).is(Suspicion, "clSetKernelArg", &parts);
}

pub unsafe fn another_queue_should_be_flushed_before_a_wait(s: &Session) {
    let r = Rig::new(s);
    let buffer = r.filled();
    let (written, place) = placed(upload!(r.b, buffer, ALL));
    ok(behind_the_crate(s).clFlush.unwrap()(r.b));
    download!(r.a, buffer, ALL, after written);
    let parts = ["needs clEnqueueWriteBuffer in a queue that was not flushed", "clFlush", &place];
    seen(clFinish(r.a)).is(Suspicion, "clFinish", &parts);

    let written = upload!(r.b, buffer, ALL);
    download!(r.a, buffer, ALL, after written);
    r.is_right();
    // A wait flushes its event's queue, even if that event has ended.
    let ended = enqueue!(clEnqueueWriteBuffer(r.b, buffer, 1, 0, SIZE, host()));
    let written = upload!(r.b, buffer, ALL);
    ok(clWaitForEvents(1, &ended));
    ok(behind_the_crate(s).clFlush.unwrap()(r.b));
    download!(r.a, buffer, ALL, after written);
    seen(clFinish(r.a)).is_nothing();
    // A wait for both flushes both.
    let written = upload!(r.b, buffer, ALL);
    let both = [written, download!(r.a, buffer, ALL, after written)];
    seen(clWaitForEvents(2, both.as_ptr())).is_nothing();
}

pub unsafe fn a_thread_should_not_wait_for_its_own_user_event(s: &Session) {
    let r = Rig::new(s);
    let set_later = |gate: usize| {
        move || {
            pause();
            ok(clSetUserEventStatus(gate as _, CL_COMPLETE));
        }
    };
    let (buffer, (own, made)) = (r.filled(), placed(s.user_event()));
    download!(r.a, buffer, ALL, after own);
    let setter = std::thread::spawn(set_later(own as usize));
    seen(clFinish(r.a)).is(
        Suspicion,
        "clFinish",
        &["a user event that this thread has made", &made],
    );
    setter.join().unwrap();

    let others = std::thread::scope(|it| it.spawn(|| s.user_event() as usize).join().unwrap());
    download!(r.a, buffer, ALL, after others as _);
    std::thread::spawn(set_later(others));
    r.is_right();
}

pub unsafe fn a_launch_should_have_its_own_threads_arguments(s: &Session) {
    let r = Rig::new(s);
    let (own, others) = (r.filled(), r.filled() as usize);
    let kernel = r.user(own);
    let shared = kernel as usize;
    let set = move || placed(cl::clSetKernelArg(shared as _, 1, &(others as cl_mem))).1;
    let place = std::thread::spawn(set).join().unwrap();
    let parts = ["another thread has set argument 1 of kernel `k` over this thread's", &place];
    seen(launch!(r.a, kernel)).is(Suspicion, LAUNCH, &parts);
    set_argument(kernel, 1, &own);
    launch!(r.a, kernel);
    r.is_right();
}
