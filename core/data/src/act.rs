//! One task with one way of taking its tokens: when it may begin, what it does, and which way it leaves by.

use std::rc::Rc;

use netloom_model::{Trigger, is_default, list, quoted};
use netloom_script::{Mishap, Program, Remedy, Sandbox};
use serde::{Deserialize, Serialize};

use crate::{Data, Fields, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Act {
    /// Unique in its workflow.
    pub name: Rc<str>,
    #[serde(skip_serializing_if = "is_default")]
    pub trigger: Option<Trigger>,
    /// Guards that must hold before it begins.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Vec<Guard>,
    /// Its rivals' guards, none of which may hold, if its own is `else`.
    #[serde(skip_serializing_if = "is_default")]
    pub unless: Vec<Guard>,
    /// `None` if it only routes tokens.
    #[serde(skip_serializing_if = "is_default")]
    pub work: Option<Work>,
    /// The guard of each branch of its split, if any has one. A branch without is the default.
    #[serde(skip_serializing_if = "is_default")]
    pub branches: Vec<Option<Guard>>,
    pub ways: Vec<Way>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guard {
    pub function: String,
    /// The field for each of the function's parameters.
    pub fields: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Work {
    pub activity: String,
    /// `None` if a person does it, or if it has no implementation.
    #[serde(skip_serializing_if = "is_default")]
    pub function: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub human: bool,
    /// Each with its field, as are the outputs.
    #[serde(skip_serializing_if = "is_default")]
    pub inputs: Vec<(String, String)>,
    #[serde(skip_serializing_if = "is_default")]
    pub outputs: Vec<(String, String)>,
    #[serde(skip_serializing_if = "is_default")]
    pub parameters: Fields,
    #[serde(skip_serializing_if = "is_default")]
    pub dataset: Option<String>,
}

/// One transition of the workflow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Way {
    pub id: Rc<str>,
    /// The guarded branches that it takes.
    #[serde(skip_serializing_if = "is_default")]
    pub branches: Vec<usize>,
}

/// Where an act's code runs.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub sandbox: &'a Sandbox,
    pub program: &'a Program,
}

fn field<'d>(data: &'d Data, name: &str, reader: &str) -> Result<&'d Value, Mishap> {
    data.get(name).ok_or_else(|| Mishap {
        remedy: Remedy::Field(name.into()),
        ..Mishap::new(format!("{reader} needs {}, which this case's data lacks.", quoted(name)))
    })
}

impl Guard {
    fn holds(&self, data: &Data, bench: Bench) -> Result<bool, Mishap> {
        let values =
            self.fields.iter().map(|name| field(data, name, "A guard")).collect::<Result<Vec<_>, _>>()?;
        let in_guard = |cause: String| {
            let given = self.fields.iter().zip(&values).map(|(name, value)| {
                format!("{} is {}", quoted(name), value.to_string().chars().take(60).collect::<String>())
            });
            let circumstance =
                if values.is_empty() { String::new() } else { format!(" where {}", list(given)) };
            Mishap::new(format!("A guard failed{circumstance}. {cause}"))
        };
        let result = bench
            .sandbox
            .judge(bench.program, &self.function, &values)
            .map_err(|mishap| in_guard(mishap.cause))?;
        result
            .as_bool()
            .ok_or_else(|| in_guard(format!("It gave {result}, which is neither true nor false.")))
    }
}

impl Work {
    /// The inputs, by the activity's own names.
    pub fn read(&self, data: &Data) -> Result<Fields, Mishap> {
        self.inputs.iter().map(|(port, name)| Ok((port.clone(), field(data, name, "It")?.clone()))).collect()
    }

    /// Runs the code, and returns its outputs by the activity's own names.
    pub fn run(&self, data: &Data, dataset: &Value, key: &str, bench: Bench) -> Result<Fields, Mishap> {
        let function = self.function.as_ref().ok_or_else(|| Mishap::new("It has no implementation."))?;
        let arguments = [&self.read(data)?.into(), &self.parameters.clone().into(), dataset];
        match bench.sandbox.call(bench.program, function, &arguments, key)? {
            Value::Object(outputs) => Ok(outputs),
            _ if self.outputs.is_empty() => Ok(Fields::new()),
            _ => Err(Mishap::new(format!(
                "Its code must end in a map of its outputs, such as #{{ {}: 1 }}.",
                self.outputs[0].0
            ))),
        }
    }

    /// The outputs by their fields' names. All must be given, and no others.
    pub fn written(&self, mut outputs: Fields) -> Result<Fields, Mishap> {
        let mut take = |(port, name): &(String, String)| match outputs.remove(port) {
            Some(value) => Ok((name.clone(), value)),
            None => Err(Mishap::new(format!("It gave no value for its output {}.", quoted(port)))),
        };
        let written = self.outputs.iter().map(&mut take).collect::<Result<_, _>>()?;
        if outputs.is_empty() {
            return Ok(written);
        }
        Err(Mishap::new(format!(
            "It gave {}, which it does not list as output.",
            list(outputs.keys().map(|key| quoted(key)))
        )))
    }
}

impl Act {
    /// Whether it begins only when a person, or something else outside, says so.
    pub fn waits(&self) -> bool {
        self.trigger.is_some() || self.work.as_ref().is_some_and(|work| work.human)
    }

    /// Whether a person's outputs would let it end.
    pub fn accepts(&self, data: &Data, outputs: &Fields, bench: Bench) -> Result<(), Mishap> {
        let (Some(work), mut data) = (self.work.as_ref().filter(|work| work.human), data.clone()) else {
            return Ok(());
        };
        data.write(&self.name, work.written(outputs.clone())?);
        self.open_ways(&data, bench).map(drop)
    }

    pub fn is_guarded(&self) -> bool {
        !(self.when.is_empty() && self.unless.is_empty())
    }

    /// Whether its guards let it begin.
    pub fn is_open(&self, data: &Data, bench: Bench) -> Result<bool, Mishap> {
        for (guard, wanted) in
            self.when.iter().map(|guard| (guard, true)).chain(self.unless.iter().map(|guard| (guard, false)))
        {
            if guard.holds(data, bench)? != wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The ways that the split's guards leave open once the work is done: one or more.
    pub fn open_ways(&self, data: &Data, bench: Bench) -> Result<Vec<usize>, Mishap> {
        let inclusive = self.ways.iter().any(|way| way.branches.len() > 1);
        let mut holding = Vec::new();
        for (branch, guard) in self.branches.iter().enumerate() {
            if let Some(guard) = guard.as_ref().filter(|_| inclusive || holding.is_empty())
                && guard.holds(data, bench)?
            {
                holding.push(branch);
            }
        }
        let is_open = |way: &Way| match holding[..] {
            [] => way.branches.iter().all(|&branch| matches!(self.branches.get(branch), Some(None))),
            _ => way.branches == holding,
        };
        let open: Vec<_> = (0..self.ways.len()).filter(|&way| is_open(&self.ways[way])).collect();
        if open.is_empty() {
            return Err(Mishap::new("None of its guards holds, and it has no branch without one."));
        }
        Ok(open)
    }
}
