//! Stubborn sets: in each marking, a few transitions that the others can neither enable nor interfere with.
//! Firing only those keeps every terminal marking reachable.

use netloom_net::{Net, PlaceId, TransitionId};

/// Sets are grown from this many seeds at most, and the smallest is used.
const SEEDS: usize = 6;

type Lists = Vec<Vec<TransitionId>>;

pub struct Stubborn {
    /// For each transition: each place that it needs, how many tokens, and whether it leaves fewer.
    needs: Vec<Vec<(PlaceId, u64, bool)>>,
    inhibitors: Vec<Vec<(PlaceId, u64)>>,
    /// For each transition, the places that it leaves more in.
    gains: Vec<Vec<PlaceId>>,
    /// By place.
    takers: Lists,
    raisers: Lists,
    lowerers: Lists,
    inhibited: Lists,
    /// The round in which each transition last joined a set.
    stamps: Vec<u64>,
    round: u64,
    stack: Vec<TransitionId>,
    pub work: u64,
}

impl Stubborn {
    pub fn new(net: &Net) -> Self {
        let lists = || vec![Vec::new(); net.place_count()];
        let mut sets = Self {
            needs: Vec::new(),
            inhibitors: Vec::new(),
            gains: Vec::new(),
            takers: lists(),
            raisers: lists(),
            lowerers: lists(),
            inhibited: net.transitions_by_place(|transition| transition.inhibitors.iter()),
            stamps: vec![0; net.transition_count()],
            round: 0,
            stack: Vec::new(),
            work: 0,
        };
        for (id, transition) in net.transitions() {
            let effect = transition.effect();
            for &(place, change) in &effect {
                (if change > 0 { &mut sets.raisers } else { &mut sets.lowerers })[place.index()].push(id);
            }
            let lowers =
                |place| effect.binary_search_by_key(&place, |entry| entry.0).is_ok_and(|at| effect[at].1 < 0);
            transition.needs().for_each(|(place, _)| sets.takers[place.index()].push(id));
            sets.needs
                .push(transition.needs().map(|(place, tokens)| (place, tokens, lowers(place))).collect());
            sets.inhibitors
                .push(transition.inhibitors.iter().map(|arc| (arc.place, arc.weight.into())).collect());
            sets.gains.push(effect.iter().filter(|entry| entry.1 > 0).map(|entry| entry.0).collect());
        }
        sets
    }

    /// The enabled transitions of a small stubborn set, in order. `enabled` is not empty.
    pub fn choose(&mut self, tokens: impl Fn(PlaceId) -> u64, enabled: &[TransitionId]) -> Vec<TransitionId> {
        let mut best = enabled.to_vec();
        for &seed in enabled.iter().take(SEEDS) {
            if best.len() > 1 {
                best = self.close(&tokens, &[seed], best.len()).unwrap_or(best);
            }
        }
        best.sort_unstable();
        best
    }

    /// Transitions of which one must fire before the place can gain a token, closed to a stubborn set. If none
    /// of it is enabled, the place never gains one.
    pub fn towards(&mut self, tokens: impl Fn(PlaceId) -> u64, goal: PlaceId) -> Vec<TransitionId> {
        let seeds = self.raisers[goal.index()].clone();
        self.close(&tokens, &seeds, usize::MAX).unwrap_or_default()
    }

    /// The enabled members of the set that grows from the seeds, unless there are `too_many`.
    fn close(
        &mut self,
        tokens: &impl Fn(PlaceId) -> u64,
        seeds: &[TransitionId],
        too_many: usize,
    ) -> Option<Vec<TransitionId>> {
        self.round += 1;
        self.stack.clear();
        let (mut enabled, round) = (Vec::new(), self.round);
        let add = |more: &[TransitionId], stamps: &mut [u64], stack: &mut Vec<_>| {
            stack.extend(more.iter().filter(|id| std::mem::replace(&mut stamps[id.index()], round) != round));
            more.len() as u64
        };
        add(seeds, &mut self.stamps, &mut self.stack);
        while let Some(id) = self.stack.pop() {
            let (needs, inhibitors) = (&self.needs[id.index()], &self.inhibitors[id.index()]);
            let short =
                needs.iter().filter(|need| tokens(need.0) < need.1).map(|need| &self.raisers[need.0.index()]);
            let blocking = inhibitors
                .iter()
                .filter(|arc| tokens(arc.0) >= arc.1)
                .map(|arc| &self.lowerers[arc.0.index()]);
            self.work += 1 + needs.len() as u64;
            // A disabled transition needs one reason kept in view, and the cheapest is taken.
            let newcomers =
                |list: &&Vec<TransitionId>| list.iter().filter(|id| self.stamps[id.index()] != round).count();
            if let Some(enablers) = short.chain(blocking).min_by_key(newcomers) {
                self.work += add(enablers, &mut self.stamps, &mut self.stack);
                continue;
            }
            enabled.push(id);
            if enabled.len() >= too_many {
                return None;
            }
            let rivals = needs.iter().map(|&(place, _, lowers)| {
                &(if lowers { &self.takers } else { &self.lowerers })[place.index()]
            });
            let blockers = inhibitors.iter().map(|arc| &self.raisers[arc.0.index()]);
            let blocked = self.gains[id.index()].iter().map(|place| &self.inhibited[place.index()]);
            for list in rivals.chain(blockers).chain(blocked) {
                self.work += add(list, &mut self.stamps, &mut self.stack);
            }
        }
        Some(enabled)
    }
}
