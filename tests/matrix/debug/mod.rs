//! Feature `debug`: each kind of report and each cause. Every other scenario shows that it changes no
//! outcome and makes no false report.

// A call is the argument of `seen` so that both are on one line, whatever it gives.
#![allow(clippy::unit_arg)]

mod arguments;
mod kernels;
mod leaks;
#[path = "library/core/src/lib.rs"]
mod library;
mod memory;
mod neighbours;
pub mod order;
mod programs;
mod refusals;
mod released;
mod right;
mod seen;
mod states;
mod trace;
pub mod types;
mod versions;

use crate::session::Session;
use crate::{debug, scenarios, Group, Scenario};
use kit::drivers::{Driver, Fault::*};
use libopencl_sys::{checked as cl, debug as debug_mode, *};
use seen::*;

/// The PoCLs in between add nothing to the oldest and the newest.
fn differs(driver: &Driver) -> bool {
    !["pocl-5.0", "pocl-6.0"].contains(&driver.name)
}

pub const GROUPS: &[Group] = &[
    (
        differs,
        scenarios![
            debug::arguments::a_value_of_the_wrong_kind_is_reported,
            debug::arguments::an_integer_is_sure_only_if_no_float_has_its_bits,
            debug::arguments::a_buffer_of_f64_for_floats_is_reported,
            debug::arguments::a_buffer_that_is_often_set_has_the_line_that_follows_its_fill,
            debug::arguments::what_may_be_right_is_not_judged,
            debug::arguments::a_binarys_types_are_judged_only_where_the_driver_gives_them,
            debug::kernels::a_refused_argument_is_named,
            debug::kernels::unset_arguments_are_named,
            debug::kernels::a_launch_names_the_limit_or_rule_that_it_breaks,
            debug::leaks::leaks_are_counted_by_function_and_place,
            debug::library::a_place_may_be_in_any_folder,
            debug::memory::a_range_outside_a_buffer_has_both_sizes,
            debug::memory::a_new_buffer_says_what_its_flags_or_size_lack,
            debug::memory::a_forbidden_transfer_names_the_flag,
            debug::memory::a_copy_that_overlaps_has_both_ranges,
            debug::memory::a_misaligned_sub_buffer_has_the_alignment[AcceptsMisalignedSubBuffer],
            debug::programs::a_failed_build_or_compile_has_its_log,
            debug::programs::a_failed_link_has_its_log_if_there_is_one
                [ExitsOnDuplicateSymbol, LinksDuplicateSymbol],
            debug::programs::a_builds_callback_may_release_its_program,
            debug::programs::a_missing_kernel_has_the_programs_names,
            debug::programs::control_characters_are_shown_and_not_obeyed,
            debug::refusals::a_refusal_has_its_rule_with_what_was_given_and_needed,
            debug::refusals::a_null_handle_is_named,
            debug::refusals::a_query_says_whether_the_key_or_the_room_is_wrong,
            debug::released::a_released_handle_is_reported_in_each_form,
            debug::released::a_released_event_in_a_wait_list_is_reported,
            debug::released::a_kernels_released_buffer_is_reported,
            debug::released::a_handle_from_a_query_is_still_released,
            debug::released::a_mistake_in_a_callback_has_its_place,
            debug::released::a_callback_that_asks_about_its_released_event_is_told_why,
            debug::right::handles_from_queries_and_retains_are_counted,
            debug::right::objects_outlive_their_parents,
            debug::right::an_address_that_is_used_again_is_new,
            debug::right::another_librarys_handles_are_not_judged,
            debug::neighbours::a_foreign_object_ends_the_sure_reports,
            debug::neighbours::a_foreign_buffer_may_be_passed_as_a_number,
            debug::neighbours::strict::a_foreign_object_leaves_suspicions,
            debug::refusals::a_question_may_be_answered_with_no,
            debug::refusals::strict::an_answer_of_no_is_a_suspicion,
            debug::right::a_callback_may_release,
            debug::trace::each_call_has_its_arguments_and_result,
            debug::trace::each_call_has_its_time_and_its_kernels_name,
        ],
    ),
    (
        // NVIDIA's driver makes no context without a platform.
        |driver| driver.name != "nvidia",
        scenarios![debug::versions::a_context_without_a_platform_has_its_version],
    ),
    (
        // Oclgrind aborts if threads make objects at once, does not compare contexts, and needs no link.
        |driver| driver.name != "oclgrind",
        scenarios![
            debug::programs::a_compiled_program_is_said_to_need_a_link,
            debug::right::many_threads_make_and_release,
            debug::refusals::objects_of_two_contexts_are_named,
        ],
    ),
    (
        // These two give times for any event.
        |driver| !["oclgrind", "rusticl"].contains(&driver.name),
        scenarios![debug::refusals::missing_times_have_their_reason],
    ),
    (
        // The others do not refuse the launch.
        |driver| ["intel-cpu", "intel-fpga", "oclgrind", "nvidia"].contains(&driver.name),
        scenarios![debug::kernels::too_much_local_memory_has_both_sizes],
    ),
    (
        |driver| driver.name == "intel-fpga",
        scenarios![debug::versions::a_newer_function_has_both_versions],
    ),
    (
        // Oclgrind takes any format.
        |driver| driver.images && driver.name != "oclgrind",
        scenarios![
            debug::memory::an_unsupported_format_is_named,
            debug::released::a_kernels_released_sampler_is_reported,
            debug::released::an_images_released_buffer_is_reported
        ],
    ),
    (
        |driver| driver.sub_devices,
        scenarios![
            debug::right::sub_devices_are_counted_and_roots_are_not,
            debug::right::a_queue_outlives_its_sub_device,
            debug::programs::a_program_built_for_one_of_two_devices_has_its_kernels,
        ],
    ),
    (
        |driver| driver.svm,
        scenarios![
            debug::leaks::svm_memory_leaks_until_it_is_freed,
            debug::released::a_kernels_freed_allocation_is_reported
        ],
    ),
    (
        // NVIDIA's driver keeps the addresses, so there it is never sure.
        |driver| driver.svm && driver.name != "nvidia",
        scenarios![debug::released::a_copy_with_freed_svm_is_reported_where_that_is_sure],
    ),
    (
        |driver| driver.usm,
        scenarios![
            debug::leaks::usm_memory_leaks_until_it_is_freed,
            debug::released::a_copy_to_freed_usm_is_reported,
            debug::right::a_users_table_may_set_an_argument,
            debug::right::a_function_that_was_looked_up_may_make_events,
        ],
    ),
    (
        // The others follow the pointer, and crash.
        |driver| driver.name.starts_with("intel"),
        scenarios![debug::arguments::a_pointer_to_the_hosts_values_is_no_buffer],
    ),
    (
        |driver| driver.command_buffer.is_some(),
        scenarios![
            debug::refusals::a_table_reports_as_the_core_does,
            debug::states::a_command_buffer_says_whether_it_is_finalized,
        ],
    ),
    (
        // Later revisions allow a second replay.
        |driver| driver.command_buffer.is_some_and(|revision| revision < (0, 9, 8)),
        scenarios![debug::states::a_command_buffer_that_is_still_running_has_its_replay],
    ),
    (
        |driver| driver.name == "rusticl",
        scenarios![debug::programs::a_failed_link_with_a_callback_says_where_its_log_is],
    ),
    (|driver| driver.host_buffer_commands, scenarios![debug::refusals::a_users_table_reports_too]),
];

