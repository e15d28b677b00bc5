//! The set of packed markings, numbered in the order of their arrival.
//!
//! A search spends its time waiting for this table's memory. A general hash table takes its cache misses one
//! at a time; this one is asked about a batch, and overlaps them.

use super::Limit;

const EMPTY: u32 = u32::MAX;
/// The last number must leave `EMPTY` unused and a bit for the tag.
const MOST_MARKINGS: usize = 1 << 30;

pub struct Store {
    width: usize,
    words: Vec<u64>,
    /// For each marking, the one that it was first reached from. The first is its own parent.
    pub parents: Vec<u32>,
    /// Open addressing. A slot holds a number, and above it as many bits of the hash as fit.
    slots: Vec<u32>,
    hashes: Vec<u32>,
}

#[inline(always)]
fn hash(marking: &[u64]) -> u32 {
    let mixed = marking.iter().fold(0, |hash: u64, &word| {
        let product = (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        product ^ (product >> 32)
    });
    (mixed.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32
}

impl Store {
    pub fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), parents: Vec::new(), slots: Vec::new(), hashes: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    pub fn get(&self, number: u32) -> &[u64] {
        self.get_sized(number, self.width)
    }

    /// `width` is the store's own. Callers that know it at compile time get unrolled code.
    #[inline(always)]
    pub fn get_sized(&self, number: u32, width: usize) -> &[u64] {
        &self.words[number as usize * width..][..width]
    }

    /// The bytes held for `markings` of `width` words, with the lists of numbers that searches keep beside them.
    fn bytes(markings: usize, width: usize) -> u64 {
        markings as u64 * (8 * width as u64 + 4 + 5) + 4 * Self::slots_for(markings) as u64
    }

    fn slots_for(markings: usize) -> usize {
        (markings + markings / 2).next_power_of_two().max(64)
    }

    /// Makes room for `more` markings, within `budget` bytes in all.
    pub fn reserve(&mut self, more: usize, budget: u64) -> Result<(), Limit> {
        let needed = self.len() + more;
        if needed > self.parents.capacity() || needed * self.width > self.words.capacity() {
            let fits =
                |markings: &usize| *markings < MOST_MARKINGS && Self::bytes(*markings, self.width) <= budget;
            let room = [needed * 2, needed + needed / 4, needed + needed / 16]
                .into_iter()
                .find(fits)
                .ok_or(Limit::Memory)?;
            self.words.try_reserve_exact((room - self.len()) * self.width).map_err(|_| Limit::Memory)?;
            self.parents.try_reserve_exact(room - self.len()).map_err(|_| Limit::Memory)?;
        }
        if Self::slots_for(needed) > self.slots.len() { self.index(Self::slots_for(needed)) } else { Ok(()) }
    }

    /// Rewrites every marking with another width.
    pub fn repack(
        &mut self,
        width: usize,
        budget: u64,
        convert: impl Fn(&[u64], &mut [u64]),
    ) -> Result<(), Limit> {
        let mut words = Vec::new();
        let both = Self::bytes(self.len(), width + self.width);
        if both > budget || words.try_reserve_exact(self.len() * width).is_err() {
            return Err(Limit::Memory);
        }
        words.resize(self.len() * width, 0);
        self.words
            .chunks_exact(self.width)
            .zip(words.chunks_exact_mut(width))
            .for_each(|(old, new)| convert(old, new));
        (self.words, self.width) = (words, width);
        self.index(self.slots.len())
    }

    fn index(&mut self, size: usize) -> Result<(), Limit> {
        self.slots.clear();
        self.slots.try_reserve_exact(size).map_err(|_| Limit::Memory)?;
        self.slots.resize(size, EMPTY);
        let mask = size as u32 - 1;
        let words = std::mem::take(&mut self.words);
        let mut number = 0;
        for batch in words.chunks(256 * self.width) {
            self.warm(batch, self.width);
            for &hash in &self.hashes {
                let mut slot = hash & mask;
                while self.slots[slot as usize] != EMPTY {
                    slot = (slot + 1) & mask;
                }
                self.slots[slot as usize] = hash & !mask | number;
                number += 1;
            }
        }
        self.words = words;
        Ok(())
    }

    /// Hashes a batch and loads its slots into the cache. The loads do not depend on each other.
    #[inline(always)]
    pub fn warm(&mut self, batch: &[u64], width: usize) {
        self.hashes.clear();
        self.hashes.extend(batch.chunks_exact(width).map(hash));
        let mask = self.slots.len() - 1;
        std::hint::black_box(self.hashes.iter().fold(0, |sum, &hash| sum ^ self.slots[hash as usize & mask]));
    }

    /// The number of the marking at `position` in the warmed batch, or else the slot where it belongs.
    #[inline(always)]
    pub fn find(&self, position: usize, marking: &[u64]) -> Result<u32, u32> {
        let (hash, mask) = (self.hashes[position], self.slots.len() as u32 - 1);
        let mut slot = hash & mask;
        loop {
            let entry = self.slots[slot as usize];
            if entry == EMPTY {
                return Err(slot);
            }
            if (entry ^ hash) & !mask == 0 && self.get_sized(entry & mask, marking.len()) == marking {
                return Ok(entry & mask);
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Adds the marking at `position` in the warmed batch, and says whether it is new. Room must be reserved.
    #[inline(always)]
    pub fn insert(&mut self, position: usize, marking: &[u64], parent: u32) -> bool {
        let Err(slot) = self.find(position, marking) else { return false };
        self.slots[slot as usize] =
            self.hashes[position] & !(self.slots.len() as u32 - 1) | self.len() as u32;
        self.words.extend_from_slice(marking);
        self.parents.push(parent);
        true
    }
}
