//! Keeps an SVG group in step with a scene, touching only the figures that changed.

use netloom_diagram::{Figure, Part, svg};
use netloom_model::{Node, Point};
use rustc_hash::FxHashMap;
use web_sys::Element;

pub struct Layer {
    root: Element,
    figures: Vec<Figure>,
    elements: Vec<Element>,
}

/// What a figure is known by. Its index would not do, since a deletion renumbers all that follows.
fn key(figure: &Figure) -> (&'static str, &str) {
    let class = match figure.part {
        Part::Node(Node::Place(_)) => "place",
        Part::Node(Node::Task(_)) => "task",
        Part::Label(_) => "label",
        Part::Halo(_) => "halo",
        Part::Arc(_) => "arc",
        Part::Note(_) => "note",
        Part::Overview(_) => "overview",
        Part::Overlay(_) => "overlay",
    };
    (class, &figure.id)
}

fn children(parent: &Element) -> impl Iterator<Item = Element> {
    std::iter::successors(parent.first_element_child(), Element::next_element_sibling)
}

/// Where only geometry differs, attributes change in place and the browser keeps its styles.
fn update(element: &Element, old: &Figure, new: &Figure) {
    let pairs = || old.shapes.iter().zip(&new.shapes);
    if old.shapes.len() != new.shapes.len() || !pairs().all(|(old, new)| old.looks_like(new)) {
        return element.set_inner_html(&svg::markup(&new.shapes, None));
    }
    for ((old, shape), child) in pairs().zip(children(element)).filter(|((old, new), _)| old != new) {
        svg::geometry(shape, Some(old), &mut |name, value| {
            drop(child.set_attribute(name, &value.to_string()))
        });
    }
}

impl Layer {
    pub fn new(root: Element) -> Self {
        Self { root, figures: Vec::new(), elements: Vec::new() }
    }

    pub fn set_transform(&self, transform: &str) {
        drop(self.root.set_attribute("transform", transform));
    }

    pub fn show(&mut self, figures: Vec<Figure>) {
        let (old, elements) = (std::mem::take(&mut self.figures), std::mem::take(&mut self.elements));
        let (mut elements, mut positions) = (elements.into_iter(), FxHashMap::default());
        // Figures keep their order, so one pass merges the old and the new. `fresh` counts new ones not yet added.
        let (mut next, mut fresh) = (0, 0);
        for (index, figure) in figures.iter().enumerate() {
            let position =
                old.get(next).filter(|shown| key(shown) == key(figure)).map(|_| next).or_else(|| {
                    if positions.is_empty() {
                        positions.extend(old.iter().map(key).zip(0..));
                    }
                    positions.get(&key(figure)).copied().filter(|&position| position >= next)
                });
            let Some(position) = position else {
                fresh += 1;
                continue;
            };
            elements.by_ref().take(position - next).for_each(|element| element.remove());
            let element = elements.next().expect("each figure has its element");
            self.insert(&figures[index - std::mem::take(&mut fresh)..index], Some(&element));
            if old[position].shapes != figure.shapes {
                update(&element, &old[position], figure);
            }
            self.elements.push(element);
            next = position + 1;
        }
        elements.for_each(|element| element.remove());
        self.insert(&figures[figures.len() - fresh..], None);
        self.figures = figures;
    }

    /// The same for figures that a drag moves. One that keeps its form is moved whole, so that the browser need not
    /// lay its text out again.
    pub fn slide(&mut self, figures: Vec<Figure>) {
        if figures.len() != self.figures.len()
            || figures.iter().zip(&self.figures).any(|(new, old)| key(new) != key(old))
        {
            self.show(Vec::new());
            return self.show(figures);
        }
        for ((new, old), element) in figures.into_iter().zip(&mut self.figures).zip(&self.elements) {
            if let Some(by) = new.shift_from(old) {
                let Point(x, y) = by.rounded();
                drop(element.set_attribute("transform", &format!("translate({x} {y})")));
            } else {
                drop(element.remove_attribute("transform"));
                update(element, old, &new);
                *old = new;
            }
        }
    }

    /// Adds a run of new figures before an element, or at the end, with one call to the parser.
    fn insert(&mut self, fresh: &[Figure], before: Option<&Element>) {
        if fresh.is_empty() {
            return;
        }
        let mut markup = String::new();
        for figure in fresh {
            let (class, id) = key(figure);
            markup.extend([
                "<g class=\"",
                class,
                "\" data-id=\"",
                &svg::text(id),
                "\">",
                &svg::markup(&figure.shapes, None),
                "</g>",
            ]);
        }
        let (anchor, position) = before.map_or((&self.root, "beforeend"), |element| (element, "beforebegin"));
        anchor.insert_adjacent_html(position, &markup).expect("a scene's markup is well formed");
        let first = self
            .elements
            .last()
            .map_or_else(|| self.root.first_element_child(), Element::next_element_sibling);
        self.elements.extend(std::iter::successors(first, Element::next_element_sibling).take(fresh.len()));
    }
}
