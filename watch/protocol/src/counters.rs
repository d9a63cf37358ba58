//! Counts in memory that all processes of a run share, so that they survive a crash.

use memmap2::MmapRaw;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fs, io, path::Path, process};

const FILE: &str = "counters";
/// Processes are spread over these, so that they seldom write to one cache line.
const SLOTS: usize = 256;

#[repr(C, align(128))]
struct Slot {
    calls: AtomicU64,
    launches: AtomicU64,
    lost_messages: AtomicU64,
    starts: AtomicU64,
    ends: AtomicU64,
}

pub struct Counters {
    memory: MmapRaw,
    own_slot: usize,
}

impl Counters {
    pub fn create(folder: &Path) -> io::Result<Self> {
        // Not a sparse file, in which a full disk would make a count crash the program.
        fs::write(folder.join(FILE), [0; size_of::<[Slot; SLOTS]>()])?;
        Self::open(folder)
    }

    pub fn open(folder: &Path) -> io::Result<Self> {
        let file = fs::File::options().read(true).write(true).open(folder.join(FILE))?;
        let memory = MmapRaw::map_raw(&file)?;
        if memory.len() != size_of::<[Slot; SLOTS]>() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(Self { memory, own_slot: process::id() as usize % SLOTS })
    }

    fn slots(&self) -> &[Slot; SLOTS] {
        // SAFETY: the mapping has that size and starts a page, and any bytes are valid atomics.
        unsafe { &*self.memory.as_ptr().cast() }
    }

    pub fn add(&self, calls: u64, launches: u64) {
        let slot = &self.slots()[self.own_slot];
        slot.calls.fetch_add(calls, Relaxed);
        if launches > 0 {
            slot.launches.fetch_add(launches, Relaxed);
        }
    }

    pub fn add_lost_message(&self) {
        self.slots()[self.own_slot].lost_messages.fetch_add(1, Relaxed);
    }

    pub fn add_start(&self) {
        self.slots()[self.own_slot].starts.fetch_add(1, Relaxed);
    }

    pub fn add_end(&self) {
        self.slots()[self.own_slot].ends.fetch_add(1, Relaxed);
    }

    /// Those that have crashed, have left by `_exit` or `exec`, or still run.
    pub fn unfinished_processes(&self) -> u64 {
        let of = |slot: &Slot| slot.starts.load(Relaxed).saturating_sub(slot.ends.load(Relaxed));
        self.slots().iter().map(of).sum()
    }

    pub fn calls(&self) -> u64 {
        self.slots().iter().map(|slot| slot.calls.load(Relaxed)).sum()
    }

    pub fn launches(&self) -> u64 {
        self.slots().iter().map(|slot| slot.launches.load(Relaxed)).sum()
    }

    pub fn lost_messages(&self) -> u64 {
        self.slots().iter().map(|slot| slot.lost_messages.load(Relaxed)).sum()
    }
}
