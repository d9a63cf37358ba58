//! Why a call has failed. To add a cause, write its function and give it a row in [`CAUSES`].

mod handles;
mod images;
mod kernels;
mod launches;
mod memory;
mod programs;
mod queries;
mod ranges;
mod states;

use crate::debug::{call::Call, reports::Detail};
use crate::{calls::Error, headers::*};
use alloc::vec::Vec;

/// A call that has failed.
pub(super) struct FailedCall<'a> {
    pub call: &'a Call<'a>,
    pub error: Option<Error>,
    /// What it has returned. A failed link may give a program.
    pub result: u64,
}

/// Says what is wrong, but only if that is sure. It asks only about the call's live objects.
type Cause = fn(&FailedCall<'_>) -> Vec<Detail>;

const ANY_CODE: &[cl_int] = &[];

/// A function may give anything that iterates over texts or details.
macro_rules! causes {
    ($(($cause:path, $codes:expr $(,)?),)*) => {
        &[$((|failed| $cause(failed).into_iter().map(Detail::from).collect(), $codes),)*]
    };
}

/// Each cause, and the codes that it can explain.
const CAUSES: &[(Cause, &[cl_int])] = causes![
    (handles::missing_function, ANY_CODE),
    (handles::null, ANY_CODE),
    (handles::two_contexts, &[CL_INVALID_CONTEXT]),
    (
        programs::log,
        &[
            CL_BUILD_PROGRAM_FAILURE,
            CL_COMPILE_PROGRAM_FAILURE,
            CL_LINK_PROGRAM_FAILURE,
            CL_INVALID_BUILD_OPTIONS,
            CL_INVALID_COMPILER_OPTIONS,
            CL_INVALID_LINKER_OPTIONS,
        ],
    ),
    (programs::kernel_names, &[CL_INVALID_KERNEL_NAME]),
    (programs::not_built, &[CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME]),
    (kernels::argument, ANY_CODE),
    (kernels::unset_arguments, &[CL_INVALID_KERNEL_ARGS]),
    (launches::sizes, &[CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE]),
    (launches::local_memory, &[CL_OUT_OF_RESOURCES]),
    (ranges::outside, &[CL_INVALID_VALUE, CL_INVALID_BUFFER_SIZE]),
    (ranges::misaligned, &[CL_MISALIGNED_SUB_BUFFER_OFFSET]),
    (ranges::overlap, &[CL_MEM_COPY_OVERLAP]),
    (states::command_buffer, &[CL_INVALID_OPERATION]),
    (states::unmapped, &[CL_INVALID_VALUE, CL_INVALID_OPERATION]),
    (memory::host_memory, &[CL_INVALID_HOST_PTR]),
    (memory::rival_flags, &[CL_INVALID_VALUE]),
    (memory::size, &[CL_INVALID_BUFFER_SIZE]),
    (memory::host_access, &[CL_INVALID_OPERATION, CL_INVALID_VALUE]),
    (images::format, ANY_CODE),
    (queries::key_or_size, &[CL_INVALID_VALUE]),
    (queries::profiling, &[CL_PROFILING_INFO_NOT_AVAILABLE]),
];

pub(super) fn find(failed: &FailedCall<'_>) -> Vec<Detail> {
    let fits = |codes: &[_]| {
        codes.is_empty() || failed.error.is_some_and(|error| codes.contains(&error.0))
    };
    CAUSES.iter().filter(|(_, codes)| fits(codes)).flat_map(|(cause, _)| cause(failed)).collect()
}
