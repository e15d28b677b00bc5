//! The activity editor: an activity as it is being typed, its code, and a box to try that in.

use maud::{Markup, html};
use netloom_data::{Bench, Data, Fields, Work};
use netloom_editor::{Command, Editor};
use netloom_model::{Activity, Amount, Dataset, Document, Node, Problem, quoted};
use netloom_repository::{assign, carry, compose, differences, entry, pass_on, rename};
use netloom_script::{Function, Mishap, Program, Sandbox};
use serde::{Deserialize, Serialize};

use super::{Dialog, Workshop, shelf};
use crate::desk::Desk;
use crate::widgets::{action_of, area, button, checkbox, code, fields, listing, sentence, typing};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    New,
    Edit(String),
    /// The selected task, or the selected tasks as a subprocess.
    FromSelection,
    Try,
    Save,
    Cancel,
    /// Asks whether to remove it from the repository.
    Doubt,
}
action_of!(Draft);

/// The task that is to stand for a new activity, in a copy of the document that has such a task.
struct Origin {
    document: Document,
    workflow: usize,
    task: usize,
    selection: Vec<Node>,
}

pub struct Draft {
    /// The name of the activity that is being changed.
    old: Option<String>,
    /// The activity comes first, with all that it needs.
    entry: Document,
    origin: Option<Origin>,
    /// The version of the document that it was begun in.
    version: u64,
    trial: Option<Result<Fields, Mishap>>,
    refusal: Option<Problem>,
    doubting: bool,
}

fn key(field: &str) -> String {
    format!("activity {field}")
}

fn names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for name in text.split([',', ';', '\n']).map(str::trim).filter(|name| !name.is_empty()) {
        names.extend((!names.iter().any(|known| known == name)).then(|| name.to_owned()));
    }
    names
}

/// A new activity from the selection, named and timed as its task is.
fn from_selection(desk: &Desk) -> Result<(Document, Origin), Problem> {
    let mut editor = Editor::new(desk.document.clone())?;
    editor.open(desk.situation.trail.clone());
    let (nodes, several) = (&desk.situation.nodes, desk.situation.nodes.len() > 1);
    if several {
        editor.run(Command::Extract(nodes.clone()))?;
    }
    let [Node::Task(index)] = (if several { editor.selected_nodes() } else { nodes.clone() })[..] else {
        return Err(Problem::new("That needs a task.", "Select one first."));
    };
    let (task, mut document) = (&editor.workflow().tasks[index], editor.document().clone());
    let inner = task.subprocess.as_ref().and_then(|id| document.workflow_index(id));
    let made = inner.map(|inner| compose(&document, inner)).transpose()?.unwrap_or_default();
    // No activity can be called by an empty name, so this one hides none.
    document.activities.push(Activity {
        roles: task.role.iter().cloned().collect(),
        duration: task.duration,
        ..made
    });
    let mut entry = entry(&document, "");
    entry.activities[0].name = if several { String::new() } else { task.name.clone() };
    Ok((
        entry,
        Origin {
            document: editor.document().clone(),
            workflow: editor.workflow_index(),
            task: index,
            selection: nodes.clone(),
        },
    ))
}

