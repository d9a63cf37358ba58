//! Keeps what explains a command buffer's state.

use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, CommandKind};
use crate::debug::functions::{Action, Class};
use crate::debug::system::lock;

pub(super) fn record(call: &Call<'_>, outcome: &Outcome) {
    let is_replay = match call.function.action {
        Action::Finalizes => false,
        Action::Command(Command { kind: CommandKind::Replay, .. }) => true,
        _ => return,
    };
    let state = call.first(Class::CommandBuffer).and_then(|it| it.command_buffer());
    let Some(state) = state.filter(|_| outcome.status.is_ok()) else { return };
    let place = call.place().clone();
    match is_replay {
        true => *lock(&state.last_replay) = Some(place),
        false => _ = state.finalized.set(place),
    }
}
