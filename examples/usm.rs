//! Intel's unified shared memory: the host and a kernel use the same pointer.

mod common;

use common::{Result, Setup};
use libopencl_sys::{checked as cl, ext::IntelUnifiedSharedMemory, *};

const SOURCE: &str =
    "kernel void square(global int *v) { v[get_global_id(0)] *= v[get_global_id(0)]; }";
const INPUT: [cl_int; 4] = [1, 2, 3, 4];

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let setup @ Setup { platform, device, context, queue } =
        Setup::with(CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_NAME)?;
    let usm = IntelUnifiedSharedMemory::load(platform)?.checked();

    let shared = usm.clSharedMemAllocINTEL(context, device, &[], size_of_val(&INPUT), 0)?;
    usm.clEnqueueMemcpyINTEL(queue, true, shared, &INPUT, &[], None)?;

    let program = cl::clCreateProgramWithSource(context, &[SOURCE])?;
    let kernel = common::kernel(program, c"square")?;
    usm.clSetKernelArgMemPointerINTEL(kernel, 0, shared.cast())?;
    cl::clEnqueueNDRangeKernel(queue, kernel, None, &[INPUT.len()], None, &[], None)?;
    cl::clFinish(queue)?;

    let squares = shared.cast::<[cl_int; 4]>().read();
    println!("squares: {squares:?}");
    assert_eq!(squares, [1, 4, 9, 16]);

    cl::clReleaseKernel(kernel)?;
    cl::clReleaseProgram(program)?;
    usm.clMemBlockingFreeINTEL(context, shared.cast())?;
    setup.release()
}
