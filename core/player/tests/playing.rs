use netloom_model::{Amount, Document, Node, Spot, Trigger, Workflow};
use netloom_player::*;

struct Table(Document, Game);

fn table(workflows: &[(&str, &str)], prepare: impl FnOnce(&mut Workflow)) -> Table {
    let mut document = Document::new("", Workflow::default());
    document.workflows = workflows.iter().map(|(id, rows)| Workflow::sketch(id, rows)).collect();
    prepare(&mut document.workflows[0]);
    let game = Game::new(&document, Start::AsDrawn(Default::default()), 1).unwrap();
    Table(document, game)
}

fn simple(rows: &str) -> Table {
    table(&[("main", rows)], |_| {})
}

impl Table {
    fn spot(&self, id: &str) -> Spot {
        Spot { instance: 0, node: self.0.workflows[0].find(id).unwrap() }
    }

    /// Clicks tasks, or where a prompt is open, the way with that name.
    fn click(&mut self, names: &[&str]) -> &mut Self {
        for name in names {
            match self.offered().iter().position(|offered| offered == name).zip(self.1.prompt.clone()) {
                Some((index, Prompt::Ways { ways, .. })) => self.1.take_way(ways[index]).unwrap(),
                _ => self.1.choose(&self.0, self.spot(name)).unwrap(),
            }
        }
        self
    }

    fn offered(&self) -> Vec<String> {
        match &self.1.prompt {
            Some(Prompt::Ways { task, ways }) => {
                ways.iter().map(|&way| self.1.way_name(&self.0, *task, way)).collect()
            }
            Some(Prompt::Lacks { sentence, .. }) => vec![sentence.clone()],
            Some(Prompt::Form { outputs, .. }) => outputs.clone(),
            None => Vec::new(),
        }
    }

    fn status(&self) -> Status {
        self.1.player.status()
    }
}

#[test]
fn finished_stuck_and_left_over_differ() {
    assert_eq!(simple("A: i > a b; B: a b > o").click(&["A", "B"]).status(), Status::Finished);
    assert_eq!(simple("A xor-split: i > a b; B: a b > o").click(&["A", "a"]).status(), Status::Stuck);
    assert_eq!(simple("A: i > a b; B: a > o; C: b > o").click(&["A", "B"]).status(), Status::LeftOver);
}

#[test]
fn splits_offer_their_branches_even_behind_a_centre() {
    assert_eq!(
        simple("A or-split: i > a b; B xor-join: a b > o").click(&["A"]).offered(),
        ["a", "b", "a and b"]
    );
    let mut both = simple("A: i > a; B xor-join xor-split: a c > b o; C: b > c");
    assert_eq!(both.click(&["A", "B"]).offered(), ["b", "o"]);
    assert_eq!(both.1.marks(&both.0, 0).tokens.unwrap().len(), 0, "the token is on its way into the task");
}

#[test]
fn a_disabled_task_says_what_it_lacks() {
    let mut table = simple("A: i > a b; B: a*2 b !i > c; C xor-join: b c > o");
    assert_eq!(
        table.click(&["B"]).offered(),
        ["“B” needs 2 tokens in “a”, a token in “b” and no token in “i”."]
    );
    assert_eq!(table.click(&["C"]).offered(), ["“C” needs a token in “b”, or a token in “c”."]);
}

#[test]
fn going_back_and_choosing_anew_keeps_both_branches() {
    let mut table = simple("A: i > p; B: i > p; C: p > o");
    let end = table.click(&["A", "C"]).1.player.history.now();
    table.1.go_to(Moment::default());
    let other = table.click(&["B"]).1.player.history.now();
    assert_eq!(table.1.player.history.alternatives(other).count(), 1);
    table.1.go_to(end);
    assert_eq!((table.status(), table.1.player.history.line().len()), (Status::Finished, 3));
}

