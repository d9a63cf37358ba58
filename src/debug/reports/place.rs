//! Where in the program a call was made. A stack is cheap to take and dear to resolve, so it is
//! resolved only for a report.

use super::frames::{self, Frame, Owner};
use crate::debug::system::variables::WANTS_STACK;
use alloc::{format, string::String, sync::Arc, vec::Vec};

/// How many frames are kept, and how many with `RUST_BACKTRACE`.
const DEPTH: usize = 24;
const WHOLE_DEPTH: usize = 128;
/// How many of the innermost and of the outermost callers are shown.
const FIRST: usize = 3;
const LAST: usize = 2;

/// A point on this thread's stack. The frames from there on are the crate's, and are not kept.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl Mark {
    /// `local` is a variable of the outermost function that is surely the crate's.
    pub(crate) fn at<T>(local: &T) -> Self {
        Self(core::ptr::from_ref(local) as usize)
    }
}

/// A call of `function`, and the stack that led to it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub function: &'static str,
    stack: Arc<[usize]>,
}

/// A place, as a report shows it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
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
    pub(crate) fn here(function: &'static str, mark: Mark) -> Self {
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
        Self { function, stack: stack.into() }
    }

    #[cfg(test)]
    pub(crate) fn unknown(function: &'static str) -> Self {
        Self { function, stack: Arc::new([]) }
    }

    /// The same stack, for a report about another function.
    pub(crate) fn of(&self, function: &'static str) -> Self {
        Self { function, stack: self.stack.clone() }
    }

    /// The first frame that is not machinery, and the callers that lead to it.
    pub(crate) fn site(&self) -> Site {
        let resolved = Vec::from_iter(self.stack.iter().map(|&it| (it, frames::at(it))));
        let mut frames = resolved
            .iter()
            .flat_map(|(address, frames)| frames.iter().map(|frame| (*address, frame)))
            .skip_while(|(_, frame)| frame.owner == Owner::Machinery || self.is_method(frame))
            .take_while(|(_, frame)| frame.owner != Owner::StartUp);
        let Some((address, first)) = frames.next() else {
            let text = "a place that has no symbols".into();
            return Site { innermost: Line { text, address: 0 }, callers: Vec::new() };
        };
        let callers = match *WANTS_STACK {
            true => whole_stack([(address, first)].into_iter().chain(frames).collect()),
            false => callers(frames),
        };
        Site { innermost: Line::new(address, first, first.name.clone()), callers }
    }

    /// The methods of a table from `extension!` are compiled in the user's crate.
    fn is_method(&self, frame: &Frame) -> bool {
        frame.function.rsplit_once("::").is_some_and(|(_, name)| name == self.function)
    }

    /// As in "clFinish at src/main.rs:24", with a further line for each caller.
    pub(crate) fn describe(&self) -> String {
        format!("{} {}", self.function, self.site().describe())
    }
}

fn callers<'a>(frames: impl Iterator<Item = (usize, &'a Frame)>) -> Vec<Line> {
    let line =
        |(address, it): (_, &Frame)| Line::new(address, it, format!("called from {}", it.name));
    let mut lines = Vec::from_iter(frames.filter(|(_, it)| it.owner == Owner::Program).map(line));
    // As in a recursion, or for a closure that is called on the line that makes it.
    lines.dedup();
    if lines.len() > FIRST + LAST + 1 {
        lines.splice(FIRST..lines.len() - LAST, [Line { text: "…".into(), address: 0 }]);
    }
    lines
}

fn whole_stack(mut frames: Vec<(usize, &Frame)>) -> Vec<Line> {
    while frames.last().is_some_and(|(_, frame)| frame.owner == Owner::Machinery) {
        frames.pop();
    }
    let line = |(address, frame): (_, &Frame)| match frame.has_line {
        true => Line::new(address, frame, format!("{} at {}", frame.function, frame.name)),
        false => Line::new(address, frame, frame.name.clone()),
    };
    frames.into_iter().map(line).collect()
}

impl Line {
    fn new(address: usize, frame: &Frame, text: String) -> Self {
        Self { text, address: if frame.has_line { 0 } else { address } }
    }

    pub(crate) fn describe(&self) -> String {
        format!("at {}", self.text)
    }
}

impl Site {
    pub(crate) fn describe(&self) -> String {
        let callers = self.callers.iter().flat_map(|line| ["\n  ", &line.text]);
        self.innermost.describe() + &String::from_iter(callers)
    }
}
