//! The checked form. Host memory ends at a guard page, so a driver that touches more than the crate
//! allows for crashes.

mod buffers;
mod callbacks;
mod command_buffer;
mod counted;
#[cfg(feature = "names")]
mod describe;
mod devices;
mod every_key;
mod host_pipe;
mod images;
mod kernels;
mod keys;
mod nvidia;
mod programs;
mod semaphore;
mod svm;
mod usm;

use crate::{checked, scenarios, Group, Scenario};
use kit::drivers::{Driver, Fault::*, SYSTEM_POCL};
use kit::Case;
use libopencl_sys::{Error, CL_INVALID_VALUE};

const REFUSED: Result<(), Error> = Err(Error(CL_INVALID_VALUE));

pub const GROUPS: &[Group] = &[
    (
        |_| true,
        scenarios![
            checked::buffers::transfers_move_exactly_their_slices,
            checked::buffers::a_buffer_uses_exactly_the_hosts_memory,
            checked::buffers::a_sub_buffer_shares_its_parents_memory,
            checked::buffers::rectangles_fit_their_memory_exactly as erring,
            checked::callbacks::a_user_event_calls_its_closure_once,
            checked::callbacks::a_closure_takes_a_handle_along,
            checked::callbacks::destructors_run_last_registered_first,
            checked::callbacks::a_refused_closure_is_dropped as erring,
            checked::counted::each_kind_of_handle_is_retained_and_released,
            checked::devices::versions_agree_with_their_text,
            checked::devices::an_absent_type_of_device_is_an_empty_list,
            checked::kernels::arguments_are_values_slices_and_local_memory,
            checked::kernels::a_null_buffer_is_a_null_handle,
            checked::kernels::a_local_size_of_zero_is_an_error as erring,
            checked::keys::every_key_that_is_answered_raw_is_answered_typed as erring,
            checked::programs::sources_may_be_empty_or_unterminated as erring,
            checked::programs::a_pieces_final_zeros_are_left_out,
            checked::programs::a_failed_build_has_a_log as erring,
            checked::programs::a_binary_makes_the_round_trip,
            checked::programs::a_bad_binary_is_refused_with_its_status as erring[CrashesOnBadBinary, AcceptsBadBinary],
            checked::programs::programs_compile_with_headers_and_link,
            checked::programs::a_failed_link_is_an_error as erring[ExitsOnDuplicateSymbol, LinksDuplicateSymbol],
            checked::programs::a_failed_link_has_a_log as erring
                [ExitsOnDuplicateSymbol, LinksDuplicateSymbol, GivesNoProgramForFailedLink],
        ],
    ),
    (
        |driver| driver.name == "oclgrind",
        scenarios![checked::callbacks::a_contexts_callback_hears_of_a_failure as erring],
    ),
    #[cfg(feature = "names")]
    (
        |_| true,
        scenarios![
            checked::describe::a_device_has_the_names_that_clinfo_prints,
            checked::describe::answers_read_as_a_person_would_write_them,
        ],
    ),
    (|driver| driver.sub_groups, scenarios![checked::kernels::sub_group_queries_take_their_inputs]),
    (|driver| driver.sub_devices, scenarios![checked::devices::a_sub_device_runs_commands]),
    (
        |driver| !driver.sub_devices,
        scenarios![checked::devices::a_partition_is_refused as erring[CrashesInPartition]],
    ),
    (
        |driver| driver.images,
        scenarios![
            checked::images::each_format_takes_exactly_its_bytes as erring[CountsNoPaddingChannel],
            checked::images::each_type_is_made_from_tight_memory as erring,
            checked::images::each_type_is_made_from_padded_memory as erring[IgnoresPitchesOfNewImage],
            checked::images::each_type_uses_tight_memory as erring,
            checked::images::each_type_uses_padded_memory as erring[IgnoresPitchesOfNewImage, MapsPadded3dImageWrongly],
            checked::images::the_functions_of_1_0_make_images,
            checked::images::each_type_is_read_and_written_tightly as erring,
            checked::images::each_type_is_read_and_written_with_padding as erring,
            checked::images::a_1d_array_is_made_by_its_slice_pitch as erring[Makes1dArrayByRowPitch, IgnoresPitchesOfNewImage],
            checked::images::a_1d_array_is_transferred_by_its_slice_pitch as erring[Transfers1dArrayByRowPitch],
            checked::images::a_1d_array_stays_within_its_slice_pitch as erring,
            checked::images::each_type_is_filled as erring,
            checked::images::each_type_but_a_1d_array_is_copied as erring,
            checked::images::a_1d_array_is_copied as erring[RefusesCopyTo1dArray],
            checked::images::each_type_but_a_1d_array_is_mapped as erring,
            checked::images::a_1d_array_is_mapped as erring[GivesNoRowPitchFor1dArray],
            checked::images::a_buffer_image_has_its_buffers_pixels,
            checked::images::a_buffer_image_is_transferred_and_mapped as erring[CountsBufferImageInBytes],
            checked::images::a_buffer_image_is_filled
                [CrashesInFillOfBufferImage, CountsBufferImageInBytes],
            checked::images::a_buffer_image_is_copied
                [RefusesCopyOfBufferImage, CountsBufferImageInBytes],
        ],
    ),
    (
        |driver| driver.svm,
        scenarios![
            checked::svm::memory_is_filled_copied_mapped_and_computed_on as erring,
            checked::svm::migration_keeps_the_data as erring,
            checked::svm::the_queue_frees_memory,
            checked::svm::a_closure_frees_memory,
        ],
    ),
    (
        |driver| driver.command_buffer.is_some(),
        scenarios![
            checked::command_buffer::buffer_commands_are_recorded_and_replayed as erring,
            checked::command_buffer::a_command_waits_only_for_known_sync_points as erring,
            checked::command_buffer::image_commands_move_pixels as erring,
            checked::command_buffer::svm_commands_work_from_revision_0_9_4 as erring,
            checked::command_buffer::properties_need_no_terminator_and_may_be_only_that,
        ],
    ),
    (
        |driver| driver.mutable_dispatch.is_some(),
        scenarios![
            checked::command_buffer::a_recorded_argument_can_be_updated as erring[RefusesMutableUpdate]
        ],
    ),
    (
        |driver| driver.usm,
        scenarios![
            checked::usm::a_kernel_uses_host_device_and_shared_memory as erring,
            checked::usm::fills_and_copies_touch_exactly_their_slices as erring,
            checked::usm::a_fill_of_the_hosts_own_memory_stays_inside_it as erring
                [CrashesInUsmFillOfOtherMemory],
            checked::usm::migration_and_advice_keep_the_data as erring,
        ],
    ),
    (
        |driver| driver.host_pipes,
        scenarios![
            checked::host_pipe::numbers_make_the_round_trip,
            checked::host_pipe::a_short_packet_stays_inside_its_memory
        ],
    ),
    (
        |driver| driver.semaphores,
        scenarios![checked::semaphore::a_semaphore_orders_two_queues as erring],
    ),
    (
        |driver| driver.name == "nvidia",
        scenarios![
            checked::nvidia::the_device_tells_its_engines_and_its_place_on_the_bus,
            checked::nvidia::a_buffer_is_made_with_each_flag,
            checked::nvidia::a_buffer_copies_exactly_the_hosts_memory,
        ],
    ),
];

/// This has no session, since it chooses the devices before the driver starts.
pub fn with_two_devices(driver: &'static Driver) -> Option<Case> {
    let name = format!(
        "{}::checked::programs::binaries_pair_up_with_devices_or_are_an_error",
        driver.name
    );
    let test = move || unsafe { programs::binaries_pair_up_with_devices_or_are_an_error(driver) };
    (driver.platform == SYSTEM_POCL.platform)
        .then(|| Case::new(name, test).on(&[driver]).errs(true))
}
