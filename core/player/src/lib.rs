//! The token game on a document's flat net, with cases, their data, and a history that branches. It never changes
//! the document.

mod data;
mod film;
mod game;
mod history;
mod showing;

use data::{Code, Prospect, needs_form};
pub use game::{Game, Prompt, Replay};
pub use history::{History, Moment, Step};
use netloom_data::{Data, Fields};
use netloom_model::{Amount, Document, Flat, Node, Problem, Spot, Trigger, count};
use netloom_net::{Case, ColouredNet, Ends, Marking, PlaceId, Refusal, Tokens, TransitionId};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
pub use showing::Flight;

/// Stepping over a subprocess gives up after this many steps, since it may circle.
const MOST_STEPS_OVER: usize = 1000;
const MOST_CASES: Case = 20;

/// The first case of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// The document's own marking, with this data. An unmarked workflow net gets one token in its source.
    AsDrawn(Fields),
    /// One token in the source, as soundness is judged: no code runs, and no guard decides.
    OneCase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// Every enabled task waits for its trigger.
    AwaitsTrigger,
    /// Nothing can fire before this date.
    AwaitsDate(Amount),
    Finished,
    /// The sink is marked, and other tokens remain.
    LeftOver,
    Stuck,
}

/// All that concerns one marking is about the current case.
pub struct Player {
    pub flat: Flat,
    pub ends: Option<Ends>,
    pub history: History,
    start: Marking,
    input: Fields,
    without_data: bool,
    code: Code,
    coloured: ColouredNet<Data>,
    tokens: Tokens<Data>,
    /// Tokens that cannot be consumed before their dates. The first case's come first.
    timestamps: Vec<(Case, PlaceId, Amount)>,
    cases: Case,
    case: Case,
    marking: Marking,
    date: Amount,
    enabled: Vec<TransitionId>,
    random: Xoshiro256PlusPlus,
}

impl Player {
    pub fn new(document: &Document, start: Start, seed: u64) -> Result<Self, Problem> {
        let flat = document.lower(0)?;
        let ends = flat.net.ends().ok();
        let (without_data, one_case) = (start == Start::OneCase, ends.filter(|_| start == Start::OneCase));
        let input = if let Start::AsDrawn(input) = start { input } else { Fields::new() };
        let start = one_case.map_or_else(|| flat.start(), |ends| Marking::single(&flat.net, ends.source));
        let stamped = start.marked().filter(|_| one_case.is_none()).flat_map(|(place, _)| {
            let Spot { instance, node: Node::Place(index) } = flat.places[place.index()] else {
                return Vec::new();
            };
            document.workflow_at(&flat, instance).places[index]
                .timestamps
                .iter()
                .map(|&date| (1, place, date))
                .collect()
        });
        let mut player = Self {
            timestamps: stamped.collect(),
            code: Code::new(document, &flat)?,
            coloured: ColouredNet::by_case(flat.net.clone()),
            tokens: Tokens::default(),
            marking: Marking::default(),
            start,
            input,
            without_data,
            flat,
            ends,
            history: History::default(),
            cases: 1,
            case: 1,
            date: Amount::default(),
            enabled: Vec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        };
        player.go_to(Moment::default());
        Ok(player)
    }

    pub fn marking(&self) -> &Marking {
        &self.marking
    }

    pub fn tokens(&self) -> &Tokens<Data> {
        &self.tokens
    }

    pub fn date(&self) -> Amount {
        self.date
    }

    pub fn cases(&self) -> std::ops::RangeInclusive<Case> {
        1..=self.cases
    }

    pub fn case(&self) -> Case {
        self.case
    }

    /// Makes a case the current one.
    pub fn turn_to(&mut self, case: Case) {
        self.switch(case.clamp(1, self.cases));
        self.refresh();
    }

    fn switch(&mut self, case: Case) {
        self.case = case;
        self.marking = Marking(vec![0; self.flat.net.place_count()]);
        self.tokens.of(case).for_each(|(place, _, count)| self.marking[place] += count);
    }

    /// What can fire now, given its trigger.
    pub fn enabled(&self) -> &[TransitionId] {
        &self.enabled
    }

    /// A task whose outputs the user must give waits for that as for a resource.
    pub fn trigger(&self, transition: TransitionId) -> Option<Trigger> {
        let act = self.act(transition);
        act.trigger.or((act.waits() || needs_form(act)).then_some(Trigger::Resource))
    }

    pub fn has_triggers(&self) -> bool {
        self.code.plan.acts.iter().any(|act| act.waits() || needs_form(act))
    }

    /// Why some code or guard is left out.
    pub fn problems(&self) -> &[Problem] {
        &self.code.plan.problems
    }

    /// Whether the case began as soundness is judged, with one token in the source.
    pub fn is_one_case(&self) -> bool {
        self.case > 1 || self.ends.is_some_and(|ends| self.start[ends.source] == 1 && self.start.total() == 1)
    }