impl Workshop {
    pub fn draft(&mut self, desk: &mut Desk, action: Action) -> Result<(), Problem> {
        let resumes = |draft: &Draft| match (&action, &draft.origin) {
            (Action::New, None) => draft.old.is_none(),
            (Action::Edit(name), None) => draft.old.as_ref() == Some(name) && draft.version == desk.version,
            (Action::FromSelection, Some(origin)) => {
                origin.selection == desk.situation.nodes && draft.version == desk.version
            }
            _ => false,
        };
        if self.draft.as_ref().is_some_and(resumes) {
            return self.resume();
        }
        let (old, entry, origin) = match (action, &mut self.draft) {
            (Action::New, _) => (
                None,
                Document { activities: vec![Activity::default()], ..netloom_repository::empty() },
                None,
            ),
            (Action::Edit(name), _) => {
                let Some(source) = desk.source(&name) else { return Ok(()) };
                (Some(name.clone()), entry(source, &name), None)
            }
            (Action::FromSelection, _) => {
                from_selection(desk).map(|(entry, origin)| (None, entry, Some(origin)))?
            }
            (action, Some(draft)) => {
                match action {
                    Action::Try => draft.trial = Some(draft.try_out(desk)),
                    Action::Doubt => draft.doubting = true,
                    Action::Save if let Err(problem) = draft.save(desk) => draft.refusal = Some(problem),
                    _ => (self.dialog, self.draft) = (None, None),
                }
                return Ok(());
            }
            (_, None) => return Ok(()),
        };
        let draft =
            Draft { old, entry, origin, version: desk.version, trial: None, refusal: None, doubting: false };
        desk.typed.extend(draft.texts().map(|(field, text)| (key(field), text)));
        self.draft = Some(draft);
        self.resume()
    }

    fn resume(&mut self) -> Result<(), Problem> {
        self.dialog = Some(Dialog::Draft);
        Ok(())
    }
}

