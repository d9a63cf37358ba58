//! `cl_khr_semaphore`.

use crate::session::*;
use libopencl_sys::{ext::KhrSemaphore, *};
use std::ptr::{null, null_mut};

pub unsafe fn a_semaphore_orders_two_queues(s: &Session) {
    let t = KhrSemaphore::load(s.platform).unwrap();
    let properties = [
        CL_SEMAPHORE_TYPE_KHR,
        CL_SEMAPHORE_TYPE_BINARY_KHR.into(),
        CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
        s.device as cl_semaphore_properties_khr,
        CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR,
        0,
    ];
    let semaphore = create(|status| {
        t.clCreateSemaphoreWithPropertiesKHR(s.context, properties.as_ptr(), status)
    });
    let ask = |key| {
        move |size, value, written| t.clGetSemaphoreInfoKHR(semaphore, key, size, value, written)
    };
    assert_eq!(answer::<cl_context>(ask(CL_SEMAPHORE_CONTEXT_KHR)), s.context);
    ok(t.clRetainSemaphoreKHR(semaphore));
    assert_eq!(answer::<cl_uint>(ask(CL_SEMAPHORE_REFERENCE_COUNT_KHR)), 2);
    ok(t.clReleaseSemaphoreKHR(semaphore));

    let (buffer, producer) =
        (s.buffer(&[1, 2]), queue::create(s.context, s.device, false).unwrap());
    let kernel = s.step_kernel(buffer);
    queue::enqueue_kernel(producer, kernel, &[2], None, &[], None).unwrap();
    ok(t.clEnqueueSignalSemaphoresKHR(producer, 1, &semaphore, null(), 0, null(), null_mut()));
    ok(clFlush(producer));
    let kind = command_type(|event| {
        t.clEnqueueWaitSemaphoresKHR(s.queue, 1, &semaphore, null(), 0, null(), event)
    });
    assert_eq!((kind, s.content(buffer)), (CL_COMMAND_SEMAPHORE_WAIT_KHR, vec![3, 5]));
    queue::finish(&[producer, s.queue]).unwrap();
    ok(t.clReleaseSemaphoreKHR(semaphore));
}
