//! Prints the tables of feature `names`: for each type, the constants that a value of it can be.

use super::error::{unclassified, Result};
use super::{answers, index::Source, model::Model, table::Row};
use std::collections::{BTreeMap, BTreeSet};

/// For each type that has names, its constants in the order in which they win.
pub struct Names<'a>(BTreeMap<&'a str, Vec<&'a str>>);

/// Stands for `execution_status`, whose type is only `cl_int`.
const STATUS: &str = "status";

impl<'a> Names<'a> {
    pub fn new(model: &'a Model) -> Result<Self> {
        let mut constants = Vec::new();
        for (name, value) in &model.bindings.constants {
            constants.push((rank(name, model)?, &**name, &*value.ty));
        }
        constants.sort_by_key(|constant| constant.0);
        let current = constants.into_iter().map(|(_, name, ty)| (name, ty));
        let mut names = BTreeMap::<_, Vec<_>>::new();
        for (name, ty) in current.chain(retired()) {
            let types = types_reached(name, ty, model)?;
            if types.is_empty() && !model.tables.unnamed.has(name) {
                let remedy = "give it a type of its own in generator/tables/types-by-name.tsv, or \
                    a reason in generator/tables/unnamed.tsv";
                return Err(unclassified(&format!("{name}, which no function can name"), remedy));
            }
            types.into_iter().for_each(|ty| names.entry(ty).or_default().push(name));
        }
        Ok(Self(names))
    }

    /// Whether the module `names` has a function for this type.
    pub fn has(&self, ty: &str) -> bool {
        self.0.contains_key(ty)
    }

    /// The macro is in `src/names/mod.rs`.
    pub fn print(&self, model: &Model) -> String {
        let print = |(&ty, constants): (&&str, &Vec<&str>)| {
            let kind = match ty {
                STATUS => "",
                _ if model.bindings.is_flags(ty) => "flags ",
                _ => "value ",
            };
            format!("names!({kind}{ty}: {});\n", constants.join(" "))
        };
        self.0.iter().map(print).collect()
    }
}

/// Of constants with one value, the lowest wins. `CL_SUCCESS` must lose to `CL_COMPLETE`.
fn rank(name: &str, model: &Model) -> Result<(bool, u8)> {
    let author = match &model.index.origin(name)?.source {
        Source::Core(_) => 0,
        Source::Extension { name, .. } if name.starts_with("cl_khr_") => 1,
        Source::Extension { name, .. } if name.starts_with("cl_ext_") => 2,
        Source::Extension { .. } => 3,
    };
    Ok((model.macros.get(name).is_some_and(|constant| constant.is_error_code()), author))
}

/// The name and type of each constant that Khronos has dropped. Old drivers still give them.
fn retired<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    let definitions = include_str!("../src/headers/retired.rs").split("pub const ").skip(1);
    definitions.filter_map(|rest| rest.split(" =").next()?.split_once(": "))
}

/// The types whose values the constant `name`, of type `ty`, can be.
fn types_reached<'a>(name: &str, ty: &'a str, model: &'a Model) -> Result<BTreeSet<&'a str>> {
    let Model { bindings, tables, macros, .. } = model;
    let mut types = BTreeSet::from_iter(bindings.has_purpose(ty).then_some(ty));
    let is_status =
        macros.get(name).is_some_and(|it| it.is_error_code() || it.is_execution_status());
    types.extend(is_status.then_some(STATUS));
    types.extend(tables.also_in_lists.value(name));
    if let Some(answer) = answers::of(name, model)? {
        let function = bindings.functions.iter().find(|function| function.0 == answer.function);
        types.extend(function.and_then(|it| it.1.parameter("param_name")).map(|key| &*key.ty));
    }
    let listed = |row: Option<&Row>| {
        let Some(row) = row else { return Ok(Vec::new()) };
        let types = Vec::from_iter(row.values[0].split(' '));
        let are_known = types.iter().all(|ty| bindings.has_purpose(ty));
        row.line.require(are_known, "the headers have no such type").map(|()| types)
    };
    types.extend(listed(tables.also_named_by.row(name))?);
    for ty in types.clone() {
        types.extend(listed(tables.also_named_by.row(ty))?);
    }
    Ok(types)
}
