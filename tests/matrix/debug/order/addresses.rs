//! Memory that a driver frees in its own time, after which its address is another's.

use super::rig::*;
use std::alloc::{GlobalAlloc, Layout};

/// What the mode sees if the system gives the address to a `Vec`, and that is dropped.
unsafe fn drop_a_vec_at(address: *mut c_void) {
    struct Idle;
    unsafe impl GlobalAlloc for Idle {
        unsafe fn alloc(&self, _: Layout) -> *mut u8 {
            null_mut()
        }
        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }
    debug::Allocator::new(Idle).dealloc(address.cast(), Layout::new::<[u8; SIZE]>());
}

pub unsafe fn an_unmap_ends_the_claims_on_its_address(s: &Session) {
    let r = Rig::new(s);
    let (pinned, buffer) = (r.empty(CL_MEM_ALLOC_HOST_PTR), r.filled());
    let memory = map!(r.a, pinned, CL_MAP_WRITE, ALL);
    enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory));
    enqueue!(clEnqueueUnmapMemObject(r.a, pinned, memory));
    ok(clReleaseMemObject(pinned));
    drop_a_vec_at(memory);
    r.is_right();

    // This memory stays, so the test can use the address again.
    let pinned =
        create(|status| clCreateBuffer(s.context, CL_MEM_USE_HOST_PTR, SIZE, host(), status));
    let memory = map!(r.a, pinned, CL_MAP_WRITE, ALL);
    enqueue!(clEnqueueWriteBuffer(r.a, buffer, 0, 0, SIZE, memory));
    enqueue!(clEnqueueUnmapMemObject(r.a, pinned, memory));
    r.finish_unseen();
    enqueue!(clEnqueueReadBuffer(r.b, r.filled(), 0, 0, SIZE, memory));
    r.is_right();
}

pub unsafe fn an_enqueued_free_ends_the_claims_on_its_address(s: &Session) {
    let r = Rig::new(s);
    let mut memory = clSVMAlloc(s.context, CL_MEM_READ_WRITE, SIZE, 0);
    enqueue!(clEnqueueSVMMemcpy(r.a, 0, memory, host(), SIZE));
    enqueue!(clEnqueueSVMFree(r.a, 1, &mut memory, None, null_mut()));
    drop_a_vec_at(memory);
    r.is_right();
}

pub unsafe fn a_free_that_waits_changes_nothing_under_a_transfer(s: &Session) {
    let (r, usm) = (Rig::new(s), ext::IntelUnifiedSharedMemory::load(s.platform).unwrap());
    // So large that the system takes it back.
    let staging = create(|status| usm.clHostMemAllocINTEL(s.context, null(), 64 << 20, 0, status));
    staging.write_bytes(7, SIZE);
    enqueue!(usm.clEnqueueMemcpyINTEL(r.a, 0, host(), staging, SIZE));
    ok(clFlush(r.a));
    ok(usm.clMemBlockingFreeINTEL(s.context, staging));
    r.is_right();
}

pub unsafe fn an_image_claims_no_addresses_beyond_its_rows(s: &Session) {
    static ORIGIN: [usize; 3] = [0; 3];
    static REGION: [usize; 3] = [8, 8, 1];
    let r = Rig::new(s);
    // The image has the first half, and the other half lies right above it.
    let memory = vec![0_u32; 2 * SIZE / 4].leak().as_mut_ptr().cast::<c_void>();
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 };
    let image = create(|status| {
        clCreateImage2D(s.context, CL_MEM_USE_HOST_PTR, &format, 8, 8, 32, memory, status)
    });
    let (origin, region, none) = (ORIGIN.as_ptr(), REGION.as_ptr(), null_mut());
    let mapped = create(|status| {
        clEnqueueMapImage(
            r.a,
            image,
            1,
            CL_MAP_WRITE,
            origin,
            region,
            &mut 0,
            none,
            0,
            null(),
            null_mut(),
            status,
        )
    });
    enqueue!(clEnqueueReadBuffer(r.b, r.filled(), 0, 0, SIZE, memory.add(SIZE)));
    enqueue!(clEnqueueUnmapMemObject(r.a, image, mapped));
    let second = seen(enqueue!(clEnqueueReadBuffer(r.a, r.filled(), 0, 0, SIZE, memory.add(SIZE))));
    second.is(Race, READ, &["host memory"]);
    r.is_right();

    // Nor does a command on it count as a write of what lies above.
    let (_, sent) =
        placed(enqueue!(clEnqueueWriteBuffer(r.a, r.filled(), 0, 0, SIZE, memory.add(SIZE))));
    enqueue!(clEnqueueReadImage(r.a, image, 0, origin, region, 0, 0, host()));
    memory.add(SIZE).write_bytes(9, SIZE);
    seen(s.finish()).at(&sent).is(Race, WRITE, &["changed"]);
}
