//! `cl_khr_command_buffer`, and its mutable dispatch.

use super::images::FLAT;
use super::{svm, REFUSED};
use crate::command_buffer::new_first_argument;
use crate::session::{pointer, Session};
use kit::guarded;
use libopencl_sys::checked::Table;
use libopencl_sys::ext::{KhrCommandBuffer, KhrCommandBufferMutableDispatch};
use libopencl_sys::*;
use std::ptr::null_mut;

/// Several drivers refuse any other queue for a command.
const OWN: cl_command_queue = null_mut();

type Commands = Table<KhrCommandBuffer>;

pub unsafe fn begin(
    s: &Session,
    properties: &[cl_command_buffer_properties_khr],
) -> (Commands, cl_command_buffer_khr) {
    let table = KhrCommandBuffer::load(s.platform).unwrap().checked();
    (table, table.clCreateCommandBufferKHR(&[s.queue], properties).unwrap())
}

unsafe fn replay(s: &Session, table: Commands, commands: cl_command_buffer_khr) {
    table.clEnqueueCommandBufferKHR(&[], commands, &[], None).unwrap();
    s.finish();
}

pub unsafe fn buffer_commands_are_recorded_and_replayed(s: &Session) {
    let (t, commands) = begin(s, &[]);
    let (work, copy, rect) = (s.buffer(&[0, 1, 2, 3]), s.buffer(&[0; 4]), s.buffer(&[0; 2]));
    let (kernel, [mut filled, mut stepped, mut copied, mut barrier]) =
        (s.step_kernel(work), [0; 4]);
    let pattern = guarded(&[50]);
    t.clCommandFillBufferKHR(commands, OWN, &[], work, pattern, 4, 4, &[], Some(&mut filled), None)
        .unwrap();
    // The pattern is only borrowed for the call.
    pattern[0] = -1;
    let launch = |local, point| {
        t.clCommandNDRangeKernelKHR(
            commands,
            OWN,
            &[],
            kernel,
            None,
            guarded(&[4]),
            local,
            &[filled],
            point,
            None,
        )
    };
    assert_eq!(launch(Some(&[0]), None), Err(Error(CL_INVALID_WORK_GROUP_SIZE)));
    launch(Some(guarded(&[2])), Some(&mut stepped)).unwrap();
    t.clCommandCopyBufferKHR(
        commands,
        OWN,
        &[],
        work,
        copy,
        0,
        4,
        12,
        &[stepped],
        Some(&mut copied),
        None,
    )
    .unwrap();
    t.clCommandBarrierWithWaitListKHR(
        commands,
        OWN,
        &[],
        &[stepped, copied],
        Some(&mut barrier),
        None,
    )
    .unwrap();
    // The second column of two rows of two.
    t.clCommandCopyBufferRectKHR(
        commands,
        OWN,
        &[],
        copy,
        rect,
        [4, 0, 0],
        [0; 3],
        [4, 2, 1],
        8,
        16,
        4,
        8,
        &[barrier],
        None,
        None,
    )
    .unwrap();
    t.clFinalizeCommandBufferKHR(commands).unwrap();
    t.clRetainCommandBufferKHR(commands).unwrap();
    assert_eq!(t.info::<CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR>(commands), Ok(2));
    t.clReleaseCommandBufferKHR(commands).unwrap();
    assert_eq!(
        t.clGetCommandBufferInfoKHR(commands, CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR),
        Ok(1u32)
    );

    replay(s, t, commands);
    assert_eq!([s.content::<cl_int>(copy), s.content(rect)], [&[0, 1, 101, 5][..], &[1, 5]]);
    let mut event = null_mut();
    t.clEnqueueCommandBufferKHR(&[s.queue], commands, &[], Some(&mut event)).unwrap();
    checked::clWaitForEvents(&[event]).unwrap();
    assert_eq!([s.content::<cl_int>(copy), s.content(rect)], [&[0, 3, 101, 11][..], &[3, 11]]);
    t.clReleaseCommandBufferKHR(commands).unwrap();
}

/// The queue is in order, so a replay cannot show that a sync point has arrived. A refusal can.
pub unsafe fn a_command_waits_only_for_known_sync_points(s: &Session) {
    let ((t, commands), buffer, mut known) = (begin(s, &[]), s.buffer(&[0]), u32::MAX);
    let fill = |wait: &[_], point: Option<&mut _>| {
        t.clCommandFillBufferKHR(commands, OWN, &[], buffer, &7, 0, 4, wait, point, None)
    };
    fill(&[], Some(&mut known)).unwrap();
    assert_eq!(fill(&[known], None), Ok(()));
    assert_eq!(fill(&[known, known + 77], None), Err(Error(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR)));
}

