//! One name, several signatures.

use crate::control::*;
use crate::support::{Usm, USM};
use libopencl_sys::{ext::*, CL_MAKE_VERSION as version, *};
use std::ptr::{null, null_mut};

pub const BUFFER: &str = "cl_khr_command_buffer";
const MUTABLE: &str = "cl_khr_command_buffer_mutable_dispatch";

type Properties = *const cl_command_properties_khr;

/// `clCommandBarrierWithWaitListKHR` before 0.9.5. It returns the sum of its sync points.
unsafe extern "system" fn old_barrier(
    _: cl_command_buffer_khr,
    _: cl_command_queue,
    count: cl_uint,
    points: *const cl_sync_point_khr,
    _: *mut cl_sync_point_khr,
    _: *mut cl_mutable_command_khr,
) -> cl_int {
    std::slice::from_raw_parts(points, count as usize).iter().sum::<cl_uint>() as cl_int
}

/// The same from 0.9.5. It adds the first property.
unsafe extern "system" fn new_barrier(
    buffer: cl_command_buffer_khr,
    queue: cl_command_queue,
    properties: Properties,
    count: cl_uint,
    points: *const cl_sync_point_khr,
    point: *mut cl_sync_point_khr,
    handle: *mut cl_mutable_command_khr,
) -> cl_int {
    old_barrier(buffer, queue, count, points, point, handle)
        + properties.as_ref().map_or(0, |&first| first as cl_int)
}

/// Waits for sync points whose sum is 42.
unsafe fn barrier(table: &KhrCommandBuffer, properties: Properties) -> cl_int {
    table.clCommandBarrierWithWaitListKHR(
        null_mut(),
        null_mut(),
        properties,
        2,
        [40, 2].as_ptr(),
        null_mut(),
        null_mut(),
    )
}

unsafe fn offer(mock: &Mock, extension: &str, revision: cl_version) {
    let [device] = mock.devices([extension]);
    mock.revision(device, extension, revision);
}

unsafe fn load(mock: &Mock, revision: cl_version, barrier: *const ()) -> KhrCommandBuffer {
    offer(mock, BUFFER, revision);
    mock.export(c"clCommandBarrierWithWaitListKHR", barrier);
    let table = KhrCommandBuffer::load(mock.platform).unwrap();
    assert_eq!(table.revision(), Some(revision));
    table
}

pub unsafe fn each_revision_gets_its_own_signature(mock: &Mock) {
    for revision in [version(0, 9, 0), version(0, 9, 4)] {
        assert_eq!(barrier(&load(mock, revision, old_barrier as _), null()), 42);
    }
    for revision in
        [version(0, 9, 5), version(0, 9, 8), version(0, 10, 0), version(1, 0, 0), cl_version::MAX]
    {
        assert_eq!(barrier(&load(mock, revision, new_barrier as _), [100, 1, 0].as_ptr()), 142);
    }
}

pub unsafe fn old_revision_rejects_command_properties(mock: &Mock) {
    let table = load(mock, version(0, 9, 4), old_barrier as _);
    assert!(table.provides("clCommandBarrierWithWaitListKHR"));
    assert_eq!(barrier(&table, [100, 1, 0].as_ptr()), CL_INVALID_VALUE);
    assert_eq!(barrier(&table, [0].as_ptr()), 42);
}

pub unsafe fn old_revision_keeps_the_kernel_commands_properties(mock: &Mock) {
    unsafe extern "system" fn kernel_command(
        _: usize,
        _: usize,
        properties: Properties,
        _: usize,
        dimensions: cl_uint,
        _: usize,
        _: usize,
        _: usize,
        _: cl_uint,
        _: usize,
        _: usize,
        _: usize,
    ) -> cl_int {
        *properties as cl_int + dimensions as cl_int
    }
    mock.export(c"clCommandNDRangeKernelKHR", kernel_command as _);
    let table = load(mock, version(0, 9, 0), null());
    let status = table.clCommandNDRangeKernelKHR(
        null_mut(),
        null_mut(),
        [100, 1, 0].as_ptr(),
        null_mut(),
        3,
        null(),
        null(),
        null(),
        0,
        null(),
        null_mut(),
        null_mut(),
    );
    assert_eq!(status, 103);
}

