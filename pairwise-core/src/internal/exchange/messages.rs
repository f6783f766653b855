//! What a test tells the command.

use std::fmt;

use super::description::{Description, ValueId};
use super::wire::{Wire, wire};

/// One thing that a test says of its function.
///
/// [`DESCRIBE`](super::DESCRIBE) sends only the first. [`ROWS`](super::ROWS) sends all four in turn,
/// but only the last two if it was [given its rows](super::Order::Rows).
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Message {
    /// This is the function.
    Described { description: Description },
    /// These are the rows that the test is going to run.
    Chose { rows: Vec<Vec<ValueId>> },
    /// A row is about to run. If it never ends, the process died or hung meanwhile.
    Started { row: Vec<ValueId> },
    /// A row has run.
    Ended { row: Vec<ValueId>, ending: RowEnding },
}
wire!(enum Message {
    Described { description },
    Chose { rows },
    Started { row },
    Ended { row, ending },
});

/// How a row ended, beside what was expected of it.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum RowEnding {
    /// It returned, or panicked as it should.
    Passed,
    /// It returned an error, which has been printed.
    ReturnedError,
    /// It panicked, and should not have.
    Panicked { panic: Panic },
    /// It should have panicked.
    DidNotPanic,
    /// Its panic's message lacks the expected text.
    WrongPanic { expected: String, panic: Panic },
}
wire!(enum RowEnding {
    Passed {},
    ReturnedError {},
    Panicked { panic },
    DidNotPanic {},
    WrongPanic { expected, panic },
});

/// A row's panic.
#[derive(Clone, Debug, PartialEq)]
pub struct Panic {
    /// `file:line:column`, unless it began on another thread or the tests replaced the panic hook.
    pub location: Option<String>,
    /// Its text.
    pub message: String,
}
wire!(struct Panic { location, message });

impl fmt::Display for RowEnding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Passed => write!(f, "it passed"),
            Self::ReturnedError => write!(f, "it returned the error that is printed above"),
            Self::Panicked { panic } => write!(f, "it panicked: {}", panic.message),
            Self::DidNotPanic => write!(f, "it did not panic, and should have"),
            Self::WrongPanic { expected, panic } => {
                write!(f, "its panic lacks {expected:?}: {}", panic.message)
            }
        }
    }
}

#[cfg(feature = "run-time")]
impl RowEnding {
    /// The ending as the search for causes takes it.
    pub fn result(&self) -> Result<(), crate::Symptom> {
        let (place, message) = match self {
            Self::Passed => return Ok(()),
            Self::Panicked { panic: Panic { location: Some(place), message } } => {
                (place.clone(), format!("{place}: {message}"))
            }
            Self::Panicked { panic } => (String::new(), panic.message.clone()),
            Self::ReturnedError => (self.to_string(), "it returned an error".to_owned()),
            Self::DidNotPanic => (self.to_string(), self.to_string()),
            Self::WrongPanic { panic, .. } => {
                (panic.location.clone().unwrap_or_default(), self.to_string())
            }
        };
        Err(crate::Symptom::new(place, message))
    }
}
