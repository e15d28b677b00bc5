//! A document as a file, a picture or a link.

use netloom_agents::Deployment;
use netloom_agents::compile::{Basis, Casting};
use netloom_agents::run::CaseReport;
use netloom_diagram::{Drawing, Marks, Theme, layout, svg, tikz};
use netloom_formats::{Written, bpmn, link, native, pnml, sets, xes, xpdl};
use netloom_model::{Document, Node, Problem};
use netloom_protocol::{Format, Text};

const NETS_ALONE: &str = "The text holds the nets, their roles and durations. It has no layout, guards, activities, resources or cases.";

fn written(Written { text, warnings }: Written) -> Text {
    Text { text, warnings }
}

/// Gives each task that stands for an activity the role that the compiler would.
fn role_based(mut document: Document) -> Result<Document, Problem> {
    let flat = document.lower(0)?;
    let casting = Casting::new(&document, &flat, None);
    for &(spot, role, basis) in &casting.tasks {
        let (Node::Task(index), name) = (spot.node, &*casting.roles[role]) else { continue };
        let task = &mut document.workflows[flat.instances[spot.instance].workflow].tasks[index];
        if task.role.is_none() && task.activity.is_some() && !matches!(basis, Basis::Impossible) {
            task.role = Some(name.into());
        }
    }
    document.list_used_roles();
    Ok(document)
}

fn whole(text: String) -> Text {
    Text { text, warnings: Vec::new() }
}

pub fn show(document: &Document) -> Result<Text, Problem> {
    let mut document = document.clone();
    document.workflows.iter_mut().try_for_each(layout::complete)?;
    Ok(whole(native::write(&document)))
}

pub fn tidy(document: &Document, workflow: usize, ids: &[String]) -> Result<Text, Problem> {
    let (mut document, ids) =
        (document.clone(), ids.iter().map(String::as_str).collect::<std::collections::BTreeSet<_>>());
    let workflow = &mut document.workflows[workflow];
    let nodes: Vec<_> = workflow.nodes().filter(|&node| ids.contains(workflow.id_of(node))).collect();
    layout::tidy(workflow, &nodes)?;
    Ok(whole(native::write(&document)))
}

/// A case that agents ran, as a trace of an event log.
pub fn trace(deployment: &Deployment, report: &CaseReport) -> String {
    let events = report.run.iter().zip(1..).filter_map(|(event, instance)| {
        Some(xes::Event {
            begins: false,
            instance,
            task: deployment.work(event.transition)?,
            role: &event.role,
            milliseconds: event.time,
        })
    });
    xes::trace(&report.case.to_string(), report.completed, events)
}

pub fn link(document: &Document, workflow: usize, base: &str, include_private: bool) -> Text {
    let document = document.with_main(workflow);
    let document = if include_private { document } else { document.without_private_data() };
    let warning =
        document.describe_private_data().map(|parts| format!("Whoever has the link can read {parts}."));
    let text = [base.split('#').next().unwrap_or_default(), &link::write(&document)].concat();
    Text { text, warnings: warning.into_iter().collect() }
}

/// A format for other tools gets the document's private data only with `include_private`.
pub fn export(
    document: &Document,
    workflow: usize,
    format: Format,
    include_private: bool,
) -> Result<Text, Problem> {
    let Some(parts) = document.describe_private_data().filter(|_| format.is_for_other_tools()) else {
        return write_format(document, workflow, format);
    };
    let (mut text, warning) = if include_private {
        (write_format(document, workflow, format)?, format!("Whoever has the file can read {parts}."))
    } else {
        let text = write_format(&document.clone().without_private_data(), workflow, format)?;
        (text, format!("Left out of the file, as private: {parts}."))
    };
    text.warnings.insert(0, warning);
    Ok(text)
}

fn write_format(document: &Document, workflow: usize, format: Format) -> Result<Text, Problem> {
    let scene = || {
        let mut workflow = document.workflows[workflow].clone();
        layout::complete(&mut workflow)?;
        Ok(Drawing::new(&workflow)?.scene(&workflow, &document.resources, &Marks::default(), None))
    };
    let picture = |text| {
        let others = document.workflows.len() > 1;
        Text {
            text,
            warnings: others
                .then(|| "A picture shows one workflow, without the insides of its subprocesses.".into())
                .into_iter()
                .collect(),
        }
    };
    match format {
        Format::Netloom => Ok(whole(native::write(&document.with_main(workflow)))),
        Format::Pnml => pnml::write(document, workflow).map(written),
        Format::Bpmn => bpmn::write(&document.with_main(workflow)).map(written),
        Format::Xpdl => xpdl::write(&role_based(document.with_main(workflow))?).map(written),
        Format::Text => {
            Ok(Text { text: document.with_main(workflow).notation()?, warnings: vec![NETS_ALONE.into()] })
        }
        Format::Dot => sets::dot(document, workflow).map(whole),
        Format::Sets => sets::latex(document, workflow).map(whole),
        Format::Svg => scene().map(|scene| picture(svg::file(&scene, document.title(), Theme::Light))),
        Format::Tikz => scene().map(|scene| picture(tikz::file(&scene, Theme::Light))),
    }
}
