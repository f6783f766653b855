//! Whatever begins with a path: names, calls, structs and macros.

use syn::Result;

use super::{Parser, Precedence};
use crate::syntax::{Node, TokenKind};

impl Parser<'_> {
    /// A path, and the arguments, fields or macro input after it.
    pub(super) fn named(&mut self) -> Result<Node> {
        let start = self.position;
        let path = self.path()?;
        Ok(match self.text() {
            "!" if self.kind_at(self.position + 1) == Some(TokenKind::Open) => {
                self.position += 1;
                if path.last().is_some_and(|name| name == "matches") {
                    self.nested(|parser| parser.delimited(Self::matches))?
                } else {
                    self.opaque(start)
                }
            }
            "(" => Node::Call(path, self.items()?),
            "{" if self.allows_struct => {
                let fields = self.position..self.group_end();
                self.position = fields.end;
                Node::Struct(path, self.source.spelling(&fields))
            }
            _ => Node::Path(path),
        })
    }

    fn path(&mut self) -> Result<Vec<String>> {
        let mut path = Vec::new();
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
            path.push(segment);
            if !continues {
                return Ok(path);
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
        let pattern = self.binary(Precedence::Alternative)?;
        let guard = if self.eat("if") { Some(self.binary(Precedence::Implies)?) } else { None };
        self.eat(",");
        Ok(Node::Matches(Box::new(subject), Box::new(pattern), guard.map(Box::new)))
    }
}