impl Draft {
    /// Each field as it is first shown.
    fn texts(&self) -> impl Iterator<Item = (&'static str, String)> {
        let activity = self.entry.activities[0].clone();
        let dataset = self
            .entry
            .datasets
            .iter()
            .find(|dataset| Some(&dataset.name) == activity.dataset.as_ref())
            .cloned()
            .unwrap_or_default();
        [
            ("name", activity.name),
            ("category", activity.category),
            ("description", activity.description),
            ("inputs", activity.inputs.join(", ")),
            ("outputs", activity.outputs.join(", ")),
            ("roles", activity.roles.join(", ")),
            ("duration", activity.duration.map(Amount::interval).unwrap_or_default()),
            ("human", activity.human.to_string()),
            (
                "parameters",
                activity
                    .parameters
                    .iter()
                    .map(|(name, value)| format!("{name} = {value}"))
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            ("code", activity.code),
            ("dataset", dataset.name),
            ("site", dataset.site),
            ("content", dataset.content),
            ("trial", String::new()),
        ]
        .into_iter()
    }

    /// The entry as the fields now have it.
    fn read(&self, desk: &Desk) -> Result<Document, Problem> {
        let (text, mut entry) = (|field: &str| desk.typed(&key(field), "").trim(), self.entry.clone());
        let parameter = |line: &str| {
            let (name, value) = line.split_once('=').ok_or_else(|| {
                Problem::new(format!("The parameter “{line}” has no value."), "Write it like limit = 10.")
            })?;
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        };
        let dataset = Some(text("dataset")).filter(|name| !name.is_empty());
        if let Some(name) = dataset {
            netloom_data::json(text("content"), "The data set")?;
            let site =
                Some(text("site")).filter(|site| !site.is_empty()).unwrap_or(netloom_agents::run::HOME);
            entry.datasets.retain(|dataset| dataset.name != name);
            entry.datasets.push(Dataset {
                name: name.into(),
                site: site.into(),
                content: text("content").into(),
            });
        }
        // A role that the document spells otherwise is that role.
        let spelt = |role: String| {
            desk.document
                .resources
                .iter()
                .map(|known| &known.name)
                .find(|known| known.eq_ignore_ascii_case(&role))
                .cloned()
                .unwrap_or(role)
        };
        entry.activities[0] = Activity {
            name: text("name").into(),
            category: text("category").into(),
            description: text("description").into(),
            inputs: names(text("inputs")),
            outputs: names(text("outputs")),
            roles: names(text("roles")).into_iter().map(spelt).collect(),
            duration: netloom_formats::table::parse_interval(text("duration"), desk.document.time_unit)?,
            workflow: self.entry.activities[0].workflow.clone(),
            human: text("human") == "true",
            code: desk.typed(&key("code"), "").trim_end().into(),
            parameters: text("parameters")
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(parameter)
                .collect::<Result<_, Problem>>()?,
            dataset: dataset.map(String::from),
        };
        Ok(entry)
    }

    fn try_out(&self, desk: &Desk) -> Result<Fields, Mishap> {
        let plain = |problem: Problem| Mishap::new(problem.to_string());
        let entry = self.read(desk).map_err(plain)?;
        let (activity, input) =
            (&entry.activities[0], netloom_data::input(desk.typed(&key("trial"), "")).map_err(plain)?);
        let dataset = entry.datasets.iter().find(|dataset| Some(&dataset.name) == activity.dataset.as_ref());
        let (function, ports) = (Function::activity(1, &activity.code)?, |names: &[String]| {
            names.iter().map(|name| (name.clone(), name.clone())).collect()
        });
        let work = Work {
            function: Some(function.name),
            inputs: ports(&activity.inputs),
            outputs: ports(&activity.outputs),
            parameters: activity
                .parameters
                .iter()
                .map(|(name, value)| (name.clone(), netloom_data::typed(value)))
                .collect(),
            ..Work::default()
        };
        let bench = Bench { sandbox: &Sandbox::default(), program: &Program::compile(&function.source)? };
        work.written(work.run(
            &Data::new(input),
            &dataset.map(|dataset| netloom_data::typed(&dataset.content)).unwrap_or_default(),
            "trial",
            bench,
        )?)
    }

    /// Whether saving changes the document, and whether it changes the repository. Where the two differ already, it
    /// is the document's version that is edited.
    fn reach(&self, desk: &Desk) -> (bool, bool) {
        let Some(old) = &self.old else { return (self.origin.is_some(), true) };
        let stored = desk.repository().source(old);
        (
            desk.document.activity(old).is_some(),
            stored.is_some_and(|stored| differences([&desk.document, stored], old).is_empty()),
        )
    }

    fn save(&self, desk: &mut Desk) -> Result<(), Problem> {
        let (entry, (in_document, in_repository)) = (self.read(desk)?, self.reach(desk));
        let name = &entry.activities[0].name;
        if name.is_empty() {
            return Err(Problem::new("The activity has no name.", "Give it one."));
        } else if self.old.as_ref() != Some(name) && desk.source(name).is_some() {
            return Err(Problem::new(
                format!("There is an activity called {} already.", quoted(name)),
                "Choose another name, or use that one.",
            ));
        } else if let Some(dataset) = entry.activities[0]
            .dataset
            .as_ref()
            .filter(|name| self.entry.activities[0].dataset.as_ref() != Some(name))
            && [&desk.document, &desk.repository().own]
                .iter()
                .flat_map(|document| &document.datasets)
                .any(|known| known.name == *dataset && !entry.datasets.contains(known))
        {
            return Err(Problem::new(
                format!("Another activity has a different data set called {}.", quoted(dataset)),
                "Choose another name for this one.",
            ));
        }
        let put = |into: &mut Document| {
            self.old.iter().for_each(|old| rename(into, old, name));
            let before = into.activity(name).cloned();
            carry(into, &entry, name);
            before.inspect(|before| pass_on(into, before));
        };
        if in_repository {
            desk.store(|repository, _| {
                put(&mut repository.own);
                Ok(())
            })?;
        }
        match &self.origin {
            Some(origin) if self.version == desk.version => desk.edit(false, |document, _| {
                *document = origin.document.clone();
                let task = &mut document.workflows[origin.workflow].tasks[origin.task];
                let own = task.subprocess.take();
                task.name = name.clone();
                put(document);
                assign(document, origin.workflow, origin.task, Some(name))?;
                document.drop_unused(own.into_iter().collect(), Vec::new(), "");
                Ok(())
            }),
            None if in_document => desk.edit(false, |document, _| {
                put(document);
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    pub fn view(&self, desk: &Desk) -> Markup {
        let line = |label: &str, field: &str, hint: &str| typing(desk, label, &key(field), "", hint);
        let inner = self.entry.activities[0].workflow.as_ref().and_then(|id| self.entry.workflow_index(id));
        let is_own = self.old.as_ref().filter(|old| desk.repository().own.activity(old).is_some());
        html! {
            h2 { @if self.old.is_some() { "Edit the activity" } @else { "A new activity" } }
            .halves {
                .stack {
                    (line("Name", "name", "")) (line("Category", "category", "")) (line("Description", "description", ""))
                    (line("Inputs", "inputs", "client, amount")) (line("Outputs", "outputs", "reference"))
                    @if inner.is_none() {
                        (line("Able roles", "roles", "Secretary, Employee")) (line("Duration", "duration", "5–15"))
                        (checkbox("A person does it, and fills in its outputs", desk.typed(&key("human"), "") == "true", crate::Action::Type(key("human"))))
                    }
                }
                .stack {
                    @if let Some(index) = inner {
                        (shelf::preview(&self.entry, index))
                        small.soft { "To change its workflow, add it to a document and open it there." }
                    } @else if desk.typed(&key("human"), "") == "true" {
                        p.soft { "A run shows it in its role's worklist, with its inputs and a field for each output." }
                    } @else { (self.implementation(desk)) }
                }
            }
            div aria-live="assertive" { @if let Some(problem) = &self.refusal { p.fault { (sentence(&problem.to_string())) } } }
            .wrap {
                (button("Save", "main", Action::Save)) (button("Cancel", "", Action::Cancel))
                @if let Some(old) = is_own {
                    @if self.doubting { (button("Remove it for good", "bad", shelf::Action::Remove(old.clone()))) } @else { (button("Remove from my repository", "", Action::Doubt)) }
                }
                span.soft.grow { (match self.reach(desk) { (true, true) => "Saves to this document and your repository.", (true, false) => "Saves to this document.", _ => "Saves to your repository." }) }
            }
        }
    }

    fn implementation(&self, desk: &Desk) -> Markup {
        let (source, typed) = (desk.typed(&key("code"), ""), |field: &str| crate::Action::Type(key(field)));
        let text = |label: &str, field: &str, hint: &str| {
            area(label, desk.typed(&key(field), ""), hint, typed(field))
        };
        let unparsed = Function::activity(1, source).err();
        let fault = unparsed.as_ref().or(self.trial.as_ref().and_then(|trial| trial.as_ref().err()));
        let example =
            Vec::from_iter(names(desk.typed(&key("inputs"), "")).iter().map(|name| format!("{name:?}: …")))
                .join(", ");
        html! {
            small.soft { "Rhai code. It is given " code { "input" } ", " code { "parameter" } " and " code { "data" } ", and ends in a map of its outputs." }
            .editor.mono {
                pre.listing aria-hidden="true" { (listing(source, fault.and_then(|fault| fault.line))) }
                textarea aria-label="Code" placeholder="#{ reference: `${input.client}/${input.amount}` }" spellcheck="false" autocapitalize="off" data-live data-do=(code(typed("code"))) { "\n" (source) }
            }
            .row { .grow.stack { (text("Input to try", "trial", &format!("{{{example}}}"))) } (button("Try it", "", Action::Try)) }
            div aria-live="polite" {
                @if let Some(fault) = fault { p.fault { (sentence(&fault.to_string())) } }
                @else if let Some(Ok(outputs)) = &self.trial { .card { @if outputs.is_empty() { "It ran, and gave nothing." } (fields(outputs, 400)) } }
            }
            (crate::widgets::field("Parameters", text("Parameters", "parameters", "limit = 10")))
            (typing(desk, "Data set", &key("dataset"), "", "none"))
            @if !desk.typed(&key("dataset"), "").trim().is_empty() {
                (typing(desk, "Held at", &key("site"), "", netloom_agents::run::HOME))
                (text("Content of the data set", "content", "JSON"))
            }
        }
    }
}
