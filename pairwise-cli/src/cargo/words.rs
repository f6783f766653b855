//! The arguments that are meant for cargo.

/// The flags that decide what is built, which cargo and nextest share, and whether each has a value.
const BUILD_FLAGS: [(&str, bool); 20] = [
    ("--all", false),
    ("--all-features", false),
    ("--config", true),
    ("--exclude", true),
    ("--features", true),
    ("--frozen", false),
    ("--ignore-rust-version", false),
    ("--locked", false),
    ("--manifest-path", true),
    ("--no-default-features", false),
    ("--offline", false),
    ("--package", true),
    ("--release", false),
    ("--target", true),
    ("--target-dir", true),
    ("--workspace", false),
    ("-F", true),
    ("-m", true),
    ("-p", true),
    ("-r", false),
];
/// Those of them that choose packages.
pub const PACKAGE_FLAGS: [(&str, bool); 5] = [
    ("--all", false),
    ("--exclude", true),
    ("--package", true),
    ("--workspace", false),
    ("-p", true),
];
/// Those of them that choose features.
pub const FEATURE_FLAGS: [(&str, bool); 4] = [
    ("--all-features", false),
    ("--features", true),
    ("--no-default-features", false),
    ("-F", true),
];
/// Those that choose targets.
pub const TARGET_FLAGS: [(&str, bool); 10] = [
    ("--all-targets", false),
    ("--bench", true),
    ("--benches", false),
    ("--bin", true),
    ("--bins", false),
    ("--example", true),
    ("--examples", false),
    ("--lib", false),
    ("--test", true),
    ("--tests", false),
];
/// The other flags of `cargo test` and of libtest that have a value.
const OTHER_FLAGS: [&str; 11] = [
    "--color",
    "--format",
    "--jobs",
    "--logfile",
    "--message-format",
    "--profile",
    "--shuffle-seed",
    "--skip",
    "--test-threads",
    "-Z",
    "-j",
];

/// Splits cargo's own arguments from those for the program that it runs, which begin with `--`.
pub fn split_at_dashes(words: &[String]) -> (&[String], &[String]) {
    words.split_at(words.iter().position(|word| word == "--").unwrap_or(words.len()))
}

/// Writes `-rp` as `-r -p`, so that each of cargo's flags is a word of its own.
pub fn unbundled(words: &[String]) -> Vec<String> {
    let (for_cargo, passed_on) = split_at_dashes(words);
    let mut all = Vec::new();
    for word in for_cargo {
        let mut word = word.clone();
        while word.len() > 2 && ["-q", "-r", "-v"].contains(&flag(&word)) {
            all.push(flag(&word).to_owned());
            word.remove(1);
        }
        all.push(word);
    }
    [&all, passed_on].concat()
}

/// A flag without any value that is joined to it.
pub fn flag(word: &str) -> &str {
    match word.strip_prefix('-') {
        Some(rest) if !rest.starts_with('-') => word.get(..2).unwrap_or(word),
        _ => word.split('=').next().unwrap_or(word),
    }
}

pub fn has_any(words: &[String], flags: &[&str]) -> bool {
    words.iter().any(|word| flags.contains(&flag(word)))
}

/// Each value that a flag is given.
pub fn values<'w>(words: &'w [String], name: &str) -> Vec<&'w str> {
    let given = words.iter().enumerate().filter(|(_, word)| flag(word) == name);
    let value = |(at, word): (usize, &'w String)| match &word[name.len()..] {
        "" => words.get(at + 1).map(String::as_str),
        joined => Some(joined.trim_prefix('=')),
    };
    given.filter_map(value).collect()
}

/// Where the first word is that is neither a flag nor a flag's value.
pub fn first_operand(words: &[String]) -> Option<usize> {
    (0..words.len()).find(|&at| is_operand(&words[at], words[..at].last().map_or("", |it| it)))
}

fn is_operand(word: &str, previous: &str) -> bool {
    let mut flags = BUILD_FLAGS.iter().chain(&TARGET_FLAGS);
    let is_value = flags.any(|&flag| flag == (previous, true)) || OTHER_FLAGS.contains(&previous);
    !word.starts_with('-') && !is_value
}