#[test]
fn a_subprocess_shows_its_tokens_and_stepping_over_stops_at_a_choice() {
    let mut table =
        table(&[("main", "S =sub: i > o"), ("sub", "X: in > a; Y: a > b; Z: a > b; W: b > out")], |main| {
            main.places[0].tokens = 2
        });
    let task = table.spot("S");
    table.1.step_over(task).unwrap();
    assert_eq!(table.offered(), ["Y", "Z"]);
    assert_eq!(table.1.marks(&table.0, 0).tokens.unwrap(), [(task.node, 2)].into());
    table.click(&["Y"]).1.step_over(task).unwrap();
    assert_eq!(table.1.marks(&table.0, 0).tokens.unwrap(), [(Node::Place(1), 1), (task.node, 1)].into());
    assert_eq!(
        table.1.marks(&table.0, 1).tokens.unwrap().len(),
        2,
        "inside, the shared end shows its token too"
    );
}

#[test]
fn automatic_play_waits_for_triggers_and_timestamps() {
    let mut table = table(&[("main", "A: i > p; B: p > o")], |main| {
        (main.places[0].tokens, main.places[0].timestamps, main.tasks[1].trigger) =
            (1, vec![Amount::whole(7)], Some(Trigger::Message));
    });
    assert_eq!(table.status(), Status::AwaitsDate(Amount::whole(7)));
    while let Some(step) = table.1.player.draw(false).unwrap() {
        table.1.take(step).unwrap();
    }
    assert_eq!((table.status(), table.1.player.date()), (Status::AwaitsTrigger, Amount::whole(7)));
    assert_eq!(table.click(&["B"]).status(), Status::Finished);
}

/// `B` doubles `n`, a person gives `C`'s `m`, and `D` leaves by `e` if the two are equal.
fn with_data(input: &str) -> Table {
    let Table(mut document, _) = simple("A: i > a b; B: a > c; C: b > d; D xor-split: c d > e o; E: e > o");
    for (task, output, code) in [(1, "double", "#{ double: 2 * input.n }"), (2, "m", "")] {
        document.workflows[0].tasks[task].activity = Some(output.into());
        let (inputs, outputs) = (vec!["n".into()], vec![output.into()]);
        document.activities.push(netloom_model::Activity {
            name: output.into(),
            inputs,
            outputs,
            code: code.into(),
            ..Default::default()
        });
    }
    document.workflows[0].arcs.iter_mut().find(|arc| arc.to == "e").unwrap().guard = "double == m".into();
    let game = Game::new(&document, Start::AsDrawn(netloom_data::input(input).unwrap()), 1).unwrap();
    Table(document, game)
}

#[test]
fn code_and_forms_write_the_data_that_guards_then_follow() {
    for (answer, status, offered) in
        [(r#"{"m": 4}"#, Status::Running, 0), (r#"{"m": 5}"#, Status::Finished, 0), ("", Status::Running, 2)]
    {
        let mut table = with_data(r#"{"n": 2}"#);
        assert_eq!(table.click(&["A", "B", "C"]).offered(), ["m"]);
        table.1.answer(netloom_data::input(answer).unwrap()).unwrap();
        assert_eq!((table.click(&["D"]).status(), table.offered().len()), (status, offered), "{answer}");
    }
    assert_eq!(
        with_data("").click(&["A", "B"]).offered(),
        ["“B” fails. It needs “n”, which this case's data lacks."]
    );
}

#[test]
fn a_join_waits_for_the_tokens_of_one_case() {
    let mut table = with_data(r#"{"n": 1}"#);
    table
        .click(&["A", "B"])
        .1
        .take(Step::Arrive(netloom_data::input(r#"{"n": 5}"#).unwrap(), Amount::whole(3)))
        .unwrap();
    assert_eq!(table.status(), Status::AwaitsDate(Amount::whole(3)));
    table.1.take(Step::WaitUntil(Amount::whole(3))).unwrap();
    table.click(&["A", "C"]).1.answer(Default::default()).unwrap();
    assert!(
        table.click(&["D"]).offered()[0].contains("needs a token in “c”"),
        "each input holds a token, of another case"
    );
    while let Some(step) = table.1.player.draw(true).unwrap() {
        table.1.take(step).unwrap();
    }
    let doubles: Vec<_> = table
        .1
        .player
        .tokens()
        .all()
        .map(|(case, _, data, _)| (case, data.get("double").unwrap().as_i64()))
        .collect();
    assert_eq!(
        (doubles, table.1.player.each_case(Player::status)),
        (vec![(1, Some(2)), (2, Some(10))], vec![Status::Finished; 2])
    );
}
