//! How a name prints. The tests against C show that each constant has its own.

#[path = "mock/allocator.rs"]
#[allow(dead_code)]
mod allocator;

use libopencl_sys::{names::Name, *};
use std::fmt::Write;

#[track_caller]
fn assert_prints(cases: &[(Name, &str)]) {
    for (name, text) in cases {
        assert_eq!([format!("{name}"), format!("{name:?}")], [*text; 2]);
        let is_one_constant = text.starts_with("CL_") && !text.contains(' ');
        assert_eq!(name.as_str(), is_one_constant.then_some(*text));
    }
}

#[test]
fn flags_are_joined_lowest_first_with_unknown_bits_last() {
    assert_prints(&[
        (names::cl_mem_flags(36), "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR"),
        (names::cl_mem_flags(4), "CL_MEM_READ_ONLY"),
        (
            names::cl_mem_flags(1 << 63 | 0x6000 | 1 << 36 | 1),
            "CL_MEM_READ_WRITE | CL_MEM_PROTECTED_ALLOC_ARM | 0x8000000000006000",
        ),
        (names::cl_map_flags(0x30), "0x30"),
        (names::cl_mem_flags(0), "0"),
    ]);
}

#[test]
fn a_constant_that_equals_the_whole_value_wins() {
    assert_prints(&[
        (names::cl_device_type(0xFFFF_FFFF), "CL_DEVICE_TYPE_ALL"),
        (names::cl_device_type(6), "CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU"),
        (names::cl_kernel_arg_type_qualifier(0), "CL_KERNEL_ARG_TYPE_NONE"),
    ]);
}

#[test]
fn a_value_without_a_name_is_hexadecimal() {
    assert_prints(&[
        (names::cl_command_type(0x40F7), "0x40F7"),
        (names::cl_command_type(0), "0x0"),
        // These are no flags, though their values are bits.
        (names::cl_program_binary_type(3), "0x3"),
        (names::cl_build_status(-7), "0xFFFFFFF9"),
    ]);
}

#[test]
fn the_core_name_wins_and_then_khr_ext_and_a_vendors() {
    assert_prints(&[
        (names::cl_device_info(CL_DEVICE_UUID_KHR), "CL_DEVICE_UUID"),
        (names::cl_sampler_properties(CL_SAMPLER_LOD_MIN_KHR), "CL_SAMPLER_LOD_MIN"),
        (names::cl_mem_flags(CL_MEM_USE_PERSISTENT_MEM_AMD), "CL_MEM_IMMUTABLE_EXT"),
        (names::cl_bool(CL_BLOCKING), "CL_TRUE"),
        (names::cl_command_buffer_state_khr(2), "CL_COMMAND_BUFFER_STATE_FINALIZED_KHR"),
        (names::cl_command_buffer_state_khr(3), "CL_COMMAND_BUFFER_STATE_INVALID_KHR"),
    ]);
}

#[test]
fn a_value_is_named_by_every_function_that_it_can_reach() {
    assert_prints(&[
        (names::cl_queue_properties(0x418C), "CL_QUEUE_FAMILY_INTEL"),
        (names::cl_queue_properties_khr(0x418C), "CL_QUEUE_FAMILY_INTEL"),
        (names::cl_command_queue_info(0x418C), "CL_QUEUE_FAMILY_INTEL"),
        (names::cl_queue_properties_khr(0x1093), "CL_QUEUE_PROPERTIES"),
        (names::cl_svm_mem_flags(0x401), "CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER"),
        (names::cl_mem_properties(0x2060), "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR"),
        (names::cl_mem_properties_intel(0x1101), "CL_MEM_FLAGS"),
        (names::cl_semaphore_info_khr(0x203D), "CL_SEMAPHORE_TYPE_KHR"),
        (names::cl_device_local_mem_type(0), "CL_NONE"),
    ]);
}

#[test]
fn versions_formats_and_statuses_have_forms_of_their_own() {
    let format = |order| cl_image_format {
        image_channel_order: order,
        image_channel_data_type: CL_UNORM_INT8,
    };
    assert_prints(&[
        (names::cl_version(0xC00000), "3.0.0"),
        (names::cl_version(CL_MAKE_VERSION(1023, 9, 4095)), "1023.9.4095"),
        (names::cl_image_format(format(CL_RGBA)), "CL_RGBA CL_UNORM_INT8"),
        (names::cl_image_format(format(7)), "0x7 CL_UNORM_INT8"),
        (names::execution_status(0), "CL_COMPLETE"),
        (names::execution_status(3), "CL_QUEUED"),
        (names::execution_status(-5), "CL_OUT_OF_RESOURCES"),
    ]);
}

#[test]
fn a_name_honours_a_width_and_allocates_nothing() {
    fn shared<T: Copy + Send + Sync>(name: T) -> T {
        name
    }
    let mut text = String::with_capacity(200);
    let allocations = allocator::during(|| {
        let (flags, version) = (shared(names::cl_map_flags(3)), names::cl_version(0xC00000));
        write!(text, "{flags:28}|{flags:2}|{version:>7}|{version:*^8}|{version:6?}|").unwrap();
    });
    let flags = "CL_MAP_READ | CL_MAP_WRITE";
    assert_eq!(
        (text, allocations.count),
        (format!("{flags}  |{flags}|  3.0.0|*3.0.0**|3.0.0 |"), 0)
    );
}
