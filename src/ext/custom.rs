//! Tables that users declare.

use super::loader::CAPACITY;
use crate::calls::missing;
use crate::headers::{cl_int, CL_INVALID_OPERATION};
use core::ptr::null_mut;

/// Declares a table for an extension that the Khronos headers do not have.
///
/// ```
/// use libopencl_sys::*;
/// use std::ffi::c_void;
///
/// extension! {
///     /// PoCL's commands that move host memory.
///     pub struct Transfers = "cl_pocl_command_buffer_host_buffer" {
///         fn clCommandWriteBufferPOCL(
///             command_buffer: cl_command_buffer_khr, queue: cl_command_queue, buffer: cl_mem,
///             offset: usize, size: usize, ptr: *const c_void,
///             num_sync_points: cl_uint, sync_points: *const cl_sync_point_khr,
///             sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr,
///         ) -> cl_int;
///     }
/// }
///
/// unsafe fn can_record_writes(platform: cl_platform_id) -> bool {
///     Transfers::load(platform).is_ok_and(|table| table.provides("clCommandWriteBufferPOCL"))
/// }
/// ```
///
/// The struct is a table like those in [`ext`](crate::ext), at the same cost. It has `load`,
/// `load_for_device`, `load_with`, `provides` and `revision`, and an `unsafe` method for each
/// function. It is `Copy`, `Send`, `Sync` and `Debug`.
///
/// | A function returns | Where the driver lacks it |
/// |---|---|
/// | `cl_int` | It returns `CL_INVALID_OPERATION` |
/// | A handle or a pointer | It returns null. A last parameter of type `*mut cl_int` is taken for `errcode_ret`, and is set to that code |
/// | Nothing | It does nothing |
///
/// Any other result does not compile, and neither do more than 32 functions: declare a second table
/// with the same extension's name.
///
/// Put a `#[cfg]` on the macro's call, not inside it. The methods keep their C names and may go
/// unused, so the expansion allows `dead_code` and the lints on names; a crate cannot `forbid` those.
///
/// The signatures are yours, so every revision loads and none is adapted. Check `revision()`.
#[macro_export]
macro_rules! extension {
    ($($(#[$attribute:meta])* $visibility:vis struct $table:ident = $extension:literal {$(
        $(#[$function_attribute:meta])*
        $(pub)? fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)?;
    )*})+) => {$(
        $(#[$attribute])*
        $visibility struct $table(
            $crate::ext::__private::Addresses<{
                $crate::ext::__private::count($extension, &[$(::core::stringify!($name)),*])
            }>,
        );

        #[allow(dead_code, non_camel_case_types, non_snake_case, clippy::too_many_arguments)]
        const _: () = {
            enum __Position { $($name),* }

            $crate::__table_methods! {
                $table = $extension, ::core::option::Option::None, $crate::__missing;
                $(
                    $(#[$function_attribute])*
                    #[doc = ""]
                    #[doc = ::core::concat!("A raw call of `", $extension, "`.")]
                    #[doc = ""]
                    #[doc = "# Safety"]
                    #[doc = "The declaration is the driver's, and the arguments are what the extension asks for."]
                    [__Position::$name as usize] [] fn $name($($argument: $type),*) $(-> $result)?;
                )*
            }
        };
    )+};
    ($($other:tt)*) => {
        ::core::compile_error!(
            "expected `struct Name = \"cl_vendor_name\" { fn clFunction(parameter: Type, …) -> Type; … }`, \
             with a name for each parameter"
        );
    };
}

/// Answers for a missing function by the types of its result and of its last parameter.
#[doc(hidden)]
#[macro_export]
macro_rules! __missing {
    ([] $table:expr, $index:expr, $($argument:ident: $type:ty),*) => {{
        use $crate::ext::__private::Other as _;
        let last = ();
        $(let last = $argument;)*
        $crate::ext::__private::Missing::answer($crate::ext::__private::Last(last).errcode_ret())
    }};
}

/// The number of functions in a declaration. It stops the build at a bad one.
pub const fn count(extension: &str, functions: &[&str]) -> usize {
    assert!(
        functions.len() <= CAPACITY,
        "a table has at most 32 functions: declare a second one for the rest"
    );
    let mut rest = extension.as_bytes();
    assert!(!rest.is_empty(), "the extension's name is empty");
    while let [byte, others @ ..] = rest {
        assert!(byte.is_ascii_graphic(), "an extension's name is one word, as the driver lists it");
        rest = others;
    }
    functions.len()
}

/// A result that can say that a function is missing.
#[diagnostic::on_unimplemented(
    message = "a table's function cannot return `{Self}`, which has no value that means \"missing\"",
    note = "it may return `cl_int`, a handle, a pointer or nothing"
)]
pub trait Missing {
    /// # Safety
    /// `errcode_ret` is null or writable.
    unsafe fn answer(errcode_ret: *mut cl_int) -> Self;
}

impl Missing for cl_int {
    #[inline]
    unsafe fn answer(_: *mut cl_int) -> Self {
        CL_INVALID_OPERATION
    }
}

impl Missing for () {
    #[inline]
    unsafe fn answer(_: *mut cl_int) {}
}

impl<T> Missing for *mut T {
    #[inline]
    unsafe fn answer(errcode_ret: *mut cl_int) -> Self {
        // SAFETY: the caller's promise.
        unsafe { missing::object(errcode_ret) }
    }
}

impl<T> Missing for *const T {
    #[inline]
    unsafe fn answer(errcode_ret: *mut cl_int) -> Self {
        // SAFETY: the caller's promise.
        unsafe { missing::object(errcode_ret) }
    }
}

/// A function's last argument. Its own method wins over that of [`Other`].
pub struct Last<T>(pub T);

impl Last<*mut cl_int> {
    /// The argument itself.
    #[inline]
    pub fn errcode_ret(self) -> *mut cl_int {
        self.0
    }
}

/// A last argument that is no `errcode_ret`.
pub trait Other: Sized {
    /// Null.
    #[inline]
    fn errcode_ret(self) -> *mut cl_int {
        null_mut()
    }
}

impl<T> Other for Last<T> {}
