//! What is only likely a mistake.

use super::*;
use libopencl_sys::debug::Kind::Suspicion;

pub unsafe fn integers_for_floats_are_a_suspicion(s: &Session) {
    let source =
        "kernel void k(global real *r, global int *i, global half *h, global uchar *bytes) {}";
    let k = kernel(program(s.context, source, TOLD), c"k");
    let integers = ["`global real* r`, but the value is a buffer of i32 values", "with bytes"];
    launched_with(s, k, 0, filled(s, &[1, 2])).is(Suspicion, LAUNCH, &integers);
    let floats = ["`global int* i`, but the value is a buffer of f32 values"];
    launched_with(s, k, 1, filled(s, &[1.0_f32])).is(Suspicion, LAUNCH, &floats);

    let right = [
        (0, filled(s, &[1.0_f32])),
        (0, filled(s, &1_i32.to_ne_bytes())),
        (1, filled(s, &[1_u32])),
        (2, filled::<cl_half>(s, &[1])),
        (3, filled(s, &[1.0_f32])),
    ];
    for (index, buffer) in right {
        launched_with(s, k, index, buffer).is_nothing();
    }
}

pub unsafe fn an_integer_with_a_floats_bits_is_a_suspicion(s: &Session) {
    let k = kernel(program(s.context, "kernel void k(real r, int i) {}", TOLD), c"k");
    seen(cl::clSetKernelArg(k, 0, &1.5_f32.to_bits())).is(Suspicion, SET, &["the value is a u32"]);
    // The raw form has no Rust type.
    let two = ["`real r`, but the value is the bits of the integer 2"];
    seen(clSetKernelArg(k, 0, 4, crate::session::pointer(&2))).is(Suspicion, SET, &two);

    cl::clSetKernelArg(k, 0, &0).unwrap();
    cl::clSetKernelArg(k, 0, &2_i32.to_ne_bytes()).unwrap();
    crate::session::set_argument(k, 0, &2.0_f32);
    seen(crate::session::set_argument(k, 1, &2)).is_nothing();
}
