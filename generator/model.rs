//! All that is known about the headers, from which the files are printed.

use super::constants::{self, Constant};
use super::error::{unclassified, Result};
use super::index::{Index, Macro};
use super::rewrite::{self, Bindings};
use super::{clang, headers, tables::Tables, vendors};
use std::collections::{HashMap, HashSet};
use std::path::Path;

pub struct Model {
    /// Whether these are the headers that the tables were written for.
    pub is_pinned: bool,
    pub tables: Tables,
    pub index: Index,
    pub bindings: Bindings,
    /// The constants that are macros, by name. The others are enumerators.
    pub macros: HashMap<String, Constant>,
}

impl Model {
    pub fn read(root: &Path, other_headers: Option<&Path>, tables: Tables) -> Result<Self> {
        let headers = headers::read(root, other_headers)?;
        let mut index = Index::default();
        headers.files.iter().try_for_each(|header| index.scan(header))?;
        let vendors = vendors::header(&index);
        index.scan(&vendors)?;
        let constants = constants::classify(&index, &tables)?;
        let raw = clang::generate(root, &headers.folder, &vendors.text, &constants)?;
        let bindings = rewrite::parse(&raw)?;
        require_evaluated(&constants, &bindings)?;
        let macros = constants.into_iter().map(|it| (it.definition.name.clone(), it)).collect();
        Ok(Self { is_pinned: other_headers.is_none(), tables, index, bindings, macros })
    }
}

fn require_evaluated(constants: &[Constant], bindings: &Bindings) -> Result<()> {
    let evaluated: HashSet<_> = bindings.constants.iter().map(|(name, _)| name).collect();
    match constants.iter().find(|constant| !evaluated.contains(&constant.definition.name)) {
        Some(Constant { definition: Macro { name, place, .. }, .. }) => Err(unclassified(
            &format!("{name} ({place}), which clang cannot evaluate"),
            "write it by hand and name it in generator/tables/hand-written.tsv",
        )),
        None => Ok(()),
    }
}
