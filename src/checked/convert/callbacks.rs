//! Closures as C's callbacks. A panic cannot leave an `extern "system"` function, and aborts.

use crate::calls::{registry::Registry, slices::pointer, Error};
use crate::headers::*;
use alloc::{sync::Arc, vec::Vec};
use core::ffi::{c_char, c_void, CStr};
use core::mem::transmute;
use core::ptr::null_mut;
use core::slice;

type OnError = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);
type OnStatus = unsafe extern "system" fn(cl_event, cl_int, *mut c_void);
type OnRelease<H> = unsafe extern "system" fn(H, *mut c_void);
type OnFree = unsafe extern "system" fn(cl_command_queue, cl_uint, *mut *mut c_void, *mut c_void);

/// A context's callback and its `user_data`, which is the function itself.
#[inline]
pub(crate) fn on_error(
    function: Option<fn(&CStr, &[u8])>,
) -> Result<(Option<OnError>, *mut c_void), Error> {
    /// The functions that drivers have been given. No other address is called.
    static GIVEN: Registry<()> = Registry::new();

    #[inline]
    unsafe extern "system" fn call(
        text: *const c_char,
        data: *const c_void,
        size: usize,
        user_data: *mut c_void,
    ) {
        // Oclgrind passes `user_data` in the place of `private_info`.
        let readings = [(user_data.cast_const(), size), (data, 0)];
        let is_given = |(function, _): &(_, _)| GIVEN.get(*function as usize).is_some();
        let Some((function, size)) = readings.into_iter().find(is_given) else { return };
        // SAFETY: that is such a function, and the driver gives null or what it says.
        unsafe {
            let text = if text.is_null() { c"" } else { CStr::from_ptr(text) };
            let function = transmute::<*const c_void, fn(&CStr, &[u8])>(function);
            function(text, borrowed(data.cast(), size));
        }
    }
    let Some(function) = function else { return Ok((None, null_mut())) };
    GIVEN.entry(function as usize)?;
    Ok((Some(call), function as *mut c_void))
}

#[inline]
pub(crate) fn on_status<F: FnOnce(cl_event, cl_int) + Send + 'static>(
    closure: F,
    register: impl FnOnce(Option<OnStatus>, *mut c_void) -> cl_int,
) -> cl_int {
    unsafe extern "system" fn call<F: FnOnce(cl_event, cl_int)>(
        event: cl_event,
        status: cl_int,
        data: *mut c_void,
    ) {
        // SAFETY: the driver calls once, with what `hand_over` gave it.
        unsafe { run(data, |closure: F| closure(event, status)) }
    }
    hand_over(closure, |data| register(Some(call::<F>), data))
}

#[inline]
pub(crate) fn on_release<H, F: FnOnce(H) + Send + 'static>(
    closure: F,
    register: impl FnOnce(Option<OnRelease<H>>, *mut c_void) -> cl_int,
) -> cl_int {
    unsafe extern "system" fn call<H, F: FnOnce(H)>(handle: H, data: *mut c_void) {
        // SAFETY: the driver calls once, with what `hand_over` gave it.
        unsafe { run(data, |closure: F| closure(handle)) }
    }
    hand_over(closure, |data| register(Some(call::<H, F>), data))
}

/// The list stays with the closure, since NVIDIA's driver does not copy it.
#[inline]
pub(crate) fn on_free<F: FnOnce(cl_command_queue, &[*mut c_void]) + Send + 'static>(
    list: Vec<*mut c_void>,
    closure: F,
    register: impl FnOnce(*mut *mut c_void, Option<OnFree>, *mut c_void) -> cl_int,
) -> cl_int {
    unsafe extern "system" fn call<F: FnOnce(cl_command_queue, &[*mut c_void])>(
        queue: cl_command_queue,
        count: cl_uint,
        pointers: *mut *mut c_void,
        data: *mut c_void,
    ) {
        // SAFETY: the driver calls once, with what `hand_over` gave it and with `count` pointers.
        unsafe {
            run(data, |(closure, _list): (F, Vec<*mut c_void>)| {
                closure(queue, borrowed(pointers, count as usize))
            })
        }
    }
    let pointers = pointer(&list).cast_mut();
    hand_over((closure, list), |data| register(pointers, Some(call::<F>), data))
}

/// Gives the closure to the driver as `user_data`, and takes it back if the call fails.
#[inline]
fn hand_over<F>(closure: F, register: impl FnOnce(*mut c_void) -> cl_int) -> cl_int {
    // Not a `Box`: a driver may run the callback during the call and still fail, and the weak
    // reference tells.
    let closure = Arc::new(closure);
    let (watch, data) = (Arc::downgrade(&closure), Arc::into_raw(closure));
    let status = register(data.cast_mut().cast());
    if status != CL_SUCCESS && watch.strong_count() == 1 {
        // SAFETY: the callback has not run, and never will.
        drop(unsafe { Arc::from_raw(data) });
    }
    status
}

/// # Safety
/// `data` is null, or comes from [`hand_over`] for an `F` and is used once.
#[inline]
unsafe fn run<F>(data: *mut c_void, call: impl FnOnce(F)) {
    if data.is_null() {
        return;
    }
    // SAFETY: the caller's promise.
    if let Some(closure) = Arc::into_inner(unsafe { Arc::from_raw(data.cast::<F>()) }) {
        call(closure);
    }
}

/// Empty for null, and for a length that no memory has.
///
/// # Safety
/// `start` is null, or has `length` elements for as long as the slice is used.
#[inline]
unsafe fn borrowed<'a, T>(start: *const T, length: usize) -> &'a [T] {
    if start.is_null() || length > isize::MAX as usize / size_of::<T>() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(start, length) }
}
