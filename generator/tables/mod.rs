//! What the headers do not say. The head of each file explains its columns.

use super::{error::Result, table::Table};
use std::path::Path;

macro_rules! tables {
    ($($name:ident: $cells:literal in $($file:literal),+;)*) => {
        pub struct Tables {
            $(pub $name: Table,)*
        }

        impl Tables {
            pub fn read(root: &Path) -> Result<Self> {
                Ok(Self { $($name: Table::read(root, &[$($file),+], $cells)?,)* })
            }

            /// A message for each pattern that has never served.
            pub fn unused(&self) -> impl Iterator<Item = String> + '_ {
                [$(&self.$name),*].into_iter().flat_map(Table::unused)
            }
        }
    };
}

// Each with the number of cells in a row.
tables! {
    actions: 3 in "debug/actions.tsv";
    adapted: 1 in "tables/adapted.tsv";
    also_in_lists: 2 in "tables/also-in-lists.tsv";
    also_named_by: 2 in "tables/also-named-by.tsv";
    answers: 3 in "query-answers.tsv", "vendors/query-answers.tsv";
    commands: 4 in "debug/commands.tsv";
    documents: 2 in "tables/documents.tsv";
    examples: 3 in "docs/examples.tsv";
    exempt: 2 in "checked/exempt.txt";
    hand_written: 2 in "tables/hand-written.tsv";
    irregular: 2 in "tables/irregular.tsv";
    left_out: 2 in "left-out.txt";
    owners: 2 in "tables/owners.tsv";
    parameters: 2 in "docs/parameters.tsv";
    purposes: 2 in "tables/purposes.tsv";
    second_forms: 2 in "tables/second-forms.tsv";
    sentences: 2 in "docs/sentences.tsv";
    shown_as: 2 in "tables/shown-as.tsv";
    types_by_heading: 2 in "tables/types-by-heading.tsv";
    types_by_name: 2 in "tables/types-by-name.tsv";
    unnamed: 2 in "tables/unnamed.tsv";
    versions: 2 in "tables/versions.tsv";
}
