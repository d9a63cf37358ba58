//! The set-up that the examples share. `matmul.rs` shows the same steps in one file.

// Each example uses a part.
#![allow(dead_code)]

use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;
use std::ffi::CStr;
use std::process::ExitCode;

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

/// At least one platform.
pub unsafe fn platforms() -> Result<Vec<cl_platform_id>> {
    let platforms = Some(cl::clGetPlatformIDs()?).filter(|platforms| !platforms.is_empty());
    Ok(platforms.ok_or("no OpenCL platform. Install a driver, such as PoCL")?)
}

/// A context and a queue on one device.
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
            for device in cl::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL)? {
                if ext::supports(device, extension)? {
                    return Self::on(platform, device);
                }
            }
        }
        Err(format!("no device has {extension}. docs/drivers.md lists drivers that do").into())
    }

    /// Takes the first device of the first platform.
    pub unsafe fn first() -> Result<Self> {
        let platform = platforms()?[0];
        let devices = cl::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL)?;
        Self::on(platform, *devices.first().ok_or("the first platform has no device")?)
    }

    pub unsafe fn release(self) -> Result<()> {
        cl::clReleaseCommandQueue(self.queue)?;
        Ok(cl::clReleaseContext(self.context)?)
    }

    unsafe fn on(platform: cl_platform_id, device: cl_device_id) -> Result<Self> {
        let context = cl::clCreateContext(&[], &[device], None)?;
        Ok(Self { platform, device, context, queue: cl::clCreateCommandQueue(context, device, 0)? })
    }
}

/// Builds `program` for all of its devices, and makes a kernel of it. The error has the first device's log.
pub unsafe fn kernel(program: cl_program, name: &CStr) -> Result<cl_kernel> {
    if let Err(error) = cl::clBuildProgram(program, &[], c"") {
        let device = info::<CL_PROGRAM_DEVICES>(program)?[0];
        let log = info::<CL_PROGRAM_BUILD_LOG>((program, device))?;
        return Err(format!("{error}\n{log}").into());
    }
    Ok(cl::clCreateKernel(program, name)?)
}
