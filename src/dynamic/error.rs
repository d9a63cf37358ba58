//! Why no library was loaded.

use super::library::STATIC_PROGRAM;
use core::fmt;
use std::{ffi::OsString, string::String, vec::Vec};

/// Why the OpenCL library was not loaded. `Debug` prints what `Display` does, so that `unwrap` and
/// `?` in `main` give the advice.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// No candidate was an OpenCL library.
    NotFound {
        /// The candidates, in the order tried.
        attempts: Vec<Attempt>,
    },
    /// A process has one OpenCL library, and another is open already.
    AlreadyLoaded {
        /// The name by which the open library was opened.
        loaded: OsString,
        /// The name given to `load_from`, or words that stand for `load_with`'s resolver.
        requested: OsString,
    },
}

/// A candidate that failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// The name or path that was tried.
    pub candidate: OsString,
    /// Why it failed, mostly in the system's words.
    pub reason: String,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound { attempts } => {
                // No driver and no path would help a static program.
                let is_static = attempts.iter().any(|it| it.reason.starts_with(STATIC_PROGRAM));
                f.write_str(match is_static {
                    true => "cannot load OpenCL. Tried:",
                    false => {
                        "cannot load OpenCL. Install a driver and its ICD loader, or name the \
                         library in OPENCL_DYLIB_PATH. Tried:"
                    }
                })?;
                attempts.iter().try_for_each(|Attempt { candidate, reason }| {
                    write!(f, "\n  {}: {reason}", candidate.to_string_lossy())
                })
            }
            Self::AlreadyLoaded { loaded, requested } => write!(
                f,
                "cannot load {}: {} is already loaded, and a process has one OpenCL library. Call \
                 load_from or load_with before any OpenCL function",
                requested.to_string_lossy(),
                loaded.to_string_lossy()
            ),
        }
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for LoadError {}
