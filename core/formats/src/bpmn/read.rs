//! Reads BPMN as tools write it.

use netloom_model::{Affects, Document, Point, Problem, Trigger, quoted};
use rustc_hash::FxHashMap;

use crate::flow::{Condition, Gate, Graph, Kind, Loop, Node, Package};
use crate::original;
use crate::xml::Element;

/// A reference may carry its namespace's prefix.
fn reference<'t>(element: Element<'t>, attribute: &str) -> &'t str {
    unprefixed(element.attribute(attribute).unwrap_or_default())
}

fn unprefixed(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or_default().trim()
}

fn name_of(element: Element<'_>) -> &str {
    element.attribute("name").unwrap_or_default()
}

fn is_set(element: Element, attribute: &str) -> bool {
    matches!(element.attribute(attribute), Some("true" | "1"))
}

#[derive(Default)]
struct Reading<'t> {
    package: Package,
    /// The shape or edge of each element.
    figures: FxHashMap<&'t str, Element<'t>>,
    /// What stands beside the processes, by id: global tasks, resources, and the definitions of events.
    shared: FxHashMap<&'t str, Element<'t>>,
    /// The prefixes of other files' namespaces.
    imported: Vec<&'t str>,
    throws_signals: bool,
}

pub fn read(root: Element, name: &str) -> Result<Document, Problem> {
    let ours = root
        .child("process")
        .and_then(|process| process.child("extensionElements")?.child(original::ELEMENT));
    let mut is_ours = true;
    let mut document = original::restore(
        ours,
        original::Form::FlowGraph,
        || super::fingerprint(root),
        || {
            is_ours = false;
            read_definitions(root, name)
        },
    )?;
    // The fingerprint leaves out the process's own name.
    let (name, letters) = (root.child("process").map(name_of).unwrap_or_default(), |name: &str| {
        name.replace(|letter: char| !letter.is_alphanumeric(), "")
    });
    let own =
        Some(&mut document.workflows[0].name).filter(|own| !own.is_empty()).unwrap_or(&mut document.name);
    if is_ours && letters(own) != letters(name) {
        *own = name.into();
    }
    Ok(document)
}

fn read_definitions(root: Element, name: &str) -> Result<Document, Problem> {
    let mut reading = Reading::default();
    let imports =
        Vec::from_iter(root.children_named("import").filter_map(|import| import.attribute("namespace")));
    let is_foreign = |namespace: &str| {
        imports.contains(&namespace) && root.attribute("targetNamespace") != Some(namespace)
    };
    reading.imported.extend(root.attributes().filter(|own| is_foreign(own.1)).map(|own| own.0));
    reading.shared.extend(root.children().map(|element| (reference(element, "id"), element)));
    for figure in root.children_named("BPMNDiagram").flat_map(Element::descendants) {
        reading.figures.entry(reference(figure, "bpmnElement")).or_insert(figure);
    }

    reading.throws_signals = root.descendants().any(|event| {
        matches!(event.name(), "intermediateThrowEvent" | "endEvent")
            && reading.definitions(event).any(|definition| definition.name() == "signalEventDefinition")
    });
    let mut pools = FxHashMap::default();
    for collaboration in root.children_named("collaboration") {
        let members = || {
            collaboration
                .children_named("participant")
                .map(|pool| (reference(pool, "processRef"), name_of(pool)))
        };
        let several = members().filter(|pool| !pool.0.is_empty()).nth(1).is_some();
        pools.extend(members().map(|(process, name)| (process, (name, several))));
        reading.package.collaborations.push(members().map(|pool| pool.0.into()).collect());
        reading.package.pools.extend(
            collaboration
                .children_named("participant")
                .map(|pool| (reference(pool, "id").into(), reference(pool, "processRef").into())),
        );
        let flows = collaboration.children_named("messageFlow");
        reading.package.messages.extend(
            flows.map(|flow| (reference(flow, "sourceRef").into(), reference(flow, "targetRef").into())),
        );
    }
    for process in root.children_named("process") {
        let (pool, is_role) = pools.get(reference(process, "id")).copied().unwrap_or_default();
        let title = if pool.trim().is_empty() { name_of(process) } else { pool };
        reading.process(process, title, is_role.then_some(pool))?;
    }
    if let Some(other) = root.children().find(|child| matches!(child.name(), "choreography" | "decision")) {
        if reading.package.processes.iter().all(|graph| graph.nodes.is_empty()) {
            return Err(other.problem(
                format!("This holds a {}, and no process.", other.name()),
                "Export a BPMN process diagram.",
            ));
        }
        reading.package.omissions.unknown("choreographies");
    }
    reading.package.name = name.into();
    reading.package.document()
}

