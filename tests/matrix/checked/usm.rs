//! `cl_intel_unified_shared_memory`.

use super::{svm::ints, REFUSED};
use crate::session::{pointer, Session};
use kit::{drivers::Fault, guarded};
use libopencl_sys::checked::{self as cl, Table};
use libopencl_sys::{ext::IntelUnifiedSharedMemory, *};
use std::ptr::{null, null_mut};

type Usm = Table<IntelUnifiedSharedMemory>;

/// The table, and a host, a device and a shared allocation. Each holds 1, 2, 3, 4.
pub unsafe fn allocate(s: &Session) -> (Usm, [*mut [u8]; 3]) {
    let usm = IntelUnifiedSharedMemory::load(s.platform).unwrap().checked();
    let memories = [
        usm.clHostMemAllocINTEL(s.context, &[], 16, 0),
        usm.clDeviceMemAllocINTEL(s.context, s.device, &[0], 16, 0),
        usm.clSharedMemAllocINTEL(s.context, s.device, &[], 16, 64),
    ]
    .map(Result::unwrap);
    for memory in memories {
        usm.clEnqueueMemcpyINTEL(s.queue, true, memory, guarded(&[1, 2, 3, 4]), &[], None).unwrap();
    }
    (usm, memories)
}

unsafe fn content(s: &Session, usm: Usm, memory: *mut [u8]) -> &'static [cl_int] {
    let copy = guarded(&[0; 4]);
    assert_eq!(usm.clEnqueueMemcpyINTEL(s.queue, true, &mut copy[1..], memory, &[], None), REFUSED);
    usm.clEnqueueMemcpyINTEL(s.queue, true, copy, memory, &[], None).unwrap();
    copy
}

pub unsafe fn a_kernel_uses_host_device_and_shared_memory(s: &Session) {
    let ((usm, memories), kernel) = (allocate(s), s.step_kernel(s.buffer(&[0; 4])));
    let kinds = [CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL];
    for (memory, kind) in memories.into_iter().zip(kinds) {
        assert_eq!(usm.info::<CL_MEM_ALLOC_TYPE_INTEL>((s.context, memory.cast())), Ok(kind));
        let size = usm.clGetMemAllocInfoINTEL(s.context, memory.cast(), CL_MEM_ALLOC_SIZE_INTEL);
        assert_eq!(size, Ok(memory.len()));
        usm.clSetKernelArgMemPointerINTEL(kernel, 0, memory.cast()).unwrap();
        let (key, flag) = (CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, guarded(&[CL_TRUE]));
        cl::clSetKernelExecInfo(kernel, key, &flag[0]).unwrap();
        cl::clEnqueueNDRangeKernel(s.queue, kernel, None, &[4], None, &[], None).unwrap();
        assert_eq!(content(s, usm, memory), [3, 5, 7, 9]);
    }
    let [host, _, shared] = memories;
    usm.clMemFreeINTEL(s.context, host.cast()).unwrap();
    usm.clMemBlockingFreeINTEL(s.context, shared.cast()).unwrap();
    for freed in [host, shared] {
        let kind = usm.info::<CL_MEM_ALLOC_TYPE_INTEL>((s.context, freed.cast()));
        assert_eq!(kind, Ok(CL_MEM_TYPE_UNKNOWN_INTEL));
    }
}

pub unsafe fn fills_and_copies_touch_exactly_their_slices(s: &Session) {
    let (usm, memories) = allocate(s);
    let has_memset = usm.raw().provides("clEnqueueMemsetINTEL");
    for memory in memories {
        usm.clEnqueueMemFillINTEL(s.queue, ints(memory, 3), guarded(&[7]), &[], None).unwrap();
        let set = usm.clEnqueueMemsetINTEL(s.queue, ints(memory, 1), 0xFF, &[], None);
        let expected = match has_memset {
            true => (Ok(()), &[-1, 7, 7, 4][..]),
            false => (Err(Error(CL_INVALID_OPERATION)), &[7, 7, 7, 4][..]),
        };
        assert_eq!((set, content(s, usm, memory)), expected);
    }
}

/// A driver may refuse memory that is not its own, as it then does a raw call.
pub unsafe fn a_fill_of_the_hosts_own_memory_stays_inside_it(s: &Session) {
    let usm = IntelUnifiedSharedMemory::load(s.platform).unwrap().checked();
    // The first has room behind it, so that a crash there is no overrun.
    for (length, room) in [(4, 4096), (4, 0), (3, 0), (1, 0)] {
        eprintln!("{length} ints, with room for {room} more");
        let memory = &mut guarded(&vec![0; length + room])[..length];
        let outcome = usm.clEnqueueMemFillINTEL(s.queue, memory, &[7, 7], &[], None);
        s.finish();
        assert_eq!(memory, vec![if outcome.is_ok() { 7 } else { 0 }; length]);
        let (target, pattern) = (memory.as_mut_ptr().cast(), pointer(&[7, 7]));
        let raw = || {
            usm.raw().clEnqueueMemFillINTEL(s.queue, target, pattern, 8, 16, 0, null(), null_mut())
        };
        assert_eq!(outcome, if length == 4 { check(raw()) } else { REFUSED });
        s.finish();
    }
    let own = usm.clHostMemAllocINTEL(s.context, &[], 16, 0).unwrap();
    usm.clEnqueueMemFillINTEL(s.queue, own, &[7, 8], &[], None).unwrap();
    assert_eq!(content(s, usm, own), [7, 8, 7, 8]);
}

pub unsafe fn migration_and_advice_keep_the_data(s: &Session) {
    let (usm, [.., shared]) = allocate(s);
    usm.clEnqueueMigrateMemINTEL(s.queue, shared, CL_MIGRATE_MEM_OBJECT_HOST, &[], None).unwrap();
    let advice = if s.driver.has(Fault::RefusesUsmAdviceZero) { 0x4208 } else { 0 };
    usm.clEnqueueMemAdviseINTEL(s.queue, shared, advice, &[], None).unwrap();
    assert_eq!(content(s, usm, shared), [1, 2, 3, 4]);
}
