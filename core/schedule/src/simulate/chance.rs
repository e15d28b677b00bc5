//! Drawing durations and runs. The samplers rest on `libm`, so that every platform draws the same numbers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use netloom_data::Fields;
use netloom_model::{Distribution, Document, Problem, Side, Study, list, quoted};
use netloom_net::TransitionId;
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::probabilities::validate_probabilities;
use crate::guards::{CaseData, Guards, MissingField};
use crate::{Decider, Fork, Process, Run, TailLookup, Time, Work};

/// The chance of each option of a fork, with the node that follows it once that is known.
type Options = Vec<(f64, Option<usize>)>;
/// The forks that a run has met, each with the option that was drawn.
type Path = Vec<(Options, usize)>;
/// Arcs by number, with their stated probabilities.
type Odds = Vec<(usize, Option<f64>)>;

/// Nine in ten of a normal distribution lie within this many deviations of its mean.
const NINE_IN_TEN: f64 = 1.644_853_626_951_472_2;
/// No drawn duration is longer: a billion units.
const LONGEST: f64 = 1e15;
/// The steps of all the runs that are kept for drawing again.
const MOST_KEPT: usize = 200_000;

pub fn exponential(mean: f64, random: &mut Random) -> Time {
    (-mean * libm::log(1.0 - random.random::<f64>()) + 0.5).min(LONGEST) as Time
}

/// The mean and the deviation of its logarithm. An interval from 0 is taken to begin at a hundredth of its end.
fn logarithm(work: &Work) -> (f64, f64) {
    let (low, high) = (
        libm::log(if work.shortest > 0 { work.shortest as f64 } else { work.longest as f64 / 100.0 }),
        libm::log(work.longest as f64),
    );
    (low.midpoint(high), (high - low) / 2.0 / NINE_IN_TEN)
}

fn shape(work: &Work) -> (f64, f64, f64) {
    (work.shortest as f64, work.likely.0.midpoint(work.likely.1) as f64, work.longest as f64)
}

pub fn mean(work: &Work) -> f64 {
    let (low, peak, high) = shape(work);
    match work.distribution {
        _ if work.longest == 0 => 0.0,
        Distribution::Uniform => low.midpoint(high),
        Distribution::Fixed | Distribution::Exponential => peak,
        Distribution::Triangular => (low + peak + high) / 3.0,
        Distribution::LogNormal => libm::exp(logarithm(work).0 + logarithm(work).1.powi(2) / 2.0),
    }
}

/// The variance of a drawn duration, in millionths squared.
pub fn compute_variance(work: &Work) -> f64 {
    let (low, peak, high) = shape(work);
    match work.distribution {
        _ if work.longest == 0 => 0.0,
        Distribution::Fixed => 0.0,
        Distribution::Uniform => (high - low).powi(2) / 12.0,
        Distribution::Triangular => ((high - low).powi(2) - (peak - low) * (high - peak)) / 18.0,
        Distribution::Exponential => peak * peak,
        Distribution::LogNormal => mean(work).powi(2) * libm::expm1(logarithm(work).1.powi(2)),
    }
}

/// A duration, rounded to a millionth.
pub fn draw(work: &Work, random: &mut Random) -> Time {
    let (low, peak, high) = shape(work);
    let duration = match work.distribution {
        _ if work.longest == 0 => return 0,
        Distribution::Exponential => return exponential(peak, random),
        Distribution::Fixed => peak,
        Distribution::Uniform => low + (high - low) * random.random::<f64>(),
        Distribution::Triangular => match random.random::<f64>() * (high - low) {
            at if at < peak - low => low + libm::sqrt(at * (peak - low)),
            at => high - libm::sqrt((high - low - at) * (high - peak)),
        },
        Distribution::LogNormal => {
            let normal = libm::sqrt(-2.0 * libm::log(1.0 - random.random::<f64>()))
                * libm::cos(std::f64::consts::TAU * random.random::<f64>());
            libm::exp(logarithm(work).0 + logarithm(work).1 * normal)
        }
    };
    (duration + 0.5).min(LONGEST) as Time
}

/// A run follows from its choices, so the runs drawn so far are kept in a tree of those.
enum Node {
    /// For each option, the sum of the chances up to it, and what follows it if that is known.
    Fork(Options),
    Run(Rc<Run>),
}

pub struct Dice {
    process: Rc<Process>,
    /// For each transition, the stated probability of each arc that it takes, and of each that it gives to.
    odds: Vec<[Odds; 2]>,
    guards: Option<Guards>,
    /// Each with its tree's root.
    inputs: Vec<(Fields, Option<usize>)>,
    nodes: Vec<Node>,
    kept: usize,
    /// The fields for lack of which a guarded choice was drawn.
    pub undecided_fields: RefCell<BTreeSet<String>>,
    /// The least probability above 0 of an option, over the forks that were met.
    pub min_probability: Cell<f64>,
}

fn pick(options: &[(f64, Option<usize>)], random: &mut Random) -> usize {
    let at = random.random::<f64>() * options[options.len() - 1].0;
    options.iter().position(|option| at < option.0).unwrap_or(0)
}

