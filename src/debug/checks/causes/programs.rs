//! Why a program does not build, or has no such kernel.

use super::FailedCall;
use crate::debug::call::{argument_text, Call};
use crate::debug::driver::about;
use crate::debug::functions::{Action, Class, P};
use crate::{calls::Error, headers::*};
use alloc::{format, string::String, vec::Vec};

/// The log of each device. Several devices often have the same.
pub(super) fn log(FailedCall { call, result, .. }: &FailedCall<'_>) -> Option<String> {
    let program = match (call.function.action, *result as usize) {
        // The callback has had the program, and may have released it.
        (Action::Links, _) if call.is_set(P::pfn_notify) => {
            return Some("the log is that of the program which the callback gets".into())
        }
        (Action::Links, 0) => return Some("the driver has given no program, and so no log".into()),
        (Action::Links, program) => program,
        _ => call.object(P::program)?.address,
    };
    let log = |device: usize| match about!(call.driver, clGetProgramBuildInfo(program, device))
        .try_text(CL_PROGRAM_BUILD_LOG)
    {
        Ok(log) if log.trim().is_empty() => None,
        Ok(log) => Some(format!(
            "the log says:{}",
            String::from_iter(log.trim().lines().flat_map(|line| ["\n  ", line]))
        )),
        Err(Error(CL_OUT_OF_HOST_MEMORY)) => {
            Some("the log is too long to show. Ask for CL_PROGRAM_BUILD_LOG".into())
        }
        Err(error) => Some(format!("the question for the log has failed with {error}")),
    };
    let mut logs = Vec::from_iter(devices(call, program)?.into_iter().filter_map(log));
    logs.dedup();
    Some(if logs.is_empty() { "the log is empty".into() } else { logs.join("\n") })
}

fn devices(call: &Call<'_>, program: usize) -> Option<Vec<usize>> {
    about!(call.driver, clGetProgramInfo(program)).list(CL_PROGRAM_DEVICES)
}

pub(super) fn kernel_names(failed @ FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    if not_built(failed).is_some() {
        return None;
    }
    let (program, wanted) =
        (call.first(Class::Program)?.address, argument_text::string(call.word(P::kernel_name)?)?);
    let names = about!(call.driver, clGetProgramInfo(program)).text(CL_PROGRAM_KERNEL_NAMES)?;
    let names = Vec::from_iter(
        names.split(';').filter(|it| !it.is_empty()).map(|name| format!("`{name}`")),
    );
    Some(match &names[..] {
        [] => "the program has no kernel".into(),
        names => format!("the program has no kernel `{wanted}`. It has {}", names.join(", ")),
    })
}

/// A kernel can be made once the program is built for one of its devices.
pub(super) fn not_built(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let program = call.first(Class::Program)?;
    let stage = |device: usize| {
        let query = about!(call.driver, clGetProgramBuildInfo(program.address, device));
        let is_linked = || {
            let kind = (program.inherited.version >= Some((1, 2)))
                .then(|| query.number(CL_PROGRAM_BINARY_TYPE));
            !matches!(
                kind.flatten(),
                Some(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY)
            )
        };
        Some(match query.number(CL_PROGRAM_BUILD_STATUS)? {
            CL_BUILD_NONE => Stage::None,
            CL_BUILD_ERROR => Stage::Failed,
            CL_BUILD_IN_PROGRESS => Stage::Running,
            _ if is_linked() => Stage::Built,
            _ => Stage::Compiled,
        })
    };
    Some(match devices(call, program.address)?.into_iter().filter_map(stage).max()? {
        Stage::None => "the program is not built. Call clBuildProgram first".into(),
        Stage::Failed => "the program's build has failed".into(),
        Stage::Compiled => {
            "the program is compiled, but not linked. Take the kernel from what clLinkProgram gives"
                .into()
        }
        Stage::Running => "the program's build is still running".into(),
        Stage::Built => return None,
    })
}

/// How far a program is on one device.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    None,
    Failed,
    Compiled,
    Running,
    Built,
}
