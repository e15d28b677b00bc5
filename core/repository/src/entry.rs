//! An activity with all that it needs, as it moves between documents and as two versions of it differ.

use std::collections::BTreeMap;

use netloom_model::{Activity, Dataset, Document, Task, Workflow, count, list};

/// A repository that holds one activity with all that it needs.
pub fn entry(from: &Document, name: &str) -> Document {
    let mut entry = crate::empty();
    carry(&mut entry, from, name);
    entry
}

/// Copies an activity with its workflow and data set, in place of any of that name. Tasks that stood for the old one
/// then stand for the new. Of the activities inside it, only those that are missing are copied.
pub fn carry(into: &mut Document, from: &Document, name: &str) {
    let Some(activity) = from.activity(name) else { return };
    let old = into
        .activities
        .iter()
        .position(|own| own.name == name)
        .map(|position| (position, into.activities.remove(position)));
    into.datasets.retain(|own| activity.dataset.as_ref() != Some(&own.name));
    let (first, workflows) = (into.activities.len(), into.workflows.len());
    let (mut ids, mut renamed, mut open) =
        (into.workflow_ids(), BTreeMap::new(), Vec::from_iter(activity.workflow.clone()));
    into.adopt_activity(activity, from);
    while let Some(id) = open.pop() {
        let Some(index) = from.workflow_index(&id).filter(|_| !renamed.contains_key(&id)) else { continue };
        let mut workflow = Workflow { id: ids.claim(&id), ..from.workflows[index].clone() };
        renamed.insert(id, Some(workflow.id.clone()));
        for task in &mut workflow.tasks {
            let inner = task.activity.as_ref().and_then(|name| from.activity(name));
            match inner.and_then(|inner| {
                Some((inner, into.activities[..first].iter().find(|own| own.name == inner.name)?))
            }) {
                // It stands for the complex activity that is here already.
                Some((inner, own)) if inner.workflow == task.subprocess => {
                    renamed.extend(task.subprocess.clone().map(|id| (id, own.workflow.clone())));
                }
                _ => open.extend(
                    task.subprocess.iter().chain(inner.and_then(|inner| inner.workflow.as_ref())).cloned(),
                ),
            }
            inner.into_iter().for_each(|inner| into.adopt_activity(inner, from));
            adopt_resources(into, from, task);
        }
        into.workflows.push(workflow);
    }
    let tasks = into.workflows[workflows..]
        .iter_mut()
        .flat_map(|workflow| &mut workflow.tasks)
        .map(|task| &mut task.subprocess);
    for id in tasks.chain(into.activities[first..].iter_mut().map(|activity| &mut activity.workflow)) {
        *id = id.as_ref().and_then(|id| renamed.get(id)).unwrap_or(id).clone();
    }
    if let Some((position, old)) = old {
        into.activities[position..=first].rotate_right(1);
        succeed(into, &old, position);
    }
}

fn adopt_resources(into: &mut Document, from: &Document, task: &Task) {
    for name in task.role.iter().chain(task.needs.iter().map(|need| &need.resource)) {
        let new = from.resources.iter().find(|resource| resource.name == *name);
        into.resources
            .extend(new.filter(|new| into.resources.iter().all(|own| own.name != new.name)).cloned());
    }
}

