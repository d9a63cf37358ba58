//! Buffers whose elements are not what their argument points to.

use super::*;
use libopencl_sys::ext::KhrCommandBuffer;
use std::ptr::null_mut;

const OF_F64: &str = "but the value is a buffer of f64 values";

pub unsafe fn a_buffers_elements_are_held_against_the_kernels(s: &Session) {
    let source = "kernel void k(global float3 *v, global particle *p, global real *r,
        global float *f, global float4 *c, global void *any, global uchar16 *bytes) {}";
    let k = kernel(program(s.context, source, UNTOLD), c"k");
    let triples = || filled(s, &[[0.0_f32; 3]; 8]);
    let vector = ["a buffer of [f32; 3] values, of 12 bytes each", "16 bytes", "`cl_float3`"];
    launched_with(s, k, 0, triples()).is(Argument, LAUNCH, &vector);
    let tight = filled(s, &[Tight::default(); 12]);
    let sizes = ["a buffer of Tight values, of 28 bytes each", "`particle` has 48 bytes"];
    launched_with(s, k, 1, tight).is(Argument, LAUNCH, &sizes);
    launched_with(s, k, 1, filled(s, &[Tight::default()])).is(Argument, LAUNCH, &sizes);
    launched_with(s, k, 2, filled(s, &[1.0])).is(Argument, LAUNCH, &[OF_F64, "is `float`"]);

    let right = [
        (0, filled(s, &[[0.0_f32; 4]; 8])),
        (0, filled(s, &[0.0_f32; 12])),
        (0, filled(s, &[[0_u8; 3]; 16])),
        (1, filled(s, &[Particle::default(); 2])),
        (1, filled(s, &[0_u8; 96])),
        (1, filled(s, &[[0.0_f32; 13]])),
        (2, filled(s, &[1.0_f32])),
        (3, triples()),
        // That is only a suspicion.
        (3, filled(s, &[1])),
        (4, filled(s, &[Colour::default(); 2])),
        // The rows of a matrix, for a kernel that treats all its numbers alike.
        (4, filled(s, &[[0.0_f32; 10]; 10])),
        (5, triples()),
        (6, triples()),
    ];
    for (index, buffer) in right {
        launched_with(s, k, index, buffer).is_nothing();
    }
}

/// A kernel that takes floats, and one that takes any 8 bytes through a typedef.
unsafe fn narrow_and_wide(s: &Session) -> [cl_kernel; 2] {
    let source = "#ifdef cl_khr_fp64
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        typedef double exact;
        #else
        typedef ulong exact;
        #endif
        kernel void narrow(global float *v) {} kernel void wide(global exact *v) {}
        #define float exact";
    let program = program(s.context, source, TOLD);
    [c"narrow", c"wide"].map(|name| kernel(program, name))
}

pub unsafe fn contents_count_from_their_write_to_their_use(s: &Session) {
    let ([narrow, wide], q) = (narrow_and_wide(s), s.queue);
    let blank = || cl::clCreateBuffer(s.context, 0, 64).unwrap();
    let buffer = blank();
    queue::write(q, buffer, &[1.0; 8]).unwrap();
    launched_with(s, narrow, 0, buffer).is(Argument, LAUNCH, &[OF_F64]);
    seen(queue::enqueue_kernel(q, narrow, &[1], None, &[], None).unwrap()).is_nothing();

    // Written after it was set: in two pieces, and by a fill.
    let buffer = blank();
    cl::clSetKernelArg(narrow, 0, &buffer).unwrap();
    for offset in [0, 4] {
        queue::enqueue_write(q, buffer, offset, &[1.0; 4][..], true, &[], None).unwrap();
    }
    seen(queue::enqueue_kernel(q, narrow, &[1], None, &[], None)).is(Argument, LAUNCH, &[OF_F64]);
    cl::clEnqueueFillBuffer(q, buffer, &1.0, 0, 64, &[], None).unwrap();
    seen(queue::enqueue_kernel(q, narrow, &[1], None, &[], None)).is(Argument, LAUNCH, &[OF_F64]);

    // Zeros, a part that is meant for another kernel, and values that a copy has taken away.
    cl::clEnqueueFillBuffer(q, buffer, &0.0, 0, 64, &[], None).unwrap();
    launch(s, narrow).is_nothing();
    queue::write(q, buffer, &[1.0; 4]).unwrap();
    launch(s, narrow).is_nothing();
    queue::write(q, buffer, &[1.0; 8]).unwrap();
    cl::clEnqueueCopyBuffer(q, buffer, blank(), 0, 0, 64, &[], None).unwrap();
    launch(s, narrow).is_nothing();

    // It is one kernel's input, and is bound early as the other's output.
    let buffer = filled(s, &[1.0; 8]);
    for _ in 0..2 {
        cl::clSetKernelArg(narrow, 0, &buffer).unwrap();
        cl::clSetKernelArg(wide, 0, &buffer).unwrap();
        launch(s, wide).is_nothing();
        launch(s, narrow).is_nothing();
        seen(queue::write(q, buffer, &[1.0; 8]).unwrap()).is_nothing();
    }

    // A sub-buffer has its parent's contents, and changes them.
    let (whole, region) = (filled(s, &[1.0; 8]), cl_buffer_region { origin: 0, size: 32 });
    let part = cl::clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region).unwrap();
    launched_with(s, narrow, 0, part).is(Argument, LAUNCH, &[OF_F64]);
    queue::write(q, part, &[1.0_f32; 8]).unwrap();
    cl::clSetKernelArg(narrow, 0, &whole).unwrap();
    launch(s, narrow).is_nothing();
    s.finish();
}

