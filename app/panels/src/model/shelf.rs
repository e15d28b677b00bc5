//! The repository browser: a card for each activity, by category.

use maud::{Markup, html};
use netloom_diagram::{Drawing, Marks, role_ink};
use netloom_formats::{link, native};
use netloom_model::{Activity, Amount, Problem, count};
use netloom_protocol::Effect;
use netloom_repository::{carry, differences, matches};
use serde::{Deserialize, Serialize};

use super::{Dialog, Workshop, draft, exchange};
use crate::desk::Desk;
use crate::widgets::{action_of, breakable, button, code, picture, role_tag, sentence};

const SEARCH: &str = "search";
const MOST_CARDS: usize = 150;
const MOST_PREVIEWED: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Toggle(String),
    Compare(String),
    /// Puts the document's version into the repository.
    Keep(String),
    /// Puts the repository's version into the document.
    Adopt(String),
    Remove(String),
    PickFile,
    /// With whether entries that differ are replaced too.
    Import(bool),
    Share,
    Download,
    CopyLink,
    Close,
}
action_of!(Shelf);

pub fn link(desk: &Desk) -> String {
    [desk.situation.address.split('#').next().unwrap_or_default(), &link::write(&desk.repository().own)]
        .concat()
}

impl Workshop {
    pub fn shelve(&mut self, desk: &mut Desk, action: Action) -> Result<(), Problem> {
        match action {
            Action::Toggle(name) => self.open = Some(name).filter(|name| self.open.as_ref() != Some(name)),
            Action::Compare(name) => self.dialog = Some(Dialog::Difference(name)),
            Action::Keep(name) => {
                desk.store(|repository, document| {
                    repository.put(document, &name);
                    Ok(())
                })?;
                self.close();
            }
            Action::Adopt(name) => {
                desk.edit(false, |document, repository| {
                    repository.source(&name).inspect(|source| carry(document, source, &name));
                    Ok(())
                })?;
                self.close();
            }
            Action::Remove(name) => {
                desk.store(|repository, _| repository.remove(&name))?;
                (self.dialog, self.draft) = (None, None);
            }
            Action::PickFile => desk.effects.push(Effect::PickFile),
            Action::Import(replace) => {
                let Some(Dialog::Import(other)) = self.dialog.take() else { return Ok(()) };
                let [new, different] = exchange::news(desk, &other);
                let names = [&new[..], if replace { &different } else { &[] }].concat();
                desk.store(|repository, _| {
                    names.iter().for_each(|name| repository.put(&other, name));
                    Ok(())
                })?;
                desk.tell(format!("Your repository has taken in {}.", count(names.len() as u64, "item")));
            }
            Action::Share => self.dialog = Some(Dialog::Share),
            Action::Download => desk.download(
                "Activity repository.netloom".into(),
                native::write(&desk.repository().own).as_bytes(),
            ),
            Action::CopyLink => desk.effects.push(Effect::Copy(link(desk))),
            Action::Close => self.close(),
        }
        Ok(())
    }
}

pub fn view(desk: &Desk, open: Option<&str>) -> Markup {
    let search = desk.typed(SEARCH, "");
    let mut found: Vec<_> = desk.activities().filter(|activity| matches(activity, search)).collect();
    let mut categories = Vec::new();
    found.sort_by_cached_key(|activity| {
        let known = categories.iter().position(|category| *category == activity.category.to_lowercase());
        known.unwrap_or_else(|| (categories.len(), categories.push(activity.category.to_lowercase())).0)
    });
    let hidden = found.len().saturating_sub(MOST_CARDS);
    found.truncate(MOST_CARDS);
    html! {
        .row { h2.grow { "Activities" } (button("New", "", draft::Action::New)) }
        input type="search" aria-label="Search the repository" placeholder="Search the repository" value=(search) data-live data-do=(code(crate::Action::Type(SEARCH.into())));
        div.stack {
            @if let Some(problem) = &desk.locked { p.soft { "Your own entries cannot be read, and are left as they are. " (problem) } }
            @for group in found.chunk_by(|a, b| a.category.to_lowercase() == b.category.to_lowercase()) {
                h3 { (if group[0].category.is_empty() { "Other" } else { &group[0].category }) }
                @for activity in group { (card(desk, activity, open == Some(&activity.name))) }
            }
            @if found.is_empty() { p.soft { "No activity matches." } }
            @if hidden > 0 { p.soft { "Search to see the other " (hidden) "." } }
        }
        h3 { "Your repository" }
        .wrap { (button("Share or save", "", Action::Share)) (button("Import", "", Action::PickFile)) }
    }
}

fn card(desk: &Desk, activity: &Activity, open: bool) -> Markup {
    let (name, document) = (&activity.name, &desk.document);
    let stored = desk.repository().source(name);
    let differs = stored.is_some_and(|stored| !differences([document, stored], name).is_empty());
    let source = desk.source(name).unwrap_or(document);
    html! {
        .card.activity.stack.tight draggable="true" data-drag=(name) data-key=(name) {
            button.plain aria-expanded=(open) data-do=(code(Action::Toggle(name.clone()))) {
                b { (breakable(name)) }
                span.wrap {
                    @for role in &activity.roles { (role_tag(role, role_ink(&document.resources, role))) }
                    @if activity.workflow.is_some() { span.tag.quiet { "complex" } }
                    @if let Some(duration) = activity.duration { span.soft { (Amount::interval(duration)) " " (document.time_unit.symbol()) } }
                }
            }
            @if differs { (button("Differs from the repository", "plain warn", Action::Compare(name.clone()))) }
            @if open {
                .stack {
                    @if !activity.description.is_empty() { p { (activity.description) } }
                    dl.values {
                        @for (label, ports) in [("Inputs", &activity.inputs), ("Outputs", &activity.outputs)] {
                            dt { (label) } dd { @if ports.is_empty() { "none" } @else { (ports.join(", ")) } }
                        }
                        @if activity.workflow.is_none() {
                            dt { "Done by" } dd { @if activity.human { "a person" } @else if activity.code.is_empty() { "nothing yet" } @else { "code" } }
                        }
                        @if let Some(dataset) = &activity.dataset { dt { "Beside" } dd { (dataset) } }
                    }
                    @if let Some(index) = activity.workflow.as_ref().and_then(|id| source.workflow_index(id)) { (preview(source, index)) }
                    .wrap {
                        button.main title="After the selected node, or into the selected arc" data-add=(name) { "Add" }
                        (button("Edit", "", draft::Action::Edit(name.clone())))
                        @if stored.is_none() { (button("Keep in my repository", "", Action::Keep(name.clone()))) }
                    }
                }
            }
        }
    }
}

pub fn preview(source: &netloom_model::Document, index: usize) -> Markup {
    let workflow = &source.workflows[index];
    let tasks = netloom_model::list(workflow.tasks.iter().map(|task| netloom_model::quoted(task.title())));
    let drawing = Drawing::new(workflow).ok().filter(|_| workflow.node_count() <= MOST_PREVIEWED);
    html! {
        @if let Some(drawing) = drawing { (picture(&drawing.scene(workflow, &source.resources, &Marks::default(), None), "Its workflow")) }
        p.soft { "Made of " (sentence(&tasks)) "." }
    }
}
