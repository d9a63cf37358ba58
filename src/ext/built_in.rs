//! Expands the generated list of extensions into the crate's own tables.

// The methods share the Safety section of `ext`.
#![allow(clippy::missing_safety_doc)]

use super::loader::Extension;
use crate::headers::*;
use core::ffi::{c_char, c_int, c_uint, c_void};

/// What a method does when the driver does not have its function with the headers' signature.
macro_rules! fallback {
    ([adapted] $table:expr, $index:expr, $($parameters:tt)*) => {
        if $table.is_old($index) {
            old_command!($table, $index, $($parameters)*)
        } else {
            missing!(status)
        }
    };
    ([$($kind:tt)*] $($rest:tt)*) => {
        missing!($($kind)*)
    };
}

macro_rules! adapter_bit {
    ([adapted] $index:literal) => {
        1 << $index
    };
    ($kind:tt $index:literal) => {
        0
    };
}

macro_rules! extension_tables {
    ($(#[$table_doc:meta] $table:ident $extension:literal $count:literal {$(
        $(#[$doc:meta])* $index:literal $kind:tt fn $name:ident $parameters:tt $(-> $result:ty)?;
    )*})*) => {
        pub(super) const EXTENSIONS: &[&Extension] = &[$($table::EXTENSION),*];
    $(
        #[$table_doc]
        pub struct $table(super::loader::Addresses<$count>);

        __table_methods! {
            $table = $extension, Some(0 $(| adapter_bit!($kind $index))*), fallback;
            $($(#[$doc])* [$index] $kind fn $name $parameters $(-> $result)?;)*
        }
    )*};
}

generated!("extensions.rs");
