//! What a function does, as its row in `generator/debug/actions.tsv` says.

use super::command::Command;

/// What a function does beyond what its parameters' roles say.
#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// It enqueues or records a command.
    Command(&'static Command),
    /// It gives the address of the function `func_name`.
    LooksUp,
    Asks,
    MakesContext,
    MakesQueue,
    Flushes,
    Finishes,
    /// It changes how a queue orders its commands, or ends them.
    ChangesOrder,
    MakesBuffer,
    MakesSubBuffer,
    MakesImage,
    MakesPipe,
    /// It makes a buffer of memory that another API has too.
    SharesBuffer,
    SharesImage,
    Allocates(Allocation),
    /// It frees an allocation at once.
    Frees,
    /// It frees an allocation once the commands that use it have ended.
    FreesAfterUse,
    /// Its flags say which of the two it does.
    FreesSomehow,
    CallsBackAtRelease,
    TakesSource,
    Builds,
    Compiles,
    Links,
    MakesKernels,
    ClonesKernel,
    SetsArgument(ArgumentValue),
    /// It changes a kernel in another way.
    SetsUpKernel,
    Waits,
    MakesUserEvent,
    SetsUserEvent,
    CallsBackAtStatus,
    MakesSemaphore,
    MakesCommandBuffer,
    Finalizes,
    UpdatesCommands,
    /// It is from `extension!`, and may do anything.
    FromExtensionMacro,
    Other,
}

/// SVM, or one of the kinds of USM.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Allocation {
    Svm,
    Host,
    Device,
    Shared,
}

/// What `arg_value` is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ArgumentValue {
    /// The address of `arg_size` bytes.
    Value,
    /// A pointer into an allocation.
    Pointer,
    Unknown,
}
