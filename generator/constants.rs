//! Gives each macro the type that it is used as. There is no default: a wrong width or sign
//! changes the value.

use super::error::{unclassified, Result};
use super::index::{Index, Macro};
use super::tables::Tables;

pub struct Constant {
    pub definition: Macro,
    /// A C type.
    pub ty: String,
}

impl Constant {
    /// Whether `error_name` knows this constant.
    pub fn is_error_code(&self) -> bool {
        self.ty == "cl_int" && self.definition.heading.starts_with("Error")
    }

    pub fn is_execution_status(&self) -> bool {
        self.definition.heading == "command execution status"
    }
}

pub const STRING: &str = "char *const";

pub fn classify(index: &Index, tables: &Tables) -> Result<Vec<Constant>> {
    // bindgen's allow-list leaves out the other kinds. This shows that their rows still apply.
    for word in index.words() {
        for kind in ["type", "function", "member"] {
            tables.left_out.has(&format!("{kind} {word}"));
        }
    }
    let is_wanted = |Macro { name, .. }: &&Macro| {
        !tables.left_out.has(&format!("macro {name}")) && !tables.hand_written.has(name)
    };
    let constant = |definition: &Macro| {
        let ty = type_of(definition, index, tables)?.into();
        Ok(Constant { definition: definition.clone(), ty })
    };
    index.macros.iter().filter(is_wanted).map(constant).collect()
}

fn type_of<'a>(definition: &'a Macro, index: &Index, tables: &Tables) -> Result<&'a str> {
    let Macro { name, heading, place, .. } = definition;
    if definition.takes_arguments || definition.body.is_empty() {
        let remedy =
            "write it by hand and name it in generator/tables/hand-written.tsv, or give a \
            reason in generator/left-out.txt";
        return Err(unclassified(
            &format!("the macro {name} ({place}), which is no constant"),
            remedy,
        ));
    }
    let Some(row) = tables.types_by_name.row(name).or_else(|| tables.types_by_heading.row(heading))
    else {
        return heading.split(' ').next().filter(|word| index.is_typedef(word)).ok_or_else(|| {
            let what = format!("the constant {name} ({place}): no comment names its type");
            unclassified(&what, "add its type to generator/tables/types-by-name.tsv")
        });
    };
    let ty = row.values[0];
    let is_known = index.is_typedef(ty) || [STRING, "size_t"].contains(&ty);
    row.line.require(is_known, "the headers have no such type").map(|()| ty)
}
