//! The Gantt chart on the board, with its time cursor.

use maud::{Markup, html};
use netloom_diagram::{Theme, svg};
use netloom_formats::table;
use netloom_model::count;
use netloom_protocol::{Effect, Move, Slot};
use netloom_reports::gantt::{self, Gantt};
use netloom_schedule::Time;
use serde::{Deserialize, Serialize};

use super::played::{PLANNING, Played};
use crate::View;
use crate::desk::{Desk, PACES};
use crate::widgets::{button, code, controls, picture, pressable, switch};

/// The chart opens on about this many cases, and draws no more than the next.
const USUAL_CASES: Time = 10;
const MOST_CASES: usize = 120;
/// Positions of the time cursor.
const STEPS: Time = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Cursor,
    Scroll,
    Zoom(bool),
    ByCase(bool),
    /// A case and a step.
    Visit(usize, usize),
    Dismiss,
    Case(usize),
    NextLate,
    /// Shows the class graph of a wait, by its date, case and step, or the chart again.
    Why(Option<(Time, (usize, usize))>),
    Plan(bool),
    Save(String),
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        super::Action::Chart(action).into()
    }
}

#[derive(Default)]
pub struct Chart {
    pub gantt: Gantt,
    pub cursor: Time,
    pub visit: Option<(usize, usize)>,
    why: Option<(Time, (usize, usize))>,
    /// When the cursor moves on by itself.
    pub automatic: Option<u64>,
    /// Whether the user has chosen the stretch of time.
    moved: bool,
}

impl Chart {
    pub fn pause(&mut self) {
        self.automatic = None;
    }

    pub fn adopt(&mut self, played: &Played) {
        let (schedule, whole) = (&played.schedule, Gantt::whole(&played.schedule));
        let longest = schedule
            .bookings
            .iter()
            .take(USUAL_CASES as usize)
            .map(|booking| schedule.ends[booking.case] - booking.arrival)
            .max()
            .unwrap_or(0);
        let span = if self.moved {
            self.span()
        } else {
            ((whole.until - whole.from) / schedule.ends.len() as Time * USUAL_CASES).max(longest)
        };
        (self.gantt.by_case, self.gantt.most, self.visit, self.why) =
            (self.gantt.by_case || whole.by_case, MOST_CASES, None, None);
        self.frame(played, if self.moved { self.gantt.from } else { whole.from }, span);
    }

    fn span(&self) -> Time {
        self.gantt.until - self.gantt.from
    }

    fn frame(&mut self, played: &Played, from: Time, span: Time) {
        let whole = Gantt::whole(&played.schedule);
        let span = span.clamp(STEPS, whole.until - whole.from);
        self.gantt.from = from.clamp(whole.from, whole.until - span);
        self.gantt.until = self.gantt.from + span;
        self.cursor = self.cursor.clamp(self.gantt.from, self.gantt.until);
    }

    fn go_to(&mut self, played: &Played, date: Time) {
        if !(self.gantt.from..=self.gantt.until).contains(&date) {
            self.frame(played, date - self.span() / 4, self.span());
        }
        self.cursor = date;
    }

    pub fn wake(&mut self, desk: &Desk, played: &Played) -> bool {
        let is_due = self.automatic.is_some_and(|time| time <= desk.host.now());
        if is_due {
            self.control(desk, played, Move::Forward);
            self.automatic =
                (played.dates.last() > Some(&self.cursor)).then(|| desk.host.now() + PACES[desk.speed]);
        }
        is_due
    }

    pub fn control(&mut self, desk: &Desk, played: &Played, step: Move) {
        let (dates, was_automatic) = (&played.dates, self.automatic.take().is_some());
        let date = match step {
            Move::Forward => dates.get(dates.partition_point(|&date| date <= self.cursor)),
            Move::Back => dates[..dates.partition_point(|&date| date < self.cursor)].last(),
            Move::Reset => dates.first(),
            Move::Automatic if !was_automatic => {
                self.automatic = Some(desk.host.now() + PACES[desk.speed] / 2);
                dates.first().filter(|_| dates.last() <= Some(&self.cursor))
            }
            _ => None,
        };
        date.inspect(|&&date| self.go_to(played, date));
    }

