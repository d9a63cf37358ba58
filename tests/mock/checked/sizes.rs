//! Slices that are empty, of unequal size, or too long to count.

use super::*;
use kit::Random;
use libopencl_sys::checked as cl;
use std::ptr::{null_mut, slice_from_raw_parts_mut};

pub unsafe fn the_driver_touches_all_of_a_slice_and_no_more(mock: &Mock) {
    let (watch, mut random, mut empty) = (Watch::new(mock), Random(41), [0; 2]);
    let (queue, buffer, context) = (mock.handle(0), mock.handle(1), mock.handle(2));
    for _ in 0..ROUNDS {
        let mut memory: Box<[[u8; 3]]> = vec![[0; 3]; random.below(5)].into();
        let (size, offset) = (3 * memory.len(), random.below(100));
        let reaches = [
            watch.reach(|| {
                cl::clEnqueueWriteBuffer(queue, buffer, true, offset, &*memory, &[], None)
            }),
            watch.reach(|| {
                cl::clEnqueueReadBuffer(queue, buffer, true, offset, &mut *memory, &[], None)
            }),
            watch.reach(|| cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, &*memory)),
            watch.reach(|| cl::clCreateBuffer(context, CL_MEM_USE_HOST_PTR, &mut *memory)),
            // To C, a source of length 0 goes on to its zero.
            watch.reach(|| {
                cl::clCreateProgramWithSource(context, &[memory.as_flattened(), &b"x"[..0]])
            }),
        ];
        assert_eq!(reaches, [size; 5]);
        let read_only = || cl::clCreateBuffer(context, CL_MEM_USE_HOST_PTR, &*memory);
        assert_eq!(watch.refusal(read_only), Error(CL_INVALID_HOST_PTR));
        empty[usize::from(size == 0)] += 1;
    }
    assert_often(&empty);
}

pub unsafe fn a_copy_needs_a_target_as_large_as_its_source(mock: &Mock) {
    let (watch, mut random, mut outcomes) = (Watch::new(mock), Random(42), [0; 3]);
    for _ in 0..ROUNDS {
        let source: Box<[u16]> = vec![0; random.below(4)].into();
        let mut target = block((2 * source.len() + random.below(4)).saturating_sub(2));
        let (size, room) = (2 * source.len(), target.len());
        let copy =
            || cl::clEnqueueSVMMemcpy(mock.handle(0), true, &mut *target, &*source, &[], None);
        match room < size {
            true => assert_eq!(watch.refusal(copy), INVALID),
            false => assert_eq!(watch.reach(copy), size),
        }
        outcomes[(room.cmp(&size) as isize + 1) as usize] += 1;
    }
    assert_often(&outcomes);
}

pub unsafe fn a_fill_needs_a_whole_number_of_patterns(mock: &Mock) {
    let (watch, mut random, mut outcomes) = (Watch::new(mock), Random(43), [0; 2]);
    for _ in 0..ROUNDS {
        let (pattern, mut target) = (block(random.pick(&[0, 1, 2, 4, 8])), block(random.below(17)));
        let size = target.len();
        let fits = size.checked_rem(pattern.len()) == Some(0);
        let fill = || cl::clEnqueueSVMMemFill(mock.handle(0), &mut *target, &*pattern, &[], None);
        match fits {
            true => assert_eq!(watch.reach(fill), size),
            false => assert_eq!(watch.refusal(fill), INVALID),
        }
        outcomes[usize::from(fits)] += 1;
    }
    assert_often(&outcomes);
}

pub unsafe fn a_size_that_overflows_is_refused(mock: &Mock) {
    let (watch, mut small) = (Watch::new(mock), [0_u64; 2]);
    let (queue, buffer, context) = (mock.handle(0), mock.handle(1), mock.handle(2));
    let small = &raw mut small[..];
    // In bytes, these wrap round to 0, 8, and nearly all there is.
    for length in [1 << 61, (1 << 61) + 1, usize::MAX] {
        let huge = slice_from_raw_parts_mut(small.cast::<u64>(), length);
        let refusals = [
            watch.refusal(|| cl::clEnqueueReadBuffer(queue, buffer, true, 0, huge, &[], None)),
            watch.refusal(|| cl::clEnqueueWriteBuffer(queue, buffer, true, 0, huge, &[], None)),
            watch.refusal(|| cl::clCreateBuffer(context, CL_MEM_USE_HOST_PTR, huge)),
            watch.refusal(|| cl::clEnqueueSVMMemcpy(queue, true, small, huge, &[], None)),
            watch.refusal(|| cl::clEnqueueSVMMemFill(queue, huge, &0_u8, &[], None)),
        ];
        assert_eq!(refusals, [INVALID; 5]);
    }
    let (last, past) = (usize::MAX - 16, usize::MAX - 15);
    let calls: [&dyn Fn(usize) -> _; 5] = [
        &|offset| cl::clEnqueueReadBuffer(queue, buffer, true, offset, small, &[], None),
        &|offset| cl::clEnqueueWriteBuffer(queue, buffer, true, offset, small, &[], None),
        &|offset| cl::clEnqueueFillBuffer(queue, buffer, &0_u8, offset, 16, &[], None),
        &|offset| cl::clEnqueueCopyBuffer(queue, buffer, buffer, offset, 0, 16, &[], None),
        &|offset| cl::clEnqueueCopyBuffer(queue, buffer, buffer, 0, offset, 16, &[], None),
    ];
    for call in calls {
        assert_eq!((call(last), watch.refusal(|| call(past))), (Ok(()), INVALID));
    }
}

