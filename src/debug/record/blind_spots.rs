//! What the mode could not check, and how often.

use crate::debug::reports::HOST;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

macro_rules! blind_spots {
    ($($name:ident: $reason:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum BlindSpot {
            $($name,)*
        }

        const REASONS: &[&str] = &[$($reason),*];
    };
}

// Each follows "it could not check".
blind_spots! {
    UnknownObject: "order around an object that it did not see made",
    ForeignObject: "races, mappings, releases and leaks with certainty, once the program had used an object that it did not see made",
    FailedCommand: "order after a command or a wait that failed",
    UnknownFunction: "order around a function from `extension!`",
    OpaqueCommand: "order around a native kernel, a host pipe or another API's objects",
    Semaphore: "order around a semaphore that is shared, asked or awaited before its signal",
    CommandBuffer: "order in a command buffer that was updated or has several queues",
    ChangedQueue: "order in a queue that was changed or cancelled",
    Destructor: "order at the destructor callback of a context, a program or a part of a buffer",
    MissedCallback: "order at a callback that interrupted it",
    OldCommand: "order against commands that 4,096 others had followed",
    LookedUpFunction: "order and released objects once the program had looked up a function that it cannot watch",
    UnknownTypes: "the types of a kernel whose arguments the driver does not tell, and whose source it cannot build",
    ExitInCall: "leaks, since the process ended inside a call or a callback",
}

static COUNTS: [AtomicU64; REASONS.len()] = [const { AtomicU64::new(0) }; REASONS.len()];
/// A bit for each one that the host has yet to hear of.
static UNTOLD: AtomicU64 = AtomicU64::new(0);

impl BlindSpot {
    /// The caller may hold any lock.
    pub(crate) fn count(self) {
        if COUNTS[self as usize].fetch_add(1, Relaxed) == 0 {
            UNTOLD.fetch_or(1 << self as u64, Relaxed);
        }
    }
}

/// Gives the host's sink the reasons that are new. The caller holds no lock.
#[inline]
pub(crate) fn tell_host() {
    if let Some(sink) = HOST.get().filter(|_| UNTOLD.load(Relaxed) != 0) {
        let untold = UNTOLD.swap(0, Relaxed);
        for (_, reason) in REASONS.iter().enumerate().filter(|(at, _)| untold >> at & 1 == 1) {
            sink.blind_spot(reason);
        }
    }
}

/// Each reason that has come up, and how often.
pub(crate) fn counted() -> impl Iterator<Item = (&'static str, u64)> {
    let counts = COUNTS.iter().map(|count| count.load(Relaxed));
    REASONS.iter().copied().zip(counts).filter(|&(_, count)| count > 0)
}
