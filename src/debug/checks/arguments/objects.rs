//! Objects of another class than their argument's, or with flags that forbid its use of them.

use super::{Mistake, Slot};
use crate::debug::functions::Class;
use crate::debug::record::{Form, Object, Takes};
use crate::debug::reports::{collects_suspicions, with_article};
use crate::headers::*;
use alloc::format;

pub(super) fn wrong_class(slot: &Slot<'_>, object: &Object) -> Option<Mistake> {
    let given = match object.memory().map(|memory| memory.form) {
        Some(Form::Buffer) => Takes::Buffer,
        Some(Form::Image(_)) => Takes::Image,
        Some(Form::Pipe) => Takes::Pipe,
        None if object.class == Class::Sampler => Takes::Sampler,
        _ => return None,
    };
    let wanted = Some(slot.takes()).filter(|&wanted| wanted != given)?.noun()?;
    let value = format!("{}, and no {wanted}", with_article(object.noun()));
    Some(Mistake::sure(value).with(object.birth()))
}

pub(super) fn wrong_access(slot: &Slot<'_>, object: &Object) -> Option<Mistake> {
    let (argument, flags) = (slot.argument, object.memory()?.flags);
    let is_only_read =
        matches!(argument.takes, Takes::Buffer | Takes::Image) && argument.is_only_read();
    let is_only_written =
        argument.takes == Takes::Image && argument.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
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
        Mistake::sure(format!("{} with {flag}", with_article(object.noun())))
            .with([rule])
            .with(object.birth()),
    )
}

/// The checks of order take such a buffer as only read, whatever the kernel does.
pub(super) fn read_only_for_a_writer(slot: &Slot<'_>, buffer: &Object) -> Option<Mistake> {
    let may_write = slot.argument.takes == Takes::Buffer && !slot.argument.is_only_read();
    let is_read_only = buffer.memory()?.flags & CL_MEM_READ_ONLY != 0 && buffer.is_live();
    (may_write && is_read_only && collects_suspicions()).then(|| {
        Mistake::likely("a buffer with CL_MEM_READ_ONLY".into())
            .with(["declare it `const` if the kernel only reads it"])
            .with(buffer.birth())
    })
}
