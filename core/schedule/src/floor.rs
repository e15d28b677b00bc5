//! The marking of the p-time net: the cases in progress, what waits and what runs, the resources, and the calendar.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use crate::{NEVER, Policy, Process, Run, Step, Time, Work};

/// A step of a case in progress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub job: u32,
    pub step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Earlier steps that have not ended.
    pub pending: u32,
    /// Each is [`NEVER`] until it has happened.
    pub ready: Time,
    pub start: Time,
    pub end: Time,
}

/// A case in progress.
#[derive(Clone, Debug)]
pub struct Job {
    pub case: usize,
    pub run: Rc<Run>,
    pub arrival: Time,
    pub deadline: Time,
    pub steps: Vec<Progress>,
    /// Steps that have not ended.
    pub open: u32,
    /// It can no longer be on time.
    pub lost: bool,
}

/// Its place in the order of service, then its number in the order of coming.
type Ticket = (Time, u64, Item);

#[derive(Clone)]
pub struct Floor {
    pub process: Rc<Process>,
    pub now: Time,
    pub free: Vec<Time>,
    /// A slot is used again once its case has ended.
    pub jobs: Vec<Job>,
    vacant: Vec<u32>,
    pub policy: Policy,
    /// Whether activities are known to take their longest time, which loses a case sooner.
    pub slow: bool,
    /// For each work, what waits for it.
    queues: Vec<VecDeque<Ticket>>,
    /// For each arbiter, the works that something waits for. Last come those that need no resource.
    pub(crate) wanted: Vec<Vec<usize>>,
    /// Those of the wanted works that need no resource, or no time.
    slight: Vec<usize>,
    /// What runs, by when it ends or is expected to.
    pub calendar: BinaryHeap<Reverse<(Time, Item)>>,
    tickets: u64,
    /// No slot from here on has been used since the floor was cleared.
    pub(crate) seated: usize,
}

impl Floor {
    pub fn new(process: &Rc<Process>, policy: Policy) -> Self {
        Self {
            process: process.clone(),
            now: 0,
            free: process.pools.iter().map(|pool| pool.capacity).collect(),
            jobs: Vec::new(),
            vacant: Vec::new(),
            policy,
            slow: false,
            queues: vec![VecDeque::new(); process.works.len()],
            wanted: vec![Vec::new(); process.arbiters + 1],
            slight: Vec::new(),
            calendar: BinaryHeap::new(),
            tickets: 0,
            seated: 0,
        }
    }

