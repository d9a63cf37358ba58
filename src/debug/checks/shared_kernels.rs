//! One kernel that several threads share.

use super::declarations;
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::command::{self, Command};
use crate::debug::functions::{Action, Class, P};
use crate::debug::order::Certainty;
use crate::debug::record::{Caller, Object, Setter};
use crate::debug::reports::{collects_suspicions, Detail, Finding, Kind, Place};
use crate::debug::system::{lock, thread};
use alloc::{format, sync::Arc};

/// How many displaced threads are remembered for each argument.
const DISPLACED: usize = 16;
const CURE: &str =
    "Give each thread a kernel of its own, or hold one lock from the first argument to the launch";

/// A call that changes a kernel or takes its arguments.
pub(super) struct KernelCall {
    kernel: Arc<Object>,
    own: Caller,
    /// Another thread that was inside a call when this one came.
    rival: Option<Caller>,
    /// An argument that another thread has set over this thread's, and where.
    overwritten: Option<(u32, Place)>,
}

impl KernelCall {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        let changes = match call.function.action {
            Action::SetsArgument(_) | Action::SetsUpKernel | Action::ClonesKernel => true,
            Action::Command(Command { kind: command::CommandKind::Launch(_), .. }) => false,
            _ => return None,
        };
        let own = Caller { thread: thread::number(), function: call.name(), changes };
        Some(Self {
            kernel: call.first(Class::Kernel)?.clone(),
            own,
            rival: None,
            overwritten: None,
        })
    }

    pub(super) fn record_before(&mut self, call: &Call<'_>) {
        let (Some(kernel), Caller { thread, changes, .. }) = (self.kernel.kernel(), self.own)
        else {
            return;
        };
        let mut threads = lock(&kernel.threads);
        // A driver may call back from inside a launch that has taken its arguments already.
        let is_rival = |it: &&Caller| !call.is_nested && (changes || it.changes);
        self.rival = threads.callers.iter().find(is_rival).copied();
        threads.callers.push(self.own);
        let lost =
            threads.setters.iter().find(|(_, it)| !changes && it.displaced.contains(&thread));
        self.overwritten = lost.map(|(&index, setter)| (index, setter.place.clone()));
    }

    pub(super) fn judge_record(&self, call: &Call<'_>) {
        let (name, declaration) = (call.name(), || declarations::of(call, &self.kernel));
        if let Some(Caller { function, .. }) = self.rival {
            call.report(Kind::Race, || {
                let kernel = declaration().kernel();
                Finding::from(format!("{name}: another thread is inside {function} on {kernel}"))
                    .with([format!("a kernel has one set of arguments for all threads. {CURE}")])
            });
        } else if let Some((index, place)) = &self.overwritten {
            call.report_as(Kind::Race, Certainty::Likely, || {
                let position = declaration().position(*index);
                Finding::from(format!(
                    "{name}: another thread has set {position} over this thread's"
                ))
                .with([format!("if that is meant, set it again here. {CURE}")])
                .with([Detail::call("set by", place)])
            });
        }
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &Outcome) {
        let (Some(kernel), thread) = (self.kernel.kernel(), self.own.thread) else { return };
        let index =
            call.word(P::arg_index).filter(|_| collects_suspicions() && outcome.status.is_ok());
        let setting = index.map(|index| (index as u32, call.place().clone()));
        let mut threads = lock(&kernel.threads);
        if let Some(at) = threads.callers.iter().rposition(|it| it.thread == thread) {
            threads.callers.remove(at);
        }
        if let Some((index, place)) = setting {
            let earlier = threads.setters.remove(&index);
            let earlier =
                earlier.into_iter().flat_map(|it| [it.thread].into_iter().chain(it.displaced));
            let displaced = earlier.filter(|&it| it != thread).take(DISPLACED).collect();
            threads.setters.insert(index, Setter { thread, place, displaced });
        }
    }
}
