//! Says what a constant is for, and which constants a type has.

use crate::generator::constants::Constant;
use crate::generator::rewrite::{Bindings, Definition, Signature};
use crate::generator::{answers, look_up};

/// Groups that no type names. The first row that fits wins.
const BY_NAME: &[(&str, &str)] = &[
    ("*_EXTENSION_NAME", "The name that drivers list."),
    ("*_EXTENSION_VERSION", "The extension's revision in the headers."),
    ("CL_VERSION_*_BITS", PACKING),
    ("CL_VERSION_*_MASK", PACKING),
    ("CL_VERSION_*_KHR", PACKING),
    ("CL_VERSION_*", "Tells C that the headers have this version."),
    ("CL_*_MAX_NAME_SIZE", LENGTH),
    ("CL_*_MAX_NAME_SIZE_KHR", LENGTH),
    ("CL_*_MAX_NAME_SIZE_INTEL", LENGTH),
    ("CL_UUID_SIZE*", LENGTH),
    ("CL_LUID_SIZE*", LENGTH),
    ("CL_M_*", "A mathematical constant."),
    ("CL_AVC_ME_*", MOTION),
    ("CL_ME_*", MOTION),
    ("CL_COMMAND_TERMINATION_*", "An answer to `CL_EVENT_COMMAND_TERMINATION_REASON_ARM`."),
    ("CL_DEVICE_TOPOLOGY_TYPE_*", "A `type_` of `cl_device_topology_amd`."),
    ("CL_MEM_HOST_*_QCOM", "A `host_cache_policy` of `cl_mem_ext_host_ptr`."),
    ("CL_MEM_*_HOST_PTR_QCOM", "An `allocation_type` of `cl_mem_ext_host_ptr`."),
];
const PACKING: &str = "Part of how a version is packed.";
const LENGTH: &str = "The length of an array in a query's answer.";
const MOTION: &str = "A setting or a result of motion estimation.";

/// Constants that also go into a property list of another type than their own.
const ALSO_IN_LIST: &[(&str, &str)] = &[
    ("CL_QUEUE_PROPERTIES", "cl_queue_properties"),
    ("CL_QUEUE_SIZE", "cl_queue_properties"),
    ("CL_SAMPLER_NORMALIZED_COORDS", "cl_sampler_properties"),
    ("CL_SAMPLER_*_MODE", "cl_sampler_properties"),
    ("CL_SAMPLER_LOD_MIN", "cl_sampler_properties"),
    ("CL_SAMPLER_LOD_MAX", "cl_sampler_properties"),
    ("CL_EXTERNAL_MEMORY_HANDLE_*", "cl_mem_properties"),
    ("CL_SEMAPHORE_HANDLE_*", "cl_semaphore_properties_khr"),
];

/// Types that say nothing of a constant's purpose.
const BASIC: [&str; 12] = [
    "cl_char",
    "cl_uchar",
    "cl_short",
    "cl_ushort",
    "cl_int",
    "cl_uint",
    "cl_long",
    "cl_ulong",
    "cl_float",
    "cl_double",
    "cl_bitfield",
    "cl_version",
];

/// Says what `name`, of type `ty`, is for. An enumerator has no `constant`.
pub fn purpose(
    name: &str,
    ty: &str,
    constant: Option<&Constant<'_>>,
    bindings: &Bindings,
) -> String {
    let first = first_purpose(name, ty, constant, bindings);
    let is_key_of_list_type = answers::of(name).is_some() && ty.contains("_properties");
    match look_up(ALSO_IN_LIST, name).or(is_key_of_list_type.then_some(ty)) {
        Some(list) => format!("{first} Also an entry in a list of `{list}`."),
        None => first,
    }
}

fn first_purpose(
    name: &str,
    ty: &str,
    constant: Option<&Constant<'_>>,
    bindings: &Bindings,
) -> String {
    if let Some(row) = answers::of(name) {
        let answer = match (row.c_type(), row.rust_type()) {
            (Some(c), Some(rust)) if c != rust => {
                format!("which answers `{c}` (checked: `{rust}`)")
            }
            (Some(c), _) => format!("which answers `{c}`"),
            _ => "whose answer is not known here".into(),
        };
        return format!("A key of `{}`, {answer}.", row.function);
    }
    let is_typed = !BASIC.contains(&ty) && bindings.definition(ty).is_some();
    let (heading, place) =
        constant.map_or(("", ""), |c| (&*c.definition.heading, &*c.definition.place));
    match look_up(BY_NAME, name) {
        _ if is_typed => of_type(ty, bindings),
        _ if constant.is_some_and(Constant::is_error_code) => "A status code.".into(),
        Some(purpose) => purpose.into(),
        None if heading == "command execution status" => {
            "A command's status, the answer to `CL_EVENT_COMMAND_EXECUTION_STATUS`.".into()
        }
        None if place.starts_with("CL/cl_platform.h") => {
            "A limit or a special value of a number type.".into()
        }
        // The headers name some groups after a type that they do not define.
        None if heading.starts_with("cl_") && !heading.contains(' ') && heading != ty => {
            format!("One of the group `{heading}`.")
        }
        None => format!("A `{ty}`."),
    }
}

fn of_type(ty: &str, bindings: &Bindings) -> String {
    let takers = |wanted: &str| {
        let takes = |function: &&(String, Signature)| {
            function.1.parameters.iter().any(|parameter| parameter.ty == wanted)
        };
        some_of(bindings.functions.iter().filter(takes).map(|function| &*function.0))
    };
    let keys = bindings.constants.iter().map(|constant| &*constant.0);
    let keys = some_of(keys.filter(|key| {
        answers::of(key)
            .and_then(|row| row.c_type())
            .is_some_and(|c| c.trim_end_matches("[]") == ty)
    }));
    let is_flag =
        matches!(bindings.definition(ty), Some(Definition::Alias(ty)) if ty == "cl_bitfield");
    let noun = if is_flag { "A flag" } else { "A value" };
    let holder = bindings.types.iter().find_map(|(name, definition)| match definition {
        Definition::Struct(members) if members.iter().any(|member| member.ty == ty) => {
            name.strip_prefix('_')
        }
        _ => None,
    });
    match (takers(&format!("*const {ty}")), takers(ty), keys, holder) {
        (Some(functions), ..) => format!("An entry in a list of `{ty}`, for {functions}."),
        (_, Some(functions), ..) => format!("{noun} of `{ty}`, for {functions}."),
        (_, _, Some(keys), _) => format!("{noun} of `{ty}`, in the answer to {keys}."),
        (.., Some(record)) => format!("{noun} of `{ty}`, in a `{record}`."),
        _ => format!("{noun} of `{ty}`."),
    }
}

/// Names the first of `names`, and the second if it is the last.
fn some_of<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(match (names.next()?, names.next(), names.next()) {
        (first, None, _) => format!("`{first}`"),
        (first, Some(second), None) => format!("`{first}` and `{second}`"),
        (first, ..) => format!("`{first}` and others"),
    })
}

/// An attribute that lists the constants of type `ty`, if it has any. It is for rustdoc alone,
/// since the compiler would resolve each link in every build.
pub fn members(ty: &str, bindings: &Bindings) -> String {
    let own = bindings.constants.iter().filter(|(name, value)| {
        value.ty == ty && !BASIC.contains(&ty) || look_up(ALSO_IN_LIST, name) == Some(ty)
    });
    match Vec::from_iter(own.map(|(name, _)| format!("[`{name}`]"))).join(", ") {
        links if links.is_empty() => links,
        links => format!("#[cfg_attr(doc, doc = \"\", doc = \"Its constants: {links}.\")]\n"),
    }
}