const SCALE: &std::ffi::CStr =
    c"kernel void k(global float *values, float by) { values[get_global_id(0)] *= by; }";

/// Starts to listen, and gives a kernel of `SCALE` with both arguments set, and its 64 floats.
unsafe fn scale(s: &Session) -> (cl_kernel, cl_mem) {
    listen();
    let (kernel, buffer) = (s.kernel(SCALE), s.buffer(&[1.0_f32; 64]));
    cl::clSetKernelArg(kernel, 0, &buffer).unwrap();
    cl::clSetKernelArg(kernel, 1, &2.0_f32).unwrap();
    (kernel, buffer)
}

/// The driver's own functions. A call through them is as another library's: the crate does not see it.
unsafe fn behind_the_crate(s: &Session) -> &cl_icd_dispatch {
    &**s.context.cast::<*const cl_icd_dispatch>()
}

/// For a call that drivers may crash in. A copy of the process makes it, and ends at the report.
#[track_caller]
fn is_reported_first<T>(call: impl FnOnce() -> T, kind: debug_mode::Kind, parts: &[&str]) {
    extern "C" {
        fn _exit(status: i32) -> !;
    }
    let file = kit::scratch().join("report");
    let status = kit::forked(|| {
        let file = file.clone();
        debug_mode::set_reporter(move |report| {
            kit::write(file.clone(), format!("{:?}: {report}", report.kind()));
            unsafe { _exit(7) }
        });
        call()
    });
    assert_eq!(status.code(), Some(7), "no report");
    let report = std::fs::read_to_string(file).unwrap();
    assert!(report.starts_with(&format!("{kind:?}: OpenCL: ")), "{report}");
    kit::assert_contains(&report, parts);
}

/// As under `opencl-watch`, suspicions are collected from now on. Only what is sure is printed.
pub fn collect_suspicions() {
    use debug_mode::__private::host::{self, Host, Repeats, ReportData};
    struct Sure;
    impl host::Sink for Sure {
        fn report(&self, report: &ReportData) -> Repeats {
            if report.is_sure {
                eprintln!("{report}");
            }
            Repeats::Wanted
        }
        fn call(&self, _: bool) {}
        fn blind_spot(&self, _: &'static str) {}
    }
    host::attach(Host {
        sink: Some(&Sure),
        script_frames: None,
        substitute: |_, _, _| None,
        at_end: |_| {},
        is_library: false,
    });
}
