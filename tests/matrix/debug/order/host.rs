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
        &["host memory is freed that clEnqueueReadBuffer may still be writing", &read],
    );
    seen(source.push(0)).is(Race, WRITE, &["host memory is moved"]);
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
        &["host memory is freed that kernel `k` may still be reading"],
    );
    r.is_right();
}
