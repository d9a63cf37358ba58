//! Where in the program a call was made. A stack is cheap to take and dear to resolve, so it is
//! resolved only for a report.

use super::frames::{self, Frame, Owner, Symbol};
use crate::debug::system::{environment::WANTS_STACK, thread};
use alloc::{format, string::String, sync::Arc, vec::Vec};
use std::sync::OnceLock;

/// How many frames are kept, and how many with `RUST_BACKTRACE`.
const DEPTH: usize = 24;
const WHOLE_DEPTH: usize = 128;
/// How many of the innermost and of the outermost callers are shown.
const FIRST: usize = 3;
const LAST: usize = 2;

/// A point on this thread's stack. The frames from there on are the crate's, and are not kept.
#[derive(Clone, Copy)]
pub(crate) struct StackMarker(usize);

impl StackMarker {
    /// `local` is a variable of the outermost function that is surely the crate's.
    pub(crate) fn at<T>(local: &T) -> Self {
        Self(core::ptr::from_ref(local) as usize)
    }
}

/// Gives the frames of an interpreter that is running on this thread, the innermost first.
pub type ScriptFrames = fn() -> Option<Arc<[Frame]>>;

/// A host's way to take a place.
pub(crate) static SCRIPT_FRAMES: OnceLock<ScriptFrames> = OnceLock::new();

/// A call of a function, and the stack that led to it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    function: &'static str,
    stack: Stack,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Stack {
    Addresses(Arc<[usize]>),
    Script(Arc<[Frame]>),
}

/// A place, as a report shows it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ResolvedPlace {
    pub innermost: Line,
    callers: Vec<Line>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    text: String,
    /// What tells two calls apart where the text has no line, or else 0.
    address: usize,
}

impl Place {
    #[inline]
    pub(crate) fn here(function: &'static str, mark: StackMarker) -> Self {
        if let Some(frames) = SCRIPT_FRAMES.get().and_then(|take| take()) {
            return Self { function, stack: Stack::Script(frames) };
        }
        let depth = if *WANTS_STACK { WHOLE_DEPTH } else { DEPTH };
        let (mut stack, mut length) = ([0; WHOLE_DEPTH], 0);
        backtrace::trace(|frame| {
            let (address, top) = (frame.ip() as usize, frame.sp() as usize);
            // Some systems do not tell where a frame lies.
            if address != 0 && (top > mark.0 || top == 0 || length > 0) {
                stack[length] = address;
                length += 1;
            }
            length < depth
        });
        let stack = &stack[..length];
        // At exit, Windows holds its loader's lock, and the library that reads symbols may be gone.
        if cfg!(windows) {
            stack.iter().for_each(|&address| _ = frames::at(address));
        }
        Self { function, stack: Stack::Addresses(stack.into()) }
    }

    #[cfg(test)]
    pub(crate) fn unknown(function: &'static str) -> Self {
        Self { function, stack: Stack::Addresses(Arc::new([])) }
    }

    /// The same stack, for a report about another function.
    pub(crate) fn of(&self, function: &'static str) -> Self {
        Self { function, stack: self.stack.clone() }
    }

    /// The OpenCL function that was called.
    pub fn function(&self) -> &'static str {
        self.function
    }

    /// From the first frame that is not machinery, outwards. This resolves the stack, which is dear.
    pub fn frames(&self) -> Vec<Frame> {
        self.symbols().into_iter().map(|(_, symbol)| symbol.frame).collect()
    }

    /// As in "clFinish at src/main.rs:24", with a further line for each caller.
    pub fn describe(&self) -> String {
        format!("{} {}", self.function, self.site().describe())
    }

    /// As [`Self::frames`], each with its address.
    fn symbols(&self) -> Vec<(usize, Symbol)> {
        let addresses = match &self.stack {
            Stack::Addresses(addresses) => addresses,
            Stack::Script(frames) => return frames.iter().map(|it| (0, it.into())).collect(),
        };
        // A host may ask from outside the mode, and resolving takes a lock.
        let _guard = thread::enter();
        let resolved = Vec::from_iter(addresses.iter().map(|&it| (it, frames::at(it))));
        resolved
            .iter()
            .flat_map(|(address, symbols)| symbols.iter().map(|symbol| (*address, symbol)))
            .skip_while(|(_, it)| it.owner == Owner::Machinery || self.is_method(&it.frame))
            .take_while(|(_, it)| it.owner != Owner::StartUp)
            .map(|(address, symbol)| (address, symbol.clone()))
            .collect()
    }

    /// The first frame that is not machinery, and the callers that lead to it.
    pub(crate) fn site(&self) -> ResolvedPlace {
        let symbols = self.symbols();
        let [(address, first), outer @ ..] = &symbols[..] else {
            let text = "a place that has no symbols".into();
            return ResolvedPlace { innermost: Line { text, address: 0 }, callers: Vec::new() };
        };
        let callers = if *WANTS_STACK { whole_stack(&symbols) } else { callers(outer) };
        ResolvedPlace { innermost: Line::new(*address, first, first.name.clone()), callers }
    }

    /// The methods of a table from `extension!` are compiled in the user's crate.
    fn is_method(&self, frame: &Frame) -> bool {
        frame.function.rsplit_once("::").is_some_and(|(_, name)| name == self.function)
    }
}

fn callers(symbols: &[(usize, Symbol)]) -> Vec<Line> {
    let line =
        |(address, it): &(_, Symbol)| Line::new(*address, it, format!("called from {}", it.name));
    let mut lines = Vec::from_iter(symbols.iter().filter(|(_, it)| it.frame.is_users).map(line));
    // As in a recursion, or for a closure that is called on the line that makes it.
    lines.dedup();
    if lines.len() > FIRST + LAST + 1 {
        lines.splice(FIRST..lines.len() - LAST, [Line { text: "…".into(), address: 0 }]);
    }
    lines
}

fn whole_stack(symbols: &[(usize, Symbol)]) -> Vec<Line> {
    let last = symbols.iter().rposition(|(_, it)| it.owner != Owner::Machinery).unwrap_or(0);
    let line = |(address, it): &(_, Symbol)| match it.frame.line {
        Some(_) => Line::new(*address, it, format!("{} at {}", it.frame.function, it.name)),
        None => Line::new(*address, it, it.name.clone()),
    };
    symbols[..=last].iter().map(line).collect()
}

impl Line {
    fn new(address: usize, symbol: &Symbol, text: String) -> Self {
        Self { text, address: if symbol.frame.line.is_some() { 0 } else { address } }
    }

    pub(crate) fn describe(&self) -> String {
        format!("at {}", self.text)
    }
}

impl ResolvedPlace {
    /// One line, and how many different chains of callers lead to it.
    pub(crate) fn with_unlisted_callers(innermost: Line, count: usize) -> Self {
        let text = format!("called from {count} further places");
        Self { innermost, callers: [Line { text, address: 0 }].into() }
    }

    pub(crate) fn describe(&self) -> String {
        let callers = self.callers.iter().flat_map(|line| ["\n  ", &line.text]);
        self.innermost.describe() + &String::from_iter(callers)
    }
}