    /// The enabled transitions of a drawn task, those inside its subprocess included.
    pub fn offers(&self, task: Spot) -> Vec<TransitionId> {
        let belongs =
            |step: &TransitionId| self.flat.seen_from(task.instance, self.task_of(*step)) == Some(task.node);
        self.enabled.iter().copied().filter(belongs).collect()
    }

    pub fn task_of(&self, transition: TransitionId) -> Spot {
        self.flat.transitions[transition.index()].task
    }

    fn unripe(&self) -> impl Iterator<Item = (Case, PlaceId, Amount)> {
        self.timestamps.iter().copied().filter(|token| token.2 > self.date)
    }

    /// The next date at which a token of any case becomes available.
    pub fn next_date(&self) -> Option<Amount> {
        self.unripe().map(|token| token.2).min()
    }

    fn can_consume(&self, transition: TransitionId) -> bool {
        let unripe =
            |place| self.unripe().filter(|token| (token.0, token.1) == (self.case, place)).count() as u32;
        self.flat.net[transition]
            .inputs
            .iter()
            .all(|arc| self.marking[arc.place].saturating_sub(unripe(arc.place)) >= arc.weight)
    }

    fn refresh(&mut self) {
        self.enabled = self
            .flat
            .net
            .enabled(&self.marking)
            .filter(|&step| self.can_consume(step) && !self.is_shut(step))
            .collect();
    }

