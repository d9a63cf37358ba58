//! Reduces bindgen's output to plain items that hold on every target.

use super::error::{unclassified, Result};
use std::collections::HashMap;
use syn::{
    Expr, FnArg, ForeignItem, GenericArgument, Item, Lit, Pat, PathArguments, ReturnType, Type,
};

/// A field or a parameter, with its type as Rust text.
pub struct Member {
    pub name: String,
    pub ty: String,
}

pub struct Signature {
    pub parameters: Vec<Member>,
    pub result: Option<String>,
}

impl Signature {
    pub fn parameter(&self, name: &str) -> Option<&Member> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let list: Vec<_> =
            self.parameters.iter().map(|p| format!("{}: {}", p.name, p.ty)).collect();
        write!(f, "({})", list.join(", "))?;
        self.result.iter().try_for_each(|result| write!(f, " -> {result}"))
    }
}

pub enum Definition {
    Alias(String),
    Struct(Vec<Member>),
    Opaque,
}

pub struct Value {
    pub ty: String,
    pub literal: String,
}

#[derive(Default)]
pub struct Bindings {
    pub types: Vec<(String, Definition)>,
    pub constants: Vec<(String, Value)>,
    pub functions: Vec<(String, Signature)>,
    /// Where each name is in `types`.
    positions: HashMap<String, usize>,
}

impl Bindings {
    /// What the type `name` is. For `typedef struct _x {…} x`, that is the struct.
    pub fn definition(&self, name: &str) -> Option<&Definition> {
        match &self.types[*self.positions.get(name)?].1 {
            Definition::Alias(tag) if tag.strip_prefix('_') == Some(name) => self.definition(tag),
            definition => Some(definition),
        }
    }

    /// The type that `name` is another name for.
    pub fn alias(&self, name: &str) -> Option<&str> {
        match self.definition(name)? {
            Definition::Alias(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn is_flags(&self, ty: &str) -> bool {
        self.alias(ty) == Some("cl_bitfield")
    }

    /// Whether `ty` is a typedef with constants of its own, and so has a function in `names`.
    pub fn has_constants(&self, ty: &str) -> bool {
        self.has_purpose(ty) && self.constants.iter().any(|(_, value)| value.ty == ty)
    }

    /// Whether `ty` is a typedef that says what its values are for, unlike `cl_uint`.
    pub fn has_purpose(&self, ty: &str) -> bool {
        let is_number = |ty: &str| ty.get(1..).is_some_and(|bits| bits.parse::<u8>().is_ok());
        self.alias(ty).is_some_and(|target| !is_number(target))
            && !["cl_bitfield", "cl_version"].contains(&ty)
    }
}

/// The anonymous unions that are known to be as wide as their first member.
const FLATTENED: [&str; 2] = ["_cl_image_desc__bindgen_ty", "_cl_icd_dispatch__bindgen_ty"];

pub fn parse(raw: &str) -> Result<Bindings> {
    let file = syn::parse_file(raw).map_err(|e| format!("cannot parse bindgen's output: {e}"))?;
    let mut rewriter = Rewriter::default();
    for item in &file.items {
        if let Item::Union(union) = item {
            rewriter.unions.insert(union.ident.to_string(), &union.fields.named[0]);
        }
    }
    for item in &file.items {
        rewriter.add(item).map_err(|name| {
            let what = format!("{name}, which has no form that holds on every target");
            unclassified(&what, "teach generator/rewrite.rs its form")
        })?;
    }
    let mut bindings = rewriter.bindings;
    bindings.positions = bindings.types.iter().map(|(name, _)| name.clone()).zip(0..).collect();
    Ok(bindings)
}

#[derive(Default)]
struct Rewriter<'a> {
    /// The first member of each union, to which an anonymous one is flattened.
    unions: HashMap<String, &'a syn::Field>,
    bindings: Bindings,
}

impl Rewriter<'_> {
    /// The error names the item that cannot be rewritten.
    fn add(&mut self, item: &Item) -> Result<()> {
        fn named<T>(name: &syn::Ident, value: Option<T>) -> Result<(String, T)> {
            Ok((name.to_string(), value.ok_or_else(|| name.to_string())?))
        }
        match item {
            Item::Type(alias) => {
                let definition = type_text(&alias.ty).map(Definition::Alias);
                self.bindings.types.push(named(&alias.ident, definition)?);
            }
            Item::Struct(record) => {
                let definition = self.record(record);
                self.bindings.types.push(named(&record.ident, definition)?);
            }
            Item::Const(constant) => {
                self.bindings.constants.push(named(&constant.ident, value(constant))?);
            }
            Item::ForeignMod(block) => {
                for item in &block.items {
                    match item {
                        ForeignItem::Fn(f) => {
                            self.bindings.functions.push(named(&f.sig.ident, function(&f.sig))?);
                        }
                        ForeignItem::Static(variable) => return Err(variable.ident.to_string()),
                        _ => return Err("a foreign item".into()),
                    }
                }
            }
            Item::Union(union)
                if FLATTENED.iter().any(|tag| union.ident.to_string().starts_with(tag)) => {}
            Item::Union(union) => return Err(union.ident.to_string()),
            _ => return Err("an item of bindgen's".into()),
        }
        Ok(())
    }

    fn record(&self, record: &syn::ItemStruct) -> Option<Definition> {
        // Packing and extra alignment come as further arguments of `repr`.
        let mut layouts = record.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
        if !layouts
            .all(|layout| layout.parse_args::<syn::Ident>().is_ok_and(|argument| argument == "C"))
        {
            return None;
        }
        let mut members = Vec::new();
        for field in &record.fields {
            let field = self.unions.get(&type_text(&field.ty)?).copied().unwrap_or(field);
            let name = field.ident.as_ref()?.to_string();
            if name == "_unused" {
                return Some(Definition::Opaque);
            }
            members.push(Member { name, ty: type_text(&field.ty)? });
        }
        // bindgen's own fields stand for padding and bit-fields, which differ between targets.
        members
            .iter()
            .all(|member| !member.name.starts_with('_'))
            .then_some(Definition::Struct(members))
    }
}

fn value(constant: &syn::ItemConst) -> Option<Value> {
    Some(Value { ty: type_text(&constant.ty)?, literal: literal(&constant.expr)? })
}

fn literal(expression: &Expr) -> Option<String> {
    Some(match expression {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(integer) => integer.base10_digits().into(),
            Lit::Float(float) => float.base10_digits().into(),
            Lit::CStr(string) => format!("c{:?}", string.value()),
            _ => return None,
        },
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Neg(_)) => {
            format!("-{}", literal(&unary.expr)?)
        }
        // `f64::NAN as _` and the infinity.
        Expr::Cast(cast) => literal(&cast.expr)?,
        Expr::Path(path) => path.path.segments.last()?.ident.to_string(),
        _ => return None,
    })
}

