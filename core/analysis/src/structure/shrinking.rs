//! A siphon that loses places one at a time. Trying a place costs only as much as goes with it.

use netloom_net::{Net, Transition, TransitionId};

/// The largest siphon among the chosen places: whatever puts a token into it also takes one from it.
pub fn largest_siphon(net: &Net, chosen: Vec<bool>) -> Vec<bool> {
    Shrinker::new(net.clone()).largest(chosen).chosen
}

pub struct Shrinker {
    pub net: Net,
    takers: Vec<Vec<TransitionId>>,
    pub work: u64,
}

#[derive(Clone)]
pub struct Siphon {
    pub chosen: Vec<bool>,
    pub size: usize,
    /// For each transition, how many of its inputs are chosen.
    held: Vec<u32>,
}

impl Siphon {
    /// Its places, in an order that leaps about. Each is then near an earlier one, so trying them all takes
    /// `n log n` steps along a chain, where going down it would take `n²`.
    pub fn scattered(&self) -> Vec<usize> {
        let mut places = Vec::from_iter((0..self.chosen.len()).filter(|&place| self.chosen[place]));
        places.sort_unstable_by_key(|&place| (place as u32).wrapping_mul(0x9E37_79B9));
        places
    }
}

impl Shrinker {
    pub fn new(net: Net) -> Self {
        Self { takers: net.transitions_by_place(Transition::takes), net, work: 0 }
    }

    pub fn largest(&mut self, chosen: Vec<bool>) -> Siphon {
        let held = self.net.transitions().map(|(_, t)| t.takes().filter(|arc| chosen[arc.place.index()]));
        let held: Vec<_> = held.map(|inputs| inputs.count() as u32).collect();
        let free = self.net.transitions().filter(|(id, _)| held[id.index()] == 0);
        let fed = free.flat_map(|(_, t)| t.gives()).map(|arc| arc.place.index()).collect();
        let mut siphon = Siphon { size: chosen.iter().filter(|&&own| own).count(), chosen, held };
        drop(self.lose(&mut siphon, fed, &|_| false));
        siphon
    }

    pub fn copy(&mut self, siphon: &Siphon) -> Siphon {
        self.work += (siphon.chosen.len() + siphon.held.len()) as u64;
        siphon.clone()
    }

    /// Takes out places and all that must go with them, nearest first. Returns what went, as an error if it stopped at
    /// a place that is kept.
    fn lose(
        &mut self,
        siphon: &mut Siphon,
        mut open: Vec<usize>,
        is_kept: &dyn Fn(usize) -> bool,
    ) -> Result<Vec<usize>, Vec<usize>> {
        let (mut lost, mut next) = (Vec::new(), 0);
        while let Some(&place) = open.get(next) {
            next += 1;
            self.work += 4 + self.takers[place].len() as u64;
            if !siphon.chosen[place] {
                continue;
            } else if is_kept(place) {
                return Err(lost);
            }
            (siphon.chosen[*lost.push_mut(place)], siphon.size) = (false, siphon.size - 1);
            for &taker in &self.takers[place] {
                siphon.held[taker.index()] -= 1;
                if siphon.held[taker.index()] == 0 {
                    open.extend(self.net[taker].gives().map(|arc| arc.place.index()));
                }
            }
        }
        Ok(lost)
    }

    pub fn put_back(&self, siphon: &mut Siphon, lost: &[usize]) {
        siphon.size += lost.len();
        for &place in lost {
            siphon.chosen[place] = true;
            self.takers[place].iter().for_each(|taker| siphon.held[taker.index()] += 1);
        }
    }

    /// Shrinks it to the largest siphon without the place, and returns what went. If that is empty or lacks a place
    /// that is `kept`, nothing changes.
    pub fn drop_place(&mut self, siphon: &mut Siphon, place: usize, kept: &[bool]) -> Option<Vec<usize>> {
        match self.lose(siphon, vec![place], &|place| kept[place]) {
            Ok(lost) if siphon.size > 0 => return Some(lost),
            Ok(lost) | Err(lost) => self.put_back(siphon, &lost),
        }
        None
    }

    /// A siphon within it that holds all that is `kept`, and cannot be made smaller.
    pub fn smallest(&mut self, siphon: &Siphon, kept: &[bool]) -> Siphon {
        let (mut siphon, mut kept) = (self.copy(siphon), kept.to_vec());
        for place in siphon.scattered() {
            // A place that cannot go is kept from then on, which cuts later tries short.
            kept[place] = self.drop_place(&mut siphon, place, &kept).is_none();
        }
        siphon
    }
}
