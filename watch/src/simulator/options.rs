//! A program's build options, as far as they change what its source means.

use protocol::build_options::words;

const WITH_VALUE: [&str; 3] = ["-D", "-U", "-include"];
const WITHOUT_VALUE: [&str; 2] = ["-cl-single-precision-constant", "-cl-fast-relaxed-math"];

/// The others are a vendor's, which Oclgrind refuses, or they only steer the optimiser. Even
/// `-cl-std` goes: Oclgrind can run little of what a later version makes of the same source, and the
/// values of a program's own global variables are not saved.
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
    kept.extend(["-w", "-cl-opt-disable", "-disable-llvm-passes"]);
    kept.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::build_options::values;

    #[test]
    fn definitions_stay_and_a_vendors_options_go() {
        let options = "-cl-nv-verbose -D A=1\n-DB=\"x y\" -Werror -I \"a b\" -cl-std=CL2.0 -Iinc";
        let kept = "-D A=1 -DB=\"x y\" -w -cl-opt-disable -disable-llvm-passes";
        assert_eq!(for_the_simulator(options), kept);
        assert_eq!(values(options, "-I"), ["a b", "inc"]);
    }
}
