//! The markings of a complete space from which some goal can be reached.
//!
//! Transitions are fired backwards, so no edge is ever stored.

use super::rules::{Direction, Rules};
use super::{BATCH_WORDS, Space, by_width};

pub struct Backward {
    rules: Rules,
    /// For each marking, whether it is known to reach a goal.
    pub reaches: Vec<bool>,
    queue: std::collections::VecDeque<u32>,
    unreached: usize,
}

impl Backward {
    pub fn new(space: &Space, is_goal: impl Fn(u32) -> bool) -> Self {
        let reaches: Vec<bool> = (0..space.size()).map(is_goal).collect();
        let queue: std::collections::VecDeque<u32> =
            (0..space.size()).filter(|&number| reaches[number as usize]).collect();
        let unreached = reaches.len() - queue.len();
        Self { rules: Rules::new(&space.net, &space.packing, Direction::Backward), reaches, queue, unreached }
    }

    pub fn is_over(&self) -> bool {
        self.queue.is_empty() || self.unreached == 0
    }

    /// Handles one batch, and returns the work done.
    pub fn grow(&mut self, space: &mut Space) -> u64 {
        by_width!(space.packing.words(), self.expand_batch(space))
    }

    fn expand_batch<const WORDS: usize>(&mut self, space: &mut Space) -> u64 {
        let width = if WORDS == 0 { space.packing.words() } else { WORDS };
        let Space { batch, store, .. } = space;
        batch.truncate(0, width);
        while batch.words.len() < BATCH_WORDS * width.min(4)
            && let Some(number) = self.queue.pop_front()
        {
            // A neighbour that does not fit the packing is not in the space.
            self.rules.expand(store.get_sized(number, width), number, batch);
        }
        store.warm(&batch.words, width);
        for (position, marking) in batch.words.chunks_exact(width).enumerate() {
            if let Ok(number) = store.find(position, marking)
                && !std::mem::replace(&mut self.reaches[number as usize], true)
            {
                self.queue.push_back(number);
                self.unreached -= 1;
            }
        }
        (batch.words.len() + width) as u64
    }
}
