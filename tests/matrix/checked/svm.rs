//! Shared virtual memory, of the coarse kind that every driver with SVM has.

use super::{callbacks::received, REFUSED};
use crate::session::{eventually, Session};
use kit::guarded;
use libopencl_sys::{checked as cl, *};
use std::ptr::{null_mut, slice_from_raw_parts_mut};

/// The first `count` ints of an allocation.
pub fn ints(memory: *mut [u8], count: usize) -> *mut [cl_int] {
    assert!(4 * count <= memory.len());
    slice_from_raw_parts_mut(memory.cast(), count)
}

/// An allocation that holds 1, 2, 3, 4.
pub unsafe fn allocate(s: &Session) -> *mut [u8] {
    let memory = cl::clSVMAlloc(s.context, CL_MEM_READ_WRITE, 16, 0).unwrap();
    assert_eq!(memory.len(), 16);
    cl::clEnqueueSVMMemcpy(s.queue, true, memory, guarded(&[1, 2, 3, 4]), &[], None).unwrap();
    memory
}

pub unsafe fn content(s: &Session, memory: *mut [u8]) -> &'static [cl_int] {
    let copy = guarded(&[0; 4]);
    assert_eq!(cl::clEnqueueSVMMemcpy(s.queue, true, &mut copy[1..], memory, &[], None), REFUSED);
    cl::clEnqueueSVMMemcpy(s.queue, true, copy, memory, &[], None).unwrap();
    copy
}

pub unsafe fn memory_is_filled_copied_mapped_and_computed_on(s: &Session) {
    let memory = allocate(s);
    cl::clEnqueueSVMMemFill(s.queue, ints(memory, 2), &guarded(&[10])[0], &[], None).unwrap();
    cl::clEnqueueSVMMap(s.queue, true, CL_MAP_READ | CL_MAP_WRITE, memory, &[], None).unwrap();
    assert_eq!(*ints(memory, 4), [10, 10, 3, 4]);
    (*ints(memory, 4))[1] = 20;
    cl::clEnqueueSVMUnmap(s.queue, memory.cast(), &[], None).unwrap();
    let kernel = s.step_kernel(s.buffer(&[0; 4]));
    cl::clSetKernelArgSVMPointer(kernel, 0, memory.cast()).unwrap();
    cl::clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, &[memory.cast::<u8>()]).unwrap();
    cl::clEnqueueNDRangeKernel(s.queue, kernel, None, &[4], None, &[], None).unwrap();
    assert_eq!(content(s, memory), [21, 41, 7, 9]);
    cl::clSVMFree(s.context, memory.cast());
    let nothing = cl::clSVMAlloc(s.context, CL_MEM_READ_WRITE, 0, 0);
    assert_eq!(nothing, Err(Error(CL_MEM_OBJECT_ALLOCATION_FAILURE)));
}

pub unsafe fn migration_keeps_the_data(s: &Session) {
    let memory = allocate(s);
    for sizes in [&[][..], &[8]] {
        cl::clEnqueueSVMMigrateMem(s.queue, &[memory as *const _], sizes, 0, &[], None).unwrap();
        assert_eq!(content(s, memory), [1, 2, 3, 4]);
    }
}

/// The bytes of this process's address space.
fn address_space() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let size = status.lines().find_map(|line| line.strip_prefix("VmSize:")?.strip_suffix("kB"));
    size.unwrap().trim().parse::<usize>().unwrap() << 10
}

pub unsafe fn the_queue_frees_memory(s: &Session) {
    // So large that the system gets it back.
    const SIZE: usize = 96 << 20;
    let free = |size| {
        let pointers = [(); 2].map(|()| cl::clSVMAlloc(s.context, 0, size, 0).unwrap().cast());
        let (before, mut event) = (address_space(), null_mut());
        cl::clEnqueueSVMFree(s.queue, guarded(&pointers), &[], Some(&mut event)).unwrap();
        cl::clWaitForEvents(&[event]).unwrap();
        assert_eq!(cl::info::<CL_EVENT_COMMAND_TYPE>(event), Ok(CL_COMMAND_SVM_FREE));
        before
    };
    // The driver's threads take address space of their own as they start.
    free(16);
    let before = free(SIZE);
    eventually(|| address_space() < before - SIZE);
}

pub unsafe fn a_closure_frees_memory(s: &Session) {
    let pointers = [allocate(s).cast(), allocate(s).cast()];
    let (context, (sender, receiver)) = (Sendable::new(s.context), std::sync::mpsc::channel());
    let gate = cl::clCreateUserEvent(s.context).unwrap();
    let free = move |queue, pointers: &[_]| {
        for &pointer in pointers {
            cl::clSVMFree(context.get(), pointer);
            sender.send((queue as usize, pointer as usize)).unwrap();
        }
    };
    let list = guarded(&pointers);
    cl::enqueue_svm_free_with(s.queue, list, free, &[gate], None).unwrap();
    // The list is only borrowed for the call.
    list.fill(null_mut());
    cl::clSetUserEventStatus(gate, CL_COMPLETE).unwrap();
    cl::clFinish(s.queue).unwrap();
    assert_eq!(received(receiver), pointers.map(|pointer| (s.queue as usize, pointer as usize)));
}