pub unsafe fn a_missing_function_is_missing_in_every_revision(mock: &Mock) {
    for revision in [version(0, 9, 4), version(0, 9, 5)] {
        let table = load(mock, revision, null());
        assert_eq!(
            [barrier(&table, null()), barrier(&table, [100, 1, 0].as_ptr())],
            [CL_INVALID_OPERATION; 2]
        );
    }
}

pub unsafe fn a_revision_that_is_too_old_is_refused(mock: &Mock) {
    for found in [0, version(0, 8, 4095)] {
        offer(mock, BUFFER, found);
        let refusal =
            Some(LoadError::RevisionTooOld { extension: BUFFER, found, needed: version(0, 9, 0) });
        assert_eq!(KhrCommandBuffer::load(mock.platform).err(), refusal);
        assert_eq!(KhrCommandBuffer::load_with(Some(found), |_| null_mut()).err(), refusal);
    }
}

pub unsafe fn mutable_dispatch_needs_0_9_2(mock: &Mock) {
    offer(mock, MUTABLE, version(0, 9, 1));
    let refusal = KhrCommandBufferMutableDispatch::load(mock.platform).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "cl_khr_command_buffer_mutable_dispatch: the driver has revision 0.9.1; these bindings need 0.9.2 or newer"
    );
    let report = inspect(mock.platform).unwrap().pop().unwrap();
    assert_eq!(
        (&*report.name, report.revision, report.functions),
        (MUTABLE, Some(version(0, 9, 1)), Err(refusal))
    );
    for revision in [version(0, 9, 2), version(2, 0, 0)] {
        offer(mock, MUTABLE, revision);
        assert_eq!(
            KhrCommandBufferMutableDispatch::load(mock.platform).unwrap().revision(),
            Some(revision)
        );
    }
}

pub unsafe fn an_unknown_revision_is_not_guessed(mock: &Mock) {
    let [device] = mock.devices([&format!("{BUFFER} {MUTABLE}")]);
    let refusal = Some(LoadError::RevisionUnknown { extension: BUFFER, needed: version(0, 9, 0) });
    let longer_name = bytes(record(b"cl_khr_command_buffer_multi_device", version(1, 0, 0)));
    let cut_short = bytes(&record(BUFFER.as_bytes(), version(1, 0, 0))[..40]);
    for reply in [failure(CL_INVALID_VALUE), bytes([]), longer_name, cut_short] {
        mock.script(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, &[reply]);
        assert_eq!(KhrCommandBuffer::load(mock.platform).err(), refusal);
        let mutable = KhrCommandBufferMutableDispatch::load(mock.platform);
        assert_eq!(
            mutable.err(),
            Some(LoadError::RevisionUnknown { extension: MUTABLE, needed: version(0, 9, 2) })
        );
    }
    assert_eq!(KhrCommandBuffer::load_with(None, |_| null_mut()).err(), refusal);
    let stated = KhrCommandBuffer::load_with(Some(version(0, 9, 3)), |_| old_barrier as _).unwrap();
    assert_eq!(barrier(&stated, null()), 42);
}

pub unsafe fn an_extension_without_breaks_takes_any_revision(mock: &Mock) {
    let [device] = mock.devices([USM]);
    mock.script(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, &[failure(CL_OUT_OF_RESOURCES)]);
    assert_eq!(Usm::load(mock.platform).unwrap().revision(), None);
    for revision in [0, version(9, 0, 0)] {
        offer(mock, USM, revision);
        assert_eq!(Usm::load(mock.platform).unwrap().revision(), Some(revision));
    }
}

