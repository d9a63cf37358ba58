//! Expands the generator's knowledge into a [`Function`] for each function of the headers.

use super::function::Gives::{Address, Made, Nothing, Status};
use super::function::{Action, Function, Role::*, ALLOCATION};
use super::known::{address, known};
use crate::{headers::*, names};

/// A handle whose object is retained and released, and the places for one.
macro_rules! class {
    ($handle:ident = $class:literal) => {
        known! {
            $handle => Used($class), |&handle| address(handle);
            *mut $handle => Foreign, |&place| address(place);
            &mut $handle => Foreign, |place| address(&raw const **place);
            Option<&mut $handle> => Foreign, |place| place.as_deref().map_or(0, |it| address(it));
        }
    };
}

macro_rules! function {
    ($name:ident($($parameter:ident: $role:expr),*) -> $gives:expr, $version:expr, $action:ident) => {
        #[allow(clippy::unnecessary_cast)]
        pub(crate) static $name: Function<'static> = Function {
            name: stringify!($name),
            parameters: &[$((stringify!($parameter), $role)),*],
            gives: $gives,
            version: $version,
            action: Action::$action,
        };
    };
}

generated!("debug_signatures.rs");
