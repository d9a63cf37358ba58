//! Constants whose value depends on the target, which one generated file cannot hold.

/// `cl_khr_icd`. Marks a dispatch table of revision 2.
#[cfg(target_pointer_width = "32")]
pub const CL_ICD2_TAG_KHR: isize = isize::from_be_bytes(*b"CL31");

/// `cl_khr_icd`. Marks a dispatch table of revision 2.
#[cfg(target_pointer_width = "64")]
pub const CL_ICD2_TAG_KHR: isize = isize::from_be_bytes(*b"OPENCL31");

/// `cl_arm_import_memory`. A `size` for `clImportMemoryARM`.
pub const CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM: usize = usize::MAX;
