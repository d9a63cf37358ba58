//! Shorthands for commands that do not block. Each gives its event, and counts as the line that uses it.

pub(super) use super::super::{behind_the_crate, is_reported_first, seen::*};
pub(super) use crate::session::*;
pub(super) use libopencl_sys::debug::Kind::*;
pub(super) use libopencl_sys::{checked as cl, *};
pub(super) use std::ffi::c_void;
pub(super) use std::ptr::{null, null_mut};

/// The bytes of each buffer and allocation.
pub const SIZE: usize = 256;
pub const READ: &str = "clEnqueueReadBuffer";
pub const WRITE: &str = "clEnqueueWriteBuffer";
pub const LAUNCH: &str = "clEnqueueNDRangeKernel";

/// A call that has a place for its event as the last argument, which is left out.
#[collapse_debuginfo(yes)]
macro_rules! enqueue {
    ($($function:ident).+($($argument:expr),*) $(after $wait:expr)?) => {{
        let (mut event, waits): (cl_event, &[cl_event]) = (null_mut(), &[$($wait)?]);
        let list = if waits.is_empty() { null() } else { waits.as_ptr() };
        ok($($function).+($($argument,)* waits.len() as _, list, &mut event));
        event
    }};
}

#[collapse_debuginfo(yes)]
macro_rules! launch {
    ($queue:expr, $kernel:expr $(, after $wait:expr)?) => {
        enqueue!(clEnqueueNDRangeKernel($queue, $kernel, 1, null(), &1, null()) $(after $wait)?)
    };
}

/// Into memory of its own.
#[collapse_debuginfo(yes)]
macro_rules! download {
    ($queue:expr, $buffer:expr, $bytes:expr $(, after $wait:expr)?) => {
        enqueue!(clEnqueueReadBuffer($queue, $buffer, 0, $bytes.start, $bytes.len(), host()) $(after $wait)?)
    };
}

#[collapse_debuginfo(yes)]
macro_rules! upload {
    ($queue:expr, $buffer:expr, $bytes:expr $(, after $wait:expr)?) => {
        enqueue!(clEnqueueWriteBuffer($queue, $buffer, 0, $bytes.start, $bytes.len(), host()) $(after $wait)?)
    };
}

/// It blocks, and gives the pointer.
#[collapse_debuginfo(yes)]
macro_rules! map {
    ($queue:expr, $buffer:expr, $flags:expr, $bytes:expr) => {
        clEnqueueMapBuffer(
            $queue,
            $buffer,
            1,
            $flags,
            $bytes.start,
            $bytes.len(),
            0,
            null(),
            null_mut(),
            null_mut(),
        )
    };
}
pub(super) use {download, enqueue, launch, map, upload};

pub const ALL: std::ops::Range<usize> = 0..SIZE;
pub const LOW: std::ops::Range<usize> = 0..SIZE / 2;
pub const HIGH: std::ops::Range<usize> = SIZE / 2..SIZE;

/// Memory that is never freed.
pub fn host() -> *mut c_void {
    vec![0_u32; SIZE / 4].leak().as_mut_ptr().cast()
}

/// Built with no option, as most programs are.
const SOURCE: &std::ffi::CStr = c"
    kernel void k(global const int *in, global int *const out) { if (in && out) out[0] = in[0]; }";

pub struct Rig<'a> {
    s: &'a Session,
    pub a: cl_command_queue,
    pub b: cl_command_queue,
    program: std::cell::OnceCell<cl_program>,
}

impl<'a> Rig<'a> {
    /// Starts to listen, and makes a second queue.
    pub unsafe fn new(s: &'a Session) -> Self {
        listen();
        let b = queue::create(s.context, s.device, true).unwrap();
        Self { s, a: s.queue, b, program: Default::default() }
    }

    pub unsafe fn out_of_order(&self) -> cl_command_queue {
        let (s, flag) = (self.s, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        create(|status| clCreateCommandQueue(s.context, s.device, flag, status))
    }

    pub unsafe fn empty(&self, flags: cl_mem_flags) -> cl_mem {
        cl::clCreateBuffer(self.s.context, flags, SIZE).unwrap()
    }

    pub unsafe fn filled(&self) -> cl_mem {
        self.s.buffer(&[0_i32; SIZE / 4])
    }

    /// A kernel that has `input` for a pointer to `const`, and `output` for another. Each may be null.
    pub unsafe fn kernel(&self, input: cl_mem, output: cl_mem) -> cl_kernel {
        let program = self.program.get_or_init(|| build(self.s, SOURCE));
        let kernel = cl::clCreateKernel(*program, c"k").unwrap();
        set_argument(kernel, 0, &input);
        set_argument(kernel, 1, &output);
        kernel
    }

    pub unsafe fn reader(&self, buffer: cl_mem) -> cl_kernel {
        self.kernel(buffer, self.filled())
    }

    pub unsafe fn user(&self, buffer: cl_mem) -> cl_kernel {
        self.kernel(self.filled(), buffer)
    }

    /// Ends what is enqueued, which has had no report since the last look.
    #[track_caller]
    pub unsafe fn is_right(&self) {
        self.finish_unseen();
        seen(queue::finish(&[self.a, self.b]).unwrap()).is_nothing();
    }

    /// The commands really end, so that a mistake does no harm. The mode does not learn of it.
    pub unsafe fn finish_unseen(&self) {
        let driver = behind_the_crate(self.s);
        ok(clFlush(self.b));
        for queue in [self.a, self.b] {
            // rusticl finishes only what is not flushed yet.
            ok(driver.clEnqueueMarkerWithWaitList.unwrap()(queue, 0, null(), null_mut()));
            ok(driver.clFinish.unwrap()(queue));
        }
    }
}

pub unsafe fn build(s: &Session, source: &std::ffi::CStr) -> cl_program {
    let program = create(|status| {
        clCreateProgramWithSource(s.context, 1, &mut source.as_ptr(), null(), status)
    });
    ok(clBuildProgram(program, 1, &s.device, null(), None, null_mut()));
    program
}

pub unsafe fn part(buffer: cl_mem, bytes: std::ops::Range<usize>) -> cl_mem {
    let region = cl_buffer_region { origin: bytes.start, size: bytes.len() };
    create(|status| {
        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, pointer(&region), status)
    })
}
