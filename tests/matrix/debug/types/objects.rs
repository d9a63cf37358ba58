//! Objects of the wrong class, or with the wrong flags.

use super::*;
use crate::session::{pointer, set_argument};

pub unsafe fn a_write_only_buffer_is_no_input(s: &Session) {
    let source =
        "kernel void k(global const float *in, constant float *table, global float *out) {}";
    let k = kernel(program(s.context, source, UNTOLD), c"k");
    let [input, output] = [CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY]
        .map(|flags| cl::clCreateBuffer(s.context, flags, 64).unwrap());
    let swapped = "`global const float* in`, but the value is a buffer with CL_MEM_WRITE_ONLY";
    seen(cl::clSetKernelArg(k, 0, &output)).is(Argument, SET, &[swapped, "made by clCreateBuffer"]);
    let region = cl_buffer_region { origin: 0, size: 32 };
    let part = cl::clCreateSubBuffer(output, 0, CL_BUFFER_CREATE_TYPE_REGION, &region).unwrap();
    let table = ["`constant float* table`", "CL_MEM_WRITE_ONLY"];
    seen(clSetKernelArg(k, 1, size_of::<cl_mem>(), pointer(&part))).is(Argument, SET, &table);

    set_argument(k, 0, &input);
    set_argument(k, 1, &input);
    seen(set_argument(k, 2, &output)).is_nothing();
}

pub unsafe fn images_and_samplers_have_their_class_and_access(s: &Session) {
    let source = "typedef sampler_t picker;
        kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t plain,
            global float *v, picker own) {}";
    let k = kernel(program(s.context, source, UNTOLD), c"k");
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
    let shape = cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE2D,
        image_width: 4,
        image_height: 4,
        ..Default::default()
    };
    let [input, output] = [CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY]
        .map(|flags| cl::clCreateImage(s.context, flags, &format, &shape, ()).unwrap());
    let sampler =
        cl::clCreateSampler(s.context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST).unwrap();
    let buffer = s.buffer(&[0.0_f32; 64]);
    set_argument(k, 0, &input);
    set_argument(k, 1, &output);
    set_argument(k, 2, &sampler);
    set_argument(k, 3, &buffer);
    seen(set_argument(k, 4, &sampler)).is_nothing();

    let [input, output, buffer] = [input, output, buffer].map(|it| it as usize);
    let wrong = [
        (0, buffer, "`read_only image2d_t in`, but the value is a buffer, and no image"),
        (0, sampler as usize, "a sampler, and no image"),
        (0, output, "an image with CL_MEM_WRITE_ONLY"),
        (1, input, "`write_only image2d_t out`, but the value is an image with CL_MEM_READ_ONLY"),
        (2, buffer, "`sampler_t plain`, but the value is a buffer, and no sampler"),
        (3, input, "an image, and no buffer"),
        (3, sampler as usize, "a sampler, and no buffer"),
        (4, input, "an image, and no sampler"),
    ];
    for (index, handle, mistake) in wrong {
        is_reported_first(|| set_argument(k, index, &handle), Argument, &[mistake]);
    }
}

pub unsafe fn a_pipe_is_no_buffer(s: &Session) {
    let source = "kernel void k(read_only pipe int p, global int *v) {}";
    let k = kernel(program(s.context, source, c"-D REAL=float -cl-std=CL2.0"), c"k");
    let (pipe, buffer) = (cl::clCreatePipe(s.context, 0, 4, 8, &[]).unwrap(), s.buffer(&[0; 8]));
    set_argument(k, 0, &pipe);
    seen(set_argument(k, 1, &buffer)).is_nothing();
    is_reported_first(
        || set_argument(k, 0, &buffer),
        Argument,
        &["`pipe int p`", "a buffer, and no pipe"],
    );
    is_reported_first(|| set_argument(k, 1, &pipe), Argument, &["a pipe, and no buffer"]);
}
