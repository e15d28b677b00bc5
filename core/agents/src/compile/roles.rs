//! A role for each task: the one chosen by hand, or else an able one that keeps hand-overs few.

use std::collections::BTreeMap;

use netloom_model::{Activity, Document, Flat, Problem, Spot, UniqueIds, list, quoted};
use rustc_hash::FxHashMap;

use crate::Name;

/// The role of a workflow that names none.
const ONLY_ROLE: &str = "Agent";

/// How a task came by its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Manual,
    /// By hand, though its activity does not list the role as able.
    Unable,
    Automatic,
    /// Its activity lists no role.
    Impossible,
}

#[derive(Clone, Debug)]
pub struct Casting {
    /// Those that have a task, in the document's order.
    pub roles: Vec<Name>,
    /// Each task of each use of a workflow, from the start onwards, with its role.
    pub tasks: Vec<(Spot, usize, Basis)>,
    /// For each transition, its task's position among those.
    positions: Vec<usize>,
}

/// The flat net's places and tasks as one undirected graph. Places come first.
struct Graph {
    tasks: Vec<Spot>,
    neighbours: Vec<Vec<usize>>,
    /// Breadth first from the source, each node with the one that it was reached from.
    order: Vec<(usize, Option<usize>)>,
}

impl Graph {
    fn new(flat: &Flat) -> Self {
        let (mut tasks, mut neighbours) = (Vec::new(), vec![Vec::new(); flat.places.len()]);
        for ((_, transition), origin) in flat.net.transitions().zip(&flat.transitions) {
            if tasks.last() != Some(&origin.task) {
                tasks.push(origin.task);
                neighbours.push(Vec::new());
            }
            let task = neighbours.len() - 1;
            for arc in transition.takes().chain(&transition.outputs) {
                neighbours[task].push(arc.place.index());
                neighbours[arc.place.index()].push(task);
            }
        }
        let (mut order, mut seen) = (Vec::new(), vec![false; neighbours.len()]);
        for root in flat.net.ends().map(|ends| ends.source.index()).into_iter().chain(0..neighbours.len()) {
            let mut next = order.len();
            order.extend((!std::mem::replace(&mut seen[root], true)).then_some((root, None)));
            while let Some(&(node, _)) = order.get(next) {
                let fresh =
                    neighbours[node].iter().filter(|&&other| !std::mem::replace(&mut seen[other], true));
                order.extend(fresh.map(|&other| (other, Some(node))));
                next += 1;
            }
        }
        Self { tasks, neighbours, order }
    }

    /// For each node one of its `able` roles, or any if it has none, so that the fewest edges of the breadth-first
    /// tree join two roles (Hartigan's method). That is the fewest of all if no branches meet again.
    fn assign(&self, able: &[Vec<usize>]) -> Vec<usize> {
        let (mut votes, mut best) =
            (vec![BTreeMap::<usize, u32>::new(); able.len()], vec![Vec::new(); able.len()]);
        for &(node, parent) in self.order.iter().rev() {
            let own = std::mem::take(&mut votes[node]);
            let candidates: Vec<_> =
                if able[node].is_empty() { own.keys().copied().collect() } else { able[node].clone() };
            let most = candidates.iter().map(|role| own.get(role)).max();
            best[node] = candidates.into_iter().filter(|role| Some(own.get(role)) == most).collect();
            parent.into_iter().for_each(|parent| {
                best[node].iter().for_each(|&role| *votes[parent].entry(role).or_default() += 1)
            });
        }
        let mut roles = vec![0; able.len()];
        for &(node, parent) in &self.order {
            let inherited = parent
                .map(|parent| roles[parent])
                .filter(|role| best[node].is_empty() || best[node].contains(role));
            roles[node] = inherited.or(best[node].first().copied()).unwrap_or(0);
        }
        roles
    }
}

/// The primitive activity of each task that does one.
fn activities<'d>(document: &'d Document, flat: &Flat, tasks: &[Spot]) -> Vec<Option<&'d Activity>> {
    let by_name: FxHashMap<_, _> =
        document.activities.iter().map(|activity| (&activity.name, activity)).collect();
    let activity = |&spot: &Spot| {
        let task = Some(document.task_at(flat, spot))
            .filter(|task| !task.silent && !flat.calls.contains_key(&spot))?;
        by_name.get(task.activity.as_ref()?).copied()
    };
    tasks.iter().map(activity).collect()
}

