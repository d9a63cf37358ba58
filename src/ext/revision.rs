//! Extensions whose signatures have changed under one name, and the adapter for old drivers.

use super::error::LoadError;
use crate::headers::{cl_command_properties_khr, cl_version, CL_MAKE_VERSION};

struct Break {
    extension: &'static str,
    /// The oldest revision that loads.
    needed: cl_version,
    /// The first revision that has the headers' signatures.
    current: cl_version,
    /// The functions that `old_command!` adapts below `current`.
    adapted: &'static [&'static str],
}

const BREAKS: &[Break] = &[
    // 0.9.5 inserted `properties`. `clCommandNDRangeKernelKHR` always had it.
    Break {
        extension: "cl_khr_command_buffer",
        needed: CL_MAKE_VERSION(0, 9, 0),
        current: CL_MAKE_VERSION(0, 9, 5),
        adapted: &[
            "clCommandBarrierWithWaitListKHR",
            "clCommandCopyBufferKHR",
            "clCommandCopyBufferRectKHR",
            "clCommandCopyBufferToImageKHR",
            "clCommandCopyImageKHR",
            "clCommandCopyImageToBufferKHR",
            "clCommandFillBufferKHR",
            "clCommandFillImageKHR",
            "clCommandSVMMemcpyKHR",
            "clCommandSVMMemFillKHR",
        ],
    },
    // 0.9.2 changed the arguments of `clUpdateMutableCommandsKHR`, and its struct.
    Break {
        extension: "cl_khr_command_buffer_mutable_dispatch",
        needed: CL_MAKE_VERSION(0, 9, 2),
        current: CL_MAKE_VERSION(0, 9, 2),
        adapted: &[],
    },
];

/// The functions that need adapting, given the oldest and newest revision that a driver lists.
#[inline]
pub(super) fn adapted(
    extension: &'static str,
    revisions: Option<(cl_version, cl_version)>,
) -> Result<&'static [&'static str], LoadError> {
    let Some(&Break { needed, current, adapted, .. }) =
        BREAKS.iter().find(|row| row.extension == extension)
    else {
        return Ok(&[]);
    };
    match revisions {
        None => Err(LoadError::RevisionUnknown { extension, needed }),
        Some((oldest, _)) if oldest >= current => Ok(&[]),
        Some((oldest, newest)) if newest >= current => {
            Err(LoadError::RevisionsDiffer { extension, oldest, newest })
        }
        Some((found, _)) if found < needed => {
            Err(LoadError::RevisionTooOld { extension, found, needed })
        }
        Some(_) => Ok(adapted),
    }
}

/// Calls a recording function of a revision that has no `properties`. A property that cannot be
/// passed on is an error.
macro_rules! old_command {
    ($table:expr, $index:literal, $buffer:ident: $B:ty, $queue:ident: $Q:ty, $properties:ident: $P:ty,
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
