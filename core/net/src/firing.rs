//! Markings and the firing rule.

use std::ops::{Index, IndexMut};

use crate::{Arc, Net, PlaceId, Transition, TransitionId};

/// The number of tokens in each place.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Marking(pub Vec<u32>);

impl Marking {
    /// One token in `place` and none elsewhere.
    pub fn single(net: &Net, place: PlaceId) -> Self {
        let mut marking = Self(vec![0; net.place_count()]);
        marking[place] = 1;
        marking
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|&tokens| u64::from(tokens)).sum()
    }

    /// The places that hold tokens, in order.
    pub fn marked(&self) -> impl Iterator<Item = (PlaceId, u32)> {
        (0..).map(PlaceId).zip(self.0.iter().copied()).filter(|&(_, tokens)| tokens > 0)
    }
}

impl Index<PlaceId> for Marking {
    type Output = u32;

    fn index(&self, place: PlaceId) -> &u32 {
        &self.0[place.index()]
    }
}

impl IndexMut<PlaceId> for Marking {
    fn index_mut(&mut self, place: PlaceId) -> &mut u32 {
        &mut self.0[place.index()]
    }
}

/// One reason why a transition is not enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    /// The place holds fewer than `needed` tokens.
    Tokens { place: PlaceId, needed: u64 },
    /// The place must hold fewer than `limit` tokens.
    Inhibited { place: PlaceId, limit: u32 },
}

impl Lack {
    /// The place that holds too few tokens, if that is the lack.
    pub fn empty_place(self) -> Option<PlaceId> {
        match self {
            Self::Tokens { place, .. } => Some(place),
            Self::Inhibited { .. } => None,
        }
    }
}

/// Why a transition did not fire. The marking is then unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotEnabled,
    /// The place would hold more than `u32::MAX` tokens.
    Overflow(PlaceId),
}

impl Transition {
    /// How many tokens each place must hold, consumed and read ones together.
    pub fn needs(&self) -> impl Iterator<Item = (PlaceId, u64)> {
        self.with_reads(&self.inputs)
    }

    /// How many tokens each place holds at least after a firing, produced and read ones together.
    pub fn leaves(&self) -> impl Iterator<Item = (PlaceId, u64)> {
        self.with_reads(&self.outputs)
    }

    fn with_reads(&self, arcs: &[Arc]) -> impl Iterator<Item = (PlaceId, u64)> {
        let read = |place| self.reads.iter().find(|arc| arc.place == place).map_or(0, |arc| arc.weight);
        let only_read = self.reads.iter().filter(|read| arcs.iter().all(|arc| arc.place != read.place));
        (arcs.iter().map(move |arc| (arc.place, u64::from(arc.weight) + u64::from(read(arc.place)))))
            .chain(only_read.map(|arc| (arc.place, arc.weight.into())))
    }

    /// Everything that keeps this transition from firing.
    pub fn lacks(&self, marking: &Marking) -> impl Iterator<Item = Lack> {
        self.lacks_among(|place, _| marking[place].into())
    }

    /// The same for any store of tokens. `count` need count a place no further than the number that it is given.
    pub fn lacks_among(&self, count: impl Fn(PlaceId, u64) -> u64 + Copy) -> impl Iterator<Item = Lack> {
        let short = self.needs().filter(move |&(place, needed)| count(place, needed) < needed);
        let blocking = self
            .inhibitors
            .iter()
            .filter(move |arc| count(arc.place, arc.weight.into()) >= arc.weight.into());
        (short.map(|(place, needed)| Lack::Tokens { place, needed }))
            .chain(blocking.map(|arc| Lack::Inhibited { place: arc.place, limit: arc.weight }))
    }

    pub fn is_enabled(&self, marking: &Marking) -> bool {
        self.lacks(marking).next().is_none()
    }

    pub fn fire(&self, marking: &mut Marking) -> Result<(), Refusal> {
        if !self.is_enabled(marking) {
            return Err(Refusal::NotEnabled);
        }
        self.inputs.iter().for_each(|arc| marking[arc.place] -= arc.weight);
        if let Some(full) =
            self.outputs.iter().find(|arc| marking[arc.place].checked_add(arc.weight).is_none())
        {
            self.inputs.iter().for_each(|arc| marking[arc.place] += arc.weight);
            return Err(Refusal::Overflow(full.place));
        }
        self.outputs.iter().for_each(|arc| marking[arc.place] += arc.weight);
        Ok(())
    }

    /// Takes back a firing that led to `marking`.
    pub fn unfire(&self, marking: &mut Marking) {
        self.outputs.iter().for_each(|arc| marking[arc.place] -= arc.weight);
        self.inputs.iter().for_each(|arc| marking[arc.place] += arc.weight);
    }
}

impl Net {
    /// The enabled transitions, in order. Linear in the size of the net.
    pub fn enabled(&self, marking: &Marking) -> impl Iterator<Item = TransitionId> {
        self.transitions().filter(|(_, transition)| transition.is_enabled(marking)).map(|(id, _)| id)
    }

    /// The marking that `run` leads to from `start`.
    pub fn replay(&self, start: &Marking, run: &[TransitionId]) -> Result<Marking, Refusal> {
        let mut marking = start.clone();
        run.iter().try_for_each(|&step| self[step].fire(&mut marking))?;
        Ok(marking)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arc(place: u32, weight: u32) -> Vec<Arc> {
        vec![Arc { place: PlaceId(place), weight }]
    }

    #[test]
    fn read_tokens_are_needed_besides_consumed_ones_and_stay() {
        let transition =
            Transition { inputs: arc(0, 2), reads: arc(0, 1), outputs: arc(1, 1), ..Default::default() };
        let lacks: Vec<_> = transition.lacks(&Marking(vec![2, 0])).collect();
        assert_eq!(lacks, [Lack::Tokens { place: PlaceId(0), needed: 3 }]);
        let mut marking = Marking(vec![3, 0]);
        transition.fire(&mut marking).unwrap();
        assert_eq!(marking.0, [1, 1]);
        transition.unfire(&mut marking);
        assert_eq!(marking.0, [3, 0]);
    }

    #[test]
    fn an_inhibitor_blocks_from_its_weight_on() {
        let transition = Transition { inhibitors: arc(0, 2), ..Default::default() };
        assert!(transition.is_enabled(&Marking(vec![1])));
        assert!(!transition.is_enabled(&Marking(vec![2])));
    }

    #[test]
    fn a_full_place_refuses_and_changes_nothing() {
        let transition = Transition { inputs: arc(0, 1), outputs: arc(1, 1), ..Default::default() };
        let mut marking = Marking(vec![1, u32::MAX]);
        assert_eq!(transition.fire(&mut marking), Err(Refusal::Overflow(PlaceId(1))));
        assert_eq!(marking.0, [1, u32::MAX]);
    }
}
