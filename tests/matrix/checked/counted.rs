//! One retain and one release for every kind of handle.

use crate::session::Session;
use libopencl_sys::checked::{self as cl, info, Counted};
use libopencl_sys::*;

#[track_caller]
unsafe fn is_counted<H: Counted>(handle: H, count: unsafe fn(H) -> Result<cl_uint, Error>) {
    let before = count(handle).unwrap();
    assert_eq!((cl::retain(handle), count(handle)), (Ok(()), Ok(before + 1)));
    assert_eq!((cl::release(handle), count(handle)), (Ok(()), Ok(before)));
}

pub unsafe fn each_kind_of_handle_is_retained_and_released(s: &Session) {
    let buffer = s.buffer(&[0]);
    let kernel = s.step_kernel(buffer);
    is_counted(s.context, info::<CL_CONTEXT_REFERENCE_COUNT>);
    is_counted(s.queue, info::<CL_QUEUE_REFERENCE_COUNT>);
    is_counted(buffer, info::<CL_MEM_REFERENCE_COUNT>);
    is_counted(info::<CL_KERNEL_PROGRAM>(kernel).unwrap(), info::<CL_PROGRAM_REFERENCE_COUNT>);
    is_counted(kernel, info::<CL_KERNEL_REFERENCE_COUNT>);
    is_counted(s.user_event(), info::<CL_EVENT_REFERENCE_COUNT>);
    if s.driver.images {
        let sampler = cl::clCreateSampler(s.context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
        is_counted(sampler.unwrap(), info::<CL_SAMPLER_REFERENCE_COUNT>);
    }
    if s.driver.sub_devices {
        let parts = cl::clCreateSubDevices(s.device, &[CL_DEVICE_PARTITION_EQUALLY, 1]).unwrap();
        is_counted(parts[0], info::<CL_DEVICE_REFERENCE_COUNT>);
    }
}
