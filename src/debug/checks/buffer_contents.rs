//! Follows the type of what the host has put in a buffer, until a command uses that.

use super::arguments;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, CommandKind, OperandMode, Span};
use crate::debug::functions::{Action, Class, P};
use crate::debug::record::{Memory, Object};
use crate::debug::rust_types::Type;
use crate::debug::system::{lock, word::read};
use alloc::{sync::Arc, vec::Vec};
use core::ops::Range;

/// Has the arguments of a launch whose contents it uses up.
pub(super) struct Contents(Vec<(u32, Arc<Object>)>);

impl Contents {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        let command = match call.function.action {
            Action::Command(command) => command,
            Action::FromExtensionMacro => return Some(Self(Vec::new())),
            _ => return None,
        };
        let CommandKind::Launch(kernel) = command.kind else { return Some(Self(Vec::new())) };
        let kernel = call.object(kernel)?;
        if command.is_recorded() {
            return Some(Self(kernel.kernel()?.objects(|_| true)));
        }
        let filled = kernel.kernel()?.objects(is_filled);
        (!filled.is_empty()).then_some(Self(filled))
    }

    pub(super) fn judge_arguments(&self, call: &Call<'_>) {
        if let Some(kernel) = call.first(Class::Kernel).filter(|_| call.function.is_launch()) {
            arguments::judge_at_launch(call, kernel, &self.0);
        }
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &Outcome) {
        if outcome.status.is_err() {
            return;
        }
        let command = call.function.command();
        let is_recorded = command.is_some_and(Command::is_recorded);
        if let Some((memory, elements, bytes)) = command.and_then(|it| upload(call, it)) {
            if !is_recorded {
                return lock(&memory.storage.contents).put(elements, bytes);
            }
        }
        let passed = call.handles.iter().map(|handle| &handle.object);
        for memory in passed.chain(self.0.iter().map(|(_, it)| it)).filter_map(|it| it.memory()) {
            match is_recorded {
                true => lock(&memory.storage.contents).forget_for_good(),
                false => lock(&memory.storage.contents).forget(),
            }
        }
    }
}

fn is_filled(object: &Object) -> bool {
    object.memory().is_some_and(|memory| lock(&memory.storage.contents).is_known())
}

/// The buffer that a write or a fill of the checked form puts values in, and their bytes in its storage.
fn upload<'a>(call: &'a Call<'_>, command: &Command) -> Option<(&'a Memory, Type, Range<usize>)> {
    let elements = call.data().filter(|_| !fills_with_zeros(call))?;
    let operand = command.operands.iter().find(|operand| operand.mode == OperandMode::Writes)?;
    let Span::Bytes(offset, size) = operand.span else { return None };
    let memory = call.object(operand.memory)?.memory()?;
    let start = memory.offset.checked_add(call.size(offset)?)?;
    Some((memory, elements, start..start.checked_add(call.size(size)?)?))
}

/// Zeros of one type are zeros of any.
fn fills_with_zeros(call: &Call<'_>) -> bool {
    let (Some(pattern), Some(size)) = (call.word(P::pattern), call.size(P::pattern_size)) else {
        return false;
    };
    // SAFETY: the driver has taken a pattern of this size.
    (0..size).all(|index| unsafe { read::<u8>(pattern, index) } == Some(0))
}
