//! Conditions over a package's features, as `cfg` writes them.

use pairwise_core::Condition;

/// A feature's values in a model.
pub const OFF: usize = 0;
pub const ON: usize = 1;

/// A predicate with many parts that are not features keeps only this many readings.
const MOST_READINGS: usize = 16;

/// Built by [`all`](Self::all), [`any`](Self::any) and [`not`](Self::not), so that predicates which
/// differ only in order, nesting or repeats are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Predicate {
    Feature(usize),
    /// Something that features do not decide, such as `unix`.
    Other,
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Predicate {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let flatten = |part| if let Self::All(inner) = part { inner } else { vec![part] };
        Self::join(parts.into_iter().flat_map(flatten).collect(), Self::FALSE, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let flatten = |part| if let Self::Any(inner) = part { inner } else { vec![part] };
        Self::join(parts.into_iter().flat_map(flatten).collect(), Self::TRUE, Self::Any)
    }

    fn join(mut parts: Vec<Self>, decisive: Self, whole: fn(Vec<Self>) -> Self) -> Self {
        parts.sort();
        parts.dedup();
        let all = parts.clone();
        parts.retain(|part| !all.iter().any(|other| other != part && other.absorbs(part)));
        match parts.len() {
            _ if parts.contains(&decisive) => decisive,
            1 => parts.remove(0),
            _ => whole(parts),
        }
    }

    /// Whether `other` adds nothing beside it, as `any(a, b, c)` does not in an `all` with `any(a, b)`.
    fn absorbs(&self, other: &Self) -> bool {
        let absorbing = match (self, other) {
            (Self::All(absorbing), Self::All(_)) | (Self::Any(absorbing), Self::Any(_)) => {
                &absorbing[..]
            }
            _ => std::slice::from_ref(self),
        };
        let (Self::All(parts) | Self::Any(parts)) = other else { return false };
        absorbing.iter().all(|part| matches!(part, Self::Feature(_)) && parts.contains(part))
    }

    pub fn not(self) -> Self {
        match self {
            Self::Other => Self::Other,
            Self::Not(inner) => *inner,
            _ if self == Self::TRUE => Self::FALSE,
            _ if self == Self::FALSE => Self::TRUE,
            _ => Self::Not(Box::new(self)),
        }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    /// What it comes to for each truth of its [`Other`](Self::Other) parts. Taking them all makes
    /// the sets the same on every platform.
    pub fn readings(&self) -> Vec<Self> {
        let (parts, start, join): (_, _, fn([Self; 2]) -> Self) = match self {
            Self::Feature(_) => return vec![self.clone()],
            Self::Other => return vec![Self::TRUE, Self::FALSE],
            Self::Not(inner) => return inner.readings().into_iter().map(Self::not).collect(),
            Self::All(parts) => (parts, Self::TRUE, Self::all),
            Self::Any(parts) => (parts, Self::FALSE, Self::any),
        };
        parts.iter().fold(vec![start], |so_far, part| {
            let mut readings = Vec::new();
            for reading in part.readings() {
                readings.extend(so_far.iter().map(|other| join([other.clone(), reading.clone()])));
            }
            readings.sort();
            readings.dedup();
            readings.truncate(MOST_READINGS);
            readings
        })
    }

    /// The predicate, or what it negates, if that says more than one feature does.
    pub fn compound(self) -> Option<Self> {
        match self {
            Self::Not(inner) => inner.compound(),
            Self::All(ref parts) | Self::Any(ref parts) if !parts.is_empty() => Some(self),
            _ => None,
        }
    }

    /// Some features that are on wherever it holds.
    pub fn required(&self) -> Vec<usize> {
        match self {
            Self::Feature(feature) => vec![*feature],
            Self::All(parts) => parts.iter().flat_map(Self::required).collect(),
            _ => Vec::new(),
        }
    }

    pub fn has_negation(&self) -> bool {
        match self {
            Self::Feature(_) | Self::Other => false,
            Self::Not(_) => true,
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::has_negation),
        }
    }

    /// The same over a model whose first parameters are the features. It must be a reading.
    pub fn condition(&self) -> Condition {
        match self {
            Self::Feature(feature) => Condition::is(*feature, ON),
            Self::Other => unreachable!("a reading has only features"),
            Self::Not(inner) => !inner.condition(),
            Self::All(parts) => Condition::all(parts.iter().map(Self::condition)),
            Self::Any(parts) => Condition::any(parts.iter().map(Self::condition)),
        }
    }
}
