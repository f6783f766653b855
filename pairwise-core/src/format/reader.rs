//! A model under construction, with what both syntaxes share: names, limits, origins and errors.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::ReadOptions;
use super::text::{Piece, fold, names_of, quote};
use crate::error::UnknownName;
use crate::{
    Diagnostic, Error, Group, Kind, Model, Parameter, Place, RequiredRow, Strength, Value, limits,
};

/// More errors than this are not read by anyone, and each suggestion costs a search.
const MOST_ERRORS: usize = 20;

/// The memory that a model may take. A short text can ask for much: `<Other>` copies every value
/// of a parameter, and `[A] < 5000` lists 5,000.
const MOST_BYTES: usize = 512 << 20;

pub(super) struct Reader<'t> {
    pub source: Piece<'t>,
    pub options: ReadOptions,
    pub model: Model,
    /// For each parameter, whether its values are text even if they look like numbers.
    pub is_text: Vec<bool>,
    indices: HashMap<String, usize>,
    errors: Vec<Diagnostic>,
    /// The objections so far, if they are only to be warned of, as PICT has none.
    pub warnings: Option<Vec<Diagnostic>>,
    bytes: usize,
}

/// A parameter as a file declares it.
pub(super) struct Declaration<'t> {
    pub parameter: Parameter,
    pub name: Piece<'t>,
    pub is_text: bool,
    value_origins: Vec<Range<usize>>,
    /// For each name, the index of the first value that has it.
    indices: HashMap<String, usize>,
}

impl<'t> Declaration<'t> {
    pub fn new(name: String, origin: Piece<'t>) -> Self {
        let parameter = Parameter::new(name, Vec::<Value>::new());
        Self {
            parameter,
            name: origin,
            is_text: false,
            value_origins: Vec::new(),
            indices: HashMap::new(),
        }
    }