pub unsafe fn devices_on_both_sides_of_a_break_load_one_by_one(mock: &Mock) {
    let devices = mock.devices([BUFFER; 2]);
    let (oldest, newest) = (version(0, 9, 4), version(0, 9, 5));
    mock.revision(devices[0], BUFFER, newest);
    mock.revision(devices[1], BUFFER, oldest);
    let refusal = KhrCommandBuffer::load(mock.platform).unwrap_err();
    assert_eq!(refusal, LoadError::RevisionsDiffer { extension: BUFFER, oldest, newest });
    kit::assert_contains(&refusal.to_string(), &[BUFFER, "0.9.4 and 0.9.5", "load_for_device"]);
    let revisions =
        devices.map(|device| KhrCommandBuffer::load_for_device(device).unwrap().revision());
    assert_eq!(revisions, [Some(newest), Some(oldest)]);

    mock.revision(devices[1], BUFFER, version(1, 0, 0));
    assert_eq!(KhrCommandBuffer::load(mock.platform).unwrap().revision(), Some(newest));
}

pub unsafe fn the_platform_may_give_the_revision(mock: &Mock) {
    mock.script(mock.platform, CL_PLATFORM_EXTENSIONS, &[text(BUFFER)]);
    mock.script(
        mock.platform,
        CL_PLATFORM_EXTENSIONS_WITH_VERSION,
        &[bytes(record(BUFFER.as_bytes(), version(0, 9, 7)))],
    );
    assert_eq!(KhrCommandBuffer::load(mock.platform).unwrap().revision(), Some(version(0, 9, 7)));
}

pub unsafe fn a_devices_revision_wins_over_the_platforms(mock: &Mock) {
    the_platform_may_give_the_revision(mock);
    let [own, silent] = mock.devices([BUFFER; 2]);
    mock.revision(own, BUFFER, version(0, 9, 4));
    let revisions =
        [own, silent].map(|device| KhrCommandBuffer::load_for_device(device).unwrap().revision());
    assert_eq!(revisions, [Some(version(0, 9, 4)), Some(version(0, 9, 7))]);
}

pub unsafe fn one_devices_revision_is_not_assumed_for_another(mock: &Mock) {
    let devices = mock.devices([BUFFER; 2]);
    for (known, unknown) in [(devices[0], devices[1]), (devices[1], devices[0])] {
        mock.revision(known, BUFFER, version(0, 9, 5));
        mock.script(unknown, CL_DEVICE_EXTENSIONS_WITH_VERSION, &[bytes([])]);
        let refusal = KhrCommandBuffer::load(mock.platform).unwrap_err();
        assert_eq!(
            refusal,
            LoadError::RevisionUnknown { extension: BUFFER, needed: version(0, 9, 0) }
        );
        kit::assert_contains(&format!("{refusal:?}"), &["0.9.0", "load_for_device"]);
        assert_eq!(
            KhrCommandBuffer::load_for_device(known).unwrap().revision(),
            Some(version(0, 9, 5))
        );
    }
}

pub unsafe fn a_device_address_by_pointer_is_refused(mock: &Mock) {
    let (extension, needed) = ("cl_ext_buffer_device_address", version(1, 0, 2));
    for found in [version(1, 0, 0), version(1, 0, 1)] {
        offer(mock, extension, found);
        let refusal = LoadError::RevisionTooOld { extension, found, needed };
        assert_eq!(ExtBufferDeviceAddress::load(mock.platform).err(), Some(refusal));
    }
    for revision in [version(0, 1, 0), needed, version(1, 1, 0)] {
        offer(mock, extension, revision);
        assert_eq!(ExtBufferDeviceAddress::load(mock.platform).unwrap().revision(), Some(revision));
    }
    assert_eq!(ExtBufferDeviceAddress::load_with(None, |_| null_mut()).err(), None);

    let devices = mock.devices([extension; 2]);
    for (oldest, newest) in [(version(0, 1, 0), version(1, 0, 0)), (version(1, 0, 1), needed)] {
        mock.revision(devices[0], extension, oldest);
        mock.revision(devices[1], extension, newest);
        let refusal = LoadError::RevisionsDiffer { extension, oldest, newest };
        assert_eq!(ExtBufferDeviceAddress::load(mock.platform).err(), Some(refusal));
    }
}
