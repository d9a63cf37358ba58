//! Refusing a call. Each `rule` comes from `rule!`, and tells feature `debug` why.

use super::error::Error;
use crate::headers::cl_int;

#[cold]
#[inline]
pub(crate) fn refuse(code: cl_int, rule: impl FnOnce()) -> Error {
    rule();
    Error(code)
}

#[inline]
pub(crate) fn require(condition: bool, code: cl_int, rule: impl FnOnce()) -> Result<(), Error> {
    if !condition {
        return Err(refuse(code, rule));
    }
    Ok(())
}

/// Marks a branch as rare, so that the compiler keeps its work off the common path.
#[cold]
#[inline]
pub fn unlikely() {}