impl Casting {
    pub fn new(document: &Document, flat: &Flat, spread: Option<usize>) -> Self {
        let (graph, places) = (Graph::new(flat), flat.places.len());
        let (mut names, mut numbers) = (Vec::<Name>::new(), FxHashMap::<Name, usize>::default());
        let mut number = |name: &str| {
            *numbers.entry(name.into()).or_insert_with_key(|name| (names.len(), names.push(name.clone())).0)
        };
        document.resources.iter().for_each(|resource| _ = number(&resource.name));
        let (mut able, mut bases) = (vec![Vec::new(); graph.neighbours.len()], Vec::new());
        for (task, (&spot, activity)) in
            graph.tasks.iter().zip(activities(document, flat, &graph.tasks)).enumerate()
        {
            let can = |role: &String| {
                activity.is_none_or(|activity| activity.roles.is_empty() || activity.roles.contains(role))
            };
            let mut chosen = flat
                .enclosing(spot)
                .filter_map(|outer| Some((outer, document.task_at(flat, outer).role.as_ref()?)));
            // The role of a subprocess goes to those of its tasks that it is able to do.
            let (roles, basis) = match chosen.find(|&(outer, role)| outer == spot || can(role)) {
                Some((_, role)) => {
                    (std::slice::from_ref(role), if can(role) { Basis::Manual } else { Basis::Unable })
                }
                None => match activity.map(|activity| &activity.roles[..]) {
                    Some([]) if spread.is_none() => (&[][..], Basis::Impossible),
                    roles => (roles.unwrap_or_default(), Basis::Automatic),
                },
            };
            able[places + task] = roles.iter().map(|role| number(role)).collect();
            bases.push(basis);
        }
        let in_order = || graph.order.iter().filter_map(|(node, _)| node.checked_sub(places));
        let free: Vec<_> = in_order().filter(|task| able[places + task].is_empty()).collect();
        let mut taken = UniqueIds::default();
        document.resources.iter().for_each(|resource| _ = taken.claim(&resource.name));
        let new_roles: Vec<_> = match spread {
            Some(count) => {
                (1..=count.min(free.len())).map(|nth| number(&taken.claim(&format!("Role {nth}")))).collect()
            }
            None => (free.len() == graph.tasks.len()).then(|| number(ONLY_ROLE)).into_iter().collect(),
        };
        for (nth, task) in free.iter().enumerate().take_while(|_| !new_roles.is_empty()) {
            able[places + task] =
                vec![new_roles[(nth as u64 * new_roles.len() as u64 / free.len() as u64) as usize]];
        }
        let assigned = graph.assign(&able).split_off(places);
        let used: std::collections::BTreeSet<_> = assigned.iter().copied().collect();
        let used = Vec::from_iter(used);
        let tasks: Vec<_> = in_order()
            .map(|task| (graph.tasks[task], used.partition_point(|&role| role < assigned[task]), bases[task]))
            .collect();
        let by_spot: FxHashMap<_, _> =
            tasks.iter().zip(0..).map(|(task, position)| (task.0, position)).collect();
        Self {
            roles: used.into_iter().map(|role| names[role].clone()).collect(),
            positions: flat.transitions.iter().map(|origin| by_spot[&origin.task]).collect(),
            tasks,
        }
    }

    pub fn role_of(&self, transition: usize) -> usize {
        self.tasks[self.positions[transition]].1
    }

    /// How many pairs of tasks follow each other and have different roles.
    pub fn hand_overs(&self, flat: &Flat) -> u64 {
        let mut sides = vec![[const { Vec::new() }; 2]; flat.places.len()];
        for (id, transition) in flat.net.transitions() {
            transition
                .outputs
                .iter()
                .for_each(|arc| sides[arc.place.index()][0].push(self.positions[id.index()]));
            transition
                .inputs
                .iter()
                .for_each(|arc| sides[arc.place.index()][1].push(self.positions[id.index()]));
        }
        let at_place = |mut sides: [Vec<usize>; 2]| {
            sides.iter_mut().for_each(Vec::dedup);
            let mut takers = FxHashMap::<_, usize>::default();
            sides[1].iter().for_each(|&task| *takers.entry(self.tasks[task].1).or_default() += 1);
            sides[0]
                .iter()
                .map(|&task| (sides[1].len() - takers.get(&self.tasks[task].1).unwrap_or(&0)) as u64)
                .sum::<u64>()
        };
        sides.into_iter().map(at_place).sum()
    }

    fn named(&self, document: &Document, flat: &Flat, basis: Basis) -> Option<String> {
        let tasks = self.tasks.iter().filter(|task| task.2 == basis);
        let names: std::collections::BTreeSet<_> =
            tasks.filter_map(|task| document.task_at(flat, task.0).activity.as_deref()).collect();
        (!names.is_empty()).then(|| list(names.into_iter().map(quoted)))
    }

    pub fn problem(&self, document: &Document, flat: &Flat) -> Option<Problem> {
        let names = self.named(document, flat, Basis::Impossible)?;
        Some(Problem::new(
            format!("No role is able to do {names}."),
            "List an able role in the activity, or give the task a role by hand.",
        ))
    }

    pub fn warning(&self, document: &Document, flat: &Flat) -> Option<String> {
        Some(format!(
            "The role that was chosen by hand is not listed as able for {}.",
            self.named(document, flat, Basis::Unable)?
        ))
    }
}
