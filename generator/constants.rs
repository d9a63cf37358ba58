//! Gives each macro the type that it is used as. There is no default: a wrong width or sign
//! changes the value.

use super::index::{Index, Macro};
use super::{look_up, skip, unclassified, Result};

pub struct Constant<'a> {
    pub definition: &'a Macro,
    /// A C type.
    pub ty: &'a str,
}

impl Constant<'_> {
    /// Whether `error_name` knows this constant.
    pub fn is_error_code(&self) -> bool {
        self.ty == "cl_int" && self.definition.heading.starts_with("Error")
    }
}

pub const STRING: &str = "char *const";

/// Types by name, for macros whose heading is missing or misleads. The first row that fits wins.
const BY_NAME: &[(&str, &str)] = &[
    ("*_EXTENSION_NAME", STRING),
    ("*_EXTENSION_VERSION", "cl_version"),
    ("CL_VERSION_*", "cl_uint"),
    // Lengths of arrays and sizes in bytes.
    ("CL_NAME_VERSION_MAX_NAME_SIZE*", "size_t"),
    ("CL_QUEUE_FAMILY_MAX_NAME_SIZE_INTEL", "size_t"),
    ("CL_UUID_SIZE*", "size_t"),
    ("CL_LUID_SIZE*", "size_t"),
    // Limits.
    ("CL_CHAR_BIT", "cl_int"),
    ("CL_CHAR_M*", "cl_char"),
    ("CL_SCHAR_M*", "cl_char"),
    ("CL_UCHAR_MAX", "cl_uchar"),
    ("CL_SHRT_M*", "cl_short"),
    ("CL_USHRT_MAX", "cl_ushort"),
    ("CL_INT_M*", "cl_int"),
    ("CL_UINT_MAX", "cl_uint"),
    ("CL_LONG_M*", "cl_long"),
    ("CL_ULONG_MAX", "cl_ulong"),
    ("*_DIG", "cl_int"),
    ("*_EXP", "cl_int"),
    ("*_RADIX", "cl_int"),
    ("CL_FLT_*", "cl_float"),
    ("CL_HALF_M*", "cl_float"),
    ("CL_HALF_EPSILON", "cl_float"),
    ("CL_DBL_*", "cl_double"),
    ("CL_M_*_F", "cl_float"),
    ("CL_M_*", "cl_double"),
    ("CL_HUGE_VAL", "cl_double"),
    ("CL_HUGE_VALF", "cl_float"),
    ("CL_INFINITY", "cl_float"),
    ("CL_MAXFLOAT", "cl_float"),
    ("CL_NAN", "cl_float"),
    // Headed `cl_context_info`, but they are keys in the list that `clCreateContext` takes.
    ("CL_CONTEXT_D3D*_DEVICE_KHR", "cl_context_properties"),
    ("CL_CONTEXT_D3D9*_DEVICE_INTEL", "cl_context_properties"),
    ("CL_CONTEXT_DXVA_DEVICE_INTEL", "cl_context_properties"),
    ("CL_CONTEXT_ADAPTER_*_KHR", "cl_context_properties"),
    ("CL_CONTEXT_VA_API_DISPLAY_INTEL", "cl_context_properties"),
    ("CL_CONTEXT_PERF_HINT_QCOM", "cl_context_properties"),
    // The rest.
    ("CL_AVC_ME_*", "cl_uint"),
    ("CL_ME_*", "cl_uint"),
    ("CL_COMMAND_*_HOST_PIPE_INTEL", "cl_command_type"),
    ("CL_COMMAND_*EGL_OBJECTS_KHR", "cl_command_type"),
    ("CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR", "cl_command_type"),
    ("CL_DEVICE_PARTITION_BY_NAMES_INTEL", "cl_device_partition_property"),
    ("CL_PARTITION_BY_NAMES_LIST_END_INTEL", "cl_device_partition_property"),
    ("CL_LAYER_API_VERSION_*", "cl_layer_api_version"),
    ("CL_LAYER_PROPERTIES_LIST_END", "cl_layer_properties"),
    ("CL_MEM_PROTECTED_ALLOC_ARM", "cl_mem_flags"),
    ("CL_MEM_SVM_ATOMICS", "cl_svm_mem_flags"),
    ("CL_MEM_SVM_FINE_GRAIN_BUFFER", "cl_svm_mem_flags"),
    ("CL_SVM_TYPE_MACRO_*", "cl_svm_capabilities_khr"),
];

/// Types by heading, where the heading does not start with the name of the type.
const BY_HEADING: &[(&str, &str)] = &[
    ("Error *", "cl_int"),
    ("command execution status", "cl_int"),
    ("* cl_context_properties", "cl_context_properties"),
    ("* or cl_semaphore_properties_khr", "cl_semaphore_properties_khr"),
    ("clGetProgramInfo *", "cl_program_info"),
    ("cl_command_termination_reason_arm", "cl_uint"),
    ("cl_kernel_workgroup_info", "cl_kernel_work_group_info"),
    ("cl_media_adapter_set_khr", "cl_dx9_media_adapter_set_khr"),
    ("cl_media_adapter_type_khr", "cl_dx9_media_adapter_type_khr"),
    ("cl_mem_alloc_flags_img", "cl_bitfield"),
    ("cl_mem_alloc_info_intel", "cl_mem_info_intel"),
    ("cl_semaphore_type", "cl_semaphore_type_khr"),
    (
        "cl_unified_shared_memory_capabilities_intel*",
        "cl_device_unified_shared_memory_capabilities_intel",
    ),
];

pub fn classify(index: &Index) -> Result<Vec<Constant<'_>>> {
    let wanted = index.macros.iter().filter(|definition| !skip::is_skipped_macro(&definition.name));
    wanted.map(|definition| Ok(Constant { definition, ty: type_of(definition, index)? })).collect()
}

fn type_of<'a>(definition: &'a Macro, index: &Index) -> Result<&'a str> {
    let Macro { name, heading, place, .. } = definition;
    if definition.takes_arguments || definition.body.is_empty() {
        let remedy = "write it by hand and name it in generator/skip.rs, or give a reason in \
            generator/left-out.txt";
        return Err(unclassified(
            &format!("the macro {name} ({place}), which is no constant"),
            remedy,
        ));
    }
    look_up(BY_NAME, name)
        .or_else(|| look_up(BY_HEADING, heading))
        .or_else(|| heading.split(' ').next().filter(|word| index.is_typedef(word)))
        .ok_or_else(|| {
            let what = format!("the constant {name} ({place}): no comment names its type");
            unclassified(&what, "add its type to generator/constants.rs")
        })
}