/// Whether a name fits a glob, in which `*` is any text and `?` any character.
pub fn matches(glob: &str, name: &str) -> bool {
    if !glob.contains(['*', '?']) {
        return glob == name;
    }
    let pattern = regex_lite::escape(glob).replace(r"\*", ".*").replace(r"\?", ".");
    regex_lite::Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(name))
}

/// Splits words into these flags with their values, and the rest.
pub fn partition(words: &[String], flags: &[(&str, bool)]) -> (Vec<String>, Vec<String>) {
    let (mut taken, mut rest, mut words) = (Vec::new(), Vec::new(), words.iter().cloned());
    while let Some(word) = words.next() {
        match flags.iter().find(|(name, _)| *name == flag(&word)) {
            Some(&(name, has_value)) => {
                let value = (has_value && word == name).then(|| words.next()).flatten();
                taken.extend([word].into_iter().chain(value));
            }
            None => rest.push(word),
        }
    }
    (taken, rest)
}

/// The flags that make `cargo test` build the same test binaries as these arguments, and no doctest.
pub fn build_flags(words: &[String], is_nextest: bool) -> Vec<String> {
    let for_cargo = split_at_dashes(words).0;
    // Nextest's `--profile` is a profile of its own.
    let profile = if is_nextest { "--cargo-profile" } else { "--profile" };
    let profile = partition(for_cargo, &[(profile, true), ("-Z", true)]).0.into_iter();
    let mut targets = partition(for_cargo, &TARGET_FLAGS).0;
    if targets.is_empty() {
        targets.push("--tests".to_owned());
    }
    let profile = profile.map(|word| word.replacen("--cargo-profile", "--profile", 1));
    partition(for_cargo, &BUILD_FLAGS).0.into_iter().chain(targets).chain(profile).collect()
}

/// The names that the arguments of `cargo test` choose tests by.
pub struct Filters {
    pub names: Vec<String>,
    skipped: Vec<String>,
    is_exact: bool,
    /// The other arguments, in order.
    pub rest: Vec<String>,
}

impl Filters {
    pub fn of(words: &[String]) -> Self {
        let (mut names, mut skipped, mut rest, mut previous) =
            (Vec::new(), Vec::new(), Vec::new(), "");
        for word in words {
            let is_name = is_operand(word, previous);
            if is_name { &mut names } else { &mut rest }.push(word.clone());
            let skip =
                if previous == "--skip" { Some(&**word) } else { word.strip_prefix("--skip=") };
            skipped.extend(skip.map(str::to_owned));
            previous = word;
        }
        Self { names, skipped, is_exact: has_any(words, &["--exact"]), rest }
    }

    /// Whether libtest would run a test.
    pub fn select(&self, test: &str) -> bool {
        let matches =
            |name: &String| if self.is_exact { test == name } else { test.contains(name) };
        (self.names.is_empty() || self.names.iter().any(matches))
            && !self.skipped.iter().any(matches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn the_build_flags_are_the_same_under_either_runner() {
        let flags = words("-pshop --features fast --test=api --profile quick");
        assert_eq!(
            build_flags(
                &words("-pshop pay --test=api --profile quick --features fast -- -r"),
                false
            ),
            flags
        );
        let nextest =
            "-pshop --profile ci -E all() --features fast --test=api --cargo-profile quick";
        assert_eq!(build_flags(&words(nextest), true), flags);
    }

    #[test]
    fn the_short_flag_for_the_manifest_has_a_value() {
        let line = words("-m shop/Cargo.toml pay");
        assert_eq!(build_flags(&line, false), words("-m shop/Cargo.toml --tests"));
        assert_eq!(Filters::of(&line).names, ["pay"]);
    }

    #[test]
    fn short_flags_may_be_bundled() {
        let apart = words("-r -p shop -q -v -Fqr -prq -- -qr");
        assert_eq!(unbundled(&words("-rp shop -qvFqr -prq -- -qr")), apart);
    }

    #[test]
    fn the_value_of_a_flag_is_no_filter() {
        let filters =
            Filters::of(&words("-p shop pay -j 2 -- refund --skip slow --test-threads 1"));
        assert_eq!(filters.names, ["pay", "refund"]);
        assert!(
            filters.select("refund::a") && !filters.select("pay::slow") && !filters.select("shop")
        );
    }
}
