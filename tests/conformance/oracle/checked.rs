//! Writes a call of each function's checked form, from its C parameters alone.
//!
//! Each argument comes from a function of `tests/against_c/checked/`, which is given the position of
//! the C parameter and notes what the stub must find there. Types are spelt out, so a checked form
//! with another signature does not compile.

use super::calls::functions;
use super::parse::{Declaration, Item};

/// The functions that have no checked form.
const EXEMPT: [&str; 14] = [
    "clEnqueueNativeKernel",
    "clGetSupportedVA_APIMediaSurfaceFormatsINTEL",
    "clIcdGetPlatformIDsKHR",
    "clIcdGetFunctionAddressForPlatformKHR",
    "clIcdSetPlatformDispatchDataKHR",
    "clGetLayerInfo",
    "clInitLayer",
    "clInitLayerWithProperties",
    "clDeinitLayer",
    "clGetExtensionFunctionAddress",
    "clGetExtensionFunctionAddressForPlatform",
    "clLogMessagesToSystemLogAPPLE",
    "clLogMessagesToStdoutAPPLE",
    "clLogMessagesToStderrAPPLE",
];

/// Each function's name, and whether it is exempt.
pub fn exempt(items: &[Item]) -> String {
    let rows =
        functions(items).map(|(function, ..)| (&function.name, EXEMPT.contains(&&*function.name)));
    format!("&{:?}", Vec::from_iter(rows))
}

pub fn table(items: &[Item]) -> String {
    let mut rows = Vec::new();
    for (function, _, table) in functions(items).filter(|(it, ..)| !EXEMPT.contains(&&*it.name)) {
        let second = match &*function.name {
            "clEnqueueSVMFree" | "clEnqueueSVMFreeARM" => Some("enqueue_svm_free_with"),
            "clGetImageRequirementsInfoEXT" => Some("image_requirements_info"),
            _ => None,
        };
        for name in [&*function.name].into_iter().chain(second) {
            for types in [Types::First, Types::Second, Types::Shared] {
                let mut form = Form::new(function, name, types);
                form.take(function.parameters.len());
                let call = format!("{}{name}({})", receiver(&table), form.arguments.join(", "));
                rows.push(form.row(&form.outcome(), &call));
            }
        }
    }
    rows.sort();
    rows.dedup();
    format!("&[\n{}]\n", rows.concat())
}

pub fn receiver(table: &Option<String>) -> String {
    match table {
        Some(table) => format!("{table}::load_with(Some(u32::MAX), resolve).unwrap().checked()."),
        None => "cl::".into(),
    }
}

/// Which to take where a parameter takes several types.
#[derive(Clone, Copy, PartialEq)]
pub enum Types {
    First,
    Second,
    /// As `First`, but a new buffer's or image's memory is not mutable.
    Shared,
}

/// A call in the making.
pub struct Form<'a> {
    function: &'a Declaration,
    name: &'a str,
    types: Types,
    pub arguments: Vec<String>,
    /// What is expected of the parameters that the checked form drops.
    pub statements: String,
    /// The count that the next pointer would be a list under.
    count: Option<usize>,
}

enum Role {
    Argument(String),
    Dropped(String),
    /// A neighbour, or the outcome, says what is expected.
    Covered,
}

use Role::*;

impl<'a> Form<'a> {
    pub fn new(function: &'a Declaration, name: &'a str, types: Types) -> Self {
        Self { function, name, types, arguments: vec![], statements: "".into(), count: None }
    }

