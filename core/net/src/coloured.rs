//! Coloured nets: tokens belong to cases and carry values, and a firing takes the tokens of one case.

use std::collections::{BTreeMap, VecDeque};

use crate::{Net, PlaceId, Refusal, Transition, TransitionId};

/// Cases are numbered from 1.
pub type Case = u32;
/// Stands for the case in a place that all cases share.
pub const SHARED: Case = 0;

/// The value of a token, which an entry arc's description can match.
pub trait Colour: Clone {
    type Description;

    fn fits(&self, description: &Self::Description) -> bool;
}

/// Tokens that differ by their case alone.
impl Colour for () {
    type Description = ();

    fn fits(&self, _: &()) -> bool {
        true
    }
}

/// The tokens of each case in each place, oldest first. Equal tokens that came together are kept as one run.
#[derive(Clone, Debug, PartialEq)]
pub struct Tokens<V>(BTreeMap<(Case, PlaceId), VecDeque<(V, u32)>>);

impl<V> Default for Tokens<V> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<V: Clone> Tokens<V> {
    pub fn put(&mut self, case: Case, place: PlaceId, value: V, count: u32) {
        if count > 0 {
            self.0.entry((case, place)).or_default().push_back((value, count));
        }
    }

    /// The oldest values, enough for `count` tokens.
    pub fn oldest(&self, case: Case, place: PlaceId, count: u32) -> impl Iterator<Item = &V> {
        let mut wanted = count;
        self.0.get(&(case, place)).into_iter().flatten().map_while(move |(value, run)| {
            (wanted > 0).then(|| wanted = wanted.saturating_sub(*run)).map(|()| value)
        })
    }

    /// How many tokens there are, counted no further than `enough`.
    fn count(&self, case: Case, place: PlaceId, enough: u64) -> u64 {
        let (mut runs, mut count) = (self.0.get(&(case, place)).into_iter().flatten(), 0);
        while let Some((_, run)) = runs.next().filter(|_| count < enough) {
            count += u64::from(*run);
        }
        count
    }

    fn take(&mut self, case: Case, place: PlaceId, mut count: u32, taken: &mut Vec<V>) {
        let Some(runs) = self.0.get_mut(&(case, place)) else { return };
        while count > 0
            && let Some((value, run)) = runs.pop_front()
        {
            if run > count {
                runs.push_front((value.clone(), run - count));
            }
            count = count.saturating_sub(run);
            taken.push(value);
        }
        if runs.is_empty() {
            self.0.remove(&(case, place));
        }
    }

    /// Takes one token out of the net, as a link does from an output terminal.
    pub fn take_oldest(&mut self, case: Case, place: PlaceId) -> Option<V> {
        let mut taken = Vec::new();
        self.take(case, place, 1, &mut taken);
        taken.pop()
    }

    /// Every run of tokens, by case and then by place.
    pub fn all(&self) -> impl Iterator<Item = (Case, PlaceId, &V, u32)> {
        self.0
            .iter()
            .flat_map(|(&(case, place), runs)| runs.iter().map(move |run| (case, place, &run.0, run.1)))
    }

    /// The runs of one case, by place.
    pub fn of(&self, case: Case) -> impl Iterator<Item = (PlaceId, &V, u32)> {
        let places = self.0.range((case, PlaceId(0))..=(case, PlaceId(u32::MAX)));
        places.flat_map(|(&(_, place), runs)| runs.iter().map(move |run| (place, &run.0, run.1)))
    }

    /// The cases and places that hold tokens.
    pub fn marked(&self) -> impl Iterator<Item = (Case, PlaceId)> {
        self.0.keys().copied()
    }

    pub fn remove_case(&mut self, case: Case) {
        while let Some(&key) =
            self.0.range((case, PlaceId(0))..=(case, PlaceId(u32::MAX))).next().map(|entry| entry.0)
        {
            self.0.remove(&key);
        }
    }
}

/// A net whose places keep cases apart, unless they are shared. A shared place is a queue: first in, first out.
#[derive(Clone, Debug)]
pub struct ColouredNet<V: Colour> {
    pub net: Net,
    /// For each place.
    pub shared: Vec<bool>,
    /// For each transition, what the oldest token on its first entry arc must look like.
    pub descriptions: Vec<Option<V::Description>>,
}

impl<V: Colour> ColouredNet<V> {
    /// The same net for each case, with nothing shared.
    pub fn by_case(net: Net) -> Self {
        let descriptions = net.transitions().map(|_| None).collect();
        Self { shared: vec![false; net.place_count()], descriptions, net }
    }

    pub fn add_place(&mut self, shared: bool) -> PlaceId {
        self.shared.push(shared);
        self.net.add_place()
    }

    pub fn add_transition(&mut self, arcs: Transition, description: Option<V::Description>) -> TransitionId {
        self.descriptions.push(description);
        self.net.add_transition(arcs)
    }

    /// The case under which a place keeps a token of this case.
    pub fn holder(&self, place: PlaceId, case: Case) -> Case {
        if self.shared[place.index()] { SHARED } else { case }
    }

    pub fn is_enabled(&self, tokens: &Tokens<V>, id: TransitionId, case: Case) -> bool {
        let transition = &self.net[id];
        let count = |place, enough| tokens.count(self.holder(place, case), place, enough);
        let fits = |description| {
            let place = transition.inputs[0].place;
            tokens.oldest(self.holder(place, case), place, 1).all(|value| value.fits(description))
        };
        transition.lacks_among(count).next().is_none() && self.descriptions[id.index()].iter().all(fits)
    }

    /// The values that a firing would consume, then those that it would read.
    pub fn binding<'t>(
        &self,
        tokens: &'t Tokens<V>,
        id: TransitionId,
        case: Case,
    ) -> impl Iterator<Item = &'t V> {
        let arcs = self.net[id].takes();
        arcs.flat_map(move |arc| tokens.oldest(self.holder(arc.place, case), arc.place, arc.weight))
    }

    /// Fires for one case. `exit` stands for the exit arcs' expressions: it is given the consumed values, and calls
    /// back with an arc's number, a case and a value to put the arc's weight of such tokens.
    pub fn fire(
        &self,
        tokens: &mut Tokens<V>,
        id: TransitionId,
        case: Case,
        exit: impl FnOnce(Vec<V>, &mut dyn FnMut(usize, Case, V)),
    ) -> Result<(), Refusal> {
        if !self.is_enabled(tokens, id, case) {
            return Err(Refusal::NotEnabled);
        }
        let (transition, mut taken) = (&self.net[id], Vec::new());
        for arc in &transition.inputs {
            tokens.take(self.holder(arc.place, case), arc.place, arc.weight, &mut taken);
        }
        exit(taken, &mut |arc, case, value| {
            let arc = transition.outputs[arc];
            tokens.put(self.holder(arc.place, case), arc.place, value, arc.weight);
        });
        Ok(())
    }

    /// Fires with one value for all the tokens that it gives.
    pub fn fire_with(
        &self,
        tokens: &mut Tokens<V>,
        id: TransitionId,
        case: Case,
        value: V,
    ) -> Result<(), Refusal> {
        let arcs = 0..self.net[id].outputs.len();
        self.fire(tokens, id, case, |_, put| arcs.for_each(|arc| put(arc, case, value.clone())))
    }
}
