//! Intel's unified shared memory: the host and a kernel use the same pointer.

mod common;

use common::{create, Result, Setup};
use libopencl_sys::{ext::IntelUnifiedSharedMemory, *};
use std::ffi::CStr;
use std::{ptr::null, slice};

const SOURCE: &CStr =
    c"kernel void square(global int *v) { v[get_global_id(0)] *= v[get_global_id(0)]; }";
const INPUT: [cl_int; 4] = [1, 2, 3, 4];

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let Setup { platform, device, context, queue } =
        Setup::with(CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_NAME)?;
    let usm = IntelUnifiedSharedMemory::load(platform)?;

    let shared = create(|status| {
        usm.clSharedMemAllocINTEL(context, device, null(), size_of_val(&INPUT), 0, status)
    })?;
    shared.cast::<[cl_int; 4]>().write(INPUT);

    let kernel = common::kernel_from_source(context, SOURCE, c"square")?;
    check(usm.clSetKernelArgMemPointerINTEL(kernel, 0, shared))?;
    queue::enqueue_kernel(queue, kernel, &[INPUT.len()], None, &[], None)?;
    queue::finish(&[queue])?;

    let squares: &[cl_int] = slice::from_raw_parts(shared.cast(), INPUT.len());
    println!("squares: {squares:?}");
    assert_eq!(squares, [1, 4, 9, 16]);
    Ok(check(usm.clMemBlockingFreeINTEL(context, shared))?)
}
