//! The four routing patterns, inserted anew or wrapped around a block.

use netloom_model::{Join, Node, Point, Split};

use super::pen::{Pen, ROW, STEP, offset};
use super::region::Region;
use super::{Made, selecting};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Sequence,
    Choice,
    Parallel,
    Iteration,
}

impl Pen<'_> {
    pub fn insert_pattern(&mut self, pattern: Pattern, at: Point, on: Option<usize>) -> Made {
        let is_first = self.workflow.node_count() == 0;
        let y = if on.is_some() { at.1 } else { self.free_row(at.0 - 3 * STEP, at.0 + 5 * STEP, at.1) };
        let task = self.add_task(Point(at.0, y));
        match on {
            Some(arc) => self.splice(task, arc)?,
            None => self.give_ends(task, is_first.into()),
        }
        self.wrap(&[task], pattern)
    }

    /// Puts a task before the block and one after it, and between those two whatever the pattern asks for.
    pub fn wrap(&mut self, selected: &[Node], pattern: Pattern) -> Made {
        let region = Region::around(self.workflow, selected)?;
        // A block's own join or split must stay apart from the loop's, so it gets a plain task to sit on.
        let is_busy = |side: usize| region.place(&region.borders[side]).is_none();
        if pattern == Pattern::Iteration && (is_busy(0) || is_busy(1)) {
            let block = region.nodes.iter().copied().collect::<Vec<_>>();
            self.wrap(&block, Pattern::Sequence)?;
            return self.wrap(&block, pattern);
        }
        let bounds = region.bounds(self);
        let (left, right) = (bounds.min.x as i32, bounds.max.x as i32);
        self.make_room(right + STEP / 2, 2 * STEP);
        self.make_room(left - STEP / 2, 2 * STEP);
        let (right, [entry, exit]) = (right + 2 * STEP, [0, 1].map(|side| self.at(region.gate(side)).1));
        let level = |side: usize, fallback| {
            region
                .place(&region.borders[side])
                .filter(|_| region.borders[side].len() > 1)
                .map_or(fallback, |place| self.at(place).1)
        };
        let (entry, exit) = (level(0, entry), level(1, exit));
        let [head, tail] = [offset(Point(left, entry), 0, 0), offset(Point(right, exit), 2 * STEP, 0)]
            .map(|at| self.add_task(at));
        let [start, end] = region.detach(
            self,
            [head, tail],
            [offset(Point(left, entry), STEP, 0), offset(Point(right, exit), STEP, 0)],
        );
        self.chain(&[head, start]);
        self.chain(&[end, tail]);
        let (middle, mut made) = ((left + 2 * STEP).midpoint(right), vec![head, tail]);
        match pattern {
            Pattern::Sequence => {}
            Pattern::Iteration => {
                let back = self.add_place(offset(Point(middle, bounds.min.y as i32), 0, -ROW));
                self.chain(&[tail, back, head]);
                let arcs = self.workflow.arcs.len();
                for (arc, task) in [(arcs - 2, tail), (arcs - 1, head)] {
                    self.workflow.arcs[arc].bends = vec![Point(self.at(task).0, self.at(back).1)];
                }
                (self.task(head).join, self.task(tail).split) = (Join::Xor, Split::Xor);
            }
            Pattern::Choice | Pattern::Parallel => {
                // Below the block, unless only the row above it is free.
                let [below, above] = [bounds.max.y as i32 + ROW, bounds.min.y as i32 - ROW];
                let free = |y| self.free_row(left + STEP, right + STEP, y);
                let y = if free(below) != below && free(above) == above { above } else { free(below) };
                let [first, last] =
                    [left + STEP, right + STEP].map(|x| self.add_place(offset(Point(x, y), 0, 0)));
                let other = self.add_task(offset(Point(middle, y), 0, 0));
                self.chain(&[head, first, other, last, tail]);
                (self.task(head).split, self.task(tail).join) = if pattern == Pattern::Choice {
                    (Split::Xor, Join::Xor)
                } else {
                    (Split::And, Join::And)
                };
                made.push(other);
            }
        }
        selecting(
            made.into_iter().chain(region.nodes.iter().copied().filter(|node| matches!(node, Node::Task(_)))),
        )
    }
}
