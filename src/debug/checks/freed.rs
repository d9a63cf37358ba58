//! Commands on memory that is gone: a kernel's released arguments, and pointers into freed
//! allocations.

use super::{declarations, lifetimes::released, Check};
use crate::debug::call::Call;
use crate::debug::driver::about;
use crate::debug::functions::command::{self, Command};
use crate::debug::functions::Class;
use crate::debug::record::{look_ups, Object, RECORD};
use crate::debug::reports::Kind;
use crate::debug::{order::Certainty, system::memory::is_unmapped};
use crate::headers::*;
use alloc::format;

pub(super) struct Freed;

impl Check for Freed {
    fn validate(call: &Call<'_>) -> Option<Self> {
        let command = call.function.command()?;
        match command.kind {
            command::Kind::Launch(kernel) => check_arguments(call, call.object(kernel)?),
            _ => check_pointers(call, command),
        }
        None
    }
}

/// A kernel does not retain its arguments, so one may have been released since it was set.
fn check_arguments(call: &Call<'_>, kernel: &Object) {
    let Some(state) = kernel.kernel().filter(|_| !look_ups::may_hide(Class::Kernel)) else {
        return;
    };
    for (index, object) in state.objects(Object::is_gone) {
        if !is_renewed(&object) {
            call.report(Kind::Released, || {
                let subject = format!("{} is", declarations::of(call, kernel).position(index));
                released(call.name(), &subject, &object, None)
            });
        }
    }
}

/// A pointer is right again once another allocation has its address.
pub(super) fn is_renewed(object: &Object) -> bool {
    let now = || RECORD.allocation_at(object.address);
    object.class == Class::Allocation && now().is_none_or(|now| now.is_live())
}

/// A copy takes the host's memory too, and that may lie where the allocation did.
fn check_pointers(call: &Call<'_>, command: &Command) {
    for touch in command.touches {
        let Some(pointer) = call.pointer(touch) else { continue };
        let Some(object) = RECORD.allocation_at(pointer).filter(|it| it.is_gone()) else {
            continue;
        };
        let is_alone = command.touches.len() == 1 && !matches!(command.kind, command::Kind::Unseen);
        let (certainty, why) = match is_unmapped(pointer) || is_alone && lacks_system_memory(call) {
            true => (Certainty::Sure, None),
            false if pointer == object.address => (
                Certainty::Likely,
                Some("that is right only if the host's own memory lies there now".into()),
            ),
            false => continue,
        };
        if let Some((parameter, _)) = call.parameter(touch.memory).zip(call.region(touch)) {
            let subject = format!("`{}` points into", parameter.name);
            call.report_as(Kind::Released, certainty, || {
                released(call.name(), &subject, &object, why)
            });
        }
    }
}

/// Whether the queue's device surely takes no memory of the host's where it needs an allocation.
fn lacks_system_memory(call: &Call<'_>) -> bool {
    let Some(device) = call.first(Class::CommandQueue).and_then(|it| it.device()) else {
        return false;
    };
    let subject = about!(call.driver, clGetDeviceInfo(device));
    let has_usm = subject.text(CL_DEVICE_EXTENSIONS).is_none_or(|it| it.contains("unified_s"));
    let usm = || subject.number::<cl_bitfield>(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL);
    let svm = subject.number::<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES);
    svm.is_some_and(|it| it & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM == 0)
        && (!has_usm || usm() == Some(0))
}
