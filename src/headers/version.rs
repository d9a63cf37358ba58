//! The macros that pack and unpack a [`cl_version`].

use super::constants::{CL_VERSION_MAJOR_MASK, CL_VERSION_MINOR_MASK, CL_VERSION_PATCH_MASK};
use super::constants::{CL_VERSION_MINOR_BITS, CL_VERSION_PATCH_BITS};
use super::types::{cl_uint, cl_version};

/// OpenCL 3.0. Packs a version so that newer ones compare greater. Bits that do not fit are dropped.
#[inline]
pub const fn CL_MAKE_VERSION(major: cl_uint, minor: cl_uint, patch: cl_uint) -> cl_version {
    let release =
        (major & CL_VERSION_MAJOR_MASK) << CL_VERSION_MINOR_BITS | minor & CL_VERSION_MINOR_MASK;
    release << CL_VERSION_PATCH_BITS | patch & CL_VERSION_PATCH_MASK
}

/// OpenCL 3.0. The first of a version's three numbers.
#[inline]
pub const fn CL_VERSION_MAJOR(version: cl_version) -> cl_uint {
    version >> CL_VERSION_PATCH_BITS >> CL_VERSION_MINOR_BITS
}

/// OpenCL 3.0. The second of a version's three numbers.
#[inline]
pub const fn CL_VERSION_MINOR(version: cl_version) -> cl_uint {
    version >> CL_VERSION_PATCH_BITS & CL_VERSION_MINOR_MASK
}

/// OpenCL 3.0. The third of a version's three numbers.
#[inline]
pub const fn CL_VERSION_PATCH(version: cl_version) -> cl_uint {
    version & CL_VERSION_PATCH_MASK
}

// `cl_khr_extended_versioning` packs versions in the same way. rustdoc shows these on its page.
#[cfg_attr(doc, doc(hidden))]
pub use self::{
    CL_MAKE_VERSION as CL_MAKE_VERSION_KHR, CL_VERSION_MAJOR as CL_VERSION_MAJOR_KHR,
    CL_VERSION_MINOR as CL_VERSION_MINOR_KHR, CL_VERSION_PATCH as CL_VERSION_PATCH_KHR,
};
