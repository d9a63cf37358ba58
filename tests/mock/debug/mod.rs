//! Feature `debug` stays safe where it is needed most, and keeps its record right.

pub mod host;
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
use std::io::{Seek, SeekFrom};
use std::os::fd::AsFd;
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

/// A context that the mode has seen made. The driver makes its objects at the address of that handle.
unsafe fn known_context(mock: &Mock, index: usize) -> cl_context {
    cl::clCreateContext(&[], &[mock.handle(index)], None).unwrap()
}

/// A buffer at the address of that handle, and nothing else.
#[collapse_debuginfo(yes)]
macro_rules! lone_buffer {
    ($mock:expr, $index:expr) => {{
        let context = known_context($mock, $index);
        let buffer = cl::clCreateBuffer(context, 0, 4).unwrap();
        cl::release(context).map(|()| buffer).unwrap()
    }};
}
use lone_buffer;

/// What a copy of this process prints that does `work`, and must neither hang nor crash.
#[track_caller]
unsafe fn printed<T>(work: impl FnOnce() -> T) -> String {
    // The mode keeps the standard error that it found at its start, which is the test's log.
    let mut log = std::fs::File::from(std::io::stderr().as_fd().try_clone_to_owned().unwrap());
    let start = log.stream_position().unwrap();
    let status = kit::forked(|| {
        libc::alarm(30);
        work()
    });
    let text =
        String::from_utf8_lossy(&std::fs::read("/proc/self/fd/2").unwrap()[start as usize..])
            .into_owned();
    log.set_len(start).and_then(|()| log.seek(SeekFrom::Start(start))).unwrap();
    assert!(status.success(), "{status}\n{text}");
    text
}
