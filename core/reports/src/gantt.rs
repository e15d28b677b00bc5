//! A Gantt chart of a stretch of time. Its cost follows what is in that stretch.

use std::collections::BTreeMap;

use netloom_diagram::{Figure, Ink, Paint, Part, Rect, Scene, Shape, Vector};
use netloom_schedule::{NEVER, Time, number, time};

use crate::charts::{SMALL, fitted, flush, frame, ticks};
use crate::{Schedule, Visit, percent};

pub const WIDTH: f64 = 1100.0;
/// Where the time axis begins and ends.
pub const AXIS: (f64, f64) = (140.0, 1070.0);
const FEW_DEADLINES: usize = 4;
const TOP: f64 = 22.0;
const BAR: f64 = 20.0;
const GAP: f64 = 14.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Gantt {
    pub from: Time,
    pub until: Time,
    pub by_case: bool,
    pub cursor: Option<Time>,
    /// The most cases to draw.
    pub most: usize,
}

/// The case and the step that a figure of the chart stands for.
pub fn visit_of(figure: &Figure) -> Option<(usize, usize)> {
    let (case, step) = figure.id.split_once(' ')?;
    case.parse().ok().zip(step.parse().ok())
}

struct Lane<'s> {
    name: String,
    note: String,
    height: f64,
    /// Each with its height.
    bars: Vec<(Visit<'s>, f64)>,
    case: Option<usize>,
}

impl Gantt {
    /// From the first arrival to the last end or deadline.
    pub fn whole(schedule: &Schedule) -> Self {
        let from = schedule.bookings.iter().map(|booking| booking.arrival).min().unwrap_or(0);
        let until = schedule
            .bookings
            .iter()
            .map(|booking| booking.deadline)
            .filter(|&deadline| deadline < NEVER)
            .fold(schedule.makespan(), Time::max);
        Self {
            from,
            until: until.max(from + time(1.0)),
            by_case: schedule.process.pools.is_empty(),
            cursor: None,
            most: usize::MAX,
        }
    }

    fn x(&self, date: Time) -> f64 {
        AXIS.0
            + (AXIS.1 - AXIS.0) * (date.clamp(self.from, self.until) - self.from) as f64
                / (self.until - self.from) as f64
    }

