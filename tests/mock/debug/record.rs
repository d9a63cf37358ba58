//! The record of objects, where a real driver does not show it at will.

use super::*;
use crate::allocator;
use std::ffi::c_void;

pub unsafe fn a_release_that_fails_keeps_its_object(mock: &Mock) {
    let Objects { buffer, .. } = Objects::new(mock, mock.devices([""])[0]);
    mock.script(buffer, RELEASE, &[failure(CL_OUT_OF_RESOURCES), Reply::default()]);
    seen(cl::release(buffer)).is_failure("clReleaseMemObject", &["CL_OUT_OF_RESOURCES"]);
    seen(cl::release(buffer)).is_nothing();
    seen(cl::release(buffer)).is(Kind::Released, "clReleaseMemObject", &[]);
}

pub unsafe fn the_default_queue_of_a_device_is_one_object(mock: &Mock) {
    listen();
    let flags = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    let (context, device, list) =
        (known_context(mock, 0), mock.handle(1), [CL_QUEUE_PROPERTIES.into(), flags]);
    let queues =
        [0; 2].map(|_| cl::clCreateCommandQueueWithProperties(context, device, &list).unwrap());
    seen(queue::release(&queues)).is_nothing();
    seen(clFinish(queues[0])).is(Kind::Released, "clFinish", &[]);
}

pub unsafe fn a_links_callback_may_release_its_program(mock: &Mock) {
    unsafe extern "system" fn release(program: cl_program, _: *mut c_void) {
        check(clReleaseProgram(program)).unwrap();
    }
    let Objects { context, program, .. } = Objects::new(mock, mock.devices([""])[0]);
    mock.script(context, LINKED, &[handles(&[program])]);
    cl::release(program).unwrap();
    let (input, data) = (mock.handle(1), null_mut());
    seen(clLinkProgram(context, 0, null(), null(), 1, &input, Some(release), data, &mut 0))
        .is_nothing();
    assert!(debug::leaks().iter().all(|leak| !leak.to_string().contains("program")));
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Pair(f64, u8);

extension! {
    struct Own = "cl_test" {
        fn clMakeTEST(context: cl_context, pair: Pair, errcode_ret: *mut cl_int) -> cl_mem;
        fn clMarkTEST(queue: cl_command_queue, scale: f32, event: *mut cl_event) -> cl_int;
    }
}

pub unsafe fn what_a_users_table_makes_is_not_judged(mock: &Mock) {
    extern "system" fn make(context: cl_context, pair: Pair, _: *mut cl_int) -> cl_mem {
        assert_eq!((pair.0, pair.1), (1.5, 7));
        context.cast()
    }
    extern "system" fn mark(queue: cl_command_queue, scale: f32, event: &mut cl_event) -> cl_int {
        *event = queue.cast();
        scale as cl_int
    }
    let Objects { context, queue, buffer, .. } = Objects::new(mock, mock.devices(["cl_test"])[0]);
    mock.export(c"clMakeTEST", make as _);
    mock.export(c"clMarkTEST", mark as _);
    let (own, mut event) = (Own::load(mock.platform).unwrap(), null_mut());
    cl::clEnqueueMarkerWithWaitList(queue, &[], Some(&mut event)).unwrap();
    cl::release(event).unwrap();
    cl::release(buffer).unwrap();

    // Both lie at a released object's address.
    assert_eq!(own.clMakeTEST(context, Pair(1.5, 7), null_mut()), buffer);
    assert_eq!(own.clMarkTEST(queue, 0.0, &mut event), CL_SUCCESS);
    seen([cl::release(buffer), cl::release(buffer), cl::release(event)]).is_nothing();
    seen(own.clMarkTEST(queue, -30.0, &mut event))
        .is_failure("clMarkTEST", &["(-30)", "scale = …"]);
}

/// Addresses that never repeat, as no real driver gives them.
pub unsafe fn memory_follows_the_live_objects(mock: &Mock) {
    extern "system" fn allocate(_: usize, _: usize, size: usize) -> usize {
        size
    }
    extern "system" fn free() -> cl_int {
        CL_SUCCESS
    }
    let resolve = |name: &std::ffi::CStr| match name == c"clHostMemAllocINTEL" {
        true => allocate as _,
        false => free as _,
    };
    let usm = ext::IntelUnifiedSharedMemory::load_with(None, resolve).unwrap();
    let (context, mut addresses) = (known_context(mock, 0), 1..);
    let mut kept = |count: usize| {
        let seen = allocator::during(|| {
            for address in addresses.by_ref().take(count) {
                usm.clMemFreeINTEL(
                    context,
                    usm.clHostMemAllocINTEL(context, null(), address, 0, &mut 0),
                );
            }
        });
        seen.count as isize - seen.frees as isize
    };
    let (first, later) = (kept(10_000), kept(30_000));
    assert!(later < first / 2, "{first} blocks were kept, and then {later} more");
    listen();
    seen(usm.clMemFreeINTEL(context, (40_000 - 4000) as _)).is(
        Kind::Released,
        "clMemFreeINTEL",
        &[],
    );
}

/// As Intel's GPU driver gives them.
pub unsafe fn a_sub_device_that_is_given_twice_has_two_references(mock: &Mock) {
    listen();
    let partition = || cl::clCreateSubDevices(mock.handle(0), &[CL_DEVICE_PARTITION_EQUALLY, 1]);
    let [first, second] = [0; 2].map(|_| partition().unwrap()[0]);
    assert_eq!(first, second);
    seen([first, second].map(|part| cl::release(part).unwrap())).is_nothing();
    seen(cl::release(first)).is(Kind::Released, "clReleaseDevice", &[]);
}
