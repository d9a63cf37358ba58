//! What is only likely a mistake.

use super::*;
use libopencl_sys::debug::Kind::Suspicion;

pub unsafe fn integers_for_floats_are_a_suspicion(s: &Session) {
    let source =
        "kernel void k(global real *r, global int *i, global half *h, global uchar *bytes) {}";
    let k = kernel(program(s.context, source, TOLD), c"k");
    let integers = ["`global real* r`, but the value is a buffer of i32 values", "with bytes"];
    seen(cl::clSetKernelArg(k, 0, &filled(s, &[1, 2]))).is(Suspicion, SET, &integers);
    let floats = ["`global int* i`, but the value is a buffer of f32 values"];
    seen(cl::clSetKernelArg(k, 1, &filled(s, &[1.0_f32]))).is(Suspicion, SET, &floats);

    let right = [
        (0, filled(s, &[1.0_f32])),
        (0, filled(s, &1_i32.to_ne_bytes())),
        (1, filled(s, &[1_u32])),
        (2, filled::<cl_half>(s, &[1])),
        (3, filled(s, &[1.0_f32])),
    ];
    for (index, buffer) in right {
        seen(cl::clSetKernelArg(k, index, &buffer).unwrap()).is_nothing();
    }
}
