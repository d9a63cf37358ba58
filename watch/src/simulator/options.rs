//! A program's build options, as far as they change what its source means.

const WITH_VALUE: [&str; 4] = ["-D", "-U", "-I", "-include"];
const WITHOUT_VALUE: [&str; 2] = ["-cl-single-precision-constant", "-cl-fast-relaxed-math"];

/// Splits at spaces that are outside quotes, and keeps the quotes.
fn words(options: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_a_word = move |character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    };
    options.split(ends_a_word).filter(|word| !word.is_empty())
}

/// The values of one option, be they joined to it or not.
pub fn values<'a>(options: &'a str, name: &str) -> Vec<&'a str> {
    let (mut words, mut values) = (words(options), Vec::new());
    while let Some(word) = words.next() {
        match word.strip_prefix(name) {
            Some("") => values.extend(words.next()),
            joined => values.extend(joined),
        }
    }
    values
}

/// As in `CL2.0`.
pub fn standard(options: &str) -> Option<&str> {
    values(options, "-cl-std=").pop()
}

/// The others are a vendor's, which Oclgrind refuses, or they only steer the optimiser.
pub fn for_the_simulator(options: &str) -> String {
    let (mut words, mut kept) = (words(options), Vec::new());
    while let Some(word) = words.next() {
        if WITHOUT_VALUE.contains(&word) || WITH_VALUE.iter().any(|it| word.starts_with(it)) {
            kept.push(word);
        }
        if WITH_VALUE.contains(&word) {
            kept.extend(words.next());
        }
    }
    // Without the optimiser, each access is one that the source has, and keeps its line. Even the
    // pass for `always_inline` leaves calls that Oclgrind cannot run.
    kept.extend(["-I.", "-w", "-cl-opt-disable", "-disable-llvm-passes"]);
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_and_folders_stay_and_a_vendors_options_go() {
        let options = "-cl-nv-verbose -D A=1\n-DB=\"x y\" -Werror -I \"a b\" -cl-std=CL2.0 -Iinc";
        let kept =
            "-D A=1 -DB=\"x y\" -I \"a b\" -Iinc -I. -w -cl-opt-disable -disable-llvm-passes";
        assert_eq!(for_the_simulator(options), kept);
        assert_eq!(values(options, "-I"), ["\"a b\"", "inc"]);
        assert_eq!(standard(options), Some("CL2.0"));
    }
}
