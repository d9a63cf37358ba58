//! Follows the type of what the host has put in a buffer, until a command uses that. A launch is
//! judged by what its buffers hold then.

use super::arguments;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, CommandKind, OperandMode, Span};
use crate::debug::functions::{Action, Class, P};
use crate::debug::record::{
    unwatched_functions, Binding, BufferUse, CommandBuffer, Contents, Memory, Object,
};
use crate::debug::rust_types::Type;
use crate::debug::system::{lock, word::read};
use alloc::vec::Vec;
use core::ops::Range;

pub(super) enum BufferContents {
    /// What the call's commands use, in their order, besides its own parameters. A replay has several.
    Uses(Vec<BufferUse>),
    Records(BufferUse),
    /// It may use any buffer, now or in its command buffer's replays.
    Unknown,
}

impl BufferContents {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        let command = match call.function.action {
            Action::Command(command) => command,
            Action::FromExtensionMacro | Action::UpdatesCommands => return Some(Self::Unknown),
            _ => return None,
        };
        match (command.kind, command.is_recorded()) {
            (CommandKind::Launch(kernel), is_recorded) => {
                let Some(kernel) = call.object(kernel) else { return Some(Self::Unknown) };
                let buffers = kernel.kernel()?.bindings(if is_recorded {
                    |_| true
                } else {
                    Object::has_known_contents
                });
                let used = |buffers| BufferUse { kernel: Some(kernel.clone()), buffers };
                match is_recorded {
                    true => Some(Self::Records(used(buffers))),
                    false => (!buffers.is_empty()).then(|| Self::Uses([used(buffers)].into())),
                }
            }
            (_, true) => {
                let buffers = call.live().filter(|it| it.object.memory().is_some());
                let buffers =
                    buffers.map(|it| Binding { index: 0, object: it.object.clone(), place: None });
                Some(Self::Records(BufferUse { kernel: None, buffers: buffers.collect() }))
            }
            (CommandKind::Replay, _) => {
                let uses = command_buffer(call)
                    .and_then(|it| first_uses(lock(&it.buffer_uses).as_ref()?).into());
                Some(uses.map_or(Self::Unknown, Self::Uses))
            }
            _ => Some(Self::Uses(Vec::new())),
        }
    }

    pub(super) fn judge_arguments(&self, call: &Call<'_>) {
        let Self::Uses(uses) = self else { return };
        for BufferUse { kernel, buffers } in uses {
            if let Some(kernel) =
                kernel.as_ref().filter(|_| !unwatched_functions::may_hide_commands())
            {
                arguments::judge_elements(call, kernel, buffers);
            }
        }
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &Outcome) {
        match self {
            _ if outcome.status.is_err() => {}
            Self::Uses(uses) => {
                if let Some((memory, elements, bytes)) =
                    call.function.command().and_then(|it| upload(call, it))
                {
                    return lock(&memory.storage.contents).put(elements, bytes);
                }
                let passed = call.handles.iter().map(|handle| &handle.object);
                let bound = uses.iter().flat_map(|it| &it.buffers).map(|it| &it.object);
                for memory in passed.chain(bound).filter_map(|it| it.memory()) {
                    lock(&memory.storage.contents).forget();
                }
            }
            Self::Records(used) => {
                if let Some(uses) = command_buffer(call)
                    .map(|it| lock(&it.buffer_uses))
                    .as_deref_mut()
                    .and_then(Option::as_mut)
                {
                    uses.push(used.clone());
                }
            }
            Self::Unknown => {
                Contents::forget_all();
                if let Some(buffer) = command_buffer(call) {
                    *lock(&buffer.buffer_uses) = None;
                }
            }
        }
    }
}

fn command_buffer<'a>(call: &'a Call<'_>) -> Option<&'a CommandBuffer> {
    call.first(Class::CommandBuffer)?.command_buffer()
}

/// Each buffer whose contents are known, in the first of the commands that uses its storage.
fn first_uses(uses: &[BufferUse]) -> Vec<BufferUse> {
    let (mut first, mut spaces) = (Vec::new(), Vec::new());
    let space = |it: &Binding| it.object.memory().map(Memory::space);
    for BufferUse { kernel, buffers } in uses {
        let is_first =
            |it: &&Binding| it.object.has_known_contents() && !spaces.contains(&space(it));
        let buffers = Vec::from_iter(buffers.iter().filter(is_first).cloned());
        spaces.extend(buffers.iter().map(space));
        if !buffers.is_empty() {
            first.push(BufferUse { kernel: kernel.clone(), buffers });
        }
    }
    first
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
