//! Tasks that stand for activities, and activities that are made from tasks.

use netloom_data::Plan;
use netloom_model::{Activity, Document, Problem, Resource, Task};

/// Makes a task stand for one of the document's activities, or for none.
pub fn assign(
    document: &mut Document,
    workflow: usize,
    task: usize,
    name: Option<&str>,
) -> Result<(), Problem> {
    let (old, activity) = (
        document.workflows[workflow].tasks[task].clone(),
        name.and_then(|name| document.activity(name)).cloned(),
    );
    let before = old.activity.as_ref().and_then(|name| document.activity(name)).cloned().unwrap_or_default();
    let mut new = Task { activity: None, fields: Vec::new(), arguments: Vec::new(), ..old.clone() };
    if let Some(activity) = activity {
        if old.subprocess.is_some()
            && old.subprocess != before.workflow
            && old.subprocess != activity.workflow
        {
            return Err(Problem::new(
                format!("“{}” holds a workflow of its own, which would be lost.", old.title()),
                "Inline or delete it first.",
            ));
        }
        let is_numbered = old.name.strip_prefix("Task ").is_some_and(|number| number.parse::<u32>().is_ok());
        if is_numbered || old.name == before.name {
            new.name = activity.name.clone();
        }
        inherit(&mut new, &before, &activity, &mut document.resources);
        (new.activity, new.subprocess, new.silent) = (Some(activity.name), activity.workflow, false);
    }
    document.workflows[workflow].tasks[task] = new;
    let kept = document.workflows[workflow].id.clone();
    document.drop_unused(Vec::new(), old.activity.into_iter().collect(), &kept);
    Ok(())
}

/// Makes each plain task stand for the repository's activity of its name, whatever the letter case.
pub fn assign_by_name(document: &mut Document, repository: &Document) -> Result<(), Problem> {
    let names: std::collections::BTreeMap<_, _> =
        repository.activities.iter().map(|own| (own.name.to_lowercase(), &own.name)).collect();
    for workflow in 0..document.workflows.len() {
        for index in 0..document.workflows[workflow].tasks.len() {
            let task = &document.workflows[workflow].tasks[index];
            let is_plain = !task.silent && task.activity.is_none() && task.subprocess.is_none();
            if let Some(name) = names.get(&task.name.to_lowercase()).filter(|_| is_plain) {
                if document.activity(name).is_none() {
                    crate::carry(document, repository, name);
                }
                assign(document, workflow, index, Some(name))?;
            }
        }
    }
    Ok(())
}

/// The complex activity that one of the document's workflows would be. Its inputs are what it reads and does not
/// itself provide, and its outputs all that it writes.
pub fn compose(document: &Document, workflow: usize) -> Result<Activity, Problem> {
    let flat = document.lower(workflow)?;
    let plan = Plan::new(document, &flat, &document.flat_ids(&flat));
    let (inputs, outputs) = netloom_data::ports(&flat, &plan);
    Ok(Activity {
        inputs,
        outputs,
        workflow: Some(document.workflows[workflow].id.clone()),
        ..Activity::default()
    })
}

/// Renames an activity, along with the tasks that are called as it was.
pub fn rename(document: &mut Document, old: &str, new: &str) {
    document
        .activities
        .iter_mut()
        .filter(|activity| activity.name == old)
        .for_each(|activity| activity.name = new.into());
    let tasks = document.workflows.iter_mut().flat_map(|workflow| &mut workflow.tasks);
    for task in tasks.filter(|task| task.activity.as_deref() == Some(old)) {
        task.activity = Some(new.into());
        if task.name == old {
            task.name = new.into();
            document
                .cases
                .iter_mut()
                .flat_map(|case| &mut case.route)
                .filter(|step| *step == old)
                .for_each(|step| *step = new.into());
        }
    }
}

/// Gives a task its activity's role and duration, unless the user chose others than those of the activity `before`.
fn inherit(task: &mut Task, before: &Activity, activity: &Activity, resources: &mut Vec<Resource>) {
    if task.role.is_none() || before.roles == Vec::from_iter(task.role.clone()) {
        task.role = activity.roles.first().filter(|_| activity.roles.len() == 1).cloned();
        let unknown =
            task.role.clone().filter(|role| resources.iter().all(|resource| resource.name != *role));
        resources.extend(unknown.map(|name| Resource { name, ..Resource::default() }));
    }
    task.duration = task.duration.filter(|_| task.duration != before.duration).or(activity.duration);
}

/// Brings the tasks of an activity that has changed up to date.
pub fn pass_on(document: &mut Document, before: &Activity) {
    let Some(activity) = document.activity(&before.name).cloned() else { return };
    let tasks = document.workflows.iter_mut().flat_map(|workflow| &mut workflow.tasks);
    for task in tasks.filter(|task| task.activity.as_ref() == Some(&activity.name)) {
        inherit(task, before, &activity, &mut document.resources);
    }
}
