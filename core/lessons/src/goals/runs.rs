//! Goals about the sequences of tasks that a net allows. Silent tasks, and which way a task takes, do not show.

use std::cell::Cell;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use netloom_model::{Document, Flat, Problem, Stage, list, quoted};
use netloom_net::{Marking, TransitionId};
use netloom_protocol::{Element, Highlight, Reason, Witness, WitnessKind};
use rustc_hash::FxHashSet;

use super::soundness::too_large;
use super::{Case, Finding, Miss, key, lines, unfinished};

/// The places, transitions and steps that one goal may look at.
const BUDGET: usize = 10_000_000;

/// Every marking that some sequence of tasks can leave, each with a run to it.
type State = BTreeMap<Marking, Vec<TransitionId>>;

struct Language<'d> {
    document: &'d Document,
    flat: Flat,
    labels: Vec<Option<String>>,
    /// The name for each key.
    names: BTreeMap<String, String>,
    end: Option<Marking>,
    budget: Cell<usize>,
}

impl<'d> Language<'d> {
    fn new(document: &'d Document) -> Result<Self, Problem> {
        let (flat, mut names) = (document.lower(0)?, BTreeMap::new());
        let labels = flat.transitions.iter().map(|origin| {
            let task = document.task_at(&flat, origin.task);
            (!task.silent && origin.stage != Stage::End && !flat.calls.contains_key(&origin.task)).then(
                || {
                    names.entry(key(task.title())).or_insert_with(|| task.title().into());
                    key(task.title())
                },
            )
        });
        let (labels, end) =
            (labels.collect(), flat.net.ends().ok().map(|ends| Marking::single(&flat.net, ends.sink)));
        Ok(Self { document, flat, labels, names, end, budget: Cell::new(BUDGET) })
    }

    /// The markings that one step leads to, among the transitions with this label.
    fn steps(
        &self,
        marking: &Marking,
        run: &[TransitionId],
        label: Option<&str>,
    ) -> Result<Vec<(Marking, Vec<TransitionId>)>, Problem> {
        let (net, mut next) = (&self.flat.net, Vec::new());
        let spend = |cost: usize| {
            self.budget.get().checked_sub(cost).map(|left| self.budget.set(left)).ok_or_else(too_large)
        };
        spend(self.labels.len())?;
        for step in net.enabled(marking).filter(|step| self.labels[step.index()].as_deref() == label) {
            spend(marking.0.len() + run.len() + 20)?;
            next.push((net.replay(marking, &[step]).map_err(|_| too_large())?, [run, &[step]].concat()));
        }
        Ok(next)
    }

    fn settled(&self, reached: Vec<(Marking, Vec<TransitionId>)>) -> Result<State, Problem> {
        let (mut open, mut state) = (VecDeque::from(reached), State::new());
        while let Some((marking, run)) = open.pop_front() {
            if let Entry::Vacant(entry) = state.entry(marking) {
                open.extend(self.steps(entry.key(), &run, None)?);
                entry.insert(run);
            }
        }
        Ok(state)
    }

    /// As the player replays a run: a workflow net from one token in its source.
    fn start(&self) -> Result<State, Problem> {
        let net = &self.flat.net;
        self.settled(vec![(
            net.ends().map_or_else(|_| self.flat.start(), |ends| Marking::single(net, ends.source)),
            Vec::new(),
        )])
    }

    fn after(&self, state: &State, label: &str) -> Result<State, Problem> {
        let reached = state
            .iter()
            .map(|(marking, run)| self.steps(marking, run, Some(label)))
            .collect::<Result<Vec<_>, _>>()?;
        self.settled(reached.concat())
    }

    fn offers(&self, state: &State) -> BTreeSet<&str> {
        state
            .keys()
            .flat_map(|marking| self.flat.net.enabled(marking))
            .filter_map(|step| self.labels[step.index()].as_deref())
            .collect()
    }

