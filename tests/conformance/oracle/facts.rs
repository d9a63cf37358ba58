//! Pairs a Rust expression with the C compiler's number, for each value, size, alignment, sign and
//! offset.

use super::compiler::Compiler;
use super::parse::{Item, Shape};

struct Question {
    topic: &'static str,
    c: String,
    rust: String,
}

/// Marks the start of the answers in the object file.
const MARK: [u64; 2] = [0x5354_4341_4620_4C43, 0x2145_5245_4820_4552];

/// These shift a bit into the sign of an `int`, so C calls them negative. They are bit patterns.
const OVERFLOWING: [&str; 3] = [
    "CL_AVC_ME_SKIP_BLOCK_8x8_BACKWARD_ENABLE_INTEL",
    "CL_AVC_ME_SKIP_BLOCK_8x8_DUAL_ENABLE_INTEL",
    "CL_AVC_ME_SKIP_BLOCK_8x8_3_BACKWARD_ENABLE_INTEL",
];

pub fn table(items: &[Item], compiler: &Compiler) -> String {
    let questions: Vec<_> = items.iter().flat_map(questions).collect();
    let mut source = String::from("#include \"headers.h\"\n#include \"facts.h\"\n");
    source += &format!("const struct fact facts[] = {{\n{{{}ull, {}ull, 0}},\n", MARK[0], MARK[1]);
    source.extend(questions.iter().map(|question| format!("FACT({}),\n", question.c)));
    let object = compiler.object(&(source + "};\n"));

    let mark = MARK.map(u64::to_le_bytes).concat();
    let start =
        object.windows(mark.len()).position(|bytes| bytes == mark).expect("a little-endian target");
    let word = |at: usize| u64::from_le_bytes(object[start + 8 * at..][..8].try_into().unwrap());
    let mut text = String::from("&[\n");
    for (row, Question { topic, c, rust }) in (1..).zip(&questions) {
        let (kind, integer, real) = (word(3 * row), word(3 * row + 1), word(3 * row + 2));
        let (rust, answer) = match kind {
            0 => (format!("({rust}) as i128"), integer.to_string()),
            1 => (format!("({rust}) as i128"), (integer as i64).to_string()),
            // The first casts compile only if the constant has C's floating type.
            2 => (
                format!("real(identity::<f32>({rust}) as f64)"),
                format!("real(f64::from_bits({real}))"),
            ),
            _ => (format!("real({rust})"), format!("real(f64::from_bits({real}))")),
        };
        text +=
            &format!("Fact {{ topic: Topic::{topic}, what: {c:?}, rust: {rust}, c: {answer} }},\n");
    }
    text + "]\n"
}

fn questions(Item { name, shape }: &Item) -> Vec<Question> {
    let ask = |topic, c, rust| Question { topic, c, rust };
    let size = ask("Layout", format!("sizeof({name})"), format!("size_of::<{name}>()"));
    let mut alignment = ask("Layout", format!("_Alignof({name})"), format!("align_of::<{name}>()"));
    match shape {
        Shape::Constant { body } if body.starts_with('"') => {
            vec![ask("Value", format!("1 /* {name} */"), format!("same({name}, c{body})"))]
        }
        Shape::Constant { .. } if OVERFLOWING.contains(&&**name) => {
            vec![ask("Value", format!("(cl_uint){name}"), name.clone())]
        }
        Shape::Constant { .. } => vec![ask("Value", name.clone(), name.clone())],
        Shape::Number => vec![
            size,
            alignment,
            ask(
                "Sign",
                format!("({name})-1 < ({name})0"),
                format!("(-1i8 as {name}) < (0 as {name})"),
            ),
            ask(
                "Sign",
                format!("({name})0.5 > ({name})0"),
                format!("(0.5 as {name}) > (0 as {name})"),
            ),
        ],
        // Each compiler picks the sign of an enum for itself.
        Shape::Enum | Shape::Pointer => vec![size, alignment],
        Shape::Vector => {
            // MSVC's C aligns vectors less than kernels do, and the crate follows the kernels.
            if std::env::var("CARGO_CFG_TARGET_ENV").unwrap() == "msvc" {
                alignment.c = format!("sizeof({name}) /* as its alignment */");
            }
            let (element, rust) = (format!("(({name} *)0)->s[0]"), format!("zeroed::<{name}>().s"));
            let minus = format!("(__typeof__({element}))-1 < 0");
            let scalar = name.trim_end_matches(char::is_numeric);
            vec![
                size,
                alignment,
                ask("Offset", format!("offsetof({name}, s)"), format!("offset_of!({name}, s)")),
                ask("Layout", format!("sizeof({element})"), format!("size_of_val(&{rust}[0])")),
                ask(
                    "Sign",
                    minus,
                    format!(
                        "{{ let _: {scalar} = {rust}[0]; (-1i8 as {scalar}) < (0 as {scalar}) }}"
                    ),
                ),
            ]
        }
        Shape::Struct { fields } => {
            let mut all = vec![size, alignment];
            for field in fields {
                let field = &field.name;
                let rust = if field == "type" { "type_" } else { field };
                all.push(ask(
                    "Offset",
                    format!("offsetof({name}, {field})"),
                    format!("offset_of!({name}, {rust})"),
                ));
                let size = format!("size_of_val(&zeroed::<{name}>().{rust})");
                all.push(ask("Layout", format!("sizeof((({name} *)0)->{field})"), size));
            }
            all
        }
        _ => Vec::new(),
    }
}
