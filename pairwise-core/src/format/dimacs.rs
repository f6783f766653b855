//! DIMACS CNF, in which feature models and Kconfig spaces are exchanged.
//!
//! Each variable is a parameter with the values `0` and `1`. A comment `c 7 NAME` names one, and
//! `c p show 1 2 7 0` lists those to combine.

use std::collections::HashMap;

use super::text::{Piece, quote};
use crate::{Choice, Condition, Diagnostic, Kind, Model, Parameter, Place, Strength, limits};

/// Whether the first line that is not a comment is a header, or the clause of a file without one.
pub(super) fn is_dimacs(text: Piece) -> bool {
    let first = text.lines().find(|line| !is_comment(*line));
    first.is_some_and(|line| {
        let mut words = line.text.split_whitespace();
        let is_header = words.clone().take(2).eq(["p", "cnf"]) && !line.text.contains(':');
        is_header || line.text.ends_with(" 0") && words.all(|word| word.parse::<i64>().is_ok())
    })
}

fn is_comment(line: Piece) -> bool {
    line.text.starts_with('c')
}

fn words(line: Piece<'_>) -> impl Iterator<Item = Piece<'_>> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let end = rest.text.find(char::is_whitespace).unwrap_or(rest.text.len());
        let word = rest.before(end);
        rest = rest.after(end).trim();
        (end > 0).then_some(word)
    })
}

pub(super) fn read(text: Piece, model: &mut Model) -> Result<(), Diagnostic> {
    // SATLIB's files end in a line `%`, and then a stray `0`.
    let lines = || text.lines().take_while(|line| line.text != "%");
    let mut statements = lines().filter(|line| !is_comment(*line));
    let header = statements.next().unwrap_or(text);
    let counts @ Header { variables, clauses } = read_header(header)?;
    for index in 0..variables {
        model.parameters.push(Parameter::new((index + 1).to_string(), ["0", "1"]));
        model.origins.insert(Place::Parameter(index), header.range());
    }
    read_comments(lines().filter(|line| is_comment(*line)), &counts, model)?;

    let (mut cells, mut start) = (Vec::new(), None);
    let mut words = statements.flat_map(words).peekable();
    while let Some(word) = words.next() {
        let first = *start.get_or_insert(word.start);
        if let Some(cell) = literal(word, variables)? {
            cells.push(cell);
            // The end of the file ends a clause too. One that was cut short has too few clauses.
            if words.peek().is_some() {
                continue;
            }
        }
        if model.constraints.len() == clauses {
            let message = format!("the header promises {clauses} clauses, and this is one more");
            return Err(text.slice(first..word.end()).error(Kind::Constraint, message));
        }
        model.origins.insert(Place::Constraint(model.constraints.len()), first..word.end());
        model.constraints.push(Condition::Clause(cells.clone()));
        cells.clear();
        start = None;
    }
    if model.constraints.len() < clauses {
        let found = model.constraints.len();
        let message = format!("the header promises {clauses} clauses, and the file has {found}");
        return Err(header.error(Kind::Model, message));
    }
    Ok(())
}

struct Header {
    variables: usize,
    clauses: usize,
}

fn read_header(header: Piece) -> Result<Header, Diagnostic> {
    let expected = || header.error(Kind::Model, "expected a header such as `p cnf 20 91`");
    let words: Vec<Piece> = words(header).collect();
    let [Piece { text: "p", .. }, _, variables, clauses] = words[..] else {
        return Err(expected());
    };
    let count = |word: Piece, things: &str, limit: usize| match word.text.parse::<u128>() {
        Ok(count) if count <= limit as u128 => Ok(count as usize),
        Ok(count) => {
            let message = format!("there are {count} {things}, and the limit is {limit}");
            Err(word.error(Kind::Limit, message))
        }
        Err(_) => Err(expected()),
    };
    match count(variables, "variables", limits::PARAMETERS)? {
        0 => Err(variables.error(Kind::Model, "there are no variables")),
        variables => {
            Ok(Header { variables, clauses: count(clauses, "clauses", limits::CONSTRAINTS)? })
        }
    }
}

/// The cell that makes a literal true, or `None` for the `0` that ends a list.
fn literal(word: Piece, variables: usize) -> Result<Option<Choice>, Diagnostic> {
    let message = match word.text.parse::<i128>() {
        Ok(0) => return Ok(None),
        Ok(number) if number.unsigned_abs() <= variables as u128 => {
            return Ok(Some((number.unsigned_abs() as usize - 1, usize::from(number > 0))));
        }
        Ok(number) => {
            format!("there is no variable {}; the header says {variables}", number.unsigned_abs())
        }
        Err(_) => format!("expected a variable's number, and found {}", quote(word.text)),
    };
    Err(word.error(Kind::Constraint, message))
}

impl Header {
    /// Whether a number and a word only repeat it, as `c 3 clauses` may.
    fn says(&self, number: usize, word: &str) -> bool {
        match &*word.trim_end_matches([',', ';', '.']).to_lowercase() {
            "variables" | "vars" | "features" => number == self.variables,
            "clauses" | "constraints" => number == self.clauses,
            _ => false,
        }
    }
}

/// Takes the names, and which variables to combine. Any other comment is prose.
fn read_comments<'t>(
    comments: impl Iterator<Item = Piece<'t>>,
    header: &Header,
    model: &mut Model,
) -> Result<(), Diagnostic> {
    let variables = header.variables;
    let (mut names, mut shown) = (vec![None; variables], Vec::new());
    for comment in comments {
        let words: Vec<Piece> = words(comment).collect();
        match words[1..] {
            _ if words[0].text != "c" => {}
            // `c ind` is the older spelling, which samplers use.
            [Piece { text: "p", .. }, Piece { text: "show", .. }, ref list @ ..]
            | [Piece { text: "ind", .. }, ref list @ ..] => {
                for &word in list {
                    shown.extend(literal(word, variables)?.map(|cell| cell.0));
                }
                if shown.is_empty() {
                    return Err(comment.error(Kind::Model, "this lists no variable to combine"));
                }
            }
            // Kconfig converters write `c 7$ NAME` for a variable that they made up. Prose may
            // start with a number too, as in `c 2 were added`, so the last such comment counts.
            [number, name, ..] => {
                if let Ok(number @ 1..) = number.text.trim_end_matches('$').parse::<usize>()
                    && number <= variables
                    && !header.says(number, name.text)
                {
                    names[number - 1] = Some(comment.slice(name.start..comment.end()));
                }
            }
            _ => {}
        }
    }
    if !shown.is_empty() {
        model.parameters.iter_mut().for_each(|hidden| hidden.strength = Some(Strength::Of(0)));
        shown.into_iter().for_each(|index| model.parameters[index].strength = None);
    }
    for (index, name) in names.iter().enumerate() {
        if let Some(name) = name {
            model.parameters[index].name = name.text.to_owned();
            model.origins.insert(Place::Parameter(index), name.range());
        }
    }
    let mut owners = HashMap::new();
    for (index, parameter) in model.parameters.iter().enumerate() {
        if let Some(other) = owners.insert(parameter.name.as_str(), index) {
            let (name, numbers) = (quote(&parameter.name), (other + 1, index + 1));
            let message =
                format!("variables {} and {} are both named {name}", numbers.0, numbers.1);
            let place = names[index].or(names[other]).map_or(0..0, Piece::range);
            return Err(Diagnostic::new(Kind::Model, message).at(Place::Text(place)));
        }
    }
    Ok(())
}
