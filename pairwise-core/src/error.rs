//! What went wrong and where, as data for the macro and the CLI to present.

use std::fmt;
use std::ops::Range;

/// The part of a model, or of a text, that a [`Diagnostic`] is about. Numbers are indices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Place {
    /// One of [`Model::parameters`](crate::Model::parameters).
    Parameter(usize),
    /// A parameter and one of its values.
    Value(usize, usize),
    /// One of [`Model::constraints`](crate::Model::constraints).
    Constraint(usize),
    /// One of [`Model::groups`](crate::Model::groups).
    Group(usize),
    /// One of [`Model::submodels`](crate::Model::submodels).
    Submodel(usize),
    /// One of [`Model::required`](crate::Model::required).
    Required(usize),
    /// One of [`Model::outcomes`](crate::Model::outcomes).
    Outcome(usize),
    /// A range of bytes in the text being read.
    Text(Range<usize>),
}

/// The sort of a [`Diagnostic`], for callers that treat some sorts differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The parameters, values, groups or options make no sense.
    Model,
    /// A model file separates its values with another character than the one it is read with.
    Separator,
    /// A constraint cannot be read, or names something that does not exist.
    Constraint,
    /// A constraint in a model file names a value that does not exist.
    UnknownValue,
    /// A file of rows cannot be read, or does not fit the model.
    Rows,
    /// No row satisfies the constraints. The places are a minimal set of those at fault.
    Unsatisfiable,
    /// The constraints leave a value in no row. The places are the value, then a minimal set of
    /// the constraints at fault.
    UnusedValue,
    /// A constraint overflows or divides by zero in a row that is otherwise valid.
    Arithmetic,
    /// No valid row holds a required row. The places are the row, then a minimal set of the
    /// constraints at fault.
    RequiredRow,
    /// An outcome rule applies to no valid row.
    UnusedOutcome,
    /// The suite needs more rows than [`Options::max_rows`](crate::Options::max_rows).
    TooManyRows,
    /// The number of rows that was asked for cannot be met.
    RowCount,
    /// The model is past one of the [`limits`](crate::limits), or too hard for the solver.
    Limit,
    /// A suite failed its final check. This is a bug in the generator.
    Internal,
}

/// One thing that is wrong, or worth telling the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its sort.
    pub kind: Kind,
    /// A lower-case sentence that names the cause.
    pub message: String,
    /// What it is about, most important first. Empty when it is about the whole model.
    pub places: Vec<Place>,
}

impl Diagnostic {
    /// A diagnostic about the whole model.
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), places: Vec::new() }
    }

    /// Adds a place that the diagnostic is about.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.places.push(place);
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Everything that stopped a model from being read or a suite from being made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The faults, of which there is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Fails with `diagnostics`, unless there are none.
    pub(crate) fn from_any(diagnostics: Vec<Diagnostic>) -> Result<(), Self> {
        if diagnostics.is_empty() { Ok(()) } else { Err(Self { diagnostics }) }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages: Vec<&str> = self.diagnostics.iter().map(|d| d.message.as_str()).collect();
        f.write_str(&messages.join("\n"))
    }
}

impl std::error::Error for Error {}

/// The end of a message about the unknown name `wrong`: ``; did you mean `x`?`` when one of
/// `known` is near it, and otherwise nothing.
///
/// ```
/// let hint = pairwise_core::internal::did_you_mean("Safary", ["Chrome", "Safari"]);
/// assert_eq!(hint, "; did you mean `Safari`?");
/// ```
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest_name(wrong, known).map_or_default(hint)
}

/// The name that [`did_you_mean`] suggests.
pub fn nearest_name<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(wrong, &mut known.into_iter()).map(|(_, name)| name)
}

/// A name that names nothing. Its `Display` is the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownName<'n> {
    /// The parameter that it should be a value of, or `None` if it should be a parameter.
    pub owner: Option<&'n str>,
    /// The name as it was written.
    pub written: &'n str,
    /// The known name that it nearly spells, and that name's position among them.
    pub suggestion: Option<(usize, &'n str)>,
}

impl<'n> UnknownName<'n> {
    /// A name that is not one of the `known` parameters.
    pub fn parameter(written: &'n str, known: impl IntoIterator<Item = &'n str>) -> Self {
        Self { owner: None, written, suggestion: nearest(written, &mut known.into_iter()) }
    }

    /// A name that is not one of the `known` values of a parameter.
    pub fn value(
        parameter: &'n str,
        written: &'n str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        Self { owner: Some(parameter), ..Self::parameter(written, known) }
    }
}

impl fmt::Display for UnknownName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.owner {
            Some(owner) => write!(f, "{} has no value {}", quote(owner), quote(self.written))?,
            None => write!(f, "there is no parameter {}", quote(self.written))?,
        }
        self.suggestion.map_or(Ok(()), |(_, name)| f.write_str(&hint(name)))
    }
}

fn hint(name: &str) -> String {
    format!("; did you mean `{name}`?")
}

/// The one of `known` that `wrong` most nearly spells, if any is near, and its position.
fn nearest<'a>(wrong: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<(usize, &'a str)> {
    // Edit distance is quadratic, and nobody misspells a name this long by one letter.
    const LONGEST: usize = 100;
    let wrong = wrong.to_lowercase();
    let length = wrong.chars().count();
    // Any one letter is a single edit from any other.
    let mut limit = (length.max(3) / 3 + 1).min(length);
    let mut best = None;
    for (position, name) in known.enumerate() {
        if name.len().max(wrong.len()) <= LONGEST {
            let distance = edit_distance(&wrong, &name.to_lowercase());
            if distance < limit {
                (best, limit) = (Some((position, name)), distance);
            }
        }
    }
    best
}

/// The fewest insertions, deletions, substitutions and swaps of neighbours that make one text the
/// other: the optimal string alignment distance. A library would add to every user's build.
fn edit_distance(a: &str, b: &str) -> usize {
    let (a, b): (Vec<_>, Vec<_>) = (a.chars().collect(), b.chars().collect());
    // `table[i][j]` is the distance between `a[..i]` and `b[..j]`.
    let mut table = vec![Vec::from_iter(0..=b.len()); a.len() + 1];
    for i in 1..=a.len() {
        table[i][0] = i;
        for j in 1..=b.len() {
            let substituted = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            table[i][j] = substituted.min(table[i - 1][j].min(table[i][j - 1]) + 1);
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                table[i][j] = table[i][j].min(table[i - 2][j - 2] + 1);
            }
        }
    }
    table[a.len()][b.len()]
}

/// A user's text in backticks, on one line and short enough for a message.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown = String::from("`");
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == LONGEST => return shown + "...`",
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown + "`"
}

#[cfg(test)]
mod tests {
    use crate::random::Random;

    #[test]
    fn the_edit_distance_agrees_with_a_library() {
        let mut random = Random::new(0);
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| {
                (0..random.below(7)).map(|_| ['a', 'b', 'é'][random.below(3)]).collect::<String>()
            });
            assert_eq!(super::edit_distance(&a, &b), strsim::osa_distance(&a, &b), "{a} {b}");
        }
    }
}
