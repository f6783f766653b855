//! Conditional parameters, which have a value only in the rows where their parent has a certain one.
//!
//! In the other rows they have an *absent* value, which a constraint ties to the parent. The search
//! treats it as any other, since a row for each of the parent's values brings it along for nothing.

use super::{Choice, Condition, Model, Value};

/// How a conditional parameter depends on its parent.
pub(crate) struct Tie<'m> {
    pub(crate) parent: usize,
    /// The parent's values with which the parameter applies.
    pub(crate) values: &'m [usize],
    /// The parameter's absent value.
    pub(crate) absent: usize,
}

impl Model {
    /// Adds a parameter that applies only in rows with `parent`, a value of an earlier parameter,
    /// and returns its index. The parent may itself be conditional.
    ///
    /// In the other rows it has one more value, `n/a`, which [is absent](Value::is_absent). This
    /// also adds the constraint that says so.
    ///
    /// ```
    /// use pairwise_core::{Model, Options, generate};
    ///
    /// let mut model = Model::new();
    /// model.add_parameter("os", ["Linux", "Windows"]);
    /// model.add_parameter("codec", ["Off", "Zstd"]);
    /// model.add_conditional_parameter("level", [1, 9], model.find("codec", "Zstd")?);
    /// let suite = generate(&model, &Options::default())?;
    /// assert_eq!((suite.rows.len(), suite.combinations), (6, 10));
    /// assert!(suite.names(&model).contains(&vec!["Linux", "Off", "n/a"]));
    /// # Ok::<(), pairwise_core::Error>(())
    /// ```
    pub fn add_conditional_parameter<V: Into<Value>>(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = V>,
        (parent, value): Choice,
    ) -> usize {
        let index = self.add_parameter(name, values);
        let values = &mut self.parameters[index].values;
        let is_absent = Condition::is(index, values.len());
        values.push(Value { is_absent: true, ..Value::from("n/a") });
        self.add_constraint(Condition::is(parent, value).then_else(!is_absent.clone(), is_absent));
        index
    }

    pub(crate) fn is_absent(&self, (parameter, value): Choice) -> bool {
        self.parameters[parameter].values[value].is_absent
    }

    /// `None` unless the parameter is conditional. It is read from the constraint, which stays
    /// true when values are removed or renumbered.
    pub(crate) fn tie(&self, conditional: usize) -> Option<Tie<'_>> {
        let absent = self.parameters[conditional].values.len().checked_sub(1);
        let absent = absent.filter(|&last| self.is_absent((conditional, last)))?;
        let is_absent = Condition::is(conditional, absent);
        self.constraints.iter().rev().find_map(|constraint| match constraint {
            Condition::If(parts)
                if let [Condition::In { parameter, values }, _, otherwise] = &**parts
                    && *otherwise == is_absent
                    && *parameter < conditional =>
            {
                Some(Tie { parent: *parameter, values, absent })
            }
            _ => None,
        })
    }

    /// For each unconditional parameter, the ways to choose it and all that is conditional on it.
    pub(crate) fn factors(&self) -> Vec<f64> {
        let mut ways = Vec::from_iter(self.sizes().into_iter().map(|size| vec![1.0; size]));
        let mut factors = Vec::new();
        for parameter in (0..ways.len()).rev() {
            let Some(tie) = self.tie(parameter) else {
                factors.push(ways[parameter].iter().sum::<f64>().min(f64::MAX));
                continue;
            };
            let present: f64 = ways[parameter][..tie.absent].iter().sum();
            for &value in tie.values {
                ways[tie.parent][value] *= present;
            }
        }
        factors
    }

    /// The absent values whose combinations within a relation all follow from others of it. That
    /// takes the parent, and enough parameters that every row has. Without those, a row such as
    /// "no codec, on Linux" is asked for only together with an absent value.
    pub(crate) fn implied_values(&self, parameters: &[usize], strength: usize) -> Vec<Choice> {
        let (mut implied, mut unconditional) = (Vec::new(), 0);
        for &parameter in parameters {
            match self.tie(parameter) {
                Some(tie) if parameters.contains(&tie.parent) => {
                    implied.push((parameter, tie.absent))
                }
                Some(_) => {}
                None => unconditional += 1,
            }
        }
        if unconditional < strength { Vec::new() } else { implied }
    }
}
