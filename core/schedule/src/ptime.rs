//! The p-time hybrid net of a process, as one global net or as communicating objects.

use std::collections::{BTreeMap, BTreeSet};

use netloom_net::{PlaceId, TransitionId};
use petgraph::unionfind::UnionFind;

use crate::{ONE, Process, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Waiting(PlaceId),
    /// By its work.
    Activity(usize),
    /// By its pool.
    Resource(usize),
    /// A semaphore between a case object and a resource object, for a work.
    Channel(usize, Call),
    /// Where a case object waits for the answer to a call.
    Pending(usize, Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    Allocation,
    Grant,
    Method,
    Return,
}

/// Weights are in millionths, as shares of a continuous resource are.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    pub inputs: BTreeMap<Place, Time>,
    pub outputs: BTreeMap<Place, Time>,
    /// The arbiter whose resource object it is in. `None` in the case object, and in the global net.
    pub owner: Option<usize>,
}

fn tokens<'a>(arcs: impl Iterator<Item = &'a netloom_net::Arc>) -> BTreeMap<Place, Time> {
    let mut weights = BTreeMap::new();
    arcs.for_each(|arc| {
        *weights.entry(Place::Waiting(arc.place)).or_default() += Time::from(arc.weight) * ONE
    });
    weights
}

fn with(mut arcs: BTreeMap<Place, Time>, places: &[Place]) -> BTreeMap<Place, Time> {
    arcs.extend(places.iter().map(|&place| (place, ONE)));
    arcs
}

impl Process {
    fn sides(&self, work: usize) -> (BTreeMap<Place, Time>, Vec<BTreeMap<Place, Time>>) {
        let ways = self.plan.transitions[work].clone().map(|way| &self.flat.net[TransitionId(way as u32)]);
        (
            tokens(self.flat.net[self.plan.transition(work, 0)].takes()),
            ways.map(|way| tokens(way.gives())).collect(),
        )
    }

    fn held(&self, work: usize) -> BTreeMap<Place, Time> {
        self.works[work].demands.iter().map(|&(pool, amount)| (Place::Resource(pool), amount)).collect()
    }

    /// Each activity is a place between a begin transition and an end transition for each of its branches.
    pub fn global_net(&self) -> Vec<Transition> {
        (0..self.works.len()).flat_map(|work| self.activity(work)).collect()
    }

    fn activity(&self, work: usize) -> Vec<Transition> {
        let ((mut inputs, ways), activity) =
            (self.sides(work), with(BTreeMap::new(), &[Place::Activity(work)]));
        inputs.extend(self.held(work));
        let end = |way: BTreeMap<_, _>| Transition {
            inputs: activity.clone(),
            outputs: way.into_iter().chain(self.held(work)).collect(),
            owner: None,
        };
        [Transition { inputs, outputs: activity.clone(), owner: None }]
            .into_iter()
            .chain(ways.into_iter().map(end))
            .collect()
    }

    /// The case object asks for an allocation, and once that is granted calls the activity's method and waits for it.
    pub fn object_net(&self) -> Vec<Transition> {
        let objects = |work: usize| {
            let Some(arbiter) = self.works[work].arbiter else { return self.activity(work) };
            let ((inputs, ways), none) = (self.sides(work), BTreeMap::new);
            let [allocation, grant, method, done] =
                [Call::Allocation, Call::Grant, Call::Method, Call::Return]
                    .map(|call| Place::Channel(work, call));
            let ([asked, calling], activity) =
                ([Call::Grant, Call::Return].map(|call| Place::Pending(work, call)), Place::Activity(work));
            let (case, resource) = (
                |inputs, outputs| Transition { inputs, outputs, owner: None },
                |inputs, outputs| Transition { inputs, outputs, owner: Some(arbiter) },
            );
            let calls = [
                case(inputs, with(none(), &[allocation, asked])),
                resource(with(self.held(work), &[allocation]), with(none(), &[grant])),
                case(with(none(), &[grant, asked]), with(none(), &[method, calling])),
                resource(with(none(), &[method]), with(none(), &[activity])),
                resource(with(none(), &[activity]), with(self.held(work), &[done])),
            ];
            calls
                .into_iter()
                .chain(ways.into_iter().map(|way| case(with(none(), &[done, calling]), way)))
                .collect()
        };
        (0..self.works.len()).flat_map(objects).collect()
    }
}

/// Murata's reductions, on nothing but the arcs. Transitions in series over a semaphore are fused, a semaphore's
/// giver with each of its takers. A case object's own place then lies within one transition or runs beside an
/// activity place, and goes.
pub fn reduce(net: &[Transition]) -> Vec<Transition> {
    let (mut givers, mut takers) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for (number, transition) in net.iter().enumerate() {
        givers.extend(
            transition
                .outputs
                .keys()
                .filter(|place| matches!(place, Place::Channel(..)))
                .map(|&place| (place, number)),
        );
        transition
            .inputs
            .keys()
            .filter(|place| matches!(place, Place::Channel(..)))
            .for_each(|&place| takers.entry(place).or_default().push(number));
    }
    let mut series = UnionFind::new(net.len());
    takers
        .iter()
        .filter(|(_, takers)| takers.len() == 1)
        .for_each(|(place, takers)| _ = series.union(givers[place], takers[0]));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    (0..net.len()).for_each(|number| groups.entry(series.find(number)).or_default().push(number));
    for (place, takers) in takers.iter().filter(|(_, takers)| takers.len() > 1) {
        let shared = groups.remove(&series.find(givers[place])).unwrap_or_default();
        takers.iter().for_each(|&taker| groups.entry(series.find(taker)).or_default().extend(&shared));
    }
    let fuse = |members: Vec<usize>| {
        let mut fused = Transition::default();
        for member in members {
            fused.inputs.extend(&net[member].inputs);
            fused.outputs.extend(&net[member].outputs);
        }
        let inner: Vec<_> = fused
            .inputs
            .keys()
            .filter(|place| {
                matches!(place, Place::Channel(..) | Place::Pending(..)) && fused.outputs.contains_key(place)
            })
            .copied()
            .collect();
        inner.iter().for_each(|place| _ = (fused.inputs.remove(place), fused.outputs.remove(place)));
        fused
    };
    let mut reduced: Vec<_> = groups.into_values().map(fuse).collect();
    let mut arcs = BTreeMap::<Place, BTreeSet<_>>::new();
    for (number, transition) in reduced.iter().enumerate() {
        for (side, places) in [&transition.inputs, &transition.outputs].into_iter().enumerate() {
            places.iter().for_each(|(&place, &weight)| {
                _ = arcs.entry(place).or_default().insert((number, side, weight))
            });
        }
    }
    let of_activities: BTreeSet<_> =
        arcs.iter().filter(|(place, _)| matches!(place, Place::Activity(_))).map(|pair| pair.1).collect();
    let is_kept =
        |place: &Place| !(matches!(place, Place::Pending(..)) && of_activities.contains(&arcs[place]));
    reduced
        .iter_mut()
        .flat_map(|transition| [&mut transition.inputs, &mut transition.outputs])
        .for_each(|arcs| arcs.retain(|place, _| is_kept(place)));
    reduced
}

/// Whether two nets have the same transitions, in any order.
pub fn same(a: &[Transition], b: &[Transition]) -> bool {
    netloom_model::sorted(a) == netloom_model::sorted(b)
}
