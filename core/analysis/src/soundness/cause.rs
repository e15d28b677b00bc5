//! From a witness to its likely cause: the split and the join that do not match.

use netloom_net::{Lack, Marking, Net, PlaceId, Transition, TransitionId};

/// A transition that holds some of its inputs at the end of a stuck run, and never gets the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Starved {
    pub join: TransitionId,
    pub lacks: Vec<Lack>,
    /// A step of the run, and its rival that leads to what the join lacks.
    pub choice: Option<(TransitionId, TransitionId)>,
}

/// A step whose branches should have been joined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fork {
    pub split: TransitionId,
    /// The transition by which the spare token would follow the one that went ahead.
    pub merge: Option<(TransitionId, PlaceId)>,
}

/// The best explanation of why `run` leaves tokens waiting at `end`. Takes a few passes over the net.
pub fn starved(net: &Net, run: &[TransitionId], end: &Marking) -> Option<Starved> {
    const JOINS_TRIED: usize = 16;
    let givers = net.transitions_by_place(Transition::gives);
    let (mut fired, mut last_taker) = (vec![false; net.transition_count()], vec![None; net.place_count()]);
    for (position, &step) in run.iter().enumerate() {
        fired[step.index()] = true;
        net[step].inputs.iter().for_each(|arc| last_taker[arc.place.index()] = Some(position));
    }
    // Walks back from what is lacking, through transitions that never fired, to one that lost a token to the run.
    let lost_choice = |lacks: &[Lack]| {
        let mut queue: Vec<_> = lacks.iter().filter_map(|lack| lack.empty_place()).collect();
        let (mut seen, mut next) = (vec![false; net.transition_count()], 0);
        while let Some(&place) = queue.get(next) {
            next += 1;
            for &rival in givers[place.index()].iter().filter(|rival| !fired[rival.index()]) {
                if std::mem::replace(&mut seen[rival.index()], true) {
                    continue;
                }
                let missing = || net[rival].takes().map(|arc| arc.place).filter(|&place| end[place] == 0);
                match missing().map(|place| last_taker[place.index()]).collect::<Option<Vec<_>>>() {
                    Some(positions) if !positions.is_empty() => {
                        return positions.into_iter().max().map(|at| (run[at], rival));
                    }
                    _ if net[rival].takes().any(|arc| end[arc.place] > 0) => {}
                    _ => queue.extend(missing()),
                }
            }
        }
        None
    };
    let waiting = net
        .transitions()
        .filter(|(_, join)| !join.is_enabled(end) && join.takes().any(|arc| end[arc.place] > 0));
    let explained = waiting.take(JOINS_TRIED).map(|(join, transition)| {
        let lacks: Vec<_> = transition.lacks(end).collect();
        Starved { join, choice: lost_choice(&lacks), lacks }
    });
    explained.min_by_key(|starved| (starved.choice.is_none(), starved.lacks.len()))
}

/// The step at which the token that `run` leaves in `sink` parted from a spare one.
pub fn fork(net: &Net, run: &[TransitionId], end: &Marking, sink: PlaceId) -> Option<Fork> {
    // Each place keeps the steps that made its tokens, and each step those whose tokens it took.
    let mut makers: Vec<Vec<(usize, u32)>> = vec![Vec::new(); net.place_count()];
    let mut causes: Vec<Vec<usize>> = Vec::new();
    for (position, &step) in run.iter().enumerate() {
        let mut taken = Vec::new();
        for arc in &net[step].inputs {
            let (stack, mut left) = (&mut makers[arc.place.index()], arc.weight);
            while left > 0
                && let Some((maker, tokens)) = stack.pop()
            {
                taken.push(maker);
                stack.extend((tokens > left).then(|| (maker, tokens - left)));
                left = left.saturating_sub(tokens);
            }
        }
        causes.push(taken);
        net[step].outputs.iter().for_each(|arc| makers[arc.place.index()].push((position, arc.weight)));
    }
    let history = |last: usize| {
        let mut within = vec![false; run.len()];
        within[last] = true;
        for position in (0..=last).rev() {
            if within[position] {
                causes[position].iter().for_each(|&cause| within[cause] = true);
            }
        }
        within
    };
    let ahead = history(makers[sink.index()].last()?.0);
    let spare = end.marked().map(|(place, _)| place).find(|&place| place != sink).unwrap_or(sink);
    let behind = history(makers[spare.index()].first()?.0);
    let split = (0..run.len()).rev().find(|&position| ahead[position] && behind[position])?;

    let mut passed = vec![false; net.place_count()];
    let after_split = (split..run.len()).filter(|&position| ahead[position]);
    after_split
        .flat_map(|position| &net[run[position]].outputs)
        .for_each(|arc| passed[arc.place.index()] = true);
    let (takers, mut queue) = (net.transitions_by_place(Transition::takes), vec![spare]);
    let (mut seen, mut next) = (vec![false; net.transition_count()], 0);
    while let Some(&place) = queue.get(next) {
        next += 1;
        for &step in
            takers[place.index()].iter().filter(|step| !std::mem::replace(&mut seen[step.index()], true))
        {
            if let Some(arc) = net[step].outputs.iter().find(|arc| passed[arc.place.index()]) {
                return Some(Fork { split: run[split], merge: Some((step, arc.place)) });
            }
            queue.extend(net[step].outputs.iter().map(|arc| arc.place));
        }
    }
    Some(Fork { split: run[split], merge: None })
}
