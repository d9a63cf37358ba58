//! The core functions, watched.

// As with linked functions, the contract is the reference page's.
#![allow(clippy::missing_safety_doc)]

use crate::{calls, headers::*};
use core::ffi::{c_char, c_uchar, c_void};

macro_rules! core_functions {
    ($($(#[$doc:meta])* [$($kind:tt)*] fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub unsafe extern "system" fn $name($($argument: $type),*) $(-> $result)? {
            // SAFETY: the caller answers for the arguments.
            unsafe { __watched!([$($kind)*] $name($($argument: $type),*) true, calls::$name($($argument),*)) }
        }
    )*};
}

generated!("functions.rs", "../");
