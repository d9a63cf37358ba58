//! `cl_khr_command_buffer`, written once with the pinned headers' signatures.

use crate::session::*;
use libopencl_sys::ext::{KhrCommandBuffer, KhrCommandBufferMutableDispatch};
use libopencl_sys::*;
use std::ptr::{null, null_mut};

/// Several drivers refuse any other queue for a command.
const OWN_QUEUE: cl_command_queue = null_mut();
const NO_PROPERTIES: *const cl_command_properties_khr = null();
const NO_HANDLE: *mut cl_mutable_command_khr = null_mut();

unsafe fn begin(s: &Session) -> (KhrCommandBuffer, cl_command_buffer_khr) {
    begin_with(s, null())
}

unsafe fn begin_with(
    s: &Session,
    properties: *const cl_command_buffer_properties_khr,
) -> (KhrCommandBuffer, cl_command_buffer_khr) {
    let table = KhrCommandBuffer::load(s.platform).unwrap();
    (table, create(|status| table.clCreateCommandBufferKHR(1, &s.queue, properties, status)))
}

unsafe fn replay(s: &Session, table: &KhrCommandBuffer, commands: cl_command_buffer_khr) {
    ok(table.clEnqueueCommandBufferKHR(0, null_mut(), commands, 0, null(), null_mut()));
    s.finish();
}

/// Records a fill of two ints.
unsafe fn fill(
    table: &KhrCommandBuffer,
    commands: cl_command_buffer_khr,
    properties: *const cl_command_properties_khr,
    buffer: cl_mem,
    value: cl_int,
) -> cl_int {
    table.clCommandFillBufferKHR(
        commands,
        OWN_QUEUE,
        properties,
        buffer,
        pointer(&value),
        4,
        0,
        8,
        0,
        null(),
        null_mut(),
        NO_HANDLE,
    )
}

/// The shortest use of an adapted function. It has a queue of its own, so threads may run it at once.
pub unsafe fn fill_through_a_table(s: &Session, value: cl_int) {
    let s = &Session { queue: queue::create(s.context, s.device, false).unwrap(), ..*s };
    let ((table, commands), buffer) = (begin(s), s.buffer(&[-1; 3]));
    ok(fill(&table, commands, NO_PROPERTIES, buffer, value));
    ok(table.clFinalizeCommandBufferKHR(commands));
    replay(s, &table, commands);
    assert_eq!(s.content::<cl_int>(buffer), [value, value, -1]);
}

pub unsafe fn buffer_commands_are_recorded_and_replayed(s: &Session) {
    let (t, commands) = begin(s);
    let (work, copy, rect) =
        (s.buffer(&Vec::from_iter(0..8)), s.buffer(&[0; 8]), s.buffer(&[0; 6]));
    let kernel = s.step_kernel(work);
    let mut points = [cl_sync_point_khr::MAX; 5];
    let [filled, stepped, copied, barrier, last] = points.each_mut();
    ok(t.clCommandFillBufferKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        work,
        pointer(&50),
        4,
        8,
        12,
        0,
        null(),
        filled,
        NO_HANDLE,
    ));
    ok(t.clCommandNDRangeKernelKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        kernel,
        1,
        null(),
        &8,
        null(),
        1,
        filled,
        stepped,
        NO_HANDLE,
    ));
    ok(t.clCommandCopyBufferKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        work,
        copy,
        4,
        8,
        20,
        1,
        stepped,
        copied,
        NO_HANDLE,
    ));
    ok(t.clCommandBarrierWithWaitListKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        2,
        [*stepped, *copied].as_ptr(),
        barrier,
        NO_HANDLE,
    ));
    // Columns 2 and 3 of two rows of four go to columns 1 and 2 of two rows of three.
    let (from, to, region) = ([8, 0, 0], [4, 0, 0], [8, 2, 1]);
    ok(t.clCommandCopyBufferRectKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        copy,
        rect,
        from.as_ptr(),
        to.as_ptr(),
        region.as_ptr(),
        16,
        32,
        12,
        24,
        1,
        barrier,
        last,
        NO_HANDLE,
    ));
    ok(t.clFinalizeCommandBufferKHR(commands));
    assert_eq!(std::collections::BTreeSet::from(points).len(), 5, "{points:?}");

    let mut model = Vec::from_iter(0..8);
    assert_eq!(s.content::<cl_int>(work), model, "recording runs nothing");
    for _ in 0..3 {
        replay(s, &t, commands);
        model[2..5].fill(50);
        model.iter_mut().for_each(|value| *value = 2 * *value + 1);
        assert_eq!(s.content::<cl_int>(work), model);
        assert_eq!(s.content::<cl_int>(copy), [&[0, 0], &model[1..6], &[0]].concat());
        assert_eq!(s.content::<cl_int>(rect), [0, model[1], model[2], 0, model[5], 0]);
    }
    ok(t.clReleaseCommandBufferKHR(commands));
}

