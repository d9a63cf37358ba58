//! The little that the programs share. Building only this measures the build of a binding.

/// Calls a core function in the way that the chosen raw binding has it.
#[macro_export]
macro_rules! cl {
    ($name:ident $arguments:tt) => {{
        #[cfg(feature = "ours")]
        let result = libopencl_sys::$name $arguments;
        #[cfg(feature = "opencl-sys")]
        let result = opencl_sys::$name $arguments;
        #[cfg(feature = "opencl-dynamic-sys")]
        let result = opencl_dynamic_sys::load_library().as_ref().unwrap().$name $arguments.unwrap();
        result
    }};
}

pub const SAXPY: &core::ffi::CStr =
    c"kernel void saxpy(global float *y) { y[get_global_id(0)] += 2.0f * get_global_id(0); }";

/// The number in the program's first argument.
#[inline]
pub fn count() -> usize {
    std::env::args().nth(1).and_then(|count| count.parse().ok()).expect("a count")
}
