//! A player at the table: what a click on a task does, the choices on offer, and a witness being replayed.

use netloom_data::Fields;
use netloom_diagram::{Marks, Tone};
use netloom_model::{Document, Node, Problem, Split, Spot, Stage, sorted};
use netloom_net::{Case, TransitionId};
use netloom_protocol::Witness;

use crate::data::Prospect;
use crate::{Moment, Player, Start, Status, Step};

/// A repeating part is shown this often, so that the eye sees what it does.
const ROUNDS: usize = 3;

/// What a click on a task has brought up.
#[derive(Clone, Debug, PartialEq)]
pub enum Prompt {
    /// The ways in which it can fire.
    Ways { task: Spot, ways: Vec<TransitionId> },
    /// Why it cannot, and the empty places in that.
    Lacks { task: Spot, sentence: String, empty: Vec<Node> },
    /// The outputs that no code gives, with the inputs to go by.
    Form { task: Spot, way: TransitionId, inputs: Fields, outputs: Vec<String> },
}

impl Prompt {
    pub fn task(&self) -> Spot {
        let (Self::Ways { task, .. } | Self::Lacks { task, .. } | Self::Form { task, .. }) = self;
        *task
    }
}

/// A witness, laid into the history as its first branch.
pub struct Replay {
    pub witness: Witness,
    /// The start, then the moment after each step.
    pub moments: Vec<Moment>,
}

pub struct Game {
    pub player: Player,
    pub replay: Option<Replay>,
    pub prompt: Option<Prompt>,
    /// A way that the user is considering, whose arcs stand out.
    pub considered: Option<TransitionId>,
    /// Whether the last firing's tokens are still on their way.
    pub travelling: bool,
    /// A moment from which the sink is known to be out of a case's reach.
    pub doomed: Option<(Moment, Case)>,
    /// What the user filled in, while they choose the branch.
    answer: Option<Fields>,
}

impl Game {
    pub fn new(document: &Document, start: Start, seed: u64) -> Result<Self, Problem> {
        let player = Player::new(document, start, seed)?;
        Ok(Self {
            player,
            replay: None,
            prompt: None,
            considered: None,
            travelling: false,
            doomed: None,
            answer: None,
        })
    }

    /// A game at the start of the witness, which Forward then follows.
    pub fn replaying(document: &Document, witness: Witness, seed: u64) -> Result<Self, Problem> {
        let mut game = Self::new(document, Start::OneCase, seed)?;
        game.follow(
            document,
            witness.run.iter().chain(std::iter::repeat_n(&witness.repeat, ROUNDS).flatten()).collect(),
        )?;
        game.replay = Some(Replay { witness, moments: game.player.history.line() });
        game.player.go_to(Moment::default());
        Ok(game)
    }

    /// Goes to the end of a run from the start, given by transition ids. Earlier branches stay in the history.
    pub fn follow(&mut self, document: &Document, steps: Vec<&String>) -> Result<(), Problem> {
        let ids = document.flat_ids(&self.player.flat).transitions;
        let numbers = sorted(ids.iter().zip((0..).map(TransitionId)));
        let number = |id| Some(numbers[numbers.binary_search_by_key(&id, |entry| entry.0).ok()?].1);
        self.go_to(Moment::default());
        let followed = steps
            .into_iter()
            .map(number)
            .collect::<Option<Vec<_>>>()
            .and_then(|run| self.player.follow(&run).ok());
        followed.ok_or_else(|| {
            Problem::new("This run does not fit the net as it is now.", "Wait for the new result.")
        })
    }

    /// How many of the witness's steps have been taken, while the game is on it.
    pub fn replayed(&self) -> Option<usize> {
        self.replay.as_ref()?.moments.binary_search(&self.player.history.now()).ok()
    }

    /// Closes any prompt, and lands the tokens.
    pub fn settle(&mut self) {
        (self.prompt, self.considered, self.travelling, self.answer) = (None, None, false, None);
    }

    pub fn go_to(&mut self, moment: Moment) {
        self.settle();
        self.player.go_to(moment);
    }

    pub fn take(&mut self, step: Step) -> Result<(), Problem> {
        self.settle();
        let fires = matches!(step, Step::Fire(..));
        self.player.take(step)?;
        self.travelling = fires;
        Ok(())
    }

    /// Fires one of the ways on offer, if the guards let it.
    pub fn take_way(&mut self, way: TransitionId) -> Result<(), Problem> {
        let (task, answer) =
            (self.prompt.as_ref().map_or(self.player.task_of(way), Prompt::task), self.answer.take());
        self.attempt(task, way, true, answer)
    }

    /// Gives the outputs that the open form asks for.
    pub fn answer(&mut self, outputs: Fields) -> Result<(), Problem> {
        let Some(Prompt::Form { task, way, .. }) = self.prompt else { return Ok(()) };
        self.attempt(task, way, false, Some(outputs))
    }

