//! What the tests and benchmarks share: the table of drivers, a harness that gives each test a
//! process, and ways to run other programs.

pub mod drivers;
mod faults;
mod fork;
mod guard;
mod harness;
mod libraries;
mod pocl;
mod shell;

pub use fork::forked;
pub use guard::{guarded, too_many};
pub use harness::{run, stop_unless, Case, Failure};
pub use libraries::*;
pub use shell::*;

/// A seeded stream of well-mixed numbers.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
