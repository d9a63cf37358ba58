//! Lists the declarations and macros in the preprocessed headers. It panics on what it cannot read.

pub struct Item {
    pub name: String,
    pub shape: Shape,
}

pub enum Shape {
    /// A macro without parameters, or an enumerator.
    Constant {
        body: String,
    },
    MacroFunction,
    InlineFunction,
    Number,
    Enum,
    Pointer,
    Vector,
    Struct {
        fields: Vec<Declaration>,
    },
    /// A member of a union other than its first.
    Member,
    /// The type of a function, or of a pointer to one, as Rust should have it.
    FunctionType {
        rust: String,
    },
    Function {
        declaration: Declaration,
        prototype: String,
        extension: Option<String>,
    },
}

impl Item {
    /// The word for this item in `left-out.txt`.
    pub fn kind(&self) -> &'static str {
        match self.shape {
            Shape::Constant { .. } | Shape::MacroFunction => "macro",
            Shape::InlineFunction | Shape::Function { .. } => "function",
            Shape::Member => "member",
            _ => "type",
        }
    }
}

#[derive(Default)]
pub struct Declaration {
    pub name: String,
    /// The type as Rust should have it.
    pub rust: String,
    /// For a function: its parameters, and its result type in C.
    pub parameters: Vec<Declaration>,
    pub result: String,
}

pub fn items(preprocessed: &str) -> Vec<Item> {
    let (mut items, mut tokens) = (Vec::<Item>::new(), Vec::new());
    let (mut file, mut extension) = ("", None);
    for line in preprocessed.lines() {
        if line.starts_with("# ") {
            file = line.split('"').nth(1).unwrap();
        } else if !file.contains("/CL/") {
        } else if let Some(definition) = line.strip_prefix("#define ") {
            let (name, body) =
                definition.split_at(definition.find([' ', '(']).unwrap_or(definition.len()));
            // `#define cl_khr_icd 1` opens an extension.
            if name.starts_with("cl_") {
                extension = Some(name);
            }
            let shape = match body.starts_with('(') {
                true => Shape::MacroFunction,
                false => Shape::Constant { body: body.trim().into() },
            };
            items.push(Item { name: name.into(), shape });
        } else if !line.trim_start().starts_with('#') {
            tokenize(line, &mut tokens);
            let depth = |bracket| tokens.iter().filter(|&&token| token == bracket).count();
            let ends =
                tokens.last() == Some(&";") || tokens.last() == Some(&"}") && tokens[0] == "static";
            if ends && depth("{") == depth("}") {
                let extension = extension.filter(|_| !file.ends_with("/cl.h"));
                statement(&tokens, extension, &mut items);
                tokens.clear();
            }
        }
    }
    assert!(tokens.is_empty(), "unread: {tokens:?}");
    items
}

fn tokenize<'a>(line: &'a str, tokens: &mut Vec<&'a str>) {
    let mut rest = line.trim();
    while !rest.is_empty() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        tokens.push(&rest[..word.max(1)]);
        rest = rest[word.max(1)..].trim_start();
    }
}

fn statement(tokens: &[&str], extension: Option<&str>, items: &mut Vec<Item>) {
    let tokens = without_attributes(tokens);
    let (name, shape) = match &tokens[..] {
        ["static", ..] => (tokens[find(&tokens, "(") - 1].into(), Shape::InlineFunction),
        ["extern", rest @ .., ";"] => {
            let (declaration, extension) = (declaration(rest), extension.map(String::from));
            (
                declaration.name.clone(),
                Shape::Function { declaration, prototype: rest.join(" "), extension },
            )
        }
        ["typedef", "enum", "{", body @ .., "}", name, ";"] => {
            let constant = |tokens: &[&str]| Item {
                name: tokens[0].into(),
                shape: Shape::Constant { body: "enumerator".into() },
            };
            items.extend(split(body, ",").into_iter().map(constant));
            (name.to_string(), Shape::Enum)
        }
        ["typedef", "union", "{", body @ .., "}", name, ";"] => {
            assert_eq!(first_member(body, items).name, "s", "the union {name} is not a vector");
            (name.to_string(), Shape::Vector)
        }
        ["typedef", "struct", _, "{", body @ .., "}", name, ";"] => {
            let field = |tokens: &[&str]| match tokens {
                ["union", "{", members @ .., "}"] => first_member(members, items),
                _ => declaration(tokens),
            };
            (
                name.to_string(),
                Shape::Struct { fields: split(body, ";").into_iter().map(field).collect() },
            )
        }
        ["typedef", rest @ .., ";"] => {
            let Declaration { name, rust, .. } = declaration(rest);
            let shape = match items.iter().find(|item| item.name == rest[0]).map(|item| &item.shape)
            {
                Some(Shape::FunctionType { .. }) => Shape::FunctionType { rust },
                _ if rest.contains(&"(") => Shape::FunctionType { rust },
                _ if rest.contains(&"*") => Shape::Pointer,
                Some(Shape::Vector) => Shape::Vector,
                _ => Shape::Number,
            };
            (name, shape)
        }
        _ => panic!("cannot read: {}", tokens.join(" ")),
    };
    items.push(Item { name, shape });
}