    /// Fires an act, or prompts for what is still open: its outputs, or unless `way` is `chosen` its branch. A task
    /// that has so taken its token goes on to its branches.
    fn attempt(
        &mut self,
        task: Spot,
        way: TransitionId,
        chosen: bool,
        answer: Option<Fields>,
    ) -> Result<(), Problem> {
        self.settle();
        if !self.player.enabled().contains(&way) {
            return Ok(());
        }
        let (way, written) = match self.player.prospect(way, answer.as_ref()) {
            Ok(Prospect::Ready { written, ways }) if chosen && ways.contains(&way) => (way, written),
            Ok(Prospect::Ready { written, ways }) if ways.len() == 1 => (ways[0], written),
            prospect => {
                self.answer = answer;
                self.prompt = Some(match prospect {
                    Ok(Prospect::Ready { ways, .. }) => Prompt::Ways { task, ways },
                    Ok(Prospect::Form(inputs, outputs)) => Prompt::Form { task, way, inputs, outputs },
                    Err(problem) => Prompt::Lacks { task, sentence: problem.cause, empty: Vec::new() },
                });
                return Ok(());
            }
        };
        self.take(Step::Fire(self.player.case(), way, written))?;
        let (task, flat) = (self.player.task_of(way), &self.player.flat);
        if flat.transitions[way.index()].stage == Stage::Begin && !flat.calls.contains_key(&task) {
            let ends = self
                .player
                .offers(task)
                .into_iter()
                .find(|end| flat.transitions[end.index()].stage == Stage::End);
            ends.map_or(Ok(()), |end| self.attempt(task, end, false, None))?;
            self.travelling = true;
        }
        Ok(())
    }

    /// The step that Forward takes.
    pub fn next_step(&self) -> Option<Step> {
        let history = &self.player.history;
        history.step(history.after(history.now())?).cloned()
    }

    /// A click on a task: it fires, offers its ways, or says what it lacks. If the current case cannot fire it and
    /// another can, that one becomes current.
    pub fn choose(&mut self, document: &Document, task: Spot) -> Result<(), Problem> {
        self.settle();
        if self.player.offers(task).is_empty()
            && let Some(index) =
                self.player.each_case(|player| player.offers(task).is_empty()).iter().position(|none| !none)
        {
            self.player.turn_to(index as u32 + 1);
        }
        let ways = self.player.offers(task);
        let one_act = ways.iter().all(|&way| self.player.act(way).name == self.player.act(ways[0]).name);
        self.prompt = Some(match ways[..] {
            [] => {
                let (sentence, empty) = self.player.lacks(document, task);
                Prompt::Lacks { task, sentence, empty }
            }
            [way, ..] if one_act && !self.player.flat.calls.contains_key(&task) => {
                return self.attempt(task, way, false, None);
            }
            _ => Prompt::Ways { task, ways },
        });
        Ok(())
    }

    pub fn step_over(&mut self, task: Spot) -> Result<(), Problem> {
        self.settle();
        let ways = self.player.step_over(task)?;
        self.prompt = (!ways.is_empty()).then_some(Prompt::Ways { task, ways });
        Ok(())
    }

    /// What to call a way among those offered for a task.
    pub fn way_name(&self, document: &Document, task: Spot, way: TransitionId) -> String {
        let flat = &self.player.flat;
        if flat.calls.contains_key(&task) {
            document.step_name(flat, way)
        } else {
            document.choice_name(flat, way)
        }
    }

    /// The names of an AND/OR split's branches, if the ways are its sets of them and too many to list.
    pub fn open_branches(
        &self,
        document: &Document,
        task: Spot,
        ways: &[TransitionId],
    ) -> Option<Vec<String>> {
        let flat = &self.player.flat;
        let singles =
            (0..).map_while(|bit| ways.get((1 << bit) - 1)).map(|&way| document.choice_name(flat, way));
        let is_split = |&way: &TransitionId| {
            self.player.task_of(way) == task && flat.transitions[way.index()].stage != Stage::Begin
        };
        (document.task_at(flat, task).split == Split::AndOr
            && ways.len() > 3
            && self.player.act(ways[0]).ways.len() == ways.len()
            && ways.iter().all(is_split))
        .then(|| singles.collect())
    }

    /// Whether tasks can fire and yet the sink is out of reach.
    pub fn circles(&self) -> bool {
        let past_return = || Some(self.replayed()? >= self.replay.as_ref()?.witness.no_return?);
        matches!(self.player.status(), Status::Running | Status::AwaitsTrigger)
            && (self.doomed == Some((self.player.history.now(), self.player.case()))
                || past_return() == Some(true))
    }

    /// How the game stands: a tone, a heading and a sentence.
    pub fn report(&self, document: &Document) -> (Tone, &'static str, String) {
        let (heading, sentence) = self.player.report(document);
        match self.player.status() {
            _ if self.circles() => (
                Tone::Warn,
                "This run cannot finish",
                "Tasks can still fire, but none of them leads to the end.".into(),
            ),
            Status::Finished => (Tone::Good, heading, sentence),
            Status::LeftOver => (Tone::Warn, heading, sentence),
            Status::Stuck => (Tone::Bad, heading, sentence),
            _ => (Tone::Active, heading, sentence),
        }
    }

    pub fn marks(&self, document: &Document, instance: usize) -> Marks {
        let (player, mut marks) = (&self.player, self.player.marks(instance, self.travelling));
        let mut trace = |transition, tone| {
            let flight = player.flight(instance, transition);
            marks.arcs.extend(flight.inward.into_iter().chain(flight.outward).map(|arc| (arc, tone)));
        };
        let replay = self.replay.as_ref().zip(self.replayed());
        for &moment in replay.map_or(&[][..], |(replay, taken)| &replay.moments[..=taken]) {
            if let Some(&Step::Fire(_, transition, _)) = player.history.step(moment) {
                trace(transition, Tone::Bad);
            }
        }
        self.considered.into_iter().for_each(|way| trace(way, Tone::Active));
        if let Some((replay, _)) =
            replay.filter(|(replay, taken)| taken + 1 == replay.moments.len() && !self.travelling)
        {
            marks.highlight(document.workflow_at(&player.flat, instance), &replay.witness.highlights);
        }
        if let Some(Prompt::Lacks { task, empty, .. }) = &self.prompt {
            marks.wanted.extend(empty.iter().filter(|_| task.instance == instance));
        }
        marks
    }
}
