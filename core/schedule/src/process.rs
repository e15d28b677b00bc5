//! A workflow as the scheduler sees it: activities with intervals and demands, and resources with capacities.

use std::rc::Rc;

use netloom_data::Plan;
use netloom_model::{
    Amount, Capacity, Distribution, Document, Flat, Node, Origin, Problem, Spot, Stage, Task, TimeUnit,
    quoted,
};
use netloom_net::{Ends, TransitionId};
use petgraph::unionfind::UnionFind;

use crate::node_graph::NodeGraph;
use crate::repeat_limits::RepeatLimits;
use crate::{NEVER, ONE, Time, Windows, shown};

/// A resource place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    pub name: String,
    pub capacity: Time,
    pub continuous: bool,
    /// Resources that some activity needs together have the same one.
    pub arbiter: usize,
}

impl Pool {
    /// One unit, or one whole person.
    pub fn unit(&self) -> Time {
        if self.continuous { 100 * ONE } else { ONE }
    }

    /// "30%" or "2".
    pub fn amount(&self, amount: Time) -> String {
        format!("{}{}", shown(amount), if self.continuous { "%" } else { "" })
    }
}

/// An activity place: one for each act of the workflow.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub name: String,
    pub task: Spot,
    /// It only routes tokens, takes no time, and is left out of schedules.
    pub routing: bool,
    /// It has events in a log.
    pub is_logged: bool,
    pub shortest: Time,
    pub longest: Time,
    /// The most likely durations, within those two.
    pub likely: (Time, Time),
    pub distribution: Distribution,
    /// Each a pool and an amount. They are taken at once, and kept to the end.
    pub demands: Vec<(usize, Time)>,
    pub arbiter: Option<usize>,
}

impl Work {
    /// Whether it needs no resource, or no time.
    pub(crate) fn is_slight(&self) -> bool {
        self.demands.is_empty() || self.longest == 0
    }
}

#[derive(Clone)]
pub struct Process {
    pub flat: Flat,
    pub ends: Ends,
    pub plan: Plan,
    pub works: Vec<Work>,
    pub pools: Vec<Pool>,
    pub arbiters: usize,
    pub windows: Rc<Windows>,
    pub(crate) repeat_limits: Rc<RepeatLimits>,
    /// How long after its arrival a case is due.
    pub deadline: Option<Time>,
    pub unit: TimeUnit,
    pub(crate) takers: Vec<Vec<TransitionId>>,
    /// Whether the net has inhibitor arcs.
    pub(crate) inhibits: bool,
    /// For each transition, whether one of its arcs has the probability 0.
    never_taken: Vec<bool>,
    /// For each transition, its work.
    work_of: Vec<usize>,
}

pub(crate) fn millionths(amount: Amount) -> Time {
    amount.millionths() as Time
}