pub unsafe fn a_count_above_32_bits_is_refused(mock: &Mock) {
    let (watch, events): (_, &[cl_event]) = (Watch::new(mock), too_many());
    let (queue, context, kernel) = (mock.handle(0), mock.handle(1), mock.handle(2));
    let devices = slice::from_raw_parts(events.as_ptr().cast::<cl_device_id>(), events.len());
    let sizes = slice::from_raw_parts(events.as_ptr().cast::<usize>(), events.len());
    let refusals = [
        watch.refusal(|| cl::clEnqueueWaitForEvents(queue, events)),
        watch.refusal(|| cl::clLinkProgram(context, devices, c"", &[null_mut()], None)),
        watch.refusal(|| cl::clCreateProgramWithSource(context, &[[0; 0]; (1 << 32) + 1])),
        watch.refusal(|| cl::clEnqueueMarkerWithWaitList(queue, events, None)),
        watch.refusal(|| cl::clEnqueueNDRangeKernel(queue, kernel, None, sizes, None, &[], None)),
    ];
    let codes = [
        CL_INVALID_VALUE,
        CL_INVALID_VALUE,
        CL_INVALID_VALUE,
        CL_INVALID_EVENT_WAIT_LIST,
        CL_INVALID_WORK_DIMENSION,
    ];
    assert_eq!(refusals, codes.map(Error));
    assert_eq!(cl::clEnqueueMarkerWithWaitList(queue, &events[..u32::MAX as usize], None), Ok(()));
}

pub unsafe fn a_launch_needs_lists_of_one_length_and_no_local_zero(mock: &Mock) {
    let (watch, mut random, mut outcomes) = (Watch::new(mock), Random(44), [0; 3]);
    for _ in 0..ROUNDS {
        let global = vec![4; random.pick(&[0, 1, 2, 2, 3, 3])];
        let [offset, local] = [(); 2].map(|()| {
            let length = if random.below(6) == 0 { random.below(4) } else { global.len() };
            (random.below(4) > 0).then(|| Vec::from_iter((0..length).map(|_| random.below(4))))
        });
        let (offset, local) = (offset.as_deref(), local.as_deref());
        let is_uneven = [offset, local].iter().flatten().any(|list| list.len() != global.len());
        let launch = || {
            cl::clEnqueueNDRangeKernel(
                mock.handle(0),
                mock.handle(1),
                offset,
                &global,
                local,
                &[],
                None,
            )
        };
        if global.is_empty() || is_uneven {
            assert_eq!(watch.refusal(launch), Error(CL_INVALID_WORK_DIMENSION));
            outcomes[0] += 1;
        } else if local.is_some_and(|local| local.contains(&0)) {
            assert_eq!(watch.refusal(launch), Error(CL_INVALID_WORK_GROUP_SIZE));
            outcomes[1] += 1;
        } else {
            assert_eq!(launch(), Ok(()));
            outcomes[2] += 1;
        }
    }
    assert_often(&outcomes);
}

/// Real drivers' bounds checks pass these, and then they write before the memory. The tests against
/// C show that each function has these checks, and this shows where they start.
pub unsafe fn an_origin_that_wraps_round_is_refused(mock: &Mock) {
    let (watch, q, mem): (_, cl_command_queue, cl_mem) =
        (Watch::new(mock), mock.handle(0), mock.handle(1));
    let (zero, two, wait) = ([0; 3], [2; 3], &[]);
    let at =
        |axis, far| std::array::from_fn::<_, 3, _>(|index| if index == axis { far } else { 0 });
    let rectangle =
        |far| cl::clEnqueueCopyBufferRect(q, mem, mem, far, zero, two, 0, 0, 0, 0, wait, None);
    let part = |origin| {
        let region = cl_buffer_region { origin, size: 2 };
        cl::clCreateSubBuffer(mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &region).map(drop)
    };
    // Each call, and the last number that it takes.
    let calls: [(&dyn Fn(usize) -> _, _); 8] = [
        (&|x| cl::clEnqueueCopyImage(q, mem, mem, at(0, x), zero, two, wait, None), usize::MAX - 2),
        (&|y| cl::clEnqueueCopyImage(q, mem, mem, zero, at(1, y), two, wait, None), usize::MAX - 2),
        (&|z| cl::clEnqueueCopyImage(q, mem, mem, at(2, z), zero, two, wait, None), usize::MAX - 2),
        (&|to| cl::clEnqueueCopyImageToBuffer(q, mem, mem, zero, two, to, wait, None), 1 << 63),
        (&|x| rectangle(at(0, x)), usize::MAX - 8),
        (&|y| rectangle(at(1, y)), (usize::MAX - 8) / 2),
        (&|z| rectangle(at(2, z)), (usize::MAX - 8) / 4),
        (&part, usize::MAX - 2),
    ];
    for (number, (call, last)) in calls.into_iter().enumerate() {
        assert_eq!((call(last), watch.refusal(|| call(last + 1))), (Ok(()), INVALID), "{number}");
    }
}

pub unsafe fn null_is_memory_only_of_no_bytes(mock: &Mock) {
    extern "system" fn succeed(
        _: cl_context,
        _: usize,
        _: usize,
        _: cl_uint,
        status: &mut cl_int,
    ) -> usize {
        *status = CL_SUCCESS;
        0
    }
    let usm = ext::IntelUnifiedSharedMemory::load_with(None, |_| succeed as _).unwrap().checked();
    let allocate = |size| usm.clHostMemAllocINTEL(mock.handle(0), &[], size, 0).map(|it| it.len());
    assert_eq!([0, 1].map(allocate), [Ok(0), Err(Error(CL_MEM_OBJECT_ALLOCATION_FAILURE))]);
}
