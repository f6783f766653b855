//! A command with places for a row's values.

use std::process::Command;

use pairwise_core::Model;
use pairwise_core::internal::did_you_mean;

use crate::input::ModelFile;
use crate::message::{Failure, Message};

const BRACES: &str = "write `{{` and `}}` for braces that are part of the command";

pub struct Template {
    /// The program, then its arguments.
    words: Vec<Vec<Piece>>,
    /// The environment variable of each parameter.
    variables: Vec<String>,
}

enum Piece {
    Text(char),
    Value(usize),
}

impl Template {
    pub fn new(words: &[String], file: &ModelFile) -> Result<Self, Failure> {
        let words = words.iter().map(|word| pieces(word, file)).collect::<Result<_, _>>()?;
        Ok(Self { words, variables: variables(&file.model)? })
    }

    /// The command for a row with these values.
    pub fn command(&self, values: &[impl AsRef<str>]) -> Command {
        let fill = |pieces: &Vec<Piece>| {
            let mut word = String::new();
            for piece in pieces {
                match *piece {
                    Piece::Text(character) => word.push(character),
                    Piece::Value(parameter) => word.push_str(values[parameter].as_ref()),
                }
            }
            word
        };
        let mut command = Command::new(fill(&self.words[0]));
        command.args(self.words[1..].iter().map(fill));
        command.envs(self.variables.iter().zip(values.iter().map(AsRef::as_ref)));
        command
    }
}

fn pieces(word: &str, file: &ModelFile) -> Result<Vec<Piece>, Message> {
    let (mut pieces, mut rest) = (Vec::new(), word.chars());
    while let Some(character) = rest.next() {
        pieces.push(match character {
            '{' | '}' if rest.as_str().starts_with(character) => {
                rest.next();
                Piece::Text(character)
            }
            '{' if rest.as_str().contains('}') => {
                let name: String = rest.by_ref().take_while(|&next| next != '}').collect();
                Piece::Value(parameter(&name, file)?)
            }
            '{' | '}' => {
                return Err(Message::new(format!("`{word}` has a lone `{character}`")).help(BRACES));
            }
            _ => Piece::Text(character),
        });
    }
    Ok(pieces)
}

fn parameter(name: &str, file: &ModelFile) -> Result<usize, Message> {
    let names = || file.model.parameters.iter().map(|parameter| parameter.name.as_str());
    let is_alike = |known: &str| {
        known == name || !file.options.case_sensitive && known.to_lowercase() == name.to_lowercase()
    };
    names().position(is_alike).ok_or_else(|| {
        let hint = did_you_mean(name, names());
        Message::new(format!("`{{{name}}}` in the command names no parameter{hint}")).help(BRACES)
    })
}

/// The prefix keeps a parameter such as `Path` or `OS` from replacing a variable of the system's.
fn variables(model: &Model) -> Result<Vec<String>, Failure> {
    let mut variables = Vec::new();
    for parameter in &model.parameters {
        let name = parameter.name.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "_");
        let variable = format!("ROW_{name}");
        if let Some(other) = variables.iter().position(|other| *other == variable) {
            let (first, second) = (&model.parameters[other].name, &parameter.name);
            let text = format!("`{first}` and `{second}` would both be `{variable}`; rename one");
            return Err(text.into());
        }
        variables.push(variable);
    }
    Ok(variables)
}
