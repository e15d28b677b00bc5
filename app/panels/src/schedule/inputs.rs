//! What is to be scheduled: the deadline, the resources and the cases.

use maud::{Markup, html};
use netloom_formats::table::{Calendar, cases, parse_length};
use netloom_model::{Amount, Arrivals, Capacity, Case, Document, Problem, Resource, TimeUnit, count};
use netloom_protocol::{Effect, Mode};
use serde::{Deserialize, Serialize};

use crate::desk::Desk;
use crate::widgets::{area, button, cell, code, field, input, optional, select, whole};

const PAGE: usize = 20;
const PASTED: &str = "case list";
const COLUMNS: [&str; 4] = ["Name", "Arrival", "Deadline", "Route"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Deadline,
    Unit,
    Capacity(usize),
    AddResource,
    /// A case and a column.
    Cell(usize, usize),
    AddCase,
    RemoveCase(usize),
    Page(usize),
    Paste,
    Open,
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        super::Action::Input(action).into()
    }
}

#[derive(Default)]
pub struct Inputs {
    page: usize,
}

/// Replaces the document's cases, as one step of undo.
pub fn take_list(desk: &mut Desk, text: &str) -> Result<(), Problem> {
    let (mut notes, is_simulating) = (Vec::new(), desk.situation.mode == Mode::Simulate);
    desk.edit(false, |document, _| {
        notes = cases::read(text, document)?;
        if is_simulating {
            document.study.arrivals = Arrivals::Listed;
        }
        Ok(())
    })?;
    notes.insert(0, format!("The document now has {}.", count(desk.document.cases.len() as u64, "case")));
    desk.tell(notes.join(" "));
    Ok(())
}

pub fn deadline(document: &Document) -> Markup {
    input(
        "Deadline",
        &optional(document.deadline),
        &format!("{} after arrival", document.time_unit.symbol()),
        Action::Deadline,
    )
}

fn change(document: &mut Document, action: Action, value: &str) -> Result<(), Problem> {
    let (calendar, unit, given) =
        (Calendar::new(document), document.time_unit, Some(value).filter(|value| !value.is_empty()));
    match action {
        Action::Deadline => document.deadline = given.map(|text| parse_length(text, unit)).transpose()?,
        Action::Unit => Calendar::change_unit(
            document,
            TimeUnit::ALL.into_iter().find(|unit| unit.symbol() == value).unwrap_or(unit),
        )?,
        Action::Capacity(index) if let Some(resource) = document.resources.get_mut(index) => {
            let unreadable = |_| {
                Problem::new(
                    format!("“{value}” is not a capacity."),
                    "Type whole units such as 2, or 100% for one person who shares their time.",
                )
            };
            resource.capacity = if value.replace(' ', "") == "100%" {
                Capacity::Continuous
            } else {
                Capacity::Discrete(whole(value, 1).map_err(unreadable)?.unwrap_or(1))
            };
        }
        Action::AddResource => {
            document.resources.extend(given.map(|name| Resource { name: name.into(), ..Resource::default() }))
        }
        Action::Cell(index, column) if let Some(case) = document.cases.get_mut(index) => match column {
            0 => case.name = value.into(),
            1 => case.arrival = calendar.read(value, false)?,
            2 => case.deadline = given.map(|text| calendar.read(text, true)).transpose()?,
            _ => case.route = cases::route(value),
        },
        Action::AddCase => {
            let arrival = document
                .cases
                .iter()
                .map(|case| case.arrival)
                .max()
                .map_or(0, |last| last.millionths() + Amount::whole(10).millionths());
            document.cases.push(Case { arrival: Amount::from_millionths(arrival), ..Case::default() });
        }
        Action::RemoveCase(index) if index < document.cases.len() => _ = document.cases.remove(index),
        _ => {}
    }
    Ok(())
}

impl Inputs {
    pub fn perform(&mut self, desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
        match action {
            Action::Page(page) => self.page = page,
            Action::Open => desk.effects.push(Effect::PickFile),
            Action::Paste => {
                take_list(desk, &String::from(desk.typed(PASTED, "")))?;
                desk.typed.remove(PASTED);
            }
            _ => {
                self.page = if matches!(action, Action::AddCase) {
                    desk.document.cases.len() / PAGE
                } else {
                    self.page
                };
                desk.edit(false, |document, _| change(document, action, value))?;
            }
        }
        Ok(())
    }

    pub fn show(&self, desk: &Desk) -> Markup {
        let (document, calendar) = (&desk.document, Calendar::new(&desk.document));
        let (pages, date) =
            (document.cases.len().div_ceil(PAGE), |date: Amount| calendar.show(date.millionths() as i64));
        let page = self.page.min(pages.saturating_sub(1));
        html! {
            (deadline(document))
            (field("Unit", select("Unit of time", TimeUnit::ALL.map(|unit| (unit.symbol(), unit.symbol())), calendar.unit.symbol(), Action::Unit)))
            h3 { "Resources" }
            .stack {
                @for (index, resource) in document.resources.iter().enumerate() {
                    (input(&resource.name, &if let Capacity::Discrete(units) = resource.capacity { units.to_string() } else { "100%".into() }, "1", Action::Capacity(index)))
                }
            }
            .stack data-key=(document.resources.len()) { (input("Another", "", "its name", Action::AddResource)) }
            small.soft { "A capacity is whole units, or 100% for one person who shares their time. Choose a task on the canvas to set what it takes." }
            h3 { "Cases" }
            p.soft hidden[pages > 0] { "Without a list, one case arrives at 0." }
            .listed.dated[calendar.has_dates()] hidden[pages == 0] {
                @for name in COLUMNS { small.soft { (name) } } span {}
                @for (index, case) in document.cases.iter().enumerate().skip(page * PAGE).take(PAGE) {
                    @let usual = document.deadline.map(|length| date(Amount::from_millionths(case.arrival.millionths() + length.millionths())));
                    @let cells = [(case.name.clone(), (index + 1).to_string()), (date(case.arrival), String::new()), (optional(case.deadline.map(date)), optional(usual)), (case.route.join(", "), if case.data.is_empty() { "longest".into() } else { case.data.replace(['{', '}', '"'], "") })];
                    @for (column, (value, hint)) in cells.iter().enumerate() { (cell(&format!("{} of case {}", COLUMNS[column], index + 1), value, hint, Action::Cell(index, column))) }
                    button.plain aria-label={ "Remove case " (index + 1) } data-do=(code(Action::RemoveCase(index))) { "×" }
                }
            }
            .row hidden[pages < 2] {
                (button("Earlier", "", Action::Page(page.saturating_sub(1)))) (button("Later", "", Action::Page(page + 1))) span.soft { (page + 1) " of " (pages) }
            }
            .wrap { (button("Add a case", "", Action::AddCase)) (button("Open a list", "", Action::Open)) }
            (area("A list of cases", desk.typed(PASTED, ""), "Or paste one:\ncase,arrival,deadline,route", crate::Action::Type(PASTED.into())))
            .wrap hidden[desk.typed(PASTED, "").is_empty()] { (button("Use this list", "main", Action::Paste)) }
        }
    }
}
