//! The limit or the rule that a launch's sizes break.

use super::FailedCall;
use crate::debug::functions::{Class, P};
use crate::debug::{checks::declarations, driver::about};
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};

pub(super) fn sizes(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let (global, local) = (call.sizes(P::global_work_size)?, call.sizes(P::local_work_size));
    // That of the queue or the command buffer. The kernel has only its context's first device.
    let device = call.live().next().filter(|handle| handle.object.class != Class::Kernel);
    let device = device.and_then(|handle| handle.object.device());
    let of_kernel = call.first(Class::Kernel).zip(device).and_then(|(kernel, device)| {
        let (address, name) = (kernel.address, declarations::of(call, kernel).kernel());
        let query = about!(call.driver, clGetKernelWorkGroupInfo(address, device));
        let required = query.number(CL_KERNEL_COMPILE_WORK_GROUP_SIZE).filter(|&it| it != [0; 3]);
        let axes = about!(call.driver, clGetDeviceInfo(device)).list(CL_DEVICE_MAX_WORK_ITEM_SIZES);
        let most = query.number(CL_KERNEL_WORK_GROUP_SIZE);
        required
            .and_then(|it| not_required(local.as_deref(), it, &name))
            .or_else(|| too_large(local.as_deref()?, axes, most, &name))
    });
    // Last, since some devices allow it.
    of_kernel.or_else(|| uneven(&local?, &global))
}

pub(super) fn local_memory(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let (kernel, device) = (call.first(Class::Kernel)?, call.first(Class::CommandQueue)?.device()?);
    let address = kernel.address;
    let needed: cl_ulong = about!(call.driver, clGetKernelWorkGroupInfo(address, device))
        .number(CL_KERNEL_LOCAL_MEM_SIZE)?;
    let most: cl_ulong =
        about!(call.driver, clGetDeviceInfo(device)).number(CL_DEVICE_LOCAL_MEM_SIZE)?;
    (needed > most).then(|| {
        let kernel = declarations::of(call, kernel).kernel();
        format!("{kernel} needs {needed} bytes of local memory, but the device has {most}")
    })
}

fn not_required(local: Option<&[usize]>, required: [usize; 3], kernel: &str) -> Option<String> {
    let Some(local) = local else {
        return Some(format!("{kernel} requires the local size {required:?}, and none was given"));
    };
    let differs =
        !local.iter().chain(&[1; 3]).zip(required).all(|(&given, required)| given == required);
    differs.then(|| format!("the local size is {local:?}, but {kernel} requires {required:?}"))
}

fn too_large(
    local: &[usize],
    axes: Option<Vec<usize>>,
    most: Option<usize>,
    kernel: &str,
) -> Option<String> {
    if let Some(axes) = axes.filter(|axes| local.iter().zip(axes).any(|(size, limit)| size > limit))
    {
        let axes = &axes[..axes.len().min(3)];
        return Some(format!("the local size {local:?} is above the device's limits, {axes:?}"));
    }
    let items = local.iter().copied().fold(1, usize::saturating_mul);
    let most = most.filter(|&most| items > most)?;
    Some(format!(
        "the local size {local:?} is {items} work-items, but {kernel} allows {most} on this device"
    ))
}

fn uneven(local: &[usize], global: &[usize]) -> Option<String> {
    let is_uneven =
        local.iter().zip(global).any(|(&local, global)| global.checked_rem(local) != Some(0));
    is_uneven
        .then(|| format!("the local size {local:?} does not divide the global size {global:?}"))
}
