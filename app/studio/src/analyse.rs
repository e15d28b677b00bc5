//! The Analyse mode: a topic's findings in the panel, and its table or picture below the canvas.

use leptos::prelude::*;
use netloom_diagram::svg;
use netloom_protocol::{Analysis, Cue, Export, Finding, Highlight, Question, Report, Sheet, Topic};
use web_sys::Event;

use crate::state::{Mode, Studio};
use crate::widgets::{
    AnyList, Binding, any_button, button, condition_tag, field, group, keyed, nothing, paragraphs, section,
    sentence,
};
use crate::{browser, documents, panels};

#[derive(Clone, Copy)]
pub struct Desk {
    asked: RwSignal<Analysis>,
    /// `None` while it is being worked out.
    sheet: RwSignal<Option<Sheet>>,
    /// The nodes of the finding that the user points at.
    pub lit: RwSignal<Vec<Highlight>>,
    progress: RwSignal<u64>,
    ticket: StoredValue<u32>,
    /// The picture's size, in percent.
    zoom: RwSignal<u32>,
}

fn saying(sentence: String) -> Option<Sheet> {
    Some(Sheet { summary: vec![sentence], ..Sheet::default() })
}

impl Desk {
    pub fn new() -> Self {
        Self {
            asked: RwSignal::new(Analysis::default()),
            sheet: RwSignal::new(None),
            lit: RwSignal::new(Vec::new()),
            progress: RwSignal::new(0),
            ticket: StoredValue::new(0),
            zoom: RwSignal::new(100),
        }
    }
}

/// What is asked, with the player's run if the answer shows it.
fn question(studio: Studio) -> Analysis {
    let asked = studio.desk.asked.get();
    let follows_player = matches!(asked.topic, Topic::Reachability | Topic::Coverability);
    Analysis {
        played: if follows_player { studio.panels.screen.read().1.played.clone() } else { Vec::new() },
        ..asked
    }
}

pub fn follow(studio: Studio) {
    let desk = studio.desk;
    let wanted = Memo::new(move |_| {
        (studio.mode.get() == Mode::Analyse).then(|| (studio.meaning.get(), question(studio)))
    });
    Effect::new(move |before: Option<_>| {
        studio.engine.cancel(desk.ticket.get_value());
        let (meaning, analysis) = wanted.get()?;
        // A step in the player or to another page leaves the old sheet up until the new one comes.
        let subject = Some((meaning, analysis.topic));
        if before.flatten() != subject {
            desk.sheet.set(None);
        }
        desk.lit.set(Vec::new());
        desk.progress.set(0);
        if studio.hides(netloom_model::aids::ANALYSES) {
            desk.sheet.set(saying("This exercise has switched the analyses off.".into()));
            return subject;
        }
        let on_progress = move |markings: u64| {
            desk.progress.set(markings.max(1));
            desk.sheet.maybe_update(|sheet| sheet.take().is_some());
        };
        desk.ticket.set_value(studio.ask(Question::Analyse(analysis), on_progress, move |result| {
            desk.sheet.set(match result {
                Ok(Report::Sheet(sheet)) => Some(*sheet),
                other => other.err().and_then(|problem| saying(problem.to_string())),
            });
        }));
        subject
    });
}

fn choose(studio: Studio, finding: &Finding) {
    studio.desk.lit.set(finding.highlights.clone());
    finding.run.iter().for_each(|run| panels::cue(studio, Cue::Follow(run.clone())));
}

pub fn panel(studio: Studio) -> AnyView {
    let desk = studio.desk;
    let topic = Binding::new(
        move || desk.asked.read().topic.title().into(),
        move |title| {
            Topic::ALL
                .iter()
                .filter(|entry| entry.2 == title)
                .for_each(|entry| desk.asked.set(Analysis { topic: entry.0, ..Analysis::default() }))
        },
    );
    let marking = keyed(
        move || desk.asked.read().topic == Topic::Marking,
        move |shown| {
            let marking = Binding::new(
                move || desk.asked.read().marking.clone(),
                move |text| desk.asked.write().marking = text.into(),
            );
            if shown { field("Marking", marking.input("Marking", "", "text")) } else { nothing() }
        },
    );
    let cancel = move || {
        studio.engine.cancel(desk.ticket.get_value());
        desk.sheet.set(saying("Cancelled, with no answer yet.".into()));
    };
    let answer = move || match &*desk.sheet.read() {
        Some(sheet) => untrack(|| findings(studio, sheet)),
        None => crate::widgets::working(desk.progress, cancel),
    };
    let answer = view! { <div class="stack" aria-live="polite">{answer}</div> }.into_any();
    section(vec![
        topic.select("Topic", Topic::ALL.map(|entry| entry.2).into()),
        marking,
        pager(studio),
        answer,
    ])
}

/// It outlasts the sheets, so that the keyboard can stay on its buttons.
fn pager(studio: Studio) -> AnyView {
    let desk = studio.desk;
    let (back, more) = (
        move || desk.asked.read().page > 0,
        move || desk.sheet.read().as_ref().is_some_and(|sheet| sheet.more),
    );
    let turn = |label: &'static str, by: isize, possible: Box<dyn Fn() -> bool + Send + Sync>| {
        let possible = Memo::new(move |_| possible());
        let press = move |_| {
            desk.asked.maybe_update(|asked| {
                possible.get_untracked().then(|| asked.page = asked.page.saturating_add_signed(by)).is_some()
            })
        };
        view! { <button aria-disabled=move || (!possible.get()).then_some("true") on:click=press>{label}</button> }.into_any()
    };
    view! { <div class="wrap" hidden=move || !back() && !more()>{vec![turn("Previous", -1, Box::new(back)), turn("Next", 1, Box::new(more))]}</div> }.into_any()
}

