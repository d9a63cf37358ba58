//! A command buffer or a mapping that is not in the state that the call needs.

use super::FailedCall;
use crate::debug::checks::order;
use crate::debug::functions::command::CommandKind;
use crate::debug::functions::{Action, Class};
use crate::debug::{reports::Detail, system::lock};

pub(super) fn command_buffer(FailedCall { call, .. }: &FailedCall<'_>) -> Option<Detail> {
    let state = call.first(Class::CommandBuffer)?.command_buffer()?;
    let needs_it_finalized = match call.function.action {
        Action::Command(command) => matches!(command.kind, CommandKind::Replay),
        Action::Finalizes => false,
        Action::UpdatesCommands if state.finalized.get().is_none() => true,
        _ => return None,
    };
    Some(match (state.finalized.get(), needs_it_finalized) {
        _ if !call.is_provided => return None,
        (None, true) => {
            "the command buffer is not finalized. Call clFinalizeCommandBufferKHR first".into()
        }
        (None, false) => return None,
        (Some(place), false) => Detail::call("the command buffer is finalized already, by", place),
        (Some(_), true) => {
            let place = lock(&state.last_replay).clone()?;
            Detail::call("the command buffer is still running. Wait for the replay by", &place)
        }
    })
}

pub(super) fn unmapped(FailedCall { call, .. }: &FailedCall<'_>) -> Option<Detail> {
    let place = order::earlier_unmap(call)?;
    Some(Detail::call("that mapping was already unmapped by", &place))
}
