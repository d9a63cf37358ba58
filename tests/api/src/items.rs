//! Finds the items that a program can name, and states the facts about each.

use crate::types::{has_attribute, is_hidden, is_required, list, text, variant, Crate, Scope};
use crate::Fact;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Of the traits that the compiler implements, these are recorded. The others come and go with its
/// versions.
const AUTOMATIC: [&str; 2] = ["Send", "Sync"];
/// Unstable traits that derives implement.
const INTERNAL: [&str; 2] = ["StructuralPartialEq", "TrivialClone"];

/// Modules that exist only for rustdoc.
const PAGES: [&str; 2] = ["manual", "reference"];

/// An item with several paths is described under one: the one in `recorded`, or else the shortest.
pub fn facts(json: &Value, recorded: &HashSet<&str>) -> BTreeSet<Fact> {
    let mut krate = Crate { json, paths: HashMap::new() };
    let (mut paths, mut facts) = (BTreeMap::new(), BTreeSet::new());
    find_paths(&krate, krate.item(&json["root"]), "", &mut paths);
    for (id, mut paths) in paths {
        paths.sort_by_key(|path| {
            (!recorded.contains(path.as_str()), path.matches("::").count(), path.clone())
        });
        let first = paths.remove(0);
        for path in paths {
            let (module, name) = path.rsplit_once("::").unwrap_or(("crate", &path));
            let rename = if first.rsplit("::").next() == Some(name) {
                String::new()
            } else {
                format!(" as {name}")
            };
            facts.insert(Fact::new(module, format!("re-exports {first}{rename}")));
        }
        krate.paths.insert(id, first);
    }
    for (&id, path) in &krate.paths {
        match krate.item(&id.into()) {
            Value::Null => {
                _ = facts.insert(Fact::new(path, format!("use {}", krate.name(&id.into()))))
            }
            item => describe(&Scope::new(&krate), path, item, &mut facts),
        }
    }
    let is_vague = |fact: &&Fact| {
        [&fact.path, &fact.claim].iter().any(|part| part.contains(Crate::EXPRESSION))
    };
    if let Some(fact) = facts.iter().find(is_vague) {
        panic!("rustdoc hides a const argument here. Write it as a name or a literal: {fact:?}");
    }
    facts
}

fn find_paths(krate: &Crate, module: &Value, prefix: &str, paths: &mut BTreeMap<u64, Vec<String>>) {
    for (name, id) in members(krate, module) {
        let (path, item) = (format!("{prefix}{name}"), krate.item(id));
        if PAGES.contains(&&*path) {
            continue;
        }
        if item["inner"]["module"].is_object() {
            find_paths(krate, item, &format!("{path}::"), paths);
        }
        paths.entry(id.as_u64().unwrap()).or_default().push(path);
    }
}

/// The names in a module, or in an enum that a glob imports from.
fn members<'a>(krate: &Crate<'a>, parent: &'a Value) -> Vec<(&'a str, &'a Value)> {
    let (mut named, mut globbed) = (Vec::new(), Vec::new());
    let inner = &parent["inner"];
    for id in list(&inner["module"]["items"]).iter().chain(list(&inner["enum"]["variants"])) {
        let item = krate.item(id);
        match variant(&item["inner"]) {
            ("use", import) if import["is_glob"] == true => {
                globbed.extend(members(krate, krate.item(&import["id"])))
            }
            ("use", import) => named.push((text(&import["name"]), &import["id"])),
            ("module", module) if module["is_stripped"] == true => {}
            _ => named.push((text(&item["name"]), id)),
        }
    }
    globbed.retain(|(name, _)| named.iter().all(|(shadow, _)| shadow != name));
    named.into_iter().chain(globbed).filter(|(_, id)| !is_hidden(krate.item(id))).collect()
}

