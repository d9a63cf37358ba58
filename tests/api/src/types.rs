//! Prints rustdoc's types so that the text changes only when a program could tell: aliases are
//! resolved, parameters have no names, and generic ones are named by their position.

use serde_json::Value;
use std::collections::{BTreeSet, HashMap};

pub struct Crate<'a> {
    pub json: &'a Value,
    /// The public path of each item, by its id.
    pub paths: HashMap<u64, String>,
}

impl<'a> Crate<'a> {
    /// Stands for an item that programs cannot name.
    pub const PRIVATE: &'static str = "{private}";
    /// What rustdoc gives for a const argument that is neither a literal nor a name.
    pub const EXPRESSION: &'static str = "{ _ }";

    /// Null for another crate's item, or a private one.
    pub fn item(&self, id: &Value) -> &'a Value {
        let item = &self.json["index"][id.to_string()];
        if item["crate_id"] == 0 {
            item
        } else {
            &Value::Null
        }
    }

    /// Another crate's item goes by its name, since its private modules may change.
    pub fn name(&self, id: &Value) -> String {
        let summary = &self.json["paths"][id.to_string()];
        match (list(&summary["path"]), self.paths.get(&id.as_u64().unwrap())) {
            ([.., name], _) if summary["crate_id"] != 0 => text(name).into(),
            (_, Some(path)) => path.clone(),
            _ => Self::PRIVATE.into(),
        }
    }

    /// Whether implementing the trait takes something hidden or private.
    pub fn is_sealed(&self, item: &Value) -> bool {
        let mut members = list(&item["inner"]["trait"]["items"]).iter().map(|id| self.item(id));
        let supertraits = list(&item["inner"]["trait"]["bounds"]).iter();
        let mut ids = supertraits
            .map(|bound| &bound["trait_bound"]["trait"]["id"])
            .filter(|id| !id.is_null());
        members.any(|member| is_hidden(member) && is_required(member))
            || ids.any(|id| self.name(id) == Self::PRIVATE || self.is_sealed(self.item(id)))
    }
}

/// The generic parameters around a type.
#[derive(Clone)]
pub struct Scope<'a> {
    pub krate: &'a Crate<'a>,
    /// What `Self` is.
    pub this: Option<String>,
    names: Vec<String>,
}

impl<'a> Scope<'a> {
    pub fn new(krate: &'a Crate<'a>) -> Self {
        Self { krate, this: None, names: Vec::new() }
    }

    pub fn with(&self, generics: &Value) -> Self {
        self.declaring(&generics["params"])
    }

    fn declaring(&self, parameters: &Value) -> Self {
        let mut scope = self.clone();
        scope.names.extend(written(parameters).map(|parameter| text(&parameter["name"]).into()));
        scope
    }

    fn rename(&self, name: &str) -> String {
        let same_kind =
            self.names.iter().filter(|other| other.starts_with('\'') == name.starts_with('\''));
        match (same_kind.enumerate().find(|(_, other)| *other == name), &self.this) {
            (Some((index, _)), _) if name.starts_with('\'') => {
                format!("'{}", (b'a' + index as u8) as char)
            }
            (Some((index, _)), _) => ((b'A' + index as u8) as char).into(),
            (None, Some(this)) if name == "Self" => this.clone(),
            (None, _) => name.into(),
        }
    }

