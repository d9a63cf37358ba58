//! Memory that no allocator gives.

use libc::*;

/// A copy of `content` whose last byte is the last one that can be touched, so that an overrun
/// crashes. It is never freed.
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

/// A list of zeros with more entries than a `u32` can count. Cut to 32 bits, its length is 1. It
/// takes no memory until it is read.
///
/// # Safety
/// Zeros are a valid `T`, of at most 8 bytes. The target has 64 bits.
pub unsafe fn too_many<T>() -> &'static [T] {
    static START: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    let length = usize::try_from((1_u64 << 32) + 1).unwrap();
    let start = *START.get_or_init(|| {
        let flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
        mmap(std::ptr::null_mut(), 8 * length, PROT_READ, flags, -1, 0) as usize
    });
    assert_ne!(start, MAP_FAILED as usize, "{}", std::io::Error::last_os_error());
    std::slice::from_raw_parts(start as *const T, length)
}
