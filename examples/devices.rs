//! A small clinfo: prints every typed key that each platform and each device answers.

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
        print_platform(platform, "  ");
        for device in cl::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL)? {
            println!("  {}", info::<CL_DEVICE_NAME>(device)?);
            print_device(device, "    ");
        }
    }
    Ok(())
}

/// Defines a function that prints these keys. A driver refuses those that it does not know.
macro_rules! printer {
    ($name:ident($handle:ty): $($key:ident = $value:literal => $answer:ty $(as $wire:ty)?;)*) => {
        unsafe fn $name(handle: $handle, indent: &str) {
            $(if let Ok(answer) = info::<$key>(handle) {
                println!("{indent}{}: {answer:?}", stringify!($key));
            })*
        }
    };
}

// A program of your own names the keys that it wants. This one takes the generator's list of all.
macro_rules! keys {
    (fn clGetPlatformInfo $object:tt; $($keys:tt)*) => { printer!(print_platform(cl_platform_id): $($keys)*); };
    (fn clGetDeviceInfo $object:tt; $($keys:tt)*) => { printer!(print_device(cl_device_id): $($keys)*); };
    ($($other:tt)*) => {};
}
include!("../src/generated/checked_keys.rs");