pub unsafe fn image_commands_move_pixels(s: &Session) {
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 };
    let shape = cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE2D,
        image_width: 4,
        image_height: 4,
        ..Default::default()
    };
    let [first, second] = [(); 2].map(|()| {
        create(|status| {
            clCreateImage(s.context, CL_MEM_READ_WRITE, &format, &shape, null_mut(), status)
        })
    });
    let (source, target) =
        (s.buffer(&[0, 1, 2, 3, 4].map(|i| [i as u8; 4])), s.buffer(&[[0u8; 4]; 17]));
    let (color, [corner, inside, aside]) =
        (cl_uint4 { s: [9, 8, 7, 6] }, [[0; 3], [1, 1, 0], [2, 1, 0]]);
    let (whole, square) = ([4, 4, 1], [2, 2, 1]);

    let (t, commands) = begin(s);
    let [mut filled, mut uploaded, mut copied] = [0; 3];
    ok(t.clCommandFillImageKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        second,
        pointer(&color),
        corner.as_ptr(),
        whole.as_ptr(),
        0,
        null(),
        &mut filled,
        NO_HANDLE,
    ));
    ok(t.clCommandCopyBufferToImageKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        source,
        first,
        4,
        inside.as_ptr(),
        square.as_ptr(),
        0,
        null(),
        &mut uploaded,
        NO_HANDLE,
    ));
    ok(t.clCommandCopyImageKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        first,
        second,
        inside.as_ptr(),
        aside.as_ptr(),
        square.as_ptr(),
        2,
        [filled, uploaded].as_ptr(),
        &mut copied,
        NO_HANDLE,
    ));
    ok(t.clCommandCopyImageToBufferKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        second,
        target,
        corner.as_ptr(),
        whole.as_ptr(),
        4,
        1,
        &copied,
        null_mut(),
        NO_HANDLE,
    ));
    ok(t.clFinalizeCommandBufferKHR(commands));
    replay(s, &t, commands);

    let mut expected = [[9, 8, 7, 6]; 17];
    for (index, value) in [(0, 0), (7, 1), (8, 2), (11, 3), (12, 4)] {
        expected[index] = [value; 4];
    }
    assert_eq!(s.content::<[u8; 4]>(target), expected);
}

pub unsafe fn svm_commands_work_from_revision_0_9_4(s: &Session) {
    let (t, commands) = begin(s);
    let [first, second] = [(); 2].map(|()| {
        let memory = clSVMAlloc(s.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 16, 0);
        memory.cast::<[cl_int; 4]>().write([1, 2, 3, 4]);
        memory
    });
    let mut filled = 0;
    let statuses = [
        t.clCommandSVMMemFillKHR(
            commands,
            OWN_QUEUE,
            NO_PROPERTIES,
            first,
            pointer(&9),
            4,
            8,
            0,
            null(),
            &mut filled,
            NO_HANDLE,
        ),
        t.clCommandSVMMemcpyKHR(
            commands,
            OWN_QUEUE,
            NO_PROPERTIES,
            second.byte_add(4),
            first,
            12,
            1,
            &filled,
            null_mut(),
            NO_HANDLE,
        ),
    ];
    ok(t.clFinalizeCommandBufferKHR(commands));
    let is_there = s.driver.command_buffer >= Some((0, 9, 4));
    assert_eq!(
        ["clCommandSVMMemFillKHR", "clCommandSVMMemcpyKHR"].map(|name| t.provides(name)),
        [is_there; 2]
    );
    if is_there {
        assert_eq!(statuses, [CL_SUCCESS; 2]);
        replay(s, &t, commands);
        assert_eq!(second.cast::<[cl_int; 4]>().read(), [1, 9, 9, 3]);
    } else {
        assert_eq!(statuses, [CL_INVALID_OPERATION; 2]);
    }
}

