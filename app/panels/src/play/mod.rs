//! The Play mode: the game in progress, its clock, and the moves that the user makes in it.

mod above;
mod panel;
mod runs;

use netloom_analysis::soundness::{Outlook, outlook};
use netloom_model::{Amount, Node, Problem, Spot};
use netloom_net::{Case, TransitionId};
use netloom_player::{Game, Moment, Prompt, Start, Status, Step};
use netloom_protocol::{Effect, Mode, Move, Slot, Stage, Verdict, Witness};
use serde::{Deserialize, Serialize};

use crate::View;
use crate::desk::{Desk, PACES};
use crate::widgets::{action_of, refusal};

/// A long witness is hurried, so that it takes about this many milliseconds at most.
const LONGEST_REPLAY: u64 = 8000;
/// The user wants to know at once whether a run can finish, or not at all.
const OUTLOOK_WORK: u64 = 5_000_000;
const OUTLOOK_DELAY: u64 = 60;
const NOT_BEFORE: &str = "not before";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Choose(Node),
    Take(u32),
    Consider(u32),
    /// Ticks or unticks a branch of an AND/OR split.
    Branch(u32),
    TakeBranches,
    Answer,
    StepOver,
    StepInto(Node),
    StepOut,
    Wait(Amount),
    GoTo(usize),
    SupplyTriggers,
    TurnTo(Case),
    Arrive,
    Restart,
    Runs(runs::Action),
}
action_of!(Play);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Automatic {
    /// Along the history, to the end of its branch.
    Forward,
    Random,
}

#[derive(Default)]
pub struct Table {
    /// Made when the mode is entered, and kept for as long as the document means the same.
    game: Option<Result<Game, Problem>>,
    /// Which document it was made for, and which version.
    made_for: (u32, u64),
    /// With the time of its next step.
    automatic: Option<(Automatic, u64)>,
    /// When the travelling tokens arrive.
    landing: Option<u64>,
    /// When to ask whether the run can still finish.
    pondering: Option<u64>,
    supply_triggers: bool,
    /// The ticked branches, as bits.
    branches: u32,
    /// Counts firings, so that each starts its own animation.
    firings: usize,
    statuses: Vec<Status>,
    /// Why the last move was refused.
    failure: Option<Problem>,
}

fn output_name(port: &str) -> String {
    format!("output {port}")
}

impl Table {
    fn game(&self) -> Option<&Game> {
        self.game.as_ref()?.as_ref().ok()
    }

    fn instance(&self, desk: &Desk) -> usize {
        self.game().map_or(0, |game| game.player.flat.instance_at(&desk.situation.trail).0)
    }

    pub fn follow(&mut self, desk: &mut Desk) {
        let (mode, wanted) = (desk.situation.mode, (desk.situation.meaning.0, desk.version));
        if !matches!(mode, Mode::Play | Mode::Analyse) {
            (self.automatic, self.pondering) = (None, None);
            return;
        }
        // An analysis starts where play does, and a witness may not.
        let on_witness = mode == Mode::Analyse && self.game().is_some_and(|game| game.replay.is_some());
        if self.made_for != wanted || on_witness {
            let new = netloom_data::input(&desk.document.input)
                .and_then(|input| Game::new(&desk.document, Start::AsDrawn(input), desk.host.seed()));
            // A change of names alone leaves the run and its history as they were.
            let same = !on_witness && self.made_for.0 == wanted.0;
            let game = match (self.game.take(), new) {
                (Some(Ok(mut old)), Ok(new)) if same && old.player.plays_like(&new.player) => {
                    old.player.rename_like(new.player);
                    Ok(old)
                }
                (_, new) => new,
            };
            self.begin(desk, game);
        }
        // A subprocess that is no workflow net plays as one step, and has no inside to watch.
        let depth = self.game().map_or(0, |game| game.player.flat.instance_at(&desk.situation.trail).1);
        if depth < desk.situation.trail.len() {
            go_within(desk, desk.situation.trail[..depth].to_vec());
        }
    }

    fn begin(&mut self, desk: &Desk, game: Result<Game, Problem>) {
        (self.game, self.made_for, self.automatic) =
            (Some(game), (desk.situation.meaning.0, desk.version), None);
        drop(self.change(desk, |_| Ok(())));
    }

    fn pace(&self, desk: &Desk) -> u64 {
        let replay = self
            .game()
            .and_then(|game| game.replay.as_ref())
            .filter(|_| matches!(self.automatic, Some((Automatic::Forward, _))));
        PACES[desk.speed].min(replay.map_or(u64::MAX, |replay| LONGEST_REPLAY / replay.moments.len() as u64))
    }

    /// How long tokens take from their places to the next, or 0 if they do not travel.
    fn travel_time(&self, desk: &Desk) -> u64 {
        if desk.situation.still || self.pace(desk) < 60 { 0 } else { self.pace(desk) * 3 / 4 }
    }

