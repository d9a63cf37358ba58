//! Runs a kernel, and exits with the sum of its results or with an OpenCL error code.

#![no_std]
#![no_main]

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_char, c_void};
use core::ptr::{null, null_mut};
use libopencl_sys::*;

#[no_mangle]
extern "C" fn start() -> cl_int {
    unsafe { run() }.unwrap_or_else(|error| error.0)
}

unsafe fn run() -> Result<cl_int, Error> {
    let (mut platform, mut device, mut status) = (null_mut(), null_mut(), CL_SUCCESS);
    check(clGetPlatformIDs(1, &mut platform, null_mut()))?;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()))?;
    let context = clCreateContext(null(), 1, &device, None, null_mut(), &mut status);
    let queue = queue::create(context, device, false)?;
    let source =
        c"kernel void k(global int *v) { size_t i = get_global_id(0); v[i] = 2 * v[i] + 1; }";
    let program = clCreateProgramWithSource(context, 1, &mut source.as_ptr(), null(), &mut status);
    check(clBuildProgram(program, 1, &device, null(), None, null_mut()))?;
    let kernel = clCreateKernel(program, c"k".as_ptr(), &mut status);
    let mut values: [cl_int; 4] = [1, 2, 3, 4];
    let buffer =
        clCreateBuffer(context, CL_MEM_READ_WRITE, size_of_val(&values), null_mut(), &mut status);
    queue::write(queue, buffer, &values)?;
    check(clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast()))?;
    queue::enqueue_kernel(queue, kernel, &[4], None, &[], None)?;
    queue::read(queue, buffer, &mut values)?;
    Ok(values.iter().sum())
}

// The test reads the calling conventions of these in the compiler's output.

#[no_mangle]
unsafe extern "C" fn through_the_root(device: &cl_device_id) -> cl_context {
    clCreateContext(null(), 1, device, Some(on_context_error), null_mut(), null_mut())
}

#[no_mangle]
extern "system" fn on_context_error(_: *const c_char, _: *const c_void, _: usize, _: *mut c_void) {}

#[no_mangle]
unsafe extern "C" fn through_a_table(table: &ext::KhrCommandBuffer) -> cl_int {
    table.clCommandBarrierWithWaitListKHR(
        null_mut(),
        null_mut(),
        null(),
        0,
        null(),
        null_mut(),
        null_mut(),
    )
}

#[no_mangle]
unsafe extern "C" fn through_a_typedef(function: clFinish_fn) -> cl_int {
    function.map_or(1, |function| function(null_mut()))
}

#[no_mangle]
unsafe extern "C" fn through_the_dispatch_table(table: &cl_icd_dispatch) -> cl_int {
    table.clFlush.map_or(1, |function| function(null_mut()))
}

// What the C runtime would supply.

#[no_mangle]
static _fltused: i32 = 0;

/// 64-bit division on x86, which only unused parts of `core` refer to.
#[cfg(target_arch = "x86")]
mod division {
    #[no_mangle]
    static _aulldiv: u8 = 0;
    #[no_mangle]
    static _aullrem: u8 = 0;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

struct NoHeap;

#[global_allocator]
static ALLOCATOR: NoHeap = NoHeap;

unsafe impl GlobalAlloc for NoHeap {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
