//! What cannot be checked runs as it is, and the summary says so.

use crate::{support::*, unchecked};
use kit::{cases, Case};

pub fn cases() -> Vec<Case> {
    on_pocl(cases![
        unchecked::the_hosts_own_memory_and_a_sub_buffers_edge_are_counted,
        unchecked::a_checking_kernel_that_does_not_build_leaves_the_launches_alone,
        unchecked::a_buffer_with_no_room_for_zones_is_made_without,
        unchecked::after_an_unknown_function_new_memory_has_no_zone_in_front,
        unchecked::devices_with_separate_memory_get_no_checks_of_zones,
    ])
}

fn mocked(faults: &str, arguments: &[&str]) -> Run {
    run(with_mock(&mut watch("overruns", arguments), faults)).succeeded()
}

fn the_hosts_own_memory_and_a_sub_buffers_edge_are_counted() {
    let run = run(&mut watch("overruns", &["right", "host_memory", "sub_buffer"])).succeeded();
    run.assert_unchecked("writes outside 2 allocations in the host's own memory");
    run.assert_unchecked("writes from 1 sub-buffer into the rest of the parent");
}

fn a_checking_kernel_that_does_not_build_leaves_the_launches_alone() {
    let run = mocked("no_build", &["wrong", "late"]);
    run.assert_reports("overruns", &[]);
    run.assert_unchecked(
        "120 launches on the device, since the checking kernel could not be built",
    );
}

fn a_buffer_with_no_room_for_zones_is_made_without() {
    let run = mocked("gpu short", &["right", "element_past", "byte_past"]);
    assert!(run.reports.is_empty(), "{}", run.errors);
    run.assert_unchecked("writes outside 2 allocations with no room for guard zones");
}

fn after_an_unknown_function_new_memory_has_no_zone_in_front() {
    let run =
        mocked("gpu", &["wrong", "element_before", "unknown_function", "element_past", "indirect"]);
    run.assert_reports(
        "overruns",
        &[("element_before", &[]), ("element_past", &[]), ("indirect", &[])],
    );
    run.assert_unchecked("writes before 3 allocations, since the program looked up a function");
}

fn devices_with_separate_memory_get_no_checks_of_zones() {
    let run = mocked("gpu separate", &["wrong", "element_past", "two_devices"]);
    run.assert_reports("overruns", &[("element_past", &[])]);
    run.assert_unchecked("the guard zones of 3 launches, on a remote device or on several");
}
