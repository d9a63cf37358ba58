//! Expands the generator's knowledge: the classes, the parameters, and a [`Function`] for each
//! function of the headers.

use super::action::{
    Allocation::*, ArgumentValue::Pointer, ArgumentValue::Unknown, ArgumentValue::Value,
};
use super::command::{maps, needs, reads, writes, Command, CommandKind, Span::*};
use super::type_roles::{address, roles};
use super::Returns::{Address, Made, Nothing, Status};
use super::{Action, Function, Parameter, Role::*};
use crate::{headers::*, names};

macro_rules! classes {
    ($($class:ident = $noun:literal, $handle:ty;)*) => {
        /// A kind of object that is retained and released, or an allocation of SVM or USM.
        #[derive(Clone, Copy, PartialEq)]
        pub enum Class {
            $($class,)*
            Allocation,
        }

        impl Class {
            pub(crate) const COUNT: usize = Self::Allocation as usize + 1;

            /// What reports call it.
            pub(crate) fn noun(self) -> &'static str {
                match self {
                    $(Self::$class => $noun,)*
                    Self::Allocation => "allocation",
                }
            }
        }

        roles! {$(
            $handle => Used(Class::$class), |&handle| address(handle);
            *mut $handle => Foreign, |&place| address(place);
            &mut $handle => Foreign, |place| address(&raw const **place);
            Option<&mut $handle> => Foreign, |place| place.as_deref().map_or(0, |it| address(it));
        )*}
    };
}

macro_rules! parameters {
    ($($name:ident)*) => {
        /// A parameter's name in the headers.
        #[derive(Clone, Copy, PartialEq)]
        #[allow(clippy::enum_variant_names)]
        pub(crate) enum P {
            $($name,)*
        }

        impl P {
            pub(crate) const COUNT: usize = [$(Self::$name),*].len();

            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

macro_rules! function {
    ($name:ident($($parameter:ident: $role:expr),*) -> $returns:expr, $version:expr, $action:expr) => {
        #[allow(clippy::unnecessary_cast)]
        pub(crate) static $name: Function<'static> = Function::new(
            stringify!($name),
            &[$(Parameter { name: stringify!($parameter), key: Some(P::$parameter), role: $role }),*],
            $returns,
            $version,
            $action,
        );
    };
}

generated!("debug_signatures.rs", "../");
