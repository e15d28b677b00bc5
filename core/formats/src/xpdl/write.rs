//! Writes XPDL 2.2: a process and a pool for each workflow, with roles as participants and lanes.

use std::collections::{BTreeMap, BTreeSet};

use netloom_diagram::{Rect, Vector};
use netloom_model::{Document, Problem, TimeUnit, Trigger};

use super::UNITS;
use crate::Written;
use crate::flow::{self, Condition, Gate, Kind, Node, Sheet};
use crate::xml::Writer;

/// The script type of guards.
pub const RHAI: &str = "text/x-rhai";

struct Export<'d> {
    document: &'d Document,
    /// Each role's participant.
    participants: BTreeMap<&'d str, String>,
}

/// The first workflow is the main one.
pub fn write(document: &Document) -> Result<Written, Problem> {
    let roles =
        document.resources.iter().zip(1..).map(|(role, number)| (&*role.name, format!("_Role_{number}")));
    let export = Export { document, participants: roles.collect() };
    flow::export(document, true, |sheets, extension| export.text(sheets, extension), super::fingerprint)
}

fn coordinates(writer: &mut Writer, at: Vector) {
    writer.empty("Coordinates", &[("XCoordinate", &at.x.to_string()), ("YCoordinate", &at.y.to_string())]);
}

fn graphics(writer: &mut Writer, frame: Rect, lane: Option<&str>) {
    let [width, height] = [frame.size().x, frame.size().y].map(|length| length.to_string());
    let attributes = [("ToolId", "Netloom"), ("Width", &width), ("Height", &height)]
        .into_iter()
        .chain(lane.map(|id| ("LaneId", id)));
    writer.element("NodeGraphicsInfos", &[], |writer| {
        writer.element("NodeGraphicsInfo", &Vec::from_iter(attributes), |writer| {
            coordinates(writer, frame.min)
        });
    });
}