    /// Whether the other's document has the same net and code, so that a game begun on either can go on with both.
    pub fn plays_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.flat, &other.flat);
        let first_stamps = self.timestamps.iter().filter(|token| token.0 == 1);
        (&own.net, &own.marking, &own.places, &own.transitions, &self.input)
            == (&others.net, &others.marking, &others.places, &others.transitions, &other.input)
            && own
                .wirings
                .iter()
                .map(|wiring| &wiring.links)
                .eq(others.wirings.iter().map(|wiring| &wiring.links))
            && own.net.transitions().all(|(step, _)| self.trigger(step) == other.trigger(step))
            && first_stamps.eq(&other.timestamps)
            && self.code.works_like(&other.code)
    }

    /// Takes over the names of one that it [plays like](Self::plays_like).
    pub fn rename_like(&mut self, other: Self) {
        self.code = other.code;
    }

    /// The transitions that the first case has fired from the start to now.
    pub fn run(&self) -> Vec<TransitionId> {
        let past = self.history.line().into_iter().take_while(|&moment| moment <= self.history.now());
        past.filter_map(|moment| {
            if let Some(&Step::Fire(1, transition, _)) = self.history.step(moment) {
                Some(transition)
            } else {
                None
            }
        })
        .collect()
    }

    pub fn status(&self) -> Status {
        if let Some(Ends { source, sink }) = self.ends {
            let begun = if self.case == 1 { self.start[source].max(1) } else { 1 };
            if self.marking[sink] >= begun {
                return if self.marking.total() == u64::from(begun) {
                    Status::Finished
                } else {
                    Status::LeftOver
                };
            }
        }
        match (
            &self.enabled[..],
            self.unripe().filter(|token| token.0 == self.case).map(|token| token.2).min(),
        ) {
            ([], Some(date)) => Status::AwaitsDate(date),
            ([], None) => Status::Stuck,
            (enabled, _) if enabled.iter().all(|&step| self.trigger(step).is_some()) => Status::AwaitsTrigger,
            _ => Status::Running,
        }
    }

    /// Looks at each case in turn.
    pub fn each_case<T>(&mut self, look: impl Fn(&Self) -> T) -> Vec<T> {
        let current = self.case;
        if self.cases == 1 {
            return vec![look(self)];
        }
        let seen = self.cases().map(|case| (self.turn_to(case), look(self)).1).collect();
        self.turn_to(current);
        seen
    }

    fn apply(&mut self, step: &Step) -> Result<(), Refusal> {
        match *step {
            Step::Fire(case, transition, ref written) => {
                if case != self.case {
                    self.switch(case);
                }
                // Tokens whose data clashes are refused before a step is made of them.
                let mut data = self.merged(transition).unwrap_or_default();
                data.write(&self.act(transition).name, written.clone());
                self.flat.net[transition].fire(&mut self.marking)?;
                self.coloured.fire_with(&mut self.tokens, transition, case, data)?;
            }
            Step::WaitUntil(date) => self.date = date,
            Step::Arrive(ref input, date) => {
                let source = self.ends.ok_or(Refusal::NotEnabled)?.source;
                self.cases += 1;
                self.tokens.put(self.cases, source, Data::new(input.clone()), 1);
                self.timestamps.push((self.cases, source, date));
                self.switch(self.cases);
            }
        }
        Ok(())
    }

    /// Takes a step, on a new branch of the history unless it was taken from here before.
    pub fn take(&mut self, step: Step) -> Result<(), Problem> {
        if matches!(step, Step::Arrive(..)) && self.cases == MOST_CASES {
            return Err(Problem::new(
                format!("The player holds {MOST_CASES} cases at most."),
                "The Agents mode runs more.",
            ));
        }
        self.apply(&step).map_err(|refusal| match refusal {
            Refusal::NotEnabled => Problem::new("That cannot happen now.", "Choose a task that stands out."),
            Refusal::Overflow(_) => Problem::new(
                format!("A place would hold more than {}.", count(u32::MAX.into(), "token")),
                "That is the limit.",
            ),
        })?;
        self.history.record(step);
        self.refresh();
        Ok(())
    }

    /// Records a whole run of the first case from the current moment, by control flow alone, and stays at its end.
    /// Linear in the run's arcs.
    pub fn follow(&mut self, run: &[TransitionId]) -> Result<(), Refusal> {
        let followed = run.iter().try_for_each(|&transition| {
            // A token is taken only once its date has come.
            while let Some(date) = self.next_date().filter(|_| !self.can_consume(transition)) {
                self.date = date;
                self.history.record(Step::WaitUntil(date));
            }
            let step = Step::Fire(1, transition, Fields::new());
            self.apply(&step).map(|()| self.history.record(step))
        });
        self.refresh();
        followed
    }

    pub fn go_to(&mut self, moment: Moment) {
        let data = Data::new(self.input.clone());
        (self.tokens, self.date, self.cases) = (Tokens::default(), Amount::default(), 1);
        self.timestamps.retain(|token| token.0 == 1);
        self.start.marked().for_each(|(place, count)| self.tokens.put(1, place, data.clone(), count));
        self.switch(1);
        for step in self.history.go_to(moment) {
            self.apply(&step).expect("a recorded step can be taken again");
        }
        self.refresh();
    }

    /// The step that automatic play takes next: evenly by case, then by task, then among the branches that the guards
    /// leave. A case that fails is passed over while another can go on.
    pub fn draw(&mut self, supply_triggers: bool) -> Result<Option<Step>, Problem> {
        let (mut cases, current, mut failure) = (Vec::from_iter(self.cases()), self.case, None);
        cases.shuffle(&mut self.random);
        for case in cases {
            if case != self.case {
                self.turn_to(case);
            }
            let ready: Vec<_> = self
                .enabled
                .iter()
                .copied()
                .filter(|&step| supply_triggers || self.trigger(step).is_none())
                .collect();
            let tasks: Vec<_> = ready.chunk_by(|&a, &b| self.task_of(a) == self.task_of(b)).collect();
            let Some(&way) = tasks.choose(&mut self.random).and_then(|ways| ways.choose(&mut self.random))
            else {
                continue;
            };
            match self.prospect(way, Some(&Fields::new())) {
                Ok(Prospect::Ready { written, ways }) => {
                    return Ok(ways.choose(&mut self.random).map(|&way| Step::Fire(case, way, written)));
                }
                other => failure = other.err().map(|problem| (case, problem)),
            }
        }
        self.turn_to(failure.as_ref().map_or(current, |failure| failure.0));
        self.next_date().map_or_else(
            || failure.map_or(Ok(None), |failure| Err(failure.1)),
            |date| Ok(Some(Step::WaitUntil(date))),
        )
    }

    /// Plays one pass through a subprocess. It stops early at a choice or a form, and returns the ways there.
    pub fn step_over(&mut self, task: Spot) -> Result<Vec<TransitionId>, Problem> {
        let outputs: Vec<_> = (self.flat.wiring(task.instance).outgoing(task.node))
            .map(|(arc, _)| {
                self.flat.instances[task.instance].places[self.flat.wiring(task.instance).links[arc].place]
            })
            .collect();
        for _ in 0..MOST_STEPS_OVER {
            let (offers, net) = (self.offers(task), &self.flat.net);
            let rivals = |a: TransitionId, b: TransitionId| {
                self.act(a).name != self.act(b).name
                    && net[a].inputs.iter().any(|arc| net[b].takes().any(|other| other.place == arc.place))
            };
            let mut unrivalled = offers.iter().filter(|&&a| !offers.iter().any(|&b| rivals(a, b)));
            let certain = unrivalled.find_map(|&step| match self.prospect(step, None) {
                Ok(Prospect::Ready { written, ways }) if ways.len() == 1 => Some(Ok((ways[0], written))),
                other => other.err().map(Err),
            });
            let Some((step, written)) = certain.transpose()? else { return Ok(offers) };
            let leaves = net[step].outputs.iter().any(|arc| outputs.contains(&arc.place));
            self.take(Step::Fire(self.case, step, written))?;
            if leaves {
                break;
            }
        }
        Ok(Vec::new())
    }
}
