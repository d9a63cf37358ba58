//! Property lists, which a driver reads up to a terminator.

use super::lists::copied;
use crate::calls::{slices::require, Error};
use crate::headers::*;
use alloc::vec::Vec;

/// A copy with two zeros added: one may be taken for a value, or for the end of an inner list. A
/// list with no entry gives an empty copy, which goes as null.
#[inline]
pub(crate) fn terminated<T: Copy + Default + PartialEq>(properties: &[T]) -> Result<Vec<T>, Error> {
    let zero = T::default();
    if properties.first().is_none_or(|&first| first == zero) {
        return Ok(Vec::new());
    }
    let mut copy = copied(properties, 2)?;
    copy.extend([zero; 2]);
    Ok(copy)
}

/// An entry of a device's partition.
pub(crate) trait Partition: Copy + Default + PartialEq {
    const BY_NAMES: Self;
    const END_OF_NAMES: Self;
}

impl Partition for cl_device_partition_property {
    const BY_NAMES: Self = CL_DEVICE_PARTITION_BY_NAMES_INTEL;
    const END_OF_NAMES: Self = CL_PARTITION_BY_NAMES_LIST_END_INTEL;
}

impl Partition for cl_device_partition_property_ext {
    const BY_NAMES: Self = CL_DEVICE_PARTITION_BY_NAMES_EXT;
    const END_OF_NAMES: Self = CL_PARTITION_BY_NAMES_LIST_END_EXT;
}

/// As [`terminated`]. Zero is a compute unit's name, so no zero ends a list of names.
#[inline]
pub(crate) fn partition<T: Partition>(properties: &[T]) -> Result<Vec<T>, Error> {
    let mut tail = properties.iter().rev().take_while(|&&entry| entry != T::END_OF_NAMES);
    require(!tail.any(|&entry| entry == T::BY_NAMES), CL_INVALID_VALUE)?;
    terminated(properties)
}