fn describe(outer: &Scope, path: &str, item: &Value, facts: &mut BTreeSet<Fact>) {
    let (kind, inner) = variant(&item["inner"]);
    let scope = outer.with(&inner["generics"]);
    let (krate, (parameters, bounds)) = (scope.krate, scope.generics(&inner["generics"]));
    let mut children = Vec::new();
    let claim = match kind {
        "module" => "mod".into(),
        "constant" | "assoc_const" => format!("const {}", scope.of(&inner["type"])),
        "static" if inner["is_mutable"] == true => {
            format!("static mut {}", scope.of(&inner["type"]))
        }
        "static" => format!("static {}", scope.of(&inner["type"])),
        "struct_field" => scope.of(inner),
        "type_alias" | "assoc_type" => {
            let value = if inner["type"].is_null() {
                String::new()
            } else {
                format!(" = {}", scope.of(&inner["type"]))
            };
            format!("type{parameters}{}{value}{bounds}", scope.colon_bounds(&inner["bounds"]))
        }
        "function" => {
            // Apart, since a function may become const.
            if inner["header"]["is_const"] == true {
                facts.insert(Fact::new(path, "is const"));
            }
            scope.function(inner, &parameters) + &bounds
        }
        "struct" | "union" | "enum" | "variant" => {
            let (shape, body) =
                if inner["kind"].is_null() { ("struct", inner) } else { variant(&inner["kind"]) };
            let ids = [body, &body["fields"], &body["variants"]].into_iter().flat_map(list);
            let parts = Vec::from_iter(ids.map(|id| krate.item(id)));
            children.extend(parts.iter().filter(|part| !part.is_null() && !is_hidden(part)));
            // Programs may build or match a complete one, so it cannot gain a field or a variant.
            let is_complete = children.len() == parts.len()
                && body["has_stripped_fields"] != true
                && body["has_stripped_variants"] != true
                && !has_attribute(item, "non_exhaustive");
            let names =
                Vec::from_iter(children.iter().map(|part: &&Value| text(&part["name"]))).join(", ");
            let parts = match shape {
                _ if !is_complete => " { .. }".into(),
                _ if body.is_null() => String::new(),
                "tuple" => format!("({names})"),
                _ => format!(" {{ {names} }}"),
            };
            format!("{kind}{parameters}{parts}{bounds}")
        }
        "trait" => {
            let items = list(&inner["items"]).iter().map(|id| krate.item(id));
            children.extend(items.clone().filter(|item| !is_hidden(item)));
            let supertraits = scope.colon_bounds(&inner["bounds"]);
            // Programs may implement a trait that is not sealed, so it cannot ask more of them.
            let required = BTreeSet::from_iter(
                items.filter(|item| is_required(item)).map(|item| text(&item["name"])),
            );
            let required = if krate.is_sealed(item) {
                "..".into()
            } else {
                Vec::from_iter(required).join(", ")
            };
            if inner["is_dyn_compatible"] == true {
                facts.insert(Fact::new(path, "is dyn-compatible"));
            }
            let safety = if inner["is_unsafe"] == true { "unsafe " } else { "" };
            format!("{safety}trait{parameters}{supertraits} {{ {required} }}{bounds}")
        }
        "macro" => {
            facts.extend(
                matchers(text(inner)).map(|matcher| Fact::new(path, format!("matches {matcher}"))),
            );
            "macro".into()
        }
        _ => panic!("{path} is a {kind}, which tests/api/src/items.rs cannot describe yet"),
    };
    facts.insert(Fact::new(path, claim));
    for child in children {
        let separator = if variant(&child["inner"]).0 == "struct_field" { "." } else { "::" };
        describe(&scope, &format!("{path}{separator}{}", text(&child["name"])), child, facts);
    }
    for id in list(&inner["impls"]).iter().chain(list(&inner["implementations"])) {
        describe_impl(krate, krate.item(id), facts);
    }
}

fn describe_impl(krate: &Crate, item: &Value, facts: &mut BTreeSet<Fact>) {
    let block = &item["inner"]["impl"];
    // rustdoc repeats each blanket impl for every type that it covers.
    if block.is_null()
        || !block["blanket_impl"].is_null()
        || block["is_negative"] == true
        || is_hidden(item)
    {
        return;
    }
    let mut scope = Scope::new(krate).with(&block["generics"]);
    let (target, (parameters, bounds)) =
        (scope.of(&block["for"]), scope.generics(&block["generics"]));
    scope.this = Some(target.clone());
    let members =
        list(&block["items"]).iter().map(|id| krate.item(id)).filter(|item| !is_hidden(item));
    if block["trait"].is_null() {
        for member in members {
            let path = format!("{target}::{}", text(&member["name"]));
            if !bounds.is_empty() {
                facts.insert(Fact::new(&path, format!("in impl{parameters}{bounds}")));
            }
            describe(&scope, &path, member, facts);
        }
        return;
    }
    let name = scope.path(&block["trait"]);
    let is_left_out = match block["is_synthetic"] == true {
        true => !AUTOMATIC.contains(&name.as_str()),
        false => INTERNAL.contains(&name.as_str()),
    };
    if is_left_out || [&name, &target].iter().any(|part| part.contains(Crate::PRIVATE)) {
        return;
    }
    // A method's signature is the trait's. Only the associated types are the impl's own.
    let declared = list(&krate.item(&block["trait"]["id"])["inner"]["trait"]["items"])
        .iter()
        .map(|id| krate.item(id));
    for member in members.filter(|member| variant(&member["inner"]).0 == "assoc_type") {
        if !declared.clone().any(|item| item["name"] == member["name"] && is_hidden(item)) {
            describe(
                &scope,
                &format!("<{target} as {name}>::{}", text(&member["name"])),
                member,
                facts,
            );
        }
    }
    let claim = match parameters.is_empty() && bounds.is_empty() && !name.contains(", ") {
        true => format!("implements {name}"),
        false => format!("impl{parameters} {name}{bounds}"),
    };
    facts.insert(Fact::new(target, claim));
}

/// The left side of each rule of a macro, without spaces and without its variables' names. rustdoc
/// gives each right side as `{ ... }`.
fn matchers(source: &str) -> impl Iterator<Item = String> {
    let rules = String::from_iter(source.split_once('{').unwrap().1.split_whitespace());
    let pieces = rules
        .split('$')
        .map(|piece| piece.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'));
    let rules = Vec::from_iter(pieces).join("$");
    let mut matchers =
        Vec::from_iter(rules.split("=>{...}").map(|rule| rule.trim_start_matches(';').to_owned()));
    matchers.pop();
    matchers.into_iter()
}
