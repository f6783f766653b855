//! Turns the engine's diagnostics into errors on the user's tokens.

use std::fmt::Write;

use pairwise_core::{Diagnostic, Kind, Model, Place, Strength, internal};

use crate::bind::Spec;
use crate::environment::STRENGTH;
use crate::error::{Site, abridged};
use crate::syntax::Phrase;

const MOST_QUOTED: usize = 20;

pub struct Blamer<'a> {
    pub spec: &'a Spec,
    pub model: &'a Model,
    /// The strength in use, if the environment raised it.
    pub raised: Option<Strength>,
}

impl Blamer<'_> {
    pub fn error(&self, diagnostic: &Diagnostic) -> syn::Error {
        let mut message = internal::message(diagnostic);
        if let (Kind::TooManyRows | Kind::Limit, Some(strength)) = (diagnostic.kind, self.raised) {
            _ = write!(message, " (`{STRENGTH}` is {strength})");
        }
        // An error has one span, so the other constraints at fault go in the message.
        let mut quoted = diagnostic.places.iter().filter_map(|place| self.quote(place));
        let mut rules: Vec<String> = quoted.by_ref().take(MOST_QUOTED).collect();
        rules.extend(quoted.next().map(|_| "...".to_owned()));
        if diagnostic.places.len() > 1 && !rules.is_empty() {
            _ = write!(message, ":\n  {}", rules.join("\n  "));
        }
        let place = diagnostic.places.first();
        match (&self.spec.model_file, place.and_then(|place| self.model.origin(place))) {
            (Some(source), Some(bytes)) => source.file.error(Some(bytes), &message),
            _ => place
                .and_then(|place| self.site(place))
                .unwrap_or_else(|| self.whole(diagnostic.kind))
                .error(message),
        }
    }

    pub fn constraint_text(&self, index: usize) -> String {
        self.quote(&Place::Constraint(index)).unwrap_or_default()
    }

    /// The text of a constraint.
    pub fn quote(&self, place: &Place) -> Option<String> {
        let Place::Constraint(index) = place else { return None };
        if let Some(phrase) = self.constraint(*index) {
            return Some(abridged(&phrase.spelling(), 200));
        }
        let (file, bytes) = (&self.spec.model_file.as_ref()?.file, self.model.origin(place)?);
        let words: Vec<&str> = file.text.get(bytes.clone())?.split_whitespace().collect();
        Some(format!("{}: {}", file.position(bytes.start), abridged(&words.join(" "), 200)))
    }

    fn constraint(&self, index: usize) -> Option<&Phrase> {
        self.in_attribute(&self.spec.rules.constraints, |file| file.constraints.len(), index)
    }

    fn site(&self, place: &Place) -> Option<Site> {
        let Spec { parameters, rules, .. } = self.spec;
        Some(match *place {
            Place::Parameter(parameter) => parameters.get(parameter)?.site,
            Place::Value(parameter, value) => parameters.get(parameter)?.values.get(value)?.site(),
            Place::Constraint(index) => self.constraint(index)?.source.site,
            Place::Group(index) => {
                self.in_attribute(&rules.groups, |file| file.groups.len(), index)?.site
            }
            Place::Submodel(index) => {
                self.in_attribute(&rules.submodels, |file| file.submodels.len(), index)?.site
            }
            Place::Required(index) => {
                self.in_attribute(&rules.includes, |file| file.required.len(), index)?.site
            }
            Place::Outcome(index) => {
                self.in_attribute(&rules.outcomes, |file| file.outcomes.len(), index)?
                    .condition
                    .source
                    .site
            }
            _ => return None,
        })
    }

    /// Where to point when a diagnostic is about the whole model.
    fn whole(&self, kind: Kind) -> Site {
        let settings = &self.spec.settings;
        let max_tests = settings.max_tests.as_ref().filter(|_| kind == Kind::TooManyRows);
        let strength =
            settings.strength.as_ref().filter(|_| matches!(kind, Kind::TooManyRows | Kind::Limit));
        let site = max_tests.map(|setting| setting.site).or(strength.map(|setting| setting.site));
        let rows = settings.rows.as_ref().filter(|_| kind == Kind::RowCount);
        let site = rows.map(|setting| setting.site).or(site);
        let strategy = settings.strategy.as_ref().map(|setting| setting.site);
        site.or(strategy).unwrap_or_else(|| self.spec.function.signature.ident.span().into())
    }

    /// The attribute's rule at an index into the model's list, in which a file's rules come first.
    fn in_attribute<'l, T>(
        &self,
        listed: &'l [T],
        count: fn(&Model) -> usize,
        index: usize,
    ) -> Option<&'l T> {
        listed.get(
            index
                .checked_sub(self.spec.model_file.as_ref().map_or(0, |file| count(&file.model)))?,
        )
    }
}
