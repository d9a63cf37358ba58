//! Keeps what explains a command buffer's state.

use super::Check;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, Kind};
use crate::debug::functions::{Action, Class};
use crate::debug::system::lock;

pub(super) enum CommandBuffers {
    Finalizes,
    Replays,
}

impl Check for CommandBuffers {
    fn validate(call: &Call<'_>) -> Option<Self> {
        match call.function.action {
            Action::Finalizes => Some(Self::Finalizes),
            Action::Command(Command { kind: Kind::Replay, .. }) => Some(Self::Replays),
            _ => None,
        }
    }

    fn record_after(self, call: &Call<'_>, outcome: &mut Outcome) {
        let state = call.first(Class::CommandBuffer).and_then(|it| it.command_buffer());
        let Some(state) = state.filter(|_| outcome.status.is_ok()) else { return };
        let place = call.place().clone();
        match self {
            Self::Finalizes => _ = state.finalized.set(place),
            Self::Replays => *lock(&state.last_replay) = Some(place),
        }
    }
}