    /// Makes a move in the game, and sends its tokens on their way.
    fn change(
        &mut self,
        desk: &Desk,
        make: impl FnOnce(&mut Game) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let (time, now) = (self.travel_time(desk), desk.host.now());
        let Some(Ok(game)) = &mut self.game else { return Ok(()) };
        let result = make(game);
        self.failure = result.clone().err();
        game.travelling &= time > 0;
        (self.landing, self.pondering) = (game.travelling.then_some(now + time), Some(now + OUTLOOK_DELAY));
        (self.statuses, self.branches, self.firings) =
            (game.player.each_case(netloom_player::Player::status), 0, self.firings + 1);
        result
    }

    /// A move by hand, which ends automatic play.
    fn by_hand(
        &mut self,
        desk: &Desk,
        make: impl FnOnce(&mut Game) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.automatic = None;
        self.change(desk, make)
    }

    fn go_to(&mut self, desk: &Desk, moment: impl FnOnce(&Game) -> Option<Moment>) -> Result<(), Problem> {
        self.by_hand(desk, |game| {
            moment(game).inspect(|&moment| game.go_to(moment));
            Ok(())
        })
    }

    fn tick(&mut self, desk: &Desk, automatic: Automatic) -> Result<(), Problem> {
        let (mut moved, supply) = (false, self.supply_triggers);
        self.automatic = Some((automatic, 0));
        let result = self.change(desk, |game| {
            let step =
                if automatic == Automatic::Forward { game.next_step() } else { game.player.draw(supply)? };
            moved = step.is_some();
            step.map_or(Ok(()), |step| game.take(step))
        });
        self.automatic = (moved && result.is_ok()).then(|| (automatic, desk.host.now() + self.pace(desk)));
        result
    }

    pub fn due(&self) -> Option<u64> {
        [self.automatic.map(|automatic| automatic.1), self.landing, self.pondering]
            .into_iter()
            .flatten()
            .min()
    }

    /// Returns whether anything has changed.
    pub fn wake(&mut self, desk: &mut Desk) -> bool {
        let (now, sound) = (desk.host.now(), desk.situation.verdict == Some(Verdict::Sound));
        let (lands, ponders) = (
            self.landing.take_if(|time| *time <= now).is_some(),
            self.pondering.take_if(|time| *time <= now).is_some(),
        );
        let Some(Ok(game)) = &mut self.game else { return false };
        game.travelling &= !lands;
        let player = &game.player;
        let is_open = matches!(player.status(), Status::Running | Status::AwaitsTrigger)
            && !(sound && player.is_one_case());
        let is_doomed = |sink| {
            outlook(&player.flat.net, player.marking(), sink, &mut { OUTLOOK_WORK })
                == Outlook::NeverCompletes
        };
        let doomed = ponders
            && is_open
            && !desk.document.hides(netloom_model::aids::VERDICT)
            && player.ends.is_some_and(|ends| is_doomed(ends.sink));
        if doomed {
            game.doomed = Some((player.history.now(), player.case()));
        }
        let Some((automatic, _)) = self.automatic.filter(|automatic| automatic.1 <= now) else {
            return lands || doomed;
        };
        self.tick(desk, automatic).unwrap_or_else(|problem| desk.tell(problem.to_string()));
        true
    }

    /// Plays a witness from its start.
    pub fn replay(&mut self, desk: &Desk, witness: Witness) -> Result<(), Problem> {
        self.begin(desk, Ok(Game::replaying(&desk.document, witness, desk.host.seed())?));
        self.automatic = Some((Automatic::Forward, desk.host.now() + 300));
        Ok(())
    }

    /// Goes to the end of a run, which Back then retraces.
    pub fn show_run(&mut self, desk: &Desk, run: &[String]) -> Result<(), Problem> {
        self.by_hand(desk, |game| game.follow(&desk.document, run.iter().collect()))
    }

    pub fn control(&mut self, desk: &mut Desk, step: Move, node: Option<Node>) -> Result<(), Problem> {
        let Some(Ok(game)) = &mut self.game else { return Ok(()) };
        match (step, node) {
            (Move::Automatic, _) if self.automatic.is_some() => self.automatic = None,
            (Move::Automatic, _) => {
                if game.player.each_case(|player| player.enabled().is_empty()).into_iter().all(|ended| ended)
                    && game.player.next_date().is_none()
                {
                    game.go_to(Moment::default());
                }
                let on_witness = game.replayed().is_some() && game.next_step().is_some();
                return self.tick(desk, if on_witness { Automatic::Forward } else { Automatic::Random });
            }
            // A clicker has no way to choose, so beyond the run it takes any step.
            (Move::Forward, _) if desk.situation.stage != Stage::Studio && game.next_step().is_none() => {
                return self
                    .by_hand(desk, |game| game.player.draw(true)?.map_or(Ok(()), |step| game.take(step)));
            }
            (Move::Forward, _) => {
                return self.by_hand(desk, |game| game.next_step().map_or(Ok(()), |step| game.take(step)));
            }
            (Move::Back, _) => {
                return self.go_to(desk, |game| game.player.history.before(game.player.history.now()));
            }
            (Move::Reset, _) => return self.go_to(desk, |_| Some(Moment::default())),
            (Move::Choose, Some(node @ Node::Task(_))) => {
                return self.perform(desk, Action::Choose(node), "");
            }
            (Move::StepInto, Some(node)) => return self.perform(desk, Action::StepInto(node), ""),
            _ => (game.prompt, game.considered) = (None, None),
        }
        Ok(())
    }

