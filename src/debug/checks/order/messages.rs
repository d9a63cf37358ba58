//! How reports speak of a command and of what it touches.

use crate::debug::order::{AccessMode, Id};
use crate::debug::record::{Access, CommandInfo, CommandType, Declaration};
use crate::debug::reports::{with_article, Detail};
use alloc::{format, string::String, vec::Vec};

/// A command, and its access that a mistake is about.
pub(super) struct CommandAccess {
    pub id: Id,
    pub info: CommandInfo,
    pub access: Access,
}

impl CommandInfo {
    /// Its kernel may be released by now, so no driver is asked.
    pub(super) fn declaration(&self) -> Option<&Declaration> {
        let CommandType::Launch { kernel, .. } = &self.command_type else { return None };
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

impl CommandAccess {
    /// As in "reads" and "reading".
    pub(super) fn verb(&self) -> [&'static str; 2] {
        match (&self.info.command_type, self.access.mode) {
            (CommandType::Map, _) => ["maps", "mapping"],
            (CommandType::Unmap, _) => ["unmaps", "unmapping"],
            (CommandType::Free, _) => ["frees", "freeing"],
            (_, AccessMode::Reads) => ["reads", "reading"],
            (_, AccessMode::Writes) => ["writes", "writing"],
            (_, AccessMode::MayWrite | AccessMode::Needs) => ["uses", "using"],
        }
    }

    /// As in "clEnqueueReadBuffer reads a buffer".
    pub(super) fn description(&self) -> String {
        format!("{} {} {}", self.info.opening(), self.verb()[0], self.target())
    }

    /// As in "kernel `blur` may still be writing".
    pub(super) fn may_still(&self) -> String {
        format!("{} may still be {}", self.info.name(), self.verb()[1])
    }

    /// As in "a buffer".
    pub(super) fn target(&self) -> String {
        self.access
            .target
            .object
            .as_ref()
            .map_or("host memory".into(), |it| with_article(it.noun()))
    }

    /// As in "it is argument 1 of kernel `blur`, `global float* out`".
    pub(super) fn argument(&self) -> Option<String> {
        let (declaration, index) = (self.info.declaration()?, self.access.target.argument?);
        let quoted = declaration.argument(index).map(|it| format!(", {}", it.quoted()));
        Some(format!("it is {}{}", declaration.position(index), quoted.unwrap_or_default()))
    }

    /// How a right program clears itself of a suspicion, if this command is its cause.
    pub(super) fn advice_for_const(&self) -> Option<String> {
        (self.access.mode == AccessMode::MayWrite)
            .then(|| "declare it `const` if the kernel only reads it".into())
    }
}
