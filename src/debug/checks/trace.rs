//! Every call, with `OPENCL_TRACE=1`.

use super::declarations;
use crate::debug::call::{argument_text, Call, Outcome};
use crate::debug::functions::{Class, Returns};
use crate::debug::order::Certainty;
use crate::debug::reports::{self, Finding, Header, Kind};
use crate::debug::system::environment::TRACES;
use crate::headers::cl_int;
use alloc::{format, string::String};
use std::time::Instant;

pub(super) struct Trace {
    /// As in " for kernel `scale`". The call may release it.
    kernel: String,
    start: Instant,
}

impl Trace {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        if !*TRACES || call.is_own_question() {
            return None;
        }
        let name = |kernel| format!(" for {}", declarations::of(call, kernel).kernel());
        let kernel = call.first(Class::Kernel).map(|it| name(it)).unwrap_or_default();
        Some(Self { kernel, start: Instant::now() })
    }

    /// For the call that hangs or crashes. A reporter gets one report for each call, and not this.
    pub(super) fn judge_record(&mut self, call: &Call<'_>) {
        let (name, at) = (call.function.name, call.place().site().innermost.describe());
        reports::remark(Kind::Call, name, format!("calling {name}{} {at}", self.kernel).into());
        self.start = Instant::now();
    }

    pub(super) fn judge_outcome(&self, call: &Call<'_>, outcome: &Outcome) {
        let time = format!("took {:.1?}{}", self.start.elapsed(), self.kernel);
        let result = match (outcome.status, call.function.returns, outcome.result) {
            (Err(Some(error)), ..) => format!(" gave {error}"),
            (_, Returns::Nothing, _) => "".into(),
            (_, Returns::Status, 0) => " gave CL_SUCCESS".into(),
            (_, Returns::Status, result) => format!(" gave {}", result as cl_int),
            (.., result) => format!(" gave {}", argument_text::address(result)),
        };
        let arguments = argument_text::arguments(call, outcome.status.is_ok()).join(", ");
        let place = &call.place().of(call.function.name);
        let headline = format!("{}({arguments}){result}", place.function());
        let header = Header { place, ..call.header(Kind::Call, Certainty::Sure) };
        reports::report(header, || Finding::from(headline).with([time]));
    }
}
