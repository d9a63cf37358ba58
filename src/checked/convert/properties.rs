//! Property lists, which a driver reads up to a terminator.

use super::lists::copied;
use crate::calls::{refusal::require, Error};
use crate::headers::*;
use alloc::vec::Vec;

/// An entry of a property list.
pub(crate) trait Entry: Copy + Default {
    fn bits(self) -> u64;
}

impl Entry for u64 {
    #[inline]
    fn bits(self) -> u64 {
        self
    }
}

impl Entry for isize {
    #[inline]
    fn bits(self) -> u64 {
        self as u64
    }
}

/// The keys that are followed by a list up to a 0, and not by one value.
const OF_INNER_LISTS: [u64; 3] = [
    CL_MEM_DEVICE_HANDLE_LIST_KHR,
    CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR,
    CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
];

/// Each key up to the terminator, and the entry after it if there is one.
#[inline]
fn pairs<T: Entry>(properties: &[T]) -> impl Iterator<Item = (u64, Option<u64>)> + '_ {
    let mut entries = properties.iter().map(|entry| entry.bits());
    core::iter::from_fn(move || {
        let (key, value) = (entries.next().filter(|&key| key != 0)?, entries.next());
        if OF_INNER_LISTS.contains(&key) && value != Some(0) {
            entries.find(|&entry| entry == 0);
        }
        Some((key, value))
    })
}

/// As [`with_terminators`], for keys and their values.
/// The terminator would be taken for a missing value.
#[inline]
pub(crate) fn property_list<T: Entry>(properties: &[T]) -> Result<Vec<T>, Error> {
    require(
        pairs(properties).all(|(_, value)| value.is_some()),
        CL_INVALID_VALUE,
        rule!("the property list ends in a key, which needs a value after it"),
    )?;
    with_terminators(properties)
}

/// As [`with_terminators`], for one scheme and its numbers. Zero is a compute unit's name, so no zero
/// ends a list of names.
#[inline]
pub(crate) fn partition<T: Entry>(properties: &[T]) -> Result<Vec<T>, Error> {
    // Intel's extension has the same two values.
    let tail = properties.iter().rev().map(|entry| entry.bits());
    let mut tail = tail.take_while(|&entry| entry != CL_PARTITION_BY_NAMES_LIST_END_EXT);
    require(
        !tail.any(|entry| entry == CL_DEVICE_PARTITION_BY_NAMES_EXT),
        CL_INVALID_VALUE,
        rule!("a partition by names needs -1 after its last name"),
    )?;
    require(
        !matches!(pairs(properties).next(), Some((_, None))),
        CL_INVALID_VALUE,
        rule!("the partition has only its scheme, which needs a number after it"),
    )?;
    with_terminators(properties)
}

/// A copy with two zeros added, of which one may end an inner list. A list with no entry gives an
/// empty copy, which goes as null.
#[inline]
fn with_terminators<T: Entry>(properties: &[T]) -> Result<Vec<T>, Error> {
    if pairs(properties).next().is_none() {
        return Ok(Vec::new());
    }
    let mut copy = copied(properties, 2)?;
    copy.extend([T::default(); 2]);
    Ok(copy)
}

/// All flags of a new buffer or image. Intel's GPU driver adds those of each `CL_MEM_FLAGS`.
#[inline]
pub(crate) fn all_flags(flags: cl_mem_flags, properties: &[cl_mem_properties]) -> cl_mem_flags {
    let listed = pairs(properties).filter(|&(key, _)| key == CL_MEM_FLAGS.into());
    listed.filter_map(|(_, value)| value).fold(flags, |flags, more| flags | more)
}

/// The platform that a context's properties name, or null.
#[inline]
pub(crate) fn platform_in(properties: &[cl_context_properties]) -> cl_platform_id {
    let pair = pairs(properties).find(|&(key, _)| key == CL_CONTEXT_PLATFORM.bits());
    pair.and_then(|(_, platform)| platform).unwrap_or_default() as usize as cl_platform_id
}