    /// Empties it, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.wanted.iter_mut().flat_map(|works| works.drain(..)).for_each(|work| self.queues[work].clear());
        self.vacant.clear();
        self.vacant.extend((0..self.jobs.len() as u32).rev());
        self.calendar.clear();
        self.slight.clear();
        self.seated = 0;
    }

    pub fn in_progress(&self) -> usize {
        self.jobs.len() - self.vacant.len()
    }

    pub fn job(&self, item: Item) -> &Job {
        &self.jobs[item.job as usize]
    }

    pub fn step(&self, item: Item) -> &Step {
        &self.job(item).run.steps[item.step as usize]
    }

    pub fn work(&self, item: Item) -> &Work {
        &self.process.works[self.step(item).work]
    }

    pub fn progress(&self, item: Item) -> Progress {
        self.job(item).steps[item.step as usize]
    }

    /// The upper bound of its window: the last date at which it can start with the deadline guaranteed.
    pub fn latest(&self, item: Item) -> Time {
        let deadline = self.job(item).deadline;
        if deadline == NEVER { NEVER } else { deadline - self.step(item).tail }
    }

    /// Takes a slot for a case, with none of its steps begun or waiting.
    pub(crate) fn seat(&mut self, case: usize, run: &Rc<Run>, arrival: Time, deadline: Time) -> u32 {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.jobs.push(Job {
                case,
                run: run.clone(),
                arrival,
                deadline,
                steps: Vec::new(),
                open: 0,
                lost: false,
            });
            self.jobs.len() as u32 - 1
        });
        self.seated = self.seated.max(slot as usize + 1);
        let job = &mut self.jobs[slot as usize];
        (job.case, job.run, job.arrival, job.deadline, job.open, job.lost) =
            (case, run.clone(), arrival, deadline, run.steps.len() as u32, false);
        job.steps.clear();
        job.steps.extend(run.steps.iter().map(|step| Progress {
            pending: step.before.len() as u32,
            ready: NEVER,
            start: NEVER,
            end: NEVER,
        }));
        slot
    }

    /// A case arrives now. Its first step is the only one with nothing before it.
    pub fn admit(&mut self, case: usize, run: &Rc<Run>, deadline: Time) -> u32 {
        let job = self.seat(case, run, self.now, deadline);
        self.enqueue(Item { job, step: 0 }, self.now);
        job
    }

    fn rank(&self, item: Item) -> Time {
        let job = self.job(item);
        match self.policy {
            Policy::FirstCome => 0,
            Policy::Player if job.lost => 2 * NEVER + job.deadline,
            _ => job.deadline,
        }
    }

    #[inline(always)]
    pub(crate) fn enqueue(&mut self, item: Item, ready: Time) {
        self.jobs[item.job as usize].steps[item.step as usize].ready = ready;
        if self.policy == Policy::Player && self.is_hopeless(item) {
            self.jobs[item.job as usize].lost = true;
        }
        self.tickets += 1;
        let (ticket, work) = ((self.rank(item), self.tickets, item), self.step(item).work);
        let queue = &mut self.queues[work];
        match queue.back() {
            None => {
                let own = &self.process.works[work];
                self.wanted[own.arbiter.unwrap_or(self.process.arbiters)].push(work);
                if own.is_slight() {
                    self.slight.push(work);
                }
            }
            Some(last) if *last > ticket => {
                return queue.insert(queue.partition_point(|other| *other < ticket), ticket);
            }
            Some(_) => {}
        }
        queue.push_back(ticket);
    }

    #[inline(always)]
    pub(crate) fn dequeue(&mut self, item: Item) {
        let work = self.step(item).work;
        let queue = &mut self.queues[work];
        if queue[0].2 == item {
            queue.pop_front();
        } else {
            queue.remove(
                queue.iter().position(|ticket| ticket.2 == item).expect("only what waits is taken out"),
            );
        }
        if queue.is_empty() {
            let (own, strike) = (&self.process.works[work], |works: &mut Vec<usize>| {
                if works.pop_if(|last| *last == work).is_none() {
                    works.retain(|&other| other != work);
                }
            });
            strike(&mut self.wanted[own.arbiter.unwrap_or(self.process.arbiters)]);
            if own.is_slight() {
                strike(&mut self.slight);
            }
        }
    }

    /// Whether its case would be late even if it began now and nothing stood in its way.
    pub fn is_hopeless(&self, item: Item) -> bool {
        let step = self.step(item);
        self.now + if self.slow { step.longest_rest } else { step.rest } > self.job(item).deadline
    }

    /// For the player, sends those at the front of the queues to the back if their cases can no longer be on time.
    pub(crate) fn set_lost_aside(&mut self) {
        if self.policy == Policy::Player {
            self.requeue_lost();
        }
    }

    #[inline(never)]
    fn requeue_lost(&mut self) {
        let is_misplaced =
            |ticket: &&Ticket| ticket.0 <= NEVER && (self.job(ticket.2).lost || self.is_hopeless(ticket.2));
        let fronts =
            self.wanted.iter().flatten().flat_map(|&work| self.queues[work].iter().take_while(is_misplaced));
        for item in fronts.map(|ticket| ticket.2).collect::<Vec<_>>() {
            self.dequeue(item);
            self.enqueue(item, self.progress(item).ready);
        }
    }

    /// Sets a seated step to how far it has come. One that is running takes its resources, with no end in sight.
    pub(crate) fn restore(&mut self, item: Item, progress: Progress) {
        let job = &mut self.jobs[item.job as usize];
        (job.steps[item.step as usize], job.open) = (progress, job.open - u32::from(progress.end < NEVER));
        if progress.start < NEVER && progress.end == NEVER {
            self.hold(item, 1);
            self.calendar.push(Reverse((NEVER, item)));
        }
    }

    /// Takes an activity's resources, or with -1 gives them back.
    #[inline(always)]
    fn hold(&mut self, item: Item, sign: Time) {
        let work = self.step(item).work;
        self.process.works[work].demands.iter().for_each(|&(pool, amount)| self.free[pool] -= sign * amount);
    }

    /// Ends an activity whenever it was expected to.
    pub(crate) fn end_now(&mut self, item: Item) {
        self.calendar.retain(|event| event.0.1 != item);
        self.end(item);
    }

    /// What waits for a work, in the order of service.
    pub fn queue(&self, work: usize) -> impl ExactSizeIterator<Item = Item> {
        self.queues[work].iter().map(|ticket| ticket.2)
    }

    /// The first few for each of an arbiter's works, in the order of service.
    pub fn waiting(&self, arbiter: usize, each: usize) -> Vec<Item> {
        let mut tickets: Vec<_> =
            self.wanted[arbiter].iter().flat_map(|&work| self.queues[work].iter().take(each)).collect();
        tickets.sort_unstable();
        tickets.into_iter().map(|ticket| ticket.2).collect()
    }

    pub fn fits(&self, work: &Work) -> bool {
        work.demands.iter().all(|&(pool, amount)| amount <= self.free[pool])
    }

    /// The first in the order of service that fits.
    #[inline(always)]
    pub fn first_fitting(&self, arbiter: usize) -> Option<Item> {
        let fitting = self.wanted[arbiter].iter().filter(|&&work| self.fits(&self.process.works[work]));
        fitting
            .map(|&work| &self.queues[work][0])
            .min_by_key(|ticket| (ticket.0, ticket.1))
            .map(|ticket| ticket.2)
    }

    /// Something that can start without standing in anything's way: it needs no resource, or no time.
    pub fn harmless(&self) -> Option<Item> {
        self.slight
            .iter()
            .find(|&&work| self.fits(&self.process.works[work]))
            .map(|&work| self.queues[work][0].2)
    }

    #[inline(always)]
    pub fn start(&mut self, item: Item, duration: Time) {
        self.dequeue(item);
        self.hold(item, 1);
        self.jobs[item.job as usize].steps[item.step as usize].start = self.now;
        self.calendar.push(Reverse((self.now + duration, item)));
    }

    pub fn next_end(&self) -> Option<Time> {
        self.calendar.peek().map(|event| event.0.0)
    }

    /// Ends one activity that is due. Returns it, with whether its case has ended.
    pub fn end_due(&mut self) -> Option<(Item, bool)> {
        self.next_end().filter(|&end| end <= self.now)?;
        let Reverse((_, item)) = self.calendar.pop()?;
        Some((item, self.end(item)))
    }

    /// Ends an activity that is no longer in the calendar. The job stays as it is until its slot is used again.
    #[inline(always)]
    pub(crate) fn end(&mut self, item: Item) -> bool {
        self.hold(item, -1);
        let job = &mut self.jobs[item.job as usize];
        (job.steps[item.step as usize].end, job.open) = (self.now, job.open - 1);
        if job.open == 0 {
            self.vacant.push(item.job);
            return true;
        }
        for position in 0..self.step(item).after.len() {
            let later = Item { step: self.step(item).after[position], ..item };
            let progress = &mut self.jobs[item.job as usize].steps[later.step as usize];
            progress.pending -= 1;
            if progress.pending == 0 {
                self.enqueue(later, self.now);
            }
        }
        false
    }
}
