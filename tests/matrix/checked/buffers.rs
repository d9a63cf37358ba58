//! Buffers, with the sub-buffers and rectangles of OpenCL 1.1.

use super::REFUSED;
use crate::session::Session;
use kit::guarded;
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;

pub unsafe fn transfers_move_exactly_their_slices(s: &Session) {
    let buffer =
        cl::clCreateBuffer(s.context, CL_MEM_COPY_HOST_PTR, guarded(&[1, 2, 3, 4, 5, 6, 7]))
            .unwrap();
    cl::clEnqueueWriteBuffer(s.queue, buffer, true, 4, guarded(&[20, 30]), &[], None).unwrap();
    cl::clEnqueueFillBuffer(s.queue, buffer, guarded(&[8, 9]), 16, 8, &[], None).unwrap();
    cl::clEnqueueCopyBuffer(s.queue, buffer, buffer, 0, 24, 4, &[], None).unwrap();
    let (target, mut event) = (guarded(&[0; 6]), std::ptr::null_mut());
    cl::clEnqueueReadBuffer(s.queue, buffer, false, 4, target, &[], Some(&mut event)).unwrap();
    cl::clWaitForEvents(&[event]).unwrap();
    assert_eq!(target, [20, 30, 4, 8, 9, 1]);
}

pub unsafe fn a_buffer_uses_exactly_the_hosts_memory(s: &Session) {
    let host = &raw mut *guarded(&[1u8, 2, 3, 4, 5, 6, 7]);
    let buffer = cl::clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, host).unwrap();
    let access = CL_MAP_READ | CL_MAP_WRITE;
    let map = cl::clEnqueueMapBuffer(s.queue, buffer, true, access, 2, 5, &[], None).unwrap();
    assert_eq!((map.cast(), &*map), (host.cast::<u8>().add(2), &[3, 4, 5, 6, 7][..]));
    (*map).fill(9);
    cl::clEnqueueUnmapMemObject(s.queue, buffer, map.cast(), &[], None).unwrap();
    assert_eq!(s.content::<u8>(buffer), [1, 2, 9, 9, 9, 9, 9]);
}

pub unsafe fn a_sub_buffer_shares_its_parents_memory(s: &Session) {
    let origin = info::<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(s.device).unwrap() as usize / 8;
    let parent = s.buffer(&vec![0u8; origin + 4]);
    let region = &guarded(&[cl_buffer_region { origin, size: 3 }])[0];
    let part =
        cl::clCreateSubBuffer(parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, region)
            .unwrap();
    assert_eq!(info::<CL_MEM_ASSOCIATED_MEMOBJECT>(part), Ok(parent));
    assert_eq!(info::<CL_MEM_OFFSET>(part), Ok(origin));
    cl::clEnqueueWriteBuffer(s.queue, part, true, 0, &[1u8, 2, 3], &[], None).unwrap();
    assert_eq!(s.content::<u8>(parent)[origin - 1..], [0, 1, 2, 3, 0]);
}

pub unsafe fn rectangles_fit_their_memory_exactly(s: &Session) {
    const REGION: [usize; 3] = [3, 2, 2];
    // The host's origin and pitches, and where its four rows then start.
    let layouts = [
        ([0, 0, 0], 0, 0, [0, 3, 6, 9]),
        ([0, 0, 0], 5, 0, [0, 5, 10, 15]),
        ([0, 0, 0], 0, 9, [0, 3, 9, 12]),
        ([1, 1, 1], 5, 20, [26, 31, 46, 51]),
    ];
    let bytes = Vec::from_iter(1..=12u8);
    for (origin, row, slice, starts) in layouts {
        let mut host = vec![0; starts[3] + 3];
        for (start, content) in starts.into_iter().zip(bytes.chunks(3)) {
            host[start..][..3].copy_from_slice(content);
        }
        let (first, second) = (s.buffer(&[0u8; 12]), s.buffer(&[0u8; 16]));
        let write = |memory: &[u8]| {
            cl::clEnqueueWriteBufferRect(
                s.queue,
                first,
                true,
                [0; 3],
                origin,
                REGION,
                0,
                0,
                row,
                slice,
                memory,
                &[],
                None,
            )
        };
        let read = |memory: &mut [u8]| {
            cl::clEnqueueReadBufferRect(
                s.queue,
                second,
                true,
                [1, 0, 0],
                origin,
                REGION,
                4,
                8,
                row,
                slice,
                memory,
                &[],
                None,
            )
        };
        let target = guarded(&vec![0; host.len()]);
        assert_eq!([write(&target[1..]), read(&mut target[1..])], [REFUSED; 2]);
        write(guarded(&host)).unwrap();
        assert_eq!(s.content::<u8>(first), bytes);
        cl::clEnqueueCopyBufferRect(
            s.queue,
            first,
            second,
            [0; 3],
            [1, 0, 0],
            REGION,
            0,
            0,
            4,
            8,
            &[],
            None,
        )
        .unwrap();
        read(target).unwrap();
        assert_eq!(target, host);
    }
}