fn first_member(body: &[&str], items: &mut Vec<Item>) -> Declaration {
    let members = split(body, ";");
    items.extend(
        members[1..].iter().map(|member| Item { name: member.join(" "), shape: Shape::Member }),
    );
    declaration(members[0])
}

fn declaration(tokens: &[&str]) -> Declaration {
    match tokens {
        [.., ")"] => {
            let open = find(tokens, "(");
            let (result, name, list) = match &tokens[open..] {
                ["(", "*", name, ")", "(", list @ .., ")"] => (&tokens[..open], *name, list),
                _ => (&tokens[..open - 1], tokens[open - 1], &tokens[open + 1..tokens.len() - 1]),
            };
            let list = if list == ["void"] { &[] } else { list };
            let parameters: Vec<_> = split(list, ",").into_iter().map(declaration).collect();
            let types: Vec<_> = parameters.iter().map(|parameter| &*parameter.rust).collect();
            let output = if result == ["void"] {
                String::new()
            } else {
                format!(" -> {}", rust_type(result))
            };
            let rust = format!("Option<unsafe extern \"system\" fn({}){output}>", types.join(", "));
            Declaration { name: name.into(), rust, parameters, result: result.join(" ") }
        }
        [ty @ .., name, "[", "]"] => plain(name, format!("*mut {}", rust_type(ty))),
        [ty @ .., name, "[", length, "]"] => plain(name, format!("[{}; {length}]", rust_type(ty))),
        // A parameter without a name.
        [.., "*"] => plain("", rust_type(tokens)),
        [ty @ .., name] => plain(name, rust_type(ty)),
        [] => panic!("an empty declaration"),
    }
}

fn plain(name: &str, rust: String) -> Declaration {
    Declaration { name: name.into(), rust, ..Declaration::default() }
}

fn rust_type(tokens: &[&str]) -> String {
    match tokens {
        // Rust's function types are pointers already.
        [function, "*"] if function.starts_with("cl") && function.ends_with("_t") => {
            function.to_string()
        }
        ["const", target @ .., "*"] if !target.contains(&"*") => {
            format!("*const {}", rust_type(target))
        }
        [target @ .., "*"] => format!("*mut {}", rust_type(target)),
        ["size_t"] => "usize".into(),
        ["HANDLE"] => "*mut c_void".into(),
        ["unsigned", "char"] => "c_uchar".into(),
        ["UINT" | "D3DFORMAT" | "DXGI_FORMAT" | "VASurfaceID"] => "c_uint".into(),
        [name] if name.starts_with("ID") || *name == "VAImageFormat" => "c_void".into(),
        [name @ ("void" | "char" | "int")] => format!("c_{name}"),
        _ => tokens.join(" "),
    }
}

fn without_attributes<'a>(mut tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    while let [token, rest @ ..] = tokens {
        tokens = match *token {
            "__attribute__" | "__declspec" => &rest[2 + find_outside(&rest[1..], ")").unwrap()..],
            "__extension__" | "__stdcall" => rest,
            _ => {
                kept.push(*token);
                rest
            }
        };
    }
    kept
}

fn split<'a, 'b>(mut tokens: &'a [&'b str], separator: &str) -> Vec<&'a [&'b str]> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let end = find_outside(tokens, separator).unwrap_or(tokens.len());
        parts.push(&tokens[..end]);
        tokens = tokens.get(end + 1..).unwrap_or_default();
    }
    parts
}

fn find(tokens: &[&str], wanted: &str) -> usize {
    find_outside(tokens, wanted).unwrap()
}

/// The first `wanted` that is not within brackets.
fn find_outside(tokens: &[&str], wanted: &str) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|&token| {
        let found = depth == 0 && token == wanted;
        depth += i32::from(matches!(token, "(" | "{")) - i32::from(matches!(token, ")" | "}"));
        found
    })
}
