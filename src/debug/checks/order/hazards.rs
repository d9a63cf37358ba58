//! The hazards that the tracker finds, and their reports.

use super::accesses;
use super::{host_accesses::Deallocation, mappings::Mapping, messages::CommandAccess};
use crate::debug::call::Call;
use crate::debug::checks::use_after_release::{released, MAY_BE_REUSED};
use crate::debug::order::{AccessMode, Certainty};
use crate::debug::record::{foreign_objects, CommandInfo};
use crate::debug::reports::{self, Detail, Finding, Header, Kind, Place};
use alloc::{format, string::String, sync::Arc};

pub(super) enum Hazard {
    /// The command that may start now, and the one that could before.
    Race(Certainty, CommandAccess, CommandAccess),
    Mapped(Certainty, CommandAccess, Mapping),
    /// The host has changed a mapping that is only for reading.
    ChangedMapping(Mapping),
    /// The host's memory has changed under a transfer.
    Changed(CommandAccess),
    EarlyFree(Deallocation, CommandAccess),
    /// The command comes after the one that frees its allocation.
    AfterFree(CommandAccess),
    /// The memory of a `CL_MEM_USE_HOST_PTR` object is gone.
    FreedBacking(CommandAccess, Deallocation),
    UninitializedRead(CommandAccess),
    /// The host waits for a command that needs this one.
    Unflushed(CommandInfo),
    OwnUserEvent(CommandInfo),
    /// The last reference to an open user event is gone.
    Abandoned {
        event: CommandInfo,
        first: CommandInfo,
        count: usize,
    },
}

