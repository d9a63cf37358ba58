//! The checked form. What is expected comes from the specification, by way of the driver's own
//! walk over the caller's memory, and shares no arithmetic with the crate.

pub mod callbacks;
pub mod costs;
#[cfg(feature = "names")]
pub mod describe;
pub mod faults;
pub mod images;
pub mod keyed;
pub mod old_driver;
pub mod properties;
pub mod rectangles;
pub mod sizes;
pub mod turns;

use crate::control::*;
use kit::too_many;
use libopencl_sys::*;
use std::fmt::Debug;
use std::slice;

const ROUNDS: usize = 400;
const INVALID: Error = Error(CL_INVALID_VALUE);
/// Numbers whose sums and products wrap round to small ones.
const HUGE: [usize; 5] = [usize::MAX, usize::MAX - 1, 1 << 63, (1 << 63) + 1, usize::MAX / 3 + 1];

/// See `memory.c`.
#[repr(C)]
struct Trace {
    reach: usize,
    count: usize,
    list: [i64; 64],
}

/// Tells what the driver has touched.
struct Watch<'a> {
    mock: &'a Mock,
    trace: *mut Trace,
}

impl<'a> Watch<'a> {
    unsafe fn new(mock: &'a Mock) -> Self {
        Self { mock, trace: control(mock.platform, c"mock_trace") }
    }

    /// How far into the host's memory the driver goes in `call`, which must succeed.
    #[track_caller]
    unsafe fn reach<T>(&self, call: impl FnOnce() -> Result<T, Error>) -> usize {
        (*self.trace).reach = 0;
        call().unwrap();
        (*self.trace).reach
    }

    /// The entries that the driver has read from the last property list.
    unsafe fn list(&self) -> Vec<i64> {
        let trace = &*self.trace;
        trace.list[..trace.count].to_vec()
    }

    /// The error of `call`, which must not get to the driver, but for queries.
    #[track_caller]
    unsafe fn refusal<T: Debug>(&self, call: impl FnOnce() -> Result<T, Error>) -> Error {
        self.mock.calls();
        let error = call().unwrap_err();
        assert_eq!(self.mock.calls(), [], "{error}");
        error
    }

    /// Measures what `raw` touches. Then `checked` must take a block of just that size, and refuse
    /// one with a byte less.
    #[track_caller]
    unsafe fn fits_exactly<T, U: Debug>(
        &self,
        raw: impl FnOnce(*mut u8) -> Result<T, Error>,
        checked: impl Fn(&mut [u8]) -> Result<U, Error>,
    ) {
        let mut plenty = Vec::<u8>::with_capacity(1 << 16);
        let needed = self.reach(|| raw(plenty.as_mut_ptr()));
        assert_eq!(self.reach(|| checked(&mut block(needed))), needed);
        assert_eq!(self.refusal(|| checked(&mut block(needed - 1))), INVALID);
    }
}

/// A heap block of exactly this size, so that valgrind sees a step outside it.
fn block(size: usize) -> Box<[u8]> {
    vec![0; size].into()
}

/// A pitch for steps of `least` bytes: left to the driver, the least, or more.
fn good_pitch(random: &mut kit::Random, least: usize) -> usize {
    let more = least + 1 + random.below(9);
    random.pick(&[0, least, more])
}

/// What a driver makes of a pitch.
fn or_least(pitch: usize, least: usize) -> usize {
    if pitch == 0 {
        least
    } else {
        pitch
    }
}

/// A property test proves little unless each outcome is common.
#[track_caller]
fn assert_often(counts: &[usize]) {
    assert!(counts.iter().all(|&count| count >= ROUNDS / 10), "{counts:?} of {ROUNDS}");
}
