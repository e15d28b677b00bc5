//! Carries what only Netloom stores over to a net that another tool has changed.

use netloom_model::{Activity, Amount, Arc, Document, Node, Task, TimeUnit, Wiring, Workflow, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::xml;

/// What a format makes of a workflow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// It has no guards, and rounds times to whole numbers.
    Net,
    /// It has guards of its own, and gateways for the choices.
    FlowGraph,
}

/// Each item by its key, unless another has the same.
fn unique<K: std::hash::Hash + Eq, T>(items: &[T], key: impl Fn(&T) -> K) -> FxHashMap<K, Option<&T>> {
    let mut found = FxHashMap::default();
    for item in items {
        found.entry(key(item)).and_modify(|twice| *twice = None).or_insert(Some(item));
    }
    found
}

/// For each task, the one that it was. A name says more than an id, which some tools give out anew.
fn twins<'o>(tasks: &[Task], old: &'o [Task]) -> Vec<Option<&'o Task>> {
    let (by_title, titles) =
        (unique(old, |task| task.title().to_owned()), unique(tasks, |task| task.title().to_owned()));
    let namesake =
        |task: &Task| titles.get(task.title()).copied().flatten().and(*by_title.get(task.title())?);
    let by_id = unique(old, |task| xml::id(&task.id));
    let twin =
        |task: &Task| namesake(task).or_else(|| by_id.get(&task.id)?.filter(|twin| namesake(twin).is_none()));
    tasks.iter().map(|task| twin(task).filter(|twin| twin.silent == task.silent)).collect()
}

/// The changed document with the original's settings, and the mentions of the nodes whose settings found no place.
pub fn salvage(original: &Document, mut changed: Document, form: Form) -> (Document, Vec<String>) {
    let (mut placed, mut renamed, mut unplaced) = (FxHashSet::default(), FxHashMap::default(), Vec::new());
    let (olds, unit) = (unique(&original.workflows, |workflow| xml::id(&workflow.id)), changed.time_unit);
    let present: FxHashSet<_> = changed.workflows.iter().map(|workflow| workflow.id.clone()).collect();
    let is_whole = |activity: &&Activity| activity.workflow.as_ref().is_none_or(|id| present.contains(id));
    let activities: Vec<_> = original.activities.iter().filter(is_whole).cloned().collect();
    let usable: FxHashSet<_> = activities.iter().map(|activity| &activity.name).collect();
    for (index, workflow) in changed.workflows.iter_mut().enumerate() {
        workflow.tasks.iter_mut().for_each(|task| convert(task, unit, original.time_unit));
        let Some(old) = (index == 0).then(|| &original.workflows[0]).or_else(|| *olds.get(&workflow.id)?)
        else {
            continue;
        };
        // Each old id, for the id that the node has now.
        let mut ids: FxHashMap<_, _> =
            old.places.iter().map(|place| (xml::id(&place.id), &place.id)).collect();
        for (twin, task) in twins(&workflow.tasks, &old.tasks).into_iter().zip(&mut workflow.tasks) {
            if let Some(twin) =
                twin.filter(|twin| twin.activity.as_ref().is_none_or(|name| usable.contains(name)))
            {
                placed.insert((&old.id, &twin.id));
                renamed.insert(twin.title().to_lowercase(), task.title().to_owned());
                ids.insert(task.id.clone(), &twin.id);
                inherit(task, twin, form, original.time_unit);
            }
        }
        unplaced.extend(inherit_choices(workflow, old, &ids, form));
        let taken: FxHashSet<_> = workflow.nodes().map(|node| workflow.id_of(node).to_owned()).collect();
        workflow.notes.extend(old.notes.iter().filter(|note| !taken.contains(&note.id)).cloned());
    }
    let has_settings = |task: &Task| {
        task.activity.is_some() || task.duration.is_some() || task.repeats.is_some() || !task.needs.is_empty()
    };
    for old in &original.workflows {
        let lost =
            old.tasks.iter().filter(|task| has_settings(task) && !placed.contains(&(&old.id, &task.id)));
        unplaced.extend(lost.map(|task| quoted(task.title())));
    }
    let mut document = Document {
        name: changed.name,
        workflows: changed.workflows,
        omissions: changed.omissions,
        activities,
        // Both name the steps of a net that is no more.
        runs: Vec::new(),
        exercise: None,
        ..original.clone()
    };
    for name in document.cases.iter_mut().flat_map(|case| &mut case.route) {
        renamed.get(&name.to_lowercase()).inspect(|title| name.clone_from(title));
    }
    document.list_used_roles();
    (document, unplaced)
}

