//! Branch and bound over every list whose starts never fall. Some best schedule has such a list, so if this comes to
//! its end, the best that was found is the best there is.

use super::project::Decoder;
use super::{Bench, Project};
use crate::Time;

/// Beyond this many activities it would never end, and each step would take long.
const MOST_ACTIVITIES: usize = 64;

pub struct Exhaustion {
    /// The beginnings of lists that are still to be looked at. `None` if it is not tried.
    open: Option<Vec<Vec<u32>>>,
    decoder: Decoder,
}

impl Exhaustion {
    pub fn new(project: &Project) -> Self {
        let fixed =
            (0..project.activities.len() as u32).filter(|&number| project.activities[number as usize].fixed);
        Self {
            open: (project.activities.len() <= MOST_ACTIVITIES).then(|| vec![fixed.collect()]),
            decoder: Decoder::new(project),
        }
    }

    /// Returns whether it has looked at everything.
    pub fn step(&mut self, bench: &mut Bench) -> bool {
        bench.decoder.placed += bench.project.activities.len() as u64;
        let Some(open) = &mut self.open else { return false };
        let Some(list) = open.pop() else { return true };
        let (project, decoder) = (&bench.project, &mut self.decoder);
        if list.len() == project.activities.len() {
            bench.evaluate(&list);
            return false;
        }
        decoder.place(project, list.iter().copied(), None);
        let (listed, last) = (
            list.iter().fold(0_u64, |set, number| set | 1 << number),
            list.last().filter(|&&last| !project.activities[last as usize].fixed),
        );
        let rank = |decoder: &Decoder, number: u32| {
            (decoder.starts[number as usize], project.activities[number as usize].duration > 0, number)
        };
        let (floor, mut next) = (last.map_or(Time::MIN, |&last| decoder.starts[last as usize]), Vec::new());
        for (number, activity) in
            project.activities.iter().enumerate().filter(|pair| listed >> pair.0 & 1 == 0)
        {
            let ready = decoder.ready(project, activity);
            decoder.starts[number] = decoder.first_fit(activity, ready);
            if activity.before.iter().all(|earlier| listed >> earlier & 1 == 1)
                && last.is_none_or(|&last| rank(decoder, last) < rank(decoder, number as u32))
            {
                next.push(rank(decoder, number as u32));
            }
            decoder.starts[number] = decoder.first_fit(activity, ready.max(floor));
        }
        if project.score(&decoder.starts) < bench.best {
            next.sort_unstable();
            open.extend(next.into_iter().rev().map(|(.., number)| [&list[..], &[number]].concat()));
        }
        false
    }
}
