//! The host's memory, while a driver has its address.

use super::rig::*;
use std::hint::black_box;

#[global_allocator]
static ALLOCATOR: debug::Allocator = debug::Allocator::SYSTEM;

pub unsafe fn a_staging_buffer_must_stay_as_it_is(s: &Session) {
    let r = Rig::new(s);
    for size in [SIZE, 1 << 20] {
        let (buffer, mut staging) = (s.buffer(&vec![0_u8; size]), vec![1_u8; size]);
        let (_, write) =
            placed(queue::enqueue_write(r.a, buffer, 0, &staging[..], false, &[], None));
        r.finish_unseen();
        staging[size - 1] = 2;
        let (_, learnt) = placed(clFinish(r.a));
        seen(()).at(&write).is(
            Race,
            WRITE,
            &["host memory that was changed or freed before", &learnt],
        );

        queue::enqueue_write(r.a, buffer, 0, &staging[..], false, &[], None).unwrap();
        s.finish();
        staging.fill(3);
        r.is_right();
    }
}

pub unsafe fn memory_that_is_given_back_to_the_system_is_not_read(s: &Session) {
    extern "C" {
        fn mmap(
            _: *mut c_void,
            size: usize,
            access: i32,
            flags: i32,
            file: i32,
            _: i64,
        ) -> *mut c_void;
        fn munmap(start: *mut c_void, size: usize) -> i32;
    }
    const PRIVATE_AND_ANONYMOUS: i32 = 0x22;
    let (r, page) = (Rig::new(s), mmap(null_mut(), 4096, 3, PRIVATE_AND_ANONYMOUS, -1, 0));
    page.write_bytes(7, 4096);
    let buffer = r.filled();
    let (_, write) = placed(enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, page)));
    r.finish_unseen();
    assert_eq!(munmap(page, 4096), 0);
    seen(s.finish()).at(&write).is(Race, WRITE, &["changed or freed"]);
}

pub unsafe fn a_command_may_fill_what_a_write_sends(s: &Session) {
    let (r, memory) = (Rig::new(s), host());
    let (source, target) = (s.buffer(&[7_u8; SIZE]), r.filled());
    enqueue!(clEnqueueReadBuffer(r.a, source, 0, 0, SIZE, memory));
    enqueue!(clEnqueueWriteBuffer(r.a, target, 0, 0, SIZE, memory));
    r.is_right();
    assert_eq!(s.content::<u8>(target), [7; SIZE]);
    // Or overwrite it afterwards, as a read or through a buffer that keeps its values there.
    enqueue!(clEnqueueWriteBuffer(r.a, target, 0, 0, SIZE, memory));
    enqueue!(clEnqueueReadBuffer(r.a, r.filled(), 0, 0, SIZE, memory));
    r.is_right();
    let backed =
        create(|status| clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, SIZE, memory, status));
    enqueue!(clEnqueueWriteBuffer(r.a, target, 0, 0, SIZE, memory));
    enqueue!(clEnqueueCopyBuffer(r.a, source, backed, 0, 0, SIZE));
    r.is_right();
}

pub unsafe fn the_host_may_fill_memory_until_it_sets_the_user_event(s: &Session) {
    let (r, memory, gate) = (Rig::new(s), host(), s.user_event());
    let buffer = r.filled();
    enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory) after gate);
    memory.write_bytes(1, SIZE);
    ok(clSetUserEventStatus(gate, CL_COMPLETE));
    r.is_right();

    let gate = s.user_event();
    let (_, write) =
        placed(enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory) after gate));
    ok(clSetUserEventStatus(gate, CL_COMPLETE));
    memory.write_bytes(2, SIZE);
    seen(s.finish()).at(&write).is(Race, WRITE, &["changed"]);
}

pub unsafe fn a_vec_must_outlive_its_transfer(s: &Session) {
    let r = Rig::new(s);
    let (buffer, mut target, mut source) = (r.filled(), vec![0_u8; SIZE], vec![0_u8; SIZE]);
    let (_, read) = placed(queue::enqueue_read(r.a, buffer, 0, &mut target[8..], false, &[], None));
    queue::enqueue_write(r.a, buffer, 0, &source[..], false, &[], None).unwrap();
    r.finish_unseen();
    seen(drop(black_box(vec![0_u8; SIZE]))).is_nothing();
    seen(drop(target)).is(
        Race,
        READ,
        &["clEnqueueReadBuffer may still be writing host memory that is now freed", &read],
    );
    seen(source.push(0)).is(Race, WRITE, &["host memory that is now moved"]);
    r.is_right();

    queue::enqueue_write(r.a, buffer, 0, &source[..SIZE], false, &[], None).unwrap();
    s.finish();
    seen(drop(source)).is_nothing();
}

