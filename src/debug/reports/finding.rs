//! What a check has found: a headline, and the lines below it.

use super::place::{Place, ResolvedPlace};
use crate::calls::Error;
use alloc::{format, string::String, vec::Vec};

#[derive(Clone)]
pub(crate) struct Finding {
    pub(super) headline: Headline,
    pub(super) details: Vec<Detail>,
}

#[derive(Clone)]
pub(super) enum Headline {
    Text(String),
    /// This takes no memory. A function that only returns null has no error.
    Failure(Option<Error>),
}

/// A text of any number of lines, which may end in a place.
#[derive(Clone)]
pub(crate) struct Detail {
    pub(super) text: String,
    pub(super) place: Option<(Place, ResolvedPlace)>,
}

impl From<String> for Finding {
    fn from(headline: String) -> Self {
        Self { headline: Headline::Text(headline), details: Vec::new() }
    }
}

impl Finding {
    pub(crate) fn failure(error: Option<Error>) -> Self {
        Self { headline: Headline::Failure(error), details: Vec::new() }
    }

    pub(crate) fn with(mut self, details: impl IntoIterator<Item = impl Into<Detail>>) -> Self {
        self.details.extend(details.into_iter().map(Into::into));
        self
    }
}

impl<T: Into<String>> From<T> for Detail {
    fn from(text: T) -> Self {
        Self { text: text.into(), place: None }
    }
}

impl Detail {
    /// With "made by", that is "made by clCreateBuffer at src/main.rs:15".
    pub(crate) fn call(opening: &str, place: &Place) -> Self {
        Self::at(format!("{opening} {}", place.function()), place)
    }

    /// With "freed", that is "freed at src/main.rs:15".
    pub(crate) fn at(opening: impl Into<String>, place: &Place) -> Self {
        Self::at_site(opening, place, place.site())
    }

    pub(crate) fn at_site(opening: impl Into<String>, place: &Place, site: ResolvedPlace) -> Self {
        Self { text: opening.into(), place: Some((place.clone(), site)) }
    }
}

/// "a buffer", or "an image".
pub(crate) fn with_article(noun: &str) -> String {
    let is_spoken_with_a_vowel =
        noun.starts_with(['a', 'e', 'i']) || noun.starts_with("f3") || noun.starts_with("f6");
    format!("{} {noun}", if is_spoken_with_a_vowel { "an" } else { "a" })
}
