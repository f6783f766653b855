//! How thorough a suite is, and how hard to work at making it small.

use std::fmt;
use std::str::FromStr;

use crate::{Diagnostic, Error, Kind};

/// How many parameters each combination spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// This many, from 1 to [`limits::STRENGTH`](crate::limits::STRENGTH). A number that is not
    /// below the number of parameters means all of them.
    Of(usize),
    /// All of them: every valid row.
    All,
}

impl Strength {
    /// The size of a combination among this many parameters.
    pub fn among(self, parameters: usize) -> usize {
        match self {
            Self::Of(strength) => strength.min(parameters),
            Self::All => parameters,
        }
    }
}

impl Default for Strength {
    fn default() -> Self {
        Self::Of(2)
    }
}

impl FromStr for Strength {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Ok(strength @ 1..) => Ok(Self::Of(strength)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => {
                let message = format!("`{text}` is not a strength; write 1 to 6, or `all`");
                Err(Diagnostic::new(Kind::Model, message).into())
            }
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Of(strength) => strength.fmt(f),
            Self::All => f.write_str("all"),
        }
    }
}

/// How much work goes into removing rows. Every effort gives a complete suite.
///
/// An effort counts steps, never time, so it gives the same rows on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effort {
    /// Little more than building the first suite.
    Fast,
    /// At or near the smallest known size, quickly enough for a compile.
    #[default]
    Normal,
    /// About twenty times the work of [`Normal`](Self::Normal).
    High,
}

/// How rows are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The fewest rows that hold every feasible combination.
    #[default]
    Covering,
    /// A base row and each single change from it. It covers every value, not every pair.
    BaseChoice,
    /// An orthogonal array, which holds each combination equally often.
    Orthogonal,
}

/// Something that a user may ask for, and that not every [`Strategy`] has a use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// A strength for the suite, a group or one parameter.
    Strength,
    /// An [`Effort`].
    Effort,
    /// A search that goes on past the effort.
    TimeLimit,
    /// A plan file, whose updates add whichever rows cover what is missing.
    Plan,
    /// A sub-model.
    Submodel,
    /// A number of rows.
    Rows,
}

impl OptionKind {
    /// Whether it would do nothing under a strategy. Whoever takes it from a user then refuses it.
    pub fn is_ignored_by(self, strategy: Strategy) -> bool {
        match strategy {
            Strategy::Covering => false,
            Strategy::Orthogonal => matches!(self, Self::TimeLimit | Self::Submodel | Self::Rows),
            Strategy::BaseChoice => true,
        }
    }
}

/// The settings of one generation.
///
/// ```
/// use pairwise_core::{Effort, Options, Strength};
///
/// let options = Options::default().with_strength(Strength::Of(3)).with_effort(Effort::High);
/// assert_eq!(options.seed, 0);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How many parameters each combination spans.
    pub strength: Strength,
    /// How much work goes into removing rows.
    pub effort: Effort,
    /// Each seed gives another, equally complete suite.
    pub seed: u64,
    /// How rows are chosen.
    pub strategy: Strategy,
    /// Refuse, as early as possible, a suite with more rows than this.
    pub max_rows: Option<usize>,
    /// Make exactly this many rows. Those that the strength leaves spare cover as much of the next
    /// strength as they can. Too few is an error, unless they are one round of several.
    pub rows: Option<usize>,
    /// Make only this round of a budget of [`rows`](Self::rows). See [`with_round`](Self::with_round).
    #[cfg(feature = "tools")]
    pub round: Option<u64>,
}

impl Options {
    /// Sets [`strength`](Self::strength).
    #[must_use]
    pub fn with_strength(self, strength: Strength) -> Self {
        Self { strength, ..self }
    }

    /// Sets [`effort`](Self::effort).
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Sets [`seed`](Self::seed).
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`strategy`](Self::strategy).
    #[must_use]
    pub fn with_strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// Sets [`max_rows`](Self::max_rows).
    #[must_use]
    pub fn with_max_rows(self, max_rows: usize) -> Self {
        Self { max_rows: Some(max_rows), ..self }
    }

    /// Sets [`rows`](Self::rows).
    #[must_use]
    pub fn with_rows(self, rows: usize) -> Self {
        Self { rows: Some(rows), ..self }
    }

    /// Sets [`round`](Self::round), for runs that can each afford only a few [`rows`](Self::rows).
    ///
    /// Every round has exactly that many, the required rows among them. Each
    /// [cycle](crate::Round::cycle) of rounds is a complete suite, from a seed of its own.
    ///
    /// ```
    /// use pairwise_core::{Model, Options, Strength, generate, measure};
    ///
    /// let mut model = Model::new();
    /// for name in ["os", "browser", "payment"] {
    ///     model.add_parameter(name, 0..3);
    /// }
    /// let mut rows = Vec::new();
    /// for round in 1..=3 {
    ///     let suite = generate(&model, &Options::default().with_rows(4).with_round(round))?;
    ///     assert_eq!((suite.rows.len(), suite.round.unwrap().cycle()), (4, 1..=3));
    ///     rows.extend(suite.rows);
    /// }
    /// assert!(measure(&model, &rows, Strength::Of(2))?.is_complete());
    /// # Ok::<(), pairwise_core::Error>(())
    /// ```
    #[cfg(feature = "tools")]
    #[must_use]
    pub fn with_round(self, round: u64) -> Self {
        Self { round: Some(round), ..self }
    }
}
