//! Surveys all of a platform's extensions, for diagnostics.

use super::built_in::EXTENSIONS;
use super::error::LoadError;
use super::loader::{Table, CAPACITY};
use super::query::{self, Failure, Lister};
use super::support::Support;
use crate::calls::{slices::require, text, Error};
use crate::headers::{cl_platform_id, cl_version, CL_INVALID_PLATFORM};
use alloc::{collections::BTreeMap, string::String, vec::Vec};

/// What [`inspect`] found out about one extension.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The name as listed. Bytes that are not UTF-8 are replaced.
    pub name: String,
    /// The driver's revision: the oldest of its devices', if each gives one.
    pub revision: Option<cl_version>,
    /// Each function of the extension's table and whether the driver has it, or why the table is
    /// refused. The list is empty for an extension that has no table.
    pub functions: Result<Vec<(&'static str, bool)>, LoadError>,
}

/// Reports on each extension that the platform or one of its devices lists, in the order listed.
///
/// This loads every table that it can. A program that needs one extension should load that one.
///
/// # Errors
/// A list that cannot be had is passed over, as in loading a table. The first such failure is the
/// error only if that leaves nothing to report. A null platform gives `CL_INVALID_PLATFORM`.
///
/// # Safety
/// `platform` is null or a valid platform.
#[inline]
pub unsafe fn inspect(platform: cl_platform_id) -> Result<Vec<Report>, Error> {
    require(!platform.is_null(), CL_INVALID_PLATFORM)?;
    let mut survey = Survey::default();
    // SAFETY: the caller's promise.
    for lister in unsafe { query::listers(platform) } {
        // SAFETY: the caller's promise.
        let outcome = lister.and_then(|lister| unsafe { survey.add(lister) });
        survey.failure = survey.failure.or(outcome.err());
    }
    if let (Some(Failure(_, error)), []) = (survey.failure, &*survey.extensions) {
        return Err(error);
    }
    // SAFETY: the caller's promise.
    let version = unsafe { query::version(platform) };
    let report = |(name, mut support): (String, Support)| {
        support.failure = support.failure.or(survey.failure);
        let extension = EXTENSIONS.iter().find(|extension| extension.name == name);
        let functions = extension.map_or(Ok(Vec::new()), |extension| {
            let version = version.map_err(|failure| extension.refusal(failure))?;
            // SAFETY: the caller's promise.
            let table =
                unsafe { Table::<CAPACITY>::from_support(extension, platform, version, &support) }?;
            Ok(table.functions().collect())
        });
        Report { name, revision: support.revisions().map(|(oldest, _)| oldest), functions }
    };
    Ok(survey.extensions.into_iter().map(report).collect())
}

/// The support for every extension, from one reading of each list.
#[derive(Default)]
struct Survey {
    /// In the order listed.
    extensions: Vec<(String, Support)>,
    positions: BTreeMap<String, usize>,
    /// The first list that could not be had.
    failure: Option<Failure>,
}

impl Survey {
    /// # Safety
    /// The handle is valid.
    #[inline]
    unsafe fn add(&mut self, lister: Lister) -> Result<(), Failure> {
        // SAFETY: the caller's promise.
        let (list, records) = unsafe { (lister.extensions()?, lister.records()) };
        let mut revisions = BTreeMap::new();
        for (name, revision) in query::revisions(records.as_deref().unwrap_or_default()) {
            revisions.entry(name).or_insert(revision);
        }
        for listed in text::names(&list) {
            let name = String::from_utf8_lossy(listed).into_owned();
            let position = *self.positions.entry(name).or_insert_with_key(|name| {
                self.extensions.push((name.clone(), Support::default()));
                self.extensions.len() - 1
            });
            let revision = records.as_ref().map(|_| revisions.get(listed).copied());
            self.extensions[position].1.add(lister, revision.map_err(|&failure| failure));
        }
        Ok(())
    }
}