pub unsafe fn image_commands_move_pixels(s: &Session) {
    let ((t, commands), [first, second]) = (begin(s, &[]), [(); 2].map(|()| FLAT.image(s)));
    let (source, target) = (s.buffer(&[0, 101, 102]), s.buffer(&[0; 6]));
    let (color, [mut filled, mut uploaded, mut copied]) = (&guarded(&[[9u32; 4]])[0], [0; 3]);
    t.clCommandFillImageKHR(
        commands,
        OWN,
        &[],
        second,
        color,
        [0, 1, 0],
        [1, 1, 1],
        &[],
        Some(&mut filled),
        None,
    )
    .unwrap();
    t.clCommandCopyBufferToImageKHR(
        commands,
        OWN,
        &[],
        source,
        first,
        4,
        [1, 2, 0],
        [2, 1, 1],
        &[],
        Some(&mut uploaded),
        None,
    )
    .unwrap();
    t.clCommandCopyImageKHR(
        commands,
        OWN,
        &[],
        first,
        second,
        [1, 2, 0],
        [2, 1, 0],
        [2, 1, 1],
        &[filled, uploaded],
        Some(&mut copied),
        None,
    )
    .unwrap();
    t.clCommandCopyImageToBufferKHR(
        commands,
        OWN,
        &[],
        second,
        target,
        [0, 1, 0],
        [5, 1, 1],
        4,
        &[copied],
        None,
        None,
    )
    .unwrap();
    t.clFinalizeCommandBufferKHR(commands).unwrap();
    replay(s, t, commands);
    assert_eq!(s.content::<u32>(target), [0, 0x09090909, 7, 101, 102, 10]);
}

pub unsafe fn svm_commands_work_from_revision_0_9_4(s: &Session) {
    let ((t, commands), [first, second]) = (begin(s, &[]), [(); 2].map(|()| svm::allocate(s)));
    let mut filled = 0;
    let fill = t.clCommandSVMMemFillKHR(
        commands,
        OWN,
        &[],
        svm::ints(first, 2),
        &9,
        &[],
        Some(&mut filled),
        None,
    );
    let copy = |target| {
        t.clCommandSVMMemcpyKHR(
            commands,
            OWN,
            &[],
            target,
            svm::ints(first, 3),
            &[filled],
            None,
            None,
        )
    };
    assert_eq!(copy(svm::ints(second, 2)), REFUSED);
    let outcomes = [fill, copy(svm::ints(second, 4))];
    if s.driver.command_buffer >= Some((0, 9, 4)) {
        assert_eq!(outcomes, [Ok(()); 2]);
        t.clFinalizeCommandBufferKHR(commands).unwrap();
        replay(s, t, commands);
        assert_eq!(svm::content(s, second), [9, 9, 3, 4]);
    } else {
        assert_eq!(outcomes, [Err(Error(CL_INVALID_OPERATION)); 2]);
    }
}

/// PoCL 6.0 and 7.1 refuse a raw `{0}` in both places.
pub unsafe fn properties_need_no_terminator_and_may_be_only_that(s: &Session) {
    let buffer = s.buffer(&[0]);
    let kernel = s.step_kernel(buffer);
    for properties in [&[0][..], &[CL_COMMAND_BUFFER_FLAGS_KHR, 0]] {
        let (t, commands) = begin(s, guarded(properties));
        t.clCommandNDRangeKernelKHR(commands, OWN, &[0], kernel, None, &[1], None, &[], None, None)
            .unwrap();
        t.clFinalizeCommandBufferKHR(commands).unwrap();
        replay(s, t, commands);
    }
    assert_eq!(s.content::<cl_int>(buffer), [3]);
}

/// A command buffer with one launch of two items, whose arguments can be updated.
pub unsafe fn mutable_launch(
    s: &Session,
    kernel: cl_kernel,
) -> (Commands, cl_command_buffer_khr, cl_mutable_command_khr) {
    let (t, commands) = begin(s, &[CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR]);
    let mut command = null_mut();
    t.clCommandNDRangeKernelKHR(
        commands,
        OWN,
        &[],
        kernel,
        None,
        &[2],
        None,
        &[],
        None,
        Some(&mut command),
    )
    .unwrap();
    t.clFinalizeCommandBufferKHR(commands).unwrap();
    (t, commands, command)
}

pub unsafe fn a_recorded_argument_can_be_updated(s: &Session) {
    let mutable = KhrCommandBufferMutableDispatch::load(s.platform).unwrap().checked();
    let (first, second) = (s.buffer(&[1, 2]), s.buffer(&[10, 20]));
    let kernel = s.step_kernel(first);
    let (t, commands, command) = mutable_launch(s, kernel);
    replay(s, t, commands);
    let config = new_first_argument(command, &second);
    let types = [CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR];
    assert_eq!(mutable.clUpdateMutableCommandsKHR(commands, &types, &[]), REFUSED);
    mutable.clUpdateMutableCommandsKHR(commands, &types, &[pointer(&config)]).expect("the update");
    replay(s, t, commands);
    assert_eq!([s.content::<cl_int>(first), s.content(second)], [[3, 5], [21, 41]]);
    assert_eq!(mutable.info::<CL_MUTABLE_DISPATCH_KERNEL_KHR>(command), Ok(kernel));
}
