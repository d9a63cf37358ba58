//! The guard zones around one allocation.

use super::driver::{Next, OwnedMemory};
use super::log::{self, Log};
use libopencl_sys::debug::__private::host::{self, Place};
use libopencl_sys::*;
use protocol::device::{Gap, MemoryKind, Side, TextId, Zone, ZONE_SIZE};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

/// Set once the program has looked up a function that would see the zone in front.
pub static HAS_UNKNOWN_FUNCTION: AtomicBool = AtomicBool::new(false);

/// What the checking kernel gets as an argument.
#[derive(Clone, Copy)]
pub enum Base {
    Buffer(usize),
    Svm(usize),
    Usm(usize, Next<clSetKernelArgMemPointerINTEL_fn>),
}

pub struct Guard {
    pub id: u64,
    pub kind: MemoryKind,
    pub size: usize,
    base: Base,
    /// Where the program's bytes start after the base. At 0 there is no zone in front.
    offset: usize,
    /// Whether the host can write to the memory with no call.
    pub is_host_visible: bool,
    pub state: Arc<State>,
    /// The base, if that is a buffer.
    pub buffer: Option<OwnedMemory>,
    /// Whether the zones are only in the host's memory, where a remote device cannot write.
    pub needs_shared_memory: bool,
    made: Place,
    made_text: OnceLock<TextId>,
}

/// What unfinished checks need of a guard. They must not keep its memory.
#[derive(Default)]
pub struct State {
    /// The zones are known to have their pattern.
    pub is_filled: AtomicBool,
    /// The in-order queue that has a command which fills them, or 0.
    pub filling_queue: AtomicU32,
    /// The host has had access since the last check.
    pub was_mapped: AtomicBool,
    /// No further check may touch the memory.
    pub is_given_up: AtomicBool,
    pub unfinished_checks: AtomicU32,
}

impl State {
    /// Has the next launch fill the zones anew, so that it is not blamed for one that went unchecked.
    pub fn forget_pattern(&self) {
        self.filling_queue.store(0, SeqCst);
        self.is_filled.store(false, SeqCst);
    }
}

/// One zone of a check. An allocation's two always come together.
#[derive(Clone)]
pub struct Target {
    pub zone: Zone,
    pub base: Base,
    /// After the base. `None` for a zone that the allocation lacks.
    pub start: Option<usize>,
    /// It is to be filled, and not checked.
    pub is_new: bool,
    pub state: Arc<State>,
}

pub fn next_id() -> u64 {
    static IDS: AtomicU64 = AtomicU64::new(1);
    IDS.fetch_add(1, SeqCst)
}

/// Each zone has a pattern of its own, so that a copy from one to another shows.
pub fn seed(allocation: u64, side: Side) -> u32 {
    (allocation as u32).wrapping_mul(2053).wrapping_add(1031 * side as u32)
}

/// Writes the pattern of check.cl. Its bytes are those that programs seldom write: no zero, no small
/// number, and no character.
pub unsafe fn fill(zone: *mut u8, allocation: u64, side: Side) {
    let seed = seed(allocation, side);
    for index in 0..ZONE_SIZE / 4 {
        let word = seed.wrapping_add(index as u32).wrapping_mul(0x9E37_79B1);
        zone.cast::<u32>().add(index).write_unaligned(word & 0x1F1F_1F1F | 0xA0A0_A0A0);
    }
}

impl Guard {
    /// Gives nothing outside a watched call, where no report could say where the memory was made.
    pub fn new(id: u64, kind: MemoryKind, base: Base, offset: usize, size: usize) -> Option<Self> {
        Some(Self {
            id,
            kind,
            size,
            base,
            offset,
            is_host_visible: false,
            state: Arc::default(),
            buffer: None,
            needs_shared_memory: false,
            made: host::current_place()?,
            made_text: OnceLock::new(),
        })
    }

    pub fn targets(
        &self,
        log: &Log,
        argument: Option<u32>,
        is_whole: bool,
    ) -> impl Iterator<Item = Target> + '_ {
        let made = *self.made_text.get_or_init(|| log.place(&self.made));
        let Self { id: allocation, kind, size, .. } = *self;
        let sides = [
            (Side::Front, self.offset.checked_sub(ZONE_SIZE)),
            (Side::Back, Some(self.offset + size)),
        ];
        sides.into_iter().map(move |(side, start)| Target {
            zone: Zone { allocation, side, kind, size, made, argument, is_whole },
            base: self.base,
            start,
            is_new: false,
            state: self.state.clone(),
        })
    }
}

/// What some memory lacks. The summary counts it once, and only if a launch uses the memory.
pub struct Shortfall {
    gap: Option<Gap>,
    is_counted: AtomicBool,
}

impl Shortfall {
    pub fn new(gap: Option<Gap>) -> Self {
        Self { gap, is_counted: AtomicBool::new(false) }
    }

    pub fn count(&self) {
        if let Some(gap) = self.gap.filter(|_| !self.is_counted.swap(true, SeqCst)) {
            log::count(gap);
        }
    }
}
