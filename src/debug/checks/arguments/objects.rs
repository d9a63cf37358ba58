//! Objects of another class than their argument's, or with flags that forbid its use of them.

use super::{DeclaredArgument, Mismatch};
use crate::debug::functions::Class;
use crate::debug::record::{ArgumentKind, MemoryType, Object};
use crate::debug::reports::{collects_suspicions, with_article};
use crate::headers::*;
use alloc::format;

pub(super) fn wrong_class(declared: &DeclaredArgument<'_>, object: &Object) -> Option<Mismatch> {
    let given = match object.memory().map(|memory| memory.memory_type) {
        Some(MemoryType::Buffer) => ArgumentKind::Buffer,
        Some(MemoryType::Image(_)) => ArgumentKind::Image,
        Some(MemoryType::Pipe) => ArgumentKind::Pipe,
        None if object.class == Class::Sampler => ArgumentKind::Sampler,
        _ => return None,
    };
    let wanted = Some(declared.kind()).filter(|&wanted| wanted != given)?.noun()?;
    let value = format!("{}, and no {wanted}", with_article(object.noun()));
    Some(Mismatch::sure(value).with(object.made_by()))
}

pub(super) fn wrong_access(declared: &DeclaredArgument<'_>, object: &Object) -> Option<Mismatch> {
    let (argument, flags) = (declared.argument, object.memory()?.flags);
    let is_only_read = matches!(argument.kind, ArgumentKind::Buffer | ArgumentKind::Image)
        && argument.is_only_read();
    let is_only_written =
        argument.kind == ArgumentKind::Image && argument.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    let (flag, forbidden) = if is_only_read && flags & CL_MEM_WRITE_ONLY != 0 {
        ("CL_MEM_WRITE_ONLY", "read")
    } else if is_only_written && flags & CL_MEM_READ_ONLY != 0 {
        ("CL_MEM_READ_ONLY", "write")
    } else {
        return None;
    };
    let rule =
        format!("that flag says what kernels do, not the host: no kernel may {forbidden} it");
    Some(
        Mismatch::sure(format!("{} with {flag}", with_article(object.noun())))
            .with([rule])
            .with(object.made_by()),
    )
}

/// The checks of order take such a buffer as only read, whatever the kernel does.
pub(super) fn read_only_for_a_writer(
    declared: &DeclaredArgument<'_>,
    buffer: &Object,
) -> Option<Mismatch> {
    let may_write =
        declared.argument.kind == ArgumentKind::Buffer && !declared.argument.is_only_read();
    let is_read_only = buffer.memory()?.flags & CL_MEM_READ_ONLY != 0 && buffer.is_live();
    (may_write && is_read_only && collects_suspicions()).then(|| {
        Mismatch::likely("a buffer with CL_MEM_READ_ONLY".into())
            .with(["declare it `const` if the kernel only reads it"])
            .with(buffer.made_by())
    })
}
