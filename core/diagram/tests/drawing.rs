use netloom_diagram::*;
use netloom_model::{Node, Point, Workflow};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

fn laid_out(rows: &str) -> (Workflow, Drawing) {
    let mut workflow = Workflow::sketch("main", rows);
    layout::complete(&mut workflow).unwrap();
    let drawing = Drawing::new(&workflow).unwrap();
    (workflow, drawing)
}

fn chain(length: usize) -> String {
    (0..length).map(|n| format!("T{n}: p{n} > p{};", n + 1)).collect()
}

#[test]
fn a_split_sits_between_its_branches_and_the_flow_runs_rightwards() {
    let (workflow, drawing) = laid_out("A: i > a b; B: a > c; C: b > d; D: c d > o");
    let at = |id| drawing.centre(workflow.find(id).unwrap());
    assert!(
        drawing
            .wiring
            .links
            .iter()
            .all(|link| drawing.centre(link.ends().0).x < drawing.centre(link.ends().1).x)
    );
    assert_eq!([at("i").y, at("D").y, at("o").y], [at("A").y; 3]);
    assert!(at("B").y < at("A").y && (at("A").y - at("B").y.midpoint(at("C").y)).abs() <= 5.0);
}

#[test]
fn the_task_that_closes_a_loop_lies_on_the_way_back() {
    let (workflow, drawing) = laid_out("A: i > a; B: a > b; C: b > c; Again: c > a; D: c > o");
    let x = |id| drawing.centre(workflow.find(id).unwrap()).x;
    assert!(x("a") < x("Again") && x("Again") < x("c"));
}

#[test]
fn in_random_nets_no_node_or_label_covers_a_node() {
    for seed in 0..200 {
        let mut rng = Rng::seed_from_u64(seed);
        let size = rng.random_range(2..25);
        let mut place = || format!("p{}", rng.random_range(0..size));
        let rows: String =
            (0..size).map(|n| format!("Task_number_{n}: {} ?{} > {};", place(), place(), place())).collect();
        let (workflow, drawing) = laid_out(&rows);
        for node in workflow.nodes() {
            let label = drawing.label(&workflow, node).unwrap();
            let covers = |other: Node| {
                drawing.frame(other).meets(label)
                    || (other != node && drawing.frame(other).meets(drawing.frame(node)))
            };
            assert!(!workflow.nodes().any(covers), "seed {seed}");
        }
    }
}

#[test]
fn a_very_long_chain_needs_no_deep_stack() {
    let work = || laid_out(&chain(30_000)).0.places.iter().all(|place| place.at.unwrap().1 == 60);
    assert!(std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap());
}

#[test]
fn nodes_that_have_a_position_keep_it() {
    let mut workflow = Workflow::sketch("main", "A: i > o");
    workflow.tasks[0].at = Some(Point(7, 9));
    layout::complete(&mut workflow).unwrap();
    assert!(
        workflow.tasks[0].at == Some(Point(7, 9))
            && workflow.places.iter().all(|place| place.at.unwrap().1 > 100)
    );
}

#[test]
fn a_window_draws_only_what_it_shows_and_an_overview_from_afar() {
    let (workflow, drawing) = laid_out(&chain(5000));
    let figures = |width: f64| {
        let window = Window {
            area: Rect::between(Vector::default(), Vector::new(width, 500.0)),
            zoom: 1000.0 / width,
        };
        drawing.scene(&workflow, &[], &Marks::default(), Some(window)).figures
    };
    assert!((20..70).contains(&figures(1000.0).len()));
    assert!(
        figures(1e6).iter().all(|figure| matches!(figure.part, Part::Overview(_)))
            && figures(1e6).len() < 120
    );
    assert!(figures(1000.0).is_sorted_by(|a, b| a.part < b.part));
}

#[test]
fn exports_keep_highlights_and_names_stay_text() {
    let (mut workflow, _) = laid_out("A: i > o");
    workflow.tasks[0].name = r"<i>&\x{$_%}".into();
    let marks = Marks { nodes: [(Node::Task(0), Tone::Bad)].into(), ..Marks::default() };
    let scene = Drawing::new(&workflow).unwrap().scene(&workflow, &[], &marks, None);
    let (svg, tikz) = (svg::file(&scene, "</title>", Theme::Light), tikz::file(&scene, Theme::Light));
    assert!(
        svg.contains(r"&lt;i&gt;&amp;\x{$_%}")
            && svg.matches("</title>").count() == 1
            && svg.contains("stroke=\"#c2321f\"")
    );
    assert!(
        tikz.contains(r"\textless{}i\textgreater{}\&\textbackslash{}x\{\$\_\%\}")
            && tikz.contains("draw=net-bad")
    );
}

#[test]
fn the_style_sheet_has_the_same_colours() {
    let sheet = include_str!("../../../public/styles/base.css");
    for ink in Ink::all() {
        let rule = format!(
            "--{}: light-dark(#{:06x}, #{:06x});",
            ink.name(),
            ink.rgb(Theme::Light),
            ink.rgb(Theme::Dark)
        );
        assert!(sheet.contains(&rule), "{rule}");
    }
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let (viewport, pixel) =
        (Viewport { shift: Vector::new(30.0, -20.0), zoom: 0.5 }, Vector::new(200.0, 100.0));
    assert_eq!(viewport.zoomed(2.0, pixel).to_drawing(pixel), viewport.to_drawing(pixel));
}
