//! The paper's architecture, running: case objects and resource objects that know each other only by their calls.
//!
//! A case object keeps its own tokens, asks for allocations, and calls methods. A resource object keeps its own
//! picture of the floor from what the cases announce, and settles conflicts by the global player's own function.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use crate::player::Player;
use crate::ptime::Call;
use crate::{Booking, Durations, Entry, Floor, Item, NEVER, Policy, Process, Time};

/// Between a case object and the resource object of its step's arbiter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message {
    pub date: Time,
    pub case: usize,
    pub step: u32,
    pub call: Call,
    /// With an allocation: the window in which the activity should start.
    pub window: (Time, Time),
}

/// What a case object tells every resource object, for their look-ahead.
#[derive(Clone, Copy)]
enum Notice {
    Arrived,
    Began(u32),
    Ended(u32),
}

struct CaseObject<'b> {
    booking: &'b Booking,
    durations: Vec<Time>,
    pending: Vec<usize>,
    entries: Vec<Entry>,
}

struct ResourceObject {
    arbiter: usize,
    picture: Floor,
    player: Player,
    jobs: BTreeMap<usize, u32>,
    asked: BTreeSet<(usize, u32)>,
}

impl ResourceObject {
    fn notice(&mut self, booking: &Booking, notice: Notice) {
        let item = |step| Item { job: self.jobs[&booking.case], step };
        match notice {
            Notice::Arrived => {
                _ = self
                    .jobs
                    .insert(booking.case, self.picture.admit(booking.case, &booking.run, booking.deadline))
            }
            Notice::Began(step) => self.picture.start(item(step), NEVER),
            Notice::Ended(step) => self.picture.end_now(item(step)),
        }
    }

    /// The allocation that it grants next, if any.
    fn grant(&mut self, coming: &[Booking], only_harmless: bool) -> Option<(usize, u32)> {
        let item = match only_harmless {
            true => {
                self.picture.harmless().filter(|&item| self.picture.work(item).arbiter == Some(self.arbiter))
            }
            false => self.picture.choose(&mut self.player, self.arbiter, coming).start,
        };
        self.asked.take(&(self.picture.job(item?).case, item?.step))
    }
}

struct Office<'b> {
    process: &'b Process,
    now: Time,
    cases: Vec<CaseObject<'b>>,
    resources: Vec<ResourceObject>,
    /// Steps that need no resource, and that their case objects begin by themselves.
    own: VecDeque<(usize, u32)>,
    /// The returns of methods that are running, by date.
    returns: BTreeSet<(Time, Item, usize)>,
    log: Vec<Message>,
}

impl Office<'_> {
    fn announce(&mut self, case: usize, notice: Notice) {
        self.resources.iter_mut().for_each(|resource| resource.notice(self.cases[case].booking, notice));
    }

    fn call(&mut self, case: usize, step: u32, call: Call) -> Option<usize> {
        let booking = self.cases[case].booking;
        let own = &booking.run.steps[step as usize];
        let arbiter = self.process.works[own.work].arbiter?;
        self.log.push(Message {
            date: self.now,
            case,
            step,
            call,
            window: (self.now, booking.deadline - own.tail),
        });
        Some(arbiter)
    }

    fn ask(&mut self, case: usize, step: u32) {
        self.cases[case].entries[step as usize].ready = self.now;
        match self.call(case, step, Call::Allocation) {
            Some(arbiter) => _ = self.resources[arbiter].asked.insert((case, step)),
            None => self.own.push_back((case, step)),
        }
    }

    fn begin(&mut self, (case, step): (usize, u32)) {
        self.call(case, step, Call::Grant);
        self.call(case, step, Call::Method);
        self.cases[case].entries[step as usize].start = self.now;
        let job = self.resources.first().map_or(0, |resource| resource.jobs[&case]);
        self.returns.insert((self.now + self.cases[case].durations[step as usize], Item { job, step }, case));
        self.announce(case, Notice::Began(step));
    }

    fn finish(&mut self, case: usize, step: u32) {
        self.call(case, step, Call::Return);
        self.announce(case, Notice::Ended(step));
        self.cases[case].entries[step as usize].end = self.now;
        for &later in &self.cases[case].booking.run.steps[step as usize].after {
            self.cases[case].pending[later as usize] -= 1;
            if self.cases[case].pending[later as usize] == 0 {
                self.ask(case, later);
            }
        }
    }

    /// Begins one step that stands in nothing's way, if there is one.
    fn begin_harmless(&mut self) -> bool {
        let seen = self.resources.first().map(|resource| {
            resource.picture.harmless().map(|item| (resource.picture.job(item).case, item.step))
        });
        let own = self
            .own
            .iter()
            .position(|&step| seen.is_none_or(|seen| seen == Some(step)))
            .and_then(|position| self.own.remove(position));
        own.or_else(|| self.resources.iter_mut().find_map(|resource| resource.grant(&[], true)))
            .map(|step| self.begin(step))
            .is_some()
    }
}

/// Each case's entries, and every call that was made.
pub fn run(
    process: &Rc<Process>,
    bookings: &[Booking],
    policy: Policy,
    durations: Durations,
) -> (Vec<Vec<Entry>>, Vec<Message>) {
    let resource = |arbiter| {
        let picture = Floor::expecting(process, policy, durations);
        ResourceObject {
            arbiter,
            player: Player::new(&picture, durations.guess()),
            picture,
            jobs: BTreeMap::new(),
            asked: BTreeSet::new(),
        }
    };
    let cases = bookings.iter().zip(durations.table(process, bookings)).map(|(booking, durations)| {
        let steps = &booking.run.steps;
        CaseObject {
            booking,
            durations,
            pending: steps.iter().map(|step| step.before.len()).collect(),
            entries: vec![Entry::default(); steps.len()],
        }
    });
    let cases = cases.collect();
    let mut office = Office {
        process,
        now: 0,
        cases,
        resources: (0..process.arbiters).map(resource).collect(),
        own: VecDeque::new(),
        returns: BTreeSet::new(),
        log: Vec::new(),
    };
    let mut listed = bookings.to_vec();
    listed.sort_by_key(|booking| booking.arrival);
    let mut coming = &listed[..];
    while let Some(date) = office
        .returns
        .first()
        .map(|event| event.0)
        .into_iter()
        .chain(coming.first().map(|booking| booking.arrival))
        .min()
    {
        office.now = date;
        office.resources.iter_mut().for_each(|resource| resource.picture.now = date);
        loop {
            while let Some(&(_, item, case)) = office.returns.first().filter(|event| event.0 == date) {
                office.returns.pop_first();
                office.finish(case, item.step);
            }
            while let Some(booking) = coming.first().filter(|booking| booking.arrival == date) {
                office.announce(booking.case, Notice::Arrived);
                office.ask(booking.case, 0);
                coming = &coming[1..];
            }
            if !office.begin_harmless() {
                break;
            }
        }
        office.resources.iter_mut().for_each(|resource| resource.picture.set_lost_aside());
        for arbiter in 0..process.arbiters {
            while let Some(step) = office.resources[arbiter].grant(coming, false) {
                office.begin(step);
            }
        }
    }
    (office.cases.into_iter().map(|case| case.entries).collect(), office.log)
}
