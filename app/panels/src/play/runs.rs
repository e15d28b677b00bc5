//! Runs that are saved with the document, carried by a link, or filmed.

use maud::{Markup, html};
use netloom_model::{Problem, UniqueIds, count};
use netloom_net::TransitionId;
use netloom_player::{Game, Moment};
use netloom_protocol::{Mode, Stage};
use serde::{Deserialize, Serialize};

use super::Table;
use crate::desk::Desk;
use crate::widgets::{button, code, select, typing};

const NAME: &str = "name of the run";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Save,
    Load(usize),
    /// The one that a list names.
    Pick,
    Delete(usize),
    Film,
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        Self::Play(super::Action::Runs(action))
    }
}

impl Table {
    /// What has been played from the start, in a mode that has the player.
    pub fn steps(&self, desk: &Desk) -> Vec<TransitionId> {
        let game = self.game().filter(|_| matches!(desk.situation.mode, Mode::Play | Mode::Analyse));
        game.map(|game| game.player.run()).unwrap_or_default()
    }

    /// The same by ids, which outlast most edits.
    pub fn run(&self, desk: &Desk) -> Vec<String> {
        self.ids(desk, self.steps(desk).iter().map(|step| step.index()))
    }

    fn ids(&self, desk: &Desk, numbers: impl Iterator<Item = usize>) -> Vec<String> {
        let ids =
            self.game().map(|game| desk.document.flat_ids(&game.player.flat).transitions).unwrap_or_default();
        numbers.map(|number| ids.get(number).cloned().unwrap_or_default()).collect()
    }

    /// Lays a run into the history. Before an audience it waits at its start.
    pub fn load(&mut self, desk: &Desk, run: &[String], rewind: bool) -> Result<(), Problem> {
        self.by_hand(desk, |game| {
            game.follow(&desk.document, run.iter().collect())
                .map_err(|problem| Problem { hint: "Play it anew, and save that.".into(), ..problem })?;
            if rewind {
                game.go_to(Moment::default());
            }
            Ok(())
        })
    }

    /// The run of a link: the transitions' numbers, with points between.
    pub fn load_numbers(&mut self, desk: &Desk, numbers: &str) -> Result<(), Problem> {
        let run = self.ids(desk, numbers.split('.').map_while(|number| number.parse().ok()));
        self.load(desk, &run, desk.situation.stage != Stage::Studio)
    }

    pub(super) fn keep_runs(&mut self, desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
        match action {
            Action::Save => {
                let (run, mut names) = (self.run(desk), UniqueIds::default());
                desk.document.runs.iter().for_each(|saved| _ = names.claim(&saved.0));
                let typed = desk.typed.remove(NAME).filter(|name| !name.trim().is_empty());
                let name =
                    names.claim(&typed.unwrap_or_else(|| format!("Run {}", desk.document.runs.len() + 1)));
                desk.edit(false, |document, _| {
                    document.runs.push((name, run));
                    Ok(())
                })
            }
            Action::Pick => {
                value.parse().map_or(Ok(()), |index| self.keep_runs(desk, Action::Load(index), ""))
            }
            Action::Load(index) => {
                desk.document.runs.get(index).map_or(Ok(()), |saved| self.load(desk, &saved.1, true))
            }
            Action::Delete(index) => desk.edit(false, |document, _| {
                document.runs.drain(index.min(document.runs.len())..(index + 1).min(document.runs.len()));
                Ok(())
            }),
            Action::Film => {
                let Some(Ok(game)) = &mut self.game else { return Ok(()) };
                let film = game.film(&desk.document)?;
                desk.download(format!("{} run.svg", desk.document.title()), film.as_bytes());
                Ok(())
            }
        }
    }
}

pub fn view(desk: &Desk, game: &Game) -> Markup {
    let has_begun = game.player.history.now() != Moment::default();
    html! {
        section.stack hidden[!has_begun && desk.document.runs.is_empty()] {
            h3 { "Saved runs" }
            div {
                @for (index, (name, run)) in desk.document.runs.iter().enumerate() {
                    .row {
                        .grow { button.plain data-do=(code(Action::Load(index))) { span.grow { (name) } span.soft { (count(run.len() as u64, "step")) } } }
                        button.icon aria-label={ "Delete " (name) } data-do=(code(Action::Delete(index))) { "×" }
                    }
                }
            }
            form.stack hidden[!has_begun] data-do=(code(Action::Save)) {
                (typing(desk, "Name", NAME, "", "of the run so far"))
                .wrap { button { "Save this run" } (button("Save as animated SVG", "", Action::Film)) }
            }
        }
    }
}

/// For the controls, where there is no panel.
pub fn picker(desk: &Desk) -> Markup {
    let numbers = Vec::from_iter((0..desk.document.runs.len()).map(|number| number.to_string()));
    let runs = numbers.iter().zip(&desk.document.runs).map(|(number, saved)| (&**number, &*saved.0));
    html! { @if !numbers.is_empty() { (select("Saved runs", [("", "Saved runs…")].into_iter().chain(runs), "", Action::Pick)) } }
}
