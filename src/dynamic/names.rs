//! The names of the core functions.

use core::ffi::CStr;

macro_rules! core_functions {
    ($($(#[$doc:meta])* [$($kind:tt)*] fn $name:ident $parameters:tt $(-> $result:ty)?;)*) => {
        /// Each ends in a zero.
        const NAMES: &str = concat!($(stringify!($name), "\0"),*);
    };
}

generated!("functions.rs");

pub(super) fn names() -> impl Iterator<Item = &'static CStr> {
    let names = NAMES.as_bytes().split_inclusive(|&byte| byte == 0);
    // SAFETY: each piece ends at its first zero.
    names.map(|name| unsafe { CStr::from_bytes_with_nul_unchecked(name) })
}
