//! The extension functions.

// The methods share the module's Safety section, and each is one raw call.
#![allow(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn)]

use super::answer::{query, Answer};
use super::convert::*;
use crate::calls::{check, Error};
use crate::{ext, headers::*};
use alloc::vec::Vec;
use core::ffi::{c_int, c_uint, c_void, CStr};
use core::ptr::{null, null_mut};

/// The checked form of one of [`ext`]'s tables, from its method `checked`.
///
/// ```
/// use libopencl_sys::{ext::IntelUnifiedSharedMemory, *};
///
/// unsafe fn upload(platform: cl_platform_id, context: cl_context, queue: cl_command_queue, values: &[f32])
///     -> Result<*mut [u8], Box<dyn std::error::Error>>
/// {
///     let usm = IntelUnifiedSharedMemory::load(platform)?.checked();
///     let memory = usm.clHostMemAllocINTEL(context, &[], size_of_val(values), 0)?;
///     usm.clEnqueueMemcpyINTEL(queue, true, memory, values, &[], None)?;
///     assert_eq!(usm.info::<CL_MEM_ALLOC_SIZE_INTEL>((context, memory.cast()))?, memory.len());
///     Ok(memory)
/// }
/// ```
///
/// A function that the driver lacks gives `CL_INVALID_OPERATION`, or for an allocator without a
/// status `CL_MEM_OBJECT_ALLOCATION_FAILURE`. Every method has the [module's](super#safety)
/// conditions, and its handles belong to the platform that the table was loaded for.
#[derive(Clone, Copy, Debug)]
pub struct Table<T>(T);

impl<T: Copy> Table<T> {
    /// The raw table, which also has `provides` and `revision`.
    #[inline]
    pub fn raw(&self) -> T {
        self.0
    }
}

macro_rules! checked_table {
    ($table:ident) => {
        impl ext::$table {
            #[doc = concat!(
                "The same functions [in their checked form](../checked/struct.Table.html#impl-Table%3C",
                stringify!($table),
                "%3E). This needs feature `checked`."
            )]
            #[inline]
            pub fn checked(self) -> Table<Self> {
                Table(self)
            }
        }
    };
}

generated!("checked_tables.rs");
