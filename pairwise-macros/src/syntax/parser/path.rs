//! Whatever begins with a path: names, calls, structs and macros.

use std::mem;

use syn::Result;

use super::{Parser, Precedence};
use crate::syntax::{Expr, Node, Path, TokenKind};

impl Parser<'_> {
    /// A path, and the arguments, fields or macro input after it.
    pub(super) fn named(&mut self) -> Result<Node> {
        let start = self.position;
        let path = self.path()?;
        Ok(match self.text() {
            "!" if self.kind_at(self.position + 1) == Some(TokenKind::Open) => {
                self.position += 1;
                match path.name() {
                    "matches" => self.nested(|parser| parser.delimited(Self::matches))?,
                    "vec" => {
                        self.attempt(Self::items).map_or_else(|| self.opaque(start), Node::List)
                    }
                    _ => self.opaque(start),
                }
            }
            "(" => Node::Call(path, self.items()?),
            "{" if self.allows_struct => {
                let brace = self.position;
                let fields = self.attempt(|parser| parser.nested(|p| p.delimited(Self::fields)));
                let fields = fields.unwrap_or_else(|| {
                    let unread = self.opaque(brace);
                    vec![("..".to_owned(), self.finish(brace, unread))]
                });
                Node::Struct(path, fields)
            }
            "@" if self.is_in_pattern && path.len() == 1 => {
                self.position += 1;
                let pattern = self.nested(|parser| parser.binary(Precedence::Range))?;
                Node::Binding(path[0].clone(), Box::new(pattern))
            }
            _ => Node::Path(path),
        })
    }

    /// Parses something if it is within the subset, and otherwise stays where it was.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let before = *self;
        parse(self).inspect_err(|_| *self = before).ok()
    }

    fn fields(&mut self) -> Result<Vec<(String, Expr)>> {
        let mut fields: Vec<(String, Expr)> = Vec::new();
        while self.kind() != Some(TokenKind::Close) {
            let first = self.text();
            let has_name = self.source.tokens[self.position + 1].text == ":";
            self.position += if has_name { 2 } else { 0 };
            let value = self.binary(Precedence::Implies)?;
            let name = value.word().filter(|_| !has_name).unwrap_or(first).to_owned();
            fields.insert(fields.partition_point(|(other, _)| *other < name), (name, value));
            if !self.eat(",") {
                break;
            }
        }
        Ok(fields)
    }

    fn path(&mut self) -> Result<Path> {
        let (start, mut segments) = (self.position, Vec::new());
        self.eat("::");
        loop {
            if self.kind() != Some(TokenKind::Word) {
                return Err(self.expected("a name"));
            }
            let mut segment = self.text().to_owned();
            self.position += 1;
            let mut continues = self.eat("::");
            if (continues || segment.starts_with(char::is_uppercase))
                && let Some(end) = self.generic_arguments_end()
            {
                let arguments = self.source.tokens[self.position..end].iter();
                segment.extend(arguments.map(|token| token.text.as_str()));
                self.position = end;
                continues = self.eat("::");
            }
            segments.push(segment);
            if !continues {
                return Ok(Path { segments, at: start..self.position });
            }
        }
    }

    /// The end of the `<..>` that begins here, unless this `<` is a comparison.
    fn generic_arguments_end(&self) -> Option<usize> {
        let (mut angles, mut brackets) = (0usize, 0usize);
        for (index, token) in self.source.tokens.iter().enumerate().skip(self.position).take(256) {
            match (token.kind, token.text.as_str()) {
                (_, "<") => angles += 1,
                _ if angles == 0 => return None,
                (_, ">" | ">>") => angles = angles.checked_sub(token.text.len())?,
                (_, "&&" | "||" | "=>" | "==" | "!=" | "{") => return None,
                (TokenKind::Open, _) => brackets += 1,
                (TokenKind::Close, _) => brackets = brackets.checked_sub(1)?,
                _ => {}
            }
            if angles == 0 {
                return (brackets == 0).then_some(index + 1);
            }
        }
        None
    }

    fn matches(&mut self) -> Result<Node> {
        let subject = self.binary(Precedence::Or)?;
        if !self.eat(",") {
            return Err(self.expected("`,` and a pattern"));
        }
        self.eat("|");
        let was_in_pattern = mem::replace(&mut self.is_in_pattern, true);
        let pattern = self.binary(Precedence::Alternative)?;
        self.is_in_pattern = was_in_pattern;
        let guard = if self.eat("if") { Some(self.binary(Precedence::Implies)?) } else { None };
        self.eat(",");
        Ok(Node::Matches(Box::new(subject), Box::new(pattern), guard.map(Box::new)))
    }
}
