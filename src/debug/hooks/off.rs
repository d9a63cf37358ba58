//! The hooks without feature `debug`. `on.rs` says what each is for.

pub(crate) use crate::calls::functions;

macro_rules! rule {
    ($($text:tt)*) => {
        $crate::hooks::nothing
    };
}

#[inline]
pub(crate) fn nothing() {}

macro_rules! scope {
    ($function:ident $arguments:tt $data:tt $body:block) => {
        $body
    };
}

macro_rules! own_questions {
    ($body:expr) => {
        $body
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __watched {
    ($kind:tt $name:ident $parameters:tt $is_provided:expr, $call:expr) => {
        $call
    };
}
