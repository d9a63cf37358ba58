//! The core functions, resolved at run time. A call is one load and one indirect call: each
//! function's address starts as that of a stub, which looks up the real one and replaces itself.

// As with linked functions, the contract is the reference page's.
#![allow(clippy::missing_safety_doc)]

use crate::headers::*;
use core::ffi::{c_char, c_uchar, c_void, CStr};
use core::mem::transmute;
use core::sync::atomic::{AtomicPtr, Ordering};

/// Points `slot` at the export `name`, and says whether there is one. A miss is not stored, since
/// `load_from` may yet succeed. `name` ends in a zero.
fn resolve(slot: &AtomicPtr<c_void>, name: &str) -> bool {
    let address =
        CStr::from_bytes_until_nul(name.as_bytes()).ok().and_then(crate::dynamic::address);
    address.map(|address| slot.store(address, Ordering::Release)).is_some()
}

macro_rules! core_functions {
    ($($(#[$doc:meta])* [$($kind:tt)*] fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub unsafe extern "system" fn $name($($argument: $type),*) $(-> $result)? {
            type Function = unsafe extern "system" fn($($type),*) $(-> $result)?;
            static ADDRESS: AtomicPtr<c_void> = AtomicPtr::new(stub as *mut c_void);

            unsafe extern "system" fn stub($($argument: $type),*) $(-> $result)? {
                // SAFETY: the caller answers for the arguments.
                unsafe {
                    match resolve(&ADDRESS, concat!(stringify!($name), "\0")) {
                        true => $name($($argument),*),
                        false => missing!($($kind)*),
                    }
                }
            }

            // Acquire, so that this thread sees the library as the thread that opened it left it.
            // SAFETY: the address is the stub's or the export's, and both have this signature.
            unsafe { transmute::<*mut c_void, Function>(ADDRESS.load(Ordering::Acquire))($($argument),*) }
        }
    )*};
}

generated!("functions.rs");
