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