impl Process {
    /// The main workflow, which must be sound. Time is linear in its size, but for loops.
    pub fn new(document: &Document) -> Result<Self, Problem> {
        let flat = document.lower(0)?;
        let ends = flat.net.ends().map_err(|_| {
            Problem::new("Only a workflow net can be scheduled.", "Check it to see what it lacks.")
        })?;
        let plan = Plan::new(document, &flat, &document.flat_ids(&flat));
        let pool = |resource: &netloom_model::Resource| {
            let capacity =
                if let Capacity::Discrete(units) = resource.capacity { Time::from(units) } else { 100 } * ONE;
            Pool {
                name: resource.name.clone(),
                capacity,
                continuous: resource.capacity == Capacity::Continuous,
                arbiter: 0,
            }
        };
        let mut pools: Vec<_> = document.resources.iter().map(pool).collect();
        let numbers: rustc_hash::FxHashMap<_, _> =
            document.resources.iter().map(|resource| &*resource.name).zip(0..).collect();
        let mut works = Vec::new();
        for range in &plan.transitions {
            let origin = &flat.transitions[range.start];
            let work = work(document, &flat, origin, &pools, &numbers);
            let (workflow, task) =
                (document.workflow_at(&flat, origin.task.instance), document.task_at(&flat, origin.task));
            excess(&work, &pools)
                .map_or(Ok(()), |problem| Err(problem.at_element(&workflow.id, &task.id)))?;
            works.push(work);
        }
        let mut groups = UnionFind::new(pools.len());
        works
            .iter()
            .flat_map(|work| work.demands.windows(2))
            .for_each(|pair| _ = groups.union(pair[0].0, pair[1].0));
        let mut arbiters = rustc_hash::FxHashMap::default();
        for (pool, label) in pools.iter_mut().zip(groups.into_labeling()) {
            let next = arbiters.len();
            pool.arbiter = *arbiters.entry(label).or_insert(next);
        }
        works
            .iter_mut()
            .for_each(|work| work.arbiter = work.demands.first().map(|demand| pools[demand.0].arbiter));
        let work_of: Vec<_> = plan
            .transitions
            .iter()
            .zip(0..)
            .flat_map(|(range, work)| range.clone().map(move |_| work))
            .collect();
        let graph = Rc::new(NodeGraph::new(&flat.net));
        let repeat_limits = Rc::new(RepeatLimits::new(document, &flat, ends, &graph));
        let works_by_transition = Vec::from_iter(work_of.iter().map(|&work| &works[work]));
        let windows = Rc::new(Windows::new(&graph, ends, &works_by_transition, &repeat_limits)?);
        let inhibits = flat.net.transitions().any(|pair| !pair.1.inhibitors.is_empty());
        let is_never_taken = |origin: &Origin| {
            let arcs = &document.workflow_at(&flat, origin.task.instance).arcs;
            origin.arcs.iter().any(|&arc| arcs[arc].probability == Some(Amount::default()))
        };
        Ok(Self {
            never_taken: flat.transitions.iter().map(is_never_taken).collect(),
            inhibits,
            unit: document.time_unit,
            takers: flat.net.takers(),
            deadline: document.deadline.map(millionths),
            arbiters: arbiters.len(),
            flat,
            ends,
            plan,
            works,
            pools,
            windows,
            repeat_limits,
            work_of,
        })
    }

    /// Gives so many repeats to a task in each loop that states none.
    pub fn with_repeats(document: &mut Document, repeats: u32) -> Result<Self, Problem> {
        loop {
            let (process, mut changed) = (Self::new(document)?, false);
            for &endless in &process.windows.unbounded_loops {
                let Spot { instance, node } = process.works[process.work_of(endless)].task;
                if let Node::Task(task) = node {
                    let own = &mut document.workflows[process.flat.instances[instance].workflow].tasks[task]
                        .repeats;
                    changed |= own.is_none();
                    own.get_or_insert(repeats);
                }
            }
            if !changed {
                return Ok(process);
            }
        }
    }

    pub fn work_of(&self, transition: TransitionId) -> usize {
        self.work_of[transition.index()]
    }

    /// The deadline of a case that arrives then, unless it has its own.
    pub fn due(&self, arrival: Time, own: Option<Amount>) -> Time {
        own.map(millionths).or(self.deadline.map(|length| arrival + length)).unwrap_or(NEVER)
    }

