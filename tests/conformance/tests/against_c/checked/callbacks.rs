//! Callbacks at position `i`. The stub calls each with the `user_data` that follows it.

use super::arguments::{null_at, sample};
use super::probe::*;
use libopencl_sys::*;
use std::cell::RefCell;
use std::ffi::{c_char, c_void, CStr};
use std::mem::transmute_copy;

type Data = *mut c_void;

thread_local!(static HEARD: RefCell<Vec<u8>> = RefCell::default());

/// Notes an argument of a callback.
fn hear<T: ?Sized>(value: &T) {
    HEARD.with_borrow_mut(|heard| heard.extend(bytes_of(value)));
}

/// Unless it fails, the stub does `call`, and then the callback must have heard `expected`.
fn called_back<F>(i: usize, expected: Vec<u8>, call: impl Fn(F, Data) + 'static) {
    let fails = plan().fails;
    expect(i, move |got| got[i] != 0);
    expect(i + 1, move |got| {
        fails || {
            call(unsafe { transmute_copy(&(got[i] as usize)) }, got[i + 1] as Data);
            HEARD.take() == expected
        }
    });
}

pub fn on_release<H: Copy + 'static>(i: usize) -> impl FnOnce(H) + Send {
    let handle: H = sample(i);
    called_back(i, bytes_of(&handle), move |call: extern "system" fn(H, Data), data| {
        call(handle, data)
    });
    |handle| hear(&handle)
}

pub fn on_status(i: usize) -> impl FnOnce(cl_event, cl_int) + Send {
    let (event, status): (cl_event, cl_int) = (sample(i), sample(i + 1));
    let expected = [bytes_of(&event), bytes_of(&status)].concat();
    called_back(i, expected, move |call: extern "system" fn(cl_event, cl_int, Data), data| {
        call(event, status, data)
    });
    |event, status| {
        hear(&event);
        hear(&status)
    }
}

pub fn on_free(i: usize) -> impl FnOnce(cl_command_queue, &[*mut c_void]) + Send {
    type Callback = extern "system" fn(Data, cl_uint, *const Data, Data);
    let all: [Data; 3] = [i, i + 1, i + 2].map(sample);
    called_back(i, bytes_of(&all), move |call: Callback, data| {
        call(all[0], 2, all[1..].as_ptr(), data)
    });
    |queue, pointers| {
        hear(&queue);
        hear(pointers)
    }
}

pub fn on_error(i: usize) -> Option<fn(&CStr, &[u8])> {
    type Callback = extern "system" fn(*const c_char, *const u8, usize, Data);
    if plan().fill != Fill::Full {
        null_at(i);
        null_at(i + 1);
        return None;
    }
    called_back(i, b"text\0dat".into(), |call: Callback, data| {
        call(c"text".as_ptr(), b"data".as_ptr(), 3, data)
    });
    Some(|text, data| {
        hear(text);
        hear(data)
    })
}
