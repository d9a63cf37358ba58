//! Where in the program a call was made. A stack is cheap to take and dear to resolve, so it is
//! resolved only for a report.

use super::sync::lock;
use alloc::{boxed::Box, collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use std::sync::{LazyLock, Mutex};
use std::{env, path::Path};

/// How many frames are kept with an object. An unoptimized helper is about half as deep.
const DEPTH: usize = 32;

const OURS: &str = env!("CARGO_CRATE_NAME");
const LIBRARIES: [&str; 4] = [OURS, "core", "alloc", "std"];

static WANTS_STACK: LazyLock<bool> = LazyLock::new(|| {
    env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0" && !value.is_empty())
});

/// A call of `function`, and the stack that led to it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub function: &'static str,
    stack: Box<[usize]>,
}

/// A place, as a report shows it.
pub(super) struct Site {
    /// A file and line, or else a function.
    pub name: String,
    /// What tells two places of one name apart, where that has no line.
    pub addresses: Vec<usize>,
    /// The whole stack, if the user has asked for it. Each line starts with its line feed.
    pub stack: String,
}

/// One function on the stack, be it inlined or not.
struct Frame {
    function: String,
    /// With `/` between its folders.
    file: String,
    line: Option<u32>,
}

impl Place {
    /// For the record. Each frame takes time, so this is called from the outermost function.
    pub(super) fn here(function: &'static str) -> Self {
        Self::with_depth(function, if *WANTS_STACK { usize::MAX } else { DEPTH })
    }

    pub(super) fn with_depth(function: &'static str, depth: usize) -> Self {
        let mut stack = Vec::with_capacity(DEPTH);
        backtrace::trace(|frame| {
            stack.push(frame.ip() as usize);
            stack.len() < depth
        });
        Self { function, stack: stack.as_slice().into() }
    }

    /// The first frame outside this crate and Rust's own libraries.
    pub(super) fn site(&self) -> Site {
        let frames = self
            .stack
            .iter()
            .flat_map(|&address| frames_at(address).into_iter().map(move |it| (address, it)));
        let mut frames = frames
            .skip_while(|(_, frame)| !frame.is_ours())
            .skip_while(|(_, frame)| frame.is_ours_or_rusts() || frame.is_method(self.function))
            .peekable();
        let (name, addresses) = match frames.peek() {
            Some((_, frame)) if frame.line.is_some() => (frame.location(), Vec::new()),
            Some((address, frame)) => (frame.function.clone(), [*address].into()),
            None => ("a place that has no symbols".into(), self.stack.to_vec()),
        };
        let line = |(_, frame): (_, Arc<Frame>)| match frame.line {
            Some(_) => format!("\n    {} at {}", frame.function, frame.location()),
            None => format!("\n    {}", frame.function),
        };
        let stack = if *WANTS_STACK { frames.map(line).collect() } else { String::new() };
        Site { name, addresses, stack }
    }

    /// As in "clFinish at src/main.rs:24".
    pub(super) fn describe(&self) -> String {
        let Site { name, stack, .. } = self.site();
        format!("{} at {name}{stack}", self.function)
    }
}

/// Innermost first. The cache grows with the program's code, and not with its calls.
fn frames_at(address: usize) -> Vec<Arc<Frame>> {
    static KNOWN: Mutex<BTreeMap<usize, Vec<Arc<Frame>>>> = Mutex::new(BTreeMap::new());
    if let Some(frames) = lock(&KNOWN).get(&address) {
        return frames.clone();
    }
    let mut frames = Vec::new();
    backtrace::resolve(address as *mut _, |symbol| {
        frames.push(Arc::new(Frame {
            function: symbol.name().map(|name| format!("{name:#}")).unwrap_or_default(),
            file: symbol.filename().map(with_slashes).unwrap_or_default(),
            line: symbol.lineno().filter(|&line| line > 0),
        }));
    });
    lock(&KNOWN).insert(address, frames.clone());
    frames
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

impl Frame {
    /// Whether every crate that the function's name starts with is one of these. A method of a trait
    /// starts with two, as in `<a::Type as b::Trait>::method`. An inlined function has none.
    fn is_of(&self, crates: &[&str]) -> bool {
        fn owner(path: &str) -> Option<&str> {
            let start = path.trim_start_matches(['<', '[', '(']).split_once("::")?.0;
            start.rsplit([' ', '&']).next().filter(|_| !start.contains('<'))
        }
        let owners = Vec::from_iter(self.function.splitn(2, " as ").filter_map(owner));
        !owners.is_empty() && owners.iter().all(|owner| crates.contains(owner))
    }

    fn is_ours(&self) -> bool {
        // `file!` is the whole path in a dependency, even if that was remapped.
        let as_compiled = Path::new(file!()).ancestors().nth(2).filter(|folder| folder.has_root());
        let sources = as_compiled.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/src").as_ref());
        self.is_of(&[OURS]) || self.file.contains(&(with_slashes(sources) + "/"))
    }

    fn is_ours_or_rusts(&self) -> bool {
        // As in `/rustc/HASH/library/core/src/` and `rustlib/src/rust/library/core/src/`.
        let is_rusts = |above: &str| above.rsplit('/').take(2).any(|it| it.starts_with("rust"));
        let has = |name| {
            let folder = format!("/library/{name}/src/");
            self.file.starts_with(&folder[1..])
                || self.file.split_once(&folder).is_some_and(|it| is_rusts(it.0))
        };
        self.is_ours() || self.is_of(&LIBRARIES) || LIBRARIES.into_iter().any(has)
    }

    /// The methods of a table from `extension!` are compiled in the user's crate.
    fn is_method(&self, name: &str) -> bool {
        self.function.rsplit("::").next() == Some(name)
    }

    /// The file, from the current folder if it is below that, and the line.
    fn location(&self) -> String {
        let current =
            env::current_dir().map(|folder| with_slashes(&folder) + "/").unwrap_or_default();
        let file =
            self.file.strip_prefix(&current).filter(|_| current.len() > 2).unwrap_or(&self.file);
        format!("{file}:{}", self.line.unwrap_or_default())
    }
}
