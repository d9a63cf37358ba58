//! A table: a pattern and its values on each line. The first row that fits a name wins.
//!
//! Tabs part the cells of a `.tsv`. A `.txt` has `PATTERN: REASON`. A row that repeats a pattern
//! must end in the cell `override`, and then replaces the earlier one.

use super::error::Result;
use super::lines::{self, Line};
use super::pattern::Pattern;
use std::collections::HashMap;
use std::path::Path;

pub struct Row {
    pub line: Line,
    pattern: Pattern,
    /// The cells after the pattern.
    pub values: Vec<&'static str>,
}

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    /// The row of each pattern.
    positions: HashMap<&'static str, usize>,
    /// The rows whose pattern is more than a name.
    wild: Vec<usize>,
}

impl Table {
    /// Reads `files` as one table, whose rows have this many cells.
    pub fn read(root: &Path, files: &[&'static str], cells: usize) -> Result<Self> {
        let mut table = Self::default();
        for file in files {
            for line in lines::read(root, file)? {
                let (row, separator) = match file.ends_with(".tsv") {
                    true => (line.text.split('\t').collect(), "tabs"),
                    false => (line.text.splitn(2, ": ").collect(), "`: `"),
                };
                table.add(line, row, cells, separator)?;
            }
        }
        Ok(table)
    }

    fn add(
        &mut self,
        line: Line,
        mut values: Vec<&'static str>,
        cells: usize,
        separator: &str,
    ) -> Result<()> {
        let overrides = values.len() == cells + 1 && values[cells] == "override";
        values.truncate(values.len() - usize::from(overrides));
        line.require(
            values.len() == cells,
            &format!("expected {cells} cells, parted by {separator}"),
        )?;
        let is_tidy = |cell: &&str| !cell.is_empty() && cell.trim() == *cell;
        line.require(values.iter().all(is_tidy), "a cell is empty, or has spaces around it")?;
        let pattern = values.remove(0);
        let row = Row { line, pattern: Pattern::new(pattern, line), values };
        match (self.positions.get(pattern), overrides) {
            (Some(&at), true) => self.rows[at] = row,
            (Some(&at), false) => {
                let earlier = self.rows[at].line.place();
                return Err(line.fault(&format!("this repeats {earlier}, and is no `override`")));
            }
            (None, true) => return Err(line.fault("there is no earlier row to override")),
            (None, false) => {
                self.wild.extend(pattern.contains(['%', '/']).then_some(self.rows.len()));
                self.positions.insert(pattern, self.rows.len());
                self.rows.push(row);
            }
        }
        Ok(())
    }

    /// The row for `name`, which has then served.
    pub fn row(&self, name: &str) -> Option<&Row> {
        let wild = self.wild.iter().find(|&&at| self.rows[at].pattern.fits(name));
        let row = &self.rows[*wild.into_iter().chain(self.positions.get(name)).min()?];
        row.pattern.apply(name).then_some(row)
    }

    /// The first value in the row for `name`.
    pub fn value(&self, name: &str) -> Option<&'static str> {
        self.row(name).map(|row| row.values[0])
    }

    pub fn has(&self, name: &str) -> bool {
        self.row(name).is_some()
    }

    pub fn unused(&self) -> impl Iterator<Item = String> + '_ {
        self.rows.iter().flat_map(|row| row.pattern.unused())
    }
}
