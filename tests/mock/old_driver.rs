//! What the crate calls on its own, on a driver of OpenCL 1.1. A newer call would crash.

use crate::allocator;
use crate::control::*;
use libopencl_sys::{ext::*, *};
use std::ffi::c_void;
use std::ptr::null_mut;

const USM: &str = "cl_intel_unified_shared_memory";

/// Makes the driver one of OpenCL 1.1, and gives its device.
pub unsafe fn of_1_1(mock: &Mock) -> cl_device_id {
    let [device] = mock.devices([USM]);
    mock.script(mock.platform, CL_PLATFORM_VERSION, &[text("OpenCL 1.1 Vendor 3.0")]);
    mock.script(mock.platform, CL_DEVICE_TYPE_CUSTOM, &[failure(CL_INVALID_DEVICE_TYPE)]);
    mock.script(device, CL_DEVICE_VERSION, &[text("OpenCL 1.1 ")]);
    (mock.forget_1_2)();
    device
}

/// Makes each kind of empty transfer, and expects the calls in `marks` for one with a wait list or
/// without.
unsafe fn empty_transfers(mock: &Mock, device: cl_device_id, marks: fn(bool) -> &'static [u64]) {
    let (queue, context): (cl_command_queue, cl_context) = (device.cast(), mock.handle(1));
    let (buffer, earlier): (cl_mem, cl_event) = (mock.handle(2), mock.handle(3));
    mock.script(queue, CL_QUEUE_CONTEXT, &[values(&[context])]);
    mock.script(queue, CL_QUEUE_DEVICE, &[values(&[device])]);
    mock.script(buffer, CL_MEM_CONTEXT, &[values(&[context])]);
    mock.script(buffer, CL_MEM_SIZE, &[values(&[16_usize])]);
    mock.script(earlier, CL_EVENT_COMMAND_EXECUTION_STATUS, &[values(&[CL_COMPLETE])]);
    for choices in 0..16 {
        let [reads, blocks, waits, wants_event] = [1, 2, 4, 8].map(|bit| choices & bit != 0);
        let (wait, mut event) = (&[earlier][..waits.into()], null_mut());
        let mut transfer = || {
            let (nothing, event) = (&mut [0_u32; 0], wants_event.then_some(&mut event));
            match reads {
                true => queue::enqueue_read(queue, buffer, 4, nothing, blocks, wait, event),
                false => queue::enqueue_write(queue, buffer, 4, nothing, blocks, wait, event),
            }
            .unwrap()
        };
        // With feature `dynamic`, a function's first call looks it up.
        transfer();
        mock.calls();
        let allocations = allocator::during(transfer);
        // Feature `debug` has a record of the marker.
        let counts = (allocations.count, allocations.frees);
        assert!(counts == (0, 0) || cfg!(feature = "debug"), "{counts:?} for {choices:04b}");

        let marker = queue.cast::<c_void>();
        let mut expected = Vec::from_iter((blocks && waits).then_some((WAIT, earlier.cast())));
        expected.extend(marks(waits).iter().map(|&call| (call, marker)));
        expected.extend(blocks.then_some((WAIT, marker)));
        expected.extend((!wants_event).then_some((RELEASE, marker)));
        assert_eq!(mock.calls(), expected, "{choices:04b}");
        assert_eq!(event, if wants_event { marker.cast() } else { null_mut() });
    }
    assert_eq!(queue::write(queue, buffer, &[0_u8; 0]), Ok(()));
    assert_eq!(queue::read(queue, buffer, &mut [0_u8; 0]), Ok(()));
}

pub unsafe fn an_empty_transfer_is_an_old_marker_and_allocates_nothing(mock: &Mock) {
    empty_transfers(
        mock,
        of_1_1(mock),
        |waits| if waits { &[WAIT_IN_QUEUE, MARKER] } else { &[MARKER] },
    );
}

pub unsafe fn a_newer_driver_gets_the_marker_with_a_wait_list(mock: &Mock) {
    empty_transfers(mock, mock.devices([""])[0], |_| &[MARKER_WITH_LIST]);
}

pub unsafe fn every_queue_helper_works(mock: &Mock) {
    let (device, context, buffer) = (of_1_1(mock), mock.handle(1), mock.handle(2));
    let (wait, mut read) = ([mock.handle(3)], [[0_u8]; 2]);
    let mut queues = queue::create_all(context, &[device], false).unwrap();
    let made = queue::create(context, mock.handle(5), true).unwrap();
    queue::enqueue_kernel(made, mock.handle(4), &[4], Some(&[2]), &wait, None).unwrap();
    queue::write(made, buffer, &[1]).unwrap();
    queue::enqueue_write(made, buffer, 1, &[1], false, &wait, None).unwrap();
    queue::read(made, buffer, &mut read[0]).unwrap();
    queue::enqueue_read(made, buffer, 1, &mut read[1], false, &wait, None).unwrap();
    queues.push(made);
    queue::finish(&queues).unwrap();
    queue::release(&queues).unwrap();
    assert_eq!(read, [[0x5A]; 2]);
    let expected = [&[CREATE_QUEUE; 2][..], &[ENQUEUE; 5], &[FINISH; 2], &[RELEASE_QUEUE; 2]];
    assert_eq!(Vec::from_iter(mock.calls().iter().map(|call| call.0)), expected.concat());
}

pub unsafe fn extensions_are_found_and_loaded(mock: &Mock) {
    extern "system" fn free(_: cl_context, _: *mut c_void) -> cl_int {
        7
    }
    let device = of_1_1(mock);
    mock.export(c"clMemFreeINTEL", free as *const ());
    assert_eq!([USM, "cl_khr_fp64"].map(|name| supports(device, name)), [Ok(true), Ok(false)]);
    let listed = ["cl_khr_icd", "cl_khr_fp64"].map(|name| platform_supports(mock.platform, name));
    assert_eq!(listed, [Ok(true), Ok(false)]);
    for table in [
        IntelUnifiedSharedMemory::load(mock.platform),
        IntelUnifiedSharedMemory::load_for_device(device),
    ] {
        assert_eq!(table.unwrap().clMemFreeINTEL(null_mut(), null_mut()), 7);
    }
    let reports = inspect(mock.platform).unwrap();
    let report = reports.iter().find(|report| report.name == USM).unwrap();
    assert_eq!(report.revision, None);
    assert!(report.functions.as_ref().unwrap().contains(&("clMemFreeINTEL", true)));

    // Such a driver cannot give the revision that this table needs.
    mock.devices(["cl_khr_command_buffer"]);
    let refusal = KhrCommandBuffer::load(mock.platform).unwrap_err();
    kit::assert_contains(&refusal.to_string(), &["cl_khr_command_buffer: ", "revision"]);
}
