//! Asks the compiler what a program's own types mean. A copy gets an empty kernel for each, whose
//! required work-group size is the answer. Nothing is launched.

use super::complete_types::Definitions;
use super::private_copy::{self, SourceEdit};
use crate::debug::driver::{about, Driver};
use crate::debug::record::{ArgumentKind, Build, TranslationUnit, TypeInfo};
use crate::headers::*;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};

const PROBE: &str = "libopencl_probe_";

/// Not every device has `double`.
const PREAMBLE: &str = "
#ifdef __cplusplus
#define LIBOPENCL_IS __is_same
#else
#define LIBOPENCL_IS __builtin_types_compatible_p
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define LIBOPENCL_IS_WIDE LIBOPENCL_IS
#define LIBOPENCL_SIZE_WIDE sizeof
#else
#define LIBOPENCL_IS_WIDE(own, wide) 0
#define LIBOPENCL_SIZE_WIDE(wide) 0
#endif
#define LIBOPENCL_SIZE sizeof
";

/// By the names of the kernel and of the type.
pub(super) fn type_infos(
    driver: Driver,
    build: &Build,
) -> Option<BTreeMap<(String, String), TypeInfo>> {
    let sources: Vec<_> = build.units.iter().map(definitions).collect::<Option<_>>()?;
    // Each unit has its own types. So all that may hold the kernel are asked, and must agree.
    let (mut wanted, mut passed_by_value) = (BTreeMap::new(), BTreeSet::new());
    for kernel in build.kernels.get()? {
        for argument in kernel.arguments.iter().filter(|it| it.type_info.get().is_none()) {
            let name = argument.element();
            let has_both = |&unit: &usize| {
                [&*kernel.name, last_word(name)].iter().all(|&it| sources[unit].words.contains(it))
            };
            let units = (0..sources.len()).filter(|unit| sources.len() == 1 || has_both(unit));
            let probes = Vec::from_iter(units.map(|unit| (unit, name)));
            if argument.kind == ArgumentKind::Value && probes.len() == 1 {
                passed_by_value.insert(probes[0]);
            }
            wanted.insert((&*kernel.name, name), probes);
        }
    }
    let probes = Vec::from_iter(BTreeSet::from_iter(wanted.values().flatten().copied()));
    if probes.is_empty() {
        return None;
    }
    let edits = Vec::from_iter((0..sources.len()).map(|unit| {
        let own = probes.iter().enumerate().filter(|(_, probe)| probe.0 == unit);
        let kernels = String::from_iter(own.map(|(number, probe @ (_, name))| {
            text(number, name, passed_by_value.contains(probe) || sources[unit].is_complete(name))
        }));
        SourceEdit { after: format!("{PREAMBLE}{kernels}"), ..SourceEdit::default() }
    }));
    let answers =
        private_copy::ask(driver, build, &edits, |program| answers(driver, build, program))?;
    let answer = |probe| answers.get(&probes.binary_search(probe).ok()?).cloned();
    let type_infos = wanted.iter().filter_map(|(&(kernel, name), probes)| {
        Some(((kernel.into(), name.into()), agreed(probes.iter().map(answer))?))
    });
    Some(type_infos.collect())
}

fn definitions(unit: &TranslationUnit) -> Option<Definitions> {
    let (files, mut definitions) = (private_copy::files(unit)?, Definitions::default());
    unit.texts()
        .chain(files.iter().map(Vec::as_slice))
        .chain([&*unit.options])
        .for_each(|it| definitions.add(it));
    Some(definitions)
}

/// `point` of `struct point`.
fn last_word(name: &str) -> &str {
    name.rsplit(' ').next().unwrap_or(name)
}

/// The types that a typedef is compared with.
fn built_ins() -> impl Iterator<Item = String> {
    let scalars =
        ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"];
    let vectors = |scalar| ["", "2", "3", "4", "8", "16"].map(|lanes| format!("{scalar}{lanes}"));
    scalars.into_iter().flat_map(vectors).chain(["sampler_t".into()])
}

/// The first size is the type's, and the second counts in [`built_ins`]. Neither may be 0. A type that
/// may be incomplete has a size only if it is one of those.
fn text(number: usize, name: &str, is_complete: bool) -> String {
    let ending = |other: &str| if other.starts_with("double") { "_WIDE" } else { "" };
    let test = |other: &str| format!("LIBOPENCL_IS{}({name}, {other})", ending(other));
    let which = built_ins().zip(2..).map(|(other, index)| format!("{} ? {index} : ", test(&other)));
    let (which, word) = (String::from_iter(which), last_word(name));
    let size = match is_complete {
        true => format!("sizeof({name})"),
        false => {
            let numbers = built_ins().filter(|it| it != "sampler_t");
            let size = |other: String| {
                format!("{} * LIBOPENCL_SIZE{}({other}) + ", test(&other), ending(&other))
            };
            String::from_iter(numbers.map(size)) + "0"
        }
    };
    let sizes = format!("reqd_work_group_size({size} + 1, {which}1, 1)");
    format!(
        "#undef {word}\n__kernel __attribute__(({sizes})) void {PROBE}{number}(int {PROBE}) {{}}\n"
    )
}

/// By the probe's number.
fn answers(driver: Driver, build: &Build, program: usize) -> Option<BTreeMap<usize, TypeInfo>> {
    let answer = |kernel: usize| {
        let name = about!(driver, clGetKernelInfo(kernel)).text(CL_KERNEL_FUNCTION_NAME)?;
        let number = name.strip_prefix(PROBE)?.parse().ok()?;
        let sizes = |&device: &usize| {
            let query = about!(driver, clGetKernelWorkGroupInfo(kernel, device));
            query.number::<[usize; 3]>(CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
        };
        let [size, which, _] = agreed(build.devices.iter().map(sizes))?;
        let size = size.checked_sub(1).filter(|&size| size > 0)?;
        let built_in = which.checked_sub(2).and_then(|index| built_ins().nth(index));
        let type_info = match built_in.as_deref().and_then(TypeInfo::of_numbers) {
            // The program may have made `float` a macro for `double`.
            Some(type_info) => Some(type_info).filter(|type_info| type_info.size == size)?,
            None => TypeInfo { size, built_in, numbers: None },
        };
        Some((number, type_info))
    };
    Some(
        private_copy::kernels(driver, program)?
            .iter()
            .filter_map(|it| answer(it.address))
            .collect(),
    )
}

/// The one answer that all give.
fn agreed<T: PartialEq>(mut answers: impl Iterator<Item = Option<T>>) -> Option<T> {
    let first = answers.next()??;
    answers.all(|other| other.as_ref() == Some(&first)).then_some(first)
}
