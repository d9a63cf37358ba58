//! Answers that are not read as their type suggests. Only `info` uses them.

use super::answer::{Answer, Ask, LIMIT};
use super::extras::packed;
use super::seal::Seal;
use crate::calls::room::{collect, zeroed};
use crate::calls::{check, refusal::require, text, Error};
use crate::headers::{plain::Plain, *};
use alloc::{string::String, vec::Vec};
use core::ffi::{c_char, c_void, CStr};
use core::ptr::null_mut;

/// An answer that some drivers give in 4 bytes: PoCL and NVIDIA a bit field, and NVIDIA also a size
/// and a null queue.
pub struct Widened<T = cl_bitfield>(T);
pub type WidenedSize = Widened<usize>;
pub type WidenedQueue = Widened<cl_command_queue>;

pub trait Wide: Plain {
    fn widen(narrow: u32) -> Result<Self, Error>;
}

impl Wide for cl_bitfield {
    #[inline]
    fn widen(narrow: u32) -> Result<Self, Error> {
        Ok(narrow.into())
    }
}

impl Wide for usize {
    #[inline]
    fn widen(narrow: u32) -> Result<Self, Error> {
        Ok(narrow as usize)
    }
}

impl Wide for cl_command_queue {
    /// Half of any other handle is of no use.
    #[inline]
    fn widen(narrow: u32) -> Result<Self, Error> {
        require(narrow == 0, CL_INVALID_VALUE, rule!("the answer is half a handle"))
            .map(|()| null_mut())
    }
}

impl<T: Wide> Answer for Widened<T> {
    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        let mut narrow = None;
        let note_narrow = |key, size, value: *mut c_void, written: &mut usize| {
            let status = ask(key, size, value, written);
            if *written == 4 && size > 4 {
                // SAFETY: `value` is a `T`, which starts as zeros and has more bytes than these.
                (narrow, *written) = (Some(unsafe { value.cast::<u32>().read() }), size);
            }
            status
        };
        let wide = T::read(key, note_narrow, Seal)?;
        narrow.map_or(Ok(wide), T::widen).map(Self)
    }
}

/// OpenCL C's version, which NVIDIA answers as the text of `CL_DEVICE_OPENCL_C_VERSION`.
pub struct LanguageVersion(cl_version);

impl Answer for LanguageVersion {
    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        match cl_version::read(key, &mut ask, Seal) {
            Err(Error(CL_INVALID_VALUE)) => packed("OpenCL C ", &Vec::read(key, ask, Seal)?),
            outcome => outcome,
        }
        .map(Self)
    }
}

/// Pointers to strings that the driver keeps.
pub struct Names(Vec<String>);

impl Answer for Names {
    #[inline]
    fn read(key: cl_uint, ask: impl Ask, _: Seal) -> Result<Self, Error> {
        let copy = |name: *const c_char| {
            require(!name.is_null(), CL_INVALID_VALUE, rule!("a name in the answer is null"))?;
            // SAFETY: this type serves only keys whose answer is such pointers.
            text::to_string(unsafe { CStr::from_ptr(name) }.to_bytes())
        };
        collect(Vec::read(key, ask, Seal)?.into_iter().map(copy)).map(Self)
    }
}

/// The size of a program's binary for each device. PoCL 3.1 leaves out the devices that it was not
/// built for, and does not tell which they are.
pub struct BinarySizes(Vec<usize>);

impl Answer for BinarySizes {
    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        let sizes = Vec::read(key, &mut ask, Seal)?;
        let devices = cl_uint::read(CL_PROGRAM_NUM_DEVICES, ask, Seal)?;
        require(
            sizes.len() == devices as usize,
            CL_INVALID_VALUE,
            rule!("the driver has {} binaries for {devices} devices. Build for all", sizes.len()),
        )
        .map(|()| Self(sizes))
    }
}

/// A program's binary for each device. The driver writes each where the buffer points.
pub struct Binaries(Vec<Vec<u8>>);

impl Answer for Binaries {
    const HOLDS_BINARIES: bool = true;

    #[inline]
    fn read(key: cl_uint, mut ask: impl Ask, _: Seal) -> Result<Self, Error> {
        let room = |size: usize| {
            require(
                size <= LIMIT,
                CL_OUT_OF_HOST_MEMORY,
                rule!("a binary has {size} bytes, and the limit is {LIMIT}"),
            )?;
            // SAFETY: these are bytes.
            unsafe { zeroed::<u8>(size) }
        };
        let BinarySizes(sizes) = Answer::read(CL_PROGRAM_BINARY_SIZES, &mut ask, Seal)?;
        let mut binaries = collect(sizes.into_iter().map(room))?;
        // rusticl aborts when it is asked for the binaries of a program that has none.
        if binaries.iter().all(Vec::is_empty) {
            return Ok(Self(binaries));
        }
        // Null makes the driver pass over a device that has no binary.
        let target =
            |binary: &mut Vec<u8>| if binary.is_empty() { null_mut() } else { binary.as_mut_ptr() };
        let mut targets = collect(binaries.iter_mut().map(target).map(Ok))?;
        let size = size_of_val(&*targets);
        let mut written = size;
        check(ask(key, size, targets.as_mut_ptr().cast(), &mut written))?;
        require(written == size, CL_INVALID_VALUE, rule!("the number of binaries has changed"))?;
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

unwrapping!(Widened => cl_bitfield, WidenedSize => usize, WidenedQueue => cl_command_queue);
unwrapping!(LanguageVersion => cl_version, Names => Vec<String>);
unwrapping!(BinarySizes => Vec<usize>, Binaries => Vec<Vec<u8>>);
