//! Uses all of `queue` and `ext`, and no function newer than OpenCL 1.2.

#![deny(warnings)]

use libopencl_sys::*;
use std::ptr::{null, null_mut};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut platform, mut device) = (null_mut(), null_mut());
    unsafe {
        check(clGetPlatformIDs(1, &mut platform, null_mut()))?;
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()))?;
        assert!(
            ext::supports(device, "cl_khr_command_buffer")? && !ext::inspect(platform)?.is_empty()
        );
        assert_eq!(
            ext::KhrCommandBuffer::load(platform)?.revision(),
            ext::KhrCommandBuffer::load_for_device(device)?.revision()
        );

        let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
        let queues = queue::create_all(context, &[device], true)?;
        let (buffer, mut values) =
            (clCreateBuffer(context, CL_MEM_READ_WRITE, 8, null_mut(), null_mut()), [0; 2]);
        queue::write(queues[0], buffer, &[4, 2])?;
        queue::read(queues[0], buffer, &mut values)?;
        queue::write::<u8>(queues[0], buffer, &[])?;
        let no_range = queue::enqueue_kernel(
            queues[0],
            null_mut(),
            std::hint::black_box(&[]),
            None,
            &[],
            None,
        );
        assert_eq!(no_range, Err(Error(CL_INVALID_WORK_DIMENSION)));
        assert_eq!(check(clEnqueueBarrier(queues[0])), Ok(()));
        queue::finish(&queues)?;
        queue::release(&queues)?;
        println!("read {values:?}");
    }
    Ok(())
}
