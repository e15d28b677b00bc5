//! The size of a state space, by enumeration and by a decision diagram in turns.

use netloom_net::{Marking, Net};
use num_bigint::BigUint;

use crate::symbolic::{FUEL, Halt, Symbolic};
use crate::{Budget, Count, Search, StateCount};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Size {
    Finite {
        states: BigUint,
        edges: BigUint,
    },
    /// What enumeration found, if that is no count.
    Other(Count),
}

pub struct Census {
    net: Net,
    start: Marking,
    bytes: u64,
    counting: Result<StateCount, Count>,
    symbolic: Option<Symbolic>,
    turns: i64,
}

impl Census {
    pub fn new(net: &Net, start: &Marking, budget: Budget) -> Self {
        let half = Budget { bytes: budget.bytes / 2 };
        let counting = Ok(StateCount::new(net.clone(), start, half));
        Self {
            net: net.clone(),
            start: start.clone(),
            bytes: half.bytes,
            counting,
            symbolic: Symbolic::new(net, start),
            turns: 0,
        }
    }
}

fn count(symbolic: &mut Symbolic, net: &Net, start: &Marking) -> Result<Size, Halt> {
    let start = symbolic.single(start);
    let reachable = symbolic.forward(start)?;
    let enabling: Vec<_> = net
        .transitions()
        .map(|(id, _)| symbolic.select(reachable, &symbolic.enabling(id)))
        .collect::<Result<_, _>>()?;
    let mut known = Default::default();
    let edges = enabling.into_iter().map(|set| symbolic.forest.count(set, &mut known)).sum();
    Ok(Size::Finite { states: symbolic.forest.count(reachable, &mut known), edges })
}

impl Search for Census {
    type Outcome = Size;

    fn advance(&mut self, _: u64) -> Option<Size> {
        self.turns += 1;
        let fuel = FUEL * self.turns.isqrt();
        match self.counting.as_mut().ok().and_then(|counting| counting.advance(15 * fuel as u64)) {
            Some(Count::Finite { states, edges }) => {
                return Some(Size::Finite { states: states.into(), edges: edges.into() });
            }
            Some(infinite @ Count::Infinite(_)) => return Some(Size::Other(infinite)),
            Some(stopped) => self.counting = Err(stopped),
            None => {}
        }
        let Some(symbolic) = &mut self.symbolic else {
            return self.counting.as_ref().err().cloned().map(Size::Other);
        };
        symbolic.forest.fuel = fuel;
        match count(symbolic, &self.net, &self.start) {
            Ok(size) => return Some(size),
            Err(Halt::OutOfFuel) if symbolic.forest.bytes <= self.bytes => {}
            Err(_) => self.symbolic = None,
        }
        None
    }

    fn found(&self) -> u64 {
        self.counting.as_ref().map_or(0, Search::found)
    }
}