    /// A sentence, if nothing takes any time.
    pub fn lacks_times(&self) -> Option<&'static str> {
        let sentence = "No task has a duration yet, so all takes no time. Choose a task to give it one.";
        self.works.iter().all(|work| work.longest == 0).then_some(sentence)
    }

    /// Whether a choice's option is stated never to be taken.
    pub(crate) fn is_never_taken(&self, option: TransitionId) -> bool {
        self.never_taken[option.index()]
    }

    /// The same with so many units, or people, of a resource.
    pub fn with_staff(&self, pool: usize, units: u32) -> Result<Self, Problem> {
        let mut changed = self.clone();
        changed.pools[pool].capacity = Time::from(units) * self.pools[pool].unit();
        changed.works.iter().find_map(|work| excess(work, &changed.pools)).map_or(Ok(changed), Err)
    }

    /// What an activity takes: "30% of “Employee” and “Desk”".
    pub fn demands(&self, work: usize) -> String {
        netloom_model::list(self.works[work].demands.iter().map(|&(pool, amount)| match &self.pools[pool] {
            pool if amount == pool.capacity => quoted(&pool.name),
            pool => format!("{} of {}", pool.amount(amount), quoted(&pool.name)),
        }))
    }

    /// Whether any activity states its likely durations, and there is a deadline to meet.
    pub fn is_fuzzy(&self, document: &Document) -> bool {
        let is_due = self.deadline.is_some() || document.cases.iter().any(|case| case.deadline.is_some());
        is_due && self.works.iter().any(|work| document.task_at(&self.flat, work.task).likely.is_some())
    }

    /// Refuses a loop without stated repeats, since no window before it has an end.
    pub fn require_repeats(&self) -> Result<(), Problem> {
        let Some(&transition) = self.windows.unbounded_loops.first() else { return Ok(()) };
        Err(Problem::new(
            format!(
                "The loop through {} has no stated number of repeats.",
                quoted(&self.works[self.work_of(transition)].name)
            ),
            "Say how often a task in it can happen in one case at most.",
        ))
    }
}

fn work(
    document: &Document,
    flat: &Flat,
    origin: &Origin,
    pools: &[Pool],
    numbers: &rustc_hash::FxHashMap<&str, usize>,
) -> Work {
    let spot = origin.task;
    let own = document.task_at(flat, spot);
    let routing = origin.stage == Stage::End
        || flat.calls.contains_key(&spot)
        || (own.silent && own.duration.is_none());
    let idle = Task::default();
    let task = if routing { &idle } else { own };
    let pair = |(low, high)| (millionths(low), millionths(high));
    let (shortest, longest) = task.duration.map(pair).unwrap_or_default();
    // A task without a role has that of the subprocess that it is in.
    let holder = flat
        .enclosing(spot)
        .map(|outer| document.task_at(flat, outer))
        .find(|outer| outer.role.is_some())
        .filter(|_| !routing);
    let role = holder.and_then(|holder| {
        numbers
            .get(holder.role.as_deref()?)
            .map(|&pool| (pool, holder.share.map_or(pools[pool].unit(), millionths)))
    });
    let mut demands = Vec::<(usize, Time)>::new();
    for (pool, amount) in role
        .into_iter()
        .chain(task.needs.iter().map(|need| (numbers[&*need.resource], millionths(need.amount))))
    {
        match demands.iter_mut().find(|demand| demand.0 == pool) {
            Some(demand) => demand.1 += amount,
            None => demands.extend((amount > 0).then_some((pool, amount))),
        }
    }
    let middle = shortest.midpoint(longest);
    let (low, high) = task.likely.map_or((middle, middle), pair);
    Work {
        name: own.title().into(),
        task: spot,
        routing,
        is_logged: document.logged_task(flat, origin).is_some(),
        shortest,
        longest,
        likely: (low.clamp(shortest, longest), high.clamp(shortest, longest)),
        distribution: task.distribution,
        demands,
        arbiter: None,
    }
}

fn excess(work: &Work, pools: &[Pool]) -> Option<Problem> {
    let (pool, amount) = work
        .demands
        .iter()
        .map(|&(pool, amount)| (&pools[pool], amount))
        .find(|(pool, amount)| *amount > pool.capacity)?;
    let cause = format!(
        "{} needs {} of {}, and there is only {}.",
        quoted(&work.name),
        pool.amount(amount),
        quoted(&pool.name),
        pool.amount(pool.capacity)
    );
    Some(Problem::new(cause, "Lower the demand, or raise the capacity."))
}
