//! What a function answers when the library or the driver does not have it.

use crate::headers::{cl_int, CL_INVALID_OPERATION};

/// The answer for each kind of function in the generated lists.
macro_rules! missing {
    (status) => {
        $crate::headers::CL_INVALID_OPERATION
    };
    (object $errcode_ret:ident) => {
        $crate::calls::missing::object($errcode_ret)
    };
    (pointer) => {
        core::ptr::null_mut()
    };
    (void) => {
        ()
    };
    // As a loader without drivers does.
    (platforms $count:ident) => {{
        if !$count.is_null() {
            $count.write(0);
        }
        $crate::headers::CL_PLATFORM_NOT_FOUND_KHR
    }};
}

/// # Safety
/// `errcode_ret` is null or writable.
#[inline]
pub(crate) unsafe fn object<T>(errcode_ret: *mut cl_int) -> *mut T {
    if !errcode_ret.is_null() {
        // SAFETY: the caller's promise.
        unsafe { errcode_ret.write(CL_INVALID_OPERATION) };
    }
    core::ptr::null_mut()
}
