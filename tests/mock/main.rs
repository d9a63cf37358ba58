//! What real drivers will not do on demand, from a mock behind the real ICD loader. Each test runs
//! twice, the second time under valgrind.

mod allocator;
mod answers;
mod control;
mod helpers;
mod random;
mod revisions;
mod support;

use control::Mock;
use kit::Case;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

macro_rules! tests {
    ($($test:path),* $(,)?) => {
        &[$((stringify!($test), $test)),*]
    };
}

type Test = unsafe fn(&Mock);

const TESTS: &[(&str, Test)] = tests![
    support::an_advertised_extension_may_lack_every_function,
    support::functions_that_are_not_advertised_do_not_load,
    support::a_closure_loads_what_no_platform_advertises,
    support::one_device_of_several_is_enough,
    support::a_custom_device_counts,
    support::a_platform_needs_no_device,
    support::only_a_whole_name_counts,
    support::null_handles_are_refused,
    support::a_1_1_platform_gets_the_old_look_up,
    support::the_version_is_not_read_from_the_vendors_suffix,
    support::sixteen_threads_load_and_call_at_once,
    revisions::each_revision_gets_its_own_signature,
    revisions::old_revision_rejects_command_properties,
    revisions::old_revision_keeps_the_kernel_commands_properties,
    revisions::a_missing_function_is_missing_in_every_revision,
    revisions::a_revision_that_is_too_old_is_refused,
    revisions::mutable_dispatch_needs_0_9_2,
    revisions::an_unknown_revision_is_not_guessed,
    revisions::an_extension_without_breaks_takes_any_revision,
    revisions::devices_on_both_sides_of_a_break_load_one_by_one,
    revisions::the_platform_may_give_the_revision,
    revisions::a_devices_revision_wins_over_the_platforms,
    revisions::one_devices_revision_is_not_assumed_for_another,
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
    helpers::create_all_releases_what_it_made,
    helpers::finish_and_release_go_on_and_return_the_first_error,
    helpers::only_create_all_allocates,
];

const VALGRIND: [&str; 5] = [
    "valgrind",
    "--quiet",
    "--error-exitcode=99",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite",
];

/// Puts the mock driver in a test's folder. It is compiled for the first test only.
fn driver(folder: &Path) -> PathBuf {
    static COMPILED: OnceLock<Vec<u8>> = OnceLock::new();
    let path = folder.join("libmock.so");
    let compile =
        || std::fs::read(kit::shared_library(include_str!("driver.c"), path.clone())).unwrap();
    kit::write(path.clone(), COMPILED.get_or_init(compile))
}

fn main() -> std::process::ExitCode {
    kit::stop_unless(kit::has_headers(), kit::NO_HEADERS);
    let case = |&(name, test): &(&str, Test)| {
        Case::new(name, move || unsafe { test(&Mock::open()) }).prepare(|command, folder| {
            kit::drivers::select(command, folder, &[driver(folder)]);
        })
    };
    let checked = TESTS.iter().map(|test| case(test).under(&VALGRIND).needs_program("valgrind"));
    kit::run(TESTS.iter().map(case).chain(checked).collect())
}
