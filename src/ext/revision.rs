//! Extensions whose signatures have changed under one name, and the adapter for old drivers.

use super::error::LoadError;
use crate::headers::{cl_command_properties_khr, cl_version, CL_MAKE_VERSION as version};
use core::ops::Range;

struct Break {
    extension: &'static str,
    /// The revisions whose signatures are not the headers'.
    other: Range<cl_version>,
    /// From this one on, those are adapted. The generator marks the functions that need it.
    needed: cl_version,
}

const BREAKS: &[Break] = &[
    // 0.9.5 inserted `properties`. `clCommandNDRangeKernelKHR` always had it.
    Break {
        extension: "cl_khr_command_buffer",
        other: 0..version(0, 9, 5),
        needed: version(0, 9, 0),
    },
    // 0.9.2 changed the arguments of `clUpdateMutableCommandsKHR`, and its struct.
    Break {
        extension: "cl_khr_command_buffer_mutable_dispatch",
        other: 0..version(0, 9, 2),
        needed: version(0, 9, 2),
    },
    // These passed the address by pointer. The drafts before them passed it by value, as today.
    Break {
        extension: "cl_ext_buffer_device_address",
        other: version(1, 0, 0)..version(1, 0, 2),
        needed: version(1, 0, 2),
    },
];

/// Whether the adapter is needed, given the oldest and newest revision that a driver lists.
#[inline]
pub fn needs_adapter(
    extension: &'static str,
    revisions: Option<(cl_version, cl_version)>,
) -> Result<bool, LoadError> {
    let Some(&Break { ref other, needed, .. }) =
        BREAKS.iter().find(|row| row.extension == extension)
    else {
        return Ok(false);
    };
    match revisions {
        // The first drivers had other signatures, and this may be one of them.
        None if other.start == 0 => Err(LoadError::RevisionUnknown { extension, needed }),
        None => Ok(false),
        Some((oldest, newest)) if oldest >= other.end || newest < other.start => Ok(false),
        Some((oldest, newest)) if !other.contains(&oldest) || !other.contains(&newest) => {
            Err(LoadError::RevisionsDiffer { extension, oldest, newest })
        }
        Some((found, _)) if found < needed => {
            Err(LoadError::RevisionTooOld { extension, found, needed })
        }
        Some(_) => Ok(true),
    }
}

/// Calls a recording function of a revision that has no `properties`. A property that cannot be
/// passed on is an error.
macro_rules! old_command {
    ($table:expr, $index:expr, $buffer:ident: $B:ty, $queue:ident: $Q:ty, $properties:ident: $P:ty,
        $($argument:ident: $type:ty),*) => {
        if $crate::ext::revision::is_empty($properties) {
            type Old = unsafe extern "system" fn($B, $Q, $($type),*) -> $crate::headers::cl_int;
            $table.function::<Old>($index)($buffer, $queue, $($argument),*)
        } else {
            $crate::headers::CL_INVALID_VALUE
        }
    };
}

/// # Safety
/// `properties` is null or a list that ends in zero.
#[inline]
pub(super) unsafe fn is_empty(properties: *const cl_command_properties_khr) -> bool {
    // SAFETY: the caller's promise.
    properties.is_null() || unsafe { *properties } == 0
}
