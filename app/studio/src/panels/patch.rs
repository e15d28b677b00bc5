//! Brings an element's content to new markup, and keeps the elements that it can, with their focus and scrolling.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement, Node};

pub fn apply(element: &Element, markup: &str) {
    // An empty twin parses the markup as the element itself would, be it HTML or SVG.
    let Ok(twin) = element.clone_node() else { return };
    twin.unchecked_ref::<Element>().set_inner_html(markup);
    children(element, &twin);
    if let Some((list, current)) = element
        .query_selector("[data-follow]")
        .ok()
        .flatten()
        .and_then(|list| Some((list.clone(), list.query_selector("[aria-current]").ok()??)))
    {
        list.set_scroll_top(current.unchecked_ref::<HtmlElement>().offset_top() - list.client_height() / 2);
    }
}

fn identity(node: &Node) -> (String, Option<String>) {
    (node.node_name(), node.dyn_ref::<Element>().and_then(|element| element.get_attribute("data-key")))
}

fn children(old: &Node, new: &Node) {
    let mut next = old.first_child();
    while let Some(wanted) = new.first_child() {
        let own = identity(&wanted);
        // An element with a key is looked for further on, so that one which goes takes no others with it.
        let reach = if own.1.is_some() { 20 } else { 1 };
        let Some(kept) = std::iter::successors(next.clone(), Node::next_sibling)
            .take(reach)
            .find(|node| identity(node) == own)
        else {
            drop(old.insert_before(&wanted, next.as_ref()));
            continue;
        };
        remove(old, next, Some(&kept));
        drop(new.remove_child(&wanted));
        if !kept.is_equal_node(Some(&wanted)) {
            match kept.dyn_ref::<Element>() {
                Some(element) => update(element, wanted.unchecked_ref()),
                None => kept.set_node_value(wanted.node_value().as_deref()),
            }
        }
        next = kept.next_sibling();
    }
    remove(old, next, None);
}

fn remove(parent: &Node, mut from: Option<Node>, until: Option<&Node>) {
    while let Some(node) = from.filter(|node| Some(node) != until) {
        from = node.next_sibling();
        drop(parent.remove_child(&node));
    }
}

fn update(old: &Element, new: &Element) {
    let names = old.get_attribute_names().concat(&new.get_attribute_names());
    for name in names.iter().filter_map(|name| name.as_string()) {
        match new.get_attribute(&name) {
            value if value == old.get_attribute(&name) => {}
            Some(value) => drop(old.set_attribute(&name, &value)),
            None => drop(old.remove_attribute(&name)),
        }
    }
    // What is being typed is ahead of what the panels know of it.
    let is_typed_in =
        old.matches("[data-live]") == Ok(true) && document().active_element().as_ref() == Some(old);
    let (field, value) = (
        old.unchecked_ref::<HtmlInputElement>(),
        (new.matches("input, select, textarea") == Ok(true))
            .then(|| new.unchecked_ref::<HtmlInputElement>().value()),
    );
    children(old, new);
    if let Some(value) = value.filter(|_| !is_typed_in) {
        field.set_value(&value);
        field.set_checked(new.has_attribute("checked"));
    }
}
