//! Repeats and windows against an enumeration of the runs of a block tree.

use std::collections::{BTreeMap, BTreeSet};

use netloom_model::{Amount, Document, Problem};
use netloom_net::TransitionId;
use netloom_schedule::{Decider, Fork, Process, Run, TailLookup, bookings, number, omens};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::*;

enum Block {
    Task(usize),
    Sequence(Box<Block>, Box<Block>),
    Choice(Box<Block>, Box<Block>),
    Parallel(Box<Block>, Box<Block>),
    /// The body, and the part that leads back to it.
    Loop(Box<Block>, Box<Block>),
}

struct TaskSpec {
    duration: u32,
    repeats: Option<u32>,
}

/// The longest duration for each combination of execution counts.
type Outcomes = BTreeMap<Vec<u32>, u32>;

fn generate_block(random: &mut Xoshiro256PlusPlus, depth: u32, tasks: &mut Vec<TaskSpec>) -> Block {
    let kind = if depth == 0 { 0 } else { random.random_range(0..6) };
    if kind == 0 {
        let repeats = random.random_bool(0.55).then(|| random.random_range(1..=3));
        tasks.push(TaskSpec { duration: random.random_range(1..30), repeats });
        return Block::Task(tasks.len() - 1);
    }
    let [first, second] = [(); 2].map(|()| Box::new(generate_block(random, depth - 1, tasks)));
    [Block::Sequence, Block::Choice, Block::Parallel, Block::Loop, Block::Loop][kind - 1](first, second)
}

fn write_block(block: &Block, from: &str, to: &str, tasks: &[TaskSpec], lines: &mut Vec<String>) {
    let id = lines.len();
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| format!("{name}{id}"));
    let parts = match block {
        Block::Task(index) => {
            return lines.push(format!("T{index} [{}]: {from} -> {to}", tasks[*index].duration));
        }
        Block::Sequence(first, second) => {
            lines.push(String::new());
            [(first, from, &*a), (second, &a, to)]
        }
        Block::Choice(first, second) => [(first, from, to), (second, from, to)],
        Block::Parallel(first, second) => {
            lines.push(format!("Fork{id}: {from} -> {a} {b}; Join{id}: {c} {d} -> {to}"));
            [(first, &*a, &*c), (second, &b, &d)]
        }
        Block::Loop(body, back) => {
            lines.push(format!("Enter{id}: {from} -> {a}; Leave{id}: {b} -> {to}"));
            [(body, &*a, &*b), (back, &b, &a)]
        }
    };
    parts.into_iter().for_each(|(part, from, to)| write_block(part, from, to, tasks, lines));
}

fn merge_outcomes(outcomes: impl IntoIterator<Item = (Vec<u32>, u32)>) -> Outcomes {
    let mut merged = Outcomes::new();
    for (counts, duration) in outcomes {
        merged.entry(counts).and_modify(|longest| *longest = duration.max(*longest)).or_insert(duration);
    }
    merged
}

fn combine_outcomes(
    first: &Outcomes,
    second: &Outcomes,
    tasks: &[TaskSpec],
    join: fn(u32, u32) -> u32,
) -> Outcomes {
    let pairs = first.iter().flat_map(|left| second.iter().map(move |right| (left, right)));
    let sums = pairs.map(|(left, right)| {
        (Vec::from_iter(left.0.iter().zip(right.0).map(|(a, b)| a + b)), join(*left.1, *right.1))
    });
    merge_outcomes(
        sums.filter(|sum| sum.0.iter().zip(tasks).all(|(&count, task)| count <= task.repeats.unwrap_or(0))),
    )
}

/// `None` if a loop has a round that uses no repeat.
fn enumerate_outcomes(block: &Block, tasks: &[TaskSpec]) -> Option<Outcomes> {
    let enumerate = |block| enumerate_outcomes(block, tasks);
    let chain = |first: &Outcomes, second: &Outcomes| combine_outcomes(first, second, tasks, |a, b| a + b);
    Some(match block {
        Block::Task(index) => {
            let counts =
                (0..tasks.len()).map(|other| u32::from(other == *index && tasks[other].repeats.is_some()));
            Outcomes::from([(counts.collect(), tasks[*index].duration)])
        }
        Block::Sequence(first, second) => chain(&enumerate(first)?, &enumerate(second)?),
        Block::Choice(first, second) => {
            merge_outcomes(enumerate(first)?.into_iter().chain(enumerate(second)?))
        }
        Block::Parallel(first, second) => {
            combine_outcomes(&enumerate(first)?, &enumerate(second)?, tasks, u32::max)
        }
        Block::Loop(body, back) => {
            let mut latest = enumerate(body)?;
            let round = chain(&enumerate(back)?, &latest);
            if round.contains_key(&vec![0; tasks.len()]) {
                return None;
            }
            let mut all = Outcomes::new();
            while !latest.is_empty() {
                all = merge_outcomes(all.into_iter().chain(latest.clone()));
                latest = chain(&latest, &round);
            }
            all
        }
    })
}

struct RandomDecider(Xoshiro256PlusPlus);

impl Decider for RandomDecider {
    fn decide(&mut self, fork: &Fork, _: TailLookup) -> Result<TransitionId, Problem> {
        Ok(fork.options[self.0.random_range(0..fork.options.len())])
    }
}

fn unfold_randomly(process: &Process, seed: u64) -> Run {
    process.unfold(&mut RandomDecider(Xoshiro256PlusPlus::seed_from_u64(seed))).unwrap()
}