    /// Gives `<A, B>` and ` where A: Copy`, wherever the bounds were written.
    pub fn generics(&self, generics: &Value) -> (String, String) {
        let (mut parameters, mut clauses) = (Vec::new(), BTreeSet::new());
        let mut require = |subject: String, bounds: Vec<String>| {
            clauses.extend(bounds.iter().map(|bound| format!("{subject}: {bound}")))
        };
        let outlives =
            |of: &Value| list(&of["outlives"]).iter().map(|name| self.rename(text(name))).collect();
        for parameter in written(&generics["params"]) {
            let (name, (kind, details)) =
                (self.rename(text(&parameter["name"])), variant(&parameter["kind"]));
            require(name.clone(), [self.bounds(&details["bounds"]), outlives(details)].concat());
            let default = match &details["default"] {
                Value::Null => String::new(),
                Value::String(value) => format!(" = {value}"),
                other => format!(" = {}", self.of(other)),
            };
            parameters.push(match kind {
                "const" => format!("const {name}: {}{default}", self.of(&details["type"])),
                _ => name + &default,
            });
        }
        for predicate in list(&generics["where_predicates"]) {
            match variant(predicate) {
                ("bound_predicate", it) => {
                    let scope = self.declaring(&it["generic_params"]);
                    require(scope.of(&it["type"]), scope.bounds(&it["bounds"]))
                }
                ("lifetime_predicate", it) => {
                    require(self.rename(text(&it["lifetime"])), outlives(it))
                }
                _ => unknown(predicate),
            }
        }
        (enclosed("<", parameters, ", ", ">"), enclosed(" where ", clauses, ", ", ""))
    }

    fn bounds(&self, bounds: &Value) -> Vec<String> {
        let print = |bound| match variant(bound) {
            ("trait_bound", it) => {
                let mark = if it["modifier"] == "maybe" { "?" } else { "" };
                format!("{mark}{}", self.declaring(&it["generic_params"]).path(&it["trait"]))
            }
            ("outlives", name) => self.rename(text(name)),
            ("use", captured) => {
                format!("use<{}>", self.each(captured, |one| self.rename(text(variant(one).1))))
            }
            _ => unknown(bound),
        };
        Vec::from_iter(BTreeSet::from_iter(list(bounds).iter().map(print)))
    }

    pub fn colon_bounds(&self, bounds: &Value) -> String {
        enclosed(": ", self.bounds(bounds), " + ", "")
    }

    /// A function, or a pointer to one.
    pub fn function(&self, function: &Value, generics: &str) -> String {
        let (header, signature) = (&function["header"], &function["sig"]);
        let mut words = String::new();
        for word in ["async", "unsafe"].iter().filter(|word| header[format!("is_{word}")] == true) {
            words += &format!("{word} ");
        }
        let (abi, options) = variant(&header["abi"]);
        if abi != "Rust" {
            let unwind = if options["unwind"] == true { "-unwind" } else { "" };
            words += &format!("extern \"{}{unwind}\" ", abi.to_lowercase());
        }
        let inputs = self.each(&signature["inputs"], |input| match input[0] == "self" {
            true => Self { this: Some("self".into()), ..self.clone() }.of(&input[1]),
            false => self.of(&input[1]),
        });
        let more = if signature["is_c_variadic"] == true { ", ..." } else { "" };
        format!("{words}fn{generics}({inputs}{more}){}", self.result(&signature["output"]))
    }

    fn result(&self, output: &Value) -> String {
        if output.is_null() {
            String::new()
        } else {
            format!(" -> {}", self.of(output))
        }
    }

    pub fn of(&self, ty: &Value) -> String {
        let (kind, it) = variant(ty);
        match kind {
            "primitive" => text(it).into(),
            "generic" => self.rename(text(it)),
            "resolved_path" => match &self.krate.item(&it["id"])["inner"]["type_alias"] {
                alias if alias.is_null() || !list(&alias["generics"]["params"]).is_empty() => {
                    self.path(it)
                }
                alias => self.of(&alias["type"]),
            },
            "raw_pointer" if it["is_mutable"] == true => format!("*mut {}", self.of(&it["type"])),
            "raw_pointer" => format!("*const {}", self.of(&it["type"])),
            "borrowed_ref" => {
                let lifetime = it["lifetime"].as_str().map(|name| self.rename(name) + " ");
                let access = if it["is_mutable"] == true { "mut " } else { "" };
                format!("&{}{access}{}", lifetime.unwrap_or_default(), self.of(&it["type"]))
            }
            "slice" => format!("[{}]", self.of(it)),
            "array" => format!("[{}; {}]", self.of(&it["type"]), self.rename(text(&it["len"]))),
            "tuple" if list(it).len() == 1 => format!("({},)", self.of(&it[0])),
            "tuple" => format!("({})", self.each(it, |part| self.of(part))),
            "function_pointer" => self.declaring(&it["generic_params"]).function(it, ""),
            "impl_trait" => format!("impl {}", self.bounds(it).join(" + ")),
            "dyn_trait" => {
                let traits = list(&it["traits"])
                    .iter()
                    .map(|one| self.declaring(&one["generic_params"]).path(&one["trait"]));
                let lifetime = it["lifetime"].as_str().map(|name| self.rename(name));
                enclosed("dyn ", traits.chain(lifetime), " + ", "")
            }
            "qualified_path" => {
                let via = if it["trait"].is_null() {
                    String::new()
                } else {
                    format!(" as {}", self.path(&it["trait"]))
                };
                format!(
                    "<{}{via}>::{}{}",
                    self.of(&it["self_type"]),
                    text(&it["name"]),
                    self.arguments(&it["args"])
                )
            }
            _ => unknown(ty),
        }
    }

