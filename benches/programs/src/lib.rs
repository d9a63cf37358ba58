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

/// For each call, defines `$single`, which makes it once, and `$loop`, which makes it `count` times.
/// `run` runs them all. Adding 1 keeps a call from becoming a jump.
#[macro_export]
macro_rules! probes {
    ($a:ident: $arguments:ty; $($single:ident $loop:ident: $call:expr;)*) => {
        $(
            #[no_mangle]
            #[inline(never)]
            unsafe fn $single($a: &$arguments) -> i32 {
                1 + $call
            }

            #[no_mangle]
            #[inline(never)]
            unsafe fn $loop($a: &$arguments, count: usize) -> i32 {
                (0..count).map(|_| $call).sum()
            }
        )*

        fn run(arguments: &$arguments) {
            type Probe = (unsafe fn(&$arguments) -> i32, unsafe fn(&$arguments, usize) -> i32);
            let count = $crate::count();
            for (single, repeated) in std::hint::black_box::<&[Probe]>(&[$(($single, $loop)),*]) {
                assert_eq!(unsafe { repeated(arguments, count) }, 0);
                (0..count).for_each(|_| assert_eq!(unsafe { single(arguments) }, 1));
            }
        }
    };
}

/// A binding's error as a number other than 0.
pub trait Code {
    fn code(self) -> i32;
}

#[cfg(feature = "ours")]
impl Code for libopencl_sys::Error {
    #[inline(always)]
    fn code(self) -> i32 {
        self.0
    }
}

/// cl3's error.
impl Code for i32 {
    #[inline(always)]
    fn code(self) -> i32 {
        self
    }
}

#[cfg(feature = "ocl-core")]
impl Code for ocl_core::Error {
    #[inline(always)]
    fn code(self) -> i32 {
        1
    }
}

#[inline(always)]
pub fn code<T>(outcome: Result<T, impl Code>) -> i32 {
    outcome.err().map_or(0, Code::code)
}

pub const SAXPY: &core::ffi::CStr =
    c"kernel void saxpy(global float *y) { y[get_global_id(0)] += 2.0f * get_global_id(0); }";

/// The number in the program's first argument.
#[inline]
pub fn count() -> usize {
    std::env::args().nth(1).and_then(|count| count.parse().ok()).expect("a count")
}

/// The most memory that this process has had, in KiB.
pub fn most_memory() -> Result<String, Box<dyn std::error::Error>> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let mut words = status.split_whitespace().skip_while(|word| *word != "VmHWM:");
    Ok(words.nth(1).ok_or("no VmHWM")?.into())
}
