//! Prints what feature `debug` must know of each function. It follows from the names and types in
//! the headers, so a new function needs no row anywhere.

use super::rewrite::{Member, Signature};
use super::{error::Result, index::Source, model::Model, names::Names, pattern::fits};

const ALLOCATORS: &str = "%Alloc%";
const FREERS: &str = "%Free%";

/// The macros are in `src/debug/signatures.rs`.
pub fn print(names: &Names<'_>, model: &Model) -> Result<String> {
    let mut text = String::new();
    for (ty, _) in &model.bindings.types {
        text.extend(class(ty, model).map(|class| format!("class!({ty} = {class:?});\n")));
    }
    for (name, signature) in &model.bindings.functions {
        let version = match &model.index.origin(name)?.source {
            Source::Core(version) => format!("Some(({}))", version.replace('.', ", ")),
            Source::Extension { .. } => "None".into(),
        };
        let parameter = |(at, parameter): (usize, &Member)| {
            format!("{}: {}", parameter.name, role(name, signature, at, names, model))
        };
        let parameters = Vec::from_iter(signature.parameters.iter().enumerate().map(parameter));
        let (action, gives) = (action(name, signature), gives(name, signature, model));
        text += &format!(
            "function!({name}({}) -> {gives}, {version}, {action});\n",
            parameters.join(", ")
        );
    }
    Ok(text)
}

/// What reports call the objects behind a handle of type `ty`, if they are retained and released.
fn class(ty: &str, model: &Model) -> Option<String> {
    let releases = |(name, signature): &(String, Signature)| {
        name.starts_with("clRelease")
            && matches!(&signature.parameters[..], [only] if only.ty == ty)
    };
    let suffixes = ["id", "khr", "ext", "intel"];
    let words = ty.split('_').skip(1).filter(|word| !suffixes.contains(word));
    let words = words.map(|word| if word == "mem" { "memory object" } else { word });
    model.bindings.functions.iter().any(releases).then(|| Vec::from_iter(words).join(" "))
}

fn action(name: &str, signature: &Signature) -> &'static str {
    match name {
        _ if signature.parameter("arg_index").is_some() => "SetsArgument",
        _ if signature.parameter("func_name").is_some() => "LooksUp",
        _ if fits("%NDRangeKernel%/clEnqueueTask", name) => "Launches",
        _ if fits("%WriteBuffer%/%FillBuffer%/%CopyBuffer%/%ToBuffer%/%MapBuffer", name) => {
            "Writes"
        }
        _ if name.starts_with("clGet") => "Asks",
        _ => "Other",
    }
}

fn gives(name: &str, signature: &Signature, model: &Model) -> String {
    match signature.result.as_deref() {
        None => "Nothing".into(),
        Some("cl_int") => "Status".into(),
        Some("*mut c_void") if fits(ALLOCATORS, name) => "Made(ALLOCATION)".into(),
        Some(ty) => class(ty, model).map_or("Address".into(), |class| format!("Made({class:?})")),
    }
}

/// What the parameter at `at` is to its function. `src/debug/function.rs` explains each role.
fn role(
    function: &str,
    signature: &Signature,
    at: usize,
    names: &Names<'_>,
    model: &Model,
) -> String {
    let parameters = &signature.parameters;
    let Member { name, ty } = &parameters[at];
    let (pointer, target) = ty.split_once(' ').filter(|_| ty.starts_with('*')).unwrap_or(("", ty));
    let is_count = |at: &usize| parameters.get(*at).is_some_and(|it| fits("num_%", &it.name));
    let count = [at.wrapping_sub(1), at + 1].into_iter().filter(is_count);
    let count = count.into_iter().find(|&at| !parameters[at].ty.starts_with('*'));
    let is_total = |at: usize| is_count(&at) && parameters[at].ty == "*mut cl_uint";
    let namer = format!("|value| names::{target}(value as _)");
    match (pointer, class(target, model), count) {
        ("", Some(class), _) if function.starts_with("clRetain") => format!("Retained({class:?})"),
        ("", Some(class), _) if function.starts_with("clRelease") => format!("Released({class:?})"),
        ("", Some(class), _) => format!("Used({class:?})"),
        ("*mut", Some(class), _) if is_total(at + 1) => match function.starts_with("clCreate") {
            true => format!("MadeList({class:?})"),
            false => format!("FoundList({class:?})"),
        },
        (_, Some(class), Some(count)) => format!("UsedList({class:?}, {count})"),
        ("*mut", Some(class), _) => format!("MadeOne({class:?})"),
        ("*mut", _, Some(count)) if fits(FREERS, function) && target == "*mut c_void" => {
            format!("FreedList({count})")
        }
        ("*mut", ..) if fits(FREERS, function) && fits("ptr/svm_pointer", name) => {
            "Released(ALLOCATION)".into()
        }
        ("*mut", ..) if name == "errcode_ret" => "ErrorCode".into(),
        ("*mut", ..)
            if is_total(at)
                && class(&parameters[at - 1].ty.replace("*mut ", ""), model).is_some() =>
        {
            "Total".into()
        }
        ("", ..) if names.has(ty) => format!("Named({namer})"),
        ("", ..) if fits("%_status/%_callback_type", name) => {
            "Named(|value| names::execution_status(value as _))".into()
        }
        ("", ..) if fits("cl_int/c_int/cl_GLint", ty) => "Signed".into(),
        ("", ..) if !fits("Option<%/*%", model.bindings.alias(ty).unwrap_or(ty)) => "Number".into(),
        ("*const", ..) if target == "c_char" => "Text".into(),
        ("*const", ..) if target == "cl_image_format" => "Format".into(),
        ("*const", ..) if target == "cl_image_desc" => "Descriptor".into(),
        ("*const", ..) if fits("%_work_offset/%_work_size", name) => "Sizes".into(),
        ("*const", ..) if fits("%origin/region", name) => "Triple".into(),
        ("*const", ..) if fits("%_propert%", target) && names.has(target) => {
            format!("Properties({namer}, size_of::<{target}>())")
        }
        _ => "Opaque".into(),
    }
}
