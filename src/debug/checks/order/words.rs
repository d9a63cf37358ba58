//! How reports speak of a command and of what it touches.

use crate::debug::order::{Id, Way};
use crate::debug::record::{Access, Declaration, Note, Task};
use crate::debug::reports::{with_article, Detail};
use alloc::{format, string::String, vec::Vec};

/// A command, and its access that a mistake is about.
pub(super) struct Party {
    pub id: Id,
    pub note: Note,
    pub access: Access,
}

impl Note {
    /// Its kernel may be released by now, so no driver is asked.
    pub(super) fn declaration(&self) -> Option<&Declaration> {
        let Task::Launch { kernel, .. } = &self.task else { return None };
        kernel.kernel()?.declaration()
    }

    /// As in "kernel `blur`", or "clEnqueueReadBuffer".
    pub(super) fn name(&self) -> String {
        self.declaration().map_or(self.function.into(), Declaration::kernel)
    }

    /// How its own report starts, as in "clEnqueueNDRangeKernel: kernel `blur`".
    pub(super) fn opening(&self) -> String {
        match self.declaration() {
            Some(declaration) => format!("{}: {}", self.function, declaration.kernel()),
            None => self.function.into(),
        }
    }

    /// As in "enqueued by clEnqueueNDRangeKernel at src/main.rs:31".
    pub(super) fn origin(&self) -> Vec<Detail> {
        let verb = if self.replay.is_some() { "recorded" } else { "enqueued" };
        let own = match &self.place {
            Some(place) => Detail::call(&format!("{verb} by"), place),
            None => format!(
                "{verb} by {} before there was a second queue. OPENCL_STRICT=1 shows its line",
                self.function
            )
            .into(),
        };
        [own].into_iter().chain(self.replayed()).collect()
    }

    pub(super) fn replayed(&self) -> Option<Detail> {
        self.replay.as_ref().map(|place| Detail::call("replayed by", place))
    }
}

impl Party {
    /// As in "reads" and "reading".
    pub(super) fn verb(&self) -> [&'static str; 2] {
        match (&self.note.task, self.access.way) {
            (Task::Map, _) => ["maps", "mapping"],
            (Task::Unmap, _) => ["unmaps", "unmapping"],
            (Task::Free, _) => ["frees", "freeing"],
            (_, Way::Reads) => ["reads", "reading"],
            (_, Way::Writes) => ["writes", "writing"],
            (_, Way::Uses) => ["uses", "using"],
        }
    }

    /// As in "clEnqueueReadBuffer reads a buffer".
    pub(super) fn deed(&self) -> String {
        format!("{} {} {}", self.note.opening(), self.verb()[0], self.target())
    }

    /// As in "kernel `blur` may still be writing".
    pub(super) fn may_still(&self) -> String {
        format!("{} may still be {}", self.note.name(), self.verb()[1])
    }

    /// As in "a buffer".
    pub(super) fn target(&self) -> String {
        self.access.label.object.as_ref().map_or("host memory".into(), |it| with_article(it.noun()))
    }

    /// As in "it is argument 1 of kernel `blur`, `global float* out`".
    pub(super) fn argument(&self) -> Option<String> {
        let (declaration, index) = (self.note.declaration()?, self.access.label.argument?);
        let quoted = declaration.argument(index).map(|it| format!(", {}", it.quoted()));
        Some(format!("it is {}{}", declaration.position(index), quoted.unwrap_or_default()))
    }

    /// How a right program clears itself of a suspicion, if this command is its cause.
    pub(super) fn doubt(&self) -> Option<String> {
        (self.access.way == Way::Uses)
            .then(|| "declare it `const` if the kernel only reads it".into())
    }
}