    fn lanes<'s>(&self, schedule: &'s Schedule, cases: &[usize]) -> Vec<Lane<'s>> {
        let visits = |case| {
            schedule.visits(case).filter(|visit| {
                visit.entry.end > visit.entry.start.max(self.from) && visit.entry.start < self.until
            })
        };
        if self.by_case {
            let lane = |&case: &usize| {
                let note = format!(
                    "{} {}",
                    if schedule.is_late(case) { "late, at" } else { "ends at" },
                    schedule.date(schedule.ends[case])
                );
                Lane {
                    name: format!("Case {}", schedule.case_name(case)),
                    note,
                    height: BAR,
                    bars: visits(case).map(|visit| (visit, BAR)).collect(),
                    case: Some(case),
                }
            };
            return cases.iter().map(lane).collect();
        }
        let (pools, mut held) = (&schedule.process.pools, vec![Vec::new(); schedule.process.pools.len()]);
        for visit in cases.iter().flat_map(|&case| visits(case)) {
            visit.work.demands.iter().for_each(|&(pool, amount)| {
                held[pool].push((visit, amount as f64 / pools[pool].capacity as f64))
            });
        }
        let lane = |(number, held): (usize, Vec<(Visit<'s>, f64)>)| {
            let (pool, users) = (
                &pools[number],
                schedule.process.works.iter().filter(|work| work.longest > 0).flat_map(|work| &work.demands),
            );
            let least = users.filter(|demand| demand.0 == number).map(|demand| demand.1).min()?;
            let height = (BAR * pool.capacity as f64 / least as f64).clamp(28.0, 110.0);
            let busy = held
                .iter()
                .map(|(visit, share)| share * (self.x(visit.entry.end) - self.x(visit.entry.start)))
                .fold(0.0, |sum, part| sum + part)
                / (AXIS.1 - AXIS.0);
            let bars = held.into_iter().map(|(visit, share)| (visit, share * height)).collect();
            Some(Lane {
                name: format!("{} ({})", pool.name, pool.amount(pool.capacity)),
                note: format!("{} in use", percent(busy)),
                height,
                bars,
                case: None,
            })
        };
        held.into_iter().enumerate().filter_map(lane).collect()
    }

    /// The chart, and how many of the stretch's cases it leaves out.
    pub fn scene(&self, schedule: &Schedule) -> (Scene, usize) {
        let mut cases: Vec<_> = schedule.during(self.from, self.until).collect();
        let left_out = cases.len().saturating_sub(self.most);
        cases.truncate(self.most);
        let prefix = shared_prefix(schedule);
        let waits = schedule.waits(self.from).take_while(|wait| wait.date() <= self.until);
        let mut held = BTreeMap::new();
        waits.for_each(|wait| _ = held.entry(wait.visit()).or_insert(wait.date()));
        let (mut bands, mut bars, mut above, mut top) = (Vec::new(), Vec::new(), Vec::new(), TOP + GAP);
        for mut lane in self.lanes(schedule, &cases) {
            lane.bars.sort_by(|a, b| a.0.entry.start.cmp(&b.0.entry.start).then(b.1.total_cmp(&a.1)));
            let offsets = stack(&lane.bars);
            let bottom = top
                + lane
                    .bars
                    .iter()
                    .zip(&offsets)
                    .map(|(bar, offset)| offset + bar.1)
                    .fold(lane.height, f64::max);
            let frame_of = |(&(visit, height), offset): (&(Visit, f64), f64)| {
                frame(
                    self.x(visit.entry.start),
                    bottom - offset - height,
                    self.x(visit.entry.end),
                    bottom - offset,
                )
            };
            let frames: Vec<_> = lane.bars.iter().zip(offsets).map(frame_of).collect();
            let mut taken = frames.clone();
            for (&(visit, _), &own) in lane.bars.iter().zip(&frames) {
                let mut shapes = self.bar(schedule, visit, own, prefix);
                let since = held.get(&(visit.booking.case, visit.number));
                shapes.extend(since.into_iter().flat_map(|&since| {
                    self.wait(since, own, &mut taken, Ink::of(schedule.tone(visit.booking.case)).0)
                }));
                bars.push(Figure {
                    part: Part::Arc(bars.len()),
                    id: format!("{} {}", visit.booking.case, visit.number),
                    shapes,
                });
            }
            bands.push(Shape::Box(frame(AXIS.0, top, AXIS.1, bottom), 0.0, Paint::fill(Ink::Paper)));
            for (words, lift, size, ink) in
                [(&lane.name, 7.0, 12.0, Ink::Text), (&lane.note, -7.0, SMALL, Ink::Soft)]
            {
                bands.extend(
                    fitted(words, AXIS.0 - 8.0, size)
                        .map(|words| flush(Vector::new(2.0, top.midpoint(bottom) - lift), words, size, ink)),
                );
            }
            above.extend(lane.case.and_then(|case| self.deadline(schedule, case, top - 4.0, bottom + 4.0)));
            top = bottom + GAP;
        }
        for date in ticks(
            number(self.from),
            number(self.until),
            if schedule.calendar.has_dates() { 7.0 } else { 15.0 },
        )
        .map(time)
        {
            bands.push(Shape::line(
                Vector::new(self.x(date), TOP),
                Vector::new(self.x(date), top),
                Paint::stroke(Ink::Line, 1.0),
            ));
            let half = netloom_diagram::text::width(&schedule.date(date)) / 2.0;
            bands.push(Shape::text(
                Vector::new(self.x(date).min(WIDTH - half), TOP - 10.0),
                schedule.date(date),
                SMALL,
                Ink::Soft,
            ));
        }
        let mut free = 0.0;
        for (_, case) in netloom_model::sorted(
            cases
                .iter()
                .filter(|_| !self.by_case && cases.len() <= 24)
                .map(|&case| (schedule.bookings[case].deadline, case)),
        ) {
            let (Some(line), x) =
                (self.deadline(schedule, case, TOP, top), self.x(schedule.bookings[case].deadline))
            else {
                continue;
            };
            let words = fitted(&format!("{} due", &schedule.case_name(case)[prefix..]), 58.0, SMALL)
                .filter(|_| x > free)
                .inspect(|_| free = x + 60.0);
            // Many lines would strike through the bars' names.
            if cases.len() > FEW_DEADLINES { &mut bands } else { &mut above }.push(line);
            above.extend(words.map(|words| {
                Shape::text(Vector::new(x, top + 9.0), words, SMALL, Ink::of(schedule.tone(case)).0)
            }));
        }
        let cursor = self
            .cursor
            .filter(|cursor| (self.from..=self.until).contains(cursor))
            .map(|cursor| self.x(cursor));
        above.extend(cursor.map(|x| {
            Shape::line(Vector::new(x, TOP - 3.0), Vector::new(x, top), Paint::stroke(Ink::Text, 1.5))
        }));
        bars.insert(0, Figure { part: Part::Overview(0), id: String::new(), shapes: bands });
        let mut scene = Scene { bounds: frame(0.0, 0.0, WIDTH, top + 20.0), figures: bars };
        scene.overlay(above);
        (scene, left_out)
    }

    fn deadline(&self, schedule: &Schedule, case: usize, top: f64, bottom: f64) -> Option<Shape> {
        let x = Some(schedule.bookings[case].deadline)
            .filter(|date| (self.from..=self.until).contains(date))
            .map(|date| self.x(date))?;
        Some(Shape::line(
            Vector::new(x, top),
            Vector::new(x, bottom),
            Paint::stroke(Ink::of(schedule.tone(case)).0, 1.3).dashed(),
        ))
    }

    fn bar(&self, schedule: &Schedule, visit: Visit, own: Rect, prefix: usize) -> Vec<Shape> {
        let (case, Rect { min, max }) = (visit.booking.case, own);
        let bar =
            frame(min.x + 0.4, min.y + 0.4, (max.x - 0.4).max(min.x + 1.0), (max.y - 0.4).max(min.y + 1.0));
        let mut shapes = vec![Shape::Box(bar, 3.0, Paint::fill(Ink::of(schedule.tone(case)).0))];
        let name =
            format!("{}{}", if schedule.is_late(case) { "!" } else { "" }, &visit.booking.name[prefix..]);
        let words = match (self.by_case, own.size().x > 44.0) {
            (true, _) => visit.work.name.clone(),
            (_, true) => format!("{name} {}", visit.work.name),
            _ => name,
        };
        let words = fitted(&words, own.size().x - 2.0, SMALL).filter(|_| own.size().y >= 12.0);
        shapes.extend(words.map(|words| Shape::text(bar.centre(), words, SMALL, Ink::Panel)));
        if let Some(latest) = visit.latest().filter(|&latest| self.by_case && latest >= visit.entry.ready) {
            let [from, until] =
                [visit.entry.ready, latest].map(|date| Vector::new(self.x(date), max.y - 1.5));
            shapes.push(Shape::line(from, until, Paint::stroke(Ink::Text, 1.5)));
        }
        shapes
    }

    /// A line from the date at which the player held a bar back, with words where nothing has `taken` their room.
    fn wait(
        &self,
        since: Time,
        bar: Rect,
        taken: &mut Vec<Rect>,
        ink: Ink,
    ) -> impl Iterator<Item = Shape> + use<> {
        let [from, until] = [self.x(since), bar.min.x].map(|x| Vector::new(x, bar.min.y + 2.0));
        let words = Rect::around(from.towards(until, 0.5) - Vector::new(0.0, 8.0), Vector::new(96.0, 11.0));
        let is_clear = until.x - from.x > words.size().x && taken.iter().all(|other| !other.meets(words));
        taken.extend(is_clear.then_some(words));
        let words = is_clear.then(|| Shape::text(words.centre(), "waits on purpose", SMALL, ink));
        [Shape::line(from, until, Paint::stroke(ink, 1.3).dashed())].into_iter().chain(words)
    }
}

/// The length of what all cases' names have before their numbers, such as "INV-". A bar has no room for that.
fn shared_prefix(schedule: &Schedule) -> usize {
    let prefix = schedule.case_name(0).trim_end_matches(|letter: char| letter.is_ascii_digit());
    let has_it = |booking: &netloom_schedule::Booking| {
        booking
            .name
            .strip_prefix(prefix)
            .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()))
    };
    if schedule.bookings.iter().all(has_it) { prefix.len() } else { 0 }
}

/// For bars in the order of their starts, the lowest height at which each covers no other.
fn stack(bars: &[(Visit, f64)]) -> Vec<f64> {
    let mut running = Vec::<(f64, f64, Time)>::new();
    let place = |&(visit, height): &(Visit, f64)| {
        running.retain(|other| other.2 > visit.entry.start);
        let mut offset = 0.0;
        let below = running
            .iter()
            .take_while(|other| other.0 < offset + height - 0.001 && (offset = other.1, true).1)
            .count();
        running.insert(below, (offset, offset + height, visit.entry.end));
        offset
    };
    bars.iter().map(place).collect()
}
