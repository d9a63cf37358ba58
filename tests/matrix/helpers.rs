//! The `queue` module. Failures that real drivers will not give are in the mock tests.

use crate::session::*;
use libopencl_sys::*;
use std::fmt::Debug;
use std::ptr::{null_mut, slice_from_raw_parts, slice_from_raw_parts_mut};

pub unsafe fn queues_are_made_with_and_without_profiling(s: &Session) {
    for (profiling, properties) in [(false, 0), (true, CL_QUEUE_PROFILING_ENABLE)] {
        let made = queue::create(s.context, s.device, profiling).unwrap();
        assert_eq!(
            info::<_, cl_command_queue_properties>(
                clGetCommandQueueInfo,
                made,
                CL_QUEUE_PROPERTIES
            ),
            properties
        );
        assert_eq!(info::<_, cl_device_id>(clGetCommandQueueInfo, made, CL_QUEUE_DEVICE), s.device);
    }
    assert_eq!(queue::create(null_mut(), s.device, false), Err(Error(CL_INVALID_CONTEXT)));
}

pub unsafe fn many_queues_are_made_finished_and_released(s: &Session) {
    assert_eq!(queue::create_all(s.context, &[], false), Ok(Vec::new()));
    assert_eq!(
        queue::create_all(s.context, &[s.device, null_mut()], false),
        Err(Error(CL_INVALID_DEVICE))
    );
    let [first, second] = queue::create_all(s.context, &[s.device; 2], true).unwrap()[..] else {
        panic!("two queues")
    };
    let events = [first, second].map(|made| {
        assert_eq!(
            info::<_, cl_command_queue_properties>(
                clGetCommandQueueInfo,
                made,
                CL_QUEUE_PROPERTIES
            ),
            CL_QUEUE_PROFILING_ENABLE
        );
        let mut event = null_mut();
        queue::enqueue_write(made, s.buffer(&[0]), 0, &[1], false, &[], Some(&mut event)).unwrap();
        event
    });
    queue::finish(&[null_mut(), first, null_mut(), second]).unwrap();
    assert_eq!(events.map(|event| status_of(event)), [CL_COMPLETE; 2]);

    let references =
        || info::<_, cl_uint>(clGetCommandQueueInfo, s.queue, CL_QUEUE_REFERENCE_COUNT);
    let before = references();
    ok(clRetainCommandQueue(s.queue));
    queue::release(&[first, null_mut(), s.queue, second]).unwrap();
    assert_eq!(references(), before);
}

pub unsafe fn kernels_run_in_one_to_three_dimensions(s: &Session) {
    let kernel = s.kernel(c"kernel void k(global int4 *out) {
        size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
        out[i] = (int4)(i, get_work_dim(), get_global_size(get_work_dim() - 1), get_local_size(get_work_dim() - 1));
    }");
    let ranges: [(&[usize], &[usize]); 3] =
        [(&[24], &[4]), (&[4, 6], &[2, 3]), (&[2, 3, 4], &[1, 3, 2])];
    for (global, local) in ranges {
        for local in [None, Some(local)] {
            let out = s.buffer(&[cl_int4::default(); 24]);
            set_argument(kernel, 0, &out);
            queue::enqueue_kernel(s.queue, kernel, global, local, &[], None).unwrap();
            let last = global.len() - 1;
            for (i, item) in s.content::<cl_int4>(out).iter().enumerate() {
                let [index, dimensions, size, group] = item.s.map(|value| value as usize);
                assert_eq!([index, dimensions, size], [i, global.len(), global[last]]);
                assert!(local.map_or(size % group == 0, |local| group == local[last]));
            }
        }
    }
}

pub unsafe fn bad_kernel_ranges_are_errors(s: &Session) {
    let buffer = s.buffer(&[0; 4]);
    let (kernel, mut event) = (s.step_kernel(buffer), null_mut());
    let ranges: [(&[usize], Option<&[usize]>); 5] = [
        (&[], None),
        (&[4], Some(&[])),
        (&[4], Some(&[1, 1])),
        (&[4, 1], Some(&[1])),
        (&[1; 4], None),
    ];
    for (global, local) in ranges {
        let outcome = queue::enqueue_kernel(s.queue, kernel, global, local, &[], Some(&mut event));
        assert_eq!(outcome, Err(Error(CL_INVALID_WORK_DIMENSION)), "{global:?}, {local:?}");
    }
    assert_eq!((event, s.content(buffer)), (null_mut(), vec![0; 4]));
}

