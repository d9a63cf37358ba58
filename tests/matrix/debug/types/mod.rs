//! A kernel's types, on drivers that tell them and on those that do not.

mod copies;
mod elements;
mod objects;
mod recipes;
mod strict;
mod values;

use super::{is_reported_first, seen::*};
use crate::session::Session;
use crate::{debug, scenarios, Group, Scenario};
use libopencl_sys::debug::Kind::Argument;
use libopencl_sys::{checked as cl, *};
use std::ffi::CStr;

pub const GROUPS: &[Group] = &[
    (
        super::differs,
        scenarios![
            debug::types::values::values_are_judged_by_what_the_driver_tells,
            debug::types::values::values_are_judged_without_the_build_option,
            debug::types::elements::a_buffers_elements_are_held_against_the_kernels,
            debug::types::elements::contents_count_from_their_write_to_their_use,
            debug::types::elements::an_output_may_be_the_kernels_own_input_of_another_type,
            debug::types::objects::a_write_only_buffer_is_no_input,
            debug::types::strict::integers_for_floats_are_a_suspicion,
            debug::types::strict::an_integer_with_a_floats_bits_is_a_suspicion,
            debug::types::recipes::included_files_count_while_they_are_unchanged,
            debug::types::recipes::each_linked_unit_has_its_own_types,
            debug::types::recipes::kernels_without_arguments_hide_no_others,
            debug::types::copies::the_copy_does_not_show,
            debug::types::copies::the_copy_makes_no_compiler_print,
            debug::types::copies::a_callback_builds_no_copy,
            debug::types::copies::a_thread_with_a_small_stack_gets_its_report,
        ],
    ),
    (
        |driver| driver.images,
        scenarios![debug::types::objects::images_and_samplers_have_their_class_and_access],
    ),
    (|driver| driver.name == "intel-cpu", scenarios![debug::types::objects::a_pipe_is_no_buffer]),
    (
        |driver| driver.command_buffer.is_some(),
        scenarios![debug::types::elements::a_replay_is_judged_and_uses_the_contents],
    ),
];

pub use recipes::with_two_devices;

const SET: &str = "clSetKernelArg";
const LAUNCH: &str = "clEnqueueNDRangeKernel";

/// With any option but `-cl-kernel-arg-info`, PoCL tells as little as NVIDIA does.
const UNTOLD: &CStr = c"-D REAL=float";
const TOLD: &CStr = c"-D REAL=float -cl-kernel-arg-info";

/// As a user might write the kernel's `particle`, which has 48 bytes. This has 28.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Tight([f32; 3], [f32; 3], f32);

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Particle(cl_float3, cl_float3, f32);

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Colour(f32, f32, f32, f32);

const TYPES: &str =
    "typedef REAL real; typedef struct { float3 at, speed; float mass; } particle;\n";

/// Starts to listen, and builds `source` after [`TYPES`].
unsafe fn program(context: cl_context, source: &str, options: &CStr) -> cl_program {
    listen();
    let program = cl::clCreateProgramWithSource(context, &[TYPES, source]).unwrap();
    cl::clBuildProgram(program, &[], options).unwrap();
    program
}

unsafe fn kernel(program: cl_program, name: &CStr) -> cl_kernel {
    cl::clCreateKernel(program, name).unwrap()
}

unsafe fn filled<T: Copy>(s: &Session, values: &[T]) -> cl_mem {
    cl::clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, values).unwrap()
}

/// Sets one argument, and launches. All others are null.
unsafe fn launched_with(s: &Session, kernel: cl_kernel, index: u32, buffer: cl_mem) -> Seen {
    for other in 0..cl::info::<CL_KERNEL_NUM_ARGS>(kernel).unwrap() {
        cl::clSetKernelArg(
            kernel,
            other,
            &if other == index { buffer } else { std::ptr::null_mut() },
        )
        .unwrap();
    }
    seen(()).is_nothing();
    let found = launch(s, kernel);
    s.finish();
    found
}

unsafe fn launch(s: &Session, kernel: cl_kernel) -> Seen {
    seen(queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None).unwrap())
}
