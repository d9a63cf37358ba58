//! A program, and how to build it again.

use super::{Answer, Declaration, Object, TypeInfo};
use crate::debug::system::lock;
use alloc::sync::{Arc, Weak};
use alloc::{collections::BTreeMap, ffi::CString, string::String, vec::Vec};
use std::sync::Mutex;

/// Text in OpenCL C, without a zero.
pub(crate) type Source = Arc<[u8]>;

pub(crate) struct Context {
    /// Whether a callback hears of its errors.
    pub has_callback: bool,
}

pub(crate) struct Program {
    /// Nothing for one that another library has made.
    pub context: Option<Arc<Object>>,
    /// Its context's.
    pub devices: Vec<usize>,
    pub build_state: Mutex<BuildState>,
}

/// What a program is made of. It is large, and so is dropped at the last release.
#[derive(Default)]
pub(crate) struct BuildState {
    pub source: Option<Source>,
    /// Each device that it was ever built or compiled for.
    pub built_for: Vec<usize>,
    /// Nothing unless one build holds for all of those.
    pub build: Option<Arc<Build>>,
}

/// One build of a program, which its kernels share.
pub(crate) struct Build {
    pub program: Weak<Object>,
    pub context: Option<Arc<Object>>,
    pub devices: Vec<usize>,
    pub units: Vec<TranslationUnit>,
    /// Whether its units are compiled and then linked. Otherwise it has one, which is built.
    pub is_linked: bool,
    /// All its kernels, once they were asked for. Empty if there is no answer.
    pub kernels: Answer<Vec<Declaration>>,
    /// Likewise what the types mean, by the names of the kernel and of the type.
    pub type_infos: Answer<BTreeMap<(String, String), TypeInfo>>,
}

/// What a compiler gets at once.
#[derive(Clone, PartialEq)]
pub(crate) struct TranslationUnit {
    pub source: Source,
    pub options: Vec<u8>,
    /// With the names that they are included by.
    pub headers: Vec<(CString, Source)>,
    /// A checksum of the files that it may have included.
    pub files: u64,
}

impl Program {
    pub(crate) fn source(&self) -> Option<Source> {
        lock(&self.build_state).source.clone()
    }

    pub(crate) fn build(&self) -> Option<Arc<Build>> {
        lock(&self.build_state).build.clone()
    }
}

impl TranslationUnit {
    /// Its source and its headers.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.headers.iter().map(|(_, header)| &**header).chain([&*self.source])
    }
}
