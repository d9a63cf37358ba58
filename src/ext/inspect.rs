//! Surveys all of a platform's extensions, for diagnostics.

use super::loader::{Table, CAPACITY};
use super::query;
use super::support::Support;
use super::{error::LoadError, tables::EXTENSIONS};
use crate::calls::{text, Error};
use crate::headers::{cl_platform_id, cl_version, CL_INVALID_PLATFORM};
use alloc::{string::String, vec::Vec};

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
    if platform.is_null() {
        return Err(Error(CL_INVALID_PLATFORM));
    }
    // SAFETY: the caller's promise.
    let listers = unsafe { query::listers(platform) };
    let mut reports: Vec<Report> = Vec::new();
    let mut failure = None;
    for lister in &listers {
        // SAFETY: the caller's promise.
        let list = lister.and_then(|lister| unsafe { lister.extensions() });
        let Ok(list) = list.map_err(|query| failure.get_or_insert(query.1)) else { continue };
        for listed in text::names(&list) {
            let name = String::from_utf8_lossy(listed).into_owned();
            if reports.iter().any(|report| report.name == name) {
                continue;
            }
            // SAFETY: the caller's promise.
            let revision =
                unsafe { Support::of(&listers, listed) }.revisions.map(|(oldest, _)| oldest);
            let functions = match EXTENSIONS.iter().find(|extension| extension.name == name) {
                // SAFETY: the caller's promise.
                Some(extension) => unsafe { Table::<CAPACITY>::load(extension, platform) }
                    .map(|table| table.functions().collect()),
                None => Ok(Vec::new()),
            };
            reports.push(Report { name, revision, functions });
        }
    }
    match failure {
        Some(error) if reports.is_empty() => Err(error),
        _ => Ok(reports),
    }
}
