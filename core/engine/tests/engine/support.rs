use std::collections::BTreeSet;

use netloom_model::{Document, Stage};
use netloom_net::Marking;
use netloom_protocol::{Check, Question, Report, Request};

pub fn ask(document: &Document, question: Question) -> Report {
    netloom_engine::answer(document.clone(), &Request { question, workflow: 0, megabytes: 64 }).unwrap()
}

pub fn check(document: &Document) -> Check {
    let Report::Check(check) = ask(document, Question::Check) else { panic!("no report") };
    *check
}

/// The sequences of up to `most` tasks, each with whether a case can be complete after it.
pub fn runs(document: &Document, most: usize) -> BTreeSet<(Vec<String>, bool)> {
    let flat = document.lower(0).unwrap();
    let end = Marking::single(&flat.net, flat.net.ends().unwrap().sink);
    let (mut seen, mut open) = (BTreeSet::new(), vec![(Vec::new(), flat.start())]);
    while let Some((run, marking)) = open.pop() {
        for step in flat.net.enabled(&marking).filter(|_| !seen.contains(&(run.clone(), marking.clone()))) {
            let (origin, mut run) = (&flat.transitions[step.index()], run.clone());
            let task = document.task_at(&flat, origin.task);
            run.extend(
                (!task.silent && origin.stage != Stage::End && !flat.calls.contains_key(&origin.task))
                    .then(|| task.name.clone()),
            );
            open.extend((run.len() <= most).then(|| (run, flat.net.replay(&marking, &[step]).unwrap())));
        }
        seen.insert((run, marking));
    }
    seen.into_iter().flat_map(|(run, marking)| [(run.clone(), false), (run, marking == end)]).collect()
}

pub fn complete_runs(document: &Document) -> Vec<String> {
    runs(document, 6).into_iter().filter(|run| run.1).map(|run| run.0.concat()).collect()
}

pub fn guards(document: &Document) -> Vec<&str> {
    document.workflows[0].arcs.iter().map(|arc| &*arc.guard).filter(|guard| !guard.is_empty()).collect()
}
