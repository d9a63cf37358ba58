//! Answers that are not read as their type suggests. Only `info` uses them.

use super::answer::{Answer, Ask, LIMIT};
use super::seal::Seal;
use crate::calls::slices::require;
use crate::calls::{answer, check, Error};
use crate::headers::*;
use alloc::{string::String, vec::Vec};
use core::ffi::{c_char, CStr};
use core::ptr::null_mut;

/// A bit field that PoCL and NVIDIA answer in 4 bytes.
pub struct Widened(cl_bitfield);

impl Answer for Widened {
    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        let (mut bytes, mut written) = ([0; 8], 0);
        check(ask(key, bytes.len(), bytes.as_mut_ptr().cast(), &mut written))?;
        match (written, bytes) {
            (8, _) => Ok(Self(u64::from_ne_bytes(bytes))),
            (4, [a, b, c, d, ..]) => Ok(Self(u32::from_ne_bytes([a, b, c, d]).into())),
            _ => Err(Error(CL_INVALID_VALUE)),
        }
    }
}

/// Pointers to strings that the driver keeps.
pub struct Names(Vec<String>);

impl Answer for Names {
    #[inline]
    fn read(key: cl_uint, ask: impl Ask, _: Seal) -> Result<Self, Error> {
        let copy = |name: *const c_char| {
            require(!name.is_null(), CL_INVALID_VALUE)?;
            // SAFETY: this type serves only keys whose answer is such pointers.
            Ok(unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
        };
        Vec::read(key, ask, Seal)?.into_iter().map(copy).collect::<Result<_, _>>().map(Self)
    }
}

/// A program's binary for each device. The driver writes each where the buffer points.
pub struct Binaries(Vec<Vec<u8>>);

impl Answer for Binaries {
    const HOLDS_BINARIES: bool = true;

    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        let room = |size: usize| {
            require(size <= LIMIT, CL_OUT_OF_HOST_MEMORY)?;
            // SAFETY: these are bytes.
            unsafe { answer::zeroed::<u8>(size) }
        };
        let sizes = Vec::<usize>::read(CL_PROGRAM_BINARY_SIZES, &mut ask, Seal)?;
        let mut binaries = sizes.into_iter().map(room).collect::<Result<Vec<_>, _>>()?;
        // rusticl aborts when it is asked for the binaries of a program that has none.
        if binaries.iter().all(Vec::is_empty) {
            return Ok(Self(binaries));
        }
        // Null makes the driver pass over a device that has no binary.
        let target =
            |binary: &mut Vec<u8>| if binary.is_empty() { null_mut() } else { binary.as_mut_ptr() };
        let mut targets = Vec::from_iter(binaries.iter_mut().map(target));
        let size = size_of_val(&*targets);
        let mut written = size;
        check(ask(key, size, targets.as_mut_ptr().cast(), &mut written))?;
        require(written == size, CL_INVALID_VALUE)?;
        Ok(Self(binaries))
    }
}

macro_rules! unwrapping {
    ($($wrapper:ident => $answer:ty),*) => {$(
        impl Carries<$answer> for $wrapper {
            #[inline]
            fn answer(self) -> $answer {
                self.0
            }
        }
    )*};
}

/// What the answer `A` is read as. It is not `Into`, which would add to the impls of `u64` and `Vec`.
pub trait Carries<A>: Answer {
    fn answer(self) -> A;
}

impl<A: Answer> Carries<A> for A {
    #[inline]
    fn answer(self) -> A {
        self
    }
}

unwrapping!(Widened => cl_bitfield, Names => Vec<String>, Binaries => Vec<Vec<u8>>);