fn function(declaration: &syn::Signature) -> Option<Signature> {
    let parameters = declaration.inputs.iter().map(|input| match input {
        FnArg::Typed(typed) => match &*typed.pat {
            Pat::Ident(name) => Some((&name.ident, &*typed.ty)),
            _ => None,
        },
        FnArg::Receiver(_) => None,
    });
    signature(parameters, &declaration.output).filter(|_| declaration.variadic.is_none())
}

fn signature<'a>(
    parameters: impl Iterator<Item = Option<(&'a syn::Ident, &'a Type)>>,
    output: &ReturnType,
) -> Option<Signature> {
    let member = |(name, ty): (&syn::Ident, &Type)| {
        Some(Member { name: name.to_string(), ty: type_text(ty)? })
    };
    let parameters = parameters.map(|parameter| member(parameter?)).collect::<Option<_>>()?;
    let result = match output {
        ReturnType::Default => None,
        ReturnType::Type(_, ty) => Some(type_text(ty)?),
    };
    Some(Signature { parameters, result })
}

/// Prints a type without module paths, or gives `None` for one that the bindings cannot have.
fn type_text(ty: &Type) -> Option<String> {
    Some(match ty {
        Type::Path(path) => {
            let last = path.path.segments.last()?;
            match &last.arguments {
                // `long` has 32 bits on some targets and 64 on others.
                PathArguments::None if last.ident == "c_long" || last.ident == "c_ulong" => {
                    return None
                }
                PathArguments::None => last.ident.to_string(),
                PathArguments::AngleBracketed(list) => match list.args.first()? {
                    GenericArgument::Type(inner) => {
                        format!("{}<{}>", last.ident, type_text(inner)?)
                    }
                    _ => return None,
                },
                PathArguments::Parenthesized(_) => return None,
            }
        }
        Type::Ptr(pointer) => {
            let constant = matches!(pointer.mutability, syn::PointerMutability::Const(_));
            format!("*{} {}", if constant { "const" } else { "mut" }, type_text(&pointer.elem)?)
        }
        Type::Reference(reference) => format!("&{}", type_text(&reference.elem)?),
        Type::Array(array) => format!("[{}; {}]", type_text(&array.elem)?, literal(&array.len)?),
        Type::FnPtr(pointer) if pointer.variadic.is_none() => {
            let parameters =
                pointer.inputs.iter().map(|input| Some((&input.name.as_ref()?.0, &input.ty)));
            let abi = pointer.abi.as_ref()?.name.as_ref()?.value();
            format!("unsafe extern {abi:?} fn{}", signature(parameters, &pointer.output)?)
        }
        _ => return None,
    })
}
