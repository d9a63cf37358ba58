//! A command as data, from its row in `generator/debug/commands.tsv`.

use super::P;

pub(crate) struct Command {
    pub kind: CommandKind,
    /// Its queue, or a list of queues.
    pub queue: Option<P>,
    /// The one that it is recorded into, or that it replays.
    pub command_buffer: Option<P>,
    /// The count and the list of the events or sync points that it waits for.
    pub waits: Option<(P, P)>,
    /// The place for its event or sync point.
    pub end: Option<P>,
    /// The flag that makes the call wait for it.
    pub blocks: Option<P>,
    pub operands: &'static [Operand],
}

impl Command {
    /// Whether it goes into a command buffer, and not into a queue.
    pub(crate) fn is_recorded(&self) -> bool {
        self.command_buffer.is_some() && !matches!(self.kind, CommandKind::Replay)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum CommandKind {
    /// All that it does is in [`Command::operands`].
    Plain,
    /// With its kernel.
    Launch(P),
    Marker,
    Barrier,
    /// With its semaphores.
    Signal(P),
    Wait(P),
    Replay,
    /// With its flags.
    Map(P),
    /// With the memory and the mapped pointer.
    Unmap(P, P),
    /// With the allocations, the callback that frees them, and its data.
    Free(P, P, P),
    /// With its flags.
    Migrate(P),
    /// With the memory objects and the flags.
    MigrateObjects(P, P),
    /// With the count, the pointers, their sizes and the flags.
    MigrateRanges(P, P, P, P),
    /// What it waits for or touches cannot be seen.
    Opaque,
}

/// A part of a memory object, or of the memory behind a pointer.
pub(crate) struct Operand {
    pub memory: P,
    pub mode: OperandMode,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OperandMode {
    Reads,
    Writes,
    /// The mapping's flags say what the host may do.
    Maps,
    /// The memory must exist, but keeps its values.
    Needs,
}

#[derive(Clone, Copy)]
pub(crate) enum Span {
    /// An offset and a size.
    Bytes(P, P),
    /// A size, from the first byte on.
    Start(P),
    /// An origin, a region, and the pitches of rows and of slices, all in bytes.
    Rectangle(P, P, P, P),
    /// An origin and a region of the image itself.
    Pixels(P, P),
    /// An image's region in the host's memory, with the two pitches.
    Rows(P, P, P, P),
    /// An image's region without padding, from an offset on.
    Packed(P, P, P),
}

pub(super) const fn reads(memory: P, span: Span) -> Operand {
    Operand { memory, mode: OperandMode::Reads, span }
}

pub(super) const fn writes(memory: P, span: Span) -> Operand {
    Operand { memory, mode: OperandMode::Writes, span }
}

pub(super) const fn maps(memory: P, span: Span) -> Operand {
    Operand { memory, mode: OperandMode::Maps, span }
}

pub(super) const fn needs(memory: P, span: Span) -> Operand {
    Operand { memory, mode: OperandMode::Needs, span }
}
