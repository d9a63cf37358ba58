//! Why a table was refused.

use crate::calls::Error;
use crate::headers::{cl_version, CL_VERSION_MAJOR, CL_VERSION_MINOR, CL_VERSION_PATCH};
use core::fmt;

/// Why an extension's table was refused. The message names the extension and the cause.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The platform is null, which ICD loaders do not agree on.
    NullPlatform {
        /// The extension's name.
        extension: &'static str,
    },
    /// Neither the platform nor a device lists the extension.
    ///
    /// Some drivers have extensions that they do not list, as Intel's FPGA emulator has unified
    /// shared memory. If you know that of yours, use the table's `load_with`, such as
    /// [this one](super::IntelUnifiedSharedMemory::load_with), and look up each name with
    /// `clGetExtensionFunctionAddressForPlatform`.
    NotAdvertised {
        /// The extension's name.
        extension: &'static str,
    },
    /// A query that loading depends on failed.
    ///
    /// `error` is the driver's, with two exceptions. An answer above 16 MiB gives
    /// `CL_OUT_OF_HOST_MEMORY`. One that keeps growing, or a platform version that does not read
    /// `OpenCL x.y`, gives `CL_INVALID_VALUE`.
    Query {
        /// The extension's name.
        extension: &'static str,
        /// What was asked, such as `CL_DEVICE_EXTENSIONS`.
        query: &'static str,
        /// How it failed.
        error: Error,
    },
    /// The signatures depend on the revision, and the driver does not give it for every device.
    RevisionUnknown {
        /// The extension's name.
        extension: &'static str,
        /// The oldest revision that loads.
        needed: cl_version,
    },
    /// The driver's revision has signatures that cannot be adapted.
    RevisionTooOld {
        /// The extension's name.
        extension: &'static str,
        /// The driver's revision.
        found: cl_version,
        /// The oldest revision that loads.
        needed: cl_version,
    },
    /// The platform's devices have revisions with different signatures, so no one table fits all.
    RevisionsDiffer {
        /// The extension's name.
        extension: &'static str,
        /// The oldest revision listed.
        oldest: cl_version,
        /// The newest revision listed.
        newest: cl_version,
    },
}

impl fmt::Display for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NullPlatform { extension } => {
                write!(f, "{extension}: the platform is null; pass one from clGetPlatformIDs")
            }
            Self::NotAdvertised { extension } => {
                write!(f, "{extension}: neither the platform nor a device lists this extension")
            }
            Self::Query { extension, query, error } => {
                write!(f, "{extension}: the driver gave no usable answer to {query}: {error}")
            }
            Self::RevisionUnknown { extension, needed } => write!(
                f,
                "{extension}: the driver gives no revision for a device; these bindings need {} or \
                 newer. Use `load_for_device` on another, or state the revision to `load_with`",
                Dotted(needed)
            ),
            Self::RevisionTooOld { extension, found, needed } => write!(
                f,
                "{extension}: the driver has revision {}; these bindings need {} or newer",
                Dotted(found),
                Dotted(needed)
            ),
            Self::RevisionsDiffer { extension, oldest, newest } => write!(
                f,
                "{extension}: the platform lists revisions {} and {}, whose signatures differ; \
                 use `load_for_device`",
                Dotted(oldest),
                Dotted(newest)
            ),
        }
    }
}

/// The same as `Display`, because `unwrap` and a failing `main` print this form.
impl fmt::Debug for LoadError {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for LoadError {}

/// Shows a version as `0.9.5`.
pub(super) struct Dotted(pub cl_version);

impl fmt::Display for Dotted {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(version) = *self;
        write!(
            f,
            "{}.{}.{}",
            CL_VERSION_MAJOR(version),
            CL_VERSION_MINOR(version),
            CL_VERSION_PATCH(version)
        )
    }
}