    pub fn row(&self, outcome: &str, call: &str) -> String {
        let (Self { name, statements, .. }, function) = (self, &self.function.name);
        format!(
            "Call {{ name: {name:?}, stub: {function:?}, has_status: {}, \
             run: || unsafe {{ {statements}{outcome}|| {call}) }} }},\n",
            self.function.result == "cl_int"
        )
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.function.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// Takes in the parameters before `end`.
    pub fn take(&mut self, end: usize) {
        for i in 0..end.min(self.answer().unwrap_or(end)) {
            match self.role(i) {
                Argument(argument) => self.arguments.push(argument),
                Dropped(statement) => self.statements += &format!("{statement}; "),
                Covered => {}
            }
        }
        if self.name == "clLinkProgram" {
            self.arguments.push("None::<&mut cl_program>".into());
        }
    }

    /// Where a query's or an enumeration's three parameters start. They are always the last.
    fn answer(&self) -> Option<usize> {
        let [.., room, _, last] = &self.function.parameters[..] else { return None };
        let is_count = |it: &Declaration| it.name.starts_with("num_");
        let is_answer = last.name.ends_with("_size_ret")
            || is_count(room) && is_count(last) && last.rust == "*mut cl_uint";
        is_answer.then(|| self.function.parameters.len() - 3)
    }

    /// The start of a call that takes the checked call as a closure, and judges its result.
    fn outcome(&self) -> String {
        let Declaration { parameters, result, .. } = self.function;
        match (self.answer(), &**result, self.find("size")) {
            (Some(i), ..) if parameters[i].rust == "usize" => {
                format!("fixed::<[u32; 3]>({i}, 12, ")
            }
            (Some(i), ..) => format!("enumeration::<{}>({i}, ", target(&parameters[i + 1].rust)),
            (_, "cl_int", _) => "status(".into(),
            (_, "void", _) => "nothing(".into(),
            (_, "void *", Some(size)) => format!("bytes({}, ", number("size", size)),
            (_, "void *", None) => {
                let [row, slice] = ["image_row_pitch", "image_slice_pitch"]
                    .map(|name| number(name, self.find(name).unwrap()));
                format!("bytes(end_of_region({row}, {slice}), ")
            }
            (_, handle, _) => format!("created::<{handle}>("),
        }
    }

    fn role(&mut self, i: usize) -> Role {
        let parameter = &self.function.parameters[i];
        let (name, ty) = (&*parameter.name, &*parameter.rust);
        let count = self.count.take();
        if name.starts_with("num_") || name == "count" || name == "work_dim" {
            self.count = Some(i);
            return if name == "work_dim" { Covered } else { Dropped(format!("count({i})")) };
        }
        if ty.starts_with("Option<") {
            return self.callback(i);
        }
        if !ty.starts_with('*') {
            return self.by_value(i, name, ty);
        }
        if let Some(role) = self.by_name(i, name, ty) {
            return role;
        }
        let is_before_count = self.find("num_events_in_list") == Some(i + 1);
        if let Some(count) = count.or(is_before_count.then_some(i + 1)) {
            self.count = Some(count);
            return self.list(i, name, ty, count);
        }
        match target(ty) {
            "c_void" => self.untyped(i, name, ty),
            // One of VA-API's surfaces.
            "c_uint" => Argument(format!("same::<{ty}>({i})")),
            target if ty.starts_with("*mut ") => Argument(format!("place::<{target}>({i})")),
            _ => panic!("what is {name} of {}?", self.name),
        }
    }

    fn is_shared(&self) -> bool {
        self.types == Types::Shared && self.find("host_ptr").is_some()
    }

    fn by_value(&self, i: usize, name: &str, ty: &str) -> Role {
        let has = |pointer: &str| self.find(pointer).is_some();
        let sizes_a_pointer = match name.strip_suffix("_size") {
            Some(stem) => has(stem) || has(&format!("{stem}_value")),
            None if name == "size" => {
                self.function.parameters.iter().any(|it| it.name.ends_with("ptr"))
            }
            None => name == "length",
        };
        Argument(match ty {
            _ if sizes_a_pointer => return Covered,
            "cl_bool" => format!("flag({i})"),
            "cl_buffer_create_type" => format!("create_type({i})"),
            "cl_mem_flags" if self.is_shared() => format!("flags_for_shared_memory({i})"),
            "cl_kernel_exec_info" | "cl_kernel_exec_info_arm" => {
                format!("key({i}, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_INVALID_VALUE)")
            }
            "cl_kernel_sub_group_info" if self.types != Types::Second => {
                format!("key({i}, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, CL_INVALID_VALUE)")
            }
            "cl_accelerator_type_intel" => format!(
                "key({i}, CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL, \
                 CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL)"
            ),
            "usize" if name.ends_with("offset") => format!("offset({i}, {})", number(name, i)),
            "usize" if name.ends_with("pitch") && !name.starts_with("image_") => {
                format!("given_pitch({i}, {}, CL_INVALID_VALUE)", number(name, i))
            }
            // Without the host's memory, a new image's pitch describes none.
            "usize" if name.ends_with("pitch") && self.types != Types::Second => {
                format!("given_pitch({i}, {}, CL_INVALID_IMAGE_SIZE)", number(name, i))
            }
            "usize" => format!("given::<usize>({i}, {})", number(name, i)),
            _ => format!("same::<{ty}>({i})"),
        })
    }

    /// The pointers that mean the same in every function.
    fn by_name(&self, i: usize, name: &str, ty: &str) -> Option<Role> {
        let (target, other) = (target(ty), self.types == Types::Second);
        Some(Argument(match name {
            "errcode_ret" => return Some(Dropped(format!("errcode({i})"))),
            "user_data" => return Some(Covered),
            "event" | "sync_point" | "mutable_handle" => format!("optional::<{target}>({i})"),
            "options" => format!("options({i})"),
            _ if ty == "*const c_char" => format!("text({i})"),
            "old_properties" => return None,
            "properties" if self.is_shared() => format!("properties_for_shared_memory({i})"),
            _ if name.ends_with("properties") || name.ends_with("props") => {
                format!("properties::<{target}>({i})")
            }
            // A pitch comes with memory that the crate measures.
            "region" if self.function.parameters.iter().any(|it| it.name.ends_with("pitch")) => {
                format!("measured_region({i})")
            }
            "region" => format!("region({i})"),
            "array_region" | "mip_region" => format!("mip_region({i})"),
            _ if name.ends_with("origin") && self.name.contains("Image") => {
                format!("image_origin::<{}>({i})", if other { 4 } else { 3 })
            }
            _ if name.ends_with("origin") => format!("origin({i})"),
            "image_format" | "image_desc" if self.name == "image_requirements_info" => {
                format!("nullable({i}, {name})")
            }
            "image_format" | "image_desc" | "buffer_create_info" => format!("{name}({i})"),
            "image_row_pitch" | "image_slice_pitch" => format!("pitch({i}, {})", number(name, i)),
            "fill_color" => format!("colour::<{}>({i})", if other { "u32" } else { "f32" }),
            _ => return None,
        }))
    }

    fn list(&self, i: usize, name: &str, ty: &str, count: usize) -> Role {
        let element = target(ty)
            .replace("c_void", if name == "media_adapters" { "*mut c_void" } else { "c_void" });
        Argument(match name {
            "global_work_size" => format!("global_sizes({i}, {count})"),
            "global_work_offset" => format!("other_sizes({i})"),
            "local_work_size" => format!("local_sizes({i})"),
            "event_wait_list" => format!("wait_list({i}, {count})"),
            // Its count is a `size_t`.
            _ if count > i => format!("&*results::<{element}>({i}, {count})"),
            "suggested_local_work_size" => format!("suggested_sizes({i})"),
            "lengths" => return Covered,
            "strings" | "binaries" => {
                format!("&{name}({i}, {count}, {})", self.find("lengths").unwrap())
            }
            "header_include_names" => format!("&names({i}, {count})"),
            // The specification lets these two be null.
            "sizes" | "sema_payload_list" => format!("nullable_list::<{element}>({i}, {count})"),
            "binary_status" => format!("optional_results::<{element}>({i}, {count})"),
            _ if self.name == "enqueue_svm_free_with" && name == "svm_pointers" => {
                format!("kept_list::<{element}>({i}, {count})")
            }
            "handles_ret" => format!("results::<{element}>({i}, {count})"),
            _ => format!("list::<{element}>({i}, {count})"),
        })
    }

    /// A `void *` outside a list.
    fn untyped(&self, i: usize, name: &str, ty: &str) -> Role {
        let stem = name.trim_end_matches("_value");
        let own_size = self.find(&format!("{name}_size")).or(self.find(&format!("{stem}_size")));
        let pointer = ty.replace("c_void", "[_]");
        Argument(match (name, own_size, self.find("size"), self.types == Types::Second) {
            ("pattern", Some(size), ..) => format!("pattern({i}, {size})"),
            (_, Some(size), _, false) => format!("value::<u16>({i}, {size})"),
            (_, Some(size), _, true) => format!("one_value({i}, {size})"),
            ("il", ..) => format!("value::<u8>({i}, {})", self.find("length").unwrap()),
            ("host_ptr", _, Some(size), _) if self.is_shared() => {
                format!("memory({i}, {size}).cast_const()")
            }
            ("host_ptr", ..) if self.is_shared() => format!("plenty({i}).cast_const()"),
            ("host_ptr", _, Some(size), false) => format!("memory({i}, {size})"),
            ("host_ptr", _, Some(size), true) => format!("only_a_size({i}, {size})"),
            ("host_ptr", _, None, false) => format!("plenty({i})"),
            ("host_ptr", _, None, true) => format!("null_at({i})"),
            ("dst_ptr", ..) if self.find("src_ptr").is_some() => format!("larger_target({i})"),
            (_, _, Some(size), _) if self.find("pattern").is_some() => {
                format!("filled_memory({i}, {size})")
            }
            (_, _, Some(size), _) if name.ends_with("ptr") => {
                format!("memory({i}, {size}) as {pointer}")
            }
            ("ptr", ..) if self.find("region").is_some() => format!("plenty({i}) as {pointer}"),
            _ => format!("same::<{ty}>({i})"),
        })
    }

    fn callback(&self, i: usize) -> Role {
        let parameters = &self.function.parameters[i].parameters;
        let first = &parameters[0].rust;
        let blocks = ["clBuildProgram", "clCompileProgram", "clLinkProgram"].contains(&self.name);
        Argument(match parameters.len() {
            _ if blocks || self.name.starts_with("clEnqueueSVMFree") => {
                return Dropped(format!("null_at({i}); null_at({})", i + 1));
            }
            2 => format!("on_release::<{first}>({i})"),
            3 => format!("on_status({i})"),
            _ if first == "cl_command_queue" => format!("on_free({i})"),
            _ => format!("on_error({i})"),
        })
    }
}

fn target(pointer: &str) -> &str {
    pointer.split_once(' ').unwrap().1
}

/// A `size_t` that differs at each position, and that fits the others of its call.
fn number(name: &str, position: usize) -> String {
    let base = match name {
        _ if name.ends_with("row_pitch") => "200",
        _ if name.ends_with("slice_pitch") => "5000",
        _ if name.starts_with("image_") => "10",
        _ => "usize::MAX / 4",
    };
    format!("{base} + {position}")
}
