//! For each query function, one of the same name that asks all its typed keys in both forms.

// A function that is not called here would be a function whose keys are not tested.
#![deny(dead_code)]
#![allow(non_snake_case)]

use kit::drivers::Driver;
use libopencl_sys::*;
use std::ffi::{c_char, c_void, CStr};
use std::fmt::Debug;

pub struct Comparison {
    pub driver: &'static Driver,
    pub answered: usize,
    pub differences: Vec<String>,
}

/// How the text of an answer starts that is no value of its type.
const GARBLED: &str = "the bytes";

type Ask<'a> = &'a dyn Fn(cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

/// A typed key, and what the test makes of its answer in each form.
struct Key<'a> {
    name: &'static str,
    value: cl_uint,
    decode: fn(&[u8]) -> String,
    typed: &'a dyn Fn() -> Result<String, Error>,
}

impl Comparison {
    fn compare(&mut self, key: Key, ask: Ask) {
        // If the driver crashes, this is the last line.
        eprintln!("{}", key.name);
        let raw = || raw_answer(key.value, ask).map(|bytes| (key.decode)(&bytes));
        let (before, typed, after) = (raw(), (key.typed)(), raw());
        self.answered += usize::from(before.is_ok());
        let agrees = match (&before, &typed) {
            (Ok(raw), Ok(typed)) => {
                raw == typed || before != after || self.driver.garbled_keys.contains(&key.name)
            }
            (Ok(raw), Err(Error(CL_INVALID_VALUE))) if raw.starts_with(GARBLED) => {
                eprintln!("{raw}");
                self.driver.garbled_keys.contains(&key.name)
            }
            (raw, typed) => raw == typed,
        };
        if !agrees {
            self.differences.push(format!("{}: raw {before:?}, typed {typed:?}", key.name));
        }
    }
}

/// Asks with more room than any answer needs. For binaries, it gives the only device's.
fn raw_answer(key: cl_uint, ask: Ask) -> Result<Vec<u8>, Error> {
    let (mut bytes, mut size) = (vec![0u8; 1 << 20], 0);
    if key == CL_PROGRAM_BINARIES {
        check(ask(CL_PROGRAM_BINARY_SIZES, size_of::<usize>(), (&raw mut size).cast(), &mut 0))?;
        bytes.resize(size, 0);
        let mut target = bytes.as_mut_ptr();
        // rusticl aborts if there is no binary.
        if size > 0 {
            check(ask(key, size_of_val(&target), (&raw mut target).cast(), &mut 0))?;
        }
    } else {
        check(ask(key, bytes.len(), bytes.as_mut_ptr().cast(), &mut size))?;
    }
    bytes.truncate(size);
    Ok(bytes)
}

/// How a C program reads an answer.
trait Decode: Debug + Sized {
    fn decode(bytes: &[u8]) -> Option<Self>;
}

fn decoded<T: Decode>(bytes: &[u8]) -> String {
    T::decode(bytes).map_or_else(|| format!("{GARBLED} {bytes:?}"), |value| format!("{value:?}"))
}

/// For a number that the crate reads in another size, too.
fn any_width(bytes: &[u8]) -> String {
    match bytes.len() {
        4 => decoded::<u32>(bytes),
        _ => decoded::<u64>(bytes),
    }
}

trait Plain: Debug + Copy {}

macro_rules! plain {
    ($($type:ty),*) => { $(impl Plain for $type {})* };
}

plain!(u8, i32, u32, u64, isize, usize, cl_name_version, cl_image_format, cl_device_topology_amd);
plain!(cl_device_integer_dot_product_acceleration_properties, cl_device_pci_bus_info_khr);
plain!(cl_queue_family_properties_intel, cl_dx9_surface_info_khr, cl_kernel_allocation_info_intel);
impl<T> Plain for *mut T {}
impl<T: Plain, const N: usize> Plain for [T; N] {}

impl<T: Plain> Decode for T {
    fn decode(bytes: &[u8]) -> Option<Self> {
        (bytes.len() == size_of::<T>())
            .then(|| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
    }
}

impl<T: Plain> Decode for Vec<T> {
    fn decode(bytes: &[u8]) -> Option<Self> {
        bytes.chunks(size_of::<T>()).map(T::decode).collect()
    }
}

impl Decode for bool {
    fn decode(bytes: &[u8]) -> Option<Self> {
        Some(cl_bool::decode(bytes)? != CL_FALSE)
    }
}

impl Decode for String {
    fn decode(bytes: &[u8]) -> Option<Self> {
        Some(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next()?).into())
    }
}

impl Decode for Vec<String> {
    fn decode(bytes: &[u8]) -> Option<Self> {
        let text = |name: *mut c_char| unsafe { CStr::from_ptr(name) }.to_string_lossy().into();
        Some(Vec::decode(bytes)?.into_iter().map(text).collect())
    }
}

impl Decode for Vec<Vec<u8>> {
    fn decode(bytes: &[u8]) -> Option<Self> {
        Some(vec![bytes.into()])
    }
}

/// A checked argument as a raw one. Property lists must have their terminator.
macro_rules! raw {
    (properties $list:ident) => {
        $list.as_ptr()
    };
    ($name:ident $argument:ident) => {
        $argument
    };
}

macro_rules! decoder {
    ($answer:ty, Widened) => {
        any_width
    };
    ($answer:ty, WidenedSize) => {
        any_width
    };
    ($answer:ty, WidenedQueue) => {
        |bytes| decoded::<$answer>(if bytes == [0; 4] { &[0; 8] } else { bytes })
    };
    ($answer:ty, LanguageVersion) => {
        |bytes| match bytes {
            b"OpenCL C 1.2 \0" => CL_MAKE_VERSION(1, 2, 0).to_string(),
            _ => decoded::<$answer>(bytes),
        }
    };
    ($answer:ty $(, $wire:ident)?) => {
        decoded::<$answer>
    };
}

macro_rules! typed {
    (core, $key:literal, $object:expr) => {
        checked::info::<$key>($object)
    };
    ($table:ident, $key:literal, $object:expr) => {
        $table.checked().info::<$key>($object)
    };
}

macro_rules! keys {
    (fn $function:ident($($argument:ident: $type:ty),*); $($rows:tt)*) => {
        pub unsafe fn $function(comparison: &mut Comparison, $($argument: $type),*) {
            let ask = |key, size, value, written| {
                libopencl_sys::$function($($argument,)* key, size, value, written)
            };
            keys!(@ comparison, ask, core, ($($argument),*), $($rows)*);
        }
    };
    (fn $function:ident($($argument:ident: $type:ty),*) of $table:ident; $($rows:tt)*) => {
        #[allow(clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]
        pub unsafe fn $function<'a>(comparison: &mut Comparison, table: ext::$table, $($argument: $type),*) {
            let ask = |key, size, value, written| {
                table.$function($(raw!($argument $argument),)* key, size, value, written)
            };
            keys!(@ comparison, ask, table, ($($argument),*), $($rows)*);
        }
    };
    (@ $comparison:ident, $ask:ident, $functions:ident, $object:expr,
        $($key:ident = $value:literal => $answer:ty $(as $wire:ident)?;)*
    ) => {$(
        let key = Key {
            name: stringify!($key),
            value: $value,
            decode: decoder!($answer $(, $wire)?),
            typed: &|| typed!($functions, $value, $object).map(|answer| format!("{answer:?}")),
        };
        $comparison.compare(key, &$ask);
    )*};
}

include!("../../../src/generated/checked_keys.rs");
