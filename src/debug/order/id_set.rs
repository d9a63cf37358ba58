//! Sets of commands, whose numbers are close to each other.

use alloc::vec::Vec;

/// A command's number. A later one has a higher number.
pub(crate) type Id = u64;

/// One bit for each number from the lowest member to the highest.
#[derive(Default)]
pub(crate) struct IdSet {
    /// How many words of zeros are left out before `words`.
    skipped: u64,
    words: Vec<u64>,
}

impl IdSet {
    pub(crate) const fn new() -> Self {
        Self { skipped: 0, words: Vec::new() }
    }

    fn end(&self) -> u64 {
        self.skipped + self.words.len() as u64
    }

    fn word(&self, at: u64) -> u64 {
        match at >= self.skipped && at < self.end() {
            true => self.words[(at - self.skipped) as usize],
            false => 0,
        }
    }

    fn word_mut(&mut self, at: u64) -> &mut u64 {
        if self.words.is_empty() {
            self.skipped = at;
        }
        if at < self.skipped {
            self.words.splice(..0, (at..self.skipped).map(|_| 0));
            self.skipped = at;
        }
        if at >= self.end() {
            self.words.resize((at + 1 - self.skipped) as usize, 0);
        }
        &mut self.words[(at - self.skipped) as usize]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub(crate) fn contains(&self, id: Id) -> bool {
        self.word(id / 64) >> (id % 64) & 1 == 1
    }

    pub(crate) fn insert(&mut self, id: Id) {
        *self.word_mut(id / 64) |= 1 << (id % 64);
    }

    pub(crate) fn remove(&mut self, id: Id) {
        if self.contains(id) {
            *self.word_mut(id / 64) &= !(1 << (id % 64));
            while self.words.last() == Some(&0) {
                self.words.pop();
            }
            while self.words.first() == Some(&0) {
                self.words.remove(0);
                self.skipped += 1;
            }
        }
    }

    /// Adds the members of `other`, but may leave out those below `lowest`.
    pub(crate) fn add_from(&mut self, other: &Self, lowest: Id) {
        let start = other.skipped.max(lowest / 64).min(other.end());
        let words = &other.words[(start - other.skipped) as usize..];
        if self.is_empty() {
            self.skipped = start;
            self.words.reserve(words.len() + 1);
            return self.words.extend_from_slice(words);
        }
        for (at, word) in (start..).zip(words) {
            *self.word_mut(at) |= word;
        }
    }

    pub(crate) fn last(&self) -> Option<Id> {
        Some(self.end() * 64 - u64::from(self.words.last()?.leading_zeros())).map(|end| end - 1)
    }

    /// The members, the lowest first.
    pub(crate) fn all(&self) -> Vec<Id> {
        self.not_in(&Self::new())
    }

    /// Those from `lowest` on, and perhaps some below it.
    pub(crate) fn all_from(&self, lowest: Id) -> Vec<Id> {
        let mut recent = Self::new();
        recent.add_from(self, lowest);
        recent.all()
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        (self.skipped..self.end()).any(|at| self.word(at) & other.word(at) != 0)
    }

    pub(crate) fn count_not_in(&self, other: &Self) -> u32 {
        (self.skipped..)
            .zip(&self.words)
            .map(|(at, own)| (own & !other.word(at)).count_ones())
            .sum()
    }

    pub(crate) fn not_in(&self, other: &Self) -> Vec<Id> {
        let mut ids = Vec::new();
        for (at, &own) in (self.skipped..).zip(&self.words) {
            let mut bits = own & !other.word(at);
            while bits != 0 {
                ids.push(at * 64 + u64::from(bits.trailing_zeros()));
                bits &= bits - 1;
            }
        }
        ids
    }
}
