//! Feature `debug` stays safe where it is needed most, and keeps its record right.

pub mod record;
pub mod reporters;
pub mod safety;
#[path = "../../matrix/debug/seen.rs"]
mod seen;

use crate::control::*;
use libopencl_sys::debug::{self, Kind};
use libopencl_sys::{checked as cl, *};
use seen::*;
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