pub unsafe fn state_and_info_can_be_queried(s: &Session) {
    let capabilities: cl_device_command_buffer_capabilities_khr =
        info(clGetDeviceInfo, s.device, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR);
    let wanted = CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR
        | CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR;
    assert_eq!(capabilities & wanted, wanted);
    let queue_properties =
        |key| info::<_, cl_command_queue_properties>(clGetDeviceInfo, s.device, key);
    assert_eq!(queue_properties(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR), 0);
    if s.driver.command_buffer >= Some((0, 9, 6)) {
        assert_ne!(
            queue_properties(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR)
                & CL_QUEUE_PROFILING_ENABLE,
            0
        );
    }

    let (t, commands) = begin(s);
    let ask = |key| {
        move |size, value, written| t.clGetCommandBufferInfoKHR(commands, key, size, value, written)
    };
    let number = |key| answer::<cl_uint>(ask(key));
    assert_eq!(number(CL_COMMAND_BUFFER_NUM_QUEUES_KHR), 1);
    if s.driver.command_buffer >= Some((0, 9, 3)) {
        assert_eq!(answer::<cl_context>(ask(CL_COMMAND_BUFFER_CONTEXT_KHR)), s.context);
    }
    ok(t.clRetainCommandBufferKHR(commands));
    assert_eq!(number(CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR), 2);
    ok(t.clReleaseCommandBufferKHR(commands));
    assert_eq!(number(CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR), 1);

    ok(fill(&t, commands, NO_PROPERTIES, s.buffer(&[0; 2]), 1));
    assert_eq!(number(CL_COMMAND_BUFFER_STATE_KHR), CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    ok(t.clFinalizeCommandBufferKHR(commands));
    assert_eq!(number(CL_COMMAND_BUFFER_STATE_KHR), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    let gate = s.user_event();
    command_type(|event| {
        ok(t.clEnqueueCommandBufferKHR(0, null_mut(), commands, 1, &gate, event));
        #[allow(deprecated)]
        let expected = match s.driver.command_buffer < Some((0, 9, 8)) {
            true => CL_COMMAND_BUFFER_STATE_PENDING_KHR,
            false => CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR,
        };
        assert_eq!(number(CL_COMMAND_BUFFER_STATE_KHR), expected);
        clSetUserEventStatus(gate, CL_COMPLETE)
    });
    eventually(|| number(CL_COMMAND_BUFFER_STATE_KHR) == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
}

pub unsafe fn a_command_buffer_lists_its_queues_and_properties(s: &Session) {
    let properties = [CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0];
    let (t, commands) = begin_with(s, properties.as_ptr());
    let ask = |key| {
        move |size, value, written| t.clGetCommandBufferInfoKHR(commands, key, size, value, written)
    };
    assert_eq!(
        answer::<cl_command_queue>(ask(CL_COMMAND_BUFFER_QUEUES_KHR)),
        s.queue,
        "the listed queue"
    );
    assert_eq!(
        answer::<[cl_properties; 3]>(ask(CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR)),
        properties
    );
}

pub unsafe fn a_replay_has_its_own_command_type(s: &Session) {
    let (t, commands) = begin(s);
    ok(fill(&t, commands, NO_PROPERTIES, s.buffer(&[0; 2]), 1));
    ok(t.clFinalizeCommandBufferKHR(commands));
    let kind = command_type(|event| {
        t.clEnqueueCommandBufferKHR(0, null_mut(), commands, 0, null(), event)
    });
    assert_eq!(kind, CL_COMMAND_COMMAND_BUFFER_KHR);
}

pub unsafe fn a_bad_handle_and_a_bad_wait_list_have_their_own_codes(s: &Session) {
    let (t, commands) = begin(s);
    assert_eq!(
        Error(t.clFinalizeCommandBufferKHR(null_mut())),
        Error(CL_INVALID_COMMAND_BUFFER_KHR)
    );
    let status = t.clCommandBarrierWithWaitListKHR(
        commands,
        OWN_QUEUE,
        NO_PROPERTIES,
        1,
        null(),
        null_mut(),
        NO_HANDLE,
    );
    assert_eq!(Error(status), Error(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR));
}

pub unsafe fn a_queue_with_other_properties_is_incompatible(s: &Session) {
    let (t, commands) = begin(s);
    ok(fill(&t, commands, NO_PROPERTIES, s.buffer(&[0; 2]), 1));
    ok(t.clFinalizeCommandBufferKHR(commands));
    let mut other = queue::create(s.context, s.device, true).unwrap();
    let status = t.clEnqueueCommandBufferKHR(1, &mut other, commands, 0, null(), null_mut());
    assert_eq!(Error(status), Error(CL_INCOMPATIBLE_COMMAND_QUEUE_KHR));
}

pub unsafe fn an_unknown_command_property_is_invalid(s: &Session) {
    let (t, commands) = begin(s);
    assert_eq!(
        Error(fill(&t, commands, [0x7777, 1, 0].as_ptr(), s.buffer(&[0; 2]), 6)),
        Error(CL_INVALID_VALUE)
    );
}

pub unsafe fn command_properties_may_be_empty(s: &Session) {
    let ((t, commands), buffer) = (begin(s), s.buffer(&[0; 2]));
    ok(fill(&t, commands, [0].as_ptr(), buffer, 5));
    ok(t.clFinalizeCommandBufferKHR(commands));
    replay(s, &t, commands);
    assert_eq!(s.content::<cl_int>(buffer), [5, 5]);
}

/// An update that makes `buffer` the first argument of `command`. It points to `buffer`.
pub fn new_first_argument(
    command: cl_mutable_command_khr,
    buffer: &cl_mem,
) -> cl_mutable_dispatch_config_khr {
    let (arg_size, arg_value) = (size_of::<cl_mem>(), pointer(buffer));
    let arg_list =
        Box::leak(Box::new(cl_mutable_dispatch_arg_khr { arg_index: 0, arg_size, arg_value }));
    cl_mutable_dispatch_config_khr { command, num_args: 1, arg_list, ..Default::default() }
}

pub unsafe fn a_recorded_argument_can_be_updated(s: &Session) {
    let mutable = KhrCommandBufferMutableDispatch::load(s.platform).unwrap();
    let (t, commands) =
        begin_with(s, [CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0].as_ptr());
    let (first, second) = (s.buffer(&[1, 2]), s.buffer(&[10, 20]));
    let (kernel, mut command) = (s.step_kernel(first), null_mut());
    let properties =
        [CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, 0];
    check(t.clCommandNDRangeKernelKHR(
        commands,
        OWN_QUEUE,
        properties.as_ptr(),
        kernel,
        1,
        null(),
        &2,
        null(),
        0,
        null(),
        null_mut(),
        &mut command,
    ))
    .expect("the recording");
    ok(t.clFinalizeCommandBufferKHR(commands));
    replay(s, &t, commands);

    let config = new_first_argument(command, &second);
    ok(mutable.clUpdateMutableCommandsKHR(
        commands,
        1,
        &CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR,
        &mut pointer(&config),
    ));
    replay(s, &t, commands);
    assert_eq!([s.content::<cl_int>(first), s.content(second)], [[3, 5], [21, 41]]);
    let key = CL_MUTABLE_DISPATCH_KERNEL_KHR;
    assert_eq!(
        answer::<cl_kernel>(|size, value, written| mutable
            .clGetMutableCommandInfoKHR(command, key, size, value, written)),
        kernel
    );
}
