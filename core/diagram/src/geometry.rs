//! Points and rectangles, with y growing downwards.

use std::ops::{Add, Mul, Sub};

use netloom_model::{Point, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction with length 1. No direction counts as rightwards.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length < 1e-9 { Self::new(1.0, 0.0) } else { self * (1.0 / length) }
    }

    /// A quarter turn clockwise on the screen.
    pub fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    pub fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let along = to - from;
        let share = ((self - from).dot(along) / along.dot(along).max(1e-9)).clamp(0.0, 1.0);
        (self - from.towards(to, share)).length()
    }

    /// The nearest position that a document can hold.
    pub fn rounded(self) -> Point {
        let whole = |value: f64| (value.round() as i32).clamp(-limits::COORDINATE, limits::COORDINATE);
        Point(whole(self.x), whole(self.y))
    }
}

impl From<Point> for Vector {
    fn from(Point(x, y): Point) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vector,
    pub max: Vector,
}

// Coordinates are never NaN, and these compile to one instruction where `f64::min` does not.
fn least(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

fn most(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl Rect {
    pub fn around(centre: Vector, size: Vector) -> Self {
        Self { min: centre - size * 0.5, max: centre + size * 0.5 }
    }

    pub fn square(centre: Vector, half: f64) -> Self {
        Self::around(centre, Vector::new(2.0 * half, 2.0 * half))
    }

    pub fn between(a: Vector, b: Vector) -> Self {
        Self { min: a, max: a }.union(Self { min: b, max: b })
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vector::new(least(self.min.x, other.min.x), least(self.min.y, other.min.y)),
            max: Vector::new(most(self.max.x, other.max.x), most(self.max.y, other.max.y)),
        }
    }

    pub fn size(self) -> Vector {
        self.max - self.min
    }

    pub fn centre(self) -> Vector {
        self.min.towards(self.max, 0.5)
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - Vector::new(margin, margin), max: self.max + Vector::new(margin, margin) }
    }

    pub fn contains(self, point: Vector) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub fn meets_segment(self, from: Vector, to: Vector) -> bool {
        let (normal, half) = ((to - from).turned(), self.size() * 0.5);
        let reach = half.x * normal.x.abs() + half.y * normal.y.abs();
        self.meets(Self::between(from, to)) && (self.centre() - from).dot(normal).abs() <= reach
    }
}
