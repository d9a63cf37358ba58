//! The hooks with feature `debug`. They are the only way from the other layers into this one.

/// The core functions that the program calls, and that the crate calls for it.
pub(crate) use crate::debug::entries::core as functions;

/// What a refusal says of the rule that was broken. It takes what `format!` does.
macro_rules! rule {
    ($($text:tt)*) => {
        || $crate::debug::call::scope::refuse(&|| alloc::format!($($text)*))
    };
}

/// Makes `body`, which gives a `Result`, count as one call of `function`. Each argument is `Copy`
/// and `Debug`. `data` is the type of the program's own values, if it passes any.
macro_rules! scope {
    ($function:ident ($($name:ident $(= $shown:expr)?),*) [$($data:expr)?] $body:block) => {{
        #[allow(unused_imports)]
        use $crate::{debug::call::argument_text::List, debug::rust_types::Type, names};
        let arguments = move || alloc::vec![$(
            alloc::format!("{} = {:?}", stringify!($name), scope!(@first $($shown,)? $name,))
        ),*];
        let data = scope!(@first $(Some($data),)? None,);
        $crate::debug::call::scope::run(stringify!($function), &arguments, data, || $body)
    }};
    (@first $first:expr, $($rest:tt)*) => {
        $first
    };
}

/// The calls in `body` are the crate's own questions, and are not reported.
macro_rules! own_questions {
    ($body:expr) => {
        $crate::debug::call::scope::silently(|| $body)
    };
}

/// Watches `call`, of a function of the headers or, where `kind` is empty, of one from `extension!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __watched {
    ([] $name:ident($($argument:ident: $type:ty),*) $is_provided:expr, $call:expr) => {{
        $crate::debug::__private::watch_declared(
            ::core::stringify!($name),
            $is_provided,
            &[$((::core::stringify!($argument), $crate::debug::__private::TypedArgument(&$argument).describe())),*],
            move || $call,
        )
    }};
    ($kind:tt $name:ident($($argument:ident: $type:ty),*) $is_provided:expr, $call:expr) => {{
        use $crate::debug::system::word::{from_word, word};
        let function = &$crate::debug::functions::signatures::$name;
        from_word($crate::debug::watch::watch(function, $is_provided, &mut [$(word($argument)),*], &|words| {
            let [$($argument),*] = words else { ::core::unreachable!() };
            $(let $argument: $type = from_word($argument.get());)*
            ::core::option::Option::Some(word($call))
        }))
    }};
}
