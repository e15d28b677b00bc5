//! Small pieces of markup that every panel uses.
//!
//! The page sends a control's `data-do` back when it is clicked, changed or submitted, and with `data-live` also as it
//! is typed in. It keeps elements from one markup to the next unless their `data-key` differs.

use maud::{Markup, PreEscaped, html};
use netloom_data::Value;
use netloom_diagram::{Figure, Ink, Scene, Shape, svg};
use netloom_model::Problem;
use netloom_protocol::{Move, Tone};
use netloom_script::highlight::{Kind, stretches};

use crate::Action;
use crate::desk::{Desk, PACES};

pub fn code(action: impl Into<Action>) -> String {
    serde_json::to_string(&action.into()).expect("an action is plain data")
}

pub fn button(label: &str, class: &str, action: impl Into<Action>) -> Markup {
    html! { button type="button" class=(class) data-do=(code(action)) { (label) } }
}

/// One of several buttons, of which the current one is pressed.
pub fn switch(label: &str, on: bool, action: impl Into<Action>) -> Markup {
    html! { button type="button" aria-pressed=(on) data-do=(code(action)) { (label) } }
}

pub fn checkbox(label: &str, on: bool, action: impl Into<Action>) -> Markup {
    html! { label.row { input type="checkbox" checked[on] data-do=(code(action)); (label) } }
}

pub fn field(label: &str, control: Markup) -> Markup {
    html! { label.field { span { (label) } (control) } }
}

/// A field that acts when it is left.
pub fn input(label: &str, value: &str, hint: &str, action: impl Into<Action>) -> Markup {
    field(label, cell(label, value, hint, action))
}

/// The same without a visible label.
pub fn cell(label: &str, value: &str, hint: &str, action: impl Into<Action>) -> Markup {
    html! { input aria-label=(label) value=(value) placeholder=(hint) autocomplete="off" spellcheck="false" data-do=(code(action)); }
}

/// What a field shows of a value that may be missing.
pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Reads a field that holds a whole number, or nothing.
pub fn whole(text: &str, least: u32) -> Result<Option<u32>, Problem> {
    let wrong = || {
        Problem::new(
            format!("“{text}” is not a whole number from {least} up."),
            "Type digits alone, such as 500.",
        )
    };
    (!text.is_empty())
        .then(|| text.parse().ok().filter(|&number| number >= least).ok_or_else(wrong))
        .transpose()
}

/// The option of this name, or else the usual one.
pub fn named<T: Copy + Default>(all: &[(T, &str)], name: &str) -> T {
    all.iter().find(|entry| entry.1 == name).map(|entry| entry.0).unwrap_or_default()
}

/// Why a mode that needs a sound workflow has nothing to show.
pub fn unsound(title: &str) -> Markup {
    standing(Tone::Warn, title, "This needs a sound workflow, so that every case can end.")
}

/// A field whose content is kept under a name.
pub fn typing(desk: &Desk, label: &str, name: &str, otherwise: &str, hint: &str) -> Markup {
    let action = code(Action::Type(name.into()));
    field(
        label,
        html! { input value=(desk.typed(name, otherwise)) placeholder=(hint) autocomplete="off" spellcheck="false" data-live data-do=(action); },
    )
}

pub fn area(label: &str, text: &str, hint: &str, action: Action) -> Markup {
    // A parser drops the first line break of a text area.
    html! { textarea.mono aria-label=(label) placeholder=(hint) spellcheck="false" data-live[matches!(action, Action::Type(_))] data-do=(code(action)) { "\n" (text) } }
}

pub fn case_input(desk: &Desk) -> Markup {
    area("Input of a case", desk.input(), r#"{"amount": 120}"#, Action::Type(desk.input_name()))
}

/// Each option is its value and its label.
pub fn select<'a>(
    label: &str,
    options: impl IntoIterator<Item = (&'a str, &'a str)>,
    chosen: &str,
    action: impl Into<Action>,
) -> Markup {
    html! {
        select aria-label=(label) data-do=(code(action)) {
            @for (value, words) in options { option value=(value) selected[value == chosen] { (words) } }
        }
    }
}

/// Text in which “quoted” names are set in bold.
pub fn sentence(text: &str) -> Markup {
    html! { @for (index, piece) in text.split(['“', '”']).enumerate() { @if index % 2 == 0 { (piece) } @else { b { (piece) } } } }
}

/// A name that may break after its underscores.
pub fn breakable(name: &str) -> Markup {
    html! { @for piece in name.split_inclusive('_') { (piece) wbr; } }
}

pub fn role_tag(words: &str, ink: Ink) -> Markup {
    html! { span.tag style={ "background:var(--" (if ink == Ink::Panel { Ink::Role5 } else { ink }.name()) ")" } { (words) } }
}

pub fn standing(tone: Tone, title: &str, text: &str) -> Markup {
    let class = ["active", "good", "warn", "bad", "quiet"][tone as usize];
    html! { div aria-live="polite" { .standing.(class) { h2 { (title) } p { (sentence(text)) } } } }
}

pub fn refusal(title: &str, problem: &Problem) -> Markup {
    standing(Tone::Bad, title, &problem.to_string())
}