    pub fn perform(&mut self, desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
        if let Action::Runs(action) = action {
            return self.keep_runs(desk, action, value);
        }
        let instance = self.instance(desk);
        let Some(Ok(game)) = &mut self.game else { return Ok(()) };
        match (action, game.prompt.clone()) {
            (Action::Choose(node @ Node::Task(index)), _)
                if index < desk.document.workflow_at(&game.player.flat, instance).tasks.len() =>
            {
                return self.by_hand(desk, |game| game.choose(&desk.document, Spot { instance, node }));
            }
            (Action::Take(way), Some(_)) => {
                return self.by_hand(desk, |game| game.take_way(TransitionId(way)));
            }
            (Action::Consider(way), Some(Prompt::Ways { ways, .. })) => {
                game.considered = ways.into_iter().find(|known| known.0 == way)
            }
            (Action::Branch(bit), _) => self.branches ^= 1 << bit,
            // An AND/OR split's ways are in the order of their sets, read as binary numbers from 1.
            (Action::TakeBranches, Some(Prompt::Ways { ways, .. })) => {
                match (self.branches as usize).checked_sub(1).and_then(|index| ways.get(index)) {
                    Some(&way) => return self.by_hand(desk, |game| game.take_way(way)),
                    None => desk.tell("Tick one branch or more."),
                }
            }
            (Action::Answer, Some(Prompt::Form { outputs, .. })) => {
                let typed = outputs
                    .into_iter()
                    .filter_map(|port| Some((desk.typed.remove(&output_name(&port))?, port)));
                let answer = typed
                    .filter(|(text, _)| !text.is_empty())
                    .map(|(text, port)| (port, netloom_data::typed(&text)))
                    .collect();
                return self.by_hand(desk, |game| game.answer(answer));
            }
            (Action::StepOver, Some(prompt)) => {
                return self.by_hand(desk, |game| game.step_over(prompt.task()));
            }
            (Action::StepInto(node @ Node::Task(task)), _)
                if game.player.flat.calls.contains_key(&Spot { instance, node }) =>
            {
                game.settle();
                go_within(desk, [&desk.situation.trail[..], &[task]].concat());
            }
            (Action::StepOut, _) => {
                go_within(desk, desk.situation.trail[..desk.situation.trail.len().saturating_sub(1)].to_vec())
            }
            (Action::Wait(date), _) if game.player.next_date() == Some(date) => {
                return self.by_hand(desk, |game| game.take(Step::WaitUntil(date)));
            }
            (Action::GoTo(number), _) => return self.go_to(desk, |game| game.player.history.moment(number)),
            (Action::SupplyTriggers, _) => self.supply_triggers = value == "true",
            (Action::TurnTo(case), _) => {
                game.settle();
                game.player.turn_to(case);
                return self.by_hand(desk, |_| Ok(()));
            }
            (Action::Arrive, _) => {
                let date = Amount::parse_interval(desk.typed(NOT_BEFORE, ""))?.unwrap_or_default().0;
                let step = Step::Arrive(netloom_data::input(desk.input())?, date);
                return self.by_hand(desk, |game| game.take(step));
            }
            (Action::Restart, _) => {
                let game = Game::new(
                    &desk.document,
                    Start::AsDrawn(netloom_data::input(desk.input())?),
                    desk.host.seed(),
                );
                self.begin(desk, game);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn show(&self, desk: &Desk, view: &mut View) {
        let game = match &self.game {
            Some(Ok(game)) => game,
            Some(Err(problem)) => return view.fill(Slot::Panel, refusal("This cannot be played", problem)),
            None => return,
        };
        view.marks = game.marks(&desk.document, self.instance(desk));
        if desk.situation.mode == Mode::Play {
            view.fill(Slot::Panel, panel::view(self, desk, game));
            view.explain = game.replay.is_some() && desk.document.assignment().is_none();
        } else {
            view.played = game.player.run().iter().map(|step| step.0).collect();
        }
        above::show(self, desk, game, view);
    }
}

fn go_within(desk: &mut Desk, trail: Vec<usize>) {
    desk.effects.push(Effect::Trail(trail.clone()));
    desk.situation.trail = trail;
}
