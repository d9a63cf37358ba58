//! The functions that the debug mode calls in place of the driver's.

use super::{allocations, crashes::WAITING_THREADS, driver, faults, pending};
use crate::slots::{trampoline, Slots};
use libopencl_sys::*;
use std::ffi::{c_char, c_uchar, c_void};
use std::mem::transmute;
use std::sync::atomic::Ordering::SeqCst;

/// Each core function: ours where there is one, and otherwise the driver's.
mod core {
    pub use super::super::driver::next::*;
    pub use super::super::{
        allocators::{clEnqueueSVMFree, clEnqueueSVMUnmap, clSVMAlloc, clSVMFree},
        buffers::{clCreateBuffer, clCreateBufferWithProperties, clEnqueueUnmapMemObject},
        contexts::{
            clCreateContext, clCreateContextFromType, clGetContextInfo, clReleaseContext,
            clRetainContext,
        },
        events::{clCreateUserEvent, clSetUserEventStatus, clWaitForEvents},
        images::{
            clCreateImage, clCreateImage2D, clCreateImage3D, clCreateImageWithProperties,
            clCreatePipe,
        },
        kernels::{
            clCloneKernel, clCreateKernel, clCreateKernelsInProgram, clReleaseKernel,
            clRetainKernel, clSetKernelArg, clSetKernelArgSVMPointer, clSetKernelExecInfo,
        },
        launches::{clEnqueueNDRangeKernel, clEnqueueTask},
        memory::{clEnqueueMigrateMemObjects, clReleaseMemObject, clRetainMemObject},
        programs::{
            clBuildProgram, clCompileProgram, clCreateProgramWithBinary, clCreateProgramWithIL,
            clCreateProgramWithSource, clLinkProgram, clReleaseProgram, clRetainProgram,
        },
        queries::{clGetImageInfo, clGetMemObjectInfo},
        queues::{
            clCreateCommandQueue, clCreateCommandQueueWithProperties, clEnqueueBarrier,
            clEnqueueBarrierWithWaitList, clReleaseCommandQueue, clRetainCommandQueue,
        },
        ranges::{
            clEnqueueSVMMap, clEnqueueSVMMemFill, clEnqueueSVMMemcpy, clEnqueueSVMMigrateMem,
        },
        samplers::{
            clCreateSampler, clCreateSamplerWithProperties, clReleaseSampler, clRetainSampler,
        },
        sub_buffers::clCreateSubBuffer,
    };
}

/// Defines `if_hooked!`, which gives its block for these extension functions and `None` for others.
/// Each of ours takes the driver's function first.
macro_rules! hooked {
    ($($module:ident: $($name:ident),*;)*) => {
        mod extension {
            $(pub use super::super::$module::{$($name),*};)*
        }
        macro_rules! if_hooked {
            $($(($name $then:block) => { $then };)*)*
            ($other:ident $then:tt) => { None };
        }
    };
}

hooked! {
    buffers: clCreateBufferNV, clCreateBufferWithPropertiesINTEL;
    command_buffers: clCommandNDRangeKernelKHR, clCreateCommandBufferKHR, clEnqueueCommandBufferKHR,
        clReleaseCommandBufferKHR, clRetainCommandBufferKHR, clUpdateMutableCommandsKHR;
    kernels: clSetKernelArgDevicePointerEXT, clSetKernelArgMemPointerINTEL, clSetKernelArgSVMPointerARM;
    allocators: clDeviceMemAllocINTEL, clGetMemAllocInfoINTEL, clHostMemAllocINTEL, clMemBlockingFreeINTEL,
        clMemFreeINTEL, clSharedMemAllocINTEL;
    queues: clCreateCommandQueueWithPropertiesKHR;
    ranges: clEnqueueMemFillINTEL, clEnqueueMemcpyINTEL, clEnqueueMemsetINTEL, clEnqueueMigrateMemINTEL;
}

/// Whether the program may learn from this function that a launch has ended.
const fn may_wait(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"clFinish"
            | b"clFlush"
            | b"clWaitForEvents"
            | b"clGetEventInfo"
            | b"clReleaseCommandQueue"
            | b"clEnqueueReadBuffer"
            | b"clEnqueueReadBufferRect"
            | b"clEnqueueReadImage"
            | b"clEnqueueWriteBuffer"
            | b"clEnqueueWriteBufferRect"
            | b"clEnqueueWriteImage"
            | b"clEnqueueMapBuffer"
            | b"clEnqueueMapImage"
            | b"clEnqueueSVMMap"
            | b"clEnqueueSVMMemcpy"
            | b"clEnqueueMemcpyINTEL"
            | b"clMemBlockingFreeINTEL"
    )
}

fn waiting<T>(call: impl FnOnce() -> T) -> T {
    WAITING_THREADS.fetch_add(1, SeqCst);
    let result = call();
    WAITING_THREADS.fetch_sub(1, SeqCst);
    pending::collect_all();
    allocations::free_deferred();
    result
}

/// Makes `$call`, and then reads the outcomes that have arrived and looks into a failure.
macro_rules! around {
    ([$($kind:tt)*] $name:ident, $call:expr) => {{
        let result = if const { may_wait(stringify!($name)) } { waiting(|| $call) } else { $call };
        if let Some(status @ ..0) = around!(@status result $($kind)*) {
            faults::after_failure(status);
        }
        result
    }};
    (@status $result:ident status) => { Some($result) };
    (@status $result:ident object $place:ident) => { $place.as_ref().copied().filter(|_| $result.is_null()) };
    (@status $result:ident $($other:tt)*) => { None };
}

macro_rules! core_functions {
    ($($(#[$doc:meta])* [$($kind:tt)*] fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        /// Notes the driver's function of this name, and gives ours.
        pub fn core_function(name: &str, address: *mut c_void) -> Option<*mut c_void> {
            driver::set_address(name, address);
            match name {
                $(stringify!($name) => {
                    unsafe extern "system" fn hook($($argument: $type),*) $(-> $result)? {
                        around!([$($kind)*] $name, core::$name($($argument),*))
                    }
                    Some(hook as _)
                })*
                _ => None,
            }
        }
    };
}

macro_rules! extension_tables {
    ($(#[$table_doc:meta] $table:ident $extension:literal $count:literal {$(
        $(#[$doc:meta])* $index:literal $kind:tt fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;
    )*})*) => {
        /// Our function for the driver's one at `address`, if that needs one and a slot is free.
        pub fn extension_function(name: &str, address: *mut c_void) -> Option<*mut c_void> {
            match name {
                $($(stringify!($name) => if_hooked!($name {
                    type Function = unsafe extern "system" fn($($type),*) $(-> $result)?;
                    static SLOTS: Slots<usize, ()> = Slots::new();
                    let index = SLOTS.claim(address as usize, ())?;
                    Some(trampoline!(index, ($($argument: $type),*) $(-> $result)?, |slot| {
                        let next = transmute::<usize, Function>(SLOTS.get(slot).0);
                        around!($kind $name, extension::$name(next, $($argument),*))
                    }))
                }),)*)*
                _ => None,
            }
        }
    };
}

libopencl_sys::__core_functions!(core_functions);
libopencl_sys::__extension_tables!(extension_tables);
