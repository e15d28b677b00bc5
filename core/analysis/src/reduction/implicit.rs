//! Implicit places, found by a short local search in place of a linear program.
//!
//! A place can go if, for each transition that needs it, it always holds exactly the sum of some other places
//! from which that transition needs at least as much.

use netloom_net::PlaceId;

use super::draft::{Draft, IN, OUT};
use super::{Rule, Step};

const MOST_TERMS: usize = 8;
const MOST_TRIES: u32 = 120;
const MOST_ARCS: usize = 24;

pub fn remove(draft: &mut Draft, place: usize) -> Option<Step> {
    let takers = &draft.users[place][IN];
    // The search starts at another input of the transition, so each needs one.
    let hopeful = !takers.is_empty() && takers.iter().all(|&id| draft.transitions[id].arcs[IN].len() > 1);
    if !hopeful || draft.inhibits[place] || !is_usable(draft, place) {
        return None;
    }
    let mut search = Sum { draft, place, terms: Vec::new(), rest: Vec::new(), tries: 0, spent: 0 };
    search.account(place, 1);
    let implicit = takers.iter().all(|&taker| search.covers(taker));
    draft.work += 8 * search.spent;
    implicit.then(|| {
        draft.remove_place(place);
        Step { rule: Rule::ImplicitPlace, place: Some(PlaceId(place as u32)), transitions: Vec::new() }
    })
}

/// The kept place is no term, or an implicit place could hold a token when a case has ended.
fn is_usable(draft: &Draft, place: usize) -> bool {
    draft.kept != Some(place) && draft.users[place][IN].len() + draft.users[place][OUT].len() <= MOST_ARCS
}

struct Sum<'d> {
    draft: &'d Draft,
    place: usize,
    terms: Vec<usize>,
    /// For each transition whose effect on the place differs from its effect on the terms, by how much.
    rest: Vec<(usize, i64)>,
    tries: u32,
    spent: u64,
}

impl Sum<'_> {
    fn account(&mut self, place: usize, sign: i64) {
        for (side, sign) in [(IN, -sign), (OUT, sign)] {
            for &id in &self.draft.users[place][side] {
                let change = sign * self.draft.transitions[id].weight(side, place) as i64;
                match self.rest.iter().position(|entry| entry.0 == id) {
                    Some(at) if self.rest[at].1 + change == 0 => self.rest.retain(|entry| entry.0 != id),
                    Some(at) => self.rest[at].1 += change,
                    None => self.rest.push((id, change)),
                }
            }
        }
    }

    fn covers(&mut self, taker: usize) -> bool {
        // Short sums first, so that one wrong turn does not use up the tries.
        [1, 3, MOST_TERMS].into_iter().any(|most| {
            self.tries = 0;
            self.extend(taker, most)
        })
    }

    fn extend(&mut self, taker: usize, most: usize) -> bool {
        let (draft, stretch) = (self.draft, &self.draft.transitions[taker]);
        let candidates = if self.terms.iter().map(|&term| stretch.weight(IN, term)).sum::<u64>()
            < stretch.weight(IN, self.place)
        {
            &stretch.arcs[IN]
        } else {
            let sides = self
                .rest
                .iter()
                .map(|&(id, change)| &draft.transitions[id].arcs[if change > 0 { OUT } else { IN }]);
            let tokens = |place: &usize| u64::from(draft.marking.0[*place]);
            match sides.min_by_key(|arcs| arcs.len()) {
                Some(arcs) => arcs,
                None => return self.terms.iter().map(tokens).sum::<u64>() == tokens(&self.place),
            }
        };
        for &(term, _) in candidates {
            if self.terms.len() == most || self.tries == MOST_TRIES {
                break;
            }
            if term == self.place || !is_usable(draft, term) {
                continue;
            }
            (self.tries, self.spent) = (self.tries + 1, self.spent + 1);
            self.terms.push(term);
            self.account(term, -1);
            let found = self.extend(taker, most);
            self.account(term, 1);
            self.terms.pop();
            if found {
                return true;
            }
        }
        false
    }
}
