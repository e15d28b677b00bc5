//! All the cases as one project, and the placing of its activities from a list.

use std::ops::Range;

use super::profile::Profile;
use crate::player::Guess;
use crate::{Booking, Floor, NEVER, Process, Time};

/// Less is better, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub late: usize,
    pub lateness: Time,
    pub makespan: Time,
}

impl Score {
    pub(super) const WORST: Self = Self { late: usize::MAX, lateness: 0, makespan: 0 };

    pub(super) fn add(&mut self, end: Time, deadline: Time) {
        (self.late, self.lateness, self.makespan) = (
            self.late + usize::from(end > deadline),
            self.lateness + (end - deadline).max(0),
            self.makespan.max(end),
        );
    }
}

/// Activities are numbered in an order that they can happen in.
#[derive(Clone, Debug)]
pub(super) struct Activity {
    /// Its case's number among all, and its step.
    pub origin: (usize, usize),
    /// Its case's position in the project.
    pub case: usize,
    pub release: Time,
    pub duration: Time,
    pub demands: Vec<(usize, Time)>,
    pub before: Vec<u32>,
    pub after: Vec<u32>,
    /// From its start to its case's end, with nothing in the way.
    pub rest: Time,
    /// It is running, and stays where it is.
    pub fixed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub activities: Range<usize>,
    pub deadline: Time,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub(super) activities: Vec<Activity>,
    pub(super) cases: Vec<Case>,
    pub(super) capacities: Vec<Time>,
}

impl Project {
    fn empty(process: &Process) -> Self {
        Self {
            activities: Vec::new(),
            cases: Vec::new(),
            capacities: process.pools.iter().map(|pool| pool.capacity).collect(),
        }
    }

    /// `left` gives each step's duration and whether it is running, or `None` if it has ended.
    fn add(&mut self, process: &Process, booking: &Booking, left: impl Fn(usize) -> Option<(Time, bool)>) {
        let (first, mut numbers) = (self.activities.len(), Vec::new());
        for (step, own) in booking.run.steps.iter().enumerate() {
            numbers.push(left(step).map(|(duration, fixed)| {
                let (number, before) = (
                    self.activities.len() as u32,
                    Vec::from_iter(own.before.iter().filter_map(|&earlier| numbers[earlier as usize])),
                );
                before.iter().for_each(|&earlier: &u32| self.activities[earlier as usize].after.push(number));
                let (origin, case, demands) =
                    ((booking.case, step), self.cases.len(), process.works[own.work].demands.clone());
                self.activities.push(Activity {
                    origin,
                    case,
                    release: booking.arrival,
                    duration,
                    demands,
                    before,
                    after: Vec::new(),
                    rest: 0,
                    fixed,
                });
                number
            }));
        }
        for number in (first..self.activities.len()).rev() {
            let onward =
                self.activities[number].after.iter().map(|&later| self.activities[later as usize].rest).max();
            self.activities[number].rest = self.activities[number].duration + onward.unwrap_or(0);
        }
        self.cases.push(Case { activities: first..self.activities.len(), deadline: booking.deadline });
    }

    /// A resource that is never held for any time is always free.
    fn simplified(mut self) -> Self {
        let mut held = vec![false; self.capacities.len()];
        self.activities
            .iter()
            .filter(|activity| activity.duration > 0)
            .flat_map(|activity| &activity.demands)
            .for_each(|demand| held[demand.0] = true);
        self.activities.iter_mut().for_each(|activity| activity.demands.retain(|demand| held[demand.0]));
        self
    }

    pub fn whole(process: &Process, bookings: &[Booking], durations: &[Vec<Time>]) -> Self {
        let mut project = Self::empty(process);
        bookings.iter().zip(durations).for_each(|(booking, durations)| {
            project.add(process, booking, |step| Some((durations[step], false)))
        });
        project.simplified()
    }

