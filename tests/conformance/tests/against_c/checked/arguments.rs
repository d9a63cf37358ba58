//! Makes up each kind of argument, and notes what C must get for it at position `i`.

use super::probe::*;
use libopencl_sys::*;
use std::ffi::CStr;

const REGION: [usize; 3] = [2, 3, 4];
const DIMENSIONS: usize = 3;
/// The `u16`s of a memory that has a size: a whole number of patterns.
const MEMORY: usize = 12;

fn is_full() -> bool {
    plan().fill == Fill::Full
}

/// `length`, unless lists are to be empty.
pub fn filled(length: usize) -> usize {
    length * usize::from(plan().fill != Fill::Empty)
}

/// A number or handle. Each byte differs between seeds and has its top bit set.
pub fn sample<T: Copy>(seed: usize) -> T {
    unsafe {
        std::mem::transmute_copy(&(0x90A0_B0C0_D0E0_8890 + seed as u64 * 0x0101_0101_0101_0101))
    }
}

fn samples<T: Copy>(i: usize, length: usize) -> &'static mut [T] {
    Vec::from_iter((0..length).map(|index| sample(i + index))).leak()
}

/// C gets this very value.
pub fn given<T: Copy>(i: usize, value: T) -> T {
    let bytes = bytes_of(&value);
    expect(i, move |got| {
        got[i]
            .to_le_bytes()
            .strip_prefix(&*bytes)
            .is_some_and(|rest| rest.iter().all(|&byte| byte == 0))
    });
    value
}

pub fn same<T: Copy>(i: usize) -> T {
    given(i, sample(i))
}

pub fn null_at(i: usize) {
    given(i, 0_usize);
}

/// C gets the address of the caller's own memory.
fn lent<T: ?Sized>(i: usize, memory: &'static mut T) -> &'static mut T {
    given(i, (&raw const *memory).cast::<u8>());
    memory
}

/// As [`lent`], with null for an empty list.
fn lent_list<T: Copy>(i: usize, length: usize) -> &'static mut [T] {
    if length == 0 {
        null_at(i);
        return &mut [];
    }
    lent(i, samples(i, length))
}

/// C gets a pointer to these bytes, wherever they are.
fn copied<T: ?Sized>(i: usize, contents: &T) {
    let bytes = bytes_of(contents);
    expect(i, move |got| holds(got[i], &bytes[..]));
}

fn none<T>(i: usize) -> Option<T> {
    null_at(i);
    None
}

pub fn flag(i: usize) -> bool {
    given(i, if is_full() { CL_TRUE } else { CL_FALSE });
    is_full()
}

pub fn errcode(i: usize) {
    let status = if plan().fails { FAILURE } else { CL_SUCCESS };
    expect(i, move |got| write(got[i], &status));
}

// Lists. Each count has a length of its own.

pub fn count(i: usize) {
    given(i, filled(2 + i));
}

/// Any list but the first under its count may be one short.
fn length(i: usize, count: usize) -> usize {
    filled(2 + count)
        - usize::from(i > count + 1 && spoil("a list that is short", CL_INVALID_VALUE))
}

pub fn list<T: Copy>(i: usize, count: usize) -> &'static [T] {
    countless(CL_INVALID_VALUE).unwrap_or_else(|| results(i, count))
}

pub fn wait_list(i: usize, count: usize) -> &'static [cl_event] {
    countless(CL_INVALID_EVENT_WAIT_LIST).unwrap_or_else(|| results(i, count))
}

fn countless<T>(code: cl_int) -> Option<&'static [T]> {
    (usize::BITS > 32 && spoil("a list too long to count", code))
        .then(|| unsafe { kit::too_many() })
}

/// A list that the driver reads after the call, so C must get a copy.
pub fn kept_list<T: Copy>(i: usize, count: usize) -> &'static [T] {
    let list = &*samples::<T>(i, length(i, count));
    let (address, bytes) = (list.as_ptr() as u64, bytes_of(list));
    expect(i, move |got| match &bytes[..] {
        [] => got[i] == 0,
        bytes => got[i] != address && holds(got[i], bytes),
    });
    list
}

pub fn nullable_list<T: Copy>(i: usize, count: usize) -> &'static [T] {
    lent_list(i, if is_full() { length(i, count) } else { 0 })
}

pub fn results<T: Copy>(i: usize, count: usize) -> &'static mut [T] {
    lent_list(i, length(i, count))
}

pub fn optional_results<T: Copy>(i: usize, count: usize) -> Option<&'static mut [T]> {
    is_full().then(|| results(i, count)).or_else(|| none(i))
}

pub fn global_sizes(i: usize, work_dim: usize) -> &'static [usize] {
    given(work_dim, DIMENSIONS);
    lent_list(i, if spoil("no dimension", CL_INVALID_WORK_DIMENSION) { 0 } else { DIMENSIONS })
}

