//! The set-up that the examples share. `saxpy.rs` shows the same steps in one file.

// Each example uses a part.
#![allow(dead_code)]

use libopencl_sys::*;
use std::ffi::CStr;
use std::process::ExitCode;
use std::ptr::{null, null_mut};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Prints a failure as a message, where returning it from `main` would print its `Debug` form.
pub fn report(outcome: Result<()>) -> ExitCode {
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Calls a function that reports through `errcode_ret`.
pub fn create<T>(call: impl FnOnce(*mut cl_int) -> T) -> Result<T> {
    let mut status = CL_SUCCESS;
    let object = call(&mut status);
    check(status)?;
    Ok(object)
}

pub unsafe fn platforms() -> Result<Vec<cl_platform_id>> {
    let (mut platforms, mut count) = ([null_mut(); 64], 0);
    check(clGetPlatformIDs(64, platforms.as_mut_ptr(), &mut count))
        .map_err(|error| format!("{error}. Install an OpenCL driver, such as PoCL"))?;
    Ok(platforms.into_iter().take(count as usize).collect())
}

pub unsafe fn devices(platform: cl_platform_id) -> Result<Vec<cl_device_id>> {
    let (mut devices, mut count) = ([null_mut(); 64], 0);
    match clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 64, devices.as_mut_ptr(), &mut count) {
        CL_DEVICE_NOT_FOUND => {}
        status => check(status)?,
    }
    Ok(devices.into_iter().take(count as usize).collect())
}

/// A context and a queue on one device. They last until the example exits.
pub struct Setup {
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
}

impl Setup {
    /// Takes the first device that lists `extension`.
    pub unsafe fn with(extension: &CStr) -> Result<Self> {
        let extension = extension.to_str()?;
        for platform in platforms()? {
            for device in devices(platform)? {
                if ext::supports(device, extension)? {
                    return Self::on(platform, device);
                }
            }
        }
        Err(format!("no device has {extension}. docs/drivers.md lists drivers that do").into())
    }

    pub unsafe fn on(platform: cl_platform_id, device: cl_device_id) -> Result<Self> {
        let context =
            create(|status| clCreateContext(null(), 1, &device, None, null_mut(), status))?;
        Ok(Self { platform, device, context, queue: queue::create(context, device, false)? })
    }
}

pub unsafe fn buffer<T>(context: cl_context, length: usize) -> Result<cl_mem> {
    create(|status| {
        clCreateBuffer(context, CL_MEM_READ_WRITE, length * size_of::<T>(), null_mut(), status)
    })
}

pub unsafe fn kernel_from_source(
    context: cl_context,
    source: &CStr,
    name: &CStr,
) -> Result<cl_kernel> {
    let program = create(|status| {
        clCreateProgramWithSource(context, 1, &mut source.as_ptr(), null(), status)
    })?;
    kernel(program, name)
}

/// Builds `program` for all of its devices.
pub unsafe fn kernel(program: cl_program, name: &CStr) -> Result<cl_kernel> {
    check(clBuildProgram(program, 0, null(), null(), None, null_mut()))?;
    create(|status| clCreateKernel(program, name.as_ptr(), status))
}

pub unsafe fn set_argument<T>(kernel: cl_kernel, index: cl_uint, value: &T) -> Result<()> {
    Ok(check(clSetKernelArg(kernel, index, size_of::<T>(), std::ptr::from_ref(value).cast()))?)
}
