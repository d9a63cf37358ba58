//! Who waits for whom while a platform starts its devices. A gate in the driver holds one thread,
//! and a call that waits for that one fails when its patience ends.

use super::*;
use libopencl_sys::checked as cl;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

static IS_SHUT: AtomicBool = AtomicBool::new(false);
static HELD: AtomicUsize = AtomicUsize::new(0);

thread_local!(static STOPS_AT_GATE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

extern "C" fn gate() {
    if STOPS_AT_GATE.get() && IS_SHUT.load(SeqCst) {
        HELD.fetch_add(1, SeqCst);
        while IS_SHUT.load(SeqCst) {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Runs `work` while another thread is inside the driver with `held`.
unsafe fn beside<T>(mock: &Mock, held: impl FnOnce() + Send, work: impl FnOnce() -> T) -> T {
    *control::<*mut extern "C" fn()>(mock.platform, c"mock_gate") = gate;
    IS_SHUT.store(true, SeqCst);
    thread::scope(|scope| {
        scope.spawn(|| {
            STOPS_AT_GATE.set(true);
            held()
        });
        while HELD.swap(0, SeqCst) == 0 {
            thread::sleep(Duration::from_millis(1));
        }
        let result = work();
        IS_SHUT.store(false, SeqCst);
        result
    })
}

fn listing(platform: cl_platform_id) -> impl FnOnce() + Send {
    let platform = Sendable::new(platform);
    move || unsafe { _ = cl::clGetDeviceIDs(platform.get(), CL_DEVICE_TYPE_ALL) }
}

unsafe fn context(platform: cl_platform_id, kind: cl_device_type) -> Result<cl_context, Error> {
    let properties = [CL_CONTEXT_PLATFORM, platform as _];
    cl::clCreateContextFromType(if platform.is_null() { &[] } else { &properties }, kind, None)
}

const NOT_YET: Error = Error(CL_DEVICE_NOT_AVAILABLE);

pub unsafe fn a_thread_waits_for_its_platforms_start_but_not_for_ever(mock: &Mock) {
    // Having said "none" is no start.
    for none in [failure(CL_DEVICE_NOT_FOUND), bytes([])] {
        mock.script(mock.platform, CL_DEVICE_TYPE_ALL, &[none]);
        assert_eq!(cl::clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_ALL), Ok(vec![]));
    }
    let platform = Sendable::new(mock.platform);
    let calls: [&(dyn Fn() -> _ + Sync); 3] = [
        &|| cl::clGetDeviceIDs(platform.get(), CL_DEVICE_TYPE_GPU).map(drop),
        &|| context(platform.get(), CL_DEVICE_TYPE_GPU).map(drop),
        &|| context(null_mut(), CL_DEVICE_TYPE_GPU).map(drop),
    ];
    let outcomes = beside(mock, listing(mock.platform), || {
        thread::scope(|scope| calls.map(|call| scope.spawn(call)).map(|it| it.join().unwrap()))
    });
    assert_eq!(outcomes, [Err(NOT_YET); 3]);
}

pub unsafe fn a_platform_does_not_wait_for_another(mock: &Mock) {
    let other = cl::clGetPlatformIDs().unwrap()[1];
    let outcomes = beside(mock, listing(mock.platform), || {
        (cl::clGetDeviceIDs(other, CL_DEVICE_TYPE_ALL), context(other, CL_DEVICE_TYPE_ALL))
    });
    assert_eq!(outcomes, (Ok(vec![]), Err(Error(CL_DEVICE_NOT_FOUND))));
}

pub unsafe fn nobody_waits_for_a_platform_that_has_given_devices(mock: &Mock) {
    mock.devices([""]);
    context(mock.platform, CL_DEVICE_TYPE_ALL).unwrap();
    let platform = Sendable::new(mock.platform);
    let held = move || _ = context(platform.get(), CL_DEVICE_TYPE_ALL);
    let outcomes = beside(mock, held, || {
        let devices = cl::clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_GPU);
        (devices, context(null_mut(), CL_DEVICE_TYPE_GPU))
    });
    assert_eq!(outcomes, (Ok(vec![]), Err(Error(CL_DEVICE_NOT_FOUND))));
}

pub unsafe fn a_forked_child_does_not_wait_for_its_parents_thread(mock: &Mock) {
    let list = || assert_eq!(cl::clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_ALL), Ok(vec![]));
    let child = beside(mock, listing(mock.platform), || kit::forked(list));
    // To valgrind, the child has leaked the memory of the thread that it lacks.
    assert!(matches!(child.code(), Some(0 | 99)), "{child}");
}