impl Export<'_> {
    fn text(&self, sheets: &[Sheet], extension: &dyn Fn(&mut Writer)) -> String {
        let mut writer = Writer::new();
        let root = [
            ("xmlns", "http://www.wfmc.org/2009/XPDL2.2"),
            ("Id", "_Package"),
            ("Name", &self.document.name),
        ];
        writer.element("Package", &root, |writer| {
            writer.element("PackageHeader", &[], |writer| {
                // No date, so that the same document always gives the same file.
                [("XPDLVersion", "2.2"), ("Vendor", "Netloom"), ("Created", "")]
                    .iter()
                    .for_each(|(name, text)| writer.text(name, text));
            });
            writer.element("Participants", &[], |writer| {
                for role in &self.document.resources {
                    writer.element(
                        "Participant",
                        &[("Id", &self.participants[&*role.name]), ("Name", &role.name)],
                        |writer| {
                            writer.empty("ParticipantType", &[("Type", "ROLE")]);
                        },
                    );
                }
            });
            writer.element("Pools", &[], |writer| sheets.iter().for_each(|sheet| pool(writer, sheet)));
            writer.element("WorkflowProcesses", &[], |writer| {
                {
                    sheets.iter().for_each(|sheet| self.process(writer, sheet));
                    // The schema wants a process for every call, so one that the document lacks is written empty.
                    let calls = sheets
                        .iter()
                        .flat_map(|sheet| &sheet.graph.nodes)
                        .filter_map(|node| node.task.subprocess.as_ref());
                    for id in &BTreeSet::from_iter(calls)
                        - &BTreeSet::from_iter(sheets.iter().map(|sheet| &sheet.graph.id))
                    {
                        writer.element("WorkflowProcess", &[("Id", id)], |writer| {
                            writer.empty("ProcessHeader", &[])
                        });
                    }
                }
            });
            writer.element("ExtendedAttributes", &[], |writer| {
                writer.element("ExtendedAttribute", &[("Name", "Netloom")], extension)
            });
        });
        writer.finish()
    }

    fn process(&self, writer: &mut Writer, Sheet { graph, lanes, shapes, paths, .. }: &Sheet) {
        let (code, unit) =
            UNITS.into_iter().find(|unit| unit.1 == self.document.time_unit).unwrap_or(("D", TimeUnit::Days));
        let scale = f64::from(self.document.time_unit.seconds() / unit.seconds());
        writer.element("WorkflowProcess", &[("Id", &graph.id), ("Name", &graph.name)], |writer| {
            writer.empty("ProcessHeader", &[("DurationUnit", code)]);
            writer.element("Activities", &[], |writer| {
                for (node, &(lane, frame)) in graph.nodes.iter().zip(shapes) {
                    writer.element(
                        "Activity",
                        &[("Id", &node.task.id), ("Name", &node.task.name)],
                        |writer| {
                            self.activity(writer, node, scale);
                            graphics(writer, frame, lanes.get(lane).map(|lane| &*lane.id));
                        },
                    );
                }
            });
            writer.element("Transitions", &[], |writer| {
                for (edge, path) in graph.edges.iter().zip(paths) {
                    let [from, to] = [edge.from, edge.to].map(|node| &*graph.nodes[node].task.id);
                    writer.element(
                        "Transition",
                        &[("Id", &edge.id), ("Name", &edge.name), ("From", from), ("To", to)],
                        |writer| {
                            match &edge.condition {
                                Condition::Rhai(guard) => {
                                    writer.element("Condition", &[("Type", "CONDITION")], |writer| {
                                        writer.text_with("Expression", &[("ScriptType", RHAI)], guard);
                                    })
                                }
                                Condition::Otherwise => writer.empty("Condition", &[("Type", "OTHERWISE")]),
                                _ => {}
                            }
                            writer.element("ConnectorGraphicsInfos", &[], |writer| {
                                writer.element("ConnectorGraphicsInfo", &[], |writer| {
                                    path.iter().for_each(|&at| coordinates(writer, at))
                                });
                            });
                        },
                    );
                }
            });
        });
    }

    fn activity(&self, writer: &mut Writer, Node { kind, split, task, .. }: &Node, scale: f64) {
        let mut event =
            |name, attribute| writer.element("Event", &[], |writer| writer.empty(name, &[attribute]));
        match kind {
            Kind::Start => event("StartEvent", ("Trigger", "None")),
            Kind::End => event("EndEvent", ("Result", "None")),
            Kind::Event => event(
                "IntermediateEvent",
                (
                    "Trigger",
                    task.trigger
                        .map_or("None", |trigger| ["Conditional", "Message", "Timer"][trigger as usize]),
                ),
            ),
            Kind::Gateway if *split == Gate::Race => {
                writer.empty("Route", &[("GatewayType", "Exclusive"), ("ExclusiveType", "Event")])
            }
            Kind::Gateway => writer
                .empty("Route", &[("GatewayType", ["Exclusive", "Parallel", "Inclusive"][*split as usize])]),
            Kind::Activity => {
                writer.element("Implementation", &[], |writer| match (&task.subprocess, task.trigger) {
                    (Some(id), _) => writer.empty("SubFlow", &[("Id", id), ("Execution", "SYNCHR")]),
                    (_, Some(Trigger::Resource)) => {
                        writer.element("Task", &[], |writer| writer.empty("TaskManual", &[]))
                    }
                    (_, Some(_)) => writer.element("Task", &[], |writer| {
                        writer.empty("TaskReceive", &[("Instantiate", "false")])
                    }),
                    _ => writer.empty("No", &[]),
                });
                if let Some(role) = &task.role {
                    writer.element("Performers", &[], |writer| {
                        writer.text("Performer", &self.participants[&**role])
                    });
                }
                if let Some((shortest, longest)) = task.duration {
                    let middle =
                        netloom_model::Amount::new(f64::midpoint(shortest.value(), longest.value()) * scale)
                            .unwrap_or(longest);
                    writer.element("SimulationInformation", &[], |writer| {
                        writer.text("Cost", "0");
                        writer.element("TimeEstimation", &[], |writer| {
                            writer.text("WorkingTime", &middle.to_string())
                        });
                    });
                }
            }
        }
    }
}

fn pool(writer: &mut Writer, Sheet { graph, pool, lanes, .. }: &Sheet) {
    let id = format!("_Pool_{}", graph.id);
    writer.element(
        "Pool",
        &[("Id", &id), ("Name", &graph.name), ("Process", &graph.id), ("BoundaryVisible", "true")],
        |writer| {
            writer.element("Lanes", &[], |writer| {
                for lane in lanes {
                    writer.element("Lane", &[("Id", &lane.id), ("Name", &lane.role)], |writer| {
                        graphics(writer, lane.frame, None)
                    });
                }
            });
            graphics(writer, *pool, None);
        },
    );
}
