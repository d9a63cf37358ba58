//! What a user's reporter may do.

use super::*;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

static CALLS: AtomicUsize = AtomicUsize::new(0);

pub unsafe fn a_reporter_may_call_opencl_and_fail_in_it(mock: &Mock) {
    let Objects { context, buffer, .. } = Objects::new(mock, mock.devices([""])[0]);
    let context = Sendable::new(context);
    debug::set_reporter(move |_| {
        cl::clCreateBuffer(context.get(), 0, 4).unwrap();
        assert_eq!(clFinish(null_mut()), CL_INVALID_COMMAND_QUEUE);
        assert!(!debug::leaks().is_empty());
        CALLS.fetch_add(1, SeqCst);
    });
    cl::release(buffer).unwrap();
    cl::release(buffer).unwrap();
    assert_eq!(cl::clFinish(null_mut()), Err(Error(CL_INVALID_COMMAND_QUEUE)));
    assert_eq!(CALLS.load(SeqCst), 2);
    listen();
}

pub unsafe fn a_reporter_may_panic_or_replace_itself(_: &Mock) {
    debug::set_reporter(|_| {
        if CALLS.fetch_add(1, SeqCst) == 1 {
            listen();
        }
        panic!("in the reporter");
    });
    assert_eq!([0; 2].map(|_| clFinish(null_mut())), [CL_INVALID_COMMAND_QUEUE; 2]);
    seen(clFinish(null_mut())).is_failure("clFinish", &[]);
    assert_eq!(CALLS.load(SeqCst), 2);
}

pub unsafe fn a_reporter_gets_more_than_three_reports_of_a_place(_: &Mock) {
    listen();
    assert_eq!(seen([0; 5].map(|_| clFinish(null_mut()))).reports.len(), 5);
}

pub unsafe fn a_callback_in_a_checked_call_has_reports_of_its_own(mock: &Mock) {
    listen();
    *control::<*mut bool>(mock.platform, c"mock_runs_at_once") = true;
    let callback = |_, _| {
        seen(cl::clFinish(null_mut())).is_failure("clFinish", &["is null"]);
        CALLS.fetch_add(1, SeqCst);
    };
    seen(cl::clSetEventCallback(mock.handle(0), CL_COMPLETE, callback)).is_nothing();
    assert_eq!(CALLS.load(SeqCst), 1);
}
