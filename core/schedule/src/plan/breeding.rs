//! A genetic search on lists, in which every child is pushed right and then left again (Valls, Ballestín and
//! Quintanilla). It is what shortens the makespan.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Bench, Project, Score};
use crate::Time;

const POPULATION: usize = 48;
/// After this many children for each activity with no better member, the population is made anew.
const PATIENCE: usize = 40;

struct Member {
    score: Score,
    list: Vec<u32>,
    /// Of its starts, to keep twins out.
    print: u64,
}

#[derive(Default)]
pub struct Breeder {
    members: Vec<Member>,
    stale: usize,
}

/// Moves one activity anywhere between its last predecessor and its first successor, within `reach` places.
pub fn shift(project: &Project, list: &mut [u32], reach: usize, random: &mut Xoshiro256PlusPlus) {
    let from = random.random_range(0..list.len());
    let activity = &project.activities[list[from] as usize];
    let lowest = from
        - list[..from].iter().rev().take(reach).take_while(|other| !activity.before.contains(other)).count();
    let highest = from
        + list[from + 1..].iter().take(reach).take_while(|other| !activity.after.contains(other)).count();
    match random.random_range(lowest..=highest) {
        to if to < from => list[to..=from].rotate_right(1),
        to => list[from..=to].rotate_left(1),
    }
}

impl Breeder {
    /// By latest starts, each blurred by chance.
    fn stranger(bench: &mut Bench) -> Vec<u32> {
        let (project, mut dates) = (&bench.project, bench.project.latest_starts());
        let blur = project.activities.iter().map(|activity| activity.rest).max().unwrap_or(0)
            / bench.random.random_range(1..4);
        for (number, activity) in project.activities.iter().enumerate() {
            let earliest = activity.before.iter().map(|&earlier| dates[earlier as usize] + 1).max();
            dates[number] =
                (dates[number] + bench.random.random_range(0..=blur)).max(earliest.unwrap_or(Time::MIN));
        }
        project.in_order(&dates)
    }

    /// The mother's beginning, the father's order for a middle part, and the mother's for the rest (Hartmann).
    fn child(&self, bench: &mut Bench) -> Vec<u32> {
        let mut pick = || {
            &self.members[(0..2)
                .map(|_| bench.random.random_range(0..self.members.len()))
                .min_by_key(|&index| self.members[index].score)
                .unwrap_or(0)]
            .list
        };
        let (mother, father) = (pick(), pick());
        let cuts = [(); 2].map(|()| bench.random.random_range(0..=mother.len()));
        let (mut child, mut taken) = (Vec::with_capacity(mother.len()), vec![false; mother.len()]);
        for (parent, until) in
            [(mother, cuts[0].min(cuts[1])), (father, cuts[0].max(cuts[1])), (mother, mother.len())]
        {
            let wanted = until - child.len();
            child.extend(
                parent
                    .iter()
                    .filter(|&&number| !std::mem::replace(&mut taken[number as usize], true))
                    .take(wanted),
            );
        }
        (0..bench.random.random_range(1..=4))
            .for_each(|_| shift(&bench.project, &mut child, usize::MAX, &mut bench.random));
        child
    }

    fn justified(bench: &mut Bench, list: Vec<u32>) -> Member {
        let score = bench.evaluate(&list);
        let Bench { project, decoder, .. } = bench;
        let ends = |starts: &[Time]| {
            Vec::from_iter(
                starts.iter().zip(&project.activities).map(|(start, activity)| start + activity.duration),
            )
        };
        let releases = Vec::from_iter(project.cases.iter().map(|case| {
            score.makespan - case.deadline.max(project.end_of(case, &decoder.starts)).min(score.makespan)
        }));
        let (mut backward, finishes) = (list, ends(&decoder.starts));
        backward.sort_by_key(|&number| finishes[number as usize]);
        decoder.place(project, backward.iter().rev().copied(), Some(&releases));
        let pushed = ends(&decoder.starts);
        backward.sort_by_key(|&number| -pushed[number as usize]);
        let score = bench.evaluate(&backward);
        let print = bench.decoder.starts.iter().fold(0_u64, |print, &start| {
            (print ^ start as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23)
        });
        backward.sort_by_key(|&number| bench.decoder.starts[number as usize]);
        Member { score, list: backward, print }
    }

    pub fn step(&mut self, bench: &mut Bench) {
        if self.stale > PATIENCE * bench.project.activities.len() {
            (self.members, self.stale) = (Vec::new(), 0);
        }
        let list = match self.members.len() {
            0 if bench.best.late > 0 => bench.best_list.clone(),
            ..POPULATION => Self::stranger(bench),
            _ => self.child(bench),
        };
        let member = Self::justified(bench, list);
        self.stale =
            if self.members.iter().all(|other| member.score < other.score) { 0 } else { self.stale + 1 };
        if self.members.len() < POPULATION {
            self.members.push(member);
        } else if self.members.iter().all(|other| other.print != member.print) {
            let worst = (0..POPULATION)
                .map(|index| (index + self.stale) % POPULATION)
                .max_by_key(|&index| self.members[index].score)
                .unwrap_or(0);
            if member.score <= self.members[worst].score {
                self.members[worst] = member;
            }
        }
    }
}
