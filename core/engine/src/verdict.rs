//! The report on soundness, in the user's own names.

use netloom_analysis::Holds;
use netloom_analysis::soundness::{Method, Soundness, Witness};
use netloom_model::{Affects, capitalised, count, list, quoted};
use netloom_net::{Ends, TransitionId};
use netloom_protocol::{Check, Condition, Conditions, Reason, Verdict};

use crate::describe::{Subject, distinct};
use crate::shape;

fn condition(holds: Holds) -> Condition {
    match holds {
        Holds::Yes => Condition::Holds,
        Holds::No => Condition::Fails,
        Holds::Unknown => Condition::Unknown,
    }
}

fn method(found: &Soundness) -> String {
    let markings = count(found.markings, "marking");
    let how = match found.method {
        Method::Reductions => return "Decided by reduction rules, which shrink the net to one step.".into(),
        Method::Exploration => format!("exploring {markings}"),
        Method::RankTheorem => "the rank theorem for free-choice nets".into(),
        Method::StubbornSets => format!("stubborn sets, in {markings}"),
        Method::Diagrams => "decision diagrams".into(),
    };
    let reduced =
        found.reduced_to.map(|size| format!(", after reduction to {}", count(size as u64, "transition")));
    format!(
        "{} by {how}{}.",
        if found.limit.is_some() { "Tried" } else { "Decided" },
        reduced.unwrap_or_default()
    )
}

impl Subject {
    /// The ends of the net to be searched, or else the report that takes no search.
    pub fn ends_to_check(&self) -> Result<Ends, Box<Check>> {
        let lost = self.document.lost_behaviour(&self.flat);
        if !lost.is_empty() {
            let closing = "A verdict on what is drawn here might not hold for the original.".into();
            let explanation = lost.into_iter().chain([closing]).collect();
            return Err(Box::new(Check {
                headline: "This net is not quite the one in the file".into(),
                explanation,
                ..Check::default()
            }));
        }
        let mut check = Check {
            verdict: Verdict::NotAWorkflowNet,
            headline: "This is not a workflow net".into(),
            ..Check::default()
        };
        let ends = self.flat.net.ends();
        if ends.is_err() {
            let (workflow, wiring) = (self.document.workflow_at(&self.flat, 0), self.flat.wiring(0));
            (check.explanation, check.highlights) =
                shape::explain(workflow, wiring, &wiring.ends(workflow).err().unwrap_or_default());
        }
        for entry in &self.flat.unexpanded {
            let Some((index, faults)) = &entry.faults else { continue };
            let workflow = &self.document.workflows[*index];
            let (sentences, highlights) = shape::explain(workflow, &self.flat.wirings[*index], faults);
            check.explanation.push(format!(
                "In the subprocess {}: {}",
                quoted(workflow.title()),
                sentences.join(" ")
            ));
            check.highlights.extend(highlights.into_iter().chain(self.highlight(entry.task, Reason::Within)));
        }
        ends.ok().filter(|_| check.explanation.is_empty()).ok_or_else(|| Box::new(check))
    }