pub unsafe fn a_local_size_of_zero_is_an_error(s: &Session) {
    let buffer = s.buffer(&[0; 4]);
    let kernel = s.step_kernel(buffer);
    for (global, local) in ZERO_LOCAL_SIZES {
        let outcome = queue::enqueue_kernel(s.queue, kernel, global, Some(local), &[], None);
        assert_eq!(outcome, Err(Error(CL_INVALID_WORK_GROUP_SIZE)), "{local:?}");
    }
    assert_eq!(s.content::<cl_int>(buffer), [0; 4]);
}

/// Global and local sizes.
pub const ZERO_LOCAL_SIZES: [(&[usize], &[usize]); 3] =
    [(&[4], &[0]), (&[4, 1], &[1, 0]), (&[4, 1, 1], &[0, 0, 0])];

/// Checks that `enqueue` makes an event of type `kind` that waits for both events in its wait list.
unsafe fn is_held_back(s: &Session, kind: cl_command_type, enqueue: impl Enqueue) {
    assert_eq!(held_back_type(s, enqueue), kind);
}

trait Enqueue: FnOnce(&[cl_event], Option<&mut cl_event>) -> Result<(), Error> {}
impl<F: FnOnce(&[cl_event], Option<&mut cl_event>) -> Result<(), Error>> Enqueue for F {}

unsafe fn held_back_type(s: &Session, enqueue: impl Enqueue) -> cl_command_type {
    let gates = [s.user_event(), s.user_event()];
    command_type(|event| {
        enqueue(&gates, Some(event)).unwrap();
        ok(clSetUserEventStatus(gates[0], CL_COMPLETE));
        if !s.driver.has(kit::drivers::Fault::HangsWhileUserEventIsOpen) {
            ok(clFlush(s.queue));
        }
        pause();
        assert!(status_of(*event) > CL_RUNNING);
        clSetUserEventStatus(gates[1], CL_COMPLETE)
    })
}

pub unsafe fn a_kernel_honours_its_wait_list_and_event(s: &Session) {
    let buffer = s.buffer(&[1, 2]);
    let kernel = s.step_kernel(buffer);
    is_held_back(s, CL_COMMAND_NDRANGE_KERNEL, |wait, event| {
        queue::enqueue_kernel(s.queue, kernel, &[2], None, wait, event)
    });
    assert_eq!(s.content::<cl_int>(buffer), [3, 5]);
}

pub unsafe fn transfers_honour_their_wait_list_and_event(s: &Session) {
    let (buffer, mut target) = (s.buffer(&[1, 2, 3]), [0; 3]);
    is_held_back(s, CL_COMMAND_WRITE_BUFFER, |wait, event| {
        queue::enqueue_write(s.queue, buffer, 1, &[9], false, wait, event)
    });
    is_held_back(s, CL_COMMAND_READ_BUFFER, |wait, event| {
        queue::enqueue_read(s.queue, buffer, 0, &mut target, false, wait, event)
    });
    assert_eq!(target, [1, 9, 3]);
}

pub unsafe fn transfers_move_exactly_their_elements(s: &Session) {
    round_trip(s, |i| -(i as i8));
    round_trip(s, |i| i16::from(i) * -257);
    round_trip(s, |i| u16::from(i) * 257);
    round_trip(s, |i| i32::from(i) * -0x0101_0101);
    round_trip(s, |i| i64::from(i) * -0x0101_0101_0101_0101);
    round_trip(s, |i| f32::from(i) / 7.0);
    round_trip(s, |i| f64::from(i) / 7.0);
    round_trip(s, |i| cl_float4 { s: [1.0, 2.0, 3.0, 4.0].map(|x| x * f32::from(i)) });
}

unsafe fn round_trip<T: Copy + Default + PartialEq + Debug>(s: &Session, value: fn(u8) -> T) {
    let buffer = s.buffer(&[value(1); 8]);
    queue::write(s.queue, buffer, &[2, 3].map(value)).unwrap();
    queue::enqueue_write(s.queue, buffer, 3, &[4, 5].map(value), true, &[], None).unwrap();
    let last = [value(6)];
    queue::enqueue_write(s.queue, buffer, 7, &last, false, &[], None).unwrap();
    assert_eq!(s.content::<T>(buffer), [2, 3, 1, 4, 5, 1, 1, 6].map(value));

    let mut target = [value(9); 8];
    queue::read(s.queue, buffer, &mut target[..2]).unwrap();
    queue::enqueue_read(s.queue, buffer, 3, &mut target[3..5], true, &[], None).unwrap();
    assert_eq!(target, [2, 3, 9, 4, 5, 9, 9, 9].map(value));
    queue::enqueue_read(s.queue, buffer, 7, &mut target[6..7], false, &[], None).unwrap();
    s.finish();
    assert_eq!(target, [2, 3, 9, 4, 5, 9, 6, 9].map(value));
}

