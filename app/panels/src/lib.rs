//! The page's panels. They live in a worker, so that the first screen need not load them and no script or search of
//! theirs can block it. Each is a state machine that takes actions and gives markup, and none touches a browser.

mod agents;
mod desk;
mod model;
mod play;
mod schedule;
mod school;
mod simulate;
mod widgets;

pub use agents::Outpost;
use desk::Desk;
pub use desk::Host;
use maud::Markup;
use netloom_diagram::Marks;
use netloom_model::{Node, Problem};
use netloom_protocol::{Cue, Effect, Mode, Move, Screen, Situation, Slot};
use serde::{Deserialize, Serialize};

/// What a control does. It goes into the markup as JSON, and comes back when the control is used.
#[derive(Clone, Debug, Serialize, Deserialize)]
enum Action {
    /// Keeps what is being typed under this name.
    Type(String),
    Move(Move),
    Speed,
    LeaveStage,
    School(school::Action),
    Shelf(model::shelf::Action),
    Inspect(model::inspector::Action),
    Draft(model::draft::Action),
    Play(play::Action),
    Agents(agents::Action),
    Schedule(schedule::Action),
    Simulate(simulate::Action),
}

/// What a mode shows.
#[derive(Default)]
struct View {
    slots: [String; Slot::ALL.len()],
    marks: Marks,
    pin: Option<(Node, u32)>,
    played: Vec<u32>,
    explain: bool,
}

impl View {
    fn fill(&mut self, slot: Slot, markup: Markup) {
        self.slots[slot as usize] = markup.into_string();
    }
}

pub struct Panels {
    desk: Desk,
    model: model::Workshop,
    play: play::Table,
    agents: agents::Agents,
    scheduling: schedule::Scheduling,
    laboratory: simulate::Laboratory,
    school: school::School,
    /// What the page has in each slot.
    shown: [Option<String>; Slot::ALL.len()],
}

impl Panels {
    pub fn new(host: Box<dyn Host>) -> Self {
        Self {
            desk: Desk::new(host),
            model: Default::default(),
            play: Default::default(),
            agents: Default::default(),
            scheduling: Default::default(),
            laboratory: Default::default(),
            school: Default::default(),
            shown: Default::default(),
        }
    }

    /// `document` and `repository` are given when they have changed.
    pub fn hear(
        &mut self,
        situation: Situation,
        cue: Cue,
        document: Option<&str>,
        repository: Option<&str>,
    ) -> Screen {
        let result = self.desk.update(situation, document, repository).and_then(|()| {
            self.follow();
            self.obey(cue)
        });
        if let Err(problem) = result {
            self.desk.tell(problem.to_string());
            // All is sent again, so that a field whose entry was refused shows the value that stands.
            self.shown = Default::default();
        }
        self.screen()
    }

    /// Takes files to mark, each with its path. The screen follows with the next cue.
    pub fn receive(&mut self, files: impl Iterator<Item = (String, Result<Vec<u8>, Problem>)>) {
        let submissions = files.flat_map(|(path, content)| netloom_lessons::marking::unpack(&path, content));
        self.school.receive(&self.desk, submissions.collect());
    }

    /// Takes a site's answer. The screen follows when [`Self::wake`] is next due.
    pub fn hear_site(&mut self, answer: Option<&str>) {
        self.agents.hear_site(&mut self.desk, answer);
    }

    /// When [`Self::wake`] wants to be called, by the host's clock.
    pub fn due(&self) -> Option<u64> {
        let desk = &self.desk;
        [
            self.play.due(),
            self.agents.due(desk),
            self.scheduling.due(desk),
            self.laboratory.due(desk),
            self.school.due(desk),
        ]
        .into_iter()
        .flatten()
        .min()
    }

    /// Does what is due, and gives the screen if that may have changed it.
    pub fn wake(&mut self) -> Option<Screen> {
        let desk = &mut self.desk;
        (self.play.wake(desk)
            | self.agents.wake(desk)
            | self.scheduling.wake(desk)
            | self.laboratory.wake(desk)
            | self.school.wake(desk))
        .then(|| self.screen())
    }

    /// Brings each mode's state up to the document.
    fn follow(&mut self) {
        self.play.follow(&mut self.desk);
        self.agents.follow(&mut self.desk);
        self.scheduling.follow(&self.desk);
        self.laboratory.follow(&self.desk);
        self.school.follow(&mut self.desk);
    }

