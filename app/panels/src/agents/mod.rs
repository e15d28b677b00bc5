//! The Agents mode: roles, components, code, and runs.

mod outpost;
mod roles;
mod run;
mod run_view;
mod stage;

use std::rc::Rc;

use maud::{Markup, html};
use netloom_agents::Deployment;
use netloom_agents::check::{Check, Findings};
use netloom_diagram::Marks;
use netloom_formats::bundle;
use netloom_model::{Flat, Problem, list, quoted};
use netloom_net::Tokens;
use netloom_protocol::{Mode, Move, Slot, Tone, Verdict};
pub use outpost::Outpost;
use serde::{Deserialize, Serialize};

use crate::View;
use crate::desk::Desk;
use crate::widgets::{action_of, button, listing, refusal, sentence, standing, switch};

/// The check's work between two looks at what the user does.
const SLICE: u64 = 500_000;
const MOST_LINES: usize = 1500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Roles,
    Components,
    Code,
    Run,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Tab(Tab),
    /// Gives a role by hand to a task, by its workflow's id and its own.
    Cast(String, String),
    Stage(stage::Action),
    Script(usize),
    Bundle,
    Run(run::Action),
}
action_of!(Agents);

/// A compilation, with its check under way or done.
struct Built {
    deployment: Rc<Deployment>,
    check: Result<Findings, Box<Check>>,
    stage: stage::Stage,
    script: usize,
}

#[derive(Default)]
pub struct Agents {
    tab: Tab,
    /// The version of the document that the next two are of.
    version: u64,
    roles: Option<roles::Roles>,
    built: Option<Result<Built, Problem>>,
    /// It goes on while the document is edited, with the agents that it began with.
    run: Option<run::Run>,
}

/// The tokens of the workflow's cases, as the canvas shows them.
fn case_marks(desk: &Desk, flat: &Flat, tokens: &Tokens<()>, several: bool) -> Marks {
    let (holder, mut marks) = (flat.holders(flat.instance_at(&desk.situation.trail).0), Marks::default());
    marks.show_cases(
        tokens.all().filter_map(|(case, place, _, count)| Some((case, holder(place)?, count))),
        several,
        None,
    );
    marks
}

impl Agents {
    fn built(&mut self) -> Option<&mut Built> {
        self.built.as_mut()?.as_mut().ok()
    }

    pub fn follow(&mut self, desk: &mut Desk) {
        if self.run.take_if(|run| run.opened != desk.situation.meaning.0).is_some() {
            desk.host.close_sites();
        }
        if self.version != desk.version {
            (self.version, self.roles, self.built) = (desk.version, None, None);
        }
        let (here, tab) = (desk.situation.mode == Mode::Agents, self.tab);
        if let Some(built) = self.built().filter(|_| !here || tab != Tab::Components) {
            built.stage.pause();
        }
        if here && desk.situation.verdict == Some(Verdict::Sound) && self.built.is_none() {
            self.roles = roles::Roles::new(&desk.document);
            self.built = Some(Deployment::compile(desk.document.clone(), None).map(|deployment| Built {
                check: Err(Box::new(Check::new(&deployment.rules))),
                stage: stage::Stage::new(&deployment.rules, desk.host.seed()),
                deployment: Rc::new(deployment),
                script: 0,
            }));
        }
    }

    pub fn due(&self, desk: &Desk) -> Option<u64> {
        let built = self
            .built
            .as_ref()
            .and_then(|built| built.as_ref().ok())
            .filter(|_| desk.situation.mode == Mode::Agents);
        let own = built.and_then(|built| if built.check.is_err() { Some(0) } else { built.stage.due() });
        own.into_iter().chain(self.run.as_ref().and_then(|run| run.redraw)).min()
    }

    /// Returns whether anything has changed.
    pub fn wake(&mut self, desk: &mut Desk) -> bool {
        let now = desk.host.now();
        let mut changed =
            self.run.as_mut().is_some_and(|run| run.redraw.take_if(|time| *time <= now).is_some());
        if let Some(built) = self.built().filter(|_| desk.situation.mode == Mode::Agents) {
            let rules = &built.deployment.rules;
            if let Some(findings) = built.check.as_mut().err().and_then(|check| check.advance(rules, SLICE)) {
                (built.check, changed) = (Ok(findings), true);
            }
            changed |= built.stage.wake(desk, rules);
        }
        changed
    }

    pub fn hear_site(&mut self, desk: &mut Desk, answer: Option<&str>) {
        self.run.iter_mut().for_each(|run| run.hear(desk, answer));
    }

    pub fn control(&mut self, desk: &mut Desk, step: Move) -> Result<(), Problem> {
        let tab = self.tab;
        if let Some(built) = self.built().filter(|_| tab == Tab::Components) {
            built.stage.control(desk, &built.deployment.rules, step);
        }
        Ok(())
    }

