//! The extension functions, watched: trampolines that call the methods of the crate's tables.

use crate::slots::{trampoline, Slot, Table, TableSlots, Target};
use libopencl_sys::{ext::LoadError, *};
use std::ffi::{c_char, c_int, c_uint, c_void, CStr};

/// The trampoline for `$slot`. A program calls with the driver's signature, which in an old revision
/// of an adapted function has no `properties`.
macro_rules! with_drivers_signature {
    ($slot:ident, [adapted] $name:ident($buffer:ident: $B:ty, $queue:ident: $Q:ty, $properties:ident: $P:ty,
        $($argument:ident: $type:ty),*) -> $result:ty) => {
        match $slot {
            Slot { index, is_old: true } => trampoline!(
                index, ($buffer: $B, $queue: $Q, $($argument: $type),*) -> $result,
                |slot| SLOTS.table(slot).$name($buffer, $queue, std::ptr::null(), $($argument),*)
            ),
            Slot { is_old: false, .. } => with_drivers_signature!(
                $slot, [] $name($buffer: $B, $queue: $Q, $properties: $P, $($argument: $type),*) -> $result
            ),
        }
    };
    ($slot:ident, $kind:tt $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?) => {
        trampoline!($slot.index, ($($argument: $type),*) $(-> $result)?, |slot| SLOTS.table(slot).$name($($argument),*))
    };
}

macro_rules! extension_tables {
    ($(#[$table_doc:meta] $table:ident $extension:literal $count:literal {$(
        $(#[$doc:meta])* $index:literal $kind:tt fn $name:ident $parameters:tt $(-> $result:ty)?;
    )*})*) => {
        $(impl Table for ext::$table {
            const EXTENSION: &'static str = $extension;

            unsafe fn revision_on(platform: cl_platform_id) -> Result<Option<cl_version>, LoadError> {
                // SAFETY: the caller's promise.
                unsafe { Self::load(platform) }.map(|table| table.revision())
            }

            unsafe fn from_resolver(
                revision: Option<cl_version>,
                resolve: &dyn Fn(&CStr) -> *mut c_void,
            ) -> Result<Self, LoadError> {
                // SAFETY: the caller's promise.
                unsafe { Self::load_with(revision, resolve) }
            }
        })*

        /// A function that watches a call and passes it on to `target`. There is none for a function
        /// from outside the headers, or for one that gets no slot.
        ///
        /// # Safety
        /// The platform is null or valid, and the address is its function of that name.
        pub unsafe fn watched(target: Target<'_>) -> Option<*mut c_void> {
            match target.name.to_str().ok()? {
                $($(stringify!($name) => {
                    static SLOTS: TableSlots<ext::$table> = TableSlots::new();
                    // SAFETY: the caller's promise.
                    let slot = unsafe { SLOTS.take(target) }?;
                    Some(with_drivers_signature!(slot, $kind $name $parameters $(-> $result)?))
                })*)*
                _ => None,
            }
        }
    };
}

libopencl_sys::__extension_tables!(extension_tables);
