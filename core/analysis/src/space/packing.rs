//! Markings as a few machine words: each place is a bit field just wide enough for the tokens seen so far.

use netloom_net::{Marking, Net, PlaceId};

/// The top bit of a word stays free, so that the last field too has a bit to borrow from or carry into.
const USABLE_BITS: u32 = 63;

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub width: u32,
}

impl Field {
    pub fn mask(self) -> u64 {
        ((1 << self.width) - 1) << self.shift
    }

    pub fn get(self, words: &[u64]) -> u64 {
        (words[self.word] & self.mask()) >> self.shift
    }
}

#[derive(Clone, Debug)]
pub struct Packing {
    fields: Vec<Field>,
    /// For each word, the bit just above each of its fields.
    pub borders: Vec<u64>,
    /// The place that owns each bit, 64 to a word.
    owners: Vec<PlaceId>,
}

pub fn bits_for(tokens: u64) -> u32 {
    u64::BITS - tokens.leading_zeros()
}

impl Packing {
    /// The narrowest packing that holds `start` and every arc's weight.
    pub fn new(net: &Net, start: &Marking) -> Self {
        let mut widths: Vec<u32> = start.0.iter().map(|&tokens| bits_for(tokens.into()).max(1)).collect();
        for (_, transition) in net.transitions() {
            for (place, tokens) in transition.needs().chain(transition.leaves()) {
                widths[place.index()] = widths[place.index()].max(bits_for(tokens));
            }
        }
        Self::with_widths(widths)
    }

    pub fn with_widths(widths: impl IntoIterator<Item = u32>) -> Self {
        let mut packing = Self { fields: Vec::new(), borders: vec![0], owners: Vec::new() };
        let (mut word, mut shift) = (0, 0);
        for (place, width) in (0..).map(PlaceId).zip(widths) {
            if shift + width > USABLE_BITS {
                (word, shift) = (word + 1, 0);
                packing.borders.push(0);
                packing.owners.resize(64 * word, place);
            }
            packing.fields.push(Field { word, shift, width });
            shift += width;
            packing.borders[word] |= 1 << shift;
            packing.owners.resize(64 * word + shift as usize, place);
        }
        packing
    }

    pub fn words(&self) -> usize {
        self.borders.len()
    }

    pub fn field(&self, place: PlaceId) -> Field {
        self.fields[place.index()]
    }

    pub fn widths(&self) -> impl Iterator<Item = u32> {
        self.fields.iter().map(|field| field.width)
    }

    /// The marked places with their tokens, in time linear in their number and the words.
    pub fn marked(&self, words: &[u64]) -> impl Iterator<Item = (PlaceId, u64)> {
        words.iter().enumerate().flat_map(move |(word, &all)| {
            let mut left = all;
            std::iter::from_fn(move || {
                let place = self.owners[64 * word + std::num::NonZero::new(left)?.trailing_zeros() as usize];
                left &= !self.field(place).mask();
                Some((place, self.field(place).get(words)))
            })
        })
    }

    /// Writes places that fit their fields into words that are zero.
    pub fn pack(&self, marked: impl Iterator<Item = (PlaceId, u64)>, words: &mut [u64]) {
        for (place, tokens) in marked {
            let field = self.field(place);
            words[field.word] |= tokens << field.shift;
        }
    }

    pub fn unpack(&self, words: &[u64]) -> Marking {
        Marking(self.fields.iter().map(|field| field.get(words) as u32).collect())
    }

    /// Whether every place holds at least as much in `larger`.
    pub fn covers(&self, larger: &[u64], smaller: &[u64]) -> bool {
        (larger.iter().zip(smaller).zip(&self.borders))
            .all(|((&large, &small), &borders)| (large ^ small ^ large.wrapping_sub(small)) & borders == 0)
    }
}
