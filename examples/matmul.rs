//! Multiplies two matrices, with a build log, a cache of program binaries, and profiling.

#![allow(unsafe_op_in_unsafe_fn)] // Nearly every line is an OpenCL call.

use libopencl_sys::{checked as cl, checked::info, *};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env, fs, ptr::null_mut};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const N: usize = 128;
const SOURCE: &str = "kernel void matmul(global float *a, global float *b, global float *c) {
    size_t n = get_global_size(0), x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (size_t k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}";

fn main() -> Result<()> {
    let [a, b] = [7, 5].map(|limit| Vec::from_iter((0..N * N).map(|i| (i % limit) as f32)));
    let (mut c, mut event) = (vec![0.0_f32; N * N], null_mut());
    unsafe {
        let platform = *cl::clGetPlatformIDs()?.first().ok_or("no OpenCL driver. Install one")?;
        let device =
            *cl::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL)?.first().ok_or("no device")?;
        let context = cl::clCreateContext(&[], &[device], None)?;
        let queue = cl::clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE)?;
        let program = program(context, device)?;
        let kernel = cl::clCreateKernel(program, c"matmul")?;

        let input = |host| cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, host);
        let output = cl::clCreateBuffer(context, CL_MEM_WRITE_ONLY, size_of_val(&c[..]))?;
        let buffers = [input(&a)?, input(&b)?, output];
        for (index, buffer) in (0..).zip(buffers) {
            cl::clSetKernelArg(kernel, index, &buffer)?;
        }
        cl::clEnqueueNDRangeKernel(queue, kernel, None, &[N, N], None, &[], Some(&mut event))?;
        cl::clEnqueueReadBuffer(queue, output, true, 0, &mut c[..], &[event], None)?;
        let start = info::<CL_PROFILING_COMMAND_START>(event)?;
        println!("the kernel took {} ns", info::<CL_PROFILING_COMMAND_END>(event)? - start);
        cl::clReleaseEvent(event)?;
        buffers.into_iter().try_for_each(|buffer| cl::clReleaseMemObject(buffer))?;
        cl::clReleaseKernel(kernel)?;
        cl::clReleaseProgram(program)?;
        cl::clReleaseCommandQueue(queue)?;
        cl::clReleaseContext(context)?;
    }
    // The values are small integers, so the sums are exact.
    let product = |i: usize| (0..N).map(|k| a[i / N * N + k] * b[k * N + i % N]).sum::<f32>();
    assert!(c.into_iter().eq((0..N * N).map(product)));
    println!("the {N} x {N} product is right");
    Ok(())
}

/// Builds the program, from the binary that an earlier run left beside this one if there is one.
unsafe fn program(context: cl_context, device: cl_device_id) -> Result<cl_program> {
    let mut key = DefaultHasher::new();
    (SOURCE, info::<CL_DEVICE_NAME>(device)?, info::<CL_DRIVER_VERSION>(device)?).hash(&mut key);
    let cache = env::current_exe()?.with_extension(format!("{:x}.bin", key.finish()));
    let load = |binary| cl::clCreateProgramWithBinary(context, &[device], &[binary], None).ok();
    if let Some(program) = fs::read(&cache).ok().and_then(load) {
        if cl::clBuildProgram(program, &[], c"").is_ok() {
            println!("built from the cache");
            return Ok(program);
        }
        cl::clReleaseProgram(program)?;
    }
    let program = cl::clCreateProgramWithSource(context, &[SOURCE])?;
    if let Err(error) = cl::clBuildProgram(program, &[], c"") {
        eprintln!("{}", info::<CL_PROGRAM_BUILD_LOG>((program, device))?);
        return Err(error.into());
    }
    println!("built from source");
    // Half a binary can crash a driver, so the file gets its name only when it is whole.
    let partial = cache.with_extension(std::process::id().to_string());
    fs::write(&partial, &info::<CL_PROGRAM_BINARIES>(program)?[0])?;
    fs::rename(partial, cache)?;
    Ok(program)
}
