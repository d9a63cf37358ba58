//! Values whose kind or size is not their argument's.

use super::*;
use crate::session::{pointer, set_argument};

const SOURCE: &str = "typedef uint3 cell; struct large { int all[3000]; }; enum mode { FAST };
    kernel void k(float by, real r, float3 v, particle p, cell c, float4 colour, enum mode m,
        global const float *in, global struct large *large) {}
    // No line ends this comment.";

pub unsafe fn values_are_judged_by_what_the_driver_tells(s: &Session) {
    judge(s, TOLD);
}

pub unsafe fn values_are_judged_without_the_build_option(s: &Session) {
    judge(s, UNTOLD);
}

unsafe fn judge(s: &Session, options: &CStr) {
    let k = kernel(program(s.context, SOURCE, options), c"k");
    let by = "argument 0 of kernel `k` is `float by`, but the value is an i32";
    seen(cl::clSetKernelArg(k, 0, &2)).is(Argument, SET, &[by]);
    let real = "`real r`, but the value is an i32\n  `real` is `float`\n";
    seen(cl::clSetKernelArg(k, 1, &2)).is(Argument, SET, &[real]);
    let wide = ["`real r`, but the value is an f64 of 8 bytes", "`real` has 4 bytes"];
    seen(cl::clSetKernelArg(k, 1, &2.0)).is(Argument, SET, &wide);
    let vector = ["a [f32; 3] of 12 bytes", "`float3` has 16 bytes", "Use `cl_float3`"];
    seen(cl::clSetKernelArg(k, 2, &[0.0_f32; 3])).is(Argument, SET, &vector);
    let raw = ["`float3 v`, but the value is 12 bytes", "Use `cl_float3`"];
    seen(clSetKernelArg(k, 2, 12, pointer(&[0.0_f32; 3]))).is(Argument, SET, &raw);
    let tight = ["`particle p`, but the value is a Tight of 28 bytes", "`particle` has 48 bytes"];
    seen(cl::clSetKernelArg(k, 3, &Tight::default())).is(Argument, SET, &tight);
    seen(clSetKernelArg(k, 3, 36, pointer(&[0_u8; 48]))).is(Argument, SET, &["36 bytes", tight[1]]);
    seen(cl::clSetKernelArg(k, 4, &[0; 3])).is(Argument, SET, &["Use `cl_uint3`"]);
    seen(cl::clSetKernelArg(k, 4, &[1.0_f32; 4])).is(Argument, SET, &["`cell` is `uint3`"]);
    let number = "`global const float* in`, but the value is a usize, and no buffer";
    is_reported_first(|| cl::clSetKernelArg(k, 7, &64_usize), Argument, &[number]);

    cl::clSetKernelArg(k, 0, &2.0_f32).unwrap();
    cl::clSetKernelArg(k, 1, &2.0_f32).unwrap();
    cl::clSetKernelArg(k, 1, &[0_u8; 4]).unwrap();
    cl::clSetKernelArg(k, 2, &[0.0_f32; 4]).unwrap();
    cl::clSetKernelArg(k, 2, &cl_float3::default()).unwrap();
    cl::clSetKernelArg(k, 3, &Particle::default()).unwrap();
    cl::clSetKernelArg(k, 3, &[0_u8; 48][..]).unwrap();
    set_argument(k, 3, &Particle::default());
    cl::clSetKernelArg(k, 4, &[-1; 4]).unwrap();
    cl::clSetKernelArg(k, 5, &Colour::default()).unwrap();
    cl::clSetKernelArg(k, 6, &0).unwrap();
    cl::clSetKernelArg(k, 7, &0_usize).unwrap();
    cl::clSetKernelArg(k, 8, &filled(s, &[[0; 3000]; 2])).unwrap();
    launch(s, k).is_nothing();
    cl::clSetKernelArg(k, 8, &filled(s, &[[0; 2999]; 2])).unwrap();
    launch(s, k).is(Argument, LAUNCH, &["large` has 12000 bytes"]);
    s.finish();
}
