//! The headers' constants.

// `CL_M_PI` and its kin have the headers' values.
#![allow(clippy::approx_constant)]

use super::types::*;
use core::ffi::CStr;

generated!("constants.rs");