pub fn suggested_sizes(i: usize) -> &'static mut [usize] {
    lent_list(i, DIMENSIONS - usize::from(spoil("a dimension too few", CL_INVALID_WORK_DIMENSION)))
}

pub fn other_sizes(i: usize) -> Option<&'static [usize]> {
    is_full().then(|| &*suggested_sizes(i)).or_else(|| none(i))
}

pub fn local_sizes(i: usize) -> Option<&'static [usize]> {
    let has_zero = spoil("a local size of 0", CL_INVALID_WORK_GROUP_SIZE);
    other_sizes(i).map(|sizes| if has_zero { &[1, 1, 0] } else { sizes })
}

// Text.

pub fn text(i: usize) -> &'static CStr {
    let text = if is_full() { c"text" } else { c"" };
    copied(i, text);
    text
}

pub fn options(i: usize) -> &'static CStr {
    let options = text(i);
    if options.is_empty() {
        null_at(i);
    }
    options
}

pub fn names(i: usize, count: usize) -> Vec<&'static CStr> {
    let names = Vec::from_iter([c"a.h", c"", c"b.h"].into_iter().cycle().take(length(i, count)));
    let expected = names.clone();
    expect(i, move |got| {
        let is_there = |(index, name): (usize, &&CStr)| holds(entry(got[i], index), *name);
        (got[i] == 0) == expected.is_empty() && expected.iter().enumerate().all(is_there)
    });
    names
}

pub fn strings(i: usize, count: usize, lengths: usize) -> Vec<&'static [u8]> {
    texts(i, count, lengths, [3, 0, 5])
}

pub fn binaries(i: usize, count: usize, lengths: usize) -> Vec<&'static [u8]> {
    texts(i, count, lengths, [5, 0, 5])
}

/// C gets these `sizes`. An empty text must point to a zero, since C reads on from a length of 0.
fn texts(i: usize, count: usize, lengths: usize, sizes: [usize; 3]) -> Vec<&'static [u8]> {
    let texts: [&[u8]; 3] = [b"one\0\0", &b"none"[..0], b"th\0ee"];
    let texts = Vec::from_iter(texts.into_iter().cycle().take(length(i, count)));
    if texts.is_empty() {
        null_at(i);
        null_at(lengths);
        return texts;
    }
    copied(lengths, &Vec::from_iter(sizes.into_iter().cycle().take(texts.len()))[..]);
    let expected = texts.clone();
    expect(i, move |got| {
        expected.iter().enumerate().all(|(index, text)| match text {
            [] => holds(entry(got[i], index), c""),
            _ => entry(got[i], index) == text.as_ptr() as u64,
        })
    });
    texts
}

/// A pair, with its final 0 or without.
pub fn properties<T: Copy + Default>(i: usize) -> &'static [T] {
    if spoil("a key without a value", CL_INVALID_VALUE) {
        return samples(i, 1);
    }
    let (pair, zero) = (&*samples(i, filled(2)), T::default());
    let list = [pair, &[zero][..usize::from(plan().fill == Fill::Required)]].concat();
    match list.is_empty() {
        true => null_at(i),
        false => copied(i, &[&list[..], &[zero; 2]].concat()[..]),
    }
    list.leak()
}

pub fn properties_for_shared_memory(i: usize) -> &'static [u64] {
    let is_used = spoil("a property that has shared memory used", CL_INVALID_HOST_PTR);
    Some(properties(i)).filter(|_| !is_used).unwrap_or(&[CL_MEM_FLAGS as u64, CL_MEM_USE_HOST_PTR])
}

pub fn flags_for_shared_memory(i: usize) -> cl_mem_flags {
    let is_used = spoil("a flag that has shared memory used", CL_INVALID_HOST_PTR);
    given(i, if is_used { CL_MEM_USE_HOST_PTR } else { !CL_MEM_USE_HOST_PTR })
}

/// A key that the crate does not know, or `known`, whose size no value here has.
pub fn key(i: usize, known: cl_uint, code: cl_int) -> cl_uint {
    given(i, if spoil("a value that has not its key's size", code) { known } else { sample(i) })
}

// Offsets, origins and regions.

pub fn offset(i: usize, offset: usize) -> usize {
    given(
        i,
        if spoil("an offset that wraps round", CL_INVALID_VALUE) { usize::MAX } else { offset },
    )
}

pub fn given_pitch(i: usize, pitch: usize, code: cl_int) -> usize {
    given(i, if spoil("a pitch that is short", code) { 1 } else { pitch })
}

fn first_of_origin(i: usize) -> usize {
    if spoil("an origin that wraps round", CL_INVALID_VALUE) {
        usize::MAX
    } else {
        i
    }
}

pub fn origin(i: usize) -> [usize; 3] {
    copied(i, &[i, i + 1, i + 2]);
    [first_of_origin(i), i + 1, i + 2]
}

