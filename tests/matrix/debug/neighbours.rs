//! Beside another library, whose calls the mode does not see.

use super::*;
use libopencl_sys::debug::{leaks, Kind};
use std::ptr::null_mut;

unsafe fn foreign_buffer(s: &Session) -> cl_mem {
    behind_the_crate(s).clCreateBuffer.unwrap()(s.context, 0, 4, null_mut(), &mut 0)
}

/// A program that is right, since the other library waits, retains and releases. Gives its reports.
unsafe fn rely_on_the_other(s: &Session) -> Vec<Kind> {
    let (other, buffer, mut values) = (behind_the_crate(s), s.buffer(&[0; 4]), vec![1; 4]);
    queue::enqueue_write(s.queue, buffer, 0, &values[..], false, &[], None).unwrap();
    other.clFinish.unwrap()(s.queue);
    values.fill(2);
    s.finish();

    other.clRetainMemObject.unwrap()(buffer);
    cl::release(buffer).unwrap();
    cl::info::<CL_MEM_SIZE>(buffer).unwrap();

    other.clReleaseMemObject.unwrap()(cl::clCreateBuffer(s.context, 0, 4).unwrap());
    let leaked = leaks().into_iter().filter(|leak| leak.function() == "clCreateBuffer");
    seen(()).reports.into_iter().chain(leaked).map(|report| report.kind()).collect()
}

pub unsafe fn a_foreign_object_ends_the_sure_reports(s: &Session) {
    listen();
    assert_eq!(rely_on_the_other(s), [Kind::Race, Kind::Released, Kind::Leak]);
    // At an address that the record does not know.
    let foreign = behind_the_crate(s).clCreateUserEvent.unwrap()(s.context, &mut 0);
    cl::clSetUserEventStatus(foreign, CL_COMPLETE).unwrap();
    assert_eq!(rely_on_the_other(s), []);
    // What one call shows is still sure.
    seen(cl::clCreateBuffer(s.context, 0, 0)).is_failure("clCreateBuffer", &[]);
}

pub unsafe fn a_foreign_buffer_may_be_passed_as_a_number(s: &Session) {
    let (kernel, _) = scale(s);
    seen(cl::clSetKernelArg(kernel, 0, &(foreign_buffer(s) as usize)).unwrap()).is_nothing();
    assert_eq!(rely_on_the_other(s), []);
}

pub mod strict {
    use super::*;

    pub unsafe fn a_foreign_object_leaves_suspicions(s: &Session) {
        listen();
        cl::retain(foreign_buffer(s)).unwrap();
        assert_eq!(rely_on_the_other(s), [Kind::Suspicion; 3]);
    }
}
