//! The built-in course, and the gallery's classic mistakes. Nets are in the text notation.

use netloom_diagram::layout;
use netloom_model::{Amount, Capacity, Case, Document, Edition, Exercise, aids};

pub struct Lesson {
    /// Progress is kept under this, so it never changes.
    pub id: &'static str,
    pub title: &'static str,
    text: &'static str,
    start: &'static str,
    /// Ids, with commas between.
    locked: &'static str,
    goals: &'static [(&'static str, &'static str)],
    hints: &'static [&'static str],
    /// A net that passes, or else the first goal's answer.
    model: &'static str,
}

const PARALLEL: &str = "Receive: start -> a b; Check stock: a -> c; Check credit: b -> d; Ship: c d -> end";
const CHOICE: &str = "Assess: start -> a; Pay: a -> b; Reject: a -> b; Archive: b -> end";
const LOOP: &str =
    "Write: start -> draft; Review: draft -> judged; Revise: judged -> draft; Publish: judged -> end";
const CLAIM: &str =
    "Record @Clerk: start -> a; Assess @Clerk: a -> b; Pay @Clerk: b -> c; File @Clerk: c -> end";
const CHAIN: &str =
    "Fetch @A: start -> a; Clean @B: a -> b; Search @A: b -> c; Align @B: c -> d; Report @A: d -> end";

