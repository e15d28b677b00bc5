//! The data that a token carries, and how tokens merge at a join.

use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_model::quoted;
use netloom_script::Mishap;
use serde::{Deserialize, Serialize};

use crate::{Fields, Value};

/// Stands between a complex activity's task and the name of a field that is private to it.
pub(crate) const WITHIN: &str = " › ";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Field {
    value: Value,
    /// How often each act has written it on this token's way, the latest last. One version follows from another
    /// if no count is smaller.
    writes: Vec<(Rc<str>, u32)>,
}

impl Field {
    fn follows(&self, other: &Self) -> bool {
        other.writes.iter().all(|(act, count)| self.writes.iter().any(|own| own.0 == *act && own.1 >= *count))
    }

    fn writer(&self) -> String {
        self.writes.last().map_or("the input".into(), |write| quoted(&write.0))
    }
}

/// Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Data(Rc<BTreeMap<Rc<str>, Rc<Field>>>);

impl netloom_net::Colour for Data {
    type Description = ();

    fn fits(&self, _: &()) -> bool {
        true
    }
}

impl Data {
    pub fn new(input: Fields) -> Self {
        let field =
            |(name, value): (String, Value)| (name.into(), Rc::new(Field { value, writes: Vec::new() }));
        Self(Rc::new(input.into_iter().map(field).collect()))
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        self.0.get(field).map(|field| &field.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, field)| (&**name, &field.value))
    }

    /// All but what complex activities keep to themselves.
    pub fn fields(&self) -> Fields {
        let public = self.0.iter().filter(|(name, field)| field.writes.is_empty() || !name.contains(WITHIN));
        public.map(|(name, field)| (name.to_string(), field.value.clone())).collect()
    }

    pub fn write(&mut self, act: &Rc<str>, fields: Fields) {
        for (name, value) in fields {
            let mut writes = self.0.get(&*name).map(|field| field.writes.clone()).unwrap_or_default();
            let earlier =
                writes.iter().position(|write| write.0 == *act).map_or(0, |index| writes.remove(index).1);
            writes.push((act.clone(), earlier + 1));
            Rc::make_mut(&mut self.0).insert(name.into(), Rc::new(Field { value, writes }));
        }
    }

    /// The latest version of each field. Two branches that both wrote one since they parted are a fault.
    pub fn merge<'d>(tokens: impl IntoIterator<Item = &'d Self>) -> Result<Self, Mishap> {
        let mut tokens = tokens.into_iter();
        let mut merged = tokens.next().cloned().unwrap_or_default();
        for token in tokens {
            if Rc::ptr_eq(&merged.0, &token.0) {
                continue;
            }
            for (name, other) in token.0.iter() {
                match merged.0.get(name).map(|own| (own, own.follows(other), other.follows(own))) {
                    Some((own, true, same))
                        if !same || Rc::ptr_eq(own, other) || own.value == other.value => {}
                    None | Some((_, false, true)) => {
                        _ = Rc::make_mut(&mut merged.0).insert(name.clone(), other.clone())
                    }
                    Some((own, ..)) => {
                        return Err(Mishap::new(format!(
                            "Two parallel branches both wrote {}: {} and {}.",
                            quoted(name),
                            own.writer(),
                            other.writer()
                        )));
                    }
                }
            }
        }
        Ok(merged)
    }
}
