//! A launch touches an unknown part of each argument.

use super::rig::*;

pub unsafe fn a_read_of_a_kernels_result_must_wait_for_it(s: &Session) {
    let r = Rig::new(s);
    let result = r.empty(0);
    let (launched, first) = placed(launch!(r.a, r.user(result)));
    let parts = [
        "reads a buffer that kernel `k` may still be writing",
        "it is argument 1 of kernel `k`, `global int* out`",
        "Put the event of kernel `k` in the wait list of clEnqueueReadBuffer",
        &format!("enqueued by clEnqueueNDRangeKernel at {first}\n"),
    ];
    seen(download!(r.b, result, ALL)).is(Race, READ, &parts);
    // Nothing else can have filled this part.
    seen(download!(r.b, result, LOW)).is(Race, READ, &parts);
    let reader = r.reader(result);
    seen(launch!(r.b, reader)).is(Race, LAUNCH, &["kernel `k` reads a buffer that kernel `k` may"]);
    download!(r.b, result, ALL, after launched);
    r.is_right();

    let output = r.empty(CL_MEM_WRITE_ONLY);
    upload!(r.a, output, ALL);
    launch!(r.a, r.user(output));
    seen(download!(r.b, output, ALL)).is(Race, READ, &["kernel `k` may still be writing"]);
    r.is_right();
}

pub unsafe fn an_upload_must_wait_for_a_kernel_and_a_kernel_for_it(s: &Session) {
    let r = Rig::new(s);
    let (input, state, fresh) = (r.filled(), r.filled(), r.empty(0));
    let kernel = r.kernel(input, state);
    let launched = launch!(r.a, kernel);
    seen(download!(r.b, input, ALL)).is_nothing();
    seen(upload!(r.b, input, ALL)).is(
        Race,
        WRITE,
        &["kernel `k` may still be reading", "argument 0"],
    );
    seen(upload!(r.b, state, ALL)).is(
        Race,
        WRITE,
        &["kernel `k` may still be using", "argument 1"],
    );
    upload!(r.b, state, ALL, after launched);
    r.is_right();

    let (reader, uploaded) = (r.reader(fresh), upload!(r.a, fresh, LOW));
    seen(launch!(r.b, reader)).is(
        Race,
        LAUNCH,
        &["that clEnqueueWriteBuffer may still be writing"],
    );
    launch!(r.b, reader, after uploaded);
    r.is_right();
}

/// Each gives a suspicion with `OPENCL_STRICT=1`.
pub unsafe fn parts_and_pointers_that_may_be_right_get_no_report(s: &Session) {
    let r = Rig::new(s);
    // One half is uploaded while a kernel works on the other.
    for kernel in [Rig::reader, Rig::user] {
        let buffer = r.empty(0);
        upload!(r.a, buffer, LOW);
        launch!(r.a, kernel(&r, buffer));
        upload!(r.b, buffer, HIGH);
        r.is_right();
    }
    // Two launches each fill a half, and each half is read back.
    for flags in [0, CL_MEM_WRITE_ONLY] {
        let buffer = r.empty(flags);
        launch!(r.a, r.user(buffer));
        download!(r.a, buffer, LOW);
        launch!(r.b, r.user(buffer));
        download!(r.b, buffer, HIGH);
        r.is_right();
    }
    // A frame is read back while the next is computed from it.
    let frame = r.empty(0);
    let computed = launch!(r.a, r.user(frame));
    launch!(r.a, r.user(frame));
    download!(r.b, frame, ALL, after computed);
    r.is_right();
}

