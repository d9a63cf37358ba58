//! Every argument and result of an OpenCL function is a number or a pointer, and so fits a `u64`.

use core::mem::transmute_copy;

/// `T` is `()`, or a number or a pointer of 32 or 64 bits.
#[inline]
pub(crate) unsafe fn word<T>(value: T) -> u64 {
    // SAFETY: the sizes are equal, and the caller's type has no padding.
    unsafe {
        match size_of::<T>() {
            4 => transmute_copy::<T, u32>(&value).into(),
            8 => transmute_copy(&value),
            _ => 0,
        }
    }
}

/// The reverse of [`word`].
#[inline]
pub(crate) unsafe fn from_word<T>(word: u64) -> T {
    // SAFETY: as above.
    unsafe {
        match size_of::<T>() {
            4 => transmute_copy(&(word as u32)),
            _ => transmute_copy(&word),
        }
    }
}

/// The element at `index` of a list that the program has passed. A driver may refuse a call
/// without reading, so a small number that stands for an address is not followed.
///
/// # Safety
/// Any other `address` has that element, and any bytes are a valid `T`.
pub(crate) unsafe fn read<T>(address: u64, index: usize) -> Option<T> {
    let start = address as usize as *const T;
    // SAFETY: the caller's promise.
    (address >= 1 << 16).then(|| unsafe { start.wrapping_add(index).read_unaligned() })
}