impl<'t> Reading<'t> {
    /// Adds a process or a subprocess, and then those within it. XML's limit on nesting bounds the recursion.
    fn process(&mut self, process: Element<'t>, title: &str, role: Option<&'t str>) -> Result<(), Problem> {
        let position = self.package.processes.len();
        self.package.processes.push(Graph::default());
        let named = Node::new(Kind::Activity, reference(process, "id"), title).task;
        let (mut graph, mut elements) =
            (Graph { id: named.id, name: named.name, ..Graph::default() }, Vec::new());
        // An inner lane comes after the one that holds it, and wins.
        let lanes = process
            .children_named("laneSet")
            .flat_map(Element::descendants)
            .filter(|lane| lane.name() == "lane" && !name_of(*lane).trim().is_empty());
        let roles: FxHashMap<_, _> = lanes
            .flat_map(|lane| {
                lane.children_named("flowNodeRef")
                    .map(move |member| (unprefixed(member.text()), name_of(lane)))
            })
            .collect();
        let outer = self.package.omissions.scope.replace(graph.id.clone());
        for element in process.children() {
            let Some(mut node) = self.node(element) else { continue };
            let role = roles.get(&*node.task.id).copied().or_else(|| self.performer(element)).or(role);
            node.task.role = role
                .map(|role| Node::new(Kind::Activity, "", role).task.name)
                .filter(|role| !role.is_empty());
            if matches!(element.name(), "subProcess" | "transaction" | "adHocSubProcess") {
                self.process(element, name_of(element), role)?;
            }
            if is_set(element, "triggeredByEvent") {
                self.behaves_otherwise(
                    "These event subprocesses can start at any time, and are kept as workflows apart:",
                    &node,
                );
            } else if is_set(element, "isForCompensation") {
                self.behaves_otherwise(
                    "These activities compensate for others, and are kept as workflows apart:",
                    &node,
                );
                let (id, name) = (format!("{}-compensation", node.task.id), node.task.name.clone());
                self.package.processes.push(Graph { id, name, nodes: vec![node], edges: Vec::new() });
            } else if !(element.name() == "boundaryEvent"
                && element.child("compensateEventDefinition").is_some())
            {
                graph.add(node);
                elements.push(element);
            }
        }
        let numbers: FxHashMap<_, _> =
            elements.iter().map(|&element| reference(element, "id")).zip(0..).collect();
        if let Some((_, &twice)) =
            elements.iter().enumerate().find(|(index, element)| numbers[reference(**element, "id")] != *index)
        {
            return Err(twice.problem(
                format!("Two elements have the id “{}”.", reference(twice, "id")),
                "Give one of them another id.",
            ));
        }
        for (node, &element) in graph.nodes.iter_mut().zip(&elements) {
            node.host =
                element.attribute("attachedToRef").and_then(|host| numbers.get(unprefixed(host)).copied());
        }
        for flow in process.children_named("sequenceFlow") {
            let ends = ["sourceRef", "targetRef"].map(|end| numbers.get(reference(flow, end)).copied());
            let [Some(from), Some(to)] = ends else {
                let opening = "These flows lack a start or an end in their process, and are left out:";
                self.package.omissions.add(opening, Affects::Behaviour, &quoted(reference(flow, "id")));
                continue;
            };
            let (edge, id) = (graph.connect(from, to), reference(flow, "id"));
            let named = Node::new(Kind::Event, id, name_of(flow)).task;
            // Some tools name every flow.
            let is_own = named.name != id && !named.name.replace(' ', "").starts_with("SequenceFlow");
            (edge.id, edge.name) = (named.id, if is_own { named.name } else { String::new() });
            let from_gateway = elements[from].name().ends_with("Gateway");
            edge.condition = match flow.child("conditionExpression") {
                _ if !id.is_empty() && reference(elements[from], "default") == id => Condition::Otherwise,
                Some(test) if test.attribute("language") == Some(super::write::RHAI) => {
                    Condition::Rhai(test.text().into())
                }
                // Tools leave an empty condition on a flow that is drawn as conditional.
                Some(test) if !from_gateway || !test.text().is_empty() => {
                    Condition::Foreign(test.text().into())
                }
                _ => Condition::None,
            };
            let points =
                self.figures.get(id).into_iter().flat_map(|figure| figure.children_named("waypoint"));
            edge.bends = points.skip(1).filter_map(|point| point.point("x", "y")).collect();
            edge.bends.pop();
        }
        graph.order_choices(|node| {
            elements[node].children_named("outgoing").map(|flow| unprefixed(flow.text())).collect()
        });
        (self.package.processes[position], self.package.omissions.scope) = (graph, outer);
        Ok(())
    }

