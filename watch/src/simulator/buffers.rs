//! The buffers that stand for a launch's memory in the simulator.
//!
//! Oclgrind checks bounds and flags only for a whole buffer. So each argument gets one of its own,
//! even a sub-buffer, and only arguments that overlap share one.

use protocol::launch::{Launch, Value};
use std::ops::Range;

/// Oclgrind numbers its buffers from 1 as they are made, and keeps the number above these bits.
const OFFSET_BITS: u32 = 48;

#[derive(Debug, PartialEq)]
pub struct Buffer {
    pub allocation: usize,
    pub range: Range<usize>,
    /// Each with its own range in the allocation.
    pub arguments: Vec<(usize, Range<usize>)>,
}

pub fn of(launch: &Launch) -> Vec<Buffer> {
    let whole = |allocation: usize| 0..launch.allocations[allocation].size;
    let parts = launch.arguments.iter().enumerate().filter_map(|(index, value)| {
        let (allocation, range) = match *value {
            Value::Buffer { allocation, offset, size, .. } => (allocation, offset..offset + size),
            Value::Pointer { allocation, .. } | Value::Image { allocation, .. } => {
                (allocation, whole(allocation))
            }
            _ => return None,
        };
        Some(Buffer { allocation, range: range.clone(), arguments: vec![(index, range)] })
    });
    join_overlapping(parts.collect())
}

fn join_overlapping(mut parts: Vec<Buffer>) -> Vec<Buffer> {
    parts.sort_by_key(|part| (part.allocation, part.range.start));
    let mut buffers: Vec<Buffer> = Vec::new();
    for part in parts {
        match buffers.last_mut() {
            Some(last)
                if last.allocation == part.allocation && part.range.start < last.range.end =>
            {
                last.range.end = last.range.end.max(part.range.end);
                last.arguments.extend(part.arguments);
            }
            _ => buffers.push(part),
        }
    }
    buffers
}

/// The number of the buffer that an address is nearest to, and how far from its start it is.
pub fn split(address: u64) -> (usize, i64) {
    let number = address.wrapping_add(1 << (OFFSET_BITS - 1)) >> OFFSET_BITS;
    (number as usize, address.wrapping_sub(number << OFFSET_BITS) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_overlaps_shares_a_buffer() {
        let parts = [(0, 8..16), (0, 0..8), (1, 0..8), (0, 12..32)].into_iter().enumerate();
        let parts = parts.map(|(index, (allocation, range))| Buffer {
            allocation,
            range: range.clone(),
            arguments: vec![(index, range)],
        });
        let joined = join_overlapping(parts.collect()).into_iter();
        let shapes = Vec::from_iter(joined.map(|it| (it.allocation, it.range, it.arguments.len())));
        assert_eq!(shapes, [(0, 0..8, 1), (0, 8..32, 2), (1, 0..8, 1)]);
    }

    #[test]
    fn an_address_before_a_buffer_is_that_buffers() {
        let addresses = [0x1_ffff_ffff_fffc, 0x2_0000_0000_0020, u64::MAX];
        assert_eq!(addresses.map(split), [(2, -4), (2, 32), (0, -1)]);
    }
}
