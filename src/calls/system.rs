//! What the crate needs of the operating system, which it asks directly since it is `no_std`.

#[inline]
pub(super) fn sleep_a_millisecond() {
    #[cfg(unix)]
    {
        unsafe extern "C" {
            safe fn usleep(microseconds: u32) -> i32;
        }
        usleep(1000);
    }
    #[cfg(windows)]
    {
        // Where there is `std`, it links kernel32, and the GNU targets then need no dlltool.
        #[cfg_attr(
            all(not(any(feature = "debug", feature = "dynamic")), target_arch = "x86"),
            link(name = "kernel32", kind = "raw-dylib", import_name_type = "undecorated")
        )]
        #[cfg_attr(
            all(not(any(feature = "debug", feature = "dynamic")), not(target_arch = "x86")),
            link(name = "kernel32", kind = "raw-dylib")
        )]
        unsafe extern "system" {
            safe fn Sleep(milliseconds: u32);
        }
        Sleep(1);
    }
}

/// A number above 0 that differs in a forked child.
#[inline]
pub(crate) fn process() -> i32 {
    #[cfg(unix)]
    {
        unsafe extern "C" {
            safe fn getpid() -> i32;
        }
        getpid()
    }
    #[cfg(not(unix))]
    1
}
