//! A run as an SVG that plays by itself, with no script.

use std::fmt::Write;

use netloom_diagram::{Drawing, Scene, Segment, Theme, svg};
use netloom_model::{Document, Problem, count};
use netloom_net::TransitionId;

use crate::{Flight, Game, Moment, Step};

/// Steps times nodes, since each frame holds the whole drawing.
const MOST_FIGURES: usize = 30_000;
const SECONDS_A_FRAME: f64 = 0.7;
/// The last marking stays for so many frames before the film starts again.
const REST: usize = 3;

impl Flight {
    /// The path of a token along an arc, from centre to centre.
    pub fn path(drawing: &Drawing, arc: usize) -> Vec<Segment> {
        let ((from, to), route) = (drawing.wiring.links[arc].ends(), &drawing.routes[arc]);
        let ends = [Segment::Move(drawing.centre(from)), Segment::Line(route.at(0.0).0)];
        [&ends, &route.segments[1..], &[Segment::Line(drawing.centre(to))]].concat()
    }
}

impl Game {
    /// The main workflow, from the start to the present.
    pub fn film(&mut self, document: &Document) -> Result<String, Problem> {
        let (workflow, now) = (&document.workflows[0], self.player.history.now());
        let moments: Vec<Moment> =
            self.player.history.line().into_iter().take_while(|&moment| moment <= now).collect();
        let most = MOST_FIGURES / workflow.node_count().max(1);
        if moments.len() > most {
            return Err(Problem::new(
                format!("A film of this net can have up to {}.", count(most as u64, "step")),
                "Go back in the history, and save from there.",
            ));
        }
        let (drawing, mut frames) = (Drawing::new(workflow)?, Vec::<(Scene, Option<TransitionId>)>::new());
        for moment in moments {
            self.player.go_to(moment);
            let fired = if let Some(&Step::Fire(_, transition, _)) = self.player.history.step(moment) {
                Some(transition)
            } else {
                None
            };
            let scene = |travelling| {
                drawing.scene(workflow, &document.resources, &self.player.marks(0, travelling), None)
            };
            frames.extend(fired.map(|_| (scene(true), fired)));
            frames.push((scene(false), None));
        }
        let (length, mut body) = (frames.len() + REST, String::new());
        let clock = format!(r#"dur="{:.1}s" repeatCount="indefinite""#, length as f64 * SECONDS_A_FRAME);
        for (index, (scene, fired)) in frames.iter().enumerate() {
            let at = |offset: f64| format!("{:.6}", (index as f64 + offset) / length as f64);
            let end = if index + 1 == frames.len() { "1".into() } else { at(1.0) };
            // A viewer that cannot animate shows the first frame.
            let rest = if index == 0 { "visible" } else { "hidden" };
            _ = write!(
                body,
                r#"<g visibility="{rest}"><animate attributeName="visibility" calcMode="discrete" values="hidden;visible;hidden" keyTimes="0;{};{end}" {clock}/>"#,
                at(0.0)
            );
            body.extend(scene.figures.iter().map(|figure| svg::markup(&figure.shapes, Some(Theme::Light))));
            let Flight { inward, outward } =
                fired.map(|transition| self.player.flight(0, transition)).unwrap_or_default();
            for (arc, half) in
                inward.into_iter().map(|arc| (arc, 0.0)).chain(outward.into_iter().map(|arc| (arc, 0.5)))
            {
                let (times, path) = (
                    format!("0;{};{}", at(half), at(half + 0.5)),
                    svg::path_data(&Flight::path(&drawing, arc)),
                );
                _ = write!(
                    body,
                    r##"<circle r="6" fill="#3d4fd6" opacity="0"><animate attributeName="opacity" calcMode="discrete" values="0;1;0" keyTimes="{times}" {clock}/><animateMotion path="{path}" calcMode="linear" keyPoints="0;0;1;1" keyTimes="{times};1" {clock}/></circle>"##
                );
            }
            body += "</g>\n";
        }
        let bounds = frames
            .iter()
            .map(|frame| frame.0.bounds)
            .reduce(netloom_diagram::Rect::union)
            .unwrap_or_default();
        let sheet = svg::file(&Scene { bounds, figures: Vec::new() }, document.title(), Theme::Light);
        Ok([sheet.trim_end().trim_end_matches("</svg>"), &body, "</svg>\n"].concat())
    }
}
