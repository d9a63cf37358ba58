//! OpenCL 1.1's sub-buffers, rect transfers and destructor callbacks.

use crate::session::*;
use libopencl_sys::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

/// A parent of `0, 1, 2, …`, a sub-buffer of 16 ints, and the index at which that starts.
unsafe fn parent_and_child(s: &Session) -> (cl_mem, cl_mem, cl_int) {
    let bits: cl_uint = info(clGetDeviceInfo, s.device, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    let start = bits as cl_int / 32;
    let parent = s.buffer(&Vec::from_iter(0..start + 32));
    let region = cl_buffer_region { origin: start as usize * 4, size: 64 };
    let child = create(|status| {
        clCreateSubBuffer(
            parent,
            CL_MEM_READ_WRITE,
            CL_BUFFER_CREATE_TYPE_REGION,
            pointer(&region),
            status,
        )
    });
    (parent, child, start)
}

pub unsafe fn a_sub_buffer_shares_its_parents_memory(s: &Session) {
    let (parent, child, start) = parent_and_child(s);
    assert_eq!(info::<_, cl_mem>(clGetMemObjectInfo, child, CL_MEM_ASSOCIATED_MEMOBJECT), parent);
    assert_eq!(info::<_, usize>(clGetMemObjectInfo, child, CL_MEM_OFFSET), start as usize * 4);
    assert_eq!(s.content::<cl_int>(child), Vec::from_iter(start..start + 16));
    queue::write::<cl_int>(s.queue, child, &[-1; 16]).unwrap();
    let expected = (0..start + 32).map(|i| if (start..start + 16).contains(&i) { -1 } else { i });
    assert_eq!(s.content::<cl_int>(parent), Vec::from_iter(expected));
}

pub unsafe fn a_misaligned_sub_buffer_is_refused(s: &Session) {
    let (parent, region) = (s.buffer(&[0u8; 64]), cl_buffer_region { origin: 1, size: 8 });
    let error = refusal(|status| {
        clCreateSubBuffer(
            parent,
            CL_MEM_READ_WRITE,
            CL_BUFFER_CREATE_TYPE_REGION,
            pointer(&region),
            status,
        )
    });
    assert_eq!(error, Error(CL_MISALIGNED_SUB_BUFFER_OFFSET));
}

/// A box's place in a block of bytes.
#[derive(Clone, Copy)]
struct Place {
    origin: [usize; 3],
    row: usize,
    slice: usize,
}

const REGION: [usize; 3] = [3, 2, 2];

/// What a rect transfer of `REGION` into 240 zeros should give.
fn moved(source: &[u8], from: Place, to: Place) -> Vec<u8> {
    let mut target = vec![0; 240];
    for (x, y, z) in (0..12).map(|i| (i % 3, i / 3 % 2, i / 6)) {
        let at =
            |p: Place| p.origin[0] + x + (p.origin[1] + y) * p.row + (p.origin[2] + z) * p.slice;
        target[at(to)] = source[at(from)];
    }
    target
}

pub unsafe fn rect_transfers_move_just_the_box(s: &Session) {
    let a = Place { origin: [1, 2, 0], row: 5, slice: 25 };
    let b = Place { origin: [4, 1, 2], row: 8, slice: 32 };
    let (a_origin, b_origin, region) = (a.origin.as_ptr(), b.origin.as_ptr(), REGION.as_ptr());
    let host = Vec::from_iter(1..=240u8);

    let written = s.buffer(&[0u8; 240]);
    let kind = command_type(|event| {
        clEnqueueWriteBufferRect(
            s.queue,
            written,
            CL_NON_BLOCKING,
            b_origin,
            a_origin,
            region,
            b.row,
            b.slice,
            a.row,
            a.slice,
            host.as_ptr().cast(),
            0,
            null(),
            event,
        )
    });
    assert_eq!((kind, s.content(written)), (CL_COMMAND_WRITE_BUFFER_RECT, moved(&host, a, b)));

    let (source, mut read) = (s.buffer(&host), vec![0u8; 240]);
    let kind = command_type(|event| {
        clEnqueueReadBufferRect(
            s.queue,
            source,
            CL_NON_BLOCKING,
            b_origin,
            a_origin,
            region,
            b.row,
            b.slice,
            a.row,
            a.slice,
            read.as_mut_ptr().cast(),
            0,
            null(),
            event,
        )
    });
    assert_eq!((kind, read), (CL_COMMAND_READ_BUFFER_RECT, moved(&host, b, a)));

    let copy = s.buffer(&[0u8; 240]);
    let kind = command_type(|event| {
        clEnqueueCopyBufferRect(
            s.queue,
            source,
            copy,
            a_origin,
            b_origin,
            region,
            a.row,
            a.slice,
            b.row,
            b.slice,
            0,
            null(),
            event,
        )
    });
    assert_eq!((kind, s.content(copy)), (CL_COMMAND_COPY_BUFFER_RECT, moved(&host, a, b)));
}

pub unsafe fn a_rect_copy_reads_from_a_sub_buffer(s: &Session) {
    let ((_, child, start), target) = (parent_and_child(s), s.buffer::<cl_int>(&[0; 4]));
    let (from, to, region) = ([4, 1, 0], [0; 3], [8, 2, 1]);
    ok(clEnqueueCopyBufferRect(
        s.queue,
        child,
        target,
        from.as_ptr(),
        to.as_ptr(),
        region.as_ptr(),
        16,
        0,
        8,
        0,
        0,
        null(),
        null_mut(),
    ));
    assert_eq!(s.content::<cl_int>(target), [5, 6, 9, 10].map(|i| start + i));
}

pub unsafe fn destructors_run_last_registered_first(s: &Session) {
    static CALLS: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());
    unsafe extern "system" fn note(buffer: cl_mem, data: *mut c_void) {
        CALLS.lock().unwrap().push((buffer as usize, data as usize));
    }
    let buffer = s.buffer(&[0u8; 16]);
    for data in [1usize, 2] {
        ok(clSetMemObjectDestructorCallback(buffer, Some(note), data as *mut c_void));
    }
    assert_eq!(*CALLS.lock().unwrap(), []);
    ok(clReleaseMemObject(buffer));
    eventually(|| CALLS.lock().unwrap().len() == 2);
    assert_eq!(*CALLS.lock().unwrap(), [(buffer as usize, 2), (buffer as usize, 1)]);
}
