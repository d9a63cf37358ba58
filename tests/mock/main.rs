//! What real drivers will not do on demand, from a mock behind the real ICD loader. Each test runs
//! twice, the second time under valgrind.

mod allocator;
mod answers;
#[cfg(feature = "checked")]
mod checked;
mod control;
#[cfg(all(feature = "checked", feature = "debug"))]
mod debug;
mod declared;
mod helpers;
mod old_driver;
mod random;
mod revisions;
mod scarcity;
mod support;

use control::Mock;
use kit::Case;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// `as erring` marks a test that makes calls fail on purpose, `as counting` one that counts
/// allocations, and `as native` one that valgrind cannot follow, or would only make slow.
macro_rules! tests {
    ($($test:path $(as $mark:ident)?),* $(,)?) => {
        &[$(Test { name: stringify!($test), run: $test, mark: stringify!($($mark)?) }),*]
    };
}

#[derive(Clone, Copy)]
struct Test {
    name: &'static str,
    run: unsafe fn(&Mock),
    mark: &'static str,
}

const TESTS: &[Test] = tests![
    support::an_advertised_extension_may_lack_every_function as erring,
    support::functions_that_are_not_advertised_do_not_load,
    support::a_closure_loads_what_no_platform_advertises,
    support::one_device_of_several_is_enough,
    support::a_custom_device_counts,
    support::a_platform_needs_no_device,
    support::only_a_whole_name_counts,
    support::a_platform_and_its_device_each_answer_for_their_own_list,
    support::null_handles_are_refused,
    support::a_1_1_platform_gets_the_old_look_up,
    support::the_version_is_not_read_from_the_vendors_suffix,
    support::sixteen_threads_load_and_call_at_once as erring,
    revisions::each_revision_gets_its_own_signature,
    revisions::old_revision_rejects_command_properties as erring,
    revisions::old_revision_keeps_the_kernel_commands_properties,
    revisions::a_missing_function_is_missing_in_every_revision as erring,
    revisions::a_revision_that_is_too_old_is_refused,
    revisions::mutable_dispatch_needs_0_9_2,
    revisions::an_unknown_revision_is_not_guessed,
    revisions::an_extension_without_breaks_takes_any_revision,
    revisions::devices_on_both_sides_of_a_break_load_one_by_one,
    revisions::the_platform_may_give_the_revision,
    revisions::a_devices_revision_wins_over_the_platforms,
    revisions::one_devices_revision_is_not_assumed_for_another,
    revisions::a_device_address_by_pointer_is_refused,
    declared::a_declared_table_loads_where_it_is_listed,
    declared::a_declared_tables_missing_functions_refuse as erring,
    declared::a_declared_table_takes_any_revision,
    answers::inspect_fetches_each_list_once,
    answers::a_failing_query_is_named,
    answers::a_broken_device_does_not_hide_a_good_one,
    answers::an_answer_that_grows_is_fetched_again,
    answers::an_answer_that_shrinks_is_cut,
    answers::an_answer_that_keeps_growing_is_an_error,
    answers::a_device_list_may_change_between_calls,
    answers::an_answer_above_16_mib_is_not_allocated,
    answers::odd_strings_are_read_as_c_would,
    answers::an_odd_version_is_an_error,
    random::extension_lists_are_split_into_whole_names,
    random::revisions_are_found_among_other_records,
    random::versions_choose_the_look_up,
    random::arbitrary_bytes_never_panic,
    helpers::create_all_releases_what_it_made as erring,
    helpers::finish_and_release_go_on_and_return_the_first_error as erring,
    helpers::only_create_all_allocates as counting,
    old_driver::an_empty_transfer_is_an_old_marker_and_allocates_nothing,
    old_driver::a_newer_driver_gets_the_marker_with_a_wait_list,
    old_driver::every_queue_helper_works,
    old_driver::extensions_are_found_and_loaded,
    scarcity::a_report_that_does_not_fit_is_an_error,
    scarcity::a_list_of_devices_that_does_not_fit_is_an_error,
];

