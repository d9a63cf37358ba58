//! What is known of a launch and of the zones that are checked for it.

use crate::Frame;
use serde::{Deserialize, Serialize};

/// The bytes in a guard zone.
pub const ZONE_SIZE: usize = 4096;
/// How many zones one run of the checking kernel takes.
pub const ZONES_OF_A_CHECK: usize = 8;

/// One run of the checking kernel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    pub position: Position,
    pub occasion: Occasion,
    pub zones: Vec<Zone>,
}

/// Where a launch stands among the others of its process. Its checks share that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Position {
    /// Rises with each launch, from 1.
    pub order: u64,
    pub queue: u32,
    /// A launch starts only after those of its queue that have a lower epoch.
    pub epoch: u64,
    /// The `order` of the launches in its wait list.
    pub after: Vec<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Occasion {
    After(Launch),
    /// Before a launch, to fill new zones and to see what the host has written.
    Before,
    Release,
    Exit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub kernel: TextId,
    pub place: TextId,
    /// The process's first launch of a kernel of this name is 1.
    pub number: u64,
    pub range: Range,
    /// In the log, a long list lacks its end.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub dimensions: usize,
    pub offset: [usize; 3],
    pub global: [usize; 3],
    pub local: Option<[usize; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    Unknown,
    Null,
    /// `start` has its first 8 bytes, in little-endian order.
    Value {
        size: usize,
        start: u64,
    },
    Local(usize),
    Sampler,
    Memory {
        kind: MemoryKind,
        size: usize,
        /// What has the zones around it.
        allocation: Option<u64>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MemoryKind {
    Buffer,
    SubBuffer,
    Image,
    Pipe,
    Svm,
    Usm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Front,
    Back,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Zone {
    pub allocation: u64,
    pub side: Side,
    /// The allocation's, for the program.
    pub kind: MemoryKind,
    pub size: usize,
    pub made: TextId,
    /// `None` for memory that the kernel reaches through a pointer in other memory.
    pub argument: Option<u32>,
    /// Whether the argument is all of the allocation.
    pub is_whole: bool,
}

/// The first and the last byte of a zone that had changed.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub zone: Zone,
    pub first: usize,
    pub last: usize,
}

/// An index into a process's [`Texts`].
pub type TextId = usize;

/// What many launches have in common, and so is stored once.
#[derive(Debug, Serialize, Deserialize)]
pub enum Text {
    Kernel(KernelText),
    Place(PlaceText),
    /// The key of an overrun that has been reported.
    Reported(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KernelText {
    pub name: String,
    /// As in `global int* bins`.
    pub declarations: Vec<Option<String>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PlaceText {
    pub function: String,
    /// As in `clFinish at a.c:3`, with its callers on further lines.
    pub description: String,
    pub frames: Vec<Frame>,
}

/// A look-up may fail, since a kernel on the CPU can write over the log.
#[derive(Default)]
pub struct Texts(pub Vec<Text>);

impl Texts {
    pub fn kernel(&self, id: TextId) -> Option<&KernelText> {
        match self.0.get(id)? {
            Text::Kernel(kernel) => Some(kernel),
            _ => None,
        }
    }

    pub fn place(&self, id: TextId) -> Option<&PlaceText> {
        match self.0.get(id)? {
            Text::Place(place) => Some(place),
            _ => None,
        }
    }

    pub fn has_reported(&self, key: &str) -> bool {
        self.0.iter().any(|text| matches!(text, Text::Reported(it) if it == key))
    }
}

impl Check {
    pub fn launch(&self) -> Option<&Launch> {
        match &self.occasion {
            Occasion::After(launch) => Some(launch),
            _ => None,
        }
    }
}

impl Position {
    /// Whether this cannot start before `other` has ended, with no third launch between them.
    pub fn follows(&self, other: &Self) -> bool {
        self.after.contains(&other.order) || self.queue == other.queue && self.epoch > other.epoch
    }
}
