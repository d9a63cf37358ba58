//! The core functions, watched.

use std::ffi::c_void;

macro_rules! core_functions {
    ($($(#[$doc:meta])* [$($kind:tt)*] fn $name:ident $parameters:tt $(-> $result:ty)?;)*) => {
        /// The address of the crate's function of this name.
        pub fn watched(name: &str) -> Option<*mut c_void> {
            match name {
                $(stringify!($name) => Some(libopencl_sys::$name as _),)*
                _ => None,
            }
        }
    };
}

libopencl_sys::__core_functions!(core_functions);
