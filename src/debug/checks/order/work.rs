//! What the command of a call touches.

use crate::debug::call::Call;
use crate::debug::checks::declarations;
use crate::debug::functions::action::Allocation;
use crate::debug::functions::command::{self, Command, Kind, Touch};
use crate::debug::functions::P;
use crate::debug::order::{Region, Way};
use crate::debug::record::{Access, Argument, Form, Memory, Note, Object, Subject, Task, Work};
use crate::debug::record::{HOST, RECORD};
use crate::headers::*;
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::Ordering::Relaxed;

/// The work has no place yet. Nothing if it is the launch of a kernel that is not in the record.
pub(super) fn of(call: &Call<'_>, command: &Command) -> Option<Work> {
    let touched = |way| command.touches.iter().filter_map(move |it| touched(call, it, way));
    let (task, accesses) = match command.kind {
        Kind::Launch(kernel) => launch(call, call.object(kernel)?)?,
        Kind::Map(flags) => {
            let way = if call.word(flags)? & !CL_MAP_READ == 0 { Way::Reads } else { Way::Writes };
            (Task::Map, touched(way).filter(|it| memory(it).is_some_and(needs_mapping)).collect())
        }
        Kind::Unmap(..) => (Task::Unmap, Vec::new()),
        // Otherwise the callback decides what becomes of them.
        Kind::Free(allocations, callback, _) if !call.is_set(callback) => {
            let free = |it| Some(Access { is_exact: true, ..whole(it, Way::Writes, None)? });
            (Task::Free, call.objects(allocations).filter_map(free).collect())
        }
        _ => (Task::Plain, touched(Way::Uses).collect()),
    };
    Some(Work { note: Note::new(call.name(), None, task), accesses })
}

pub(super) fn memory(access: &Access) -> Option<&Memory> {
    access.label.object.as_ref()?.memory()
}

pub(super) fn allocation(access: &Access) -> Option<Allocation> {
    match memory(access)?.form {
        Form::Allocation(kind) => Some(kind),
        _ => None,
    }
}

/// Whether its object keeps its values in the program's memory.
pub(super) fn is_backed(access: &Access) -> bool {
    memory(access).is_some_and(|it| it.flags & CL_MEM_USE_HOST_PTR != 0)
}

/// Whether the host and a device take turns with it. They may share USM and fine-grained SVM at once.
pub(super) fn needs_mapping(memory: &Memory) -> bool {
    match memory.form {
        Form::Allocation(Allocation::Svm) => memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER == 0,
        form => !matches!(form, Form::Allocation(_)),
    }
}

/// Where an object lies in its space, if that is known.
pub(super) fn extent(object: &Object) -> Option<Region> {
    let memory = object.memory()?;
    let is_allocation = matches!(memory.form, Form::Allocation(_));
    Region::bytes(if is_allocation { object.address } else { memory.offset }, memory.size)
}

fn whole(object: &Arc<Object>, way: Way, argument: Option<u32>) -> Option<Access> {
    let label = Subject { object: Some(object.clone()), argument };
    let (space, region) = (object.memory()?.space(), extent(object)?);
    Some(Access { space, region, way, is_exact: false, label })
}

/// Nothing for a range outside its object, which the driver refuses.
fn touched(call: &Call<'_>, touch: &Touch, mapping: Way) -> Option<Access> {
    let way = match touch.way {
        command::Way::Reads => Way::Reads,
        command::Way::Writes => Way::Writes,
        command::Way::Maps => mapping,
    };
    let (object, region) = match call.pointer(touch) {
        Some(0) => return None,
        Some(pointer) => {
            let region = call.region(touch)?.moved(pointer)?;
            match RECORD.allocation_at(pointer) {
                Some(allocation) if allocation.is_live() => (allocation, region),
                // It may or may not have been freed, and the host's own memory may lie there.
                Some(allocation) if !allocation.is_gone() => return None,
                _ => {
                    let label = Subject { object: None, argument: None };
                    return Some(Access { space: HOST, region, way, is_exact: true, label });
                }
            }
        }
        None => {
            let object = call.object(touch.memory)?;
            (object.clone(), call.region(touch)?.moved(object.memory()?.offset)?)
        }
    };
    let whole = whole(&object, way, None).filter(|it| it.region.covers(&region))?;
    Some(Access { region, is_exact: true, ..whole })
}

fn launch(call: &Call<'_>, kernel: &Arc<Object>) -> Option<(Task, Vec<Access>)> {
    let (state, mut accesses) = (kernel.kernel()?, Vec::new());
    if call.sizes(P::global_work_size).is_some_and(|sizes| sizes.contains(&0)) {
        return Some((Task::Plain, accesses));
    }
    for (index, object) in state.objects(|it| it.memory().is_some() && !it.is_gone()) {
        let way = way(declarations::of(call, kernel).argument(index), object.memory()?.flags);
        accesses.extend(whole(&object, way, Some(index)));
    }
    let is_indirect = state.is_indirect.load(Relaxed);
    Some((Task::Launch { kernel: kernel.clone(), is_indirect }, accesses))
}

fn way(argument: Option<&Argument>, flags: cl_mem_flags) -> Way {
    if argument.is_some_and(Argument::is_only_read) || flags & CL_MEM_READ_ONLY != 0 {
        return Way::Reads;
    }
    let is_written = argument.is_some_and(|it| it.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    match is_written || flags & CL_MEM_WRITE_ONLY != 0 {
        true => Way::Writes,
        false => Way::Uses,
    }
}
