//! The host's memory, in a transfer or behind a new buffer or image.

use crate::calls::refusal::require;
use crate::calls::slices::size_in_bytes;
use crate::calls::Error;
use crate::checked::seal::Seal;
use crate::headers::*;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::ptr::null_mut;

#[inline]
pub(crate) fn size_of_memory<T>(memory: *const [T]) -> Result<usize, Error> {
    size_in_bytes::<T>(memory.len())
}

/// Refuses memory that has fewer than `size` bytes.
#[inline]
pub(crate) fn holds<T>(memory: *const [T], size: usize) -> Result<(), Error> {
    let given = size_of_memory(memory)?;
    require(
        given >= size,
        CL_INVALID_VALUE,
        rule!("the memory has {given} bytes, but needs {size}"),
    )
}

/// What a new buffer or image is given.
pub struct Host {
    /// Null where there is no memory.
    address: *mut c_void,
    size: usize,
    is_mutable: bool,
}

impl Host {
    #[inline]
    fn none(size: usize) -> Result<Self, Error> {
        Ok(Self { address: null_mut(), size, is_mutable: false })
    }

    #[inline]
    fn new<T>(memory: *const [T], is_mutable: bool) -> Result<Self, Error> {
        Ok(Self { address: memory.cast_mut().cast(), size: size_of_memory(memory)?, is_mutable })
    }

    /// The size and the address. A driver may write to memory that it uses, whatever the access flags.
    #[inline]
    pub(crate) fn under(self, flags: cl_mem_flags) -> Result<(usize, *mut c_void), Error> {
        require(
            self.is_mutable || flags & CL_MEM_USE_HOST_PTR == 0,
            CL_INVALID_HOST_PTR,
            rule!("CL_MEM_USE_HOST_PTR needs mutable memory, but this is shared. Pass &mut"),
        )?;
        Ok((self.size, self.address))
    }
}

/// What a new buffer is made from: a `usize` of bytes, `&` or `&mut` of a slice, array or `Vec`, or
/// a slice pointer. It is sealed.
#[diagnostic::on_unimplemented(
    message = "a buffer cannot be made from `{Self}`",
    note = "pass a `usize` of bytes, `&` or `&mut` of a slice, array or `Vec` of a `Copy` type, or a slice pointer"
)]
pub trait BufferMemory {
    #[doc(hidden)]
    fn host(self, _: Seal) -> Result<Host, Error>;

    #[cfg(feature = "debug")]
    #[doc(hidden)]
    fn element(&self, _: Seal) -> (&'static str, usize) {
        ("u8", 1)
    }
}

/// What a new image is made from: `()`, `&` or `&mut` of a slice, array or `Vec`, or a slice pointer.
/// It is sealed.
#[diagnostic::on_unimplemented(
    message = "an image cannot be made from `{Self}`",
    note = "pass `()`, `&` or `&mut` of a slice, array or `Vec` of a `Copy` type, or a slice pointer"
)]
pub trait ImageMemory {
    #[doc(hidden)]
    fn host(self, _: Seal) -> Result<Host, Error>;

    #[cfg(feature = "debug")]
    #[doc(hidden)]
    fn element(&self, _: Seal) -> (&'static str, usize) {
        ("u8", 1)
    }
}

impl BufferMemory for usize {
    #[inline]
    fn host(self, _: Seal) -> Result<Host, Error> {
        Host::none(self)
    }
}

impl ImageMemory for () {
    #[inline]
    fn host(self, _: Seal) -> Result<Host, Error> {
        Host::none(0)
    }
}

macro_rules! memories {
    ($($trait:ident)*) => {$(
        memories!($trait: *const [T] => *const [T], false);
        memories!($trait: *mut [T] => *mut [T], true);
        memories!($trait: &[T] => &[T], false);
        memories!($trait: &mut [T] => &mut [T], true);
        memories!($trait: &Vec<T> => &[T], false);
        memories!($trait: &mut Vec<T> => &mut [T], true);
        memories!($trait: &[T; N] => &[T], false, N);
        memories!($trait: &mut [T; N] => &mut [T], true, N);
    )*};
    ($trait:ident: $memory:ty => $slice:ty, $is_mutable:tt $(, $length:ident)?) => {
        impl<T: Copy $(, const $length: usize)?> $trait for $memory {
            #[inline]
            fn host(self, _: Seal) -> Result<Host, Error> {
                let slice: $slice = self;
                Host::new(memories!(@pointer $is_mutable slice), $is_mutable)
            }

            #[cfg(feature = "debug")]
            fn element(&self, _: Seal) -> (&'static str, usize) {
                (core::any::type_name::<T>(), size_of::<T>())
            }
        }
    };
    // Not through a shared reference, which would give no right to write.
    (@pointer true $slice:ident) => {
        $slice as *mut [T]
    };
    (@pointer false $slice:ident) => {
        $slice
    };
}

memories!(BufferMemory ImageMemory);

/// A new buffer's size and `host_ptr`.
#[inline]
pub(crate) fn new_buffer(
    flags: cl_mem_flags,
    memory: impl BufferMemory,
) -> Result<(usize, *mut c_void), Error> {
    memory.host(Seal)?.under(flags)
}

/// The name and the size of its elements' type. A size alone counts as bytes.
#[cfg(feature = "debug")]
pub(crate) fn element_of(memory: &impl BufferMemory) -> (&'static str, usize) {
    memory.element(Seal)
}
