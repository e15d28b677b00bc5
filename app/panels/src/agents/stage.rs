//! The pane in which the components' own net is played.

use maud::{Markup, PreEscaped, html};
use netloom_agents::check::{Rules, Step, Walk};
use netloom_agents::{Component, Deployment};
use netloom_diagram::sequence::{self, Arrow};
use netloom_diagram::{Figure, Ink, role_ink, svg};
use netloom_protocol::{Move, Slot, Tone};
use serde::{Deserialize, Serialize};

use super::{case_marks, roles};
use crate::View;
use crate::desk::{Desk, PACES};
use crate::widgets::{button, code, controls, field, picture, select, standing, switch, traveller};
use netloom_reports::components::{Level, Painter};

/// The sequence diagram shows the last so many messages.
const MOST_ARROWS: usize = 80;
const MOST_OFFERED: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Look(Level),
    /// By its position among those that are enabled, after so many steps.
    Take(usize, usize),
    NextTask,
    Cases,
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        super::Action::Stage(action).into()
    }
}

pub struct Stage {
    walk: Walk,
    level: Level,
    next_tick: Option<u64>,
}

impl Stage {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        Self { walk: Walk::new(rules, 2, seed), level: Level::System, next_tick: None }
    }

    fn components(&self, painter: &Painter, travel: u64) -> Markup {
        let sheet = painter.sheet();
        let door = |figure: &Figure| {
            let level = sheet.doors.get(&figure.id)?;
            Some(format!(
                r#"role="button" tabindex="0" aria-description="Look inside" data-do="{}""#,
                svg::text(&code(Action::Look(*level)))
            ))
        };
        let above = sheet
            .journey
            .as_ref()
            .filter(|_| travel > 0)
            .map(|path| traveller(path, "inward", self.walk.taken, travel).0);
        html! { .picture data-key=(code(Action::Look(self.level))) { (PreEscaped(svg::picture(&sheet.scene, door, &above.unwrap_or_default()))) } }
    }

    pub fn pause(&mut self) {
        self.next_tick = None;
    }

    pub fn due(&self) -> Option<u64> {
        self.next_tick
    }

    pub fn wake(&mut self, desk: &Desk, rules: &Rules) -> bool {
        let due = self.next_tick.is_some_and(|time| time <= desk.host.now());
        if due {
            // Only a message's journey is worth a whole beat.
            let beat =
                |step| if matches!(step, Step::Link(_)) { PACES[desk.speed] } else { PACES[desk.speed] / 3 };
            self.next_tick = self.walk.forward(rules).map(|step| desk.host.now() + beat(step));
        }
        due
    }

    pub fn control(&mut self, desk: &Desk, rules: &Rules, step: Move) {
        let was_playing = self.next_tick.take().is_some();
        match step {
            Move::Automatic if !was_playing => {
                if self.walk.world.has_ended() {
                    self.control(desk, rules, Move::Reset);
                }
                self.next_tick = Some(0);
            }
            Move::Forward => _ = self.walk.forward(rules),
            Move::Back => self.walk.rewind(rules, self.walk.taken.saturating_sub(1)),
            Move::Reset => self.walk = Walk::new(rules, self.walk.cases, desk.host.seed()),
            _ => {}
        }
    }

    pub fn perform(&mut self, desk: &Desk, rules: &Rules, action: Action, value: &str) {
        match action {
            Action::Look(level) => return self.level = level,
            Action::Take(number, taken) if taken == self.walk.taken => self
                .walk
                .world
                .steps(rules)
                .get(number)
                .into_iter()
                .for_each(|&step| self.walk.take(rules, step)),
            Action::Take(..) => {}
            Action::NextTask => {
                while self.walk.forward(rules).is_some_and(|step| rules.shown(step).is_none()) {}
            }
            Action::Cases => {
                self.walk = Walk::new(rules, value.parse().unwrap_or(1).clamp(1, 9), desk.host.seed())
            }
        }
        self.pause();
    }

    pub fn show(&self, desk: &Desk, deployment: &Deployment, view: &mut View) -> Markup {
        let (rules, flat) = (&deployment.rules, &deployment.flat);
        view.marks = case_marks(desk, flat, &self.walk.world.shadow, self.walk.cases > 1);
        let done = self.walk.last_task(rules);
        let lit = done.and_then(|step| {
            flat.seen_from(flat.instance_at(&desk.situation.trail).0, flat.transitions[step.index()].task)
        });
        view.marks.nodes.extend(lit.map(|node| (node, Tone::Active)));
        let steps = self.walk.world.steps(rules);
        view.fill(
            Slot::Controls,
            controls(
                desk,
                Markup::default(),
                self.walk.taken > 0,
                !steps.is_empty(),
                self.next_tick.is_some(),
            ),
        );
        view.fill(Slot::Board, self.board(desk, deployment));
        html! {
            @if self.walk.world.has_ended() { (standing(Tone::Good, "All have stopped", "Every case has finished, and every queue is empty.")) }
            @else { (standing(Tone::Active, &format!("Step {}", self.walk.taken), &self.walk.told)) }
            .row {
                .grow { (field("Cases", select("Cases in flight", ["1", "2", "3", "5"].map(|number| (number, number)), &self.walk.cases.to_string(), Action::Cases))) }
                (button("To the next task", "", Action::NextTask))
            }
            .stack.tight.moves {
                @if !steps.is_empty() { h3 { "Can fire now" } }
                @for (number, &step) in steps.iter().enumerate().take(MOST_OFFERED) {
                    (button(&self.walk.describe(rules, step).replace(['“', '”'], ""), "plain", Action::Take(number, self.walk.taken)))
                }
            }
            small.soft { "No code runs here, and triggers come by themselves." }
        }
    }

    fn board(&self, desk: &Desk, deployment: &Deployment) -> Markup {
        let system = deployment.system();
        let palette = roles::palette(&deployment.document, system.roles().map(|role| &**role));
        let parties: Vec<_> = [("outside", Ink::Panel)]
            .into_iter()
            .chain(system.roles().map(|role| (&**role, role_ink(&palette, role))))
            .collect();
        let recent = &self.walk.journeys[self.walk.journeys.len().saturating_sub(MOST_ARROWS)..];
        let arrows: Vec<_> = recent
            .iter()
            .map(|journey| Arrow { from: journey.from, to: journey.to, words: journey.message.to_string() })
            .collect();
        let [heads, lines] = sequence::scenes(&parties, &arrows);
        let mut crumbs = vec![("All components", Level::System)];
        if let Level::Component(role) | Level::Scheduler(role) | Level::Nest(role, _) = self.level {
            let component: &Component = system.component(role);
            crumbs.push((&component.blueprint.role, Level::Component(role)));
            crumbs.extend(match self.level {
                Level::Scheduler(_) => Some(("Scheduler", self.level)),
                Level::Nest(_, nest) => Some((&**component.name(nest), self.level)),
                _ => None,
            });
        }
        let travel = if desk.situation.still { 0 } else { PACES[desk.speed] * 3 / 4 };
        html! {
            .pane.levels data-key="components" role="region" aria-label="Components" tabindex="0" {
                nav.wrap aria-label="Level" { @for (name, level) in crumbs { (switch(name, level == self.level, Action::Look(level))) } }
                (self.components(&Painter { walk: &self.walk, level: self.level, system, parties: &parties }, travel))
            }
            .pane.sequence data-follow role="region" aria-label="Sequence diagram" tabindex="0" {
                (picture(&heads, "The parties"))
                (picture(&lines, &recent.last().map(|journey| format!("The messages. The last is {}", journey.message)).unwrap_or_default()))
                span aria-current="true" {}
            }
        }
    }
}
