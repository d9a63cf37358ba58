//! Values and answers whose size depends on a key.

use super::values::{value, Value};
use crate::calls::{refusal::require, Error};
use crate::headers::*;
use core::ffi::c_void;

/// What a driver reads for a key.
#[derive(Clone, Copy)]
enum Size {
    Exactly(usize),
    /// Any number of elements of this size.
    Elements(usize),
    /// At least one element of this size.
    SomeElements(usize),
    Unknown,
}

impl Size {
    /// The size and the address of `given`, or `code` if it has another size.
    #[inline]
    fn of<V: Value + ?Sized>(
        self,
        given: &V,
        code: cl_int,
    ) -> Result<(usize, *const c_void), Error> {
        let size = size_of_val(given);
        let is_right = match self {
            Self::Exactly(needed) => size == needed,
            Self::Elements(element) => size % element == 0,
            Self::SomeElements(element) => size % element == 0 && size > 0,
            Self::Unknown => true,
        };
        let rule = rule!(
            "the value has {size} bytes, but needs {}",
            match self {
                Self::Exactly(needed) => alloc::format!("{needed}"),
                Self::Elements(each) => alloc::format!("a multiple of {each}"),
                Self::SomeElements(each) => alloc::format!("a multiple of {each} above 0"),
                Self::Unknown => unreachable!(),
            }
        );
        require(is_right, code, rule).map(|()| value(given))
    }
}

#[inline]
pub(crate) fn exec_info<V: Value + ?Sized>(
    key: cl_kernel_exec_info,
    given: &V,
) -> Result<(usize, *const c_void), Error> {
    match key {
        CL_KERNEL_EXEC_INFO_SVM_PTRS
        | CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM
        | CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL => Size::Elements(size_of::<*mut c_void>()),
        CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT => {
            Size::Elements(size_of::<cl_mem_device_address_ext>())
        }
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM
        | CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM_ARM
        | CL_KERNEL_EXEC_INFO_SVM_INDIRECT_ACCESS_KHR
        | CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL
        | CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL
        | CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL
        | CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_ARM
        | CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM
        | CL_KERNEL_EXEC_INFO_WARP_COUNT_LIMIT_ARM
        | CL_KERNEL_EXEC_INFO_COMPUTE_UNIT_MAX_QUEUED_BATCHES_ARM => {
            Size::Exactly(size_of::<cl_uint>())
        }
        _ => Size::Unknown,
    }
    .of(given, CL_INVALID_VALUE)
}

#[inline]
pub(crate) fn accelerator_descriptor<V: Value + ?Sized>(
    accelerator_type: cl_accelerator_type_intel,
    given: &V,
) -> Result<(usize, *const c_void), Error> {
    match accelerator_type {
        CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL => {
            Size::Exactly(size_of::<cl_motion_estimation_desc_intel>())
        }
        _ => Size::Unknown,
    }
    .of(given, CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL)
}

#[inline]
pub(crate) fn sub_group_input<V: Value + ?Sized>(
    key: cl_kernel_sub_group_info,
    given: &V,
) -> Result<(usize, *const c_void), Error> {
    match key {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE | CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => {
            Size::SomeElements(size_of::<usize>())
        }
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => Size::Exactly(size_of::<usize>()),
        _ => Size::Unknown,
    }
    .of(given, CL_INVALID_VALUE)
}

/// Makes one call of a sub-group query. A local size has as many dimensions as there is room for,
/// so no driver can tell its size beforehand.
#[inline]
pub(crate) fn sub_group_answer(
    key: cl_kernel_sub_group_info,
    answer: *mut c_void,
    written: &mut usize,
    ask: impl FnOnce(&mut usize) -> cl_int,
) -> cl_int {
    if key == CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT && answer.is_null() {
        *written = size_of::<[usize; 3]>();
        return CL_SUCCESS;
    }
    ask(written)
}

/// Where no device runs the OpenGL context, the driver succeeds and leaves the room empty.
#[inline]
pub(crate) fn gl_device_answer(status: cl_int, room: usize, written: usize) -> cl_int {
    match (status, room, written) {
        (CL_SUCCESS, 1.., 0) => CL_DEVICE_NOT_FOUND,
        _ => status,
    }
}