pub fn image_origin<const N: usize>(i: usize) -> [usize; N] {
    copied(i, &[i, i + 1, i + 2, if N == 4 { i + 3 } else { 0 }]);
    std::array::from_fn(|axis| if axis == 0 { first_of_origin(i) } else { i + axis })
}

pub fn region(i: usize) -> [usize; 3] {
    copied(i, &REGION);
    REGION
}

pub fn measured_region(i: usize) -> [usize; 3] {
    let [width, height, depth] = region(i);
    [width, height, if spoil("an empty region", CL_INVALID_VALUE) { 0 } else { depth }]
}

pub fn end_of_region(row: usize, slice: usize) -> usize {
    (REGION[2] - 1) * slice + (REGION[1] - 1) * row + REGION[0] * PIXEL
}

pub fn mip_region(i: usize) -> Option<[usize; 2]> {
    copied(i, &[i, i + 1]);
    is_full().then_some([i, i + 1]).or_else(|| none(i))
}

// Structs, and results through pointers.

fn boxed<T>(i: usize, value: T) -> &'static mut T {
    lent(i, Box::leak(Box::new(value)))
}

pub fn place<T: Copy>(i: usize) -> &'static mut T {
    boxed(i, sample(i))
}

pub fn optional<T: Copy>(i: usize) -> Option<&'static mut T> {
    nullable(i, place)
}

pub fn nullable<T>(i: usize, argument: fn(usize) -> T) -> Option<T> {
    is_full().then(|| argument(i)).or_else(|| none(i))
}

/// The place for a pitch, which the stub finds cleared and fills.
pub fn pitch(i: usize, pitch: usize) -> &'static mut usize {
    let place = Box::leak(Box::new(77));
    let address = &raw const *place as u64;
    expect(i, move |got| got[i] == address && holds(address, &0_usize) && write(address, &pitch));
    place
}

pub fn image_format(i: usize) -> &'static cl_image_format {
    boxed(
        i,
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNORM_INT8 },
    )
}

pub fn image_desc(i: usize) -> &'static cl_image_desc {
    boxed(
        i,
        cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE1D, image_width: 9, ..Default::default() },
    )
}

pub fn create_type(i: usize) -> cl_buffer_create_type {
    given(
        i,
        CL_BUFFER_CREATE_TYPE_REGION + u32::from(spoil("an unknown create type", CL_INVALID_VALUE)),
    )
}

pub fn buffer_create_info(i: usize) -> &'static cl_buffer_region {
    boxed(i, cl_buffer_region { origin: first_of_origin(i), size: 32 })
}

// Values and memory, with their size at position `size`.

pub fn value<T: Copy>(i: usize, size: usize) -> &'static [T] {
    given(size, filled(5) * size_of::<T>());
    lent_list(i, filled(5))
}

pub fn one_value(i: usize, size: usize) -> &'static u64 {
    given(size, 8_usize);
    place(i)
}

pub fn pattern(i: usize, size: usize) -> &'static [u16] {
    given(size, 4_usize);
    lent_list(i, if spoil("an empty pattern", CL_INVALID_VALUE) { 0 } else { 2 })
}

pub fn colour<T: Copy>(i: usize) -> &'static [T; 4] {
    let colour: &[T; 4] = Box::leak(Box::new([i, i + 1, i + 2, i + 3].map(sample)));
    // NVIDIA's driver reads on past the colour.
    copied(i, &[*colour; 8]);
    colour
}

pub fn memory(i: usize, size: usize) -> *mut [u16] {
    given(size, filled(MEMORY) * 2);
    let memory = lent(i, samples::<u16>(i, filled(MEMORY)));
    let overflows = spoil("memory whose size overflows", CL_INVALID_VALUE);
    let length = memory.len() + if overflows { 1 << (usize::BITS - 1) } else { 0 };
    std::ptr::slice_from_raw_parts_mut(memory.as_mut_ptr(), length)
}

pub fn filled_memory(i: usize, size: usize) -> *mut [u16] {
    let is_odd = spoil("memory that ends in half a pattern", CL_INVALID_VALUE);
    let memory = memory(i, size);
    std::ptr::slice_from_raw_parts_mut(memory.cast(), memory.len() + usize::from(is_odd))
}

/// The target of a copy from [`memory`]: a byte larger, or a byte too small.
pub fn larger_target(i: usize) -> *mut [u8] {
    lent(
        i,
        samples(
            i,
            if spoil("memory that is short", CL_INVALID_VALUE) {
                2 * MEMORY - 1
            } else {
                2 * MEMORY + 1
            },
        ),
    )
}

/// Memory that is enough for any rectangle or image here, or for none.
pub fn plenty(i: usize) -> *mut [u16] {
    lent(
        i,
        vec![0; if spoil("memory that is short", CL_INVALID_VALUE) { 1 } else { 1 << 17 }].leak(),
    )
}

pub fn only_a_size(i: usize, size: usize) -> usize {
    null_at(i);
    same(size)
}
