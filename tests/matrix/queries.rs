//! OpenCL 1.1's queries and error codes. `info` checks the size of every answer.

use crate::session::*;
use libopencl_sys::*;
use std::ptr::null_mut;

pub unsafe fn a_device_answers_the_queries_of_1_1(s: &Session) {
    let number = |key| info::<_, cl_uint>(clGetDeviceInfo, s.device, key);
    let widths = [
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, true),
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, true),
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, true),
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, true),
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, true),
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, false),
        (CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, false),
        (CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, false),
    ];
    for (key, is_mandatory) in widths {
        let width = number(key);
        assert!(
            width.is_power_of_two() && width <= 64 || width == 0 && !is_mandatory,
            "{key:#x}: {width}"
        );
    }
    assert!(matches!(number(CL_DEVICE_HOST_UNIFIED_MEMORY), CL_TRUE | CL_FALSE));
    assert!(text(clGetDeviceInfo, s.device, CL_DEVICE_OPENCL_C_VERSION).starts_with("OpenCL C "));
    let config: cl_device_fp_config = info(clGetDeviceInfo, s.device, CL_DEVICE_SINGLE_FP_CONFIG);
    assert_eq!(config & (CL_FP_ROUND_TO_NEAREST | CL_FP_SOFT_FLOAT), CL_FP_ROUND_TO_NEAREST);
}

pub unsafe fn a_context_and_a_kernel_answer_the_queries_of_1_1(s: &Session) {
    assert_eq!(info::<_, cl_uint>(clGetContextInfo, s.context, CL_CONTEXT_NUM_DEVICES), 1);
    let kernel = s.step_kernel(s.buffer(&[0]));
    let ask = |key| {
        move |size, value, written| {
            clGetKernelWorkGroupInfo(kernel, s.device, key, size, value, written)
        }
    };
    let multiple: usize = answer(ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    assert!((1..=answer(ask(CL_KERNEL_WORK_GROUP_SIZE))).contains(&multiple));
    assert!(answer::<cl_ulong>(ask(CL_KERNEL_PRIVATE_MEM_SIZE)) < 1 << 20);
}

pub unsafe fn an_unknown_context_property_is_invalid(s: &Session) {
    let properties = [CL_CONTEXT_PLATFORM, s.platform as cl_context_properties, 0x7777, 1, 0];
    let error = refusal(|status| {
        clCreateContext(properties.as_ptr(), 1, &s.device, None, null_mut(), status)
    });
    assert_eq!(error, Error(CL_INVALID_PROPERTY));
}

pub unsafe fn a_type_qualifier_has_eight_bytes(s: &Session) {
    let kernel =
        s.kernel(c"kernel void k(global const int *restrict a, global int *b) { *b = *a; }");
    let qualifier: cl_kernel_arg_type_qualifier = answer(|size, value, written| {
        clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, size, value, written)
    });
    assert_eq!(qualifier, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    assert_eq!(size_of_val(&qualifier), 8);
}

pub unsafe fn a_sampler_can_mirror(s: &Session) {
    let sampler = create(|status| {
        clCreateSampler(s.context, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, status)
    });
    let mode: cl_addressing_mode = info(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE);
    assert_eq!(mode, CL_ADDRESS_MIRRORED_REPEAT);
}
