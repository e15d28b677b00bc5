//! Reachable markings as a decision diagram, built by saturation (Ciardo, Lüttgen and Siminiceanu).
//!
//! No well-kept library has diagrams over token counts that run without threads, so these are our own.

mod forest;
mod order;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use forest::{EMPTY, Forest, Halt, Operation, Set};
use netloom_net::{Marking, Net, PlaceId, Transition, TransitionId};
use rustc_hash::FxHashMap;

/// Operations recurse once for each place, and this many fit in WebAssembly's stack.
const MOST_PLACES: usize = 1200;
const MOST_TOKENS: u64 = 1000;
/// Stands for the set of all markings where a bound on the result is asked for.
const ANY: Set = Set::MAX;
/// The fuel for one turn. A unit is about fifteen steps of work.
pub const FUEL: i64 = 20_000;

/// What a transition asks of one place and does to it.
#[derive(Clone, Copy, Default)]
struct Touch {
    level: usize,
    take: u64,
    give: u64,
    /// The place must hold less than this.
    limit: Option<u64>,
}

impl Touch {
    fn allows(self, tokens: u64) -> bool {
        tokens >= self.take && self.limit.is_none_or(|limit| tokens < limit)
    }

    fn step(self, tokens: usize, backward: bool) -> Option<u64> {
        let tokens = tokens as u64;
        match backward {
            false => self.allows(tokens).then(|| tokens - self.take + self.give),
            true => Some(tokens.checked_sub(self.give)? + self.take).filter(|&before| self.allows(before)),
        }
    }
}

/// A condition on some places, by level from the top.
#[derive(Clone)]
pub struct Event {
    number: usize,
    touches: Rc<[Touch]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    Saturate,
    Fire(u32),
    Select(u32),
}

pub struct Symbolic {
    pub forest: Forest,
    order: Vec<PlaceId>,
    /// One for each transition, and then those made by [`Self::holding`].
    events: Vec<Event>,
    /// For each level, the transitions whose highest place it is.
    topmost: Vec<Rc<[Event]>>,
    /// By task, set and bound. Going forward there is no bound; going backward there is one.
    results: FxHashMap<(Task, Set, Set), Set>,
}

impl Symbolic {
    /// `None` if the net is too large for this method.
    pub fn new(net: &Net, start: &Marking) -> Option<Self> {
        (net.place_count() <= MOST_PLACES && start.0.iter().all(|&tokens| u64::from(tokens) <= MOST_TOKENS))
            .then_some(())?;
        let order = order::places(net);
        let mut levels = vec![0; order.len()];
        order.iter().enumerate().for_each(|(level, place)| levels[place.index()] = level);
        let events: Vec<_> = net
            .transitions()
            .map(|(id, transition)| Event { number: id.index(), touches: touches(transition, &levels) })
            .collect();
        let mut topmost = vec![Vec::new(); order.len()];
        for (event, top) in events.iter().filter_map(|event| Some((event, event.touches.first()?.level))) {
            topmost[top].push(event.clone());
        }
        Some(Self {
            forest: Forest::new(),
            order,
            events,
            topmost: topmost.into_iter().map(Rc::from).collect(),
            results: FxHashMap::default(),
        })
    }

    pub fn single(&mut self, marking: &Marking) -> Set {
        self.forest.single(&self.order.iter().map(|&place| marking[place]).collect::<Vec<_>>())
    }

    pub fn contains(&self, set: Set, marking: &Marking) -> bool {
        self.forest.contains(set, self.order.iter().map(|&place| marking[place]))
    }

    pub fn pick(&self, set: Set) -> Marking {
        let mut marking = Marking(vec![0; self.order.len()]);
        self.order.iter().zip(self.forest.pick(set)).for_each(|(&place, tokens)| marking[place] = tokens);
        marking
    }

    pub fn enabling(&self, transition: TransitionId) -> Event {
        self.events[transition.index()].clone()
    }

    /// The condition that a place is marked.
    pub fn holding(&mut self, place: PlaceId) -> Event {
        let level = self.order.iter().position(|&other| other == place).expect("every place has a level");
        self.events.push(Event {
            number: self.events.len(),
            touches: [Touch { level, take: 1, ..Touch::default() }].into(),
        });
        self.events[self.events.len() - 1].clone()
    }

    /// All that can be reached from the set.
    pub fn forward(&mut self, set: Set) -> Result<Set, Halt> {
        self.saturate(0, set, ANY)
    }

    /// The markings of `within` from which the set can be reached without leaving `within`.
    pub fn backward(&mut self, set: Set, within: Set) -> Result<Set, Halt> {
        self.saturate(0, set, within)
    }

    /// The markings of the set that meet the condition.
    pub fn select(&mut self, set: Set, event: &Event) -> Result<Set, Halt> {
        self.select_from(0, set, event, &event.touches)
    }

