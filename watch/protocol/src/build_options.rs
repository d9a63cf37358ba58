//! A program's build options.

/// Splits at spaces that are outside quotes, and keeps the quotes.
pub fn words(options: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let ends_a_word = move |character: char| {
        is_quoted ^= character == '"';
        character.is_whitespace() && !is_quoted
    };
    options.split(ends_a_word).filter(|word| !word.is_empty())
}

/// The values of one option without their quotes, be they joined to it or not.
pub fn values<'a>(options: &'a str, name: &str) -> Vec<&'a str> {
    let (mut words, mut values) = (words(options), Vec::new());
    while let Some(word) = words.next() {
        match word.strip_prefix(name) {
            Some("") => values.extend(words.next()),
            joined => values.extend(joined),
        }
    }
    values.into_iter().map(|value| value.trim_matches('"')).collect()
}
