//! The functions at an address of code, and whose they are.

use crate::debug::system::libraries::{self, Library};
use crate::debug::system::{lock, memory::system_has_room};
use alloc::{collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, path::Path, sync::Mutex};

/// The memory that reading a large program's symbols may take.
const ROOM: usize = 256 << 20;

const OURS: &str = env!("CARGO_CRATE_NAME");
const RUSTS: [&str; 4] = ["core", "alloc", "std", "test"];
/// How the names of the ICD loader and of the system's libraries start.
const SYSTEMS: [&str; 13] = [
    "libopencl.",
    "libopencl-",
    "opencl.dll",
    "libc.so",
    "libpthread.",
    "ld-",
    "libsystem_",
    "dyld",
    "kernel32.",
    "kernelbase.",
    "ntdll.",
    "msvcrt.",
    "ucrtbase.",
];
/// What the names of the functions above `main` contain.
const STARTS: [&str; 5] =
    ["__rust_begin_short_backtrace", "lang_start", "__libc_start_", "CRTStartup", "__scrt_common_"];

/// It grows with the program's code, and not with its calls.
static KNOWN: Mutex<BTreeMap<usize, Arc<[Symbol]>>> = Mutex::new(BTreeMap::new());
/// Where the host's library starts, if there is one.
static HOST: AtomicUsize = AtomicUsize::new(usize::MAX);

/// One function on a stack, be it inlined or not.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    /// Without symbols, its library and offset.
    pub function: String,
    /// From the current folder, if it is below that.
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<u32>,
    /// Where in its library it is, which tells two calls apart if there is no line. Otherwise 0.
    pub offset: usize,
    /// Whether it is the program's own, and no library's that it has fetched.
    pub is_users: bool,
}

/// A frame, and what a report needs to show it.
#[derive(Clone)]
pub(super) struct Symbol {
    pub frame: Frame,
    /// A file and line, or else the function, or else the library.
    pub name: String,
    pub owner: Owner,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    /// This crate, Rust's libraries, the ICD loader or the system.
    Machinery,
    /// It calls `main`, or a thread's or a test's function.
    StartUp,
    /// A crate that Cargo has fetched.
    Dependency,
    Program,
}

impl From<&Frame> for Symbol {
    fn from(frame: &Frame) -> Self {
        let name = match (&frame.file, frame.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            _ => frame.function.clone(),
        };
        let owner = if frame.is_users { Owner::Program } else { Owner::Dependency };
        Self { frame: frame.clone(), name, owner }
    }
}

/// Innermost first, and never empty.
pub(super) fn at(address: usize) -> Arc<[Symbol]> {
    if let Some(frames) = lock(&KNOWN).get(&address) {
        return frames.clone();
    }
    let (library, mut frames) = (libraries::at(address).unwrap_or_default(), Vec::new());
    if system_has_room(ROOM) {
        backtrace::resolve(address as *mut _, |symbol| {
            let function = symbol.name().map(|name| format!("{name:#}")).unwrap_or_default();
            let file = symbol.filename().map(with_slashes).unwrap_or_default();
            let line = symbol.lineno().filter(|&line| line > 0);
            frames.push(Source { function, file, line }.symbol(&library, address));
        });
    }
    if frames.is_empty() {
        frames.push(Source::default().symbol(&library, address));
    }
    lock(&KNOWN).entry(address).or_insert(frames.into()).clone()
}

/// No frame in the library that this code is in is the program's.
pub(crate) fn hide_own_library() {
    if let Some(library) = libraries::at(hide_own_library as fn() as usize) {
        HOST.store(library.base, Relaxed);
    }
}

pub(super) fn clear() {
    lock(&KNOWN).clear();
    backtrace::clear_symbol_cache();
}

#[derive(Default)]
struct Source {
    function: String,
    /// With `/` between its folders.
    file: String,
    line: Option<u32>,
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl Source {
    fn symbol(self, library: &Library, address: usize) -> Symbol {
        let name = match (self.line, &*self.function, &*library.name) {
            (Some(line), ..) => format!("{}:{line}", self.short_file()),
            (None, "", "") => "a place that has no symbols".into(),
            (None, "", name) => format!("{name}+{:#x}", address.wrapping_sub(library.base)),
            (None, function, _) => function.into(),
        };
        let owner = self.owner(library);
        let file = self.line.map(|_| self.short_file().into());
        let is_users = owner == Owner::Program;
        let offset = if self.line.is_some() { 0 } else { address.wrapping_sub(library.base) };
        let function = if self.line.is_some() { self.function } else { name.clone() };
        Symbol { frame: Frame { function, file, line: self.line, offset, is_users }, name, owner }
    }

    fn owner(&self, library: &Library) -> Owner {
        let name = library.name.to_lowercase();
        let is_systems = SYSTEMS.iter().any(|start| name.starts_with(start));
        let is_fetched = ["/registry/src/", "/git/checkouts/"].map(|it| self.file.contains(it));
        if STARTS.iter().any(|it| self.function.contains(it)) || self.function == "_start" {
            Owner::StartUp
        } else if is_systems || library.base == HOST.load(Relaxed) || self.is_ours_or_rusts() {
            Owner::Machinery
        } else if is_fetched.contains(&true) {
            Owner::Dependency
        } else {
            Owner::Program
        }
    }

    /// Whether every crate that the function's name starts with is ours or Rust's. A method of a
    /// trait starts with two, as in `<a::Type as b::Trait>::method`. An inlined function has none.
    fn is_named_as_machinery(&self) -> bool {
        fn owner(path: &str) -> Option<&str> {
            let start = path.trim_start_matches(['<', '[', '(']).split_once("::")?.0;
            start.rsplit([' ', '&']).next().filter(|_| !start.contains('<'))
        }
        let owners = Vec::from_iter(self.function.splitn(2, " as ").filter_map(owner));
        // A user's test may be in a crate `test`. C++ has a `std` too, which is no worse a guess.
        let is_machinery = |it: &&str| [OURS, "backtrace", "core", "alloc", "std"].contains(it);
        self.function.starts_with("__rust") || !owners.is_empty() && owners.iter().all(is_machinery)
    }

    fn is_ours_or_rusts(&self) -> bool {
        // `file!` is the whole path in a dependency, even if that was remapped.
        let as_compiled = Path::new(file!()).ancestors().nth(3).filter(|folder| folder.has_root());
        let sources = as_compiled.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/src").as_ref());
        // As in `/rustc/HASH/library/core/src/` and `rustlib/src/rust/library/core/src/`.
        let is_rusts = |above: &str| above.rsplit('/').take(2).any(|it| it.starts_with("rust"));
        let is_in = |name| {
            let folder = format!("/library/{name}/src/");
            self.file.starts_with(&folder[1..])
                || self.file.split_once(&folder).is_some_and(|(above, _)| is_rusts(above))
        };
        self.is_named_as_machinery()
            || self.file.contains(&(with_slashes(sources) + "/"))
            || RUSTS.into_iter().any(is_in)
    }

    /// From the current folder, if it is below that.
    fn short_file(&self) -> &str {
        let current = env::current_dir().map(|it| with_slashes(&it) + "/").unwrap_or_default();
        self.file.strip_prefix(&current).filter(|_| current.len() > 2).unwrap_or(&self.file)
    }
}
