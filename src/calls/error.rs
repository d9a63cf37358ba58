//! Status codes as Rust errors.

use crate::headers::{self, cl_int};
use core::fmt;

/// A status code other than `CL_SUCCESS`.
///
/// ```
/// use libopencl_sys::{Error, CL_INVALID_VALUE};
///
/// assert_eq!(Error(CL_INVALID_VALUE).to_string(), "CL_INVALID_VALUE (-30)");
/// assert_eq!(Error(-9999).to_string(), "unknown OpenCL error (-9999)");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Error(pub cl_int);

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", error_name(self.0).unwrap_or("unknown OpenCL error"), self.0)
    }
}

/// The same as `Display`, because `unwrap` and a failing `main` print this form.
impl fmt::Debug for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}

/// Turns a status code into a `Result`.
///
/// ```
/// use libopencl_sys::{check, Error, CL_OUT_OF_RESOURCES, CL_SUCCESS};
///
/// assert_eq!(check(CL_SUCCESS), Ok(()));
/// assert_eq!(check(CL_OUT_OF_RESOURCES), Err(Error(-5)));
/// ```
#[inline]
pub fn check(code: cl_int) -> Result<(), Error> {
    match code {
        headers::CL_SUCCESS => Ok(()),
        _ => Err(Error(code)),
    }
}

/// Makes a call that reports through `errcode_ret`.
#[inline]
pub(crate) fn create<T>(call: impl FnOnce(&mut cl_int) -> T) -> Result<T, Error> {
    let mut status = headers::CL_SUCCESS;
    let object = call(&mut status);
    check(status).map(|()| object)
}

macro_rules! error_codes {
    ($($name:ident)*) => {
        /// The name of a status code of OpenCL or of an extension, `CL_SUCCESS` included.
        ///
        /// Intel's DX9 extension shares four codes with Khronos's; they get Khronos's names.
        #[inline]
        pub fn error_name(code: cl_int) -> Option<&'static str> {
            Some(match code {
                $(headers::$name => stringify!($name),)*
                _ => return None,
            })
        }
    };
}

generated!("errors.rs");
