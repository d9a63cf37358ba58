//! A small clinfo: prints all that each platform and each device says of itself.

mod common;

use common::Result;
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    for platform in common::platforms()? {
        println!("{}", info::<CL_PLATFORM_NAME>(platform)?);
        for (key, answer) in cl::describe_platform(platform) {
            println!("  {key}: {answer}");
        }
        for device in cl::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL)? {
            println!("  {}", info::<CL_DEVICE_NAME>(device)?);
            for (key, answer) in cl::describe_device(device) {
                println!("    {key}: {answer}");
            }
        }
    }
    Ok(())
}
