//! Values that are not of their argument's type.

use super::*;
use libopencl_sys::debug::Kind::Argument;

const SET: &str = "clSetKernelArg";

pub unsafe fn a_value_of_the_wrong_kind_is_reported(s: &Session) {
    listen();
    let k = s.kernel(c"kernel void k(float by, int count, float4 colour, global float *values) {}");
    let by = "argument 0 of kernel `k` is `float by`, but the value is an i32";
    seen(cl::clSetKernelArg(k, 0, &2)).is(Argument, SET, &[by]);
    let count = "argument 1 of kernel `k` is `int count`, but the value is an f32";
    seen(cl::clSetKernelArg(k, 1, &2.0_f32)).is(Argument, SET, &[count]);
    let colour = "`float4 colour`";
    seen(cl::clSetKernelArg(k, 2, &[1, 2, 3, 4])).is(Argument, SET, &[colour, "a [i32; 4]"]);
    seen(cl::clSetKernelArg(k, 2, &[1_u32; 4][..])).is(Argument, SET, &[colour, "a [u32]"]);
    seen(cl::clSetKernelArg(k, 2, &cl_int4 { s: [1; 4] })).is(
        Argument,
        SET,
        &[colour, "a cl_int4"],
    );
    // Its size is not a handle's, so no driver follows it.
    let values = "`global float* values`, but the value is an f32, and no buffer";
    seen(cl::clSetKernelArg(k, 3, &1.5_f32)).is(Argument, SET, &[values]);
}

pub unsafe fn an_integer_is_sure_only_if_no_float_has_its_bits(s: &Session) {
    listen();
    let k = s.kernel(c"kernel void k(float by, int count, float3 at) {}");
    for wrong in [2, -1, 1 << 22] {
        seen(cl::clSetKernelArg(k, 0, &wrong)).is(Argument, SET, &["the value is an i32"]);
    }
    seen(cl::clSetKernelArg(k, 2, &[0, 0, 7, 0])).is(Argument, SET, &["`float3 at`"]);

    cl::clSetKernelArg(k, 0, &1.5_f32.to_bits()).unwrap();
    cl::clSetKernelArg(k, 0, &f32::INFINITY.to_bits()).unwrap();
    cl::clSetKernelArg(k, 0, &0).unwrap();
    cl::clSetKernelArg(k, 1, &0.0_f32).unwrap();
    // The last is padding.
    seen(cl::clSetKernelArg(k, 2, &[0, 0, 0, 7]).unwrap()).is_nothing();
}

pub unsafe fn a_buffer_of_f64_for_floats_is_reported(s: &Session) {
    let (kernel, _) = scale(s);
    let doubles = cl::clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, &[1.0, 2.0]).unwrap();
    let (_, set) = placed(cl::clSetKernelArg(kernel, 0, &doubles));
    let cause = "`global float* values`, but the value is a buffer of f64 values";
    let (parts, launch) = ([cause, "set by clSetKernelArg at ", &set], "clEnqueueNDRangeKernel");
    seen(queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None))
        .is(Argument, launch, &parts);

    queue::write(s.queue, doubles, &[1.0_f32; 4]).unwrap();
    seen(queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None)).is_nothing();
    s.finish();
}

pub unsafe fn a_buffer_that_is_often_set_has_the_line_that_follows_its_fill(s: &Session) {
    let (kernel, _) = scale(s);
    let buffer = cl::clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, &[1.0_f32; 4]).unwrap();
    (0..100).for_each(|_| cl::clSetKernelArg(kernel, 0, &buffer).unwrap());
    queue::write(s.queue, buffer, &[1.0_f64; 2]).unwrap();
    let (_, set) = placed(cl::clSetKernelArg(kernel, 0, &buffer));
    let parts = ["a buffer of f64 values", "set by clSetKernelArg at ", &set];
    seen(queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None)).is(
        Argument,
        "clEnqueueNDRangeKernel",
        &parts,
    );
    s.finish();
}

pub unsafe fn what_may_be_right_is_not_judged(s: &Session) {
    listen();
    let kernel = s.kernel(
        c"typedef float real; typedef struct { float a; } pair;
        kernel void k(uint u, real r, pair p, float f, float3 v, global float *b, ulong n) {}",
    );
    let buffer = s.buffer(&[1; 4]);
    cl::clSetKernelArg(kernel, 0, &-1).unwrap();
    cl::clSetKernelArg(kernel, 1, &1.0_f32).unwrap();
    cl::clSetKernelArg(kernel, 2, &1).unwrap();
    cl::clSetKernelArg(kernel, 3, &1.0_f32.to_ne_bytes()).unwrap();
    cl::clSetKernelArg(kernel, 3, &1.0_f32.to_ne_bytes()[..]).unwrap();
    cl::clSetKernelArg(kernel, 4, &[0.0_f32; 4]).unwrap();
    cl::clSetKernelArg(kernel, 5, &0_usize).unwrap();
    cl::clSetKernelArg(kernel, 5, &(buffer as usize)).unwrap();
    cl::clSetKernelArg(kernel, 5, &Sendable::new(buffer)).unwrap();
    // The raw form has no types.
    crate::session::set_argument(kernel, 3, &2);
    // A number may be a released buffer's address.
    cl::clReleaseMemObject(buffer).unwrap();
    seen(cl::clSetKernelArg(kernel, 6, &(buffer as u64))).is_nothing();
}

pub unsafe fn a_binarys_types_are_judged_only_where_the_driver_gives_them(s: &Session) {
    listen();
    let source = cl::clCreateProgramWithSource(s.context, &[SCALE.to_str().unwrap()]).unwrap();
    cl::clBuildProgram(source, &[], c"").unwrap();
    let binaries = cl::info::<CL_PROGRAM_BINARIES>(source).unwrap();
    let binary = cl::clCreateProgramWithBinary(s.context, &[s.device], &binaries, None).unwrap();
    cl::clBuildProgram(binary, &[], c"").unwrap();
    for program in [source, binary] {
        let kernel = cl::clCreateKernel(program, c"k").unwrap();
        let has_types = cl::info::<CL_KERNEL_ARG_TYPE_NAME>((kernel, 1)).is_ok();
        _ = seen(());
        let reports = seen(cl::clSetKernelArg(kernel, 1, &2));
        match has_types || program == source {
            true => reports.is(Argument, SET, &["`float by`"]),
            false => reports.is_nothing(),
        }
    }
}

pub unsafe fn a_pointer_to_the_hosts_values_is_no_buffer(s: &Session) {
    let ((kernel, _), values) = (scale(s), [1.0_f32; 64]);
    let cause = "`global float* values`, but the value is a *const f32, and no buffer";
    seen(cl::clSetKernelArg(kernel, 0, &values.as_ptr())).is(Argument, SET, &[cause]);
    seen(cl::clSetKernelArg(kernel, 0, &std::ptr::null::<f32>())).is_nothing();
}
