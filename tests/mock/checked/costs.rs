//! What the common calls allocate, and how often they enter the driver.

use super::*;
use crate::allocator;
use libopencl_sys::checked::{self as cl, info};
use std::ffi::c_void;
use std::ptr::null_mut;

/// How many commands and queries the driver gets during `work`.
pub unsafe fn entries(mock: &Mock, work: impl FnOnce()) -> usize {
    let so_far: unsafe extern "C" fn() -> usize = control(mock.platform, c"mock_entries");
    let before = so_far();
    mock.calls();
    work();
    so_far() - before
}

pub unsafe fn a_common_call_is_one_driver_call_and_allocates_nothing(mock: &Mock) {
    let (queue, kernel, context) = (mock.handle(0), mock.handle(1), mock.handle(2));
    let (buffer, device, wait): (cl_mem, cl_device_id, _) =
        (mock.handle(3), mock.handle(4), [mock.handle(5)]);
    mock.script(device, CL_DEVICE_MAX_COMPUTE_UNITS, &[values(&[7_u32])]);
    mock.script(device, CL_DEVICE_AVAILABLE, &[values(&[CL_TRUE])]);
    let set = Some((SET_ARGUMENT, kernel as *mut c_void));
    let enqueued = Some((ENQUEUE, queue as *mut c_void));
    let calls: [(&dyn Fn() -> _, _); 10] = [
        (&|| cl::clSetKernelArg(kernel, 0, &buffer), set),
        (&|| cl::clSetKernelArg(kernel, 0, &[1, 2][..]), set),
        (&|| cl::set_local_argument(kernel, 0, 64), set),
        (
            &|| {
                cl::clEnqueueNDRangeKernel(
                    queue,
                    kernel,
                    Some(&[0]),
                    &[4],
                    Some(&[2]),
                    &wait,
                    Some(&mut null_mut()),
                )
            },
            enqueued,
        ),
        (&|| cl::clEnqueueReadBuffer(queue, buffer, true, 0, &mut [0; 4], &wait, None), enqueued),
        (&|| cl::clEnqueueWriteBuffer(queue, buffer, true, 0, &[0; 4], &[], None), enqueued),
        (
            &|| cl::clCreateBufferWithProperties(context, &[], 0, 4).map(drop),
            Some((CREATE, context.cast())),
        ),
        (&|| info::<CL_DEVICE_MAX_COMPUTE_UNITS>(device).map(|units| assert_eq!(units, 7)), None),
        (&|| info::<CL_DEVICE_AVAILABLE>(device).map(|is_available| assert!(is_available)), None),
        (&|| cl::clGetDeviceInfo::<[u16; 2]>(device, CL_DEVICE_AVAILABLE).map(drop), None),
    ];
    for (number, (call, command)) in calls.into_iter().enumerate() {
        // With feature `dynamic`, a function's first call looks it up.
        assert_eq!(entries(mock, || call().unwrap()), 1, "call {number}");
        assert_eq!(mock.calls(), command.as_slice(), "call {number}");
        assert_eq!(allocator::during(|| call().unwrap()).count, 0, "call {number}");
    }
}

/// A copy that had to grow would abort where memory is short.
pub unsafe fn a_property_list_is_copied_once(mock: &Mock) {
    let create = || cl::clCreateBufferWithProperties(mock.handle(0), &[7, 1, 8, 1], 0, 4).map(drop);
    create().unwrap();
    let copy = allocator::during(|| create().unwrap());
    assert_eq!((copy.count, copy.bytes), (1, size_of::<[cl_mem_properties; 6]>()));
}
