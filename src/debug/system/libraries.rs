//! The library or the executable that an address of code lies in.

use alloc::string::String;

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
    use core::ffi::c_char;
    unsafe extern "system" {
        fn GetModuleHandleA(name: *const c_char) -> usize;
        fn GetProcAddress(module: usize, name: *const c_char) -> usize;
    }
    // SAFETY: both names end in a zero, and every process has that library.
    unsafe {
        GetProcAddress(GetModuleHandleA(c"ntdll.dll".as_ptr()), c"wine_get_version".as_ptr()) != 0
    }
}
