//! `saxpy.rs` through cl3's own functions.

use cl3::{command_queue, context, device, kernel, memory, platform, program};
use std::ptr::{null, null_mut};

fn main() {
    let mut y = [1.0f32; 64];
    assert!(unsafe { run(&mut y) }.is_ok() && y[63] == 127.0);
    println!("right");
}

unsafe fn run(y: &mut [f32; 64]) -> Result<(), i32> {
    let devices =
        device::get_device_ids(platform::get_platform_ids()?[0], device::CL_DEVICE_TYPE_ALL)?;
    let context = context::create_context(&devices[..1], null(), None, null_mut())?;
    let queue = command_queue::create_command_queue(context, devices[0], 0)?;
    let program =
        program::create_program_with_source(context, &[programs::SAXPY.to_str().or(Err(0))?])?;
    program::build_program(program, &devices[..1], c"", None, null_mut())?;
    let kernel = kernel::create_kernel(program, c"saxpy")?;
    let buffer =
        memory::create_buffer(context, memory::CL_MEM_COPY_HOST_PTR, 256, y.as_mut_ptr().cast())?;
    kernel::set_kernel_arg(kernel, 0, size_of_val(&buffer), (&raw const buffer).cast())?;
    command_queue::enqueue_nd_range_kernel(queue, kernel, 1, null(), &64, null(), 0, null())?;
    command_queue::enqueue_read_buffer(queue, buffer, 1, 0, 256, y.as_mut_ptr().cast(), 0, null())?;
    Ok(())
}
