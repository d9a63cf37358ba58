//! `saxpy.rs` through the checked form.

use libopencl_sys::{checked as cl, *};

fn main() {
    let mut y = [1.0f32; 64];
    assert!(unsafe { run(&mut y) }.is_ok() && y[63] == 127.0);
    println!("right");
}

unsafe fn run(y: &mut [f32; 64]) -> Result<(), Error> {
    let devices = cl::clGetDeviceIDs(cl::clGetPlatformIDs()?[0], CL_DEVICE_TYPE_ALL)?;
    let context = cl::clCreateContext(&[], &devices[..1], None)?;
    let queue = cl::clCreateCommandQueue(context, devices[0], 0)?;
    let program = cl::clCreateProgramWithSource(context, &[programs::SAXPY.to_bytes()])?;
    cl::clBuildProgram(program, &devices[..1], c"")?;
    let kernel = cl::clCreateKernel(program, c"saxpy")?;
    let buffer = cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, &*y)?;
    cl::clSetKernelArg(kernel, 0, &buffer)?;
    cl::clEnqueueNDRangeKernel(queue, kernel, None, &[64], None, &[], None)?;
    cl::clEnqueueReadBuffer(queue, buffer, true, 0, y, &[], None)
}
