//! The properties of the selection, or of the document when nothing is selected.

use leptos::prelude::*;
use netloom_diagram::Part;
use netloom_editor::{Action, Alignment, Command, Pattern, Property};
use netloom_model::{Amount, ArcKind, Join, Node, Problem, Routing, Split, Trigger, Workflow, count};

use crate::acts::Act;
use crate::state::Studio;
use crate::widgets::{AnyList, Binding, act_button, button, checkbox, field, group, heading, keyed, section};

const JOINS: &[(&str, Join)] = &[
    ("Plain: takes all", Join::Plain),
    ("AND: waits for all", Join::And),
    ("XOR: takes any one", Join::Xor),
];
const SPLITS: &[(&str, Split)] = &[
    ("Plain: gives all", Split::Plain),
    ("AND: starts all", Split::And),
    ("XOR: chooses one", Split::Xor),
    ("AND/OR: one or more", Split::AndOr),
];
const TRIGGERS: &[(&str, Option<Trigger>)] = &[
    ("None", None),
    ("Resource", Some(Trigger::Resource)),
    ("Message", Some(Trigger::Message)),
    ("Time", Some(Trigger::Time)),
];
const KINDS: &[(&str, ArcKind)] =
    &[("Ordinary", ArcKind::Normal), ("Read", ArcKind::Read), ("Inhibitor", ArcKind::Inhibitor)];
const ROUTINGS: &[(&str, Routing)] = &[("Curved", Routing::Curved), ("Straight", Routing::Straight)];

/// The kind of thing that is selected.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Nothing,
    Place,
    Task,
    Subprocess,
    Arc,
    Note,
    Several(usize),
}

/// Builds fields that follow whichever part is selected. They are built once and folded away when they do not
/// apply, so that walking the net by keyboard builds and lays out nothing.
#[derive(Clone, Copy)]
struct Form(Studio, Memo<Subject>);

impl Form {
    fn new(studio: Studio) -> Self {
        Self(studio, Memo::new(move |_| subject(studio)))
    }

    fn when(self, applies: fn(Subject) -> bool, fields: Vec<AnyView>) -> AnyView {
        view! { <div class="stack" class:folded=move || !applies(self.1.get())>{fields}</div> }.into_any()
    }

    /// Reads the selected part by its index, which a folded field may take for one of another kind.
    fn read<T>(self, get: impl Fn(&Workflow, usize) -> Option<T>) -> Option<T> {
        let editor = self.0.editor.read();
        let index = match editor.only_selected() {
            Some(
                Part::Node(Node::Place(index) | Node::Task(index)) | Part::Arc(index) | Part::Note(index),
            ) => index,
            _ => 0,
        };
        get(editor.workflow(), index)
    }

    fn set(self, property: Result<Property, Problem>) {
        self.0.edit(|editor| editor.run(Command::Set(editor.selection().clone(), property?)));
    }

    fn bind(
        self,
        get: fn(&Workflow, usize) -> Option<String>,
        parse: impl Fn(&str) -> Result<Property, Problem> + Send + Sync + 'static,
    ) -> Binding {
        Binding::new(move || self.read(get).unwrap_or_default(), move |text| self.set(parse(text.trim())))
    }

    fn name(self) -> Binding {
        let get = move || {
            self.0
                .editor
                .with(|editor| editor.only_selected().map_or("", |part| editor.name_of(part)).to_owned())
        };
        Binding::new(get, move |text| self.set(Ok(Property::Name(text.into()))))
    }

