use libopencl_sys::*;
use std::ffi::{c_char, c_void, CStr};

#[repr(C)]
#[derive(Debug, PartialEq)]
pub struct Value {
    size: u64,
    pub bits: u64,
}

/// See `c/support.h`.
#[repr(C)]
pub struct Record {
    pub function: *const c_char,
    pub count: usize,
    pub values: [Value; 32],
}

extern "C" {
    pub fn last_record() -> *const Record;
    pub fn stub_address(name: *const c_char) -> *mut c_void;
}

struct Call {
    name: &'static str,
    /// The result's type in C.
    result: &'static str,
    is_core: bool,
    run: fn(&mut Probe),
}

#[allow(clippy::let_unit_value)]
const CALLS: &[Call] = include!(concat!(env!("OUT_DIR"), "/calls.rs"));

/// Makes up a call's arguments, and notes them and the result as the stubs do.
struct Probe {
    resolve: fn(&CStr) -> *mut c_void,
    /// The bits of the argument at a position.
    bits: fn(u64) -> u64,
    values: Vec<Value>,
}

impl Probe {
    unsafe fn argument<T: Copy>(&mut self) -> T {
        let argument = std::mem::transmute_copy(&(self.bits)(self.values.len() as u64));
        self.note(&argument);
        argument
    }

    unsafe fn note<T>(&mut self, value: &T) {
        let mut bytes = [0; 8];
        bytes[..size_of::<T>()].copy_from_slice(std::slice::from_raw_parts(
            (&raw const *value).cast(),
            size_of::<T>(),
        ));
        if size_of::<T>() > 0 {
            self.values
                .push(Value { size: size_of::<T>() as u64, bits: u64::from_ne_bytes(bytes) });
        }
    }
}

fn arrive_intact(core: bool, expected: usize) {
    let calls: Vec<_> = CALLS.iter().filter(|call| call.is_core == core).collect();
    assert_eq!(calls.len(), expected);
    for call in calls {
        let mut probe = Probe {
            resolve: |name| unsafe { stub_address(name.as_ptr()) },
            // Each byte differs between positions and has its top bit set.
            bits: |position| 0x90A0_B0C0_D0E0_8898 + position * 0x0101_0101_0101_0101,
            values: Vec::new(),
        };
        (call.run)(&mut probe);
        let record = unsafe { &*last_record() };
        assert!(!record.function.is_null(), "{} reached no stub", call.name);
        assert_eq!(unsafe { CStr::from_ptr(record.function) }.to_str(), Ok(call.name));
        assert_eq!(
            probe.values,
            record.values[..record.count],
            "{}: Rust's values, then C's",
            call.name
        );
    }
}

#[test]
fn every_core_function_passes_its_arguments_and_result_intact() {
    arrive_intact(true, 115);
}

#[test]
fn every_extension_function_passes_its_arguments_and_result_intact() {
    arrive_intact(false, 137);
}

#[test]
fn every_missing_extension_function_refuses() {
    for call in CALLS.iter().filter(|call| !call.is_core) {
        let mut probe =
            Probe { resolve: |_| std::ptr::null_mut(), bits: |_| 0, values: Vec::new() };
        (call.run)(&mut probe);
        let expected = if call.result == "cl_int" { CL_INVALID_OPERATION as u32 } else { 0 };
        assert_eq!(
            probe.values.last().map_or(0, |value| value.bits),
            u64::from(expected),
            "{}",
            call.name
        );
    }
}

#[cfg(feature = "dynamic")]
#[test]
fn the_library_provides_every_core_function_and_nothing_else() {
    for call in CALLS {
        assert_eq!(dynamic::provides(call.name), call.is_core, "{}", call.name);
    }
}
