//! The order of a task table's tasks: its column of predecessors, and the net that follows from it.

use netloom_model::{Arc, Join, Place, Problem, Split, Task, Workflow, list, quoted};
use rustc_hash::FxHashMap;

use super::demands::is_empty_mark;

const SEPARATORS: [char; 3] = [',', ';', '|'];
/// A name is looked for across this many separators.
const MAX_NAME_PARTS: usize = 4;

/// Returns the sorted indices of the tasks that `cell` names. `indices` has each name and id in lower case. A name may
/// itself hold a comma, so the longest stretch that is a name counts as one.
pub(super) fn parse_predecessors(
    cell: &str,
    indices: &FxHashMap<String, usize>,
) -> Result<Vec<usize>, Problem> {
    let parts = Vec::from_iter(cell.split_inclusive(SEPARATORS));
    let look_up = |text: &str| indices.get(&text.trim_end_matches(SEPARATORS).trim().to_lowercase()).copied();
    let mut rest = &parts[..];
    let mut found = Vec::new();
    while let Some(first) = rest.first() {
        let mut part_counts = (1..=rest.len().min(MAX_NAME_PARTS)).rev();
        let named = part_counts.find_map(|count| Some((count, look_up(&rest[..count].concat())?)));
        let name = first.trim_end_matches(SEPARATORS).trim();
        match named {
            Some((_, index)) => found.push(index),
            None if is_empty_mark(name) => {}
            None => {
                let words = name.split_whitespace().filter(|word| !matches!(*word, "and" | "&"));
                found.extend(words.map(look_up).collect::<Option<Vec<_>>>().ok_or_else(|| {
                    Problem::new(
                        format!("There is no task “{name}”."),
                        "Name tasks of the table, with commas between.",
                    )
                })?);
            }
        }
        rest = &rest[named.map_or(1, |(count, _)| count)..];
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// Puts a place between each task and the next. Several first or last tasks get a silent one to join them.
pub(super) fn build_workflow(mut tasks: Vec<Task>, before: Vec<Vec<usize>>) -> Result<Workflow, Problem> {
    let mut after = vec![Vec::new(); tasks.len()];
    before
        .iter()
        .enumerate()
        .for_each(|(task, earlier)| earlier.iter().for_each(|&earlier| after[earlier].push(task)));
    let loose = |side: &[Vec<usize>]| Vec::from_iter((0..side.len()).filter(|&task| side[task].is_empty()));
    let (mut lacking, mut ready) = (Vec::from_iter(before.iter().map(Vec::len)), loose(&before));
    while let Some(task) = ready.pop() {
        ready.extend(after[task].iter().filter(|&&later| (lacking[later] -= 1, lacking[later] == 0).1));
    }
    if lacking.iter().any(|&count| count > 0) {
        let names = tasks.iter().zip(&lacking).filter(|pair| *pair.1 > 0).map(|pair| quoted(&pair.0.name));
        return Err(Problem::new(
            format!("{} can never start, since tasks wait for each other in a circle.", list(names)),
            "Check the column “after”.",
        ));
    }
    let mut links: Vec<_> = after
        .iter()
        .enumerate()
        .flat_map(|(task, later)| later.iter().map(move |&later| (task, later)))
        .collect();
    let [first, last] = [(loose(&before), "Begin"), (loose(&after), "End")].map(|(ends, name)| {
        if let [only] = ends[..] {
            return only;
        }
        links.extend(
            ends.iter().map(|&end| if name == "Begin" { (tasks.len(), end) } else { (end, tasks.len()) }),
        );
        tasks.push(Task { id: name.into(), name: name.into(), silent: true, ..Task::default() });
        tasks.len() - 1
    });
    let place = |id: &str, tokens| Place { id: id.into(), tokens, ..Place::default() };
    let arcs = vec![Arc::new("start", &tasks[first].id), Arc::new(&tasks[last].id, "finish")];
    let mut workflow = Workflow {
        id: "main".into(),
        places: vec![place("start", 1), place("finish", 0)],
        arcs,
        ..Workflow::default()
    };
    let mut degrees = vec![(0, 0); tasks.len()];
    for (number, (from, to)) in links.into_iter().enumerate() {
        let id = format!("p{}", number + 1);
        workflow.arcs.extend([Arc::new(&tasks[from].id, &id), Arc::new(&id, &tasks[to].id)]);
        workflow.places.push(place(&id, 0));
        degrees[from].1 += 1;
        degrees[to].0 += 1;
    }
    for (task, (inputs, outputs)) in tasks.iter_mut().zip(degrees) {
        (task.join, task.split) = (
            if inputs > 1 { Join::And } else { Join::Plain },
            if outputs > 1 { Split::And } else { Split::Plain },
        );
    }
    Ok(Workflow { tasks, ..workflow })
}