    /// An event's definitions, whether within it or referred to.
    fn definitions(&self, event: Element<'t>) -> impl Iterator<Item = Element<'t>> {
        let resolved = |child: Element<'t>| match child.name() {
            "eventDefinitionRef" => self.shared.get(unprefixed(child.text())).copied(),
            name => name.ends_with("EventDefinition").then_some(child),
        };
        event.children().filter_map(resolved)
    }

    fn performer(&self, activity: Element<'t>) -> Option<&'t str> {
        let own = activity
            .children()
            .find(|own| matches!(own.name(), "performer" | "humanPerformer" | "potentialOwner"))?;
        self.shared.get(unprefixed(own.child("resourceRef")?.text())).map(|&resource| name_of(resource))
    }

    /// Names what a node holds for people or for an engine.
    fn list_unkept(&mut self, element: Element) {
        let has = |name| {
            element
                .child(name)
                .is_some_and(|child| !child.text().is_empty() || child.children().next().is_some())
        };
        let unkept = [
            (has("documentation"), "documentation"),
            (has("script"), "scripts"),
            (has("timerEventDefinition"), "the times of timers"),
            (
                has("extensionElements") || element.has_vendor_attributes(),
                "the modelling tool's own settings",
            ),
        ];
        unkept.iter().filter(|entry| entry.0).for_each(|entry| self.package.omissions.unknown(entry.1));
    }

    fn behaves_otherwise(&mut self, opening: &'static str, node: &Node) {
        self.package.omissions.add(opening, Affects::Behaviour, &node.mention());
    }

    fn node(&mut self, element: Element<'t>) -> Option<Node> {
        let (id, name) = (reference(element, "id"), name_of(element));
        let mut node = match element.name() {
            "exclusiveGateway" => Node::gateway(Gate::Xor, id, name),
            "parallelGateway" => Node::gateway(Gate::And, id, name),
            "inclusiveGateway" | "complexGateway" => Node::gateway(Gate::Or, id, name),
            "eventBasedGateway" if element.attribute("eventGatewayType") == Some("Parallel") => {
                Node::gateway(Gate::And, id, name)
            }
            "eventBasedGateway" => Node::gateway(Gate::Race, id, name),
            "startEvent" => self.event(element, Node::new(Kind::Start, id, name)),
            "endEvent" => self.event(element, Node::new(Kind::End, id, name)),
            "intermediateCatchEvent" | "intermediateThrowEvent" | "boundaryEvent" => {
                self.event(element, Node::new(Kind::Event, id, name))
            }
            "task" | "subProcess" | "transaction" | "adHocSubProcess" | "callActivity" => {
                self.activity(element)
            }
            kind if kind.ends_with("Task") => self.activity(element),
            kind => {
                let unkept = [
                    ("dataObject", "data objects"),
                    ("dataStore", "data stores"),
                    ("textAnnotation", "annotations"),
                ];
                unkept
                    .iter()
                    .filter(|entry| kind.starts_with(entry.0))
                    .for_each(|entry| self.package.omissions.unknown(entry.1));
                return None;
            }
        };
        self.list_unkept(element);
        node.instantiates = is_set(element, "instantiate");
        if element.name() == "complexGateway" {
            self.behaves_otherwise("These complex gateways are read as inclusive ones:", &node);
        }
        let bounds = self.figures.get(id).and_then(|figure| figure.child("Bounds"));
        let corners = bounds.and_then(|bounds| bounds.point("x", "y").zip(bounds.point("width", "height")));
        node.task.at = corners.map(|(corner, size)| Point(corner.0 + size.0 / 2, corner.1 + size.1 / 2));
        Some(node)
    }

    fn event(&mut self, element: Element<'t>, mut node: Node) -> Node {
        let catches = matches!(element.name(), "intermediateCatchEvent" | "boundaryEvent");
        let definitions = Vec::from_iter(self.definitions(element));
        node.has_start_trigger = node.kind == Kind::Start && !definitions.is_empty();
        if is_set(element, "parallelMultiple") && definitions.len() > 1 {
            self.behaves_otherwise(
                "These events wait for several things, and are read as waiting for any one:",
                &node,
            );
        }
        for definition in definitions {
            match definition.name().strip_suffix("EventDefinition") {
                Some("message") if catches => node.task.trigger = Some(Trigger::Message),
                Some("timer") => node.task.trigger = Some(Trigger::Time),
                Some(kind @ ("terminate" | "error" | "cancel")) if node.kind == Kind::End => {
                    (node.aborts, node.fails) = (true, kind != "terminate")
                }
                Some("link") => {
                    // Without names, a throw refers to its catch by id.
                    let catch = definition.child("target").map(|target| unprefixed(target.text()));
                    let own = definition.child("source").map(|_| reference(definition, "id"));
                    let names = [Some(name_of(definition)), catch, own, Some(name_of(element))];
                    node.link = Some(
                        names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_default().into(),
                    );
                }
                Some("signal") if (catches || node.kind == Kind::Start) && self.throws_signals => {
                    self.behaves_otherwise(
                        "These events wait for a signal, and are read as if it always came:",
                        &node,
                    );
                }
                Some("signal" | "conditional") if catches => node.task.trigger = Some(Trigger::Message),
                _ => {}
            }
        }
        if matches!(element.attribute("cancelActivity"), Some("false" | "0")) {
            self.behaves_otherwise(
                "These boundary events start a branch beside their activity, and are read as stopping it:",
                &node,
            );
        }
        node
    }

    fn activity(&mut self, element: Element) -> Node {
        let mut node = Node::new(Kind::Activity, reference(element, "id"), name_of(element));
        let called = reference(element, "calledElement");
        match element.name() {
            "userTask" | "manualTask" => node.task.trigger = Some(Trigger::Resource),
            "receiveTask" => node.task.trigger = Some(Trigger::Message),
            "subProcess" | "transaction" => node.task.subprocess = Some(node.task.id.clone()),
            "adHocSubProcess" => self.behaves_otherwise(
                "These ad hoc subprocesses are read as one step, and kept as workflows apart:",
                &node,
            ),
            "callActivity"
                if let Some((prefix, id)) =
                    element.attribute("calledElement").and_then(|name| name.split_once(':'))
                    && self.imported.contains(&prefix) =>
            {
                node.task.subprocess = Some(format!("{prefix}.{id}"))
            }
            "callActivity"
                if !called.is_empty()
                    && self.shared.get(called).is_none_or(|own| !own.name().starts_with("global")) =>
            {
                node.task.subprocess = Some(called.into())
            }
            _ => {}
        }
        node.loops = element.child("standardLoopCharacteristics").map(|rules| {
            node.task.repeats =
                rules.attribute("loopMaximum").and_then(|most| most.parse().ok()).filter(|&most| most > 0);
            let condition = rules.child("loopCondition").map(Element::text).unwrap_or_default().into();
            Loop { condition, tests_first: is_set(rules, "testBefore") }
        });
        let quantities = ["startQuantity", "completionQuantity"].map(|name| element.attribute(name));
        node.multiple = element.child("multiInstanceLoopCharacteristics").is_some();
        self.package.note_quantities(&node, quantities);
        node
    }
}