    /// A net that is no workflow net ends where nothing can fire.
    fn finished<'s>(&self, state: &'s State) -> Option<&'s Vec<TransitionId>> {
        let is_end = |marking: &Marking| {
            self.end
                .as_ref()
                .map_or_else(|| self.flat.net.enabled(marking).next().is_none(), |end| end == marking)
        };
        state.iter().find(|entry| is_end(entry.0)).map(|entry| entry.1)
    }

    fn name(&self, label: &str) -> String {
        quoted(self.names.get(label).map_or(label, String::as_str))
    }

    /// "After A, B" or "At the start".
    fn moment(&self, run: &[TransitionId]) -> String {
        let names = Vec::from_iter(
            run.iter().filter_map(|step| self.labels[step.index()].as_deref()).map(|label| self.name(label)),
        );
        if names.is_empty() { "At the start".into() } else { format!("After {}", names.join(", ")) }
    }

    fn shown(&self, text: String, run: &[TransitionId]) -> Finding {
        let (ids, last) = (
            self.document.flat_ids(&self.flat).transitions,
            run.last().map(|step| self.flat.transitions[step.index()].task),
        );
        let highlight = |spot: netloom_model::Spot| {
            let workflow = self.document.workflow_at(&self.flat, spot.instance);
            Highlight {
                element: Element { workflow: workflow.id.clone(), id: workflow.id_of(spot.node).into() },
                reason: Reason::Cause,
            }
        };
        let witness = Witness {
            kind: WitnessKind::Feedback,
            run: run.iter().map(|step| ids[step.index()].clone()).collect(),
            repeat: Vec::new(),
            no_return: None,
            steps: run.iter().map(|&step| self.document.step_name(&self.flat, step)).collect(),
            highlights: last.into_iter().map(highlight).collect(),
        };
        Ok(Some(Miss(text, (!run.is_empty()).then_some(witness))))
    }

    fn cannot(&self, state: &State, label: &str, name: &str) -> Finding {
        if !self.names.contains_key(label) {
            return self.shown(format!("Your net has no task {name}."), &[]);
        }
        self.shown(format!("{}, your net cannot do {name}.", self.moment(shortest(state))), shortest(state))
    }

    fn cannot_end(&self, state: &State) -> Finding {
        self.shown(
            format!(
                "{}, your net cannot end with its one token in the last place.",
                self.moment(shortest(state))
            ),
            shortest(state),
        )
    }

    /// The last state that a line of tasks leads to, and the first task that cannot follow.
    fn follow<'l>(&self, line: &'l str) -> Result<(State, Option<&'l str>), Problem> {
        let mut state = self.start()?;
        for name in steps_of(line) {
            match self.after(&state, &key(name))? {
                next if next.is_empty() => return Ok((state, Some(name))),
                next => state = next,
            }
        }
        Ok((state, None))
    }

    /// A run that ends in `early` and has no `late`.
    fn without(&self, early: &str, late: &str) -> Result<Option<Vec<TransitionId>>, Problem> {
        let (mut open, mut seen) = (VecDeque::from([self.start()?]), FxHashSet::default());
        while let Some(state) = open.pop_front() {
            for label in self.offers(&state).into_iter().filter(|&label| label != late) {
                let mut next = self.after(&state, label)?;
                if label == early {
                    return Ok(Some(shortest(&next).into()));
                }
                next.retain(|marking, _| seen.insert(marking.clone()));
                open.push_back(next);
            }
        }
        Ok(None)
    }
}

fn shortest(state: &State) -> &[TransitionId] {
    state.values().min_by_key(|run| run.len()).map_or(&[], |run| run)
}

fn steps_of(line: &str) -> impl Iterator<Item = &str> {
    let names = line.trim_end_matches(['.', '…']).split([',', ';', '>', '→']);
    names.map(|name| name.trim_end_matches('-').trim()).filter(|name| !name.is_empty())
}

fn is_start_only(line: &str) -> bool {
    line.ends_with("...") || line.ends_with('…')
}

fn rules<'t>(case: &Case<'t>) -> Result<impl Iterator<Item = &'t str>, Problem> {
    lines(case.terms).next().map(|_| lines(case.terms)).ok_or_else(|| unfinished("a run"))
}