/// Names with their values. A text of several lines keeps its columns.
pub fn values<'a>(fields: impl IntoIterator<Item = (&'a str, &'a Value)>, most_letters: usize) -> Markup {
    html! {
        dl.values {
            @for (name, value) in fields {
                @let text = netloom_data::abridged(value, most_letters);
                dt { (name) }
                @if text.contains('\n') { dd.whole { pre tabindex="0" { (text) } } } @else { dd { (text) } }
            }
        }
    }
}

pub fn fields(fields: &netloom_data::Fields, most_letters: usize) -> Markup {
    values(fields.iter().map(|(name, value)| (&**name, value)), most_letters)
}

/// Rhai, coloured and numbered, with one line marked as wrong.
pub fn listing(source: &str, wrong: Option<usize>) -> Markup {
    let mut lines = vec![Vec::<(Kind, String)>::new()];
    for (kind, stretch) in stretches(source) {
        for (index, piece) in stretch.split('\n').enumerate() {
            lines.extend((index > 0).then(Vec::new));
            let line = lines.last_mut().expect("there is a line");
            match line.last_mut() {
                Some(last) if last.0 == kind => last.1 += piece,
                _ => line.push((kind, piece.into())),
            }
        }
    }
    html! {
        @for (index, line) in lines.iter().enumerate() {
            span.line.wrong[wrong == Some(index + 1)] {
                @for (kind, piece) in line {
                    @if *kind == Kind::Plain { (piece) } @else { i class=(["", "keyword", "text", "number", "comment"][*kind as usize]) { (piece) } }
                }
            }
        }
    }
}

/// A scene with nothing to press, described by a label.
pub fn picture(scene: &Scene, label: &str) -> Markup {
    html! { .picture role="img" aria-label=(label) { (PreEscaped(svg::picture(scene, |_| None, ""))) } }
}

/// A scene in which `button` gives some figures a description and an action.
pub fn pressable(scene: &Scene, label: &str, button: impl Fn(&Figure) -> Option<(String, Action)>) -> Markup {
    let attributes = |figure: &Figure| {
        let (description, action) = button(figure)?;
        // Voice control needs a button's name to be its visible text.
        let has_text = figure.shapes.iter().any(|shape| matches!(shape, Shape::Text { .. }));
        Some(format!(
            r#"role="button" tabindex="0" aria-{}="{}" data-do="{}""#,
            if has_text { "description" } else { "label" },
            svg::text(&description),
            svg::text(&code(action))
        ))
    };
    html! { .picture role="group" aria-label=(label) { (PreEscaped(svg::picture(scene, attributes, ""))) } }
}

/// A pane that holds one picture, or why there is none.
pub fn diagram(title: &str, picture: Result<Markup, Problem>) -> Markup {
    html! { .pane.centred data-key=(title) role="region" aria-label=(title) tabindex="0" { (picture.unwrap_or_else(|problem| html! { p.soft { (problem) } })) } }
}

fn icon(path: &str) -> Markup {
    html! { svg viewBox="0 0 20 20" aria-hidden="true" { path d=(path) {} } }
}

/// A player's controls, with whether there is a way back and a way forward.
pub fn controls(desk: &Desk, caption: Markup, back: bool, forward: bool, playing: bool) -> Markup {
    let buttons = [
        ("Reset", "Home", "M5 4v12M16 4l-8 6 8 6z", Move::Reset, back),
        ("Back", "←", "M12.5 4l-6 6 6 6", Move::Back, back),
        ("Forward", "→", "M7.5 4l6 6-6 6", Move::Forward, forward),
    ];
    html! {
        .float.controls role="group" aria-label="Player" {
            span.caption { (caption) }
            @for (label, key, path, step, possible) in buttons {
                button.icon aria-label=(label) title={ (label) " (" (key) ")" } aria-disabled=[(!possible).then_some("true")] data-do=(code(Action::Move(step))) { (icon(path)) }
            }
            hr;
            button.main title="Play automatically (Space)" data-do=(code(Action::Move(Move::Automatic))) {
                @if playing { (icon("M7 4v12M13 4v12")) "Pause" } @else { (icon("M6 3.5L16 10 6 16.5z")) "Auto" }
            }
            input type="range" aria-label="Speed" title="Speed" min="0" max=(PACES.len() - 1) value=(desk.speed) data-live data-do=(code(Action::Speed));
        }
    }
}

/// A token that travels along a path. `class` says in which half of a step, and `key` starts it anew.
pub fn traveller(path: &[netloom_diagram::Segment], class: &str, key: usize, milliseconds: u64) -> Markup {
    html! { circle.token.(class) data-key=(key) r="6" style={ "--time:" (milliseconds) "ms;offset-path:path('" (svg::path_data(path)) "')" } {} }
}

/// Lets a module's own actions stand wherever an [`Action`] is wanted.
macro_rules! action_of {
    ($variant:ident) => {
        impl From<Action> for crate::Action {
            fn from(action: Action) -> Self {
                Self::$variant(action)
            }
        }
    };
}
pub(crate) use action_of;

/// What was left out when the file was opened, beside a result that rests on the rest.
pub fn import_notes(notes: &[String]) -> Markup {
    html! { .stack.tight hidden[notes.is_empty()] { @for note in notes { small.soft { (sentence(note)) } } } }
}