    pub fn too_many_values(&self) -> Diagnostic {
        let name = quote(&self.parameter.name);
        self.name
            .error(Kind::Limit, format!("{name} has over the limit of {} values", limits::VALUES))
    }
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, options: &ReadOptions) -> Self {
        Self {
            source: Piece::whole(text),
            options: options.clone(),
            model: Model::new(),
            is_text: Vec::new(),
            indices: HashMap::new(),
            errors: Vec::new(),
            warnings: None,
            bytes: 0,
        }
    }

    pub fn finish(mut self, outcome: Result<(), Diagnostic>) -> Result<Model, Error> {
        self.errors.extend(outcome.err());
        if self.errors.is_empty() && self.model.parameters.is_empty() {
            let message = "the model has no parameters; write a line such as `OS: Linux, macOS`";
            self.errors.push(self.source.before(0).error(Kind::Model, message));
        }
        Error::from_any(self.errors)?;
        Ok(self.model)
    }

    /// Keeps the error of one line or rule, and fails only when reading should stop.
    pub fn recover(&mut self, outcome: Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        match outcome {
            Err(error)
                if !matches!(error.kind, Kind::Limit | Kind::Separator)
                    && self.errors.len() + 1 < MOST_ERRORS =>
            {
                self.errors.push(error);
                Ok(())
            }
            _ => outcome,
        }
    }

    /// Fails on what has a meaning in PICT, but is unlikely to be meant so.
    pub fn object(&mut self, objection: Diagnostic) -> Result<(), Diagnostic> {
        let Some(warnings) = &mut self.warnings else { return Err(objection) };
        if warnings.len() < MOST_ERRORS
            && warnings.last().is_none_or(|last| last.places != objection.places)
        {
            warnings.push(objection);
        }
        Ok(())
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Counts memory that the model is about to take, and fails at `cause` once it is over the limit.
    pub fn spend(&mut self, bytes: usize, cause: Piece) -> Result<(), Diagnostic> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes <= MOST_BYTES {
            return Ok(());
        }
        let message = format!("the model expands to over the limit of {} MiB", MOST_BYTES >> 20);
        Err(cause.error(Kind::Limit, message))
    }

    pub fn fold(&self, name: &str) -> String {
        fold(name, self.options.case_sensitive)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(&self.fold(name)).copied()
    }

    pub fn parameter(&self, name: &str, origin: Piece) -> Result<usize, Diagnostic> {
        self.find(name).ok_or_else(|| {
            let names = self.model.parameters.iter().map(|parameter| parameter.name.as_str());
            origin.error(Kind::Constraint, UnknownName::parameter(name, names).to_string())
        })
    }

    /// The parameters that a list names.
    pub fn parameters(&self, list: Piece, separator: char) -> Result<Vec<usize>, Diagnostic> {
        let mut parameters = Vec::new();
        for &name in &list.split(separator) {
            parameters.push(self.parameter(name.text, name)?);
        }
        Ok(parameters)
    }

    /// A value that is listed twice is one value with both weights: no row could tell them apart.
    pub fn add_value(
        &mut self,
        declaration: &mut Declaration,
        value: Value,
        origin: Piece,
    ) -> Result<(), Diagnostic> {
        if declaration.value_origins.len() == limits::VALUES {
            return Err(declaration.too_many_values());
        }
        // Each name is kept twice, and has a record and an origin.
        for name in &names_of(&value) {
            self.spend(2 * name.len() + 256, origin)?;
        }
        let values = &mut declaration.parameter.values;
        let first = *declaration.indices.entry(value.name.clone()).or_insert(values.len());
        if let Some(same) = values.get_mut(first)
            && (same.is_invalid, &same.aliases) == (value.is_invalid, &value.aliases)
        {
            same.weight = same.weight.saturating_add(value.weight);
            same.is_base |= value.is_base;
            return Ok(());
        }
        values.push(value);
        declaration.value_origins.push(origin.range());
        Ok(())
    }

    pub fn add_parameter(&mut self, declaration: Declaration) -> Result<(), Diagnostic> {
        let Declaration { parameter, name, value_origins, is_text, .. } = declaration;
        let index = self.model.parameters.len();
        if index == limits::PARAMETERS {
            let message = format!("the model has over the limit of {index} parameters");
            return Err(name.error(Kind::Limit, message));
        }
        if let Some(first) = self.find(&parameter.name) {
            let message = format!("the parameter {} is declared twice", quote(&parameter.name));
            let first = self.model.origins[&Place::Parameter(first)].clone();
            return Err(name.error(Kind::Model, message).at(Place::Text(first)));
        }
        if parameter.values.iter().all(|value| value.is_invalid) {
            let message = format!("{} has no valid value", quote(&parameter.name));
            return Err(name.error(Kind::Model, message));
        }
        self.indices.insert(self.fold(&parameter.name), index);
        self.model.origins.insert(Place::Parameter(index), name.range());
        for (value, origin) in value_origins.into_iter().enumerate() {
            self.model.origins.insert(Place::Value(index, value), origin);
        }
        self.model.parameters.push(parameter);
        self.is_text.push(is_text);
        Ok(())
    }

    pub fn add_group(&mut self, group: Group, origin: Range<usize>) {
        self.model.origins.insert(Place::Group(self.model.groups.len()), origin);
        self.model.groups.push(group);
    }

    pub fn add_required(&mut self, row: RequiredRow, origin: Range<usize>) {
        self.model.origins.insert(Place::Required(self.model.required.len()), origin);
        self.model.required.push(row);
    }

    pub fn add_submodel(&mut self, submodel: Group, origin: Range<usize>) {
        self.model.origins.insert(Place::Submodel(self.model.submodels.len()), origin);
        self.model.submodels.push(submodel);
    }
}

/// A group of the parameters, each once.
pub(super) fn group(mut parameters: Vec<usize>, strength: Option<Strength>) -> Group {
    let mut seen = HashSet::new();
    parameters.retain(|&parameter| seen.insert(parameter));
    Group { parameters, strength }
}

pub(super) fn strength(text: Piece) -> Result<Strength, Diagnostic> {
    text.text.parse().map_err(|_| {
        let message = format!("{} is not a strength; write 1 to 6, or `all`", quote(text.text));
        text.error(Kind::Model, message)
    })
}
