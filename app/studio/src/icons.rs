//! Icons, as the data of one path on a square of 20.

use leptos::prelude::*;

pub const SELECT: &str = "M5 3l11 6.5-5 1.5-2 5z";
pub const LASSO: &str = "M3 6V3h3M9 3h2M14 3h3v3M17 9v2M17 14v3h-3M11 17H9M6 17H3v-3M3 11V9";
pub const PLACE: &str = "M2.5 10a7.5 7.5 0 1 0 15 0 7.5 7.5 0 1 0-15 0";
pub const TASK: &str = "M3 3h14v14H3z";
pub const CHOICE_TASK: &str = "M3 3h14v14H3zM11 3v14l6-7-6-7";
pub const SUBPROCESS: &str = "M3 3h14v14H3zM6 6h8v8H6z";
pub const NOTE: &str = "M3 4h14v9l-4 4H3zM6 8h8M6 11h4";
pub const ARC: &str = "M3 16L17 4M11 4.5L17 4l-1.5 6";
pub const NEXT: &str = "M1 10h6M5 7.5L7.5 10 5 12.5M9 5h10v10H9z";
pub const CHOICE: &str = "M10 2l8 8-8 8-8-8zM7.5 7.5l5 5M12.5 7.5l-5 5";
pub const PARALLEL: &str = "M10 2l8 8-8 8-8-8zM10 6.5v7M6.5 10h7";
pub const JOIN: &str = "M1 3c6 0 3 5 9 5M1 17c6 0 3-5 9-5M10 5.5h9v9h-9z";
pub const TOKEN: &str =
    "M2.5 10a7.5 7.5 0 1 0 15 0 7.5 7.5 0 1 0-15 0M8.5 10a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0M10 9.5v1";
pub const RENAME: &str = "M3 17l1-4 9.5-9.5 3 3L7 16zM11.5 5.5l3 3";
pub const DELETE: &str = "M3 5.5h14M7.5 5.5V3h5v2.5M5 5.5L6 17h8l1-11.5";
pub const OPEN: &str = "M8 3H3v14h14v-5M12 3h5v5M17 3l-8 8";
pub const UNDO: &str = "M7 4L3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H9";
pub const REDO: &str = "M13 4l4 4-4 4M17 8H8a4.5 4.5 0 0 0 0 9h3";
pub const TIDY: &str = "M2 8h4v4H2zM14 3h4v4h-4zM14 13h4v4h-4zM6 10h4M14 5h-4v10h4";
pub const SEARCH: &str = "M3 9a6 6 0 1 0 12 0A6 6 0 1 0 3 9M13.5 13.5l4 4";
pub const ZOOM_IN: &str = "M4 10h12M10 4v12";
pub const ZOOM_OUT: &str = "M4 10h12";
pub const FIT: &str = "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4";
pub const SHELF: &str = "M3 3h14v4H3zM3 8h14v4H3zM3 13h14v4H3z";
pub const CLOSE: &str = "M5 5l10 10M15 5L5 15";

pub fn icon(path: impl Fn() -> &'static str + Send + 'static) -> AnyView {
    view! { <svg viewBox="0 0 20 20" aria-hidden="true"><path d=path /></svg> }.into_any()
}