pub unsafe fn an_image_has_its_access_and_its_pixels(s: &Session) {
    let r = Rig::new(s);
    let source = c"kernel void k(read_only image2d_t in, write_only image2d_t out) {
        write_imagef(out, (int2)0, read_imagef(in, (int2)0));
    }";
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
    let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    let image =
        || create(|status| clCreateImage2D(s.context, flags, &format, 8, 8, 0, host(), status));
    let (input, output, kernel) =
        (image(), image(), cl::clCreateKernel(build(s, source), c"k").unwrap());
    set_argument(kernel, 0, &input);
    set_argument(kernel, 1, &output);
    let [zero, right, half, all] =
        [&[0, 0, 0], &[4, 0, 0], &[4, 8, 1], &[8, 8, 1]].map(|it| it.as_ptr());
    let (q, name) = (r.b, "clEnqueueReadImage");

    launch!(r.a, kernel);
    seen(enqueue!(clEnqueueReadImage(q, input, 0, zero, all, 0, 0, host()))).is_nothing();
    seen(enqueue!(clEnqueueReadImage(q, output, 0, zero, all, 0, 0, host()))).is(
        Race,
        name,
        &["reads an image that kernel `k` may still be writing"],
    );
    r.is_right();

    enqueue!(clEnqueueWriteImage(r.a, input, 0, zero, half, 0, 0, host()));
    seen(enqueue!(clEnqueueReadImage(q, input, 0, right, half, 0, 0, host()))).is_nothing();
    seen(enqueue!(clEnqueueReadImage(q, input, 0, zero, all, 0, 0, host()))).is(Race, name, &[]);
    r.is_right();
}

pub unsafe fn an_image_of_a_buffer_is_a_part_of_it(s: &Session) {
    let r = Rig::new(s);
    let (buffer, image_type) = (r.filled(), CL_MEM_OBJECT_IMAGE1D_BUFFER);
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
    let descriptor =
        cl_image_desc { image_type, image_width: SIZE / 4, buffer, ..Default::default() };
    let image =
        create(|status| clCreateImage(s.context, 0, &format, &descriptor, null_mut(), status));
    enqueue!(clEnqueueWriteImage(
        r.a,
        image,
        0,
        [0; 3].as_ptr(),
        [SIZE / 8, 1, 1].as_ptr(),
        0,
        0,
        host()
    ));
    seen(download!(r.b, buffer, HIGH)).is_nothing();
    seen(download!(r.b, buffer, LOW)).is(Race, READ, &["clEnqueueWriteImage may still be writing"]);
    r.is_right();
}

pub unsafe fn two_threads_may_not_be_in_calls_on_one_kernel(s: &Session) {
    let r = Rig::new(s);
    let (buffer, (sender, receiver)) = (r.filled(), std::sync::mpsc::channel());
    let [kernel, twin] = [r.user(buffer), r.user(buffer)].map(|it| it as usize);
    let set = move |kernel| placed(clSetKernelArg(kernel as _, 0, 8, pointer(&0_usize))).1;
    // The report of a race keeps this thread inside its launch.
    debug::set_reporter(move |_| {
        listen();
        let other = move || [twin, kernel].map(|it| (set(it), seen(())));
        sender.send(std::thread::spawn(other).join().unwrap()).unwrap();
    });
    upload!(r.b, buffer, ALL);
    launch!(r.a, kernel as _);
    let [(_, of_twin), (place, of_kernel)] = receiver.recv().unwrap();
    of_twin.is_nothing();
    let parts =
        ["another thread is inside clEnqueueNDRangeKernel on kernel `k`", "a kernel of its own"];
    of_kernel.at(&place).is(Race, "clSetKernelArg", &parts);
    std::thread::spawn(move || set(kernel)).join().unwrap();
    r.is_right();
}

pub unsafe fn a_launch_of_no_work_items_touches_nothing(s: &Session) {
    let r = Rig::new(s);
    let buffer = r.filled();
    upload!(r.b, buffer, ALL);
    enqueue!(clEnqueueNDRangeKernel(r.a, r.reader(buffer), 1, null(), &0, null()));
    enqueue!(clEnqueueNDRangeKernel(r.a, r.reader(buffer), 1, null(), null(), null()));
    r.is_right();
}

pub unsafe fn a_clone_counts_as_a_change_of_its_kernel(s: &Session) {
    let r = Rig::new(s);
    let (buffer, (sender, receiver)) = (r.filled(), std::sync::mpsc::channel());
    let kernel = Sendable::new(r.user(buffer));
    // The report of a race keeps this thread inside its launch.
    debug::set_reporter(move |_| {
        listen();
        let other = move || seen(clCloneKernel(kernel.get(), null_mut()));
        sender.send(std::thread::spawn(other).join().unwrap()).unwrap();
    });
    upload!(r.b, buffer, ALL);
    launch!(r.a, kernel.get());
    receiver.recv().unwrap().is(Race, "clCloneKernel", &["another thread is inside"]);
    clCloneKernel(kernel.get(), null_mut());
    r.is_right();
}
