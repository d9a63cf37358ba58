//! Says what a constant is for, and which constants a type has.

use crate::generator::answers::{self, Answer};
use crate::generator::rewrite::{Definition, Signature};
use crate::generator::{error::Result, model::Model};
use std::collections::HashMap;

pub struct Purposes<'a> {
    model: &'a Model,
    /// For each type, the keys that answer with it or with a list of it.
    keys: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Purposes<'a> {
    pub fn new(model: &'a Model) -> Result<Self> {
        let mut keys = HashMap::<_, Vec<_>>::new();
        for (key, _) in &model.bindings.constants {
            if let Some(ty) = answers::of(key, model)?.and_then(Answer::element) {
                keys.entry(ty).or_default().push(&**key);
            }
        }
        Ok(Self { model, keys })
    }

    /// Says what the constant `name`, of type `ty`, is for.
    pub fn of(&self, name: &str, ty: &str) -> Result<String> {
        let Model { bindings, tables, .. } = self.model;
        let answer = answers::of(name, self.model)?;
        let first = match answer {
            Some(answer) => of_key(answer),
            None if bindings.has_purpose(ty) => self.of_type(ty),
            None => self.of_group(name, ty),
        };
        let mut list = (answer.is_some() && ty.contains("_properties")).then_some(ty);
        if let Some(row) = tables.also_in_lists.row(name) {
            row.line
                .require(bindings.has_purpose(row.values[0]), "the headers have no such type")?;
            list = Some(row.values[0]);
        }
        Ok(list
            .map_or(first.clone(), |list| format!("{first} Also an entry in a list of `{list}`.")))
    }

    fn of_group(&self, name: &str, ty: &str) -> String {
        let constant = self.model.macros.get(name);
        let (heading, place) =
            constant.map_or(("", ""), |c| (&*c.definition.heading, &*c.definition.place));
        if constant.is_some_and(|constant| constant.is_error_code()) {
            return "A status code.".into();
        }
        match self.model.tables.purposes.value(name) {
            Some(purpose) => purpose.into(),
            None if constant.is_some_and(|constant| constant.is_execution_status()) => {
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

    fn of_type(&self, ty: &str) -> String {
        let bindings = &self.model.bindings;
        let takers = |wanted: &str| {
            let takes = |function: &&(String, Signature)| {
                function.1.parameters.iter().any(|parameter| parameter.ty == wanted)
            };
            some_of(bindings.functions.iter().filter(takes).map(|function| &*function.0))
        };
        let keys = some_of(self.keys.get(ty).into_iter().flatten().copied());
        let noun = if bindings.is_flags(ty) { "A flag" } else { "A value" };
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
}

fn of_key(answer: Answer) -> String {
    let clause = match (answer.c_type, answer.rust_type()) {
        (Some(c), Some(rust)) if c != rust => format!("which answers `{c}` (checked: `{rust}`)"),
        (Some(c), _) => format!("which answers `{c}`"),
        _ => "whose answer is not known here".into(),
    };
    format!("A key of `{}`, {clause}.", answer.function)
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
pub fn members(ty: &str, Model { bindings, tables, .. }: &Model) -> String {
    let is_list = ty.contains("_properties");
    let own = bindings.constants.iter().filter(|(name, value)| {
        value.ty == ty && bindings.has_purpose(ty)
            || is_list && tables.also_in_lists.value(name) == Some(ty)
    });
    match Vec::from_iter(own.map(|(name, _)| format!("[`{name}`]"))).join(", ") {
        links if links.is_empty() => links,
        links => format!("#[cfg_attr(doc, doc = \"\", doc = \"Its constants: {links}.\")]\n"),
    }
}