pub unsafe fn a_vec_must_outlive_the_uses_of_its_buffer(s: &Session) {
    let r = Rig::new(s);
    let backed = |memory: &mut Vec<u8>| {
        create(|status| {
            clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, SIZE, memory.as_mut_ptr().cast(), status)
        })
    };
    let mut memories = [(); 3].map(|()| vec![0_u8; SIZE]);
    let [idle, reused, busy] = memories.each_mut().map(backed);
    let [first, second, third] = memories;
    download!(r.a, idle, ALL);
    s.finish();
    drop(first);
    seen(clReleaseMemObject(idle)).is_nothing();

    let (_, dropped) = placed(drop(second));
    seen(()).is_nothing();
    seen(download!(r.a, reused, ALL)).is(
        Race,
        READ,
        &["reads a buffer whose host memory was freed", &dropped],
    );
    r.is_right();

    launch!(r.a, r.reader(busy));
    r.finish_unseen();
    ok(clReleaseMemObject(busy));
    seen(drop(third)).is(
        Race,
        LAUNCH,
        &["kernel `k` may still be reading host memory that is now freed"],
    );
    r.is_right();
}

pub unsafe fn a_change_shows_before_a_command_may_make_another(s: &Session) {
    let (r, memory) = (Rig::new(s), host());
    let buffer = r.filled();
    let (_, write) = placed(enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory)));
    r.finish_unseen();
    memory.write_bytes(1, SIZE);
    enqueue!(clEnqueueReadBuffer(r.a, buffer, 0, 0, SIZE, memory));
    seen(s.finish()).at(&write).is(Race, WRITE, &["changed"]);

    let (_, write) = placed(enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory)));
    memory.write_bytes(2, SIZE);
    seen(map!(r.a, buffer, CL_MAP_READ, ALL)).at(&write).is(Race, WRITE, &["changed"]);
}

pub unsafe fn a_part_of_a_released_buffer_may_change_its_memory(s: &Session) {
    let (r, memory) = (Rig::new(s), host());
    let parent =
        create(|status| clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, SIZE, memory, status));
    let part = part(parent, ALL);
    ok(clReleaseMemObject(parent));
    enqueue!(clEnqueueWriteBuffer(r.a, r.filled(), 0, 0, SIZE, memory));
    enqueue!(clEnqueueCopyBuffer(r.a, s.buffer(&[7_u8; SIZE]), part, 0, 0, SIZE));
    r.is_right();
}

pub unsafe fn a_native_kernel_may_drop_what_a_held_write_has_sent(s: &Session) {
    unsafe extern "system" fn drop_it(argument: *mut c_void) {
        drop(Box::from_raw(*argument.cast::<*mut [u8; SIZE]>()));
    }
    let (r, gate, mut memory) =
        (Rig::new(s), s.user_event(), Box::into_raw(Box::new([1_u8; SIZE])));
    enqueue!(clEnqueueWriteBuffer(r.a, r.filled(), 0, 0, SIZE, memory.cast()) after gate);
    let argument = (&raw mut memory).cast();
    enqueue!(clEnqueueNativeKernel(r.a, Some(drop_it), argument, 8, 0, null(), null_mut()));
    ok(clSetUserEventStatus(gate, CL_COMPLETE));
    r.is_right();
}

pub unsafe fn a_race_between_contexts_needs_a_wait_on_the_host(s: &Session) {
    let (r, memory) = (Rig::new(s), host());
    let context = cl::clCreateContext(&[], &[s.device], None).unwrap();
    let queue = queue::create(context, s.device, false).unwrap();
    let buffer = cl::clCreateBuffer(context, 0, SIZE).unwrap();
    enqueue!(clEnqueueReadBuffer(r.a, r.filled(), 0, 0, SIZE, memory));
    let cure = ["different contexts", "Wait on the host"];
    seen(enqueue!(clEnqueueWriteBuffer(queue, buffer, 1, 0, SIZE, memory))).is(Race, WRITE, &cure);
    enqueue!(clEnqueueReadBuffer(r.a, r.filled(), 1, 0, SIZE, memory));
    enqueue!(clEnqueueWriteBuffer(queue, buffer, 1, 0, SIZE, memory));
    r.is_right();
}

pub unsafe fn with_system_svm_any_kernel_may_change_the_hosts_memory(s: &Session) {
    let r = Rig::new(s);
    let capabilities = cl::info::<CL_DEVICE_SVM_CAPABILITIES>(s.device).unwrap();
    let (buffer, staging) = (r.filled(), host());
    let (_, sent) = placed(enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, staging)));
    launch!(r.a, r.reader(buffer));
    r.finish_unseen();
    // As the kernel could have, through a pointer in its buffer.
    staging.write_bytes(1, SIZE);
    let found = seen(s.finish());
    match capabilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM {
        0 => found.at(&sent).is(Race, WRITE, &["changed"]),
        _ => found.is_nothing(),
    }
}
