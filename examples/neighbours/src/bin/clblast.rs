//! CLBlast (Debian: `libclblast-dev`) multiplies matrices on a queue and buffers made here. The
//! crate's handle types are C's, so they go straight into the declaration of a C function.

#[path = "../../../common/mod.rs"]
mod common;

use common::{Result, Setup};
use libopencl_sys::*;
use std::ffi::c_int;
use std::ptr::null_mut;

#[link(name = "clblast")]
extern "C" {
    fn CLBlastSgemm(
        layout: c_int,
        a_transpose: c_int,
        b_transpose: c_int,
        m: usize,
        n: usize,
        k: usize,
        alpha: f32,
        a: cl_mem,
        a_offset: usize,
        a_stride: usize,
        b: cl_mem,
        b_offset: usize,
        b_stride: usize,
        beta: f32,
        c: cl_mem,
        c_offset: usize,
        c_stride: usize,
        queue: *mut cl_command_queue,
        event: *mut cl_event,
    ) -> cl_int;
}

const ROW_MAJOR: c_int = 101;
const NOT_TRANSPOSED: c_int = 111;
const M: usize = 33;
const N: usize = 20;
const K: usize = 47;

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let setup @ Setup { context, mut queue, .. } = Setup::first()?;
    let upload = |matrix: &[f32]| checked::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, matrix);
    // Small integers, so that every sum is exact.
    let a = Vec::from_iter((0..M * K).map(|i| (i % 7) as f32));
    let b = Vec::from_iter((0..K * N).map(|i| (i % 11) as f32 - 5.0));
    let mut c = vec![0.0; M * N];
    let (a_buffer, b_buffer, c_buffer) = (upload(&a)?, upload(&b)?, upload(&c)?);

    check(CLBlastSgemm(
        ROW_MAJOR,
        NOT_TRANSPOSED,
        NOT_TRANSPOSED,
        M,
        N,
        K,
        1.0,
        a_buffer,
        0,
        K,
        b_buffer,
        0,
        N,
        0.0,
        c_buffer,
        0,
        N,
        &mut queue,
        null_mut(),
    ))?;
    queue::read(queue, c_buffer, &mut c)?;

    let entry = |i: usize| (0..K).map(|k| a[i / N * K + k] * b[k * N + i % N]).sum::<f32>();
    assert_eq!(c, Vec::from_iter((0..M * N).map(entry)));
    println!("the {M} x {N} product is right");
    for buffer in [a_buffer, b_buffer, c_buffer] {
        checked::clReleaseMemObject(buffer)?;
    }
    setup.release()
}
