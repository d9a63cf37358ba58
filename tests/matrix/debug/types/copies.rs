//! The private copy does no harm.

use super::*;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::channel;

pub unsafe fn the_copy_does_not_show(s: &Session) {
    static HEARD: AtomicUsize = AtomicUsize::new(0);
    let hear = |_: &CStr, _: &[u8]| _ = HEARD.fetch_add(1, SeqCst);
    let with_callback = cl::clCreateContext(&[], &[s.device], Some(hear)).unwrap();
    let sources = [
        (s.context, "kernel void k(real r) {}"),
        (with_callback, "kernel void k(real r) {}"),
        (with_callback, "struct hidden; kernel void k(real r, global struct hidden *h) {}"),
    ];
    let hasher = RandomState::new();
    for (context, source) in sources {
        let program = program(context, source, TOLD);
        let k = kernel(program, c"k");
        let state = || {
            let texts = [
                cl::info::<CL_PROGRAM_SOURCE>(program),
                cl::info::<CL_PROGRAM_KERNEL_NAMES>(program),
                cl::info::<CL_PROGRAM_BUILD_OPTIONS>((program, s.device)),
                cl::info::<CL_PROGRAM_BUILD_LOG>((program, s.device)),
            ];
            let counts = [
                cl::info::<CL_CONTEXT_REFERENCE_COUNT>(context),
                cl::info::<CL_PROGRAM_REFERENCE_COUNT>(program),
            ];
            let binaries = cl::info::<CL_PROGRAM_BINARIES>(program).unwrap();
            let binaries = hasher.hash_one(binaries);
            (texts.map(Result::unwrap), counts.map(Result::unwrap), binaries, HEARD.load(SeqCst))
        };
        let before = state();
        seen(cl::clSetKernelArg(k, 0, &2).unwrap()).is(Argument, SET, &["`real` is `float`"]);
        assert_eq!(state(), before, "{source}");
    }
}

pub unsafe fn the_copy_makes_no_compiler_print(s: &Session) {
    // Standard error is the test's log.
    let printed = || std::fs::read_to_string("/proc/self/fd/2").unwrap();
    let sources = [
        "typedef struct hidden handle; typedef void nothing;
        kernel void k(real r, global handle *h, global struct hidden *again, global nothing *n) {}",
        "kernel void none() {} kernel void k(real r) { none(); }",
    ];
    // NVIDIA tells no types beside a kernel without arguments that is called.
    for source in sources.into_iter().take(if s.driver.name == "nvidia" { 1 } else { 2 }) {
        let (k, before) = (kernel(program(s.context, source, UNTOLD), c"k"), printed());
        let reports = seen(cl::clSetKernelArg(k, 0, &2).unwrap());
        assert_eq!(printed(), before);
        reports.is(Argument, SET, &["`real` is `float`"]);
    }
}

pub unsafe fn a_callback_builds_no_copy(s: &Session) {
    let k = Sendable::new(kernel(program(s.context, "kernel void k(real r) {}", UNTOLD), c"k"));
    let set_in_a_callback = || {
        let (sender, receiver) = channel();
        let (buffer, mut event) = (s.buffer(&[0; 4]), std::ptr::null_mut());
        // Oclgrind runs a command only when it is waited for, and the others behind the gate.
        let gate = Vec::from_iter((s.driver.name != "oclgrind").then(|| s.user_event()));
        cl::clEnqueueFillBuffer(s.queue, buffer, &0, 0, 16, &gate, Some(&mut event)).unwrap();
        let set = move |_, _| sender.send(seen(cl::clSetKernelArg(k.get(), 0, &2))).unwrap();
        cl::clSetEventCallback(event, CL_COMPLETE, set).unwrap();
        for gate in gate {
            cl::clSetUserEventStatus(gate, CL_COMPLETE).unwrap();
        }
        s.finish();
        receiver.recv().unwrap()
    };
    set_in_a_callback().is_nothing();
    seen(cl::clSetKernelArg(k.get(), 0, &2)).is(Argument, SET, &["`real r`"]);
    set_in_a_callback().is(Argument, SET, &["`real r`"]);
}

pub unsafe fn a_thread_with_a_small_stack_gets_its_report(s: &Session) {
    let k = Sendable::new(kernel(program(s.context, "kernel void k(real r) {}", UNTOLD), c"k"));
    let set = move || seen(cl::clSetKernelArg(k.get(), 0, &2));
    let thread = std::thread::Builder::new().stack_size(96 << 10).spawn(set).unwrap();
    thread.join().unwrap().is(Argument, SET, &["`real` is `float`"]);
}
