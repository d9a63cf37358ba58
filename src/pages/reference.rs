//! Every constant, type and core function, by the OpenCL version or extension that added it.
//!
//! **These modules are only pages. Import each name from the crate's root**, as in
//! `use libopencl_sys::{clFinish, CL_SUCCESS}` or `use libopencl_sys::*`.
//!
//! [`opencl_1_0`] to [`opencl_3_1`] follow the extensions below. A type such as
//! [`cl_mem_flags`](crate::cl_mem_flags) lists its constants from all of them.

macro_rules! page {
    ($module:ident $title:literal { $($name:ident)* } $(ext::$table:ident)?) => {
        #[doc = concat!($title, "." $(, " Its functions are in [`ext::", stringify!($table), "`](crate::ext::", stringify!($table), ").")?)]
        ///
        /// Import these names from the crate's root: this module is only a page.
        pub mod $module {
            $(#[doc(no_inline)] pub use crate::ext::$table;)?
            $(#[doc(inline)] pub use crate::$name;)*
        }
    };
}

generated!("reference.rs");

page!(half "Conversions to and from `cl_half`" { cl_half_from_double cl_half_from_float cl_half_to_float });

/// Names that Khronos has removed from its headers.
///
/// Import these names from the crate's root: this module is only a page.
pub mod retired {
    #[doc(inline)]
    pub use crate::headers::retired::*;
}

/// The vector types, such as `cl_float4`.
///
/// Import these names from the crate's root: this module is only a page.
pub mod vectors {
    #[doc(inline)]
    pub use crate::headers::vector::*;
}
