//! Surveys all of a platform's extensions, for diagnostics.

use super::built_in::EXTENSIONS;
use super::error::LoadError;
use super::loader::{Addresses, CAPACITY};
use super::query::{self, Failure, Lister};
use super::support::Support;
use crate::calls::{refusal::require, room::collect, text, Error};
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
/// error only if that leaves nothing to report. A null platform gives `CL_INVALID_PLATFORM`, and a
/// report that does not fit in memory `CL_OUT_OF_HOST_MEMORY`.
///
/// # Safety
/// `platform` is null or a valid platform.
#[inline]
pub unsafe fn inspect(platform: cl_platform_id) -> Result<Vec<Report>, Error> {
    require(!platform.is_null(), CL_INVALID_PLATFORM, rule!("the platform is null"))?;
    // SAFETY: the caller's promise.
    let listers = unsafe { query::listers(platform) };
    // SAFETY: the caller's promise.
    let lists = collect(listers.into_iter().map(|lister| Ok(unsafe { Lists::of(lister) })))?;
    let failure = lists.iter().find_map(|lists| lists.as_ref().err().copied());
    let extensions = survey(lists.iter().flatten())?;
    if let (Some(Failure(_, error)), []) = (failure, &*extensions) {
        return Err(error);
    }
    // SAFETY: the caller's promise.
    let version = unsafe { query::version(platform) };
    let report = |(_, name, mut support): Listed<'_>| {
        support.failure = support.failure.or(failure);
        let extension = EXTENSIONS.iter().find(|extension| extension.name.as_bytes() == name);
        let functions = extension.map_or(Ok(Vec::new()), |extension| {
            let version = version.map_err(|failure| extension.refusal(failure))?;
            // SAFETY: the caller's promise.
            let table = unsafe {
                Addresses::<CAPACITY>::from_support(extension, platform, version, &support)
            }?;
            Ok(table.functions().collect())
        });
        let revision = support.revisions().map(|(oldest, _)| oldest);
        Ok(Report { name: text::to_string(name)?, revision, functions })
    };
    collect(extensions.into_iter().map(report))
}

/// What a platform or a device says of all its extensions.
struct Lists {
    lister: Lister,
    names: Vec<u8>,
    records: Result<Vec<u8>, Failure>,
}

impl Lists {
    /// # Safety
    /// The handle is valid.
    #[inline]
    unsafe fn of(lister: Result<Lister, Failure>) -> Result<Self, Failure> {
        let lister = lister?;
        // SAFETY: the caller's promise.
        unsafe { Ok(Self { lister, names: lister.extensions()?, records: lister.records() }) }
    }
}

/// An extension's first position in the lists, its name and its support.
type Listed<'a> = (usize, &'a [u8], Support);

/// Each extension, in the order listed. This sorts vectors, since a map would abort where memory is
/// short.
#[inline]
fn survey<'a>(all: impl Iterator<Item = &'a Lists> + Clone) -> Result<Vec<Listed<'a>>, Error> {
    let records = (0_usize..).zip(all.clone()).flat_map(|(number, lists)| {
        let records = query::revisions(lists.records.as_deref().unwrap_or_default());
        (0_usize..).zip(records).map(move |(at, (name, revision))| ((number, name), at, revision))
    });
    let mut records = collect(records.map(Ok))?;
    records.sort_unstable();
    let revision = |key| {
        let first = records.get(records.partition_point(|record| record.0 < key));
        first.filter(|record| record.0 == key).map(|record| record.2)
    };

    let mentions = all.enumerate().flat_map(|(number, lists)| {
        text::names(&lists.names).map(move |name| (name, number, lists))
    });
    let mut mentions = collect(mentions.enumerate().map(Ok))?;
    mentions.sort_unstable_by_key(|&(position, (name, ..))| (name, position));
    let extensions = mentions.chunk_by(|(_, a), (_, b)| a.0 == b.0).map(|mentions| {
        let mut support = Support::default();
        for &(_, (name, number, lists)) in mentions {
            let records = lists.records.as_ref().map_err(|&failure| failure);
            support.add(lists.lister, records.map(|_| revision((number, name))));
        }
        let (position, (name, ..)) = mentions[0];
        Ok((position, name, support))
    });
    let mut extensions = collect(extensions)?;
    extensions.sort_unstable_by_key(|&(position, ..)| position);
    Ok(extensions)
}