    pub fn perform(&mut self, desk: &mut Desk, played: &mut Played, action: Action, value: &str) {
        let (schedule, position) = (&played.schedule, value.parse::<Time>().unwrap_or(0));
        self.moved |= matches!(action, Action::Scroll | Action::Zoom(_));
        self.pause();
        match action {
            Action::Cursor => {
                let date = self.gantt.from + self.span() / STEPS * position;
                // An event close by draws the cursor to it, unless the cursor is there and being nudged away.
                let near =
                    played.dates.get(played.dates.partition_point(|&event| event < date - self.span() / 300));
                self.cursor = near
                    .copied()
                    .filter(|&event| event <= date + self.span() / 300 && event != self.cursor)
                    .unwrap_or(date);
            }
            Action::Scroll => {
                self.frame(played, Gantt::whole(schedule).from + position * (self.span() / 50), self.span())
            }
            Action::Zoom(closer) => {
                let scaled = |length: Time| if closer { length / 2 } else { length * 2 };
                self.frame(played, self.cursor - scaled(self.cursor - self.gantt.from), scaled(self.span()));
            }
            Action::ByCase(by_case) => self.gantt.by_case = by_case,
            Action::Visit(case, step)
                if let Some(entry) =
                    schedule.timetable.entries.get(case).and_then(|steps| steps.get(step)) =>
            {
                self.visit = Some((case, step));
                self.go_to(played, entry.ready);
            }
            Action::Case(case) if case < schedule.ends.len() => {
                self.go_to(played, schedule.bookings[case].arrival)
            }
            Action::NextLate => {
                let late = || {
                    (0..schedule.ends.len())
                        .filter(|&case| schedule.is_late(case))
                        .map(|case| schedule.ends[case])
                };
                late()
                    .filter(|&end| end > self.cursor)
                    .min()
                    .or(late().min())
                    .inspect(|&end| self.go_to(played, end));
            }
            Action::Why(wait) => {
                self.why = wait;
                wait.inspect(|wait| self.go_to(played, wait.0));
            }
            Action::Plan(on) => played.planning = on.then(|| desk.host.now() + 6 * PLANNING),
            Action::Save(extension) => {
                let (title, drawing) = (desk.document.title().to_owned(), || {
                    Gantt { most: usize::MAX, ..self.gantt }.scene(schedule).0
                });
                let text = if extension == "csv" {
                    table::write(&schedule.table())
                } else {
                    svg::file(&drawing(), &title, Theme::Light)
                };
                let name = format!("{title} schedule.{extension}");
                if extension == "png" {
                    desk.effects.push(Effect::Picture(name, text))
                } else {
                    desk.download(name, text.as_bytes())
                }
            }
            Action::Dismiss => self.visit = None,
            Action::Visit(..) | Action::Case(_) => {}
        }
    }

    pub fn show(&self, desk: &Desk, played: &Played, view: &mut View) {
        let (schedule, dates) = (&played.schedule, &played.dates);
        let caption = html! { "At " (schedule.date(self.cursor)) @if schedule.calendar.is_plain() { " " (schedule.calendar.unit.symbol()) } };
        view.fill(
            Slot::Controls,
            controls(
                desk,
                caption,
                dates.first() < Some(&self.cursor),
                dates.last() > Some(&self.cursor),
                self.automatic.is_some(),
            ),
        );
        view.fill(Slot::Board, match self.why.and_then(|(date, visit)| schedule.waits(date).find(|wait| wait.visit() == visit)) {
            None => self.gantt(played),
            Some(wait) => html! {
                .pane.centred data-key="classes" role="region" aria-label="Class graph" tabindex="0" {
                    .wrap.bar { (button("Back to the chart", "", Action::Why(None))) span.soft { "Each order in which the activities could start, with its dates. Green is safe, amber only with short durations, and red misses a window." } }
                    (picture(&wait.classes(|case| schedule.case_name(case)), "The class graph of the conflict"))
                }
            },
        });
    }

    fn gantt(&self, played: &Played) -> Markup {
        let (schedule, whole) = (&played.schedule, Gantt::whole(&played.schedule));
        let (scene, left_out) = Gantt { cursor: Some(self.cursor), ..self.gantt }.scene(schedule);
        let bar = |figure: &netloom_diagram::Figure| {
            let (case, step) = gantt::visit_of(figure)?;
            let visit = schedule.visits(case).find(|visit| visit.number == step)?;
            let words = format!(
                "{} of case {}, {} to {}",
                visit.work.name,
                visit.booking.name,
                schedule.date(visit.entry.start),
                schedule.date(visit.entry.end)
            );
            Some((words, Action::Visit(case, step).into()))
        };
        let (notch, beyond) = (self.span() / 50, whole.until - whole.from - self.span());
        let axis = format!(
            "--left:{:.2}%;--right:{:.2}%",
            100.0 * gantt::AXIS.0 / gantt::WIDTH,
            100.0 - 100.0 * gantt::AXIS.1 / gantt::WIDTH
        );
        html! {
            .pane.gantt data-key="gantt" role="region" aria-label="Gantt chart" tabindex="0" {
                .wrap.bar {
                    .segments role="group" aria-label="Rows" { (switch("By resource", !self.gantt.by_case, Action::ByCase(false))) (switch("By case", self.gantt.by_case, Action::ByCase(true))) }
                    button aria-label="Show more time" data-do=(code(Action::Zoom(false))) { "−" }
                    button aria-label="Show less time" data-do=(code(Action::Zoom(true))) { "+" }
                    span.soft hidden[beyond == 0] { "Scroll" }
                    input.grow type="range" aria-label="Scroll through time" title="Scroll through time" hidden[beyond == 0] min="0" max=(beyond / notch + 1) value=((self.gantt.from - whole.from) / notch) data-live data-do=(code(Action::Scroll));
                    .row.saves { @for extension in ["svg", "png", "csv"] { (button(&extension.to_uppercase(), "", Action::Save(extension.into()))) } }
                }
                .timeline style=(axis) {
                    input type="range" aria-label="Time cursor" aria-valuetext=(schedule.date(self.cursor)) min="0" max=(STEPS) value=((self.cursor - self.gantt.from) / (self.span() / STEPS)) data-live data-do=(code(Action::Cursor));
                    (pressable(&scene, "The activities in time", bar))
                }
                p.soft hidden[left_out == 0] { (count(left_out as u64, "later case")) " in this stretch are not drawn. Show less time to see them." }
            }
        }
    }
}
