//! The crate's numbers beside the C compiler's. That this compiles already shows that each name
//! exists and each signature is the headers'.

#![no_std]

use core::convert::identity;
use core::ffi::{c_char, c_int, c_uchar, c_uint, c_void, CStr};
use core::mem::offset_of;
use libopencl_sys::*;

#[derive(PartialEq)]
pub enum Topic {
    Value,
    Layout,
    Sign,
    Offset,
}

pub struct Fact {
    pub topic: Topic,
    /// The C expression.
    pub what: &'static str,
    pub rust: i128,
    pub c: i128,
}

// Every row has one form, which is needless for some.
#[allow(unused_parens, unused_comparisons, clippy::all)]
pub static FACTS: &[Fact] = include!(concat!(env!("OUT_DIR"), "/facts.rs"));

#[cfg(feature = "check-only")]
const _: () = {
    let mut rest = FACTS;
    while let [fact, others @ ..] = rest {
        assert!(fact.rust == fact.c, "{}", fact.what);
        rest = others;
    }
};

#[allow(unused_imports, deprecated, clippy::type_complexity)]
mod compiles {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/signatures.rs"));
    include!(concat!(env!("OUT_DIR"), "/public.rs"));
}

/// A float's bits, with all NaNs alike.
const fn real(value: f64) -> i128 {
    if value.is_nan() {
        -1
    } else {
        value.to_bits() as i128
    }
}

const fn same(a: &CStr, b: &CStr) -> bool {
    let (mut a, mut b) = (a.to_bytes(), b.to_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}

const fn zeroed<T: Copy>() -> T {
    // SAFETY: only C structs come here.
    unsafe { core::mem::zeroed() }
}
