//! Lists the devices, runs saxpy (`y = a·x + y`), then records it as a command buffer and replays
//! it. Both results are verified.
//!
//! It uses only the raw form. `matmul.rs` shows the checked one.

// Nearly every line is a raw call, so whole functions are unsafe.
#![allow(unsafe_op_in_unsafe_fn)]

use libopencl_sys::{ext::KhrCommandBuffer, *};
use std::ffi::{c_void, CStr};
use std::process::ExitCode;
use std::ptr::{null, null_mut};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCE: &CStr = c"kernel void saxpy(float a, global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}";
const N: usize = 1024;
const A: cl_float = 2.0;
const REPLAYS: u16 = 3;

fn main() -> ExitCode {
    match unsafe { run() } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("saxpy: {error}");
            ExitCode::FAILURE
        }
    }
}

unsafe fn run() -> Result<()> {
    let devices = list_devices()?;
    let recorder =
        devices.iter().find(|&&device| ext::supports(device, "cl_khr_command_buffer") == Ok(true));
    let &device =
        recorder.or(devices.first()).ok_or("no OpenCL device. Install a driver, such as PoCL")?;
    println!("using {}", info(clGetDeviceInfo, device, CL_DEVICE_NAME)?);

    let context = create(|status| clCreateContext(null(), 1, &device, None, null_mut(), status))?;
    let queue = queue::create(context, device, false)?;
    let program = create(|status| {
        clCreateProgramWithSource(context, 1, &mut SOURCE.as_ptr(), null(), status)
    })?;
    if let Err(error) = check(clBuildProgram(program, 1, &device, null(), None, null_mut())) {
        let log = text(|size, value, written| {
            clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, value, written)
        })?;
        return Err(format!("{error}\n{log}").into());
    }
    let kernel = create(|status| clCreateKernel(program, c"saxpy".as_ptr(), status))?;

    let size = N * size_of::<cl_float>();
    let x = create(|status| clCreateBuffer(context, CL_MEM_READ_ONLY, size, null_mut(), status))?;
    let y = create(|status| clCreateBuffer(context, CL_MEM_READ_WRITE, size, null_mut(), status))?;
    queue::write(queue, x, &Vec::from_iter((0..N).map(|i| i as cl_float)))?;
    queue::write::<cl_float>(queue, y, &[1.0; N])?;
    set_argument(kernel, 0, &A)?;
    set_argument(kernel, 1, &x)?;
    set_argument(kernel, 2, &y)?;

    queue::enqueue_kernel(queue, kernel, &[N], None, &[], None)?;
    verify("enqueued once", queue, y, 1)?;

    match KhrCommandBuffer::load_for_device(device) {
        // A driver may list an extension and lack its functions, as under wine.
        Ok(table) if !table.provides("clCreateCommandBufferKHR") => {
            println!("not replayed: cl_khr_command_buffer is listed, but its functions are missing")
        }
        Ok(table) => {
            replay(&table, queue, kernel)?;
            verify(
                &format!("replayed {REPLAYS} times as a command buffer"),
                queue,
                y,
                1 + REPLAYS,
            )?;
        }
        Err(refusal) => println!("not replayed: {refusal}"),
    }

    check(clReleaseMemObject(y))?;
    check(clReleaseMemObject(x))?;
    check(clReleaseKernel(kernel))?;
    check(clReleaseProgram(program))?;
    queue::release(&[queue])?;
    Ok(check(clReleaseContext(context))?)
}

unsafe fn replay(
    table: &KhrCommandBuffer,
    queue: cl_command_queue,
    kernel: cl_kernel,
) -> Result<()> {
    let commands = create(|status| table.clCreateCommandBufferKHR(1, &queue, null(), status))?;
    // A null queue means the command buffer's own. Several drivers refuse any other.
    check(table.clCommandNDRangeKernelKHR(
        commands,
        null_mut(),
        null(),
        kernel,
        1,
        null(),
        &N,
        null(),
        0,
        null(),
        null_mut(),
        null_mut(),
    ))?;
    check(table.clFinalizeCommandBufferKHR(commands))?;
    for _ in 0..REPLAYS {
        check(table.clEnqueueCommandBufferKHR(0, null_mut(), commands, 0, null(), null_mut()))?;
        // Older revisions refuse a command buffer that is still running.
        queue::finish(&[queue])?;
    }
    Ok(check(table.clReleaseCommandBufferKHR(commands))?)
}

/// Checks `y` after `runs` runs of the kernel. The values are small integers, so they are exact.
unsafe fn verify(how: &str, queue: cl_command_queue, y: cl_mem, runs: u16) -> Result<()> {
    let mut result: [cl_float; N] = [0.0; N];
    queue::read(queue, y, &mut result)?;
    for (i, &value) in result.iter().enumerate() {
        let expected = 1.0 + cl_float::from(runs) * A * i as cl_float;
        if value != expected {
            return Err(format!("{how}: y[{i}] is {value}, not {expected}").into());
        }
    }
    println!("{how}: all {N} values are right, y[{}] = {}", N - 1, result[N - 1]);
    Ok(())
}

unsafe fn list_devices() -> Result<Vec<cl_device_id>> {
    let mut all = Vec::new();
    for platform in list(|size, ids, count| clGetPlatformIDs(size, ids, count))? {
        let name = info(clGetPlatformInfo, platform, CL_PLATFORM_NAME)?;
        println!("{name}: {}", info(clGetPlatformInfo, platform, CL_PLATFORM_VERSION)?);
        for device in
            list(|size, ids, count| clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, size, ids, count))?
        {
            println!("  {}", info(clGetDeviceInfo, device, CL_DEVICE_NAME)?);
            all.push(device);
        }
    }
    Ok(all)
}

/// Asks for the number of handles, then for the handles.
fn list<T>(ask: impl Fn(cl_uint, *mut *mut T, *mut cl_uint) -> cl_int) -> Result<Vec<*mut T>> {
    let mut count = 0;
    match ask(0, null_mut(), &mut count) {
        CL_PLATFORM_NOT_FOUND_KHR | CL_DEVICE_NOT_FOUND => return Ok(Vec::new()),
        status => check(status)?,
    }
    let mut handles = vec![null_mut(); count as usize];
    check(ask(count, handles.as_mut_ptr(), null_mut()))?;
    Ok(handles)
}

type GetInfo<H> = unsafe extern "system" fn(H, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

unsafe fn info<H: Copy>(get_info: GetInfo<H>, handle: H, key: cl_uint) -> Result<String> {
    text(|size, value, written| get_info(handle, key, size, value, written))
}

/// Asks for the size of a text, then for the text.
fn text(ask: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Result<String> {
    let mut size = 0;
    check(ask(0, null_mut(), &mut size))?;
    let mut bytes = vec![0; size];
    check(ask(size, bytes.as_mut_ptr().cast(), null_mut()))?;
    Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').into())
}

/// Calls a function that reports through `errcode_ret`.
fn create<T>(call: impl FnOnce(*mut cl_int) -> T) -> Result<T> {
    let mut status = CL_SUCCESS;
    let object = call(&mut status);
    check(status)?;
    Ok(object)
}

unsafe fn set_argument<T>(kernel: cl_kernel, index: cl_uint, value: &T) -> Result<()> {
    Ok(check(clSetKernelArg(kernel, index, size_of::<T>(), std::ptr::from_ref(value).cast()))?)
}
