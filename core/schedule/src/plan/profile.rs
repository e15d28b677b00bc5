//! How much of one resource is free over time.

use crate::Time;

/// From one date until the next.
#[derive(Clone, Copy)]
struct Stretch {
    from: Time,
    free: Time,
    /// At the instant `from`, after releases and before starts, and the most that a timeless activity needs then.
    free_at: Time,
    needed_at: Time,
}

#[derive(Clone)]
pub struct Profile {
    capacity: Time,
    stretches: Vec<Stretch>,
}

impl Profile {
    pub fn new(capacity: Time) -> Self {
        let mut profile = Self { capacity, stretches: Vec::new() };
        profile.clear();
        profile
    }

    pub fn clear(&mut self) {
        self.stretches.clear();
        self.stretches.push(Stretch {
            from: Time::MIN,
            free: self.capacity,
            free_at: self.capacity,
            needed_at: 0,
        });
    }

    /// Lists place activities roughly in order of time, so what is wanted lies near the end.
    fn at(&self, date: Time) -> usize {
        self.stretches.iter().rposition(|stretch| stretch.from <= date).unwrap_or(0)
    }

    pub fn first_fit(&self, mut date: Time, duration: Time, amount: Time) -> Time {
        let first = self.at(date);
        if duration == 0 {
            let own = &self.stretches[first];
            let later = || {
                self.stretches[first + 1..]
                    .iter()
                    .find(|stretch| stretch.free_at >= amount)
                    .map_or(date, |stretch| stretch.from)
            };
            return if (if own.from == date { own.free_at } else { own.free }) >= amount {
                date
            } else {
                later()
            };
        }
        let mut blocked = self.stretches[first].free < amount;
        for stretch in &self.stretches[first + 1..] {
            if !blocked && stretch.from >= date + duration {
                break;
            } else if blocked || stretch.free_at - stretch.needed_at < amount {
                date = stretch.from;
            }
            blocked = stretch.free < amount;
        }
        date
    }

    /// The stretch that begins at a date, which is made if need be.
    fn split(&mut self, date: Time) -> usize {
        let index = self.at(date);
        let Stretch { from, free, .. } = self.stretches[index];
        if from < date {
            self.stretches.insert(index + 1, Stretch { from: date, free, free_at: free, needed_at: 0 });
        }
        index + usize::from(from < date)
    }

    pub fn take(&mut self, start: Time, duration: Time, amount: Time) {
        let first = self.split(start);
        if duration == 0 {
            self.stretches[first].needed_at = self.stretches[first].needed_at.max(amount);
            return;
        }
        let last = self.split(start + duration);
        self.stretches[first].free -= amount;
        for stretch in &mut self.stretches[first + 1..last] {
            (stretch.free, stretch.free_at) = (stretch.free - amount, stretch.free_at - amount);
        }
    }
}