    fn obey(&mut self, cue: Cue) -> Result<(), Problem> {
        let desk = &mut self.desk;
        match cue {
            Cue::Look => {}
            Cue::Press(action, value) => {
                return serde_json::from_str(&action).map_or(Ok(()), |action| self.press(action, &value));
            }
            Cue::Move(step, _) if desk.situation.mode == Mode::Agents => {
                return self.agents.control(desk, step);
            }
            Cue::Move(step, node) if desk.situation.mode == Mode::Schedule => {
                self.scheduling.control(desk, step, node)
            }
            Cue::Move(..) if desk.situation.mode == Mode::Simulate => {}
            Cue::Move(step, node) => return self.play.control(desk, step, node),
            Cue::Follow(run) => return self.play.show_run(desk, &run),
            Cue::Replay(witness) => return self.play.replay(desk, witness),
            Cue::Assign(name, fuse) => return model::inspector::assign_selected(desk, &name, fuse),
            Cue::Example(index) => {
                desk.effects.extend(crate::desk::EXAMPLES.get(index).map(|text| Effect::Open((*text).into())))
            }
            Cue::Import(text) => {
                let other = netloom_formats::native::read(&text)?;
                match other.carried() {
                    Some(list) => return schedule::inputs::take_list(desk, list),
                    None => self.model.offer_import(other),
                }
            }
            Cue::Enter(door) => return self.press(Action::School(school::Action::Enter(door)), ""),
            Cue::Arrive(wishes) => return self.arrive(&wishes),
            Cue::Close => {
                self.model.close();
                self.school.close();
            }
        }
        Ok(())
    }

    /// Follows a link's `mode=play&run=0.2.1`.
    fn arrive(&mut self, wishes: &str) -> Result<(), Problem> {
        let wish = |name: &str| wishes.split('&').find_map(|wish| wish.strip_prefix(name));
        let mode = wish("mode=")
            .and_then(|name| Mode::ALL.into_iter().find(|mode| name.eq_ignore_ascii_case(mode.name())));
        if let Some(mode) = mode
            .or(wish("run=").map(|_| Mode::Play))
            .filter(|_| self.desk.situation.stage == netloom_protocol::Stage::Studio)
        {
            self.desk.switch_to(mode);
            self.follow();
        }
        wish("run=").map_or(Ok(()), |run| self.play.load_numbers(&self.desk, run))
    }

    fn press(&mut self, action: Action, value: &str) -> Result<(), Problem> {
        let desk = &mut self.desk;
        match action {
            Action::Type(name) => _ = desk.typed.insert(name, value.into()),
            Action::Move(step) => return self.obey(Cue::Move(step, None)),
            Action::Speed => desk.set_speed(value),
            Action::LeaveStage => desk.effects.push(Effect::LeaveStage),
            Action::School(action) => return self.school.perform(desk, &mut self.play, action, value),
            Action::Shelf(action) => return self.model.shelve(desk, action),
            Action::Inspect(action) => return model::inspector::perform(desk, action, value),
            Action::Draft(action) => return self.model.draft(desk, action),
            Action::Play(action) => return self.play.perform(desk, action, value),
            Action::Agents(action) => return self.agents.perform(desk, action, value),
            Action::Schedule(action) => return self.scheduling.perform(desk, action, value),
            Action::Simulate(action) => return self.laboratory.perform(desk, action, value),
        }
        Ok(())
    }

    fn screen(&mut self) -> Screen {
        self.follow();
        let mut view = View::default();
        let document = &self.desk.document;
        match self.desk.situation.mode {
            // These work only on a sound workflow, which would tell the verdict.
            Mode::Agents | Mode::Schedule | Mode::Simulate
                if document.hides(netloom_model::aids::VERDICT)
                    && !document.assignment().is_some_and(netloom_model::Exercise::is_timed) =>
            {
                view.fill(
                    Slot::Panel,
                    widgets::standing(
                        netloom_protocol::Tone::Faded,
                        "Switched off",
                        "This exercise does without this mode.",
                    ),
                );
            }
            Mode::Model => self.model.show(&self.desk, &mut view),
            Mode::Play | Mode::Analyse => self.play.show(&self.desk, &mut view),
            Mode::Agents => self.agents.show(&self.desk, &mut view),
            Mode::Schedule => self.scheduling.show(&self.desk, &mut view),
            Mode::Simulate => self.laboratory.show(&self.desk, &mut view),
        }
        self.school.show(&self.desk, &mut view);
        view.fill(
            Slot::Dialog,
            self.school.dialog(&self.desk, &self.play).unwrap_or_else(|| self.model.dialog(&self.desk)),
        );
        self.desk.offer_names();
        let changed = Slot::ALL.into_iter().zip(view.slots).filter(|(slot, markup)| {
            self.shown[*slot as usize].replace(markup.clone()).as_ref() != Some(markup)
        });
        Screen {
            edition: self.desk.situation.edition,
            trail: self.desk.situation.trail.clone(),
            slots: changed.collect(),
            marks: view.marks.list(),
            pin: view.pin,
            played: view.played,
            explain: view.explain,
            effects: std::mem::take(&mut self.desk.effects),
        }
    }
}
