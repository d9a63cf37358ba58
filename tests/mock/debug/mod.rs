//! Feature `debug` stays safe where it is needed most, and keeps its record right.

pub mod places;
pub mod record;
pub mod reporters;
pub mod safety;
#[allow(dead_code)]
#[path = "../../matrix/debug/seen.rs"]
mod seen;
pub mod survival;

use crate::control::*;
use libopencl_sys::debug::{self, Kind};
use libopencl_sys::{checked as cl, *};
use seen::*;
use std::os::fd::AsRawFd;
use std::ptr::{null, null_mut};

/// One address that the record knows as each kind of object, since the driver makes each object of
/// the one before.
#[derive(Clone, Copy)]
struct Objects {
    context: cl_context,
    queue: cl_command_queue,
    program: cl_program,
    kernel: cl_kernel,
    buffer: cl_mem,
}

impl Objects {
    /// Also starts to listen.
    unsafe fn new(mock: &Mock, device: cl_device_id) -> Self {
        listen();
        assert_eq!(cl::clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_ALL), Ok(vec![device]));
        let context = cl::clCreateContext(&[], &[device], None).unwrap();
        let program = cl::clCreateProgramWithSource(context, &["source"]).unwrap();
        Self {
            context,
            queue: queue::create(context, device, false).unwrap(),
            program,
            kernel: cl::clCreateKernel(program, c"k").unwrap(),
            buffer: cl::clCreateBuffer(context, 0, 16).unwrap(),
        }
    }
}

/// What a copy of this process prints that does `work`, and must neither hang nor crash.
#[track_caller]
unsafe fn printed<T>(work: impl FnOnce() -> T) -> String {
    let path = kit::scratch().join("printed");
    let file = std::fs::File::create(&path).unwrap();
    let status = kit::forked(|| {
        libc::alarm(30);
        libc::dup2(file.as_raw_fd(), libc::STDERR_FILENO);
        work()
    });
    let text = std::fs::read_to_string(path).unwrap();
    assert!(status.success(), "{status}\n{text}");
    text
}
