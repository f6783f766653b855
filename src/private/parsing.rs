//! Turns a string into an argument's type, by the best means that the type has.
//!
//! A method call tries each type along a chain of `Deref`s, and skips one whose bounds do not hold.
//! None of these panics, as that would pass a row that should.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Deref;
use std::str::FromStr;

use super::Failed;

pub fn parser<T>() -> WithReason<T> {
    WithReason(WithoutReason(Converted(PhantomData)))
}

pub struct WithReason<T>(WithoutReason<T>);
pub struct WithoutReason<T>(Converted<T>);
/// For a type without `FromStr`, such as `Cow<str>` or an alias of `&str`.
pub struct Converted<T>(PhantomData<T>);

impl<T: FromStr<Err: Debug>> WithReason<T> {
    pub fn parse(&self, text: &str, parameter: &str) -> Result<T, Failed> {
        text.parse().map_err(|error| report(text, parameter, &format!(": {error:?}")))
    }
}

impl<T: FromStr> WithoutReason<T> {
    pub fn parse(&self, text: &str, parameter: &str) -> Result<T, Failed> {
        text.parse().map_err(|_| report(text, parameter, ""))
    }
}

impl<T: From<&'static str>> Converted<T> {
    pub fn parse(&self, text: &'static str, _: &str) -> Result<T, Failed> {
        Ok(text.into())
    }
}

impl<T> Deref for WithReason<T> {
    type Target = WithoutReason<T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> Deref for WithoutReason<T> {
    type Target = Converted<T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

fn report(text: &str, parameter: &str, reason: &str) -> Failed {
    eprintln!("`{parameter}` cannot be parsed from {text:?}{reason}");
    Failed
}
