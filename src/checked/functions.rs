//! The core functions.

// The functions share the module's Safety section, and each is one raw call.
#![allow(clippy::missing_safety_doc, unsafe_op_in_unsafe_fn)]

use super::answer::{query, Answer};
use super::convert::*;
use crate::calls::{check, Error};
use crate::headers::*;
use crate::hooks::functions as raw;
use alloc::vec::Vec;
use core::ffi::{c_void, CStr};
use core::ptr::null_mut;

generated!("checked_functions.rs");
