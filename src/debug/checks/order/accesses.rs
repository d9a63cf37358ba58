//! The memory that a call's command accesses.

use crate::debug::call::{self, Call};
use crate::debug::checks::declarations;
use crate::debug::functions::action::Allocation;
use crate::debug::functions::command::{Command, CommandKind, Operand, OperandMode};
use crate::debug::functions::P;
use crate::debug::order::{AccessMode, Region};
use crate::debug::record::{
    Access, AccessTarget, Argument, Binding, CommandInfo, CommandType, Memory, MemoryType, Object,
    TrackedCommand,
};
use crate::debug::record::{HOST, RECORD};
use crate::debug::system::{lock, word::read};
use crate::headers::*;
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::Ordering::Relaxed;

/// It has no place yet. Nothing if it is the launch of a kernel that is not in the record.
pub(super) fn of(call: &Call<'_>, command: &Command) -> Option<TrackedCommand> {
    let accessed =
        |mode| command.operands.iter().filter_map(move |it| accessed(call, command, it, mode));
    let (command_type, accesses) = match command.kind {
        CommandKind::Launch(kernel) => launch(call, call.object(kernel)?)?,
        CommandKind::Map(flags) => {
            let mode = if call.word(flags)? & !CL_MAP_READ == 0 {
                AccessMode::Reads
            } else {
                AccessMode::Writes
            };
            (
                CommandType::Map,
                accessed(mode).filter(|it| memory(it).is_some_and(needs_mapping)).collect(),
            )
        }
        CommandKind::Unmap(..) => (CommandType::Unmap, Vec::new()),
        // Otherwise the callback decides what becomes of them.
        CommandKind::Free(allocations, callback, _) if !call.is_set(callback) => {
            let free = |it| Some(Access { is_exact: true, ..whole(it, AccessMode::Writes, None)? });
            (CommandType::Free, call.objects(allocations).filter_map(free).collect())
        }
        CommandKind::Migrate(flags) => {
            (CommandType::Plain, accessed(migration(call, flags)).collect())
        }
        CommandKind::MigrateObjects(objects, flags) => {
            let mode = Some(migration(call, flags)).filter(|mode| mode.may_write());
            let access = |it| Some(Access { is_exact: true, ..whole(it, mode?, None)? });
            (CommandType::Plain, call.objects(objects).filter_map(access).collect())
        }
        CommandKind::MigrateRanges(count, pointers, sizes, flags) => {
            let (mode, sizes) = (migration(call, flags), call.word(sizes)?);
            let access = |(index, pointer)| {
                // SAFETY: the program passes a size for each pointer, or null.
                let region = match unsafe { read(sizes, index) } {
                    None | Some(0) => extent(&*RECORD.allocation_at(pointer)?),
                    Some(size) => Region::bytes(pointer, size),
                };
                at_address(region?, mode, call.has_system_memory() != Some(false))
            };
            let pointers = call::list(call.word(pointers)?, call.word(count)?);
            (CommandType::Plain, pointers.enumerate().filter_map(access).collect())
        }
        _ => (CommandType::Plain, accessed(AccessMode::Needs).collect()),
    };
    Some(TrackedCommand { info: CommandInfo::new(call.name(), None, command_type), accesses })
}

fn migration(call: &Call<'_>, flags: P) -> AccessMode {
    match call.word(flags).unwrap_or(0) & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED {
        0 => AccessMode::Needs,
        _ => AccessMode::Writes,
    }
}

pub(super) fn memory(access: &Access) -> Option<&Memory> {
    access.target.object.as_ref()?.memory()
}

pub(super) fn allocation(access: &Access) -> Option<Allocation> {
    match memory(access)?.memory_type {
        MemoryType::Allocation(kind) => Some(kind),
        _ => None,
    }
}

/// Whether its object keeps its values in the program's memory.
pub(super) fn is_backed(access: &Access) -> bool {
    memory(access).is_some_and(|it| it.flags & CL_MEM_USE_HOST_PTR != 0)
}

/// Whether the host and a device take turns with it. They may share USM and fine-grained SVM at once.
pub(super) fn needs_mapping(memory: &Memory) -> bool {
    match memory.memory_type {
        MemoryType::Allocation(Allocation::Svm) => memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER == 0,
        memory_type => !matches!(memory_type, MemoryType::Allocation(_)),
    }
}

