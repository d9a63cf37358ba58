//! Finds the ranges that overlap one, without a look at each.

use alloc::collections::BTreeMap;
use core::{iter::successors, ops::Range};

/// A range is filed by the number of bits in its length. One of that many bits that reaches a point
/// starts less than `2^bits` before it, so each length needs one short search.
#[derive(Default)]
pub(crate) struct RangeIndex<K> {
    /// The end of each, by those bits, its start and its key.
    ends: BTreeMap<(u32, usize, Option<K>), usize>,
}

impl<K: Copy + Ord> RangeIndex<K> {
    pub(crate) const fn new() -> Self {
        Self { ends: BTreeMap::new() }
    }

    pub(crate) fn insert(&mut self, range: Range<usize>, key: K) {
        self.ends.insert((bits(&range), range.start, Some(key)), range.end);
    }

    pub(crate) fn remove(&mut self, range: Range<usize>, key: K) {
        self.ends.remove(&(bits(&range), range.start, Some(key)));
    }

    pub(crate) fn overlapping(&self, range: Range<usize>) -> impl Iterator<Item = K> + '_ {
        let used_from = |bits| self.ends.range((bits, 0, None)..).next().map(|(key, _)| key.0);
        successors(used_from(0), move |bits| used_from(bits + 1)).flat_map(move |bits| {
            let earliest =
                range.start.saturating_sub(1_usize.checked_shl(bits).unwrap_or(usize::MAX));
            let near = self.ends.range((bits, earliest, None)..(bits, range.end, None));
            near.filter(move |(_, &end)| range.start < end).filter_map(|(&(.., key), _)| key)
        })
    }
}

fn bits(range: &Range<usize>) -> u32 {
    usize::BITS - range.len().leading_zeros()
}
