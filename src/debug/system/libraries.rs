//! The library or the executable that an address of code lies in.

use alloc::string::String;
use std::ffi::{CStr, OsStr};

#[derive(Clone, Default)]
pub(crate) struct Library {
    /// Its file's, without the folder.
    pub name: String,
    pub base: usize,
}

pub(crate) fn at(address: usize) -> Option<Library> {
    let (path, base) = path_and_base(address)?;
    Some(Library { name: path.rsplit(['/', '\\']).next()?.into(), base })
}

/// Whether the dynamic linker is on this thread's stack, as it is in a library's constructor. Unlike
/// [`at`], this does not wait for the linker's lock.
#[cfg(target_os = "linux")]
pub(crate) fn is_called_by_loader() -> bool {
    use core::{ffi::c_void, slice};
    /// `range` starts as the linker's first address, and its end moves to that of the last segment.
    unsafe extern "C" fn extend(
        info: *mut libc::dl_phdr_info,
        _: usize,
        range: *mut c_void,
    ) -> i32 {
        // SAFETY: the system passes a library's description, and the range that it was given.
        let (info, [start, end]) = unsafe { (&*info, &mut *range.cast::<[usize; 2]>()) };
        if info.dlpi_addr as usize == *start {
            // SAFETY: it has so many segments.
            for segment in unsafe { slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()) }
            {
                *end = (*end).max(*start + (segment.p_vaddr + segment.p_memsz) as usize);
            }
        }
        0
    }
    // SAFETY: it only reads.
    let mut range = [unsafe { libc::getauxval(libc::AT_BASE) } as usize; 2];
    if range[0] != 0 {
        // SAFETY: `extend` takes such a range.
        unsafe { libc::dl_iterate_phdr(Some(extend), range.as_mut_ptr().cast()) };
    }
    let mut is_found = false;
    backtrace::trace(|frame| {
        is_found = (range[0]..range[1]).contains(&(frame.ip() as usize));
        !is_found
    });
    is_found
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_called_by_loader() -> bool {
    false
}

#[cfg(unix)]
fn path_and_base(address: usize) -> Option<(String, usize)> {
    // SAFETY: zeros are a valid `Dl_info`, and `dladdr` gives null or a string in it.
    unsafe {
        let mut info = core::mem::zeroed::<libc::Dl_info>();
        let is_found = libc::dladdr(address as _, &mut info) != 0 && !info.dli_fname.is_null();
        let path = is_found.then(|| core::ffi::CStr::from_ptr(info.dli_fname))?;
        Some((path.to_string_lossy().into(), info.dli_fbase as usize))
    }
}

#[cfg(windows)]
fn path_and_base(address: usize) -> Option<(String, usize)> {
    use core::{ffi::c_void, ptr::null_mut};
    const FROM_ADDRESS_WITHOUT_A_REFERENCE: u32 = 4 | 2;
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, name: *const u16, module: *mut *mut c_void) -> i32;
        fn GetModuleFileNameW(module: *mut c_void, path: *mut u16, room: u32) -> u32;
    }
    let (mut base, mut path) = (null_mut(), [0; 1024]);
    // SAFETY: the address is not followed, and `path` has that room.
    let length = unsafe {
        (GetModuleHandleExW(FROM_ADDRESS_WITHOUT_A_REFERENCE, address as _, &mut base) != 0)
            .then(|| GetModuleFileNameW(base, path.as_mut_ptr(), path.len() as u32))?
    };
    Some((String::from_utf16_lossy(&path[..length as usize]), base as usize))
}

#[cfg(not(any(unix, windows)))]
fn path_and_base(_: usize) -> Option<(String, usize)> {
    None
}

#[cfg(windows)]
pub(crate) fn is_wine() -> bool {
    loaded_function("ntdll.dll".as_ref(), c"wine_get_version").is_some()
}

/// A function of the library at `path`, if that is loaded already.
#[cfg(unix)]
pub(crate) fn loaded_function(path: &OsStr, name: &CStr) -> Option<*mut core::ffi::c_void> {
    let path = alloc::ffi::CString::new(path.as_encoded_bytes()).ok()?;
    // SAFETY: both texts end in a zero, and no library's code is run.
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_NOLOAD);
        (!library.is_null()).then(|| libc::dlsym(library, name.as_ptr())).filter(|it| !it.is_null())
    }
}

#[cfg(windows)]
pub(crate) fn loaded_function(path: &OsStr, name: &CStr) -> Option<*mut core::ffi::c_void> {
    use std::os::windows::ffi::OsStrExt;
    unsafe extern "system" {
        fn GetModuleHandleW(name: *const u16) -> usize;
        fn GetProcAddress(module: usize, name: *const core::ffi::c_char) -> usize;
    }
    let path = alloc::vec::Vec::from_iter(path.encode_wide().chain([0]));
    // SAFETY: both texts end in a zero.
    let address = unsafe {
        let library = Some(GetModuleHandleW(path.as_ptr())).filter(|&it| it != 0)?;
        GetProcAddress(library, name.as_ptr())
    };
    (address != 0).then_some(address as _)
}

#[cfg(not(any(unix, windows)))]
pub(crate) fn loaded_function(_: &OsStr, _: &CStr) -> Option<*mut core::ffi::c_void> {
    None
}
