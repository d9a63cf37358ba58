//! Splits one job over all the devices of the first platform. With PoCL-Remote, those are other
//! machines: see docs/drivers.md.

mod common;

use common::Result;
use libopencl_sys::{checked as cl, *};

/// Counts the steps of the Collatz sequence that starts at each number.
const SOURCE: &str = "kernel void collatz(global ulong *numbers) {
    ulong n = numbers[get_global_id(0)], steps = 0;
    for (; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    numbers[get_global_id(0)] = steps;
}";
const N: cl_ulong = 100_001;

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let devices = cl::clGetDeviceIDs(common::platforms()?[0], CL_DEVICE_TYPE_ALL)?;
    let context = cl::clCreateContext(&[], &devices, None)?;
    let queues = queue::create_all(context, &devices, false)?;
    let program = cl::clCreateProgramWithSource(context, &[SOURCE])?;
    let kernel = common::kernel(program, c"collatz")?;

    let mut numbers = Vec::from_iter(1..=N);
    let share = numbers.len().div_ceil(queues.len());
    // Nothing here waits for a kernel, so the devices work side by side.
    let enqueue =
        |(index, (&queue, part)): (usize, (&cl_command_queue, &mut [cl_ulong]))| -> Result<()> {
            println!("device {index} takes {} numbers", part.len());
            let buffer = cl::clCreateBuffer(context, CL_MEM_READ_WRITE, size_of_val(part))?;
            cl::clEnqueueWriteBuffer(queue, buffer, true, 0, part, &[], None)?;
            cl::clSetKernelArg(kernel, 0, &buffer)?;
            cl::clEnqueueNDRangeKernel(queue, kernel, None, &[part.len()], None, &[], None)?;
            cl::clEnqueueReadBuffer(queue, buffer, false, 0, part, &[], None)?;
            // The commands keep the buffer alive until they have run.
            cl::clReleaseMemObject(buffer)?;
            Ok(cl::clFlush(queue)?)
        };
    let enqueued = queues.iter().zip(numbers.chunks_mut(share)).enumerate().try_for_each(enqueue);
    // Also after a failure: reads into `numbers` may be under way.
    queue::finish(&queues)?;
    enqueued?;
    cl::clReleaseKernel(kernel)?;
    cl::clReleaseProgram(program)?;
    queue::release(&queues)?;
    cl::clReleaseContext(context)?;

    let checksum: u64 = (1..).zip(&numbers).map(|(start, steps)| start * steps).sum();
    println!("most steps: {}, checksum: {checksum}", numbers.iter().max().unwrap_or(&0));
    Ok(())
}