/// Where an object lies in its space, if that is known.
pub(super) fn extent(object: &Object) -> Option<Region> {
    let memory = object.memory()?;
    let is_allocation = matches!(memory.memory_type, MemoryType::Allocation(_));
    Region::bytes(if is_allocation { object.address } else { memory.offset }, memory.size)
}

fn whole(object: &Arc<Object>, mode: AccessMode, argument: Option<u32>) -> Option<Access> {
    let target = AccessTarget { object: Some(object.clone()), argument, may_be_reused: false };
    let (space, region) = (object.memory()?.space(), extent(object)?);
    Some(Access { space, region, mode, is_exact: false, target })
}

/// `by_flags` is the mode of an operand that is neither read nor written in every call.
fn accessed(
    call: &Call<'_>,
    command: &Command,
    operand: &Operand,
    by_flags: AccessMode,
) -> Option<Access> {
    let mode = match operand.mode {
        OperandMode::Reads => AccessMode::Reads,
        OperandMode::Writes => AccessMode::Writes,
        OperandMode::Maps | OperandMode::Needs => by_flags,
    };
    match call.pointer(operand) {
        Some(0) => None,
        Some(pointer) => {
            let takes_host_memory =
                command.operands.len() > 1 || call.has_system_memory() != Some(false);
            at_address(call.region(operand)?.moved(pointer)?, mode, takes_host_memory)
        }
        None => {
            let object = call.object(operand.memory)?;
            part(object, call.region(operand)?.moved(object.memory()?.offset)?, mode)
        }
    }
}

fn at_address(region: Region, mode: AccessMode, takes_host_memory: bool) -> Option<Access> {
    let Some(allocation) = RECORD.allocation_at(region.start()).filter(|it| !it.is_destroyed())
    else {
        let target = AccessTarget { object: None, argument: None, may_be_reused: false };
        return Some(Access { space: HOST, region, mode, is_exact: true, target });
    };
    let mut access = part(&allocation, region, mode)?;
    access.target.may_be_reused = takes_host_memory && !allocation.is_live();
    Some(access)
}

/// Nothing for a range outside its object, which the driver refuses.
fn part(object: &Arc<Object>, region: Region, mode: AccessMode) -> Option<Access> {
    let whole = whole(object, mode, None).filter(|it| it.region.covers(&region))?;
    Some(Access { region, is_exact: true, ..whole })
}

fn launch(call: &Call<'_>, kernel: &Arc<Object>) -> Option<(CommandType, Vec<Access>)> {
    let (state, mut accesses) = (kernel.kernel()?, Vec::new());
    let has_no_size = call.word(P::global_work_size) == Some(0);
    if has_no_size || call.sizes(P::global_work_size).is_some_and(|sizes| sizes.contains(&0)) {
        return Some((CommandType::Plain, accesses));
    }
    for Binding { index, object, .. } in
        state.bindings(|it| it.memory().is_some() && !it.is_destroyed())
    {
        let mode = mode(declarations::of(call, kernel).argument(index), object.memory()?.flags);
        accesses.extend(whole(&object, mode, Some(index)));
    }
    let is_indirect = state.is_indirect.load(Relaxed);
    if is_indirect {
        // Programs list all that a kernel could reach, so this is no sign of a race.
        let listed = lock(&state.exec_info).clone().into_iter().filter(|(_, it)| it.is_live());
        accesses.extend(listed.filter_map(|(_, it)| whole(&it, AccessMode::Needs, None)));
    }
    Some((CommandType::Launch { kernel: kernel.clone(), is_indirect }, accesses))
}

fn mode(argument: Option<&Argument>, flags: cl_mem_flags) -> AccessMode {
    if argument.is_some_and(Argument::is_only_read) || flags & CL_MEM_READ_ONLY != 0 {
        return AccessMode::Reads;
    }
    let is_written = argument.is_some_and(|it| it.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    match is_written || flags & CL_MEM_WRITE_ONLY != 0 {
        true => AccessMode::Writes,
        false => AccessMode::MayWrite,
    }
}
