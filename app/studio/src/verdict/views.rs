//! The verdict in the header, and its explanation in the panel.

use leptos::prelude::*;
use netloom_editor::Command;
use netloom_model::{Affects, Repair, aids};
use netloom_protocol::{Check, Conditions, Verdict};

use crate::acts::Act;
use crate::canvas;
use crate::state::{Mode, Studio};
use crate::widgets::{
    AnyList, Binding, button, condition_tag, field, group, heading, keyed, nothing, paragraphs, section,
    sentence, working,
};

const MEMORIES: [(&str, u32); 4] = [("256 MB", 256), ("1 GB", 1024), ("2 GB", 2048), ("3 GB", 3072)];

pub fn pill(studio: Studio) -> AnyView {
    let state = Memo::new(move |_| {
        studio
            .judge
            .check
            .read()
            .as_ref()
            .filter(|_| !studio.hides(aids::VERDICT))
            .map(|check| (check.verdict, check.witness.is_some()))
    });
    let class = move || match state.get() {
        Some((Verdict::Sound, _)) => "pill good",
        Some((Verdict::Unsound, _)) => "pill bad",
        Some((Verdict::Undecided, _)) => "pill warn",
        Some((Verdict::NotAWorkflowNet, _)) | None => "pill quiet",
    };
    let title = move || {
        if state.get().is_some_and(|state| state.1) { "Replay a run that shows why" } else { "Show why" }
    };
    view! {
        <div role="status">
            <button class=class title=title on:click=move |_| super::show(studio)>
                {move || state.get().map_or(if studio.hides(aids::VERDICT) { "Verdict off" } else { "Checking…" }, |state| state.0.words())}
            </button>
        </div>
    }
    .into_any()
}

pub fn panel(studio: Studio) -> AnyView {
    let verdict = keyed(
        move || studio.judge.check.get(),
        move |check| match check {
            _ if studio.hides(aids::VERDICT) => nothing(),
            check => section(check.map_or_else(|| checking(studio), |check| explained(studio, &check))),
        },
    );
    vec![verdict, omissions(studio)].into_any()
}

/// The explanation, when the panels ask for it below theirs.
pub fn if_wanted(studio: Studio) -> AnyView {
    keyed(
        move || studio.panels.screen.read().1.explain,
        move |wanted| if wanted { panel(studio) } else { nothing() },
    )
}

fn checking(studio: Studio) -> Vec<AnyView> {
    vec![
        view! { <h2>"Checking…"</h2> }.into_any(),
        working(studio.judge.progress, move || super::cancel(studio)),
    ]
}

fn repairs(studio: Studio) -> AnyView {
    keyed(
        move || studio.judge.repairs.get(),
        move |repairs| match repairs {
            Some(repairs) if repairs.is_empty() => {
                paragraphs(&["No single change was found that makes it sound.".into()], "soft")
            }
            Some(repairs) => repairs
                .into_iter()
                .enumerate()
                .map(|(rank, repair)| repair_card(studio, repair, rank == 0))
                .any_list(),
            None => paragraphs(&["Looking for repairs…".into()], "soft"),
        },
    )
}

fn repair_card(studio: Studio, repair: Repair, best: bool) -> AnyView {
    let (title, repair) = (sentence(&repair.title), StoredValue::new(repair));
    // Only the editor tries a repair out: a game must keep the net that it was begun on.
    let try_out = move |on: bool| {
        if studio.mode.get_untracked() == Mode::Model && studio.judge.trying.read_untracked().is_some() != on
        {
            studio.editor.update(|editor| {
                if on { editor.try_out(Command::Repair(repair.get_value())) } else { editor.abort() }
            });
            studio.judge.trying.set(on.then(|| repair.get_value()));
        }
    };
    let apply = move || {
        let repair = repair.get_value();
        Act::Mode(Mode::Model).perform(studio);
        canvas::focus();
        studio.run(Command::Repair(repair));
    };
    view! {
        <div
            class="card repair"
            on:pointermove=move |_| try_out(true)
            on:pointerleave=move |_| try_out(false)
            on:focusin=move |_| try_out(true)
            on:focusout=move |_| try_out(false)
        >
            <b>{title}</b>
            <span class="soft">"Checked: the workflow is then sound."</span>
            {button("Apply", if best { "main" } else { "" }, apply)}
        </div>
    }
    .into_any()
}

fn explained(studio: Studio, check: &Check) -> Vec<AnyView> {
    let mut views =
        vec![view! { <h2>{check.headline.clone()}</h2> }.into_any(), paragraphs(&check.explanation, "")];
    let replays = check.witness.iter().chain(&check.other_witnesses).cloned().map(|witness| {
        button(format!("Replay the {}", witness.title().to_lowercase()), "", move || {
            super::replay(studio, witness.clone())
        })
    });
    views
        .extend((check.verdict == Verdict::Unsound && !studio.hides(aids::REPAIRS)).then(|| repairs(studio)));
    views.extend(replays);
    if check.verdict == Verdict::Undecided {
        views.push(ways_on(studio));
    }
    if check.conditions != Conditions::default() || check.verdict == Verdict::Unsound {
        views.push(heading("Soundness"));
        views.extend(check.conditions.named().into_iter().enumerate().map(|(index, (name, definition, condition))| {
            let counted = index == 2 && !check.dead_tasks.is_empty();
let tag = condition_tag(condition, if counted { format!("{} dead", check.dead_tasks.len()) } else { condition.word().into() });
view! { <div class="row"><span class="grow">{name}<small class="soft">{definition}</small></span>{tag}</div> }.into_any()
        }));
    }
    views.push(paragraphs(
        &check
            .warnings
            .iter()
            .chain((!check.method.is_empty()).then_some(&check.method))
            .cloned()
            .collect::<Vec<_>>(),
        "soft",
    ));
    views
}

/// What the user can do about "undecided".
fn ways_on(studio: Studio) -> AnyView {
    let judge = studio.judge;
    if studio.editor.read().document().omitted(Affects::Behaviour).next().is_some() {
        return button("Judge it as drawn", "main", move || studio.run(Command::AcceptAsDrawn));
    }
    let memory = Binding::new(
        move || {
            MEMORIES
                .iter()
                .find(|memory| memory.1 == judge.megabytes.get())
                .map_or("", |memory| memory.0)
                .into()
        },
        move |name| {
            MEMORIES.iter().filter(|memory| memory.0 == name).for_each(|memory| judge.megabytes.set(memory.1))
        },
    );
    let again = button("Check again", "", move || judge.attempts.update(|attempts| *attempts += 1));
    group(
        "stack",
        vec![field("Memory", memory.select("Memory", MEMORIES.map(|memory| memory.0).into())), again],
    )
}

fn omissions(studio: Studio) -> AnyView {
    let texts = move || {
        studio.editor.read().document().omitted(Affects::Nothing).map(String::from).collect::<Vec<_>>()
    };
    keyed(texts, |texts| {
        if texts.is_empty() {
            nothing()
        } else {
            section(vec![heading("About the imported file"), paragraphs(&texts, "soft")])
        }
    })
}