    fn choice<T: Copy + PartialEq + Sync>(
        self,
        label: &'static str,
        options: &'static [(&'static str, T)],
        get: fn(&Workflow, usize) -> Option<T>,
        property: fn(T) -> Property,
    ) -> AnyView {
        let shown = move || {
            options
                .iter()
                .find(|option| Some(option.1) == self.read(get))
                .map_or("", |option| option.0)
                .into()
        };
        let choose = move |name: &str| {
            options
                .iter()
                .filter(|option| option.0 == name)
                .for_each(|option| self.set(Ok(property(option.1))))
        };
        field(
            label,
            Binding::new(shown, choose).select(label, options.iter().map(|option| option.0).collect()),
        )
    }

    fn buttons(self, actions: &[(&'static str, Action)]) -> AnyView {
        group(
            "wrap",
            actions.iter().map(|&(label, action)| act_button(self.0, label, Act::Edit(action))).collect(),
        )
    }

    fn patterns(self, title: &'static str) -> Vec<AnyView> {
        let patterns = [
            ("Sequence", Pattern::Sequence),
            ("Choice", Pattern::Choice),
            ("Parallel", Pattern::Parallel),
            ("Iteration", Pattern::Iteration),
        ];
        vec![
            heading(title),
            self.buttons(&patterns.map(|(label, pattern)| (label, Action::Pattern(pattern)))),
        ]
    }

    fn place(self) -> Vec<AnyView> {
        let tokens = self.bind(
            |workflow, index| Some(workflow.places.get(index)?.tokens.to_string()),
            |text| whole(text).map(Property::Tokens),
        );
        vec![field("Tokens", tokens.input("Tokens", "", "numeric"))]
    }

    fn task(self) -> Vec<AnyView> {
        let role = self.bind(
            |workflow, index| workflow.tasks.get(index)?.role.clone(),
            |text| Ok(Property::Role(text.into())),
        );
        let roles = keyed(
            move || {
                self.0
                    .editor
                    .read()
                    .document()
                    .resources
                    .iter()
                    .map(|role| role.name.clone())
                    .collect::<Vec<_>>()
            },
            |names| {
                view! { <datalist id="roles">{names.into_iter().map(|name| view! { <option>{name}</option> }).any_list()}</datalist> }.into_any()
            },
        );

        vec![
            self.choice(
                "Join",
                JOINS,
                |workflow, index| Some(workflow.tasks.get(index)?.join),
                Property::Join,
            ),
            self.choice(
                "Split",
                SPLITS,
                |workflow, index| Some(workflow.tasks.get(index)?.split),
                Property::Split,
            ),
            self.choice(
                "Trigger",
                TRIGGERS,
                |workflow, index| Some(workflow.tasks.get(index)?.trigger),
                Property::Trigger,
            ),
            field("Role", vec![role.input("Role", "", "text"), roles].into_any()),
            checkbox(
                "Silent: it only routes tokens",
                move || self.read(|workflow, index| Some(workflow.tasks.get(index)?.silent)) == Some(true),
                move |silent| self.set(Ok(Property::Silent(silent))),
            ),
        ]
    }

    fn arc(self) -> Vec<AnyView> {
        let weight = self.bind(
            |workflow, index| Some(workflow.arcs.get(index)?.weight.to_string()),
            |text| whole(text).map(Property::Weight),
        );
        let odds = self.bind(
            |workflow, index| Some(workflow.arcs.get(index)?.probability?.to_string()),
            |text| Amount::parse_share(text).map(Property::Probability),
        );
        vec![
            self.choice(
                "Kind",
                KINDS,
                |workflow, index| Some(workflow.arcs.get(index)?.kind),
                Property::Kind,
            ),
            field("Weight", weight.input("Weight", "", "numeric")),
            field("Probability", odds.input("Probability", "", "decimal")),
            self.buttons(&[("Reverse", Action::Reverse), ("Straighten", Action::Straighten)]),
        ]
    }

    fn several(self) -> Vec<AnyView> {
        let alignments = [
            ("In a row", Alignment::Row),
            ("In a column", Alignment::Column),
            ("Evenly across", Alignment::SpreadAcross),
            ("Evenly down", Alignment::SpreadDown),
        ];
        vec![
            heading("Align"),
            self.buttons(&alignments.map(|(label, alignment)| (label, Action::Align(alignment)))),
        ]
    }
}

fn whole(text: &str) -> Result<u32, Problem> {
    text.parse().map_err(|_| {
        Problem::new(format!("“{text}” is not a whole number from 0 to {}.", u32::MAX), "Type one such as 2.")
    })
}

fn subject(studio: Studio) -> Subject {
    let editor = studio.editor.read();
    match editor.only_selected() {
        Some(Part::Node(Node::Place(_))) => Subject::Place,
        Some(Part::Node(Node::Task(index))) if editor.workflow().tasks[index].subprocess.is_some() => {
            Subject::Subprocess
        }
        Some(Part::Node(_)) => Subject::Task,
        Some(Part::Arc(_)) => Subject::Arc,
        Some(_) => Subject::Note,
        None if editor.selection().is_empty() => Subject::Nothing,
        None => Subject::Several(editor.selection().len()),
    }
}

pub fn selection(studio: Studio) -> AnyView {
    use Subject::*;
    let form = Form::new(studio);
    let title = move || match form.1.get() {
        Nothing => "Nothing is selected".into(),
        Place => "Place".into(),
        Task => "Task".into(),
        Subprocess => "Subprocess".into(),
        Arc => "Arc".into(),
        Note => "Note".into(),
        Several(number) => count(number as u64, "element"),
    };
    let fields = vec![
        view! { <h2>{title}</h2> }.into_any(),
        form.when(
            |subject| matches!(subject, Place | Task | Subprocess),
            vec![field("Name", form.name().input("Name", "", "text"))],
        ),
        form.when(|subject| subject == Note, vec![form.name().area("Text")]),
        form.when(|subject| subject == Place, form.place()),
        form.when(|subject| matches!(subject, Task | Subprocess), form.task()),
        form.when(|subject| subject == Arc, form.arc()),
    ];
    form.when(|subject| subject != Nothing, vec![section(fields)])
}

/// What can be done with the selection.
pub fn actions(studio: Studio) -> AnyView {
    use Subject::*;
    let form = Form::new(studio);
    let fields = vec![
        form.when(
            |subject| subject == Subprocess,
            vec![form.buttons(&[("Open", Action::OpenSubprocess), ("Inline", Action::Inline)])],
        ),
        form.when(
            |subject| matches!(subject, Task | Several(_)),
            vec![
                form.buttons(&[("Extract a subprocess", Action::Extract), ("Duplicate", Action::Duplicate)]),
            ],
        ),
        form.when(|subject| subject == Arc, form.patterns("Insert")),
        form.when(|subject| matches!(subject, Several(_)), form.several()),
        form.when(|subject| matches!(subject, Task | Subprocess | Several(_)), form.patterns("Wrap it in")),
    ];
    form.when(|subject| !matches!(subject, Nothing | Place | Note), vec![section(fields)])
}

pub fn document(studio: Studio) -> AnyView {
    let form = Form::new(studio);
    // The workflows that nothing calls, such as the further nets of a PNML file.
    let others = move || {
        studio.meaning.track();
        let editor = studio.editor.read_untracked();
        editor
            .document()
            .uncalled()
            .map(|(index, workflow)| (index, workflow.title().to_owned()))
            .collect::<Vec<_>>()
    };
    let description = Binding::new(
        move || studio.editor.read().document().description.clone(),
        move |text| studio.run(Command::DescribeDocument(text.into())),
    );
    let switches = keyed(others, move |others| {
        let switch = |(index, name): (usize, String)| {
            button(format!("Switch to “{name}”"), "plain", move || studio.run(Command::MakeMain(index)))
        };
        others.into_iter().map(switch).collect::<Vec<_>>().into_any()
    });
    let mut fields = vec![
        heading("Document"),
        description.area("Description"),
        form.choice("Arcs", ROUTINGS, |workflow, _| Some(workflow.routing), Property::Routing),
        switches,
    ];
    fields.extend(form.patterns("Insert a pattern"));
    form.when(|subject| subject == Subject::Nothing, vec![section(fields)])
}
