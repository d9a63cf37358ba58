//! What is still held, and what is freed twice.

use super::*;
use libopencl_sys::debug::{leaks, Kind};
use std::ptr::null_mut;

/// Those that `function` has made, each without its stack.
fn made_by(function: &str) -> Vec<String> {
    let made = leaks().into_iter().filter(|leak| leak.function() == function);
    let made = made.inspect(|leak| assert_eq!(leak.kind(), Kind::Leak));
    made.map(|leak| Vec::from_iter(leak.to_string().lines().take(2)).join("\n")).collect()
}

#[track_caller]
fn assert_leaks(function: &str, expected: &[(&str, &str)]) {
    let found = made_by(function);
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (what, place) in expected {
        let start = format!("OpenCL: {what}\n  made by {function} at ");
        let is_it = |leak: &String| leak.starts_with(&start) && leak.ends_with(place);
        assert!(found.iter().any(is_it), "no {what} at {place} in {found:#?}");
    }
}

pub unsafe fn leaks_are_counted_by_function_and_place(s: &Session) {
    const WRITE: &str = "clEnqueueWriteBuffer";
    let (buffer, q, mut events) = (s.buffer(&[0]), s.queue, [null_mut(); 50]);
    let write = |event| placed(queue::enqueue_write(q, buffer, 0, &[1], true, &[], Some(event))).1;
    // Two stacks lead to these same lines.
    let (first, rest) = events.split_first_mut().unwrap();
    let (many, mut last) = ([write(first), rest.iter_mut().map(write).last().unwrap()], null_mut());
    let (_, one) = placed(cl::clEnqueueWriteBuffer(q, buffer, true, 0, &[1], &[], Some(&mut last)));
    let single = ("1 event was never released", &*one);
    assert_leaks(WRITE, &[("50 events were never released", &many[0]), single]);

    cl::clRetainEvent(last).unwrap();
    events.into_iter().chain([last]).for_each(|event| cl::clReleaseEvent(event).unwrap());
    assert_leaks(WRITE, &[single]);
    cl::clReleaseEvent(last).unwrap();
    let functions = Vec::from_iter(leaks().iter().map(|leak| leak.function()));
    assert_eq!(functions.len(), 3, "{functions:?}");
    for function in ["clCreateContext", "clCreateCommandQueue", "clCreateBuffer"] {
        assert!(functions.contains(&function), "{functions:?}");
    }
}

pub unsafe fn svm_memory_leaks_until_it_is_freed(s: &Session) {
    listen();
    let allocate = || placed(clSVMAlloc(s.context, CL_MEM_READ_WRITE, 64, 0));
    let [(a, made), (b, _)] = [allocate(), allocate()];
    assert_leaks("clSVMAlloc", &[("2 allocations were never freed", &made)]);
    cl::clSVMFree(s.context, a);
    let (_, freed) = placed(cl::clEnqueueSVMFree(s.queue, &[b], &[], None).unwrap());
    seen(s.finish()).is_nothing();
    assert_leaks("clSVMAlloc", &[]);
    // Without a context, the ICD loader keeps the second free from the driver.
    let parts = ["an allocation that was already freed", &made, "by clEnqueueSVMFree at", &freed];
    seen(clSVMFree(null_mut(), b)).is(Kind::Released, "clSVMFree", &parts);
    seen(clSVMAlloc(s.context, CL_MEM_READ_WRITE, 0, 0)).is_failure("clSVMAlloc", &["gave null"]);
}

pub unsafe fn usm_memory_leaks_until_it_is_freed(s: &Session) {
    listen();
    let usm = ext::IntelUnifiedSharedMemory::load(s.platform).unwrap().checked();
    let (memory, made) = placed(usm.clHostMemAllocINTEL(s.context, &[], 64, 0).unwrap().cast());
    assert_leaks("clHostMemAllocINTEL", &[("1 allocation was never freed", &made)]);
    let (_, freed) = placed(usm.clMemBlockingFreeINTEL(s.context, memory).unwrap());
    assert_leaks("clHostMemAllocINTEL", &[]);
    let parts = ["`ptr` is an allocation that was already freed", &made, &freed];
    seen(usm.clMemFreeINTEL(s.context, memory)).is(Kind::Released, "clMemFreeINTEL", &parts);
}
