//! Makes a call, and judges each kind of result. An answer's three parameters start at position `i`.

use super::arguments::filled;
use super::probe::*;
use libopencl_sys::*;

pub fn status(call: impl FnOnce() -> Result<(), Error>) {
    judge(call(), 1, |()| true);
}

/// A `void` function cannot tell that it has failed.
pub fn nothing(call: impl FnOnce()) {
    call();
    judge(if plan().fails { Err(Error(FAILURE)) } else { Ok(()) }, 1, |()| true);
}

pub fn created<H>(call: impl FnOnce() -> Result<H, Error>) {
    judge(call(), 1, |handle| bytes_of(&handle) == bytes_of(&RESULT));
}

pub fn bytes(size: usize, call: impl FnOnce() -> Result<*mut [u8], Error>) {
    judge(call(), 1, |memory| (memory.cast::<u8>() as usize, memory.len()) == (RESULT, size));
}

fn noise(size: usize) -> Vec<u8> {
    (1..=size).map(|byte| byte as u8).collect()
}

/// The stub is asked once, with room for just these bytes.
fn answer_at_once(i: usize, answer: Vec<u8>) {
    let size = answer.len();
    expect(i, move |got| got[i] == size as u64);
    expect(i + 1, move |got| write(got[i + 1], &answer[..]));
    expect(i + 2, move |got| write(got[i + 2], &size));
}

/// The stub is asked with 0 and null, and then with room for `length`. Gives the number of calls.
fn answer_in_two<N: Copy + 'static>(i: usize, length: N, answer: Vec<u8>) -> usize {
    let calls = if answer.is_empty() { 1 } else { 2 };
    expect(i, move |got| match got[i + 1] {
        0 => got[i] == 0,
        _ => got[i].to_le_bytes().starts_with(&bytes_of(&length)),
    });
    expect(i + 1, move |got| got[i + 1] == 0 || write(got[i + 1], &answer[..]));
    expect(i + 2, move |got| write(got[i + 2], &length));
    calls
}

pub fn enumeration<T>(i: usize, call: impl FnOnce() -> Result<Vec<T>, Error>) {
    let answer = noise(filled(3) * size_of::<T>());
    let calls = answer_in_two(i, filled(3) as cl_uint, answer.clone());
    judge(call(), calls, |list| bytes_of(&list[..]) == answer);
}

/// `size` is C's size of the answer.
pub fn fixed<T>(i: usize, size: usize, call: impl FnOnce() -> Result<T, Error>) {
    answer_at_once(i, noise(size));
    judge(call(), 1, |answer| bytes_of(&answer) == noise(size));
}

pub fn truth(i: usize, size: usize, call: impl FnOnce() -> Result<bool, Error>) {
    let answer = filled(1);
    answer_at_once(i, answer.to_le_bytes()[..size].to_vec());
    judge(call(), 1, |truth| truth == (answer == 1));
}

/// `size` is C's size of an element.
pub fn elements<T>(i: usize, size: usize, call: impl FnOnce() -> Result<Vec<T>, Error>) {
    let (length, answer) = (filled(3), noise(filled(3) * size));
    let calls = answer_in_two(i, answer.len(), answer.clone());
    judge(call(), calls, |list| list.len() == length && bytes_of(&list[..]) == answer);
}

pub fn string(i: usize, call: impl FnOnce() -> Result<String, Error>) {
    let calls = answer_in_two(i, 5_usize, b"text\0".into());
    judge(call(), calls, |text| text == "text");
}

pub fn string_list(i: usize, call: impl FnOnce() -> Result<Vec<String>, Error>) {
    let pointers = bytes_of(&[c"one".as_ptr(), c"two".as_ptr()]);
    let calls = answer_in_two(i, pointers.len(), pointers);
    judge(call(), calls, |names| names == ["one", "two"]);
}

/// The stub answers the sizes of two binaries and the number of devices, and gives the binaries if
/// `key` is theirs.
fn answer_about_binaries(i: usize, key: usize) {
    const SIZES: [usize; 2] = [3, 2];
    let asked = move |got: &[u64]| got[i - 1] as cl_uint;
    let keys = [key as cl_uint, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_NUM_DEVICES];
    let size = move |got: &[u64]| if asked(got) == keys[2] { 4 } else { size_of_val(&SIZES) };
    expect(i - 1, move |got| keys.contains(&asked(got)));
    expect(i, move |got| got[i] == if got[i + 1] == 0 { 0 } else { size(got) as u64 });
    expect(i + 1, move |got| match (asked(got), got[i + 1]) {
        (CL_PROGRAM_BINARY_SIZES, list) => list == 0 || write(list, &SIZES),
        (CL_PROGRAM_NUM_DEVICES, count) => write(count, &2_u32),
        (_, list) => write(entry(list, 0), b"one") && write(entry(list, 1), b"to"),
    });
    expect(i + 2, move |got| write(got[i + 2], &size(got)));
}

pub fn binary_sizes(i: usize, key: usize, call: impl FnOnce() -> Result<Vec<usize>, Error>) {
    answer_about_binaries(i, key);
    judge(call(), 3, |sizes| sizes == [3, 2]);
}

pub fn binary_list(i: usize, key: usize, call: impl FnOnce() -> Result<Vec<Vec<u8>>, Error>) {
    answer_about_binaries(i, key);
    judge(call(), 4, |binaries| binaries == [&b"one"[..], b"to"]);
}
