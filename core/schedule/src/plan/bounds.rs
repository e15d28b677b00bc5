//! What no schedule can do better than.

use std::collections::BinaryHeap;

use super::{Project, Score};
use crate::Time;

/// Work is tried from at most so many release dates.
const MOST_RELEASES: usize = 60;

/// With no resource in the way.
pub fn earliest_starts(project: &Project) -> Vec<Time> {
    let mut starts: Vec<Time> = Vec::new();
    for activity in &project.activities {
        starts.push(activity.before.iter().fold(activity.release, |date, &earlier| {
            date.max(starts[earlier as usize] + project.activities[earlier as usize].duration)
        }));
    }
    starts
}

pub fn lower(project: &Project) -> Score {
    let heads = earliest_starts(project);
    let mut bound = project.score(&heads);
    let hopeless = bound.late;
    for (pool, &capacity) in project.capacities.iter().enumerate().filter(|pair| *pair.1 > 0) {
        // Each case's first date at the resource, its work there, the least that follows, and its deadline.
        let needs = project.cases.iter().filter_map(|case| {
            let own = case.activities.clone().filter_map(|number| {
                Some((number, project.activities[number].demands.iter().find(|demand| demand.0 == pool)?.1))
            });
            let activity = |number: usize| &project.activities[number];
            let work: i128 = own
                .clone()
                .map(|(number, amount)| i128::from(amount) * i128::from(activity(number).duration))
                .sum();
            let tail =
                own.clone().map(|(number, _)| activity(number).rest - activity(number).duration).min()?;
            Some((
                own.map(|(number, _)| heads[number]).min()?,
                work,
                tail,
                case.deadline,
                project.end_of(case, &heads) <= case.deadline,
            ))
        });
        let mut needs: Vec<_> = needs.collect();
        let releases = netloom_model::sorted(needs.iter().map(|need| need.0));
        needs.sort_unstable_by_key(|need| need.3 - need.2);
        for &from in releases.iter().step_by(releases.len() / MOST_RELEASES + 1) {
            let later = needs.iter().filter(|need| need.0 >= from);
            let (work, tail) = (
                later.clone().map(|need| need.1).sum::<i128>(),
                later.clone().map(|need| need.2).min().unwrap_or(0),
            );
            bound.makespan = bound
                .makespan
                .max(from + ((work + i128::from(capacity) - 1) / i128::from(capacity)) as Time + tail);
            // Moore and Hodgson's rule, on the resource as one machine that can be shared at will.
            let (mut kept, mut sum, mut dropped) = (BinaryHeap::new(), 0, 0);
            for need in later.filter(|need| need.4) {
                kept.push(need.1);
                sum += need.1;
                if sum > i128::from(need.3 - need.2 - from) * i128::from(capacity) {
                    (sum, dropped) = (sum - kept.pop().unwrap_or(0), dropped + 1);
                }
            }
            bound.late = bound.late.max(hopeless + dropped);
        }
    }
    // Every end is a sum of releases and durations, so it is a multiple of what divides them all.
    let divide = |a: Time, b: Time| {
        std::iter::successors(Some((a, b)), |&(a, b)| (b > 0).then(|| (b, a % b)))
            .last()
            .map_or(a, |pair| pair.0)
    };
    let grain = project
        .activities
        .iter()
        .flat_map(|activity| [activity.release, activity.duration])
        .fold(0, divide)
        .max(1);
    Score { makespan: (bound.makespan + grain - 1) / grain * grain, ..bound }
}