    pub fn perform(&mut self, desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
        match (action, self.built.as_mut().and_then(|built| built.as_mut().ok())) {
            (Action::Tab(tab), _) => self.tab = tab,
            (Action::Cast(workflow, task), _) => return roles::cast(desk, &workflow, &task, value),
            (Action::Stage(action), Some(built)) => {
                built.stage.perform(desk, &built.deployment.rules, action, value)
            }
            (Action::Script(role), Some(built)) => {
                built.script = role.min(built.deployment.system().scripts.len() - 1)
            }
            (Action::Bundle, Some(built)) => {
                let files = bundle::files(&built.deployment.document, built.deployment.scripts());
                desk.download(
                    format!("{} agents.zip", desk.document.title()),
                    &netloom_formats::archive::zip(&files),
                );
            }
            (Action::Run(run::Action::Start), Some(built)) => {
                self.run = Some(run::Run::start(desk, built.deployment.clone())?)
            }
            (Action::Run(action), _) => {
                return self.run.as_mut().map_or(Ok(()), |run| run.perform(desk, action));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn show(&self, desk: &Desk, view: &mut View) {
        let (Some(built), Some(Verdict::Sound)) = (&self.built, desk.situation.verdict) else {
            view.explain = true;
            let text =
                "Agents are made only from a sound workflow, so that every case that they begin can end.";
            let title =
                if desk.situation.verdict.is_some() { "No agents" } else { "Waiting for the verdict" };
            return view.fill(
                Slot::Panel,
                standing(
                    if desk.situation.verdict.is_some() { Tone::Warn } else { Tone::Faded },
                    title,
                    text,
                ),
            );
        };
        let content = match (self.tab, built) {
            (Tab::Roles, _) => html! {
                @if let Err(problem) = built { (refusal("No agents yet", problem)) }
                @if let Some(roles) = &self.roles { (roles.show(desk, view)) }
            },
            (_, Err(problem)) => refusal("No agents yet", problem),
            (Tab::Components, Ok(built)) => {
                html! { (built.stage.show(desk, &built.deployment, view)) (built.verdict()) }
            }
            (Tab::Code, Ok(built)) => built.code(view),
            (Tab::Run, Ok(built)) => run_view::show(desk, &built.deployment, self.run.as_ref(), view),
        };
        let tabs =
            [("Roles", Tab::Roles), ("Components", Tab::Components), ("Code", Tab::Code), ("Run", Tab::Run)];
        view.fill(Slot::Panel, html! {
            .segments role="group" aria-label="Step of the method" { @for (label, tab) in tabs { (switch(label, tab == self.tab, Action::Tab(tab))) } }
            .stack data-key=(self.tab as usize) { (content) }
        });
    }
}

fn unimplemented(deployment: &Deployment) -> Markup {
    let missing = deployment.unimplemented();
    html! {
        @if !missing.is_empty() {
            h3 { "No implementation yet" }
            p { (sentence(&Vec::from_iter(missing.iter().take(200).map(|name| quoted(name))).join(", "))) @if missing.len() > 200 { " and more" } "." }
            p.soft { "In the Model mode, give each an activity with code, or one that a person does. A dry run needs neither." }
        }
    }
}

impl Built {
    fn verdict(&self) -> Markup {
        let rules = &self.deployment.rules;
        html! {
            h3 { "The compiler's check" }
            @match &self.check {
                Err(_) => p.soft { "Exploring the components…" },
                Ok(Findings { fault: Some(fault), .. }) => {
                    (standing(Tone::Bad, "The agents leave the workflow", &fault.sentence))
                    p.soft { "After " (list(fault.run.iter().filter_map(|&step| self.deployment.work(step)))) "." }
                }
                Ok(findings) => {
                    .row { b.grow { "The agents follow the workflow" } span.tag.good { (if findings.states.is_some() { "exhaustive" } else { "sampled" }) } }
                    @for text in findings.method(rules) { p.soft { (sentence(&text)) } }
                }
            }
        }
    }

    fn code(&self, view: &mut View) -> Markup {
        let (scripts, deployment) = (self.deployment.scripts(), &self.deployment);
        let (name, source) = &scripts[self.script];
        let cut = source.match_indices('\n').nth(MOST_LINES).map(|(end, _)| end);
        view.fill(
            Slot::Board,
            html! {
                .pane data-key=(name) role="region" aria-label=(name) tabindex="0" {
                    pre.listing.mono { (listing(source[..cut.unwrap_or(source.len())].trim_end(), None)) }
                    @if cut.is_some() { p.soft { "The bundle has the rest." } }
                }
            },
        );
        html! {
            p { "Each role's tables and its activities' code, in one Rhai script. This is what runs." }
            .wrap role="group" aria-label="Script" { @for (number, role) in deployment.system().roles().enumerate() { (switch(role, number == self.script, Action::Script(number))) } }
            .wrap { (button("Download the bundle", "main", Action::Bundle)) }
            small.soft { "The command runs it: " code { "netloom run FILE.zip" } }
            (unimplemented(deployment))
            (self.verdict())
        }
    }
}
