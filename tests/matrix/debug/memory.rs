//! Why a buffer, a part of one, or an image is refused.

use super::*;
use std::ptr::null_mut;

const CREATE: &str = "clCreateBuffer";
const REGION: cl_buffer_create_type = CL_BUFFER_CREATE_TYPE_REGION;

pub unsafe fn a_range_outside_a_buffer_has_both_sizes(s: &Session) {
    listen();
    let (small, large, q) = (s.buffer(&[0_u8; 256]), s.buffer(&[0_u8; 1024]), s.queue);
    let mut host = [0_u32; 100];
    seen(queue::read(q, small, &mut host))
        .is_failure("clEnqueueReadBuffer", &["the range is bytes 0..400, but `buffer` has 256"]);
    seen(cl::clEnqueueWriteBuffer(q, small, true, 254, &[0_u32], &[], None))
        .is_failure("clEnqueueWriteBuffer", &["bytes 254..258, but `buffer` has 256 bytes"]);
    seen(cl::clEnqueueCopyBuffer(q, large, small, 0, 8, 512, &[], None)).is_failure(
        "clEnqueueCopyBuffer",
        &["(-30)\n  the range is bytes 8..520, but `dst_buffer`"],
    );
    // Intel's drivers do not check a rectangle.
    if !s.driver.name.starts_with("intel") {
        let (at, zero, size, host) = ([0, 1, 0], [0; 3], [8, 4, 1], &mut host[..]);
        seen(cl::clEnqueueReadBufferRect(
            q,
            small,
            true,
            at,
            zero,
            size,
            64,
            0,
            0,
            0,
            host,
            &[],
            None,
        ))
        .is_failure("clEnqueueReadBufferRect", &["bytes 64..264, but `buffer` has 256"]);
    }
    // NVIDIA does not check a sub-buffer.
    if s.driver.name != "nvidia" {
        seen(cl::clCreateSubBuffer(small, 0, REGION, &cl_buffer_region { origin: 0, size: 257 }))
            .is_failure("clCreateSubBuffer", &["bytes 0..257, but `buffer` has 256"]);
    }
}

pub unsafe fn a_new_buffer_says_what_its_flags_or_size_lack(s: &Session) {
    listen();
    seen(cl::clCreateBuffer(s.context, CL_MEM_READ_ONLY, &[1]))
        .is_failure(CREATE, &["needs CL_MEM_COPY_HOST_PTR or", "flags = CL_MEM_READ_ONLY"]);
    // The program has no place for the status.
    seen(clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, 4, null_mut(), null_mut()))
        .is_failure(CREATE, &["CL_INVALID_HOST_PTR (-37)", "CL_MEM_COPY_HOST_PTR needs host"]);
    // Oclgrind takes these.
    if s.driver.name != "oclgrind" {
        seen(cl::clCreateBuffer(s.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4))
            .is_failure(CREATE, &["CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY exclude each other"]);
    }
    seen(cl::clCreateBuffer(s.context, 0, 0)).is_failure(CREATE, &["the size is 0"]);
    // These two take any size, and fail later.
    if !["oclgrind", "nvidia"].contains(&s.driver.name) {
        let most = cl::info::<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(s.device).unwrap();
        let cause = format!("the size is {} bytes, but the device allows {most}", most + 1);
        seen(cl::clCreateBuffer(s.context, 0, most as usize + 1)).is_failure(CREATE, &[&cause]);
    }
}

pub unsafe fn a_forbidden_transfer_names_the_flag(s: &Session) {
    listen();
    let flags = [CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY];
    let [input, output] = flags.map(|flags| cl::clCreateBuffer(s.context, flags, 4).unwrap());
    seen(queue::read(s.queue, input, &mut [0]))
        .is_failure("clEnqueueReadBuffer", &["the buffer was made with CL_MEM_HOST_WRITE_ONLY"]);
    seen(cl::clEnqueueMapBuffer(s.queue, output, true, CL_MAP_WRITE, 0, 4, &[], None))
        .is_failure("clEnqueueMapBuffer", &["the buffer was made with CL_MEM_HOST_READ_ONLY"]);
}

pub unsafe fn a_misaligned_sub_buffer_has_the_alignment(s: &Session) {
    listen();
    let (buffer, region) = (s.buffer(&[0; 64]), cl_buffer_region { origin: 4, size: 4 });
    let bytes = cl::info::<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(s.device).unwrap() / 8;
    let cause = format!("the origin is byte 4, but the device needs a multiple of {bytes}");
    seen(cl::clCreateSubBuffer(buffer, 0, REGION, &region).expect_err("it was created"))
        .is_failure("clCreateSubBuffer", &[&cause]);
}

pub unsafe fn an_unsupported_format_is_named(s: &Session) {
    listen();
    // No driver can support either pair, but NVIDIA accepts the first.
    let (image_channel_order, image_channel_data_type, name) = match s.driver.name {
        "nvidia" => (CL_RGBA, CL_UNORM_SHORT_565, "CL_RGBA CL_UNORM_SHORT_565"),
        _ => (CL_RGB, CL_FLOAT, "CL_RGB CL_FLOAT"),
    };
    let format = cl_image_format { image_channel_order, image_channel_data_type };
    let (image_type, image_width, image_height) = (CL_MEM_OBJECT_IMAGE2D, 4, 4);
    let shape = cl_image_desc { image_type, image_width, image_height, ..Default::default() };
    let cause = &*format!("does not support the format {name} for a CL_MEM_OBJECT_IMAGE2D");
    seen(clCreateImage(s.context, 0, &format, &shape, null_mut(), null_mut()))
        .is_failure("clCreateImage", &[cause, "(CL_MEM_OBJECT_IMAGE2D; width 4; height 4)"]);
    seen(cl::clCreateImage2D(s.context, CL_MEM_READ_ONLY, &format, 4, 4, 0, ()))
        .is_failure("clCreateImage2D", &[cause]);
}

pub unsafe fn a_copy_that_overlaps_has_both_ranges(s: &Session) {
    listen();
    let (buffer, q) = (s.buffer(&[0_u8; 64]), s.queue);
    let cause = "it reads bytes 0..16 and writes bytes 8..24 of the same buffer";
    seen(cl::clEnqueueCopyBuffer(q, buffer, buffer, 0, 8, 16, &[], None))
        .is_failure("clEnqueueCopyBuffer", &["CL_MEM_COPY_OVERLAP", cause]);
}
