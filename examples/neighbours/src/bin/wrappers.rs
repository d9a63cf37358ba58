//! An `opencl3` program and an `ocl` program gain command buffers, in one binary. Each hands over
//! its raw handles with `.cast()`, and keeps owning them.

use libopencl_sys::{self as sys, ext::KhrCommandBuffer};
use std::ptr::null_mut;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCE: &str = "kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }";
const INPUT: [i32; 4] = [1, 2, 3, 4];

fn main() -> Result<()> {
    for (wrapper, values) in [("opencl3", with_opencl3()?), ("ocl", with_ocl()?)] {
        println!("{wrapper}: {values:?}");
        assert_eq!(values, [8, 16, 24, 32]);
    }
    Ok(())
}

fn with_opencl3() -> Result<[i32; 4]> {
    use opencl3::{
        command_queue::CommandQueue, context::Context, device, kernel::Kernel, memory,
        program::Program,
    };

    let device = device::Device::new(
        *device::get_all_devices(device::CL_DEVICE_TYPE_ALL)?.first().ok_or("no device")?,
    );
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default(&context, 0)?;
    let kernel =
        Kernel::create(&Program::create_and_build_from_source(&context, SOURCE, "")?, "twice")?;
    let mut values = INPUT;
    unsafe {
        let buffer = memory::Buffer::<i32>::create(
            &context,
            memory::CL_MEM_COPY_HOST_PTR,
            4,
            values.as_mut_ptr().cast(),
        )?;
        kernel.set_arg(0, &memory::ClMem::get(&buffer))?;
        replay_three_times(device.id().cast(), queue.get().cast(), kernel.get().cast())?;
        queue.enqueue_read_buffer(&buffer, sys::CL_BLOCKING, 0, &mut values, &[])?;
    }
    Ok(values)
}

fn with_ocl() -> Result<[i32; 4]> {
    let program = ocl::ProQue::builder().src(SOURCE).dims(4).build()?;
    let buffer = program.buffer_builder().copy_host_slice(&INPUT).build()?;
    let kernel = program.kernel_builder("twice").arg(&buffer).build()?;
    unsafe {
        replay_three_times(
            program.device().as_raw().cast(),
            program.queue().as_ptr().cast(),
            kernel.as_ptr().cast(),
        )?
    };
    let mut values = [0; 4];
    buffer.read(&mut values[..]).enq()?;
    Ok(values)
}

unsafe fn replay_three_times(
    device: sys::cl_device_id,
    queue: sys::cl_command_queue,
    kernel: sys::cl_kernel,
) -> Result<()> {
    let table = KhrCommandBuffer::load_for_device(device)?.checked();
    let (commands, range) = (table.clCreateCommandBufferKHR(&[queue], &[])?, [INPUT.len()]);
    table.clCommandNDRangeKernelKHR(
        commands,
        null_mut(),
        &[],
        kernel,
        None,
        &range,
        None,
        &[],
        None,
        None,
    )?;
    table.clFinalizeCommandBufferKHR(commands)?;
    for _ in 0..3 {
        table.clEnqueueCommandBufferKHR(&[], commands, &[], None)?;
        sys::checked::clFinish(queue)?;
    }
    Ok(table.clReleaseCommandBufferKHR(commands)?)
}
