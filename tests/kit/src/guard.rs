//! Memory that ends where an unreadable page begins, so that an overrun crashes.

use libc::*;

/// A copy of `content` whose last byte is the last one that can be touched. It is never freed.
pub fn guarded<T: Copy>(content: &[T]) -> &'static mut [T] {
    unsafe {
        let (page, size) = (sysconf(_SC_PAGESIZE) as usize, size_of_val(content));
        let room = size.next_multiple_of(page);
        let start = mmap(
            std::ptr::null_mut(),
            room + page,
            PROT_READ | PROT_WRITE,
            MAP_PRIVATE | MAP_ANONYMOUS,
            -1,
            0,
        );
        assert_ne!(start, MAP_FAILED, "{}", std::io::Error::last_os_error());
        assert_eq!(mprotect(start.byte_add(room), page, PROT_NONE), 0);
        let copy = start.byte_add(room - size).cast::<T>();
        copy.copy_from(content.as_ptr(), content.len());
        std::slice::from_raw_parts_mut(copy, content.len())
    }
}