impl Dice {
    pub fn new(process: &Rc<Process>, document: &Document, study: &Study) -> Result<Self, Problem> {
        let (flat, plan) = (&process.flat, &process.plan);
        validate_probabilities(document, flat)?;
        let odds = flat.transitions.iter().map(|origin| {
            let (arcs, links) = (
                &document.workflow_at(flat, origin.task.instance).arcs,
                &flat.wiring(origin.task.instance).links,
            );
            [Side::Input, Side::Output].map(|side| {
                origin
                    .arcs
                    .iter()
                    .filter(|&&arc| links[arc].side == side)
                    .map(|&arc| (arc, arcs[arc].probability.map(|odds| odds.value())))
                    .collect()
            })
        });
        let guards = Guards::new(plan, document)?;
        let inputs = if guards.is_some() {
            netloom_data::inputs(if study.inputs.is_empty() { &document.input } else { &study.inputs })?
        } else {
            vec![Fields::new()]
        };
        Ok(Self {
            process: process.clone(),
            odds: odds.collect(),
            guards,
            inputs: inputs.into_iter().map(|input| (input, None)).collect(),
            nodes: Vec::new(),
            kept: 0,
            undecided_fields: RefCell::default(),
            min_probability: Cell::new(1.0),
        })
    }

    /// Options without a stated probability share evenly what the others leave. The branches of an AND/OR split are
    /// taken each by its own, or else by a half.
    fn weights(&self, fork: &Fork) -> Vec<f64> {
        let arcs = |option: &TransitionId| &self.odds[option.index()][usize::from(fork.is_split)];
        if fork.is_split && fork.options.iter().any(|option| arcs(option).len() > 1) {
            let all =
                fork.options.iter().map(arcs).max_by_key(|arcs| arcs.len()).expect("a fork has options");
            let weight = |option| {
                all.iter()
                    .map(|branch| (arcs(option).contains(branch), branch.1.unwrap_or(0.5)))
                    .map(|(taken, odds)| if taken { odds } else { 1.0 - odds })
                    .product()
            };
            return fork.options.iter().map(weight).collect();
        }
        let stated: Vec<_> =
            fork.options.iter().map(|option| arcs(option).iter().find_map(|arc| arc.1)).collect();
        let share = (1.0 - stated.iter().flatten().sum::<f64>()).max(0.0)
            / stated.iter().filter(|odds| odds.is_none()).count().max(1) as f64;
        stated.into_iter().map(|odds| odds.unwrap_or(share)).collect()
    }

    pub fn run(&mut self, random: &mut Random) -> Result<Rc<Run>, Problem> {
        let input = if self.inputs.len() > 1 { random.random_range(0..self.inputs.len()) } else { 0 };
        let (before, mut at) = (random.clone(), self.inputs[input].1);
        while let Some(node) = at {
            match &self.nodes[node] {
                Node::Run(run) => return Ok(run.clone()),
                Node::Fork(options) => at = options[pick(options, random)].1,
            }
        }
        // The same numbers lead the unfolding down the same path, and on beyond what is known.
        *random = before;
        let (run, path) = self.unfold(self.inputs[input].0.clone(), random)?;
        self.keep(input, path, &run);
        Ok(run)
    }

    /// A run for a case that has data of its own, with each choice that was drawn.
    pub fn unfold(&self, input: Fields, random: &mut Random) -> Result<(Rc<Run>, Path), Problem> {
        let input_names = input.keys().cloned().collect();
        let mut drawing =
            Drawing { data: CaseData::new(input), input_names, dice: self, random, path: Vec::new() };
        Ok((Rc::new(self.process.unfold(&mut drawing)?), drawing.path))
    }

    fn keep(&mut self, input: usize, path: Path, run: &Rc<Run>) {
        self.kept += run.steps.len();
        let nodes = path
            .into_iter()
            .map(|(options, picked)| (Node::Fork(options), picked))
            .chain([(Node::Run(run.clone()), 0)]);
        let mut from: Option<(usize, usize)> = None;
        for (node, picked) in nodes.take_while(|_| self.kept < MOST_KEPT) {
            let fresh = self.nodes.len();
            let link = match from.map(|(number, option)| (&mut self.nodes[number], option)) {
                Some((Node::Fork(options), option)) => &mut options[option].1,
                _ => &mut self.inputs[input].1,
            };
            let number = *link.get_or_insert(fresh);
            self.nodes.extend((number == fresh).then_some(node));
            from = Some((number, picked));
        }
    }
}

struct Drawing<'a> {
    dice: &'a Dice,
    random: &'a mut Random,
    data: CaseData,
    input_names: Vec<String>,
    path: Path,
}

impl Decider for Drawing<'_> {
    fn decide(&mut self, fork: &Fork, _: TailLookup) -> Result<TransitionId, Problem> {
        let weights = self.dice.weights(fork);
        let total: f64 = weights.iter().sum();
        let probabilities = weights.iter().filter(|&&weight| weight > 1e-12).map(|weight| weight / total);
        self.dice.min_probability.update(|least| probabilities.fold(least, f64::min));
        let options: Vec<_> =
            weights.into_iter().scan(0.0, |sum, weight| Some(((*sum += weight, *sum).1, None))).collect();
        let picked = pick(&options, self.random);
        self.path.push((options, picked));
        Ok(fork.options[picked])
    }

    fn allow(&mut self, options: &mut Vec<TransitionId>, is_split: bool) -> Result<(), Problem> {
        let Dice { guards: Some(guards), process, undecided_fields, .. } = self.dice else { return Ok(()) };
        let Some(MissingField { name, is_input }) =
            guards.allow(&process.plan, &mut self.data, options, is_split)?
        else {
            return Ok(());
        };
        if is_input && !self.input_names.is_empty() {
            let task_name = quoted(&process.works[process.work_of(options[0])].name);
            let given = list(self.input_names.iter().map(|name| quoted(name)));
            return Err(Problem::new(
                format!(
                    "A guard at {task_name} needs {}, and the case's input has only {given}.",
                    quoted(&name)
                ),
                "Add it to the input, or give no input so that branches are drawn.",
            ));
        }
        undecided_fields.borrow_mut().insert(name);
        Ok(())
    }
}
