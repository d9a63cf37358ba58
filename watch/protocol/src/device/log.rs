//! A process's unfinished checks, in a file of the command's that both map. The device writes its
//! results there, so they outlive a crash.
//!
//! The file is a [`Header`] and then [`Page`]s. The process holds a lock on it for as long as it
//! lives. A file beside it has the [`Texts`], as lines of JSON.

use super::{Check, Gap, Hit, Occasion, Text, TextId, Texts, ZONES_OF_A_CHECK, ZONE_SIZE};
use memmap2::{MmapOptions, MmapRaw};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{fence, AtomicI32, AtomicU32, AtomicU64};
use std::{iter::zip, process, slice};

pub const EXTENSION: &str = "launches";
pub const SLOTS_OF_A_PAGE: usize = 128;
const RECORD_WORDS: usize = 54;

#[repr(C, align(4096))]
pub struct Header {
    /// 0 until the process holds its lock.
    pub pid: AtomicU32,
    /// The signal of a crash in a kernel's code, or 0.
    pub kernel_crash: AtomicI32,
    /// The signal of a crash in other code, or 0.
    pub host_crash: AtomicI32,
    /// Not 0 if the layer has reported that the device has faulted.
    pub has_faulted: AtomicU32,
    pub open_user_events: AtomicU32,
    /// A count for each [`Gap`].
    pub gaps: [AtomicU64; Gap::ALL.len()],
}

/// A slot is an outcome and the entry with the same index.
#[repr(C)]
pub struct Page {
    pub outcomes: Outcomes,
    pub entries: [Entry; SLOTS_OF_A_PAGE],
}

pub type Outcomes = [Outcome; SLOTS_OF_A_PAGE];

/// What the checking kernel writes: for each zone, the first and the last byte that had changed. The
/// upper half of each word is the entry's generation, so the words may arrive in any order.
#[repr(C)]
pub struct Outcome([AtomicU32; 2 * ZONES_OF_A_CHECK]);

#[repr(C)]
pub struct Entry {
    /// The check's, or 0 while the slot is free.
    order: AtomicU64,
    queue: AtomicU32,
    /// Changes with each use, and is never 0 then.
    generation: AtomicU32,
    record: [AtomicU64; RECORD_WORDS],
}

impl Outcome {
    pub fn is_of(&self, entry: &Entry) -> bool {
        let generation = entry.generation();
        self.0.iter().all(|word| word.load(Acquire) >> 16 == generation)
    }

    /// `check` is that of an entry which this outcome is of.
    pub fn hits<'a>(&'a self, check: &'a Check) -> impl Iterator<Item = Hit> + 'a {
        zip(&check.zones, self.0.chunks(2)).filter_map(|(&zone, words)| {
            let [first, last] = [0, 1].map(|at| words[at].load(Relaxed) as usize & 0xFFFF);
            (first < ZONE_SIZE).then_some(Hit { zone, first, last })
        })
    }

    pub fn copy_from(&self, other: &Self) {
        for (ours, theirs) in zip(&self.0, &other.0) {
            ours.store(theirs.load(Relaxed), Release);
        }
    }
}

impl Entry {
    pub fn generation(&self) -> u32 {
        self.generation.load(Relaxed)
    }

    /// The check's queue and order, if the slot is in use.
    pub fn owner(&self) -> Option<(u32, u64)> {
        let order = self.order.load(Acquire);
        (order != 0).then(|| (self.queue.load(Relaxed), order))
    }

    pub fn write(&self, check: &Check) {
        let mut bytes = [0; 8 * RECORD_WORDS];
        let length = encode(check, &mut bytes);
        for (word, bytes) in zip(&self.record, bytes.as_chunks().0).take(length.div_ceil(8)) {
            word.store(u64::from_ne_bytes(*bytes), Relaxed);
        }
        self.generation.store(self.generation() % 0xFFFF + 1, Relaxed);
        self.queue.store(check.position.queue, Relaxed);
        self.order.store(check.position.order, Release);
    }

    pub fn clear(&self) {
        self.order.store(0, Release);
    }

    /// Gives nothing if the slot is free, or was taken anew meanwhile.
    pub fn read(&self) -> Option<Check> {
        let owner = self.owner()?;
        let bytes = self.record.each_ref().map(|word| word.load(Relaxed).to_ne_bytes());
        fence(Acquire);
        postcard::from_bytes(bytes.as_flattened()).ok().filter(|_| self.owner() == Some(owner))
    }
}

