//! Every scenario on every real driver that should support it. What that means for each driver is
//! in `tests/kit/src/drivers.rs`.

mod buffers;
#[cfg(feature = "checked")]
mod checked;
mod command_buffer;
#[cfg(all(feature = "checked", feature = "debug"))]
mod debug;
mod events;
mod first_use;
mod helpers;
mod host_pipe;
mod queries;
mod semaphore;
mod session;
mod tables;
mod usm;
mod vendors;

use kit::drivers::{self, named, Driver, Fault, Fault::*};
use kit::Case;
use session::Session;

struct Scenario {
    name: &'static str,
    test: unsafe fn(&Session),
    /// The scenario must fail on a driver with one of these.
    faults: &'static [Fault],
    /// Whether it makes calls fail on purpose, which its row says with `as erring`.
    errs: bool,
}

macro_rules! scenarios {
    ($($test:path $(as $errs:ident)? $([$($fault:ident),*])?),* $(,)?) => {
        &[$(Scenario {
            name: stringify!($test),
            test: $test,
            faults: &[$($($fault),*)?],
            errs: !stringify!($($errs)?).is_empty(),
        }),*]
    };
}

#[cfg(feature = "checked")]
use scenarios;

/// Which drivers a list of scenarios is for. On the others, `tables` checks the refusal.
type Group = (fn(&Driver) -> bool, &'static [Scenario]);

const GROUPS: &[Group] = &[
    (
        |_| true,
        scenarios![
            tables::load_exactly_where_expected,
            tables::stubs_of_the_icd_loader_are_not_support,
            tables::inspect_agrees_with_the_device,
            tables::sixteen_threads_load_and_call_at_once,
            buffers::a_sub_buffer_shares_its_parents_memory,
            buffers::a_misaligned_sub_buffer_is_refused as erring[AcceptsMisalignedSubBuffer],
            buffers::rect_transfers_move_just_the_box,
            buffers::a_rect_copy_reads_from_a_sub_buffer[CrashesInRectCopyFromSubBuffer],
            buffers::destructors_run_last_registered_first,
            events::a_user_event_knows_its_type_context_and_status,
            events::a_user_event_holds_back_a_command[HangsWhileUserEventIsOpen],
            events::finish_waits_for_a_flushed_command[HangsWhileUserEventIsOpen, FinishIgnoresFlushedCommands],
            events::a_failed_user_event_fails_the_wait as erring[WaitIgnoresFailedUserEvent],
            events::a_callback_comes_on_completion,
            events::a_callback_comes_for_a_completed_event[NoCallbackForCompletedEvent],
            events::a_callback_comes_for_a_failed_event[NoCallbackForFailedEvent, CallsBackWithoutTheFailure],
            queries::a_device_answers_the_queries_of_1_1,
            queries::a_context_and_a_kernel_answer_the_queries_of_1_1,
            queries::an_unknown_context_property_is_invalid as erring[MisreportsUnknownContextProperty],
            queries::a_type_qualifier_has_eight_bytes,
            helpers::queues_are_made_with_and_without_profiling as erring,
            helpers::many_queues_are_made_finished_and_released as erring,
            helpers::kernels_run_in_one_to_three_dimensions,
            helpers::bad_kernel_ranges_are_errors as erring,
            helpers::a_local_size_of_zero_is_an_error as erring,
            helpers::a_kernel_honours_its_wait_list_and_event,
            helpers::transfers_move_exactly_their_elements,
            helpers::transfers_honour_their_wait_list_and_event,
            helpers::ranges_that_overflow_or_overrun_are_errors as erring,
            helpers::an_empty_transfer_is_a_marker as erring,
            helpers::an_empty_transfer_checks_its_context_and_wait_list as erring,
            helpers::a_blocking_empty_transfer_waits as erring,
            vendors::a_users_table_loads_exactly_where_expected,
        ],
    ),
    (|driver| driver.images, scenarios![queries::a_sampler_can_mirror]),
    (
        |driver| driver.command_buffer.is_some(),
        scenarios![
            command_buffer::buffer_commands_are_recorded_and_replayed,
            command_buffer::image_commands_move_pixels,
            command_buffer::svm_commands_work_from_revision_0_9_4 as erring,
            command_buffer::state_and_info_can_be_queried,
            command_buffer::a_bad_handle_and_a_bad_wait_list_have_their_own_codes as erring,
            command_buffer::a_queue_with_other_properties_is_incompatible as erring[FindsNoQueueIncompatible],
            command_buffer::a_command_buffer_lists_its_queues_and_properties
                [GarblesCommandBufferLists],
            command_buffer::a_replay_has_its_own_command_type[GivesMarkerEventForReplay],
            command_buffer::command_properties_may_be_empty,
            command_buffer::an_unknown_command_property_is_invalid as erring[AcceptsUnknownCommandProperty],
            vendors::the_out_of_order_capability_is_set_before_revision_0_9_6,
        ],
    ),
    (
        |driver| driver.mutable_dispatch.is_some(),
        scenarios![command_buffer::a_recorded_argument_can_be_updated[RefusesMutableUpdate]],
    ),
    (
        |driver| driver.usm,
        scenarios![
            usm::a_kernel_uses_host_device_and_shared_memory,
            usm::allocations_describe_themselves,
            usm::a_host_allocation_has_no_device[GivesDeviceForHostAllocation],
            usm::a_kernel_follows_a_pointer_that_is_no_argument,
            usm::migration_and_advice_keep_the_data,
            usm::memset_works_or_is_missing as erring,
            usm::a_shared_allocation_needs_no_device[RefusesSharedAllocationWithoutDevice],
            usm::a_shared_allocation_takes_a_placement[RefusesUsmPlacementFlags],
        ],
    ),
    (|driver| driver.host_pipes, scenarios![host_pipe::numbers_make_the_round_trip as erring]),
    (|driver| driver.semaphores, scenarios![semaphore::a_semaphore_orders_two_queues]),
    (|driver| driver.host_buffer_commands, scenarios![vendors::a_users_table_records_and_replays]),
    (
        |driver| driver.device_address.is_some(),
        scenarios![vendors::a_device_address_is_passed_by_value],
    ),
    (
        |driver| driver.name.ends_with("pocl-7.1"),
        scenarios![vendors::only_the_platform_lists_priority_hints],
    ),
    (
        |driver| driver.name == "intel-fpga",
        scenarios![vendors::unlisted_usm_works_through_load_with],
    ),
    (|driver| driver.name == "nvidia", scenarios![vendors::nvidia_makes_a_buffer_with_each_flag]),
];

const FORMS: &[&[Group]] = &[
    GROUPS,
    #[cfg(feature = "checked")]
    checked::GROUPS,
    #[cfg(all(feature = "checked", feature = "debug"))]
    debug::GROUPS,
    #[cfg(all(feature = "checked", feature = "debug"))]
    debug::order::GROUPS,
    #[cfg(all(feature = "checked", feature = "debug"))]
    debug::types::GROUPS,
];

#[cfg(all(feature = "checked", feature = "debug"))]
const COLLECTS: &str = "OPENCL_TEST_COLLECTS_SUSPICIONS";

/// Drivers that share a process, with different extensions or revisions.
const PAIRS: [[&str; 2]; 2] = [["pocl-7.1", "intel-fpga"], ["pocl-6.0", "intel-cpu"]];

fn main() -> std::process::ExitCode {
    // The doctests, which Cargo runs later, could not say this.
    let has_driver = ["OPENCL_TEST_DRIVERS", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"]
        .iter()
        .any(|name| std::env::var_os(name).is_some())
        || drivers::vendors().read_dir().is_ok_and(|mut files| files.next().is_some());
    kit::stop_unless(
        has_driver,
        "There is no OpenCL driver: run scripts/test, which installs PoCL.",
    );
    #[cfg(all(feature = "checked", feature = "debug"))]
    if std::env::var_os(COLLECTS).is_some() {
        debug::collect_suspicions();
    }
    let selected = drivers::selected();
    let mut cases =
        vec![Case::new("no-driver::finds_no_platform", tables::no_driver_is_no_platform).on(&[])];
    for &driver in &selected {
        let groups = FORMS.iter().copied().flatten().filter(|(applies, _)| applies(driver));
        cases.extend(groups.flat_map(|group| group.1).map(|it| case(driver.name, driver, it)));
        #[cfg(all(feature = "checked", feature = "debug"))]
        if driver.name == "pocl-7.1" {
            let groups = debug::GROUPS.iter().filter(|(applies, _)| applies(driver));
            let case = |it| case("khronos-loader", driver, it).with_khronos_loader();
            cases.extend(groups.flat_map(|group| group.1).map(case));
            cases.extend(with_suspicions_collected(driver));
        }
        cases.extend(first_use::TESTS.iter().map(|&(name, test)| {
            let name = format!("{}::first_use::{name}", driver.name);
            Case::new(name, move || unsafe { test(driver) }).seconds(60).on(&[driver])
        }));
        #[cfg(feature = "checked")]
        cases.extend(checked::with_two_devices(driver));
        #[cfg(all(feature = "checked", feature = "debug"))]
        cases.extend(debug::types::with_two_devices(driver));
    }
    for [a, b] in PAIRS.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).map(|pair| pair.map(named))
    {
        if [a, b].iter().all(|driver| selected.iter().any(|chosen| chosen.name == driver.name)) {
            let name = format!("{}+{}::each_platform_has_its_own_tables", a.name, b.name);
            let case = Case::new(name, move || unsafe {
                tables::each_platform_has_its_own_tables([a, b])
            });
            let case = case.on(&[a, b]).errs(a.host_pipes || b.host_pipes);
            cases.push(if a.host_pipes || b.host_pipes {
                case.needs_program("spirv-as")
            } else {
                case
            });
        }
    }
    kit::run(cases)
}

/// `opencl-watch` always collects suspicions, which changes what the mode keeps. That must add no
/// report, and take none away.
#[cfg(all(feature = "checked", feature = "debug"))]
fn with_suspicions_collected(driver: &'static Driver) -> impl Iterator<Item = Case> {
    let groups =
        [GROUPS, checked::GROUPS, debug::GROUPS, debug::order::GROUPS].into_iter().flatten();
    let scenarios = groups.filter(move |(applies, _)| applies(driver)).flat_map(|group| group.1);
    let is_chosen = |it: &&Scenario| match it.name.strip_prefix("debug::") {
        // That one is about what is not collected.
        Some(name) => {
            name.starts_with("right::")
                || name.starts_with("order::") && !name.ends_with("have_no_line")
        }
        None => true,
    };
    let case = move |it| case("collecting", driver, it).prepare(|it, _| _ = it.env(COLLECTS, "1"));
    scenarios.filter(is_chosen).filter(|it| !it.name.contains("::strict::")).map(case)
}

fn case(prefix: &str, driver: &'static Driver, scenario: &'static Scenario) -> Case {
    let name = format!("{prefix}::{}", scenario.name);
    let case =
        Case::new(name, move || unsafe { (scenario.test)(&Session::open(driver)) }).seconds(60);
    let mut case = case.on_faulty(driver, scenario.faults).errs(scenario.errs);
    if scenario.name.starts_with("debug::trace::") {
        case = case
            .may_report(&[": calling ", ") gave "])
            .prepare(|it, _| _ = it.env("OPENCL_TRACE", "1"));
    }
    if scenario.name.contains("::strict::") {
        case = case.prepare(|it, _| _ = it.env("OPENCL_STRICT", "1"));
    }
    let tools = [("host_pipe::", "spirv-as"), ("clinfo", "clinfo")].into_iter();
    let tools = tools.filter(|(word, _)| scenario.name.contains(word));
    tools.fold(case, |case, (_, program)| case.needs_program(program))
}
