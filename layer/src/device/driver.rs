//! The next layer's or the loader's functions, and what is needed to call them.

use libopencl_sys::*;
use std::ffi::{c_char, c_uchar, c_void, CStr};
use std::mem::{transmute, transmute_copy, MaybeUninit};
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering::Relaxed};
use std::sync::Arc;

/// The result of a function that the table lacks.
trait Missing {
    const MISSING: Self;
}

impl Missing for () {
    const MISSING: Self = ();
}

impl Missing for cl_int {
    const MISSING: Self = CL_INVALID_OPERATION;
}

impl<T> Missing for *mut T {
    const MISSING: Self = null_mut();
}

macro_rules! core_functions {
    ($($(#[$doc:meta])* [$($kind:tt)*] fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_upper_case_globals)]
        mod addresses {
            $(pub static $name: super::AtomicPtr<super::c_void> = super::AtomicPtr::new(super::null_mut());)*
        }

        pub fn set_address(name: &str, address: *mut c_void) {
            match name {
                $(stringify!($name) => addresses::$name.store(address, Relaxed),)*
                _ => {}
            }
        }

        /// They call the table that the layer was given.
        pub mod next {
            use super::*;

            $(pub unsafe fn $name($($argument: $type),*) $(-> $result)? {
                type Function = unsafe extern "system" fn($($type),*) $(-> $result)?;
                match transmute::<*mut c_void, Option<Function>>(addresses::$name.load(Relaxed)) {
                    Some(function) => function($($argument),*),
                    None => Missing::MISSING,
                }
            })*
        }
    };
}

libopencl_sys::__core_functions!(core_functions);

/// False once the program has closed its loader.
pub unsafe fn is_loaded() -> bool {
    libc::dladdr(addresses::clFlush.load(Relaxed), MaybeUninit::uninit().as_mut_ptr()) != 0
}

pub trait Optional {
    type Function;
}

impl<F> Optional for Option<F> {
    type Function = F;
}

/// The function in one of the headers' types, such as `clFinish_fn`.
pub type Next<F> = <F as Optional>::Function;

/// No header has a type for `clCreateBufferNV`.
pub type CreateBufferNV = unsafe extern "system" fn(
    cl_context,
    cl_mem_flags,
    cl_mem_flags_NV,
    usize,
    *mut c_void,
    *mut cl_int,
) -> cl_mem;

/// `F` is the type of the function of that name.
pub unsafe fn extension<F>(platform: cl_platform_id, name: &CStr) -> Option<F> {
    let address = next::clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr());
    (!address.is_null()).then(|| transmute_copy(&address))
}

type Query<H> = unsafe fn(H, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

/// `T` is made of numbers or handles.
pub unsafe fn info<H, T>(query: Query<H>, handle: H, key: cl_uint) -> Option<T> {
    let mut answer = MaybeUninit::<T>::zeroed();
    let status = query(handle, key, size_of::<T>(), answer.as_mut_ptr().cast(), null_mut());
    (status == CL_SUCCESS).then(|| answer.assume_init())
}

pub unsafe fn list<H: Copy, T: Copy + Default>(query: Query<H>, handle: H, key: cl_uint) -> Vec<T> {
    const MOST_BYTES: usize = 1 << 20;
    let mut size = 0;
    if query(handle, key, 0, null_mut(), &mut size) != CL_SUCCESS || size > MOST_BYTES {
        return Vec::new();
    }
    let mut list = vec![T::default(); size.div_ceil(size_of::<T>())];
    match query(handle, key, size, list.as_mut_ptr().cast(), null_mut()) {
        CL_SUCCESS => list,
        _ => Vec::new(),
    }
}

pub unsafe fn text<H: Copy>(query: Query<H>, handle: H, key: cl_uint) -> String {
    let bytes: Vec<u8> = list(query, handle, key);
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into()
}

pub unsafe fn string(text: *const c_char) -> String {
    match text.is_null() {
        true => String::new(),
        false => CStr::from_ptr(text).to_string_lossy().into(),
    }
}

/// A list that a program has passed. A null one is empty.
pub unsafe fn slice<'a, T>(list: *const T, count: usize) -> &'a [T] {
    match list.is_null() {
        true => &[],
        false => std::slice::from_raw_parts(list, count),
    }
}

/// The count and the pointer for a wait list.
pub fn wait_list(events: &[cl_event]) -> (cl_uint, *const cl_event) {
    (events.len() as cl_uint, if events.is_empty() { ptr::null() } else { events.as_ptr() })
}

/// Writes to a place that the program need not pass.
pub unsafe fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        place.write_unaligned(value);
    }
}

pub fn checked(status: cl_int) -> Result<(), cl_int> {
    match status {
        CL_SUCCESS => Ok(()),
        _ => Err(status),
    }
}

/// How many objects of ours are in a context. Some drivers count them as references to it.
pub type ObjectCount = Arc<AtomicU32>;

/// A reference of our own.
pub struct Owned<T> {
    pub handle: *mut T,
    release: unsafe fn(*mut T) -> cl_int,
    count: Option<ObjectCount>,
}

// SAFETY: any thread may use an OpenCL object.
unsafe impl<T> Send for Owned<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Owned<T> {}

pub type OwnedEvent = Owned<_cl_event>;
pub type OwnedMemory = Owned<_cl_mem>;
pub type OwnedQueue = Owned<_cl_command_queue>;

impl<T> Owned<T> {
    pub unsafe fn new(handle: *mut T, release: unsafe fn(*mut T) -> cl_int) -> Option<Self> {
        (!handle.is_null()).then(|| Self { handle, release, count: None })
    }

    /// The reference becomes the program's.
    pub fn into_handle(self) -> *mut T {
        std::mem::ManuallyDrop::new(self).handle
    }

    pub fn counted_in(mut self, count: &ObjectCount) -> Self {
        count.fetch_add(1, Relaxed);
        self.count = Some(count.clone());
        self
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the reference is ours.
        unsafe { (self.release)(self.handle) };
        if let Some(count) = &self.count {
            count.fetch_sub(1, Relaxed);
        }
    }
}

pub unsafe fn own_memory(handle: cl_mem) -> Option<OwnedMemory> {
    Owned::new(handle, next::clReleaseMemObject)
}

pub unsafe fn own_event(handle: cl_event) -> Option<OwnedEvent> {
    Owned::new(handle, next::clReleaseEvent)
}

pub unsafe fn new_queue(context: cl_context, device: cl_device_id) -> Option<OwnedQueue> {
    Owned::new(next::clCreateCommandQueue(context, device, 0, &mut 0), next::clReleaseCommandQueue)
}

/// Gives whether the command has completed, or the error with which it or the question has failed.
pub unsafe fn has_completed(event: cl_event) -> Result<bool, cl_int> {
    let (key, mut state) = (CL_EVENT_COMMAND_EXECUTION_STATUS, CL_QUEUED);
    checked(next::clGetEventInfo(
        event,
        key,
        size_of::<cl_int>(),
        (&raw mut state).cast(),
        null_mut(),
    ))?;
    match state {
        ..0 => Err(state),
        _ => Ok(state == CL_COMPLETE),
    }
}