#[cfg(feature = "checked")]
const OF_CHECKED: &[Test] = tests![
    scarcity::valid_text_is_not_copied as erring,
    scarcity::an_answer_that_does_not_fit_is_an_error as erring,
    checked::properties::a_list_ends_within_its_memory_unless_it_ends_in_a_key as erring,
    checked::properties::flags_in_the_list_count_as_flags as erring,
    checked::properties::a_partition_ends_within_its_memory_or_is_refused as erring,
    checked::rectangles::a_rectangle_needs_exactly_its_last_byte as erring,
    checked::rectangles::an_empty_region_or_a_short_pitch_is_refused as erring,
    checked::rectangles::a_rectangle_that_wraps_round_is_refused as erring,
    checked::images::a_new_image_needs_exactly_the_size_in_the_specifications_table as erring,
    checked::images::a_yuv_image_needs_exactly_the_size_in_its_extension as erring,
    checked::images::a_transfer_needs_exactly_its_last_pixel as erring,
    checked::images::a_mapping_ends_with_its_last_pixel,
    checked::images::a_zero_a_short_pitch_or_an_overflow_is_refused as erring,
    checked::images::memory_needs_a_format_and_a_type_of_known_size as erring,
    checked::images::memory_is_refused_for_mipmaps_and_samples as erring,
    checked::images::a_transfer_stops_if_the_driver_does_not_describe_the_image as erring,
    checked::sizes::the_driver_touches_all_of_a_slice_and_no_more as erring,
    checked::sizes::a_copy_needs_a_target_as_large_as_its_source as erring,
    checked::sizes::null_is_memory_only_of_no_bytes as erring,
    checked::sizes::a_fill_needs_a_whole_number_of_patterns as erring,
    checked::sizes::a_size_that_overflows_is_refused as erring,
    checked::sizes::an_origin_that_wraps_round_is_refused as erring,
    checked::sizes::a_count_above_32_bits_is_refused as erring,
    checked::sizes::a_launch_needs_lists_of_one_length_and_no_local_zero as erring,
    checked::keyed::a_kernels_setting_has_its_keys_size as erring,
    checked::keyed::an_accelerators_descriptor_has_its_types_size as erring,
    checked::keyed::a_sub_group_querys_input_has_its_keys_size as erring,
    checked::keyed::a_local_size_has_three_dimensions_or_those_of_its_array as erring,
    checked::keyed::an_opengl_context_may_have_no_device,
    checked::turns::a_thread_waits_for_its_platforms_start_but_not_for_ever as erring,
    checked::turns::a_platform_does_not_wait_for_another,
    checked::turns::nobody_waits_for_a_platform_that_has_given_devices,
    checked::turns::a_forked_child_does_not_wait_for_its_parents_thread,
    checked::faults::a_fixed_answer_is_never_cut_or_padded as erring,
    checked::faults::a_list_is_whole_or_an_error as erring,
    checked::faults::text_ends_at_its_first_zero_or_with_the_answer as erring,
    checked::faults::a_huge_size_is_not_allocated as erring,
    checked::faults::an_enumeration_is_whole_or_an_error as erring,
    checked::faults::binaries_are_whole_or_an_error as erring,
    checked::faults::the_generic_form_does_not_ask_for_binaries as erring,
    checked::faults::a_list_of_names_follows_only_whole_pointers as erring,
    checked::faults::only_known_keys_are_widened as erring,
    checked::faults::nvidias_odd_answers_are_converted as erring,
    checked::faults::a_version_is_right_or_an_error as erring,
    checked::faults::a_changing_answer_is_never_a_mixture as erring,
    checked::callbacks::a_closure_is_kept_until_it_runs,
    checked::callbacks::a_closure_may_run_during_the_call,
    checked::callbacks::a_closure_is_dropped_if_the_call_fails as erring,
    checked::callbacks::a_closure_that_ran_in_a_failing_call_is_not_dropped_again as erring,
    checked::callbacks::a_closure_is_dropped_if_the_call_is_refused as erring,
    checked::callbacks::a_closure_may_run_on_another_thread,
    checked::callbacks::a_panic_in_a_callback_aborts,
    checked::callbacks::a_contexts_callback_is_safe_from_whatever_the_driver_passes,
    checked::callbacks::a_callback_without_its_data_runs_no_closure,
    checked::callbacks::the_program_of_a_failed_link_is_handed_over_or_released as erring,
    checked::costs::a_property_list_is_copied_once as counting,
    checked::costs::a_common_call_is_one_driver_call_and_allocates_nothing as counting,
    checked::old_driver::images_are_created_transferred_and_mapped as erring,
    checked::old_driver::versions_lists_and_binaries_are_answered as erring,
    checked::old_driver::a_kernel_is_run_with_a_callback,
];

#[cfg(all(feature = "checked", feature = "names"))]
const OF_NAMES: &[Test] = tests![
    checked::describe::an_old_driver_is_described_by_what_it_answers,
    checked::describe::each_kind_of_answer_has_its_form,
    checked::describe::a_key_that_fails_or_gives_garbage_is_left_out,
    checked::describe::pointers_are_followed_only_where_the_device_knows_the_key,
    checked::describe::arbitrary_answers_never_panic,
];