pub unsafe fn ranges_that_overflow_or_overrun_are_errors(s: &Session) {
    let (buffer, mut host) = (s.buffer(&[1.0f64; 4]), [2.0f64; 2]);
    // In bytes, the first offset wraps to 0, the second's end does, and so does the third's size.
    let wraps = usize::MAX / 8 + 1;
    for (offset, length) in
        [(wraps, 1), (wraps - 1, 1), (0, wraps), (usize::MAX, 2), (wraps, 0), (3, 2), (5, 0)]
    {
        let target = slice_from_raw_parts_mut(host.as_mut_ptr(), length);
        let read = queue::enqueue_read(s.queue, buffer, offset, target, true, &[], None);
        let written = queue::enqueue_write(
            s.queue,
            buffer,
            offset,
            slice_from_raw_parts(host.as_ptr(), length),
            true,
            &[],
            None,
        );
        assert_eq!([read, written], [Err(Error(CL_INVALID_VALUE)); 2], "{length} at {offset}");
    }
    assert_eq!((host, s.content(buffer)), ([2.0; 2], vec![1.0f64; 4]));
}

pub unsafe fn an_empty_transfer_is_a_marker(s: &Session) {
    // NVIDIA has a type of its own for a marker that has a wait list.
    let marker = held_back_type(s, |wait, event| {
        check(clEnqueueMarkerWithWaitList(s.queue, 2, wait.as_ptr(), event.unwrap()))
    });
    let buffer = s.buffer(&[1, 2]);
    is_held_back(s, marker, |wait, event| {
        queue::enqueue_write::<cl_int>(s.queue, buffer, 2, &[], false, wait, event)
    });
    is_held_back(s, marker, |wait, event| {
        queue::enqueue_read::<cl_int>(s.queue, buffer, 0, &mut [], false, wait, event)
    });
    assert_eq!(queue::read::<cl_int>(s.queue, buffer, &mut []), Ok(()));
    assert_eq!(queue::write(s.queue, buffer, &[(); 3]), Ok(()));
    assert_eq!(queue::write::<cl_int>(s.queue, null_mut(), &[]), Err(Error(CL_INVALID_MEM_OBJECT)));
    assert_eq!(
        queue::write::<cl_int>(null_mut(), buffer, &[]),
        Err(Error(CL_INVALID_COMMAND_QUEUE))
    );
    let mut event = null_mut();
    queue::enqueue_read::<cl_int>(s.queue, buffer, 0, &mut [], true, &[], Some(&mut event))
        .unwrap();
    assert_eq!((status_of(event), s.content(buffer)), (CL_COMPLETE, vec![1, 2]));
}

pub unsafe fn an_empty_transfer_checks_its_context_and_wait_list(s: &Session) {
    let (buffer, failed, mut event) = (s.buffer(&[1]), s.user_event(), null_mut());
    ok(clSetUserEventStatus(failed, -77));
    let foreign = Session::open(s.driver).buffer(&[1]);
    let cases = [
        (foreign, &[][..], CL_INVALID_CONTEXT),
        (buffer, &[null_mut()], CL_INVALID_EVENT_WAIT_LIST),
        (buffer, &[failed], CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    ];
    for (buffer, wait, code) in cases {
        for blocking in [false, true] {
            let outcome = queue::enqueue_read::<cl_int>(
                s.queue,
                buffer,
                0,
                &mut [],
                blocking,
                wait,
                Some(&mut event),
            );
            assert_eq!((outcome, event), (Err(Error(code)), null_mut()));
        }
    }
    assert_eq!(s.content::<cl_int>(buffer), [1]);
}

pub unsafe fn a_blocking_empty_transfer_waits(s: &Session) {
    let failure = Err(Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
    for (status, expected) in [(CL_COMPLETE, Ok(())), (-77, failure)] {
        let (buffer, gate) = (s.buffer(&[1]), s.user_event());
        let address = gate as usize;
        let opener = std::thread::spawn(move || {
            pause();
            ok(clSetUserEventStatus(address as cl_event, status));
        });
        assert_eq!(
            queue::enqueue_write::<cl_int>(s.queue, buffer, 0, &[], true, &[gate], None),
            expected
        );
        assert_eq!(status_of(gate), status);
        opener.join().unwrap();
    }
}
