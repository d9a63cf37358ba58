//! The components of a vector that a line selects, as in `v[i].xy`. The compiler loads all of them.

use super::tokens::is_word_character;

/// The name after the last `.` or `->` of the access that a column points to.
///
/// The compiler points to the start of an access, or to the operator that changes it.
pub fn selector_at(line: &str, column: usize) -> Option<&str> {
    let (before, from) = line.split_at_checked(column.checked_sub(1)?)?;
    let is_operator = !from.starts_with(|first| is_word_character(first) || first == '(');
    let ahead = || last_selector(leading_operand(from.trim_start_matches(['+', '-'])));
    last_selector(before.trim_end()).filter(|_| is_operator).or_else(ahead)
}

fn last_selector(access: &str) -> Option<&str> {
    let rest = access.trim_end_matches(is_word_character);
    (rest.ends_with('.') || rest.ends_with("->")).then(|| &access[rest.len()..])
}

/// As the `(*p)[i + 1].x` of `(*p)[i + 1].x * 2`.
fn leading_operand(text: &str) -> &str {
    let mut depth = 0;
    let mut characters = text.char_indices();
    let end = characters.find(|&(at, character)| {
        let is_arrow =
            text[at..].starts_with("->") || character == '>' && text[..at].ends_with('-');
        let goes_on =
            depth > 0 || is_word_character(character) || is_arrow || ".([".contains(character);
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        !goes_on
    });
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// Whether the selector leaves out the component at that address. `load` is LLVM's instruction.
pub fn leaves_out(selector: &str, load: &str, address: u64) -> Option<bool> {
    let (length, element) = load.split_once("load <")?.1.split_once('>')?.0.split_once(" x ")?;
    let length = length.parse::<u64>().ok()?.next_power_of_two();
    let bytes = match element {
        "i8" => 1,
        "i16" | "half" => 2,
        "i32" | "float" => 4,
        _ => 8,
    };
    let index = address / bytes % length;
    let has =
        |names: &str| names.chars().nth(index as usize).is_some_and(|it| selector.contains(it));
    let digits = selector.strip_prefix(['s', 'S']);
    let is_numbered = digits.is_some_and(|it| it.chars().all(|digit| digit.is_ascii_hexdigit()));
    Some(!match selector {
        "lo" => index < length / 2,
        "hi" => index >= length / 2,
        "even" => index.is_multiple_of(2),
        "odd" => !index.is_multiple_of(2),
        _ if is_numbered => has("0123456789abcdef") || has("0123456789ABCDEF"),
        _ if selector.chars().all(|it| "xyzw".contains(it)) => has("xyzw"),
        // A struct's member, which is a whole vector.
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_selector_is_found_from_its_access_and_from_its_operator() {
        let line = "v[i / 2].x += p->hi * (*q).s01 + whole[j] - 1; ++w[0].z;";
        let at = |text| selector_at(line, line.find(text).unwrap() + 1);
        assert_eq!(["+=", "p->", "(*q", "++"].map(at), ["x", "hi", "s01", "z"].map(Some));
        assert_eq!(at("whole"), None);
    }

    #[test]
    fn only_the_components_that_are_not_named_are_left_out() {
        let load = "%1 = load <3 x float>, <3 x float> addrspace(1)* %p";
        let at_z = |selector| leaves_out(selector, load, 16 + 8);
        assert_eq!(["xy", "lo", "odd", "s01"].map(at_z), [Some(true); 4]);
        assert_eq!(["zx", "hi", "even", "s2"].map(at_z), [Some(false); 4]);
        assert_eq!(["position", "speed"].map(at_z), [None; 2]);
    }
}
