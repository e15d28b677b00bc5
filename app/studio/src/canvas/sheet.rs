//! The drawing on screen. A sheet a little larger than the view is drawn, and then moved as a whole until the
//! view leaves it or a zoom comes to rest.

use leptos::prelude::*;
use leptos::svg::G;
use netloom_diagram::{Drawing, Figure, Marks, Part, Rect, Vector, Viewport, Window};

use super::layer::Layer;
use crate::panels;
use crate::state::{Mode, Studio, Timer};

/// How far the sheet reaches past the view, in pixels.
const MARGIN: f64 = 140.0;
const ZOOM_REST: u32 = 120;
/// Dots are this far apart in the drawing, and at least half as far on screen.
const DOTS: f64 = 20.0;

/// The viewport and the screen's size when the sheet was laid down.
#[derive(Clone, Copy, Default, PartialEq)]
struct Laid {
    viewport: Viewport,
    size: Vector,
}

impl Laid {
    fn window(self) -> Window {
        Window {
            area: self.viewport.showing(Rect::between(Vector::default(), self.size).grown(MARGIN)),
            zoom: self.viewport.zoom,
        }
    }

    /// Where the drawing's origin lies on the sheet.
    fn origin(self) -> Vector {
        self.viewport.shift + Vector::new(MARGIN, MARGIN)
    }

    fn transform(self) -> String {
        format!("translate({} {}) scale({})", self.origin().x, self.origin().y, self.viewport.zoom)
    }

    fn style(self) -> String {
        let doublings = (0.5 / self.viewport.zoom).log2().ceil().max(0.0);
        let dots = DOTS * self.viewport.zoom * doublings.exp2();
        let [x, y] = [self.origin().x, self.origin().y].map(|origin| (origin - dots / 2.0).rem_euclid(dots));
        let (width, height) = (self.size.x + 2.0 * MARGIN, self.size.y + 2.0 * MARGIN);
        format!(
            "width:{width}px;height:{height}px;background-size:{dots}px {dots}px;background-position:{x}px {y}px"
        )
    }

    /// Moves the sheet to where a newer viewport wants it.
    fn motion(self, now: Viewport) -> String {
        let corner = now.to_screen(self.window().area.min);
        format!(
            "translate({}px,{}px) scale({})",
            corner.x.round(),
            corner.y.round(),
            now.zoom / self.viewport.zoom
        )
    }
}

pub fn view(studio: Studio) -> AnyView {
    let (camera, laid, rest) = (studio.camera, RwSignal::new(Laid::default()), Timer::new());
    let (sheet, [net, moving, above]) =
        (NodeRef::<leptos::html::Div>::new(), [(); 3].map(|()| NodeRef::<G>::new()));
    Effect::new(move |shown: Option<(u32, Vec<usize>)>| {
        let (now, old) =
            (Laid { viewport: camera.viewport.get(), size: camera.size.get() }, laid.get_untracked());
        let showing = (studio.opened.get(), studio.trail.get());
        let covered =
            old.window().area.encloses(now.viewport.showing(camera.screen())) && old.size == now.size;
        if !covered || now.viewport.zoom > 1.6 * old.viewport.zoom || shown.as_ref() != Some(&showing) {
            rest.cancel();
            laid.set(now);
        } else if now.viewport.zoom != old.viewport.zoom {
            rest.set(ZOOM_REST, move || laid.set(now));
        }
        showing
    });
    Effect::new(move |painted: Option<Option<Painted>>| {
        let (sheet, laid) = (sheet.get()?, laid.get());
        let layers = || Some([net.get()?, moving.get()?, above.get()?].map(|group| Layer::new(group.into())));
        let mut painted = painted.flatten().or_else(|| {
            Some(Painted { laid: Laid::default(), layers: layers()?, source: None, dragging: false })
        })?;
        if painted.laid != laid {
            painted.layers.iter().for_each(|layer| layer.set_transform(&laid.transform()));
            drop(sheet.set_attribute(
                "style",
                &format!("{};transform:{}", laid.style(), laid.motion(camera.viewport.get_untracked())),
            ));
            (painted.laid, painted.source) = (laid, None);
        }
        painted.refresh(studio);
        Some(painted)
    });
    Effect::new(move || {
        let motion = laid.get().motion(camera.viewport.get());
        sheet
            .get()
            .and_then(|sheet| web_sys::HtmlElement::style(&sheet).set_property("transform", &motion).ok());
    });
    view! {
        <div class="sheet" node_ref=sheet aria-hidden="true">
            <svg><g node_ref=net></g></svg>
            <svg class="above">
                <g node_ref=moving></g>
                <g node_ref=above></g>
                <g transform=move || laid.get().transform()>{panels::tokens(studio)}</g>
            </svg>
        </div>
    }
    .into_any()
}

/// What is on the sheet.
struct Painted {
    laid: Laid,
    /// The net at rest, what a drag moves, and the overlay. The last two lie on pixels of their own, so that
    /// changing them does not paint the net again.
    layers: [Layer; 3],
    /// What the net was drawn from: the document, its redraws, the glide, and the marks.
    source: Option<(u32, u64, f64, Marks)>,
    /// Whether that was during a drag of nodes.
    dragging: bool,
}

impl Painted {
    fn refresh(&mut self, studio: Studio) {
        studio.camera.preview.track();
        let (marks, share, window) = (super::marks(studio), studio.camera.glide.get(), self.laid.window());
        let (editor, mode) = (studio.editor.read(), studio.mode.get());
        let source = (studio.opened.get(), editor.redraws(), share, marks);
        if self.source.as_ref() != Some(&source) && self.laid.size.x > 0.0 {
            let gliding = (share < 1.0).then(|| editor.gliding(share)).flatten();
            let gliding = gliding.and_then(|workflow| Some((Drawing::new(&workflow).ok()?, workflow)));
            let (drawing, workflow) =
                gliding.as_ref().map_or((editor.drawing(), editor.workflow()), |pair| (&pair.0, &pair.1));
            // From the second step of a drag on, what is at rest has been drawn already.
            let same_marks = self.source.as_ref().is_some_and(|old| old.3 == source.3);
            let resting = std::mem::replace(&mut self.dragging, editor.drags_nodes())
                && self.dragging
                && same_marks
                && source.3.callouts.is_empty();
            let wanted = |part| !resting || editor.is_in_motion(part);
            let mut figures = drawing
                .partial_scene(workflow, &editor.document().resources, &source.3, Some(window), &wanted)
                .figures;
            self.layers[1].slide(figures.extract_if(.., |figure| editor.is_in_motion(figure.part)).collect());
            if !resting || figures.first().is_some_and(|figure| matches!(figure.part, Part::Overview(_))) {
                self.layers[0].show(figures);
            }
            self.source = Some(source);
        }
        let shown = share == 1.0 && (mode == Mode::Model || editor.only_selected().is_some());
        let shapes = if shown { editor.overlay(window) } else { Vec::new() };
        self.layers[2].show(vec![Figure { part: Part::Overlay(0), id: String::new(), shapes }]);
    }
}
