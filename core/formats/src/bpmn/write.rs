//! Writes BPMN: a process and a diagram for each workflow, with roles as lanes.

use netloom_diagram::Rect;
use netloom_model::{Document, Problem, Trigger};

use crate::Written;
use crate::flow::{self, Condition, Gate, Kind, Node, Sheet};
use crate::xml::Writer;

/// The language of guards.
pub const RHAI: &str = "https://rhai.rs";

const ROOT: &[(&str, &str)] = &[
    ("xmlns", "http://www.omg.org/spec/BPMN/20100524/MODEL"),
    ("xmlns:bpmndi", "http://www.omg.org/spec/BPMN/20100524/DI"),
    ("xmlns:dc", "http://www.omg.org/spec/DD/20100524/DC"),
    ("xmlns:di", "http://www.omg.org/spec/DD/20100524/DI"),
    ("xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance"),
    ("id", "_Definitions"),
    ("targetNamespace", "urn:netloom"),
    ("exporter", "Netloom"),
];

/// The first workflow is the main one.
pub fn write(document: &Document) -> Result<Written, Problem> {
    flow::export(document, false, text, super::fingerprint)
}

fn text(sheets: &[Sheet], extension: &dyn Fn(&mut Writer)) -> String {
    let mut writer = Writer::new();
    writer.element("definitions", ROOT, |writer| {
        for Sheet { graph, .. } in sheets.iter().filter(|sheet| !sheet.lanes.is_empty()) {
            writer.element("collaboration", &[("id", &format!("_Collaboration_{}", graph.id))], |writer| {
                writer.empty(
                    "participant",
                    &[
                        ("id", &format!("_Pool_{}", graph.id)),
                        ("name", &graph.name),
                        ("processRef", &graph.id),
                    ],
                );
            });
        }
        for (index, sheet) in sheets.iter().enumerate() {
            writer.element("process", &[("id", &sheet.graph.id), ("name", &sheet.graph.name)], |writer| {
                if index == 0 {
                    writer.element("extensionElements", &[], extension);
                }
                process(writer, sheet);
            });
        }
        sheets.iter().for_each(|sheet| diagram(writer, sheet));
    });
    writer.finish()
}

/// No attribute is written with its default value: modellers drop those, and the file would then count as changed.
fn named<'a>(id: &'a str, name: &'a str) -> Vec<(&'a str, &'a str)> {
    [("id", id), ("name", name)].into_iter().filter(|pair| !pair.1.is_empty()).collect()
}

fn tag(node: &Node) -> &'static str {
    match (node.kind, node.task.trigger) {
        (Kind::Activity, _) if node.task.subprocess.is_some() => "callActivity",
        (Kind::Activity, Some(Trigger::Resource)) => "userTask",
        (Kind::Activity, Some(Trigger::Message)) => "receiveTask",
        (Kind::Activity, _) => "task",
        (Kind::Start, _) => "startEvent",
        (Kind::End, _) => "endEvent",
        (Kind::Event, Some(_)) => "intermediateCatchEvent",
        (Kind::Event, _) => "intermediateThrowEvent",
        (Kind::Gateway, _) => {
            ["exclusiveGateway", "parallelGateway", "inclusiveGateway", "eventBasedGateway"]
                [node.split as usize]
        }
    }
}