#[cfg(all(feature = "checked", feature = "debug"))]
const OF_DEBUG: &[Test] = tests![
    debug::host::a_sink_gets_each_report_as_data_until_it_has_enough as native,
    debug::host::each_blind_spot_is_told_once_and_counted as native,
    debug::host::one_line_says_that_another_library_was_met as native,
    debug::host::places_that_leak_one_object_share_a_line as native,
    debug::places::a_place_leads_through_a_wrapper_and_a_helper as native,
    debug::places::many_callers_take_a_few_lines as native,
    debug::places::each_caller_of_a_helper_gets_its_three_reports as native,
    debug::places::a_line_that_many_paths_reach_gets_thirty_reports as native,
    debug::places::leaks_through_one_helper_are_counted_by_their_callers as native,
    debug::record::a_sub_device_that_is_given_twice_has_two_references,
    debug::record::a_release_that_fails_keeps_its_object,
    debug::record::the_default_queue_of_a_device_is_one_object,
    debug::record::a_links_callback_may_release_its_program,
    debug::record::what_a_users_table_makes_is_not_judged,
    debug::record::memory_follows_the_live_objects as native,
    debug::reporters::a_reporter_may_call_opencl_and_fail_in_it as erring,
    debug::reporters::a_reporter_may_panic_or_replace_itself as erring,
    debug::reporters::a_reporter_gets_more_than_three_reports_of_a_place,
    debug::reporters::a_callback_in_a_checked_call_has_reports_of_its_own,
    debug::safety::garbage_answers_change_no_outcome,
    debug::safety::a_driver_of_1_1_gets_no_newer_question,
    debug::safety::a_contexts_callback_does_not_hear_of_the_modes_questions,
    debug::safety::a_garbage_handle_is_never_followed,
    debug::safety::a_newer_function_is_reported_before_it_crashes,
    debug::safety::a_log_may_be_too_long_or_have_control_characters,
    debug::survival::a_child_is_forked_while_another_thread_is_in_the_mode as native,
    debug::survival::a_thread_exits_from_within_the_mode as native,
    debug::survival::another_thread_holds_the_lock_of_standard_error as native,
    debug::survival::a_report_has_little_address_space as native,
];

const GROUPS: &[&[Test]] = &[
    TESTS,
    #[cfg(feature = "checked")]
    OF_CHECKED,
    #[cfg(all(feature = "checked", feature = "names"))]
    OF_NAMES,
    #[cfg(all(feature = "checked", feature = "debug"))]
    OF_DEBUG,
];

/// What feature `debug` may print. It does not see the mock's handles made, and some tests make calls fail.
static ALLOWED: [&str; 2] = ["did not see made", " failed"];

const VALGRIND: [&str; 6] = [
    "valgrind",
    "--quiet",
    "--error-exitcode=99",
    "--leak-check=full",
    "--read-inline-info=no",
    "--errors-for-leak-kinds=definite",
];

/// Puts a copy of the mock driver in a test's folder. It is compiled for the first test only.
fn driver(folder: &Path, copy: usize) -> PathBuf {
    const SOURCE: &str =
        concat!(include_str!("driver.c"), include_str!("memory.c"), include_str!("callbacks.c"));
    static COMPILED: OnceLock<Vec<u8>> = OnceLock::new();
    let path = folder.join(format!("libmock{copy}.so"));
    let compile = || std::fs::read(kit::shared_library(SOURCE, path.clone())).unwrap();
    kit::write(path.clone(), COMPILED.get_or_init(compile))
}

fn main() -> std::process::ExitCode {
    kit::stop_unless(kit::has_headers(), kit::NO_HEADERS);
    let on_mock = |name: &str, case: Case| {
        // Each copy is a platform.
        let copies = if name.contains("::turns") { 0..2 } else { 0..1 };
        case.prepare(move |command, folder| {
            let drivers = Vec::from_iter(copies.clone().map(|copy| driver(folder, copy)));
            kit::drivers::select(command, folder, &drivers);
        })
    };
    let run = |test: Test| unsafe { (test.run)(&Mock::open()) };
    let applies = |test: &Test| !(cfg!(feature = "debug") && test.mark == "counting");
    let mut tests = GROUPS.concat();
    let plain = Vec::from_iter(tests.iter().map(|&test| {
        let allowed = &ALLOWED[..if test.mark == "erring" { 2 } else { 1 }];
        let case = Case::new(test.name, move || run(test)).may_report(allowed);
        match applies(&test) {
            true => on_mock(test.name, case),
            false => case.skip("feature debug makes allocations of its own"),
        }
    }));
    // Valgrind takes seconds to start, so it starts once for a module, and forks for each test.
    tests.retain(|test| applies(test) && test.mark != "native");
    let module = |test: &Test| test.name.rsplit_once("::").unwrap().0;
    let watched = tests.chunk_by(|a, b| module(a) == module(b)).map(|tests| {
        let (name, tests) = (module(&tests[0]), tests.to_vec());
        let passes = move |&test: &Test| kit::forked(|| run(test)).success();
        let all = move || tests.iter().for_each(|test| assert!(passes(test), "{}", test.name));
        on_mock(
            name,
            Case::new(name, all).may_report(&ALLOWED).under(&VALGRIND).needs_program("valgrind"),
        )
    });
    kit::run(plain.into_iter().chain(watched).collect())
}
