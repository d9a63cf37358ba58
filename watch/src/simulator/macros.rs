//! The macros that a source tests, and on which the device and the simulator differ.

use super::source::{expand, macros};
use super::tokens::{is_name, Tokens};
use protocol::{build_options, launch::Launch};

/// What a compiler's own macros start with.
const PREDEFINED: [&str; 8] =
    ["_", "cl_", "cles_", "CL_VERSION_", "FP_FAST_", "POCL", "LLVM_", "CLANG_"];

/// No OpenCL C compiler has the first six, and every one that we can watch has the rest.
const THE_SAME: [&str; 10] = [
    "__cplusplus",
    "__CUDACC__",
    "__HIPCC__",
    "__APPLE__",
    "_WIN32",
    "_MSC_VER",
    "__ENDIAN_LITTLE__",
    "CL_VERSION_1_0",
    "CL_VERSION_1_1",
    "CL_VERSION_1_2",
];

/// Oclgrind has these. It also defines the macros of many extensions that it lacks.
const EXTENSIONS: [&str; 9] = [
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

const VERSIONS: [&str; 2] = ["__OPENCL_VERSION__", "__OPENCL_C_VERSION__"];
const SIMULATORS_VERSION: u32 = 120;

/// A macro that we know nothing of counts as one that differs.
pub fn first_that_differs<'a>(tokens: &Tokens<'a>, launch: &Launch) -> Option<&'a str> {
    let own = macros(tokens);
    let given =
        launch.program.units.iter().flat_map(|unit| build_options::values(&unit.options, "-D"));
    let given = Vec::from_iter(given.filter_map(|definition| definition.split('=').next()));
    let device = &launch.device;
    // From "OpenCL 3.0 …". A compiler may take that version for the language too.
    let version = device.version.split(' ').nth(1).and_then(|it| it.replace('.', "").parse().ok());
    let version = version.map_or(0, |digits: u32| digits * 10);

    let differs = |condition: &[&str], at: usize| match condition[at] {
        name if !is_name(name) || !PREDEFINED.iter().any(|start| name.starts_with(start)) => false,
        name if THE_SAME.contains(&name) || given.contains(&name) || own.contains_key(name) => {
            false
        }
        name if EXTENSIONS.contains(&name) => !device.extensions.split(' ').any(|it| it == name),
        name if VERSIONS.contains(&name) => {
            let asks_if_defined = ["ifdef", "ifndef"].contains(&condition[0])
                || condition[..at].ends_with(&["defined"])
                || condition[..at].ends_with(&["defined", "("]);
            let answers = [version, SIMULATORS_VERSION].map(|it| compare(it, &condition[at + 1..]));
            let is_answered_alike = answers[0].is_some() && answers[0] == answers[1];
            !(asks_if_defined || is_answered_alike || version == SIMULATORS_VERSION)
        }
        "__IMAGE_SUPPORT__" => !device.has_images,
        _ => true,
    };
    let is_test = |it: &&Vec<&str>| matches!(it[..], ["if" | "ifdef" | "ifndef" | "elif", ..]);
    let mut conditions = tokens.directives.iter().filter(is_test).map(|it| expand(&own, it));
    conditions.find_map(|it| (0..it.len()).find(|&at| differs(&it, at)).map(|at| it[at]))
}

/// Works out a comparison such as `< 120` or `>= CL_VERSION_2_0`.
fn compare(version: u32, rest: &[&str]) -> Option<bool> {
    let [operator, other, ..] = rest else { return None };
    let named = other.strip_prefix("CL_VERSION_").map(|digits| digits.replace('_', "") + "0");
    let other: u32 = named.as_deref().unwrap_or(other).parse().ok()?;
    match *operator {
        "<" => Some(version < other),
        "<=" => Some(version <= other),
        ">" => Some(version > other),
        ">=" => Some(version >= other),
        _ => None,
    }
}