impl Hazard {
    pub(super) fn certainty(&self) -> Certainty {
        match self {
            Self::Race(certainty, ..) | Self::Mapped(certainty, ..) => *certainty,
            Self::UninitializedRead(_) | Self::Unflushed(_) | Self::OwnUserEvent(_) => {
                Certainty::Likely
            }
            Self::AfterFree(accused) if accused.access.target.may_be_reused => Certainty::Likely,
            _ => Certainty::Sure,
        }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::UninitializedRead(_) | Self::Unflushed(_) | Self::OwnUserEvent(_) => {
                Kind::Suspicion
            }
            Self::Mapped(..) | Self::ChangedMapping(_) => Kind::Mapped,
            Self::AfterFree(_) => Kind::Released,
            Self::Abandoned { .. } => Kind::Leak,
            _ => Kind::Race,
        }
    }

    /// Where the program is to act. That is not always in the call that brings the mistake to light.
    fn place(&self, call: Option<&Call<'_>>) -> Option<Place> {
        let own = match self {
            Self::Race(_, accused, _)
            | Self::Mapped(_, accused, _)
            | Self::FreedBacking(accused, _) => &accused.info.place,
            Self::Changed(accused)
            | Self::AfterFree(accused)
            | Self::UninitializedRead(accused) => &accused.info.place,
            // A drop is no function of OpenCL's.
            Self::EarlyFree(deallocation, user) if call.is_none() => {
                return Some(deallocation.place.of(user.info.function))
            }
            _ => &None,
        };
        own.clone().or_else(|| call.map(|call| call.place().clone()))
    }

    pub(super) fn report(&self, call: Option<&Call<'_>>) {
        if let Some(place) = self.place(call) {
            let (kind, certainty, kernel) =
                (self.kind(), self.certainty().min(foreign_objects::certainty()), self.kernel());
            let header =
                Header { kind, certainty, place: &place, kernel, needs_rust: self.needs_rust() };
            // A report of a released object has that line already.
            let doubt = foreign_objects::doubt().filter(|_| kind != Kind::Released);
            reports::report(header, || self.finding(place.function(), call).with(doubt));
        }
    }

    /// Whether it has come from Rust's allocator, which is no function of OpenCL's.
    fn needs_rust(&self) -> bool {
        matches!(self, Self::EarlyFree(it, _) | Self::FreedBacking(_, it) if it.place.function().is_empty())
    }

    fn kernel(&self) -> Option<String> {
        let info = match self {
            Self::Race(_, accused, other) if accused.info.declaration().is_none() => &other.info,
            Self::Race(_, accused, _)
            | Self::Mapped(_, accused, _)
            | Self::FreedBacking(accused, _) => &accused.info,
            Self::Changed(accused)
            | Self::AfterFree(accused)
            | Self::UninitializedRead(accused) => &accused.info,
            Self::EarlyFree(_, user) => &user.info,
            Self::ChangedMapping(_) => return None,
            Self::Unflushed(info)
            | Self::OwnUserEvent(info)
            | Self::Abandoned { first: info, .. } => info,
        };
        Some(info.declaration()?.name.clone())
    }

    fn finding(&self, function: &str, call: Option<&Call<'_>>) -> Finding {
        match self {
            Self::Race(certainty, accused, other) => race(*certainty, accused, other),
            Self::Mapped(certainty, accused, mapping) => mapped(*certainty, accused, mapping),
            Self::ChangedMapping(mapping) => {
                Finding::from(format!("{function}: the host has changed memory that is mapped only for reading"))
                    .with(["a GPU may drop the change. Map it with CL_MAP_WRITE too"])
                    .with([Detail::call("mapped by", &mapping.place)])
            }
            Self::Changed(accused) => {
                let noticed = call.map_or("the change was noticed in a callback".into(), |call| {
                    Detail::call("the change was noticed in", call.place())
                });
                Finding::from(format!("{} that was changed or freed before the transfer had ended", accused.description()))
                    .with(["the call does not block, so the driver may read at any time until then. Wait for its event before you use the memory again, or make it block"])
                    .with([noticed])
                    .with(accused.info.replayed())
            }
            Self::EarlyFree(deallocation, user) => early_free(deallocation, user, call.is_some()),
            Self::AfterFree(accused) => {
                let Some(allocation) = &accused.access.target.object else { return accused.description().into() };
                let subject = accused.info.declaration().map_or("the command".into(), |it| it.kernel()) + " uses";
                let doubt = accused.access.target.may_be_reused.then(|| MAY_BE_REUSED.into());
                released(function, &subject, allocation, accused.argument().or(doubt)).with(accused.info.replayed())
            }
            Self::FreedBacking(accused, Deallocation { verb, place }) => {
                Finding::from(format!("{} whose host memory was {verb}", accused.description()))
                    .with(accused.argument())
                    .with(["with CL_MEM_USE_HOST_PTR, that memory must stay for as long as the object is used"])
                    .with(accused.access.target.object.as_ref().and_then(|it| it.made_by()))
                    .with([Detail::at(*verb, place)])
            }
            Self::UninitializedRead(accused) => Finding::from(format!("{} that nothing has filled", accused.description()))
                .with(accused.argument())
                .with(["new memory has no defined values. Fill it first, even if they do not matter"])
                .with(accused.access.target.object.as_ref().and_then(|it| it.made_by()))
                .with(accused.info.replayed()),
            Self::Unflushed(info) => {
                Finding::from(format!("{function} waits for a command that needs {} in a queue that was not flushed", info.name()))
                    .with(["some drivers never start it, and then hang. Call clFlush on that queue first"])
                    .with(info.origin())
            }
            Self::OwnUserEvent(event) => {
                Finding::from(format!("{function} waits for a user event that this thread has made, and that nobody has set"))
                    .with(["that never ends unless another thread sets it. If one does, let it make the event too"])
                    .with(made(event))
            }
            Self::Abandoned { event, first, count } => {
                let waiting = if *count == 1 { "1 command waits".into() } else { format!("{count} commands wait") };
                Finding::from(format!("{function} gives up a user event that was never set, and {waiting} for it"))
                    .with(["nobody can set it any more. Call clSetUserEventStatus before the last release"])
                    .with(made(event))
                    .with(first.origin())
            }
        }
    }
}

fn made(event: &CommandInfo) -> Option<Detail> {
    event.place.as_ref().map(|place| Detail::call("made by", place))
}

