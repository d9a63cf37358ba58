//! The type of what the host has put in a buffer.

use super::Check;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{Command, Kind, Way};
use crate::debug::{rust::Type, system::lock};
use crate::headers::CL_MAP_READ;

pub(super) struct Contents(&'static Command);

impl Check for Contents {
    fn validate(call: &Call<'_>) -> Option<Self> {
        call.function.command().filter(|command| !command.touches.is_empty()).map(Self)
    }

    fn record_after(self, call: &Call<'_>, outcome: &mut Outcome) {
        let only_reads = matches!(self.0.kind, Kind::Map(it) if call.word(it) == Some(CL_MAP_READ));
        if outcome.status.is_err() || only_reads || call.data().is_some_and(Type::is_of_f64) {
            return;
        }
        for touch in self.0.touches.iter().filter(|touch| touch.way != Way::Reads) {
            if let Some(memory) = call.object(touch.memory).and_then(|it| it.memory()) {
                *lock(&memory.storage.elements) = None;
            }
        }
    }
}