fn process(writer: &mut Writer, Sheet { graph, lanes, shapes, .. }: &Sheet) {
    if !lanes.is_empty() {
        let mut members = vec![Vec::new(); lanes.len()];
        graph.nodes.iter().zip(shapes).for_each(|(node, shape)| members[shape.0].push(&node.task.id));
        writer.element("laneSet", &[("id", &format!("_Lanes_{}", graph.id))], |writer| {
            for (lane, members) in lanes.iter().zip(members) {
                writer.element("lane", &named(&lane.id, &lane.role), |writer| {
                    members.iter().for_each(|id| writer.text("flowNodeRef", id));
                });
            }
        });
    }
    let sides = graph.sides();
    for (index, node) in graph.nodes.iter().enumerate() {
        let [ins, outs] =
            [&sides.ins, &sides.outs].map(|side| side[index].iter().map(|&edge| &graph.edges[edge]));
        let mut attributes = named(&node.task.id, &node.task.name);
        attributes.extend(node.task.subprocess.as_deref().map(|id| ("calledElement", id)));
        attributes.extend(
            outs.clone()
                .find(|edge| edge.condition == Condition::Otherwise)
                .map(|edge| ("default", &*edge.id)),
        );
        let direction = [None, Some("Converging"), Some("Diverging"), Some("Mixed")]
            [usize::from(ins.len() > 1) + 2 * usize::from(outs.len() > 1)];
        attributes.extend(
            direction.filter(|_| node.kind == Kind::Gateway).map(|direction| ("gatewayDirection", direction)),
        );
        writer.element(tag(node), &attributes, |writer| {
            ins.for_each(|edge| writer.text("incoming", &edge.id));
            outs.for_each(|edge| writer.text("outgoing", &edge.id));
            match node.task.trigger.filter(|_| node.kind == Kind::Event) {
                Some(Trigger::Message) => writer.empty("messageEventDefinition", &[]),
                Some(Trigger::Time) => writer.empty("timerEventDefinition", &[]),
                Some(Trigger::Resource) => writer.element("conditionalEventDefinition", &[], |writer| {
                    writer.text("condition", &node.task.name)
                }),
                None => {}
            }
        });
    }
    for edge in &graph.edges {
        let [from, to] = [edge.from, edge.to].map(|node| &*graph.nodes[node].task.id);
        let attributes = [named(&edge.id, &edge.name), vec![("sourceRef", from), ("targetRef", to)]].concat();
        match &edge.condition {
            Condition::Rhai(guard) => writer.element("sequenceFlow", &attributes, |writer| {
                writer.text_with(
                    "conditionExpression",
                    &[("xsi:type", "tFormalExpression"), ("language", RHAI)],
                    guard,
                );
            }),
            _ => writer.empty("sequenceFlow", &attributes),
        }
    }
}

fn diagram(writer: &mut Writer, Sheet { graph, pool, lanes, shapes, paths }: &Sheet) {
    let shape = |writer: &mut Writer, id: &str, frame: Rect, flag: Option<&'static str>| {
        let own = format!("_Shape_{id}");
        let attributes = Vec::from_iter(
            [("id", &*own), ("bpmnElement", id)].into_iter().chain(flag.map(|flag| (flag, "true"))),
        );
        let [x, y, width, height] =
            [frame.min.x, frame.min.y, frame.size().x, frame.size().y].map(|value| value.to_string());
        writer.element("bpmndi:BPMNShape", &attributes, |writer| {
            writer.empty("dc:Bounds", &[("x", &x), ("y", &y), ("width", &width), ("height", &height)]);
        });
    };
    let shown = if lanes.is_empty() { graph.id.clone() } else { format!("_Collaboration_{}", graph.id) };
    writer.element("bpmndi:BPMNDiagram", &[("id", &format!("_Diagram_{}", graph.id))], |writer| {
        writer.element(
            "bpmndi:BPMNPlane",
            &[("id", &format!("_Plane_{}", graph.id)), ("bpmnElement", &shown)],
            |writer| {
                if !lanes.is_empty() {
                    shape(writer, &format!("_Pool_{}", graph.id), *pool, Some("isHorizontal"));
                }
                lanes.iter().for_each(|lane| shape(writer, &lane.id, lane.frame, Some("isHorizontal")));
                for (node, &(_, frame)) in graph.nodes.iter().zip(shapes) {
                    shape(
                        writer,
                        &node.task.id,
                        frame,
                        (node.kind == Kind::Gateway && node.split == Gate::Xor).then_some("isMarkerVisible"),
                    );
                }
                for (edge, path) in graph.edges.iter().zip(paths) {
                    writer.element(
                        "bpmndi:BPMNEdge",
                        &[("id", &format!("_Edge_{}", edge.id)), ("bpmnElement", &edge.id)],
                        |writer| {
                            path.iter().for_each(|at| {
                                writer.empty(
                                    "di:waypoint",
                                    &[("x", &at.x.to_string()), ("y", &at.y.to_string())],
                                )
                            });
                        },
                    );
                }
            },
        );
    });
}
