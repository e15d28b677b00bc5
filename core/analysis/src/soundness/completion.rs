//! Whether a run in progress can still mark the sink, and at which step a stuck run lost that chance.

use netloom_net::{Arc, Marking, Net, PlaceId, Transition, TransitionId};
use rustc_hash::FxHashSet;

use super::NoReturn;
use crate::reduction::Reducer;
use crate::stubborn::Stubborn;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// By this run.
    Completes(Vec<TransitionId>),
    NeverCompletes,
    Unknown,
}

/// For each place, the fewest steps from `origin` that reach it, entering transitions by `enter`.
pub fn distances<'a, In: Iterator<Item = &'a Arc>, Out: Iterator<Item = &'a Arc>>(
    net: &'a Net,
    origin: PlaceId,
    enter: impl Fn(&'a Transition) -> In,
    leave: impl Fn(&'a Transition) -> Out,
) -> Vec<u32> {
    let (following, mut distances) = (net.transitions_by_place(enter), vec![u32::MAX; net.place_count()]);
    let (mut waiting, mut passed) =
        (std::collections::VecDeque::from([(origin, 0)]), vec![false; net.transition_count()]);
    while let Some((place, distance)) = waiting.pop_front() {
        if distances[place.index()] == u32::MAX {
            distances[place.index()] = distance;
            let steps = following[place.index()]
                .iter()
                .filter(|step| !std::mem::replace(&mut passed[step.index()], true));
            waiting.extend(steps.flat_map(|&step| leave(&net[step])).map(|arc| (arc.place, distance + 1)));
        }
    }
    distances
}

/// Reduces the net around the marking, then searches depth first with stubborn sets, heading for the sink.
/// What it uses is taken off `work`, which also bounds its memory at a few bytes a step.
pub fn outlook(net: &Net, from: &Marking, sink: PlaceId, work: &mut u64) -> Outlook {
    if *work == 0 {
        return Outlook::Unknown;
    }
    let mut reducer = Reducer::new(net, from, Some(sink));
    reducer.by_ref().for_each(drop);
    *work = work.saturating_sub(reducer.work() + 40 * net.transition_count() as u64);
    let reduced = reducer.reduced();
    match search(&reduced.net, reduced.marking.clone(), reduced.place(sink).expect("the sink is kept"), work)
    {
        Outlook::Completes(run) => Outlook::Completes(reduced.lift(&run)),
        other => other,
    }
}

fn search(net: &Net, mut marking: Marking, sink: PlaceId, work: &mut u64) -> Outlook {
    let (mut sets, to_sink) =
        (Stubborn::new(net), distances(net, sink, Transition::gives, Transition::takes));
    let (mut seen, mut run, mut untried) = (FxHashSet::default(), Vec::new(), Vec::new());
    // Where tokens pile up, the search would dive for ever. It turns back instead, and then proves nothing.
    let weights = net
        .transitions()
        .flat_map(|(_, transition)| transition.takes().chain(transition.gives()))
        .map(|arc| arc.weight);
    let (heap, mut turned_back) = (
        weights.chain(marking.0.iter().copied()).max().unwrap_or(0).saturating_mul(2).saturating_add(2),
        false,
    );
    while marking[sink] == 0 {
        let tokens: Box<[_]> = marking.marked().collect();
        let cost =
            10 + 2 * tokens.len() as u64 + net.place_count() as u64 / 8 + std::mem::take(&mut sets.work);
        let piled = tokens.iter().any(|entry| entry.1 > heap);
        turned_back |= piled;
        let mut ways = if !piled && seen.insert(tokens) {
            sets.towards(|place| marking[place].into(), sink)
        } else {
            Vec::new()
        };
        ways.sort_by_key(|&way| {
            std::cmp::Reverse(net[way].gives().map(|arc| to_sink[arc.place.index()]).min())
        });
        untried.push(ways);
        while untried.pop_if(|ways| ways.is_empty()).is_some() {
            let Some(last) = run.pop() else {
                return if turned_back { Outlook::Unknown } else { Outlook::NeverCompletes };
            };
            net[last].unfire(&mut marking);
        }
        run.extend(untried.last_mut().and_then(Vec::pop));
        *work = work.saturating_sub(cost);
        if *work == 0 || net[run[run.len() - 1]].fire(&mut marking).is_err() {
            return Outlook::Unknown;
        }
    }
    Outlook::Completes(run)
}

/// Bisects a run that cannot complete. Only a step with a rival, or that inhibits, can be the one.
pub fn no_return(net: &Net, start: &Marking, run: &[TransitionId], sink: PlaceId, mut work: u64) -> NoReturn {
    let users = net.transitions_by_place(|transition| transition.takes().chain(&transition.inhibitors));
    let inhibited = net.transitions_by_place(|transition| transition.inhibitors.iter());
    let decides = |step: &Transition| {
        step.inputs.iter().any(|arc| users[arc.place.index()].len() > 1)
            || step.outputs.iter().any(|arc| !inhibited[arc.place.index()].is_empty())
    };
    let steps = (0..run.len()).filter(|&index| decides(&net[run[index]])).map(|index| index + 1);
    let lengths: Vec<_> = [0].into_iter().chain(steps).collect();
    let mut unknown = false;
    let first_doomed = lengths.partition_point(|&length| {
        work *= u64::from(!unknown);
        let found = outlook(
            net,
            &net.replay(start, &run[..length]).expect("a witness can be fired"),
            sink,
            &mut work,
        );
        unknown |= found == Outlook::Unknown;
        matches!(found, Outlook::Completes(_))
    });
    match lengths.get(first_doomed).filter(|_| !unknown) {
        None => NoReturn::Unknown,
        Some(0) => NoReturn::Start,
        Some(length) => NoReturn::Step(length - 1),
    }
}

/// Lets a run go on until nothing is enabled or a marking comes round again, and returns that circle.
/// If neither happens soon, the run stays as it was.
pub fn run_out(net: &Net, start: &Marking, run: &mut Vec<TransitionId>) -> Vec<TransitionId> {
    const MOST_WORK: usize = 20_000_000;
    let (mut marking, takers) = (
        net.replay(start, run).expect("a witness can be fired"),
        net.transitions_by_place(Transition::takes),
    );
    let (mut seen, length) = (rustc_hash::FxHashMap::default(), run.len());
    let mut fired = vec![0_u32; net.transition_count()];
    for _ in 0..(MOST_WORK / net.place_count()).min(4 * net.transition_count() + 100) {
        let tokens: Box<[_]> = marking.marked().collect();
        let enabled = tokens
            .iter()
            .flat_map(|(place, _)| &takers[place.index()])
            .filter(|&&step| net[step].is_enabled(&marking));
        // What has not fired yet goes first, so that all comes to rest that can.
        let Some(&step) = enabled.min_by_key(|step| fired[step.index()]) else { return Vec::new() };
        if let Some(earlier) = seen.insert(tokens, run.len()) {
            return run.split_off(earlier);
        }
        if net[step].fire(&mut marking).is_err() {
            break;
        }
        fired[step.index()] += 1;
        run.push(step);
    }
    run.truncate(length);
    Vec::new()
}
