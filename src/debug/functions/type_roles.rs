//! The Rust types that have a role in a function from `extension!`.

use super::Role;
use crate::headers::cl_int;
use core::ffi::c_void;

pub trait HasRole {
    fn role_and_word(&self) -> (Role, u64);
}

macro_rules! roles {
    ($($type:ty => $role:expr, |$value:pat_param| $word:expr;)*) => {$(
        impl $crate::debug::functions::type_roles::HasRole for $type {
            fn role_and_word(&self) -> ($crate::debug::functions::Role, u64) {
                let $value = self;
                ($role, $word)
            }
        }
    )*};
}
pub(super) use roles;

pub(super) fn address<T>(pointer: *const T) -> u64 {
    pointer as usize as u64
}

roles! {
    u32 => Role::Number, |&number| number.into();
    u64 => Role::Number, |&number| number;
    usize => Role::Number, |&number| number as u64;
    i32 => Role::Signed, |&number| number as u64;
    *const c_void => Role::Opaque, |&pointer| address(pointer);
    *mut c_void => Role::Opaque, |&pointer| address(pointer);
    *mut cl_int => Role::ErrorCode, |&place| address(place);
}
