//! `cl_khr_semaphore`.

use crate::session::Session;
use libopencl_sys::checked::{self as cl, Table};
use libopencl_sys::{ext::KhrSemaphore, *};

pub unsafe fn create(s: &Session) -> (Table<KhrSemaphore>, cl_semaphore_khr) {
    let table = KhrSemaphore::load(s.platform).unwrap().checked();
    // Neither the devices nor the list have their terminator.
    let properties = [
        CL_SEMAPHORE_TYPE_KHR,
        CL_SEMAPHORE_TYPE_BINARY_KHR.into(),
        CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
        s.device as cl_semaphore_properties_khr,
    ];
    (table, table.clCreateSemaphoreWithPropertiesKHR(s.context, &properties).unwrap())
}

pub unsafe fn a_semaphore_orders_two_queues(s: &Session) {
    let (t, semaphore) = create(s);
    assert_eq!(t.info::<CL_SEMAPHORE_CONTEXT_KHR>(semaphore), Ok(s.context));
    t.clRetainSemaphoreKHR(semaphore).unwrap();
    assert_eq!(t.info::<CL_SEMAPHORE_REFERENCE_COUNT_KHR>(semaphore), Ok(2));
    t.clReleaseSemaphoreKHR(semaphore).unwrap();

    let (buffer, producer) =
        (s.buffer(&[1, 2]), queue::create(s.context, s.device, false).unwrap());
    cl::clEnqueueNDRangeKernel(producer, s.step_kernel(buffer), None, &[2], None, &[], None)
        .unwrap();
    let signal =
        |payloads| t.clEnqueueSignalSemaphoresKHR(producer, &[semaphore], payloads, &[], None);
    assert_eq!(signal(&[1, 1]), super::REFUSED);
    signal(&[]).unwrap();
    cl::clFlush(producer).unwrap();
    t.clEnqueueWaitSemaphoresKHR(s.queue, &[semaphore], &[], &[], None).unwrap();
    assert_eq!(s.content::<cl_int>(buffer), [3, 5]);
    queue::finish(&[producer, s.queue]).unwrap();
    t.clReleaseSemaphoreKHR(semaphore).unwrap();
}