/// Shortens the lists until the check fits, and gives its length.
fn encode(check: &Check, bytes: &mut [u8]) -> usize {
    if let Ok(written) = postcard::to_slice(check, bytes) {
        return written.len();
    }
    let mut shorter = check.clone();
    match &mut shorter.occasion {
        _ if check.position.after.len() > 4 => shorter.position.after.truncate(4),
        Occasion::After(launch) if !launch.arguments.is_empty() => {
            launch.arguments.truncate(launch.arguments.len() * 3 / 4)
        }
        _ => return 0,
    }
    encode(&shorter, bytes)
}

/// The process's side. Its mappings are never undone, since a device may write to them at any time.
pub struct Writer {
    path: PathBuf,
    pub header: &'static Header,
}

impl Writer {
    pub fn create(folder: &Path) -> io::Result<Self> {
        // After an `exec`, or in another namespace, the number of a process comes again.
        let mut attempt = 0;
        let (path, mut file) = loop {
            let path = folder.join(format!("{}-{attempt}.{EXTENSION}", process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                file => break (path, file?),
            }
        };
        file.write_all(&[0; size_of::<Header>()])?;
        // The mapping keeps the lock when the file is closed. A forked child must not keep it too.
        file.lock()?;
        let memory = Box::leak(Box::new(MmapRaw::map_raw(&file)?));
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::DontFork)?;
        // SAFETY: the mapping has that size and starts a page, and any bytes are valid atomics.
        let header: &Header = unsafe { &*memory.as_ptr().cast() };
        header.pid.store(process::id(), Release);
        Ok(Self { path, header })
    }

    /// Only one thread at a time may add a page or a text.
    pub fn add_page(&self) -> io::Result<&'static Page> {
        let mut file = File::options().read(true).append(true).open(&self.path)?;
        let offset = file.metadata()?.len();
        // Not a sparse file, in which a full disk would crash the program.
        file.write_all(&vec![0; size_of::<Page>()])
            .or_else(|error| file.set_len(offset).and(Err(error)))?;
        let memory = MmapOptions::new().offset(offset).len(size_of::<Page>()).map_raw(&file)?;
        // SAFETY: as for the header.
        Ok(unsafe { &*Box::leak(Box::new(memory)).as_ptr().cast() })
    }

    pub fn add_text(&self, id: TextId, text: &Text) -> io::Result<()> {
        let line = serde_json::to_string(&(id, text))? + "\n";
        let mut file = File::options().create(true).append(true).open(texts_file(&self.path))?;
        file.write_all(line.as_bytes())
    }
}

fn texts_file(log: &Path) -> PathBuf {
    log.with_extension("texts")
}

/// The command's side: the pages that a log has now.
pub struct Reader {
    path: PathBuf,
    memory: MmapRaw,
    /// Whether the process lived before anything was read.
    pub is_alive: bool,
}

impl Reader {
    /// Gives nothing for a log that is still being made.
    pub fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        let map = || {
            let memory = MmapOptions::new().map_raw_read_only(&file).ok()?;
            let reader = Self { path: path.into(), memory, is_alive: true };
            let is_made = reader.memory.len() >= size_of::<Header>() && reader.pid() != 0;
            is_made.then_some(reader)
        };
        let reader = map()?;
        match file.try_lock_shared() {
            Ok(()) => Some(Self { is_alive: false, ..map()? }),
            Err(_) => Some(reader),
        }
    }

    pub fn header(&self) -> &Header {
        // SAFETY: `open` has checked the size, and any bytes are valid atomics.
        unsafe { &*self.memory.as_ptr().cast() }
    }

    pub fn pid(&self) -> u32 {
        self.header().pid.load(Relaxed)
    }

    pub fn slots(&self) -> impl Iterator<Item = (&Entry, &Outcome)> {
        let count = (self.memory.len() - size_of::<Header>()) / size_of::<Page>();
        // SAFETY: as for the header.
        let pages: &[Page] = unsafe {
            slice::from_raw_parts(self.memory.as_ptr().add(size_of::<Header>()).cast(), count)
        };
        pages.iter().flat_map(|page| zip(&page.entries, &page.outcomes))
    }

    pub fn texts(&self) -> Texts {
        let lines = fs::read_to_string(texts_file(&self.path)).unwrap_or_default();
        let parse = |(index, line)| match serde_json::from_str::<(TextId, Text)>(line) {
            Ok((id, text)) if id == index => Some(text),
            _ => None,
        };
        Texts(lines.lines().enumerate().map_while(parse).collect())
    }

    pub fn remove(self) {
        _ = fs::remove_file(texts_file(&self.path));
        _ = fs::remove_file(&self.path);
    }
}
