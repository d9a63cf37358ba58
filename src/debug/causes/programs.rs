//! Why a program does not build, or has no such kernel.

use super::Case;
use crate::debug::{function::PROGRAM, questions::about, text};
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};

/// The log of each device. Several devices often have the same.
pub(super) fn log(case: &Case<'_>) -> Option<String> {
    let program = match (case.made, case.call.word("input_programs")) {
        (None, Some(_)) => return Some("the driver has given no program, and so no log".into()),
        (made, _) => made.or(case.call.object("program").map(|it| &**it))?.address,
    };
    let devices: Vec<usize> = about!(clGetProgramInfo(program)).list(CL_PROGRAM_DEVICES)?;
    let log =
        |device: usize| about!(clGetProgramBuildInfo(program, device)).text(CL_PROGRAM_BUILD_LOG);
    let mut logs =
        Vec::from_iter(devices.into_iter().filter_map(log).filter(|log| !log.trim().is_empty()));
    logs.dedup();
    let lines = String::from_iter(
        logs.iter().flat_map(|log| log.trim().lines()).flat_map(|line| ["\n  ", line]),
    );
    Some(if lines.is_empty() { "the log is empty".into() } else { format!("the log says:{lines}") })
}

pub(super) fn kernel_names(Case { call, .. }: &Case<'_>) -> Option<String> {
    let (program, wanted) =
        (call.first(PROGRAM)?.address, text::string(call.word("kernel_name")?)?);
    let names = about!(clGetProgramInfo(program)).text(CL_PROGRAM_KERNEL_NAMES)?;
    let names = Vec::from_iter(
        names.split(';').filter(|it| !it.is_empty()).map(|name| format!("`{name}`")),
    );
    Some(match &names[..] {
        [] => "the program has no kernel".into(),
        names => format!("the program has no kernel `{wanted}`. It has {}", names.join(", ")),
    })
}

pub(super) fn not_built(Case { call, .. }: &Case<'_>) -> Option<String> {
    let program = call.first(PROGRAM)?.address;
    let devices: Vec<usize> = about!(clGetProgramInfo(program)).list(CL_PROGRAM_DEVICES)?;
    let status = |device: usize| {
        about!(clGetProgramBuildInfo(program, device)).number(CL_PROGRAM_BUILD_STATUS)
    };
    // The order of the constants is that of how much they explain.
    Some(match devices.into_iter().filter_map(status).min()? {
        CL_BUILD_IN_PROGRESS => "the program's build is still running".into(),
        CL_BUILD_ERROR => "the program's build has failed".into(),
        CL_BUILD_NONE => "the program is not built. Call clBuildProgram first".into(),
        _ => return None,
    })
}
