//! What follows from the names and types in the headers: the classes of objects, and what each
//! parameter and result is to its function.

use crate::generator::rewrite::{Member, Signature};
use crate::generator::{model::Model, names::Names, pattern::fits};

/// A kind of object that is retained and released.
pub struct Class {
    /// What reports call it, as in "command queue".
    pub noun: String,
}

impl Class {
    /// As in `CommandQueue`.
    pub fn variant(&self) -> String {
        self.noun.split(' ').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
    }

    fn path(&self) -> String {
        format!("Class::{}", self.variant())
    }
}

/// The class of the objects behind a handle of type `ty`.
pub fn class(ty: &str, model: &Model) -> Option<Class> {
    let releases = |(name, signature): &(String, Signature)| {
        name.starts_with("clRelease")
            && matches!(&signature.parameters[..], [only] if only.ty == ty)
    };
    let suffixes = ["id", "khr", "ext", "intel"];
    let words = ty.split('_').skip(1).filter(|word| !suffixes.contains(word));
    let words = words.map(|word| if word == "mem" { "memory object" } else { word });
    let is_counted = model.bindings.functions.iter().any(releases);
    is_counted.then(|| Class { noun: Vec::from_iter(words).join(" ") })
}

pub fn returns(action: &str, signature: &Signature, model: &Model) -> String {
    match signature.result.as_deref() {
        None => "Nothing".into(),
        Some("cl_int") => "Status".into(),
        Some("*mut c_void") if action.starts_with("Allocates") => "Made(Class::Allocation)".into(),
        Some(ty) => class(ty, model).map_or("Address".into(), |it| format!("Made({})", it.path())),
    }
}

/// What the parameter at `at` is to its function. `src/debug/functions/` explains each role.
pub fn role(
    function: &str,
    action: &str,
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
    match (pointer, class(target, model).map(|it| it.path()), count) {
        ("", Some(class), _) if function.starts_with("clRetain") => format!("Retained({class})"),
        ("", Some(class), _) if function.starts_with("clRelease") => format!("Released({class})"),
        ("", Some(class), _) => format!("Used({class})"),
        ("*mut", Some(class), _) if is_total(at + 1) => match function.starts_with("clCreate") {
            true => format!("MadeList({class})"),
            false => format!("FoundList({class})"),
        },
        (_, Some(class), Some(count)) => format!("UsedList({class}, {count})"),
        ("*mut", Some(class), _) => format!("MadeOne({class})"),
        ("*mut", _, Some(count)) if action.starts_with("Free") && target == "*mut c_void" => {
            format!("FreedList({count})")
        }
        ("*mut", ..) if action.starts_with("Frees") && fits("ptr/svm_pointer", name) => {
            "Released(Class::Allocation)".into()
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