pub unsafe fn a_replay_is_judged_and_uses_the_contents(s: &Session) {
    let ([narrow, wide], q) = (narrow_and_wide(s), s.queue);
    let buffer = filled(s, &[1.0; 8]);
    cl::clSetKernelArg(wide, 0, &buffer).unwrap();
    cl::clSetKernelArg(narrow, 0, &buffer).unwrap();
    let table = KhrCommandBuffer::load(s.platform).unwrap().checked();
    let commands = table.clCreateCommandBufferKHR(&[q], &[]).unwrap();
    let record = |commands, kernel| {
        table
            .clCommandNDRangeKernelKHR(
                commands,
                null_mut(),
                &[],
                kernel,
                None,
                &[1],
                None,
                &[],
                None,
                None,
            )
            .unwrap()
    };
    record(commands, wide);
    record(commands, narrow);
    table.clFinalizeCommandBufferKHR(commands).unwrap();
    queue::write(q, buffer, &[1.0; 8]).unwrap();
    table.clEnqueueCommandBufferKHR(&[], commands, &[], None).unwrap();
    seen(queue::enqueue_kernel(q, narrow, &[1], None, &[], None).unwrap()).is_nothing();
    s.finish();

    let commands = table.clCreateCommandBufferKHR(&[q], &[]).unwrap();
    record(commands, narrow);
    table.clFinalizeCommandBufferKHR(commands).unwrap();
    queue::write(q, buffer, &[1.0; 8]).unwrap();
    seen(table.clEnqueueCommandBufferKHR(&[], commands, &[], None)).is(
        Argument,
        "clEnqueueCommandBufferKHR",
        &[OF_F64],
    );
    s.finish();
}

pub unsafe fn an_output_may_be_the_kernels_own_input_of_another_type(s: &Session) {
    let source = "kernel void pad(global float3 *out, global const float *in) {}
        #ifdef cl_khr_fp64
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable
        kernel void narrow(global float *out, global double *in) {}
        #endif";
    let program = program(s.context, source, UNTOLD);
    let triples = (c"pad", [(); 2].map(|()| filled(s, &[[0.0_f32; 3]; 8])));
    let has_doubles = ext::supports(s.device, "cl_khr_fp64").unwrap();
    let doubles = has_doubles.then(|| (c"narrow", [(); 2].map(|()| filled(s, &[1.0; 8]))));
    for (name, [both, other]) in [triples].into_iter().chain(doubles) {
        let k = kernel(program, name);
        (0..2).for_each(|index| cl::clSetKernelArg(k, index, &both).unwrap());
        seen(queue::enqueue_kernel(s.queue, k, &[1], None, &[], None).unwrap()).is_nothing();
        cl::clSetKernelArg(k, 0, &other).unwrap();
        seen(queue::enqueue_kernel(s.queue, k, &[1], None, &[], None)).is(
            Argument,
            LAUNCH,
            &["out`"],
        );
    }
    s.finish();
}
