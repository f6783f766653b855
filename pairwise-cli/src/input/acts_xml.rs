//! The XML that ACTS's window saves, translated into ACTS's text format and into rows.

use std::rc::Rc;

use crate::message::{Failure, Message};
use crate::source::{Position, Source, Translation};
use crate::xml::{self, Element};

pub const ROOT: &str = "System";

pub struct System<'s> {
    source: &'s Rc<Source>,
    root: Element,
}

impl<'s> System<'s> {
    pub fn parse(source: &'s Rc<Source>) -> Result<Self, Failure> {
        let root = xml::parse(&source.text).map_err(|fault| {
            let message = Message::new(format!("this is not well-formed XML: {}", fault.reason));
            message.at([source.mark(fault.offset..fault.offset)])
        })?;
        let system = Self { source, root };
        if !system.root.name.eq_ignore_ascii_case(ROOT) {
            return Err(super::foreign::error(source, system.root.tag).into());
        }
        Ok(system)
    }

    /// The model. The saved test set is ACTS's own output, and the default relation is the strength
    /// that it was built at, so neither is part of it.
    pub fn model(&self) -> Result<Rc<Source>, Failure> {
        let mut text = Translation::default();
        text.push(self.position(&self.root), "[Parameter]\n");
        for parameter in self.list("Parameters", "Parameter") {
            self.declare(parameter, &mut text)?;
        }
        text.text.push_str("[Relation]\n");
        for relation in self.list("Relations", "Relation").filter(|relation| !is_default(relation))
        {
            let names = relation.all("Parameter").map(|parameter| self.name(parameter));
            let names = names.collect::<Result<Vec<_>, _>>()?.join(", ");
            let strength = one_line(self.attribute(relation, "Strength")?);
            text.push(self.position(relation), &format!("R : ({names}, {strength})\n"));
        }
        text.text.push_str("[Constraint]\n");
        for constraint in self.list("Constraints", "Constraint") {
            let rule = one_line(self.attribute(constraint, "text")?);
            // In brackets it cannot be taken for a comment or a section.
            let rule = if rule.starts_with(['-', '[']) { format!("({rule})") } else { rule };
            text.push(self.position(constraint), &(rule + "\n"));
        }
        Ok(text.finish(&self.source.name))
    }

    /// A warning if ACTS last built the suite at a strength above the usual one.
    pub fn higher_strength(&self) -> Option<Message> {
        let relation = self.list("Relations", "Relation").find(|relation| is_default(relation))?;
        let strength = relation
            .attribute("Strength")?
            .parse::<usize>()
            .ok()
            .filter(|&strength| strength > 2)?;
        let message =
            format!("ACTS last used strength {strength}; here `-t` sets it, and is 2 by default");
        Some(Message::new(message).in_place(self.position(relation).in_file(&self.source.name)))
    }

    /// The saved test set, as comma-separated rows under a header.
    pub fn rows(&self) -> Result<Rc<Source>, Failure> {
        let cases: Vec<&Element> = self.list("Testset", "Testcase").collect();
        let (Some(header), Some(_)) = (self.root.all("Header").next(), cases.first()) else {
            return Err(self.fault(&self.root, "this file holds no test set"));
        };
        let width = header.all("Value").count();
        let mut text = Translation::default();
        for line in [header].into_iter().chain(cases) {
            // The first column, which has no heading, numbers the rows. Some programs leave it out.
            let padding = (line.all("Value").count() + 1 == width).then(String::new);
            let cells = line.all("Value").map(|value| quoted(&value.text));
            let cells: Vec<String> = padding.into_iter().chain(cells).collect();
            text.push(self.position(line), &(cells.join(",") + "\n"));
        }
        Ok(text.finish(&self.source.name))
    }

    /// Adds `Name (type) : a, [base] ; invalid`.
    fn declare(&self, parameter: &Element, text: &mut Translation) -> Result<(), Failure> {
        let kind = match self.attribute(parameter, "type")? {
            "0" | "3" => "int",
            "1" => "enum",
            "2" => "boolean",
            _ => return Err(self.fault(parameter, "ACTS's types are 0, 1, 2 and 3")),
        };
        text.push(self.position(parameter), &format!("{} ({kind}) : ", self.name(parameter)?));
        let items = |list| parameter.all(list).flat_map(|list| &list.children);
        for (list, end) in [("values", ";"), ("invalidValues", "\n")] {
            // ACTS writes an empty element for an empty list, but an empty valid value is a value.
            for value in items(list).filter(|value| list == "values" || !value.text.is_empty()) {
                if value.text.trim().contains(['\n', '\r']) {
                    return Err(self.fault(value, "a value cannot have a line break"));
                }
                let is_base = !value.text.is_empty()
                    && items("basechoices").any(|base| base.text == value.text);
                let name = quoted(&value.text);
                text.push(
                    self.position(value),
                    &if is_base { format!("[{name}],") } else { name + "," },
                );
            }
            text.text.push_str(end);
        }
        Ok(())
    }

    fn list<'e>(&'e self, plural: &'e str, name: &'e str) -> impl Iterator<Item = &'e Element> {
        self.root.all(plural).flat_map(move |list| list.all(name))
    }

    fn name<'e>(&self, parameter: &'e Element) -> Result<&'e str, Failure> {
        let name = self.attribute(parameter, "name")?.trim();
        if name.is_empty() || name.starts_with("--") || name.contains([':', '\n', '\r']) {
            return Err(
                self.fault(parameter, "a name cannot be empty, start with `--` or hold a `:`")
            );
        }
        Ok(name)
    }

    fn attribute<'e>(&self, element: &'e Element, name: &str) -> Result<&'e str, Failure> {
        let missing =
            || self.fault(element, &format!("`<{}>` needs the attribute `{name}`", element.name));
        element.attribute(name).ok_or_else(missing)
    }

    fn position(&self, element: &Element) -> Position {
        Position::Line(self.source.line_of(element.tag.start))
    }

    fn fault(&self, element: &Element, text: &str) -> Failure {
        Message::new(text).at([self.source.mark(element.tag.clone())]).into()
    }
}

fn is_default(relation: &Element) -> bool {
    relation.attribute("Default").is_some_and(|truth| truth.eq_ignore_ascii_case("true"))
}

fn one_line(text: &str) -> String {
    text.trim().replace(['\n', '\r'], " ")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.trim().replace('"', "\"\""))
}
