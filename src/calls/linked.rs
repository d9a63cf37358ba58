//! The core functions, linked. `build.rs` names the library on every system but Windows.

use crate::headers::*;
use core::ffi::{c_char, c_uchar, c_void};

macro_rules! core_functions {
    ($($(#[$doc:meta])* [$($kind:tt)*] fn $name:ident $parameters:tt $(-> $result:ty)?;)*) => {
        // `raw-dylib` needs no OpenCL.lib. On x86 the DLL exports its stdcall functions undecorated.
        #[cfg_attr(
            all(windows, target_arch = "x86"),
            link(name = "OpenCL", kind = "raw-dylib", import_name_type = "undecorated")
        )]
        #[cfg_attr(all(windows, not(target_arch = "x86")), link(name = "OpenCL", kind = "raw-dylib"))]
        extern "system" {
            $($(#[$doc])* pub fn $name $parameters $(-> $result)?;)*
        }
    };
}

generated!("functions.rs");
