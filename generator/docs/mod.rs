//! Writes each item's line of documentation from facts about it. No prose comes from the headers.

pub mod groups;
pub mod reference;

use super::index::{Index, Origin, Source};
use super::{look_up, Result};

const VERSIONS: [&str; 8] = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"];

/// Core names that the headers do not guard with the version that added them.
const UNGUARDED: &[(&str, &str)] = &[
    ("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", "1.1"),
    ("CL_KERNEL_PRIVATE_MEM_SIZE", "1.1"),
    ("CL_KHRONOS_VENDOR_ID_*", "3.0"),
    ("CL_VERSION_*_BITS", "3.0"),
    ("CL_VERSION_*_MASK", "3.0"),
    ("CL_MAKE_VERSION", "3.0"),
    ("CL_VERSION_MAJOR", "3.0"),
    ("CL_VERSION_MINOR", "3.0"),
    ("CL_VERSION_PATCH", "3.0"),
    ("cl_version", "3.0"),
];

/// Types that the headers declare in an earlier extension than their own.
const OWNERS: &[(&str, &str)] = &[("*cl_semaphore_khr", "cl_khr_semaphore")];

const REGISTRY: &str = "https://registry.khronos.org/OpenCL/";

/// Only core and `cl_khr` functions have a page each. These vendor extensions have one document in
/// the registry, where `{}` is the extension's name.
const DOCUMENTS: &[(&str, &str)] = &[
    ("cl_arm_import_memory", "arm/{}.txt"),
    ("cl_arm_shared_virtual_memory", "arm/{}.txt"),
    ("cl_ext_device_fission", "ext/{}.txt"),
    ("cl_ext_image_requirements_info", "ext/{}.html"),
    ("cl_ext_migrate_memobject", "ext/{}.txt"),
    ("cl_img_generate_mipmap", "img/{}.html"),
    ("cl_img_use_gralloc_ptr", "img/{}.html"),
    ("cl_intel_accelerator", "intel/{}.txt"),
    ("cl_intel_create_buffer_with_properties", "intel/{}.html"),
    ("cl_intel_*_media_sharing", "intel/{}.txt"),
    ("cl_intel_sharing_format_query*", "intel/cl_intel_sharing_format_query.html"),
    ("cl_intel_unified_shared_memory", "intel/{}.html"),
    ("cl_qcom_ext_host_ptr", "qcom/{}.txt"),
    ("cl_qcom_perf_hint", "qcom/{}.html"),
];

const SOURCES: &str = "https://github.com/KhronosGroup/OpenCL-Docs/blob/";

/// For these, a commit at which Khronos's repository has the specification. Any other vendor
/// extension, such as Apple's, links to the registry's index.
const COMMITS: &[(&str, &str)] = &[
    ("cl_ext_buffer_device_address", "1931416901d2b60688389fb96f23ce37b7e4cae2"),
    ("cl_img_cancel_command", "c3473b9875b35205f3ad56e31ce9c61942958540"),
    ("cl_intel_program_scope_host_pipe", "9814b511dfab333c525389ca17732392a101bf2a"),
    ("cl_loader_info", "9814b511dfab333c525389ca17732392a101bf2a"),
    ("cl_loader_layers", "32f65e287baf5006bf57499395aae64014aca269"),
    ("cl_pocl_content_size", "676bb1206417d31639a707dbc939e9e79418090e"),
];

/// The line for a constant or a type.
pub fn item(index: &Index, name: &str) -> Result<String> {
    Ok(format!("/// {}.", describe(&origin_of(index, name)?)))
}

/// A function's typedef reads as its function does.
fn origin_of(index: &Index, name: &str) -> Result<Origin> {
    let function = [name.strip_suffix("_t"), name.strip_suffix("_fn"), name.strip_prefix("pfn_")];
    let mut origin = index.origin(function.into_iter().flatten().next().unwrap_or(name))?.clone();
    if let Source::Core(version) = &mut origin.source {
        let named =
            VERSIONS.into_iter().find(|v| name == format!("CL_VERSION_{}", v.replace('.', "_")));
        if let Some(added) = named.or(look_up(UNGUARDED, name)) {
            *version = added.into();
        }
    }
    if let Some(owner) = look_up(OWNERS, name) {
        origin.source = Source::Extension { name: owner.into(), beta: false };
    }
    Ok(origin)
}

pub fn function(origin: &Origin, name: &str) -> String {
    let link = match &origin.source {
        Source::Extension { name, .. } if !name.starts_with("cl_khr_") => {
            match (look_up(DOCUMENTS, name), look_up(COMMITS, name)) {
                (Some(path), _) => {
                    format!("[Reference]({REGISTRY}extensions/{})", path.replace("{}", name))
                }
                (_, Some(commit)) => {
                    format!("[Reference]({SOURCES}{commit}/extensions/{name}.asciidoc)")
                }
                _ => format!("[Khronos registry]({REGISTRY})"),
            }
        }
        _ => format!("[Reference]({REGISTRY}specs/unified/refpages/man/html/{name}.html)"),
    };
    format!("/// {}. {link}", describe(origin))
}

pub fn table(source: &Source) -> String {
    let (name, page) = (describe_source(source), reference::page_name(source));
    format!("/// The functions of {name}, for one platform. [Its constants and types](crate::reference::{page})")
}

fn describe(origin: &Origin) -> String {
    let source = describe_source(&origin.source);
    let last = origin.last_current.as_deref();
    match VERSIONS.windows(2).find(|pair| Some(pair[0]) == last) {
        Some(pair) => format!("{source}, deprecated since OpenCL {}", pair[1]),
        None if origin.deprecated => format!("{source}, deprecated"),
        None if origin.is_vendors => format!("{source}, from outside the Khronos headers"),
        None => source,
    }
}

fn describe_source(source: &Source) -> String {
    match source {
        Source::Core(version) => format!("OpenCL {version}"),
        Source::Extension { name, beta: true } => format!("`{name}` (beta)"),
        Source::Extension { name, beta: false } => format!("`{name}`"),
    }
}
