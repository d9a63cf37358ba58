//! A device with a context and a queue, and shorthands that panic on failure. Each scenario has a
//! process to itself, so it releases only what it is about.

use kit::drivers::Driver;
use libopencl_sys::*;
use std::ffi::{c_void, CStr};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

pub struct Session {
    pub driver: &'static Driver,
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
}

unsafe impl Sync for Session {}

impl Session {
    pub unsafe fn open(driver: &'static Driver) -> Self {
        let (mut platforms, mut count) = ([null_mut(); 8], 0);
        ok(clGetPlatformIDs(8, platforms.as_mut_ptr(), &mut count));
        let is_it = |&platform: &_| {
            text(clGetPlatformInfo, platform, CL_PLATFORM_NAME).contains(driver.platform)
        };
        let platform =
            platforms.into_iter().take(count as usize).find(is_it).expect("the driver's platform");
        let mut device = null_mut();
        ok(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()));
        let context =
            create(|status| clCreateContext(null(), 1, &device, None, null_mut(), status));
        Self {
            driver,
            platform,
            device,
            context,
            queue: queue::create(context, device, false).unwrap(),
        }
    }

    pub unsafe fn buffer<T: Copy>(&self, content: &[T]) -> cl_mem {
        let (flags, host) = (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, content.as_ptr().cast_mut());
        create(|status| {
            clCreateBuffer(self.context, flags, size_of_val(content), host.cast(), status)
        })
    }

    /// A buffer's whole content, read without the helpers.
    pub unsafe fn content<T: Copy + Default>(&self, buffer: cl_mem) -> Vec<T> {
        let size: usize = info(clGetMemObjectInfo, buffer, CL_MEM_SIZE);
        let mut content = vec![T::default(); size / size_of::<T>()];
        ok(clEnqueueReadBuffer(
            self.queue,
            buffer,
            CL_BLOCKING,
            0,
            size,
            content.as_mut_ptr().cast(),
            0,
            null(),
            null_mut(),
        ));
        content
    }

    /// Builds the kernel named `k`.
    pub unsafe fn kernel(&self, source: &CStr) -> cl_kernel {
        self.kernel_of(create(|status| {
            clCreateProgramWithSource(self.context, 1, &mut source.as_ptr(), null(), status)
        }))
    }

    pub unsafe fn kernel_of(&self, program: cl_program) -> cl_kernel {
        ok(clBuildProgram(
            program,
            1,
            &self.device,
            c"-cl-kernel-arg-info".as_ptr(),
            None,
            null_mut(),
        ));
        create(|status| clCreateKernel(program, c"k".as_ptr(), status))
    }

    /// A kernel that turns each `x` in `buffer` into `2x + 1`.
    pub unsafe fn step_kernel(&self, buffer: cl_mem) -> cl_kernel {
        let kernel = self.kernel(
            c"kernel void k(global int *v) { size_t i = get_global_id(0); v[i] = 2 * v[i] + 1; }",
        );
        set_argument(kernel, 0, &buffer);
        kernel
    }

    pub unsafe fn user_event(&self) -> cl_event {
        create(|status| clCreateUserEvent(self.context, status))
    }

    pub unsafe fn finish(&self) {
        ok(clFinish(self.queue));
    }
}

#[track_caller]
pub fn ok(status: cl_int) {
    assert_eq!(check(status), Ok(()));
}

/// Calls a function that reports through `errcode_ret`.
#[track_caller]
pub fn create<T>(call: impl FnOnce(*mut cl_int) -> *mut T) -> *mut T {
    let mut status = CL_OUT_OF_RESOURCES;
    let object = call(&mut status);
    ok(status);
    assert!(!object.is_null());
    object
}

/// The status that `call` fails with.
#[track_caller]
pub fn refusal<T>(call: impl FnOnce(*mut cl_int) -> *mut T) -> Error {
    let mut status = CL_SUCCESS;
    assert!(call(&mut status).is_null(), "it was created");
    Error(status)
}

/// The type of the event that `enqueue` makes, once it has completed.
#[track_caller]
pub unsafe fn command_type(enqueue: impl FnOnce(&mut cl_event) -> cl_int) -> cl_command_type {
    let mut event = null_mut();
    ok(enqueue(&mut event));
    ok(clWaitForEvents(1, &event));
    info(clGetEventInfo, event, CL_EVENT_COMMAND_TYPE)
}

pub unsafe fn status_of(event: cl_event) -> cl_int {
    info(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS)
}

type GetInfo<H> = unsafe extern "system" fn(H, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

#[track_caller]
pub unsafe fn info<H, T>(get: GetInfo<H>, handle: H, key: cl_uint) -> T {
    answer(|size, value, written| get(handle, key, size, value, written))
}

/// The answer to a query, which must have exactly the size of `T`.
#[track_caller]
pub unsafe fn answer<T>(ask: impl FnOnce(usize, *mut c_void, *mut usize) -> cl_int) -> T {
    let (mut value, mut written) = (std::mem::zeroed::<T>(), 0);
    ok(ask(size_of::<T>(), (&raw mut value).cast(), &mut written));
    assert_eq!(written, size_of::<T>());
    value
}

pub unsafe fn text<H>(get: GetInfo<H>, handle: H, key: cl_uint) -> String {
    let mut bytes = vec![0u8; 1 << 16];
    ok(get(handle, key, bytes.len(), bytes.as_mut_ptr().cast(), null_mut()));
    CStr::from_bytes_until_nul(&bytes).unwrap().to_str().unwrap().into()
}

#[track_caller]
pub unsafe fn set_argument<T>(kernel: cl_kernel, index: cl_uint, value: &T) {
    ok(clSetKernelArg(kernel, index, size_of::<T>(), pointer(value)));
}

pub fn pointer<T: ?Sized>(value: &T) -> *const c_void {
    std::ptr::from_ref(value).cast()
}

/// Callbacks may come on a driver's thread, even after `clFinish` has returned.
#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(20), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Gives a command that should be held back the time to run if it is not.
pub fn pause() {
    std::thread::sleep(Duration::from_millis(100));
}