fn convert(task: &mut Task, from: TimeUnit, to: TimeUnit) {
    let scaled =
        |time: Amount| Amount::new(time.value() * f64::from(from.seconds()) / f64::from(to.seconds()));
    task.duration = task.duration.and_then(|(shortest, longest)| scaled(shortest).zip(scaled(longest)));
}

fn inherit(task: &mut Task, twin: &Task, form: Form, unit: TimeUnit) {
    // Other formats hold the middle of an interval. Any other time is an edit.
    let middle = twin.duration.map_or(0.0, |(shortest, longest)| shortest.value().midpoint(longest.value()));
    // Released versions rounded it to the document's unit in PNML.
    let candidates = [middle, if form == Form::Net { middle.round() } else { middle }];
    // PNML holds whole seconds at best.
    let tolerance = if form == Form::Net { 0.5 / f64::from(unit.seconds()) } else { 0.0 } + 1e-5;
    if task
        .duration
        .is_none_or(|own| candidates.iter().any(|written| (written - own.0.value()).abs() <= tolerance))
    {
        (task.duration, task.likely, task.distribution) = (twin.duration, twin.likely, twin.distribution);
    }
    task.share = twin.share.filter(|_| task.role == twin.role);
    task.repeats = task.repeats.or(twin.repeats);
    let Task { activity, fields, arguments, needs, .. } = twin.clone();
    (task.activity, task.fields, task.arguments, task.needs) = (activity, fields, arguments, needs);
}

/// Carries probabilities over, and guards if the format has none. Returns the mentions of the nodes that lose any.
fn inherit_choices(
    workflow: &mut Workflow,
    old: &Workflow,
    ids: &FxHashMap<String, &String>,
    form: Form,
) -> Vec<String> {
    let (Ok(wiring), Ok(old_wiring)) = (Wiring::new(workflow), Wiring::new(old)) else { return Vec::new() };
    let (by_ends, by_target) = (
        unique(&old.arcs, |arc| (arc.from.clone(), arc.to.clone())),
        unique(&old.arcs, |arc| arc.to.clone()),
    );
    // A gateway takes over a choice, so there an arc is known by where it alone leads, and traced back to that gateway.
    let branch = |arc: usize| {
        let from = |arc: usize| wiring.links[arc].ends().0;
        let only_input =
            |node: Node| wiring.incoming(node).nth(1).is_none().then_some(wiring.incoming(node).next()?.0);
        let back = std::iter::successors(Some(arc), |&arc| only_input(from(arc)));
        back.take(3).find(|&arc| wiring.outgoing(from(arc)).nth(1).is_some())
    };
    let mut placed = FxHashSet::default();
    for index in 0..workflow.arcs.len() {
        let [from, to] = [&workflow.arcs[index].from, &workflow.arcs[index].to]
            .map(|id| ids.get(id).map(|&id| id.clone()));
        let same = from.zip(to.clone()).and_then(|ends| Some((index, (*by_ends.get(&ends)?)?)));
        let Some((index, twin)) =
            same.or_else(|| branch(index).zip(*by_target.get(&to?)?).filter(|_| form == Form::FlowGraph))
        else {
            continue;
        };
        placed.insert((&twin.from, &twin.to));
        let Arc { guard, probability, .. } = &mut workflow.arcs[index];
        *probability = probability.or(twin.probability);
        if form == Form::Net {
            guard.clone_from(&twin.guard);
        }
    }
    let is_lost = |arc: &Arc| {
        (arc.probability.is_some() || (form == Form::Net && !arc.guard.is_empty()))
            && !placed.contains(&(&arc.from, &arc.to))
    };
    let lost = old.arcs.iter().zip(&old_wiring.links).filter(|pair| is_lost(pair.0));
    lost.map(|(_, link)| format!("a branch of {}", old.mention(&old_wiring, link.ends().0))).collect()
}
