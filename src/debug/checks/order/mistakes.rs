//! What the tracker finds, and its report.

use super::{loans::Loss, mappings::Mapping, words::Party};
use crate::debug::call::Call;
use crate::debug::checks::freed::released;
use crate::debug::order::{Certainty, Way};
use crate::debug::record::Note;
use crate::debug::reports::{self, Detail, Finding, Header, Kind, Place};
use alloc::{format, string::String, sync::Arc};

pub(super) enum Mistake {
    /// The command that may start now, and the one that could before.
    Race(Certainty, Party, Party),
    Mapped(Certainty, Party, Mapping),
    /// The host's memory has changed under a transfer.
    Changed(Party),
    EarlyFree(Loss, Party),
    /// The command comes after the one that frees its allocation.
    AfterFree(Party),
    /// The memory of a `CL_MEM_USE_HOST_PTR` object is gone.
    LostBacking(Party, Loss),
    Unfilled(Party),
    /// The host waits for a command that needs this one.
    Unflushed(Note),
    OwnUserEvent(Note),
    /// The last reference to an open user event is gone.
    Abandoned {
        event: Note,
        first: Note,
        count: usize,
    },
}

impl Mistake {
    pub(super) fn certainty(&self) -> Certainty {
        match self {
            Self::Race(certainty, ..) | Self::Mapped(certainty, ..) => *certainty,
            Self::Unfilled(_) | Self::Unflushed(_) | Self::OwnUserEvent(_) => Certainty::Likely,
            _ => Certainty::Sure,
        }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Unfilled(_) | Self::Unflushed(_) | Self::OwnUserEvent(_) => Kind::Suspicion,
            Self::Mapped(..) => Kind::Mapped,
            Self::AfterFree(_) => Kind::Released,
            Self::Abandoned { .. } => Kind::Leak,
            _ => Kind::Race,
        }
    }

    /// Where the program is to act. That is not always in the call that brings the mistake to light.
    fn place(&self, call: Option<&Call<'_>>) -> Option<Place> {
        let own = match self {
            Self::Race(_, party, _) | Self::Mapped(_, party, _) | Self::LostBacking(party, _) => {
                &party.note.place
            }
            Self::Changed(party) | Self::AfterFree(party) | Self::Unfilled(party) => {
                &party.note.place
            }
            // A drop is no function of OpenCL's.
            Self::EarlyFree(loss, user) if call.is_none() => {
                return Some(loss.place.of(user.note.function))
            }
            _ => &None,
        };
        own.clone().or_else(|| call.map(|call| call.place().clone()))
    }

    pub(super) fn report(&self, call: Option<&Call<'_>>) {
        if let Some(place) = self.place(call) {
            let (kind, certainty, kernel) = (self.kind(), self.certainty(), self.kernel());
            let header = Header { kind, certainty, place: &place, kernel };
            reports::report(header, || self.finding(place.function(), call));
        }
    }

    fn kernel(&self) -> Option<String> {
        let note = match self {
            Self::Race(_, party, other) if party.note.declaration().is_none() => &other.note,
            Self::Race(_, party, _) | Self::Mapped(_, party, _) | Self::LostBacking(party, _) => {
                &party.note
            }
            Self::Changed(party) | Self::AfterFree(party) | Self::Unfilled(party) => &party.note,
            Self::EarlyFree(_, user) => &user.note,
            Self::Unflushed(note)
            | Self::OwnUserEvent(note)
            | Self::Abandoned { first: note, .. } => note,
        };
        Some(note.declaration()?.name.clone())
    }

    fn finding(&self, function: &str, call: Option<&Call<'_>>) -> Finding {
        match self {
            Self::Race(certainty, party, other) => race(*certainty, party, other),
            Self::Mapped(certainty, party, mapping) => mapped(*certainty, party, mapping),
            Self::Changed(party) => {
                let noticed = call.map_or("the change was noticed in a callback".into(), |call| {
                    Detail::call("the change was noticed in", call.place())
                });
                Finding::from(format!("{} that was changed or freed before the transfer had ended", party.deed()))
                    .with(["the call does not block, so the driver may read at any time until then. Wait for its event before you use the memory again, or make it block"])
                    .with([noticed])
                    .with(party.note.replayed())
            }
            Self::EarlyFree(loss, user) => early_free(loss, user, call.is_some()),
            Self::AfterFree(party) => {
                let Some(allocation) = &party.access.label.object else { return party.deed().into() };
                let subject = party.note.name() + " uses";
                released(function, &subject, allocation, party.argument()).with(party.note.replayed())
            }
            Self::LostBacking(party, Loss { verb, place }) => {
                Finding::from(format!("{} whose host memory was {verb}", party.deed()))
                    .with(party.argument())
                    .with(["with CL_MEM_USE_HOST_PTR, that memory must stay for as long as the object is used"])
                    .with(party.access.label.object.as_ref().and_then(|it| it.birth()))
                    .with([Detail::at(*verb, place)])
            }
            Self::Unfilled(party) => Finding::from(format!("{} that nothing has filled", party.deed()))
                .with(party.argument())
                .with(["new memory has no defined values. Fill it first, even if they do not matter"])
                .with(party.access.label.object.as_ref().and_then(|it| it.birth()))
                .with(party.note.replayed()),
            Self::Unflushed(note) => {
                Finding::from(format!("{function} waits for a command that needs {} in a queue that was not flushed", note.name()))
                    .with(["some drivers never start it, and then hang. Call clFlush on that queue first"])
                    .with(note.origin())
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

fn made(event: &Note) -> Option<Detail> {
    event.place.as_ref().map(|place| Detail::call("made by", place))
}

fn race(certainty: Certainty, party: &Party, other: &Party) -> Finding {
    let doubt = (certainty == Certainty::Likely).then(|| {
        let parts = "if the two use different parts of it, give each a sub-buffer or an allocation of its own";
        party.doubt().or(other.doubt()).map_or(parts.into(), |it| format!("{it}. Or, {parts}"))
    });
    Finding::from(format!("{} that {}", party.deed(), other.may_still()))
        .with(party.argument())
        .with(other.argument())
        .with([why_no_order(party, other)])
        .with(doubt)
        .with(other.note.origin())
        .with(party.note.replayed().filter(|_| !is_same(&party.note.replay, &other.note.replay)))
}

fn is_same<T>(one: &Option<Arc<T>>, other: &Option<Arc<T>>) -> bool {
    one.as_ref().zip(other.as_ref()).is_some_and(|(one, other)| Arc::ptr_eq(one, other))
}

/// With the usual cure.
fn why_no_order(party: &Party, other: &Party) -> String {
    let (earlier, later) = if other.id < party.id { (other, party) } else { (party, other) };
    let (earlier, later) = (&earlier.note, &later.note);
    if is_same(&earlier.replay, &later.replay) {
        return "the two are in a command buffer that is out of order, and no sync point joins them. Put the first one's sync point in the second one's wait list".into();
    }
    let context = |it: &Note| it.queue.as_ref().and_then(|it| it.origin.context);
    if context(earlier).zip(context(later)).is_some_and(|(one, other)| one != other) {
        return "the two are in different contexts, which no event can join. Wait on the host for the first one to end".into();
    }
    let [first, second] =
        [earlier, later]
            .map(|it| if it.replay.is_some() { "the replay".into() } else { it.name() });
    let cure = format!("Put the event of {first} in the wait list of {second}");
    let cure = if first == second {
        "Put the first one's event in the second one's wait list".into()
    } else {
        cure
    };
    match is_same(&earlier.queue, &later.queue) {
        true => format!("their queue is out of order, and nothing makes one wait. {cure}, or a barrier between them"),
        false => format!("the two are in different queues, and nothing makes one wait. {cure}"),
    }
}

fn mapped(certainty: Certainty, party: &Party, mapping: &Mapping) -> Finding {
    let purpose = if mapping.access.way == Way::Reads { "reading" } else { "writing" };
    let cure = match &mapping.unmap {
        Some(_) => "nothing makes it wait for the unmap. Put the unmap's event in its wait list",
        None => "the host has it until it is unmapped. Unmap it first",
    };
    let is_apart = !party.access.region.overlaps(&mapping.access.region);
    let doubt = party.doubt().filter(|_| mapping.access.way == Way::Reads);
    let doubt = doubt
        .unwrap_or("if the kernel uses another part, give that an allocation of its own".into());
    Finding::from(format!("{} that is mapped for {purpose}", party.deed()))
        .with(party.argument())
        .with([cure])
        .with(is_apart.then_some("a mapping claims the whole object. To use another part meanwhile, make each a sub-buffer"))
        .with((certainty == Certainty::Likely).then_some(doubt))
        .with([Detail::call("mapped by", &mapping.place)])
        .with(mapping.unmap.as_ref().map(|(_, place)| Detail::call("unmapped by", place)))
        .with(party.note.replayed())
}

fn early_free(Loss { verb, place }: &Loss, user: &Party, is_by_a_driver: bool) -> Finding {
    let (headline, cure) = match is_by_a_driver {
        true => (
            format!("{} frees an allocation that {}", place.function(), user.may_still()),
            "it does not wait for commands. Wait for that one first, or free with clEnqueueSVMFree or clMemBlockingFreeINTEL",
        ),
        false => (
            format!("{} may still be {} host memory that is now {verb}", user.note.opening(), user.verb()[1]),
            "the driver keeps its address until the command has ended. Wait for that before the memory is dropped or grows",
        ),
    };
    Finding::from(headline).with(user.argument()).with([cure]).with(user.note.origin())
}
