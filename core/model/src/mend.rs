//! Small changes, named by id, that the engine tries and the editor then makes.

use serde::{Deserialize, Serialize};

use crate::{Arc, ArcKind, Document, Join, Split};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mend {
    Join(String, Join),
    Split(String, Split),
    /// From, to, kind and the new weight. 0 removes the arc, and an arc that is not there is added.
    Arc(String, String, ArcKind, u32),
    /// Nodes, with their arcs.
    Remove(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repair {
    /// What it does, in the user's names.
    pub title: String,
    pub workflow: String,
    pub mend: Mend,
}

impl Mend {
    /// The nodes that it changes.
    pub fn touches(&self) -> Vec<&str> {
        match self {
            Self::Join(task, _) | Self::Split(task, _) => vec![task],
            Self::Arc(from, to, ..) => vec![from, to],
            Self::Remove(_) => Vec::new(),
        }
    }
}

impl Document {
    /// What the repair names and the document lacks is passed over.
    pub fn repair(&mut self, repair: &Repair) {
        let Some(workflow) = self.workflows.iter_mut().find(|workflow| workflow.id == repair.workflow) else {
            return;
        };
        match &repair.mend {
            Mend::Join(id, join) => {
                workflow.tasks.iter_mut().filter(|task| task.id == *id).for_each(|task| task.join = *join)
            }
            Mend::Split(id, split) => {
                workflow.tasks.iter_mut().filter(|task| task.id == *id).for_each(|task| task.split = *split)
            }
            &Mend::Arc(ref from, ref to, kind, weight) => {
                match workflow.arcs.iter().position(|arc| (&arc.from, &arc.to, arc.kind) == (from, to, kind))
                {
                    Some(arc) => workflow.arcs[arc].weight = weight,
                    None if workflow.find(from).and(workflow.find(to)).is_some() => {
                        workflow.arcs.push(Arc { kind, weight, ..Arc::new(from, to) })
                    }
                    None => {}
                }
                workflow.arcs.retain(|arc| arc.weight > 0);
            }
            Mend::Remove(ids) => {
                let gone: rustc_hash::FxHashSet<_> = ids.iter().collect();
                workflow.places.retain(|place| !gone.contains(&place.id));
                workflow.tasks.retain(|task| !gone.contains(&task.id));
                workflow.arcs.retain(|arc| !gone.contains(&arc.from) && !gone.contains(&arc.to));
            }
        }
    }
}
