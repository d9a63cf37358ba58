//! Asks the C compiler about the headers, and writes its answers out as Rust.
//!
//! Nothing here is shared with the generator. The lists come from the preprocessor's output, not
//! from bindgen, so an item that the generator drops fails to compile here.

mod oracle {
    pub mod calls;
    pub mod checked;
    pub mod compiler;
    pub mod facts;
    pub mod keys;
    pub mod names;
    pub mod parse;
}

use oracle::{calls, checked, compiler::Compiler, facts, keys, names, parse};

fn main() {
    let compiler = Compiler::new();
    let mut items = parse::items(&compiler.preprocess());
    compiler.write("names.rs", &names::lists(&items, &compiler.header_texts()));
    compiler.write("public.rs", &names::public());
    compiler.write("namers.rs", &names::namers());
    items.retain(|item| !names::is_left_out(item.kind(), &item.name));
    compiler.write("facts.rs", &facts::table(&items, &compiler));
    compiler.write("signatures.rs", &calls::signatures(&items));
    compiler.write("calls.rs", &calls::table(&items));
    compiler.write("checked.rs", &checked::table(&items));
    compiler.write("exempt.rs", &checked::exempt(&items));
    compiler.write("keys.rs", &keys::table(&items));
    if !cfg!(feature = "check-only") {
        compiler.link_stubs(&(calls::stubs(&items) + &keys::facts()));
    }
}