fn count_executions(process: &Process, run: &Run, name: &str) -> u32 {
    run.steps.iter().filter(|step| process.works[step.work].name == name).count() as u32
}

fn parse_with_repeats(text: &str, repeats: &[(&str, u32)]) -> Document {
    let mut document = table(text);
    for task in document.workflows.iter_mut().flat_map(|workflow| &mut workflow.tasks) {
        task.repeats = repeats.iter().find(|entry| entry.0 == task.name).map(|entry| entry.1);
    }
    document
}

#[test]
fn runs_keep_each_tasks_repeats_and_the_window_is_the_longest_run() {
    let mut checked_count = 0;
    for seed in 0..1500 {
        let mut tasks = Vec::new();
        let block = generate_block(&mut Xoshiro256PlusPlus::seed_from_u64(seed), 3, &mut tasks);
        let mut lines = vec!["Start: i -> first".to_owned()];
        write_block(&block, "first", "o", &tasks, &mut lines);
        let names = Vec::from_iter((0..tasks.len()).map(|index| format!("T{index}")));
        let repeats = Vec::from_iter(
            names.iter().zip(&tasks).filter_map(|(name, task)| Some((&**name, task.repeats?))),
        );
        let process = Process::new(&parse_with_repeats(&lines.join("\n"), &repeats)).unwrap();
        let runs = Vec::from_iter((0..8).map(|run_seed| unfold_randomly(&process, run_seed)));
        for (run, &(name, max_count)) in
            runs.iter().flat_map(|run| repeats.iter().map(move |entry| (run, entry)))
        {
            assert!(count_executions(&process, run, name) <= max_count, "seed {seed}: {name}");
        }
        let outcomes = enumerate_outcomes(&block, &tasks);
        assert_eq!(process.require_repeats().is_ok(), outcomes.is_some(), "seed {seed}");
        let Some(longest) = outcomes.and_then(|outcomes| outcomes.into_values().max()) else { continue };
        assert_eq!(
            number(process.windows.initial_tail(process.ends.source)),
            f64::from(longest),
            "seed {seed}"
        );
        assert!(
            runs.iter().flat_map(|run| &run.steps).all(|step| step.longest_rest <= step.tail),
            "seed {seed}"
        );
        checked_count += 1;
    }
    assert!(checked_count > 500, "{checked_count}");
}

#[test]
fn a_window_beside_a_counted_branch_counts_the_rounds_that_are_left() {
    for branches in ["A [2]: a -> c; B [10]: b -> d", "B [10]: b -> d; A [2]: a -> c"] {
        let text = format!(
            "S: i -> p; Fork: p -> a b; {branches}; Join: c d -> q; Back [100]: q -> p; Done: q -> o"
        );
        let mut document = parse_with_repeats(&text, &[("A", 2)]);
        document.cases = vec![netloom_model::Case { route: vec!["Back".into()], ..Default::default() }];
        let (process, cases) = prepare(&document);
        let steps = cases[0].run.steps.iter().filter(|step| process.works[step.work].name == "B");
        assert_eq!(Vec::from_iter(steps.map(|step| number(step.tokens[0].2))), [120.0, 10.0]);
    }
}

#[test]
fn repeats_bound_a_task_with_operators_and_a_subprocess() {
    for (text, counted, observed) in [
        ("S: i -> p; T xor-split [5]: p -> p o", "T", "T"),
        ("T xor-join [5]: i q -> p; Back: p -> q; Done: p -> o", "T", "T"),
        ("S: i -> p; Sub =inner: p -> q; Back: q -> p; Done: q -> o; =inner; T [5]: in -> out", "Sub", "T"),
    ] {
        let process = Process::new(&parse_with_repeats(text, &[(counted, 3)])).unwrap();
        let counts =
            (0..60).map(|seed| count_executions(&process, &unfold_randomly(&process, seed), observed));
        assert_eq!(BTreeSet::from_iter(counts), BTreeSet::from([1, 2, 3]), "{text}");
        assert_eq!(number(process.windows.initial_tail(process.ends.source)), 15.0, "{text}");
    }
}

#[test]
fn with_too_many_combinations_runs_keep_their_repeats_and_the_guarantee_is_undecided() {
    let names = Vec::from_iter((0..16).map(|index| format!("T{index}")));
    let loops = names.iter().zip(0..).map(|(name, i)| {
        format!("{name} [{i}]: p{i} -> q{i}; R{i}: q{i} -> p{i}; N{i}: q{i} -> p{};", i + 1)
    });
    let text = format!("S: i -> p0; {} Back: p16 -> p0; Done: p16 -> o", String::from_iter(loops));
    let mut document = parse_with_repeats(&text, &Vec::from_iter(names.iter().map(|name| (&**name, 4))));
    document.deadline = Some(Amount::whole(480));
    let process = Process::new(&document).unwrap();
    let runs = Vec::from_iter((0..50).map(|seed| unfold_randomly(&process, seed)));
    let counts = runs.iter().flat_map(|run| names.iter().map(|name| count_executions(&process, run, name)));
    assert_eq!(counts.max(), Some(4));
    assert!(omens(&process, &bookings(&process, &document, &[]).unwrap())[0].contains("is undecided"));
}

#[test]
fn a_task_that_cannot_keep_its_repeats_is_named() {
    let document = parse_with_repeats("S: i -> p; T: p -> o", &[("T", 0)]);
    let problem = bookings(&Process::new(&document).unwrap(), &document, &[]).unwrap_err();
    assert!(problem.cause.contains("“T” happens more than 0 times"), "{problem}");
}
