//! What must hold of every document, wherever it comes from.

use rustc_hash::FxHashSet;

use crate::{Amount, Document, Point, Problem, Wiring, Workflow, limits};

impl Document {
    /// Checks that the document hangs together. It need not be a workflow net, let alone a sound one.
    pub fn validate(&self) -> Result<(), Problem> {
        if self.workflows.is_empty() {
            return Err(Problem::new("The document has no workflow.", "Add one under “workflows”."));
        }
        if self.workflows.iter().map(Workflow::node_count).sum::<usize>() > limits::NODES {
            let cause = format!("The document has more than {} nodes, the limit.", limits::NODES);
            return Err(Problem::new(cause, "Split it into smaller ones."));
        }
        distinct("workflows have the id", self.workflows.iter().map(|workflow| &*workflow.id))?;
        let resources =
            distinct("resources are called", self.resources.iter().map(|resource| &*resource.name))?;
        self.workflows.iter().try_for_each(|workflow| validate_workflow(workflow, &resources))?;
        self.validate_activities()
    }

    fn validate_activities(&self) -> Result<(), Problem> {
        let activities =
            distinct("activities are called", self.activities.iter().map(|activity| &*activity.name))?;
        let datasets = distinct("data sets are called", self.datasets.iter().map(|dataset| &*dataset.name))?;
        let missing = |user: &str, name: &str, list: &str| {
            Err(Problem::new(
                format!("“{user}” uses “{name}”, which the document lacks."),
                format!("Add it under “{list}”."),
            ))
        };
        for task in self.workflows.iter().flat_map(|workflow| &workflow.tasks) {
            if let Some(name) = task.activity.as_deref().filter(|name| !activities.contains(name)) {
                return missing(task.title(), name, "activities");
            }
        }
        for activity in &self.activities {
            if let Some(name) = activity.dataset.as_deref().filter(|name| !datasets.contains(name)) {
                return missing(&activity.name, name, "datasets");
            }
            if let Some(id) = activity.workflow.as_deref().filter(|id| self.workflow_index(id).is_none()) {
                return missing(&activity.name, id, "workflows");
            }
        }
        Ok(())
    }
}

fn distinct<'a>(claim: &str, names: impl Iterator<Item = &'a str>) -> Result<FxHashSet<&'a str>, Problem> {
    let mut seen = FxHashSet::default();
    match names.into_iter().find(|&name| !seen.insert(name)) {
        Some(name) => Err(Problem::new(format!("Two {claim} “{name}”."), "Change one of them.")),
        None => Ok(seen),
    }
}

fn validate_workflow(workflow: &Workflow, resources: &FxHashSet<&str>) -> Result<(), Problem> {
    let refuse =
        |id: &str, cause: String, hint: &str| Err(Problem::new(cause, hint).at_element(&workflow.id, id));
    let mut links = FxHashSet::default();
    for (arc, link) in workflow.arcs.iter().zip(Wiring::new(workflow)?.links) {
        let (fault, hint) = if arc.weight == 0 {
            ("has weight 0", "Remove it, or give it a weight of 1 or more.")
        } else if arc.probability > Some(Amount::whole(1)) {
            ("has a probability above 1", "Write it as a fraction, such as 0.25.")
        } else if !links.insert(link) {
            ("occurs twice", "Keep one, and give it a weight.")
        } else {
            continue;
        };
        return refuse(&arc.from, format!("The arc from “{}” to “{}” {fault}.", arc.from, arc.to), hint);
    }
    for task in &workflow.tasks {
        let mut used = task.role.iter().chain(task.needs.iter().map(|need| &need.resource));
        if let Some(name) = used.find(|name| !resources.contains(name.as_str())) {
            let cause = format!("“{}” needs “{name}”, which is not a listed resource.", task.title());
            return refuse(&task.id, cause, "Add it under “resources”.");
        }
        if task.duration.is_some_and(|(shortest, longest)| shortest > longest) {
            let cause = format!("The shortest duration of “{}” exceeds its longest.", task.title());
            return refuse(&task.id, cause, "Swap the two.");
        }
    }
    if let Some(place) = workflow.places.iter().find(|place| place.timestamps.len() > place.tokens as usize) {
        let cause = format!("The place “{}” has more timestamps than tokens.", place.id);
        return refuse(&place.id, cause, "Give each token one timestamp at most.");
    }
    if !workflow.notes.is_empty() {
        let nodes = workflow.nodes().map(|node| workflow.id_of(node));
        distinct("elements have the id", nodes.chain(workflow.notes.iter().map(|note| &*note.id)))?;
    }
    let mut points =
        (workflow.nodes().flat_map(|node| [workflow.position(node), workflow.label_offset(node)]).flatten())
            .chain(workflow.arcs.iter().flat_map(|arc| arc.bends.iter().copied()))
            .chain(workflow.notes.iter().map(|note| note.at));
    match points.find(|point| point.0.unsigned_abs().max(point.1.unsigned_abs()) > limits::COORDINATE as u32)
    {
        Some(Point(x, y)) => Err(Problem::new(
            format!(
                "The position ({x}, {y}) is more than {} from the origin, the limit.",
                limits::COORDINATE
            ),
            "Move it closer.",
        )),
        None => Ok(()),
    }
}
