//! Asks the compiler what a program's own types mean. A copy gets an empty kernel for each, whose
//! required work-group size is the answer. Nothing is launched.

use super::argument_info::is_in_word;
use super::private_copy::{self, SourceEdit};
use crate::debug::driver::{about, Driver};
use crate::debug::record::{Build, TranslationUnit, TypeInfo};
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
#else
#define LIBOPENCL_IS_WIDE(own, wide) 0
#endif
";

/// By the names of the kernel and of the type.
pub(super) fn type_infos(
    driver: Driver,
    build: &Build,
) -> Option<BTreeMap<(String, String), TypeInfo>> {
    let words: Vec<_> = build.units.iter().map(words).collect::<Option<_>>()?;
    // Each unit has its own types. So all that may hold the kernel are asked, and must agree.
    let mut wanted = BTreeMap::new();
    for kernel in build.kernels.get()? {
        for argument in kernel.arguments.iter().filter(|it| it.type_info.get().is_none()) {
            let name = argument.element();
            let has_both = |&unit: &usize| {
                [&*kernel.name, last_word(name)]
                    .iter()
                    .all(|it| words[unit].contains(it.as_bytes()))
            };
            let units = (0..words.len()).filter(|unit| words.len() == 1 || has_both(unit));
            wanted.insert((&*kernel.name, name), Vec::from_iter(units.map(|unit| (unit, name))));
        }
    }
    let probes = Vec::from_iter(BTreeSet::from_iter(wanted.values().flatten().copied()));
    if probes.is_empty() {
        return None;
    }
    let edits = Vec::from_iter((0..words.len()).map(|unit| {
        let own = probes.iter().enumerate().filter(|(_, probe)| probe.0 == unit);
        let kernels = String::from_iter(own.map(|(number, (_, name))| text(number, name)));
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

fn words(unit: &TranslationUnit) -> Option<BTreeSet<Vec<u8>>> {
    let files = private_copy::files(unit)?;
    let texts = unit.texts().chain(files.iter().map(Vec::as_slice)).chain([&*unit.options]);
    let words = BTreeSet::from_iter(texts.flat_map(|text| text.split(|&byte| !is_in_word(byte))));
    Some(words.into_iter().map(Vec::from).collect())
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

/// The first size is the type's, and the second counts in [`built_ins`]. Neither may be 0.
fn text(number: usize, name: &str) -> String {
    let test = |(index, other): (usize, String)| {
        let ending = if other.starts_with("double") { "_WIDE" } else { "" };
        format!("LIBOPENCL_IS{ending}({name}, {other}) ? {} : ", index + 2)
    };
    let (which, word) = (String::from_iter(built_ins().enumerate().map(test)), last_word(name));
    let sizes = format!("reqd_work_group_size(sizeof({name}) + 1, {which}1, 1)");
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