pub const LESSONS: [Lesson; 13] = [
    Lesson {
        id: "firing",
        title: "The firing rule",
        text: "Circles are places, and hold tokens. Squares are tasks. A task can fire when each place with an arc into it holds as many tokens as the arc's number, or one if it has none. Firing takes those tokens, and puts new ones in the places that the task points to.\nGo to Play and click tasks. Serve one tea and one coffee, and leave no water.",
        start: "Boil: water*2 -> hot*2; Brew tea: hot leaves -> tea; Brew coffee: hot beans -> coffee; tokens: water*2 leaves*2 beans",
        locked: "",
        goals: &[("reach", "tea + coffee + leaves")],
        hints: &[
            "Only one task can fire at first.",
            "Both drinks compete for the two hot tokens. Back takes a step back.",
        ],
        model: "Boil\nBrew tea\nBrew coffee",
    },
    Lesson {
        id: "sequence",
        title: "One thing after another",
        text: "A workflow net has one place where a case starts and one where it ends, and every node lies on a path between them. A place between two tasks makes the second wait for the first.\nA letter is opened, then read, then answered. Add the task Read where it belongs.",
        start: "Open: start -> opened; Answer: opened -> end",
        locked: "start,end",
        goals: &[("like", "Open: i -> a; Read: a -> b; Answer: b -> o")],
        hints: &[
            "Select Open, and use the pad beside it to append a task.",
            "Double-click a task to name it.",
        ],
        model: "Open: start -> a; Read: a -> b; Answer: b -> end",
    },
    Lesson {
        id: "parallel",
        title: "Side by side",
        text: "A task with two output places starts two branches, and a task with two input places waits for both. Tasks on different branches can happen in either order.\nThe two checks do not depend on each other. Let them happen in either order, with Ship after both.",
        start: "Receive: start -> a; Check stock: a -> b; Check credit: b -> c; Ship: c -> end",
        locked: "start,end",
        goals: &[("like", PARALLEL), ("sound", "")],
        hints: &[
            "Each check needs its own input place and its own output place.",
            "Delete the place between the checks. Then select a task, and drag the arrow on its pad to another task. A place appears between them.",
        ],
        model: PARALLEL,
    },
    Lesson {
        id: "choice",
        title: "One or the other",
        text: "When two tasks share an input place, the first to fire takes the token, so just one of them happens. A task with an XOR split makes such a choice itself, before the next task is due.\nAfter Assess, a claim is paid or rejected, and then archived. Add the task Reject.",
        start: "Assess: start -> a; Pay: a -> b; Archive: b -> end",
        locked: "start,end",
        goals: &[("like", CHOICE), ("sound", "")],
        hints: &["Reject takes from the same place as Pay, and gives to the same place."],
        model: CHOICE,
    },
    Lesson {
        id: "iteration",
        title: "Again and again",
        text: "A task that puts the token back in an earlier place makes a loop. As long as there is a way out, a loop does no harm.\nAfter Review, a text is published or revised. A revised text is reviewed again. Add the task Revise.",
        start: "Write: start -> draft; Review: draft -> judged; Publish: judged -> end",
        locked: "start,end",
        goals: &[("like", LOOP), ("sound", "")],
        hints: &["Revise competes with Publish.", "No arc may lead back to the start place."],
        model: LOOP,
    },
    Lesson {
        id: "states",
        title: "Every state",
        text: "A marking says how many tokens each place holds. The reachability graph has a node for each marking that can be reached, and an edge for each task that can fire there.\nBuild it for this net, one edge at a time. Write a marking like a + d.",
        start: "Fork: start -> a b; Left: a -> c; Right: b -> d; Join: c d -> end",
        locked: "",
        goals: &[("reachability", "")],
        hints: &[
            "There are six markings and six edges.",
            "Two orders of the same tasks lead to the same marking.",
        ],
        model: "0\tFork\ta + b\n1\tLeft\tb + c\n1\tRight\ta + d\n2\tRight\tc + d\n3\tLeft\tc + d\n4\tJoin\tend",
    },
    Lesson {
        id: "soundness",
        title: "Soundness",
        text: "A workflow is sound if every case can still finish whatever has happened, leaves no token behind when it does, and every task can happen in some case.\nThis one is not. Replay the run that shows why, and mend the net. A loan is either granted or refused.",
        start: "Decide xor-split: start -> yes no; Grant: yes -> a; Refuse: no -> b; Close and-join: a b -> end",
        locked: "start,end",
        goals: &[
            ("sound", "Decide\nGrant\nRefuse\nClose"),
            ("like", "Decide: i -> a; Grant: a -> b; Refuse: a -> b; Close: b -> o"),
        ],
        hints: &["A split and its join must be of the same kind.", "Select Close, and look at its join."],
        model: "Decide xor-split: start -> yes no; Grant: yes -> a; Refuse: no -> b; Close xor-join: a b -> end",
    },
    Lesson {
        id: "dead",
        title: "A task that never happens",
        text: "The conditions of soundness are separate. Every case of a workflow may finish properly while one of its tasks can never fire.\nAdd a dead task, and break nothing else. It must still lie on a path from the start to the end.",
        start: "Sort xor-split: start -> a b; Post: a -> end; Mail: b -> end",
        locked: "start,end",
        goals: &[("break", "no dead tasks")],
        hints: &["Which two places never hold a token at the same time?"],
        model: "Sort xor-split: start -> a b; Post: a -> end; Mail: b -> end; Both: a b -> end",
    },
    Lesson {
        id: "omega",
        title: "Tokens without end",
        text: "If a marking covers one that came before it on the same path, the steps between can be repeated, and the places that grew can grow without bound. The coverability graph writes ω there, so it is always finite.\nBuild it for this net. Type w for ω, as in ready + w stock.",
        start: "Make: ready -> ready stock; Sell: stock -> ; tokens: ready",
        locked: "",
        goals: &[("coverability", "")],
        hints: &["Taking a token from ω leaves ω.", "There are two markings and three edges."],
        model: "0\tMake\tready + w stock\n1\tMake\tready + w stock\n1\tSell\tready + w stock",
    },
    Lesson {
        id: "invariants",
        title: "What never changes",
        text: "A place invariant is a weighted sum of tokens that no task changes. It proves something about every reachable marking without listing any.\nA writer takes both keys, and a reader one. Give an invariant that shows that nobody reads while someone writes.",
        start: "Open: keys -> reading; Close: reading -> keys; Lock: keys*2 -> writing; Unlock: writing -> keys*2; tokens: keys*2",
        locked: "",
        goals: &[("invariant", "reading, writing")],
        hints: &["Count the keys, wherever they are.", "A token in writing stands for two keys."],
        model: "keys + reading + 2 writing = 2",
    },
    Lesson {
        id: "roles",
        title: "Who does what",
        text: "A role says who may do a task. Some tasks belong together, and others must be kept apart, so that nobody approves their own payment.\nSelect a task to change its role. Whoever records a claim also files it, and whoever assesses it neither records nor pays it.",
        start: CLAIM,
        locked: "start,end",
        goals: &[
            ("roles", "Record with File\nAssess apart from Pay\nAssess apart from Record"),
            ("like", CLAIM),
        ],
        hints: &["One new role is enough."],
        model: "Record @Clerk: start -> a; Assess @Expert: a -> b; Pay @Clerk: b -> c; File @Clerk: c -> end",
    },
    Lesson {
        id: "agents",
        title: "From roles to agents",
        text: "Each role compiles to an agent. Where a task is followed by another role's, the agents exchange a message: a hand-over. Watch them in the Agents mode.\nSearch and Align need the same machine, and Fetch and Report another. Give out the roles so that there are at most two hand-overs.",
        start: CHAIN,
        locked: "start,end",
        goals: &[
            ("roles", "Search with Align\nFetch with Report\nFetch apart from Search\n2 hand-overs"),
            ("like", CHAIN),
        ],
        hints: &["Keep each role's tasks next to each other, as far as the rules allow."],
        model: "Fetch @A: start -> a; Clean @B: a -> b; Search @B: b -> c; Align @B: c -> d; Report @A: d -> end",
    },
    Lesson {
        id: "deadlines",
        title: "In time, with few people",
        text: "A task takes time, and holds its role's people meanwhile. More people help only where tasks can overlap.\nThree applications are each due 50 minutes after they arrive. The two checks are independent. Change the net, and under Inputs in the Schedule mode the staff, so that none is late.",
        start: "Receive @Clerk [5]: start -> a; Check income @Expert [25]: a -> b; Check house @Expert [25]: b -> c; Decide @Clerk [10]: c -> end",
        locked: "start,end",
        goals: &[
            ("staff", "3"),
            (
                "forbid",
                "Decide before Check income\nDecide before Check house\nCheck income before Receive\nCheck house before Receive",
            ),
        ],
        hints: &["One after the other, the tasks take 65 minutes.", "Checks side by side need two experts."],
        model: "Receive: start -> a b; Check income: a -> c; Check house: b -> d; Decide: c d -> end",
    },
];