    fn cached(
        &mut self,
        key: (Task, Set, Set),
        work: impl FnOnce(&mut Self) -> Result<Vec<Set>, Halt>,
    ) -> Result<Set, Halt> {
        if let Some(&known) = self.results.get(&key) {
            return Ok(known);
        }
        let children = work(self)?;
        let result = self.forest.node(children);
        self.results.insert(key, result);
        self.forest.spend().map(|()| result)
    }

    fn select_from(&mut self, level: usize, set: Set, event: &Event, touches: &[Touch]) -> Result<Set, Halt> {
        let (Some(&next), true) = (touches.first(), set != EMPTY) else { return Ok(set) };
        let here = next.level == level;
        self.cached((Task::Select(event.number as u32), set, ANY), |this| {
            let mut children = this.forest.children(set).to_vec();
            for (child, tokens) in children.iter_mut().zip(0..) {
                *child = if here && !next.allows(tokens) {
                    EMPTY
                } else {
                    this.select_from(level + 1, *child, event, &touches[usize::from(here)..])?
                };
            }
            Ok(children)
        })
    }

    fn bound(&self, within: Set, tokens: usize) -> Set {
        if within == ANY { ANY } else { self.forest.child(within, tokens) }
    }

    fn saturate(&mut self, level: usize, set: Set, within: Set) -> Result<Set, Halt> {
        if set == EMPTY || within == EMPTY {
            return Ok(EMPTY);
        }
        if level == self.order.len() {
            return Ok(set);
        }
        self.cached((Task::Saturate, set, within), |this| {
            let mut children = this.forest.children(set).to_vec();
            for (tokens, child) in children.iter_mut().enumerate() {
                *child = this.saturate(level + 1, *child, this.bound(within, tokens))?;
            }
            this.close(level, children, within)
        })
    }

    /// Fires the transitions that begin at this level until they add nothing. The children are saturated.
    fn close(&mut self, level: usize, mut children: Vec<Set>, within: Set) -> Result<Vec<Set>, Halt> {
        let (events, mut waiting) = (self.topmost[level].clone(), (0..children.len()).collect::<Vec<_>>());
        while let Some(tokens) = waiting.pop() {
            for event in events.iter() {
                if let Some(changed) = self.fire_child(
                    level,
                    (tokens, children[tokens]),
                    within,
                    event,
                    &event.touches,
                    &mut children,
                )? {
                    waiting.retain(|&other| other != changed);
                    waiting.push(changed);
                }
            }
        }
        Ok(children)
    }

    /// Adds what one child leads to, and says which of `children` grew.
    fn fire_child(
        &mut self,
        level: usize,
        (tokens, child): (usize, Set),
        within: Set,
        event: &Event,
        touches: &[Touch],
        children: &mut Vec<Set>,
    ) -> Result<Option<usize>, Halt> {
        let here = touches[0].level == level;
        let Some(after) = (if here { touches[0].step(tokens, within != ANY) } else { Some(tokens as u64) })
        else {
            return Ok(None);
        };
        let index = after.min(MOST_TOKENS + 1) as usize;
        let below =
            self.fire(level + 1, child, self.bound(within, index), event, &touches[usize::from(here)..])?;
        if below == EMPTY {
            return Ok(None);
        }
        if after > MOST_TOKENS {
            return Err(Halt::TooManyTokens);
        }
        children.resize(children.len().max(index + 1), EMPTY);
        let grown = self.forest.apply(Operation::Union, children[index], below)?;
        Ok((std::mem::replace(&mut children[index], grown) != grown).then_some(index))
    }

    fn fire(
        &mut self,
        level: usize,
        set: Set,
        within: Set,
        event: &Event,
        touches: &[Touch],
    ) -> Result<Set, Halt> {
        if set == EMPTY || within == EMPTY {
            return Ok(EMPTY);
        }
        if touches.is_empty() {
            return if within == ANY { Ok(set) } else { self.saturate(level, set, within) };
        }
        self.cached((Task::Fire(event.number as u32), set, within), |this| {
            let mut children = Vec::new();
            for (tokens, &child) in this.forest.children(set).iter().enumerate() {
                this.fire_child(level, (tokens, child), within, event, touches, &mut children)?;
            }
            this.close(level, children, within)
        })
    }
}

fn touches(transition: &Transition, levels: &[usize]) -> Rc<[Touch]> {
    let mut touches = BTreeMap::<usize, Touch>::new();
    transition
        .needs()
        .for_each(|(place, tokens)| touches.entry(levels[place.index()]).or_default().take = tokens);
    transition
        .leaves()
        .for_each(|(place, tokens)| touches.entry(levels[place.index()]).or_default().give = tokens);
    transition.inhibitors.iter().for_each(|arc| {
        touches.entry(levels[arc.place.index()]).or_default().limit = Some(arc.weight.into())
    });
    touches.into_iter().map(|(level, touch)| Touch { level, ..touch }).collect()
}