fn findings(studio: Studio, sheet: &Sheet) -> AnyView {
    let finding = |finding: &Finding| {
        let heading = finding.property.clone().map(|(name, holds)| {
            view! { <span class="row"><b class="grow">{name}</b>{condition_tag(holds, ["yes", "no", "unknown"][holds as usize].into())}</span> }
        });
        let hint =
            finding.run.is_some().then(|| view! { <small class="soft">"Choose it to play the run."</small> });
        let (content, finding) = (
            view! { <span class="grow">{heading} {sentence(&finding.text)} {hint}</span> }.into_any(),
            finding.clone(),
        );
        any_button(content, "plain finding", Box::new(move || choose(studio, &finding)))
    };
    let tables =
        [("CSV", Export::Csv), ("LaTeX", Export::Latex)].into_iter().filter(|_| !sheet.table.is_empty());
    let pictures =
        [("SVG", Export::Svg), ("TikZ", Export::Tikz)].into_iter().filter(|_| sheet.picture.is_some());
    let exports = pictures
        .chain(tables)
        .map(|(name, export)| button(format!("Save as {name}"), "", move || save(studio, export)));
    if let ([only], Topic::Reductions) = (&sheet.findings[..], studio.desk.asked.read().topic) {
        studio.desk.lit.set(only.highlights.clone());
    }
    vec![
        paragraphs(&sheet.summary, "soft"),
        sheet.findings.iter().map(finding).any_list(),
        group("wrap", exports.collect()),
    ]
    .into_any()
}

fn save(studio: Studio, export: Export) {
    let analysis = Analysis { export: Some(export), ..untrack(|| question(studio)) };
    let name = format!("{}.{}", analysis.topic.title(), export.extension());
    studio.ask_for_text(Question::Analyse(analysis), 0, "This cannot be saved", move |written| {
        documents::exporting::download(&name, &written.text);
        written.warnings.into_iter().for_each(|warning| studio.tell(warning));
    });
}

/// A table can have thousands of cells that never change, so it is written as text and not as views.
fn table_markup(rows: &[Vec<String>]) -> String {
    /// In a table with more cells, each run of zeros is one blank cell. That is easier on the eye, and ten times as quick.
    const MOST_CELLS: usize = 1000;
    /// The findings and the exports hold all of a longer cell.
    const LONGEST: usize = 200;
    let (mut markup, is_large) = (String::from("<table>"), rows.len() * rows[0].len() > MOST_CELLS);
    for (number, row) in rows.iter().enumerate() {
        let is_blank = |cell: &String| is_large && number > 0 && cell == "0";
        markup.extend(["<tr><th>", &svg::text(&row[0])]);
        for cells in row[1..].chunk_by(|a, b| is_blank(a) && is_blank(b)) {
            match &cells[0] {
                cell if is_blank(cell) => markup.extend(["<td colspan=", &cells.len().to_string(), ">"]),
                cell if number == 0 => markup.extend(["<th>", &svg::text(cell)]),
                cell if cell.len() > LONGEST => {
                    markup.extend(["<td>", &svg::text(&cell[..cell.floor_char_boundary(LONGEST)]), "…"])
                }
                cell => {
                    markup.extend([if cell == "0" { "<td class=soft>" } else { "<td>" }, &svg::text(cell)])
                }
            }
        }
    }
    markup + "</table>"
}

pub fn board(studio: Studio) -> AnyView {
    let desk = studio.desk;
    let markup = Memo::new(move |_| match (studio.mode.get(), &*desk.sheet.read()) {
        (Mode::Analyse, Some(Sheet { picture: Some(picture), .. })) => picture.markup.clone(),
        (Mode::Analyse, Some(sheet)) if !sheet.table.is_empty() => table_markup(&sheet.table),
        _ => String::new(),
    });
    let had_focus = StoredValue::new(false);
    Effect::new(move || {
        markup.track();
        request_animation_frame(move || {
            browser::scroll_to(".board [aria-current=true]");
            if std::mem::take(&mut *had_focus.write_value()) {
                browser::focus(".board [aria-current=true]");
            }
        });
    });
    let activate = move |event: &Event| {
        let spot =
            browser::closest(event, "[data-spot]")?.get_attribute("data-spot")?.parse::<usize>().ok()?;
        let finding = desk.sheet.read_untracked().as_ref()?.picture.as_ref()?.spots.get(spot)?.clone();
        choose(studio, &finding);
        Some(())
    };
    let on_key = move |event: web_sys::KeyboardEvent| {
        if matches!(&*event.key(), "Enter" | " ") && activate(&event).is_some() {
            event.prevent_default();
            had_focus.set_value(true);
        }
    };
    let zoom = |label: &'static str, by: i32| {
        button(label, "", move || {
            desk.zoom.update(|zoom| *zoom = zoom.saturating_add_signed(by).clamp(20, 200))
        })
    };
    view! {
        <div class="board" hidden=move || markup.read().is_empty()>
            <div
                role="region"
                aria-label="Table or graph"
                tabindex="0"
                style=move || format!("--zoom:calc({} / 100)", desk.zoom.get())
                inner_html=move || markup.get()
                on:click=move |event| _ = activate(&event)
                on:keydown=on_key
            ></div>
            <span class="wrap">{vec![zoom("Smaller", -20), zoom("Larger", 20)]}</span>
        </div>
    }
    .into_any()
}