/// Hands an old version's tasks over to the activity at this position, and drops what only the old one used.
fn succeed(document: &mut Document, old: &Activity, position: usize) {
    let new = document.activities[position].clone();
    let tasks = document.workflows.iter_mut().flat_map(|workflow| &mut workflow.tasks);
    for task in tasks.filter(|task| task.activity.as_ref() == Some(&old.name)) {
        if task.subprocess == old.workflow {
            task.subprocess = new.workflow.clone();
        }
        if task.duration == old.duration {
            task.duration = new.duration;
        }
        task.fields.retain(|pair| new.inputs.contains(&pair.0) || new.outputs.contains(&pair.0));
        task.arguments.retain(|pair| new.parameters.iter().any(|parameter| parameter.0 == pair.0));
    }
    let is_used =
        |name: &String| document.activities.iter().any(|activity| activity.dataset.as_ref() == Some(name));
    let spare = old.dataset.clone().filter(|name| !is_used(name));
    document.datasets.retain(|dataset| Some(&dataset.name) != spare.as_ref());
    // In a repository, the old workflow's activities are entries in their own right.
    let entries = document.is_repository().then(|| document.clone());
    document.drop_unused(old.workflow.iter().cloned().collect(), Vec::new(), "");
    for (entries, activity) in
        entries.iter().flat_map(|entries| entries.activities.iter().map(move |activity| (entries, activity)))
    {
        if document.activity(&activity.name).is_none() {
            carry(document, entries, &activity.name);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub aspect: &'static str,
    /// In the first document, and in the second.
    pub sides: [String; 2],
}

/// A workflow and its plain subprocesses, without their ids and layout. A complex activity counts by its name.
fn essence(document: &Document, activity: &Activity) -> Vec<Workflow> {
    let (mut ids, mut essence) = (Vec::from_iter(activity.workflow.clone()), Vec::new());
    while let Some(id) = ids.get(essence.len()) {
        let mut workflow =
            document.workflow_index(id).map(|index| document.workflows[index].clone()).unwrap_or_default();
        for node in workflow.nodes() {
            (*workflow.position_mut(node), *workflow.label_offset_mut(node)) = (None, None);
        }
        workflow.arcs.iter_mut().for_each(|arc| arc.bends.clear());
        for task in &mut workflow.tasks {
            ids.extend(task.subprocess.take().filter(|id| task.activity.is_none() && !ids.contains(id)));
        }
        essence.push(Workflow {
            places: workflow.places,
            tasks: workflow.tasks,
            arcs: workflow.arcs,
            ..Workflow::default()
        });
    }
    essence
}

/// How two documents' activities of one name differ.
pub fn differences(documents: [&Document; 2], name: &str) -> Vec<Difference> {
    let [Some(first), Some(second)] = documents.map(|document| document.activity(name)) else {
        return Vec::new();
    };
    type Aspect = (&'static str, fn(&Activity) -> String);
    const ASPECTS: [Aspect; 9] = [
        ("Category", |activity| activity.category.clone()),
        ("Description", |activity| activity.description.clone()),
        ("Inputs", |activity| activity.inputs.join(", ")),
        ("Outputs", |activity| activity.outputs.join(", ")),
        ("Able roles", |activity| activity.roles.join(", ")),
        ("Duration", |activity| activity.duration.map(netloom_model::Amount::interval).unwrap_or_default()),
        ("Done by", |activity| if activity.human { "a person" } else { "code" }.into()),
        ("Parameters", |activity| {
            activity.parameters.iter().map(|(name, value)| format!("{name} = {value}\n")).collect()
        }),
        ("Code", |activity| activity.code.clone()),
    ];
    let plain =
        ASPECTS.into_iter().map(|(aspect, show)| Difference { aspect, sides: [show(first), show(second)] });
    let mut differences: Vec<_> =
        plain.filter(|difference| difference.sides[0] != difference.sides[1]).collect();
    let pairs = [(documents[0], first), (documents[1], second)];
    let datasets = pairs.map(|(document, activity)| {
        document.datasets.iter().find(|dataset| Some(&dataset.name) == activity.dataset.as_ref())
    });
    if datasets[0] != datasets[1] {
        let show = |Dataset { name, site, content }: &Dataset| {
            format!("{name} at {site}, {}", count(content.len() as u64, "byte"))
        };
        differences.push(Difference {
            aspect: "Data set",
            sides: datasets.map(|dataset| dataset.map(show).unwrap_or_default()),
        });
    }
    let essences = pairs.map(|(document, activity)| essence(document, activity));
    if essences[0] != essences[1] {
        let show = |workflows: Vec<Workflow>| {
            let arcs = count(workflows.iter().map(|workflow| workflow.arcs.len() as u64).sum(), "arc");
            format!(
                "{}; {arcs}",
                list(workflows.iter().flat_map(|workflow| &workflow.tasks).map(Task::title))
            )
        };
        differences.push(Difference { aspect: "Workflow", sides: essences.map(show) });
    }
    differences
}
