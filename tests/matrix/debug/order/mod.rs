//! Races, early frees and open mappings. Each wrong program has its nearest right twin.

// A range in brackets is one argument of a shorthand.
#![allow(unused_parens)]

mod addresses;
mod allocations;
mod host;
mod knowledge;
mod launches;
mod mappings;
mod replays;
mod rig;
mod strict;
mod transfers;

use super::differs;
use crate::{debug, scenarios, Group, Scenario};
use kit::drivers::Fault::*;

pub const GROUPS: &[Group] = &[
    (
        differs,
        scenarios![
            debug::order::transfers::two_queues_race_unless_an_event_joins_them,
            debug::order::transfers::a_sub_buffer_is_a_part_of_its_parent,
            debug::order::transfers::rectangles_side_by_side_do_not_overlap,
            debug::order::transfers::copies_and_fills_race_too,
            debug::order::transfers::two_reads_into_one_place_race,
            debug::order::transfers::a_refused_command_leaves_nothing_behind,
            debug::order::transfers::another_librarys_event_or_queue_may_order_anything,
            debug::order::transfers::a_lone_queues_later_commands_have_no_line,
            debug::order::transfers::a_migration_writes_only_if_it_drops_the_contents,
            debug::order::transfers::one_overlap_shows_among_many_small_writes,
            debug::order::launches::a_read_of_a_kernels_result_must_wait_for_it,
            debug::order::launches::an_upload_must_wait_for_a_kernel_and_a_kernel_for_it,
            debug::order::launches::parts_and_pointers_that_may_be_right_get_no_report,
            debug::order::launches::two_threads_may_not_be_in_calls_on_one_kernel,
            debug::order::knowledge::each_way_to_learn_of_an_end_orders_what_follows,
            debug::order::knowledge::a_callback_tells_of_an_end,
            debug::order::host::a_staging_buffer_must_stay_as_it_is,
            debug::order::host::memory_that_is_given_back_to_the_system_is_not_read,
            debug::order::host::a_command_may_fill_what_a_write_sends,
            debug::order::host::a_vec_must_outlive_its_transfer,
            debug::order::host::a_vec_must_outlive_the_uses_of_its_buffer,
            debug::order::host::a_change_shows_before_a_command_may_make_another,
            debug::order::host::a_part_of_a_released_buffer_may_change_its_memory,
            debug::order::host::a_race_between_contexts_needs_a_wait_on_the_host,
            debug::order::addresses::an_unmap_ends_the_claims_on_its_address,
            debug::order::mappings::a_buffer_that_is_mapped_for_writing_may_not_be_used,
            debug::order::mappings::a_buffer_that_is_mapped_for_reading_may_not_be_written,
            debug::order::mappings::a_mapped_buffer_may_serve_others,
            debug::order::mappings::a_mapping_leaks_until_it_is_unmapped,
            debug::order::mappings::an_unmap_ends_only_its_own_objects_mapping,
            debug::order::mappings::the_host_may_not_change_what_is_mapped_for_reading,
            debug::order::strict::what_a_kernel_may_do_counts_as_a_write_of_the_whole,
            debug::order::strict::what_nothing_has_filled_should_not_be_read,
            debug::order::strict::a_read_only_buffer_should_go_to_const,
            debug::order::strict::another_queue_should_be_flushed_before_a_wait,
            debug::order::strict::a_launch_should_have_its_own_threads_arguments,
        ],
    ),
    (
        |driver| differs(driver) && !driver.faults.contains(&HangsWhileUserEventIsOpen),
        scenarios![
            debug::order::knowledge::a_command_behind_a_user_event_is_judged_when_that_is_set,
            debug::order::knowledge::a_command_behind_a_failed_user_event_is_not_judged,
            debug::order::knowledge::a_user_event_must_be_set_before_its_last_release,
            debug::order::host::the_host_may_fill_memory_until_it_sets_the_user_event,
            debug::order::strict::a_thread_should_not_wait_for_its_own_user_event,
        ],
    ),
    (
        // rusticl has no queue that is out of order.
        |driver| differs(driver) && driver.name != "rusticl",
        scenarios![debug::order::transfers::a_barrier_orders_a_queue_and_a_marker_does_not],
    ),
    (
        // Oclgrind checks no unmap.
        |driver| differs(driver) && driver.name != "oclgrind",
        scenarios![debug::order::mappings::a_second_unmap_names_the_first],
    ),
    (
        // Intel's drivers drop the mapping all the same.
        |driver| differs(driver) && driver.name.contains("pocl"),
        scenarios![debug::order::mappings::a_refused_unmap_leaves_its_mapping],
    ),
    (
        // These have native kernels, and take a global size of 0.
        |driver| ["pocl-7.1", "intel-cpu"].contains(&driver.name),
        scenarios![
            debug::order::host::a_native_kernel_may_drop_what_a_held_write_has_sent,
            debug::order::launches::a_launch_of_no_work_items_touches_nothing,
        ],
    ),
    (
        |driver| differs(driver) && driver.images,
        scenarios![
            debug::order::launches::an_image_has_its_access_and_its_pixels,
            debug::order::launches::an_image_of_a_buffer_is_a_part_of_it,
            debug::order::addresses::an_image_claims_no_addresses_beyond_its_rows,
        ],
    ),
    (
        |driver| differs(driver) && driver.svm,
        scenarios![
            debug::order::allocations::svm_must_outlive_its_commands,
            debug::order::allocations::svm_races_and_is_mapped_as_a_buffer_is,
            debug::order::allocations::an_enqueued_free_counts_when_it_runs,
            debug::order::allocations::a_launch_after_an_enqueued_free_is_too_late,
            debug::order::allocations::mapped_svm_may_serve_as_the_hosts_memory,
            debug::order::addresses::an_enqueued_free_ends_the_claims_on_its_address,
            debug::order::allocations::a_frees_callback_may_free,
            debug::order::allocations::a_mapping_of_svm_claims_a_buffer_over_it,
            debug::order::allocations::svm_may_be_freed_while_it_is_mapped,
            debug::order::allocations::any_command_after_an_enqueued_free_is_too_late,
            debug::order::allocations::svm_must_outlive_a_migration_and_a_kernel_that_lists_it,
            debug::order::host::with_system_svm_any_kernel_may_change_the_hosts_memory,
            debug::order::launches::a_clone_counts_as_a_change_of_its_kernel,
        ],
    ),
    (
        // NVIDIA's SVM is coarse-grained.
        |driver| differs(driver) && driver.svm && driver.name != "nvidia",
        scenarios![debug::order::allocations::fine_grained_svm_needs_no_unmap],
    ),
    (
        |driver| differs(driver) && driver.usm,
        scenarios![
            debug::order::allocations::usm_must_outlive_its_commands_unless_the_free_waits,
            debug::order::allocations::usm_races_and_stages_as_other_memory_does,
            debug::order::allocations::a_blocking_free_ends_only_when_it_returns,
            debug::order::allocations::a_blocking_free_waits_for_a_kernel_with_indirect_access,
            debug::order::addresses::a_free_that_waits_changes_nothing_under_a_transfer,
            debug::order::knowledge::a_command_from_a_users_table_may_order_anything,
        ],
    ),
    (
        |driver| driver.command_buffer.is_some(),
        scenarios![
            debug::order::replays::a_replay_touches_what_its_commands_do,
            debug::order::replays::a_sync_point_or_a_barrier_orders_recorded_commands,
            debug::order::replays::only_a_state_that_is_not_pending_ends_a_replay,
            debug::order::replays::only_the_recording_queue_orders_recorded_commands,
        ],
    ),
    (
        |driver| driver.semaphores,
        scenarios![debug::order::knowledge::a_semaphore_orders_what_is_around_it],
    ),
];
