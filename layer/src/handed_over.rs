//! A program with feature `debug` hands over a wrong argument just before the call, in which the layer
//! may find the same mistake.

use crate::command::Repeats;
use protocol::{Kind, Report};
use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A hash of a report's function and kernel, and the command's answer to it. It has no destructor.
type HandedOver = Option<(u64, Repeats)>;

thread_local! {
    static FOR_NEXT_CALL: Cell<HandedOver> = const { Cell::new(None) };
    static FOR_THIS_CALL: Cell<HandedOver> = const { Cell::new(None) };
}

/// `None` unless it is of an argument.
pub fn key(report: &Report) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    (&report.function, &report.kernel).hash(&mut hasher);
    (report.kind == Kind::Argument).then(|| hasher.finish())
}

pub fn remember(key: u64, answer: Repeats) {
    FOR_NEXT_CALL.set(Some((key, answer)));
}

pub fn start_call() {
    FOR_THIS_CALL.set(FOR_NEXT_CALL.take());
}

/// The command's answer, if the program has reported this already.
pub fn answer_to(report: &Report) -> Option<Repeats> {
    let (known, answer) = FOR_THIS_CALL.get()?;
    (key(report) == Some(known)).then_some(answer)
}