    pub fn verdict(&self, found: &Soundness) -> Check {
        let mut check = Check {
            conditions: Conditions {
                option_to_complete: condition(found.option_to_complete),
                proper_completion: condition(found.proper_completion),
                no_dead_tasks: condition(found.no_dead_tasks),
            },
            dead: self.ids(&found.dead),
            method: method(found),
            warnings: self.document.describe_unexpanded(&self.flat),
            ..Check::default()
        };
        let conditions = self.document.omitted(Affects::Conditions);
        check
            .warnings
            .extend(conditions.map(|omitted| format!("{omitted} The verdict is about control flow alone.")));
        if self.document.workflows.iter().flat_map(|workflow| &workflow.arcs).any(|arc| !arc.guard.is_empty())
        {
            check.warnings.push("The workflow has guards. The verdict is about control flow alone.".into());
        }
        let judged = self.flat.instances[0].workflow;
        let others = list(
            self.document
                .uncalled()
                .filter(|other| judged == 0 && other.0 != judged)
                .map(|other| quoted(other.1.title())),
        );
        if !others.is_empty() {
            let own = quoted(self.document.workflows[judged].title());
            check.warnings.push(format!("The verdict is about {own}. The file also holds {others}."));
        }
        let is_one_case =
            |ends: Ends| self.flat.start() == netloom_net::Marking::single(&self.flat.net, ends.source);
        if !self.flat.net.ends().is_ok_and(is_one_case) {
            check.warnings.push(
                "Soundness is judged from one token at the start, not from the tokens that are drawn.".into(),
            );
        }
        let mut witnesses = Vec::new();
        for witness in &found.witnesses {
            let (witness, sentences) = self.explain(witness);
            check
                .explanation
                .push(sentences.iter().map(|sentence| capitalised(sentence)).collect::<Vec<_>>().join(" "));
            witnesses.push(witness);
        }
        self.explain_dead(&found.dead, &mut check);
        check.witness = (!witnesses.is_empty()).then(|| witnesses.remove(0));
        check.other_witnesses = witnesses;
        check.highlights.extend(check.witness.iter().flat_map(|witness| witness.highlights.clone()));
        let headline;
        (check.verdict, headline) = match (found.is_sound(), found.witnesses.first()) {
            (Holds::Yes, _) => (Verdict::Sound, "This workflow is sound"),
            (Holds::Unknown, _) => (Verdict::Undecided, "Netloom cannot tell whether this is sound"),
            (_, Some(Witness::Stuck { circle, .. })) if circle.is_empty() => {
                (Verdict::Unsound, "This workflow can get stuck")
            }
            (_, Some(Witness::Stuck { .. })) => (Verdict::Unsound, "This workflow can circle for ever"),
            (_, Some(Witness::Improper { .. })) => {
                (Verdict::Unsound, "This workflow can end with work left over")
            }
            (_, Some(Witness::Unbounded(_))) => (Verdict::Unsound, "Tokens can pile up in this workflow"),
            (_, None) => (Verdict::Unsound, "Part of this workflow can never happen"),
        };
        check.headline = headline.into();
        check.explanation.extend(found.limit.map(|limit| self.stopped(limit, found.markings)));
        if check.verdict == Verdict::Sound {
            check.explanation.push("Every case can finish, leaves nothing behind when it does, and every task has a part to play.".into());
        }
        check
    }

    /// A task is dead if all its transitions are. Otherwise only some of its branches are.
    fn explain_dead(&self, dead: &[TransitionId], check: &mut Check) {
        let (mut tasks, mut branches) = (Vec::new(), Vec::new());
        for group in dead.chunk_by(|&a, &b| self.task_of(a) == self.task_of(b)) {
            let (spot, first) = (self.task_of(group[0]), group[0].index());
            let same_task =
                |index: usize| self.flat.transitions.get(index).is_some_and(|origin| origin.task == spot);
            let all = group[group.len() - 1].index() + 1 == first + group.len()
                && !same_task(first.wrapping_sub(1))
                && !same_task(first + group.len());
            if all {
                tasks.push(self.task(group[0]));
                check.highlights.extend(self.highlight(spot, Reason::Dead));
            } else {
                branches.extend(group.iter().map(|&way| {
                    format!("{} ({})", self.task(way), self.document.choice_name(&self.flat, way))
                }));
            }
            check.dead_tasks.push(self.document.task_at(&self.flat, spot).title().into());
        }
        let names = distinct(tasks.into_iter().chain(branches));
        if !names.is_empty() {
            let term = if names.len() == 1 { "a dead task" } else { "dead tasks" };
            check.explanation.push(capitalised(&format!("{} can never happen ({term}).", list(names))));
        }
    }
}
