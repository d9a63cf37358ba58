//! Calls without a library, with an old one, and at the very end.

use crate::support::*;
use kit::{cases, scratch, Case};
use libopencl_sys::*;
use std::env;
use std::ptr::{null, null_mut};

extern "C" {
    fn atexit(handler: extern "C" fn()) -> i32;
}

pub fn cases() -> Vec<Case> {
    cases![
        without_a_library_every_kind_of_function_refuses,
        a_library_of_1_2_lacks_only_the_newer_functions,
        a_queue_can_be_released_during_exit
    ]
}

fn without_a_library_every_kind_of_function_refuses() {
    env::set_var(VARIABLE, scratch().join("absent.so"));
    assert_eq!(platforms(), (CL_PLATFORM_NOT_FOUND_KHR, 0));
    assert!(!dynamic::provides("clGetPlatformIDs"));
    unsafe {
        assert_eq!(clGetPlatformIDs(1, &mut null_mut(), null_mut()), CL_PLATFORM_NOT_FOUND_KHR);
        assert_eq!(clFinish(null_mut()), CL_INVALID_OPERATION);
        assert_eq!(queue::create(null_mut(), null_mut(), false), Err(Error(CL_INVALID_OPERATION)));
        assert_eq!(clCreateUserEvent(null_mut(), null_mut()), null_mut());
        assert_eq!(clSVMAlloc(null_mut(), 0, 8, 0), null_mut());
        clSVMFree(null_mut(), null_mut());
    }
}

fn a_library_of_1_2_lacks_only_the_newer_functions() {
    unsafe {
        dynamic::load_from(kit::library_of_1_2(&scratch())).unwrap();
        assert_eq!(
            ["clEnqueueFillBuffer", "clCreateCommandQueueWithProperties"].map(dynamic::provides),
            [true, false]
        );
        let ((context, device), mut status) = (context_and_device(), CL_SUCCESS);
        assert_eq!(
            clCreateCommandQueueWithProperties(context, device, null(), &mut status),
            null_mut()
        );
        assert_eq!(status, CL_INVALID_OPERATION);
        assert_eq!(queue::finish(&[queue::create(context, device, false).unwrap()]), Ok(()));
        assert!(ext::KhrCommandBuffer::load_for_device(device)
            .unwrap()
            .provides("clCreateCommandBufferKHR"));
    }
}

fn a_queue_can_be_released_during_exit() {
    static mut QUEUE: cl_command_queue = null_mut();
    // A panic here aborts, which fails the test.
    extern "C" fn release() {
        assert_eq!(unsafe { queue::release(&[QUEUE]) }, Ok(()));
    }
    unsafe {
        let (context, device) = context_and_device();
        QUEUE = queue::create(context, device, false).unwrap();
        assert_eq!(atexit(release), 0);
    }
}
