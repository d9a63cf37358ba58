//! Makes the mistake that its argument names. The tests find each line by its comment.

#![allow(unsafe_op_in_unsafe_fn)]

use libopencl_sys::{checked as cl, *};
use std::hint::black_box;
use std::ptr::null_mut;
use std::sync::OnceLock;

const SOURCE: &str = "kernel void scale(global float *values, float by) { *values *= by; }";

static CONTEXT: OnceLock<Sendable<cl_context>> = OnceLock::new();

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> i32;
}

extern "C" fn clean_up() {
    unsafe {
        clFinish(null_mut()); // in the handler
        clReleaseContext(CONTEXT.get().unwrap().get());
    }
}

/// Releases the context when its thread ends.
struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        unsafe { clReleaseContext(CONTEXT.get().unwrap().get()) };
    }
}

thread_local!(static GUARD: Guard = const { Guard });

/// Fails on one line, by 2 to the power of `depth` paths.
#[inline(never)]
unsafe fn branch(depth: u32) -> cl_int {
    match depth {
        0 => black_box(clFinish(null_mut())), // leaf
        _ => black_box(branch(depth - 1)) | black_box(branch(depth - 1)),
    }
}

#[inline(never)]
unsafe fn descend(depth: u32) -> cl_int {
    black_box(if depth == 0 { branch(0) } else { descend(depth - 1) })
}

#[inline(never)]
unsafe fn make_mistake(name: &str, context: cl_context) -> Result<(), Error> {
    let program = cl::clCreateProgramWithSource(context, &[SOURCE])?;
    cl::clBuildProgram(program, &[], c"")?;
    let kernel = cl::clCreateKernel(program, c"scale")?; // traced
    match name {
        "integer" => cl::clSetKernelArg(kernel, 1, &2)?, // integer
        "crash" => cl::clSetKernelArg(kernel, 0, &1_000_000_usize)?, // crash
        "loop" => {
            (0..10).for_each(|_| _ = cl::clSetKernelArg(kernel, 2, &1)); // often
            _ = cl::clSetKernelArg(kernel, 2, &1); // once
        }
        "early" => _ = cl::clCreateKernel(program, c"scael")?, // early
        "paths" => _ = branch(10),
        "deep" => _ = descend(1000),
        "small stack" => {
            let thread = std::thread::Builder::new().stack_size(128 << 10);
            thread.spawn(|| branch(0)).unwrap().join().unwrap();
        }
        _ => {}
    }
    cl::clReleaseKernel(kernel)?;
    cl::clReleaseProgram(program)
}

fn main() -> Result<(), Error> {
    let name = std::env::args().nth(1).unwrap_or_default();
    unsafe {
        let devices = cl::clGetDeviceIDs(cl::clGetPlatformIDs()?[0], CL_DEVICE_TYPE_ALL)?;
        let context = cl::clCreateContext(&[], &devices, None)?; // context
        let context = *CONTEXT.get_or_init(|| Sendable::new(context));
        make_mistake(&name, context.get())?; // caller
        match &*name {
            "exit" => _ = std::thread::spawn(|| std::process::exit(0)).join(),
            "leak" => {}
            "local" => GUARD.with(|_| {}),
            "handler" => _ = atexit(clean_up),
            "reporter" => debug::set_reporter(move |report| {
                println!("{:?}, {:?}", report.kind(), cl::clReleaseContext(context.get()))
            }),
            _ => cl::clReleaseContext(context.get())?,
        }
    }
    Ok(())
}
