//! Expands the generated list of extensions into the public tables.

// The methods share the module's Safety section.
#![allow(clippy::missing_safety_doc)]

use super::error::LoadError;
use super::loader::{Extension, Table};
use crate::headers::*;
use core::ffi::{c_char, c_int, c_uint, c_void, CStr};
use core::fmt;

/// What a method does when the driver does not have its function with the headers' signature.
macro_rules! fallback {
    ([adapted] $table:expr, $index:literal, $($parameters:tt)*) => {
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

/// Marks a branch as rare, so that the compiler keeps its work off the common path.
#[cold]
#[inline]
fn unlikely() {}

macro_rules! extension_tables {
    ($(#[$table_doc:meta] $table:ident $extension:literal $count:literal {$(
        #[$doc:meta]
        $index:literal $kind:tt fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;
    )*})*) => {
        pub(super) const EXTENSIONS: &[&Extension] = &[$($table::EXTENSION),*];
    $(
        #[$table_doc]
        pub struct $table(Table<$count>);

        impl $table {
            const EXTENSION: &'static Extension =
                &Extension { name: $extension, functions: &[$(concat!(stringify!($name), "\0")),*], adapted: 0 $(| adapter_bit!($kind $index))* };

            /// Loads the table, if the platform or one of its devices lists the extension.
            ///
            /// # Safety
            /// `platform` is null or a valid platform.
            #[inline]
            pub unsafe fn load(platform: cl_platform_id) -> Result<Self, LoadError> {
                // SAFETY: the caller's promise.
                unsafe { Table::load(Self::EXTENSION, platform) }.map(Self)
            }

            /// Loads the table, if this device or its platform lists the extension.
            ///
            /// # Safety
            /// `device` is null or a valid device.
            #[inline]
            pub unsafe fn load_for_device(device: cl_device_id) -> Result<Self, LoadError> {
                // SAFETY: the caller's promise.
                unsafe { Table::load_for_device(Self::EXTENSION, device) }.map(Self)
            }

            /// Loads the table from `resolve`, for an extension that no platform advertises. Only
            /// `revision` is checked.
            ///
            /// # Safety
            /// For each name, `resolve` gives null or that function as `revision` has it, and the
            /// function stays loaded while the table is in use.
            #[inline]
            pub unsafe fn load_with(
                revision: Option<cl_version>,
                mut resolve: impl FnMut(&CStr) -> *mut c_void,
            ) -> Result<Self, LoadError> {
                Table::load_with(Self::EXTENSION, revision, &mut resolve).map(Self)
            }

            /// Whether the driver has the function of this C name.
            #[inline]
            pub fn provides(&self, function: &str) -> bool {
                self.0.provides(function)
            }

            /// The driver's revision: the oldest of its devices', if each gives one.
            #[inline]
            pub fn revision(&self) -> Option<cl_version> {
                self.0.revision
            }

            $(
                #[$doc]
                #[inline]
                pub unsafe fn $name(&self, $($argument: $type),*) $(-> $result)? {
                    // SAFETY: the masks tell which signature the function has, if it is there. The
                    // caller answers for the arguments.
                    unsafe {
                        if self.0.is_current($index) {
                            self.0.function::<unsafe extern "system" fn($($type),*) $(-> $result)?>($index)($($argument),*)
                        } else {
                            unlikely();
                            fallback!($kind self.0, $index, $($argument: $type),*)
                        }
                    }
                }
            )*
        }

        impl Copy for $table {}

        impl Clone for $table {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl fmt::Debug for $table {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

generated!("extensions.rs");