    /// What is left to do on a floor that has no vacant slot, with likely durations.
    pub fn remaining(floor: &Floor) -> Self {
        let mut project = Self::empty(&floor.process);
        for job in &floor.jobs {
            let left = |step: usize| {
                let (progress, duration) =
                    (job.steps[step], Guess::Likely.of(&floor.process.works[job.run.steps[step].work]));
                (progress.end == NEVER).then(|| {
                    if progress.start == NEVER {
                        (duration, false)
                    } else {
                        ((progress.start + duration - floor.now).max(1), true)
                    }
                })
            };
            project.add(
                &floor.process,
                &Booking {
                    is_guessed: false,
                    case: job.case,
                    name: String::new(),
                    arrival: floor.now,
                    deadline: job.deadline,
                    run: job.run.clone(),
                },
                left,
            );
        }
        project.simplified()
    }

    pub(super) fn latest_starts(&self) -> Vec<Time> {
        self.activities.iter().map(|activity| self.cases[activity.case].deadline - activity.rest).collect()
    }

    /// The activities by dates that never fall along an arc. At one date, those that take no time come first.
    pub(super) fn in_order(&self, dates: &[Time]) -> Vec<u32> {
        let mut list = Vec::from_iter(0..self.activities.len() as u32);
        list.sort_unstable_by_key(|&number| {
            (dates[number as usize], self.activities[number as usize].duration > 0, number)
        });
        list
    }

    pub(super) fn end_of(&self, case: &Case, starts: &[Time]) -> Time {
        case.activities
            .clone()
            .map(|number| starts[number] + self.activities[number].duration)
            .max()
            .unwrap_or(0)
    }

    pub(super) fn score(&self, starts: &[Time]) -> Score {
        let mut score = Score::default();
        self.cases.iter().for_each(|case| score.add(self.end_of(case, starts), case.deadline));
        score
    }
}

#[derive(Clone)]
pub(super) struct Decoder {
    profiles: Vec<Profile>,
    pub starts: Vec<Time>,
    fixed: Vec<usize>,
    /// Counts the work done.
    pub placed: u64,
}

impl Decoder {
    pub fn new(project: &Project) -> Self {
        let fixed =
            (0..project.activities.len()).filter(|&number| project.activities[number].fixed).collect();
        Self {
            profiles: project.capacities.iter().map(|&capacity| Profile::new(capacity)).collect(),
            starts: vec![0; project.activities.len()],
            fixed,
            placed: 0,
        }
    }

    pub fn clear(&mut self, project: &Project, forward: bool) {
        self.profiles.iter_mut().for_each(Profile::clear);
        for position in (0..self.fixed.len()).take_while(|_| forward) {
            self.put(project, self.fixed[position], project.activities[self.fixed[position]].release);
        }
    }

    /// The first date from which it has all its resources.
    pub fn first_fit(&self, activity: &Activity, mut date: Time) -> Time {
        let (mut agreed, mut demands) = (0, activity.demands.iter().cycle());
        while agreed < activity.demands.len()
            && let Some(&(pool, amount)) = demands.next()
        {
            let fit = self.profiles[pool].first_fit(date, activity.duration, amount);
            (agreed, date) = (if fit == date { agreed + 1 } else { 1 }, fit);
        }
        date
    }

    pub fn ready(&self, project: &Project, activity: &Activity) -> Time {
        self.after(project, &activity.before, activity.release)
    }

    fn after(&self, project: &Project, others: &[u32], release: Time) -> Time {
        others.iter().fold(release, |date, &other| {
            date.max(self.starts[other as usize] + project.activities[other as usize].duration)
        })
    }

    pub fn put(&mut self, project: &Project, number: usize, start: Time) {
        let activity = &project.activities[number];
        activity
            .demands
            .iter()
            .for_each(|&(pool, amount)| self.profiles[pool].take(start, activity.duration, amount));
        (self.starts[number], self.placed) = (start, self.placed + 1);
    }

    /// Places each as early as it fits. With `mirror`, time runs backward, and each case's release is given there.
    pub fn place(&mut self, project: &Project, list: impl Iterator<Item = u32>, mirror: Option<&[Time]>) {
        self.clear(project, mirror.is_none());
        for (number, activity) in list.map(|number| (number as usize, &project.activities[number as usize])) {
            let ready = match mirror {
                None if activity.fixed => continue,
                None => self.ready(project, activity),
                Some(releases) => self.after(project, &activity.after, releases[activity.case]),
            };
            self.put(project, number, self.first_fit(activity, ready));
        }
    }
}