fn race(certainty: Certainty, accused: &CommandAccess, other: &CommandAccess) -> Finding {
    let advice = (certainty == Certainty::Likely).then(|| {
        let parts = "if the two use different parts of it, give each a sub-buffer or an allocation of its own";
        accused.advice_for_const().or(other.advice_for_const()).map_or(parts.into(), |it| format!("{it}. Or, {parts}"))
    });
    Finding::from(format!("{} that {}", accused.description(), other.may_still()))
        .with(accused.argument())
        .with(other.argument())
        .with([why_no_order(accused, other)])
        .with(advice)
        .with(other.info.origin())
        .with(
            accused.info.replayed().filter(|_| !is_same(&accused.info.replay, &other.info.replay)),
        )
}

fn is_same<T>(one: &Option<Arc<T>>, other: &Option<Arc<T>>) -> bool {
    one.as_ref().zip(other.as_ref()).is_some_and(|(one, other)| Arc::ptr_eq(one, other))
}

/// With the usual cure.
fn why_no_order(accused: &CommandAccess, other: &CommandAccess) -> String {
    let (earlier, later) = if other.id < accused.id { (other, accused) } else { (accused, other) };
    let (earlier, later) = (&earlier.info, &later.info);
    if is_same(&earlier.replay, &later.replay) {
        return "the two are in a command buffer that is out of order, and no sync point joins them. Put the first one's sync point in the second one's wait list".into();
    }
    let context = |it: &CommandInfo| it.queue.as_ref().and_then(|it| it.inherited.context);
    if context(earlier).zip(context(later)).is_some_and(|(one, other)| one != other) {
        return "the two are in different contexts, which no event can join. Wait on the host for the first one to end".into();
    }
    let [one, two] =
        [earlier, later]
            .map(|it| if it.replay.is_some() { "the replay".into() } else { it.name() });
    let cure = format!("Put the event of {one} in the wait list of {two}");
    let cure = if one == two {
        "Put the first one's event in the second one's wait list".into()
    } else {
        cure
    };
    match is_same(&earlier.queue, &later.queue) {
        true => format!("their queue is out of order, and nothing makes one wait. {cure}, or a barrier between them"),
        false => format!("the two are in different queues, and nothing makes one wait. {cure}"),
    }
}

fn mapped(certainty: Certainty, accused: &CommandAccess, mapping: &Mapping) -> Finding {
    let purpose = if mapping.access.mode == AccessMode::Reads { "reading" } else { "writing" };
    let cure = match &mapping.unmap {
        Some(_) => "nothing makes it wait for the unmap. Put the unmap's event in its wait list",
        None => "the host has it until it is unmapped. Unmap it first",
    };
    let is_apart = accused.access.space == mapping.access.space
        && !accused.access.region.overlaps(&mapping.access.region);
    let claim = match accesses::allocation(&mapping.access) {
        Some(_) => "a mapping claims the whole allocation. To use another part meanwhile, give each an allocation",
        None => "a mapping claims the whole object. To use another part meanwhile, make each a sub-buffer",
    };
    let is_over_svm = accused.access.space != mapping.access.space;
    let advice = accused
        .advice_for_const()
        .unwrap_or("a driver may copy the device's values, and not the host's".into());
    Finding::from(format!("{} that is mapped for {purpose}", accused.description()))
        .with(accused.argument())
        .with(is_over_svm.then_some("it lies in an SVM allocation, whose mapping claims it too"))
        .with([cure])
        .with(is_apart.then_some(claim))
        .with((certainty == Certainty::Likely).then_some(advice))
        .with([Detail::call("mapped by", &mapping.place)])
        .with(mapping.unmap.as_ref().map(|(_, place)| Detail::call("unmapped by", place)))
        .with(accused.info.replayed())
}

fn early_free(
    Deallocation { verb, place }: &Deallocation,
    user: &CommandAccess,
    is_by_a_driver: bool,
) -> Finding {
    let (headline, cure) = match is_by_a_driver {
        true => (
            format!("{} frees an allocation that {}", place.function(), user.may_still()),
            "it does not wait for commands. Wait for that one first, or free with clEnqueueSVMFree or clMemBlockingFreeINTEL",
        ),
        false => (
            format!("{} may still be {} host memory that is now {verb}", user.info.opening(), user.verb()[1]),
            "the driver keeps its address until the command has ended. Wait for that before the memory is dropped or grows",
        ),
    };
    Finding::from(headline).with(user.argument()).with([cure]).with(user.info.origin())
}