pub fn allowed(case: &Case) -> Finding {
    let own = Language::new(case.attempt)?;
    for line in rules(case)? {
        match own.follow(line)? {
            (state, Some(name)) => return own.cannot(&state, &key(name), &quoted(name)),
            (state, None) if !is_start_only(line) && own.finished(&state).is_none() => {
                return own.cannot_end(&state);
            }
            _ => {}
        }
    }
    Ok(None)
}

pub fn forbidden(case: &Case) -> Finding {
    let own = Language::new(case.attempt)?;
    for line in rules(case)? {
        // A task's own name may hold the word, so a line of known names is a run, and a rule is cut after a known one.
        let (lower, is_known) = (line.to_ascii_lowercase(), |name: &str| own.names.contains_key(&key(name)));
        let cuts: Vec<_> = lower
            .match_indices(" before ")
            .map(|(at, word)| (&line[..at], &line[at + word.len()..]))
            .collect();
        let rule = cuts
            .iter()
            .find(|cut| is_known(cut.0))
            .or(cuts.first())
            .filter(|_| !steps_of(line).all(is_known));
        // A misspelt name must not let every net pass.
        let names = rule.map_or_else(|| Vec::from_iter(steps_of(line)), |rule| vec![rule.0, rule.1]);
        if let Some(name) = names.into_iter().find(|name| !is_known(name)) {
            return own.shown(format!("Your net has no task {}.", quoted(name.trim())), &[]);
        }
        if let Some(&(early, late)) = rule {
            if let Some(run) = own.without(&key(early), &key(late))? {
                return own.shown(
                    format!("Your net can {} before {}.", quoted(early.trim()), quoted(late.trim())),
                    &run,
                );
            }
        } else if let (state, None) = own.follow(line)?
            && let Some(run) = if is_start_only(line) {
                Some(shortest(&state))
            } else {
                own.finished(&state).map(|run| &run[..])
            }
        {
            return own.shown(
                format!(
                    "Your net allows {}, which must not happen.",
                    quoted(line.trim_end_matches(['.', '…', ' ', ',']))
                ),
                run,
            );
        }
    }
    Ok(None)
}

/// Walks both nets side by side, breadth first, so that the first difference is a shortest one.
pub fn alike(case: &Case) -> Finding {
    if case.terms.trim().is_empty() {
        return Err(unfinished("a reference net"));
    }
    let reference = Document::from_notation(case.terms, "")?;
    let (own, other) = (Language::new(case.attempt)?, Language::new(&reference)?);
    let (mut open, mut seen) = (VecDeque::from([[own.start()?, other.start()?]]), FxHashSet::default());
    while let Some([mine, theirs]) = open.pop_front() {
        if !seen.insert([&mine, &theirs].map(|state| Vec::from_iter(state.keys().cloned()))) {
            continue;
        }
        let (offered, wanted) = (own.offers(&mine), other.offers(&theirs));
        if let Some(&extra) = offered.difference(&wanted).next() {
            let (next, done) = (own.after(&mine, extra)?, |label: &str| {
                shortest(&mine).iter().any(|step| own.labels[step.index()].as_deref() == Some(label))
            });
            let text = match Vec::from_iter(wanted.iter().copied())[..] {
                _ if !other.names.contains_key(extra) => {
                    format!(
                        "The text has no task {}. It has {}.",
                        own.name(extra),
                        list(other.names.values().map(|name| quoted(name)))
                    )
                }
                [due] if !done(due) && !done(extra) => {
                    format!("Your net can {} before {}.", own.name(extra), other.name(due))
                }
                _ => format!(
                    "{}, your net can do {}, which must not happen then.",
                    own.moment(shortest(&mine)),
                    own.name(extra)
                ),
            };
            return own.shown(text, shortest(&next));
        }
        match (wanted.difference(&offered).next(), own.finished(&mine), other.finished(&theirs)) {
            (_, Some(run), None) => {
                return own.shown(format!("{}, your net can end, which is too early.", own.moment(run)), run);
            }
            (Some(lacking), ..) => return own.cannot(&mine, lacking, &other.name(lacking)),
            (_, None, Some(_)) => return own.cannot_end(&mine),
            _ => {}
        }
        for label in offered {
            open.push_back([own.after(&mine, label)?, other.after(&theirs, label)?]);
        }
    }
    Ok(None)
}