    pub fn path(&self, path: &Value) -> String {
        self.krate.name(&path["id"]) + &self.arguments(&path["args"])
    }

    fn arguments(&self, arguments: &Value) -> String {
        if let Some(call) = arguments.get("parenthesized") {
            return format!(
                "({}){}",
                self.each(&call["inputs"], |input| self.of(input)),
                self.result(&call["output"])
            );
        }
        let term = |term| match variant(term) {
            ("type", ty) => self.of(ty),
            ("lifetime", name) => self.rename(text(name)),
            ("const" | "constant", value) => match text(&value["expr"]) {
                Crate::EXPRESSION => Crate::EXPRESSION.into(),
                path => {
                    self.rename(path.trim_matches(['{', ' ', '}']).rsplit("::").next().unwrap())
                }
            },
            _ => unknown(term),
        };
        let angled = &arguments["angle_bracketed"];
        let constraints = list(&angled["constraints"]).iter().map(|constraint| {
            let value = match variant(&constraint["binding"]) {
                ("equality", value) => term(value),
                (_, bounds) => format!("impl {}", self.bounds(bounds).join(" + ")),
            };
            format!("{} = {value}", text(&constraint["name"]))
        });
        enclosed("<", list(&angled["args"]).iter().map(term).chain(constraints), ", ", ">")
    }

    fn each(&self, values: &Value, print: impl Fn(&Value) -> String) -> String {
        enclosed("", list(values).iter().map(print), ", ", "")
    }
}

/// The generic parameters, less those that rustdoc makes of `impl Trait`.
fn written(parameters: &Value) -> impl Iterator<Item = &Value> {
    list(parameters).iter().filter(|parameter| parameter["kind"]["type"]["is_synthetic"] != true)
}

/// Nothing if there are no parts.
fn enclosed(
    start: &str,
    parts: impl IntoIterator<Item = String>,
    between: &str,
    end: &str,
) -> String {
    let parts = Vec::from_iter(parts);
    if parts.is_empty() {
        String::new()
    } else {
        format!("{start}{}{end}", parts.join(between))
    }
}

/// Whether an item of a trait has no default.
pub fn is_required(item: &Value) -> bool {
    match variant(&item["inner"]) {
        ("function", function) => function["has_body"] == false,
        ("assoc_const", constant) => constant["value"].is_null(),
        (_, associated) => associated["type"].is_null(),
    }
}

pub fn is_hidden(item: &Value) -> bool {
    has_attribute(item, "doc(hidden)")
}

/// Whether an attribute is text or a structure depends on rustdoc's version.
pub fn has_attribute(item: &Value, name: &str) -> bool {
    list(&item["attrs"]).iter().any(|attribute| attribute.to_string().contains(name))
}

/// The name and the content of an enum's value.
pub fn variant(value: &Value) -> (&str, &Value) {
    match value {
        Value::String(name) => (name, &Value::Null),
        Value::Object(map) if map.len() == 1 => {
            map.iter().map(|(name, content)| (name.as_str(), content)).next().unwrap()
        }
        _ => unknown(value),
    }
}

/// Empty for anything but an array.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| unknown(value))
}

fn unknown(value: &Value) -> ! {
    panic!("tests/api does not know this part of rustdoc's JSON, which may have changed: {value}")
}
