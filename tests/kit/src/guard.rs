//! Memory that ends where an unreadable page begins, so that an overrun crashes.

use std::ffi::{c_int, c_long, c_void};

extern "C" {
    fn getpagesize() -> c_int;
    fn mmap(
        at: *mut c_void,
        size: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: c_long,
    ) -> *mut c_void;
    fn mprotect(at: *mut c_void, size: usize, access: c_int) -> c_int;
}

const PROT_NONE: c_int = 0;
const PROT_READ_WRITE: c_int = 3;
const MAP_PRIVATE_ANONYMOUS: c_int = 0x22;

/// A copy of `content` whose last byte is the last one that can be touched. It is never freed.
pub fn guarded<T: Copy>(content: &[T]) -> &'static mut [T] {
    unsafe {
        let (page, size) = (getpagesize() as usize, size_of_val(content));
        let room = size.next_multiple_of(page);
        let start =
            mmap(std::ptr::null_mut(), room + page, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        assert_ne!(start as isize, -1, "{}", std::io::Error::last_os_error());
        assert_eq!(mprotect(start.byte_add(room), page, PROT_NONE), 0);
        let copy = start.byte_add(room - size).cast::<T>();
        copy.copy_from(content.as_ptr(), content.len());
        std::slice::from_raw_parts_mut(copy, content.len())
    }
}
