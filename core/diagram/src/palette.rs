//! The colours of a drawing, by what they mean.

use crate::Tone;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    Paper,
    Panel,
    Line,
    Text,
    Soft,
    Accent,
    AccentWash,
    Good,
    GoodWash,
    Bad,
    BadWash,
    Warn,
    WarnWash,
    Role1,
    Role2,
    Role3,
    Role4,
    Role5,
    Role6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

/// Each ink with its CSS variable, and its light and dark colours. A test holds the style sheet to this.
const INKS: [(Ink, &str, u32, u32); 19] = [
    (Ink::Paper, "paper", 0xfbfaf7, 0x15171d),
    (Ink::Panel, "panel", 0xffffff, 0x1c1f27),
    (Ink::Line, "line", 0xe4e1da, 0x2e323d),
    (Ink::Text, "ink", 0x1f2430, 0xe8eaf0),
    (Ink::Soft, "soft", 0x5e6574, 0x9aa1b1),
    (Ink::Accent, "accent", 0x3d4fd6, 0x97a3ff),
    (Ink::AccentWash, "wash", 0xeef0fd, 0x272c4a),
    (Ink::Good, "good", 0x14794b, 0x62d39b),
    (Ink::GoodWash, "good-wash", 0xe5f5ec, 0x173226),
    (Ink::Bad, "bad", 0xc2321f, 0xff8d7d),
    (Ink::BadWash, "bad-wash", 0xfdecea, 0x3b201d),
    (Ink::Warn, "warn", 0x975000, 0xf0ac5c),
    (Ink::WarnWash, "warn-wash", 0xfdf1de, 0x3a2c15),
    (Ink::Role1, "role-1", 0xe3ecfb, 0x22324f),
    (Ink::Role2, "role-2", 0xfdeed6, 0x463419),
    (Ink::Role3, "role-3", 0xe2f3e8, 0x1d3a2a),
    (Ink::Role4, "role-4", 0xf3e6f7, 0x3b2743),
    (Ink::Role5, "role-5", 0xeceae4, 0x30333b),
    (Ink::Role6, "role-6", 0xdcf2f4, 0x1a3a3f),
];

impl Ink {
    pub const ROLES: [Self; 6] =
        [Self::Role1, Self::Role2, Self::Role3, Self::Role4, Self::Role5, Self::Role6];

    /// A tone's ink, and the pale one that goes behind it.
    pub fn of(tone: Tone) -> (Self, Self) {
        match tone {
            Tone::Active => (Self::Accent, Self::AccentWash),
            Tone::Good => (Self::Good, Self::GoodWash),
            Tone::Warn => (Self::Warn, Self::WarnWash),
            Tone::Bad => (Self::Bad, Self::BadWash),
            Tone::Faded => (Self::Soft, Self::Paper),
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        INKS.iter().map(|entry| entry.0)
    }

    pub fn name(self) -> &'static str {
        INKS[self as usize].1
    }

    pub fn rgb(self, theme: Theme) -> u32 {
        let (_, _, light, dark) = INKS[self as usize];
        if theme == Theme::Light { light } else { dark }
    }
}