/// Each with its name, what is wrong, and its net.
pub const MISTAKES: [(&str, &str, &str); 6] = [
    (
        "A choice that meets a join",
        "One branch is taken, and the join waits for both.",
        "Decide xor-split: start -> yes no; Grant: yes -> a; Refuse: no -> b; Close and-join: a b -> end",
    ),
    (
        "A fork that only merges",
        "Both branches go on alone, so the last task happens twice.",
        "Order and-split: start -> a b; Pack: a -> c; Bill: b -> d; Ship xor-join: c d -> end",
    ),
    (
        "Two choices that must agree",
        "Each branch decides alone, and they may disagree.",
        "Book and-split: start -> a b; Fly: a -> c; Drive: a -> d; Hotel: b -> e; Camp: b -> f; City and-join: c e -> end; Country and-join: d f -> end",
    ),
    (
        "A way out of a fork",
        "Cancelling one branch leaves the other's token behind.",
        "Start and-split: start -> a b; Build: a -> c; Fund: b -> d; Cancel: b -> end; Open and-join: c d -> end",
    ),
    (
        "A loop that leaks",
        "Each round leaves one more token.",
        "Begin: start -> a; Remind and-split: a -> a notes; Answer: a -> b; File and-join: b notes -> end",
    ),
    (
        "A task that never happens",
        "It needs two places that are never marked together.",
        "Sort xor-split: start -> a b; Post: a -> end; Mail: b -> end; Both and-join: a b -> end",
    ),
];

fn drawn(name: &str, net: &str) -> Document {
    let mut document = Document::from_notation(net, name).expect("the course's nets are well formed");
    layout::complete(&mut document.workflows[0]).expect("the net is valid");
    document
}

pub fn mistake(index: usize) -> Option<Document> {
    MISTAKES.get(index).map(|&(name, fault, net)| Document { description: fault.into(), ..drawn(name, net) })
}

impl Lesson {
    /// As a student gets it.
    pub fn document(&self) -> Document {
        let mut document = drawn(self.title, self.start);
        let is_question =
            self.goals.iter().any(|goal| crate::Kind::named(goal.0).is_some_and(crate::Kind::takes_answer));
        document.exercise = Some(Exercise {
            lesson: self.id.into(),
            text: self.text.into(),
            hints: self.hints.iter().map(|&hint| hint.into()).collect(),
            goals: self.goals.iter().map(|&(kind, terms)| (kind.into(), terms.into())).collect(),
            locked: self.locked.split_terminator(',').map(String::from).collect(),
            hidden: if is_question {
                vec![aids::VERDICT.into(), aids::ANALYSES.into()]
            } else {
                vec![aids::REPAIRS.into()]
            },
            ..Exercise::default()
        });
        if self.goals[0].0 == "staff" {
            document.deadline = Some(Amount::whole(50));
            document.cases =
                [0, 25, 50].map(|arrival| Case { arrival: Amount::whole(arrival), ..Case::default() }).into();
        }
        crate::hand_out(&document, Edition::SelfMarking)
    }

    pub fn model_answer(&self) -> Document {
        let mut document = self.document();
        if self.model.contains("->") {
            let model = drawn(self.title, self.model);
            document.workflows = model.workflows;
            if !model.resources.is_empty() {
                document.resources = model.resources;
            }
            let experts = document
                .resources
                .iter_mut()
                .filter(|resource| resource.name == "Expert" && document.deadline.is_some());
            experts.for_each(|experts| experts.capacity = Capacity::Discrete(2));
        } else {
            document.exercise.iter_mut().for_each(|exercise| exercise.answers = vec![self.model.into()]);
        }
        document
    }
}
